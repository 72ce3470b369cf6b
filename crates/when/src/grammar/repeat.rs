//! Repetition, and the bounds of a series.

use std::iter;

use chrono::Weekday::{self, Fri, Mon, Sat, Sun, Thu, Tue, Wed};

use super::{
    Found, Hold,
    clock::clock,
    cursor::{Cursor, take},
    day::{day, day_list, first_of, list, period},
    number::{cardinal, goes_on, measure, ordinal, span},
};
use crate::{
    MonthDay,
    lexicon::Sense,
    spec::{Day, Month, Period, Piece, Span, Unit, Which},
    token::Token,
};

const WORKDAYS: [Weekday; 5] = [Mon, Tue, Wed, Thu, Fri];
const WEEKEND: [Weekday; 2] = [Sat, Sun];

/// "every 2 hours", "every other Friday", "each 15th", «каждое утро».
pub(super) fn every(c: &mut Cursor) -> Option<Found> {
    c.eat_any(&[Sense::Of, Sense::On, Sense::For, Sense::In, Sense::TimesOf(1)]);
    let alternate = c.peek()?.text == "alternate";
    (alternate || c.eat(Sense::Every)).then_some(())?;
    let skipping = c.attempt(|c| {
        let nth = if c.eat(Sense::Other) { 2 } else { ordinal(c)? };
        if let Some(unit) = take!(c, Unit) {
            return (!sees_month(c)).then(|| vec![Piece::Every(nth, unit)]);
        }
        if let Some(part) = take!(c, PartNoun) {
            return Some(vec![Piece::Every(nth, Unit::Day), Piece::Part(part)]);
        }
        // "Every second Tuesday" skips a week, unless it is "of the month".
        let days = weekdays(c, false).filter(|_| nth == 2 && !sees_month(c))?;
        Some(repeating(Piece::Every(2, Unit::Week), &days))
    });
    let dates = |c: &mut Cursor| {
        let (days, hold) = day_list(c).filter(|(days, _)| matches!(days[0], Day::Date(..)))?;
        // "Every second" and "every third" are no dates, short of "of the month".
        let last = c.previous()?;
        let is_spelled =
            !last.is_russian() && last.means(|sense| matches!(sense, Sense::Ordinal(_)));
        (hold == Hold::Firm || !is_spelled).then_some(())?;
        Some(iter::once(Piece::Repeats).chain(days.into_iter().map(Piece::Day)).collect())
    };
    let pieces = skipping
        .or_else(|| c.attempt(|c| weekdays(c, true)).map(|days| repeating(Piece::Repeats, &days)))
        .or_else(|| c.attempt(dates))
        .or_else(|| c.attempt(interval).map(|every| with_bare_date(c, every)))
        .or_else(|| take!(c, PartNoun).map(|part| vec![Piece::Repeats, Piece::Part(part)]))
        .or_else(|| c.foresees(|c| take!(c, NamedHour)).then(|| vec![Piece::Repeats]))?;
    Found::firm(pieces)
}

/// Takes the number of "every month on 15" and «каждый месяц 15» for the day.
fn with_bare_date(c: &mut Cursor, every: Piece) -> Vec<Piece> {
    let day = c.attempt(|c| {
        (matches!(every, Piece::Every(_, Unit::Month)) && !c.sees(&[Sense::At])).then_some(())?;
        c.eat(Sense::On);
        let (day, _) = c.digits().filter(|(day, _)| (1..=31).contains(day))?;
        let is_more = c.is_glued() && c.peek().is_some_and(|next| next.text != ",");
        let is_hour = c.sees(&[Sense::OClock, Sense::And]) || c.foresees(|c| take!(c, Meridiem));
        (!is_more && !is_hour && !goes_on(c, day) && !c.foresees(|c| take!(c, Unit))).then_some(day)
    });
    iter::once(every)
        .chain(day.map(|day| Piece::Day(Day::Date(MonthDay::Day(day), None))))
        .collect()
}

fn sees_month(c: &Cursor) -> bool {
    c.foresees(|c| {
        c.eat(Sense::Of);
        c.eat_any(&[Sense::The, Sense::Every, Sense::Article]);
        c.eat(Sense::Unit(Unit::Month)).then_some(0).or_else(|| take!(c, Month))
    })
}

