//! A chore that members do in turns: "bins every Tuesday, Tom and me in turns".

use memory::facts::sharing;
use people::SpaceId;
use words::Words;

use super::{in_infinitive, opens_with_verb, task};
use crate::{
    Doers, Family, Intent, Scene,
    cutting::{around, gaps, is_short, joined, tidy, trim, without},
    lexicon::*,
};

pub(super) fn read(text: &str, family: &Family, scene: &Scene) -> Option<Intent> {
    let words = Words::of(text);
    let is_weekly = words.contain(CHORE_ALTERNATE_WEEKS);
    (is_short(text) && (is_weekly || words.contain(CHORE_IN_TURNS))).then_some(())?;
    let verbs = [REMIND, REMIND_DATIVE, ADDING_A_TASK];
    let asked = verbs.into_iter().find_map(|verbs| verbs.after(text));
    let (head, tail) = around(
        if is_weekly { CHORE_ALTERNATE_WEEKS } else { CHORE_IN_TURNS },
        asked.unwrap_or(text),
    )?;
    let named = listed(head, tail, family);
    let has_names = named.is_some();
    // With no names, "alternate weeks" is every other week for one person.
    let (members, mut words) =
        named.or_else(|| unnamed(head, tail, family).filter(|_| !is_weekly))?;
    if is_weekly {
        words = without(CHORE_IN_TURNS, &words).unwrap_or(words);
        words = joined(
            &words,
            CHORE_WEEKLY.each().find(|weekly| weekly.is_ascii() == text.is_ascii())?,
        );
    }
    let mut item = task(trim(CHORE_AROUND_TURNS, &words), scene)?;
    let title = trim(CHORE_AROUND_TURNS, item.title.as_deref()?);
    let title = in_infinitive(title)
        .filter(|_| !opens_with_verb(title))
        .unwrap_or_else(|| title.to_owned());
    let about = Words::of(&title);
    // "We get ill in turns" is talk, and "call the bank and the vet in turn" is one person's.
    let is_chore = (has_names && asked.is_some())
        || item.repeat.is_some()
        || about.start_with(CHORE_NOUNS)
        || (has_names && opens_with_verb(&title));
    let is_clear = !about.is_empty() && !about.contain(CHORE_NOT) && !about.contain(NOT);
    (is_chore && is_clear && !item.secret && !sharing::is_secret(&title)).then_some(())?;
    item.title = Some(sanitize::Clean::new(title));
    Some(Intent::AddChore(item, Doers::Turns(members)))
}

/// The members, who stand next to "in turns" or at either end, and the other words.
fn listed(head: &str, tail: &str, family: &Family) -> Option<(Vec<SpaceId>, String)> {
    let opening = |text| family.in_order(CHORE_AROUND_TURNS.skip(text)).or(family.in_order(text));
    let closing = |text: &str| {
        gaps(text).find_map(|(before, names)| {
            let (members, rest) = family.in_order(names)?;
            // «Гулять с собакой с Димой» has the names last.
            trim(CHORE_AROUND_TURNS, rest).is_empty().then(|| (members, before.to_owned()))
        })
    };
    let in_head = |(members, rest): (_, &str)| (members, joined(rest, tail));
    let in_tail = |(members, rest): (_, &str)| (members, joined(head, rest));
    opening(tidy(head))
        .map(in_head)
        .or_else(|| opening(tidy(tail)).map(in_tail))
        .or_else(|| closing(tidy(head)).map(|(members, rest)| in_head((members, &rest))))
        .or_else(|| closing(tidy(tail)).map(|(members, rest)| in_tail((members, &rest))))
}

/// With no names it is "us", or everyone. `None` if someone is named who could not be placed.
fn unnamed(head: &str, tail: &str, family: &Family) -> Option<(Vec<SpaceId>, String)> {
    let words = joined(head, tail);
    let is_named = |word: &str| {
        CHORE_I.is(word)
            || family.others.iter().any(|other| memory::mentions_name(word, &other.name))
    };
    let is_with_stranger = CHORE_WITH.strip(tail).is_some()
        || CHORE_WITH_ME.strip(head).is_some()
        || AND.splits(head).any(|(_, last)| !last.contains(' '));
    (!is_with_stranger && !Words::of(&words).each().any(is_named)).then_some(())?;
    let shorter = without(CHORE_EVERYONE, &words);
    Some((family.taking_turns(shorter.is_some()), shorter.unwrap_or(words)))
}
