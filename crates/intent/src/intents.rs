//! What a message can ask for. Names stay words here: finding what they name needs the store.

use agenda::{event_details::Details, items::Kind};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use memory::facts::household::{Dependant, Kin};
use memory::preferences::{Invalid, Key, Known, Scope};
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Days, Edit, Lead, NagPace, Reading, UnknownZone, Zone};

use crate::{Address, Deed, EventPlan, FactFilter, ItemWords, ListOrder, Members, Rule, WhichList};

/// One way to read a message.
#[derive(Clone, Debug)]
pub struct Parse {
    pub rule: Rule,
    /// In the order in which they were said; at least one.
    pub requests: Vec<Request>,
    /// The parts that no rule reads. Always empty with a model.
    pub unread: Vec<String>,
    /// It may be mere talk: unless it finds something stored to act on, the next parse is tried.
    pub is_tentative: bool,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub intent: Intent,
    /// Other readings of the same words, each tried if those before it find nothing to act on.
    pub otherwise: Vec<Intent>,
    /// The rule that read it, which differs from that of a parse with several requests.
    pub rule: Rule,
    /// The words that it accounts for, as they were typed.
    pub words: String,
}

impl Request {
    pub(crate) fn new(intent: Intent, rule: Rule, words: &str) -> Self {
        Self { intent, otherwise: Vec::new(), rule, words: words.to_owned() }
    }
}

#[derive(Clone, Debug)]
pub enum Intent {
    AddReminder(Reading),
    AddErrand(Address),
    /// "Tell Anna I'm late".
    PassOn(Vec<SpaceId>, Clean),
    AddEvent(EventPlan),
    AddItem(Kind, ItemWords),
    /// "Buy milk". The sharing policy decides whose each thing is. With a day, it is a task
    /// whose title is still only the goods.
    Buy {
        names: Vec<Clean>,
        dated: Option<ItemWords>,
    },
    List(WhichList, ListOrder),
    /// A task for the family or for another member, or one that is done in turns.
    AddChore(ItemWords, Doers),
    /// "My husband is Tom".
    Relation(Kin, SpaceId),
    /// "Gave Mia 5 ml of Calpol at 10": its words without the time, and when that was.
    Dose(Clean, DateTime<Utc>),
    Remember(Clean),
    /// "The gate code changed to 7730": what a fact is about, and the value that takes the place of its own.
    NewValue(Clean, Clean),
    /// "The key is in the shed now, change that": what a fact is about, and all its new words.
    Restated(Clean, Clean),
    /// "Remember this": the message that is replied to or forwarded.
    RememberAttached,
    /// Sentences that each state a routine.
    Routines(Vec<Clean>),
    Forget(Clean),
    /// Does something to a reminder, an occurrence, an item, an event or an errand.
    Change(Which, Order),
    /// "This Sunday only", right after a change: that change was meant for these occurrences.
    Narrow(Reach),
    SetPreference {
        scope: Option<Scope>,
        key: Key,
        value: Clean,
    },
    RemovePreference {
        scope: Option<Scope>,
        key: Key,
    },
    SetZone(Zone),
    Show(View),
    Undo(UndoWord),
    Answer(Answer),
    /// A forward with a date in it gets an offer of a reminder. Always tentative.
    OfferForForward,
    /// A statement, which may be kept as one of these, the likeliest first.
    Offer(Vec<Keep>),
    Greeting,
    Command(Command),
    /// A request that is recognised, but can't be used as it stands.
    Mistake(Mistake),
    Thanks,
}

#[derive(Clone, Debug)]
pub enum Which {
    /// [`Scene::it`](crate::Scene::it).
    It,
    /// An item's number.
    Number(i64),
    /// Among these sorts of things.
    Named(Clean, &'static [Sort]),
    /// The reminder that has come and asks for this.
    Due(Deed),
    Described(Description),
}

/// Things picked out by more than a name: "my 7am alarm", "all meetings with Sam on Friday".
#[derive(Clone, Debug)]
pub struct Description {
    pub sorts: &'static [Sort],
    pub name: Option<Clean>,
    pub days: Option<Days>,
    /// The hours at which they start, both ends included.
    pub hours: Option<(NaiveTime, NaiveTime)>,
    pub count: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Of several that fit, the person chooses.
    One,
    /// The first that is to come.
    Next,
    /// "All" or a plural. The person sees them before anything changes.
    All,
}

/// What some words may be kept as. Stored with an offer, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    Reminder,
    Event,
    Task,
    Goods,
    Fact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Reminder,
    Item,
    Event,
}

