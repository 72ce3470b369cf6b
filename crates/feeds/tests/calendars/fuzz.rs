use std::collections::HashSet;

use feeds::Time;
use fuzzer::{Fuzzer, SECRET};

use crate::reading::{cases, file, read};

#[test]
fn any_file_gives_an_error_or_sound_occurrences() {
    Fuzzer::text(cases().map(|case| case.file)).run_bytes(|bytes| {
        let Ok(calendar) = read(bytes) else { return false };
        let mut seen = HashSet::new();
        for one in &calendar.occurrences {
            assert!(seen.insert((&one.uid, one.instance)) && !one.uid.contains('\0'), "{one:?}");
            match &one.time {
                Time::Days(days) => assert!(days.start < days.end),
                Time::Exact(span) => assert!(span.start <= span.end),
            }
        }
        // Unfolding can join the key to a word, and then it is no longer one.
        let shown = format!("{calendar:?}");
        assert!([" ", "\""].iter().all(|before| !shown.contains(&format!("{before}{SECRET}"))));
        true
    });
}

#[test]
fn no_mix_of_a_rules_parts_panics() {
    let words = |list: &'static str| list.split_whitespace().collect::<Vec<_>>();
    let frequencies = words("YEARLY MONTHLY WEEKLY DAILY HOURLY MINUTELY SECONDLY");
    let names = words(
        "INTERVAL COUNT BYMONTH BYWEEKNO BYYEARDAY BYMONTHDAY BYDAY BYHOUR BYMINUTE BYSECOND BYSETPOS",
    );
    let numbers = words("0 1 -1 2 4 5 -5 12 23 31 -31 53 -53 59 60 -128 366 -366 -32768 65535");
    let starts =
        words("00000101 16010101T000000Z 20241230 20261231T235959 20270131T120000Z 99991231");
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut pick = |all: &[&'static str]| all[rng.usize(..all.len())];
        let mut event =
            format!("---\nDTSTART:{}\nRRULE:FREQ={}", pick(&starts), pick(&frequencies));
        for _ in 0..=seed % 3 {
            let name = pick(&names);
            event +=
                &format!(";{name}={}{}", pick(&numbers), if name == "BYDAY" { "SU" } else { "" });
        }
        assert!(std::panic::catch_unwind(|| read(file(&event))).is_ok(), "{event}");
    }
}
