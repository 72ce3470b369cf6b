//! Times of day and parts of the day.

use super::{
    Found, Hold, MAX_LIST,
    cursor::{Cursor, take},
    number::{cardinal, goes_on, ordinal},
};
use crate::{
    lexicon::{self, Sense},
    spec::{Clock, Day, Dial, MINUTE, Part, Piece, Unit},
    token,
};

/// How much a wording looks like a time and like nothing else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    /// "7"
    Number,
    /// "7.30", «7 часов», "seven thirty"
    Likely,
    /// "7:30", "7pm", "noon"
    Certain,
}

/// A time of day with its preposition.
pub(super) fn time(c: &mut Cursor) -> Option<Found> {
    let approximate = !c.sees(&[Sense::About]) && c.eat(Sense::Around);
    // «часов в семь»
    let inverted = c.attempt(|c| {
        c.need(Sense::OClock)?;
        c.eat(Sense::Around);
        c.sees(&[Sense::At, Sense::By, Sense::For]).then_some(())
    });
    let at = c.eat(Sense::At) || approximate || inverted.is_some();
    let deadline = c.eat(Sense::By);
    let aside = !deadline && c.eat(Sense::For);
    let introduced = at || deadline || aside;
    let about = c.eat(Sense::Around);
    let (clock, look) = reading(c, at)?;
    let counts_something = c.sees_noun();
    let hold = match look {
        _ if about && !introduced && counts_something => return None,
        Look::Certain if at || !introduced => Hold::Firm,
        _ if look < Look::Certain && c.sees(&[Sense::Counted, Sense::Times]) => return None,
        Look::Number if !at && counts_something => return None,
        Look::Number if at && counts_something && inverted.is_none() => Hold::Doubtful,
        _ if at => Hold::Firm,
        Look::Number if aside => Hold::Faint,
        _ if introduced => Hold::Aside,
        _ => Hold::Faint,
    };
    Found::held(hold, [Piece::Clock(clock)])
}

/// Bare hours in a row: «в 8 14 20», «в 8 и 20 антибиотик».
pub(super) fn hours(c: &mut Cursor) -> Option<Found> {
    c.need(Sense::At)?;
    let dial = open_dial(c);
    let mut hours = vec![c.digits()?.0];
    let mut is_joined = false;
    while hours.len() < MAX_LIST
        && let Some((hour, joined)) = c.attempt(|c| {
            c.mark(",");
            let joined = c.eat(Sense::And);
            let (hour, _) =
                c.digits().filter(|(hour, _)| hours.last() < Some(hour) && *hour < 24)?;
            (!goes_on(c, hour) && !c.sees(&[Sense::Unit(Unit::Minute), Sense::OClock]))
                .then_some((hour, joined))
        })
    {
        hours.push(hour);
        is_joined = joined;
    }
    // With minutes or a half of the day after it, the last hour is more than its number.
    let is_bare = !c.foresees(meridiem) && !c.foresees(|c| minutes_after_hour(c, true));
    (is_bare && hours.last() > Some(&12) && (hours.len() > 2 || is_joined)).then_some(())?;
    let clocks = hours.into_iter().map(|hour| Piece::Clock(Clock { hour, seconds: 0, dial }));
    Found::firm(clocks.flat_map(|clock| [Piece::And, clock]).skip(1).collect::<Vec<_>>())
}

/// The second time of "for 4pm and another for 5pm".
pub(super) fn another(c: &mut Cursor) -> Option<Found> {
    c.behind(2).iter().any(|word| word.means(|sense| sense == Sense::And)).then_some(())?;
    c.need(Sense::Another)?;
    c.sees(&[Sense::At, Sense::For]).then_some(())?;
    let found = time(c).filter(|found| matches!(found.hold, Hold::Firm | Hold::Aside))?;
    Found::firm(found.pieces)
}

/// A time of day after a preposition that somebody else has read.
pub(crate) fn clock(c: &mut Cursor) -> Option<Clock> {
    c.attempt(|c| {
        let (clock, look) = reading(c, true)?;
        (look == Look::Certain || !c.sees(&[Sense::Counted, Sense::Times])).then_some(clock)
    })
}

