//! A verb of keeping at either end, whose thing is known by the other words.

use chrono::TimeDelta;
use memory::facts::household::Medicine;
use sanitize::Clean;
use words::Words;

use super::{Read, beside, by, cues::*, goods, tasks, timed};
use crate::{
    Intent, Rule, Scene,
    accounting::points_elsewhere,
    cutting::trim,
    grammar::Sentence,
    lexicon::{DOSE_GAVE, FACT_OPENING, NO_FACT, REMEMBER, REMINISCING, STATING},
    rules::Found,
};

/// Fewer words than this state nothing.
const MIN_WORDS_IN_FACT: usize = 3;
/// A dose with no verb was given no longer ago than this. An earlier hour may be one to come.
const JUST_GIVEN: TimeDelta = TimeDelta::hours(5);

/// "Mia is allergic to kiwi remember that", «ключи у соседки запомни».
pub(super) fn fact(text: &str, scene: &Scene) -> Option<Read> {
    // "Don't forget Mia is scared of dogs" has no time, and nothing to do.
    let lasting = || {
        NOT_FORGETTING.after(text).filter(|rest| {
            (Words::of(rest).contain(STATING) || FACT_OPENING.strip(rest).is_some())
                && !when::mentions_time(rest)
                && NO_FACT.strip(rest).is_none()
        })
    };
    // "The gate code is 4412, don't forget", "just so you know, Mia hates mushrooms".
    let told = || {
        let is_data =
            |words: &&str| Words::of(words).contain(STATING) || words.contains(char::is_numeric);
        INFORMING.after(text).or_else(|| NOT_FORGETTING.before(text).filter(is_data)).filter(
            |words| {
                let all = Words::of(words);
                let is_passing =
                    all.start_with(SPEAKER) || all.contain(LOOKING_BACK) || all.contain(CHANGING);
                !is_passing && !when::mentions_time(words) && tasks::verb_in(words).is_none()
            },
        )
    };
    let words = beside(KEEPING_EARLY, KEEPING_LATE, text)
        .or_else(lasting)
        .or_else(told)
        .filter(|_| !text.contains('?'))?;
    let words = trim(BEFORE_A_FACT, words);
    NO_FACT.strip(words).or(TO_A_THING.strip(words)).is_none().then_some(())?;
    // "Remember the old days" has been judged by the rule for that verb.
    let is_judged = text.is_ascii() && REMEMBER.strip(text).is_some();
    // What to make of an appointment that is to be "remembered" is for a model, if there is one.
    let visit = timed::visit(words, scene);
    (visit.is_none() || !scene.has_model).then_some(())?;
    dose(words, scene)
        .or(visit)
        .or_else(|| timed::errand(words, scene))
        .or_else(|| (when::is_errand(words) && !is_judged).then(|| tasks::to_do(words, scene))?)
        .or_else(|| (!is_judged).then(|| statement(words, scene))?)
}

/// «У Маши танцы по четвергам в 17 запиши», "log calpol for Mia at 9.30", «2 кг картошки допиши».
pub(super) fn by_verb(text: &str, scene: &Scene) -> Option<Read> {
    let added = beside(ADDING, ADDING_LATE, text);
    let words = added.or_else(|| beside(NOTING, NOTING_LATE, text))?;
    (!text.contains('?') && !points_elsewhere(words)).then_some(())?;
    let is_late = text.starts_with(words);
    // "Record the match at 8" and "log out" ask for something else.
    let is_to_keep = is_late || !text.is_ascii();
    let is_noted = is_to_keep || NOTING_DOWN.strip(text).is_some();
    dose(words, scene)
        .or_else(|| goods::asked(words, added.is_some() && is_to_keep))
        .or_else(|| timed::rising(words, scene))
        .or_else(|| {
            (is_to_keep
                || added.is_some()
                || (timed::names_an_occasion(words) && words.contains(char::is_numeric)))
            .then(|| timed::event(words, scene))?
        })
        .or_else(|| {
            let needed = NEEDING.after(FACT_OPENING.skip(words));
            tasks::to_do(trim(OBLIGED, needed.unwrap_or(FACT_OPENING.skip(words))), scene)
                .filter(|_| is_to_keep || (is_noted && needed.is_some()))
        })
        .or_else(|| (is_late && added.is_some()).then(|| goods::in_a_story(words))?)
        .or_else(|| {
            let is_marked = words.contains(char::is_numeric) || FACT_OPENING.strip(words).is_some();
            let is_data = is_marked && !when::mentions_time(words);
            (added.is_none()
                && (is_late
                    || (is_noted && is_data)
                    || (text.is_ascii() && Words::of(words).contain(STATING))))
            .then(|| statement(words, scene))?
        })
}

/// "Mia calpol 5ml at 9.30".
pub(super) fn bare_dose(text: &str, scene: &Scene) -> Option<Read> {
    let has_amount = text.contains(char::is_numeric) && !text.contains('?');
    let is_of_someone = || {
        let all = scene.family.map_or(&[][..], |family| &family.dependants);
        all.iter().any(|one| one.is_named_in(text, all))
    };
    (has_amount && is_of_someone()).then(|| dose(text, scene))?
}

pub(super) fn names_medicine(words: &str) -> bool {
    Words::of(words).each().any(|word| Medicine::of_word(word).is_some())
}

fn dose(words: &str, scene: &Scene) -> Option<Read> {
    names_medicine(words).then_some(())?;
    let unsaid = || {
        // The verb only lets the rule read it, and is not kept as if it had been typed.
        let verb = DOSE_GAVE.each().find(|verb| verb.is_ascii())?;
        let (rule, mut found) = by(&[Rule::Dose], &format!("{verb} {words}"), scene)?;
        let Intent::Dose(kept, at) = &mut found.intent else { return None };
        *kept = Clean::new(DOSE_GAVE.skip(kept));
        (scene.moment.now - *at <= JUST_GIVEN).then_some((rule, found))
    };
    by(&[Rule::Dose], words, scene).or_else(unsaid)
}

fn statement(words: &str, scene: &Scene) -> Option<Read> {
    let words = FACT_OPENING.skip(words);
    let all = Words::of(words);
    let is_fact = all.each().count() >= MIN_WORDS_IN_FACT
        && !all.contain(REMINISCING)
        && !when::has_request_verb(words)
        && !Sentence::of(words).is_question();
    let fact = || (Rule::PlainCommand, Found::sure(Intent::Remember(Clean::new(words))));
    is_fact.then(|| by(&[Rule::Occasion], words, scene).unwrap_or_else(fact))
}
