//! All that the rules may know beside the words.

use agenda::items::Kind;
use chrono::{DateTime, Utc};
use when::Moment;

use crate::{Family, NamedDay};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub moment: Moment,
    /// A planner takes what the rules don't read whole.
    pub has_model: bool,
    pub has_memory: bool,
    pub family: Option<&'a Family>,
    /// The message replies to another.
    pub is_reply: bool,
    /// It brings a file or a forward along, and so is no second thought about `it`.
    pub has_attachment: bool,
    /// What the message replies to, or else what was last spoken of.
    pub it: Option<It<'a>>,
    /// The bot's own confirmation of `it` came a moment ago, so a bare time corrects it.
    pub is_just_confirmed: bool,
    /// Goods were added a moment ago, so "and butter" may follow.
    pub follows_addition: bool,
    /// The bot's message in question showed or changed a list.
    pub follows_list: bool,
    /// The bot's message in question confirmed a change that can be undone.
    pub follows_change: bool,
    pub asked: Option<Asked<'a>>,
}

impl Scene<'_> {
    /// For a person with nothing stored and no model.
    pub fn blank(moment: Moment) -> Self {
        Self {
            moment,
            has_model: false,
            has_memory: true,
            family: None,
            is_reply: false,
            has_attachment: false,
            it: None,
            is_just_confirmed: false,
            follows_addition: false,
            follows_list: false,
            follows_change: false,
            asked: None,
        }
    }
}

/// What "it" means.
#[derive(Clone, Copy)]
pub enum It<'a> {
    Reminder {
        subject: &'a str,
    },
    /// A reminder or a timed task that has come.
    Occurrence {
        is_of_item: bool,
        came_at: DateTime<Utc>,
        snoozed_until: Option<DateTime<Utc>>,
    },
    Item,
    Event,
    Errand,
}

/// What the open question wants.
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    /// The missing part of a time.
    When(&'a when::Draft),
    /// A new time for something that exists.
    NewTime,
    SnoozeTime,
    /// The hour of a new event, whose day may be known.
    EventTime(Option<NamedDay>),
    /// "This one, from now on, or all?"
    Reach,
    Title(Kind),
    Zone,
    QuietHours,
    /// The right wording of a fact.
    FactWords,
    Whom,
    ListName,
    /// A child or a pet to add.
    Dependant,
    YesOrNo,
}
