//! What is left of a message once the request and its times are taken out.

use std::ops::Range;

use super::verb::phrase_before;
use crate::{
    grammar::Cursor,
    lexicon::Sense,
    token::{Kind, Token},
};

/// Punctuation that means nothing at the edge of a subject.
const LOOSE_MARKS: &str = ",.:;!?-/…";

/// The stretches of tokens outside `taken`, without loose punctuation at their edges.
pub(crate) fn remainder(tokens: &[Token], taken: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut taken = taken.to_vec();
    taken.sort_by_key(|range| range.start);
    taken.push(tokens.len()..tokens.len());
    let mut from = 0;
    let mut stretches = Vec::new();
    for range in taken {
        stretches.push(trimmed(tokens, from..range.start.max(from), &[], &[]));
        from = from.max(range.end);
    }
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

/// The subject: the remainder, less fillers and the "to" or «про» that introduces it.
pub(crate) fn subject(tokens: &[Token], taken: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut kept: Vec<Range<usize>> = Vec::new();
    for stretch in remainder(tokens, taken) {
        let mut stretch = trimmed(
            tokens,
            stretch,
            &[Sense::Thanks, Sense::Filler, Sense::And],
            &[Sense::Thanks, Sense::And],
        );
        if kept.is_empty() {
            let mut c = Cursor::new(&tokens[..stretch.end], stretch.start);
            for introduction in
                [&[Sense::Me][..], &[Sense::That, Sense::About, Sense::InOrderTo], &[Sense::Need]]
            {
                if !(introduction == [Sense::Me] && c.sees(&[Sense::Need]))
                    && c.eat_any(introduction)
                {
                    c.mark(",:");
                }
            }
            stretch.start = c.at;
        }
        let mut c = Cursor::new(&tokens[..stretch.end], stretch.start);
        c.eat(Sense::About);
        c.eat(Sense::It);
        if !c.is_done()
            && !tokens[stretch.clone()]
                .iter()
                .all(|token| matches!(token.kind, Kind::Mark('(' | ')' | '"' | '«' | '»')))
        {
            kept.push(stretch);
        }
    }
    kept
}

/// The sign of "-18", which is no loose dash.
fn sees_minus(mut c: Cursor) -> bool {
    !c.is_glued() && c.mark("-").is_some() && c.is_glued() && c.digits().is_some()
}

fn trimmed(
    tokens: &[Token],
    mut range: Range<usize>,
    leading: &[Sense],
    trailing: &[Sense],
) -> Range<usize> {
    let mut c = Cursor::new(&tokens[..range.end], range.start);
    while !sees_minus(c)
        && (c.mark(LOOSE_MARKS).is_some() || c.mark(")").is_some() || c.eat_any(leading))
    {}
    range.start = c.at.min(range.end);
    while !range.is_empty() {
        let is_loose = matches!(tokens[range.end - 1].kind, Kind::Mark(mark) if LOOSE_MARKS.contains(mark) || mark == '(');
        match phrase_before(tokens, range.end, trailing) {
            _ if is_loose => range.end -= 1,
            Some(start) => range.end = start.max(range.start),
            None => break,
        }
    }
    range
}

/// The stretches as the user wrote them, but with plain spaces, so that a search for the words finds them.
pub(crate) fn words(text: &str, tokens: &[Token], stretches: &[Range<usize>]) -> String {
    let written = |stretch: &Range<usize>| {
        let stretch = tokens.get(stretch.clone())?;
        text.get(stretch.first()?.bytes.start..stretch.last()?.bytes.end)
    };
    stretches
        .iter()
        .filter_map(written)
        .collect::<Vec<_>>()
        .join(" ")
        .replace(['\u{a0}', '\u{202f}'], " ")
}
