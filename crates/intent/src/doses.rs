//! Medicine that has been given or taken, and questions about it.
//!
//! Each word has to be the verb, the medicine, an amount, the person or a filler, so "gave the
//! Calpol back" and "we had Calpol in the cupboard" are no doses.

pub(crate) mod past;

use memory::facts::household::{Kin, Medicine, is_person};
use sanitize::Clean;
use words::{Phrases, Words};

use crate::{
    Intent, Order, Scene, View, Which,
    cutting::{is_short, tidy},
    deeds,
    hurried::cues::{NOTING, NOTING_LATE},
    lexicon::*,
    rules::Found,
};

/// More millilitres than this, of something with an unknown name, are a drink.
const MAX_MILLILITRES: u32 = 20;

pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Found> {
    if !is_short(text) || scene.has_attachment {
        return Vec::new();
    }
    let words = Words::of(text);
    let has = |verbs: &[Phrases]| verbs.iter().any(|verbs| words.contain(*verbs));
    let asks = text.contains('?') || words.start_with(DOSE_WHEN) || deeds::opens_a_question(&words);
    if asks && has(&[DOSE_GIVE, DOSE_TAKE, DOSE_LAST]) {
        Vec::from_iter(question(text, scene))
    } else if !asks && has(&[DOSE_GAVE, DOSE_TOOK, DOSE_HAD]) {
        report(text, scene).unwrap_or_default()
    } else {
        Vec::new()
    }
}

/// The words of a dose, by what they are. Each is as it was typed, with its place.
#[derive(Default)]
struct Sorted<'a> {
    verb: Option<(usize, &'a str)>,
    people: Vec<(usize, &'a str)>,
    medicines: Vec<(Medicine, &'a str)>,
    /// An amount that only medicine comes in.
    has_amount: bool,
    unknown: Vec<(usize, &'a str)>,
}

impl<'a> Sorted<'a> {
    /// `None` if a word shows that it is no dose.
    fn of(text: &'a str, verbs: &[Phrases], scene: &Scene) -> Option<Self> {
        let text = DOSE_REASON.splits(text).next().map_or(text, |(head, _)| head);
        let (mut sorted, mut amount) = (Self::default(), None);
        let typed = text.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c));
        for (at, typed) in typed.filter(|word| !word.is_empty()).enumerate() {
            let unit = typed.trim_start_matches(|c: char| c.is_ascii_digit());
            amount = amount.max(typed[..typed.len() - unit.len()].parse::<u32>().ok());
            let word = Words::of(unit);
            if word.are(DOSE_NOT) {
                return None;
            } else if sorted.verb.is_none() && verbs.iter().any(|verbs| word.are(*verbs)) {
                sorted.verb = Some((at, typed));
            } else if word.are(DOSE_UNITS) || word.are(DOSE_VOLUMES) {
                let is_small = |amount| amount <= MAX_MILLILITRES || word.are(DOSE_UNITS);
                sorted.has_amount |= amount.is_some_and(is_small);
            } else if word.is_empty() || word.are(DOSE_FILLERS) {
            } else if let Some(medicine) = Medicine::of_word(word.as_str()) {
                sorted.medicines.push((medicine, typed));
            } else if is_someone(word.as_str(), scene) {
                sorted.people.push((at, typed));
            } else {
                sorted.unknown.push((at, typed));
            }
        }
        Some(sorted)
    }

    /// Takes an unknown word that stands where a name does for that of a child.
    fn with_stranger(mut self, may_follow_verb: bool) -> Self {
        let verb = self.verb.map_or(usize::MAX, |(at, _)| at);
        let is_name = |at: usize| at < verb || (may_follow_verb && at == verb + 1);
        if self.people.is_empty() && self.unknown.first().is_some_and(|(at, _)| is_name(*at)) {
            self.people.push(self.unknown.remove(0));
        }
        self
    }
}

fn is_someone(word: &str, scene: &Scene) -> bool {
    is_person(word)
        || Kin::of_word(word).is_some()
        || CHILDREN.is(word)
        || is_dependant(word, scene)
        || scene.family.is_some_and(|family| {
            family.others.iter().any(|other| memory::mentions_name(word, &other.name))
        })
}

fn is_dependant(word: &str, scene: &Scene) -> bool {
    let all = scene.family.map_or(&[][..], |family| &family.dependants);
    all.iter().any(|one| one.is_named_in(word, all))
}

fn report(text: &str, scene: &Scene) -> Option<Vec<Found>> {
    let words = Words::of(text);
    let may_be_medicine = words.each().any(|word| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        Medicine::of_word(word).is_some() || DOSE_UNITS.is(unit) || DOSE_VOLUMES.is(unit)
    });
    (may_be_medicine && !words.contain(REMIND) && !words.contain(REMIND_DATIVE)).then_some(())?;
    let text = NOTING.after(text).map_or(text, |rest| FACT_OPENING.skip(rest));
    let (text, remark) = without_remark(NOTING_LATE.before(text).unwrap_or(text), scene);
    let past::Past { at, rest } = past::read(text, scene.moment);
    let is_given = words.contain(DOSE_GAVE);
    let sorted =
        Sorted::of(&rest, &[DOSE_GAVE, DOSE_TOOK, DOSE_HAD], scene)?.with_stranger(is_given);
    let (_, verb) = sorted.verb?;
    let is_named = sorted.medicines.iter().any(|(medicine, _)| *medicine == Medicine::Name);
    // The name of a medicine that no list has.
    let unlisted = usize::from(sorted.has_amount && !is_named);
    let is_plain = is_named || sorted.has_amount;
    let is_someones = !sorted.people.is_empty();
    let is_dose = sorted.unknown.len() <= unlisted
        && (is_plain || !sorted.medicines.is_empty())
        // "Took my pills" only answers a reminder.
        && (is_plain || is_someones || at.is_some() || is_given)
        // «Сделала сироп», «поставил свечи».
        && (!DOSE_VAGUE_VERBS.is(verb) || is_someones);
    is_dose.then_some(())?;
    let dose = Found::sure(Intent::Dose(
        Clean::new([&rest, remark].concat()),
        at.unwrap_or(scene.moment.now),
    ));
    // One's own dose may be what a reminder is waiting for.
    let deed =
        (!is_someones && DOSE_TOOK.is(verb)).then(|| deeds::done_today(text, scene)).flatten();
    let deed = deed.map(|deed| Found::tentative(Intent::Change(Which::Due(deed), Order::Done)));
    Some(deed.into_iter().chain([dose]).collect())
}

