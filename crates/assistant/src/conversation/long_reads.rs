//! The reads that go through all that is remembered: `/stats` and the preview of `/forget`. A turn
//! makes them with the family's lock let go, so that no one else's message or reminder waits.

use actions::{Action, MemoryAction, Outcome, Session, perform};
use db::Result;
use intent::{Command, Intent, Scene};
use memory::forgetting::Target;
use sanitize::Clean;

use super::stats;
use crate::{input::Input, questions, render, reply::Reply};

pub(crate) enum LongRead {
    Stats,
    Forget(Clean),
}

pub(crate) enum Found {
    Stats(Box<Reply>),
    Forget(Outcome),
}

impl LongRead {
    /// Neither depends on what was said before.
    pub(crate) fn asked_in(session: &Session, input: &Input) -> Option<Self> {
        let is_stats = intent::command_name(&input.text) == Some("stats");
        (is_stats || intent::is_request_to_forget(&input.text)).then_some(())?;
        let scene = Scene {
            has_model: session.settings().model.is_some(),
            ..Scene::blank(session.moment())
        };
        let parse = intent::read(&input.text, &scene).into_iter().next()?;
        match <[_; 1]>::try_from(parse.requests).ok().map(|[request]| request.intent)? {
            Intent::Command(Command::Stats) => Some(Self::Stats),
            Intent::Forget(words) => Some(Self::Forget(words)),
            _ => None,
        }
    }

    /// It writes nothing.
    pub(crate) async fn run(self, mut reader: Session) -> Result<Found> {
        Ok(match self {
            Self::Stats => Found::Stats(Box::new(stats::show(&mut reader).await?)),
            Self::Forget(words) => {
                let preview = Action::Memory(MemoryAction::AskToForget(Target::Words(words)));
                Found::Forget(perform(&mut reader, preview).await?)
            }
        })
    }
}

impl Found {
    pub(crate) async fn into_reply(self, session: &mut Session) -> Result<Reply> {
        // Like any other message, it ends the wait for an answer.
        questions::take_fresh(session).await?;
        match self {
            Self::Stats(stats) => Ok(render::noting_closed(session, *stats)),
            Self::Forget(preview) => render::outcome(session, preview).await,
        }
    }
}
