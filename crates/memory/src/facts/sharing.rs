//! Decides what is shared with the rest of the family, for every entrance. It does no I/O.
//!
//! A thing is shared if the person said so, if it is, read whole, one of the everyday shapes in the
//! `.txt` files, or if the family has it already. Delicate words veto all three. A wrong "personal"
//! costs a tap on Share, while a wrong "family" can't be taken back.
//!
//! Each function takes the words that would be stored and the person's own [`Message`]. A model may
//! have chosen the words, so they count only as far as the message bears them out.

pub(crate) mod forms;
pub(crate) mod grammar;
#[cfg(test)]
mod tests;

use people::{Person, Whose};
use words::Words;

use self::{
    forms::Word,
    grammar::{finds, opens, reads},
};
use super::{
    household::{Aside, Dependant, introduced},
    stated_routines,
};
use crate::{
    lexicon::{
        CHILDREN, DELICATE, DENIAL, ELSEWHERE, FOR_TWO, INTIMATE_GOODS, KIN_CALLED, KINSHIP,
        MEDICAL, NOT_A_HABIT, PARTNER, PRESENTS, SECRETS, SINGULAR, THAT, US, is_among,
    },
    names::{are_forms_of_one_word, has_name, is_usual_name, mentions_name},
};

/// The whole message that a thing came from, and where it was said.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    /// Empty if the request came from a program rather than a person.
    pub text: &'a str,
    /// The rest of the family.
    pub others: &'a [Person],
    /// Those whom the whole family knows of.
    pub dependants: &'a [Dependant],
    /// It was said to the bot in a group, which counts as asking to share it. No model reads
    /// personal memory there.
    pub in_group: bool,
}

impl Message<'_> {
    /// The words of `text`, with the names of dependants marked. A name that a member has too is
    /// taken for the member's.
    fn words(self, text: &str) -> Vec<Word> {
        let mut words = forms::words(text);
        for word in &mut words {
            let named = self.dependants.iter().find(|one| one.is_called(&word.text));
            let is_member =
                || self.others.iter().any(|other| mentions_name(&word.text, &other.name));
            word.kin = named.filter(|_| !is_member()).map(|one| one.kin);
        }
        words
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Shared,
    NoGround,
    /// It has delicate words, so it stays personal even if there is a ground to share it.
    Vetoed,
}

impl Verdict {
    fn of(has_ground: bool, is_vetoed: bool) -> Self {
        match (has_ground, is_vetoed) {
            (_, true) => Self::Vetoed,
            (true, false) => Self::Shared,
            (false, false) => Self::NoGround,
        }
    }

    pub fn whose(self) -> Whose {
        if self == Self::Shared { Whose::Family } else { Whose::Own }
    }
}

/// Whether to share a fact. The statement must be a run of the message's own words, and the grammar
/// must account for the rest of the message too.
pub fn fact(statement: &str, message: Message) -> Verdict {
    let (stated, said) = (message.words(statement), message.words(message.text));
    let Some(after) = following(&stated, &said) else { return Verdict::NoGround };
    let is_asked_for = after_request_to_share(message.text)
        .is_some_and(|rest| Words::of(rest).as_str() == Words::of(statement).as_str());
    let said_so = is_asked_for
        || reads("family_memory", after)
        || (message.in_group && !Words::of(statement).contain(SINGULAR));
    let is_everyday = reads("everyday_facts", &stated)
        && (reads("everyday_facts", &said) || stated_routines(message.text).contains(&statement));
    let is_introduction =
        is_everyday_introduction(statement) && is_everyday_introduction(message.text);
    Verdict::of(said_so || is_everyday || is_introduction, is_delicate(message.text))
}

/// A parent or a sibling may be the speaker's own concern, unless they are "ours".
fn is_everyday_introduction(text: &str) -> bool {
    let (all, words) = (introduced(text), Words::of(text));
    // The "zara" of "my daughter zara is 7" is a name only by its place.
    let is_name = |one: &Dependant| {
        text.contains(one.name.as_str()) || is_usual_name(&one.name) || words.contain(KIN_CALLED)
    };
    !all.is_empty()
        && all.iter().all(is_name)
        && (all.iter().all(|one| one.kin.is_child() || one.kin.is_pet()) || words.contain(US))
}

