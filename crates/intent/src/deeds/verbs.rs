//! From the forms of a verb to its infinitive, in which tasks and reminders are worded.

use std::{collections::HashMap, sync::LazyLock};

use words::Phrases;

use crate::lexicon::*;

static CHORES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let forms = |verb: &'static str| {
        let infinitive = verb.split(' ').next().unwrap_or(verb);
        verb.split(' ').map(move |form| (form, infinitive))
    };
    CHORE_VERBS.each().flat_map(forms).collect()
});

static IRREGULAR: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| pairs(PAST_AND_INFINITIVE).collect());

/// Whether the word, in lower case, is the infinitive of something that is done about the house.
pub(crate) fn is_chore_verb(word: &str) -> bool {
    CHORES.get(word) == Some(&word)
}

/// «Вынести» for «вынесет», and «выносить» for «выносим». Only for verbs of chores.
pub(crate) fn chore_infinitive(word: &str) -> Option<String> {
    let listed = CHORES.get(word).map(|infinitive| (*infinitive).to_owned());
    listed.or_else(|| with_endings(word, CHORE_ENDINGS).find(|verb| is_chore_verb(verb)))
}

/// Empty unless `word` may be a verb in the past.
pub(crate) fn infinitives(word: &str) -> Vec<String> {
    if let Some(&infinitive) = IRREGULAR.get(word) {
        return vec![infinitive.to_owned()];
    }
    if let Some(stem) = word.strip_suffix("ed").filter(|stem| !stem.ends_with('e')) {
        // Called, moved, mopped, tidied.
        let mut shorter = stem.to_owned();
        let last = shorter.pop();
        let with_y = (last == Some('i')).then(|| format!("{shorter}y"));
        let undoubled = (last == shorter.chars().last()).then_some(shorter);
        return [stem.to_owned(), format!("{stem}e")]
            .into_iter()
            .chain(with_y)
            .chain(undoubled)
            .collect();
    }
    if word.is_ascii() {
        return Vec::new();
    }
    let is_known = |verb: &String| is_chore_verb(verb) || TAKE.is(verb);
    let known = || with_endings(word, DEED_DOUBTFUL_ENDINGS).find(is_known);
    Vec::from_iter(with_endings(word, DEED_ENDINGS).next().or_else(known))
}

/// The infinitives, with those of the other aspect: «полил» answers both «полить» and «поливать».
pub(crate) fn with_aspects(mut verbs: Vec<String>) -> Vec<String> {
    let is_said = |group: &&str| group.split(' ').any(|verb| verbs.iter().any(|said| said == verb));
    let groups = Vec::from_iter(DEED_ASPECTS.each().filter(is_said));
    for verb in groups.into_iter().flat_map(|group| group.split(' ')) {
        if !verbs.iter().any(|known| known == verb) {
            verbs.push(verb.to_owned());
        }
    }
    verbs
}

fn with_endings(word: &str, endings: Phrases) -> impl Iterator<Item = String> {
    pairs(endings).filter_map(move |(old, new)| Some([word.strip_suffix(old)?, new].concat()))
}

fn pairs(list: Phrases) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.each().filter_map(|pair| pair.split_once(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_past_verb_gives_its_infinitive() {
        for (past, infinitive) in [
            ("taken", "take"),
            ("fed", "feed"),
            ("called", "call"),
            ("moved", "move"),
            ("mopped", "mop"),
            ("tidied", "tidy"),
            ("выпила", "выпить"),
            ("вынес", "вынести"),
            ("отвезла", "отвезти"),
            ("записалась", "записаться"),
            ("протерла", "протереть"),
            ("политы", "поливать"),
            ("заплатили", "оплатить"),
        ] {
            assert!(with_aspects(infinitives(past)).iter().any(|one| one == infinitive), "{past}");
        }
        assert!(
            ["take", "выпить", "диван", "удали"].iter().all(|word| infinitives(word).is_empty())
        );
    }
}
