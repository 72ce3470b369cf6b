//! What a message made follows the edit of that message, and only as far as the edit changed it.
//!
//! Each function here returns `None` if it can't follow, or finds nothing new.

mod events;
mod purchases;
mod reminders;

use agenda::{
    items::{Due, ItemId},
    mentions::Entry,
};
use db::Result;
use intent::{Intent, ItemWords, MessageEdit};
use memory::{
    facts::{Fact, FactId},
    one_line,
};
use people::Whose;

use crate::{
    FactAction, ItemPatch, Made, MadeThing, Outcome, Refusal, ReminderAction, Revision, Session,
    errands, facts, items, sharing, typed_items,
};

const MAX_NAME_CHARS: usize = 200;

impl Made {
    pub fn name(&self) -> String {
        one_line(&self.words, MAX_NAME_CHARS)
    }
}

/// Those of the `entries` and `told` facts that are still there, and the facts that rest on the
/// session's logged message alone. With them comes whether any fact rests on it at all.
pub async fn find_made(
    session: &mut Session,
    entries: &[Entry],
    told: &[FactId],
) -> Result<(Vec<Made>, bool)> {
    let (goods, mut all) =
        (agenda::goods::all(&mut session.tx, &session.chat.audience).await?, Vec::new());
    for entry in entries {
        let found = match *entry {
            Entry::Reminder(id) => crate::reminders::get(session, id)
                .await?
                .map(|one| (one.subject, MadeThing::Reminder(id))),
            Entry::Item(id) => {
                items::get(session, id).await?.map(|one| (one.fields.title, MadeThing::Item(id)))
            }
            Entry::Event(id) => crate::events::get(session, id)
                .await?
                .map(|one| (one.content.title, MadeThing::Event(id))),
            Entry::Errand(id) => {
                let copy = errands::get(session, id)
                    .await?
                    .and_then(|errand| errand.copies.into_iter().next());
                copy.map(|copy| (copy.reminder.subject, MadeThing::Errand(id)))
            }
            Entry::List(_) => None,
            Entry::Good(id) => goods
                .iter()
                .find(|good| good.id == id)
                .map(|good| (good.name.clone(), MadeThing::Good(good.clone()))),
        };
        all.extend(found.map(|(words, thing)| Made { thing, words }));
    }
    let (mut own, mut has_taught) = (Vec::new(), false);
    // With a log, a fact's sources say more: it may have been corrected since.
    if let Some(message) = session.source.logged {
        own = memory::facts::drawn_from(&mut session.tx, &session.chat.audience, message).await?;
        has_taught = !own.is_empty();
        own.retain(|fact| fact.rests_only_on(message));
    } else {
        for id in told {
            own.extend(facts::get(session, *id).await?);
        }
    }
    let own = own.into_iter().filter(|fact| fact.is_by(&session.audience));
    all.extend(
        own.map(|fact| Made { words: fact.words.clone(), thing: MadeThing::Fact(Box::new(fact)) }),
    );
    Ok((all, has_taught))
}

pub(crate) async fn follow(session: &mut Session, mut revision: Revision) -> Result<Outcome> {
    let (old, new) = (revision.old_words.take(), session.source.words.clone());
    let (edit, made) =
        (MessageEdit { old: old.as_deref(), new: &new }, std::mem::take(&mut revision.made));
    if let Some(outcome) = read_again(session, &made, revision, edit).await? {
        return Ok(outcome);
    }
    let (mut changed, mut left) = (Vec::new(), Vec::new());
    for one in &made {
        match reword(session, one, edit).await? {
            Some(outcome) => changed.push(outcome),
            None => left.push(one.name()),
        }
    }
    let mut changed = changed.into_iter();
    let Some(first) = changed.next() else { return Ok(Refusal::Unchanged.into()) };
    let left =
        (!left.is_empty() && first.change().is_some()).then(|| Refusal::LeftUnchanged(left).into());
    Ok(first.then(changed).then(left))
}

