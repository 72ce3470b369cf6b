//! Which words beside a cue name the thing, and which only give a reason.

use memory::facts::household::is_person;
use sanitize::Clean;
use words::Words;

use super::without_any;
use crate::{
    Scene,
    cutting::gaps,
    deeds::verbs::infinitives,
    grammar::{CONTAINER, PADDING, PREPOSITION, Role::*, SMALL, Sentence},
    lexicon::{AND, LOOSE_NOISE, LOOSE_VERBS},
};

/// The name of one thing, or those of several that "and" joins.
pub(super) type Names = Vec<Clean>;

pub(super) const MARKS: [char; 4] = [',', '.', '!', ';'];

fn is_telling(sentence: &Sentence, at: usize) -> bool {
    let says_nothing = SMALL | PADDING | CONTAINER | Subject | Wish | Not | Remind | Bound;
    !sentence.is(at, says_nothing | Reminder | Task | OtherList)
        && !sentence.words(at..at + 1).starts_with(|c: char| c.is_ascii_digit())
}

/// The telling words, less times and small words. `None` if there are none.
pub(crate) fn name_in(text: &str) -> Option<Clean> {
    let text = without_any(LOOSE_NOISE, text);
    let sentence = Sentence::of(&text).with_times();
    let telling = (0..sentence.parts.len()).filter(|at| is_telling(&sentence, *at));
    let name = Vec::from_iter(telling.map(|at| sentence.words(at..at + 1)));
    (!name.is_empty()).then(|| Clean::new(name.join(" ")))
}

/// What the words on either side of a cue may name, the likeliest first. In "Sam is ill cancel
/// piano" that is what follows it, and in "can't make the dentist, cancel it" what precedes it.
pub(super) fn around_cue(
    (before, after): (&str, &str),
    may_be_a_person: bool,
    scene: &Scene,
) -> Vec<Names> {
    let after = after.trim_start_matches([',', ':', ' ']);
    let object = after.split(MARKS).next().unwrap_or_default();
    let mut clauses = before.rsplit(MARKS).filter(|clause| name_in(clause).is_some());
    let story = clauses.next().unwrap_or_default();
    // In "Mia's finished" she is no thing's name, while "Jo cancelled" is about something with her.
    let is_thing =
        |name: &Clean| may_be_a_person || !name.split(' ').all(|word| is_someone(word, scene));
    let whole = |words| name_in(words).filter(is_thing).map(|name| vec![name]);
    let mut all =
        Vec::from_iter(whole(object).into_iter().chain(first_phrase(object, true, scene)));
    // Beside an object, only a whole name may be meant instead: "piano is off, Sam is ill".
    let has_object = first_phrase(object, true, scene).is_some();
    all.extend(whole(story));
    // «Мастер заболела, стрижки не будет», with no comma.
    all.extend(after_last_verb(story).and_then(whole).filter(|_| !has_object));
    all.extend(first_phrase(story, false, scene).filter(|_| !has_object));
    all.dedup();
    all
}

/// The words after the last verb, unless a preposition ties them to it.
fn after_last_verb(text: &str) -> Option<&str> {
    let (_, rest) = gaps(text)
        .filter(|(head, _)| head.rsplit(' ').next().is_some_and(|word| is_verb(word, false)))
        .last()?;
    Some(rest).filter(|rest| !rest.is_ascii() && !Sentence::of(rest).is(0, PREPOSITION))
}

/// Whether the words have no name in them, but at most a verb: "I've done it", «я уже позвонила».
pub(super) fn names_nothing(text: &str) -> bool {
    name_in(text).is_none_or(|name| {
        !name.contains(' ') && is_verb(&name, false) && Sentence::of(text).has(Subject)
    })
}

pub(crate) fn is_someone(word: &str, scene: &Scene) -> bool {
    // «Марки» and «полки» are likelier things than «у Машки» is a person.
    let family = scene.family.filter(|_| !word.ends_with("ки"));
    is_person(word)
        || family.is_some_and(|family| {
            family.others.iter().any(|other| memory::name_form(word, &other.name).is_some())
                || family.dependants.iter().any(|one| one.is_called(word))
        })
}

/// Only after its doer is an English "-ing" a verb, as in "Tom's posting it" and not in "piano tuning".
fn is_verb(word: &str, follows_doer: bool) -> bool {
    let word = Words::of(word);
    let word = word.as_str();
    LOOSE_VERBS.is(word)
        || match word.is_ascii() {
            true => !infinitives(word).is_empty() || (follows_doer && when::may_be_verb(word)),
            false => when::may_be_verb(word) || when::is_errand(word),
        }
}

/// The first words between verbs that name a thing and no person. An `object` ends at the first verb.
///
/// A phrase keeps its prepositions, so "the taxi to the dentist" names neither a taxi nor the dentist.
/// Only after a verb does one end it: "found eggs in the fridge".
pub(super) fn first_phrase(text: &str, is_object: bool, scene: &Scene) -> Option<Names> {
    let text = without_any(LOOSE_NOISE, text);
    let sentence = Sentence::of(&text).with_times();
    let (mut names, mut follows_verb) = (vec![Vec::new()], false);
    let is_doer = |at: usize| {
        is_someone(sentence.words(at..at + 1), scene)
            && (at == 0 || !sentence.is(at - 1, PREPOSITION))
    };
    let end = sentence.parts.len();
    for at in 0..end {
        let word = sentence.words(at..at + 1);
        let is_denied = at > 0 && sentence.is(at - 1, Not) && !sentence.is(at, SMALL);
        let opens_clause =
            sentence.is(at, Subject | Wish | Want | Needless | Not | Inverted | Asking);
        let ends = opens_clause
            || is_denied
            || (is_telling(&sentence, at) && is_verb(word, at > 0 && is_doer(at - 1)));
        let name = names.last_mut()?;
        if ends {
            // Whoever stands before a verb is the one who does it.
            name.pop_if(|_| is_doer(at - 1));
            if is_object || !name.is_empty() {
                break;
            }
            follows_verb = true;
        } else if follows_verb && sentence.is(at, PREPOSITION) && !name.is_empty() {
            break;
        } else if AND.is(word) && !name.is_empty() {
            names.push(Vec::new());
        } else if at + 1 == end && !is_object && sentence.is_russian(at) && is_doer(at) {
            // In «мыло Дима купил» the cue is that verb.
            break;
        } else if is_telling(&sentence, at) {
            name.push(word);
        }
    }
    names.retain(|name: &Vec<&str>| !name.iter().all(|word| is_someone(word, scene)));
    (!names.is_empty()).then(|| names.iter().map(|name| Clean::new(name.join(" "))).collect())
}
