//! What is made of a message that no rule reads, when there is no model to hand it to.

use agenda::items::Kind;
use chrono::NaiveDate;
use memory::facts::household::is_person;
use sanitize::Clean;
use when::Dates;
use words::Words;

use crate::{
    Count, Description, Intent, ListOrder, Order, Scene, Sort, View, Which, WhichList,
    cutting::without,
    deeds,
    grammar::{PADDING, Role::*, SMALL, Sentence, THING},
    hurried::cues::GREETING_ALONE,
    lexicon::{
        ASKING_THE_HOUR, DISMISSAL, EXTEND, FORGET, LATE_ORDER, LEAVING_ALONE, NEXT_UP, NO_CONTENT,
        NO_NOTICES, OF_ALL_GOODS, OF_ALL_TASKS, OF_THE_REST, OKAY, RENAME, SHORTEN, SIGNING_OFF,
        SKIP, STOP_REMINDING, THANKS, WHOSE_OWN, YES,
    },
    loose, may_be_another_try, offers,
};

/// No word of either language has more in a row.
const MAX_CONSONANTS: usize = 4;
const VOWELS: &str = "aeiouyаеёиоуыэюя";

/// "Hi", «спасибо большое, бот».
pub(crate) fn courtesy(text: &str) -> Option<Intent> {
    if GREETING_ALONE.is(text) {
        return Some(Intent::Greeting);
    }
    let sentence = Sentence::of(text);
    if SIGNING_OFF.is(THANKS.skip(OKAY.skip(text))) {
        return Some(Intent::Thanks);
    }
    sentence.parts.iter().all(|part| part.is(PADDING)).then_some(())?;
    let greets = sentence.has(Hello | Assistant).then_some(Intent::Greeting);
    sentence.has(Thanks).then_some(Intent::Thanks).or(greets)
}

/// A question, or an order about a thing that was not found, gets the best matches for its words.
pub(crate) fn question(text: &str, scene: &Scene) -> Option<Intent> {
    // "Don't cancel the dentist" is answered by showing that it stands.
    if let Some(name) = without(LEAVING_ALONE, text).and_then(|rest| loose::name_in(&rest)) {
        return has_sense(text, scene).then_some(Intent::Show(View::Answer(name)));
    }
    if NEXT_UP.is(text) {
        return Some(Intent::Show(View::Week));
    }
    let sentence = Sentence::of(text);
    (has_sense(text, scene) && seeks(&sentence)).then_some(())?;
    if let Some(overview) = overview(text) {
        return Some(overview);
    }
    if let Some(day) = day_asked_about(text, scene) {
        return Some(Intent::Show(View::Day(day)));
    }
    let is_telling = |at: &usize| {
        let may_be_verb = *at == sentence.core.start || sentence.is_russian(*at);
        let is_verb =
            may_be_verb && sentence.is(*at, Show | Remind | Remove | Move | Pause | Resume | Stop);
        !is_verb
            && (!sentence.is(*at, SMALL | Asking | HowTo | Wish | Want | Subject)
                || sentence.is(*at, THING))
    };
    let words = sentence.core.clone().filter(is_telling).map(|at| {
        // "Wi-Fi" and "2.10" stay whole.
        let gap = Some(sentence.gap_before(at))
            .filter(|gap| at > 0 && is_telling(&(at - 1)) && !gap.contains(' '));
        [gap.unwrap_or(" "), sentence.words(at..at + 1)].concat()
    });
    let words = String::from_iter(words);
    if !words.is_empty() {
        return Some(Intent::Show(View::Answer(Clean::new(words.trim()))));
    }
    // "Delete that", with nothing spoken of: the person chooses.
    let sorts = &[Sort::Reminder, Sort::Event, Sort::Item];
    let any = Description { sorts, name: None, days: None, hours: None, count: Count::One };
    sentence
        .is(sentence.core.start, Remove)
        .then_some(Intent::Change(Which::Described(any), Order::Delete))
}

