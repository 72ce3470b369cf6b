//! How long before an event its notice comes.

mod words;

use chrono::{DateTime, Days, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

pub use self::words::read_leads;
use crate::Zone;

const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("a valid time");

/// Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lead {
    Minutes(u16),
    /// 0 is the day itself. With the hour, if one was named.
    Days(u16, Option<NaiveTime>),
}

impl Lead {
    pub const MAX_DAYS: u16 = 366;

    /// When the notice comes of something that has this `start`, which for whole days is the first midnight in `zone`.
    ///
    /// With no hour named, it comes at the event's own hour. On the day itself, and for whole days, it
    /// comes at 09:00, but at least an hour before an event that has a time.
    pub fn before(self, start: DateTime<Utc>, is_all_day: bool, zone: Zone) -> DateTime<Utc> {
        let local = zone.local(start);
        let at = |days: u16, time| {
            let day = local.date().checked_sub_days(Days::new(days.into()));
            day.map_or(start, |day| zone.instant(day.and_time(time)))
        };
        match self {
            Self::Minutes(minutes) => start - TimeDelta::minutes(minutes.into()),
            Self::Days(days, Some(time)) => at(days, time),
            Self::Days(days, None) if is_all_day => at(days, MORNING),
            Self::Days(0, None) => at(0, MORNING).min(start - TimeDelta::hours(1)),
            Self::Days(days, None) => at(days, local.time()),
        }
    }
}
