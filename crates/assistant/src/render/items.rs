//! Tasks, ideas, posts and journal entries, and lists of them.

use actions::{Chat, ItemChange, Paged, Section, Session, describe};
use agenda::items::{Due, Item, Kind, Priority};
use db::Result;

use super::parts::{arrows, heading};
use crate::{
    press::{Listing, OnItem, Press},
    questions::{self, Pending},
    reply::{Reply, Topic},
};

const MAX_ANNOUNCED: usize = 20;

pub(super) async fn change(
    session: &mut Session,
    item: &Item,
    change: ItemChange,
) -> Result<Reply> {
    let (t, described) = (session.texts(), describe::item(session, item));
    Ok(match change {
        ItemChange::Added => added(session, item).then_maybe(also_seen_by(session, item)),
        ItemChange::CameRound => {
            Reply::new(t.done_and_next(item.fields.title.truncated(300), next_time(session, item)))
                .about(Topic::Item(item.id))
        }
        ItemChange::Handed => {
            let (me, chore) = (session.audience().speaker_id(), item.chore.as_ref());
            match chore.filter(|chore| me.is_none_or(|me| !chore.parts.members.contains(&me))) {
                Some(chore) => {
                    let name = chore
                        .parts
                        .doer
                        .and_then(|doer| chore.name_of(doer))
                        .cloned()
                        .unwrap_or_default();
                    Reply::new(t.handed_back_to(name, item.fields.title.truncated(300)))
                        .about(Topic::Talk)
                }
                None => {
                    let set = Reply::new(t.task_is_set(describe::chore(session, item).join("\n")));
                    let topic = if session.audience().is_group() {
                        Topic::Talk
                    } else {
                        Topic::Item(item.id)
                    };
                    set.then_maybe(also_seen_by(session, item)).about(topic)
                }
            }
        }
        ItemChange::KeptPersonal { goods, is_vetoed } => {
            let others = session.others().await?;
            let is_private = !others.is_empty() && !session.audience().is_group();
            let lines = [
                is_vetoed.then(|| t.kept_off_the_list()),
                is_private.then(|| t.purchase_is_yours(describe::names(&others))),
            ];
            let label = if is_private { t.share_with_family() } else { t.add_them() };
            let share =
                questions::offer(session, Pending::OwnPurchase(item.id, goods), vec![label])
                    .await?;
            added(session, item).then(Reply::lines(lines.into_iter().flatten()).row(share))
        }
        ItemChange::Changed { old } => {
            let before = [
                (old.fields.title != item.fields.title)
                    .then(|| old.fields.title.truncated(300).to_string()),
                old.fields
                    .due
                    .filter(|due| item.fields.due != Some(*due))
                    .map(|due| session.calendar().long_due(due)),
            ];
            let news = if item.fields.stage.is_finished() {
                format!("✅ {described}")
            } else {
                t.changed(described)
            };
            card(session, item, [news].into_iter().chain(t.before(before)))
        }
        ItemChange::Deleted => Reply::new(t.deleted(described)).about(Topic::Item(item.id)),
        ItemChange::Restored => {
            card(session, item, [t.brought_back(format!("{}. {described}", item.number))])
        }
    })
}

fn also_seen_by(chat: &Chat, item: &Item) -> Option<Reply> {
    let (chore, me) = (item.shared()?, chat.audience().speaker_id());
    let others = chore.parts.members.iter().filter(|member| Some(**member) != me);
    let names = Vec::from_iter(
        others.filter_map(|member| Some(memory::one_line(chore.name_of(*member)?, 64))),
    );
    Some(Reply::new(chat.texts().seen_by(names.join(", "))))
}

