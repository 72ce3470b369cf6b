//! Finds a thing by its name. Every kind of thing is found by the same rule.
//!
//! Each word of the name must be in the thing's own words, in any form, but for fillers such as "the".
//! Words match whole, so that "it" doesn't find "vitamins".

use agenda::{
    goods::Good,
    mentions::{self, Entry, Mention},
};
use db::Result;
use intent::Sort;
use sanitize::Clean;
use words::{Phrases, Words};

use crate::{
    Session, Thing,
    lexicon::{AMOUNTS, ENDINGS, FILLERS, LIST},
};

/// Two forms of a word share at least so many letters.
const MIN_STEM_CHARS: usize = 3;

/// The things that `name` fits, latest first. If it is the whole name of one, that one alone.
pub(crate) async fn things(
    session: &mut Session,
    name: &str,
    sorts: &[Sort],
    with_finished: bool,
) -> Result<Vec<Thing>> {
    let mut found = all(session, name, sorts, with_finished).await?;
    if found.iter().filter(|(_, is_whole)| *is_whole).count() == 1 {
        found.retain(|(_, is_whole)| *is_whole);
    }
    Ok(found.into_iter().map(|(thing, _)| thing).collect())
}

/// All that `name` fits, latest first, each with whether it is its whole name.
pub(crate) async fn all(
    session: &mut Session,
    name: &str,
    sorts: &[Sort],
    with_finished: bool,
) -> Result<Vec<(Thing, bool)>> {
    let said = Words::of(name);
    let Some(word) = said.each().find(|word| !FILLERS.is(word)) else { return Ok(Vec::new()) };
    let start: String = word.chars().take(MIN_STEM_CHARS).collect();
    let mut found =
        mentions::containing(&mut session.tx, &session.chat.audience, &start, with_finished)
            .await?;
    let of_sort = |one: &Mention| match one.entry {
        Entry::Reminder(id) => sorts.contains(&Sort::Reminder).then_some(Thing::Reminder(id)),
        Entry::Item(id) => sorts.contains(&Sort::Item).then_some(Thing::Item(id)),
        Entry::Event(id) => sorts.contains(&Sort::Event).then_some(Thing::Event(id)),
        Entry::Errand(_) | Entry::Good(_) | Entry::List(_) => None,
    };
    found.retain(|one| {
        of_sort(one).is_some() && fits(&said, &Words::of(&one.words), |word| FILLERS.is(word))
    });
    Ok(found
        .iter()
        .filter_map(|one| Some((of_sort(one)?, is_whole_name(name, &one.words))))
        .collect())
}

pub(crate) fn is_name_of(name: &str, own: &str) -> bool {
    fits(&Words::of(name), &Words::of(own), |word| FILLERS.is(word))
}

/// Whether `name` has every telling word of a thing's `own` words.
pub(crate) fn is_whole_name(name: &str, own: &str) -> bool {
    is_name_of(own, name)
}

/// The `name` with the `new` words in place of the `old`, or of its number. `None` if it lacks those.
pub(crate) fn reworded(name: &str, old: Option<&str>, new: &str) -> Option<Clean> {
    let mut words = Vec::from_iter(name.split(' '));
    let length = old.map_or(1, |old| old.split(' ').count());
    let at = words.windows(length).position(|run| match old {
        Some(old) => is_name_of(old, &run.join(" ")) && is_whole_name(old, &run.join(" ")),
        None => run[0].parse::<u32>().is_ok(),
    })?;
    words.splice(at..at + length, [new]);
    Some(Clean::new(words.join(" ")))
}

/// A part of its name will do: "gifts" finds "gift ideas".
pub(crate) fn is_name_of_list(name: &str, own: &str) -> bool {
    name.to_lowercase() == own.to_lowercase() || is_name_of(name, own)
}

/// Whether the `message` has one of these `determiners` before a list's `name`: "our packing list", «в мой список фильмов».
pub(crate) fn is_called(message: &str, name: &str, determiners: Phrases) -> bool {
    let message = Words::of(message);
    let words = Vec::from_iter(message.each().filter(|word| !LIST.is(word)));
    words.windows(2).any(|pair| determiners.is(pair[0]) && is_name_of(pair[1], name))
}