fn repeating(how: Piece, days: &[Weekday]) -> Vec<Piece> {
    iter::once(how).chain(days.iter().copied().map(Piece::weekday)).collect()
}

/// The length of a period, in the unit that keeps it whole.
fn interval(c: &mut Cursor) -> Option<Piece> {
    let (thousandths, unit) = c.clone().attempt(measure)?;
    // «каждый день 9 утра» goes on with a time, so only elapsed time has several measures.
    let length = if Span::of(1000, unit).has_days() {
        measure(c).map(|_| Span::of(thousandths, unit))
    } else {
        span(c)
    }?;
    let (count, unit) = match length {
        _ if thousandths % 1000 == 0 && length == Span::of(thousandths, unit) => {
            (thousandths / 1000, unit)
        }
        Span { months, days: 0, seconds: 0 } => (months, Unit::Month),
        Span { months: 0, days, seconds } => (days * crate::spec::DAY + seconds, Unit::Second),
        _ => return None,
    };
    Some(Piece::Every(count.try_into().ok()?, unit))
}

/// "daily", "twice a day", «раз в две недели».
pub(super) fn frequency(c: &mut Cursor) -> Option<Found> {
    let adverb = |c: &mut Cursor| {
        c.take(|sense| match sense {
            Sense::Frequency(count, unit) => Some(Piece::Every(count, unit)),
            _ => None,
        })
    };
    if let Some(every) = adverb(c) {
        // "the weekly report"
        return Found::held(if c.in_russian() { Hold::Firm } else { Hold::Loose }, [every]);
    }
    let times = times(c)?;
    let every = adverb(c).or_else(|| c.need(Sense::Per).and_then(|()| interval(c)))?;
    match every {
        _ if times == 1 => Found::firm([every]),
        Piece::Every(1, unit) => Found::firm([Piece::TimesPer(times, unit)]),
        _ => None,
    }
}

fn times(c: &mut Cursor) -> Option<u32> {
    take!(c, TimesOf).or_else(|| c.attempt(|c| cardinal(c).filter(|_| c.eat(Sense::Times))))
}

/// "on Mondays", "weekdays", "Mon-Fri", «по пн ср пт», «с понедельника по пятницу».
pub(super) fn on_weekdays(c: &mut Cursor) -> Option<Found> {
    let each = c.eat(Sense::OnEach);
    let introduced = each || c.eat_any(&[Sense::On, Sense::From]);
    let names_dates = |c: &Cursor| {
        c.previous().is_some_and(|word| word.text == "числам" || word.text == "месяца")
    };
    if each && let Some((days, _)) = c.attempt(|c| day_list(c).filter(|_| names_dates(c))) {
        return Found::firm(
            iter::once(Piece::Repeats).chain(days.into_iter().map(Piece::Day)).collect::<Vec<_>>(),
        );
    }
    let is_plural =
        c.foresees(|c| take!(c, Weekdays)) || c.sees(&[Sense::Workdays, Sense::Weekends]);
    let is_range = c.foresees(weekday_range);
    // «по пятницу» is an end, where «по пт» is a habit.
    let is_short = each && c.peek()?.text.chars().count() <= 3;
    (is_plural || is_range || is_short).then_some(())?;
    let days = weekdays(c, false)?;
    Found::held(
        if introduced || is_range { Hold::Firm } else { Hold::Loose },
        repeating(Piece::Repeats, &days),
    )
}

/// A timetable with no "every": "mon wed fri", «вт/чт». "On Monday and Thursday" is just two days.
pub(super) fn weekday_list(c: &mut Cursor) -> Option<Found> {
    let is_weekday = |word: &Token| word.means(|sense| matches!(sense, Sense::Weekday(_)));
    // The tail of "this Monday, Wednesday and Friday".
    (!c.behind(3).iter().any(is_weekday)).then_some(())?;
    c.eat(Sense::On);
    if c.eat(Sense::MonWedFri) {
        return Found::firm(repeating(Piece::Repeats, &[Mon, Wed, Fri]));
    }
    if let Some(days) = c.attempt(dashed_weekdays) {
        return Found::firm(repeating(Piece::Repeats, &days));
    }
    let is_short = c.peek()?.text.chars().count() <= 4;
    let (mut days, mut has_and) = (vec![take!(c, Weekday)?], false);
    while days.len() < 7
        && let Some((day, and)) = c.attempt(|c| {
            let and = (c.mark(",/") == Some(',')) | c.eat(Sense::And);
            c.eat(Sense::On);
            take!(c, Weekday).map(|day| (day, and))
        })
    {
        days.push(day);
        has_and |= and;
    }
    let is_timetable = match days[..] {
        [_] => false,
        [first, second] => first != second && first.succ() != second && (is_short || !has_and),
        _ => true,
    };
    is_timetable.then(|| Found::firm(repeating(Piece::Repeats, &days)))?
}

