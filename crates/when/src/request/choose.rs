//! Decides which times in a request are its schedule, and which belong to the subject.

use std::ops::Range;

use super::{
    bounds,
    course::{self, Course},
    leftover,
    runs::{Run, conflicts, runs, touches},
    verb::{Asking, phrase_before},
};
use crate::{
    Doubt,
    grammar::{Cursor, Hold, Mention, mention, take},
    lexicon::{Sense, Verb},
    spec::{Day, Piece, Slot, Span, Unit, Which, fills},
    token::{Kind, Token},
};

#[derive(Default)]
pub(super) struct Choice {
    pub pieces: Vec<Piece>,
    /// The tokens that the pieces came from.
    pub used: Vec<Range<usize>>,
    /// Words about time that found no place.
    pub unplaced: Option<Range<usize>>,
    pub rival: Option<Rival>,
    /// A course was asked for with no time of day.
    pub lacks_time: bool,
}

/// Another reading, in which words that were left to the subject say when to remind.
pub(super) struct Rival {
    pub pieces: Vec<Piece>,
    pub tokens: Range<usize>,
}

impl Rival {
    /// What to ask, given the rival's own `words`.
    pub(super) fn doubt(&self, chosen: &[Piece], words: String) -> Doubt {
        let adds = |slot| fills(&self.pieces, &[slot]) && !fills(chosen, &[slot]);
        let is_day = (adds(Slot::Day) || adds(Slot::Period)) && !adds(Slot::End);
        if is_day { Doubt::WhichDay } else { Doubt::Unplaced(words) }
    }
}

