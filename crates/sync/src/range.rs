//! A date cell may hold a range, of which the chat knows one end. Pure.

use chrono::NaiveTime;
use notion::{Date, Moment};

/// The end of a range that stands for it in the chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Start,
    End,
}

impl Side {
    pub(crate) fn of(self, date: Date) -> Moment {
        match self {
            Self::Start => date.start,
            Self::End => date.end.unwrap_or(date.start),
        }
    }

    /// `current` with this side moved to `moment`. The other stays for as long as it makes a range.
    pub(crate) fn moved(self, current: Option<Date>, moment: Moment) -> Date {
        let Some(Date { start, end: Some(end) }) = current else { return moment.into() };
        let (start, end) = match self {
            Self::Start => (moment, in_form_of(end, moment)),
            Self::End => (in_form_of(start, moment), moment),
        };
        let is_range = match (start, end) {
            (Moment::Day(start), Moment::Day(end)) => start < end,
            (Moment::Time(start), Moment::Time(end)) => start < end,
            _ => false,
        };
        if is_range { Date { start, end: Some(end) } } else { moment.into() }
    }
}

/// In Notion both ends of a range have a time, or neither has.
fn in_form_of(moment: Moment, model: Moment) -> Moment {
    match (moment, model) {
        (Moment::Time(time), Moment::Day(_)) => Moment::Day(time.date_naive()),
        (Moment::Day(day), Moment::Time(model)) => {
            let midnight = day.and_time(NaiveTime::MIN).and_local_timezone(*model.offset());
            midnight.single().map_or(moment, Moment::Time)
        }
        _ => moment,
    }
}

#[cfg(test)]
mod tests {
    use super::{Side::*, *};

    /// Such as `05..09T18`: days of March, with an hour or without.
    fn date(text: &str) -> Date {
        let mut ends = text.split("..").map(|end| match end.contains('T') {
            true => Moment::Time(format!("2026-03-{end}:00:00+03:00").parse().unwrap()),
            false => Moment::Day(format!("2026-03-{end}").parse().unwrap()),
        });
        Date { start: ends.next().unwrap(), end: ends.next() }
    }

    #[test]
    fn moving_one_side_keeps_the_other_while_it_can() {
        for (side, current, moved_to, expected) in [
            (End, "05..09", "12", "05..12"),
            (End, "05..09", "09T18", "05T00..09T18"),
            (End, "05T10..09T18", "12", "05..12"),
            (End, "05..09", "05", "05"),
            (End, "05..09", "03", "03"),
            (End, "05", "12", "12"),
            (Start, "05..09", "07", "07..09"),
            (Start, "05..09", "12", "12"),
        ] {
            let moved = side.moved(Some(date(current)), date(moved_to).start);
            assert_eq!(moved, date(expected), "{side:?} of {current} to {moved_to}");
        }
    }
}
