//! Reads whom a message asks to remind.
//!
//! A member who is mentioned is no addressee. A name addresses them only if it follows the verb, in
//! the case that the verb takes, and is set off from the subject. What fails that in a way that
//! leaves both readings open is a question, since a reminder that was read can't be taken back.

mod mentions;
pub(crate) mod passing_on;
#[cfg(test)]
mod tests;
mod wording;

use memory::facts::{household::Kin, sharing};
use when::{Doubt, Moment, Reading};
use words::{Phrases, Words};

use self::{
    mentions::{Case, Fit, Kind, Mention},
    wording::AroundVerb,
};
pub use self::{
    mentions::{Family, Members},
    wording::ErrandWording,
};
use crate::lexicon::*;

const INFINITIVE_ENDINGS: [&str; 6] = ["ть", "ти", "чь", "ться", "тись", "чься"];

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

/// What joins the name to the subject, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    /// "Remind Anna dentist"
    Nothing,
    /// "Remind Anna tomorrow dentist"
    Time,
    /// Punctuation, or the end of the message.
    Pause,
    About,
    That,
    /// Something to do.
    To,
}

/// Verbs that address a person alike.
#[derive(Clone, Copy)]
struct Verb {
    words: Phrases,
    case: Case,
    /// With a weaker link it may be a note to oneself: "ask Anna about the bins".
    needs: Link,
}

const REMINDING: [Verb; 2] = [
    Verb { words: REMIND, case: Case::English, needs: Link::Pause },
    Verb { words: REMIND_DATIVE, case: Case::Dative, needs: Link::Time },
];
const ASKING: [Verb; 2] = [
    Verb { words: ASK, case: Case::English, needs: Link::To },
    Verb { words: ASK_ACCUSATIVE, case: Case::Accusative, needs: Link::Time },
];
/// These ask for a reminder only if a model thinks so too.
const OTHER_VERBS: [Verb; 5] = [
    Verb { words: NUDGE, case: Case::English, needs: Link::Pause },
    Verb { words: TELL, case: Case::English, needs: Link::That },
    Verb { words: GET, case: Case::English, needs: Link::To },
    Verb { words: TELL_DATIVE, case: Case::Dative, needs: Link::About },
    Verb { words: LET_NOMINATIVE, case: Case::Nominative, needs: Link::Nothing },
];

/// A message, cut around its verb.
#[derive(Clone, Copy)]
struct Sentence<'a> {
    head: &'a str,
    verb: Verb,
    /// The verb as typed.
    typed: &'a str,
    tail: &'a str,
}

/// Whether the message has a verb that may address a member, so that reading it needs the family.
pub fn may_address_someone(text: &str) -> bool {
    sentences(text, &[REMINDING, ASKING, passing_on::VERBS].concat()).next().is_some()
}

/// Whether the word is one such as "Mum" or «жена».
pub fn is_relation(word: &str) -> bool {
    let word = Words::of(word);
    word.contain(KIN) || word.contain(SPOUSES)
}

/// Reads "remind Anna…" and "ask Anna to…". `None` if the message names nobody there, or is no request.
pub(crate) fn read(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    const MAX_WORDS_BEFORE_VERB: usize = 12;
    let reminding = sentences(text, &REMINDING)
        .next()
        .filter(|sentence| sentence.head.split_whitespace().count() < MAX_WORDS_BEFORE_VERB);
    let Some(sentence) = reminding else { return read_asking(text, family, moment) };
    let address = sentence.address(family, moment)?;
    address.wording.is_request(moment, address.whom == Whom::Me).then_some(address)
}

