//! A sentence about what someone has to do, with a word that makes it a task: "Jake has to hoover
//! his room, put it on his list", «диме в дела повесить карниз».

use agenda::items::Kind;
use memory::{NameForm, name_form};
use people::Person;
use sanitize::Clean;
use words::Words;

use super::{Read, cues::*, tasks};
use crate::{
    Doers, Intent, ItemWords, Rule, Scene,
    addressing::{Case, Named},
    cutting::{around, gaps, joined, tidy, trim, trim_end, without},
    lexicon::{CHORE_ASSIGN, CHORE_FOR, CHORE_TO, PREPOSITION},
    rules::Found,
};

pub(super) fn read(text: &str, scene: &Scene) -> Option<Read> {
    (!text.contains('?')).then_some(())?;
    let (item, named) = assigned(text, scene)
        .or_else(|| on_their_list(text, scene))
        .or_else(|| marked(text, scene))?;
    let doers = named
        .zip(scene.family)
        .and_then(|(doers, family)| Some(doers).filter(|doers| *doers != Doers::One(family.me)));
    Some(match doers.filter(|_| !item.secret) {
        Some(doers) => (Rule::Chore, Found::sure(Intent::AddChore(item, doers))),
        None => (Rule::PlainCommand, Found::sure(Intent::AddItem(Kind::Task, item))),
    })
}

/// "Assign walk the dog to Jake".
fn assigned(text: &str, scene: &Scene) -> Option<(ItemWords, Option<Doers>)> {
    let family = scene.family?;
    gaps(CHORE_ASSIGN.after(text)?).find_map(|(words, rest)| {
        let named =
            family.doer(CHORE_TO.after(rest)?, Case::Any).filter(|one| one.rest().is_empty())?;
        duty(words, Some(&named), false, scene)
    })
}

/// "Put mow the lawn on Tom's list", «в Димин список дел покосить газон».
fn on_their_list(text: &str, scene: &Scene) -> Option<(ItemWords, Option<Doers>)> {
    let family = scene.family?;
    let (head, tail) = THEIR_TASKS.splits(text).next()?;
    let (head, whose) = head.rsplit_once(' ')?;
    let is_theirs = |other: &&Person| name_form(whose, &other.name) == Some(NameForm::Possessive);
    let named = family.doer(&family.others.iter().find(is_theirs)?.name, Case::Any)?;
    let words = joined(PLACING.skip(ADDING.skip(trim_end(PREPOSITION, head))), tail);
    duty(&words, Some(&named), false, scene)
}

fn marked(text: &str, scene: &Scene) -> Option<(ItemWords, Option<Doers>)> {
    let late = AS_A_TASK.before(text).map(|words| (words.to_owned(), true));
    let handed = || AS_THEIRS.before(text).map(|words| (words.to_owned(), false));
    let early = || {
        let (head, tail) = around(INTO_THE_TASKS, text)?;
        (head.is_empty() || doer(head, scene).is_some_and(|named| named.rest().is_empty())).then(
            || {
                (
                    joined(head, tail),
                    text[..text.len() - tail.len()].trim_end().ends_with([',', ':']),
                )
            },
        )
    };
    let (words, is_named_a_task) = late.or_else(handed).or_else(early)?;
    let words = trim(OPENING, ADDING.skip(NOTING.skip(&words)));
    let named = doer(words, scene).filter(|named| {
        // «Диме позвонить» may be a call to him, unless the task is said to be his.
        OBLIGED.strip(named.rest()).is_some()
            || AS_THEIRS.before(text).is_some()
            || around(INTO_THE_TASKS, text).is_some()
    });
    // "Put it on his list" must not end up on one's own.
    (named.is_some() || AS_THEIRS.before(text).is_none()).then_some(())?;
    duty(named.as_ref().map_or(words, Named::rest), named.as_ref(), is_named_a_task, scene)
}

fn doer<'a>(words: &'a str, scene: &Scene) -> Option<Named<'a>> {
    let name = [BEFORE_A_DOER, CHORE_FOR].into_iter().find_map(|links| links.after(words));
    scene.family?.doer(name.unwrap_or(words), Case::Any)
}

/// Unless the words `are_a_task` whatever they are, they need a verb.
fn duty(
    words: &str,
    named: Option<&Named>,
    are_a_task: bool,
    scene: &Scene,
) -> Option<(ItemWords, Option<Doers>)> {
    let words = tidy(words);
    let shorter =
        without(NEEDING, words).filter(|_| !words.is_ascii() || NEEDING.strip(words).is_some());
    let words = trim(OBLIGED, trim(OPENING, shorter.as_deref().unwrap_or(words)));
    let mut item = tasks::item(words, scene)?;
    let title = Clean::new(trim(OPENING, item.title.as_deref()?));
    (tasks::verb_in(&title).is_some() || (are_a_task && title.contains(' '))).then_some(())?;
    (!Words::of(&title).contain(DOUBTING)).then_some(())?;
    let doers = match named {
        Some(named) => Some(named.doers(&title, true, scene.family?)?),
        None => None,
    };
    item.title = Some(title);
    Some((item, doers))
}
