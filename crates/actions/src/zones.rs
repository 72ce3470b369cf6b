//! After a change of zone, series either move to it or keep home time. One-off times keep their
//! instant, unless they were read in a zone that was only assumed.

use agenda::{
    assumed_times::{self, AssumedTime},
    errands::ErrandId,
    events::EventId,
    items::{Due, Filter, ItemId, Kind},
    reminders::{Reminder, Upcoming},
};
use chrono::{DateTime, Utc};
use db::Result;
use people::Whose;
use when::{Moment, Schedule};

use crate::{
    Change, Confirmation, Outcome, PreferenceChange, Session, ZoneMoves, describe, errands, events,
    items, reminders,
};

/// Something of the chat's that has a time of its own.
struct Timed {
    thing: Thing,
    words: String,
    schedules: Vec<Schedule>,
}

enum Thing {
    Reminder(Box<Reminder>),
    Errand(ErrandId),
    Event(EventId),
    Item(ItemId),
}

/// The same with its times on the chat's clock, and when it would then come next, unless that hour has passed.
type Misread = (Timed, Option<DateTime<Utc>>);

/// Once for each change of zone, and only if there is something to move.
pub(crate) async fn offer(session: &mut Session) -> Result<Option<Confirmation>> {
    let misread = misread(session).await?;
    if misread.is_empty() {
        stop_assuming(session).await?;
    }
    let (default, (tx, chat)) = (session.settings().zone, session.parts());
    if !agenda::reminders::zone_has_changed(tx, &chat.audience, chat.prefs.zone, default).await? {
        return Ok(None);
    }
    let series = other_series(session, &misread).await?;
    Ok((!misread.is_empty() || !series.is_empty())
        .then(|| Confirmation::MoveToZone(moves(misread, series))))
}

pub(crate) async fn answer(session: &mut Session, is_accepted: bool) -> Result<Outcome> {
    let mut misread = misread(session).await?;
    let mut series = other_series(session, &misread).await?;
    stop_assuming(session).await?;
    if !is_accepted {
        return Ok(Change::Preference(PreferenceChange::LeftInZone(moves(misread, series))).into());
    }
    for (timed, next_at) in &mut misread {
        if let Some(at) = *next_at {
            *next_at = put_right(session, timed, at).await?;
        }
    }
    for reminder in &mut series {
        let old = reminder.clone();
        reminder.move_to(session.prefs.zone, session.now());
        reminders::save(session, old, reminder.clone(), None).await?;
    }
    Ok(Change::Preference(PreferenceChange::MovedToZone(moves(misread, series))).into())
}

fn moves(misread: Vec<Misread>, series: Vec<Reminder>) -> ZoneMoves {
    ZoneMoves {
        misread: misread.into_iter().map(|(timed, next_at)| (timed.words, next_at)).collect(),
        series,
    }
}

/// Gives it the same hours on the chat's clock, and returns when it comes next.
async fn put_right(
    session: &mut Session,
    timed: &Timed,
    next_at: DateTime<Utc>,
) -> Result<Option<DateTime<Utc>>> {
    let (right, zone) = (timed.schedules.clone(), session.prefs.zone);
    // The family's zone may turn out wrong too.
    if !session.prefs.zone_is_chosen {
        assumed_times::note(&mut session.tx, &session.chat.audience, &right, zone).await?;
    }
    match &timed.thing {
        Thing::Reminder(old) => {
            let mut new = (**old).clone();
            // This keeps what was skipped, and doesn't bring again what has come today.
            new.move_to(zone, session.now());
            if new.schedules != right {
                (new.schedules, new.next_at) = (right, Some(next_at));
            }
            let next_at = new.next_at.or(Some(next_at));
            return reminders::save(session, (**old).clone(), new, None).await.map(|_| next_at);
        }
        Thing::Errand(id) => errands::reschedule(session, *id, right).await?,
        Thing::Event(id) => events::reschedule(session, *id, right).await?,
        Thing::Item(id) => {
            items::change(session, *id, |fields| fields.due = Some(Due::At(next_at))).await?
        }
    };
    Ok(Some(next_at))
}

/// The series on another zone's clock that are not among `misread`.
async fn other_series(session: &mut Session, misread: &[Misread]) -> Result<Vec<Reminder>> {
    let (tx, chat) = session.parts();
    let mut away = agenda::reminders::away_from(tx, &chat.audience, chat.prefs.zone).await?;
    away.retain(|series| {
        !misread.iter().any(|(timed, _)| match &timed.thing {
            Thing::Reminder(own) => own.id == series.id,
            Thing::Errand(id) => series.errand.as_ref().is_some_and(|errand| errand.id == *id),
            Thing::Event(_) | Thing::Item(_) => false,
        })
    });
    Ok(away)
}

