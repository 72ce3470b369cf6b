//! A new time that has been read, and is yet to be laid over an old one.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::{
    as_correction,
    numbers::Numbers,
    range, revise_day, revise_schedules,
    words::{Wish, wish},
};
use crate::{
    Correction, Days, Draft, Moment, Phrasing, Schedule, bare,
    date_order::DateOrder,
    end_before, find_due,
    resolve::date,
    skip_one,
    spec::{Clock, Day, Piece, Slot, Which, fills},
    token::tokenize_with,
};

/// A change of time. Whatever it doesn't restate is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    wish: Wish,
    /// Quoted back if they can't be placed.
    words: String,
    phrasing: Phrasing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    minutes: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    days: Option<Days>,
    /// What these name is known only beside the old time. If they name nothing, `wish` stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    numbers: Option<Numbers>,
    /// The shift is only for a time that is in the other half of the day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    half: Option<Half>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Half {
    Am,
    Pm,
}

impl Edit {
    /// A second thought: "no, at 6", "an hour later". Neither a bare time nor a cancellation is one.
    pub fn of_correction(text: &str, moment: Moment) -> Option<Self> {
        Self::of_numbers(text, moment)
            .or_else(|| Self::of_range(text, moment, false))
            .or_else(|| Some(Self::new(wish(text, DateOrder::at(moment), false)?, text, moment)))
    }

    /// A new time where one is awaited, as after "move it to". It may be worded as a correction too.
    pub fn of_time(text: &str, moment: Moment) -> Option<Self> {
        if let Some(edit) =
            Self::of_numbers(text, moment).or_else(|| Self::of_range(text, moment, true))
        {
            return Some(edit);
        }
        let order = DateOrder::at(moment);
        let as_due = || {
            let due = find_due(text, moment).ok().filter(|_| !text.ends_with('?'))?;
            let is_whole = !due.rest.contains(char::is_alphanumeric);
            is_whole.then(|| Draft::about(&due, moment.zone).pieces)
        };
        let wish = wish(text, order, true).or_else(|| {
            let new = bare::pieces(&tokenize_with(text, order)).or_else(as_due)?;
            Some(Wish::Restate { new, denied: Vec::new(), end: None })
        })?;
        Some(Self::new(wish, text, moment))
    }

    /// The same days, at another hour.
    pub fn at(time: NaiveTime) -> Self {
        Self::to(Piece::Clock(Clock::exactly(time)), time.format("%H:%M").to_string())
    }

    /// So many minutes later, or earlier if negative.
    pub fn by(minutes: i32) -> Self {
        let shift = crate::spec::Span { seconds: i64::from(minutes) * 60, ..Default::default() };
        Self { wish: Wish::Shift(shift), words: minutes.to_string(), ..Self::at(NaiveTime::MIN) }
    }

    /// The same hour on the dial, before noon.
    pub fn to_am() -> Self {
        Self { half: Some(Half::Am), ..Self::by(-12 * 60) }
    }

    /// The same hour on the dial, from noon on.
    pub fn to_pm() -> Self {
        Self { half: Some(Half::Pm), ..Self::by(12 * 60) }
    }

    /// The same hour, on another day.
    pub fn on(day: NaiveDate) -> Self {
        Self::to(Piece::Day(Day::Exact(day)), day.to_string())
    }

    fn to(piece: Piece, words: String) -> Self {
        let new = vec![piece];
        Self {
            wish: Wish::Restate { new, denied: Vec::new(), end: None },
            words,
            phrasing: Phrasing::default(),
            minutes: None,
            days: None,
            numbers: None,
            half: None,
        }
    }

    fn new(wish: Wish, text: &str, moment: Moment) -> Self {
        let (words, phrasing) = (text.trim().to_owned(), Phrasing::of(text, moment));
        Self { wish, words, phrasing, minutes: None, days: None, numbers: None, half: None }
    }

    fn of_numbers(text: &str, moment: Moment) -> Option<Self> {
        let numbers = Numbers::read(text)?;
        let wish = wish(text, DateOrder::at(moment), false).or_else(|| numbers.as_day())?;
        Some(Self { numbers: Some(numbers), ..Self::new(wish, text, moment) })
    }

