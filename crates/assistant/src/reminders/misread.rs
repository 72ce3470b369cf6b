//! Finds and moves what was set under an assumed zone that has turned out wrong.

use agenda::{
    assumed_times::{self, AssumedTime},
    errands::{self as stored_errands, ErrandId},
    events::{self as stored_events, EventId},
    items::{self as stored_items, Due, Filter, ItemId, Kind},
    reminders::{self, Reminder},
};
use chrono::{DateTime, Utc};
use db::Result;
use memory::actions::{Object, Verb};
use people::{Whose, families};
use when::{Moment, Schedule, Zone};

use super::{cards, errands};
use crate::{chat::Chat, events, items};

/// Something whose times were read on the wrong clock.
pub(super) struct Misread {
    thing: Thing,
    pub(super) words: String,
    /// Its times on the chat's clock.
    right: Vec<Schedule>,
    /// When it would then come next. `None` if that hour has passed here, so that it can't be moved.
    pub(super) next_at: Option<DateTime<Utc>>,
}

enum Thing {
    Reminder(Box<Reminder>),
    Errand(ErrandId),
    Event(EventId),
    Item(ItemId),
}

/// Each thing of the chat's with a time of its own, its words, and its times.
type Timed = Vec<(Thing, String, Vec<Schedule>)>;

impl Misread {
    /// Soonest first.
    pub(super) async fn all(chat: &mut Chat) -> Result<Vec<Self>> {
        let (zone, now) = (chat.standing.zone, chat.now());
        let mut assumed =
            assumed_times::list(&mut chat.tx, &chat.audience, chat.settings.zone).await?;
        assumed.retain(|time| time.zone != zone);
        if assumed.is_empty() {
            return Ok(Vec::new());
        }
        let mut timed = own_reminders(chat).await?;
        timed.extend(errands_for_others(chat).await?);
        timed.extend(own_events(chat).await?);
        timed.extend(timed_items(chat).await?);
        let misread = |(thing, words, old): (_, _, Vec<Schedule>)| {
            let right: Vec<_> = old.iter().map(|one| reread(one, &assumed, zone, now)).collect();
            let next = |schedule: &Schedule| schedule.next_after(now);
            let loses_one =
                old.iter().zip(&right).any(|(old, new)| next(old).is_some() && next(new).is_none());
            let next_at = right.iter().filter_map(next).min().filter(|_| !loses_one);
            (right != old).then_some(Self { thing, words, right, next_at })
        };
        let mut all: Vec<_> = timed.into_iter().filter_map(misread).collect();
        all.sort_by_key(|one| one.next_at);
        Ok(all)
    }

    pub(super) fn is(&self, reminder: &Reminder) -> bool {
        match &self.thing {
            Thing::Reminder(own) => own.id == reminder.id,
            Thing::Errand(id) => reminder.errand.as_ref().is_some_and(|of| of.id == *id),
            Thing::Event(_) | Thing::Item(_) => false,
        }
    }

    /// Gives it the same hours on the chat's clock, if they are still to come.
    pub(super) async fn put_right(&mut self, chat: &mut Chat) -> Result<()> {
        let Some(next_at) = self.next_at else { return Ok(()) };
        let (right, zone) = (self.right.clone(), chat.standing.zone);
        // The family's zone may turn out wrong too.
        if !chat.standing.zone_is_chosen {
            assumed_times::note(&mut chat.tx, &chat.audience, &right, zone).await?;
        }
        match &mut self.thing {
            Thing::Reminder(reminder) => {
                // This keeps what was skipped, and doesn't bring again what has come today.
                reminder.move_to(zone, chat.now());
                if reminder.schedules != right {
                    (reminder.schedules, reminder.next_at) = (right, Some(next_at));
                }
                self.next_at = reminder.next_at.or(self.next_at);
                reminders::save(&mut chat.tx, &chat.audience, reminder).await?;
                chat.did(Verb::Changed, Object::Reminder, reminder.id.0, &reminder.subject).await
            }
            Thing::Errand(id) => errands::reschedule(chat, *id, right).await.map(drop),
            Thing::Event(id) => events::reschedule(chat, *id, right).await.map(drop),
            Thing::Item(id) => items::set_due(chat, *id, Due::At(next_at)).await.map(drop),
        }
    }
}

fn reread(old: &Schedule, assumed: &[AssumedTime], zone: Zone, now: DateTime<Utc>) -> Schedule {
    match assumed.iter().find(|time| time.schedule == *old) {
        Some(time) if old.next_after(now).is_some() => old.reread(time.zone, Moment { now, zone }),
        _ => old.clone(),
    }
}

/// What another member asked for was said on their clock, and is theirs to move.
async fn own_reminders(chat: &mut Chat) -> Result<Timed> {
    let all = reminders::upcoming(&mut chat.tx, &chat.audience, 0, u32::MAX).await?;
    let timed = |reminders::Upcoming { reminder, .. }| {
        let (words, schedules) = (cards::subject(chat, &reminder), reminder.schedules.clone());
        let thing = match reminder.errand.clone() {
            None => Thing::Reminder(Box::new(reminder)),
            Some(errand) if Some(errand.asker) == chat.audience.speaker_id() => {
                Thing::Errand(errand.id)
            }
            Some(_) => return None,
        };
        Some((thing, words, schedules))
    };
    Ok(all.into_iter().filter_map(timed).collect())
}

/// An errand for someone who has chosen a zone was read in theirs.
async fn errands_for_others(chat: &mut Chat) -> Result<Timed> {
    let mut timed: Timed = Vec::new();
    let Some(me) = chat.audience.speaker_id().filter(|_| !chat.audience.is_group()) else {
        return Ok(timed);
    };
    let mut listed: Vec<_> = stored_errands::asked_by(&mut chat.tx, &chat.audience, me)
        .await?
        .iter()
        .filter_map(|copy| Some(copy.errand.as_ref()?.id))
        .collect();
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let copies = stored_errands::asked_by(&mut chat.tx, &chat.audience, me).await?;
        let has_own_zone = chat.standing.zone_is_chosen;
        chat.come_back(home);
        for copy in copies.into_iter().filter(|_| !has_own_zone) {
            let Some(errand) = copy.errand.filter(|errand| !listed.contains(&errand.id)) else {
                continue;
            };
            listed.push(errand.id);
            let words = errand.words.into_string();
            timed.push((Thing::Errand(errand.id), words, copy.schedules));
        }
    }
    Ok(timed)
}

async fn own_events(chat: &mut Chat) -> Result<Timed> {
    let now = chat.now();
    let shared = stored_events::in_care_of(&mut chat.tx, &chat.audience).await?;
    let mut live = stored_events::live(&mut chat.tx, &chat.audience, now).await?;
    live.retain(|event| {
        event.whose(&chat.audience) == Whose::Own || shared.iter().any(|own| own.id == event.id)
    });
    let timed = |event: stored_events::Event| {
        (Thing::Event(event.id), event.title.into_string(), event.timing.schedules)
    };
    Ok(live.into_iter().map(timed).collect())
}

async fn timed_items(chat: &mut Chat) -> Result<Timed> {
    let open = Filter::open(&[Kind::Task, Kind::Post], chat.standing.zone);
    let dated = Filter { due_from: chat.today().pred_opt(), ..open };
    let all = stored_items::list(&mut chat.tx, &chat.audience, dated, 0, u32::MAX).await?;
    let timed = |item: stored_items::Item| {
        let at = item.fields.due?.instant()?;
        Some((Thing::Item(item.id), item.fields.title.into_string(), vec![Schedule::Once(at)]))
    };
    Ok(all.into_iter().filter_map(timed).collect())
}
