//! Reads a whole message as a request for a reminder.

pub(crate) mod bounds;
mod choose;
pub(crate) mod course;
pub(crate) mod leftover;
pub(crate) mod nag;
mod note;
mod parts;
pub(crate) mod runs;
pub(crate) mod subject;
mod verb;

use std::ops::Range;

use self::{choose::Rival, nag::Nagging, runs::touches, subject::words, verb::Asking};
pub use self::{nag::nag_pace, parts::read_parts};
use crate::{
    AmbiguousDate, Doubt, Draft, Moment, Question, Reading, Request,
    date_order::DateOrder,
    grammar::{self, Cursor, Mention},
    lexicon::{Sense, Verb},
    resolve::{self, Resolved, Unsure, resolve},
    spec::{Day, Dial, Piece, Slot, fills},
    token::{Token, tokenize, tokenize_asked, tokenize_with},
};

/// A message that names more times than this is a timetable, and no single reminder.
pub(crate) const MAX_MENTIONS: usize = 40;

/// Reads `text` as a request for a reminder, sent at `moment`.
pub fn read(text: &str, moment: Moment) -> Reading {
    let text = without_emphasis(text);
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let found = verb::find(&tokens);
    let mentions = grammar::mentions(&tokens, found.as_ref().map_or(&(0..0), |verb| &verb.tokens));
    read_tokens(text, &tokens, found, mentions, moment)
}

/// Whether some verb in `text` asks for a reminder. Without one, only a terse note is a request.
pub fn has_request_verb(text: &str) -> bool {
    verb::find(&tokenize(without_emphasis(text))).is_some()
}

/// Reads the words on either side of `verb` as a request for a reminder, whatever that verb is and
/// whomever it addressed. The verb may be empty.
pub fn read_around(before: &str, verb: &str, after: &str, moment: Moment) -> Reading {
    let text = [before, verb, after].join(" ");
    let tokens = tokenize_asked(&text, DateOrder::at(moment));
    let token_at = |byte: usize| tokens.partition_point(|token| token.bytes.start < byte);
    let place = token_at(before.len())..token_at(before.len() + 1 + verb.len());
    let is_habitual = |word: &Token| word.means(|sense| sense == Sense::Verb(Verb::Habitual));
    let verb =
        if tokens[place.clone()].iter().any(is_habitual) { Verb::Habitual } else { Verb::Remind };
    let Some(asking) = verb::with_courtesies(&tokens, Asking { verb, tokens: place }) else {
        return Reading::NotARequest;
    };
    let mentions = grammar::mentions(&tokens, &asking.tokens);
    read_tokens(&text, &tokens, Some(asking), mentions, moment)
}

/// Reads a subject and its time, with no verb among the `tokens`.
pub(crate) fn read_subject(
    text: &str,
    tokens: &[Token],
    mentions: Vec<Mention>,
    moment: Moment,
) -> Reading {
    read_tokens(text, tokens, Some(Asking { verb: Verb::Remind, tokens: 0..0 }), mentions, moment)
}