fn reading(c: &mut Cursor, expected: bool) -> Option<(Clock, Look)> {
    let (mut clock, mut look) = c
        .attempt(named)
        .or_else(|| c.attempt(minutes_first))
        .or_else(|| c.attempt(written))
        .or_else(|| c.attempt(|c| spoken(c, expected)))?;
    if c.eat(Sense::OClock) {
        look = look.max(if c.in_russian() { Look::Likely } else { Look::Certain });
    }
    c.eat(Sense::Sharp);
    if let Some(part) = meridiem(c) {
        // «2 дня» is two days.
        let could_be_days = look == Look::Number && !expected && part == Part::Afternoon;
        let contradicts = clock.hour > 12 && part == Part::Am;
        if clock.dial != Dial::Broken {
            clock.dial = if contradicts { Dial::Broken } else { Dial::In(part) };
        }
        look = if could_be_days { return None } else { Look::Certain };
    } else if look == Look::Number
        && c.foresees(|c| take!(c, Unit).or_else(|| take!(c, Month).map(|_| Unit::Day)))
    {
        return None;
    } else if look < Look::Certain
        && !expected
        && c.foresees(|c| take!(c, Part).or_else(|| take!(c, PartToday)))
        && !c.in_russian()
    {
        look = Look::Certain;
    }
    if clock.hour > 24 {
        let is_meant = look == Look::Certain || (expected && look == Look::Likely);
        clock.dial = is_meant.then_some(Dial::Broken)?;
    }
    Some((clock, look))
}

fn meridiem(c: &mut Cursor) -> Option<Part> {
    take!(c, Meridiem)
        .or_else(|| c.suffix("a").then_some(Part::Am))
        .or_else(|| c.suffix("p").then_some(Part::Pm))
}

fn named(c: &mut Cursor) -> Option<(Clock, Look)> {
    let hour = take!(c, NamedHour)?;
    let part = if hour == 12 { Part::Pm } else { Part::Night };
    Some((Clock { hour, seconds: 0, dial: Dial::In(part) }, Look::Certain))
}

fn open_dial(c: &Cursor) -> Dial {
    if c.in_russian() { Dial::Daytime } else { Dial::Twelve }
}

/// "ten past four", "half three", «без четверти шесть», «полвосьмого», «десять минут пятого».
fn minutes_first(c: &mut Cursor) -> Option<(Clock, Look)> {
    let dial = open_dial(c);
    let on =
        |hour, minutes: i64| Some((Clock { hour, seconds: minutes * MINUTE, dial }, Look::Certain));
    if let Some(hour) = fused_half(c) {
        return on(hour, -30);
    }
    let without = c.eat(Sense::Without);
    let in_digits = c.foresees(Cursor::digits);
    let is_half = c.eat(Sense::Half);
    let minutes = match () {
        () if is_half => 30,
        () if c.eat(Sense::Quarter) => 15,
        // «без двадцати пять» is 4:40, not twenty-five of anything.
        () if without
            && !c.foresees(|c| {
                cardinal(c).map(|_| c.eat(Sense::Unit(Unit::Minute))).and_then(|_| hour(c))
            }) =>
        {
            take!(c, Cardinal)?
        }
        () => cardinal(c).filter(|minutes| (1..60).contains(minutes))?,
    };
    let minutes = i64::from(minutes);
    let has_unit = c.eat(Sense::Unit(Unit::Minute));
    if without {
        return on(hour(c)?, -minutes);
    }
    if dial == Dial::Daytime && (has_unit || (minutes % 15 == 0 && !in_digits)) {
        let hour = ordinal(c).or_else(|| c.digits().filter(|_| is_half).map(|(hour, _)| hour));
        if let Some(hour) = hour.filter(|hour| (1..=12).contains(hour)) {
            return on(hour, minutes - 60);
        }
    }
    c.mark("-");
    let sign = match () {
        () if c.eat(Sense::Past) || (is_half && dial == Dial::Twelve) => 1,
        // "9 to 5" is a range.
        () if (has_unit || minutes % 5 == 0) && c.eat(Sense::ToHour) => -1,
        () => return None,
    };
    if let Some((clock, look)) = c.attempt(named) {
        return Some((Clock { seconds: sign * minutes * MINUTE, ..clock }, look));
    }
    let hour = hour(c)?;
    (!c.foresees(|c| c.group(":."))
        && (c.sees(&[Sense::OClock]) || !c.foresees(|c| take!(c, Unit))))
    .then(|| on(hour, sign * minutes))?
}