/// When a repeating task is due again, and whose turn that is.
pub(super) fn next_time(chat: &Chat, task: &Item) -> String {
    let parts =
        [task.fields.due.map(|due| chat.calendar().long_due(due)), describe::doer(chat, task)];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

/// What the reader can do about a chore being theirs, or not theirs.
pub(super) fn chore_button(chat: &Chat, task: &Item) -> Option<(String, Press)> {
    let (t, parts, me) = (chat.texts(), &task.shared()?.parts, chat.audience().speaker_id()?);
    let (label, action) = match () {
        () if task.fields.stage.is_finished() => return None,
        () if parts.turns.contains(&me) => (t.swap_turns(), OnItem::Swap),
        () if parts.doer == Some(me) && parts.asker.is_some_and(|asker| asker != me) => {
            (t.hand_back(), OnItem::HandBack)
        }
        () => return None,
    };
    Some((label, Press::Item(task.id, action)))
}

fn added(chat: &Chat, item: &Item) -> Reply {
    let (t, zone) =
        (chat.texts(), item.fields.due.and_then(Due::instant).and(describe::assumed_zone(chat)));
    Reply::lines(
        [t.added(item.kind, item.number, describe::item(chat, item))].into_iter().chain(zone),
    )
    .row([(t.change(), Press::Item(item.id, OnItem::Show))])
    .made(Topic::Item(item.id))
}

pub(super) fn show(chat: &Session, item: &Item) -> Reply {
    card(chat, item, [describe::item(chat, item), chat.texts().edit_hint(item.number)])
}

/// The `lines`, with every button that applies to the item.
fn card(chat: &Session, item: &Item, lines: impl IntoIterator<Item = String>) -> Reply {
    let (t, fields) = (chat.texts(), &item.fields);
    let button = |label, action| (label, Press::Item(item.id, action));
    let is_finished = fields.stage.is_finished();
    let next_priority = match fields.priority {
        None => Some(Priority::High),
        Some(Priority::High) => Some(Priority::Medium),
        Some(Priority::Medium) => Some(Priority::Low),
        Some(Priority::Low) => None,
    };
    let finish = if is_finished { t.reopen() } else { t.done() };
    let secrecy = if fields.secret { t.make_ordinary() } else { t.make_secret() };
    let first_row = [
        (item.kind != Kind::Journal).then(|| button(finish, OnItem::Done(!is_finished))),
        matches!(item.kind, Kind::Task | Kind::Post).then(|| button(t.date(), OnItem::Date)),
        matches!(item.kind, Kind::Task | Kind::Idea)
            .then(|| button(t.set_priority(), OnItem::Priority(next_priority))),
    ];
    let second_row = [
        (chat.settings().notion.is_some() && item.shared().is_none())
            .then(|| button(secrecy, OnItem::Private(!fields.secret))),
        Some(button(t.delete(), OnItem::Delete)),
        Some((t.to_list(), Press::View(Listing::List(item.kind, 0)))),
    ];
    Reply::lines(lines)
        .row(first_row.into_iter().flatten())
        .row(chore_button(chat, item))
        .row(second_row.into_iter().flatten())
        .about(Topic::Item(item.id))
}

pub(super) fn list(chat: &Chat, kind: Kind, Paged { rows, page }: &Paged<Item>) -> Reply {
    let t = chat.texts();
    if rows.is_empty() {
        return Reply::new(t.empty_list(kind));
    }
    let lines = [heading(*page, t.list_heading(kind))]
        .into_iter()
        .chain(rows.iter().map(|item| describe::item_line(chat, item)));
    let buttons = |item| {
        if kind == Kind::Journal {
            vec![open(item)]
        } else {
            tick_or_open(item, Listing::List(kind, page.number))
        }
    };
    Reply::lines(lines)
        .rows(rows.iter().map(buttons))
        .row(arrows(*page, |number| Press::View(Listing::List(kind, number))))
}

pub(super) fn found(chat: &Chat, found: &Section) -> Reply {
    let t = chat.texts();
    section(chat, t.found(), found, |item| vec![open(item)])
        .unwrap_or_else(|| Reply::new(t.nothing_found()))
}

/// `None` if it is empty.
pub(super) fn section(
    chat: &Chat,
    heading: String,
    section: &Section,
    buttons: impl Fn(&Item) -> Vec<(String, Press)>,
) -> Option<Reply> {
    let Section { items, total } = section;
    let lines =
        [heading].into_iter().chain(items.iter().map(|item| describe::item_line(chat, item)));
    let lines = lines.chain(chat.texts().beyond(*total, items.len()));
    (!items.is_empty()).then(|| Reply::lines(lines).rows(items.iter().map(buttons)))
}

/// The notice ahead of timed tasks.
pub(crate) fn coming_up(chat: &Chat, coming: &[Item]) -> Reply {
    let (t, shown) = (chat.texts(), &coming[..coming.len().min(MAX_ANNOUNCED)]);
    let lines =
        [t.coming_up()].into_iter().chain(shown.iter().map(|item| describe::item_line(chat, item)));
    let reply = Reply::lines(lines.chain(t.beyond(coming.len(), shown.len())));
    match shown {
        [Item { id, .. }] => reply
            .row([
                (t.done(), Press::Item(*id, OnItem::Done(true))),
                (t.change(), Press::Item(*id, OnItem::Show)),
            ])
            .about(Topic::Item(*id)),
        _ => reply.rows(shown.iter().map(|item| [open(item)])).about(Topic::Talk),
    }
}

fn open(item: &Item) -> (String, Press) {
    (format!("{}. {}", item.number, item.fields.title), Press::Item(item.id, OnItem::Show))
}

pub(super) fn tick_or_open(item: &Item, listing: Listing) -> Vec<(String, Press)> {
    vec![
        (format!("✓ {}", item.fields.title), Press::Tick(item.id, listing)),
        (format!("✎ {}", item.number), Press::Item(item.id, OnItem::Show)),
    ]
}