/// Parts "gave Mia Calpol at 9" from ", next one at 1", whose time is not the dose's.
fn without_remark<'a>(text: &'a str, scene: &Scene) -> (&'a str, &'a str) {
    let mut cuts = text.match_indices(", ").map(|(at, _)| text.split_at(at));
    let is_cut = |(head, tail): &(&str, &str)| {
        let (head, tail) = (Words::of(head), Words::of(&past::read(tail, scene.moment).rest));
        head.each().any(|word| Medicine::of_word(word).is_some())
            && [DOSE_GAVE, DOSE_TOOK, DOSE_HAD].into_iter().any(|verbs| head.contain(verbs))
            && !tail.is_empty()
    };
    cuts.find(is_cut).unwrap_or((text, ""))
}

/// "When did Mia last have Calpol?", «Маше давали нурофен?»
fn question(text: &str, scene: &Scene) -> Option<Found> {
    let text = KIN_OPENING.skip(tidy(text));
    let when = DOSE_WHEN.after(text);
    let asked = when.unwrap_or(text);
    // The "have" of "have I taken…" is not its verb.
    let sorted = Sorted::of(DID.skip(asked), &[DOSE_GIVE, DOSE_TAKE], scene)?;
    let is_given = sorted.verb.is_some_and(|(_, verb)| DOSE_GIVE.is(verb));
    let is_medicine = !sorted.medicines.is_empty();
    let sorted = if is_medicine { sorted.with_stranger(is_given) } else { sorted };
    let who = sorted.people.last().map(|(_, who)| *who);
    let is_of_dependant = who.is_some_and(|who| is_dependant(who, scene));
    let words = Words::of(asked);
    // "When do I give Mia Calpol?" and "does Mia have an inhaler?" ask for something else.
    let is_past = words.contain(DOSE_PAST) || words.contain(DOSE_LAST);
    let is_named = sorted.medicines.iter().any(|(medicine, _)| *medicine == Medicine::Name);
    let is_about_doses = match (is_medicine, sorted.unknown.len()) {
        (true, 0) => when.is_some() || is_of_dependant || is_given || is_named,
        (false, 1) => when.is_some() && is_of_dependant && sorted.verb.is_some(),
        _ => false,
    };
    (is_past && is_about_doses && (sorted.verb.is_some() || when.is_some())).then_some(())?;
    let named = sorted.medicines.iter().filter(|(medicine, _)| *medicine != Medicine::Any);
    let what = Vec::from_iter(
        named.map(|(_, word)| *word).chain(sorted.unknown.iter().map(|(_, word)| *word)),
    );
    let what = (!what.is_empty()).then(|| Clean::new(what.join(" ")));
    let who = who.map(|who| Clean::new(who.split(['\'', '’']).next().unwrap_or(who)));
    let intent = Intent::Show(View::Doses { who, what });
    // With no dose on record, it may be about a reminder or about no medicine at all.
    Some(Found { intent, is_tentative: when.is_none() || !is_medicine })
}
