//! What can be asked for.

use crate::{CalendarFile, Fetched};
use agenda::{
    errands::ErrandId,
    events::{CalendarId, EventId},
    goods::{Good, GoodId},
    items::{Due, ItemId, Kind, Priority, Stage},
    lists::ListId,
    mentions::Entry,
    occurrences::OccurrenceId,
    reminders::ReminderId,
};
use chrono::{DateTime, NaiveDate, Utc};
use intent::Reach;
use intent::{
    Address, Description, Doers, EventPlan, FactFilter, Intent, ItemWords, ListOrder, Members,
    Order, Sort,
};
use memory::{
    facts::{
        Claim, Fact, FactId,
        household::{Dependant, Kin},
    },
    forgetting,
    messages::MessageId,
    notes::{NoteId, NoteKind},
    preferences::{self, Category, Key, PreferenceId, Scope},
};
use people::{
    ChatId, Whose,
    families::{ListingId, RequestId},
};
use sanitize::Clean;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use when::Days;
use when::{AmbiguousDate, Edit, NagPace, Reading};

use crate::{ChangeId, Goal, Origin, Thing, WhomQuestion, tools::Plan};

pub enum Action {
    /// Ways to take the same words: the first that finds something to act on is done.
    FirstOf(Vec<Action>),
    AddReminder(Reading, Origin),
    AddErrand(Address, Origin),
    /// Sends the words to these members now.
    PassOn(Vec<people::SpaceId>, Clean),
    /// Answers "Whom shall I remind?". With no members, it is asked again.
    Address(Box<WhomQuestion>, Option<Members>),
    AddEvent(EventPlan),
    /// For a button that says whom it is for, which is the ground for sharing it.
    AddFamilyEvent(EventPlan),
    AddItem(Kind, ItemPatch),
    AddChore(ItemWords, Doers),
    /// Notes which member the speaker's relation is, if any.
    Relate(Kin, Option<people::SpaceId>),
    List(ListTarget, ListOrder),
    KeepListIn(ListId, Whose),
    /// Gives the goal the time that was read, or asks for what the reading lacks.
    Schedule(Goal, Reading),
    /// Changes a thing's time, and keeps whatever the edit leaves unsaid.
    Reschedule(Goal, Edit),
    /// Takes the other reading of a date such as "03/02".
    SwapDate(Goal, AmbiguousDate),
    /// Asks for a thing's new time.
    AskTime(Goal),
    /// What words such as "stop" or "done" mean for the thing that they point at.
    Order(Target, Order),
    /// The same order for each, once the person has seen them all.
    OrderEach(Vec<(Thing, Order)>),
    /// What a model proposed, once the person has agreed to it.
    Apply(Box<Plan>),
    Reminder(ReminderId, ReminderAction),
    Occurrence(OccurrenceId, OccurrenceAction),
    CallOffErrand(ErrandId),
    Item(ItemId, ItemAction),
    Event(EventId, EventAction),
    Shopping(ShoppingAction),
    Memory(MemoryAction),
    Fact(FactId, FactAction),
    Preference(PreferenceAction),
    Family(FamilyAction),
    /// Makes what a message made follow the edit of that message.
    Revise(Box<Revision>),
    Calendar(CalendarAction),
    /// Confines the move that this change made to some occurrences.
    Narrow(ChangeId, Reach),
    Undo(Undo),
    Show(View),
}

pub enum CalendarAction {
    /// Shows what the file would change.
    Preview(CalendarFile),
    Import(CalendarFile, Whose),
    /// Asks whom the calendar at this address is for.
    Offer(SecretString),
    /// Confirms an offer, or moves a subscription between its person and the family.
    KeepIn(CalendarId, Whose),
    /// Declines an offer, unless another offer of that address has been taken.
    Dismiss(CalendarId),
    Unsubscribe(CalendarId),
    Refreshed(CalendarId, Fetched),
    /// Gives the address of the person's own feed.
    Publish,
    Revoke,
}

/// Which change to take back.
#[derive(Clone, Copy)]
pub enum Undo {
    /// The speaker's last, or a later one of the assistant's own that they have just `seen`.
    Last { seen: Option<ChangeId> },
    /// By its button, or in a reply to its confirmation.
    Change(ChangeId),
    /// The one that was just confirmed. If that was an undo, the speaker's last.
    Cancel(ChangeId),
    /// The speaker's last, undos included, unless taking it back would only delete.
    Restore,
    /// The speaker's last, if it was an undo.
    Redo,
}

