//! Purchases follow the edit of the message that asked for them. The sharing policy judges them afresh.

use agenda::goods::Good;
use db::Result;
use intent::{Intent, ListOrder, MessageEdit, WhichList};
use memory::facts::sharing::Verdict;
use sanitize::Clean;

use crate::{
    ListTarget, Made, MadeThing, Outcome, Refusal, Revision, Session, goods, items, lists,
    purchases, sharing,
};

fn names_in(intent: Option<&Intent>) -> Option<&[Clean]> {
    match intent? {
        Intent::Buy { names, dated: None }
        | Intent::List(WhichList::Shopping | WhichList::Unsaid, ListOrder::Add(names)) => {
            Some(names)
        }
        _ => None,
    }
}

/// For a message that made nothing but goods, and perhaps a task for those that stayed personal.
pub(super) async fn follow(
    session: &mut Session,
    made: &[Made],
    revision: &Revision,
) -> Result<Option<Outcome>> {
    let Some(names) = names_in(revision.new.as_ref()).filter(|_| !made.is_empty()) else {
        return Ok(None);
    };
    let before = names_in(revision.old.as_ref()).unwrap_or_default();
    let (mut goods, mut task) = (Vec::new(), None);
    for Made { thing, .. } in made {
        match thing {
            MadeThing::Good(good) if good.named_list.is_none() => goods.push(good),
            MadeThing::Item(id) if revision.due_as_typed.is_none() && task.is_none() => {
                task = items::get(session, *id).await?
            }
            _ => return Ok(None),
        }
    }
    if task.as_ref().is_some_and(|task| task.fields.stage.is_finished()) {
        return Ok(None);
    }
    let verdicts = match revision.new {
        Some(Intent::List(..)) if session.source.words.starts_with('/') => {
            vec![Verdict::Shared; names.len()]
        }
        Some(Intent::List(..)) => sharing::listed_purchases(session, names).await?,
        _ => sharing::purchases(session, names).await?,
    };
    let judged = || names.iter().cloned().zip(verdicts.iter().copied());
    let stays = |good: &Good| {
        judged().any(|(name, verdict)| name == good.name && verdict == Verdict::Shared)
    };
    let (bought, gone): (Vec<&Good>, Vec<&Good>) =
        goods.iter().filter(|good| !stays(good)).partition(|good| good.is_bought);
    // What the edit left alone may have been bought or removed since, and does not come back.
    let is_due = |(name, verdict): &(Clean, Verdict)| {
        let is_among = |goods: &[&Good]| goods.iter().any(|good| good.name == *name);
        match verdict {
            _ if is_among(&bought) => false,
            _ if is_among(&gone) => true,
            Verdict::Shared => !before.contains(name) && !is_among(&goods),
            _ => task.is_some() || !before.contains(name),
        }
    };
    let (due, verdicts): (Vec<_>, Vec<_>) = judged().filter(is_due).unzip();
    if gone.is_empty() && (names == before || due.is_empty() && task.is_none()) {
        return Ok(None);
    }

    let mut outcomes = Vec::new();
    if !gone.is_empty() {
        let gone = Vec::from_iter(gone.into_iter().cloned());
        outcomes.push(goods::take_back(session, &gone).await?);
    }
    // A new task, so that the old one's Share button can't pass on the old words.
    if let Some(task) = task {
        outcomes.push(items::delete(session, task.id).await?);
    }
    if !due.is_empty() {
        outcomes.push(purchases::place(session, &due, &verdicts).await?);
    }
    let bought = Vec::from_iter(bought.iter().map(|good| good.name.to_string()));
    outcomes.extend((!bought.is_empty()).then(|| Refusal::LeftUnchanged(bought).into()));
    Ok(outcomes.into_iter().reduce(|all, next| all.then([next])))
}

/// For a thing that the model put on the list, unless it has been bought.
pub(super) async fn rename(
    session: &mut Session,
    good: &Good,
    name: Clean,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    let names = [name];
    if good.named_list.is_some() {
        let removed = goods::take_back(session, std::slice::from_ref(good)).await?;
        if removed.change().is_none() {
            return Ok(None);
        }
        let added =
            lists::act(session, ListTarget::Unsaid(good.named_list), ListOrder::Add(names.into()))
                .await?;
        return Ok(Some(removed.then([added])));
    }
    let verdicts = if edit.is_numeric() {
        vec![Verdict::Shared]
    } else {
        sharing::purchases(session, &names).await?
    };
    let removed = goods::take_back(session, std::slice::from_ref(good)).await?;
    if removed.change().is_none() {
        return Ok(None);
    }
    Ok(Some(removed.then([purchases::place(session, &names, &verdicts).await?])))
}
