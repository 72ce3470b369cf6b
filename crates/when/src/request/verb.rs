//! Finds the words that ask for a reminder, and tells them from talk about reminders.

use std::ops::Range;

use crate::{
    grammar::{Cursor, mention, take},
    lexicon::{Sense, Verb},
    token::{Kind, Token},
};

/// The longest set phrase that can stand before the verb, in tokens.
const MAX_PHRASE: usize = 6;

pub(super) struct Asking {
    pub verb: Verb,
    /// The verb with its courtesies: "could you please remind me".
    pub tokens: Range<usize>,
}

/// The request's verb, unless it is denied, asked about or meant for somebody else.
pub(super) fn find(tokens: &[Token]) -> Option<Asking> {
    let candidates = (0..tokens.len()).filter_map(|at| {
        let mut c = Cursor::new(tokens, at);
        take!(c, Verb).map(|verb| Asking { verb, tokens: at..c.at })
    });
    // In "tell me to set an alarm" the first wins, and in "don't forget to remind me" the plainest.
    let rank = |asking: &Asking| match asking.verb {
        Verb::Remind | Verb::Habitual if !is_about_forgetting(&tokens[asking.tokens.clone()]) => 0,
        Verb::Noun => 2,
        _ => 1,
    };
    // In "set a reminder for 5 and nag me" the nagging only says how.
    let says_how = |asking: &Asking| {
        let (before, rest) = tokens.split_at(asking.tokens.start);
        rest[0].means(|sense| matches!(sense, Sense::Nag | Sense::NagEvery))
            && before.last().is_some_and(|joint| joint.is_mark() || joint.text == "and")
    };
    let asking = candidates.min_by_key(|asking| (says_how(asking), rank(asking)))?;
    if is_for_another(tokens, &asking.tokens) { None } else { with_courtesies(tokens, asking) }
}

/// "Remind him", "remind Anna", "remind the kids".
fn is_for_another(tokens: &[Token], verb: &Range<usize>) -> bool {
    let mut c = Cursor::new(tokens, verb.end);
    let mut names_me =
        tokens[verb.clone()].iter().any(|word| ["me", "us", "i"].contains(&&*word.text));
    if c.sees(&[Sense::Somebody]) && !names_me {
        return true;
    }
    while c.sees(&[Sense::Me, Sense::Thanks]) {
        names_me |= c.sees(&[Sense::Me]);
        c.eat_any(&[Sense::Me, Sense::Thanks]);
    }
    tokens[verb.end - 1].text == "remind"
        && !names_me
        && (c.sees_noun()
            || c.foresees(|c| {
                let owned =
                    matches!(&*c.peek()?.text, "the" | "my" | "our" | "your" | "his" | "their");
                c.at += 1;
                (owned && c.sees_noun()).then_some(())
            }))
}

/// The verb with the courtesies around it. `None` if it is denied or asked about.
pub(super) fn with_courtesies(tokens: &[Token], asking: Asking) -> Option<Asking> {
    let Asking { verb, tokens: found } = asking;
    if !found.is_empty() && is_waved_off(tokens, &found) {
        return None;
    }
    let mut start = found.start;
    loop {
        let (polite, denied) = (
            phrase_before(tokens, start, &[Sense::Courtesy, Sense::Thanks, Sense::Filler]),
            phrase_before(tokens, start, &[Sense::Denial]),
        );
        match polite {
            _ if denied.is_some_and(|denied| polite.is_none_or(|polite| denied < polite)) => {
                return None;
            }
            Some(earlier) => start = earlier,
            None => break,
        }
    }
    let mut c = Cursor::new(tokens, found.end);
    while c.eat_any(&[Sense::Me, Sense::Thanks]) {}
    let mut head = Cursor::new(tokens, 0);
    while head.eat_mark() || head.eat(Sense::Filler) {}
    let is_question = head.at < start
        && head.sees(&[Sense::AskWord])
        && !head.sees(&[Sense::Vague])
        && !tokens[..start].iter().any(|token| matches!(token.kind, Kind::Mark(',' | '?' | '.')));
    (!is_question).then_some(Asking { verb, tokens: start..c.at })
}