/// Stored while the person chooses the thing, so the names never change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Show,
    /// `/why`.
    Explain,
    Done,
    /// "Cancel that", «удали».
    Delete,
    /// "Cancel swimming this Saturday", "no piano next week", "pause the pills from 3 to 10 May".
    DeleteSome(Reach),
    Skip,
    SkipNext,
    Pause,
    Resume,
    /// "Stop", «хватит»: ends nags, pauses a series or deletes a one-off.
    Stop,
    StopNagging,
    Nag(Option<NagPace>),
    Move(Edit),
    /// "Move piano to 5pm this Thursday only", «завтра английский в 17».
    MoveSome(Reach, Edit),
    Rename(Clean),
    /// "It's Hannah, not Anna": the new words in place of the old, which its title must have.
    Reword {
        old: Clean,
        new: Clean,
    },
    Resize(Length),
    /// Gives an event a place, a note or people.
    Describe(Details),
    /// Adds notices of an event. With none, it takes the person's notices away.
    Notify(Vec<Lead>),
    /// "Remind me a week before Spain to check the passports".
    RemindBefore(Vec<Lead>, Clean),
    /// "When is the dentist?", "when was the last haircut?"
    When {
        is_past: bool,
    },
    /// The whole request again, with another time: "no, remind me at 10 to call Bob".
    #[serde(skip)]
    Restate(Reading),
    #[serde(skip)]
    Snooze(Reading),
    /// `/edit`, whose words [`ItemWords::read`] reads once the kind of item is known.
    Edit(Clean),
    /// Makes a task another's, or the family's.
    HandTo(Doers),
    /// Returns a task to whoever asked for it.
    HandBack,
    /// Trades the coming turn with this member, or else with the next in line.
    Swap(Option<SpaceId>),
}

/// Whose job a task is. Stored with an [`Order`], so the names never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doers {
    /// Whichever member gets to it.
    Family,
    /// It may be the speaker.
    One(SpaceId),
    /// In this order.
    Turns(Vec<SpaceId>),
    /// One of these, or the speaker. With a relation, the answer holds for next time.
    OneOf(Vec<SpaceId>, Option<Kin>),
}

/// Which occurrences of a series are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Next,
    On(Days),
    From(NaiveDate),
    All,
}

/// An event's new length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    Minutes(i32),
    /// So many minutes longer, or shorter if negative.
    By(i32),
    UntilTime(NaiveTime),
    /// Its last day.
    UntilDay(NaiveDate),
}

#[derive(Clone, Debug)]
pub enum View {
    Reminders,
    /// `/why` with nothing to go by.
    LatestDelivery,
    /// "Did Mum take her pills?" With no `who`, it is about the speaker.
    Record {
        who: Option<Clean>,
        deed: Deed,
    },
    Items(Kind),
    /// `/find`.
    ItemsWith(Clean),
    Today,
    Tomorrow,
    Week,
    Day(NaiveDate),
    /// More than one day, listed day by day.
    Period(Days),
    /// `/month`: the picture of the month that holds this day.
    Month(NaiveDate),
    /// `/calendars`.
    Calendars,
    Events,
    FreeTime {
        first: NaiveDate,
        days: usize,
        together: bool,
    },
    /// `/lists`.
    Lists,
    /// "Do I have an alarm at 7?", "when is my next meeting?"
    Described(Description),
    /// A question with no rule of its own, less its question words: the best matches answer it.
    Answer(Clean),
    /// "What was it before?", of the fact that was last spoken of.
    Earlier,
    /// "What do we know about Mia?"
    Card(Dependant),
    /// "When did Mia last have Calpol?" With no `who`, it is about the speaker.
    Doses {
        who: Option<Clean>,
        what: Option<Clean>,
    },
    /// "Whose turn is it?", perhaps with the chore's name.
    Turns(Option<Clean>),
    Facts(FactFilter),
    Notes,
    Search(Clean),
    /// "What did you do yesterday?"
    ActionLog(NaiveDate),
    Preferences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoWord {
    /// `/undo`, "undo".
    Undo,
    /// A bare "cancel" that follows a change.
    Cancel,
    /// "Bring it back", «верни».
    Restore,
    Redo,
}

/// To [`Scene::asked`](crate::Scene::asked).
#[derive(Clone, Debug)]
pub enum Answer {
    No,
    Yes,
    /// For `When` and `SnoozeTime`.
    Time(Reading),
    NewTime(Edit),
    EventTime {
        reading: Reading,
        minutes: Option<i32>,
    },
    AllDay,
    Reach(Reach),
    Item(ItemWords),
    Zone(Zone),
    QuietHours(Clean),
    FactWords(Clean),
    Members(Members),
    ListName(Clean),
    /// A sentence that names a child, a pet or another dependant.
    Dependants(Clean),
}

/// About the bot or the account, rather than the things that it keeps.
#[derive(Clone, Debug)]
pub enum Command {
    /// With what is left of the link's code.
    Start(Clean),
    Help,
    Status,
    Context(Clean),
    Sync,
    Invite,
    People,
    Token(Clean),
    Tokens,
    Stats,
    Usage,
    Pictures,
    Export,
    ForgetMe,
    /// `/tz` alone.
    AskZone,
    Family,
    LeaveFamily,
    LinkGroup(bool),
}

#[derive(Clone, Debug)]
pub enum Mistake {
    /// With the nearest one that exists.
    UnknownCommand(Option<&'static str>),
    EditUsage,
    FindUsage,
    SearchUsage,
    SetUsage,
    UnsetUsage,
    /// An event with no title.
    EventUsage,
    /// With the word that is not understood.
    MemoryUsage(String),
    /// A key that is nearly this one, and its value.
    KeyNearly(Known, String),
    InvalidKey(Invalid),
    UnknownZone(UnknownZone),
    /// A bare "cancel" with no change or question before it, and no model to ask.
    NothingToCancel,
}
