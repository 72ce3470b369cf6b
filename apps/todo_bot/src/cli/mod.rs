//! The commands other than `run`.

pub(crate) mod archive;
pub(crate) mod backup;
pub(crate) mod calendar;
pub(crate) mod chat;
pub(crate) mod doctor;
mod json_lines;
pub(crate) mod notion;
pub(crate) mod parse;
mod proxies;
pub(crate) mod sanitize;
pub(crate) mod serve;
pub(crate) mod setup;
pub(crate) mod traces;
pub(crate) mod understand;

use std::{
    fmt::Display,
    io::{self, Write},
};

/// A line on standard error. Unlike `eprintln!`, it doesn't panic once nobody is reading.
pub(crate) fn hint(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