/// The hour that «полвосьмого» is half-way to.
fn fused_half(c: &mut Cursor) -> Option<u32> {
    let rest = c.peek()?.text.strip_prefix("пол").filter(|rest| rest.ends_with("го"))?;
    let hour = lexicon::senses(&token::split(rest)).iter().find_map(|(sense, _)| match sense {
        Sense::Ordinal(hour @ 1..=12) => Some(*hour),
        _ => None,
    })?;
    c.at += 1;
    Some(hour)
}

/// An hour alone; in Russian one o'clock is just «час».
fn hour(c: &mut Cursor) -> Option<u32> {
    if c.peek().is_some_and(|word| ["час", "часу"].contains(&&*word.text)) {
        c.at += 1;
        return Some(1);
    }
    c.attempt(|c| cardinal(c).filter(|hour| *hour <= 24))
}

/// "9:30", "15.30", "15h30", «18-30», "0730".
fn written(c: &mut Cursor) -> Option<(Clock, Look)> {
    let is_iso = c.follows_iso_date();
    let (first, width) = c.digits()?;
    let two_digits = |(value, width)| (width == 2).then_some(value);
    let (hour, minute, look) = if matches!(width, 3 | 4) {
        let is_clock = first / 100 < 24 && first % 100 < 60 && !c.sees(&[Sense::Counted]);
        // "at 730" and "at 1030" could be addresses, and «в 2027» a year.
        let is_marked = c.foresees(meridiem) || c.sees(&[Sense::OClock, Sense::Sharp]);
        (is_clock && (is_marked || (first % 5 == 0 && !c.sees_noun()))).then_some((
            first / 100,
            first % 100,
            Look::Number,
        ))?
    } else if let Some(minute) = c.group(":") {
        (first, two_digits(minute)?, Look::Certain)
    } else if let Some(minute) = c.attempt(|c| {
        (c.suffix("h") || c.suffix("ч")).then(|| c.is_glued().then(|| c.digits()))??
    }) {
        let clock = Clock {
            hour: first,
            seconds: i64::from(two_digits(minute).filter(|m| *m < 60)?) * MINUTE,
            dial: Dial::TwentyFour,
        };
        return Some((clock, Look::Likely));
    } else if let Some(minute) = c.group(".,;") {
        (first, two_digits(minute)?, Look::Likely)
    } else {
        // «в 10-11» is a range.
        (
            first,
            two_digits(c.group("-")?).filter(|minute| minute % 5 == 0 && *minute != first + 1)?,
            Look::Likely,
        )
    };
    let second = c.group(":").map_or(0, |(second, _)| second);
    let padded = width % 2 == 0 && hour < 10;
    let dial = match () {
        () if minute > 59 || second > 59 || (hour == 24 && minute > 0) => Dial::Broken,
        () if padded || is_iso || c.in_russian() => Dial::TwentyFour,
        () => Dial::Twelve,
    };
    (dial != Dial::Broken
        || look == Look::Certain
        || c.previous().is_some_and(|_| c.foresees(meridiem))
        || hour <= 24)
        .then_some((
            Clock { hour, seconds: i64::from(minute) * MINUTE + i64::from(second), dial },
            look,
        ))
}

