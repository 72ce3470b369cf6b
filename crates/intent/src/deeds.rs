//! Reports and questions about what has been done: "took my pills", «мама выпила таблетки?».

pub(crate) mod verbs;

use memory::facts::household::{Kin, is_person};
use sanitize::Clean;
use words::Words;

use self::verbs::{infinitives, is_chore_verb, with_aspects};
use crate::{
    Intent, It, Order, Scene, Sort, View, Which,
    cutting::{tidy, without},
    doses::past,
    lexicon::*,
};

/// More words than this tell a story.
const MAX_WORDS: usize = 10;

/// Something done, in the words that a reminder to do it would have.
#[derive(Clone, Debug)]
pub struct Deed {
    /// What its verb's infinitive may be: "moved" gives "move" and "mov". Empty in "bins done",
    /// which any verb fits.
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
        let is_any = verbs.iter().any(|verb| DEED_DO.is(verb));
        let says_nothing = verbs.is_empty() || (is_any && object.is_empty());
        (!says_nothing).then(|| Self {
            verbs: if is_any { Vec::new() } else { with_aspects(verbs) },
            object: Clean::new(object.join(" ")),
            is_taking,
        })
    }

    /// "Took the pills", «мусор вынес», "rent paid".
    fn past(words: &[&str], scene: Option<&Scene>) -> Option<Self> {
        let (first, after) = words.split_first()?;
        let opening = Self::new(infinitives(first), after);
        // «Стол протер» opens with what may be a past too.
        let is_known = opening.as_ref().is_some_and(|deed| deed.is_taking || deed.is_chore());
        if is_known { opening } else { Self::verb_last(words, scene).or(opening) }
    }

    /// What comes first must be a thing: "Tom called" is no call to Tom.
    fn verb_last(words: &[&str], scene: Option<&Scene>) -> Option<Self> {
        let (last, before) = words.split_last()?;
        let verbs = match DEED_DONE.is(last) {
            true => DEED_DO.each().map(str::to_owned).collect(),
            false => infinitives(last),
        };
        let object = Vec::from_iter(
            before.iter().copied().filter(|word| !DEED_IS.is(word) && !ALREADY.is(word)),
        );
        let deed = Self::new(verbs, &object)?;
        let family = scene.and_then(|scene| scene.family);
        let is_thing = |word: &&str| {
            !DEED_NO_OBJECT.is(word)
                && !is_person(word)
                && family.is_none_or(|family| family.called(word).is_none())
        };
        let is_of_thing = deed.is_chore()
            && !deed.verbs.iter().any(|verb| DEED_BY_OTHERS.is(verb))
            && object.iter().all(is_thing);
        let is_denied = object.iter().any(|word| NOT.is(word));
        ((deed.is_taking && !is_denied) || is_of_thing).then_some(deed)
    }

    fn is_chore(&self) -> bool {
        self.verbs.is_empty() || self.verbs.iter().any(|verb| is_chore_verb(verb))
    }
}

/// "Taken", "I've fed the cat", «вынес мусор», "bins done".
pub(crate) fn report(text: &str, scene: &Scene) -> Vec<Intent> {
    let Some(deed) = reported(text, scene) else { return Vec::new() };
    // "Read pages 10-12 tomorrow" is still to do, and a past time is for `timed_report`.
    if (has_bare_verb(text) && when::mentions_time(text))
        || past::read(text, scene.moment).at.is_some()
    {
        return Vec::new();
    }
    let has_just_come = matches!(scene.it, Some(It::Occurrence { .. }));
    if deed.object.is_empty() && Words::of(text).contain(UNDERSTOOD) && !has_just_come {
        return Vec::new();
    }
    let is_about_reply =
        deed.is_taking && deed.object.is_empty() && scene.is_reply && has_just_come;
    let task = deed.verbs.is_empty().then(|| Which::Named(deed.object.clone(), &[Sort::Item]));
    let due = if is_about_reply { Which::It } else { Which::Due(deed) };
    [due].into_iter().chain(task).map(|which| Intent::Change(which, Order::Done)).collect()
}

/// "Fed the cat at 8am". It has to be read before the time is taken for a reminder's.
pub(crate) fn timed_report(text: &str, scene: &Scene) -> Option<Intent> {
    const MAX_WORDS_BEFORE_VERB: usize = 3;
    let words = Words::of(text);
    let mut opening = words.each().take(MAX_WORDS_BEFORE_VERB + 1);
    (opening.any(|word| !infinitives(word).is_empty()) && !has_bare_verb(text)).then_some(())?;
    past::read(text, scene.moment).at?;
    let deed = done_today(text, scene).filter(|deed| deed.is_taking || deed.is_chore())?;
    Some(Intent::Change(Which::Due(deed), Order::Done))
}

/// "Put the oven on" may be a past in form only.
fn has_bare_verb(text: &str) -> bool {
    Words::of(text).each().next().is_some_and(is_chore_verb)
}

