//! What in a subject suggests that it is about the person who is named, and not for them.

use memory::facts::sharing;
use words::Words;

use super::{Case, Fit, Kind, Link, mentions::Mention};
use crate::lexicon::*;

/// Whether the subject makes the person what the reminder is about.
pub(super) fn fit_of_subject(subject: &str, link: Link, mention: &Mention, case: Case) -> Fit {
    let words = Words::of(subject);
    let is_delicate = sharing::is_rather_about_them(subject);
    if case == Case::Dative && mention.kind != Kind::Us {
        let names_recipient = names_recipient(subject);
        let called = CALLING.after(subject).map(Words::of);
        let is_done_to_them = called.as_ref().is_some_and(Words::is_empty)
            || words.start_with(TELLING)
            || (words.start_with(BUYING) && is_delicate);
        let may_be = called.is_some_and(|rest| rest.start_with(AFTER_CALLING))
            || words.start_with(GIVING)
            || (words.start_with(CARRYING) && !words.contain(DIRECTIONS))
            || (link == Link::To && words.contain(OCCASIONS));
        if is_done_to_them && !names_recipient {
            return Fit::Mentioned;
        }
        if is_delicate || (may_be && !names_recipient) || words.are(LACKING_AN_OBJECT) {
            return Fit::Unclear;
        }
    }
    let tells_of_them = is_delicate
        // «40 лет» may have been read as a time.
        || Words::of(mention.rest).contain(OCCASIONS)
        || words.start_with(OF_THE_PERSON)
        || words.are(LACKING_AN_OBJECT);
    if link <= Link::Pause && tells_of_them { Fit::Unclear } else { Fit::Addressed }
}

/// Whether the subject may be kept from a member whom it doesn't name, or be for other people.
pub(super) fn may_not_be_for_all(subject: &str) -> bool {
    let words = Words::of(subject);
    sharing::is_secret(subject)
        || sharing::names_other_people(subject)
        || words.contain(SPOUSES)
        || (words.contain(KIN) && words.contain(OCCASIONS))
}

/// Whether a Russian subject has a dative of its own: «дать Маше лекарство».
fn names_recipient(subject: &str) -> bool {
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase) && word.ends_with(['е', 'у', 'ю'])
            || memory::is_usual_name_in_dative(word)
    };
    Words::of(subject).contain(RECIPIENTS) || subject.split_whitespace().skip(1).any(is_name)
}
