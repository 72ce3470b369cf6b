//! What a request keeps while it waits for an answer, and what comes back with a reminder.
//!
//! All of it is stored, so the names never change.

use agenda::{
    errands::ErrandId,
    event_details::Details,
    events::EventId,
    items::ItemId,
    occurrences::{MAX_NAGS, NAG_EVERY, OccurrenceId},
    reminders::{Reminder, ReminderId},
};
use chrono::{DateTime, TimeDelta, Utc};
use intent::{ErrandWording, Members, NamedDay};
use messenger::Media;
use people::{Person, SpaceId, Whose};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Lead, NagPace, Reading, Schedule, Zone};

/// The most nags at a pace that the person named with no end but Done.
const MAX_PACED_NAGS: i32 = 100;

/// What a time is wanted for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    New(Origin),
    Move(ReminderId),
    Snooze(OccurrenceId),
    ItemDue(ItemId),
    Errand(Addressee, Origin),
    MoveErrand(ErrandId),
    Event(EventDraft),
    MoveEvent(EventId),
}

/// Something that has a time, and that "it" can mean.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Reminder(ReminderId),
    Occurrence(OccurrenceId),
    Item(ItemId),
    Event(EventId),
    Errand(ErrandId),
}

impl Goal {
    /// `None` if it is yet to be made.
    pub fn thing(&self) -> Option<Thing> {
        match *self {
            Self::New(_) | Self::Errand(..) | Self::Event(_) => None,
            Self::Move(id) => Some(Thing::Reminder(id)),
            Self::Snooze(id) => Some(Thing::Occurrence(id)),
            Self::ItemDue(id) => Some(Thing::Item(id)),
            Self::MoveErrand(id) => Some(Thing::Errand(id)),
            Self::MoveEvent(id) => Some(Thing::Event(id)),
        }
    }
}

/// What comes back with a reminder.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The reminder comes as a reply to this message.
    pub message: Option<i32>,
    pub file: Option<Media>,
    /// Stands in for a subject: "remind me about this". It is moved there once the reminder is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<Clean>,
    #[serde(rename = "named", skip_serializing_if = "Option::is_none")]
    pub(crate) as_asked: Option<Box<AsAsked>>,
    /// The forum topic in which it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<i32>,
    /// How often it nags, if that was said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pace: Option<NagPace>,
}

impl Origin {
    const MAX_QUOTE_CHARS: usize = 700;

    pub fn new(message: Option<i32>, file: Option<Media>, quote: &Clean) -> Self {
        let quote = (!quote.is_empty()).then(|| quote.truncated(Self::MAX_QUOTE_CHARS));
        Self { message, file, quote, ..Self::default() }
    }

    pub fn of(reminder: &Reminder) -> Self {
        Self::deserialize(&reminder.origin).unwrap_or_default()
    }

    /// Notes what the request's own words said, for a later edit of them to be compared with.
    pub(crate) fn asked_as(self, reading: &Reading, zone: Zone) -> Self {
        Self { as_asked: Some(Box::new(AsAsked::of(reading, zone))), ..self }
    }
}

/// What a request's own words said, whatever became of the reminder since.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AsAsked {
    pub(crate) subject: Clean,
    /// Its schedules, or each answer that it left open.
    pub(crate) times: Vec<Vec<Schedule>>,
    pub(crate) nag: bool,
    pub(crate) zone: Zone,
}

impl AsAsked {
    pub(crate) fn of(reading: &Reading, zone: Zone) -> Self {
        let (times, nag) = match reading {
            Reading::Request(request) => (vec![request.schedules.clone()], request.nag),
            Reading::Ask(question) => (question.options.clone(), question.nag),
            Reading::NotARequest => (Vec::new(), false),
        };
        Self { subject: Clean::new(reading.subject()), times, nag, zone }
    }
}

/// How often a reminder nags, and how many times for each occurrence.
#[derive(Clone, Copy)]
pub struct Nags {
    pub every: TimeDelta,
    pub most: i32,
}

impl Nags {
    /// `None` if it doesn't nag.
    pub fn of(reminder: &Reminder) -> Option<Self> {
        reminder.nag.then(|| match Origin::of(reminder).pace {
            // An imported file may hold a zero.
            Some(pace) => Self {
                every: TimeDelta::minutes(pace.minutes.max(1).into()),
                most: pace.times.map_or(MAX_PACED_NAGS, i32::from),
            },
            None => Self { every: NAG_EVERY, most: MAX_NAGS },
        })
    }
}

/// Whom an errand is for, and on whose clock its time was said.
#[derive(Clone, Serialize, Deserialize)]
pub struct Addressee {
    /// Set if it is for one member.
    pub(crate) person: Option<SpaceId>,
    /// Set if it is for several. With neither, it is for the whole family.
    #[serde(default, skip_serializing_if = "Members::is_empty")]
    pub(crate) members: Members,
    pub zone: Zone,
}

impl Addressee {
    pub(crate) fn is_everyone(&self) -> bool {
        self.person.is_none() && self.members.is_empty()
    }

    pub(crate) fn includes(&self, member: &Person) -> bool {
        self.is_everyone() || self.person == Some(member.id) || self.members.contains(&member.id)
    }
}

/// A reminder that has all but its addressee.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unaddressed {
    /// Kept as words, since the time is read on the addressee's clock.
    pub(crate) wording: ErrandWording,
    pub(crate) said_at: DateTime<Utc>,
    pub(crate) origin: Origin,
    pub(crate) answering: Option<i32>,
}

/// "Whom shall I remind?"
#[derive(Clone, Serialize, Deserialize)]
pub struct WhomQuestion {
    pub(crate) reminder: Unaddressed,
    /// The last is the asker alone.
    pub choices: Vec<Members>,
    /// The answer is remembered as the meaning of "us".
    pub defines_us: bool,
    /// Or as that of this relation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defines: Option<memory::facts::household::Kin>,
}

/// An event that has all but its time. Only the sharing policy says whose it is.
#[derive(Clone, Serialize, Deserialize)]
pub struct EventDraft {
    pub title: Clean,
    pub minutes: i32,
    pub(crate) whose: Whose,
    /// Set when the day was said without a time.
    pub day: Option<NamedDay>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_all_day: bool,
    #[serde(default, skip_serializing_if = "Details::is_empty")]
    pub(crate) details: Details,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) leads: Vec<Lead>,
}