/// Once a zone is chosen and its offer settled, a later change of zone means travel, and stored times are not read again.
async fn stop_assuming(session: &mut Session) -> Result<()> {
    if session.prefs.zone_is_chosen {
        assumed_times::clear(&mut session.tx, &session.chat.audience).await?;
    }
    Ok(())
}

/// All whose times were read on another clock, soonest first.
async fn misread(session: &mut Session) -> Result<Vec<Misread>> {
    let (zone, now, default) = (session.prefs.zone, session.now(), session.settings().zone);
    let mut assumed = assumed_times::list(&mut session.tx, &session.chat.audience, default).await?;
    assumed.retain(|time| time.zone != zone);
    if assumed.is_empty() {
        return Ok(Vec::new());
    }
    let reread = |old: &Schedule| match assumed.iter().find(|time| time.schedule == *old) {
        Some(AssumedTime { zone: then, .. }) if old.next_after(now).is_some() => {
            old.reread(*then, Moment { now, zone })
        }
        _ => old.clone(),
    };
    let misread = |timed: Timed| {
        let (old, next) = (&timed.schedules, |schedule: &Schedule| schedule.next_after(now));
        let right: Vec<_> = old.iter().map(reread).collect();
        let loses_one =
            old.iter().zip(&right).any(|(old, new)| next(old).is_some() && next(new).is_none());
        let next_at = right.iter().filter_map(next).min().filter(|_| !loses_one);
        (right != *old).then_some((Timed { schedules: right, ..timed }, next_at))
    };
    let mut timed = own_reminders(session).await?;
    add_errands(session, &mut timed).await?;
    add_events_and_items(session, &mut timed).await?;
    let mut all: Vec<_> = timed.into_iter().filter_map(misread).collect();
    all.sort_by_key(|(_, next_at)| *next_at);
    Ok(all)
}

/// What another member asked for was said on their clock, and is theirs to move.
async fn own_reminders(session: &mut Session) -> Result<Vec<Timed>> {
    let all =
        agenda::reminders::upcoming(&mut session.tx, &session.chat.audience, 0, u32::MAX).await?;
    let timed = |Upcoming { reminder, .. }| {
        let (words, schedules) =
            (describe::reminder_words(session, &reminder), reminder.schedules.clone());
        let thing = match &reminder.errand {
            None => Thing::Reminder(Box::new(reminder)),
            Some(errand) if Some(errand.asker) == session.audience.speaker_id() => {
                Thing::Errand(errand.id)
            }
            Some(_) => return None,
        };
        Some(Timed { thing, words, schedules })
    };
    Ok(all.into_iter().filter_map(timed).collect())
}

/// An errand for someone who has chosen a zone was read in theirs.
async fn add_errands(session: &mut Session, all: &mut Vec<Timed>) -> Result<()> {
    let Some(me) = session.audience.speaker_id().filter(|_| !session.audience.is_group()) else {
        return Ok(());
    };
    for other in session.others().await? {
        let chat = session.chat_of(&other).await?;
        let copies = agenda::errands::asked_by(&mut session.tx, &chat.audience, me).await?;
        for Reminder { errand, schedules, .. } in
            copies.into_iter().filter(|_| !chat.prefs.zone_is_chosen)
        {
            let is_listed =
                |id| all.iter().any(|one| matches!(one.thing, Thing::Errand(known) if known == id));
            if let Some(errand) = errand.filter(|errand| !is_listed(errand.id)) {
                all.push(Timed {
                    thing: Thing::Errand(errand.id),
                    words: errand.words.into_string(),
                    schedules,
                });
            }
        }
    }
    Ok(())
}

async fn add_events_and_items(session: &mut Session, all: &mut Vec<Timed>) -> Result<()> {
    let (tx, chat) = session.parts();
    let shared = agenda::events::in_care_of(tx, &chat.audience).await?;
    for event in agenda::events::live(tx, &chat.audience, chat.now()).await? {
        let is_own = event.whose(&chat.audience) == Whose::Own
            || shared.iter().any(|own| own.id == event.id);
        if is_own && !event.timing.is_all_day && event.source.is_none() {
            let (words, schedules) = (event.title.to_string(), event.content.timing.schedules);
            all.push(Timed { thing: Thing::Event(event.id), words, schedules });
        }
    }
    let open = Filter::open(&[Kind::Task, Kind::Post], chat.prefs.zone);
    let dated = Filter { due_from: chat.today().pred_opt(), ..open };
    for item in agenda::items::list(tx, &chat.audience, dated, 0, u32::MAX).await? {
        if let Some(Due::At(at)) = item.fields.due {
            let words = item.fields.title.into_string();
            all.push(Timed {
                thing: Thing::Item(item.id),
                words,
                schedules: vec![Schedule::Once(at)],
            });
        }
    }
    Ok(())
}
