use serde_json::Value;
use when::{Moment, Reading, read};

use crate::{check, instant, moment, outcome, zone};

#[test]
fn labelled_phrases_read_exactly_in_any_case_and_spacing() {
    for line in include_str!("../phrases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        let moment = Moment { now: instant(field("now")), zone: zone(field("tz")) };
        let expected: Vec<_> = case["expect"]
            .as_array()
            .unwrap()
            .iter()
            .map(|at| instant(at.as_str().unwrap()))
            .collect();
        let untidy =
            format!("\u{feff}{}\r\n", field("text").to_uppercase().replace(' ', " \u{a0}"));
        for text in [field("text"), &untidy] {
            let reading = read(text, moment);
            assert_eq!(
                (reading.kind(), &reading.occurrences(moment, 3)),
                (field("kind"), &expected),
                "{text}"
            );
        }
        assert!(read(field("text"), moment).subject().contains(field("subject")), "{line}");
    }
}

#[test]
fn hard_phrases() {
    let lines = include_str!("requests.txt").lines().filter(|line| !line.starts_with('#'));
    check(lines.flat_map(|line| {
        let fields: Vec<_> = line.split('|').map(str::trim).collect();
        let reading = read(fields[0], moment());
        let subject =
            fields.get(2).map(|subject| (fields[0], reading.subject().to_owned(), *subject));
        [(fields[0], outcome(Some(&reading)), fields[1])].into_iter().chain(subject)
    }));
}

#[test]
fn nagging_is_noticed_and_left_out_of_the_subject() {
    for (text, subject) in [
        ("remind me at 5pm to pay until I do it", "pay"),
        ("напомни в 17:00 оплатить, пока не сделаю", "оплатить"),
    ] {
        let Reading::Request(request) = read(text, moment()) else { panic!("{text}") };
        assert_eq!((request.nag, &*request.subject), (true, subject));
    }
}
