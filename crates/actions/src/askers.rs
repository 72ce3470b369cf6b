//! Keeps the member who set an errand informed of what its reader does about it.
//!
//! An errand for the whole family is nobody's in particular, so its asker hears only that it is done.

use agenda::{
    occurrences::{Happened, Occurrence},
    reminders::Reminder,
};
use chrono::TimeDelta;
use db::Result;
use people::Person;

use crate::{
    ErrandNews, News, Session,
    news::{self, About, Pace, Update},
};

/// The asker doesn't hear of a snooze up to this long.
const SHORT_SNOOZE: TimeDelta = TimeDelta::hours(2);

/// A copy as the other members may see it. A reader's own rewording is shown to nobody else.
pub(crate) fn as_asked(copy: Reminder) -> Reminder {
    let words = copy.errand.as_ref().map(|errand| errand.words.clone());
    Reminder { subject: words.unwrap_or(copy.subject), ..copy }
}

/// The other member who set the chat's reminder, while they are still in the family.
pub async fn asker_of(session: &mut Session, reminder: &Reminder) -> Result<Option<Person>> {
    let Some(errand) = reminder.errand.as_ref().filter(|errand| !errand.for_all) else {
        return Ok(None);
    };
    Ok(session.others().await?.into_iter().find(|other| other.id == errand.asker))
}

/// Tells the asker that the nags of `occurrence` have run out.
pub async fn report_unanswered(
    session: &mut Session,
    reminder: &Reminder,
    occurrence: &Occurrence,
) -> Result<()> {
    let (Some(asker), Some(by)) = (asker_of(session, reminder).await?, session.audience.speaker())
    else {
        return Ok(());
    };
    let (chat, errand) = (session.chat_of(&asker).await?, as_asked(reminder.clone()));
    let what = ErrandNews::Unanswered(occurrence.due_at);
    news::send_about(
        session,
        &chat,
        About::Occurrence(occurrence.id),
        &News::Errand { errand: &errand, by: &by, what },
    )
    .await
}

/// Tells the asker that the speaker has moved, paused, deleted or restored their copy.
pub(crate) async fn report_change(
    session: &mut Session,
    before: Option<&Reminder>,
    after: Option<&Reminder>,
    pace: Pace,
) -> Result<()> {
    let Some(copy) = after.or(before) else { return Ok(()) };
    let Some((errand, reader)) = copy.errand.as_ref().zip(session.audience.speaker_id()) else {
        return Ok(());
    };
    let state = |copy: &Reminder| {
        serde_json::json!([copy.schedules, copy.next_at, copy.paused, copy.nag]).to_string()
    };
    let (before, after) = (before.map(state), after.map(state));
    let what = if after.is_some() { ErrandNews::Changed } else { ErrandNews::Deleted };
    let update = Update { about: About::ErrandCopy(errand.id, reader), before, after, pace };
    tell(session, copy, &update, what).await
}

/// Tells the asker that the speaker has dismissed `occurrence`, or put it off for long.
pub(crate) async fn report_answer(
    session: &mut Session,
    reminder: &Reminder,
    occurrence: &Occurrence,
    answer: Happened,
) -> Result<()> {
    let what = match answer {
        Happened::Skipped => ErrandNews::Skipped(occurrence.due_at),
        Happened::SnoozedUntil(until) if until - session.now() > SHORT_SNOOZE => {
            ErrandNews::PutOff { until }
        }
        _ => return withdraw_answer(session, reminder, occurrence).await,
    };
    let about = About::Occurrence(occurrence.id);
    let update = Update { about, before: None, after: Some(String::new()), pace: Pace::AfterWait };
    tell(session, reminder, &update, what).await
}

/// Takes back what the asker has not yet heard about `occurrence`.
pub(crate) async fn withdraw_answer(
    session: &mut Session,
    reminder: &Reminder,
    occurrence: &Occurrence,
) -> Result<()> {
    match reminder.errand {
        Some(_) => news::withdraw(session, About::Occurrence(occurrence.id)).await,
        None => Ok(()),
    }
}

async fn tell(
    session: &mut Session,
    copy: &Reminder,
    update: &Update,
    what: ErrandNews,
) -> Result<()> {
    let (Some(asker), Some(by)) = (asker_of(session, copy).await?, session.audience.speaker())
    else {
        return Ok(());
    };
    let errand = as_asked(copy.clone());
    news::tell(session, &[asker], update, |_| News::Errand { errand: &errand, by: &by, what }).await
}
