use std::collections::HashSet;

use chrono::{Datelike, NaiveDate};
use fuzzer::Fuzzer;
use sanitize::Clean;

use super::{Query, period, query::MAX_CHARS, spelling};

#[test]
fn a_period_has_begun_and_fits_postgres() {
    let today = NaiveDate::from_ymd_opt(2027, 1, 13).unwrap();
    let samples = [
        "what did I say on the 7th of July 2023?",
        "в мае",
        "3 days ago",
        "2 месяца назад",
        "10 weeks ago",
        "on 2026-12-31 or 01.02.26",
        "last friday",
        "на прошлой неделе",
    ];
    Fuzzer::text(samples).run(|text| {
        let Some(days) = period::named(text, today) else { return false };
        assert!(!days.is_empty() && days.start <= today && days.start.year() >= 1, "{days:?}");
        true
    });
}

#[test]
fn a_query_has_each_word_once_and_slips_are_one_letter_away() {
    Fuzzer::text(["Hi! Where's Anna’s mentorship book?", "Когда ёлка у Серёжи, спасибо"]).run(
        |text| {
            let (query, mut seen) = (Query::words(&Clean::new(text)), HashSet::new());
            assert!(query.text.chars().count() <= MAX_CHARS);
            for word in query.words.iter().map(|word| word.text.as_str()) {
                assert!(
                    !word.is_empty() && !word.contains(char::is_whitespace) && seen.insert(word)
                );
                assert!(spelling::roots(word).all(|root| word.starts_with(root) && root != word));
            }
            let Some(last) = query.words.last() else { return false };
            let word = last.text.strip_suffix("'s").unwrap_or(&last.text);
            let slips = spelling::slips(&last.text).unwrap_or_default();
            assert!(
                slips
                    .split_whitespace()
                    .step_by(50)
                    .all(|slip| strsim::osa_distance(slip, word) <= 1)
            );
            true
        },
    );
}
