//! Words that no rule acts on are offered back, so that one tap keeps them without retyping.

use actions::{
    Action, Change, Matches, Outcome, ReminderAction, ReminderChange, Session, Shown, View,
    perform, perform_together,
};
use agenda::reminders::ReminderId;
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use intent::{Intent, Keep};
use memory::{
    facts::{self, Claim},
    one_line,
    recollection::Memory,
};
use sanitize::Clean;
use when::Moment;

use crate::{
    press::Press,
    questions::{self, Pending},
    render,
    reply::Reply,
};

const MAX_WORDS_IN_QUERY: usize = 10;
/// What comes sooner is a timer rather than an appointment.
const MIN_AHEAD: TimeDelta = TimeDelta::hours(2);

/// Words that a stored fact has may be a question with no question word: "plumber's number".
pub(super) async fn statement(
    session: &mut Session,
    words: &Clean,
    keeps: Vec<Keep>,
) -> Result<Option<Reply>> {
    let Some((answer, is_all)) = answer_in_memory(session, words).await? else {
        return to_keep(session, words, keeps).await;
    };
    let offer = if is_all { None } else { to_keep(session, words, keeps).await? };
    Ok(Some(answer.then_maybe(offer)))
}

/// With whether the words can only have been a question.
pub(super) async fn answer_in_memory(
    session: &mut Session,
    words: &Clean,
) -> Result<Option<(Reply, bool)>> {
    // "Extinguisher" may be a question, but "9am" is none.
    let least = if words.contains(|c: char| c.is_ascii_digit()) { 2 } else { 1 };
    if !(least..=MAX_WORDS_IN_QUERY).contains(&words.split_whitespace().count()) {
        return Ok(None);
    }
    let found = perform(session, Action::Show(View::Matches(words.clone()))).await?;
    let Outcome::Shown(shown) = &found else { return Ok(None) };
    let Shown::Matches(Matches { answer, .. }) = &**shown else { return Ok(None) };
    let has_fact = matches!(answer.memories.first(), Some(Memory::Fact(_)));
    if !(answer.is_certain || answer.is_bare && has_fact) {
        return Ok(None);
    }
    let is_all = answer.is_bare && answer.is_certain;
    Ok(Some((render::outcome(session, found).await?, is_all)))
}

/// `None` if the words may not wait in the database: memory is off, or a secret is masked in them.
async fn to_keep(
    session: &mut Session,
    words: &Clean,
    mut keeps: Vec<Keep>,
) -> Result<Option<Reply>> {
    if !session.prefs().chat_memory || words.has_mask() {
        return Ok(None);
    }
    let claim = Claim::told(words.clone(), session.audience(), session.moment(), None);
    let (tx, chat) = session.parts();
    let earlier = facts::would_replace(tx, chat.audience(), &claim).await?;
    if earlier.is_some() {
        keeps.retain(|keep| *keep != Keep::Fact);
        keeps.insert(0, Keep::Fact);
    }
    let t = session.texts();
    let earlier = earlier.map(|fact| t.would_replace(one_line(&fact.words, 200)));
    let label = |keep: &Keep| match keep {
        Keep::Reminder => t.as_reminder(),
        Keep::Event => t.as_event(),
        Keep::Task => t.as_task(),
        Keep::Goods => t.as_goods(),
        Keep::Fact => t.as_fact(),
    };
    let labels = keeps.iter().map(label).collect();
    let pending =
        Pending::Statement { words: words.clone(), keeps, said_at: session.source().sent_at };
    let buttons = questions::offer(session, pending, labels).await?;
    Ok(Some(
        Reply::lines([t.keep_this_as()].into_iter().chain(earlier))
            .rows(buttons.chunks(2).map(<[_]>::to_vec))
            .then_maybe(render::closed_notice(session)),
    ))
}

/// Under a reminder that was made of words with no request in them, such as "dentist Thursday 4pm".
pub(super) async fn event_instead(
    session: &mut Session,
    outcome: &Outcome,
    words: &Clean,
) -> Result<Vec<(String, Press)>> {
    let Some(Change::Reminder(reminder, ReminderChange::Added)) = outcome.change() else {
        return Ok(Vec::new());
    };
    if words.has_mask() || reminder.next_at.is_none_or(|at| at - session.now() < MIN_AHEAD) {
        return Ok(Vec::new());
    }
    let pending = Pending::AsEvent {
        reminder: reminder.id,
        words: words.clone(),
        said_at: session.source().sent_at,
    };
    questions::offer(session, pending, vec![session.texts().make_it_an_event()]).await
}

pub(super) async fn make_event(
    session: &mut Session,
    reminder: ReminderId,
    words: &Clean,
    said_at: DateTime<Utc>,
) -> Result<Reply> {
    let Intent::AddEvent(plan) =
        intent::kept_as(Keep::Event, words, Moment { now: said_at, zone: session.prefs().zone })
    else {
        return Ok(Reply::new(session.texts().event_usage()));
    };
    session.source_mut().words = words.clone();
    let actions = [Action::Reminder(reminder, ReminderAction::Delete), Action::AddEvent(plan)];
    let mut outcomes =
        perform_together(session, actions.map(|action| (action, None)).into()).await?;
    // The event takes the place of the reminder's confirmation, which says enough.
    outcomes.remove(0);
    render::outcomes(session, outcomes).await
}
