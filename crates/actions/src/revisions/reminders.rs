//! A reminder or an errand follows the edit of the message that asked for it.

use agenda::{errands::ErrandId, reminders::ReminderId};
use db::Result;
use intent::{Intent, MessageEdit, Whom};
use memory::action_log::{Object, Verb};
use sanitize::Clean;
use when::{Doubt, Moment, Reading};

use crate::{
    Goal, Origin, Outcome, Refusal, ReminderAction, Session, addressing, errands, goal::AsAsked,
    reminders, scheduling,
};

/// `masked` is the origin that points at the message, if the edit put a secret in it.
pub(super) async fn follow(
    session: &mut Session,
    id: ReminderId,
    new: Intent,
    masked: Option<Origin>,
) -> Result<Option<Outcome>> {
    let Some(mut old) = reminders::get(session, id).await? else { return Ok(None) };
    let (moment, stored) = (session.moment(), Origin::of(&old));
    // The planner's reminders have no words of their own to go by.
    let before = stored.as_asked.as_deref().cloned().unwrap_or_else(|| AsAsked {
        subject: old.subject.clone(),
        times: vec![old.schedules.clone()],
        nag: old.nag,
        zone: moment.zone,
    });
    let then = Moment { zone: before.zone, ..moment };
    let (reading, as_then) = match new {
        Intent::AddReminder(reading) => (reading, when::read(&session.source.words, then)),
        Intent::AddErrand(address) if !matches!(address.whom, Whom::Sure(_)) => {
            (address.wording.read(moment, true), address.wording.read(then, true))
        }
        _ => return Ok(None),
    };
    let asked = AsAsked::of(&reading, moment.zone);
    let keeps_time = AsAsked::of(&as_then, before.zone).times == before.times
        || asked.times.contains(&old.schedules)
        || matches!(&reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
    let subject = Some(asked.subject)
        .filter(|new| !new.is_empty() && *new != before.subject && *new != old.subject);
    let nag = Some(asked.nag).filter(|nag| *nag != before.nag && *nag != old.nag);

    let origin = masked.map_or(stored, |origin| Origin { quote: None, ..origin });
    let origin = serde_json::json!(origin.asked_as(&reading, moment.zone));
    if origin != old.origin {
        old.origin = origin;
        agenda::reminders::save(&mut session.tx, &session.chat.audience, &old).await?;
        session.log(Verb::Changed, Object::Reminder, id.0, &old.subject).await?;
    }
    let nagging = match nag {
        Some(nag) => Some(reminders::act(session, id, ReminderAction::Nag(nag)).await?),
        None => None,
    };
    let now = session.now();
    Ok(Some(match (reading, subject) {
        (_, None) if keeps_time => return Ok(nagging),
        (_, Some(subject)) if keeps_time => {
            reminders::act(session, id, ReminderAction::Rename(subject)).await?
        }
        (Reading::Request(request), _)
            if request.schedules.iter().all(|one| one.next_after(now).is_none()) =>
        {
            Refusal::TimeHasPassed.into()
        }
        (Reading::Request(request), subject) => {
            reminders::reschedule(session, id, request.schedules, subject).await?
        }
        (reading, _) => scheduling::schedule(session, &Goal::Move(id), reading).await?,
    }))
}

/// New numbers in its `words` are changed in place. Anything else is asked for afresh, since the edit
/// may name another reader, or none.
pub(super) async fn follow_errand(
    session: &mut Session,
    id: ErrandId,
    words: &Clean,
    new: Option<Intent>,
    origin: Origin,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    if let Some(words) = edit.retitle(words).filter(|_| edit.is_numeric()) {
        return errands::reword(session, id, &words).await.map(Some);
    }
    let anew = match new {
        _ if errands::has_come(session, id).await? => return Ok(None),
        Some(Intent::AddErrand(address)) => {
            addressing::add(session, address.whom, address.wording, origin).await?
        }
        Some(Intent::AddReminder(reading)) => {
            scheduling::add_reminder(session, reading, origin).await?
        }
        _ => return Ok(None),
    };
    Ok(match anew {
        // As for a time that has passed. The old one then stands.
        Outcome::Refused(_) => None,
        anew @ Outcome::Done(_) => Some(anew.then([errands::call_off(session, id).await?])),
        question => Some(errands::call_off(session, id).await?.then([question])),
    })
}
