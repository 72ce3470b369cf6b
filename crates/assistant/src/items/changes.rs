//! Adding, changing, finishing and deleting items.

use agenda::items::{self, Due, Fields, Filter, Item, ItemId, Kind, Stage};
use db::Result;
use sanitize::Clean;
use when::{Phrasing, Reading, Undated};

use super::{
    cards,
    typed::{self, Unused},
    views,
};
use crate::{
    chat::Chat,
    command::{Command, after},
    press::{OnItem, Press, View},
    questions::{self, Pending},
    reminders::{self, Goal},
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

pub(crate) async fn add_typed(chat: &mut Chat, kind: Kind, text: &str) -> Result<Reply> {
    let mut fields = Fields::default();
    let unused = typed::apply(&mut fields, kind, text, chat.moment());
    match (fields.title.is_empty(), kind) {
        (true, Kind::Journal) => views::show(chat, View::List(kind, 0)).await,
        (true, _) => {
            questions::ask(chat, Pending::Title(kind), chat.texts().ask_title(kind), Vec::new())
                .await
        }
        (false, _) => {
            let due = fields.due;
            let reply = add(chat, kind, fields).await?.about(Topic::DueAsTyped(due));
            follow_words(chat, reply, kind, due.and(Some(text)), unused).await
        }
    }
}

/// Completes the confirmation of typed words: `dated_by` if they gave it a new due date, and what they left `unused`.
async fn follow_words(
    chat: &mut Chat,
    mut reply: Reply,
    kind: Kind,
    dated_by: Option<&str>,
    unused: Option<Unused>,
) -> Result<Reply> {
    let Some(Topic::Item(id)) = Topic::first_of(&reply.message.about) else { return Ok(reply) };
    if let Some(text) = dated_by {
        reply = reminders::with_phrasing(chat, reply, Phrasing::of(text, chat.moment())).await?;
    }
    let (t, goal) = (chat.texts(), Goal::ItemDue(id));
    Ok(match unused {
        None => reply,
        Some(Unused::Undated(why) | Unused::Alone(_, why @ Undated::Repeats)) => {
            reply.then_maybe(t.undated(why).map(Reply::new))
        }
        Some(Unused::Doubtful(question)) => {
            reply.then(reminders::pursue(chat, &goal, Reading::Ask(*question)).await?)
        }
        Some(Unused::Alone(words, _)) if matches!(kind, Kind::Task | Kind::Post) => {
            match reminders::retime(chat, &goal, &words).await? {
                Some(moved) => moved,
                None => act(chat, id, OnItem::Date).await?,
            }
        }
        Some(Unused::Alone(..)) => reply.then(Reply::new(t.time_is_no_title())),
    })
}

pub(crate) async fn add(chat: &mut Chat, kind: Kind, mut fields: Fields) -> Result<Reply> {
    if fields.title.is_bare_secret() {
        return Ok(Reply::new(chat.texts().only_a_secret()));
    }
    if kind == Kind::Journal {
        fields.due.get_or_insert(Due::On(chat.today()));
    }
    fields.secret |= sync::holds_surprise(&fields);
    let item = items::add(&mut chat.tx, &chat.audience, kind, &fields).await?;
    chat.did(Verb::Added, Object::Item, item.id.0, &item.fields.title).await?;
    let t = chat.texts();
    let zone = item.fields.due.and_then(Due::instant).and(chat.assumed_zone());
    Ok(Reply::lines([t.added(kind, item.id, cards::describe(chat, &item))].into_iter().chain(zone))
        .row([
            (t.undo(), Press::Item(item.id, OnItem::Delete)),
            (t.change(), Press::Item(item.id, OnItem::Show)),
        ])
        .made(Topic::Item(item.id)))
}

/// Stores the new fields, and shows old and new.
pub(crate) async fn save(chat: &mut Chat, old: &Item, mut fields: Fields) -> Result<Reply> {
    if fields.title != old.fields.title && fields.title.is_bare_secret() {
        return Ok(Reply::new(chat.texts().only_a_secret()));
    }
    // While its words stay the same, the person's choice stands.
    let is_reworded = (&fields.title, &fields.tags, &fields.details)
        != (&old.fields.title, &old.fields.tags, &old.fields.details);
    fields.secret |= is_reworded && sync::holds_surprise(&fields);
    let (t, new) = (chat.texts(), Item { fields, ..old.clone() });
    if new != *old {
        items::update(&mut chat.tx, &chat.audience, &new).await?;
        let verb = if new.fields.stage.is_finished() { Verb::Finished } else { Verb::Changed };
        chat.did(verb, Object::Item, new.id.0, &new.fields.title).await?;
    }
    let before = [
        (old.fields.title != new.fields.title).then(|| old.fields.title.truncated(300).to_string()),
        old.fields
            .due
            .filter(|due| new.fields.due != Some(*due))
            .map(|due| chat.calendar().long_due(due)),
    ];
    let described = cards::describe(chat, &new);
    let news = if new.fields.stage.is_finished() {
        format!("✅ {described}")
    } else {
        t.changed(described)
    };
    Ok(cards::card(chat, &new, [news].into_iter().chain(t.before(before))))
}

pub(crate) async fn set_due(chat: &mut Chat, id: ItemId, due: Due) -> Result<Reply> {
    let Some(item) = items::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(chat.texts().item_gone()));
    };
    save(chat, &item, Fields { due: Some(due), ..item.fields.clone() }).await
}

