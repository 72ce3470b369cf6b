//! Cuts a file into its events and zones, so that each is parsed alone and a broken one spoils no other.

use std::io::Read;

use crate::{MAX_BYTES, MAX_EVENTS, ReadError};

/// The properties that are read. The rest are dropped here, however badly they are written.
const PROPERTIES: &[&str] = &[
    "CLASS",
    "DESCRIPTION",
    "DTEND",
    "DTSTART",
    "DURATION",
    "EXDATE",
    "EXRULE",
    "LAST-MODIFIED",
    "LOCATION",
    "METHOD",
    "NAME",
    "RDATE",
    "RECURRENCE-ID",
    "RRULE",
    "SEQUENCE",
    "STATUS",
    "SUMMARY",
    "TRANSP",
    "TZID",
    "TZOFFSETFROM",
    "TZOFFSETTO",
    "UID",
    "X-MICROSOFT-CDO-ALLDAYEVENT",
    "X-WR-CALNAME",
    "X-WR-TIMEZONE",
];
/// Those in which a line break is often left unescaped.
const TEXTS: [&str; 3] = ["DESCRIPTION", "LOCATION", "SUMMARY"];

/// Each string holds the properties of one component, unfolded, one on a line.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) header: String,
    pub(super) events: Vec<String>,
    pub(super) zones: Vec<ZoneOutline>,
}

#[derive(Default)]
pub(super) struct ZoneOutline {
    pub(super) header: String,
    /// Its STANDARD and DAYLIGHT blocks.
    pub(super) observances: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    Calendar,
    Event,
    /// An alarm or the like, this many deep in an event.
    InEvent(usize),
    Zone,
    Observance,
    /// A task or the like.
    Other,
}

pub(super) fn outline(bytes: &[u8]) -> Result<Outline, ReadError> {
    let text = unfolded(bytes)?;
    let (mut outline, mut place, mut has_begun) = (Outline::default(), Place::Outside, false);
    let mut is_in_text = false;
    for line in text.lines().map(str::trim) {
        let name = name(line);
        let is = |wanted: &&str| name.is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        if let Some(next) =
            (is(&"BEGIN") || is(&"END")).then(|| outline.enter(place, line)).flatten()
        {
            (place, is_in_text) = (next, false);
            has_begun |= place != Place::Outside;
            if outline.events.len() > MAX_EVENTS {
                return Err(ReadError::TooManyEvents);
            }
        } else if !has_begun && is_html(line) {
            return Err(ReadError::Html);
        } else if let Some(lines) = outline.lines_of(place) {
            if PROPERTIES.iter().any(is) {
                is_in_text = TEXTS.iter().any(is);
                lines.extend(["\n", line]);
            } else if name.is_some_and(|name| !name.contains(char::is_lowercase)) {
                is_in_text = false;
            } else if is_in_text {
                lines.extend(["\\n", line]);
            }
        }
    }
    match place {
        Place::Outside if has_begun => Ok(outline),
        Place::Outside if text.trim().is_empty() => Err(ReadError::Empty),
        Place::Outside => Err(ReadError::NotCalendar),
        _ => Err(ReadError::CutShort),
    }
}

impl Outline {
    /// Where a BEGIN or END line leads; `None` if it names no component. A missing END is forgiven.
    fn enter(&mut self, place: Place, line: &str) -> Option<Place> {
        let line = line.to_ascii_uppercase();
        let (edge, component) = line.split_once(':')?;
        let component = component.trim_start();
        Some(match (place, edge, component) {
            (_, "BEGIN", "VCALENDAR") => Place::Calendar,
            (Place::Outside, ..) => return None,
            // Some servers print a page's footer straight after it.
            (_, "END", _) if component.starts_with("VCALENDAR") => Place::Outside,
            _ if !is_name(component) => return None,
            (_, "BEGIN", "VEVENT") => {
                self.events.push(String::new());
                Place::Event
            }
            (_, "BEGIN", "VTIMEZONE") => {
                self.zones.push(ZoneOutline::default());
                Place::Zone
            }
            (Place::Zone | Place::Observance, "BEGIN", "STANDARD" | "DAYLIGHT") => {
                self.zones.last_mut()?.observances.push(String::new());
                Place::Observance
            }
            (_, "END", "VEVENT" | "VTIMEZONE" | "VTODO" | "VJOURNAL" | "VFREEBUSY") => {
                Place::Calendar
            }
            (Place::Event, "BEGIN", _) => Place::InEvent(1),
            (Place::InEvent(depth), "BEGIN", _) => Place::InEvent(depth + 1),
            (Place::InEvent(1), "END", _) => Place::Event,
            (Place::InEvent(depth), "END", _) => Place::InEvent(depth - 1),
            (Place::Observance, "END", _) => Place::Zone,
            (_, "BEGIN", _) => Place::Other,
            _ => place,
        })
    }

    fn lines_of(&mut self, place: Place) -> Option<&mut String> {
        match place {
            Place::Calendar => Some(&mut self.header),
            Place::Event => self.events.last_mut(),
            Place::Zone => Some(&mut self.zones.last_mut()?.header),
            Place::Observance => self.zones.last_mut()?.observances.last_mut(),
            Place::Outside | Place::InEvent(_) | Place::Other => None,
        }
    }
}

/// Unfolds before it checks for UTF-8, since folds are often made in the middle of a character.
fn unfolded(bytes: &[u8]) -> Result<String, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut decoded = Vec::new();
    decoding::reader(bytes).read_to_end(&mut decoded).map_err(|_| ReadError::NotCalendar)?;
    let mut text = Vec::with_capacity(decoded.len());
    for line in decoded.split(|byte| matches!(byte, b'\r' | b'\n')) {
        match line {
            [] => {}
            [b' ' | b'\t', rest @ ..] => text.extend_from_slice(rest),
            _ => {
                text.push(b'\n');
                text.extend_from_slice(line);
            }
        }
    }
    Ok(String::from_utf8(text)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The name of the property on `line`.
pub(super) fn name(line: &str) -> Option<&str> {
    line.split_once([':', ';']).map(|(name, _)| name).filter(|name| is_name(name))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn is_html(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["<!doctype html", "<html", "<head", "<body", "<script"].iter().any(|tag| line.contains(tag))
}
