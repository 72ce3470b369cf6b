//! What the assistant says, with its buttons and what it concerns.

use actions::{ChangeId, Chat, Thing};
use agenda::{
    errands::ErrandId,
    events::EventId,
    goods::{GoodId, RoundId},
    items::{Due, ItemId},
    lists::ListId,
    mentions::Entry,
    occurrences::OccurrenceId,
    reminders::ReminderId,
};
use memory::facts::FactId;
use messenger::{
    Formatted,
    outbox::{Button, Outgoing},
};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::press::{Press, QuestionId};

const MAX_LABEL_CHARS: usize = 40;

/// What a message concerns, so that a reply or a correction finds it. Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Reminder(ReminderId),
    Occurrence(OccurrenceId),
    Item(ItemId),
    Question(QuestionId),
    Event(EventId),
    Errand(ErrandId),
    Shopping(RoundId),
    /// The message that shows a named list.
    List(ListId),
    /// Follows the topic of a message that told of a change to that list.
    SpokenList(ListId),
    /// Free talk, after which "no, at 10" is no longer about the last reminder.
    Talk,
    /// Follows the topic of a message that came by the clock.
    Unasked,
    /// Follows an item: the due date that the message which added it named.
    DueAsTyped(Option<Due>),
    /// An answer to "thanks" or to a slip of the finger, which leaves "it" as it was.
    Aside,
    /// Follows the topic of a message that confirmed this change, so that "cancel" takes it back.
    Undo(ChangeId),
    /// Follows the topic of a series of which only these occurrences were moved.
    Reach(intent::Reach),
    /// Things were put on the shopping list, and "and butter" may follow.
    AddedGoods,
    Good(GoodId),
    Fact(FactId),
    /// Follows the topic of an answer that gave this fact first.
    Answered(FactId),
    /// Follows the topic of a thing that the answered message made, so that its edit may change that.
    Made,
    /// A checksum of the answered message, where no log is kept.
    Wording(u16),
    /// The message holds more than its buttons are about, so a press is answered in a new one.
    Kept,
}

impl Topic {
    /// Enough to tell an edit from Telegram's reports of none, and too short to give the words away.
    pub(crate) fn wording(text: &str) -> Self {
        Self::Wording(
            text.bytes().fold(0, |sum, byte| sum.wrapping_mul(251).wrapping_add(byte.into())),
        )
    }

    /// Whether an answer with this topic made, changed or asked something.
    pub(crate) fn is_an_effect(self) -> bool {
        !matches!(
            self,
            Self::Talk
                | Self::Aside
                | Self::Answered(_)
                | Self::Unasked
                | Self::Shopping(_)
                | Self::List(_)
                | Self::Wording(_)
                | Self::Kept
        )
    }

    pub(crate) fn entry(self) -> Option<Entry> {
        Some(match self {
            Self::Reminder(id) => Entry::Reminder(id),
            Self::Errand(id) => Entry::Errand(id),
            Self::Item(id) => Entry::Item(id),
            Self::Event(id) => Entry::Event(id),
            Self::Good(id) => Entry::Good(id),
            _ => return None,
        })
    }

    pub(crate) fn thing(self) -> Option<Thing> {
        Some(match self {
            Self::Reminder(id) => Thing::Reminder(id),
            Self::Occurrence(id) => Thing::Occurrence(id),
            Self::Item(id) => Thing::Item(id),
            Self::Event(id) => Thing::Event(id),
            Self::Errand(id) => Thing::Errand(id),
            _ => return None,
        })
    }

    pub(crate) fn tag(self) -> String {
        serde_json::json!(self).to_string()
    }

    pub(crate) fn all_of(tags: &[String]) -> impl Iterator<Item = Self> {
        tags.iter().filter_map(|tag| serde_json::from_str(tag).ok())
    }

