//! What each button means. Buttons live on in old messages, so these names never change.
//!
//! The data can be forged, so it carries ids alone, and each is looked up within the presser's own chat.

use agenda::{
    items::{ItemId, Kind, Priority},
    occurrences::OccurrenceId,
    reminders::ReminderId,
};
use memory::{facts::FactId, notes::NoteId, preferences::PreferenceId, suggestions::SuggestionId};
use people::ChatId;
use serde::{Deserialize, Serialize};

use crate::{memories::Shelf, questions::QuestionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Press {
    Save(SuggestionId, bool),
    Prefs(u32),
    Pref(PreferenceId, OnPreference),
    StayOutOfNotion,
    Remove(ChatId),
    /// One of a question's ready answers, or with `None` its dismissal.
    Answer(QuestionId, Option<usize>),
    MoveSeries(bool),
    Reminders(u32),
    Reminder(ReminderId, OnReminder),
    Due(OccurrenceId, OnOccurrence),
    View(View),
    /// Finishes an item and shows the view again.
    Tick(ItemId, View),
    Item(ItemId, OnItem),
    /// Leaves what the model wanted deleted as it is.
    Keep,
    Facts(Shelf, u32),
    Fact(FactId, OnFact),
    DeleteNote(NoteId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnFact {
    Undo,
    Correct,
    Pin(bool),
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnPreference {
    Show,
    Active(bool),
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnReminder {
    Show,
    Move,
    /// The occurrence at this Unix time, so that a double tap skips only one.
    Skip(i64),
    Paused(bool),
    Nag(bool),
    Why,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnOccurrence {
    Done,
    Minutes(u16),
    Tomorrow,
    OtherTime,
    /// Pressed in a catch-up list.
    Tick,
    TickAll,
    Show,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnItem {
    Show,
    Done(bool),
    Date,
    Priority(Option<Priority>),
    Private(bool),
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum View {
    List(Kind, u32),
    Today,
    Digest,
    Tomorrow,
    Week,
}

impl Press {
    pub(crate) fn data(self) -> String {
        serde_json::json!(self).to_string()
    }

    pub(crate) fn parse(data: &str) -> Option<Self> {
        serde_json::from_str(data).ok()
    }
}

#[cfg(test)]
mod tests {
    use sanitize::Clean;

    use super::*;

    #[test]
    fn the_longest_data_fits_telegram_and_survives_the_sanitizer() {
        let id = 999_999_999_999;
        for press in [
            Press::Facts(
                Shelf(false, Some(memory::facts::Kind::Family), [100, 100], [1_095_000; 2]),
                9999,
            ),
            Press::Reminder(ReminderId(id), OnReminder::Skip(99_999_999_999)),
            Press::Tick(ItemId(id), View::List(Kind::Journal, 99_999)),
            Press::Item(ItemId(id), OnItem::Priority(Some(Priority::Medium))),
            Press::Item(ItemId(id), OnItem::Private(false)),
            Press::Pref(PreferenceId(id), OnPreference::Active(false)),
            Press::Due(OccurrenceId(id), OnOccurrence::Minutes(60)),
        ] {
            assert!(press.data().len() <= 64, "{}", press.data());
            assert_eq!(Press::parse(&Clean::new(press.data())), Some(press));
        }
    }
}
