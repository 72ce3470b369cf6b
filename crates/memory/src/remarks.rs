//! Tells what may last from a passing remark, for the gates of both extractors. It does no I/O.

use words::Words;

use crate::{
    clauses::{self, Clause, Mood},
    gist::{Class, Gist, Term},
    lexicon::{
        ABOUT_ONESELF, JUDGING, LIFE_EVENTS, OTHER_PEOPLE, OWN_VERB_ENDINGS, PASSING,
        SECOND_PERSON, SINGULAR, STEADILY, THIRD_PERSON, US, VITAL,
    },
};

/// With nobody in it, a shorter message is a search, an order or a grumble: "square root of 196".
const MIN_IMPERSONAL_WORDS: usize = 6;

/// Whether the text states something that may still hold tomorrow.
pub(crate) fn may_last(text: &str) -> bool {
    let is_long = Words::of(text).each().count() >= MIN_IMPERSONAL_WORDS;
    clauses::sentences(text).any(|sentence| {
        let is_passing = Words::of(sentence).contain(PASSING);
        let mut stated = clauses::of(sentence).into_iter().filter(|one| one.mood == Mood::Stated);
        stated.any(|clause| {
            let (words, substance) = (&clause.words, clause.substance());
            let names_someone = Gist::of(clause.text).telling().any(Term::is_person);
            if words.contain(PASSING) {
                return substance > 1 && names_someone || words.contain(LIFE_EVENTS);
            }
            let is_marked =
                [LIFE_EVENTS, JUDGING, STEADILY, VITAL].into_iter().any(|cues| words.contain(cues));
            let is_of_someone = names_someone
                || is_personal(&clause)
                || [SINGULAR, US, SECOND_PERSON].into_iter().any(|who| words.contain(who));
            is_marked && substance > 0 || substance > 1 && (is_of_someone || is_long && !is_passing)
        })
    })
}

/// Whether it is about the speaker or their family.
pub(crate) fn is_personal(clause: &Clause) -> bool {
    // A Russian verb needs no «я».
    let is_own_verb = |term: &Term| {
        term.text.chars().count() > 3
            && !term.is_proper
            && term.class != Class::Empty
            && OWN_VERB_ENDINGS.each().any(|ending| term.text.ends_with(ending))
    };
    clause.words.contain(ABOUT_ONESELF)
        || Gist::of(clause.text).telling().any(|term| term.class == Class::Kin || is_own_verb(term))
}

/// Whether someone else is its subject, and the speaker has no part in it.
pub(crate) fn is_about_another(clause: &Clause) -> bool {
    let opening = Words::of(clauses::without_lead_in(clause.text));
    let gist = Gist::of(clause.text);
    let is_another = |first: &Term| first.is(OTHER_PEOPLE) || first.is_person();
    (opening.start_with(THIRD_PERSON)
        || gist.telling().next().is_some_and(is_another)
            && gist.telling().any(|term| !term.has_capital))
        && !clause.words.contain(US)
        && !clause.words.contain(SINGULAR)
}
