//! Scores the reader on a folder of calendars: `cargo run -p feeds --example score_calendars -- FOLDER`.
//!
//! The folder's `expected.jsonl` has lines `{file, from, to, spans}`, where `spans` are the distinct
//! `[start, end]` pairs on those days in Europe/Berlin, as UTC instants or as dates.

use std::{collections::BTreeSet, error::Error, fs, path::PathBuf, time::Instant};

use chrono::{NaiveDate, SecondsFormat};
use feeds::Time;
use serde::Deserialize;

#[derive(Deserialize)]
struct Expected {
    file: String,
    from: NaiveDate,
    to: NaiveDate,
    spans: BTreeSet<[String; 2]>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder's path")?);
    let zone = "Europe/Berlin".parse()?;
    let (mut exact, mut all, began) = (0, 0, Instant::now());
    for line in fs::read_to_string(folder.join("expected.jsonl"))?.lines() {
        let Expected { file, from, to, spans } = serde_json::from_str(line)?;
        let read = feeds::read(&fs::read(folder.join(&file))?, from..to, zone);
        let calendar = read.inspect_err(|error| println!("{file}: {error}")).unwrap_or_default();
        for skipped in &calendar.skipped {
            println!("{file}: skipped \"{}\": {}", skipped.title, skipped.cause);
        }
        let found: BTreeSet<_> = calendar.occurrences.iter().map(|one| span(&one.time)).collect();
        for (label, spans) in [("missing", &spans - &found), ("extra", &found - &spans)] {
            if let Some(first) = spans.first() {
                println!("{file}: {} {label}, the first {first:?}", spans.len());
            }
        }
        exact += usize::from(found == spans);
        all += 1;
    }
    println!("{exact} of {all} exact, in {:.0?}", began.elapsed());
    Ok(())
}

fn span(time: &Time) -> [String; 2] {
    match time {
        Time::Days(days) => [days.start, days.end].map(|day| day.to_string()),
        Time::Exact(span) => {
            [span.start, span.end].map(|at| at.to_rfc3339_opts(SecondsFormat::Secs, true))
        }
    }
}
