//! A message cut into parts, each a phrase with its roles or a word with none.

use std::ops::Range;

use super::roles::{self, Role::*, Roles};
use crate::cutting::tidy;

pub(crate) const PADDING: Roles = Roles::of(&[Assistant, Hello, Thanks, Filler]);
pub(crate) const THING: Roles = Roles::of(&[Alarm, Reminder, Event, Task]);
pub(crate) const CONTAINER: Roles = Roles::of(&[Calendar, TaskList, ReminderList]);
pub(crate) const DETERMINER: Roles = Roles::of(&[Article, Mine, All, Next]);
pub(crate) const PREPOSITION: Roles = Roles::of(&[Onto, OutOf, Link]);
/// What may stand at the edge of a name without being a part of it.
pub(crate) const SMALL: Roles = Roles::of(&[
    Article, Mine, All, Next, Onto, OutOf, Off, Link, Filler, Thanks, Me, Pronoun, Glue, Added,
    Inverted, Entry, Time, Removed, On,
]);
/// How far from "timer" a bare length is its time, in parts.
const MAX_LABEL: usize = 5;
/// How far to look for a closing quote, in characters.
const MAX_QUOTE: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    roles: Roles,
    pub(crate) bytes: Range<usize>,
}

impl Part {
    pub(crate) fn is(&self, roles: impl Into<Roles>) -> bool {
        self.roles.meet(roles)
    }

    /// Whether the lexicon has nothing to say of it.
    pub(crate) fn is_plain(&self) -> bool {
        self.roles == Roles::default() || self.is(Plain)
    }
}

pub(crate) struct Sentence<'a> {
    pub(crate) text: &'a str,
    pub(crate) parts: Vec<Part>,
    /// The parts between the courtesy at the start and that at the end.
    pub(crate) core: Range<usize>,
}

impl<'a> Sentence<'a> {
    /// Time words are plain until [`Self::with_times`], which costs more.
    pub(crate) fn of(text: &'a str) -> Self {
        let (places, words) = split(text);
        let (mut parts, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let (roles, length) = roles::of_opening(&words[at..]).unwrap_or((Roles::default(), 1));
            parts.push(Part { roles, bytes: places[at].start..places[at + length - 1].end });
            at += length;
        }
        Self::new(text, parts)
    }

    fn new(text: &'a str, parts: Vec<Part>) -> Self {
        let mut sentence = Self { text, core: 0..parts.len(), parts };
        let start = sentence.skip(usize::from(sentence.opens_with_a_name()), PADDING | Wish);
        let is_kept = |at: &usize| !sentence.is(*at, Assistant | Thanks | Filler);
        sentence.core =
            start..(start..sentence.parts.len()).rfind(is_kept).map_or(start, |at| at + 1);
        sentence
    }

    /// Whether the first word is a name for the assistant that the lexicon doesn't have: "Jarvis,
    /// clear my calendar". Russian puts objects there, so only Latin letters count.
    fn opens_with_a_name(&self) -> bool {
        let is_word = self.parts.first().is_some_and(Part::is_plain)
            && self.words(0..1).chars().all(|c| c.is_ascii_alphabetic());
        let is_order = self.is(1, Add | Remove | Clear | Show | Move) && !self.is(1, Added | THING);
        is_word
            && ((self.is(1, Wish | Want | Asking) && !self.is(1, Me))
                || (self.is(1, Filler) && self.is(2, Add | Remove | Clear | Show | Move | Wish))
                || (self.is(1, Inverted)
                    && (self.is(1, Me) || self.is(2, Mine) || self.follows_mark(1)))
                || (is_order
                    && (self.follows_mark(1) || self.is(2, DETERMINER | Me | THING | CONTAINER))))
            && !when::is_errand(self.text)
            && !when::is_only_time(self.words(0..1))
    }

    /// The same, with each stretch of time words as one part.
    pub(crate) fn with_times(self) -> Self {
        let mut times = when::time_words(self.text).into_iter().peekable();
        let (mut parts, mut at) = (Vec::with_capacity(self.parts.len()), 0);
        while let Some(part) = self.parts.get(at) {
            while times.next_if(|time| time.bytes.end <= part.bytes.start).is_some() {}
            let time = times.next_if(|time| time.bytes.start <= part.bytes.start);
            let inside = time.as_ref().map_or(0, |time| {
                self.parts[at..].iter().take_while(|one| one.bytes.end <= time.bytes.end).count()
            });
            let end = at + inside;
            if time.is_some_and(|time| inside > 0 && self.says_when(at..end, time.is_faint)) {
                let bytes = part.bytes.start..self.parts[end - 1].bytes.end;
                parts.push(Part { roles: Time.into(), bytes });
                at = end;
            } else {
                parts.push(part.clone());
                at += 1;
            }
        }
        Self::new(self.text, parts)
    }

    /// Whether time words are no part of a name, as they are in "morning run" and "room 7".
    fn says_when(&self, place: Range<usize>, is_faint: bool) -> bool {
        // In "three alarms" the number counts them.
        let describes = self.is(place.end, THING | CONTAINER)
            && (!self.is(place.end, Plural)
                || when::time_of_day(self.words(place.clone())).is_none());
        let ends_phrase = self.parts.get(place.end).is_none_or(|next| !next.is_plain());
        let is_introduced = place.start > 0 && self.is(place.start - 1, Onto | Alarm);
        let is_length = || {
            self.find(place.start.saturating_sub(MAX_LABEL)..place.end + MAX_LABEL, Alarm).is_some()
                && when::read_minutes(self.words(place.clone())).is_some()
        };
        !is_faint || describes || (ends_phrase && is_introduced) || is_length()
    }

