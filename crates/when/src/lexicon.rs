//! What words and set phrases can mean. The grammar sees only these senses, never a language.
//!
//! An entry lists phrases between commas. `{a|b}` spells out alternatives, and a leading `~`
//! admits a word's slips too: a letter dropped, doubled, or swapped with its neighbour.

pub(crate) mod courses;
mod english;
pub(crate) mod notes;
mod russian;
pub(crate) mod titles;

use std::{cmp::Reverse, collections::HashMap, sync::LazyLock};

use chrono::Weekday;

use crate::{
    spec::{Part, Unit},
    token::{self, Token},
};

/// A terminal of the grammar. A phrase may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    // The request.
    Verb(Verb),
    /// "nag me", "persistently"
    Nag,
    /// "until I do it"
    UntilDone,
    /// "nag", «пинай»: asks for nagging only before an interval.
    NagEvery,
    /// "repeat", "remind me again": before an interval, it may ask for nagging.
    Again,
    /// "could you", directly before the verb.
    Courtesy,
    /// "hey", "um": dropped before the subject.
    Filler,
    /// "please": dropped on either side of the subject.
    Thanks,
    /// "don't", "did you": before the verb, it is no request.
    Denial,
    /// "no need": denies the verb from anywhere in its clause.
    Needless,
    Me,
    /// "him": the request is for somebody else.
    Somebody,
    /// "what", "where"
    AskWord,
    /// "the password": something to recall, not to do.
    Fact,

    // The subject.
    /// The "to" of "to call".
    InOrderTo,
    About,
    That,
    /// "I need to"
    Need,
    /// "this", as a whole subject.
    It,
    /// "I", "my": too little to be a subject.
    Pronoun,
    /// "the", "my", "of": a time word after it describes a thing.
    Determiner,
    /// "floor", "dollars": a number before it is no time.
    Counted,
    /// "tablet": a number before it may be an amount, or the hour to take it at.
    Dose,

    // Values.
    Cardinal(u32),
    Ordinal(u32),
    OrdinalEnding,
    /// "a", as in "a week".
    Article,
    Half,
    Quarter,
    /// An amount in thousandths: "a couple", «полтора».
    Amount(i64),
    AndAHalf,
    Unit(Unit),
    /// «полчаса»
    HalfOf(Unit),
    Weekday(Weekday),
    /// "Mondays"
    Weekdays(Weekday),
    /// "MWF"
    MonWedFri,
    /// "Friday's", «пятничный»
    OfWeekday(Weekday),
    /// "tomorrow's", «завтрашний»
    OfDayOffset(i64),
    /// «вечерний»
    OfPart(Part),
    Workdays,
    Weekends,
    Weekend,
    /// "working day"
    Workday,
    Month(u32),
    /// A fixed month and day.
    Holiday(u32, u32),
    /// Days from today.
    DayOffset(i64),
    /// "in the morning"
    Part(Part),
    /// "morning"
    PartNoun(Part),
    /// "mornings"
    Parts(Part),
    /// "this morning"
    PartToday(Part),
    /// "pm", «вечера»: directly after an hour.
    Meridiem(Part),
    /// "noon", as an hour from 0 to 24.
    NamedHour(u32),
    /// "daily": every so many of a unit.
    Frequency(u32, Unit),
    /// «раза», "times"
    Times,
    /// "doses", «занятий»: what a series may be counted in.
    Sessions,
    /// "twice"
    TimesOf(u32),

    // Joints.
    At,
    On,
    In,
    For,
    By,
    Of,
    The,
    And,
    /// "another one", between "and" and a second time.
    Another,
    Around,
    /// "sharp", "or so": after a time, changing nothing.
    Sharp,
    OClock,
    Past,
    /// The "to" of "ten to six".
    ToHour,
    /// «без»
    Without,
    FromNow,
    /// "at this time"
    SameTime,
    Ago,
    More,
    Before,
    After,
    /// «за», as in «за час до».
    Ahead,
    /// "the day before", «накануне»
    Eve,
    /// "on the day", «в сам день»
    TheDay,
    /// "all day", «на весь день»
    AllDay,
    This,
    Next,
    AfterNext,
    Last,
    Previous,
    EndOf,
    StartOf,
    MiddleOf,
    /// «числа»
    DateWord,
    Every,
    Other,
    /// "a" in "twice a day".
    Per,
    /// «по», as in «по будням».
    OnEach,
    Starting,
    From,
    Until,
    /// The joint of a range: "to", «по».
    Through,
    During,
    /// «курсом», before a length.
    Course,
    /// The "course" of "a 7-day course".
    CourseNoun,
    /// "all week", "for the rest of the month"
    RestOf(Unit),
    InARow,
    InAll,
    Except,
    /// "or the last day if the month is shorter", which is what happens anyway.
    ShortMonth,

    // Words about time that the grammar never places.
    Vague,
    /// "after dinner", «перед сном»: an hour that only the person knows.
    ByRoutine,
    /// "later", "someday": vague, and never the name of anything.
    Someday,
    /// "on her birthday": a day that we don't know.
    Occasion,
    /// "second to last": changes the day beside it in a way that we don't follow.
    Qualifier,
    /// "on odd days": wherever it stands, the rest of the schedule can't be trusted.
    Unsupported,
    ZoneName,
    /// The "time" of "London time".
    TimeWord,
    Or,

    // Corrections.
    /// "no", "actually"
    Retract,
    Move,
    Not,
    But,
    Earlier,
    Later,
    Cancel,
}