/// "Ask my wife to call the school at 10", «попроси мужа…». With no time, it is no reminder.
fn read_asking(text: &str, family: &Family, moment: Moment) -> Option<Address> {
    let text = COURTESY.skip(text);
    let sentence = sentences(text, &ASKING).next().filter(|sentence| sentence.head.is_empty())?;
    let mention = family.mention(sentence.tail, sentence.verb.case)?;
    let is_errand = matches!(mention.kind, Kind::Names | Kind::Partner)
        && link(mention.rest, moment) >= sentence.verb.needs
        && !text.ends_with('?');
    let address = sentence.address(family, moment).filter(|address| address.whom != Whom::Me)?;
    let reading = address.wording.read(moment, false);
    let is_timed = !matches!(&reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
    (is_errand && is_timed && !reading.subject().is_empty()).then_some(address)
}

/// Whom each verb in the message addresses. It is what a model's choice of addressee is held to.
pub fn addressed_in(text: &str, family: &Family, moment: Moment) -> Vec<Whom> {
    const MAX_VERBS: usize = 20;
    let verbs = [&REMINDING[..], &ASKING, &OTHER_VERBS].concat();
    let addresses = sentences(text, &verbs).take(MAX_VERBS).map(|one| one.address(family, moment));
    addresses.flatten().map(|address| address.whom).collect()
}

fn sentences<'a>(text: &'a str, verbs: &[Verb]) -> impl Iterator<Item = Sentence<'a>> {
    let starts = text
        .char_indices()
        .filter(|(at, c)| c.is_alphabetic() && !text[..*at].ends_with(char::is_alphanumeric));
    starts.flat_map(move |(at, _)| {
        let (head, rest) = text.split_at(at);
        verbs.iter().filter_map(move |&verb| {
            let tail = verb.words.strip(rest)?;
            let typed = &rest[..rest.len() - tail.len()];
            Some(Sentence { head, verb, typed, tail: without_padding(tail) })
        })
    })
}