/// "mon-wed-fri": with three or more, dashes make a list and no range.
fn dashed_weekdays(c: &mut Cursor) -> Option<Vec<Weekday>> {
    let mut days = vec![take!(c, Weekday)?];
    while days.len() < 7
        && let Some(day) = c.attempt(|c| c.mark("-").and_then(|_| take!(c, Weekday)))
    {
        days.push(day);
    }
    (days.len() > 2).then_some(days)
}

fn weekday_range(c: &mut Cursor) -> Option<Vec<Weekday>> {
    let first = take!(c, Weekday)?;
    c.need(Sense::Through)?;
    let last = take!(c, Weekday)?;
    let length = last.days_since(first) as usize + 1;
    Some(iter::successors(Some(first), |day| Some(day.succ())).take(length).collect())
}

/// Weekdays, ranges and sets of them, with or without commas.
fn weekdays(c: &mut Cursor, singular_sets: bool) -> Option<Vec<Weekday>> {
    let item = |c: &mut Cursor| {
        if c.eat(Sense::Workdays) || (singular_sets && c.eat(Sense::Workday)) {
            return Some(WORKDAYS.to_vec());
        }
        if c.eat_any(&[Sense::Weekends, Sense::Weekend]) {
            return Some(WEEKEND.to_vec());
        }
        if c.eat(Sense::MonWedFri) {
            return Some(vec![Mon, Wed, Fri]);
        }
        c.attempt(dashed_weekdays)
            .or_else(|| c.attempt(weekday_range))
            .or_else(|| take!(c, Weekday).or_else(|| take!(c, Weekdays)).map(|day| vec![day]))
    };
    let mut days = item(c)?;
    while days.len() < 7
        && let Some(more) = c.attempt(|c| {
            c.mark(",/");
            c.eat(Sense::And);
            item(c)
        })
    {
        days.extend(more);
    }
    Some(days)
}

/// "except weekends", «кроме субботы и воскресенья».
pub(super) fn except(c: &mut Cursor) -> Option<Found> {
    c.need(Sense::Except)?;
    c.eat(Sense::The);
    // «без выходных» is every day.
    let skips_nothing = c.previous().is_some_and(|word| word.text == "без");
    let days = weekdays(c, true)?;
    if skips_nothing {
        return Found::firm([Piece::Repeats]);
    }
    Found::firm(days.into_iter().map(Piece::Except).collect::<Vec<_>>())
}

