//! The shopping list. Each chat has it as one message, which is edited in place.

use actions::{Chat, Session, ShoppingChange};
use agenda::shopping::Good;
use db::Result;
use messenger::outbox;
use sanitize::Clean;

use super::parts::{noting_closed, seen_by, unless_closed};
use crate::{
    press::Press,
    reply::{Reply, Topic, Trace},
    speak,
};

/// Short lines keep the longest list to one message.
const MAX_LINE_CHARS: usize = 40;

/// A chat that has not seen this list gets it; in place of the confirmation, if that `is_alone`.
pub(super) async fn change(
    session: &mut Session,
    all: &[Good],
    change: ShoppingChange,
    is_alone: bool,
) -> Result<Reply> {
    let t = session.texts();
    let joined = |names: &[Clean]| Vec::from_iter(names.iter().map(Clean::as_str)).join(", ");
    let with_unknown = |done, unknown: &[Clean]| {
        Reply::lines(
            [done]
                .into_iter()
                .chain((!unknown.is_empty()).then(|| t.not_on_the_list(joined(unknown)))),
        )
    };
    let done = match &change {
        ShoppingChange::Added(goods) => Reply::new(
            t.added_to_list(joined(&Vec::from_iter(goods.iter().map(|good| good.name.clone())))),
        ),
        ShoppingChange::Bought(names, unknown) => with_unknown(t.bought(joined(names)), unknown),
        ShoppingChange::Removed(names, unknown) => with_unknown(t.deleted(joined(names)), unknown),
        ShoppingChange::Unticked(names) => Reply::new(t.to_buy_again(joined(names))),
    };
    let (done, mut list, (tx, chat)) =
        (done.about(Topic::Talk), list(session, all), session.parts());
    let reply = match list.message.about.first().cloned() {
        None => done.then_maybe(is_alone.then_some(list)),
        Some(topic) => {
            let is_shown = outbox::has_shown(tx, chat.audience(), &topic).await?;
            if is_alone && !is_shown {
                list
            } else {
                (list.message.rewrites, list.message.silent) = (Some(topic), true);
                speak::say(session, list.leaving(Trace::None)).await?;
                done
            }
        }
    };
    let ShoppingChange::Added(goods) = change else { return Ok(reply) };
    let reply = reply.then_maybe(seen_by(session).await?.map(Reply::new)).about(Topic::AddedGoods);
    Ok(goods.iter().fold(reply, |reply, good| reply.made(Topic::Good(good.id))))
}

pub(super) fn show(chat: &Chat, all: &[Good]) -> Reply {
    // A closed group may have a list from before it was linked.
    if all.is_empty() {
        unless_closed(chat, list(chat, all))
    } else {
        noting_closed(chat, list(chat, all))
    }
}

pub(crate) fn list(chat: &Chat, all: &[Good]) -> Reply {
    let t = chat.texts();
    let Some(first) = all.first() else { return Reply::new(t.nothing_to_buy()) };
    let line = |good: &Good| format!("{} {}", if good.is_bought { "✅" } else { "▫️" }, good.name);
    let heading =
        if all.iter().all(|good| good.is_bought) { t.all_bought() } else { t.shopping_list() };
    let button = |good: &Good| (line(good), Press::Good(good.id, !good.is_bought));
    Reply::lines(
        [heading]
            .into_iter()
            .chain(all.iter().map(|good| memory::one_line(&line(good), MAX_LINE_CHARS))),
    )
    .rows(all.chunks(2).map(|pair| pair.iter().map(button)))
    .about(Topic::Shopping(first.list))
}
