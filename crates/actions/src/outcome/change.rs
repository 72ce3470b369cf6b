//! What an action changed.

use crate::FeedFault;
use agenda::subscriptions::Subscription;
use agenda::{
    conflicts::Span,
    events::Event,
    goods::Good,
    items::Item,
    occurrences::{Occurrence, OccurrenceId},
    reminders::Reminder,
};
use chrono::{DateTime, Utc};
use memory::{
    facts::{Fact, FactId},
    preferences::Preference,
};
use people::{Audience, Person, families::RequestId, invitations::InvitationId};
use sanitize::Clean;
use secrecy::SecretString;

use super::{CatchUp, ErrandView, ListView, Subject, ZoneMoves};

pub enum Change {
    Reminder(Reminder, ReminderChange),
    Occurrence(Subject, OccurrenceChange),
    /// Ticks in a catch-up list, and the page that shows them.
    CatchUp(CatchUp),
    Errand(ErrandView, ErrandChange),
    PassedOn(Clean, Vec<Recipient>),
    Item(Item, ItemChange),
    Event(Event, EventChange),
    /// With the list as it now stands.
    List(ListView, ListChange),
    Memory(MemoryChange),
    Preference(PreferenceChange),
    Family(FamilyChange),
    Calendar(CalendarChange),
}

pub enum ReminderChange {
    Added,
    Changed { old: Box<Reminder>, skipped: Option<DateTime<Utc>> },
    Deleted,
    Restored,
}

pub enum OccurrenceChange {
    Done,
    Snoozed(OccurrenceId, DateTime<Utc>),
    Dismissed,
    Reopened(Occurrence),
}

pub enum ErrandChange {
    Set,
    Moved { old: Box<Reminder> },
    Reworded { old: Clean, has_come: bool },
    CalledOff,
}

pub struct Recipient {
    pub person: people::Person,
    pub is_reachable: bool,
    /// The end of their quiet hours, if those are on.
    pub held_until: Option<DateTime<Utc>>,
}

pub enum ItemChange {
    Added,
    /// A purchase that the sharing policy kept off the family's list.
    KeptPersonal {
        goods: Vec<Clean>,
        is_vetoed: bool,
    },
    Changed {
        old: Box<Item>,
    },
    /// It is done, and stays open for its next time.
    CameRound,
    /// It has another doer. The copy may be another member's.
    Handed,
    Deleted,
    Restored,
}

pub enum EventChange {
    Added(Option<Clashes>),
    Moved {
        old: Box<Event>,
        clashes: Option<Clashes>,
    },
    /// The chat has other notices of it.
    Notices,
    /// Its title or details. In its new words it may have been withdrawn from the family.
    Revised {
        old_title: Clean,
        is_withdrawn: bool,
    },
    /// Between its person and the family.
    Relocated,
    Deleted,
    Restored,
}

pub enum CalendarChange {
    Imported {
        added: usize,
        changed: usize,
        deleted: usize,
        is_shared: bool,
        kept_personal: usize,
    },
    Subscribed(Subscription),
    Unsubscribed(Subscription),
    FirstRead {
        calendar: Subscription,
        events: usize,
        skipped: usize,
    },
    Failing(Subscription, FeedFault),
    /// With the token in the feed's address.
    Published(SecretString),
    Revoked,
}

/// What an event overlaps.
pub struct Clashes {
    pub with: Vec<Busy>,
    /// Several of its occurrences were checked, so a clash needs its date.
    pub is_series: bool,
    pub free_slots: Vec<DateTime<Utc>>,
}

pub struct Busy {
    pub span: Span,
    pub cause: Cause,
}

pub enum Cause {
    Work,
    /// In the words of its fact, after its author's name if that is someone else.
    Routine(String),
    Event(Clean),
    /// Their personal event, of which nothing more may be known.
    Member(Person),
}

pub enum ListChange {
    /// `merged` are entries that were there, with their new amounts.
    Added {
        new: Vec<Good>,
        merged: Vec<Clean>,
    },
    /// Each with the names that the list didn't have.
    Ticked(Vec<Clean>, Vec<Clean>),
    Removed(Vec<Clean>, Vec<Clean>),
    Unticked(Vec<Clean>),
    Created,
    /// From this name.
    Renamed(Clean),
    Relocated,
    Deleted,
    Restored,
}

pub enum MemoryChange {
    /// Each fact with those that it replaced. `was_asked` is false for what was only mentioned.
    Saved {
        facts: Vec<(Fact, Vec<Fact>)>,
        /// A new fact, and an earlier one that stands beside it until the person says otherwise.
        rivals: Vec<(FactId, Fact)>,
        was_asked: bool,
    },
    Known(Fact),
    /// At the person's word, a stored fact has taken the place of these.
    Replaced(Fact, Vec<Fact>),
    /// It holds again, beside the one that had replaced it.
    Reopened(Fact),
    MessagesKept,
    Corrected {
        fact: Fact,
        old: Clean,
    },
    Pinned(Fact),
    Relocated(Fact),
    Unlearned(Fact),
    NoteAdded,
    NoteDeleted,
    Forgotten {
        facts: usize,
        messages: usize,
        preferences: usize,
        of_agenda: usize,
    },
}

pub enum PreferenceChange {
    Saved(Preference),
    Switched(Preference),
    Removed(Preference),
    /// The names of those whom "us" means from now on.
    UsDefined(Clean),
    /// The member who is this relation from now on, if any is, and the key under which that is kept.
    Related {
        kin: memory::facts::household::Kin,
        name: Option<Clean>,
    },
    LetIntoNotion,
    MovedToZone(ZoneMoves),
    LeftInZone(ZoneMoves),
}

pub enum FamilyChange {
    Invited {
        invitation: InvitationId,
        is_family: bool,
    },
    Removed(Box<Audience>),
    /// The request still waits for these people.
    Agreed(RequestId, Vec<Person>),
    Declined,
    Joined(Joined),
    Left,
    GroupLinked(bool),
}

pub struct Joined {
    pub members: Vec<Person>,
    /// How many of the reader's things stayed personal because their consent didn't show them.
    pub unshown: usize,
}