/// The message that added the item, and `named` this due date, was edited. `None` if that changes nothing.
pub(crate) async fn retype(
    chat: &mut Chat,
    id: ItemId,
    text: &str,
    named: Option<Due>,
) -> Result<Option<Reply>> {
    let Some(item) = items::get(&mut chat.tx, &chat.audience, id).await? else { return Ok(None) };
    let mut fields = Fields { due: None, ..item.fields.clone() };
    let unused = typed::apply(&mut fields, item.kind, text, chat.moment());
    let typed = fields.due;
    // A date that the edit left alone may have been corrected since.
    fields.due = typed.filter(|_| typed != named).or(item.fields.due);
    if fields == item.fields {
        return Ok(None);
    }
    let dated_by = (fields.due != item.fields.due).then_some(text);
    let reply = save(chat, &item, fields).await?.about(Topic::DueAsTyped(typed));
    follow_words(chat, reply, item.kind, dated_by, unused).await.map(Some)
}

pub(crate) async fn act(chat: &mut Chat, id: ItemId, action: OnItem) -> Result<Reply> {
    let t = chat.texts();
    let Some(item) = items::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(t.item_gone()));
    };
    let (mut fields, described) = (item.fields.clone(), cards::describe(chat, &item));
    match action {
        OnItem::Done(done) => fields.stage = if done { Stage::Done } else { Stage::Open },
        OnItem::Priority(priority) => fields.priority = priority,
        OnItem::Private(secret) => fields.secret = secret,
        OnItem::Show => return Ok(cards::card(chat, &item, [described, t.edit_hint(id)])),
        OnItem::Date => {
            let text = format!("{described}\n\n{}", t.type_new_time());
            return questions::ask(chat, Pending::Time(Goal::ItemDue(id)), text, Vec::new()).await;
        }
        OnItem::Delete => {
            items::remove(&mut chat.tx, &chat.audience, id).await?;
            chat.did(Verb::Deleted, Object::Item, id.0, &item.fields.title).await?;
            let undo =
                questions::offer(chat, Pending::DeletedItem(item.kind, Box::new(fields))).await?;
            return Ok(Reply::new(t.deleted(described))
                .about(Topic::Item(id))
                .undone_by(t.bring_back(), undo));
        }
    }
    save(chat, &item, fields).await
}

