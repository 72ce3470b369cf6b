//! The conversation: a turn, its dialogue and buttons, the planner, and the words for each outcome.

mod calendar_file;
mod conversation;
mod download;
#[cfg(test)]
mod fuzz;
mod groups;
mod input;
mod jobs;
mod planner;
mod press;
mod questions;
mod reading;
mod render;
mod reply;
mod speak;
#[cfg(test)]
mod stored_forms;
pub mod traces;
mod turn;
mod usage;
mod voice;

use std::{path::PathBuf, sync::Arc};

use actions::{Action, FamilyAction, Services, Session, perform};
use config::{Language, Settings};
use db::{Db, queue::Workers};
pub use jobs::consolidation::Consolidate;
use llm::{Llm, Transcriber};
use memory::recall::Recall;
use messenger::{inbox::TakeTurns, telegram::Telegram};
use people::{ChatId, SpaceId, admission, families};
pub use planner::trial;
pub use questions::delete_expired as delete_expired_questions;
pub use reading::model::sees_pictures;
use texts::Texts;
use tokio::sync::Semaphore;
pub use usage::delete_expired as delete_expired_usage;

use crate::{
    conversation::own_data,
    jobs::{alarm, consolidation, notices, subscriptions, suggestions},
};

/// Most of them wait for the model, which holds no connection.
const TURNS_AT_ONCE: usize = 256;
/// Each holds its files in memory until the model has answered.
const READINGS_AT_ONCE: usize = 3;
const ALARMS_AT_ONCE: usize = 8;

#[derive(Clone)]
pub struct Assistant {
    services: Services,
    telegram: Option<Telegram>,
    llm: Option<Llm>,
    transcriber: Option<Transcriber>,
    readings: Arc<Semaphore>,
    /// What is started to parse a PDF.
    program: PathBuf,
}

impl Assistant {
    pub fn new(db: Db, settings: Arc<Settings>) -> anyhow::Result<Self> {
        Ok(Self {
            telegram: settings.telegram.as_ref().map(Telegram::new).transpose()?,
            llm: settings.model.as_ref().map(Llm::new).transpose()?,
            transcriber: settings.speech.as_ref().map(Transcriber::new).transpose()?,
            readings: Arc::new(Semaphore::new(READINGS_AT_ONCE)),
            program: documents::child::own_program(),
            services: Services {
                recall: Recall::new(db.clone(), settings.clone())?,
                db,
                settings,
                word_news: render::word_news,
            },
        })
    }

    /// For a process that is not `todo_bot` itself: where that is, to parse PDFs with.
    #[must_use]
    pub fn with_program(self, program: PathBuf) -> Self {
        Self { program, ..self }
    }

    pub fn services(&self) -> &Services {
        &self.services
    }

    pub fn db(&self) -> &Db {
        &self.services.db
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.services.settings
    }

    pub fn telegram(&self) -> Option<&Telegram> {
        self.telegram.as_ref()
    }

    pub fn llm(&self) -> Option<&Llm> {
        self.llm.as_ref()
    }

    pub fn recall(&self) -> &Recall {
        &self.services.recall
    }

    /// Answers every chat, or `only` one.
    pub fn serve_turns(&self, workers: &mut Workers, only: Option<SpaceId>) {
        match only {
            Some(space) => workers.serve_only(&TakeTurns(space), self, turn::take_turns),
            None => workers.serve(TURNS_AT_ONCE, self, turn::take_turns),
        }
    }

    /// The background jobs that speak to people.
    pub fn serve_jobs(&self, workers: &mut Workers) {
        workers.serve(ALARMS_AT_ONCE, self, alarm::ring);
        workers.serve(1, self, consolidation::start_consolidation);
        workers.serve(2, self, consolidation::consolidate_chat);
        if self.llm.is_some() {
            workers.serve(2, self, suggestions::extract);
            workers.serve(2, self, consolidation::extract_facts);
        }
        workers.serve(1, self, notices::settings_changed);
        workers.serve(2, self, subscriptions::refresh);
        workers.serve(1, self, jobs::chores::follow);
        workers.serve(2, self, own_data::erase);
        workers.serve(1, self, notices::joined);
        workers.serve(1, self, notices::outage);
        workers.serve(1, self, notices::flooded);
        workers.serve(1, self, notices::from_notion);
        workers.serve(1, self, notices::notion_resumed);
    }

    /// Shuts out those whom the settings no longer name, and takes them out of their families.
    pub async fn dismiss_unlisted(&self) -> db::Result<()> {
        let (access, mut tx) = (&self.settings().access, self.db().begin().await?);
        admission::dismiss_unlisted(&mut tx, &access.owners, &access.allowed).await?;
        let members = families::shut_out_members(&mut tx).await?;
        tx.commit().await?;
        for member in members {
            let mut session = Session::open(&self.services, member).await?;
            perform(&mut session, Action::Family(FamilyAction::Leave)).await?;
            session.into_tx().commit().await?;
        }
        Ok(())
    }

    /// What a stranger is told.
    pub fn refusal(&self, stranger: ChatId, language_code: Option<&str>) -> String {
        let language =
            self.settings().language.or(language_code.and_then(|code| code.parse().ok()));
        Texts(language.unwrap_or(Language::English)).refusal(stranger)
    }

    /// The commands for Telegram's menu, with what each does.
    pub fn menu(language: Language) -> Vec<(&'static str, String)> {
        Texts(language).menu()
    }
}