/// Whether the text is, read whole, an everyday fact about one of the `dependants` that holds
/// beyond today: an allergy, a size, a school, a routine, a lesson or a pet's food.
pub fn is_lasting_fact(text: &str, dependants: &[Dependant]) -> bool {
    if !dependants.iter().any(|one| one.is_named_in(text, dependants)) {
        return false;
    }
    let words = Message { text, others: &[], dependants, in_group: false }.words(text);
    finds("lasting", &words)
        && reads("dependant_facts", &words)
        && !Words::of(text).contain(NOT_A_HABIT)
}

/// The rest of a text that opens with "for the family:" or the like.
pub fn after_request_to_share(text: &str) -> Option<&str> {
    const MAX_WORDS_IN_REQUEST: usize = 10;
    let gaps = text.match_indices(char::is_whitespace).take(MAX_WORDS_IN_REQUEST);
    let requests = gaps.map(|(at, _)| text.split_at(at)).filter(|(request, _)| {
        let words = forms::words(request);
        // «Для всех я в командировке» asks for nothing.
        let is_closed = request.ends_with([':', ',', '—', '–', '-'])
            || words.last().is_some_and(|last| is_among(THAT, &last.text));
        (is_closed || finds("family_memory", &words)) && reads("fact_said", &words)
    });
    requests.last().map(|(_, rest)| rest.trim_start())
}

/// The rest of a text that opens or closes with "just us" or the like.
///
/// "Between us" before something delicate or about oneself is a confidence, and gives `None`.
pub fn for_partners(text: &str) -> Option<&str> {
    Aside::of(text).map(|aside| aside.rest)
}

/// The "Tom" or "husband" of "just between Tom and me". Nothing may go to a partner who is not so called.
pub fn named_as_partner(text: &str) -> Option<&str> {
    Aside::of(text)?.name
}

/// Whether to share an event. Beside the title and the `details`, such as its place or a note, the
/// message may hold only the request, the time and the notices.
pub fn event(title: &str, details: &[&str], message: Message) -> Verdict {
    let (titled, said) = (message.words(title), message.words(message.text));
    let plain = without_last(&said, &forms::words(&details.join(" ")));
    let is_whole = reads("around_event", &without_once(&plain, &titled));
    let is_for_us = reads("event_for_us", &plain) && !is_another_us(&said, message);
    let said_so =
        (is_for_us || finds("on_our_calendar", &plain)) && !Words::of(message.text).contain(DENIAL);
    // The "at" lets a detail's first word count as a name.
    let is_plain =
        |detail: &&str| reads("everyday_detail", &message.words(&format!("at {detail}")));
    let is_everyday = (reads("everyday_event", &titled) || reads("our_trip", &plain))
        && details.iter().all(is_plain);
    // "My son was born on 2 June" gets a title with a word that it lacks.
    let mut worded = titled;
    if finds("birthday_said", &plain) {
        worded.retain(|word| !reads("birthday_word", std::slice::from_ref(word)));
    }
    let is_own = is_among_or_glue(&worded, &said)
        && details.iter().all(|detail| is_own_wording(detail, message.text));
    let has_ground = is_whole && is_own && (said_so || is_everyday);
    let is_for_fewer =
        !message.in_group && message.others.len() > 1 && Words::of(message.text).contain(FOR_TWO);
    Verdict::of(message.in_group || has_ground, is_for_fewer || is_delicate(message.text))
}

/// Whether "us" means people other than the family: «нас с Ириной», "team lunch for us".
fn is_another_us(said: &[Word], message: Message) -> bool {
    let is_with_strangers =
        finds("us_and_others", said) && !finds("us_and_children", said) && !names_a_member(message);
    is_with_strangers || names_other_people(message.text)
}

/// Whether to share each of the goods in `names`. `listed` are goods that have been on the family's
/// shopping list before.
pub fn purchases(names: &[&str], message: Message, listed: &[&str]) -> Vec<Verdict> {
    let (said, cues) = (message.words(message.text), Words::of(message.text));
    let said_so = reads("purchase_said", &without(&said, &forms::words(&names.join(" "))));
    // In "cake and candles for Irina" the cake is hers too.
    let is_for_someone =
        (0..said.len()).any(|at| opens("receiver", &said[at..]) && !opens("purpose", &said[at..]));
    let may_be_a_present =
        is_secret(message.text) || names_a_member(message) || cues.contain(PRESENTS);
    let listed: Vec<_> = listed.iter().map(|name| without_amounts(name)).collect();
    let verdict = |name: &&str| {
        let good = without_amounts(name);
        let was_listed = listed.iter().any(|old| {
            !old.is_empty() && without(old, &good).is_empty() && without(&good, old).is_empty()
        });
        let is_everyday = !is_for_someone && reads("purchase", &message.words(name));
        let has_ground =
            (said_so || is_everyday || was_listed) && is_own_wording(name, message.text);
        Verdict::of(
            message.in_group || has_ground,
            may_be_a_present || Words::of(name).contain(INTIMATE_GOODS),
        )
    };
    names.iter().map(verdict).collect()
}

