//! Reports and questions about what has been done: "took my pills", «мама выпила таблетки?».

use sanitize::Clean;
use words::Words;

use crate::{Intent, It, Order, Scene, View, Which, lexicon::*};

/// More words than this tell a story.
const MAX_WORDS: usize = 10;

/// Something done, in the words that a reminder to do it would have.
#[derive(Clone, Debug)]
pub struct Deed {
    /// What its verb's infinitive may be: "moved" gives "move" and "mov".
    pub verbs: Vec<String>,
    /// Empty in "taken" and "I took it".
    pub object: Clean,
    /// Its verb is one that medicine is taken with.
    pub is_taking: bool,
}

impl Deed {
    fn new(verbs: Vec<String>, object: &[&str]) -> Option<Self> {
        let is_taking = verbs.iter().any(|verb| TAKE.is(verb));
        let object = Vec::from_iter(object.iter().copied().filter(|word| !AROUND_A_DEED.is(word)));
        (!verbs.is_empty()).then(|| Self { verbs, object: Clean::new(object.join(" ")), is_taking })
    }

    /// "Took the pills", «таблетки выпила». Other verbs must come first: "Tom called" is no call to Tom.
    fn past(words: &[&str]) -> Option<Self> {
        let ((first, after), (last, before)) = (words.split_first()?, words.split_last()?);
        Self::new(infinitives(first), after)
            .or_else(|| Self::new(infinitives(last), before).filter(|deed| deed.is_taking))
    }
}

/// "Taken", "I've fed the cat", «вынес мусор».
pub(crate) fn report(text: &str, scene: &Scene) -> Option<Intent> {
    let words = Words::of(text);
    let all = Vec::from_iter(words.each().take(MAX_WORDS + 1));
    (all.len() <= MAX_WORDS && !text.contains('?') && !scene.has_attachment).then_some(())?;
    // "Have I taken my pills" needs no question mark.
    if all.windows(2).any(|pair| DID.is(pair[0]) && THE_SPEAKER.is(pair[1])) {
        return None;
    }
    let start = all.iter().position(|word| !BEFORE_A_REPORT.is(word))?;
    let deed = Deed::past(&all[start..])?;
    let has_just_come = matches!(scene.it, Some(It::Occurrence { .. }));
    if deed.object.is_empty() && words.contain(UNDERSTOOD) && !has_just_come {
        return None;
    }
    let is_about_reply =
        deed.is_taking && deed.object.is_empty() && scene.is_reply && has_just_come;
    Some(Intent::Change(if is_about_reply { Which::It } else { Which::Due(deed) }, Order::Done))
}

/// "Did Mum take her pills?", «выпила ли мама таблетки», «я выпил таблетки?».
pub(crate) fn question(text: &str) -> Option<Intent> {
    let words = Words::of(text);
    let mut all = Vec::from_iter(words.each().take(MAX_WORDS + 1));
    (all.len() <= MAX_WORDS).then_some(())?;
    all.retain(|word| !POSSESSIVE.is(word) && !ALREADY.is(word));
    let (who, deed) = match all[..] {
        [did, who, verb, ref object @ ..] if DID.is(did) => {
            let mut verbs = infinitives(verb);
            verbs.push(verb.to_owned());
            (who, Deed::new(verbs, object)?)
        }
        [verb, whether, who, ref object @ ..] if WHETHER.is(whether) => {
            (who, Deed::new(infinitives(verb), object)?)
        }
        [who, ref rest @ ..] if text.trim_end().ends_with('?') => (who, Deed::past(rest)?),
        _ => return None,
    };
    let who = (!THE_SPEAKER.is(who)).then(|| Clean::new(who));
    Some(Intent::Show(View::Record { who, deed }))
}

/// Empty unless `word` may be a verb in the past.
fn infinitives(word: &str) -> Vec<String> {
    let mut irregular = PAST_AND_INFINITIVE.each().filter_map(|pair| pair.split_once(' '));
    if let Some((_, infinitive)) = irregular.find(|(past, _)| *past == word) {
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
    let endings = [
        ("лась", "ться"),
        ("лись", "ться"),
        ("лся", "ться"),
        ("ла", "ть"),
        ("ли", "ть"),
        ("л", "ть"),
    ];
    let regular = endings
        .into_iter()
        .find_map(|(past, infinitive)| Some([word.strip_suffix(past)?, infinitive].concat()));
    // «Вынес» and «отвезла».
    let stem = word.strip_suffix("ла").or(word.strip_suffix("ли")).unwrap_or(word);
    let carrying = (stem.ends_with("нес") || stem.ends_with("вез")).then(|| format!("{stem}ти"));
    Vec::from_iter(carrying.or(regular))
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
        ] {
            assert!(infinitives(past).iter().any(|one| one == infinitive), "{past}");
        }
        assert!(infinitives("take").is_empty() && infinitives("выпить").is_empty());
    }
}
