//! What a model is told of the chat unasked.

use agenda::work_context;
use config::WorkContextMode;
use db::Result;
use memory::{
    context::{self, Context},
    messages::MessageId,
};
use words::Words;

use crate::{Session, lexicon::PLANNING};

/// In tokens, for when there is no model to take the budget from.
pub const BUDGET_WITHOUT_MODEL: usize = 6000;

/// The chat's memory as it goes along with the message `text`.
pub async fn context(
    session: &mut Session,
    text: &str,
    budget: usize,
    before: Option<MessageId>,
) -> Result<Context> {
    let query = session.query_for(text);
    let (tx, chat, settings) = (&mut session.tx, &session.chat, &session.services.settings);
    let wants_work = match settings.work_context.mode {
        WorkContextMode::Always => true,
        WorkContextMode::Auto => Words::of(text).contain(PLANNING),
        WorkContextMode::Off => false,
    };
    let work = match wants_work {
        true => {
            work_context::fresh(tx, &chat.audience, chat.prefs.zone, settings.work_context.max_age)
                .await?
        }
        false => None,
    };
    let request = context::Request { budget, before, query: &query, work: work.as_deref() };
    context::build(tx, &chat.audience, &chat.prefs, settings, request).await
}
