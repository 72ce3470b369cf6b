//! What a view read.

use agenda::{
    calendar,
    conflicts::Span,
    errands::ErrandId,
    events::Event,
    goods::Good,
    items::{Due, Item, Kind, completions::Completion},
    lists::List,
    occurrences::{Occurrence, OccurrenceId},
    reminders::{Reminder, Upcoming},
    subscriptions::Subscription,
};
use chrono::{DateTime, NaiveDate, Utc};
use intent::FactFilter;
use memory::{
    action_log::{Logged, Object},
    answering::Answer,
    day_notes::DayNote,
    facts::{Fact, household::Dependant},
    notes::Note,
    preferences::Preference,
    recollection::Memory,
};
use people::{Person, invitations::InvitationId};
use sanitize::Clean;
use when::{Days, Zone};

use super::Refusal;
use crate::{Nags, Period, Window};

pub enum Shown {
    Reminders {
        own: Paged<Upcoming>,
        for_others: Vec<SetForOthers>,
    },
    /// A thing that stays as it is may come with the reason.
    Reminder(Reminder, Option<Refusal>),
    Occurrence(Occurrence, Subject),
    /// The latest occurrences, oldest first.
    Deliveries(Subject, Vec<Occurrence>),
    Records(Vec<Record>),
    CatchUp(CatchUp),
    Errand(ErrandView),
    Items(Kind, Paged<Item>),
    FoundItems(Section),
    Item(Item),
    Plans(Plans),
    Events(Paged<calendar::Entry>),
    Event(Event, Option<Refusal>),
    /// Nearest first.
    FoundEvents {
        entries: Vec<calendar::Entry>,
        are_past: bool,
    },
    Picture {
        days: Days,
        entries: Vec<calendar::Entry>,
        members: Vec<Person>,
    },
    Calendars {
        all: Vec<Subscription>,
        is_published: bool,
    },
    FreeTime {
        days: Vec<(NaiveDate, Vec<Span>)>,
        together: bool,
    },
    /// And which page of it.
    List(ListView, u32),
    /// Each with the count of its unticked entries.
    Lists(Vec<(usize, List)>),
    /// The first of so many.
    Things(Vec<(crate::Thing, Shown)>, usize),
    Matches(Matches),
    Card(Card),
    /// Latest first.
    Doses(Vec<Fact>),
    /// When a task was last done, latest first.
    Completions(Item, Vec<Completion>),
    Turns(Vec<Item>),
    Facts(FactFilter, Paged<Fact>),
    Fact(Fact, Option<Refusal>),
    Notes(Vec<Note>, Vec<DayNote>),
    /// With when the oldest message that could be searched was sent.
    Search(Vec<Memory>, Option<DateTime<Utc>>),
    ActionLog(NaiveDate, Vec<Logged>),
    Preferences(Paged<Preference>),
    Preference(Preference),
    /// With a link for one more, if there is room.
    Family {
        members: Vec<Person>,
        dependants: Vec<(Dependant, people::Whose)>,
        invitation: Option<InvitationId>,
    },
    Group {
        is_linked: bool,
    },
}

pub struct ListView {
    pub list: List,
    pub goods: Vec<Good>,
}

/// What may answer a question.
pub struct Matches {
    pub things: Vec<Shown>,
    pub entries: Vec<(List, Good)>,
    pub answer: Answer,
}

impl Matches {
    pub(crate) fn of(answer: Answer) -> Self {
        Self { things: Vec::new(), entries: Vec::new(), answer }
    }
}

/// What is known of a dependant.
pub struct Card {
    pub who: Dependant,
    pub facts: Vec<Fact>,
    pub events: Vec<calendar::Entry>,
    pub last_dose: Option<Fact>,
}

/// One page of a list.
pub struct Paged<T> {
    pub rows: Vec<T>,
    pub page: Page,
}

#[derive(Clone, Copy)]
pub struct Page {
    /// From 0.
    pub number: u32,
    pub count: u32,
    /// How many rows the earlier pages have.
    pub skip: u32,
}

impl Page {
    /// The page that is wanted, or the last one if the list has shrunk.
    pub(crate) fn of(wanted: Window, total: impl TryInto<u32>) -> Self {
        let count = total.try_into().unwrap_or(u32::MAX).div_ceil(wanted.size).max(1);
        let number = wanted.page.min(count - 1);
        Self { number, count, skip: number * wanted.size }
    }
}

impl<T> Paged<T> {
    pub(crate) fn cut(all: Vec<T>, wanted: Window) -> Self {
        let page = Page::of(wanted, all.len());
        let rows = all.into_iter().skip(page.skip as usize).take(wanted.size as usize).collect();
        Self { rows, page }
    }
}

/// An errand as the one who asked may see it.
pub struct ErrandView {
    pub id: ErrandId,
    /// At least one.
    pub copies: Vec<ErrandCopy>,
}

/// One member's copy of an errand, in the words that it was asked in.
pub struct ErrandCopy {
    pub reader: Person,
    pub reminder: Reminder,
    /// Unless theirs is only assumed.
    pub zone: Option<Zone>,
    pub is_reachable: bool,
}

/// An errand that the speaker set for some of the members.
pub struct SetForOthers {
    pub id: ErrandId,
    pub readers: Vec<Person>,
    pub words: Clean,
    pub next_at: DateTime<Utc>,
}

/// What became of a reminder's latest occurrences.
pub struct Record {
    pub reminder: Reminder,
    /// Empty if it is the speaker's own.
    pub readers: Vec<Person>,
    /// Latest first.
    pub latest: Vec<Occurrence>,
}

/// What an occurrence is an occurrence of.
pub enum Subject {
    Reminder(Reminder),
    Item(Item),
}

impl Subject {
    /// False once a task was finished or moved, here or in Notion, or a reminder's nagging was switched off.
    pub fn still_stands(&self, occurrence: &Occurrence) -> bool {
        match self {
            Self::Reminder(reminder) => occurrence.snoozed || reminder.nag,
            Self::Item(Item { fields, .. }) => {
                !fields.stage.is_finished() && fields.due == Some(Due::At(occurrence.due_at))
            }
        }
    }

    pub fn nags(&self) -> Option<Nags> {
        if let Self::Reminder(reminder) = self { Nags::of(reminder) } else { None }
    }

    /// What the action log knows it by.
    pub fn log_entry(&self) -> (Object, i64, &str) {
        match self {
            Self::Reminder(reminder) => (Object::Reminder, reminder.id.0, &reminder.subject),
            Self::Item(item) => (Object::Item, item.id.0, &item.fields.title),
        }
    }
}

/// One page of many occurrences that came as one message.
pub struct CatchUp {
    pub list: OccurrenceId,
    pub page: Paged<(Occurrence, Subject)>,
    /// On all pages.
    pub all: Vec<Occurrence>,
}

/// The first of some items.
#[derive(Default)]
pub struct Section {
    pub items: Vec<Item>,
    pub total: usize,
}

pub struct Plans {
    pub period: Period,
    pub days: Days,
    pub events: Vec<calendar::Entry>,
    pub planned: Section,
    pub overdue: Section,
    pub undated: Section,
    /// Each reminder's first occurrence of each day, and the snoozes that end in the period.
    pub reminders: Vec<(DateTime<Utc>, Clean)>,
    pub routines: Vec<(Span, Clean)>,
    /// In a long period, the routines and the reminders that come on most days are named here instead.
    pub regulars: Vec<Clean>,
}
