//! `todo_bot calendar`: the occurrences of an iCalendar file.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use chrono::{NaiveDate, SecondsFormat};
use feeds::Time;
use serde_json::json;
use when::Zone;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An .ics file.
    file: PathBuf,
    /// The first day, such as 2027-03-01.
    #[arg(long, value_name = "DAY", value_parser = day)]
    from: NaiveDate,
    /// The day after the last.
    #[arg(long, value_name = "DAY", value_parser = day)]
    to: NaiveDate,
    /// The zone of those days, of the output, and of times that have none.
    #[arg(long, value_name = "ZONE", default_value = "UTC", allow_hyphen_values = true)]
    tz: Zone,
}

pub(crate) fn run(Arguments { file, from, to, tz }: Arguments) -> Result<()> {
    ensure!(from < to, "--to is excluded, so it must be a later day than --from");
    let unreadable = || format!("can't read {}", file.display());
    let mut bytes = Vec::new();
    File::open(&file)
        .and_then(|file| file.take(feeds::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(unreadable)?;
    let calendar = feeds::read(&bytes, from..to, tz).with_context(unreadable)?;
    for skipped in calendar.skipped {
        super::hint(format!("skipped {:?}: {}", skipped.title.as_str(), skipped.cause));
    }
    for name in calendar.unknown_zones {
        super::hint(format!(
            "the time zone {:?} is unknown, so its times are read as local ones; use a name such as Europe/Berlin",
            name.as_str()
        ));
    }
    for occurrence in calendar.occurrences {
        let [start, end] = match occurrence.time {
            Time::Days(days) => [days.start, days.end].map(|day| day.to_string()),
            Time::Exact(span) => [span.start, span.end].map(|at| {
                at.with_timezone(&tz.offset_at(at)).to_rfc3339_opts(SecondsFormat::Secs, true)
            }),
        };
        writeln!(
            io::stdout(),
            "{}",
            json!({"title": occurrence.title, "start": start, "end": end})
        )?;
    }
    Ok(())
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse().map_err(|_| "write the day like 2027-03-01")
}