    pub(crate) fn first_of(tags: &[String]) -> Option<Self> {
        tags.first().and_then(|tag| serde_json::from_str(tag).ok())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(crate) message: Outgoing,
    pub(crate) trace: Trace,
}

/// What the chat's log keeps of a reply. Of two that are joined, the later here wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trace {
    /// What code writes only repeats stored rows, so search has no use for it.
    #[default]
    Logged,
    Searchable,
    /// Its first line alone, where the rest is a copy of memory that would outlive the original.
    Heading,
    None,
}

impl Reply {
    pub(crate) fn new(text: impl AsRef<str>) -> Self {
        Self::formatted(Formatted::plain(Clean::new(text)))
    }

    pub(crate) fn lines(lines: impl IntoIterator<Item = String>) -> Self {
        Self::new(lines.into_iter().collect::<Vec<_>>().join("\n"))
    }

    pub(crate) fn formatted(text: Formatted) -> Self {
        Self { message: Outgoing { text, ..Outgoing::default() }, trace: Trace::default() }
    }

    pub(crate) fn row(mut self, buttons: impl IntoIterator<Item = (String, Press)>) -> Self {
        let button = |(label, press): (String, Press)| Button {
            label: Clean::new(memory::one_line(&label, MAX_LABEL_CHARS)),
            data: press.data(),
        };
        let row: Vec<_> = buttons.into_iter().map(button).collect();
        self.message.buttons.extend((!row.is_empty()).then_some(row));
        self
    }

    pub(crate) fn rows<R: IntoIterator<Item = (String, Press)>>(
        self,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        rows.into_iter().fold(self, Self::row)
    }

    pub(crate) fn about(mut self, topic: Topic) -> Self {
        self.message.about.push(topic.tag());
        self
    }

    /// Notes that the answered message made the thing.
    pub(crate) fn made(self, thing: Topic) -> Self {
        self.about(thing).about(Topic::Made)
    }

    /// Notes the words that it answers, if the chat's log doesn't.
    pub(crate) fn answering_words(self, chat: &Chat, text: &str) -> Self {
        if chat.prefs().chat_memory {
            self
        } else {
            self.or_about(Topic::Talk).about(Topic::wording(text))
        }
    }

    /// Gives it this topic unless it has one.
    pub(crate) fn or_about(self, topic: Topic) -> Self {
        if self.message.about.is_empty() { self.about(topic) } else { self }
    }

    /// Puts a button ahead of all the others.
    pub(crate) fn button_first(mut self, label: String, press: Press) -> Self {
        let mut rows = std::mem::take(&mut self.message.buttons).into_iter();
        self = self.row([(label, press)]);
        self.message
            .buttons
            .iter_mut()
            .for_each(|first| first.extend(rows.next().unwrap_or_default()));
        self.message.buttons.extend(rows);
        self
    }

    pub(crate) fn leaving(self, trace: Trace) -> Self {
        Self { trace, ..self }
    }

    pub(crate) fn urgent(mut self) -> Self {
        self.message.urgent = true;
        self.about(Topic::Unasked)
    }

    /// One message made of both.
    pub(crate) fn then(mut self, Self { message: next, trace }: Self) -> Self {
        self.trace = self.trace.max(trace);
        self.message.text.append(next.text);
        self.message.buttons.extend(next.buttons);
        self.message.about.extend(next.about);
        self.message.attachment = self.message.attachment.take().or(next.attachment);
        self.message.picture = self.message.picture.take().or(next.picture);
        self.message.secret_link = self.message.secret_link.take().or(next.secret_link);
        self.message.settles = self.message.settles.or(next.settles);
        self.message.invitation = self.message.invitation.or(next.invitation);
        self
    }

    pub(crate) fn then_maybe(self, next: Option<Self>) -> Self {
        next.into_iter().fold(self, Self::then)
    }

    pub(crate) fn has_buttons(&self) -> bool {
        !self.message.buttons.is_empty()
    }
}
