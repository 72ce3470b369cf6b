//! Puts a purchase where the sharing policy says: on the family's list, or among the person's own tasks.

use agenda::items::{Fields, ItemId, Kind};
use db::Result;
use intent::ItemWords;
use memory::facts::sharing::Verdict;
use sanitize::Clean;

use crate::{Chat, ItemChange, Outcome, Refusal, Session, goods, items, sharing, typed_items};

pub(crate) async fn buy(
    session: &mut Session,
    names: &[Clean],
    dated: Option<ItemWords>,
) -> Result<Outcome> {
    match dated {
        Some(goods) => {
            let task = as_task(session, names, goods).await?;
            typed_items::add(session, Kind::Task, task.into()).await
        }
        None => {
            let verdicts = sharing::purchases(session, names).await?;
            place(session, names, &verdicts).await
        }
    }
}

/// For goods that the person has put on the list in so many words.
pub(crate) async fn add_to_shopping(session: &mut Session, names: &[Clean]) -> Result<Outcome> {
    let verdicts = sharing::listed_purchases(session, names).await?;
    place(session, names, &verdicts).await
}

/// The task to buy the `goods` by a date. It is secret unless they could all be on the family's list.
pub(crate) async fn as_task(
    session: &mut Session,
    names: &[Clean],
    goods: ItemWords,
) -> Result<ItemWords> {
    let verdicts = sharing::purchases(session, names).await?;
    let secret = goods.secret || verdicts.iter().any(|verdict| *verdict != Verdict::Shared);
    let title = goods.title.as_ref().map(|goods| Clean::new(session.texts().buy(goods)));
    Ok(ItemWords { title, secret, ..goods })
}

/// A personal purchase is secret, since the family may be reading the boards in Notion.
pub(crate) fn personal_task(chat: &Chat, goods: &str) -> Fields {
    Fields { title: Clean::new(chat.texts().buy(goods)), secret: true, ..Fields::default() }
}

pub(crate) async fn place(
    session: &mut Session,
    names: &[Clean],
    verdicts: &[Verdict],
) -> Result<Outcome> {
    if session.is_closed() {
        return Ok(Refusal::ClosedGroup.into());
    }
    let those = |are_shared: bool| -> Vec<Clean> {
        let judged = names.iter().zip(verdicts);
        let chosen = judged.filter(|(_, verdict)| (**verdict == Verdict::Shared) == are_shared);
        chosen.map(|(name, _)| name.clone()).collect()
    };
    let (shared, own) = (those(true), those(false));
    if own.is_empty() {
        return goods::add(session, &goods::shopping(session), &shared).await;
    }
    let listed = if shared.is_empty() {
        None
    } else {
        Some(goods::add(session, &goods::shopping(session), &shared).await?)
    };
    let task = personal_task(session, &goods::joined(&own, ", "));
    if sharing::is_for_couple(session) {
        let words = ItemWords { title: Some(task.title), secret: true, ..ItemWords::default() };
        return typed_items::add(session, Kind::Task, words.into()).await;
    }
    let change =
        ItemChange::KeptPersonal { goods: own, is_vetoed: verdicts.contains(&Verdict::Vetoed) };
    let kept = items::add(session, Kind::Task, task, change).await?;
    Ok(match listed {
        Some(listed @ Outcome::Done(_)) => listed.then([kept]),
        refused => kept.then(refused),
    })
}

/// Moves the goods of that task to the family's list.
pub(crate) async fn share(session: &mut Session, task: ItemId, names: &[Clean]) -> Result<Outcome> {
    if items::get(session, task).await?.is_none() {
        return Ok(Refusal::ItemGone.into());
    }
    let list = goods::shopping(session);
    if !session.is_closed() && goods::has_room_for(&goods::view(session, &list).await?, names.len())
    {
        items::delete(session, task).await?;
    }
    goods::add(session, &list, names).await
}