/// Whether more than half of the telling words of `name` are among the `own` words.
pub(crate) fn has_most_of(name: &str, own: &str) -> bool {
    let (found, missing) = count_among(name, own);
    found > missing
}

/// Whether at least half of the telling words of `name`, and at least one, are among the `own` words.
pub(crate) fn has_half_of(name: &str, own: &str) -> bool {
    let (found, missing) = count_among(name, own);
    found >= missing.max(1)
}

pub(crate) fn has_any_of(name: &str, own: &str) -> bool {
    count_among(name, own).0 > 0
}

/// How many of the telling words of `name` are among the `own` words, and how many are not.
fn count_among(name: &str, own: &str) -> (usize, usize) {
    let (name, own) = (Words::of(name), Words::of(own));
    let telling = name.each().filter(|word| !FILLERS.is(word));
    let (found, missing): (Vec<_>, Vec<_>) =
        telling.partition(|word| own.each().any(|own| are_forms(word, own)));
    (found.len(), missing.len())
}

/// Whether the `own` words have two telling words or more that `name` lacks.
pub(crate) fn has_much_more(own: &str, name: &str) -> bool {
    let (own, name) = (Words::of(own), Words::of(name));
    let is_telling = |word: &&str| !FILLERS.is(word) && !AMOUNTS.is(word);
    let is_unsaid = |word: &&str| !name.each().any(|said| are_forms(word, said));
    own.each().filter(is_telling).filter(is_unsaid).count() > 1
}

/// The entries that `name` fits best: the one of that very name, then those that differ only in an
/// amount or a form («молока» finds «2 литра молока»), then all that have its words.
pub(crate) fn goods<'a>(all: &'a [Good], name: &str) -> Vec<&'a Good> {
    let said = Words::of(name);
    let is_amount =
        |word: &str| FILLERS.is(word) || AMOUNTS.is(word) || word.parse::<u32>().is_ok();
    let rank = |good: &Good| {
        let own = Words::of(&good.name);
        match good.name == name || (own.as_str() == said.as_str() && !said.is_empty()) {
            true => Some((false, false, false)),
            false => fits(&said, &own, is_amount)
                .then(|| (true, !fits(&own, &said, is_amount), !fits(&said, &own, |_| false))),
        }
    };
    let ranked = Vec::from_iter(all.iter().filter_map(|good| Some((rank(good)?, good))));
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, good)| good).collect()
}

/// Whether every word of `name` that isn't spare is among the `own` words, and there is such a word.
fn fits(name: &Words, own: &Words, is_spare: impl Fn(&str) -> bool) -> bool {
    let mut telling = name.each().filter(|word| !is_spare(word)).peekable();
    telling.peek().is_some() && telling.all(|word| own.each().any(|own| are_forms(word, own)))
}

fn are_forms(one: &str, other: &str) -> bool {
    // The one everyday word whose stem changes within its first three letters.
    let [one, other] = [one, other].map(|word| if word == "яиц" { "яйца" } else { word });
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c);
    let stem: String = shared.collect();
    let is_ending = |word: &str| word == stem || ENDINGS.is(&word[stem.len()..]);
    one == other || (stem.chars().count() >= MIN_STEM_CHARS && is_ending(one) && is_ending(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_by_whole_words_in_any_form() {
        for (name, own, is_found) in [
            ("the dentist appointment", "Dentist", true),
            ("bins", "take the bin out", true),
            ("запись к стоматологу", "стоматолога", true),
            ("сметаны", "сметану", true),
            ("десять яиц", "десять яйца", true),
            ("отчет", "Сдать отчёт", true),
            ("swimming", "swim", true),
            ("it", "vitamins", false),
            ("the", "the bins", false),
            ("car", "carpet", false),
            ("bank", "band practice", false),
            ("gym bag", "gym", false),
            ("сыр", "сырок", false),
            ("room 101", "room 102", false),
        ] {
            let found = fits(&Words::of(name), &Words::of(own), |word| FILLERS.is(word));
            assert_eq!(found, is_found, "{name} in {own}");
        }
    }
}
