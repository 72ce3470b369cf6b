//! Changing and showing the family's list. Each member sees it as one message, edited in place.

use agenda::shopping::{self, Good, GoodId, LONGEST_NAME, MOST_TO_BUY, history};
use chrono::DateTime;
use db::Result;
use memory::actions::{Object, Verb};
use messenger::outbox;
use people::families;
use sanitize::Clean;

use crate::{
    chat::Chat,
    news::{self, Change, Pace, Thing},
    press::Press,
    questions::{self, Pending},
    reply::{Reply, Topic, Trace},
};

async fn goods(chat: &mut Chat) -> Result<Vec<Good>> {
    shopping::list(&mut chat.tx, &chat.audience).await
}

pub(super) async fn show(chat: &mut Chat) -> Result<Reply> {
    let all = goods(chat).await?;
    let list = render(chat, &all);
    // A closed group may have a list from before it was linked.
    if all.is_empty() { chat.unless_closed(list).await } else { chat.noting_closed(list).await }
}

pub(super) fn has_room_for(all: &[Good], names: &[Clean]) -> bool {
    all.iter().filter(|good| !good.is_bought).count() + names.len() <= MOST_TO_BUY
}

/// Asks no policy: the caller has a ground for sharing them.
pub(crate) async fn add(chat: &mut Chat, names: &[Clean]) -> Result<Reply> {
    if let Some(notice) = chat.closed_notice().await? {
        return Ok(notice);
    }
    let (t, before) = (chat.texts(), goods(chat).await?);
    if !names.is_empty() && names.iter().all(Clean::is_bare_secret) {
        return Ok(Reply::new(t.only_a_secret()));
    }
    if !has_room_for(&before, names) {
        return Ok(Reply::new(t.list_is_full(MOST_TO_BUY)));
    }
    let mut added = Vec::new();
    for name in names.iter().map(|name| name.truncated(LONGEST_NAME)) {
        if shopping::add(&mut chat.tx, &chat.audience, &name).await? {
            history::note(&mut chat.tx, &chat.audience, &name).await?;
            chat.did(Verb::Added, Object::Shopping, 0, &name).await?;
            added.push(name.into_string());
        }
    }
    if added.is_empty() {
        return Ok(Reply::new(t.already_on_the_list()));
    }
    let undo = questions::offer(chat, Pending::AddedGoods(Clean::new(added.join("\n")))).await?;
    let done = Reply::new(t.added_to_list(added.join(", "))).about(Topic::Talk);
    let reply = publish(chat, &before, Pace::AfterWait, done).await?;
    let seen_by = news::seen_by(chat).await?.map(Reply::new);
    let reply = reply.then_maybe(seen_by).undone_by(t.undo(), undo).about(Topic::AddedGoods);
    let new =
        goods(chat).await?.into_iter().filter(|good| before.iter().all(|old| old.id != good.id));
    Ok(new.fold(reply, |reply, good| reply.made(Topic::Good(good.id))))
}

/// Undoes an addition. The names are as they were stored, a line each, and are not read as a phrase.
pub(crate) async fn take_back(chat: &mut Chat, names: &str) -> Result<Option<Reply>> {
    let lines = format!("\n{names}\n");
    let mut added = goods(chat).await?;
    added.retain(|good| !good.is_bought && lines.contains(&format!("\n{}\n", good.name)));
    for good in &added {
        history::take_back(&mut chat.tx, &chat.audience, &good.name, DateTime::UNIX_EPOCH).await?;
    }
    settle(chat, added.iter().map(|good| good.id).collect(), &[], true).await
}

/// Takes the goods off the list, for a caller that has its own answer.
pub(crate) async fn remove(chat: &mut Chat, ids: Vec<GoodId>) -> Result<()> {
    settle(chat, ids, &[], true).await.map(drop)
}

