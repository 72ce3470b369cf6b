//! The messages that the manual tells people to send.

use when::Draft;

use crate::{family, scene};

/// The pages whose tables open each row with messages.
const PAGES: [&str; 4] = [
    include_str!("../../../../docs/using.md"),
    include_str!("../../../../docs/calendar.md"),
    include_str!("../../../../docs/memory.md"),
    include_str!("../../../../docs/understanding.md"),
];
/// An example may follow any of these.
const SCENES: [&str; 7] = [
    "household",
    "blank",
    "reminder confirmed changed",
    "event confirmed changed",
    "came",
    "event-time?",
    "list added",
];

/// What stands in quotes in the first column of a table, unless it has a gap to fill.
fn examples(page: &str) -> impl Iterator<Item = &str> {
    let rows = page.lines().filter_map(|line| line.strip_prefix("| "));
    let cells = rows.filter_map(|row| row.split(" | ").next());
    let quoted = cells.flat_map(|cell| cell.split(['"', '«', '»']).skip(1).step_by(2));
    quoted.filter(|example| !example.contains('…'))
}

#[test]
fn a_rule_reads_each_example_in_the_manual() {
    let (family, draft) = (family(), Draft::default());
    let is_read = |text: &&str| {
        let mut parses =
            SCENES.iter().flat_map(|words| intent::read(text, &scene(words, &family, &draft)));
        parses.any(|parse| !parse.rule.is_last_resort())
    };
    let all = Vec::from_iter(PAGES.into_iter().flat_map(examples));
    assert!(!all.is_empty());
    assert_eq!(Vec::from_iter(all.into_iter().filter(|text| !is_read(text))), [""; 0]);
}
