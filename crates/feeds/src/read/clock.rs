//! A time zone, however the file gives it.

use std::rc::Rc;

use chrono::{DateTime, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc};

#[derive(Clone)]
pub(super) enum Clock {
    Zone(when::Zone),
    Named(chrono_tz::Tz),
    Fixed(TimeDelta),
    /// By a VTIMEZONE's own rules, in order.
    Changes(Rc<[Change]>),
}

/// A moment at which a zone's offset from UTC changes.
pub(super) struct Change {
    pub(super) at: DateTime<Utc>,
    pub(super) from: TimeDelta,
    pub(super) to: TimeDelta,
}

impl Clock {
    pub(super) const UTC: Self = Self::Fixed(TimeDelta::zero());

    pub(super) fn local(&self, instant: DateTime<Utc>) -> NaiveDateTime {
        instant.naive_utc() + self.offset_at(instant)
    }

    /// A time that a change skips or repeats is read with the offset before the change.
    pub(super) fn instant(&self, local: NaiveDateTime) -> DateTime<Utc> {
        let local = local.and_utc();
        let [before, after] = [-1, 1].map(|days| self.offset_at(local + TimeDelta::days(days)));
        let holds = |offset| self.offset_at(local - offset) == offset;
        local - if before == after || holds(before) || !holds(after) { before } else { after }
    }

    fn offset_at(&self, instant: DateTime<Utc>) -> TimeDelta {
        let offset = match self {
            Self::Zone(zone) => zone.offset_at(instant),
            Self::Named(tz) => tz.offset_from_utc_datetime(&instant.naive_utc()).fix(),
            Self::Fixed(offset) => return *offset,
            Self::Changes(changes) => {
                let past = &changes[..changes.partition_point(|change| change.at <= instant)];
                let first = changes.first().map(|change| change.from);
                return past.last().map(|change| change.to).or(first).unwrap_or_default();
            }
        };
        TimeDelta::seconds(offset.local_minus_utc().into())
    }
}
