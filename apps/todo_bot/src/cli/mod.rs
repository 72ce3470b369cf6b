//! The commands other than `run`.

pub(crate) mod archive;
pub(crate) mod backup;
pub(crate) mod chat;
pub(crate) mod doctor;
pub(crate) mod notion;
pub(crate) mod parse;
mod proxies;
pub(crate) mod sanitize;
pub(crate) mod serve;
pub(crate) mod traces;

use std::{
    fmt::Display,
    io::{self, Read, Write},
};

/// A line on standard error. Unlike `eprintln!`, it doesn't panic once nobody is reading.
pub(crate) fn hint(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// All of standard input as text, in UTF-8 or, as PowerShell and Notepad write it, UTF-16.
fn read_input() -> io::Result<String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(decode(&bytes))
}

fn decode(bytes: &[u8]) -> String {
    let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => utf16(units, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}
