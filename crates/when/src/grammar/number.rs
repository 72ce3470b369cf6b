//! Numbers in digits and in words, and lengths of time.

use super::cursor::{Cursor, take};
use crate::{
    lexicon::Sense,
    spec::{Span, Unit},
};

/// "25", "twenty-five", «сто двадцать».
pub(super) fn cardinal(c: &mut Cursor) -> Option<u32> {
    if let Some((value, _)) = c.digits() {
        return Some(value);
    }
    let mut total = take!(c, Cardinal)?;
    for (place, least) in [(100, 100), (10, 20)] {
        if total >= least && total % place == 0 {
            let lower = c.attempt(|c| {
                c.mark("-");
                take!(c, Cardinal).filter(|lower| (1..place).contains(lower))
            });
            total += lower.unwrap_or(0);
        }
    }
    Some(total)
}

/// "3rd", «18-го», "twenty first".
pub(super) fn ordinal(c: &mut Cursor) -> Option<u32> {
    c.attempt(|c| {
        if let Some((value, _)) = c.digits() {
            let attached = c.is_glued();
            c.mark("-");
            // Apart, only «го» is sure to be an ending: «я» and «ой» are words.
            (attached || c.peek()?.text == "го").then_some(())?;
            return c.need(Sense::OrdinalEnding).map(|()| value);
        }
        let tens = c.attempt(|c| take!(c, Cardinal).filter(|tens| matches!(tens, 20 | 30)));
        if tens.is_some() {
            c.mark("-");
        }
        Some(tens.unwrap_or(0) + take!(c, Ordinal)?)
    })
}

/// "2.5", "1/2", "two and a half", "a couple of", in thousandths.
pub(super) fn amount(c: &mut Cursor) -> Option<i64> {
    if let Some(amount) = take!(c, Amount) {
        return Some(amount);
    }
    let whole = i64::from(cardinal(c)?) * 1000;
    if !c.in_russian()
        && whole < 1_000_000
        && let Some((units, _)) = c.attempt(|c| c.group(",").filter(|(_, digits)| *digits == 3))
    {
        return Some((whole + i64::from(units)) * 1000);
    }
    if let Some((fraction, digits)) = c.group(".,") {
        return Some(whole + i64::from(fraction) * 1000 / 10_i64.pow(digits.try_into().ok()?));
    }
    if let Some((divisor, _)) = c.group("/") {
        return whole.checked_div(divisor.into());
    }
    // «в течение 3-х дней»
    c.attempt(|c| {
        c.mark("-");
        ["х", "ти", "ми"].iter().any(|ending| c.suffix(ending)).then_some(())
    });
    Some(whole + if c.eat(Sense::AndAHalf) { 500 } else { 0 })
}

/// One amount of one unit: "an hour and a half", «полчаса», «неделю», «минут пять».
pub(crate) fn measure(c: &mut Cursor) -> Option<(i64, Unit)> {
    if let Some(unit) = take!(c, HalfOf) {
        return Some((500, unit));
    }
    let stated = c.attempt(|c| {
        let amount = amount(c)?;
        c.eat(Sense::More);
        Some((amount, take!(c, Unit)?))
    });
    let (amount, unit) = stated.or_else(|| c.attempt(unit_first))?;
    Some((amount + if c.eat(Sense::AndAHalf) { 500 } else { 0 }, unit))
}

fn unit_first(c: &mut Cursor) -> Option<(i64, Unit)> {
    c.eat(Sense::Article);
    let word = c.peek()?;
    let unit = take!(c, Unit).filter(|_| word.text.chars().count() > 1)?;
    // Only a genitive can come before its number: «часа два», but «час двадцать» is 1:20.
    let genitive =
        ["минут", "минуток", "мин", "секунд", "недель", "недели", "недельки", "лет", "дня"]
            .contains(&&*word.text)
            || ["а", "ов", "ев", "ей"].iter().any(|end| word.text.ends_with(end));
    if genitive && let Some(amount) = c.attempt(amount) {
        return Some((amount, unit));
    }
    let is_plural = word.text.ends_with('s') || ["минут", "часов", "дней"].contains(&&*word.text);
    (!is_plural).then_some((1000, unit))
}

/// Whether the `number` just read begins something of its own, and so is not the minutes of the hour
/// before it: "7 days", "10 doses", «12,5 мг».
pub(super) fn goes_on(c: &Cursor, number: u32) -> bool {
    // «В 3 30 дня» and «в 21 15 таблетки» have their minutes, since a round number takes a plural.
    let agrees = |word: &str| {
        !number.is_multiple_of(5)
            || word.ends_with('s')
            || ["дней", "дн", "суток", "недель", "месяцев"].contains(&word)
    };
    let is_days = c.foresees(|c| take!(c, Unit).filter(|unit| Span::of(1000, *unit).has_days()));
    let counts =
        (is_days || c.sees(&[Sense::Dose])) && c.peek().is_some_and(|word| agrees(&word.text));
    let has_fraction = c.foresees(|c| c.group(",").filter(|_| c.sees(&[Sense::Counted])));
    counts
        || has_fraction
        || c.foresees(|c| c.group(":./"))
        || c.foresees(|c| take!(c, Month))
        || c.sees(&[Sense::DateWord, Sense::Counted, Sense::Times, Sense::Sessions])
}

/// "1 hour 15 minutes", "2 days and 3 hours", "1h30", «час двадцать».
pub(crate) fn span(c: &mut Cursor) -> Option<Span> {
    let (first, mut unit) = c.attempt(measure)?;
    let mut total = Span::of(first, unit);
    while let Some((amount, smaller)) = c.attempt(|c| {
        c.mark(",");
        c.eat(Sense::And);
        let before = *c;
        let next = measure(c).filter(|(_, next)| (*next as u8) < unit as u8)?;
        // «через неделю 10 часов вечера» goes on with a time of day.
        (c.at > before.at + 1 && !c.foresees(|c| take!(c, Meridiem))).then_some(next)
    }) {
        total = total.plus(Span::of(amount, smaller));
        unit = smaller;
    }
    if unit == Unit::Hour {
        let minutes = c.attempt(|c| {
            let attached = c.is_glued();
            let minutes = cardinal(c).filter(|minutes| (5..60).contains(minutes))?;
            (attached || !(c.sees_noun() || goes_on(c, minutes))).then_some(minutes)
        });
        total = total.plus(Span::of(i64::from(minutes.unwrap_or(0)) * 1000, Unit::Minute));
    }
    Some(total)
}
