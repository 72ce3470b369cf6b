//! Who is busy when. A partner's personal event is only "busy", and their personal routines are
//! never read, so not even a free slot can give them away.

use agenda::{
    calendar,
    conflicts::{self, REACH, Span, free_within, overlap, waking_hours},
    events::{Event, EventId, Timing},
};
use chrono::{Days, NaiveDate, TimeDelta};
use db::Result;
use memory::facts::{self, Binds};
use people::Whose;

use crate::{Busy, Cause, Clashes, Outcome, Refusal, Session, Shown};

/// How much of a series is checked.
const HORIZON: TimeDelta = TimeDelta::weeks(8);
const MAX_CHECKED: usize = 60;

/// Whose time is asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Party {
    Speaker,
    Adults,
    WholeFamily,
}

async fn busy(
    session: &mut Session,
    period: &Span,
    party: Party,
    except: Option<EventId>,
) -> Result<Vec<Busy>> {
    let zone = session.prefs.zone;
    let (tx, audience, mut all) = (&mut session.tx, &session.chat.audience, Vec::new());
    for fact in facts::routines(tx, audience).await? {
        let (Some(routine), is_mine) = (&fact.routine, fact.is_by(audience)) else { continue };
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
        let windows = routine.windows(period.clone()).filter(|_| applies);
        all.extend(windows.map(|span| Busy { span, cause: cause() }));
    }
    let events = calendar::between(tx, audience, period, zone).await?.into_iter();
    let events = events.filter(|entry| Some(entry.event.id) != except && entry.event.takes_time());
    all.extend(
        events
            .map(|entry| Busy { span: entry.span, cause: Cause::Event(entry.event.title.clone()) }),
    );
    let members = calendar::busy_members(tx, audience, period, zone).await?.into_iter();
    all.extend(members.map(|(member, span)| Busy { span, cause: Cause::Member(member) }));
    Ok(all)
}

/// `None` if nothing is in the event's way, at the times that it didn't have `before`.
pub(crate) async fn of(
    session: &mut Session,
    event: &Event,
    before: Option<&Timing>,
) -> Result<Option<Clashes>> {
    let (zone, now) = (session.prefs.zone, session.source.sent_at);
    let Some(next) = event.timing.next_after(now, zone).filter(|_| event.takes_time()) else {
        return Ok(None);
    };
    let ahead = next.start..next.start + HORIZON;
    let mut wanted = event.timing.during(&ahead, zone);
    wanted.retain(|span| span.start >= next.start);
    wanted.truncate(MAX_CHECKED);
    let (count, had) =
        (wanted.len(), before.map(|old| old.during(&ahead, zone)).unwrap_or_default());
    wanted.retain(|span| !had.contains(span));
    let (Some(first), Some(last)) = (wanted.first(), wanted.last()) else { return Ok(None) };
    let period = first.start - REACH..last.end + REACH;
    let party = match event.whose(&session.audience) {
        Whose::Family => Party::WholeFamily,
        Whose::Couple => Party::Adults,
        Whose::Own => Party::Speaker,
    };
    let mut with = busy(session, &period, party, Some(event.id)).await?;
    let taken: Vec<_> = with.iter().map(|busy| busy.span.clone()).collect();
    with.retain(|busy| wanted.iter().any(|span| overlap(span, &busy.span)));
    Ok((!with.is_empty()).then(|| Clashes {
        with,
        is_series: count > 1,
        // A slot moves the whole event.
        free_slots: match wanted.len() == count {
            true => conflicts::nearest_free(&wanted, &taken, zone, session.now()),
            false => Vec::new(),
        },
    }))
}

/// The free waking hours of each day, of the speaker or of all the adults `together`.
pub(crate) async fn free_time(
    session: &mut Session,
    first: NaiveDate,
    count: usize,
    together: bool,
) -> Result<Outcome> {
    if session.is_closed() {
        return Ok(Refusal::ClosedGroup.into());
    }
    let others = if together { session.others().await? } else { Vec::new() };
    let (together, mut zones, mut days) = (!others.is_empty(), Vec::new(), Vec::new());
    for other in &others {
        zones.extend(session.chat_of(other).await?.chosen_zone());
    }
    let (today, party) = (session.today(), if together { Party::Adults } else { Party::Speaker });
    for day in first.iter_days().take(count).filter(|day| *day >= today) {
        let hours = waking_hours(day, session.prefs.zone);
        let hours = hours.start.max(session.now())..hours.end;
        let busy = busy(session, &hours, party, None).await?.into_iter();
        let busy = busy.filter(|busy| together || !matches!(busy.cause, Cause::Member(_)));
        let night = |day: NaiveDate, zone| {
            waking_hours(day, zone).end..waking_hours(day + Days::new(1), zone).start
        };
        let nights = (day - Days::new(2)).iter_days().take(4);
        let nights = nights.flat_map(|day| zones.iter().map(move |zone| night(day, *zone)));
        let taken: Vec<_> = busy.map(|busy| busy.span).chain(nights).collect();
        days.push((day, free_within(&hours, &taken)));
    }
    Ok(Shown::FreeTime { days, together }.into())
}
