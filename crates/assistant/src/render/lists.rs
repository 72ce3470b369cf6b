//! Lists. Each chat has a list as one message, which is edited in place.

use actions::{Chat, ListChange, ListView, Session};
use agenda::{
    goods::{Good, GoodId, RoundId},
    lists::List,
};
use db::Result;
use memory::{goods::aisle, one_line};
use messenger::outbox;
use people::Whose;
use sanitize::Clean;

use super::parts::{mark, moves, noting_closed, seen_by, unless_closed};
use crate::{
    press::{OnList, Press},
    reply::{Reply, Topic, Trace},
    speak,
};

/// Each entry is a button, of which Telegram allows 100.
const PAGE_SIZE: usize = 60;
/// Short lines keep a page to one message.
const MAX_LINE_CHARS: usize = 56;
/// A shopping list of so many things is grouped by aisle.
const LONG: usize = 8;
const MAX_LIST_BUTTONS: usize = 90;

pub(super) fn joined<'a>(names: impl IntoIterator<Item = &'a Clean>) -> String {
    one_line(&Vec::from_iter(names.into_iter().map(Clean::as_str)).join(", "), 1500)
}

pub(super) fn title(chat: &Chat, list: &List) -> String {
    if list.is_shopping() { chat.texts().shopping_list() } else { format!("📝 {}", list.name) }
}

/// By which a chat's message of the list is known. A shopping list has none without its `round`.
pub(super) fn topic(list: &List, round: Option<RoundId>) -> Option<Topic> {
    list.id.map(Topic::List).or(round.map(Topic::Shopping))
}

/// A chat that has not seen this list gets it; in place of the confirmation, if that `is_alone`.
/// Of several changes to one list, only the one that `is_final` shows it.
pub(super) async fn change(
    session: &mut Session,
    view: &ListView,
    change: ListChange,
    is_alone: bool,
    is_final: bool,
) -> Result<Reply> {
    let (t, is_shopping) = (session.texts(), view.list.is_shopping());
    let with_unknown = |done, unknown: &[Clean]| {
        Reply::lines(
            [done]
                .into_iter()
                .chain((!unknown.is_empty()).then(|| t.not_on_the_list(joined(unknown)))),
        )
    };
    let done = match &change {
        ListChange::Added { new, merged } => {
            let names = joined(new.iter().map(|good| &good.name).chain(merged));
            Reply::new(if is_shopping {
                t.added_to_list(names)
            } else {
                t.added_to_named_list(&view.list.name, names)
            })
        }
        ListChange::Ticked(names, unknown) if is_shopping => {
            with_unknown(t.bought(joined(names)), unknown)
        }
        ListChange::Ticked(names, unknown) => with_unknown(t.ticked(joined(names)), unknown),
        ListChange::Removed(names, unknown) => with_unknown(t.deleted(joined(names)), unknown),
        ListChange::Unticked(names) if is_shopping => Reply::new(t.to_buy_again(joined(names))),
        ListChange::Unticked(names) => Reply::new(t.unticked(joined(names))),
        ListChange::Renamed(old) => Reply::new(t.list_renamed(old, &view.list.name)),
        ListChange::Deleted => {
            return Ok(Reply::new(t.list_deleted(&view.list.name)).about(Topic::Talk));
        }
        ListChange::Created => {
            return Ok(Reply::new(t.new_list()).then(show(session, view, 0).await?));
        }
        ListChange::Relocated | ListChange::Restored => return show(session, view, 0).await,
    };
    let (mut done, mut list) = (done.about(Topic::Talk), page(session, view, 0));
    done.message.about.extend(view.list.id.map(|id| Topic::SpokenList(id).tag()));
    let (tx, chat) = session.parts();
    let reply = match list.message.about.first().cloned() {
        _ if !is_final => done,
        None => done.then_maybe(is_alone.then_some(list)),
        Some(topic) => {
            let is_shown = outbox::has_shown(tx, chat.audience(), &topic).await?;
            let is_whole = matches!(&change, ListChange::Ticked(_, unknown) | ListChange::Removed(_, unknown) if !unknown.is_empty());
            if is_alone && !is_shown {
                if is_whole { done.then(list) } else { list }
            } else if !is_shown {
                done
            } else {
                (list.message.rewrites, list.message.silent) = (Some(topic), true);
                speak::say(session, list.leaving(Trace::None)).await?;
                done
            }
        }
    };
    let ListChange::Added { new, .. } = change else { return Ok(reply) };
    let readers = seen_by(session, view.list.whose(session.audience())).await?;
    let reply = reply.then_maybe(readers.map(Reply::new)).about(Topic::AddedGoods);
    Ok(new.iter().fold(reply, |reply, good| reply.made(Topic::Good(good.id))))
}

/// A named list comes with who sees it.
pub(super) async fn show(session: &mut Session, view: &ListView, number: u32) -> Result<Reply> {
    let list = page(session, view, number);
    Ok(match (view.list.id, view.goods.is_empty()) {
        // A closed group may have a list from before it was linked.
        (None, true) => unless_closed(session, list),
        (None, false) => noting_closed(session, list),
        (Some(_), _) if session.audience().is_group() => list,
        (Some(_), _) => {
            let readers = seen_by(session, view.list.whose(session.audience())).await?;
            list.then(Reply::new(readers.unwrap_or_else(|| session.texts().only_you_see_it())))
        }
    })
}

