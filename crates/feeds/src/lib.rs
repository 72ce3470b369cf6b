//! Reads, fetches and writes iCalendar (RFC 5545). Nothing here uses the database or the clock.
//!
//! [`read()`] gives the occurrences of a file on some days, [`Fetcher`] downloads a feed from its
//! secret [`Address`], and [`write()`] makes a file of our own events and reminders.

mod calendar;
mod fetch;
mod limits;
mod read;
mod write;

pub use crate::{
    calendar::{Calendar, Cancelled, Cause, Occurrence, ReadError, Skipped, Start, Time},
    fetch::{Address, FetchError, Fetched, Fetcher, InvalidAddress},
    limits::*,
    read::read,
    write::{Entry, Kind, printable, write},
};