/// "from 9 to 18", "between 9am and 5pm", "9am-5pm", «с 1 по 5 марта», "March 1-5".
pub(super) fn range(c: &mut Cursor) -> Option<Found> {
    let between = matches!(&*c.peek()?.text, "between" | "между");
    let is_at = c.eat(Sense::At);
    let introduced = is_at || c.eat_any(&[Sense::From, Sense::Starting]);
    let joint =
        |c: &mut Cursor| (c.eat(Sense::Through) || (between && c.eat(Sense::And))).then_some(());
    let dates = c.attempt(|c| {
        let first = day(c)
            .map_or_else(|| ordinal(c).or_else(|| cardinal(c)).map(Err), |day| Some(Ok(day)))?;
        // In «с 10 января по пн и ср» the weekdays are a habit, and no end.
        (!c.sees(&[Sense::OnEach]) || !c.foresees(on_weekdays)).then_some(())?;
        joint(c)?;
        let date = |day, month| Day::Date(MonthDay::Day(day), month);
        let (first, last) = match (first, day(c)) {
            (
                Err(first) | Ok(Day::Date(MonthDay::Day(first), None)),
                Some(last @ Day::Date(_, month)),
            ) => (date(first, month), last),
            (Ok(first @ Day::Date(_, month)), Some(Day::Date(last, None))) => {
                (first, Day::Date(last, month))
            }
            (Ok(first @ Day::Date(_, month @ Some(_))), None) if introduced => {
                (first, date(c.digits()?.0, month))
            }
            (Ok(first), Some(last)) if introduced => (first, last),
            _ => return None,
        };
        Some([Piece::Start(first), Piece::Until(last)])
    });
    let months = |c: &mut Cursor| {
        let first = take!(c, Month).filter(|_| introduced)?;
        joint(c)?;
        let date = |day, month| Day::Date(day, Some(Month::Named(month, None)));
        let last = take!(c, Month).filter(|_| !c.foresees(Cursor::digits))?;
        Some([
            Piece::Start(date(MonthDay::Day(1), first)),
            Piece::Until(date(MonthDay::Last, last)),
        ])
    };
    if let Some(dates) = dates.or_else(|| c.attempt(months)) {
        return Found::firm(dates);
    }
    // The first hour is read alone, or "from 10 to 6" would begin at 5:50.
    let alone = c.attempt(|c| {
        let mut word = c.up_to(1);
        let first = clock(&mut word).filter(|_| introduced && !is_at)?;
        c.at = word.at;
        (c.peek()?.text == "to").then_some(first)
    });
    let first = alone.or_else(|| clock(c))?;
    // "at 5 to 7 people" is no range, where "at 5-6" is.
    (!is_at || c.peek()?.text == "-").then_some(())?;
    joint(c)?;
    let last = clock(c)?;
    Found::held(
        if introduced { Hold::Firm } else { Hold::Faint },
        [Piece::StartClock(first), Piece::UntilClock(last)],
    )
}

/// "starting tomorrow", "from 2pm", «начиная со следующей недели».
pub(super) fn start(c: &mut Cursor) -> Option<Found> {
    let explicit = c.eat(Sense::Starting);
    (explicit || c.eat(Sense::From)).then_some(())?;
    if c.attempt(|c| matches!(&*c.peek()?.text, "now" | "сейчас").then(|| c.at += 1)).is_some()
    {
        return Found::firm([]);
    }
    let delayed = c.attempt(|c| {
        c.need(Sense::In).and_then(|()| span(c)).filter(|span| span.seconds == 0).map(Day::After)
    });
    c.eat_any(&[Sense::At, Sense::Of]);
    let piece = delayed
        .or_else(|| day(c))
        .or_else(|| c.attempt(|c| period(c, true).and_then(first_of)))
        .map(Piece::Start)
        .or_else(|| {
            clock(c)
                .filter(|clock| explicit || !clock.is_open() || !c.sees_noun())
                .map(Piece::StartClock)
        })?;
    Found::firm([piece])
}

/// "until March 5", "till 6pm", «до конца недели».
pub(super) fn until(c: &mut Cursor) -> Option<Found> {
    let inclusive = matches!(&*c.peek()?.text, "through" | "thru" | "по");
    let is_po = c.sees(&[Sense::OnEach]);
    c.need(Sense::Until)?;
    let week_ends = c.attempt(|c| {
        c.eat(Sense::The);
        c.need(Sense::EndOf)?;
        let weeks = i64::from(c.eat(Sense::Next));
        c.eat_any(&[Sense::The, Sense::This]);
        c.need(Sense::Unit(Unit::Week)).map(|()| Day::Weekday(Sun, Which::OfWeek(weeks)))
    });
    let month_bounds = |c: &mut Cursor| match period(c, true)? {
        Period::Month(month) if inclusive => Some(Day::Date(MonthDay::Last, Some(month))),
        Period::Month(Month::Named(month @ 2.., year)) => {
            Some(Day::Date(MonthDay::Last, Some(Month::Named(month - 1, year))))
        }
        Period::Month(Month::Named(_, year)) => {
            Some(Day::Date(MonthDay::Last, Some(Month::Named(12, year.map(|year| year - 1)))))
        }
        _ => None,
    };
    let last = week_ends.or_else(|| day(c)).or_else(|| c.attempt(month_bounds)).map(Piece::Until);
    // «по 2 таблетки» and «до 5 страницы» are no times.
    let piece = last.or_else(|| {
        clock(c)
            .filter(|clock| !is_po && (!clock.is_open() || !c.sees_noun()))
            .map(Piece::UntilClock)
    })?;
    c.eat(Sense::InAll);
    Found::firm([piece])
}

