//! Reads time phrases in Russian and English; recurrence; zones.
//!
//! Text passes through `token`, `lexicon` and `grammar` to become the pieces of `spec`. `request`
//! picks the pieces that say when to remind, and `resolve` sets them against the calendar. Nothing
//! here reads a clock or does I/O. The conventions are in `docs/time-phrases.md`.

mod bare;
mod correct;
mod date_order;
mod dates;
mod days;
mod due;
mod event;
mod filter;
mod grammar;
mod label;
mod lead;
mod lexicon;
mod phrasing;
mod reading;
mod request;
mod resolve;
mod schedule;
mod spec;
mod stretch;
mod token;
mod window;
mod yearly;
mod zone;

pub use crate::{
    bare::{
        after_minutes, answer, daytime, is_only_time, read_hour, read_minutes, read_time,
        time_of_day,
    },
    correct::{Edit, is_cancellation, is_correction},
    date_order::AmbiguousDate,
    dates::{Dates, find_dates, read_past_period, read_period},
    days::Days,
    due::{find_due, mentions_time, read_day},
    event::{EventTime, EventWords, read_event, read_event_time, read_event_when},
    filter::{Filter, TimeWords, time_words},
    label::{has_talk, is_errand, is_label, may_be_verb},
    lead::{Lead, read_leads},
    phrasing::Phrasing,
    reading::{
        Correction, Doubt, Draft, Due, Moment, NagPace, Question, Reading, Request, Undated,
    },
    request::{has_request_verb, nag_pace, read, read_around, read_parts},
    schedule::{
        End, MonthDay, Rule, Schedule, Series, end_before, is_moved_whole, resume, skip, skip_one,
    },
    stretch::{Stretch, Usually},
    window::{DayWindow, InvalidWindow},
    yearly::Yearly,
    zone::{UnknownZone, Zone},
};
