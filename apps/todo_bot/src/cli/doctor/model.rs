//! Tries the chat model as the bot uses it: a server can list a model and still refuse every turn.

use assistant::trial::{Failure, Trial};
use llm::{Error, Flaw, Llm};
use memory::facts::extractor::try_on_sample;

use super::Report;

const CALL: &str = "Model, tool call";
const RESULT: &str = "Model, tool's result";
const EXTRACTION: &str = "Model, extraction";
/// A small model may pass over a tool once and still be of use.
const CALL_TRIES: u32 = 3;
const CUT_PROMPT: &str = "its server seems to drop a part of the prompt; give it a context of 16,384 tokens (for Ollama, \
    OLLAMA_CONTEXT_LENGTH) and a chat template that lists tools";

pub(crate) async fn check(report: &mut Report, model: &config::Model) {
    let llm = match Llm::new(model) {
        Ok(llm) => llm,
        Err(error) => return report.problem(format_args!("Model: {error}")),
    };
    match check_turn(report, &llm, model).await {
        // The other requests would fail in the same words.
        Err(error @ (Error::Quota | Error::Unauthorized | Error::Unavailable(_))) => {
            return report.problem(format_args!("Model: {error}"));
        }
        Err(error) => report.problem(format_args!("{CALL}: {}", explain_first_step(&error))),
        Ok(()) => {}
    }
    check_extraction(report, &llm, &model.extractor).await;
    for switch in llm.take_switches() {
        report.note(format_args!(
            "Model: {} is gone, so {} answered",
            switch.retired, switch.replacement
        ));
    }
    match llm.check().await {
        Ok(warnings) => warnings.iter().for_each(|warning| report.note(warning)),
        Err(error) => report.note(format_args!("The other models' names are unchecked: {error}")),
    }
}

/// The error is that of the first request.
async fn check_turn(report: &mut Report, llm: &Llm, model: &config::Model) -> Result<(), Error> {
    let (name, mut tries) = (&model.planner, 1);
    let problem = loop {
        match Trial::call_a_tool(llm, model.deadline).await {
            Ok(trial) => {
                let late = if tries > 1 { format!(", on try {tries}") } else { String::new() };
                report.ok(format_args!("{CALL}: {name} called a tool{late}"));
                if llm.has_cut_a_prompt() {
                    report.note(format_args!("{CALL}: {CUT_PROMPT}"));
                }
                report_result(report, trial.return_the_result(llm, model.deadline).await);
                return Ok(());
            }
            Err(Failure::Model(error)) => return Err(error),
            Err(_) if llm.has_cut_a_prompt() => break CUT_PROMPT.to_owned(),
            Err(_) if tries < CALL_TRIES => tries += 1,
            Err(Failure::NoCall) => {
                break format!(
                    "{name} called no tool in {tries} tries; set TG_AI_MODEL to a model that supports tools, and see that \
                 its chat template does (llama.cpp needs --jinja)"
                );
            }
            Err(Failure::BadCall(why)) => {
                break format!(
                    "{name} called a tool wrongly ({why}); set TG_AI_MODEL to a stronger model"
                );
            }
        }
    };
    report.problem(format_args!("{CALL}: {problem}"));
    report.note(format_args!("{RESULT}: not tried, since that takes a call"));
    Ok(())
}

fn explain_first_step(error: &Error) -> String {
    match error {
        Error::Rejected(why) => format!(
            "the server refused a request with tools ({why}); mend the setting that it names, or set TG_AI_MODEL to a \
             model that supports tools"
        ),
        Error::ContextTooLong => {
            "the tools and instructions alone are too long; give the server a context of 16,384 \
            tokens, or choose a model or plan with higher limits"
                .to_owned()
        }
        other => other.to_string(),
    }
}

fn report_result(report: &mut Report, outcome: Result<(), Error>) {
    match outcome {
        Ok(()) => report.ok(format_args!("{RESULT}: the server took it back")),
        Err(Error::Rejected(why) | Error::Unavailable(why)) => report.problem(format_args!(
            "{RESULT}: the server failed on the second step ({why}); its chat template must take messages with the \
             role \"tool\", so update the server or choose another TG_AI_MODEL"
        )),
        Err(error) => report.problem(format_args!("{RESULT}: {error}")),
    }
}

async fn check_extraction(report: &mut Report, llm: &Llm, name: &str) {
    let remedy = "set TG_PREF_EXTRACTOR_MODEL to a stronger model";
    match try_on_sample(llm).await {
        Ok(0) => report.note(format_args!(
            "{EXTRACTION}: {name} gave the JSON asked for, but missed a plain fact; {remedy}"
        )),
        Ok(_) => {
            report.ok(format_args!("{EXTRACTION}: {name} found a fact, in the JSON asked for"))
        }
        Err(Error::Unusable(flaw @ (Flaw::NotJson | Flaw::Empty | Flaw::CutOff))) => {
            report.problem(format_args!("{EXTRACTION}: the answer of {name} {flaw}; {remedy}"));
        }
        Err(error) => report.problem(format_args!("{EXTRACTION}: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use config::Settings;
    use serde_json::json;
    use testkit::openai::{Kind, OpenAi, Reply};

    use super::*;

    #[tokio::test]
    async fn each_failing_step_is_named_with_its_remedy() {
        let call = || Reply::call("add", json!({"kind": "task", "title": "passport"}));
        let (done, bad_call) = (|| Reply::text("Done."), || Reply::call("add", json!({})));
        let refusal = || Reply::Raw { status: 400, body: r#"{"error": "no such role"}"#.into() };
        let no_facts = || Reply::json(json!({"facts": []}));
        let few_tokens =
            json!({"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": 200}});
        let few_tokens = Reply::Raw { status: 200, body: few_tokens.to_string() };
        for (turn, extraction, expected) in [
            (vec![call(), done()], no_facts(), None),
            (vec![done(), call(), Reply::text("")], no_facts(), None),
            (vec![done(); 3], no_facts(), Some((CALL, "--jinja"))),
            (vec![bad_call(); 3], no_facts(), Some((CALL, "missing field"))),
            (vec![few_tokens], no_facts(), Some((CALL, "OLLAMA_CONTEXT_LENGTH"))),
            (vec![refusal()], no_facts(), Some((CALL, "TG_AI_MODEL"))),
            (vec![call(), refusal()], no_facts(), Some((RESULT, "role \"tool\""))),
            (vec![call(), done()], done(), Some((EXTRACTION, "TG_PREF_EXTRACTOR_MODEL"))),
            (vec![Reply::Quota], no_facts(), Some(("Model:", "top it up"))),
        ] {
            let openai = OpenAi::start().await;
            let pairs = [("OPENAI_BASE_URL", openai.base_url()), ("OPENAI_API_KEY", openai.key())];
            turn.into_iter().for_each(|reply| openai.script(Kind::Planner, reply));
            openai.respond(Kind::Structured, move |_| extraction.clone());
            let mut report = Report::default();

            check(&mut report, &Settings::from_pairs(pairs).unwrap().model.unwrap()).await;

            match (&report.problems[..], expected) {
                ([], None) => {}
                ([problem], Some((step, remedy)))
                    if problem.starts_with(step) && problem.contains(remedy) => {}
                (problems, _) => panic!("expected {expected:?}, got {problems:#?}"),
            }
            assert_eq!(openai.unscripted(), 0);
        }
    }
}
