//! The door for other programs. What they change goes through the same code as the chat's commands and the planner's tools.

use db::{Result, Tx};
use memory::{
    facts::{self, Claim, Fact, FactId, Learned},
    forgetting::Target,
    preferences::{Entry, PreferenceId, Standing},
    recall::Query,
};
use people::{Audience, SpaceId, dialogs};
use sanitize::Clean;

use crate::{
    Assistant,
    chat::Chat,
    memories,
    planner::{self, BUDGET_WITHOUT_MODEL, Call, Outcome},
    preferences,
    press::OnPreference,
    reply::Reply,
};

/// The planner's tools that another assistant may use.
pub enum Tool {
    Remember(Clean),
    /// With no query, what the planner is told of the person unasked.
    Recall(Option<Query>),
    ListPreferences,
    AddReminder {
        subject: Clean,
        when: Clean,
        nag: bool,
    },
    ListReminders,
}

/// A tool's words for the model that called it.
pub enum Used {
    Done(String),
    /// Nothing of it may be committed.
    Refused(String),
}

/// One person's memory, locked for one transaction. Dropping it undoes everything.
pub struct Outside(Chat);

impl Outside {
    /// `person` is their private chat.
    pub async fn open(assistant: &Assistant, tx: Tx, person: SpaceId) -> Result<Self> {
        Chat::within(tx, assistant, person).await.map(Self)
    }

    pub async fn commit(self) -> Result<()> {
        self.0.tx.commit().await
    }

    /// The audience is the private chat's: messages and search need a dialog's in its place.
    pub fn parts(&mut self) -> (&mut Tx, &Audience, &Standing) {
        (&mut self.0.tx, &self.0.audience, &self.0.standing)
    }

    /// The fact stays personal: only the person's own words in the chat can share one.
    pub async fn add_fact(&mut self, words: Clean) -> Result<Fact> {
        let chat = &mut self.0;
        let claim = Claim::told(words, &chat.audience, chat.moment(), None);
        let (Learned::New { fact, .. } | Learned::Again(fact)) =
            memories::learn(chat, &claim).await?;
        Ok(fact)
    }

    pub async fn correct_fact(&mut self, id: FactId, words: &Clean) -> Result<Option<Fact>> {
        memories::correct(&mut self.0, id, words).await?;
        facts::get(&mut self.0.tx, &self.0.audience, id).await
    }

    /// Erases at once: confirming is the caller's business.
    pub async fn forget(&mut self, target: &Target) -> Result<()> {
        memories::forget(&mut self.0, target, [i64::MAX; 3]).await.map(drop)
    }

    pub async fn set_preference(&mut self, entry: &Entry) -> Result<()> {
        let reply = preferences::save(&mut self.0, entry).await?;
        self.pass_on_questions(reply).await
    }

    pub async fn remove_preference(&mut self, id: PreferenceId) -> Result<()> {
        let reply = preferences::act(&mut self.0, id, OnPreference::Remove).await?;
        self.pass_on_questions(reply).await
    }

    /// A change may raise a question that is asked only once, such as whether series follow a new zone.
    async fn pass_on_questions(&mut self, reply: Reply) -> Result<()> {
        if reply.has_buttons() { self.0.mention(reply).await } else { Ok(()) }
    }

    pub async fn use_tool(&mut self, tool: Tool) -> Result<Used> {
        let chat = &mut self.0;
        // With no history of its own, no tool can reach the chat's messages.
        chat.audience = dialogs::blank(&mut chat.tx, &chat.audience).await?;
        let sets_a_time = matches!(tool, Tool::AddReminder { .. });
        let call = match tool {
            Tool::Remember(words) if words.states_only_secrets() => {
                return Ok(Used::Refused(chat.texts().only_a_secret()));
            }
            Tool::Remember(words) => Call::FactRemember { words },
            Tool::Recall(Some(query)) if chat.standing.chat_memory => {
                let call = Call::HistorySearch { query: query.text().clone() };
                chat.queries.push(query);
                call
            }
            Tool::Recall(_) => {
                let context = planner::context(chat, "", BUDGET_WITHOUT_MODEL, None).await?;
                return Ok(Used::Done(context.text.into_string()));
            }
            Tool::ListPreferences => Call::PreferencesList {},
            Tool::AddReminder { subject, when, nag } => {
                Call::ReminderAdd { subject, when, nag: Some(nag) }
            }
            Tool::ListReminders => Call::RemindersList {},
        };
        Ok(match planner::run_tool(chat, call, None).await? {
            Outcome::Told(text) if sets_a_time => Used::Refused(text),
            Outcome::Told(text) => Used::Done(text),
            Outcome::Shown(reply) if sets_a_time && !reply.confirms_something() => {
                Used::Refused(as_question(&reply))
            }
            Outcome::Shown(reply) => Used::Done(reply.message.text.text().to_owned()),
        })
    }
}

/// The caller has no buttons, so it gets their labels. The last one only dismisses the question.
fn as_question(reply: &Reply) -> String {
    let answers = reply.message.buttons.split_last().map_or(&[][..], |(_, answers)| answers);
    let answers: String =
        answers.iter().flatten().map(|one| format!("\n- {}", one.label)).collect();
    format!(
        "Nothing was stored. Ask the person, then call again with a clear `when`.\n{}{answers}",
        reply.message.text.text()
    )
}
