//! A turn of the conversation: commands, buttons, rules, the planner and its tools.

mod alarm;
mod alerts;
mod chat;
mod closed_group;
mod command;
mod database_alert;
mod edits;
mod events;
mod family;
#[cfg(test)]
mod fuzz;
mod groups;
mod guests;
mod input;
mod items;
mod memories;
mod news;
mod notices;
mod onboarding;
mod outside;
mod own_data;
mod planner;
mod preferences;
mod press;
mod questions;
mod reminders;
mod reply;
mod rewording;
mod routes;
mod shopping;
mod status;
#[cfg(test)]
mod stored_forms;
mod suggestions;
mod texts;
mod tokens;
pub mod traces;
mod turn;
mod usage;
mod voice;

use std::sync::Arc;

use config::{Language, Settings};
use db::{Db, queue::Workers};
use llm::{Llm, Transcriber};
pub use memories::Consolidate;
use memory::recall::Recall;
use messenger::{inbox::TakeTurns, telegram::Telegram};
pub use outside::{Outside, Tool, Used};
use people::{ChatId, SpaceId};
pub use planner::trial;
pub use questions::delete_expired as delete_expired_questions;
pub use usage::delete_expired as delete_expired_usage;

use crate::texts::Texts;

/// Most of them wait for the model, which holds no connection.
const TURNS_AT_ONCE: usize = 256;
const ALARMS_AT_ONCE: usize = 8;

#[derive(Clone)]
pub struct Assistant {
    db: Db,
    settings: Arc<Settings>,
    telegram: Option<Telegram>,
    llm: Option<Llm>,
    transcriber: Option<Transcriber>,
    recall: Recall,
}

impl Assistant {
    pub fn new(db: Db, settings: Arc<Settings>) -> anyhow::Result<Self> {
        Ok(Self {
            telegram: settings.telegram.as_ref().map(Telegram::new).transpose()?,
            llm: settings.model.as_ref().map(Llm::new).transpose()?,
            transcriber: settings.speech.as_ref().map(Transcriber::new).transpose()?,
            recall: Recall::new(db.clone(), settings.clone())?,
            db,
            settings,
        })
    }

    pub fn db(&self) -> &Db {
        &self.db
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    pub fn telegram(&self) -> Option<&Telegram> {
        self.telegram.as_ref()
    }

    pub fn llm(&self) -> Option<&Llm> {
        self.llm.as_ref()
    }

    pub fn recall(&self) -> &Recall {
        &self.recall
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
        workers.serve(1, self, memories::start_consolidation);
        workers.serve(2, self, memories::consolidate_chat);
        if self.llm.is_some() {
            workers.serve(2, self, suggestions::extract);
            workers.serve(2, self, memories::extract_facts);
        }
        workers.serve(1, self, notices::standing_changed);
        workers.serve(2, self, own_data::erase);
        workers.serve(1, self, notices::joined);
        workers.serve(1, self, notices::outage);
        workers.serve(1, self, notices::flooded);
        workers.serve(1, self, notices::from_notion);
        workers.serve(1, self, notices::notion_resumed);
    }

    /// What a stranger is told.
    pub fn refusal(&self, stranger: ChatId, language_code: Option<&str>) -> String {
        let language = self.settings.language.or(language_code.and_then(|code| code.parse().ok()));
        Texts(language.unwrap_or(Language::English)).refusal(stranger)
    }

    /// The commands for Telegram's menu, with what each does.
    pub fn menu(language: Language) -> Vec<(&'static str, String)> {
        Texts(language).menu()
    }
}
