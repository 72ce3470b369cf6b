//! What a message turned out to mean.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    AmbiguousDate, Phrasing, Schedule, Zone,
    spec::{Clock, Day, Piece},
};

/// When a message was sent, and the zone of its sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub now: DateTime<Utc>,
    pub zone: Zone,
}

/// The meaning of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    NotARequest,
    Request(Request),
    Ask(Question),
}

/// A reminder that is ready to store.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The user's own words; empty for "remind me in 5 minutes" or "about this".
    pub subject: String,
    /// One or more: "at 9am and 6pm" is two.
    pub schedules: Vec<Schedule>,
    /// The user asked to be reminded until it is done.
    pub nag: bool,
    /// How often to nag, if they said.
    pub pace: Option<NagPace>,
    pub phrasing: Phrasing,
}

/// "Nag every 10 minutes, 3 times". Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NagPace {
    pub minutes: u16,
    pub times: Option<u16>,
}

/// A request that needs one more answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub subject: String,
    pub doubt: Doubt,
    /// Up to four ready answers, for buttons; each is the schedules of a whole request.
    pub options: Vec<Vec<Schedule>>,
    pub nag: bool,
    /// What is known so far, to be completed by a typed answer.
    pub draft: Draft,
}

/// Why a request can't be stored as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// No time was given, or too vague a one.
    NoTime,
    /// There is no such date or time, or the series would never occur.
    Impossible,
    Past,
    AmOrPm,
    WhichDay,
    /// These words speak of time, and the grammar couldn't fit them in.
    Unplaced(String),
}

/// The understood part of an unfinished request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub(crate) subject: String,
    pub(crate) nag: bool,
    pub(crate) pieces: Vec<Piece>,
    /// The other times of the reminder that is being corrected.
    pub(crate) kept: Vec<Schedule>,
    /// The home zone of the series that is being corrected.
    pub(crate) zone: Option<Zone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pace: Option<NagPace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ambiguous_date: Option<AmbiguousDate>,
}

/// A change to an existing reminder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Correction {
    /// All its schedules from now on.
    Move(Vec<Schedule>),
    /// Another day, still with no time.
    Day(NaiveDate),
    Ask(Question),
}

/// The day, and perhaps the time, that a text names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Due {
    pub date: NaiveDate,
    pub at: Option<DateTime<Utc>>,
    /// The text without the time words.
    pub rest: String,
    /// Set if `date` is only the next day with that time, while `rest` names another.
    pub question: Option<Question>,
    /// Set if `date` could be read the other way round.
    pub ambiguous_date: Option<AmbiguousDate>,
}

/// Why a text gives no due date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undated {
    /// It names none.
    NoDate,
    Impossible,
    Repeats,
    /// It names several, a vague one, or one that has passed.
    Unclear,
}

impl Draft {
    /// What an answer about `due` builds on: "at 5pm" is on its day, and "an hour before" counts from its time.
    pub fn about(due: &Due, zone: Zone) -> Self {
        let clock = due.at.map(|at| Piece::Clock(Clock::exactly(zone.local(at).time())));
        let pieces = [Piece::Day(Day::Exact(due.date))].into_iter().chain(clock).collect();
        Self { pieces, ambiguous_date: due.ambiguous_date, ..Self::default() }
    }

    pub(crate) fn phrasing(&self) -> Phrasing {
        Phrasing::new(&self.pieces, self.ambiguous_date)
    }
}

impl Question {
    /// The request that the ready answer at `index` makes.
    pub fn option(&self, index: usize) -> Option<Request> {
        let (subject, schedules) = (self.subject.clone(), self.options.get(index)?.clone());
        let phrasing = self.draft.phrasing();
        Some(Request { subject, schedules, nag: self.nag, pace: self.draft.pace, phrasing })
    }

    /// The same question, whose typed answer is then read on this zone's clock.
    #[must_use]
    pub fn in_zone(self, zone: Zone) -> Self {
        Self { draft: Draft { zone: Some(zone), ..self.draft }, ..self }
    }

    /// The same question about another subject, which its answer then carries too.
    #[must_use]
    pub fn about(self, subject: impl Into<String>, nag: bool) -> Self {
        let subject = subject.into();
        let draft = Draft { subject: subject.clone(), nag, ..self.draft };
        Self { subject, nag, draft, ..self }
    }
}

impl Reading {
    /// Notes an ambiguous date from words that this reading was not given, unless it has its own.
    #[must_use]
    pub fn or_ambiguous(mut self, date: Option<AmbiguousDate>) -> Self {
        if let Self::Request(Request { phrasing: Phrasing { ambiguous_date, .. }, .. })
        | Self::Ask(Question { draft: Draft { ambiguous_date, .. }, .. }) = &mut self
        {
            *ambiguous_date = ambiguous_date.or(date);
        }
        self
    }

    /// `once`, `recurring`, `ask` or `none`.
    pub fn kind(&self) -> &'static str {
        let is_series = |schedule| matches!(schedule, &Schedule::Series(_));
        match self {
            Self::NotARequest => "none",
            Self::Ask(_) => "ask",
            Self::Request(request) if request.schedules.iter().any(is_series) => "recurring",
            Self::Request(_) => "once",
        }
    }

    /// The first `n` instants of a request, over all its schedules.
    pub fn occurrences(&self, moment: Moment, n: usize) -> Vec<DateTime<Utc>> {
        let Self::Request(request) = self else { return Vec::new() };
        let mut all: Vec<_> =
            request.schedules.iter().flat_map(|one| one.after(moment.now).take(n)).collect();
        all.sort_unstable();
        all.dedup();
        all.truncate(n);
        all
    }

    /// What to remind of; empty if this is no request.
    pub fn subject(&self) -> &str {
        match self {
            Self::NotARequest => "",
            Self::Request(Request { subject, .. }) | Self::Ask(Question { subject, .. }) => subject,
        }
    }
}
