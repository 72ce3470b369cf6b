//! Reads whom a message asks to remind.
//!
//! A member who is mentioned is no addressee. A name addresses them only if it stands by the verb, in
//! the case that the verb takes, and is set off from the subject. What fails that in a way that
//! leaves both readings open is a question, since a reminder that was read can't be taken back.

mod doers;
mod doubts;
mod links;
mod mentions;
pub(crate) mod passing_on;
mod relations;
mod sentence;
#[cfg(test)]
mod tests;
mod wording;

use memory::facts::household::Kin;
use when::{Doubt, Moment, Reading};
use words::{Phrases, Words};

pub(crate) use self::{
    doers::Named,
    links::{opens_a_subject, split_time, starts_with_pause, without_padding},
    mentions::Case,
};
use self::{
    links::{Link, link},
    mentions::{Fit, Kind},
};
pub use self::{
    mentions::{Family, Members},
    wording::ErrandWording,
};
use crate::{deeds::verbs::is_chore_verb, lexicon::*};

/// A request for a reminder that names someone in the family.
#[derive(Clone, Debug)]
pub struct Address {
    pub whom: Whom,
    pub wording: ErrandWording,
}

/// Who gets a reminder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whom {
    Me,
    Sure(Members),
    /// One of these, or the speaker alone.
    OneOf(Vec<Members>),
    /// The same, where all that is unknown is who "us" are, so the answer holds for next time.
    Us(Vec<Members>),
    /// The same, where all that is unknown is which member this relation is, if any.
    Relation(Kin, Vec<Members>),
}

/// Verbs that address a person alike.
#[derive(Clone, Copy)]
struct Verb {
    words: Phrases,
    case: Case,
    /// With a weaker link it may be a note to oneself: "ask Anna about the bins".
    needs: Link,
    /// The "a reminder" of "send Tom a reminder".
    after_name: Option<Phrases>,
}

impl Verb {
    const fn new(words: Phrases, case: Case, needs: Link) -> Self {
        Self { words, case, needs, after_name: None }
    }
}

const REMINDING: [Verb; 2] = [
    Verb::new(REMIND, Case::English, Link::Pause),
    Verb::new(REMIND_DATIVE, Case::Dative, Link::Time),
];
const TO_REMIND: Verb = Verb::new(REMIND_INFINITIVE, Case::Dative, Link::Time);
const SETTING: [Verb; 6] = [
    Verb { after_name: Some(TO_FORGET), ..Verb::new(NOT_LETTING, Case::English, Link::Nothing) },
    Verb::new(A_REMINDER_FOR, Case::English, Link::To),
    Verb::new(A_REMINDER_FOR_GENITIVE, Case::Any, Link::About),
    Verb::new(A_REMINDER_DATIVE, Case::Dative, Link::Time),
    Verb { after_name: Some(A_REMINDER), ..Verb::new(SEND, Case::English, Link::Pause) },
    Verb { after_name: Some(A_REMINDER), ..Verb::new(SEND_DATIVE, Case::Dative, Link::Time) },
];
const ASKING: [Verb; 3] = [
    Verb::new(GET, Case::English, Link::To),
    Verb::new(ASK, Case::English, Link::To),
    Verb::new(ASK_ACCUSATIVE, Case::Accusative, Link::Time),
];
/// These ask for a reminder if an hour follows the name: "tell Tom at 5 that…", «пни Диму в 18».
const NUDGING: [Verb; 4] = [
    Verb::new(NUDGE, Case::English, Link::Pause),
    Verb::new(TELL, Case::English, Link::That),
    Verb::new(NUDGE_ACCUSATIVE, Case::Accusative, Link::Time),
    Verb::new(TELL_DATIVE, Case::Dative, Link::About),
];
/// This asks for a reminder only if a model thinks so too.
const LETTING: [Verb; 1] = [Verb::new(LET_NOMINATIVE, Case::Nominative, Link::Nothing)];

/// A message, cut around its verb.
#[derive(Clone, Copy)]
struct Sentence<'a> {
    head: &'a str,
    verb: Verb,
    /// The verb as typed.
    typed: &'a str,
    tail: &'a str,
}

/// Whether the word is one such as "Mum" or «жена».
pub fn is_relation(word: &str) -> bool {
    let word = Words::of(word);
    word.contain(KIN) || word.contain(SPOUSES)
}

