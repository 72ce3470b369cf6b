//! How a task comes round again once it is done.

use chrono::{Months, TimeDelta};
use serde::{Deserialize, Serialize};
use when::{Days, Moment, Schedule};

use super::Due;

/// Stored, so the names never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// "Every Tuesday". For a task with no hour, only the local days of the occurrences count.
    On(Vec<Schedule>),
    /// "Every 5 days", counted from the day on which it was last done.
    AfterDays(u16),
    AfterMonths(u16),
}

impl Repeat {
    /// When a task that was `due` and is done now is due again. `None` if its series is over.
    pub fn next(&self, due: Option<Due>, moment: Moment) -> Option<Due> {
        let (Moment { now, zone }, today) = (moment, moment.today());
        let day = match self {
            Self::AfterDays(days) => today + TimeDelta::days((*days).max(1).into()),
            Self::AfterMonths(months) => {
                today.checked_add_months(Months::new((*months).max(1).into()))?
            }
            Self::On(schedules) => {
                let last_day = due.map_or(today, |due| due.date(zone).max(today));
                let nexts = schedules.iter().filter_map(|schedule| {
                    let zone =
                        if let Schedule::Series(series) = schedule { series.zone() } else { zone };
                    match due.and_then(Due::instant) {
                        Some(at) => {
                            schedule.next_after(at.max(now)).map(|next| (next, Due::At(next)))
                        }
                        None => schedule
                            .next_after(Days::one(last_day).span(zone).end - TimeDelta::seconds(1))
                            .map(|next| (next, Due::On(zone.local(next).date()))),
                    }
                });
                return nexts.min_by_key(|(next, _)| *next).map(|(_, due)| due);
            }
        };
        Some(match due.and_then(Due::instant) {
            Some(at) => Due::At(zone.instant(day.and_time(zone.local(at).time()))),
            None => Due::On(day),
        })
    }
}
