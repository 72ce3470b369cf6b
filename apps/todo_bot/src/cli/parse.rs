//! `todo_bot parse`: the time grammar, line by line.

use std::process::ExitCode;

use anyhow::{Context, Result};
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

pub(crate) fn run() -> Result<ExitCode> {
    super::json_lines::answer_each(read)
}

/// Reads a line `{text, now, tz}`.
pub(super) fn text_and_moment(line: &str) -> Result<(String, Moment)> {
    let phrase: Phrase = serde_json::from_str(line)
        .context(r#"expected {"text": …, "now": …, "tz": …} on one line"#)?;
    let moment = moment(phrase.now.as_deref().map(str::trim), phrase.tz.as_deref())?;
    Ok((phrase.text, moment))
}

fn read(line: &str) -> Result<Value> {
    let (text, moment) = text_and_moment(line)?;
    let reading = when::read(&text, moment);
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