pub(super) fn choose(
    tokens: &[Token],
    mut mentions: Vec<Mention>,
    asking: &Asking,
    nagging: &[Range<usize>],
) -> Choice {
    let verb = &asking.tokens;
    // «Напоминай 5 числа, пока не оплачу» comes each month, and nags each time.
    let names_day_of_month = || {
        mentions
            .iter()
            .flat_map(|one| &one.pieces)
            .any(|piece| matches!(piece, Piece::Day(Day::Date(_, None))))
    };
    let is_habit = asking.verb == Verb::Habitual && (nagging.is_empty() || names_day_of_month());
    bounds::deadline_as_day(tokens, &mut mentions);
    let course = Course::find(tokens, &mut mentions, asking, is_habit);
    let repeats = is_habit || course.is_meant;
    let mut runs = runs(tokens, bounds::in_context(tokens, mentions, asking, repeats), verb.end);
    let all_runs = runs.clone();
    let follows_verb = |run: &Run| touches(tokens, verb.end..run.tokens.start);
    let leads = |run: &Run| {
        follows_verb(run)
            || (touches(tokens, run.tokens.end..verb.start) && touches(tokens, 0..run.tokens.start))
    };
    runs.retain(|run| run.hold != Hold::Faint);
    runs.sort_by_key(|run| (!follows_verb(run), !leads(run), run.hold != Hold::Firm));
    let first_with = |senses: &[Sense]| {
        let mut c = Cursor::new(
            tokens,
            runs.first().filter(|run| follows_verb(run)).map_or(verb.end, |run| run.tokens.end),
        );
        while c.eat_mark() {}
        (c.eat_any(senses) && !c.sees(&[Sense::Need])).then_some(c.at)
    };
    let (statement, topic) = (first_with(&[Sense::That]), first_with(&[Sense::About]));
    let has_lead = runs.first().is_some_and(leads);

    let mut choice = Choice::default();
    for run in &runs {
        let known = &choice.pieces;
        let awaits_anchor = fills(known, &[Slot::Shift]) && !fills(known, &[Slot::Day]);
        let is_addition =
            phrase_before(tokens, run.tokens.start, &[Sense::And]).filter(|_| !known.is_empty());
        let day = run.pieces.iter().copied().find(|piece| piece.slot() == Slot::Day);
        let only_time_known = !known.is_empty()
            && !fills(known, &[Slot::Day, Slot::Delay, Slot::Repeat, Slot::Shift]);
        let is_within = |from: Option<usize>| {
            has_lead && from.is_some_and(|from| run.tokens.start >= from) && !awaits_anchor
        };
        let explains = fills(&run.pieces, &[Slot::Shift])
            && !leads(run)
            && !fills(&run.pieces, &[Slot::Day, Slot::Clock]);
        // A reminder is set "for" its time.
        let is_for = Cursor::new(tokens, run.tokens.start).sees(&[Sense::For]);
        let is_set = matches!(asking.verb, Verb::Set | Verb::Noun);
        let fills_hour = is_for && is_set && fills(&run.pieces, &[Slot::Clock]);
        let rival = day
            .map(|day| Rival { pieces: [&known[..], &[day]].concat(), tokens: run.tokens.clone() });
        if let Some(joint) = is_addition
            .filter(|_| (run.hold == Hold::Firm || fills_hour) && conflicts(known, &run.pieces))
        {
            // "and at 6pm" adds a time, where "and at 6pm to cook" is a second reminder.
            if touches(tokens, run.tokens.end..tokens.len()) {
                choice.pieces.push(Piece::And);
                choice.take(&Run { tokens: joint..run.tokens.end, ..run.clone() });
            } else {
                choice.unplaced = Some(run.tokens.clone());
            }
        } else if known.is_empty() && run.hold == Hold::Aside {
            if !is_for || is_set {
                choice.take(run);
            }
        } else if fills_hour
            && !conflicts(known, &run.pieces)
            && !course::has_booking(&tokens[..run.tokens.start])
        {
            choice.take(run);
        } else if (run.hold == Hold::Aside && !awaits_anchor)
            || is_within(statement)
            || (!known.is_empty() && run.pieces.iter().any(Piece::is_past))
        {
            continue;
        } else if conflicts(known, &run.pieces) {
            if !has_lead
                && run.hold == Hold::Firm
                && !runs.first().is_some_and(|first| {
                    touches(tokens, 0..first.tokens.start) || follows_verb(first)
                })
            {
                choice.unplaced = Some(run.tokens.clone());
            } else if only_time_known && run.tokens.end <= verb.start {
                choice.rival = rival;
            }
        } else if run.hold == Hold::Doubtful
            || (explains
                && Cursor::new(tokens, run.tokens.end)
                    .peek()
                    .is_some_and(|next| next.kind == Kind::Word))
        {
            choice.unplaced = Some(run.tokens.clone());
        } else if only_time_known
            && day.is_some()
            && (is_within(topic) || (has_lead && is_buried_weekday(tokens, run)))
            && !fills(&run.pieces, &[Slot::Repeat])
        {
            choice.rival = rival;
        } else {
            choice.take(run);
        }
    }
    if course.is_meant {
        choice.lacks_time = course::imply_repetition(&mut choice.pieces, course.is_treatment)
            && !fills(&choice.pieces, &[Slot::Clock, Slot::Part]);
    }
    if is_habit {
        make_habit(&mut choice.pieces);
    }
    let stray = choice.unplaced.take().or(course.second_length.clone());
    choice.unplaced = stray.or_else(|| choice.stray_words(tokens, verb, nagging));
    choice.rival = choice.rival.take().or_else(|| course.rival(&choice.pieces));
    leftover::weigh(&mut choice, tokens, all_runs, verb);
    choice
}

/// In "at 1pm to pay Tuesday for the tickets" the weekday may be a name or the subject's own day.
fn is_buried_weekday(tokens: &[Token], run: &Run) -> bool {
    run.tokens.len() == 1
        && matches!(run.pieces[..], [Piece::Day(Day::Weekday(..))])
        && !touches(tokens, run.tokens.end..tokens.len())
}

impl Choice {
    fn take(&mut self, run: &Run) {
        self.pieces.extend(&run.pieces);
        self.used.push(run.tokens.clone());
    }

