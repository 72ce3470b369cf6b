//! Parts a message into clauses, and tells what each does: states, asks, orders or only supposes.
//! It does no I/O.

use words::{Phrases, Words};

use crate::lexicon::{
    AVERSIONS, BREAKS_CLAUSE, BREAKS_INTO_QUESTION, CHAT_WORDS, DISOWNING, EMPTY_WORDS, FORMERLY,
    INTERJECTIONS, NEGATION, NO_DENIAL, OPENS_QUESTION, OPENS_SUBCLAUSE, PASSING, PLEASANTRIES,
    QUESTION_PARTICLE, QUOTING, REQUESTS, RETRACTING, SMALL_TALK, SUPPOSING, WITHOUT,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Stated,
    Asked,
    /// "Tell me a joke".
    Ordered,
    /// A condition, a wish, or words that are not the speaker's own.
    Supposed,
}

pub(crate) struct Clause<'a> {
    pub(crate) text: &'a str,
    pub(crate) words: Words,
    pub(crate) mood: Mood,
}

impl Clause<'_> {
    /// How many of its words are neither small talk nor about the passing moment.
    pub(crate) fn substance(&self) -> usize {
        let idle = [EMPTY_WORDS, SMALL_TALK, PLEASANTRIES, CHAT_WORDS, PASSING, INTERJECTIONS];
        self.words.each().filter(|word| !idle.into_iter().any(|words| words.is(word))).count()
    }
}

/// A full stop inside a figure ends nothing.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let ends = |(at, c): &(usize, char)| match c {
            '.' | '!' | '?' => rest[at + 1..].starts_with(char::is_whitespace),
            _ => *c == '\n',
        };
        let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at + 1);
        let sentence;
        (sentence, rest) = rest.split_at(end);
        (!sentence.is_empty()).then_some(sentence.trim())
    })
}

pub(crate) fn of(text: &str) -> Vec<Clause<'_>> {
    by_sentence(text).into_iter().flatten().collect()
}

pub(crate) fn by_sentence(text: &str) -> Vec<Vec<Clause<'_>>> {
    let mut all = Vec::from_iter(sentences(text).map(of_sentence));
    // "I'm a millionaire. Just kidding."
    for at in 1..all.len() {
        let opening = all[at].first().map(|first| Words::of(without_lead_in(first.text)));
        if opening.is_some_and(|opening| opening.are(RETRACTING)) {
            all[at - 1].iter_mut().for_each(|clause| clause.mood = Mood::Supposed);
        }
    }
    all
}

fn of_sentence(sentence: &str) -> Vec<Clause<'_>> {
    let has_mark =
        sentence.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '?').ends_with('?');
    let (mut clauses, mut is_borrowed) = (Vec::<Clause>::new(), false);
    for text in parts(sentence) {
        let (words, opening) = (Words::of(text), Words::of(without_lead_in(text)));
        let is_supposed = opening.start_with(SUPPOSING) || words.contain(DISOWNING);
        let mood = match () {
            () if is_supposed || is_borrowed => Mood::Supposed,
            () if opening.start_with(REQUESTS) => Mood::Ordered,
            () if opening.start_with(OPENS_SUBCLAUSE) && !has_mark => Mood::Stated,
            () if opening.start_with(OPENS_QUESTION) || words.contain(QUESTION_PARTICLE) => {
                Mood::Asked
            }
            () => Mood::Stated,
        };
        if let Some(last) = clauses.last_mut().filter(|_| opening.are(RETRACTING)) {
            last.mood = Mood::Supposed;
        }
        // "Suppose, …" and "translate this: …" reach to the end of the sentence.
        is_borrowed |= opening.are(SUPPOSING)
            || words.contain(DISOWNING)
            || text.ends_with(':') && words.contain(QUOTING);
        clauses.push(Clause { text, words, mood });
    }
    if has_mark
        && clauses.iter().all(|clause| matches!(clause.mood, Mood::Stated | Mood::Supposed))
        && let Some(last) = clauses.last_mut().filter(|last| last.mood == Mood::Stated)
    {
        last.mood = Mood::Asked;
    }
    clauses
}

/// Without "and", "well" and the like.
pub(crate) fn without_lead_in(text: &str) -> &str {
    let mut rest = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    while let Some(shorter) = INTERJECTIONS.after(rest).filter(|rest| !rest.is_empty()) {
        rest = shorter;
    }
    rest
}

fn parts(sentence: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in sentence.match_indices(' ') {
        let (before, after) = (&sentence[start..at], &sentence[at..]);
        let opens = |phrases: Phrases| phrases.strip(after).is_some();
        let is_break = before.ends_with([',', ';', ':'])
            || before.ends_with(['-', '–', '—']) && opens(OPENS_QUESTION)
            || (opens(BREAKS_CLAUSE) || opens(SUPPOSING) || opens(BREAKS_INTO_QUESTION))
                && !INTERJECTIONS.is(before);
        if is_break && before.contains(char::is_alphanumeric) {
            parts.push(before.trim());
            start = at;
        }
    }
    parts
        .extend(Some(sentence[start..].trim()).filter(|last| last.contains(char::is_alphanumeric)));
    parts
}

/// What a clause has that turns its meaning round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turns {
    /// "Not", "without", "used to".
    pub(crate) denials: usize,
    /// "Hate", "allergic", «не люблю».
    pub(crate) aversions: usize,
}

impl Turns {
    pub(crate) fn of(clause: &str) -> Self {
        let (words, mut turns) = (Words::of(clause), Self::default());
        let (mut rest, mut is_without) = (words.as_str(), false);
        while !rest.is_empty() {
            rest = if let Some(rest) = NO_DENIAL.after(rest) {
                rest
            } else if let Some(rest) = AVERSIONS.after(rest) {
                turns.aversions = 1;
                rest
            } else if let Some(rest) = WITHOUT.after(rest) {
                is_without = true;
                rest
            } else if let Some(rest) = NEGATION.after(rest).or(FORMERLY.after(rest)) {
                // «Никогда не» denies once.
                turns.denials = 1;
                rest
            } else {
                rest.split_once(' ').map_or("", |(_, rest)| rest)
            };
        }
        turns.denials += usize::from(is_without);
        turns
    }

    pub(crate) fn is_against(self) -> bool {
        (self.denials + self.aversions) % 2 == 1
    }
}
