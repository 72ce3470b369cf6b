//! `todo_bot parse`: the time grammar, line by line.

use std::{
    io::{self, BufRead, Write},
    process::ExitCode,
};

use anyhow::{Context, Result, anyhow};
use chrono::{DateTime, NaiveDateTime, SecondsFormat, Utc};
use serde::Deserialize;
use serde_json::{Value, json};
use when::{Moment, Zone};

#[derive(Deserialize)]
struct Phrase {
    text: String,
    now: Option<String>,
    tz: Option<String>,
}

/// A bad line gets an `error` line in its place, so that answers stay in step, and makes the exit code 1.
pub(crate) fn run() -> Result<ExitCode> {
    let is_utf16 = matches!(io::stdin().lock().fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    // Anything else is answered as it comes, for a program that asks one phrase at a time.
    let input: Box<dyn BufRead> = if is_utf16 {
        Box::new(io::Cursor::new(super::read_input()?))
    } else {
        Box::new(io::stdin().lock())
    };
    let mut code = ExitCode::SUCCESS;
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = String::from_utf8(line?)
            .map_err(|_| anyhow!("it is not UTF-8; save the file as UTF-8"));
        let answer = match line.as_deref().map(|line| line.trim_start_matches('\u{feff}').trim()) {
            Ok("") => continue,
            Ok(line) => read(line),
            Err(error) => Err(anyhow!("{error}")),
        };
        let answer = answer.unwrap_or_else(|error| {
            super::hint(format_args!("line {number}: {error:#}"));
            code = ExitCode::FAILURE;
            json!({"error": format!("line {number}: {error:#}")})
        });
        writeln!(io::stdout(), "{answer}")?;
    }
    Ok(code)
}

fn read(line: &str) -> Result<Value> {
    let phrase: Phrase = serde_json::from_str(line)
        .context(r#"expected {"text": …, "now": …, "tz": …} on one line"#)?;
    let moment = moment(phrase.now.as_deref().map(str::trim), phrase.tz.as_deref())?;
    let reading = when::read(&phrase.text, moment);
    let local = |at: DateTime<Utc>| {
        at.with_timezone(&moment.zone.offset_at(at)).to_rfc3339_opts(SecondsFormat::Secs, false)
    };
    let occurrences: Vec<_> = reading.occurrences(moment, 3).into_iter().map(local).collect();
    Ok(json!({"kind": reading.kind(), "occurrences": occurrences, "subject": reading.subject()}))
}

/// With no `tz`, the offset of `now` is the zone; with no offset, `now` is local to `tz`.
fn moment(now: Option<&str>, tz: Option<&str>) -> Result<Moment> {
    let zone = tz.map(str::parse::<Zone>).transpose().context("`tz`")?;
    let Some(now) = now else {
        return Ok(Moment { now: Utc::now(), zone: zone.unwrap_or(Zone::UTC) });
    };
    if let Ok(now) = now.parse::<DateTime<chrono::FixedOffset>>() {
        return Ok(Moment {
            now: now.to_utc(),
            zone: zone.map_or_else(|| now.offset().to_string().parse(), Ok)?,
        });
    }
    let local = ["%FT%T%.f", "%F %T%.f", "%FT%R", "%F %R"]
        .iter()
        .find_map(|form| NaiveDateTime::parse_from_str(now, form).ok());
    let (local, zone) = local.zip(zone).context("`now` must be like 2027-01-13T10:20:00+03:00")?;
    Ok(Moment { now: zone.instant(local), zone })
}
