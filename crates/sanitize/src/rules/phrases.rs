//! Secrets told in a sentence, typed or spoken: a label, perhaps what it opens, then the value.

mod compound;

use std::ops::Range;

use super::Spans;
use super::vocabulary::*;
use crate::looks;
use crate::text::{
    ahead, bare_word, behind, fold, is_in_word, is_space, last_words, leading, quotation,
};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "my wifi password is ⟦{lower:6}2⟧, thanks",
    "Password: ⟦x{lower:7}x⟧ ",
    "the password for the guest network is \"⟦{lower:4} {lower:4}⟧\"",
    "пароль от вайфая ⟦{lower:6}{digit:3}⟧ запомни",
    "ПАРОЛЬ ОТ ПОЧТЫ — «⟦два слова⟧»",
    "пин-код ⟦{digit:4}⟧ ",
    "CVV: ⟦{digit:3}⟧ ",
    "токен: ⟦{lower:8}7{alnum:8}⟧ ",
    "my API key is ⟦{lower:3}4{alnum:500}⟧ ",
];

/// The most words between a label and its value.
const MAX_WORDS: usize = 8;
const MAX_LABEL_BYTES: usize = 18;
/// So many more labels with no space among them are a list of names, and no value.
const LABELS_IN_LIST: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Password,
    Pass,
    Pin,
    Token,
    Key,
}

impl Label {
    fn named(word: &str) -> Option<Self> {
        match word {
            PASS => Some(Self::Pass),
            _ if PASSWORD.has(word) => Some(Self::Password),
            _ if PIN.has(word) => Some(Self::Pin),
            _ if TOKEN.has(word) => Some(Self::Token),
            _ => KEY.has(word).then_some(Self::Key),
        }
    }
}

/// What stands just before a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// The label itself.
    Label,
    /// "for", «от», "room": the word names what the password opens.
    Naming,
    /// Some other word.
    Word,
    /// "to", «на».
    Towards,
    /// "will", which only "be" may follow.
    Future,
    /// "is", «это», a dash.
    Copula,
    Colon,
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut at = 0;
    while let Some(gap) = text[at..].find(is_in_word) {
        let start = at + gap;
        // The `n` of an escaped line break is no part of the word.
        let start =
            start + usize::from(text[..start].ends_with('\\') && text[start..].starts_with('n'));
        at = start + leading(&text[start..], is_in_word).len();
        if let Some(value) = Phrase::at(text, start..at).and_then(Phrase::value) {
            at = value.end;
            spans.push(value);
        }
    }
}

/// A label, and the reading of the words after it.
struct Phrase<'a> {
    text: &'a str,
    at: usize,
    label: Label,
    lead: Lead,
    is_russian: bool,
    starts_line: bool,
    /// "Change the password": only what looks like a password counts, never a plain word.
    is_topic: bool,
    is_door: bool,
    /// "Login/password": the value has two halves.
    has_login: bool,
}

/// A word, less the punctuation around it.
struct Word<'a> {
    span: Range<usize>,
    text: &'a str,
    folded: String,
    /// The punctuation that ended it.
    tail: &'a str,
}

impl<'a> Phrase<'a> {
    fn at(text: &'a str, word: Range<usize>) -> Option<Self> {
        if word.len() > MAX_LABEL_BYTES {
            return None;
        }
        let name = fold(&text[word.clone()]);
        let label = Label::named(&name).filter(|_| !opens_list(ahead(text, word.end)))?;
        // Markdown's emphasis and the second half of «пин-код» belong to the label.
        let suffix = leading(ahead(text, word.end), |c| c.is_alphabetic() || c == '-' || c == '*');
        let is_compound = FILLERS.has(&fold(suffix.trim_matches(['-', '*']).trim_end_matches('а')));
        let at =
            word.end + if is_compound { suffix.len() } else { leading(suffix, |c| c == '*').len() };
        let before = behind(text, word.start);
        let is_apart = text[at..].starts_with(|c: char| c.is_whitespace() || ":,—–".contains(c))
            || text[at..].starts_with("- ")
            || text[at..].starts_with("'s ")
            || label == Label::Pin && text[at..].starts_with(['-', '=']);
        let has_login =
            matches!(label, Label::Password | Label::Pass) && compound::names_login(before);
        if !is_apart || before.ends_with(['/', ':']) && !before.contains(' ') && !has_login {
            return None;
        }
        let earlier: Vec<_> = last_words(before).take(4).collect();
        let is_qualified = earlier.first().is_some_and(|word| KEY_KINDS.has(word));
        Some(Self {
            text,
            at,
            label: if label == Label::Key && is_qualified { Label::Token } else { label },
            lead: Lead::Label,
            is_russian: !name.is_ascii(),
            starts_line: earlier.is_empty(),
            is_topic: earlier.iter().any(|word| ACTIONS.has(word)),
            is_door: earlier.iter().take(2).any(|word| DOORS.has(word)),
            has_login,
        })
    }

