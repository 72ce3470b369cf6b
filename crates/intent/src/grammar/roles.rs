//! The roles that words play in a request, and looking them up in `lexicon/grammar.*.txt`.

use std::{cmp::Reverse, collections::HashMap, ops::BitOr, sync::LazyLock};

const FILES: &[&str] =
    &[include_str!("../../lexicon/grammar.en.txt"), include_str!("../../lexicon/grammar.ru.txt")];

macro_rules! roles {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Role {
            $($(#[$doc])* $name,)+
            /// Given by the time grammar, and in no file.
            Time,
        }

        const LISTED: &[(Role, &str)] = &[$((Role::$name, stringify!($name))),+];
    };
}

roles! {
    // Around a request
    Assistant, Hello, Thanks, Filler,
    /// Before a verb: "could you", "I need to".
    Wish,
    /// Before a noun: "I need".
    Want,

    // Verbs
    Add,
    /// These add a timer, or add to a container, but don't make an event of a meeting.
    Weak,
    Remove,
    /// These remove only a stored thing that is called one: "clear my calendar", not "clear the gutters".
    Clear,
    /// These empty a day too: "clear Friday".
    Freeing,
    /// "I don't need" removes a thing, but denies a verb.
    Needless,
    Stop,
    /// Adds to a container, with "with".
    Update,
    /// Removes, with `Off`.
    Take,
    /// Stops with `Off`, and starts with `On`.
    Turn,
    /// Finishes, with `Off` or `Done`.
    Tick,
    Finish, Move, Pause, Resume, Show, Remind,
    /// Opens a fact: "make a note that".
    Keep,
    /// After the thing: "I want a timer started".
    Added,
    Removed, Done,
    /// With a length of time, these ask for a timer.
    Elapsing,

    // Questions
    Asking,
    /// Opens a question that takes yes or no.
    Inverted,
    /// Question words that also join clauses, and so ask only at the start.
    Conjunction,
    HowTo, Past,
    /// With a day, these ask what is on it.
    Plans,
    /// These ask it of somebody else: "what has Jake got".
    Having,
    /// These ask for the tasks without naming them.
    ToDo,
    /// These ask for the reminders without naming them.
    ToRemember,

    // Things and where they are kept
    Alarm, Reminder, Event,
    /// Words for an event that may be a part of its title too.
    Meeting,
    /// Of those, the ones that a title does without: "dentist" is a dentist appointment.
    Visit,
    Task,
    /// A thing of whatever sort its container holds.
    Entry,
    Plural, Calendar,
    /// Words for the calendar that a bus or a school has too.
    Schedule,
    TaskList, ReminderList, Memory,
    /// Named lists have rules of their own.
    OtherList,

    // Small words
    Article, Definite, Mine, Me,
    /// Before a verb, these make it a report and no order.
    Subject,
    All, Next, Pronoun, Onto, On, OutOf, Off,
    /// Between a thing and its name.
    Link,
    As, Not,
    /// An order after these is not given here and now.
    Condition,
    /// Before a time, these make it one end of a stretch.
    Bound,
    /// These say nothing about which thing is meant.
    Glue,
    /// These are recognised with one slip in them.
    TypoProne,
    /// Real words that are one slip from those, and compounds that are no stored thing: "alarm code".
    Plain,
}

/// A set of roles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles(u128);

impl Roles {
    pub(crate) const fn of(roles: &[Role]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < roles.len() {
            bits |= 1 << roles[at] as u32;
            at += 1;
        }
        Self(bits)
    }

    pub(crate) fn meet(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }
}

impl From<Role> for Roles {
    fn from(role: Role) -> Self {
        Self(1 << role as u32)
    }
}

impl<R: Into<Roles>> BitOr<R> for Roles {
    type Output = Self;

    fn bitor(self, other: R) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<R: Into<Roles>> BitOr<R> for Role {
    type Output = Roles;

    fn bitor(self, other: R) -> Roles {
        Roles::from(self) | other
    }
}

/// The other words of each phrase that opens with a word, the longest first.
type Index = HashMap<String, Vec<(Vec<String>, Roles)>>;

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut phrases = HashMap::<String, Roles>::new();
    for (role, name) in LISTED {
        for phrase in words::lexicon::read(FILES, name) {
            let roles = phrases.entry(phrase).or_default();
            *roles = *roles | *role;
        }
    }
    let mut index = Index::new();
    for (phrase, roles) in phrases {
        let mut words = phrase.split(' ').map(str::to_owned);
        index.entry(words.next().unwrap_or_default()).or_default().push((words.collect(), roles));
    }
    index.values_mut().for_each(|tails| tails.sort_by_key(|(tail, _)| Reverse(tail.len())));
    index
});

static TYPO_PRONE: LazyLock<Vec<String>> =
    LazyLock::new(|| words::lexicon::read(FILES, "TypoProne"));

/// The roles of the longest phrase that opens `words`, and its length in words.
pub(super) fn of_opening(words: &[String]) -> Option<(Roles, usize)> {
    let (first, rest) = words.split_first()?;
    let tails = INDEX.get(first).or_else(|| INDEX.get(mended(first)?))?;
    let (tail, roles) = tails.iter().find(|(tail, _)| rest.starts_with(tail))?;
    Some((*roles, tail.len() + 1))
}

/// The word that `typed` is one slip from. Nobody mistypes the first letter.
fn mended(typed: &str) -> Option<&'static str> {
    let is_near = |word: &&String| {
        word.len().abs_diff(typed.len()) <= 2
            && word.chars().next() == typed.chars().next()
            && strsim::osa_distance(word, typed) == 1
    };
    TYPO_PRONE.iter().find(is_near).map(String::as_str)
}

#[test]
fn the_lexicon_has_these_roles_and_no_phrase_that_cannot_match() {
    let names = Vec::from_iter(LISTED.iter().map(|(_, name)| *name));
    assert_eq!(words::lexicon::faults(FILES, &names), [""; 0]);
}