fn in_order(ListView { list, goods }: &ListView) -> (Vec<&Good>, bool) {
    let (mut all, is_by_aisle) = (Vec::from_iter(goods), list.is_shopping() && goods.len() >= LONG);
    if is_by_aisle {
        all.sort_by_cached_key(|good| aisle(&good.name));
    }
    (all, is_by_aisle)
}

/// The page that has this entry.
pub(crate) fn page_with(chat: &Chat, view: &ListView, id: GoodId) -> Reply {
    let place = in_order(view).0.iter().position(|good| good.id == id).unwrap_or(0);
    page(chat, view, u32::try_from(place / PAGE_SIZE).unwrap_or(0))
}

pub(super) fn page(chat: &Chat, view @ ListView { list, goods }: &ListView, number: u32) -> Reply {
    let t = chat.texts();
    let Some(topic) = topic(list, goods.first().map(|good| good.round)) else {
        return Reply::new(t.nothing_to_buy());
    };
    let (all, is_by_aisle) = in_order(view);
    let count = u32::try_from(all.len().div_ceil(PAGE_SIZE)).unwrap_or(u32::MAX).max(1);
    let at = actions::Page { number: number.min(count - 1), count, skip: 0 };
    let shown = all.chunks(PAGE_SIZE).nth(at.number as usize).unwrap_or_default();
    let is_all_bought = list.is_shopping() && goods.iter().all(|good| good.is_bought);
    let mut lines = vec![super::parts::heading(
        at,
        if is_all_bought { t.all_bought() } else { title(chat, list) },
    )];
    let line = |good: &Good| format!("{} {}", if good.is_bought { "✅" } else { "▫️" }, good.name);
    for group in shown.chunk_by(|one, next| !is_by_aisle || aisle(&one.name) == aisle(&next.name)) {
        lines.extend(
            group
                .first()
                .filter(|_| is_by_aisle)
                .map(|first| format!("\n{}", t.aisle(aisle(&first.name)))),
        );
        lines.extend(group.iter().map(|good| one_line(&line(good), MAX_LINE_CHARS)));
    }
    lines.extend(goods.is_empty().then(|| t.list_is_empty()));
    let button = |good: &&Good| (line(good), Press::Good(good.id, !good.is_bought));
    Reply::lines(lines)
        .rows(shown.chunks(2).map(|pair| pair.iter().map(button)))
        .row(super::parts::arrows(at, |number| Press::List(list.id, OnList::Page(number))))
        .rows(own_buttons(chat, view))
        .about(topic)
}

/// Those of a named list as a whole.
fn own_buttons(chat: &Chat, ListView { list, goods }: &ListView) -> Vec<Vec<(String, Press)>> {
    let (t, press) = (chat.texts(), |action| Press::List(list.id, action));
    if list.is_shopping() {
        return Vec::new();
    }
    let is_mine = list.author_id == chat.audience().speaker_id();
    let moving = moves(chat, list.whose(chat.audience())).into_iter().filter(|_| is_mine);
    let reuse =
        goods.iter().any(|good| good.is_bought).then(|| (t.untick_all(), press(OnList::Reuse)));
    vec![
        moving.map(|(label, whose)| (label, press(OnList::Keep(whose)))).collect(),
        reuse.into_iter().chain([(t.delete_list(), press(OnList::Delete))]).collect(),
    ]
}

/// `/lists`.
pub(super) fn all(chat: &Chat, lists: &[(usize, List)]) -> Reply {
    let t = chat.texts();
    let line = |(open, list): &(usize, List)| {
        let whose = if list.is_shopping() { Whose::Own } else { list.whose(chat.audience()) };
        format!("{} — {open} {}", title(chat, list), mark(whose)).trim_end().to_owned()
    };
    let button =
        |(_, list): &(usize, List)| (title(chat, list), Press::List(list.id, OnList::Page(0)));
    let lines = [t.your_lists()]
        .into_iter()
        .chain(lists.iter().map(line))
        .chain([format!("\n{}", t.how_to_make_a_list())]);
    let buttons =
        lists[..lists.len().min(MAX_LIST_BUTTONS)].chunks(2).map(|pair| pair.iter().map(button));
    noting_closed(chat, Reply::lines(lines).rows(buttons))
}

/// Which of the entries is meant. Its buttons need no open question.
pub(super) fn which(chat: &Chat, fitting: &[Good], is_removal: bool) -> Reply {
    let t = chat.texts();
    if fitting.is_empty() {
        return Reply::new(t.list_is_empty());
    }
    let press =
        |good: &Good| if is_removal { Press::Unlist(good.id) } else { Press::Good(good.id, true) };
    Reply::new(if is_removal { t.which_entry_to_remove() } else { t.which_entry_to_tick() })
        .rows(fitting.iter().take(PAGE_SIZE).map(|good| [(good.name.to_string(), press(good))]))
        .row([(t.cancel(), Press::Keep)])
}
