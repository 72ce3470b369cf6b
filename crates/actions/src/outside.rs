//! Another program's calendar, as events of ours.

use std::collections::BTreeMap;

use agenda::{
    event_details::Details,
    events::{Content, DAY_MINUTES, Event, Source, Timing},
};
use chrono::{DateTime, Months, NaiveDate, NaiveTime, Utc};
use feeds::{Calendar, FetchError, Occurrence, ReadError, Skipped, Start, Time};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use when::{Days, Schedule, Zone};

const NO_TITLE: &str = "📅";

/// The events of an `.ics` file. Stored while its question is open, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub struct CalendarFile {
    /// A series is one event with all its dates, less those that differ from the rest.
    pub(crate) events: Vec<Content>,
    pub(crate) cancelled: Vec<Source>,
    /// Those of them with which all later occurrences are cancelled too.
    pub(crate) ended: Vec<Source>,
    #[serde(skip)]
    pub skipped: Vec<Skipped>,
    /// Times in these were read on the person's own clock.
    #[serde(skip)]
    pub unknown_zones: Vec<Clean>,
}

/// What a subscription's address gave.
pub enum Fetched {
    Unchanged,
    Read(Download),
    Failed(FeedFault),
}

pub struct Download {
    pub(crate) name: Option<Clean>,
    /// One for each occurrence in `days`.
    pub(crate) events: Vec<Content>,
    /// It has no events that can be read, on any date.
    pub(crate) is_empty: bool,
    pub(crate) etag: Option<String>,
    pub(crate) days: Days,
    /// The titles of the events that could not be read.
    pub(crate) skipped: Vec<Clean>,
}

pub enum FeedFault {
    Fetch(FetchError),
    Read(ReadError),
    /// It had events, and now has none at all.
    Emptied,
}

/// How the stored events differ from another calendar's.
#[derive(Default)]
pub struct Difference {
    pub added: Vec<Content>,
    pub changed: Vec<(Event, Content)>,
    pub deleted: Vec<Event>,
    pub unchanged: usize,
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.deleted.is_empty()
    }
}

/// So many whole months before and after that of `today`.
fn months_around(today: NaiveDate, before: u32, after: u32) -> Days {
    let first = today.checked_sub_months(Months::new(before)).unwrap_or(today);
    let last = today.checked_add_months(Months::new(after)).unwrap_or(today);
    Days { first: Days::month_of(first).first, last: Days::month_of(last).last }
}

fn read(bytes: &[u8], days: Days, zone: Zone) -> Result<Calendar, ReadError> {
    feeds::read(bytes, days.first..days.last.succ_opt().unwrap_or(days.last), zone)
}

impl Download {
    /// The days that a subscription is read for. They move once a month, so most refreshes write nothing.
    pub fn days(today: NaiveDate) -> Days {
        months_around(today, 2, 18)
    }

    pub fn read(
        bytes: &[u8],
        etag: Option<String>,
        days: Days,
        zone: Zone,
    ) -> Result<Self, ReadError> {
        let Calendar { name, occurrences, event_count, skipped, .. } = read(bytes, days, zone)?;
        let events = occurrences.into_iter().map(content).collect();
        Ok(Self {
            name: name.filter(|name| !name.is_empty()),
            events,
            is_empty: event_count <= skipped.len(),
            etag,
            days,
            skipped: skipped.into_iter().map(|one| one.title).collect(),
        })
    }
}

impl CalendarFile {
    pub const YEARS_AHEAD: u32 = 3;

    pub fn read(bytes: &[u8], today: NaiveDate, zone: Zone) -> Result<Self, ReadError> {
        let mut calendar = read(bytes, months_around(today, 11, 12 * Self::YEARS_AHEAD), zone)?;
        let (mut by_uid, mut events) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for one in std::mem::take(&mut calendar.occurrences) {
            match one.has_master {
                true => by_uid.entry(one.uid.clone()).or_default().push(content(one)),
                false => events.push(content(one)),
            }
        }
        events.extend(by_uid.into_values().flat_map(as_series));
        let source = |one: &feeds::Cancelled| Source {
            uid: hash(&one.uid),
            instance: one.instance.map(instant),
            sequence: one.sequence,
            ..Source::default()
        };
        let Calendar { cancelled, skipped, unknown_zones, .. } = calendar;
        let ended = cancelled.iter().filter(|one| one.is_onward).map(source).collect();
        Ok(Self {
            events,
            cancelled: cancelled.iter().map(source).collect(),
            ended,
            skipped,
            unknown_zones,
        })
    }
}

/// The occurrences of one event: first those that are like most, as one, and then each of the others.
fn as_series(all: Vec<Content>) -> Vec<Content> {
    let look = |one: &Content| {
        serde_json::json!((&one.title, &one.details, one.timing.minutes, one.timing.is_all_day))
            .to_string()
    };
    let is_in_place = |one: &Content| {
        let instance = one.source.and_then(|source| source.instance);
        instance.is_none_or(|at| one.timing.schedules == [Schedule::Once(at)])
    };
    let mut counts = BTreeMap::<String, usize>::new();
    all.iter()
        .filter(|one| is_in_place(one))
        .for_each(|one| *counts.entry(look(one)).or_default() += 1);
    let usual = counts.into_iter().max_by_key(|(_, count)| *count).map(|(look, _)| look);
    let Some(mut series) = all.iter().find(|one| Some(look(one)) == usual).or(all.first()).cloned()
    else {
        return Vec::new();
    };
    let (alike, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|one| is_in_place(one) && Some(look(one)) == usual);
    series.timing.schedules = alike.into_iter().flat_map(|one| one.timing.schedules).collect();
    series.source = series.source.map(|source| Source { instance: None, ..source });
    [series].into_iter().chain(others).collect()
}

fn content(one: Occurrence) -> Content {
    let (minutes, is_all_day) = match &one.time {
        Time::Days(days) => ((days.end - days.start).num_days() * i64::from(DAY_MINUTES), true),
        Time::Exact(span) => ((span.end - span.start).num_minutes(), false),
    };
    let minutes = i32::try_from(minutes.max(0)).unwrap_or(i32::MAX);
    let timing =
        Timing { schedules: vec![Schedule::Once(instant(one.time.start()))], minutes, is_all_day };
    let source = Source {
        uid: hash(&one.uid),
        instance: one.instance.map(instant),
        sequence: one.sequence,
        is_transparent: one.is_transparent,
        is_private: one.is_private,
    };
    let mut details = Details::default();
    details.update(Details { place: one.place, note: one.note, ..Details::default() });
    let title = if one.title.is_empty() {
        Clean::new(NO_TITLE)
    } else {
        one.title.truncated(agenda::events::MAX_TITLE_CHARS)
    };
    Content { title, timing, details, source: Some(source) }
}

fn instant(start: Start) -> DateTime<Utc> {
    match start {
        Start::Day(day) => day.and_time(NaiveTime::MIN).and_utc(),
        Start::Exact(at) => at,
    }
}

/// Six bytes, which any reader of JSON keeps exact. A UID itself may look like a secret, and be masked.
fn hash(uid: &str) -> i64 {
    Sha256::digest(uid).iter().take(6).fold(0, |sum, byte| sum << 8 | i64::from(*byte))
}
