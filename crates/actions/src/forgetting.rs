//! Forgetting, in memory and on the agenda. Its words go to no log, which would leave a copy behind.

use agenda::{
    goods::history,
    mentions::{self, Entry, Mention},
};
use db::Result;
use intent::ListOrder;
use memory::{
    action_log::{Object, Verb},
    forgetting::{self, Target},
};
use messenger::outbox;
use people::{Audience, Whose};
use sanitize::Clean;

use crate::{
    Change, Confirmation, ListTarget, MemoryChange, Outcome, Refusal, ReminderAction, Session,
    describe, errands, events, facts, goods, items, lists,
    news::{self, About},
    reminders,
    reversal::{self, Reversal},
};

pub(crate) async fn ask(session: &mut Session, target: Target) -> Result<Outcome> {
    let Some(matches) = forgetting::find(&mut session.tx, &session.chat.audience, &target).await?
    else {
        return Ok(match target {
            Target::Fact(_) => facts::gone(session),
            _ => Refusal::TooCommonToForget.into(),
        });
    };
    let on_agenda = match target {
        Target::Words(_) => on_agenda(session, matches.stems()).await?,
        Target::WordsInDialogs(_) | Target::Fact(_) => Vec::new(),
    };
    Ok(match matches.is_empty() && on_agenda.is_empty() {
        true => Refusal::NothingToForget.into(),
        false => Confirmation::Forget { target, matches, on_agenda }.into(),
    })
}

/// The entries to `delete` go first, so that what their deletion logs is forgotten with the rest.
///
/// Turns of a chat come one at a time, so no checkpoint of another can exist while this one runs.
pub(crate) async fn forget(
    session: &mut Session,
    target: Target,
    shown: [i64; 3],
    delete: &[Entry],
) -> Result<Outcome> {
    let Some(matches) = forgetting::find(&mut session.tx, &session.chat.audience, &target).await?
    else {
        return Ok(Refusal::NothingToForget.into());
    };
    if matches.newest().iter().zip(shown).any(|(newest, shown)| *newest > shown) {
        return ask(session, target).await;
    }
    let of_agenda = match target {
        Target::Fact(_) => 0,
        _ => clear_agenda(session, matches.stems(), delete).await?,
    };
    matches.erase(&mut session.tx, &session.chat.audience, &session.chat.prefs).await?;
    facts::after_erasing(session, &matches.facts).await?;
    outbox::withdraw_mentioning(&mut session.tx, &session.chat.audience, matches.stems()).await?;
    reversal::forget(session, matches.stems()).await?;
    session.on_undo(Reversal::Impossible);
    let of_chat = format!("{}:", session.audience.space());
    session.tx.drop_jobs_mentioning::<sync::Notice>(&of_chat, matches.stems()).await?;
    session.reload_preferences().await?;
    for preference in &matches.preferences {
        session.log(Verb::Deleted, Object::Preference, preference.id.0, "").await?;
    }
    session.log(Verb::Deleted, Object::Memories, 0, "").await?;
    let (facts, messages, preferences) =
        (matches.facts.len(), matches.messages.len(), matches.preferences.len());
    Ok(Change::Memory(MemoryChange::Forgotten { facts, messages, preferences, of_agenda }).into())
}

async fn on_agenda(session: &mut Session, stems: &[String]) -> Result<Vec<Mention>> {
    let mut all = mentions::find(&mut session.tx, &session.chat.audience, stems).await?;
    // A group is not to see what its members have asked of each other in private.
    let Some(me) = session.audience.speaker_id().filter(|_| !session.audience.is_group()) else {
        return Ok(all);
    };
    for other in session.others().await? {
        // No lock is taken, since a preview holds none and an erasure has the family's.
        let theirs = Audience::of(&mut session.tx, other.chat).await?;
        let errands = mentions::errands(&mut session.tx, &theirs, me, stems).await?;
        all.extend(errands.into_iter().map(|(id, words)| Mention {
            entry: Entry::Errand(id),
            words: Clean::new(format!("{}: {words}", describe::name(&other))),
            whose: Whose::Own,
        }));
    }
    Ok(all)
}

/// Deletes those of the `chosen` that still have the words, and counts them. What stays is no
/// longer announced to the family.
async fn clear_agenda(session: &mut Session, stems: &[String], chosen: &[Entry]) -> Result<usize> {
    let mut deleted = 0;
    for Mention { entry, .. } in on_agenda(session, stems).await? {
        let is_chosen = chosen.contains(&entry);
        deleted += usize::from(is_chosen);
        match (entry, is_chosen) {
            (Entry::Reminder(id), true) => {
                drop(reminders::act(session, id, ReminderAction::Delete).await?)
            }
            (Entry::Errand(id), true) => drop(errands::call_off(session, id).await?),
            (Entry::Item(id), true) => drop(items::delete(session, id).await?),
            (Entry::Event(id), true) => drop(events::delete(session, id).await?),
            (Entry::Event(id), false) => news::withdraw(session, About::Event(id)).await?,
            (Entry::Good(id), true) => drop(goods::remove_by_id(session, &[id]).await?),
            (Entry::List(id), true) => {
                drop(lists::act(session, ListTarget::Id(Some(id)), ListOrder::Delete).await?)
            }
            (Entry::Good(id), false) => {
                if let Some(list) =
                    agenda::goods::list_of(&mut session.tx, &session.chat.audience, id).await?
                {
                    goods::withdraw_news(session, &list).await?;
                }
            }
            (Entry::List(id), false) => news::withdraw(session, About::NamedList(id)).await?,
            (Entry::Item(id), false) => {
                if let Some(chore) = items::get(session, id).await?.and_then(|item| item.chore) {
                    news::withdraw(session, About::Chore(chore.id)).await?;
                }
            }
            (Entry::Reminder(_) | Entry::Errand(_), false) => {}
        }
    }
    history::forget(&mut session.tx, &session.chat.audience, stems).await?;
    Ok(deleted)
}