/// Ticks the goods off, or removes them. `None` if that changes nothing.
pub(super) async fn settle(
    chat: &mut Chat,
    ids: Vec<GoodId>,
    unknown: &[String],
    is_removal: bool,
) -> Result<Option<Reply>> {
    let before = goods(chat).await?;
    let mut open = before.clone();
    open.retain(|good| is_removal && !good.is_bought && ids.contains(&good.id));
    let mut settled = Vec::new();
    for id in ids {
        let name = match is_removal {
            true => shopping::remove(&mut chat.tx, &chat.audience, id).await?,
            false => shopping::tick(&mut chat.tx, &chat.audience, id, true).await?,
        };
        settled.extend(name.map(Clean::into_string));
    }
    if settled.is_empty() {
        return Ok(None);
    }
    // What goes before its news has gone was never seen there.
    let unannounced = chat.now() - news::WAIT;
    for good in &open {
        history::take_back(&mut chat.tx, &chat.audience, &good.name, unannounced).await?;
    }
    let (t, names) = (chat.texts(), settled.join(", "));
    chat.did(if is_removal { Verb::Deleted } else { Verb::Finished }, Object::Shopping, 0, &names)
        .await?;
    let unknown = (!unknown.is_empty()).then(|| t.not_on_the_list(unknown.join(", ")));
    let lines =
        [if is_removal { t.deleted(names) } else { t.bought(names) }].into_iter().chain(unknown);
    let mut done = Reply::lines(lines).about(Topic::Talk);
    if !open.is_empty() {
        let names = open.into_iter().map(|good| good.name).collect();
        done = done.undone_by(t.bring_back(), questions::offer(chat, Pending::Goods(names)).await?);
    }
    publish(chat, &before, Pace::AtOnce, done).await.map(Some)
}

pub(crate) async fn press(chat: &mut Chat, id: GoodId, is_bought: bool) -> Result<Reply> {
    let before = goods(chat).await?;
    let ticked = shopping::tick(&mut chat.tx, &chat.audience, id, is_bought).await?;
    let all = goods(chat).await?;
    if let Some(name) = ticked {
        let verb = if is_bought { Verb::Finished } else { Verb::Changed };
        chat.did(verb, Object::Shopping, 0, &name).await?;
        tell_the_family(chat, &before, &all, Pace::AtOnce).await?;
    }
    Ok(render(chat, &all))
}

pub(crate) async fn withdraw_news(chat: &mut Chat) -> Result<()> {
    match goods(chat).await?.first() {
        Some(good) => news::withdraw(chat, Thing::List(good.list)).await,
        None => Ok(()),
    }
}

/// Where the chat already has the list, that message is edited and the answer is only `done`.
async fn publish(chat: &mut Chat, before: &[Good], pace: Pace, done: Reply) -> Result<Reply> {
    let all = goods(chat).await?;
    tell_the_family(chat, before, &all, pace).await?;
    let mut list = render(chat, &all);
    let Some(topic) = list.message.about.first().cloned() else { return Ok(done.then(list)) };
    if !outbox::has_shown(&mut chat.tx, &chat.audience, &topic).await? {
        return Ok(list);
    }
    (list.message.rewrites, list.message.silent) = (Some(topic), true);
    chat.say(list.leaving(Trace::None)).await?;
    Ok(done)
}

async fn tell_the_family(chat: &mut Chat, before: &[Good], all: &[Good], pace: Pace) -> Result<()> {
    let Some(list) = all.first().or(before.first()).map(|good| good.list) else { return Ok(()) };
    let state = |goods: &[Good]| {
        let ticks: Vec<_> = goods.iter().map(|good| (good.id, good.is_bought)).collect();
        (!ticks.is_empty()).then(|| serde_json::json!(ticks).to_string())
    };
    let change = Change {
        thing: Thing::List(list),
        formerly: None,
        before: state(before),
        after: state(all),
        rewrites: Some(Topic::Shopping(list).tag()),
        pace,
    };
    let members = families::members(&mut chat.tx, &chat.audience).await?;
    news::tell(chat, &members, &change, |chat, _| render(chat, all)).await
}

fn render(chat: &Chat, all: &[Good]) -> Reply {
    let t = chat.texts();
    let Some(first) = all.first() else { return Reply::new(t.nothing_to_buy()) };
    let line = |good: &Good| format!("{} {}", if good.is_bought { "✅" } else { "▫️" }, good.name);
    let heading =
        if all.iter().all(|good| good.is_bought) { t.all_bought() } else { t.shopping_list() };
    let buttons = all.chunks(2).map(|pair| {
        pair.iter()
            .map(|good| (line(good), Press::Good(good.id, !good.is_bought)))
            .collect::<Vec<_>>()
    });
    // Short lines keep the longest list to one message.
    let lines = all.iter().map(|good| memory::one_line(&line(good), 40));
    Reply::lines([heading].into_iter().chain(lines))
        .rows(buttons)
        .about(Topic::Shopping(first.list))
}