/// The deed without its time, if that is today or not said. What was done yesterday is not what is due.
pub(crate) fn done_today(text: &str, scene: &Scene) -> Option<Deed> {
    let past::Past { at, rest } = past::read(text, scene.moment);
    let is_today = at.is_none_or(|at| scene.moment.zone.local(at).date() == scene.moment.today());
    let rest = without(DOSE_PART_IN_FULL, &rest).unwrap_or(rest);
    // "Packed lunch tomorrow at 7am".
    reported(&rest, scene).filter(|_| is_today && when::find_dates(&rest, scene.moment).is_none())
}

fn reported(text: &str, scene: &Scene) -> Option<Deed> {
    let words = Words::of(text);
    let all = Vec::from_iter(words.each().take(MAX_WORDS + 1));
    (all.len() <= MAX_WORDS && !text.contains('?') && !scene.has_attachment).then_some(())?;
    // "Have I taken my pills" needs no question mark.
    let asks = all.windows(2).any(|pair| DID.is(pair[0]) && THE_SPEAKER.is(pair[1]));
    if asks || opens_a_question(&words) {
        return None;
    }
    let start = all.iter().position(|word| !BEFORE_A_REPORT.is(word))?;
    Deed::past(&all[start..], Some(scene))
}

/// "Has Mia had…", "is the rent paid", «давали ли…», but neither "have taken" nor "did the bins".
pub(crate) fn opens_a_question(words: &Words) -> bool {
    let mut each = words.each();
    let (Some(first), Some(second)) = (each.next(), each.next()) else { return false };
    // "Has my husband…", unlike "did my taxes".
    let names_someone = each.next().is_some_and(|third| {
        POSSESSIVE.is(second) && (is_person(third) || Kin::of_word(third).is_some())
    });
    let has_subject = || {
        infinitives(second).is_empty()
            && !DOSE_HAD.is(second)
            && !BEFORE_A_REPORT.is(second)
            && !POSSESSIVE.is(second)
            && !INFINITIVE_MARK.is(second)
    };
    WHETHER.is(second)
        || DEED_IS.is(first)
        || DEED_WHO.is(first)
        || (DID.is(first)
            && (THE_SPEAKER.is(second)
                || names_someone
                || has_subject()
                || words.contain(DEED_BEEN)))
}

/// "Did Mum take her pills?", "is the rent paid", «выпила ли мама таблетки», «кота покормили?».
pub(crate) fn question(text: &str) -> Option<Intent> {
    let has_mark = text.trim_end().ends_with('?');
    (has_mark || opens_a_question(&Words::of(text))).then_some(())?;
    let text = KIN_OPENING.skip(tidy(text.trim_end_matches('?')));
    let words = Words::of(&without(DEED_LATELY, text).unwrap_or_else(|| text.to_owned()));
    let mut all = Vec::from_iter(words.each().take(MAX_WORDS + 1));
    let is_other = DOSE_WHEN.strip(text).is_some() || words.contain(REMINDER_OR_ALARM);
    (all.len() <= MAX_WORDS && !is_other).then_some(())?;
    let is_passive = all.iter().skip(2).any(|word| DEED_BEEN.is(word));
    all.retain(|word| ![POSSESSIVE, ALREADY, DEED_BEEN, DEED_YET].iter().any(|list| list.is(word)));
    let is_anyone = |word: &str| THE_SPEAKER.is(word) || DEED_ANYONE.is(word) || DEED_WHO.is(word);
    let is_someone = |word: &str| is_anyone(word) || is_person(word);
    let chore = |words: &[&str]| Deed::past(words, None).filter(Deed::is_chore);
    let (who, deed) = match all[..] {
        [is, ref rest @ ..] if DEED_IS.is(is) || (DID.is(is) && is_passive) => {
            (None, Deed::verb_last(rest, None)?)
        }
        [did, who, verb, ref object @ ..] if DID.is(did) => {
            let mut verbs = infinitives(verb);
            verbs.push(verb.to_owned());
            (Some(who), Deed::new(verbs, object)?)
        }
        [verb, whether, who, ref object @ ..]
            if WHETHER.is(whether)
                && (is_someone(who)
                    || !object.is_empty() && !PREPOSITION.is(who) && !AROUND_A_DEED.is(who)) =>
        {
            (Some(who), Deed::new(infinitives(verb), object)?)
        }
        [verb, whether, ref object @ ..] if WHETHER.is(whether) => {
            (None, Deed::new(infinitives(verb), object)?)
        }
        [who, ref rest @ ..] if DEED_WHO.is(who) => (None, chore(rest)?),
        [who, ref rest @ ..] if is_someone(who) => (Some(who), Deed::past(rest, None)?),
        [verb, ref object @ ..] if infinitives(verb).iter().any(|verb| TAKE.is(verb)) => {
            (None, Deed::new(infinitives(verb), object)?)
        }
        // «Оплатили квартиру?» and «кота покормили?» name nobody.
        [who, ref rest @ ..] => match chore(&all).filter(|deed| !deed.object.is_empty()) {
            Some(deed) => (None, deed),
            None => (Some(who), Deed::past(rest, None)?),
        },
        [] => return None,
    };
    let who = who.filter(|who| !is_anyone(who)).map(Clean::new);
    Some(Intent::Show(View::Record { who, deed }))
}