/// "7", "seven thirty", "nine oh five", «21 00», «10 часов 30 минут», «час».
fn spoken(c: &mut Cursor, expected: bool) -> Option<(Clock, Look)> {
    let first = c.peek()?;
    let in_digits = c.foresees(Cursor::digits);
    let padded = (in_digits && first.text.starts_with('0'))
        || c.attempt(|c| {
            c.need(Sense::Cardinal(0))
                .filter(|()| c.foresees(|c| take!(c, Cardinal).filter(|n| *n > 0)))
        })
        .is_some();
    let hour = hour(c).or_else(|| c.digits().map(|(hour, _)| hour).filter(|hour| *hour < 100))?;
    let is_word_hour = first.text.starts_with("час");
    if first.text == "o"
        || first.text == "oh" && hour == 0
        || (is_word_hour && !expected && !c.foresees(meridiem))
    {
        return None;
    }
    let minute = c.attempt(|c| {
        c.eat(Sense::OClock);
        minutes_after_hour(c, in_digits)
    });
    let dial = match minute {
        _ if padded => Dial::TwentyFour,
        // Nobody who says «в два тридцать» means the night.
        Some(_) if c.in_russian() && (in_digits || hour > 6) => Dial::TwentyFour,
        _ => open_dial(c),
    };
    let look = if minute.is_some() || is_word_hour { Look::Likely } else { Look::Number };
    Some((Clock { hour, seconds: i64::from(minute.unwrap_or(0)) * MINUTE, dial }, look))
}

fn minutes_after_hour(c: &mut Cursor, hour_in_digits: bool) -> Option<u32> {
    if !hour_in_digits {
        c.mark("-");
        if c.eat(Sense::Cardinal(100)) {
            return Some(0);
        }
    }
    if c.foresees(ordinal) {
        return None;
    }
    let width = c.peek()?.text.len();
    let (minute, two_places) = match c.digits() {
        Some((minute, _)) => (minute, width == 2),
        None if c.eat(Sense::Cardinal(0)) => {
            (take!(c, Cardinal).filter(|minute| *minute < 10)?, true)
        }
        None => cardinal(c).map(|minute| (minute, minute >= 10))?,
    };
    if minute < 60 && c.eat(Sense::Unit(Unit::Minute)) {
        return Some(minute);
    }
    (minute < 60 && two_places && !goes_on(c, minute) && (minute % 5 == 0 || !c.sees_noun()))
        .then_some(minute)
}

/// "in the morning", "tonight", "evenings", «вечером».
pub(super) fn part(c: &mut Cursor) -> Option<Found> {
    if let Some(part) = take!(c, PartToday) {
        return Found::firm([Piece::Day(Day::Offset(0)), Piece::Part(part)]);
    }
    if let Some(part) = take!(c, Parts) {
        return Found::held(
            if c.in_russian() { Hold::Firm } else { Hold::Loose },
            [Piece::Repeats, Piece::Part(part)],
        );
    }
    // «с днём рождения»
    let greets = c.previous().is_some_and(|word| word.text == "с") || c.sees(&[Sense::For]);
    if let Some(part) = take!(c, Part) {
        return Found::held(if greets { Hold::Faint } else { Hold::Firm }, [Piece::Part(part)]);
    }
    // "morning and evening"
    let pair = c.attempt(|c| {
        let first = take!(c, PartNoun)?;
        c.need(Sense::And)?;
        Some([Piece::Part(first), Piece::And, Piece::Part(take!(c, PartNoun)?)])
    });
    if let Some(pair) = pair {
        return Found::held(Hold::Loose, pair);
    }
    // "the morning of the 5th"
    let leads_day = c.attempt(|c| {
        (!c.sees(&[Sense::Eve])).then_some(())?;
        c.eat(Sense::On);
        c.need(Sense::The)?;
        take!(c, PartNoun).filter(|_| c.eat(Sense::Of) && c.foresees(super::day::day))
    });
    if let Some(part) = leads_day {
        return Found::firm([Piece::Part(part)]);
    }
    // "the night before"
    if let Some(part) = c.attempt(|c| {
        c.need(Sense::The).and_then(|()| take!(c, PartNoun)).filter(|_| c.eat(Sense::Before))
    }) {
        return Found::firm([Piece::Shift(crate::spec::Span::days(-1)), Piece::Part(part)]);
    }
    c.eat_any(&[Sense::For, Sense::By]);
    Found::held(Hold::Faint, [Piece::Part(take!(c, PartNoun)?)])
}
