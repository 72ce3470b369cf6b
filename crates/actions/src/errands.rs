//! Reminders that come in other members' chats. Each reader has a copy of their own.

use agenda::{
    errands::{self, Errand, ErrandId},
    occurrences::{self, Happened},
    reminders::{self as stored, NewReminder, Reminder},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use memory::action_log::{self, Object, Verb};
use people::SpaceId;
use sanitize::Clean;
use when::{Request, Schedule};

use crate::{
    Addressee, Change, Chat, ErrandChange, ErrandCopy, ErrandView, News, Origin, Outcome, Refusal,
    Session, SetForOthers, askers::as_asked, describe, find, news, reminders, reversal::Reversal,
};

const LATELY: TimeDelta = TimeDelta::days(30);

/// Each reader's chat and copy, if it is the speaker who asked.
async fn copies(session: &mut Session, id: ErrandId) -> Result<Vec<(Chat, Reminder)>> {
    let (me, mut copies) = (session.audience.speaker_id(), Vec::new());
    for reader in session.members().await? {
        let chat = session.chat_of(&reader).await?;
        let copy = errands::copy(&mut session.tx, &chat.audience, id).await?;
        let own = copy.filter(|copy| copy.errand.as_ref().map(|errand| errand.asker) == me);
        copies.extend(own.map(|copy| (chat, copy)));
    }
    Ok(copies)
}

fn view_of(id: ErrandId, copies: Vec<(Chat, Reminder)>) -> Option<ErrandView> {
    let copy = |(chat, copy): (Chat, Reminder)| {
        let (zone, is_reachable) = (chat.chosen_zone(), chat.audience.is_reachable());
        Some(ErrandCopy {
            reader: chat.audience.speaker()?,
            reminder: as_asked(copy),
            zone,
            is_reachable,
        })
    };
    let copies: Vec<_> = copies.into_iter().filter_map(copy).collect();
    (!copies.is_empty()).then_some(ErrandView { id, copies })
}

pub(crate) async fn get(session: &mut Session, id: ErrandId) -> Result<Option<ErrandView>> {
    Ok(view_of(id, copies(session, id).await?))
}

/// In a closed group, an errand that isn't found may well be there.
pub(crate) fn gone(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup.into() } else { Refusal::ReminderGone.into() }
}

fn done(session: &Session, view: Option<ErrandView>, change: ErrandChange) -> Outcome {
    view.map_or_else(|| gone(session), |view| Change::Errand(view, change).into())
}

pub(crate) async fn add(
    session: &mut Session,
    to: &Addressee,
    request: Request,
    origin: &Origin,
) -> Result<Outcome> {
    let mut readers = session.members().await?;
    readers.retain(|member| to.includes(member));
    let (Some(asker), false) = (session.audience.speaker(), readers.is_empty()) else {
        return Ok(Refusal::NoLongerFamily.into());
    };
    let quote = origin.quote.clone().filter(|_| request.subject.is_empty());
    let errand = Errand {
        id: errands::new_id(&mut session.tx).await?,
        asker: asker.id,
        asker_name: Clean::new(describe::name(&asker)),
        for_all: to.is_everyone(),
        words: quote.unwrap_or_else(|| Clean::new(&request.subject)),
    };
    // A message's id means nothing in another chat, but a file's does.
    let origin = Origin { file: origin.file.clone(), pace: request.pace, ..Origin::default() };
    let mut copies = Vec::new();
    for reader in &readers {
        let chat = session.chat_of(reader).await?;
        let new = NewReminder {
            subject: errand.words.clone(),
            schedules: request.schedules.clone(),
            nag: request.nag,
            origin: serde_json::json!(origin),
            asked_at: session.source.sent_at,
            errand: Some(errand.clone()),
        };
        let copy = stored::add(&mut session.tx, &chat.audience, new).await?;
        chat.log(&mut session.tx, Verb::Added, Object::Reminder, copy.id.0, &copy.subject).await?;
        copies.push((chat, copy));
    }
    session.on_undo(Reversal::AddedErrand(errand.id));
    Ok(done(session, view_of(errand.id, copies), ErrandChange::Set))
}

/// What the speaker has set for some of the members and is still to come. A group is not to see it.
pub(crate) async fn set_for_others(session: &mut Session) -> Result<Vec<SetForOthers>> {
    let mut all: Vec<SetForOthers> = Vec::new();
    let Some(me) = session.audience.speaker_id().filter(|_| !session.audience.is_group()) else {
        return Ok(all);
    };
    for other in session.others().await? {
        let chat = session.chat_of(&other).await?;
        for copy in errands::asked_by(&mut session.tx, &chat.audience, me).await? {
            let (Some(Errand { id, words, for_all: false, .. }), Some(next_at)) =
                (copy.errand, copy.next_at)
            else {
                continue;
            };
            match all.iter_mut().find(|known| known.id == id) {
                Some(known) => known.readers.push(other.clone()),
                None => all.push(SetForOthers { id, readers: vec![other.clone()], words, next_at }),
            }
        }
    }
    Ok(all)
}

