//! Links to calendar feeds. Whoever has one can read the calendar, so the whole link is the secret.

use std::ops::Range;

use super::Spans;
use crate::text::{is_alnum, word_until};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "feed ⟦webcal://p12-caldav.icloud.com/published/2/{url:60}⟧",
    "feed ⟦https://p12-caldav.icloud.com/published/2/{url:60}⟧",
    "feed ⟦WEBCALS://example.com/{lower:6}⟧",
    "feed ⟦https://calendar.google.com/calendar/ical/me%40example.com/private-{hex:32}/basic.ics⟧",
    "feed ⟦https://outlook.office365.com/owa/calendar/{hex:32}@example.com/{hex:50}/calendar.html⟧",
    "feed ⟦https://calendar.yandex.ru/export/ics.xml?private_token={hex:40}&tz_id=Europe/Moscow⟧",
    "feed ⟦https://cloud.example.com/remote.php/dav/public-calendars/{alnum:16}?export⟧",
    "feed ⟦https://school.example.com/feeds/calendars/user_{alnum:40}.ics⟧",
    "feed ⟦https://example.com/calendar/export_execute.php?userid=7&authtoken={hex:40}⟧",
    "feed ⟦https://example.com/ical/7{hex:31}⟧",
    "feed ⟦https://example.com/events/?ical=1⟧",
    "feed ⟦https://example.com/filter.ics?from=https://example.com/{lower:8}⟧",
    "feed ⟦https://example.com/add?cid=webcal%3A%2F%2Fexample.com%2F{lower:8}⟧",
    "https://example.com/add?cid=⟦webcal://example.com/{lower:8}⟧",
    "календарь:⟦http://localhost:8080/calendar/{url:43}.ics⟧, вот",
    "[school](⟦https://example.com/Term.ICS#top⟧).",
];

/// The schemes, and whether each is used for calendars only.
const SCHEMES: [(&str, bool); 4] =
    [("webcal", true), ("webcals", true), ("http", false), ("https", false)];
const EXTENSIONS: [&str; 5] = [".ics", ".ical", ".icalendar", ".ifb", ".vcs"];
/// What the links of Google, iCloud, Outlook, Yandex, Nextcloud, Canvas and Moodle hold, and a
/// link with a feed's address in its query.
const MARKS: [&str; 8] = [
    "/calendar/ical/",
    ".icloud.com/published/",
    "/owa/calendar/",
    "/export/ics.xml",
    "/dav/public-calendars/",
    "/feeds/calendars/",
    "/calendar/export_execute.php",
    "=webcal%3a",
];
const PARAMETERS: [&str; 6] =
    ["ical=1", "format=ics", "format=ical", "type=ics", "type=ical", "feed=ical"];
/// These are in the links of articles too, so they count only beside a token.
const WORDS: [&str; 6] = ["ics", "ical", "icalendar", "icalfeed", "webcal", "caldav"];
const MIN_TOKEN_CHARS: usize = 12;
const STOPS: &[char] = &['"', '<', '>', '«', '»', '“', '”', '`'];
const CLOSING_PUNCTUATION: &[char] = &['.', ',', ';', ':', '!', '?', ')', ']', '\'', '*', '…'];

/// Where the first link to a calendar feed is. [`sanitize`](crate::sanitize) masks it whole, so
/// take it out first if it is needed.
pub fn calendar_link(text: &str) -> Option<Range<usize>> {
    let mut start = 0;
    let mut scheme = None;
    // Each link is judged only as far as the next one, which keeps the time linear.
    for part in text.split("://") {
        if let Some((name, is_for_calendars)) = scheme {
            let own = link(part);
            if own.starts_with(|c: char| c.is_alphanumeric() || c == '[')
                && (is_for_calendars || is_feed(&own.to_ascii_lowercase()))
            {
                return Some(
                    start - "://".len() - str::len(name)..start + link(&text[start..]).len(),
                );
            }
        }
        scheme = SCHEMES.into_iter().find(|(name, _)| {
            let end = part.get(part.len().saturating_sub(name.len())..);
            end.is_some_and(|end| end.eq_ignore_ascii_case(name))
        });
        start += part.len() + "://".len();
    }
    None
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut read = 0;
    while let Some(link) = calendar_link(&text[read..]) {
        spans.push(read + link.start..read + link.end);
        read += link.end;
    }
}

/// The link that `text` begins with, without the punctuation of the sentence around it.
fn link(text: &str) -> &str {
    word_until(text, STOPS).trim_end_matches(CLOSING_PUNCTUATION)
}

/// `link` is in lower case and has no scheme.
fn is_feed(link: &str) -> bool {
    let Some(host_end) = link.find(['/', '?']) else { return false };
    let rest = &link[host_end..];
    let has_extension = EXTENSIONS.iter().any(|extension| {
        let mut after = rest.split(extension).skip(1);
        after.any(|after| !after.starts_with(|c: char| is_alnum(c) || "._-".contains(c)))
    });
    let is_token =
        |word: &str| word.len() >= MIN_TOKEN_CHARS && word.contains(|c: char| c.is_ascii_digit());
    has_extension
        || MARKS.iter().any(|mark| link.contains(mark))
        || rest.split(['?', '&']).any(|parameter| PARAMETERS.contains(&parameter))
        || rest.split(['/', '?', '&', '=', '.']).any(|word| WORDS.contains(&word))
            && rest.split(|c| !is_alnum(c)).any(is_token)
}
