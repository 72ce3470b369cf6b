//! What a model is told of the chat unasked.

use agenda::{items::Kind, lists, work_context};
use chrono::TimeDelta;
use config::WorkContextMode;
use db::Result;
use memory::{
    context::{self, Context},
    delimited,
    messages::MessageId,
};
use when::Days;
use words::Words;

use super::{
    overview::{self, Wanted, seen_by},
    reading::list_name,
};
use crate::{Session, couples, describe, household, lexicon::PLANNING};

/// In tokens, for when there is no model to take the budget from.
pub const BUDGET_WITHOUT_MODEL: usize = 6000;
/// From today on.
const DAYS_AT_HAND: i64 = 7;
/// The days at hand get a line for so many tokens of the budget, which is about a sixth of it.
const TOKENS_FOR_A_LINE: usize = 200;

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

/// The people, the lists and the coming days, with ids, so that a simple change needs no listing first.
pub async fn at_hand(session: &mut Session, budget: usize) -> Result<String> {
    let today = session.today();
    let days = Days { first: today, last: today + TimeDelta::days(DAYS_AT_HAND - 1) };
    let wanted = Wanted { days: Some(days), words: None };
    let mut lines = overview::events(session, wanted).await?;
    lines.extend(overview::reminders(session, wanted).await?);
    if session.settings().work_context.mode != WorkContextMode::Off {
        lines.extend(overview::items(session, wanted, Kind::Task).await?);
    }
    let mut coming = vec![format!("{} to {}:", days.first, days.last)];
    coming.extend(lines.is_empty().then(|| "nothing".to_owned()));
    coming.extend(overview::cut(lines, budget / TOKENS_FOR_A_LINE));

    let (tx, chat) = session.parts();
    let all = lists::all(tx, &chat.audience).await?;
    let names = all
        .iter()
        .map(|list| format!("{} ({})", list_name(list), seen_by(list.whose(&chat.audience))));
    let lists = Vec::from_iter(names).join(", ");
    let sections =
        [("people", people(session).await?), ("lists", lists), ("agenda", coming.join("\n"))];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty());
    Ok(Vec::from_iter(sections.map(|(tag, text)| delimited(tag, text))).join("\n"))
}

async fn people(session: &mut Session) -> Result<String> {
    let speaker =
        session.audience.speaker().map(|speaker| describe::name(&speaker)).unwrap_or_default();
    let mut lines = match (session.audience.is_group(), session.is_closed()) {
        (false, _) => Vec::new(),
        (true, false) => vec![format!("This is a group chat. The message is from: {speaker}")],
        (true, true) => {
            return Ok(format!(
                "This is a group chat. Someone outside the family is here, so the family's list, calendar and \
                 memory are closed: say so, and never say that they are empty. The message is from: {speaker}"
            ));
        }
    };
    let others = session.others().await?;
    if !others.is_empty() {
        lines.push(format!("Also in the person's family: {}", describe::names(&others)));
    }
    if others.len() > 1 {
        lines.extend(
            couples::partner(session)
                .await?
                .map(|one| format!("Partner: {}", describe::name(&one))),
        );
    }
    let dependants = household::dependants(session).await?;
    let dependants =
        dependants.iter().map(|one| format!("{} ({})", one.name, session.texts().kin(one.kin)));
    let dependants = Vec::from_iter(dependants).join(", ");
    lines
        .extend((!dependants.is_empty()).then(|| format!("Without an account here: {dependants}")));
    Ok(lines.join("\n"))
}
