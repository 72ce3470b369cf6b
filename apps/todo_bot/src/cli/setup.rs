//! `todo_bot setup`: asks for each service's settings, checks them as `doctor` does, and writes `.env`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result};
use config::{NotionId, Settings};
use console::Term;
use reminders_worker::Process;
use sync::Engine;

use super::{
    doctor::{self, Report},
    hint,
};

#[derive(Clone, Copy)]
enum Service {
    Telegram,
    Model,
    Notion,
}

/// What was typed for one service.
#[derive(Default)]
struct Answers {
    settings: Vec<(&'static str, String)>,
    page_link: Option<String>,
}

pub(crate) async fn run() -> Result<ExitCode> {
    hint("Enter alone skips a step, and keeps what .env has for it.");
    let (mut has_failed, mut has_saved) = (false, false);
    for service in [Service::Telegram, Service::Model, Service::Notion] {
        while let Some(answers) = service.ask()? {
            let mut report = Report::default();
            service.check(&mut report, &answers).await;
            let is_valid = Settings::load_with(&answers.settings).is_ok();
            // The service may only be out of reach just now.
            if report.problems.is_empty() || (is_valid && agrees("Save it all the same?")?) {
                save(&report, &answers.settings)?;
                has_saved = true;
                break;
            }
            // A script's next line is meant for the next step.
            if !io::stdin().is_terminal() {
                has_failed = true;
                break;
            }
        }
    }
    if !has_saved {
        hint("\nNothing was changed.");
    }
    hint(
        "\nRun the same command without `setup` to start; with `doctor` it checks everything again.",
    );
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Service {
    /// `None` if it is skipped.
    fn ask(self) -> Result<Option<Answers>> {
        let mut answers = Answers::default();
        let mut set =
            |name, value: Option<String>| answers.settings.extend(value.map(|value| (name, value)));
        match self {
            Self::Telegram => {
                hint("\n1. Telegram. Send /newbot to @BotFather, which gives you a token.");
                let Some(token) = secret("Bot token")? else { return Ok(None) };
                set("TELEGRAM_BOT_TOKEN", Some(token));
            }
            Self::Model => {
                hint(
                    "\n2. A model adds free talk, voice notes and photos. The rest works without one.",
                );
                let Some(answer) = secret("OpenAI API key, or another server's address")? else {
                    return Ok(None);
                };
                if answer.contains("://") {
                    set("OPENAI_BASE_URL", Some(answer));
                    set("TG_AI_MODEL", line("The model's name on that server")?);
                    set("OPENAI_API_KEY", secret("Its API key, if it takes one")?);
                } else {
                    set("OPENAI_API_KEY", Some(answer));
                }
            }
            Self::Notion => {
                hint(
                    "\n3. Notion. Create a connection at notion.so/profile/integrations, and share an empty page with it.",
                );
                let Some(link) = line("The link to that page")? else { return Ok(None) };
                set("NOTION_TOKEN", secret("The connection's token")?);
                answers.page_link = Some(link);
            }
        }
        Ok(Some(answers))
    }

    async fn check(self, report: &mut Report, answers: &Answers) {
        if let Some((name, _)) =
            answers.settings.iter().find(|(_, value)| value.contains(char::is_whitespace))
        {
            return report.problem(format_args!("{name} has a space in it; paste the value alone"));
        }
        let settings = match Settings::load_with(&answers.settings) {
            Ok(settings) => settings,
            Err(problems) => return problems.iter().for_each(|problem| report.problem(problem)),
        };
        match (self, &settings.model, &answers.page_link) {
            (Self::Telegram, ..) => doctor::check_telegram(report, &settings).await,
            (Self::Model, Some(model), _) => doctor::model::check(report, model).await,
            (Self::Notion, _, Some(link)) => match set_up_notion(settings, link).await {
                Ok(done) => done.lines().for_each(|line| report.ok(line)),
                Err(error) => report.problem(format_args!("Notion: {error:#}")),
            },
            _ => report.problem("Another setting switches this off; `doctor` names it"),
        }
    }
}

async fn set_up_notion(settings: Settings, link: &str) -> Result<String> {
    let page: NotionId = link.parse()?;
    Process::run(settings, async |Process { assistant, stop, .. }| {
        let engine = Engine::new(assistant.db().clone(), assistant.settings().clone())?;
        let engine = engine.context("the connection's token is needed too")?;
        let done = stop.run_until_cancelled(engine.setup(page)).await;
        Ok(done.context("stopped early; it is safe to run again")??.to_string())
    })
    .await
}

fn save(report: &Report, settings: &[(&str, String)]) -> Result<()> {
    config::save(Path::new(".env"), settings).context("can't write .env in this folder")?;
    for (name, value) in settings {
        report.ok(format_args!("{name} is saved in .env"));
        if std::env::var(name).is_ok_and(|own| !own.is_empty() && own != *value) {
            report.note(format_args!("The environment has another {name}, which wins; unset it"));
        }
    }
    Ok(())
}

fn line(prompt: &str) -> io::Result<Option<String>> {
    answer(prompt, || io::stdin().lines().next().unwrap_or(Ok(String::new())))
}

/// It is not shown as it is typed.
fn secret(prompt: &str) -> io::Result<Option<String>> {
    match io::stdin().is_terminal() && io::stderr().is_terminal() {
        true => answer(&format!("{prompt} (hidden)"), || Term::stderr().read_secure_line()),
        false => line(prompt),
    }
}

/// Only a person at a terminal is asked.
fn agrees(question: &str) -> io::Result<bool> {
    Ok(io::stdin().is_terminal()
        && line(&format!("{question} [y/N]"))?.is_some_and(|answer| answer.starts_with(['y', 'Y'])))
}

fn answer(prompt: &str, read: impl FnOnce() -> io::Result<String>) -> io::Result<Option<String>> {
    write!(io::stderr(), "{prompt}: ")?;
    let typed = config::tidy(&read()?);
    if !io::stdin().is_terminal() {
        hint("");
    }
    Ok(Some(typed).filter(|typed| !typed.is_empty()))
}
