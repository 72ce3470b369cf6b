use chrono::NaiveDate;
use feeds::{Calendar, ReadError, Start, Time};

pub(crate) struct Case {
    name: &'static str,
    pub(crate) file: String,
    expected: Vec<&'static str>,
}

pub(crate) fn cases() -> impl Iterator<Item = Case> {
    include_str!("cases.txt").split("\n== ").skip(1).map(|case| {
        let mut parts = case.trim_end().split("\n=> ");
        let (name, body) = parts.next().and_then(|head| head.split_once('\n')).expect("a name");
        Case { name, file: file(body), expected: parts.collect() }
    })
}

/// A calendar from a header and events, with `---` before each event.
pub(crate) fn file(body: &str) -> String {
    let mut parts = body.split("---\n");
    let header = parts.next().unwrap_or_default();
    let events: Vec<_> =
        parts.map(|lines| format!("BEGIN:VEVENT\n{}\nEND:VEVENT\n", lines.trim_end())).collect();
    format!("BEGIN:VCALENDAR\n{header}{}END:VCALENDAR\n", events.concat()).replace('\n', "\r\n")
}

/// Reads the year 2027 in Berlin.
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Result<Calendar, ReadError> {
    let zone = "Europe/Berlin".parse().expect("a zone");
    feeds::read(bytes.as_ref(), day("2027-01-01")..day("2028-01-01"), zone)
}

pub(crate) fn day(text: &str) -> NaiveDate {
    text.parse().expect("a date")
}

fn described(calendar: &Calendar) -> Vec<String> {
    let occurrences = calendar.occurrences.iter().map(|one| {
        let [start, end] = match &one.time {
            Time::Days(days) => [days.start, days.end].map(|day| day.format("%m-%d")),
            Time::Exact(span) => [span.start, span.end].map(|at| at.format("%m-%d %R")),
        };
        format!("{start}..{end} {}", one.title).trim_end().to_owned()
    });
    let cancelled =
        calendar.cancelled.iter().map(|one| format!("cancelled {} {:?}", one.uid, one.instance));
    let skipped =
        calendar.skipped.iter().map(|one| format!("skipped {}: {:?}", one.title, one.cause));
    let unknown = calendar.unknown_zones.iter().map(|name| format!("unknown {name}"));
    occurrences.chain(cancelled).chain(skipped).chain(unknown).collect()
}

#[test]
fn each_case_is_read_as_it_says() {
    let wrong: Vec<_> = cases()
        .map(|case| (described(&read(&case.file).unwrap()), case))
        .filter(|(found, case)| *found != case.expected)
        .map(|(found, case)| format!("== {}\n=> {}", case.name, found.join("\n=> ")))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_occurrence_has_its_details_with_secrets_masked() {
    let calendar = read(file(&format!(
        "X-WR-CALNAME:Школа, 5А\n---\nUID:a\nSEQUENCE:3\nDTSTART:20270101\nRRULE:FREQ=DAILY;COUNT=1\n\
        LOCATION:Hall\\; upstairs\nDESCRIPTION:password: hunter2\\n{}\nTRANSP:TRANSPARENT\nCLASS:CONFIDENTIAL\n\
        ---\nUID:b\nRECURRENCE-ID:20270102\nDTSTART:20270103\n---\nDTSTART:20270104\n---\nDTSTART:20200101",
        "я".repeat(2000)
    )))
    .unwrap();
    assert_eq!((calendar.name.unwrap().as_str(), calendar.event_count), ("Школа, 5А", 4));
    let [full, lone, bare] = &calendar.occurrences[..] else { panic!("three are in 2027") };
    assert_eq!((full.uid.as_str(), full.sequence), ("a", 3));
    assert_eq!(full.instance, Some(Start::Day(day("2027-01-01"))));
    assert_eq!(full.place.as_deref(), Some("Hall; upstairs"));
    let note = full.note.as_deref().unwrap();
    assert!(note.starts_with("password: [REDACTED]\nя"), "{note}");
    assert_eq!(note.chars().count(), feeds::MAX_NOTE_CHARS);
    assert!(full.is_transparent && full.is_private && full.has_master);
    assert_eq!((lone.instance, lone.has_master), (Some(Start::Day(day("2027-01-02"))), false));
    assert_eq!(bare.instance, None);
    assert_eq!(bare.uid, read(file("---\nDTSTART:20270104")).unwrap().occurrences[0].uid);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let plain = file("---\nSUMMARY:Ёлка\nDTSTART:20270101");
    let marked = format!("\u{FEFF}{plain}");
    let (before, after) = plain.as_bytes().split_at(plain.find('л').unwrap() + 1);
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        plain.replace("\r\n", "\n").into_bytes(),
        plain.replace("\r\n", "\r").into_bytes(),
        plain.replace("\r\n", " \r\r\n").into_bytes(),
        format!("\n  {plain}<!-- cached -->").into_bytes(),
        [before, b"\r\n\t", after].concat(),
    ] {
        assert_eq!(described(&read(bytes).unwrap()), ["01-01..01-02 Ёлка"]);
    }
}

#[test]
fn what_is_not_a_whole_calendar_is_an_error() {
    let whole = file("---\nDTSTART:20270101");
    assert_eq!(read("\u{FEFF} \r\n"), Err(ReadError::Empty));
    assert_eq!(read(format!("<!DOCTYPE html>\n<pre>\n{whole}</pre>")), Err(ReadError::Html));
    assert_eq!(read(r#"{"error": 1}"#), Err(ReadError::NotCalendar));
    for length in "BEGIN:VCALENDAR".len()..whole.trim_end().len() {
        assert_eq!(read(&whole[..length]), Err(ReadError::CutShort));
    }
    assert_eq!(read(file("")), Ok(Calendar::default()));
}
