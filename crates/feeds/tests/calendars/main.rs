//! Reads and writes whole calendars.

mod fuzz;
mod limits;
mod reading;
mod writing;