pub enum Target {
    Thing(Thing),
    /// One of these, which the person is to choose.
    OneOf(Vec<Thing>),
    /// An item's number.
    Number(i64),
    Named(Clean, &'static [Sort]),
    /// The reminder that has come and asks for this.
    Due(intent::Deed),
    Described(Description),
    /// Whichever of the speaker's chores can be swapped, or handed back.
    Chore,
}

pub enum ListTarget {
    /// `None` is the shopping list. The person has chosen it beyond doubt, so nothing vetoes an addition.
    Id(Option<ListId>),
    Shopping,
    Named {
        name: Clean,
        is_ours: bool,
    },
    /// With the named list that was last shown, if that was the last thing.
    Unsaid(Option<ListId>),
}

pub enum ReminderAction {
    Rename(Clean),
    Pause(bool),
    Nag(bool),
    NagAt(NagPace),
    /// The next occurrence; if a time is given, only if it is that one, so that a double tap skips one.
    Skip(Option<DateTime<Utc>>),
    Delete,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OccurrenceAction {
    Done,
    /// Done, in the catch-up list that shows it.
    Tick,
    /// The whole of that list.
    TickAll,
    SnoozeUntil(DateTime<Utc>),
    SnoozeUntilTomorrow,
    /// Ends its nags and its snooze, without calling it done.
    Dismiss,
}

pub enum ItemAction {
    Patch(Box<ItemPatch>),
    Stage(Stage),
    Priority(Option<Priority>),
    /// Whether it is kept out of Notion.
    Secret(bool),
    Delete,
}

/// Changes whatever it speaks of, and leaves the rest.
#[derive(Default)]
pub struct ItemPatch {
    pub(crate) words: ItemWords,
    pub(crate) stage: Option<Stage>,
    pub(crate) clears_due: bool,
    /// Its tags take the place of the item's, rather than adding to them.
    pub(crate) replaces_tags: bool,
}

impl From<ItemWords> for ItemPatch {
    fn from(words: ItemWords) -> Self {
        Self { words, ..Self::default() }
    }
}

pub enum EventAction {
    /// Keeps it in spite of a clash.
    Confirm,
    /// A series takes only the time of day.
    MoveTo(DateTime<Utc>),
    KeepIn(Whose),
    Delete,
}

pub enum ShoppingAction {
    /// The sharing policy says which go on the family's list. With a day, they are a task.
    Buy {
        names: Vec<Clean>,
        dated: Option<Box<ItemWords>>,
    },
    /// Moves the goods of a personal task to the family's list.
    Share(ItemId, Vec<Clean>),
    /// All of one list.
    Remove(Vec<GoodId>),
    Tick(GoodId, bool),
}

pub enum MemoryAction {
    Remember(Clean),
    /// A sentence that names dependants, from `/family`.
    Introduce(Clean),
    /// Puts the value in the fact that these words are about, in place of its own.
    NewValue(Clean, Clean),
    /// Gives the one fact about this subject these words.
    Restate(Clean, Clean),
    /// Medicine that was given or taken then.
    Dose(Clean, DateTime<Utc>),
    /// Keeps these messages, each with its id in Telegram, for good.
    KeepMessages(Vec<(Option<i32>, Clean)>),
    /// Routines that the person stated without asking to have them remembered.
    NoteRoutines(Vec<Clean>),
    /// What the extractor found in earlier messages.
    Learn(Vec<Claim>),
    AddNote(NoteKind, Clean),
    /// The assistant drops a note of its own.
    CloseNote(NoteId),
    DeleteNote(NoteId),
    /// Shows what would go, and asks.
    AskToForget(forgetting::Target),
    /// Erases what that showed, and deletes these of the agenda. If there is more by now, it asks again.
    Forget {
        target: forgetting::Target,
        shown: [i64; 3],
        delete: Vec<Entry>,
    },
}

pub enum FactAction {
    Correct(Clean),
    Pin(bool),
    KeepIn(Whose),
    /// Has it take the place of this earlier one.
    Replace(FactId),
    /// Deletes it as if it had never been learned.
    Unlearn,
}

pub enum PreferenceAction {
    /// A preference that exists keeps its scope and category, unless others are given.
    Set {
        key: Key,
        value: Clean,
        scope: Option<Scope>,
        category: Option<Category>,
    },
    Save(preferences::Entry),
    Switch(PreferenceId, bool),
    Remove(PreferenceId),
    RemoveByKey(Key, Option<Scope>),
    LetIntoNotion,
    /// Answers the offer to move things to a new zone.
    MoveToZone(bool),
    /// Makes that offer if the zone has changed unasked, as by an edit in Notion.
    NoticeZone,
    /// Asks whether preferences may go to Notion, if that is still to be asked.
    AskAboutNotion,
}

pub enum FamilyAction {
    /// Asks an owner whether their guest is family.
    AskToInvite,
    /// An owner's link that lets one more person use the bot, and perhaps ask to join the family.
    Invite {
        is_family: bool,
    },
    /// An owner shuts this person out.
    Remove(ChatId),
    Join(RequestId, JoinAnswer),
    AskToLeave,
    Leave,
    LinkGroup(bool),
}

/// An answer to a request to join. It rides in buttons, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinAnswer {
    /// Shares what this question listed.
    Listed(ListingId),
    /// On a question whose list was not noted.
    Share,
    KeepAll,
    No,
    /// Keeps this one personal, and asks again.
    Fact(FactId),
    Event(EventId),
}

/// An edited message. Its new words are the session's [`Source::words`](crate::Source::words).
pub struct Revision {
    /// Its words before, if the log has them.
    pub old_words: Option<Clean>,
    /// What the rules read in it before, and now.
    pub old: Option<Intent>,
    pub new: Option<Intent>,
    pub made: Vec<Made>,
    /// Set if it added an item in so many words: the due date that it named.
    pub due_as_typed: Option<Option<Due>>,
    pub origin: Origin,
    pub is_masked: bool,
}

/// Something that a message made, and that is still there.
#[derive(Clone)]
pub struct Made {
    pub thing: MadeThing,
    pub words: Clean,
}

#[derive(Clone)]
pub enum MadeThing {
    Reminder(ReminderId),
    Item(ItemId),
    Errand(ErrandId),
    Event(EventId),
    Good(Good),
    Fact(Box<Fact>),
}

pub enum View {
    Reminders(Window),
    Thing(Thing),
    /// The deliveries of a reminder or a timed task; with `None`, of the latest.
    Deliveries(Option<Thing>),
    /// Whether it was done, by `who` or else by the speaker.
    Record {
        who: Option<Clean>,
        deed: intent::Deed,
    },
    CatchUp(OccurrenceId, u32),
    Items {
        kind: Kind,
        words: Option<Clean>,
        with_finished: bool,
        window: Window,
    },
    /// Of any kind, finished ones too.
    ItemsWith(Clean),
    Plans(Period),
    /// A month, or else a week.
    Picture(Days),
    Calendars,
    Events(Window),
    FreeTime {
        first: NaiveDate,
        days: usize,
        together: bool,
    },
    Lists,
    /// A page of it.
    List(Option<ListId>, u32),
    Described(Description),
    /// The best matches for a question's words.
    Matches(Clean),
    /// A fact, and what held before it.
    FactHistory(FactId),
    Card(Dependant),
    Doses {
        who: Option<Clean>,
        what: Option<Clean>,
    },
    Turns(Option<Clean>),
    Facts(FactFilter, u32),
    Fact(FactId),
    Notes,
    /// Among messages, only in those before `before`.
    Search {
        words: Clean,
        before: Option<MessageId>,
        limit: usize,
    },
    ActionLog(NaiveDate),
    Preferences(Window),
    Preference(PreferenceId),
    Family,
    /// The oldest request to join that waits for this person's answer.
    JoinRequest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Period {
    Today,
    /// Today, without its reminders.
    Digest,
    Tomorrow,
    /// Only tomorrow's untimed tasks, since the rest have notices of their own.
    DayBefore,
    Week,
    Days(Days),
}

/// Which part of a list is wanted.
#[derive(Clone, Copy)]
pub struct Window {
    pub(crate) page: u32,
    pub(crate) size: u32,
}

impl Window {
    /// As many as go in one message, each with its buttons.
    pub const PAGE_SIZE: u32 = 8;

    /// Numbered from 0.
    pub fn page(page: u32) -> Self {
        Self { page, size: Self::PAGE_SIZE }
    }

    pub(crate) fn first(size: u32) -> Self {
        Self { page: 0, size }
    }
}
