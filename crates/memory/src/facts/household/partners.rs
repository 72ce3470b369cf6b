//! "Just us": words at either end of a message that keep it between the partners.

use words::Words;

use crate::lexicon::*;

const MARKS: [char; 9] = [',', ':', ';', '.', '!', '-', '–', '—', '\n'];
/// No such words take more.
const MAX_WORDS: usize = 10;

/// A message with such words.
pub(crate) struct Aside<'a> {
    /// The message without them.
    pub(crate) rest: &'a str,
    /// The "Tom" of "just between Tom and me".
    pub(crate) name: Option<&'a str>,
}

/// The words themselves.
struct Marker<'a> {
    name: Option<&'a str>,
    /// "Between us" may also be said to the assistant, or be part of a sentence.
    is_loose: bool,
    after: &'a str,
}

impl<'a> Aside<'a> {
    pub(crate) fn of(text: &'a str) -> Option<Self> {
        Words::of(text).contain(PARTNERS_CUE).then_some(())?;
        let text = text.trim();
        let (marker, rest) = opening(text).or_else(|| closing(text))?;
        let is_confided = || {
            let words = Words::of(rest);
            [DELICATE, MEDICAL, PARTNER, SINGULAR].into_iter().any(|cues| words.contain(cues))
        };
        (rest.contains(char::is_alphanumeric) && !(marker.is_loose && is_confided()))
            .then_some(Self { rest, name: marker.name })
    }
}

fn opening(text: &str) -> Option<(Marker<'_>, &str)> {
    let marker = marker(text.trim_start_matches('('))?;
    let after = marker.after.trim_start_matches([' ', ')']);
    let rest = after.trim_start_matches(is_gap);
    let is_set_off = after.starts_with(MARKS) || marker.after.starts_with(')');
    let goes_on = PARTNERS_AND_OTHERS.strip(rest).is_some();
    ((is_set_off && !goes_on) || PARTNERS_BEFORE_REQUEST.strip(rest).is_some())
        .then_some((marker, rest))
}

fn closing(text: &str) -> Option<(Marker<'_>, &str)> {
    let gaps = text.rmatch_indices(char::is_whitespace).take(MAX_WORDS);
    let ends = gaps.map(|(at, _)| text.split_at(at)).filter_map(|(head, tail)| {
        let marker = marker(tail.trim_start().trim_start_matches('('))?;
        let is_last = marker.after.trim_matches(['.', '!', ')', ' ']).is_empty();
        is_last.then_some((marker, head, tail))
    });
    let (marker, head, tail) = ends.last()?;
    let is_set_off = head.ends_with(MARKS) || tail.starts_with('\n') || tail.contains('(');
    // "Tonight it's just us".
    let is_in_sentence = marker.is_loose || PARTNERS_IN_SENTENCE.before(head).is_some();
    (is_set_off || !is_in_sentence).then_some((marker, head.trim_end_matches(is_gap)))
}

fn marker(text: &str) -> Option<Marker<'_>> {
    let text = PARTNERS_LEAD_IN.skip(text);
    let plain = |after, is_loose| Marker { name: None, is_loose, after };
    named(text)
        .or_else(|| PARTNERS_ONLY.strip(text).map(|after| plain(after, false)))
        .or_else(|| PARTNERS_BETWEEN_US.strip(text).map(|after| plain(after, true)))
}

/// "Just between Tom and me", «только для нас с Димой».
fn named(text: &str) -> Option<Marker<'_>> {
    let me_first = PARTNERS_ME_AND.after(text);
    let text = PARTNERS_MY.skip(me_first.or_else(|| PARTNERS_BETWEEN.after(text))?);
    let (name, after) =
        text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let after = if me_first.is_some() { after } else { PARTNERS_AND_ME.strip(after)? };
    let is_someone = match super::Kin::of_word(name) {
        Some((kin, _)) => kin == super::Kin::Partner,
        None => !name.is_empty() && !KIN_NO_NAME.is(name) && !Words::of(name).contain(CHILDREN),
    };
    is_someone.then_some(Marker { name: Some(name), is_loose: false, after })
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || MARKS.contains(&c)
}
