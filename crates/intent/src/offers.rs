//! What words that ask for nothing may be kept as.

mod notices;

use agenda::items::Kind;
use sanitize::Clean;
use when::{Moment, Reading};
use words::Words;

pub use self::notices::dated_in;
use crate::{
    Intent, ItemWords, Keep, Parse, Request, Rule, Scene, clauses,
    cutting::tidy,
    events,
    grammar::{CONTAINER, Role::*, Sentence},
    lexicon::{ARTICLE, FETCHING, INTENDING, REMEMBER, REPORTING, WAKING, WRITING_DOWN},
    shopping,
};

/// More words than this are no names of goods.
const MAX_WORDS_IN_GOODS: usize = 5;

/// Two or three kinds, the likeliest first.
pub(crate) fn likeliest(text: &str, scene: &Scene) -> Vec<Keep> {
    use Keep::{Fact, Goods};
    let (sentence, words) = (Sentence::of(text), subject(text));
    let all = Words::of(words);
    let is_timed = when::mentions_time(text);
    let is_errand = when::is_errand(words)
        || INTENDING.strip(text).or(INTENDING.strip(sentence.unpadded())).is_some();
    let is_short = all.each().count() <= MAX_WORDS_IN_GOODS;
    let is_past = all.start_with(REPORTING) || (sentence.has(Past) && !is_errand);
    let kinds: &[Keep] = match () {
        () if is_past => &[Fact, Keep::Task],
        () if sentence.has(Alarm | Reminder | Remind) && !sentence.has(CONTAINER) && is_timed
            || all.contain(WAKING) =>
        {
            &[Keep::Reminder, Keep::Task]
        }
        () if sentence.has(TaskList | Task) => &[Keep::Task, Keep::Reminder],
        () if sentence.has(Alarm | Reminder) || (sentence.has(Remind) && !is_errand) => {
            &[Keep::Reminder, Keep::Task, Fact]
        }
        () if is_errand && is_timed => &[Keep::Reminder, Keep::Task, Keep::Event],
        () if FETCHING.strip(words).is_some()
            && is_short
            && !sentence.has(Definite)
            && ARTICLE.strip(FETCHING.skip(words)).is_none() =>
        {
            &[Goods, Keep::Task]
        }
        () if is_errand => &[Keep::Task, Keep::Reminder],
        () if is_timed => &[Keep::Event, Keep::Reminder, Fact],
        () if sentence.has(Event | Calendar) => &[Keep::Event, Keep::Task, Fact],
        () if sentence.is(sentence.core.start, Want) => &[Keep::Task, Goods],
        () if is_short && !text.contains(|c: char| c.is_ascii_digit()) && when::is_label(words) => {
            &[Goods, Keep::Task, Fact]
        }
        () => &[Fact, Keep::Task],
    };
    let mut kinds = kinds.to_vec();
    kinds.retain(|kind| *kind != Fact || scene.has_memory);
    if kinds.len() == 1 {
        kinds.push(Keep::Reminder);
    }
    kinds
}

/// The text without its courtesy, and without an opening such as "I need to" or «запиши».
fn subject(text: &str) -> &str {
    let text = tidy(text);
    let opened = INTENDING.after(text).unwrap_or_else(|| Sentence::of(text).unpadded());
    let rest =
        [INTENDING, REMEMBER, WRITING_DOWN].into_iter().find_map(|words| words.after(opened));
    [rest.unwrap_or(opened), opened].into_iter().find(|words| !words.is_empty()).unwrap_or(text)
}

/// All that a tap on the offer makes of `text`, which may hold several tasks.
pub fn kept(keep: Keep, text: &str, moment: Moment) -> Parse {
    let requests = vec![Request::new(kept_as(keep, text, moment), Rule::Statement, text)];
    let mut parse =
        Parse { rule: Rule::Statement, requests, unread: Vec::new(), is_tentative: false };
    clauses::tasks::part_titles(&mut parse);
    parse
}

/// The words as one thing of that kind. It asks for a time if it needs one.
pub fn kept_as(keep: Keep, text: &str, moment: Moment) -> Intent {
    let words = subject(text);
    match keep {
        Keep::Reminder => Intent::AddReminder(match when::read_around("", "", words, moment) {
            // The words may read as a question or a denial, which the tap has overruled.
            Reading::NotARequest => match when::read_around("", "", "", moment) {
                Reading::Ask(question) => Reading::Ask(question.about(words, false)),
                other => other,
            },
            reading => reading,
        }),
        Keep::Event => events::add_stated(words, moment),
        Keep::Task => Intent::AddItem(Kind::Task, ItemWords::read(Kind::Task, words, moment)),
        Keep::Goods => {
            let names = shopping::split(ARTICLE.skip(FETCHING.skip(words)));
            Intent::Buy {
                names: if names.is_empty() { vec![Clean::new(words)] } else { names },
                dated: None,
            }
        }
        // "I have to take insulin" means something else without its opening.
        Keep::Fact => {
            let text = tidy(text);
            let rest =
                REMEMBER.after(text).or(WRITING_DOWN.after(text)).filter(|rest| !rest.is_empty());
            Intent::Remember(Clean::new(rest.unwrap_or(text)))
        }
    }
}
