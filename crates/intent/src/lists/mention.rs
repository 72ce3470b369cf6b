//! Finds the words that name a list: "to my packing list", «из списка фильмов».

use std::ops::Range;

use memory::goods;
use words::{Phrases, Words};

use super::{
    WhichList,
    naming::{self, MAX_WORDS_IN_NAME},
    tokens::{self, Gap, QUOTES, Token, is_among, is_mistyped},
    verbs::Verb,
};
use crate::lexicon::*;

const DETERMINERS: [Phrases; 5] =
    [LIST_DETERMINER, LIST_INDEFINITE, LIST_MINE, LIST_OURS, LIST_NEW];
/// "Add Schindler's List to the film list" has two words that may be the list.
const MAX_CANDIDATES: usize = 3;
/// "For the".
const MAX_WORDS_BEFORE_NAME: usize = 2;

/// The preposition before the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    None,
    /// "To", "on", «в».
    Into,
    /// «В списке».
    Inside,
    From,
}

#[derive(Clone)]
pub(super) struct Mention<'a> {
    pub(super) before: &'a str,
    pub(super) link: Link,
    pub(super) which: WhichList,
    pub(super) after: &'a str,
    /// A colon, a dash or a new line comes before `after`.
    pub(super) is_heading: bool,
    /// "My", "our".
    pub(super) is_owned: bool,
    pub(super) is_indefinite: bool,
    pub(super) is_new: bool,
    pub(super) is_plural: bool,
    /// "A list of…", which may also ask for one to be thought up.
    pub(super) is_described: bool,
}

/// A quick test that most messages fail.
pub(super) fn may_be_in(text: &str) -> bool {
    let words = Words::of(text);
    (words.each().any(is_noun) || words.contain(LIST_BARE_NAME)) && !words.contain(LIST_NO_NOUN)
}

pub(super) fn is_noun(word: &str) -> bool {
    is_among(word, LIST_NOUN) || is_among(word, LIST_OWN_NAME) || is_mistyped(word, LIST_NOUN)
}

impl<'a> Mention<'a> {
    /// `text` follows the `verb`. A mention with a preposition is preferred to an earlier one without.
    pub(super) fn find(text: &'a str, verb: Option<Verb>) -> Option<Self> {
        let tokens = tokens::of(text);
        let sentence = Sentence { text, tokens: &tokens, verb };
        let nouns =
            (0..tokens.len()).filter(|at| !tokens[*at].is_quoted && is_noun(&tokens[*at].word));
        let nouns = Vec::from_iter(nouns.take(MAX_CANDIDATES));
        if nouns.is_empty() {
            return sentence.bare_name();
        }
        let linked =
            nouns.iter().find(|noun| sentence.opening(sentence.name_start(**noun)).1 != Link::None);
        let noun = *linked.or(nouns.first())?;
        let own = if tokens[noun].is(LIST_OWN_NAME) { noun + 1 } else { noun };
        sentence.around(sentence.name_start(noun)..own, noun + 1)
    }
}

struct Sentence<'a, 't> {
    text: &'a str,
    tokens: &'t [Token],
    verb: Option<Verb>,
}