    /// The wish, once bare numbers are matched to the parts of a one-off time.
    fn wish_for(&self, old: &[Schedule], moment: Moment) -> Wish {
        let half_of = |schedule: &Schedule| {
            let is_pm =
                chrono::Timelike::hour12(&moment.zone.local(schedule.next_after(moment.now)?)).0;
            Some(if is_pm { Half::Pm } else { Half::Am })
        };
        if self.half.is_some() && old.iter().find_map(half_of) == self.half {
            return Self::by(0).wish;
        }
        let named = match (self.numbers, old) {
            (Some(numbers), [Schedule::Once(at)]) => {
                let local = moment.zone.local(*at);
                numbers.applied_to(local.date(), Some(local.time()))
            }
            _ => None,
        };
        named.unwrap_or_else(|| self.wish.clone())
    }

    fn of_range(text: &str, moment: Moment, is_awaited: bool) -> Option<Self> {
        if let Some((wish, days)) = range::days(text, moment, is_awaited) {
            return Some(Self { days: Some(days), ..Self::new(wish, text, moment) });
        }
        let (wish, minutes) = range::hours(text, moment, is_awaited)?;
        // "Every 2 hours from 9 to 18" gives the hours of a series.
        let is_interval =
            matches!(&wish, Wish::Restate { new, .. } if new.iter().any(Piece::is_interval));
        (!is_interval).then(|| Self { minutes: Some(minutes), ..Self::new(wish, text, moment) })
    }

    /// The new length, if the time is a range of hours. The edit itself moves to its start.
    pub fn minutes(&self) -> Option<i32> {
        self.minutes
    }

    /// The new days, if the time is a range of dates.
    pub fn days(&self) -> Option<Days> {
        self.days
    }

    /// The schedules after the edit, on the clock of `moment`. With no `old` ones, the new time stands alone.
    pub fn apply(&self, old: &[Schedule], moment: Moment) -> Option<Correction> {
        match &self.wish_for(old, moment) {
            Wish::Restate { new, .. } if old.is_empty() => {
                as_correction(bare::of_pieces(new.clone(), &[], &self.words, moment))
            }
            wish => revise_schedules(old, Vec::new(), wish, &self.words, moment),
        }
    }

    /// The schedules once the occurrence at `instant` alone has moved.
    pub fn apply_to_one(
        &self,
        old: &[Schedule],
        instant: DateTime<Utc>,
        moment: Moment,
    ) -> Option<Correction> {
        let (one, rest) = ([Schedule::Once(instant)], skip_one(old, instant));
        // For an occurrence that is weeks away, "Friday" is the one of its own week.
        let (day, mut wish) = (moment.zone.local(instant).date(), self.wish_for(&one, moment));
        if let Wish::Restate { new, .. } = &mut wish
            && (day - moment.today()).num_days() >= 7
        {
            for piece in new {
                if let Piece::Day(Day::Weekday(weekday, Which::Coming(1))) = *piece {
                    let in_its_week = date(Day::Weekday(weekday, Which::OfWeek(0)), day)?;
                    *piece = Piece::Day(Day::Exact(in_its_week));
                }
            }
        }
        revise_schedules(&one, rest, &wish, &self.words, moment)
    }

    /// The schedules once all from `day` on have moved. Earlier occurrences stay as they were.
    pub fn apply_from(
        &self,
        old: &[Schedule],
        day: NaiveDate,
        moment: Moment,
    ) -> Option<Correction> {
        let from = Days::one(day).span(moment.zone).start.max(moment.now);
        let then = Moment { now: (from - TimeDelta::seconds(1)).max(moment.now), ..moment };
        revise_schedules(old, end_before(old, from), &self.wish_for(old, then), &self.words, then)
    }

    /// Whether it speaks of a series as a whole, as "every Friday" and "until June" do.
    pub fn is_for_series(&self) -> bool {
        matches!(&self.wish, Wish::Restate { new, end, .. } if end.is_some() || fills(new, &[Slot::Repeat, Slot::Start]))
    }

    /// Whether it names one date, as "tomorrow" and "on the 20th" do, and "on Friday" may not.
    pub fn names_date(&self) -> bool {
        let is_date = |piece: &Piece| match piece {
            Piece::Day(day) => !matches!(day, Day::Weekday(_, Which::Coming(1))),
            other => matches!(other.slot(), Slot::Delay | Slot::Period),
        };
        matches!(&self.wish, Wish::Restate { new, .. } if new.iter().any(is_date))
    }

    /// For something that is due on a day and at no time. It gets a time only if one is said.
    pub fn apply_to_day(&self, day: NaiveDate, moment: Moment) -> Option<Correction> {
        let named = self.numbers.and_then(|numbers| numbers.applied_to(day, None));
        revise_day(day, named.as_ref().unwrap_or(&self.wish), &self.words, moment)
    }

    pub fn phrasing(&self) -> Phrasing {
        self.phrasing
    }
}
