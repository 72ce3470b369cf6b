//! Reads time phrases in Russian and English; recurrence; zones.
//!
//! Text passes through `token`, `lexicon` and `grammar` to become the pieces of `spec`. `request`
//! picks the pieces that say when to remind, and `resolve` sets them against the calendar. Nothing
//! here reads a clock or does I/O. The conventions are in `docs/time-phrases.md`.

mod bare;
mod correct;
mod due;
mod grammar;
mod lexicon;
mod reading;
mod request;
mod resolve;
mod schedule;
mod spec;
mod stretch;
mod token;
mod window;
mod zone;

pub use crate::{
    bare::{answer, read_time, time_of_day},
    correct::{correct, correct_day, is_cancellation, is_correction},
    due::{find_due, mentions_time},
    reading::{Correction, Doubt, Draft, Due, Moment, Question, Reading, Request, Undated},
    request::read,
    schedule::{End, MonthDay, Rule, Schedule, Series},
    stretch::{Stretch, Usually, find_length},
    window::{DayWindow, InvalidWindow},
    zone::{UnknownZone, Zone},
};