impl<'a> Sentence<'a, '_> {
    /// "Add milk to the groceries".
    fn bare_name(&self) -> Option<Mention<'a>> {
        matches!(self.verb, None | Some(Verb::Add | Verb::Remove | Verb::Take | Verb::Tick))
            .then_some(())?;
        let names = (1..self.tokens.len())
            .filter_map(|at| Some((at, LIST_BARE_NAME.strip(self.from(at))?)));
        names.take(MAX_CANDIDATES).find_map(|(at, rest)| {
            let end = self.first_in(rest);
            let mention = self.around(at..end, end)?;
            let is_last = mention.before.is_empty() || mention.after.is_empty();
            (mention.link != Link::None && is_last && !self.text.contains(['$', '£', '€']))
                .then_some(mention)
        })
    }

    /// `name` is what stands before the noun, and `end` is past the noun.
    fn around(&self, name: Range<usize>, end: usize) -> Option<Mention<'a>> {
        let (start, link, determiners) = self.opening(name.start);
        let has = |words| self.tokens[determiners.clone()].iter().any(|token| token.is(words));
        let noun = &self.tokens[end - 1];
        let link = if link == Link::Into && noun.is(LIST_LOCATIVE) { Link::Inside } else { link };
        let mut words = self.words(name.clone());
        let awaits_entries = start == 0 && link != Link::None && self.verb != Some(Verb::Show);
        let to_buy = LIST_THINGS_TO_BUY.strip(self.from(end)).filter(|_| name.is_empty());
        let tail = match to_buy {
            Some(rest) => end..self.first_in(rest),
            None if naming::is_shopping(&words.join(" ")) => end..end,
            None => self.name_after(end, !name.is_empty(), awaits_entries, has(LIST_NEW)),
        };
        words.extend(self.words(tail.clone()));
        let which = match to_buy {
            Some(_) => WhichList::Shopping,
            None => naming::which(&words, has(LIST_OURS))?,
        };
        let after = self.text[self.tokens[tail.end - 1].end..].trim_start_matches(QUOTES);
        let is_vague =
            words.iter().all(|word| is_among(word, LIST_THINGS) || is_among(word, LIST_FOR));
        let is_heading = self.tokens.get(tail.end).is_some_and(|next| next.gap == Gap::Colon);
        if is_vague && !is_heading && Words::of(after).contain(LIST_FOREIGN_TAIL) {
            return None;
        }
        let is_gap = |c: char| c.is_whitespace() || ",:;.?!—–".contains(c);
        Some(Mention {
            before: self.text[..self.tokens[start].start].trim_end_matches(is_gap),
            link,
            which,
            after: after.trim_start_matches(is_gap),
            is_heading,
            is_owned: has(LIST_MINE) || has(LIST_OURS),
            is_indefinite: has(LIST_INDEFINITE),
            is_new: has(LIST_NEW),
            is_plural: noun.is(LIST_PLURAL),
            is_described: name.is_empty() && !tail.is_empty() && self.tokens[end].is(LIST_FOR),
        })
    }

    /// Where the words that name the list before its noun begin.
    fn name_start(&self, noun: usize) -> usize {
        let mut start = noun;
        while noun - start < MAX_WORDS_IN_NAME
            && let Some(word) = self.preceding(start)
        {
            let is_name = match () {
                () if self.is_determiner(start - 1) => false,
                () if !word.word.is_ascii() => naming::is_adjective(&word.word),
                // The "to" of "add it to watch list" is the preposition.
                () if word.is(LIST_TO) && self.tokens[start].is(LIST_PURPOSE) => {
                    self.preceding(start - 1).is_none_or(|before| {
                        self.is_determiner(start - 2)
                            || [LIST_INTO, LIST_FROM, LIST_THINGS]
                                .into_iter()
                                .any(|words| before.is(words))
                            || naming::usual(&before.word).is_some()
                    })
                }
                () => ![LIST_INTO, LIST_FROM, LIST_FOR, LIST_NO_NAME]
                    .into_iter()
                    .any(|words| word.is(words)),
            };
            if !is_name {
                break;
            }
            start -= 1;
        }
        start
    }

    /// Where the mention begins, its preposition, and the determiners before the name at `name`.
    fn opening(&self, name: usize) -> (usize, Link, Range<usize>) {
        let mut start = name;
        while name - start < MAX_WORDS_IN_NAME
            && self.preceding(start).is_some()
            && self.is_determiner(start - 1)
        {
            start -= 1;
        }
        let two = start.checked_sub(2).map(|first| self.words(first..start).join(" "));
        let (length, link) = match self.preceding(start) {
            Some(_) if two.is_some_and(|two| is_among(&two, LIST_FROM)) => (2, Link::From),
            Some(word) if word.is(LIST_FROM) => (1, Link::From),
            Some(word) if word.is(LIST_INTO) => (1, Link::Into),
            Some(word) if start == 1 && word.is(LIST_FOR) => (1, Link::Into),
            _ => (0, Link::None),
        };
        (start - length, link, start..name)
    }

    /// The words after the noun that name the list. An empty range at `start` if there are none.
    fn name_after(
        &self,
        start: usize,
        has_name: bool,
        awaits_entries: bool,
        is_new: bool,
    ) -> Range<usize> {
        let none = start..start;
        let Some(first) = self.tokens.get(start) else { return none };
        if let Some(rest) = LIST_CALLED.strip(self.from(start)) {
            let name = self.first_in(rest);
            return name..self.name_end(name);
        }
        let is_made = is_new || self.verb == Some(Verb::Create);
        if first.is_quoted && first.gap == Gap::Space && !has_name {
            let end =
                start + self.tokens[start..].iter().take_while(|token| token.is_quoted).count();
            return if awaits_entries && end == self.tokens.len() { none } else { start..end };
        }
        let end = self.name_end(start);
        let is_linked = first.is(LIST_FOR);
        let stands_alone = !first.word.is_ascii()
            || is_made
            || (self.verb == Some(Verb::Remove) && !awaits_entries);
        // "New list: packing" names one, while "list: milk" fills one.
        let is_joined = first.gap == Gap::Space || (is_made && end == self.tokens.len());
        let head = (start..end).find(|at| {
            ![LIST_FOR, LIST_THINGS, LIST_DETERMINER]
                .into_iter()
                .any(|words| self.tokens[*at].is(words))
        });
        let is_things = || (start..end).any(|at| self.tokens[at].is(LIST_THINGS));
        if !is_joined || !(is_linked || (stands_alone && !has_name)) {
            return none;
        }
        let Some(head) = head else { return if is_things() { start..end } else { none } };
        let word = &self.tokens[head].word;
        let is_headed = self.tokens.get(end).is_some_and(|next| next.gap == Gap::Colon);
        let is_usual = naming::usual(word).is_some() || is_among(word, LIST_FOREIGN);
        match () {
            () if naming::is_shopping(word) => start..head + 1,
            () if is_headed || (is_made && !awaits_entries) => start..end,
            () if head == start && !is_usual && goods::is_known(word) && !word.is_ascii() => none,
            () if !awaits_entries => start..end,
            () if let Some(rest) = LIST_LONG_NAME.strip(self.from(head)) => {
                start..self.first_in(rest)
            }
            // With no colon before the entries, the name is as short as it can be.
            () if self
                .tokens
                .get(head + 1)
                .is_some_and(|next| LIST_BARE_NAME.is(&format!("{word} {}", next.word))) =>
            {
                start..head + 2
            }
            () if is_usual || self.tokens[head - 1].is(LIST_FOR) => start..head + 1,
            () if is_things() => start..head,
            () if word.ends_with("ов") && head + 1 < self.tokens.len() => start..head + 1,
            () => none,
        }
    }

    /// Past the last word of a name that begins at `start`.
    fn name_end(&self, start: usize) -> usize {
        let goes_on = |at: &usize| {
            let token = &self.tokens[*at];
            (*at == start || token.gap == Gap::Space)
                && (token.is_quoted || !token.is(LIST_NO_NAME))
        };
        let most = self.tokens.len().min(start + MAX_WORDS_IN_NAME + MAX_WORDS_BEFORE_NAME);
        start + (start..most).take_while(goes_on).count()
    }

    /// The word before the one at `at`, unless a mark parts them.
    fn preceding(&self, at: usize) -> Option<&Token> {
        self.tokens.get(at.checked_sub(1)?).filter(|_| self.tokens[at].gap == Gap::Space)
    }

    fn is_determiner(&self, at: usize) -> bool {
        DETERMINERS.into_iter().any(|words| self.tokens[at].is(words))
            && LIST_NEW_IN_NAME.strip(self.from(at)).is_none()
    }

    fn words(&self, range: Range<usize>) -> Vec<&str> {
        self.tokens[range].iter().map(|token| token.word.as_str()).collect()
    }

    fn from(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.start..])
    }

    /// The first token of `rest`, which ends the text.
    fn first_in(&self, rest: &str) -> usize {
        self.tokens.partition_point(|token| token.start < self.text.len() - rest.len())
    }
}
