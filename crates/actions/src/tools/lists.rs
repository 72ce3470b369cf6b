//! What `list_change` does.

use agenda::lists::List;
use intent::{Goods, ListOrder};
use memory::facts::sharing::{Verdict, is_drawn_from, is_own_wording, is_secret};
use people::Whose;
use sanitize::Clean;
use words::Words;

use super::{
    calls::{ListEdit, ListVerb},
    step::{Attempt, Consent, Halt, misuse},
    whom::Named,
};
use crate::{
    Change, ListChange, ListTarget, Outcome, Refusal, Session, find, goods,
    lexicon::{LIST, OURS, SHOPPING_LIST},
    lists, purchases, sharing,
};

/// What a model is told that the shopping list is called.
pub(super) const SHOPPING: &str = "shopping";

pub(super) async fn change(session: &mut Session, edit: &ListEdit, consent: Consent) -> Attempt {
    let mut names = edit.names.clone().unwrap_or_default();
    names.retain(|name| !name.trim().is_empty());
    // Only the person's own message can make a new list the family's.
    let is_ours = find::is_called(&session.source.words, &edit.list, OURS);
    let list = match is_shopping(&edit.list) {
        true if session.is_closed() => return Err(Halt::Refused(Refusal::ClosedGroup)),
        true => Some(goods::shopping(session)),
        false => lists::named(session, &edit.list, Whose::Own).await?,
    };
    let Some(list) = list else {
        if edit.action != ListVerb::Add {
            return Err(Halt::Refused(Refusal::NoSuchList(edit.list.clone())));
        }
        let target = ListTarget::Named { name: edit.list.clone(), is_ours };
        let created = lists::act(session, target, ListOrder::Create).await?;
        let Some(Change::List(view, _)) = created.change() else { return Ok(created) };
        let mut list = view.list.clone();
        if let (Some(whose), Consent::Given) = (place(session, edit).await?, consent)
            && let Some(Change::List(view, _)) =
                lists::keep_in(session, list.id, whose).await?.change()
        {
            list = view.list.clone();
        }
        if !names.is_empty() {
            let added = add(session, &list, names, consent).await?;
            if added.change().is_none() {
                return Ok(added);
            }
        }
        let view = goods::view(session, &list).await?;
        return Ok(Change::List(view, ListChange::Created).into());
    };
    let said = format!("{} {}", session.source.words, session.source.attached);
    let order = match (edit.action, names.first()) {
        (ListVerb::Share, _) => {
            let whose = place(session, edit).await?.unwrap_or(Whose::Family);
            if whose != Whose::Own && whose != list.whose(&session.audience) {
                consent.to_share()?;
            }
            return Ok(lists::keep_in(session, list.id, whose).await?);
        }
        (ListVerb::UntickAll, _) => ListOrder::Reuse,
        (ListVerb::Delete, _) => {
            consent.to_delete()?;
            if list.is_shopping() {
                ListOrder::Remove(Goods::AllBut(Vec::new()))
            } else {
                ListOrder::Delete
            }
        }
        (_, None) => return Err(misuse("the names are missing")),
        (ListVerb::Add, _) => return add(session, &list, names, consent).await,
        (ListVerb::Rename, Some(name)) => {
            if list.whose(&session.audience) != Whose::Own && !is_own_wording(name, &said) {
                consent.to_share()?;
            }
            ListOrder::Rename(name.clone())
        }
        (ListVerb::Tick, _) => ListOrder::Tick(Goods::Named(names)),
        (ListVerb::Untick, _) => ListOrder::Missing(names),
        (ListVerb::Remove, _) => {
            if !names.iter().all(|name| is_drawn_from(name, &said)) {
                consent.to_delete()?;
            }
            ListOrder::Remove(Goods::Named(names))
        }
    };
    match lists::act(session, ListTarget::Id(list.id), order).await? {
        outcome if outcome.is_miss() => Err(misuse("the list has none of these")),
        outcome => Ok(outcome),
    }
}

pub(super) fn is_shopping(name: &str) -> bool {
    Words::of(name).are(SHOPPING_LIST)
}

async fn place(session: &mut Session, edit: &ListEdit) -> Attempt<Option<Whose>> {
    match Named::read(session, edit.whom.as_deref()).await? {
        Some(named) => named.place(session).await.map(Some),
        None => Ok(None),
    }
}

/// The step that would share a list that was meant for others and is personal.
pub(super) fn left_to_share(
    session: &Session,
    edit: &ListEdit,
    outcome: &Outcome,
) -> Option<ListEdit> {
    let Change::List(view, _) = outcome.change()? else { return None };
    let is_left = edit.action == ListVerb::Add
        && edit.whom.is_some()
        && view.list.whose(&session.audience) == Whose::Own
        && !session.audience.is_group();
    let list = view.list.name.clone();
    is_left.then(|| ListEdit {
        list,
        action: ListVerb::Share,
        names: None,
        whom: edit.whom.clone(),
    })
}

/// What the person named goes as the rules would send it. What the model adds to that is only offered.
async fn add(session: &mut Session, list: &List, names: Vec<Clean>, consent: Consent) -> Attempt {
    if consent == Consent::Given {
        return Ok(goods::add(session, list, &names).await?);
    }
    if !list.is_shopping() {
        return match lists::add(session, list, names).await? {
            Outcome::NeedsConfirmation(_) => Err(Halt::NeedsConsent),
            added => Ok(added),
        };
    }
    let all = goods::joined(&names, ", ");
    // A program has no message, so only what the goods are can be a ground.
    let said = match consent {
        Consent::Program => all.to_string(),
        _ => format!("{} {}", session.source.words, session.source.attached),
    };
    let verdicts = sharing::purchases_asked_in(session, &names, &said).await?;
    let is_seen = !session.audience.is_group() && !session.others().await?.is_empty();
    // The list is named, but in a message that the policy can't read whole.
    let message = Words::of(&session.source.words);
    let is_list_meant = message.contain(LIST) || message.contain(SHOPPING_LIST);
    let is_in_doubt = !is_own_wording(&all, &said)
        || (is_list_meant
            && !is_secret(&said)
            && verdicts.iter().any(|one| *one != Verdict::Shared));
    if is_seen && is_in_doubt && consent == Consent::Message {
        return Err(Halt::NeedsConsent);
    }
    Ok(purchases::place(session, &names, &verdicts).await?)
}
