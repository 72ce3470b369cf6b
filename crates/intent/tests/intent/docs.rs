//! The messages that the manual tells people to send.

use intent::Effect;
use when::Draft;

use crate::{family, moment, scene};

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

/// What stands in quotes in the first column of a table, unless it has a gap to fill, and the second column.
fn examples(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows = page.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let quoted = rows.flat_map(|(cell, rest)| {
        let second = rest.split(" |").next().unwrap_or(rest);
        cell.split(['"', '«', '»']).skip(1).step_by(2).map(move |example| (example, second))
    });
    quoted.filter(|(example, _)| !example.contains('…'))
}

/// The second column, if it says what an example does as `todo_bot understand` would.
fn promised(cell: &str) -> Option<&str> {
    let effects = cell.strip_prefix('`')?.strip_suffix('`')?;
    let verbs = ["add ", "change ", "remove ", "done ", "show ", "offer"];
    verbs.iter().any(|verb| effects.starts_with(verb)).then_some(effects)
}

/// As "add list + add reminder". A change counts by its verb alone, since what it finds depends on the store.
fn effects(parse: &intent::Parse) -> String {
    let each = parse.requests.iter().filter_map(|request| {
        let Effect { verb, thing, .. } = Effect::of(&request.intent, parse.is_tentative, moment())?;
        Some(match verb {
            _ if matches!(request.intent, intent::Intent::Offer(_)) => "offer".to_owned(),
            "add" | "show" => format!("{verb} {thing}"),
            _ => format!("{verb} it"),
        })
    });
    Vec::from_iter(each).join(" + ")
}

#[test]
fn a_rule_reads_each_example_in_the_manual() {
    let (family, draft) = (family(), Draft::default());
    let is_read = |text: &&str| {
        let mut parses =
            SCENES.iter().flat_map(|words| intent::read(text, &scene(words, &family, &draft)));
        parses.any(|parse| !parse.rule.is_last_resort())
    };
    let all = PAGES.into_iter().flat_map(examples).filter(|(_, does)| promised(does).is_none());
    let all = Vec::from_iter(all.map(|(example, _)| example));
    assert!(!all.is_empty());
    assert_eq!(Vec::from_iter(all.into_iter().filter(|text| !is_read(text))), [""; 0]);
}

#[test]
fn each_example_does_what_its_row_says() {
    let (family, draft) = (family(), Draft::default());
    let all = PAGES.into_iter().flat_map(examples);
    let all = Vec::from_iter(all.filter_map(|(text, does)| Some((text, promised(does)?))));
    let wrong = all.iter().filter_map(|(text, wanted)| {
        let parses = intent::read(text, &scene("household", &family, &draft));
        // A change is tried first, and an addition is what is left with nothing stored.
        let is_change = wanted.contains(" it");
        let got = if is_change { parses.first() } else { parses.last() }.map(effects);
        (got.as_deref() != Some(*wanted)).then(|| format!("{text}: {got:?}, not {wanted}"))
    });
    assert!(!all.is_empty());
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
