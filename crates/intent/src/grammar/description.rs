//! Which stored things a sentence means: their sort, name, time and number.

use std::ops::Range;

use sanitize::Clean;
use when::{Filter, Moment};

use super::{
    roles::Role::*,
    sentence::{SMALL, Sentence, THING},
};
use crate::{Count, Sort};

pub(super) const REMINDERS: &[Sort] = &[Sort::Reminder];
pub(super) const EVENTS: &[Sort] = &[Sort::Event];
pub(super) const TASKS: &[Sort] = &[Sort::Item];
/// An appointment that was typed with no verb is stored as a reminder.
pub(super) const APPOINTMENTS: &[Sort] = &[Sort::Event, Sort::Reminder];

impl Sentence<'_> {
    /// What the thing or the container at this place is, or holds.
    pub(super) fn sorts_at(&self, at: usize) -> Option<&'static [Sort]> {
        let sorts = [
            (Task | TaskList | ToDo, TASKS),
            (Alarm | Reminder | ReminderList | ToRemember, REMINDERS),
            (Event | Calendar, EVENTS),
        ];
        sorts.into_iter().find(|(roles, _)| self.is(at, *roles)).map(|(_, sorts)| sorts)
    }

    pub(super) fn filter(&self, is_past: bool, moment: Moment) -> Filter {
        match self.times(0..self.parts.len()).as_str() {
            "" => Filter::default(),
            words => Filter::read(words, is_past, moment),
        }
    }

    /// Going by the words at these `places`, which are the noun and what precedes it.
    pub(super) fn count(&self, places: &[usize]) -> Count {
        let has = |roles| places.iter().any(|at| self.is(*at, roles));
        match () {
            () if has(All | Plural) => Count::All,
            () if has(Next.into()) => Count::Next,
            () => Count::One,
        }
    }

    /// The stretches of `places` between time words, without the small words at their edges.
    pub(super) fn stretches(&self, places: &[usize]) -> Vec<Range<usize>> {
        let untimed = Vec::from_iter(places.iter().copied().filter(|at| !self.is(*at, Time)));
        let is_telling = |at: &&usize| !self.is(**at, SMALL) || self.is(**at, THING);
        let stretches = untimed.chunk_by(|one, next| one + 1 == *next).filter_map(|stretch| {
            Some(*stretch.iter().find(is_telling)?..stretch.iter().rfind(is_telling)? + 1)
        });
        stretches.collect()
    }

    pub(super) fn name(&self, stretches: &[Range<usize>]) -> Option<Clean> {
        let words = stretches.iter().map(|stretch| unquoted(self.words(stretch.clone())));
        let name = Vec::from_iter(words).join(" ");
        (!name.is_empty()).then(|| Clean::new(name))
    }
}

/// Without the quotes around all of it.
fn unquoted(words: &str) -> &str {
    const QUOTES: [char; 6] = ['"', '\'', '«', '»', '“', '”'];
    let inside = words.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inside.filter(|inside| !inside.contains(['"', '«', '“'])).unwrap_or(words)
}
