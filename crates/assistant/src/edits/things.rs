//! Carries an edit over to each kind of thing that a message can make.

use agenda::items::Fields;
use db::Result;
use memory::facts::Fact;

use super::{
    Past,
    made::{Made, Thing},
};
use crate::{
    chat::Chat,
    command::Command,
    events,
    input::Input,
    items, memories, questions,
    reminders::{self, Change},
    reply::{Reply, Topic},
    rewording::Edit,
    shopping,
};

/// `None` if nothing could be changed.
pub(super) async fn follow(
    chat: &mut Chat,
    past: &Past,
    input: &Input,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    if let Some(reply) = read_again(chat, past, input, edit).await? {
        return Ok(Some(reply));
    }
    let (mut changed, mut left) = (Vec::new(), Vec::new());
    for made in &past.made {
        match reword(chat, made, edit).await? {
            Some(reply) => changed.push(reply),
            None => left.push(made.name()),
        }
    }
    let Some(last) = changed.pop() else { return Ok(None) };
    // A press rewrites its whole message, so each thing has one of its own.
    for reply in changed {
        chat.say(reply).await?;
    }
    let left = (!left.is_empty()).then(|| Reply::new(chat.texts().left_unchanged(left.join("; "))));
    Ok(Some(last.then_maybe(left)))
}

/// Has the rule that made the thing read the new words. A rule reads one request, so this is for one thing.
async fn read_again(
    chat: &mut Chat,
    past: &Past,
    input: &Input,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let things: Vec<_> = past.made.iter().map(|made| &made.thing).collect();
    if let Some(purchase) = purchase(past, &things)
        && let Some(reply) = shopping::follow_edit(chat, &purchase, edit).await?
    {
        return Ok(Some(reply));
    }
    match (&things[..], Command::either_way(edit.new)) {
        ([Thing::Errand(id)], None) => reminders::follow_errand_edit(chat, *id, input, edit).await,
        ([Thing::Event(id)], _) => events::follow_edit(chat, *id, edit).await,
        ([Thing::Fact(fact)], Some((Command::Remember, words))) if !words.is_empty() => {
            memories::restate(chat, fact, words, edit).await
        }
        ([Thing::Item(id)], None) => match shopping::as_dated_task(chat, edit.new) {
            Some(text) => items::retype(chat, *id, &text, due_as_typed(past).flatten()).await,
            None => Ok(None),
        },
        ([], None) => match answer_to_open_question(chat, past, input).await? {
            None => reminders::follow_edit(chat, input, past.id).await,
            reply => Ok(reply),
        },
        ([] | [Thing::Reminder(_) | Thing::Item(_)], _) => {
            reminders::follow_edit(chat, input, past.id).await
        }
        _ => Ok(None),
    }
}

/// The goods and the personal purchase that the message made, if it made nothing else.
fn purchase(past: &Past, things: &[&Thing]) -> Option<shopping::Purchase> {
    let mut purchase = shopping::Purchase::default();
    for thing in things {
        match thing {
            Thing::Good(good) => purchase.goods.push(good.clone()),
            Thing::Item(id) if due_as_typed(past).is_none() && purchase.task.is_none() => {
                purchase.task = Some(*id)
            }
            _ => return None,
        }
    }
    (!things.is_empty()).then_some(purchase)
}

/// Set if the message added an item in so many words.
fn due_as_typed(past: &Past) -> Option<Option<agenda::items::Due>> {
    past.topics.iter().find_map(|topic| match topic {
        Topic::DueAsTyped(due) => Some(*due),
        _ => None,
    })
}

/// An event or an errand that still waits for its time is asked for afresh, so that no answer stores the old words.
async fn answer_to_open_question(
    chat: &mut Chat,
    past: &Past,
    input: &Input,
) -> Result<Option<Reply>> {
    let Some(&Topic::Question(id)) = past.topics.iter().find(|topic| topic.is_an_effect()) else {
        return Ok(None);
    };
    if questions::get(chat, id).await?.is_none() {
        return Ok(None);
    }
    let reply = match events::asks_for_one(&input.text, chat.moment()) {
        true => events::requested(chat, &input.text).await?,
        false => reminders::requested_for_others(chat, input).await?,
    };
    if reply.is_some() {
        questions::close(chat, id).await?;
    }
    Ok(reply)
}

/// Makes the edit's change in the thing's own words, whoever chose those.
async fn reword(chat: &mut Chat, made: &Made, edit: Edit<'_>) -> Result<Option<Reply>> {
    match (&made.thing, edit.retitle(&made.words)) {
        (Thing::Fact(fact), _) => reword_fact(chat, fact, edit).await,
        (_, None) => Ok(None),
        (Thing::Reminder(id), Some(words)) => {
            reminders::change(chat, *id, Change::Rename(words)).await.map(Some)
        }
        (Thing::Errand(id), Some(words)) if edit.is_numeric() => {
            reminders::reword_errand(chat, *id, &words).await.map(Some)
        }
        // Only the rule for errands can say whether new words are still meant for their reader.
        (Thing::Errand(_), Some(_)) => Ok(None),
        (Thing::Event(id), Some(words)) => events::retitle(chat, *id, words, edit).await,
        (Thing::Good(good), Some(words)) => shopping::rename(chat, good, words, edit).await,
        (Thing::Item(id), Some(title)) => {
            let Some(item) = agenda::items::get(&mut chat.tx, &chat.audience, *id).await? else {
                return Ok(None);
            };
            items::save(chat, &item, Fields { title, ..item.fields.clone() }).await.map(Some)
        }
    }
}

/// A fact's words hold its times too.
async fn reword_fact(chat: &mut Chat, fact: &Fact, edit: Edit<'_>) -> Result<Option<Reply>> {
    match edit.rewording().and_then(|rewording| rewording.apply(&fact.words)) {
        Some(words) => memories::restate(chat, fact, &words, edit).await,
        None => Ok(None),
    }
}
