//! An event's place, note and people, where the words plainly mark them.

use agenda::event_details::Details;
use sanitize::Clean;
use words::{Phrases, Words};

use super::{Change, EVENT};
use crate::{
    Order, Scene,
    cutting::{around, gaps, joined, tidy, trim, trim_end},
    lexicon::*,
};

const MAX_WORDS_IN_STREET: usize = 4;
const MAX_WORDS_IN_PEOPLE: usize = 4;

type Field = fn(&mut Details) -> &mut Option<Clean>;

/// What stands before a colon, and the field that it names.
const LABELS: [(Phrases, Field); 4] = [
    (PLACE, |details| &mut details.place),
    (NOTE, |details| &mut details.note),
    (WHO_GOES, |details| &mut details.who),
    (WHO_TAKES, |details| &mut details.escort),
];

fn with(field: Field, value: &str) -> Option<Details> {
    let mut details = Details::default();
    *field(&mut details) = Some(Clean::new(Some(tidy(value)).filter(|value| !value.is_empty())?));
    Some(details)
}

fn place(value: &str) -> Option<Details> {
    with(|details| &mut details.place, value)
        .filter(|_| is_address(value) || !when::mentions_time(value))
}

/// "Add a note to swimming: bring goggles", "the dentist is at 12 High Street", «место: школа».
pub(super) fn change(text: &str, scene: &Scene) -> Option<Change> {
    let of_it = || Some(("", aside(text).filter(|_| scene.is_just_confirmed || scene.is_reply)?));
    let located = || {
        let (name, value) = around(IS_AT, text)
            .filter(|(_, value)| is_address(value))
            .or_else(|| around(AT_THE_ADDRESS, text))?;
        Some((name, place(value)?))
    };
    let (name, details) =
        labelled(text).or_else(located).or_else(|| escorted(text)).or_else(of_it)?;
    let change = Change::new(name, EVENT, Order::Describe(details))?;
    // Long after the event's card, "note: …" is about something else.
    let is_apart = name.is_empty()
        && !scene.is_just_confirmed
        && !scene.is_reply
        && NOTE.strip(text).is_some();
    (!is_apart).then_some(change)
}

/// The name and the detail of "note for swimming: goggles" or "swimming note: goggles".
fn labelled(text: &str) -> Option<(&str, Details)> {
    let (head, value) = text
        .split_once(':')
        .filter(|(_, value)| value.starts_with(' ') || !value.starts_with(char::is_numeric))?;
    let head = trim(BEFORE_A_LABEL, head);
    LABELS.into_iter().find_map(|(labels, field)| {
        let name = labels.after(head).or(labels.before(head))?;
        Some((trim(AFTER_A_LABEL, name), with(field, value)?))
    })
}

/// "Tom is taking Mia to swimming", «на английский Машу отведёт Дима».
fn escorted(text: &str) -> Option<(&str, Details)> {
    let (head, tail) = around(TAKES, text).filter(|_| !when::mentions_time(text))?;
    let (name, escort, child) = match (around(TO_AN_EVENT, head), around(TO_AN_EVENT, tail)) {
        (Some((child, name)), None) => (name, tail, child),
        (None, Some((child, name))) if !head.is_empty() => (name, head, child),
        (None, Some((escort, name))) => (name, escort, ""),
        (None, None) if head.is_empty() || THE_CHILD.is(head) => ("", tail, ""),
        (None, None) if tail.is_empty() || THE_CHILD.is(tail) => ("", head, ""),
        _ => return None,
    };
    let is_people = |words: &str| {
        let said = Words::of(words);
        (1..=MAX_WORDS_IN_PEOPLE).contains(&said.each().count())
            && !when::has_talk(words)
            && !said.contain(NOT_IN_A_NAME)
            && !said.contain(PREPOSITION)
            && (!said.start_with(POSSESSIVE) || said.contain(KIN) || said.contain(CHILDREN))
    };
    let who = Some(child).filter(|child| !child.is_empty() && !THE_CHILD.is(child));
    (is_people(escort) && who.is_none_or(is_people)).then_some(())?;
    // Russian has the child in the accusative, which would read oddly on a card.
    let who = who.filter(|who| who.is_ascii()).map(Clean::new);
    Some((name, Details { who, escort: Some(Clean::new(tidy(escort))), ..Details::default() }))
}

/// "12 High Street", with whatever follows a comma.
fn is_address(text: &str) -> bool {
    let street = text.split(',').next().unwrap_or_default();
    let words: Vec<_> = street.split_whitespace().collect();
    let [number, name @ .., kind] = &words[..] else { return false };
    let is_number = number.trim_end_matches(['a', 'b', 'c']).parse::<u16>().is_ok();
    let is_name =
        |word: &&str| !PREPOSITION.is(word) && !when::mentions_time(&format!("{number} {word}"));
    is_number
        && STREET.is(kind)
        && (1..MAX_WORDS_IN_STREET).contains(&name.len())
        && name.iter().all(is_name)
}

/// "Bring goggles", «каб 214, взять полис».
fn aside(text: &str) -> Option<Details> {
    (BRINGING.after(text).is_some_and(|rest| {
        !rest.is_empty() && !THE_THING.is(rest) && !Words::of(rest).start_with(THE_THING)
    }) && !Words::of(text).contain(LOOSE_EARLIER)
        && !when::mentions_time(text))
    .then(|| with(|details| &mut details.note, text))?
}

/// Takes one detail off the words of a new event.
pub(crate) fn take(text: &str) -> Option<(String, Details)> {
    let marked = LABELS.into_iter().flat_map(|(labels, field)| {
        let places = text.match_indices(':').filter(|(at, _)| text[at + 1..].starts_with(' '));
        places
            .filter_map(move |(at, _)| Some((labels.before(&text[..at])?, &text[at + 1..], field)))
    });
    let last = marked.max_by_key(|(head, ..)| head.len());
    // The event's own time may follow the label.
    let last =
        last.filter(|(head, value, _)| !when::mentions_time(value) || when::mentions_time(head));
    if let Some((head, value, field)) = last {
        return Some((trim_end(JOINING, head).to_owned(), with(field, value)?));
    }
    let after_comma = text.rsplit_once(", ").and_then(|(head, words)| {
        let escort =
            || escorted(words).filter(|(name, _)| name.is_empty()).map(|(_, details)| details);
        Some((head.to_owned(), aside(words).or_else(escort)?))
    });
    let address = || {
        AT.splits(text).find_map(|(head, rest)| {
            let (street, tail) =
                gaps(rest).chain([(rest, "")]).find(|(street, _)| is_address(street))?;
            Some((joined(head, tail), place(street)?))
        })
    };
    let said_so = || {
        AT_THE_ADDRESS
            .splits(text)
            .find_map(|(head, value)| Some((tidy(head).to_owned(), place(value)?)))
    };
    after_comma.or_else(address).or_else(said_so)
}
