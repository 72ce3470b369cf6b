//! A text's words, each with its place and the punctuation before it.

use words::{Phrases, Words};

/// A shorter word is too like other words to allow for a typo.
const MIN_CHARS_FOR_TYPO: usize = 6;
pub(super) const QUOTES: [char; 5] = ['"', '«', '»', '“', '”'];

pub(super) struct Token {
    /// In lower case, with no apostrophe or ё.
    pub(super) word: String,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) is_quoted: bool,
    pub(super) gap: Gap,
}

/// What parts a word from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Comma,
    /// A colon, a dash or a line's end, as after a heading.
    Colon,
}

pub(super) fn of(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut is_quoted, mut gap) = (false, Gap::Space);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let open = tokens.last_mut().filter(|token| token.end == at);
        let letters = c.to_lowercase().map(|c| if c == 'ё' { 'е' } else { c });
        match (c, open) {
            ('\'' | '’', Some(token)) => token.end = end,
            (_, Some(token)) if c.is_alphanumeric() => {
                token.word.extend(letters);
                token.end = end;
            }
            _ if c.is_alphanumeric() => {
                tokens.push(Token { word: letters.collect(), start: at, end, is_quoted, gap });
                gap = Gap::Space;
            }
            ('"', _) => is_quoted = !is_quoted,
            ('«' | '“', _) => is_quoted = true,
            ('»' | '”', _) => is_quoted = false,
            (':' | '\n' | '—' | '–', _) | ('-', None) => gap = Gap::Colon,
            (',' | ';' | '.' | '!' | '?', _) => gap = gap.max(Gap::Comma),
            _ => {}
        }
    }
    tokens
}

impl Token {
    pub(super) fn is(&self, phrases: Phrases) -> bool {
        is_among(&self.word, phrases)
    }
}

/// `word` is in a token's form.
pub(super) fn is_among(word: &str, phrases: Phrases) -> bool {
    phrases.each().any(|phrase| matches(word, phrase))
}

pub(super) fn matches(word: &str, phrase: &str) -> bool {
    phrase.strip_suffix('*').map_or(word == phrase, |stem| word.starts_with(stem))
}

/// As [`Phrases::before`], after a quick look at the last word, since every message is tried.
pub(crate) fn before_ending(text: &str, endings: Phrases) -> Option<&str> {
    let last = Words::of(text.rsplit([' ', ',']).next()?);
    endings.each().any(|ending| ending.ends_with(last.as_str())).then(|| endings.before(text))?
}

/// Whether it is a long word of the list with one slip. An added ending is none: "removed", «удалил».
pub(super) fn is_mistyped(word: &str, phrases: Phrases) -> bool {
    let length = word.chars().count();
    phrases.each().any(|phrase| {
        phrase.chars().next() == word.chars().next()
            && phrase.chars().count() >= MIN_CHARS_FOR_TYPO
            && phrase.chars().count().abs_diff(length) <= 1
            && !word.starts_with(phrase)
            && !word.ends_with('л')
            && strsim::osa_distance(word, phrase) == 1
    })
}