/// Whether the verb's clause calls it needless: «не надо завтра напоминать», «напоминать не надо».
fn is_waved_off(tokens: &[Token], verb: &Range<usize>) -> bool {
    let ends_clause = |at: usize| {
        let token = &tokens[at];
        let is_in_number = tokens
            .get(at + 1)
            .is_some_and(|next| next.glued && matches!(next.kind, Kind::Number(_)));
        (token.is_mark() && !is_in_number)
            || ["but", "so", "and", "just", "а", "но", "и", "что", "просто", "лучше"]
                .contains(&&*token.text)
    };
    let needless = |at: usize| {
        let mut c = Cursor::new(tokens, at);
        c.eat(Sense::Needless).then_some(c.at)
    };
    let word = &tokens[verb.start];
    // An order stands on its own, as in "no need to hurry remind me at 5".
    let is_governed = word.is_infinitive()
        || word.text == "reminding"
        || tokens[..verb.start].last().is_some_and(|before| before.text == "to");
    let governs = |end: usize| {
        is_governed
            || end == verb.start
            || mention(tokens, end).is_some_and(|time| time.tokens.end == verb.start)
                && tokens[end - 1].text == "to"
    };
    let is_in_clause = |at: &usize| !ends_clause(*at) && !tokens[*at].is_infinitive();
    let before = (0..verb.start).rev().take_while(is_in_clause);
    let after = (verb.end..tokens.len()).take_while(|at| word.is_infinitive() && is_in_clause(at));
    before.filter_map(needless).any(governs)
        || after.filter_map(needless).any(|end| end == tokens.len() || ends_clause(end))
}

/// "Don't forget we have guests on Sunday" shares news, where "don't forget to call" asks.
pub(super) fn shares_news(tokens: &[Token], verb: &Range<usize>) -> bool {
    let mut c = Cursor::new(tokens, verb.end);
    c.mark(",");
    let opens_clause = c.peek().is_some_and(|word| {
        [
            "that", "we", "were", "i", "im", "you", "it's", "they", "he", "she", "there's", "что",
            "мы", "у",
        ]
        .contains(&&*word.text)
    });
    let words = &tokens[verb.clone()];
    let is_about_me = words.iter().any(|word| ["me", "lemme", "us", "i"].contains(&&*word.text));
    let is_order = |word: &Token| word.text == "forget" || word.text.starts_with("забудь");
    opens_clause && !c.sees(&[Sense::Need]) && !is_about_me && words.last().is_some_and(is_order)
}

fn is_about_forgetting(words: &[Token]) -> bool {
    words.iter().any(|word| {
        word.text.starts_with("забы") || word.text.starts_with("забу") || word.text == "forget"
    })
}

/// Where the longest phrase with one of `senses` that ends just before `end` begins.
pub(crate) fn phrase_before(tokens: &[Token], end: usize, senses: &[Sense]) -> Option<usize> {
    (end.saturating_sub(MAX_PHRASE)..end).find(|at| {
        tokens[*at]
            .senses
            .iter()
            .any(|(sense, length)| at + length == end && senses.contains(sense))
    })
}

/// «Напомни, что я говорил» asks to recall something. `timed` is whether a time was found.
pub(super) fn asks_to_recall(
    tokens: &[Token],
    after_verb: usize,
    timed: bool,
    subject_words: usize,
) -> bool {
    let mut c = Cursor::new(tokens, after_verb);
    while c.eat_mark()
        || (!c.sees(&[Sense::AskWord]) && c.eat_any(&[Sense::Thanks, Sense::Filler, Sense::Me]))
    {
    }
    if c.sees(&[Sense::Vague]) {
        return false;
    }
    if c.sees(&[Sense::AskWord]) {
        return true;
    }
    if c.peek().is_none_or(|word| word.text != "что") {
        return !timed
            && (c.sees(&[Sense::Fact])
                || (c.peek().is_some_and(|word| word.text == "of")
                    && c.eat(Sense::About)
                    && c.sees(&[Sense::Fact, Sense::The])));
    }
    let clause = &tokens[c.at + 1..];
    let has =
        |wanted| clause.iter().any(|token| token.senses.iter().any(|(sense, _)| *sense == wanted));
    let in_past = clause.iter().take(4).any(|word| {
        ["ал", "ил", "ел", "ала", "ила", "ела", "али", "или", "ели", "было"]
            .iter()
            .any(|end| word.text.ends_with(end))
    });
    let ends_asking = clause.last().is_some_and(|mark| mark.kind == Kind::Mark('?'));
    ends_asking
        || subject_words == 0
        || if has(Sense::Need) { !timed && subject_words < 2 } else { in_past || !timed }
}
