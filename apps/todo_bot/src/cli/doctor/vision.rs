//! Shows the model a known picture: a server can take one and drop it in silence.

use llm::{Error, Llm};

use super::Report;

const REMEDY: &str = "set TG_VISION_MODEL to a model that sees, or to off";

pub(super) async fn check(report: &mut Report, model: &config::Model) {
    let Some(name) = &model.vision else {
        return report.note("Pictures: TG_VISION_MODEL is off, so photos and scans are not read");
    };
    // The model's own check has reported a client that can't be made.
    let Ok(llm) = Llm::new(model) else { return };
    let fault = match assistant::sees_pictures(&llm).await {
        Ok(true) => return report.ok(format_args!("Pictures: {name} read a known picture")),
        Ok(false) => format!("{name} misread a known picture, or its server dropped it; {REMEDY}"),
        Err(error) => match error.downcast_ref() {
            Some(Error::Quota | Error::Unauthorized | Error::Unavailable(_)) => {
                return report.note("Pictures: not tried, since the model gave no answer");
            }
            Some(Error::NoVision) => format!("{name} takes no pictures; {REMEDY}"),
            _ => error.to_string(),
        },
    };
    // All else works with a planner that can't see. A model that was named for pictures has no other use.
    if *name == model.planner {
        report.note(format_args!("Pictures: {fault}"));
    } else {
        report.problem(format_args!("Pictures: {fault}"));
    }
}

#[cfg(test)]
mod tests {
    use config::Settings;
    use testkit::openai::{Dialect, Kind, OpenAi, Reply};

    use super::*;

    #[tokio::test]
    async fn a_model_that_refuses_or_invents_is_named_on_every_server() {
        let cases = [("It is 4,729.", None), ("A cat.", Some("misread"))];
        let cases = cases.map(|(answer, fault)| (Dialect::OpenAi, Some(answer), fault));
        let blind = Dialect::ALL.map(|dialect| (dialect, None, Some("takes no pictures")));
        for (dialect, answer, fault) in cases.into_iter().chain(blind) {
            let openai = OpenAi::start().await;
            openai.dialect(dialect);
            match answer {
                Some(answer) => openai.script(Kind::Vision, Reply::text(answer)),
                None => openai.blind("gpt-4.1"),
            }
            let settings = Settings::from_pairs([
                ("OPENAI_BASE_URL", openai.base_url()),
                ("OPENAI_API_KEY", openai.key()),
                ("TG_VISION_MODEL", "gpt-4.1".into()),
            ]);
            let mut report = Report::default();

            check(&mut report, &settings.unwrap().model.unwrap()).await;

            match (&report.problems[..], fault) {
                ([], None) => {}
                ([problem], Some(fault)) if problem.contains(fault) => {}
                (problems, _) => panic!("{dialect:?}: expected {fault:?}, got {problems:#?}"),
            }
            assert_eq!(openai.requests(Kind::Vision).len(), 1, "{dialect:?} was asked again");
        }
    }
}
