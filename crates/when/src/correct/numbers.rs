//! «Не 13, а 14»: a correction by bare numbers, which change the part that has the first of them.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

use super::words::Wish;
use crate::{
    MonthDay,
    grammar::Cursor,
    lexicon::Sense,
    spec::{Clock, Day, Piece},
    token::tokenize,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Numbers {
    old: u32,
    new: u32,
}

impl Numbers {
    /// "Not 25 but 26", "26, not 25". `None` if there is any other word, such as the "at" of an hour.
    pub(super) fn read(text: &str) -> Option<Self> {
        let tokens = tokenize(text);
        let mut c = Cursor::new(&tokens, 0);
        let (mut old, mut new) = (None, None);
        while !c.is_done() {
            let denied = c.attempt(|c| c.need(Sense::Not).and_then(|()| c.digits()));
            if let Some((number, _)) = denied {
                old.replace(number).is_none().then_some(())?;
            } else if let Some((number, _)) = c.digits() {
                new.replace(number).is_none().then_some(())?;
            } else if c.mark(",.!-").is_none()
                && !c.eat_any(&[Sense::But, Sense::Retract, Sense::Filler, Sense::Thanks])
            {
                return None;
            }
        }
        Some(Self { old: old?, new: new? }).filter(|numbers| numbers.old.max(numbers.new) < 60)
    }

    /// For numbers that can't be hours, when nothing is known of the old time.
    pub(super) fn as_day(self) -> Option<Wish> {
        let day = Piece::Day(Day::Date(MonthDay::Day(self.new), None));
        (1..=31).contains(&self.new).then(|| restating(day))
    }

    /// The new day or minute. `None` if the old number is the hour, or no part of the old time.
    pub(super) fn applied_to(self, date: NaiveDate, time: Option<NaiveTime>) -> Option<Wish> {
        let is_hour = |time: NaiveTime| [time.hour(), time.hour12().1].contains(&self.old);
        let piece = match time {
            Some(time) if is_hour(time) => return None,
            _ if date.day() == self.old => Piece::Day(Day::Exact(date.with_day(self.new)?)),
            Some(time) if time.minute() == self.old => {
                Piece::Clock(Clock::exactly(time.with_minute(self.new)?))
            }
            _ => return None,
        };
        Some(restating(piece))
    }
}

fn restating(piece: Piece) -> Wish {
    Wish::Restate { new: vec![piece], denied: Vec::new(), end: None }
}