/// The ways to ask for a reminder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Remind,
    /// «напоминай», which implies repetition.
    Habitual,
    /// "set a reminder", which takes its time with "for".
    Set,
    /// "reminder", a request only at the head of a message.
    Noun,
    /// "tell me", a request only next to a time.
    Tell,
    /// "wake me", which is its own subject.
    Wake,
}

impl Sense {
    /// False for the words of a request, of a subject and of a correction, and for mere joints.
    pub(crate) fn says_when(self) -> bool {
        use Sense::*;
        !matches!(
            self,
            Verb(_)
                | Nag
                | UntilDone
                | NagEvery
                | Again
                | Courtesy
                | Filler
                | Thanks
                | Denial
                | Needless
                | Me
                | Somebody
                | AskWord
                | Fact
                | InOrderTo
                | About
                | That
                | Need
                | It
                | Pronoun
                | Determiner
                | Counted
                | Dose
                | Article
                | At
                | On
                | In
                | For
                | By
                | Of
                | The
                | And
                | Around
                | Sharp
                | Past
                | ToHour
                | Before
                | After
                | This
                | Next
                | Last
                | Per
                | OnEach
                | Starting
                | From
                | Until
                | Through
                | During
                | Except
                | Or
                | Retract
                | Move
                | Not
                | But
                | Cancel
        )
    }
}

type Entries = &'static [(Sense, &'static str)];

struct Phrase {
    /// The words after the first.
    tail: Box<[String]>,
    sense: Sense,
}

static BY_FIRST_WORD: LazyLock<HashMap<String, Vec<Phrase>>> = LazyLock::new(index);

/// The senses of the phrases that `tokens` begin with, and their lengths, longest first.
pub(crate) fn senses(tokens: &[Token]) -> Vec<(Sense, usize)> {
    let Some((first, rest)) = tokens.split_first() else { return Vec::new() };
    let follows =
        |tail: &[String]| tail.iter().eq(rest.iter().take(tail.len()).map(|token| &token.text));
    let phrases = BY_FIRST_WORD.get(&first.text).into_iter().flatten();
    phrases
        .filter(|phrase| follows(&phrase.tail))
        .map(|phrase| (phrase.sense, phrase.tail.len() + 1))
        .collect()
}

fn index() -> HashMap<String, Vec<Phrase>> {
    let numbered = |list: &'static str, sense: fn(u32) -> Sense| {
        let items = list.split(';').filter_map(|item| item.trim().split_once(' '));
        items.filter_map(move |(value, words)| Some((sense(value.parse().ok()?), words)))
    };
    let entries = [english::ENTRIES, russian::ENTRIES]
        .concat()
        .into_iter()
        .chain(
            [english::CARDINALS, russian::CARDINALS]
                .into_iter()
                .flat_map(|list| numbered(list, Sense::Cardinal)),
        )
        .chain(
            [english::ORDINALS, russian::ORDINALS]
                .into_iter()
                .flat_map(|list| numbered(list, Sense::Ordinal)),
        )
        .chain(
            [english::MONTHS, russian::MONTHS]
                .into_iter()
                .flat_map(|list| numbered(list, Sense::Month)),
        );

    let mut index: HashMap<String, Vec<Phrase>> = HashMap::new();
    let mut misspelt = Vec::new();
    for (sense, list) in entries {
        for phrase in list.split(',').flat_map(|pattern| expand(pattern.trim())) {
            let mut words =
                token::split(phrase.trim_start_matches('~')).into_iter().map(|token| token.text);
            let Some(first) = words.next() else { continue };
            let tail: Box<[_]> = words.collect();
            if phrase.starts_with('~') {
                misspelt.extend(
                    slips(&first)
                        .into_iter()
                        .map(|slip| (slip, Phrase { tail: tail.clone(), sense })),
                );
            }
            index.entry(first).or_default().push(Phrase { tail, sense });
        }
    }
    // A real word is never read as a slip of another.
    misspelt.retain(|(slip, _)| !index.contains_key(slip));
    for (slip, phrase) in misspelt {
        index.entry(slip).or_default().push(phrase);
    }
    for phrases in index.values_mut() {
        phrases.sort_by_key(|phrase| Reverse(phrase.tail.len()));
        phrases.shrink_to_fit();
    }
    index
}

fn expand(pattern: &str) -> Vec<String> {
    let braces =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (choices, tail))) = braces else { return vec![pattern.to_owned()] };
    choices.split('|').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

/// The first letter is spared, and the last is never dropped: those slips make other words.
fn slips(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let mut slips = Vec::new();
    for at in 1..letters.len() {
        let mut doubled = letters.clone();
        doubled.insert(at, letters[at]);
        slips.push(doubled);
        if at + 1 < letters.len() {
            let (mut dropped, mut swapped) = (letters.clone(), letters.clone());
            dropped.remove(at);
            swapped.swap(at, at + 1);
            slips.extend([dropped, swapped]);
        }
    }
    slips.into_iter().map(String::from_iter).collect()
}
