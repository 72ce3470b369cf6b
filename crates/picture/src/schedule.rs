//! Sorts the entries of seven days into bars in lanes, and a list for each day.

use std::{cmp::Reverse, ops::RangeInclusive};

use chrono::{Days, NaiveDate};

use crate::{Entry, Error};

/// The part of an entry that falls in the week.
pub(crate) struct Piece<'a> {
    pub(crate) entry: &'a Entry,
    /// Counted from the week's first day.
    pub(crate) days: RangeInclusive<usize>,
    pub(crate) began_earlier: bool,
    pub(crate) goes_on: bool,
}

impl<'a> Piece<'a> {
    fn of(entry: &'a Entry, first: NaiveDate) -> Option<Self> {
        let offset = |date: &NaiveDate| (*date - first).num_days();
        let start = offset(entry.days.start());
        let end = offset(entry.days.end()).max(start);
        (start <= 6 && end >= 0).then(|| Self {
            entry,
            days: start.max(0) as usize..=end.min(6) as usize,
            began_earlier: start < 0,
            goes_on: end > 6,
        })
    }

    /// The time, if the entry starts in this week.
    pub(crate) fn time(&self) -> Option<&'a str> {
        self.entry.time.as_deref().filter(|_| !self.began_earlier)
    }

    pub(crate) fn len(&self) -> usize {
        self.days.end() - self.days.start() + 1
    }
}

/// An entry in the list of one day.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) time: Option<&'a str>,
}

pub(crate) struct Day<'a> {
    pub(crate) date: NaiveDate,
    /// The lanes that bars take here, a bit for each.
    lanes: u32,
    pub(crate) items: Vec<Item<'a>>,
}

impl Day<'_> {
    /// The number of lanes up to the last that is taken.
    pub(crate) fn depth(&self) -> usize {
        (u32::BITS - self.lanes.leading_zeros()) as usize
    }
}

pub(crate) struct Week<'a> {
    pub(crate) days: Vec<Day<'a>>,
    /// Each with its lane.
    pub(crate) bars: Vec<(Piece<'a>, usize)>,
}

impl<'a> Week<'a> {
    /// A piece that is no bar, or finds no free lane, is listed on each of its days.
    pub(crate) fn plan(
        entries: &'a [Entry],
        first: NaiveDate,
        max_lanes: usize,
        is_bar: impl Fn(&Piece<'_>) -> bool,
    ) -> Result<Self, Error> {
        let day = |offset| {
            let date = first.checked_add_days(Days::new(offset)).ok_or(Error::Days)?;
            Ok(Day { date, lanes: 0, items: Vec::new() })
        };
        let mut week = Self { days: (0..7).map(day).collect::<Result<_, _>>()?, bars: Vec::new() };
        let (mut bars, listed): (Vec<_>, Vec<_>) =
            entries.iter().filter_map(|entry| Piece::of(entry, first)).partition(is_bar);
        // The longest go first, so that short ones leave no holes above them.
        bars.sort_by_key(|bar| (Reverse(bar.len()), *bar.entry.days.start()));
        for bar in bars {
            let days = &mut week.days[bar.days.clone()];
            let lane = days.iter().fold(0, |taken, day| taken | day.lanes).trailing_ones() as usize;
            if lane < max_lanes {
                days.iter_mut().for_each(|day| day.lanes |= 1 << lane);
                week.bars.push((bar, lane));
            } else {
                week.list(&bar);
            }
        }
        listed.iter().for_each(|piece| week.list(piece));
        week.days.iter_mut().for_each(|day| day.items.sort_by_key(|item| item.time.is_some()));
        Ok(week)
    }

    fn list(&mut self, piece: &Piece<'a>) {
        let mut time = piece.time();
        for day in &mut self.days[piece.days.clone()] {
            day.items.push(Item { entry: piece.entry, time: time.take() });
        }
    }
}

/// Deals out `spare` lines one at a time to those who have fewer than they want, and returns what is left.
pub(crate) fn deal(lines: &mut [usize], wanted: &[usize], mut spare: usize) -> usize {
    while spare > 0 {
        let short = lines.iter_mut().zip(wanted).filter(|(has, wants)| **has < **wants);
        let Some((neediest, _)) = short.min_by_key(|(has, _)| **has) else { break };
        *neediest += 1;
        spare -= 1;
    }
    spare
}