    fn value(mut self) -> Option<Range<usize>> {
        for _ in 0..MAX_WORDS {
            let is_on_new_line = self.skip_punctuation();
            if let Some(inside) = quotation(self.text, self.at) {
                if self.takes_quotation(&self.text[inside.clone()]) && !is_on_new_line {
                    return Some(inside);
                }
                self.at = self.text.ceil_char_boundary(inside.end + 1);
                self.lead = Lead::Word;
                continue;
            }
            let word = self.word_at(self.at)?;
            let opens_hint = word.text.starts_with('<') && !looks::password(word.text);
            if opens_hint || looks::placeholder(word.text) && !OWNERS.has(&word.folded) {
                return None;
            }
            if let Some(password) = self.after_login(&word) {
                return (!looks::placeholder(&self.text[password.clone()])).then_some(password);
            }
            // On a later line, only a word that stands alone can be the value.
            if is_on_new_line {
                let is_value = self.ends_line(&word) && self.is_value(&word);
                return is_value.then(|| self.whole(&word));
            }
            if let Some(words) = self.spelt_digits(&word).or_else(|| self.word_with_number(&word)) {
                return Some(words);
            }
            if self.is_value(&word) && !self.names_the_lock(&word) {
                return Some(self.whole(&word));
            }
            self.lead = self.lead_after(&word)?;
            self.is_door |= DOORS.has(&word.folded);
            self.at = word.span.end;
        }
        None
    }

    /// Moves to the next word, noting a colon or a dash. Tells whether a line ended on the way.
    fn skip_punctuation(&mut self) -> bool {
        let near = ahead(self.text, self.at);
        let gap = leading(near, |c| c.is_whitespace() || ":=,—–-*".contains(c));
        if gap.contains([':', '=']) {
            self.lead = Lead::Colon;
        } else if gap.contains(['—', '–', '-']) {
            self.lead = Lead::Copula;
        }
        self.at += gap.len();
        gap.contains('\n')
    }

