//! The tools as types. A doc comment here is what the model reads, so notes for us are plain comments.
//!
//! None takes a chat or a user: the session decides whose data is meant. A plan keeps its additions,
//! edits and list changes until its button is pressed, so their names never change.

use agenda::items::{Detail, Priority};
use memory::{
    notes::{NoteId, NoteKind},
    preferences::{Category, Known, Scope},
};
use sanitize::Clean;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ids::Id;

fn known_keys() -> String {
    let known = Known::ALL.map(|known| format!("{} ({})", known.key(), known.examples()));
    format!("English snake_case. Code obeys: {}.", known.join(", "))
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Reads events, reminders (also those set for others), tasks and others' busy times, with ids and who sees each.
    Agenda {
        /// Any days, past too: "next week", "2027-03-01/2027-03-31". Null for all that is coming.
        period: Option<Clean>,
        /// Finds what has any of these.
        words: Option<Clean>,
        only: Option<Part>,
    },
    /// Searches facts and all earlier talk. Add "before" for what used to be true.
    HistorySearch { query: Clean },
    /// Adds things, and returns their ids. `whom` is "family", "partner" or first names: who shares an event or fact, gets a reminder or message, or does a task (several take turns). A birthday's title is such as "Mum's birthday", and its `when` the date, with the year of birth if known. A dose is medicine that was taken. `who` goes to an event; an `escort` takes the child. `notices`: "a day before". `nag` repeats a reminder until done. `secret` keeps out of Notion. Mood and energy are 1 to 5.
    Add { things: Vec<Addition> },
    /// Changes things and facts by id; what is null stays. `when` moves, also by a shift such as "half an hour later". `whom` shares, hands a task on, or is "me". "none" clears a field.
    Change { things: Vec<Edit> },
    /// Changes the list "shopping", or a named one, which `add` makes if it is new. Never put presents on a shared list.
    ListChange(ListEdit),
    /// Saves a lasting preference that the person asked to save.
    PreferenceSet {
        #[schemars(description = known_keys())]
        key: Clean,
        value: Clean,
        category: Option<Category>,
        scope: Option<Scope>,
    },
    /// Removes a preference.
    PreferenceRemove { key: Clean },
    /// Offers to erase all memory that has these one or two distinctive words.
    MemoryForget { words: Clean },
    /// Notes for yourself a lesson on helping this person, or a matter to come back to.
    NoteAdd { kind: NoteKind, text: Clean },
    /// Drops a note of yours.
    NoteClose {
        #[schemars(with = "i64")]
        id: NoteId,
    },
    /// Takes back the person's last change.
    Undo {},
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Events,
    Reminders,
    Tasks,
    Ideas,
    Posts,
    Journal,
    Lists,
    Doses,
    FreeTime,
    FamilyFreeTime,
    Preferences,
    YourActions,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Addition {
    pub(super) kind: Kind,
    /// In the person's words, without the time.
    pub(super) title: Clean,
    pub(super) when: Option<Clean>,
    pub(super) whom: Option<Clean>,
    #[serde(flatten)]
    pub(super) fields: Fields,
}

impl Addition {
    pub fn fact(words: Clean) -> Self {
        Self { kind: Kind::Fact, title: words, when: None, whom: None, fields: Fields::default() }
    }

    pub fn reminder(subject: Clean, when: Clean, nag: Option<bool>) -> Self {
        let fields = Fields { nag, ..Fields::default() };
        Self { kind: Kind::Reminder, title: subject, when: Some(when), whom: None, fields }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Event,
    Birthday,
    Anniversary,
    Reminder,
    Task,
    Idea,
    Post,
    Journal,
    Fact,
    Dose,
    Message,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    #[schemars(with = "String")]
    pub(super) id: Id,
    pub(super) action: Option<Verb>,
    pub(super) title: Option<Clean>,
    pub(super) when: Option<Clean>,
    /// Of a series: "next", "all", a day or period, or "from" a day.
    pub(super) which: Option<Clean>,
    pub(super) whom: Option<Clean>,
    #[serde(flatten)]
    pub(super) fields: Fields,
}

impl Edit {
    pub(super) fn sharing(id: Id, whom: Clean) -> Self {
        let (action, title, when, which, fields) = Default::default();
        Self { id, action, title, when, which, whom: Some(whom), fields }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verb {
    Done,
    Start,
    Reopen,
    Delete,
    Skip,
    Snooze,
    Pause,
    Resume,
    HandBack,
    SwapTurn,
    Pin,
    Unpin,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Fields {
    pub(super) minutes: Option<i32>,
    pub(super) place: Option<Clean>,
    pub(super) note: Option<Clean>,
    pub(super) who: Option<Clean>,
    pub(super) escort: Option<Clean>,
    pub(super) notices: Option<Clean>,
    pub(super) nag: Option<bool>,
    pub(super) priority: Option<Priority>,
    pub(super) tags: Option<Vec<Clean>>,
    pub(super) details: Option<Vec<NamedDetail>>,
    pub(super) secret: Option<bool>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct NamedDetail {
    pub(super) name: Detail,
    pub(super) value: Clean,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListEdit {
    pub(super) list: Clean,
    pub(super) action: ListVerb,
    /// The entries, or the new name.
    pub(super) names: Option<Vec<Clean>>,
    /// "family", "partner" or "me".
    pub(super) whom: Option<Clean>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum ListVerb {
    Add,
    Tick,
    Untick,
    Remove,
    UntickAll,
    Rename,
    Share,
    Delete,
}