/// With no verb `found`, only a terse note is a request.
fn read_tokens(
    text: &str,
    tokens: &[Token],
    found: Option<Asking>,
    mut mentions: Vec<Mention>,
    moment: Moment,
) -> Reading {
    let is_verbless = found.is_none();
    let asking = found.unwrap_or(Asking { verb: Verb::Remind, tokens: 0..0 });
    if is_verbless {
        note::start_timer(tokens, &mut mentions);
        if !mentions.iter().any(note::is_plain_time) {
            return Reading::NotARequest;
        }
    }
    let overflow = mentions.get(MAX_MENTIONS).map(|mention| mention.tokens.clone());
    mentions.truncate(MAX_MENTIONS);
    let Nagging { tokens: nagging, pace } =
        Nagging::find(tokens, &mut mentions, &asking.tokens, false);
    let choice = choose::choose(tokens, mentions, &asking, &nagging);

    let verb = &asking.tokens;
    let beside_verb = |used: &Range<usize>| {
        touches(tokens, verb.end..used.start) || touches(tokens, used.end..verb.start)
    };
    let after_verb = choice
        .used
        .iter()
        .find(|used| touches(tokens, verb.end..used.start))
        .map_or(verb.end, |used| used.end);
    let mut taken = [&choice.used[..], &nagging].concat();
    taken.extend((asking.verb != Verb::Wake).then(|| verb.clone()));
    let unplaced = overflow.or(choice.unplaced.clone());
    let stretches = subject::subject(tokens, &taken);
    let telling = |at: &usize| {
        !Cursor::new(tokens, *at).sees(&[Sense::Pronoun, Sense::Me, Sense::For])
            && !tokens[*at].is_mark()
    };
    let subject_words = stretches.iter().cloned().flatten().filter(telling).count();
    let led_by_time =
        choice.used.iter().any(|used| used.end <= verb.start && touches(tokens, 0..used.start));
    let is_request = match asking.verb {
        _ if is_verbless => note::is_note(tokens, &stretches, &choice.used, &choice.pieces),
        Verb::Tell => {
            let mut c = Cursor::new(tokens, after_verb);
            c.mark(",");
            let says_what_to_do = c.sees(&[Sense::InOrderTo, Sense::That])
                || c.peek().is_some_and(Token::is_infinitive);
            !choice.used.is_empty()
                && (says_what_to_do
                    || choice.used.iter().any(beside_verb)
                        && !c.sees_noun()
                        && !c.sees(&[Sense::AskWord, Sense::Article, Sense::The]))
        }
        Verb::Noun => {
            (led_by_time || touches(tokens, 0..verb.start))
                && (!choice.used.is_empty()
                    || Cursor::new(tokens, verb.end).mark(":").is_some()
                    || Cursor::new(tokens, verb.end).sees(&[Sense::InOrderTo, Sense::About]))
        }
        _ => fills(&choice.pieces, &[Slot::Clock]) || !verb::shares_news(tokens, verb),
    };
    if !is_request
        || (!led_by_time
            && !is_verbless
            && verb::asks_to_recall(tokens, verb.end, !choice.used.is_empty(), subject_words))
    {
        return Reading::NotARequest;
    }

    let mut resolved = resolve(&choice.pieces, moment);
    if let Some(unplaced) = &unplaced {
        resolved = Err(Unsure::among(
            Doubt::Unplaced(words(text, tokens, std::slice::from_ref(unplaced))),
            resolve::options(resolved),
        ));
    } else if choice.lacks_time {
        resolved = Err(Unsure::among(Doubt::NoTime, resolve::options(resolved)));
    }
    if is_verbless && resolved.as_ref().is_err_and(|unsure| unsure.doubt != Doubt::AmOrPm) {
        return Reading::NotARequest;
    }
    if let Some(rival) = choice.rival.as_ref().filter(|_| unplaced.is_none()) {
        let its_words = words(text, tokens, std::slice::from_ref(&rival.tokens));
        resolved = with_rival(resolved, &choice.pieces, rival, its_words, moment);
    }
    let draft = Draft {
        subject: words(text, tokens, &stretches),
        pace,
        ambiguous_date: AmbiguousDate::among(tokens, moment),
        nag: !nagging.is_empty(),
        pieces: choice.pieces,
        ..Draft::default()
    };
    conclude(draft, resolved, &words(text, tokens, &choice.used), moment)
}

/// Turns what `chosen` came to into a choice, if the rival comes to something else that has not passed.
fn with_rival(
    resolved: Resolved,
    chosen: &[Piece],
    rival: &Rival,
    its_words: String,
    moment: Moment,
) -> Resolved {
    let other = resolve(&rival.pieces, moment);
    let has_passed = other.as_ref().is_err_and(|unsure| unsure.doubt == Doubt::Past);
    if has_passed || other.as_ref().ok() == resolved.as_ref().ok() {
        return resolved;
    }
    let options = [resolve::options(resolved), resolve::options(other)].concat();
    Err(Unsure::among(rival.doubt(chosen, its_words), options))
}

/// Pasted text can come wrapped in Markdown.
fn without_emphasis(text: &str) -> &str {
    let inside = |mark| {
        text.trim().strip_prefix(mark)?.strip_suffix(mark).filter(|rest| !rest.contains(mark))
    };
    ["**", "__", "*", "_", "`"].into_iter().find_map(inside).unwrap_or(text)
}

/// The request, or the question to ask about it. `time_words` are what the pieces came from.
pub(crate) fn conclude(
    mut draft: Draft,
    resolved: Resolved,
    time_words: &str,
    moment: Moment,
) -> Reading {
    let Unsure { mut doubt, mut options } = match resolved {
        Ok(mut schedules) => {
            let phrasing = draft.phrasing();
            schedules.extend(draft.kept);
            let Draft { subject, nag, pace, .. } = draft;
            return Reading::Request(Request { subject, schedules, nag, pace, phrasing });
        }
        Err(unsure) => unsure,
    };
    let misfit = doubt == Doubt::Unplaced(String::new());
    if misfit {
        doubt = Doubt::Unplaced(time_words.to_owned());
    }
    // The draft keeps only what an answer can build on, with "tomorrow" pinned to its date.
    let today = moment.today();
    draft.pieces.retain_mut(|piece| match piece {
        _ if piece.is_past() || (misfit && !matches!(piece.slot(), Slot::Day | Slot::Repeat)) => {
            false
        }
        Piece::Clock(clock) => clock.dial != Dial::Broken,
        Piece::Day(day) => {
            resolve::date(*day, today).filter(|date| *date >= today).is_some_and(|date| {
                if matches!(day, Day::Offset(_)) {
                    *day = Day::Exact(date);
                }
                true
            })
        }
        _ => true,
    });
    if options.is_empty() {
        options = resolve::suggestions(&draft.pieces, moment);
    }
    options.iter_mut().for_each(|option| option.extend(draft.kept.iter().cloned()));
    Reading::Ask(Question { subject: draft.subject.clone(), doubt, options, nag: draft.nag, draft })
}
