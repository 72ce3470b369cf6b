//! Puts a purchase where the sharing policy says: on the family's list, or among the person's own tasks.

use agenda::{
    items::{Fields, ItemId, Kind},
    shopping::history,
};
use db::Result;
use memory::facts::sharing::{self, Message, Verdict};
use people::families;
use sanitize::Clean;

use super::list;
use crate::{
    chat::Chat,
    family, items,
    press::OnItem,
    questions::{self, Pending},
    reply::{Reply, Topic},
};

/// A verdict for each of the `names`, which `message` asked for.
pub(crate) async fn judge(chat: &mut Chat, names: &[Clean], message: &str) -> Result<Vec<Verdict>> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let listed = history::names(&mut chat.tx, &chat.audience).await?;
    let message = Message { text: message, others: &others, in_group: chat.audience.is_group() };
    let [names, listed] = [names, &listed].map(|all| Vec::from_iter(all.iter().map(Clean::as_str)));
    let mut verdicts = sharing::purchases(&names, message, &listed);
    // The list of someone who is alone reaches nobody, and they are shown it before anyone joins.
    for verdict in verdicts.iter_mut().filter(|one| others.is_empty() && **one == Verdict::NoGround)
    {
        *verdict = Verdict::Shared;
    }
    Ok(verdicts)
}

/// Whether any of these is everyday goods, and so could be on the family's list.
pub(super) fn has_everyday_goods(names: &[Clean]) -> bool {
    names.iter().any(|name| {
        let message = Message { text: name, others: &[], in_group: false };
        sharing::purchases(&[name], message, &[]) == [Verdict::Shared]
    })
}

pub(crate) async fn place(chat: &mut Chat, names: &[Clean], verdicts: &[Verdict]) -> Result<Reply> {
    if let Some(notice) = chat.closed_notice().await? {
        return Ok(notice);
    }
    let those = |are_shared: bool| -> Vec<Clean> {
        let judged = names.iter().zip(verdicts);
        let chosen = judged.filter(|(_, verdict)| (**verdict == Verdict::Shared) == are_shared);
        chosen.map(|(name, _)| name.clone()).collect()
    };
    let (shared, own) = (those(true), those(false));
    if own.is_empty() {
        return list::add(chat, &shared).await;
    }
    if !shared.is_empty() {
        // A press rewrites its whole message, so each part has one of its own.
        let added = list::add(chat, &shared).await?;
        chat.say(added).await?;
    }
    keep_personal(chat, own, verdicts.contains(&Verdict::Vetoed)).await
}

/// The task is secret, since the family may be reading the boards in Notion.
async fn keep_personal(chat: &mut Chat, names: Vec<Clean>, is_vetoed: bool) -> Result<Reply> {
    let (t, others) = (chat.texts(), families::others(&mut chat.tx, &chat.audience).await?);
    let title = t.buy(Vec::from_iter(names.iter().map(Clean::as_str)).join(", "));
    let fields = Fields { title: Clean::new(title), secret: true, ..Fields::default() };
    let task = items::add(chat, Kind::Task, fields).await?;
    let Some(Topic::Item(id)) = Topic::first_of(&task.message.about) else { return Ok(task) };
    let is_private = !others.is_empty() && !chat.audience.is_group();
    let lines = [
        is_vetoed.then(|| t.kept_off_the_list()),
        is_private.then(|| t.purchase_is_yours(family::names(&others))),
    ];
    let label = if is_private { t.share_with_family() } else { t.add_them() };
    let share = questions::offer(chat, Pending::OwnPurchase(id, names)).await?;
    Ok(task.then(Reply::lines(lines.into_iter().flatten()).row([(label, share)])))
}

/// Moves the goods of that task to the family's list.
pub(crate) async fn share(chat: &mut Chat, task: ItemId, names: &[Clean]) -> Result<Reply> {
    if agenda::items::get(&mut chat.tx, &chat.audience, task).await?.is_none() {
        return Ok(Reply::new(chat.texts().item_gone()));
    }
    if list::has_room_for(&agenda::shopping::list(&mut chat.tx, &chat.audience).await?, names) {
        items::act(chat, task, OnItem::Delete).await?;
    }
    list::add(chat, names).await
}