/// Reads "remind Anna…" and "ask Anna to…". `None` if the message names nobody there, or is no request.
pub(crate) fn read(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    const MAX_WORDS_BEFORE_VERB: usize = 12;
    // «Диме напомнить в 19…»
    let is_fronted = |one: &Sentence| {
        family.mention(one.head, Case::Dative).is_some_and(|name| name.rest.trim().is_empty())
    };
    let reminding = sentences(text, &REMINDING)
        .next()
        .or_else(|| sentences(text, &[TO_REMIND]).find(is_fronted))
        .filter(|sentence| sentence.head.split_whitespace().count() < MAX_WORDS_BEFORE_VERB);
    let Some(sentence) = reminding else {
        return read_setting(text, family, moment)
            .or_else(|| read_asking(text, family, moment))
            .or_else(|| read_nudging(text, family, moment));
    };
    let address = sentence.address(family, moment).or_else(|| sentence.about_dependant(family))?;
    address.wording.is_request(moment, address.whom == Whom::Me).then_some(address)
}

/// "Set a reminder for Tom to…", «поставь Диме напоминание…».
fn read_setting(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    let text = COURTESY.skip(CAN_YOU.skip(text));
    let mut addresses = opening(text, &SETTING).filter_map(|one| one.address(family, moment));
    addresses.find(|address| address.whom != Whom::Me && address.wording.is_request(moment, false))
}

/// "Ask my wife to call the school at 10", «попроси мужа…». With no time, it is no reminder.
fn read_asking(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    let asked = CAN_YOU.after(text);
    let text = COURTESY.skip(asked.unwrap_or(text));
    let sentence = opening(text, &ASKING).next()?;
    let mention = family.mention(sentence.tail, sentence.verb.case)?;
    // "Get Jake to piano at 5" is a lift.
    let has_verb = || {
        let action = TO.skip(without_padding(split_time(without_padding(mention.rest), moment).1));
        Words::of(action).each().next().is_some_and(is_chore_verb)
    };
    let is_errand = !mention.kind.is_group()
        && link(mention.rest, moment) >= sentence.verb.needs
        && (!GET.is(sentence.typed) || has_verb())
        && (asked.is_some() || !text.ends_with('?'));
    let address = sentence.address(family, moment).filter(|address| address.whom != Whom::Me)?;
    let reading = address.wording.read(moment, false);
    let is_timed = !matches!(&reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
    (is_errand && is_timed && !reading.subject().is_empty()).then_some(address)
}

fn read_nudging(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    let asked = CAN_YOU.after(text);
    let sentence = opening(COURTESY.skip(asked.unwrap_or(text)), &NUDGING).next()?;
    let mention = family.mention(sentence.tail, sentence.verb.case)?;
    let (time, rest) = split_time(without_padding(mention.rest), moment);
    // In "tell Tom tomorrow is fine" the time opens the news.
    let is_for_later = time.contains(char::is_numeric) && link(rest, moment) >= Link::About;
    (is_for_later && (asked.is_some() || !text.ends_with('?'))).then_some(())?;
    sentence.address(family, moment).filter(|address| address.whom != Whom::Me)
}

/// Whom each verb in the message addresses. It is what a model's choice of addressee is held to.
pub fn addressed_in(text: &str, family: &Family, moment: Moment) -> Vec<Whom> {
    const MAX_VERBS: usize = 20;
    let verbs = [&REMINDING[..], &SETTING, &ASKING, &NUDGING, &LETTING].concat();
    let addresses = sentences(text, &verbs).take(MAX_VERBS).map(|one| one.address(family, moment));
    addresses.flatten().map(|address| address.whom).collect()
}

fn sentences<'a>(text: &'a str, verbs: &[Verb]) -> impl Iterator<Item = Sentence<'a>> {
    let starts = text
        .char_indices()
        .filter(|(at, c)| c.is_alphabetic() && !text[..*at].ends_with(char::is_alphanumeric));
    starts.flat_map(move |(at, _)| {
        let (head, rest) = text.split_at(at);
        opening(rest, verbs).map(move |sentence| Sentence { head, ..sentence })
    })
}

/// One for each of the verbs that `text` opens with.
fn opening<'a>(text: &'a str, verbs: &[Verb]) -> impl Iterator<Item = Sentence<'a>> {
    verbs.iter().filter_map(move |&verb| {
        let tail = verb.words.strip(text)?;
        let typed = &text[..text.len() - tail.len()];
        Some(Sentence { head: "", verb, typed, tail: without_padding(tail) })
    })
}