/// What the speaker has set for others, and is still to come or came lately. A group is not to see it.
pub(crate) async fn recently_asked(session: &mut Session) -> Result<Vec<ErrandView>> {
    let Some(me) = session.audience.speaker_id().filter(|_| !session.audience.is_group()) else {
        return Ok(Vec::new());
    };
    let (since, mut all) = (session.now() - LATELY, Vec::<ErrandView>::new());
    for other in session.others().await? {
        let chat = session.chat_of(&other).await?;
        for id in errands::asked_since(&mut session.tx, &chat.audience, me, since).await? {
            if all.iter().all(|known| known.id != id) {
                all.extend(get(session, id).await?);
            }
        }
    }
    Ok(all)
}

/// Those still to come that `name` fits. Unless it `is_of_reminder`, a word or two may as well mean
/// something of one's own, so it must name the reader or be the whole subject. One that the speaker
/// gets too is found as their own reminder.
pub(crate) async fn named(
    session: &mut Session,
    name: &str,
    is_of_reminder: bool,
) -> Result<Vec<ErrandId>> {
    let mut found = Vec::new();
    for SetForOthers { id, readers, words, .. } in set_for_others(session).await? {
        let names = describe::names(&readers);
        if find::is_name_of(name, &format!("{names} {words}"))
            && !find::is_name_of(name, &names)
            && (is_of_reminder
                || !find::is_name_of(name, &words)
                || find::is_whole_name(name, &words))
            && errands::copy(&mut session.tx, &session.chat.audience, id).await?.is_none()
        {
            found.push(id);
        }
    }
    Ok(found)
}

pub(crate) async fn reschedule(
    session: &mut Session,
    id: ErrandId,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    retime(session, id, schedules, session.source.sent_at).await
}

/// Takes back a move, unless it has been moved again. A time that has passed meanwhile comes late.
pub(crate) async fn move_back(
    session: &mut Session,
    id: ErrandId,
    before: Reminder,
    after: &[Schedule],
) -> Result<Outcome> {
    if copies(session, id).await?.iter().any(|(_, copy)| copy.schedules != after) {
        return Ok(Refusal::ChangedSince.into());
    }
    let since = before.next_at.map_or(session.now(), |at| at - TimeDelta::seconds(1));
    retime(session, id, before.schedules, since).await
}

/// A time between `asked_at` and now is late, not skipped.
async fn retime(
    session: &mut Session,
    id: ErrandId,
    schedules: Vec<Schedule>,
    asked_at: DateTime<Utc>,
) -> Result<Outcome> {
    let mut copies = copies(session, id).await?;
    let Some(old) = copies.first().map(|(_, copy)| as_asked(copy.clone())) else {
        return Ok(gone(session));
    };
    for (chat, copy) in &mut copies {
        reminders::set_times(&mut session.tx, chat, copy, schedules.clone(), asked_at).await?;
        save(session, chat, copy).await?;
    }
    session.on_undo(Reversal::MovedErrand(id, Box::new(old.clone()), schedules));
    Ok(done(session, view_of(id, copies), ErrandChange::Moved { old: Box::new(old) }))
}

/// Puts the words in every copy, also over a reader's own rewording: they may be a dose.
pub(crate) async fn reword(session: &mut Session, id: ErrandId, words: &Clean) -> Result<Outcome> {
    let mut copies = copies(session, id).await?;
    let Some(old) = copies.first().map(|(_, copy)| as_asked(copy.clone()).subject) else {
        return Ok(gone(session));
    };
    errands::reword(&mut session.tx, id, words).await?;
    for (chat, copy) in &mut copies {
        copy.subject = words.clone();
        save(session, chat, copy).await?;
    }
    session.on_undo(Reversal::RewordedErrand(id, [old.clone(), words.clone()]));
    let change = ErrandChange::Reworded { old, has_come: has_come(session, id).await? };
    let view = get(session, id).await?;
    Ok(done(session, view, change))
}

/// Takes back a rewording, unless it has been reworded again.
pub(crate) async fn word_back(
    session: &mut Session,
    id: ErrandId,
    [before, after]: [Clean; 2],
) -> Result<Outcome> {
    match copies(session, id).await?.pop().map(|(_, copy)| as_asked(copy).subject) {
        Some(current) if current != after => Ok(Refusal::ChangedSince.into()),
        _ => reword(session, id, &before).await,
    }
}

async fn save(session: &mut Session, chat: &Chat, copy: &Reminder) -> Result<()> {
    stored::save(&mut session.tx, &chat.audience, copy).await?;
    chat.log(&mut session.tx, Verb::Changed, Object::Reminder, copy.id.0, &copy.subject).await
}

