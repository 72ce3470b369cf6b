//! The kinds of request in the traffic, and what must come of each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wish {
    Task,
    RepeatingTask,
    /// A task for the partner, of which each has a copy.
    Chore,
    Reminder,
    /// A task and a reminder in one message.
    TwoAtOnce,
    Preference,
    Fact,
    Holiday,
    Birthday,
    ListEntry,
    CalendarFile,
    Subscription,
    Photo,
    Month,
    /// The model adds a task.
    Tool,
    Talk,
}

impl Wish {
    /// Each with how often it comes.
    pub(super) const MIX: [(Self, usize); 16] = [
        (Self::Task, 4),
        (Self::RepeatingTask, 2),
        (Self::Chore, 3),
        (Self::Reminder, 6),
        (Self::TwoAtOnce, 2),
        (Self::Preference, 3),
        (Self::Fact, 2),
        (Self::Holiday, 2),
        (Self::Birthday, 2),
        (Self::ListEntry, 2),
        (Self::CalendarFile, 2),
        (Self::Subscription, 1),
        (Self::Photo, 2),
        (Self::Month, 1),
        (Self::Tool, 6),
        (Self::Talk, 4),
    ];

    /// What is typed, or for a file its caption. `word` stands for the request in all that it makes.
    pub(super) fn text(self, word: &str, feeds: &str) -> String {
        match self {
            Self::Task => format!("/addtask mend {word}"),
            Self::RepeatingTask => format!("water {word} every 5 days"),
            Self::Chore => format!("task for Tom: mend {word}"),
            Self::Reminder => format!("remind me in 2 seconds to call {word}"),
            Self::TwoAtOnce => {
                format!("add task fix {word} and remind me in 2 seconds to call {word}")
            }
            Self::Preference => format!("/set {word} blue"),
            Self::Fact => format!("/remember {word} is on the shelf"),
            Self::Holiday => format!("schedule {word} from 2 to 9 April"),
            Self::Birthday => format!("{word}'s birthday is on 3 May"),
            Self::ListEntry => format!("add {word} to my packing list"),
            Self::CalendarFile => String::new(),
            Self::Subscription => format!("{feeds}/{word}/basic.ics"),
            Self::Photo => word.to_owned(),
            Self::Month => "/month".to_owned(),
            Self::Tool => format!("we ran out of {word}"),
            Self::Talk => format!("a poem about {word}"),
        }
    }

    /// How many stored rows have the word once it is done.
    pub(super) fn rows(self) -> usize {
        match self {
            Self::Talk | Self::Month => 0,
            Self::Chore | Self::TwoAtOnce => 2,
            _ => 1,
        }
    }

    /// A model that fails is answered for with an apology, and then nothing is due.
    pub(super) fn needs_model(self) -> bool {
        matches!(self, Self::Tool | Self::Talk | Self::Photo)
    }

    pub(super) fn reply_has_word(self) -> bool {
        !matches!(self, Self::Subscription | Self::Month)
    }

    pub(super) fn rings(self) -> bool {
        matches!(self, Self::Reminder | Self::TwoAtOnce)
    }

    pub(super) fn goes_to_notion(self, is_owner: bool) -> bool {
        let is_task =
            matches!(self, Self::Task | Self::RepeatingTask | Self::TwoAtOnce | Self::Tool);
        self == Self::Preference || is_task && is_owner
    }
}
