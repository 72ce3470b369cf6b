//! Tells the name of a thing from talk, for rules that read a message with no request in it.

use crate::{
    grammar::Cursor,
    lexicon::{Sense, notes},
    token::{Kind, tokenize},
};

/// Whether a word in `text` belongs to a sentence, such as "you", "was" or «почему», or the text
/// opens with something to do.
pub fn has_talk(text: &str) -> bool {
    let tokens = tokenize(text);
    let is_talk = |at: usize| {
        notes::is_talk(&tokens[at].text)
            || Cursor::new(&tokens, at).sees(&[Sense::AskWord, Sense::Not])
    };
    tokens
        .first()
        .is_some_and(|first| (tokens.len() > 1 || first.is_russian()) && notes::is_errand(first))
        || (0..tokens.len()).any(is_talk)
}

/// Whether `text` opens with something to do: "call the bank", «погладить форму».
pub fn is_errand(text: &str) -> bool {
    text.split_whitespace()
        .next()
        .is_some_and(|word| tokenize(word).first().is_some_and(notes::is_errand))
}

/// Whether the words name a thing and say nothing about it, going by word lists and endings.
pub fn is_label(text: &str) -> bool {
    let tokens = tokenize(text);
    let words: Vec<_> = tokens.iter().filter(|token| token.kind == Kind::Word).collect();
    !has_talk(text) && notes::is_label(&words)
}

/// Whether a word in lower case is listed as a sentence's verb, or ends as one does.
pub fn may_be_verb(word: &str) -> bool {
    notes::is_verb(word)
}
