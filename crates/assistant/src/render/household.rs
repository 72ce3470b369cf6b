//! A dependant's card, doses, turns, and the news of chores.

use actions::{Card, Chat, ChoreNews, Session, describe};
use agenda::items::{Item, ItemId};
use db::Result;
use memory::{facts::Fact, one_line};
use people::Person;

use super::{events, items, memory::marked, parts::section};
use crate::{
    press::{OnItem, Press},
    reply::{Reply, Topic, Trace},
};

const MAX_FACTS_ON_CARD: usize = 40;

/// It stays out of the log, where a copy would outlive a correction.
pub(super) fn card(chat: &Chat, Card { who, facts, events, last_dose }: &Card) -> Reply {
    let t = chat.texts();
    let mut lines = vec![format!("{} ({})", who.name, t.kin(who.kin))];
    let line = |fact: &Fact| {
        format!("• {} ({})", marked(chat, fact, 200), chat.calendar().day_of(fact.valid_from))
    };
    lines.extend(facts.iter().take(MAX_FACTS_ON_CARD).map(line));
    lines.extend(t.beyond(facts.len(), MAX_FACTS_ON_CARD));
    let coming =
        events.iter().map(|entry| events::line(chat, entry).trim_start_matches("• ").to_owned());
    lines.extend(section(t, t.coming_for_them(), coming));
    lines.extend(section(t, t.last_dose(), last_dose.iter().map(|dose| marked(chat, dose, 200))));
    Reply::lines(lines).leaving(Trace::Heading)
}

pub(super) async fn doses(session: &mut Session, doses: &[Fact]) -> Result<Reply> {
    let (t, has_others) = (session.texts(), !session.others().await?.is_empty());
    let line = |dose: &Fact| {
        let by = (has_others && !dose.author_name.is_empty())
            .then(|| format!(" ({})", one_line(&dose.author_name, 64)));
        format!("• {}{}", marked(session, dose, 300), by.unwrap_or_default())
    };
    let heading = if doses.is_empty() { t.no_doses() } else { t.doses_noted() };
    let caveat = has_others.then(|| t.others_may_have_doses());
    Ok(Reply::lines([heading].into_iter().chain(doses.iter().map(line)).chain(caveat))
        .leaving(Trace::Heading))
}

pub(super) fn turns(chat: &Chat, tasks: &[Item]) -> Reply {
    let t = chat.texts();
    let line = |task: &Item| {
        let later = task.shared().map(|chore| {
            let later = chore.parts.later().into_iter().take(chore.parts.turns.len());
            Vec::from_iter(later.filter_map(|one| Some(one_line(chore.name_of(one)?, 64))))
                .join(", ")
        });
        let due = task
            .fields
            .due
            .map(|due| format!(" ({})", chat.calendar().short_due(due)))
            .unwrap_or_default();
        let doer = describe::doer(chat, task).unwrap_or_default();
        format!(
            "• {}: {doer}{due}; {}",
            one_line(&task.fields.title, 120),
            t.then_turns(later.unwrap_or_default())
        )
    };
    let reply = Reply::lines(tasks.iter().map(line));
    match tasks {
        [only] if !chat.audience().is_group() => {
            reply.row(items::chore_button(chat, only)).about(Topic::Item(only.id))
        }
        _ => reply,
    }
}

/// `own` is the reader's copy, which "done" or "hand it back" then means.
pub(super) fn chore_news(
    chat: &Chat,
    task: &Item,
    own: Option<ItemId>,
    by: &Person,
    what: ChoreNews,
) -> Reply {
    let (t, name, described) =
        (chat.texts(), describe::name(by), describe::chore(chat, task).join("\n"));
    let title = one_line(&task.fields.title, 300);
    let reply = Reply::new(match what {
        ChoreNews::Added => t.chore_added_by(name, described),
        ChoreNews::Changed => t.chore_changed_by(name, described),
        ChoreNews::Handed => t.chore_handed_by(name, described),
        ChoreNews::HandedBack => t.chore_handed_back_by(name, described),
        ChoreNews::Withdrawn => t.chore_withdrawn_by(name, title),
        ChoreNews::Done if task.fields.stage.is_finished() => t.done_by(title, name),
        ChoreNews::Done => {
            t.done_and_next(format!("{title} ({name})"), items::next_time(chat, task))
        }
    });
    let is_open = !task.fields.stage.is_finished() && !matches!(what, ChoreNews::Done);
    let Some(id) = own.filter(|_| is_open) else { return reply };
    let copy = Item { id, ..task.clone() };
    let buttons = [
        (t.done(), Press::Item(id, OnItem::Done(true))),
        (t.change(), Press::Item(id, OnItem::Show)),
    ];
    reply
        .row(buttons)
        .row(items::chore_button(chat, &copy))
        .about(Topic::Item(id))
        .about(Topic::Unasked)
}