/// "What time am I getting Mia tomorrow?" is answered by that day, whatever the thing is called there.
fn day_asked_about(text: &str, scene: &Scene) -> Option<NaiveDate> {
    let is_own =
        Sentence::of(text).has(Me) || (!text.is_ascii() && text.split(' ').any(when::is_errand));
    (is_own && Words::of(text).contain(ASKING_THE_HOUR)).then_some(())?;
    let Some((Dates::On(days), _)) = when::find_dates(text, scene.moment) else { return None };
    (days.count() == 1).then_some(days.first)
}

/// "Anything left to buy", «что там висит несделанное»: a question whose only telling word names a whole list.
pub(crate) fn overview(text: &str) -> Option<Intent> {
    let (words, sentence) = (Words::of(text), Sentence::of(text));
    // "What's on Tom's list?"
    let is_anothers = sentence.has(OtherList) && words.each().any(is_person);
    let views = [
        (OF_ALL_GOODS, Intent::List(WhichList::Shopping, ListOrder::Show)),
        (OF_ALL_TASKS, Intent::Show(View::Items(Kind::Task))),
        (OF_THE_REST, Intent::List(WhichList::Unsaid, ListOrder::Show)),
    ];
    let (cues, view) = views.into_iter().find(|(cues, view)| {
        words.contain(*cues) || (is_anothers && matches!(view, Intent::Show(_)))
    })?;
    let is_spare = |at: usize| {
        let word = sentence.words(at..at + 1);
        !sentence.parts[at].is_plain()
            || cues.is(word)
            || OF_THE_REST.is(word)
            || is_person(word)
            || WHOSE_OWN.is(word)
    };
    (sentence.is_question() && !sentence.has(HowTo) && sentence.core.clone().all(is_spare))
        .then_some(view)
}

/// Any other statement may be kept.
pub(crate) fn statement(text: &str, scene: &Scene) -> Option<Intent> {
    let sentence = Sentence::of(text);
    let says_something =
        sentence.core.clone().any(|at| !sentence.is(at, SMALL | PADDING | Not | Subject));
    (says_something && has_sense(text, scene) && !seeks(&sentence) && !when::is_only_time(text))
        .then(|| Intent::Offer(offers::likeliest(text, scene)))
}

fn seeks(sentence: &Sentence) -> bool {
    let first = sentence.core.start;
    // "Check the tyres" and "move the sofa" are things to do.
    let is_errand = when::is_errand(sentence.unpadded())
        && !sentence.is(first + 1, Not | Asking | Mine)
        && !sentence.text.ends_with('?');
    let recalls = sentence.is(first, Remind)
        && !sentence.is(first + 1, Onto)
        && sentence.is(first + 1, Asking | Link | Mine | Definite)
        && !when::mentions_time(sentence.text);
    let changes = sentence.is(first, Remove | Move | Pause | Resume)
        || [FORGET, NO_NOTICES, STOP_REMINDING, SKIP, RENAME, EXTEND, SHORTEN]
            .into_iter()
            .any(|verbs| verbs.strip(sentence.unpadded()).is_some())
        || Words::of(sentence.text).contain(LATE_ORDER);
    let asks_inside = sentence.is_russian(first)
        && sentence
            .find(sentence.core.clone(), Asking)
            .is_some_and(|at| !sentence.follows_mark(at) && !sentence.is(at, Conjunction));
    // "Did Tom pay the gas bill".
    let words = Words::of(sentence.text);
    let asks_of_someone =
        deeds::opens_a_question(&words) && words.each().nth(1).is_some_and(is_person);
    !is_errand && (sentence.is_question() || asks_of_someone || recalls || changes || asks_inside)
}

/// False for a mash of keys, a lone "yes", a forward, and a failed try at the open question.
fn has_sense(text: &str, scene: &Scene) -> bool {
    let is_word = |word: &str| {
        let word = word.to_lowercase();
        let is_vowel = |c: char| VOWELS.contains(c);
        word.chars().count() > 1
            && word.contains(is_vowel)
            && word.split(is_vowel).all(|run| run.chars().count() <= MAX_CONSONANTS)
    };
    let is_a_try = scene.asked.is_some_and(|asked| may_be_another_try(text, asked, true));
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
        && ![YES, DISMISSAL, NO_CONTENT].into_iter().any(|phrases| phrases.is(text))
        && !is_a_try
        && !scene.has_attachment
}