    pub(crate) fn is(&self, at: usize, roles: impl Into<Roles>) -> bool {
        self.parts.get(at).is_some_and(|part| part.is(roles))
    }

    /// The first part within `place` that has one of the roles.
    pub(crate) fn find(&self, mut place: Range<usize>, roles: impl Into<Roles>) -> Option<usize> {
        let roles = roles.into();
        place.find(|at| self.is(*at, roles))
    }

    pub(crate) fn has(&self, roles: impl Into<Roles>) -> bool {
        self.find(0..self.parts.len(), roles).is_some()
    }

    /// The first part from `at` on that has none of the roles, or is a container, as "my tasks" is.
    pub(crate) fn skip(&self, at: usize, roles: impl Into<Roles>) -> usize {
        let (roles, end) = (roles.into(), self.parts.len());
        (at..end).find(|at| !self.is(*at, roles) || self.is(*at, CONTAINER)).unwrap_or(end)
    }

    /// The parts as they were typed.
    pub(crate) fn words(&self, place: Range<usize>) -> &'a str {
        match self.parts.get(place) {
            Some([first, .., last]) => &self.text[first.bytes.start..last.bytes.end],
            Some([only]) => &self.text[only.bytes.clone()],
            _ => "",
        }
    }

    /// What stands between a part and the one before it.
    pub(crate) fn gap_before(&self, at: usize) -> &'a str {
        let before = at.checked_sub(1).and_then(|at| self.parts.get(at));
        let end = self.parts.get(at).map_or(self.text.len(), |part| part.bytes.start);
        &self.text[before.map_or(0, |part| part.bytes.end).min(end)..end]
    }

    pub(crate) fn follows_mark(&self, at: usize) -> bool {
        self.gap_before(at).contains([',', '.', ':', ';', '!', '?'])
    }

    pub(crate) fn is_russian(&self, at: usize) -> bool {
        !self.words(at..at + 1).starts_with(|c: char| c.is_ascii())
    }

    /// The core without the parts that are `taken`, and with the marks that belong to its words.
    pub(crate) fn without(&self, taken: &[Range<usize>]) -> String {
        let is_kept = |at: &usize| !taken.iter().any(|place| place.contains(at));
        let kept = Vec::from_iter(self.core.clone().filter(is_kept));
        let stretches = kept.chunk_by(|one, next| one + 1 == *next).map(|stretch| {
            let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
            let before = self.gap_before(first).rsplit(char::is_whitespace).next();
            let after = self.gap_before(last + 1).split([' ', ',', '?']).next();
            let before = before.unwrap_or_default().trim_start_matches([',', ':', '.', '-']);
            let after = after.unwrap_or_default().trim_end_matches([':', '.', '!', ';']);
            [before, self.words(first..last + 1), after].concat()
        });
        Vec::from_iter(stretches).join(" ")
    }

    /// The core from this part on.
    pub(crate) fn after(&self, start: usize) -> String {
        self.without(std::slice::from_ref(&(0..start)))
    }

    /// The text from the core on.
    pub(crate) fn unpadded(&self) -> &'a str {
        let start =
            self.parts.get(self.core.start).map_or(self.text.len(), |part| part.bytes.start);
        let opening = self.gap_before(self.core.start).rsplit([' ', ',', '\n']).next();
        self.text[start - opening.map_or(0, str::len)..].trim_start()
    }

    /// All its time words within `place`, with the words that make a bound of one.
    pub(crate) fn times(&self, place: Range<usize>) -> String {
        let times = place.filter(|at| self.is(*at, Time)).map(|at| {
            let is_bound = at > 0 && self.is(at - 1, Bound);
            tidy(self.words(at - usize::from(is_bound)..at + 1))
        });
        Vec::from_iter(times).join(" ")
    }
}

/// The place of each word, and its form in the lexicon. A quotation is one word, in no lexicon.
fn split(text: &str) -> (Vec<Range<usize>>, Vec<String>) {
    let (mut places, mut words, mut at) = (Vec::new(), Vec::new(), 0);
    let is_apostrophe = |c: char| matches!(c, '\'' | '’');
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, word) = if let Some(length) = quotation(rest) {
            (length, String::new())
        } else if first.is_alphanumeric() {
            let end = rest.find(|c: char| !c.is_alphanumeric() && !is_apostrophe(c));
            let word = &rest[..end.unwrap_or(rest.len())];
            let letters = word.chars().filter(|c| !is_apostrophe(*c)).flat_map(char::to_lowercase);
            (word.len(), letters.map(|c| if c == 'ё' { 'е' } else { c }).collect())
        } else {
            at += first.len_utf8();
            continue;
        };
        places.push(at..at + length);
        words.push(word);
        at += length;
    }
    (places, words)
}

fn quotation(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let closer = match chars.next()?.1 {
        '"' => '"',
        '\'' => '\'',
        '«' => '»',
        '“' => '”',
        _ => return None,
    };
    let mut ends =
        chars.take(MAX_QUOTE).filter(|(_, c)| *c == closer).map(|(at, c)| at + c.len_utf8());
    ends.find(|end| !text[*end..].starts_with(char::is_alphanumeric))
}
