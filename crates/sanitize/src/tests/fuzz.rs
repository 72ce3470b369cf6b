use fastrand::Rng;
use fuzzer::{Fuzzer, SECRET};

use super::{fill, lines, sent_and_stored};
use crate::{rules, sanitize};

#[test]
fn a_key_never_gets_through_and_a_second_pass_finds_nothing() {
    let mut rng = Rng::with_seed(1);
    let samples = rules::examples()
        .chain(lines(include_str!("masked.txt")))
        .chain(lines(include_str!("kept.txt")))
        .map(|pattern| sent_and_stored(&fill(&pattern, &mut rng)).0);
    Fuzzer::text(samples).run(|text| {
        let once = sanitize(text);
        assert!(!once.text.contains(SECRET) && !once.text.contains('\0'), "{once:?}");
        assert!(once.masked > 0 || *once.text == text.replace('\0', ""), "{once:?}");
        let twice = sanitize(&once.text);
        assert_eq!((&twice.text, twice.masked), (&once.text, 0));
        let limit = text.len() / 2;
        assert!(once.text.truncated(limit).chars().count() <= limit);
        once.masked > 0
    });
}