    /// A word about time that touches the schedule or the verb, and may change what they mean.
    fn stray_words(
        &self,
        tokens: &[Token],
        verb: &Range<usize>,
        nagging: &[Range<usize>],
    ) -> Option<Range<usize>> {
        let has = |slots: &[Slot]| fills(&self.pieces, slots);
        let exact = has(&[Slot::Clock])
            || self.pieces.iter().any(|piece| piece.is_elapsed_delay() || piece.is_interval());
        let is_free = |at: &usize| {
            *at < tokens.len()
                && !verb.contains(at)
                && !self.used.iter().chain(nagging).any(|used| used.contains(at))
        };
        let found = |at: usize, senses: &[Sense]| {
            let mut c = Cursor::new(tokens, at);
            c.eat_any(senses).then_some(at..c.at)
        };
        let after = |end: usize| {
            let at = (end..tokens.len()).find(|at| !tokens[*at].is_mark()).filter(is_free)?;
            let c = Cursor::new(tokens, at);
            let with_next = |words: usize| at..(at + words).min(tokens.len());
            let is_timely = |c: &mut Cursor| {
                c.take(|sense| {
                    matches!(
                        sense,
                        Sense::Unit(_) | Sense::Month(_) | Sense::Weekday(_) | Sense::DayOffset(_)
                    )
                    .then_some(())
                })
            };
            let names_zone = (1..=2).find(|words| {
                !c.sees(&[Sense::InOrderTo, Sense::About, Sense::That, Sense::Need, Sense::Pronoun])
                    && has(&[Slot::Clock])
                    && tokens[at].text != "it's"
                    && found(at + words, &[Sense::TimeWord]).is_some()
            });
            let counts =
                matches!(tokens[at].kind, Kind::Number(_)) || c.foresees(|c| take!(c, Cardinal));
            let joins_number = c.foresees(|c| {
                c.eat_any(&[Sense::In, Sense::At, Sense::Until, Sense::Starting])
                    .then(|| c.digits().filter(|_| !c.sees(&[Sense::Counted])))?
            });
            // "and another an hour later", «и 20 таблетки»
            let adds_time = has(&[Slot::Clock])
                && c.foresees(|c| {
                    c.need(Sense::And)?;
                    let is_hour =
                        c.foresees(|c| c.digits().filter(|(hour, _)| (13..24).contains(hour)));
                    let is_later = c.eat(Sense::Another) && mention(tokens, c.at).is_some();
                    (is_hour || is_later).then_some(())
                });
            // "every hour at half past"
            let names_minute = self.pieces.iter().any(Piece::is_interval)
                && c.foresees(|c| {
                    c.need(Sense::At)?;
                    c.mark(":");
                    (c.sees(&[Sense::Half, Sense::Quarter]) || c.digits().is_some()).then_some(())
                });
            found(
                at,
                &[Sense::ZoneName, Sense::Qualifier, Sense::Or, Sense::Every, Sense::Starting],
            )
            .or_else(|| found(at, &[Sense::SameTime]).filter(|_| !exact && !has(&[Slot::Delay])))
            .or_else(|| adds_time.then(|| with_next(2)))
            .or_else(|| names_minute.then(|| with_next(3)))
            .or_else(|| names_zone.map(|words| with_next(words + 1)))
            .or_else(|| {
                found(at, &[Sense::Except, Sense::Until, Sense::During])
                    .filter(|_| {
                        has(&[Slot::Repeat])
                            && !c.sees(&[Sense::For, Sense::OnEach, Sense::Without, Sense::But])
                    })
                    .map(|_| with_next(3))
            })
            .or_else(|| found(at, &[Sense::Vague]).filter(|_| !exact && !has(&[Slot::Part])))
            .or_else(|| {
                found(at, &[Sense::Before, Sense::After])
                    .filter(|_| {
                        !exact
                            && !has(&[Slot::Part, Slot::Shift])
                            && !c.sees(&[Sense::On, Sense::From])
                    })
                    .map(|_| with_next(2))
            })
            .or_else(|| (joins_number && !exact).then(|| with_next(3)))
            .or_else(|| {
                (counts && !exact && !c.in_russian() && end != verb.end).then(|| with_next(1))
            })
            .or_else(|| {
                (end != verb.end
                    && tokens[at].text.chars().count() > 3
                    && !exact
                    && c.foresees(is_timely)
                    && !c.sees(&[Sense::Unit(Unit::Day)]))
                .then(|| with_next(1))
            })
        };
        let before = |start: usize| {
            let senses = [
                Sense::Or,
                Sense::Qualifier,
                Sense::Not,
                Sense::Except,
                Sense::Every,
                Sense::Before,
                Sense::Past,
                Sense::ZoneName,
            ];
            phrase_before(tokens, start, &senses).filter(is_free).map(|at| at..start + 1)
        };
        let is_monthly =
            self.pieces.iter().any(|piece| matches!(piece, Piece::Every(_, Unit::Month)));
        let anywhere = (0..tokens.len()).filter(is_free).find_map(|at| {
            let zone = found(at, &[Sense::ZoneName]).filter(|zone| {
                has(&[Slot::Clock]) && zone.end == tokens.len() && tokens[at].text.len() > 2
            });
            zone.or_else(|| {
                found(at, &[Sense::Occasion])
                    .filter(|_| !has(&[Slot::Day, Slot::Delay, Slot::Repeat]))
            })
            .or_else(|| {
                found(at, &[Sense::ByRoutine])
                    .filter(|_| !exact && !has(&[Slot::Part, Slot::Hours]))
            })
            .or_else(|| day_of_month(tokens, at).filter(|_| is_monthly && !has(&[Slot::Day])))
        });
        let touching =
            self.used.iter().find_map(|used| after(used.end).or_else(|| before(used.start)));
        // «два через два» is a rota, but «в два через два дня» is not.
        let unsupported = (0..tokens.len())
            .filter_map(|at| found(at, &[Sense::Unsupported]))
            .find(|words| !Cursor::new(tokens, words.end).foresees(|c| take!(c, Unit)));
        // "at 5pm and again 10 minutes later" doesn't count from now, and the first number of
        // "15 and 5 minutes before" is no hour.
        let shares_unit = |c: &mut Cursor| {
            c.digits()?;
            c.need(Sense::And)?;
            c.digits()?;
            take!(c, Unit).filter(|unit| *unit == Unit::Minute)
        };
        let chained = self.used.iter().filter(|_| has(&[Slot::Joint])).find(|used| {
            tokens[used.end - 1].text == "later"
                || Cursor::new(tokens, used.start).foresees(shares_unit)
        });
        let stray = touching.or_else(|| after(verb.end)).or(anywhere).or(unsupported);
        stray.or(chained.cloned()).filter(|_| !self.pieces.is_empty())
    }
}

/// A closing "by 25" or «до 25», which may be a day or an hour.
fn day_of_month(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let mut c = Cursor::new(tokens, at);
    c.eat_any(&[Sense::By, Sense::Until, Sense::Before]).then_some(())?;
    c.digits().filter(|(day, _)| (1..=31).contains(day))?;
    tokens[c.at..].iter().all(Token::is_mark).then_some(at..c.at)
}

/// «Напоминай в пятницу» means every Friday, and «напоминай через день» every other day.
fn make_habit(pieces: &mut Vec<Piece>) {
    if let Some(delay) = pieces.iter_mut().find(|piece| **piece == Piece::Delay(Span::days(1))) {
        *delay = Piece::Every(2, Unit::Day);
    }
    let happens_once = |piece: &Piece| match piece {
        Piece::Day(day) => !matches!(day, Day::Weekday(_, Which::Coming(1)) | Day::Date(_, None)),
        _ => matches!(piece.slot(), Slot::Delay | Slot::Repeat),
    };
    if !pieces.is_empty() && !pieces.iter().any(happens_once) {
        pieces.insert(0, Piece::Repeats);
    }
}
