//! What an event would overlap. A partner's personal event is only "busy", and their personal
//! routines are never read, so not even a free slot can give them away.

use agenda::{
    conflicts::{self, REACH, Span, overlap},
    events::{self, Event, EventId},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use memory::{
    facts::{self, Binds},
    one_line,
};
use people::Whose;

use crate::{chat::Chat, family};

/// How much of a series is checked.
const HORIZON: TimeDelta = TimeDelta::weeks(8);
const MOST_CHECKED: usize = 60;
const MOST_NAMED: usize = 4;

/// Whose time is asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Party {
    Speaker,
    Adults,
    WholeFamily,
}

enum Cause {
    Work,
    /// In the words of its fact, after its author's name if that is someone else.
    Routine(String),
    Event(String),
    Member(String),
}

pub(super) struct Busy {
    pub(super) span: Span,
    cause: Cause,
}

impl Busy {
    pub(super) fn is_anothers(&self) -> bool {
        matches!(self.cause, Cause::Member(_))
    }
}

pub(super) async fn busy(
    chat: &mut Chat,
    period: &Span,
    party: Party,
    except: Option<EventId>,
) -> Result<Vec<Busy>> {
    let mut all = Vec::new();
    for fact in facts::routines(&mut chat.tx, &chat.audience).await? {
        let (Some(routine), is_mine) = (&fact.routine, fact.is_by(&chat.audience)) else {
            continue;
        };
        let applies = match routine.binds {
            Binds::Household => true,
            Binds::AuthorAtWork | Binds::Author => is_mine || party != Party::Speaker,
            Binds::Someone => party != Party::Speaker,
            Binds::Child => party == Party::WholeFamily,
        };
        let cause = || match (routine.binds, is_mine) {
            (Binds::AuthorAtWork, true) => Cause::Work,
            (Binds::AuthorAtWork | Binds::Author, false) => {
                Cause::Routine(format!("{}: {}", fact.author_name, fact.words))
            }
            _ => Cause::Routine(fact.words.to_string()),
        };
        all.extend(
            routine
                .windows(period.clone())
                .filter(|_| applies)
                .map(|span| Busy { span, cause: cause() }),
        );
    }
    for event in events::live(&mut chat.tx, &chat.audience, period.start)
        .await?
        .iter()
        .filter(|event| Some(event.id) != except)
    {
        let cause = || Cause::Event(one_line(&event.title, 100));
        all.extend(
            event.timing.during(period).into_iter().map(|span| Busy { span, cause: cause() }),
        );
    }
    let members = agenda::calendar::busy_members(&mut chat.tx, &chat.audience, period).await?;
    all.extend(
        members
            .into_iter()
            .map(|(member, span)| Busy { span, cause: Cause::Member(family::name(&member)) }),
    );
    Ok(all)
}

pub(super) struct Clashes {
    /// A sentence for each.
    pub(super) reasons: Vec<String>,
    pub(super) free_slots: Vec<DateTime<Utc>>,
}

/// `None` if nothing is in the event's way.
pub(super) async fn of(chat: &mut Chat, event: &Event) -> Result<Option<Clashes>> {
    let Some(first) = event.timing.next_after(chat.sent_at) else { return Ok(None) };
    let mut wanted = event.timing.during(&(first..first + HORIZON));
    wanted.retain(|span| span.start >= first);
    wanted.truncate(MOST_CHECKED);
    let period = first - REACH..wanted.last().map_or(first, |last| last.end) + REACH;
    let party = if event.whose(&chat.audience) == Whose::Family {
        Party::WholeFamily
    } else {
        Party::Speaker
    };
    let busy = busy(chat, &period, party, Some(event.id)).await?;

    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut reasons = Vec::new();
    for Busy { span, cause } in
        busy.iter().filter(|taken| wanted.iter().any(|span| overlap(span, &taken.span)))
    {
        let hours = calendar.hours(span);
        let dated = if wanted.len() > 1 {
            format!("{}, {hours}", calendar.day_of(span.start))
        } else {
            hours.clone()
        };
        let reason = match cause {
            Cause::Work => t.you_work(hours),
            Cause::Routine(words) => t.clashes_with_routine(one_line(words, 200), hours),
            Cause::Event(title) => t.clashes_with_event(title, dated),
            Cause::Member(name) => t.member_is_busy(name, dated),
        };
        if !reasons.contains(&reason) && reasons.len() < MOST_NAMED {
            reasons.push(reason);
        }
    }
    if reasons.is_empty() {
        return Ok(None);
    }
    let taken: Vec<_> = busy.into_iter().map(|busy| busy.span).collect();
    Ok(Some(Clashes {
        reasons,
        free_slots: conflicts::nearest_free(&wanted, &taken, chat.standing.zone, chat.now()),
    }))
}