    fn word_at(&self, start: usize) -> Option<Word<'a>> {
        let raw = bare_word(ahead(self.text, start));
        let text = trim_punctuation(raw);
        (!text.is_empty()).then(|| Word {
            span: start..start + text.len(),
            text,
            folded: fold(text.trim_end_matches('!')).replace('’', "'"),
            tail: &raw[text.len()..],
        })
    }

    fn word_after(&self, word: &Word) -> Option<Word<'a>> {
        let end = word.span.end + word.tail.len();
        self.word_at(end + leading(ahead(self.text, end), is_space).len())
    }

    /// The word to its very end, even where that is out of reach.
    fn whole(&self, word: &Word) -> Range<usize> {
        let start = word.span.start;
        start..start + trim_punctuation(bare_word(&self.text[start..])).len()
    }

    fn ends_line(&self, word: &Word) -> bool {
        !word.tail.contains(':') && self.word_after(word).is_none()
    }

    fn ends_clause(&self, word: &Word) -> bool {
        !word.tail.is_empty()
            || self.word_after(word).is_none_or(|next| CONJUNCTIONS.has(&next.folded))
    }

    /// In «пароль от сети Home5G: X», what looks like a password is the network's name.
    fn names_the_lock(&self, word: &Word) -> bool {
        let is_followed = || match self.word_after(word) {
            Some(next)
                if COPULAS.has(&next.folded) || !next.text.contains(char::is_alphanumeric) =>
            {
                self.word_after(&next).is_some_and(|value| looks::password(value.text))
            }
            Some(_) => word.tail.contains(':'),
            None => false,
        };
        matches!(self.lead, Lead::Word | Lead::Towards) && is_followed()
    }

    /// What `word`, which is not the value, makes of the next word. `None` if no value can follow.
    fn lead_after(&self, word: &Word) -> Option<Lead> {
        let is_announced = matches!(self.lead, Lead::Copula | Lead::Colon);
        match word.folded.as_str() {
            _ if word.tail.contains(['.', '?', ';']) || word.text.ends_with('!') => None,
            // The same label again takes over from here.
            word if Label::named(leading(word, char::is_alphanumeric)) == Some(self.label) => None,
            word if COPULAS.has(word) => Some(Lead::Copula),
            word if FILLERS.has(word) => Some(self.lead),
            word if self.lead == Lead::Future => (word == "be").then_some(Lead::Copula),
            word if FUTURE.has(word) && !is_announced => Some(Lead::Future),
            word if TOWARDS.has(word) => Some(Lead::Towards),
            word if is_announced || TURNS.has(word) => None,
            word if PLACES.has(word) => (!self.is_topic).then_some(Lead::Naming),
            word if OWNERS.has(word) || NUMBERED.has(word) => Some(Lead::Naming),
            "the" | "my" | "our" => Some(Lead::Naming),
            _ => Some(Lead::Word),
        }
    }

    fn takes_quotation(&self, inside: &str) -> bool {
        let is_placed = matches!(self.lead, Lead::Label | Lead::Copula | Lead::Colon)
            || self.lead != Lead::Naming
                && (self.is_topic == (self.lead == Lead::Towards) || looks::password(inside));
        let fits = match self.label {
            Label::Password => true,
            Label::Pin => looks::digits(inside) && !self.is_door,
            Label::Token | Label::Pass => looks::password(inside) || looks::generated(inside),
            Label::Key => looks::generated(inside),
        };
        is_placed && fits && !looks::placeholder(inside)
    }

    fn is_value(&self, word: &Word) -> bool {
        let is_number = looks::digits(word.text);
        if matches!(self.lead, Lead::Naming | Lead::Future)
            || is_number && (self.is_door || self.is_quantity(word))
            || REMARKS.has(&word.folded)
        {
            return false;
        }
        let is_announced = matches!(self.lead, Lead::Copula | Lead::Colon);
        let is_near = is_announced || self.lead == Lead::Label;
        match self.label {
            Label::Password => looks::password(word.text) || self.is_plain_value(word),
            Label::Pass => is_near && !is_number && looks::password(word.text),
            Label::Pin => is_number && (3..=12).contains(&word.text.len()),
            Label::Token => {
                let is_field = self.starts_line
                    && self.lead == Lead::Colon
                    && word.text.is_ascii()
                    && self.ends_line(word);
                is_announced && looks::password(word.text)
                    || is_field && self.is_plain_value(word)
                    || (is_near || self.lead == Lead::Word)
                        && looks::generated(word.text)
                        && !looks::address(word.text)
                    || self.lead == Lead::Label
                        && word.text.len() >= 10
                        && !is_number
                        && looks::password(word.text)
            }
            Label::Key => is_near && looks::generated(word.text) && !self.follows("public"),
        }
    }

    fn follows(&self, word: &str) -> bool {
        last_words(behind(self.text, self.at)).take(4).any(|earlier| earlier == word)
    }

    /// A year in "change the password on …" or in «на 2027 год», rather than a password of digits.
    fn is_quantity(&self, word: &Word) -> bool {
        let is_year = word.text.len() == 4 && word.text.starts_with("20");
        let has_unit = || self.word_after(word).is_some_and(|next| looks::UNITS.has(&next.folded));
        is_year && self.lead != Lead::Colon && (self.is_topic || has_unit())
    }

    /// Whether a word that could be any word is the password, going by where it stands.
    fn is_plain_value(&self, word: &Word) -> bool {
        let folded = word.folded.as_str();
        let is_grammar = [TURNS, PLACES, FILLERS, OWNERS, TOWARDS, COPULAS, FUTURE]
            .iter()
            .any(|list| list.has(folded));
        let is_word = word.text.contains(char::is_alphabetic)
            && !word.text.starts_with(|c: char| c.is_ascii_digit());
        if self.is_topic
            || is_grammar
            || word.tail.contains(['?', ':'])
            || word.text.contains("://")
        {
            return false;
        }
        let describes = ["ed", "ing", "ly", "ble", "less", "ful", "ous"]
            .iter()
            .any(|end| folded.ends_with(end));
        match self.lead {
            Lead::Colon => {
                is_word || self.ends_line(word) && word.text.contains(char::is_alphanumeric)
            }
            Lead::Copula => {
                is_word && (looks::mixed_case(word.text) || !describes && self.ends_clause(word))
            }
            // A Latin word that ends a Russian sentence is there to be typed.
            Lead::Label | Lead::Word => {
                self.is_russian
                    && folded.len() >= 5
                    && word.text.bytes().all(|byte| byte.is_ascii_lowercase())
                    && self.ends_clause(word)
            }
            Lead::Naming | Lead::Towards | Lead::Future => false,
        }
    }
}

/// Reading on from each label of such a list would go over the same long word again and again.
fn opens_list(text: &str) -> bool {
    let pieces = text.split_inclusive(|c| !is_in_word(c));
    let glued = pieces.take_while(|piece| !piece.ends_with(char::is_whitespace));
    let mut labels = glued.filter_map(|piece| Label::named(&fold(leading(piece, is_in_word))));
    labels.nth(LABELS_IN_LIST - 1).is_some()
}

/// Drops a sentence's punctuation, but not `!`, which passwords often end with.
fn trim_punctuation(word: &str) -> &str {
    let word = word.trim_end_matches(['.', ',', ';', ':', '?', ')', '»', '”', '\'', '…', '`']);
    word.strip_suffix("**").unwrap_or(word)
}
