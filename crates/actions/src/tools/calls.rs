//! The tools as types. A doc comment here is what the model reads, so notes for us are plain comments.
//!
//! None takes a chat or a user: the session decides whose data is meant. Calls are stored with an
//! interrupted turn, so the names never change.

use agenda::{
    events::EventId,
    items::{Detail, Kind, Priority, Stage},
    reminders::ReminderId,
};
use chrono::{Datelike, NaiveDate};
use memory::{
    facts::Fact,
    notes::{NoteId, NoteKind},
    preferences::{Category, Known, Scope},
};
use sanitize::Clean;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

const WHEN: &str = "The person's own time words, such as \"tomorrow at 5pm\" or \"every Monday at 9:00\", with \
    how long it goes on and how often to nag if they said; or a local date and time such as 2027-03-08T09:30.";

const WHICH: &str =
    "Of a series: \"next\", \"all\", a day or period, or \"from\" and a day. Null asks the person.";

fn known_keys() -> String {
    let known = Known::ALL.map(|known| format!("{} ({})", known.key(), known.examples()));
    format!("English snake_case. Code obeys these: {}.", known.join(", "))
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Lists the person's preferences, inactive ones too.
    PreferencesList {},
    /// Searches all of memory: messages, day notes, and facts, archived ones too.
    HistorySearch {
        /// A question or a few distinctive words. Add "before" for what used to be true.
        query: Clean,
    },
    /// Lists what you did on one day.
    ActionsList {
        /// A local date such as 2027-03-08.
        #[serde(deserialize_with = "plausible_day")]
        #[schemars(with = "String")]
        day: NaiveDate,
    },
    /// Lists the coming reminders with their ids.
    RemindersList {},
    /// Lists or finds tasks, ideas, posts or journal entries, with their ids.
    ItemsList {
        kind: Kind,
        /// Only items with these words.
        words: Option<Clean>,
        /// Also those that are done.
        include_finished: Option<bool>,
    },
    /// Saves a lasting preference that the person asked to save.
    PreferenceSet {
        #[schemars(description = known_keys())]
        key: Clean,
        /// Short, in the person's language.
        value: Clean,
        category: Option<Category>,
        scope: Option<Scope>,
    },
    /// Asks the person to confirm removing a preference.
    PreferenceRemove {
        /// Its key.
        key: Clean,
    },
    /// Sets a one-off or repeating reminder. Do no date arithmetic.
    ReminderAdd {
        /// What to remind of, in the person's own words.
        #[schemars(length(max = 1000))]
        subject: Clean,
        #[schemars(description = WHEN, length(max = 500))]
        when: Clean,
        /// Repeat until it is marked done; only if asked.
        nag: Option<bool>,
    },
    /// Changes a reminder. `done` and `snooze` act on the time that it last came; `skip` on its next. `delete` asks the person to confirm.
    ReminderChange {
        #[schemars(with = "i64")]
        id: ReminderId,
        action: ReminderVerb,
        #[schemars(description = WHEN)]
        when: Option<Clean>,
        /// The new subject, for `rename`.
        subject: Option<Clean>,
    },
    /// Adds a task, an idea, a social post or a journal entry.
    ItemAdd {
        kind: Kind,
        /// In the person's own words.
        #[schemars(with = "String")]
        title: Option<Clean>,
        #[schemars(skip)]
        stage: Option<Stage>,
        #[serde(flatten)]
        rest: ItemRest,
    },
    /// Changes or finishes an item; a field with no value stays as it is.
    ItemChange {
        // The item's number, as the person knows it.
        id: i64,
        stage: Option<Stage>,
        /// In the person's own words.
        title: Option<Clean>,
        #[serde(flatten)]
        rest: ItemRest,
    },
    /// Stores a fact that the person asked you to remember.
    FactRemember {
        /// One statement, in the person's own words.
        #[schemars(length(max = Fact::MAX_CHARS))]
        words: Clean,
    },
    /// Asks the person to confirm forgetting all that has these words.
    MemoryForget {
        /// One or two distinctive words.
        words: Clean,
    },
    /// Asks the person to confirm deleting an item.
    ItemDelete { id: i64 },
    /// Notes for yourself a lesson on helping this person, or a matter to come back to.
    NoteAdd {
        kind: NoteKind,
        /// One sentence.
        text: Clean,
    },
    /// Drops a note of yours that is settled or wrong.
    NoteClose {
        #[schemars(with = "i64")]
        id: NoteId,
    },
    #[serde(rename = "together")]
    #[schemars(skip)]
    Family(FamilyCall),
}

