use feeds::{Cause, ReadError};

use crate::reading::{file, read};

/// So many events that start and repeat alike.
fn events(count: usize, start: &str, rule: &str) -> String {
    let event = |uid| format!("---\nUID:{uid}\nDTSTART:{start}\nRRULE:FREQ={rule}\n");
    (0..count).map(event).collect::<Vec<_>>().concat()
}

#[test]
fn a_rule_that_is_too_frequent_spoils_nothing_else() {
    let all = |end| (0..end).map(|number: u8| number.to_string()).collect::<Vec<_>>().join(",");
    for rule in [
        "SECONDLY",
        "SECONDLY;COUNT=4000000000",
        "SECONDLY;BYMONTH=2;BYMONTHDAY=30;BYHOUR=1",
        "HOURLY",
        &format!("YEARLY;BYDAY=MO,TU;BYHOUR={};BYMINUTE={1};BYSECOND={1}", all(24), all(60)),
    ] {
        let body = events(1, "16010101T000000Z", rule) + "---\nDTSTART:20270101";
        let calendar = read(file(&body)).unwrap();
        assert_eq!(calendar.skipped[0].cause, Cause::TooFrequent, "{rule}");
        assert_eq!(calendar.occurrences.len(), 1);
    }
}

#[test]
fn a_rule_that_never_matches_gives_only_its_start() {
    for frequency in ["YEARLY", "MONTHLY", "DAILY", "HOURLY"] {
        let rule = format!("{frequency};BYMONTH=2;BYMONTHDAY=30");
        let calendar = read(file(&events(1, "20270101T120000Z", &rule))).unwrap();
        assert_eq!((calendar.occurrences.len(), calendar.skipped.len()), (1, 0));
    }
}

#[test]
fn a_thousand_birthdays_of_unknown_years_are_read() {
    assert_eq!(read(file(&events(1000, "16040314", "YEARLY"))).unwrap().occurrences.len(), 1000);
}

#[test]
fn a_calendar_past_a_limit_is_refused_whole() {
    assert_eq!(read(vec![b' '; feeds::MAX_BYTES + 1]), Err(ReadError::TooLarge));
    assert_eq!(read(file(&"---\n".repeat(feeds::MAX_EVENTS + 1))), Err(ReadError::TooManyEvents));
    assert_eq!(read(file(&events(60, "20270101", "DAILY"))), Err(ReadError::TooManyOccurrences));
    let vain = events(1000, "20270101", "YEARLY;INTERVAL=1000;BYMONTH=2;BYMONTHDAY=30");
    assert_eq!(read(file(&vain)), Err(ReadError::TooMuchWork));
}
