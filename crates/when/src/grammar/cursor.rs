//! A position among tokens, and the moves that every parser is built from.

use crate::{
    lexicon::Sense,
    token::{Kind, Token},
};

/// Takes the value out of the longest phrase at the cursor that has the given sense.
macro_rules! take {
    ($cursor:expr, $sense:ident) => {
        $cursor.take(|sense| match sense {
            $crate::lexicon::Sense::$sense(value) => Some(value),
            _ => None,
        })
    };
}
pub(crate) use take;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    tokens: &'a [Token],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(tokens: &'a [Token], at: usize) -> Self {
        Self { tokens, at }
    }

    /// A cursor that sees only the next `count` tokens.
    pub(crate) fn up_to(&self, count: usize) -> Self {
        Self { tokens: &self.tokens[..self.tokens.len().min(self.at + count)], at: self.at }
    }

    pub(crate) fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    pub(crate) fn previous(&self) -> Option<&'a Token> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    /// The last `count` tokens before the cursor, or as many as there are.
    pub(crate) fn behind(&self, count: usize) -> &'a [Token] {
        self.tokens.get(self.at.saturating_sub(count)..self.at).unwrap_or_default()
    }

    /// Whether the token before the cursor begins a phrase with one of these senses.
    pub(crate) fn follows(&self, wanted: &[Sense]) -> bool {
        self.previous().is_some_and(|word| word.means(|sense| wanted.contains(&sense)))
    }

    pub(crate) fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub(crate) fn is_glued(&self) -> bool {
        self.peek().is_some_and(|token| token.glued)
    }

    /// Whether the words around here are Russian, which changes how some numbers read.
    pub(crate) fn in_russian(&self) -> bool {
        const NEARBY: usize = 8;
        self.tokens
            .iter()
            .skip(self.at.saturating_sub(NEARBY))
            .take(2 * NEARBY)
            .any(Token::is_russian)
    }

    /// Whether "2027-03-05" or "2027-03-05T" ends here.
    pub(crate) fn follows_iso_date(&self) -> bool {
        let before = &self.tokens[..self.at];
        let date = if self.previous().is_some_and(|word| word.text == "t") {
            &before[..self.at - 1]
        } else {
            before
        };
        matches!(date, [.., year, a, _, b, _] if year.text.len() == 4 && a.text == "-" && b.text == "-")
    }

    /// Runs `parse`, and steps back if it fails.
    pub(crate) fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let parsed = parse(&mut ahead)?;
        *self = ahead;
        Some(parsed)
    }

    /// Whether `parse` would succeed here.
    pub(crate) fn foresees<T>(&self, parse: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        parse(&mut self.clone()).is_some()
    }

    /// Steps over the longest phrase with a sense that `pick` accepts.
    pub(crate) fn take<T>(&mut self, pick: impl Fn(Sense) -> Option<T>) -> Option<T> {
        let (value, length) = self
            .peek()?
            .senses
            .iter()
            .filter(|(_, length)| self.at + length <= self.tokens.len())
            .find_map(|(sense, length)| Some((pick(*sense)?, length)))?;
        self.at += length;
        Some(value)
    }

    pub(crate) fn need(&mut self, wanted: Sense) -> Option<()> {
        self.take(|sense| (sense == wanted).then_some(()))
    }

    pub(crate) fn eat(&mut self, wanted: Sense) -> bool {
        self.need(wanted).is_some()
    }

    pub(crate) fn eat_any(&mut self, wanted: &[Sense]) -> bool {
        self.take(|sense| wanted.contains(&sense).then_some(())).is_some()
    }

    pub(crate) fn sees(&self, wanted: &[Sense]) -> bool {
        self.clone().eat_any(wanted)
    }

    /// Steps over one of the characters in `marks`.
    pub(crate) fn mark(&mut self, marks: &str) -> Option<char> {
        let Kind::Mark(mark) = self.peek()?.kind else { return None };
        marks.contains(mark).then(|| {
            self.at += 1;
            mark
        })
    }

    /// Steps over any punctuation or emoji.
    pub(crate) fn eat_mark(&mut self) -> bool {
        let found = self.peek().is_some_and(Token::is_mark);
        self.at += usize::from(found);
        found
    }

    /// Steps over a word that is written against the token before it.
    pub(crate) fn suffix(&mut self, word: &str) -> bool {
        let found = self.peek().is_some_and(|token| token.glued && token.text == word);
        self.at += usize::from(found);
        found
    }

    /// A number in digits, and how many they are.
    pub(crate) fn digits(&mut self) -> Option<(u32, usize)> {
        let token = self.peek()?;
        let Kind::Number(value) = token.kind else { return None };
        self.at += 1;
        Some((value, token.text.len()))
    }

    /// One of `marks` and then digits, with no spaces: the ":30" of "9:30".
    pub(crate) fn group(&mut self, marks: &str) -> Option<(u32, usize)> {
        self.attempt(|c| {
            c.is_glued().then_some(())?;
            c.mark(marks)?;
            c.is_glued().then_some(())?;
            c.digits()
        })
    }

    /// The next word could be what a number counts, or what a weekday describes.
    pub(crate) fn sees_noun(&self) -> bool {
        let is_unknown = |token: &Token| {
            let is_grammar = |sense| {
                !matches!(
                    sense,
                    Sense::Sessions
                        | Sense::Dose
                        | Sense::CourseNoun
                        | Sense::Course
                        | Sense::OfWeekday(_)
                        | Sense::OfDayOffset(_)
                        | Sense::OfPart(_)
                )
            };
            token.kind == Kind::Word && !token.means(is_grammar) && !token.is_infinitive()
        };
        self.sees(&[Sense::Counted, Sense::Times, Sense::Fact])
            || self.peek().is_some_and(is_unknown)
    }
}
