//! Why an action changed nothing.

use agenda::{events::MAX_DAYS, shopping::MAX_TO_BUY, subscriptions::MAX_SUBSCRIPTIONS};
use memory::{
    facts::Fact,
    preferences::{Invalid, Key},
};
use people::families::MAX_MEMBERS;
use sanitize::Clean;
use texts::Texts;
use when::Undated;

pub enum Refusal {
    /// The words name nothing, or nothing that they could apply to.
    NotFound,
    /// There was nothing left to do, as after a double tap.
    Unchanged,
    /// An outsider is in the linked group.
    ClosedGroup,
    /// A model's call can't be used, for this reason, which is for the model.
    Misuse(String),
    ReminderGone,
    ItemGone,
    EventGone,
    NoSuchReminder,
    /// With the thing's words.
    AlreadySettled(String),
    TimeHasPassed,
    Undated(Undated),
    TimeIsNoTitle,
    ReadOnlyCalendar,
    ImpossibleLength,
    /// New words for a shared event are delicate, or not the person's own.
    NotForTheFamily,
    OnlyInPrivate,
    NoCalendarLink,
    AlreadySubscribed(Clean),
    TooManySubscriptions,
    AlreadyInTheCalendar,
    OnlyItsAuthor,
    /// All that would be stored is a masked secret.
    OnlyASecret,
    NoLongerFamily,
    AlreadyOnTheList,
    NotOnTheList(Clean),
    ListIsFull,
    FactTooLong,
    NothingAttached,
    MemoryIsOff,
    TooCommonToForget,
    NothingToForget,
    InvalidPreference(Invalid),
    NoSuchPreference(Key),
    OwnersOnly,
    InviteFromTelegram,
    RequestIsOver,
    FamilyIsFull,
    NobodyToLeave,
    GroupIsAnotherFamilys,
    /// These things stay as they were, though the message that made them was edited.
    LeftUnchanged(Vec<String>),
    /// An edit left these words with no ground to be shared.
    NoLongerShared(Clean),
    NothingToUndo,
    CannotBeUndone,
    UndoExpired,
    NothingToRestore,
    AnothersChange,
    AlreadyPassedOn,
    /// What an undo would take back has been changed again, or is gone.
    ChangedSince,
}

impl Refusal {
    /// The cause and the remedy. `None` where there is nothing to say.
    pub fn explain(&self, t: Texts) -> Option<String> {
        Some(match self {
            Self::Unchanged => return None,
            Self::Undated(why) => return t.undated(*why),
            Self::NotFound => t.nothing_found(),
            Self::ClosedGroup => t.family_matters_closed(),
            Self::Misuse(problem) => problem.clone(),
            Self::ReminderGone => t.reminder_gone(),
            Self::ItemGone => t.item_gone(),
            Self::EventGone => t.event_gone(),
            Self::NoSuchReminder => t.no_such_reminder(),
            Self::AlreadySettled(words) => t.already_settled(words),
            Self::TimeHasPassed => t.time_has_passed(),
            Self::TimeIsNoTitle => t.time_is_no_title(),
            Self::ReadOnlyCalendar => t.read_only_calendar(),
            Self::ImpossibleLength => t.impossible_length(MAX_DAYS),
            Self::NotForTheFamily => t.not_for_the_family(),
            Self::OnlyInPrivate => t.calendars_only_in_private(),
            Self::NoCalendarLink => t.no_calendar_link(),
            Self::AlreadySubscribed(name) => t.already_subscribed(name),
            Self::TooManySubscriptions => t.too_many_subscriptions(MAX_SUBSCRIPTIONS),
            Self::AlreadyInTheCalendar => t.already_in_the_calendar(),
            Self::OnlyItsAuthor => t.only_its_author(),
            Self::OnlyASecret => t.only_a_secret(),
            Self::NoLongerFamily => t.no_longer_family(),
            Self::AlreadyOnTheList => t.already_on_the_list(),
            Self::NotOnTheList(names) => t.not_on_the_list(names),
            Self::ListIsFull => t.list_is_full(MAX_TO_BUY),
            Self::FactTooLong => t.fact_too_long(Fact::MAX_CHARS),
            Self::NothingAttached => t.remember_usage(),
            Self::MemoryIsOff => t.search_is_off(),
            Self::TooCommonToForget => t.forget_usage(),
            Self::NothingToForget => t.nothing_to_forget(),
            Self::InvalidPreference(invalid) => t.invalid_preference(invalid),
            Self::NoSuchPreference(key) => t.no_such_preference(key),
            Self::OwnersOnly => t.owners_only(),
            Self::InviteFromTelegram => t.invite_from_telegram(),
            Self::RequestIsOver => t.request_is_over(),
            Self::FamilyIsFull => t.family_is_full(MAX_MEMBERS),
            Self::NobodyToLeave => t.nobody_to_leave(),
            Self::GroupIsAnotherFamilys => t.group_is_another_familys(),
            Self::LeftUnchanged(words) => t.left_unchanged(words.join("; ")),
            Self::NoLongerShared(words) => t.no_longer_shared(words),
            Self::NothingToUndo => t.nothing_to_undo(),
            Self::CannotBeUndone => t.cannot_be_undone(),
            Self::UndoExpired => t.undo_expired(),
            Self::NothingToRestore => t.nothing_to_restore(),
            Self::AlreadyPassedOn => t.already_passed_on(),
            Self::AnothersChange => t.anothers_change(),
            Self::ChangedSince => t.changed_since(),
        })
    }
}
