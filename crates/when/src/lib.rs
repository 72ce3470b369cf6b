//! Reads time phrases in Russian and English; recurrence; zones.

mod reading;
mod schedule;
mod window;
mod zone;

use chrono::NaiveTime;

pub use crate::{
    reading::{Correction, Doubt, Draft, Due, Moment, Question, Reading, Request},
    schedule::{End, MonthDay, Rule, Schedule, Series},
    window::{DayWindow, InvalidWindow},
    zone::{UnknownZone, Zone},
};

/// Reads a time of day and nothing else: "9", "09:00", "9.30", "8pm", «8 вечера».
/// A bare hour is on the 24-hour clock.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    let text = text.trim().to_lowercase();
    let (digits, half) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (hour, minute) = digits.trim().split_once([':', '.']).unwrap_or((digits.trim(), "0"));
    let hour: u32 = hour.parse().ok().filter(|hour| *hour <= 24)?;
    let hour = match half {
        "" => hour % 24,
        "am" | "утра" | "ночи" => hour % 12,
        "pm" | "дня" | "вечера" => hour % 12 + 12,
        _ => return None,
    };
    NaiveTime::from_hms_opt(hour, minute.parse().ok()?, 0)
}
