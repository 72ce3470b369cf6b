//! Expands an event, and merges its overrides into it.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::{
    clock::Clock,
    event::{Event, Timing},
    stamp::{Length, Stamp},
    versions::Group,
    window::Window,
    work::Work,
};
use crate::{Cancelled, Cause, MAX_EVENT_OCCURRENCES, Occurrence, Start, Time};

pub(super) struct Series<'a> {
    master: Option<&'a Event>,
    /// The latest version of each, by original start.
    overrides: BTreeMap<Start, &'a Event>,
}

/// What EXDATE and EXRULE take out of a series.
#[derive(Default)]
struct Exclusions(HashSet<Start>);

impl<'a> Series<'a> {
    pub(super) fn new(group: &'a Group, floating: &Clock) -> Self {
        let master = group.master.as_ref();
        let overrides = group.overrides.iter().filter_map(|event| {
            let stamp = event.instance.as_ref()?;
            let start = match (master.and_then(|master| master.timing.as_ref()), &event.timing) {
                (Some(timing), _) => timing.frame.read(stamp, timing.start),
                // Exchange names an all-day occurrence by a midnight.
                (None, Some(own))
                    if own.frame.clock().is_none() && stamp.local().time() == NaiveTime::MIN =>
                {
                    own.frame.read(stamp, own.start)
                }
                _ => stamp.frame(floating).start(stamp.local()),
            };
            Some((start, event))
        });
        Self { master, overrides: overrides.collect() }
    }

    pub(super) fn cancelled(&self) -> impl Iterator<Item = Cancelled> {
        let overrides = self.overrides.iter().map(|(start, event)| (Some(*start), *event));
        let all = self.master.map(|master| (None, master)).into_iter().chain(overrides);
        all.filter(|(_, event)| event.timing.is_none()).map(|(instance, event)| Cancelled {
            uid: event.uid.clone(),
            sequence: event.sequence,
            instance,
            is_onward: event.is_onward,
        })
    }

    pub(super) fn occurrences(
        &self,
        window: &Window,
        work: &mut Work,
    ) -> Result<Vec<Occurrence>, Cause> {
        let mut found = Vec::new();
        let mut add = |event: &Event, instance, time: Time| {
            if window.touches(&time) {
                found.push(self.occurrence(event, instance, time));
            }
            if found.len() > MAX_EVENT_OCCURRENCES { Err(Cause::TooFrequent) } else { Ok(()) }
        };
        let (mut exclusions, usual) =
            (Exclusions::default(), self.master.and_then(|master| master.timing.as_ref()));
        if let Some(master) = self.master {
            // A cancelled series takes its overrides with it.
            let Some(timing) = usual else { return Ok(Vec::new()) };
            let onward: BTreeMap<_, _> =
                self.overrides.iter().filter(|(_, event)| event.is_onward).collect();
            let range = reach(timing, &onward, window);
            exclusions = Exclusions::of(timing, &range, work)?;
            let is_series = !(timing.rules.is_empty() && timing.added.is_empty());
            for (start, length) in starts(timing, &range, work)? {
                if self.overrides.contains_key(&start) || exclusions.hold(timing, start) {
                    continue;
                }
                match onward.range::<&Start, _>(..&start).next_back() {
                    None => {
                        add(master, is_series.then_some(start), timing.frame.time(start, length))?
                    }
                    Some((from, event)) => {
                        let Some(moved) = &event.timing else { continue };
                        let local = timing.frame.local(start) + shift(timing, **from, moved);
                        let frame =
                            if moved.frame.clock().is_some() == timing.frame.clock().is_some() {
                                &timing.frame
                            } else {
                                &moved.frame
                            };
                        add(event, Some(start), frame.time(frame.start(local), moved.length))?;
                    }
                }
            }
        }
        for (start, event) in &self.overrides {
            if let Some(own) = &event.timing
                && !usual.is_some_and(|timing| exclusions.hold(timing, *start))
            {
                add(event, Some(*start), own.frame.time(own.first(), own.length))?;
            }
        }
        Ok(found)
    }

    fn occurrence(&self, event: &Event, instance: Option<Start>, time: Time) -> Occurrence {
        let (own, usual) = (event.details.clone(), &self.master.unwrap_or(event).details);
        Occurrence {
            uid: event.uid.clone(),
            sequence: event.sequence,
            instance,
            has_master: self.master.is_some(),
            title: if own.title.is_empty() { usual.title.clone() } else { own.title },
            place: own.place,
            note: own.note,
            time,
            is_transparent: own.is_transparent,
            is_private: own.is_private || usual.is_private,
        }
    }
}

impl Exclusions {
    fn of(timing: &Timing, range: &Range<NaiveDateTime>, work: &mut Work) -> Result<Self, Cause> {
        let listed = timing.excluded.iter().map(|stamp| match stamp {
            Stamp::Day(day) => Start::Day(*day),
            _ => timing.frame.read(stamp, timing.start),
        });
        let mut starts: HashSet<_> = listed.collect();
        for rule in &timing.excluding_rules {
            starts.extend(
                rule.between(range, work)?.into_iter().map(|local| timing.frame.start(local)),
            );
        }
        Ok(Self(starts))
    }

    /// A date takes out all the times on it.
    fn hold(&self, timing: &Timing, start: Start) -> bool {
        self.0.contains(&start) || self.0.contains(&Start::Day(timing.frame.local(start).date()))
    }
}

/// The original starts with their lengths: those of the rules within `range`, and all that are listed.
fn starts(
    timing: &Timing,
    range: &Range<NaiveDateTime>,
    work: &mut Work,
) -> Result<BTreeMap<Start, Length>, Cause> {
    let mut starts = BTreeMap::new();
    if timing.rules.is_empty() || timing.rules.iter().any(|rule| !rule.is_void()) {
        starts.insert(timing.first(), timing.length);
    }
    for rule in &timing.rules {
        let times = rule.between(range, work)?.into_iter();
        starts.extend(times.map(|local| (timing.frame.start(local), timing.length)));
    }
    starts.extend(
        timing.added.iter().map(|(start, length)| (*start, length.unwrap_or(timing.length))),
    );
    Ok(starts)
}

/// The original starts, on the series' wall clock, of all that can touch the window.
fn reach(
    timing: &Timing,
    onward: &BTreeMap<&Start, &&Event>,
    window: &Window,
) -> Range<NaiveDateTime> {
    let days = window.on_any_clock();
    let moves = onward.iter().filter_map(|(from, event)| {
        event.timing.as_ref().map(|moved| (shift(timing, **from, moved), moved.length))
    });
    moves.fold(days.start - timing.length.total()..days.end, |range, (shift, length)| {
        range.start.min(days.start - shift - length.total())..range.end.max(days.end - shift)
    })
}

/// How far on the wall clock an override moves the occurrence that started at `from`.
fn shift(timing: &Timing, from: Start, moved: &Timing) -> TimeDelta {
    let frame = if timing.frame.clock().is_some() { &timing.frame } else { &moved.frame };
    frame.local(moved.first()) - timing.frame.local(from)
}