impl Sentence<'_> {
    fn address(self, family: &Family, moment: Moment) -> Option<Address> {
        if family.others.is_empty() {
            return None;
        }
        let (time, mention) = match family.mention(self.tail, self.verb.case) {
            Some(mention) => ("", mention),
            None => {
                let (time, rest) = split_time(self.tail, moment);
                let mention = family.mention(rest, self.verb.case)?;
                (time, Some(mention).filter(|one| !one.kind.is_group())?)
            }
        };
        let for_them = AroundVerb::new(self.head, self.typed, &[time, mention.rest].join(" "));
        let reading = for_them.read(moment);
        let subject = Some(reading.subject()).filter(|_| reading != Reading::NotARequest);
        let subject = subject.unwrap_or(mention.rest);

        let is_country = self.tail.starts_with("US") && self.typed != "REMIND";
        let link = link(mention.rest, moment);
        // "Us" and "everyone" are seldom what a note to oneself starts with.
        let is_linked = link >= self.verb.needs
            || (mention.kind.is_group() && (link, self.verb.needs) == (Link::Time, Link::Pause));
        let doubts = [
            mention.fit,
            if self.is_own_plan() || !is_linked { Fit::Unclear } else { Fit::Addressed },
            match (is_country && mention.kind == Kind::Us, link) {
                (false, _) => Fit::Addressed,
                (true, Link::To) => Fit::Unclear,
                (true, _) => Fit::Mentioned,
            },
            self.fit_of_subject(subject, link, &mention),
            if self.turns_to_another(mention.rest, family, moment) {
                Fit::Unclear
            } else {
                Fit::Addressed
            },
        ];
        let mut fit = doubts.into_iter().max().unwrap_or(Fit::Unclear);
        // A parent, and a name that comes after the time, are as often a part of the subject.
        if mention.kind == Kind::Parent || (!time.is_empty() && mention.kind != Kind::Partner) {
            fit = if fit == Fit::Addressed { Fit::Unclear } else { Fit::Mentioned };
        }
        let reminds = REMINDING.iter().any(|verb| verb.words.is(self.typed));
        let for_me = match mention.kind {
            Kind::Us if !is_country => for_them.clone(),
            // The verb is then a part of the subject.
            kind if kind != Kind::Us && (self.is_own_plan() || !reminds) => {
                AroundVerb::new("", "", &[self.head, self.typed, " ", self.tail].concat())
            }
            _ => AroundVerb::new(self.head, self.typed, self.tail),
        };
        let wording = ErrandWording::typed(for_them, for_me);
        Some(Address { whom: whom(mention, fit, subject, family), wording })
    }

    /// "I need to remind Tom…" says what the speaker will do.
    fn is_own_plan(self) -> bool {
        let clause = self.head.rsplit([',', '.', ';', '!', '?', '\n']).next().unwrap_or_default();
        let clause = Words::of(clause);
        (clause.contain(OWN_PLAN)
            || clause.each().last().is_some_and(|last| INFINITIVE_MARK.is(last)))
            && !clause.contain(HANDING_OVER)
    }

    /// "…to feed the cat and me to buy her a necklace": the second half is not for the first addressee.
    fn turns_to_another(self, rest: &str, family: &Family, moment: Moment) -> bool {
        const MAX_JOINTS: usize = 8;
        let after_commas = rest.split([',', ';']).skip(1);
        let after_words = JOINING.splits(rest).map(|(_, next)| next);
        after_words.chain(after_commas).take(MAX_JOINTS).any(|next| {
            let next = JOINING_ANOTHER.skip(next.trim_start());
            let named = || family.mention(next, self.verb.case).map(|other| other.rest);
            ME.strip(next)
                .or_else(named)
                .is_some_and(|after| !matches!(link(after, moment), Link::Nothing | Link::Pause))
        })
    }

    /// Whether the subject makes the person what the reminder is about.
    fn fit_of_subject(self, subject: &str, link: Link, mention: &Mention) -> Fit {
        let words = Words::of(subject);
        let is_delicate = sharing::is_rather_about_them(subject);
        if self.verb.case == Case::Dative && mention.kind != Kind::Us {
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
}

fn whom(mention: Mention, mut fit: Fit, subject: &str, family: &Family) -> Whom {
    let Mention { kind, mut meanings, .. } = mention;
    if kind.is_group() {
        // "Sign Anna's card" may be for all but her.
        let named = family.named_in(subject);
        let is_about_one = meanings.iter().any(|members| !members.is_disjoint(&named));
        if is_about_one || may_not_be_for_all(subject) {
            fit = fit.max(Fit::Unclear);
        }
        if let [all] = &meanings[..]
            && is_about_one
        {
            meanings.insert(0, all - &named);
        }
    }
    let mut choices = Vec::new();
    for members in meanings {
        if members.iter().any(|member| *member != family.me) && !choices.contains(&members) {
            choices.push(members);
        }
    }
    match (fit, &choices[..]) {
        (Fit::Mentioned, _) | (_, []) => Whom::Me,
        (Fit::Addressed, [only]) => Whom::Sure(only.clone()),
        (Fit::Addressed, _) if kind == Kind::Us && family.us.is_none() => Whom::Us(choices),
        _ => Whom::OneOf(choices),
    }
}

/// Whether the subject may be kept from a member whom it doesn't name, or be for other people.
fn may_not_be_for_all(subject: &str) -> bool {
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

fn link(rest: &str, moment: Moment) -> Link {
    let (time, subject) = split_time(without_padding(rest), moment);
    let weak = if starts_with_pause(rest)
        || (!time.is_empty() && (time.ends_with([',', ':']) || starts_with_pause(subject)))
    {
        Link::Pause
    } else if time.is_empty() {
        Link::Nothing
    } else {
        Link::Time
    };
    connector(without_padding(rest)).or_else(|| connector(without_padding(subject))).unwrap_or(weak)
}

/// A hyphen with no space before it is no pause: "Anna-related".
fn starts_with_pause(text: &str) -> bool {
    let spaced = text.trim_start();
    spaced.is_empty()
        || spaced.starts_with([',', ':', ';', '.', '!', ')', '—', '–'])
        || text.starts_with(" -")
        || text.starts_with('\n')
}

/// Whether the words open as a subject does: "to call", "about the bins", «забрать».
pub(crate) fn opens_a_subject(text: &str) -> bool {
    matches!(connector(without_padding(text)), Some(Link::To | Link::About))
}

fn connector(text: &str) -> Option<Link> {
    let words = Words::of(text);
    let is_infinitive = words.each().find(|word| !NOT.is(word)).is_some_and(|word| {
        INFINITIVE_ENDINGS.iter().any(|ending| word.ends_with(ending)) && !word.ends_with("ость")
    });
    if words.start_with(DESTINATIONS) {
        return Some(Link::Nothing);
    }
    let links = [(TO, Link::To), (THAT, Link::That), (ABOUT, Link::About)];
    let found = links.into_iter().find(|(cues, _)| words.start_with(*cues));
    found.map(|(_, link)| link).or(is_infinitive.then_some(Link::To))
}

/// The time that `text` starts with, which may be empty, and the rest.
pub(crate) fn split_time(text: &str, moment: Moment) -> (&str, &str) {
    const MAX_WORDS_IN_TIME: usize = 14;
    let gaps = text.match_indices(char::is_whitespace).map(|(at, _)| at).chain([text.len()]);
    let is_time = |time: &str| {
        let words = Words::of(time);
        words.each().last().is_some_and(|last| !Words::of(last).are(JOINTS))
            && !words.contain(ME)
            && (when::is_only_time(time) || when::read_time(time, moment).is_some())
    };
    let end = gaps.take(MAX_WORDS_IN_TIME).filter(|at| is_time(&text[..*at])).last();
    text.split_at(end.unwrap_or(0))
}

/// Without the punctuation and courtesy that it starts with.
fn without_padding(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ",:;.!)-—–".contains(c));
    COURTESY.skip(text)
}