pub(crate) async fn has_come(session: &mut Session, id: ErrandId) -> Result<bool> {
    for (chat, copy) in copies(session, id).await? {
        if occurrences::last_that_came(&mut session.tx, &chat.audience, copy.id).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) async fn call_off(session: &mut Session, id: ErrandId) -> Result<Outcome> {
    let (copies, me) = (copies(session, id).await?, session.audience.speaker_id());
    for (chat, copy) in &copies {
        let (tx, audience) = (&mut session.tx, &chat.audience);
        let came = occurrences::last_that_came(tx, audience, copy.id).await?;
        stored::delete(tx, audience, copy.id).await?;
        // What never reached its reader leaves no trace in their log, nor so in their export.
        if came.is_none() && audience.speaker_id() != me {
            action_log::erase(tx, audience, Object::Reminder, copy.id.0).await?;
        } else {
            chat.log(tx, Verb::Deleted, Object::Reminder, copy.id.0, &copy.subject).await?;
        }
    }
    let Some(view) = view_of(id, copies) else { return Ok(gone(session)) };
    let kept = view.copies.iter().map(|copy| (copy.reader.id, copy.reminder.clone()));
    session.on_undo(Reversal::CalledOffErrand(id, kept.collect()));
    Ok(Change::Errand(view, ErrandChange::CalledOff).into())
}

/// For those of its readers who are still in the family.
pub(crate) async fn restore(
    session: &mut Session,
    id: ErrandId,
    old: Vec<(SpaceId, Reminder)>,
) -> Result<Outcome> {
    let (members, mut copies) = (session.members().await?, Vec::new());
    for (reader, copy) in old {
        let Some(reader) = members.iter().find(|member| member.id == reader) else { continue };
        let chat = session.chat_of(reader).await?;
        let copy = reminders::restore_in(&mut session.tx, &chat, copy).await?;
        copies.push((chat, copy));
    }
    let Some(view) = view_of(id, copies) else { return Ok(Refusal::NoLongerFamily.into()) };
    session.on_undo(Reversal::AddedErrand(id));
    Ok(Change::Errand(view, ErrandChange::Set).into())
}

/// Tells the asker that the speaker has done it, or clears it for the rest of the family.
pub(crate) async fn report_done(
    session: &mut Session,
    reminder: &Reminder,
    due_at: DateTime<Utc>,
) -> Result<()> {
    let (Some(errand), Some(by)) = (&reminder.errand, session.audience.speaker()) else {
        return Ok(());
    };
    let (asked, mut reached) = (as_asked(reminder.clone()), Vec::new());
    let news = |shown| News::ErrandDone { errand: &asked, by: &by, shown };
    for other in session.others().await? {
        let (chat, tx) = (session.chat_of(&other).await?, &mut session.tx);
        let Some(mut copy) = errands::copy(tx, &chat.audience, errand.id).await? else {
            if other.id == errand.asker {
                news::send(session, &chat, &news(None)).await?;
                reached.push(other.id);
            }
            continue;
        };
        match errands::occurrence(tx, &chat.audience, &copy, due_at).await? {
            Some(mut occurrence) if !occurrence.done => {
                occurrence.note(chat.now(), Happened::Done);
                occurrence.done_by = Some(by.id);
                occurrences::save(tx, &chat.audience, &occurrence).await?;
                news::send(session, &chat, &news(Some(occurrence.id))).await?;
            }
            // It has not reached this member yet, and now needn't.
            None if copy.next_at == Some(due_at) => {
                copy.next_at = copy.next_after(due_at);
                stored::save(tx, &chat.audience, &copy).await?;
            }
            _ => continue,
        }
        chat.log(&mut session.tx, Verb::Finished, Object::Reminder, copy.id.0, &copy.subject)
            .await?;
        reached.push(other.id);
    }
    session.on_undo(Reversal::ReportedDone(reminder.id, due_at, reached));
    Ok(())
}

/// Takes back [`report_done`]: it comes again to those for whom it was cleared, and the asker is told.
pub(crate) async fn report_not_done(
    session: &mut Session,
    reminder: Reminder,
    due_at: DateTime<Utc>,
    reached: &[SpaceId],
) -> Result<()> {
    let asked = as_asked(reminder);
    let (Some(errand), Some(by)) = (&asked.errand, session.audience.speaker()) else {
        return Ok(());
    };
    for other in session.others().await?.iter().filter(|other| reached.contains(&other.id)) {
        let (chat, tx) = (session.chat_of(other).await?, &mut session.tx);
        let Some(mut copy) = errands::copy(tx, &chat.audience, errand.id).await? else {
            news::send(session, &chat, &News::ErrandNotDone { errand: &asked, by: &by }).await?;
            continue;
        };
        if let Some(mut occurrence) = errands::occurrence(tx, &chat.audience, &copy, due_at).await?
        {
            occurrence.history.pop();
            (occurrence.done, occurrence.snoozed) = (false, true);
            occurrence.again_at = Some(chat.outside_quiet_hours(chat.now()));
            occurrences::save(tx, &chat.audience, &occurrence).await?;
        } else {
            copy.next_at = Some(due_at);
            stored::save(tx, &chat.audience, &copy).await?;
        }
    }
    Ok(())
}