// The tools that can reach other members.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FamilyCall {
    /// Lists events, personal and the family's, with their ids.
    EventsList {
        /// Such as "next week" or "March", past too. Null for all that are coming.
        period: Option<Clean>,
    },
    /// Tells when the person or the family is free on a day.
    FreeTime {
        /// A local date such as 2027-03-08.
        #[serde(deserialize_with = "plausible_day")]
        #[schemars(with = "String")]
        day: NaiveDate,
        /// The whole family, not the person alone.
        together: bool,
    },
    /// Lists what the family has yet to buy.
    ShoppingList {},
    /// Puts an event or a birthday in the calendar. Code checks it for clashes.
    EventAdd {
        /// In the person's own words.
        title: Clean,
        /// Time words or ISO: a start, a range of hours, a day, a range of days, or how it repeats.
        when: Clean,
        minutes: Option<i32>,
        /// Only if it is plainly the whole family's or the children's.
        #[serde(default)]
        for_family: bool,
        yearly: Option<Yearly>,
        /// The year of the birth or wedding.
        since_year: Option<i32>,
        #[serde(flatten)]
        rest: EventFields,
    },
    /// Moves an event.
    EventMove {
        #[schemars(with = "i64")]
        id: EventId,
        when: Clean,
        #[schemars(description = WHICH)]
        which: Option<Clean>,
    },
    /// Changes what is given of an event, in all its occurrences.
    EventChange {
        #[schemars(with = "i64")]
        id: EventId,
        title: Option<Clean>,
        minutes: Option<i32>,
        #[serde(flatten)]
        rest: EventFields,
    },
    /// Cancels some days of a series, or asks the person to confirm deleting an event.
    EventDelete {
        #[schemars(with = "i64")]
        id: EventId,
        #[schemars(description = WHICH)]
        which: Option<Clean>,
    },
    /// Adds things to the family's shopping list. Never presents.
    ShoppingAdd { names: Vec<Clean> },
    /// Ticks things off the shopping list.
    ShoppingBought { names: Vec<Clean> },
    /// Shows a named list, or with no name all lists.
    ListShow { list: Option<Clean> },
    /// Changes a named list, or "shopping". `add` makes a list that is new.
    ListChange {
        list: Clean,
        action: ListVerb,
        /// The entries, or the new name.
        names: Option<Vec<Clean>>,
    },
    /// Adds a task for others, or with `id` hands one on. `whom` is "everyone", a name, "back", or names in the order of their turns.
    TaskAssign { whom: Clean, id: Option<i64>, title: Option<Clean>, due: Option<Clean> },
    /// Records medicine that was given or taken.
    DoseRecord {
        /// Who had what, in the person's own words.
        words: Clean,
        /// HH:MM; null for now.
        at: Option<Clean>,
    },
    /// Finds doses, whether a chore or a reminder for another was done, and all on a child or pet.
    CareFind { who: Option<Clean>, what: Option<Clean> },
    /// Sends a member the person's words now.
    MessagePass { whom: Clean, words: Clean },
    /// Sets a reminder for another member of the family, on their clock, or for all.
    RemindOther {
        /// One or more first names, or "everyone".
        whom: Clean,
        /// In the person's own words.
        subject: Clean,
        #[schemars(description = WHEN)]
        when: Clean,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListVerb {
    Add,
    Tick,
    Remove,
    UntickAll,
    Rename,
    Delete,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Yearly {
    Birthday,
    Anniversary,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EventFields {
    pub(super) place: Option<Clean>,
    pub(super) note: Option<Clean>,
    /// Who goes.
    pub(super) who: Option<Clean>,
    /// Who takes the child.
    pub(super) escort: Option<Clean>,
    /// Such as "a week before and on the day".
    pub(super) notices: Option<Clean>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReminderVerb {
    Move,
    Rename,
    Pause,
    Resume,
    Skip,
    Done,
    Snooze,
    Delete,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemRest {
    /// The person's own time words, which may repeat, or a local date or date and time; "none" clears it.
    pub(super) due: Option<Clean>,
    pub(super) priority: Option<Priority>,
    pub(super) tags: Option<Vec<Clean>>,
    pub(super) details: Option<Vec<NamedDetail>>,
    /// Keep it out of Notion.
    pub(super) secret: Option<bool>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct NamedDetail {
    pub(super) name: Detail,
    /// Mood and energy are 1 to 5.
    pub(super) value: Clean,
}

// Chrono reads years that Postgres refuses, and that leave no room to count days from.
fn plausible_day<'de, D: Deserializer<'de>>(json: D) -> Result<NaiveDate, D::Error> {
    Some(NaiveDate::deserialize(json)?)
        .filter(|day| (2000..3000).contains(&day.year()))
        .ok_or_else(|| D::Error::custom("`day` must be a date such as 2027-03-08"))
}

impl Call {
    /// Whether, if it went through, something will come at a time.
    pub fn sets_a_time(&self) -> bool {
        use {FamilyCall::*, ReminderVerb::*};
        match self {
            Self::ReminderAdd { .. }
            | Self::ReminderChange { action: Move | Snooze | Resume, .. }
            | Self::Family(
                RemindOther { .. } | EventAdd { .. } | EventMove { .. } | EventChange { .. },
            ) => true,
            Self::ItemAdd { kind: Kind::Task | Kind::Post, rest, .. }
            | Self::ItemChange { rest, .. } => {
                rest.due.as_deref().is_some_and(|due| !matches!(due.trim(), "" | "none"))
            }
            _ => false,
        }
    }

    /// The title or subject that it would give something.
    pub(super) fn title(&self) -> Option<&str> {
        match self {
            Self::ReminderAdd { subject: title, .. }
            | Self::Family(
                FamilyCall::EventAdd { title, .. } | FamilyCall::RemindOther { subject: title, .. },
            ) => Some(title),
            Self::ReminderChange { action: ReminderVerb::Rename, subject: title, .. }
            | Self::ItemAdd { title, .. }
            | Self::ItemChange { title, .. }
            | Self::Family(FamilyCall::EventChange { title, .. }) => title.as_deref(),
            _ => None,
        }
    }

    pub(super) fn changes_what_exists(&self) -> bool {
        matches!(
            self,
            Self::ReminderChange { .. }
                | Self::ItemChange { .. }
                | Self::Family(
                    FamilyCall::EventMove { .. }
                        | FamilyCall::EventChange { .. }
                        | FamilyCall::TaskAssign { id: Some(_), .. }
                )
        )
    }
}