/// Goes by what the rules read in the new words. They read one request, so this is for one thing.
async fn read_again(
    session: &mut Session,
    made: &[Made],
    revision: Revision,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    if let Some(outcome) = purchases::follow(session, made, &revision).await? {
        return Ok(Some(outcome));
    }
    let [Made { thing, words }] = made else { return Ok(None) };
    let Revision { old, new, due_as_typed, origin, is_masked, .. } = revision;
    match (thing, new) {
        (MadeThing::Errand(id), new) => {
            reminders::follow_errand(session, *id, words, new, origin, edit).await
        }
        (MadeThing::Reminder(id), Some(new)) => {
            reminders::follow(session, *id, new, is_masked.then_some(origin)).await
        }
        (MadeThing::Event(id), Some(Intent::AddEvent(plan))) => {
            events::follow(session, *id, old, plan, edit).await
        }
        (MadeThing::Fact(fact), Some(Intent::Remember(words))) => {
            restate(session, fact, &words, edit).await
        }
        (MadeThing::Item(id), Some(Intent::AddItem(_, words))) => {
            retype(session, *id, words, due_as_typed.flatten()).await
        }
        (MadeThing::Item(id), Some(Intent::Buy { names, dated: Some(goods) })) => {
            let task = crate::purchases::as_task(session, &names, goods).await?;
            retype(session, *id, task, due_as_typed.flatten()).await
        }
        _ => Ok(None),
    }
}

/// Makes the edit's change in the thing's own words, whoever chose those.
async fn reword(
    session: &mut Session,
    made: &Made,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    match (&made.thing, edit.retitle(&made.words)) {
        // A fact's words hold its times too.
        (MadeThing::Fact(fact), _) => {
            match edit.rewording().and_then(|rewording| rewording.apply(&fact.words)) {
                Some(words) => restate(session, fact, &words, edit).await,
                None => Ok(None),
            }
        }
        (_, None) => Ok(None),
        (MadeThing::Reminder(id), Some(words)) => {
            crate::reminders::act(session, *id, ReminderAction::Rename(words)).await.map(Some)
        }
        (MadeThing::Errand(id), Some(words)) if edit.is_numeric() => {
            errands::reword(session, *id, &words).await.map(Some)
        }
        // Only the rule for errands can say whether new words are still meant for their reader.
        (MadeThing::Errand(_), Some(_)) => Ok(None),
        (MadeThing::Event(id), Some(words)) => events::retitle(session, *id, words, edit).await,
        (MadeThing::Good(good), Some(words)) => purchases::rename(session, good, words, edit).await,
        (MadeThing::Item(id), Some(title)) => {
            items::change(session, *id, |fields| fields.title = title).await.map(Some)
        }
    }
}

/// The message had `named` this due date before.
async fn retype(
    session: &mut Session,
    id: ItemId,
    mut words: ItemWords,
    named: Option<Due>,
) -> Result<Option<Outcome>> {
    let Some(item) = items::get(session, id).await? else { return Ok(None) };
    // A date that the edit left alone may have been corrected since.
    words.due = words.due.filter(|due| Some(*due) != named);
    let patch = ItemPatch { clears_due: words.due.is_some(), ..words.into() };
    let mut fields = item.fields.clone();
    patch.apply(&mut fields, session.moment());
    if fields == item.fields {
        Ok(None)
    } else {
        typed_items::patch(session, id, patch).await.map(Some)
    }
}

/// A personal fact stays personal. A shared one stays shared only if its new words would have been.
async fn restate(
    session: &mut Session,
    fact: &Fact,
    words: &str,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    let words = facts::statement(words);
    let stays = fact.whose(&session.audience) == Whose::Own
        || edit.is_numeric()
        || sharing::fact(session, &words).await? == fact.whose(&session.audience);
    if stays && fact.words == words {
        return Ok(None);
    }
    if stays || facts::refusal(&words).is_some() {
        return facts::act(session, fact.id, FactAction::Correct(words)).await.map(Some);
    }
    facts::act(session, fact.id, FactAction::Unlearn).await?;
    let withdrawn = Refusal::NoLongerShared(fact.words.clone());
    Ok(Some(facts::remember(session, &words).await?.then([withdrawn.into()])))
}
