//! Purchases follow the edit of the message that asked for them. The sharing policy judges them afresh.

use agenda::{
    items::{self, ItemId},
    shopping::Good,
};
use db::Result;
use memory::facts::sharing::Verdict;
use sanitize::Clean;

use super::{Addition, list, purchases, split};
use crate::{chat::Chat, command::Command, press::OnItem, reply::Reply, rewording::Edit};

/// What a message put on the family's list, and the task that holds what stayed personal.
#[derive(Default)]
pub(crate) struct Purchase {
    pub(crate) goods: Vec<Good>,
    pub(crate) task: Option<ItemId>,
}

/// `None` if the rules can't read the new words, or find nothing new in them.
pub(crate) async fn follow_edit(
    chat: &mut Chat,
    made: &Purchase,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let Some(names) = read(chat, edit.new) else { return Ok(None) };
    let before = edit.old.and_then(|old| read(chat, old)).unwrap_or_default();
    let task = match made.task {
        Some(id) => items::get(&mut chat.tx, &chat.audience, id).await?,
        None => None,
    };
    if task.as_ref().is_some_and(|task| task.fields.stage.is_finished()) {
        return Ok(None);
    }
    let verdicts = judge(chat, &names, edit).await?;
    let stays = |good: &&Good| {
        names.iter().zip(&verdicts).any(|pair| pair == (&good.name, &Verdict::Shared))
    };
    let (bought, gone): (Vec<_>, Vec<_>) =
        made.goods.iter().filter(|good| !stays(good)).partition(|good| good.is_bought);
    // What the edit left alone may have been bought or removed since, and does not come back.
    let is_due = |(name, verdict): &(Clean, Verdict)| {
        let is_made = |good: &&Good| good.name == *name;
        match verdict {
            _ if bought.iter().any(is_made) => false,
            _ if gone.iter().any(is_made) => true,
            Verdict::Shared => {
                !before.contains(name) && !made.goods.iter().any(|good| is_made(&good))
            }
            _ => task.is_some() || !before.contains(name),
        }
    };
    let (due, verdicts): (Vec<_>, Vec<_>) =
        names.iter().cloned().zip(verdicts.clone()).filter(is_due).unzip();
    if gone.is_empty() && (names == before || due.is_empty() && task.is_none()) {
        return Ok(None);
    }

    let t = chat.texts();
    let mut old: Vec<_> = gone.iter().map(|good| good.name.as_str()).collect();
    list::take_back(chat, &old.join("\n")).await?;
    // A new task, so that the old one's Share button can't pass on the old words.
    if let Some(task) = &task {
        crate::items::act(chat, task.id, OnItem::Delete).await?;
        old.push(&task.fields.title);
    }
    let placed = match due.is_empty() {
        true => Reply::default(),
        false => purchases::place(chat, &due, &verdicts).await?,
    };
    let bought: Vec<_> = bought.iter().map(|good| good.name.as_str()).collect();
    let remarks = [
        (!old.is_empty()).then(|| t.deleted(old.join(", "))),
        (!bought.is_empty()).then(|| t.left_unchanged(bought.join(", "))),
    ];
    Ok(Some(placed.then(Reply::lines(remarks.into_iter().flatten()))))
}

/// For a thing that the model put on the list. `None` if it has been bought.
pub(crate) async fn rename(
    chat: &mut Chat,
    good: &Good,
    name: Clean,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let names = [name];
    let verdicts = match edit.is_numeric() {
        true => vec![Verdict::Shared],
        false => judge(chat, &names, edit).await?,
    };
    if list::take_back(chat, &good.name).await?.is_none() {
        return Ok(None);
    }
    let deleted = Reply::new(chat.texts().deleted(&good.name));
    Ok(Some(purchases::place(chat, &names, &verdicts).await?.then(deleted)))
}

/// The words of the task that the text asks for, if it is a purchase with a day.
pub(crate) fn as_dated_task(chat: &Chat, text: &str) -> Option<String> {
    let addition = Addition::read(chat, text, false)?;
    addition.has_a_day(chat).then(|| chat.texts().buy(addition.goods))
}

fn read(chat: &Chat, text: &str) -> Option<Vec<Clean>> {
    match Command::either_way(text) {
        Some((Command::Shopping, goods)) => Some(split(goods)).filter(|names| !names.is_empty()),
        Some(_) => None,
        None => Some(Addition::read(chat, text, true).filter(|one| !one.has_a_day(chat))?.names),
    }
}

async fn judge(chat: &mut Chat, names: &[Clean], edit: Edit<'_>) -> Result<Vec<Verdict>> {
    match Command::either_way(edit.new) {
        Some((Command::Shopping, _)) => Ok(vec![Verdict::Shared; names.len()]),
        _ => purchases::judge(chat, names, edit.new).await,
    }
}
