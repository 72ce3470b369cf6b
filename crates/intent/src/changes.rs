//! Changes to an event or a series, and questions about one, by its name or as "it".

pub(crate) mod amending;
pub(crate) mod asking;
pub(crate) mod details;
pub(crate) mod notices;
pub(crate) mod occurrences;
pub(crate) mod reach;

use sanitize::Clean;
use words::Words;

use crate::{
    Intent, It, Order, Scene, Sort, Which,
    commands::without_courtesy,
    cutting::{is_short, tidy},
    lexicon::*,
};

const EVENT: &[Sort] = &[Sort::Event];
const SERIES: &[Sort] = &[Sort::Event, Sort::Reminder];
const ANY: &[Sort] = &[Sort::Event, Sort::Reminder, Sort::Item];
const MAX_WORDS_IN_NAME: usize = 7;

/// An order, and the words for the thing that it is about, which are empty or a pronoun for "it".
pub(crate) struct Change {
    name: String,
    sorts: &'static [Sort],
    order: Order,
}

pub(crate) type Reader = fn(&str, &Scene) -> Option<Change>;

impl Change {
    fn new(name: &str, sorts: &'static [Sort], order: Order) -> Option<Self> {
        let name = ARTICLE.skip(POSSESSIVE.skip(tidy(name)));
        let (name, sorts) = match crate::by_name::with_sorts(name) {
            (rest, only @ [sort]) if sorts.contains(sort) => (rest, only),
            _ => (name, sorts),
        };
        let change = Self { name: name.to_owned(), sorts, order };
        (change.is_of_it() || is_name(name)).then_some(change)
    }

    fn is_of_it(&self) -> bool {
        self.name.is_empty() || THE_THING.is(&self.name)
    }
}

fn is_name(name: &str) -> bool {
    let words = Words::of(name);
    words.each().any(|word| word.chars().count() > 1 && !NO_NAME.is(word) && !ANY_THINGS.is(word))
        && words.each().count() <= MAX_WORDS_IN_NAME
        && !name.contains(['?', ','])
        && !words.start_with(SENTENCE)
        && !words.start_with(OPENING_NO_NAME)
        && !when::mentions_time(name)
}

fn read(reader: Reader, text: &str, scene: &Scene) -> Option<Change> {
    let is_request = CAN_YOU.after(PLEASE.skip(text));
    let words = without_courtesy(is_request.unwrap_or(text));
    // "No piano next week?" asks.
    let is_question = is_request.is_none() && text.contains('?');
    let change = is_short(text).then(|| reader(OKAY.skip(words), scene))??;
    (!is_question || matches!(change.order, Order::When { .. })).then_some(change)
}

pub(crate) fn by_name(reader: Reader, text: &str, scene: &Scene) -> Option<Intent> {
    let Change { name, sorts, order } = read(reader, text, scene).filter(|one| !one.is_of_it())?;
    Some(Intent::Change(Which::Named(Clean::new(name), sorts), order))
}

pub(crate) fn of_it(text: &str, scene: &Scene) -> Option<Intent> {
    let sort = match scene.it.filter(|_| !scene.has_attachment)? {
        It::Event => Sort::Event,
        It::Reminder { .. } | It::Occurrence { is_of_item: false, .. } => Sort::Reminder,
        It::Item | It::Occurrence { .. } => Sort::Item,
        It::Errand => return None,
    };
    let readers: [Reader; 4] = [notices::read, amending::read, occurrences::read, asking::read];
    // "No, make it two hours".
    let wordings = [text].into_iter().chain(SECOND_THOUGHT.after(text));
    let mut changes = wordings
        .flat_map(|text| readers.into_iter().filter_map(move |reader| read(reader, text, scene)));
    let change = changes.find(|change| change.is_of_it() && change.sorts.contains(&sort))?;
    Some(Intent::Change(Which::It, change.order))
}