/// "all week", "for the rest of the month".
pub(super) fn rest_of(c: &mut Cursor) -> Option<Found> {
    let last = match take!(c, RestOf)? {
        Unit::Week => Day::Weekday(Sun, Which::OfWeek(0)),
        _ => Day::Date(MonthDay::Last, Some(Month::Offset(0))),
    };
    Found::firm([Piece::Until(last)])
}

/// "for 5 days", "4 times in total", «три дня подряд».
pub(super) fn extent(c: &mut Cursor) -> Option<Found> {
    let in_all = c.eat(Sense::InAll);
    let during = c.eat_any(&[Sense::During, Sense::Course]);
    if let Some(count) = c.attempt(|c| sessions(c).filter(|_| during || in_all)) {
        return Found::firm([Piece::Count(count)]);
    }
    if let Some(count) = c.attempt(|c| times(c).filter(|count| *count > 1)) {
        c.eat_any(&[Sense::InAll, Sense::InARow]);
        return Found::held(if in_all { Hold::Firm } else { Hold::Loose }, [Piece::Count(count)]);
    }
    // "for the next 3 Mondays"
    if during
        && let Some((count, days)) =
            c.attempt(|c| Some((cardinal(c)?, list(c, |c| take!(c, Weekdays))?)))
    {
        return Found::firm([repeating(Piece::Repeats, &days), vec![Piece::Count(count)]].concat());
    }
    let span = span(c)?;
    let in_a_row = c.eat(Sense::InARow);
    // «на 3 часа дня» is a time.
    ((during || in_a_row || in_all) && !c.foresees(|c| take!(c, Meridiem)))
        .then(|| Found::firm([Piece::Lasting(span)]))?
}

/// "10 doses", «8 занятий». Two may as well be taken at once.
fn sessions(c: &mut Cursor) -> Option<u32> {
    cardinal(c).filter(|count| *count > 2 && c.eat(Sense::Sessions))
}

/// "10 doses", or the length in «5 дней антибиотик»: the end of a series only right beside its times.
pub(super) fn bare_extent(c: &mut Cursor) -> Option<Found> {
    if let Some(count) = c.attempt(sessions) {
        let hold = if c.eat(Sense::InAll) { Hold::Firm } else { Hold::Faint };
        return Found::held(hold, [Piece::Count(count)]);
    }
    // "a 7-day course" may be the subject as well.
    let course = c.attempt(|c| {
        let count = cardinal(c)?;
        c.mark("-");
        let span = Span::of(i64::from(count) * 1000, take!(c, Unit)?);
        (span.has_days() && c.eat(Sense::CourseNoun)).then_some(span)
    });
    if let Some(span) = course {
        return Found::held(Hold::Doubtful, [Piece::Lasting(span)]);
    }
    (c.foresees(cardinal) || matches!(&*c.peek()?.text, "неделю" | "месяц")).then_some(())?;
    let span = span(c).filter(|span| span.seconds == 0)?;
    // "the 5 day forecast"
    let unit = c.previous()?;
    (unit.is_russian() || unit.text.ends_with('s'))
        .then(|| Found::held(Hold::Faint, [Piece::Lasting(span)]))?
}

/// "for 2 nights", «три вечера подряд»: so many days, at that part of each.
pub(super) fn nights(c: &mut Cursor) -> Option<Found> {
    let could_be_time = c.sees(&[Sense::For]);
    let during = c.eat(Sense::During);
    let days = cardinal(c)?;
    let plural = take!(c, Parts);
    let part = plural.or_else(|| take!(c, PartNoun))?;
    // «на 2 ночи» may be two o'clock.
    (c.eat(Sense::InARow) || (during && (plural.is_some() || !could_be_time)))
        .then(|| Found::firm([Piece::Lasting(Span::days(days.into())), Piece::Part(part)]))?
}

/// Words that belong to a schedule and add nothing to it.
pub(super) fn aside(c: &mut Cursor) -> Option<Found> {
    c.need(Sense::ShortMonth).and_then(|()| Found::firm([]))
}
