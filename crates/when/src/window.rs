//! A stretch of every day, such as quiet hours.

use std::{fmt, str::FromStr};

use chrono::{DateTime, NaiveTime, TimeDelta, Timelike, Utc};

use crate::{Zone, time_of_day};

/// From one time of day up to another, possibly across midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DayWindow {
    start: NaiveTime,
    end: NaiveTime,
}

/// The text is not two different times of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected two different times of day, such as 22:00-08:00")]
pub struct InvalidWindow;

impl DayWindow {
    /// The first moment inside the window.
    pub fn start(self) -> NaiveTime {
        self.start
    }

    /// The first moment after the window.
    pub fn end(self) -> NaiveTime {
        self.end
    }

    /// When the window ends, if `instant` lies inside it.
    pub fn end_if_inside(self, instant: DateTime<Utc>, zone: Zone) -> Option<DateTime<Utc>> {
        let local = zone.local(instant);
        let (started, not_ended) = (local.time() >= self.start, local.time() < self.end);
        let inside =
            if self.start < self.end { started && not_ended } else { started || not_ended };
        if !inside {
            return None;
        }
        let day = if not_ended { local.date() } else { local.date().succ_opt()? };
        let end = day.and_time(self.end);
        let first_pass = zone.instant(end);
        // In the second pass of a repeated hour, the first pass of the end is already behind.
        Some(if first_pass > instant {
            first_pass
        } else {
            instant + (end - local).max(TimeDelta::zero())
        })
    }
}

impl FromStr for DayWindow {
    type Err = InvalidWindow;

    fn from_str(text: &str) -> Result<Self, InvalidWindow> {
        let lower = text.to_lowercase();
        let text = lower.trim_matches(|c: char| !c.is_alphanumeric());
        let openers = ["from ", "between ", "с ", "со ", "c ", "от "];
        let text = openers.iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
        let joints = [
            "-", "–", "—", "−", "‑", "‒", "..", " to ", " until ", " till ", " and ", " до ",
            " по ",
        ];
        let (start, end) =
            joints.iter().find_map(|joint| text.split_once(joint)).ok_or(InvalidWindow)?;
        // It is stored as it is shown, to the minute.
        let minute = |text| time_of_day(text)?.with_second(0);
        match (minute(start), minute(end)) {
            (Some(start), Some(end)) if start != end => Ok(Self { start, end }),
            _ => Err(InvalidWindow),
        }
    }
}

impl fmt::Display for DayWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.start.format("%H:%M"), self.end.format("%H:%M"))
    }
}