pub(crate) async fn tick(chat: &mut Chat, id: ItemId, view: View) -> Result<Reply> {
    let Some(mut item) = items::get(&mut chat.tx, &chat.audience, id).await? else {
        return views::show(chat, view).await;
    };
    item.fields.stage = Stage::Done;
    items::update(&mut chat.tx, &chat.audience, &item).await?;
    chat.did(Verb::Finished, Object::Item, id.0, &item.fields.title).await?;
    let ticked = Reply::new(format!("✅ {}", item.fields.title.truncated(120)));
    Ok(ticked
        .then(views::show(chat, view).await?)
        .row([(chat.texts().undo(), Press::Item(id, OnItem::Done(false)))]))
}

/// `/done`, `/edit` or `/delete`, of the item that was replied to, or named by its number or its words.
pub(crate) async fn change_typed(
    chat: &mut Chat,
    command: Command,
    replied_to: Option<Topic>,
    text: &str,
) -> Result<Reply> {
    let t = chat.texts();
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let number = first.trim_matches(['#', '№', '.', ':']).parse().ok();
    let (id, new_text) = match (replied_to, number) {
        (Some(Topic::Item(id)), _) => (id, text),
        (_, Some(number)) if rest.is_empty() || command == Command::Edit => (ItemId(number), rest),
        _ if command == Command::Edit => return Ok(Reply::new(t.edit_usage())),
        _ if text.is_empty() => return views::show(chat, View::List(Kind::Task, 0)).await,
        _ => match matching(chat, text).await?.as_slice() {
            [only] => (only.id, ""),
            [] => return Ok(Reply::new(t.nothing_found())),
            _ => return Ok(Reply::new(t.which_one()).then(views::find(chat, text).await?)),
        },
    };
    match command {
        Command::Done => act(chat, id, OnItem::Done(true)).await,
        Command::Delete => act(chat, id, OnItem::Delete).await,
        _ if new_text.is_empty() => act(chat, id, OnItem::Show).await,
        _ => edit_typed(chat, id, new_text).await,
    }
}

async fn edit_typed(chat: &mut Chat, id: ItemId, text: &str) -> Result<Reply> {
    let Some(item) = items::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(chat.texts().item_gone()));
    };
    let mut fields = item.fields.clone();
    let unused = typed::apply(&mut fields, item.kind, text, chat.moment());
    let dated_by = (fields.due != item.fields.due).then_some(text);
    let reply = save(chat, &item, fields).await?;
    follow_words(chat, reply, item.kind, dated_by, unused).await
}

/// "Done: buy milk". `None` unless the words name exactly one open item, since they may be mere talk.
pub(crate) async fn reported_done(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let marked = after(text, "mark")
        .and_then(|rest| rest.strip_suffix(" done"))
        .map(|rest| rest.trim_end_matches(" as"));
    let words = marked.or_else(|| {
        after(text, "done with|done|finished|готово|сделано|сделал|сделала|выполнил|выполнила")
    });
    // «Сделал 3» may count anything.
    let number = marked
        .or(after(text, "done|готово"))
        .and_then(|words| words.trim_matches(['#', '№', '.', '!']).parse().ok());
    if let Some(id) = number.map(ItemId)
        && items::get(&mut chat.tx, &chat.audience, id).await?.is_some()
    {
        return act(chat, id, OnItem::Done(true)).await.map(Some);
    }
    let Some(words) = words.filter(|words| words.chars().count() > 2 && !words.ends_with('?'))
    else {
        return Ok(None);
    };
    match matching(chat, words).await?.as_slice() {
        [only] => act(chat, only.id, OnItem::Done(true)).await.map(Some),
        _ => Ok(None),
    }
}

/// Enough of the open items with these words to tell whether there is just one.
async fn matching(chat: &mut Chat, words: &str) -> Result<Vec<Item>> {
    let words = Clean::new(words.trim_end_matches(['.', '!']));
    let open = Filter::open(&[Kind::Task, Kind::Idea, Kind::Post], chat.standing.zone);
    items::list(&mut chat.tx, &chat.audience, Filter { words: Some(&words), ..open }, 0, 2).await
}