/// The words after `part`, if it stands whole among `all`.
fn following<'a>(part: &[Word], all: &'a [Word]) -> Option<&'a [Word]> {
    let is_part = |run: &[Word]| run.iter().zip(part).all(|(one, other)| one.text == other.text);
    let at = all.windows(part.len().max(1)).position(is_part).filter(|_| !part.is_empty())?;
    Some(&all[at + part.len()..])
}

fn without(words: &[Word], taken: &[Word]) -> Vec<Word> {
    words.iter().filter(|word| !word.is_among(taken)).cloned().collect()
}

/// Each of the `taken` words accounts for one word, so that a second thing of the same name is left over.
fn without_once(words: &[Word], taken: &[Word]) -> Vec<Word> {
    let mut left = words.to_vec();
    for word in taken.chunks(1) {
        if let Some(at) = left.iter().position(|one| one.is_among(word)) {
            left.remove(at);
        }
    }
    left
}

/// Like [`without_once`], from the end, where details are said.
fn without_last(words: &[Word], taken: &[Word]) -> Vec<Word> {
    let backwards = Vec::from_iter(words.iter().rev().cloned());
    without_once(&backwards, taken).into_iter().rev().collect()
}

fn without_amounts(name: &str) -> Vec<Word> {
    let mut words = forms::words(name);
    words.retain(|word| !reads("amount", std::slice::from_ref(word)));
    words
}

/// Whether `text` has no word that `said` lacks, articles and prepositions aside. A model has read
/// personal memory, so it may pass on only what the person has just said.
pub fn is_own_wording(text: &str, said: &str) -> bool {
    is_among_or_glue(&forms::words(text), &forms::words(said))
}

fn is_among_or_glue(words: &[Word], said: &[Word]) -> bool {
    without(words, said).chunks(1).all(|word| reads("glue", word))
}

/// Whether it has a word that vetoes the sharing of a fact or an event.
pub fn is_delicate(text: &str) -> bool {
    let words = Words::of(text);
    [SECRETS, DELICATE, MEDICAL].into_iter().any(|cues| words.contain(cues))
}

/// Whether it names a partner, or anyone else in the family.
fn names_a_member(message: Message) -> bool {
    let words = Words::of(message.text);
    words.contain(PARTNER) || message.others.iter().any(|other| has_name(&words, &other.name))
}

/// Whether a text has a word such as "husband".
pub fn names_a_partner(text: &str) -> bool {
    Words::of(text).contain(PARTNER)
}

/// Whether a text speaks of a gift, a surprise or a secret.
pub fn is_secret(text: &str) -> bool {
    Words::of(text).contain(SECRETS)
}

/// Whether a reminder that names a partner may be about them rather than for them: «напомни жене
/// купить цветы».
pub fn is_rather_about_them(subject: &str) -> bool {
    let words = Words::of(subject);
    [SECRETS, PRESENTS, INTIMATE_GOODS, DELICATE].into_iter().any(|cues| words.contain(cues))
}

/// Whether "everyone" in a text may be people other than the family.
pub fn names_other_people(text: &str) -> bool {
    Words::of(text).contain(ELSEWHERE)
}

/// Whether each longer word of `text` is loosely in `source`: enough to find a thing by its name.
pub fn is_drawn_from(text: &str, source: &str) -> bool {
    let source = Words::of(source);
    let is_said = |word: &str| source.each().any(|said| are_forms_of_one_word(word, said));
    Words::of(text).each().all(|word| {
        is_said(word) || (word.chars().count() <= 3 && word.chars().all(char::is_alphabetic))
    })
}

/// Whether the family learns nothing from this name that the fact's own words don't tell it.
pub(super) fn may_show(name: &str, fact: &Words) -> bool {
    Words::of(name).each().all(|word| {
        has_name(fact, word) || Words::of(word).contain(CHILDREN) || Words::of(word).are(KINSHIP)
    })
}
