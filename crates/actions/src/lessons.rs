//! A lesson that was stated as a routine becomes a series of events once someone wants to skip or move it.
//!
//! The series says what the routine did, so this is no change of the person's, and has no undo.

use agenda::{
    event_details::Details,
    events::{self, Content, Timing},
};
use db::Result;
use intent::{Order, Reach};
use memory::facts::{self, Fact};
use sanitize::Clean;
use when::Schedule;

use crate::{Session, Thing, find};

/// The event that takes over from the one lesson that `name` fits, if the `order` is for some of its days.
pub(crate) async fn as_event(
    session: &mut Session,
    name: &str,
    order: &Order,
) -> Result<Option<Thing>> {
    let (zone, now) = (session.prefs.zone, session.now());
    let days = match order {
        Order::MoveSome(Reach::On(days), _) | Order::DeleteSome(Reach::On(days)) => {
            Some(days.span(zone))
        }
        Order::MoveSome(..)
        | Order::DeleteSome(_)
        | Order::Move(_)
        | Order::Skip
        | Order::SkipNext => None,
        _ => return Ok(None),
    };
    let mut found = Vec::new();
    for fact in facts::routines(&mut session.tx, &session.chat.audience).await? {
        let Some((schedule, minutes)) =
            fact.routine.as_ref().and_then(|routine| routine.as_lessons(now))
        else {
            continue;
        };
        let title = Clean::new(when::read_event(&fact.words, session.moment()).reading.subject());
        let comes = |days: &agenda::conflicts::Span| {
            schedule.next_after(days.start.max(now)).is_some_and(|at| at < days.end)
        };
        if find::is_name_of(name, &title) && days.as_ref().is_none_or(comes) {
            found.push((fact, title, schedule, minutes));
        }
    }
    let Ok([(fact, title, schedule, minutes)]) =
        <[(Fact, Clean, Schedule, i32); 1]>::try_from(found)
    else {
        return Ok(None);
    };
    let timing = Timing { schedules: vec![schedule], minutes, is_all_day: false };
    let content = Content { title, timing, details: Details::default(), source: None };
    let settings = session.settings().clone();
    let (tx, chat) = session.parts();
    let event = events::add(tx, &chat.audience, fact.whose(&chat.audience), &content).await?;
    facts::clear_routine(tx, &chat.audience, &settings, fact.id, &content.title).await?;
    Ok(Some(Thing::Event(event.id)))
}
