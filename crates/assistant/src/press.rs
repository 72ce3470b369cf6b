//! What each button means. Buttons live on in old messages, so these names never change.
//!
//! The data can be forged, so it carries ids alone, and each is looked up within the presser's own chat.

use actions::{ChangeId, JoinAnswer};
use agenda::{
    errands::ErrandId,
    events::{CalendarId, EventId},
    goods::GoodId,
    items::{ItemId, Kind, Priority},
    lists::ListId,
    mentions::Entry,
    occurrences::OccurrenceId,
    reminders::ReminderId,
};
use chrono::NaiveDate;
use intent::FactFilter;
use memory::{
    facts::FactId, messages::MessageId, notes::NoteId, preferences::PreferenceId,
    suggestions::SuggestionId,
};
use people::{ChatId, Whose, families::RequestId, tokens::TokenId};
use serde::{Deserialize, Serialize};

db::id!(QuestionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Press {
    Save(SuggestionId, bool),
    Prefs(u32),
    Pref(PreferenceId, OnPreference),
    StayOutOfNotion,
    GoToNotion,
    Remove(ChatId),
    Tokens,
    /// Not named for a token, whose value the sanitizer would mask.
    Revoke(TokenId),
    /// One of a question's ready answers, or with `None` its dismissal.
    Answer(QuestionId, Option<usize>),
    MoveSeries(bool),
    Reminders(u32),
    Reminder(ReminderId, OnReminder),
    Due(OccurrenceId, OnOccurrence),
    /// A page of that catch-up.
    CatchUp(OccurrenceId, u32),
    View(Listing),
    /// Finishes an item and shows the view again.
    Tick(ItemId, Listing),
    Item(ItemId, OnItem),
    /// Leaves what the model wanted deleted as it is.
    Keep,
    Facts(FactFilter, u32),
    Fact(FactId, OnFact),
    DeleteNote(NoteId),
    Family(OnFamily),
    CallOffErrand(ErrandId),
    Events(u32),
    Event(EventId, OnEvent),
    /// Ticks an entry of a list, or unticks it.
    Good(GoodId, bool),
    /// Takes an entry off its list.
    Unlist(GoodId),
    /// `None` is the shopping list.
    List(Option<ListId>, OnList),
    /// The picture of the month that holds this day.
    Month(NaiveDate),
    /// The picture of the seven days from this one.
    Week(NaiveDate),
    Calendar(CalendarId, OnCalendar),
    /// Shows the address of the person's feed, or revokes it.
    Feed(bool),
    CalendarFile,
    RetryJobs,
    /// With `None`, its first page.
    Help(Option<HelpTopic>),
    Undo(ChangeId),
    /// Sends again the files that this row of the log was read from.
    Original(MessageId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HelpTopic {
    Reminders,
    Tasks,
    Calendar,
    Family,
    Memory,
    Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnFamily {
    Join(RequestId, JoinAnswer),
    AskToLeave,
    Leave,
    Link(bool),
    /// Whether the guest is family.
    Invite(bool),
    AddDependant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnList {
    Page(u32),
    Keep(Whose),
    Reuse,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnCalendar {
    Keep(Whose),
    Dismiss,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnEvent {
    Show,
    /// Keeps it in spite of a clash.
    Confirm,
    Move,
    /// Moves it to this Unix time.
    At(i64),
    Keep(Whose),
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnFact {
    Undo,
    Correct,
    Pin(bool),
    Forget,
    Show,
    /// Moves it to that memory.
    Keep(Whose),
    /// Has it take the place of this earlier one.
    Replace(FactId),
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
    HandBack,
    Swap,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Listing {
    List(Kind, u32),
    Today,
    Digest,
    Tomorrow,
    Week,
    Day(NaiveDate),
    /// So many from this one.
    Days(NaiveDate, i64),
}

impl Press {
    pub(crate) fn data(self) -> String {
        serde_json::json!(self).to_string()
    }

    /// The button that shows the thing's card, if it has one.
    pub(crate) fn open(thing: Entry) -> Option<Self> {
        match thing {
            Entry::Reminder(id) => Some(Self::Reminder(id, OnReminder::Show)),
            Entry::Item(id) => Some(Self::Item(id, OnItem::Show)),
            Entry::Event(id) => Some(Self::Event(id, OnEvent::Show)),
            Entry::List(id) => Some(Self::List(Some(id), OnList::Page(0))),
            Entry::Errand(_) | Entry::Good(_) => None,
        }
    }

    /// In a group, whether any admitted member may press it, and not only the one who was answered.
    pub(crate) fn is_anyones(self) -> bool {
        matches!(
            self,
            Self::Good(..)
                | Self::List(_, OnList::Page(_))
                | Self::Due(..)
                | Self::CatchUp(..)
                | Self::Tick(..)
                | Self::View(_)
                | Self::Help(_)
                | Self::Month(_)
                | Self::Week(_)
                | Self::Reminders(_)
                | Self::Events(_)
                | Self::Facts(..)
        )
    }

    pub(crate) fn parse(data: &str) -> Option<Self> {
        serde_json::from_str(data).ok()
    }
}

#[cfg(test)]
mod tests {
    use people::families::ListingId;
    use sanitize::Clean;

    use super::*;

    #[test]
    fn the_longest_data_fits_telegram_and_survives_the_sanitizer() {
        let id = 999_999_999_999;
        for press in [
            Press::Facts(
                serde_json::from_str(r#"[false,"family",[100,100],[1095000,1095000]]"#).unwrap(),
                9999,
            ),
            Press::Family(OnFamily::Join(RequestId(id), JoinAnswer::Event(EventId(id)))),
            Press::Family(OnFamily::Join(RequestId(id), JoinAnswer::Listed(ListingId(id)))),
            Press::Reminder(ReminderId(id), OnReminder::Skip(99_999_999_999)),
            Press::Tick(ItemId(id), Listing::List(Kind::Journal, 99_999)),
            Press::Item(ItemId(id), OnItem::Priority(Some(Priority::Medium))),
            Press::Item(ItemId(id), OnItem::Private(false)),
            Press::Tick(ItemId(id), Listing::Day(NaiveDate::from_ymd_opt(2027, 12, 31).unwrap())),
            Press::Revoke(TokenId(id)),
            Press::Fact(FactId(id), OnFact::Replace(FactId(id))),
            Press::Pref(PreferenceId(id), OnPreference::Active(false)),
            Press::Due(OccurrenceId(id), OnOccurrence::Minutes(60)),
        ] {
            assert!(press.data().len() <= 64, "{}", press.data());
            assert_eq!(Press::parse(&Clean::new(press.data())), Some(press));
        }
    }
}
