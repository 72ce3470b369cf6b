//! The tools for free time, shopping and other members. The model has read personal memory, so what
//! it passes to the family is judged by the person's own message.

use db::Result;
use intent::{ErrandWording, Goods};
use memory::facts::sharing::{is_drawn_from, is_own_wording};
use sanitize::Clean;

use super::{FamilyCall, events, household, misuse, unclear_time};
use crate::{
    Confirmation, Origin, Outcome, Refusal, Session, View, addressing, goods, purchases, sharing,
    views,
};

pub(super) async fn run(
    session: &mut Session,
    call: FamilyCall,
    origin: Origin,
    is_bulk: bool,
) -> Result<Outcome> {
    let all_said = format!("{} {}", session.source.words, session.source.attached);
    if let Some(outcome) = Box::pin(events::run(session, &call, is_bulk)).await? {
        return Ok(outcome);
    }
    if let Some(outcome) = Box::pin(household::run(session, &call)).await? {
        return Ok(outcome);
    }
    Ok(match call {
        _ if session.is_closed() => Refusal::ClosedGroup.into(),
        FamilyCall::FreeTime { day, together } => {
            views::show(session, View::FreeTime { first: day, days: 1, together }).await?
        }
        FamilyCall::ShoppingList {} => views::show(session, View::List(None, 0)).await?,
        FamilyCall::ShoppingAdd { names } => add_goods(session, names, &all_said).await?,
        FamilyCall::ShoppingBought { names } => {
            match goods::settle(session, &goods::shopping(session), Goods::Named(names), false)
                .await?
            {
                settled if settled.is_miss() => misuse("the list has none of these"),
                settled => settled,
            }
        }
        FamilyCall::RemindOther { subject, .. } if !is_drawn_from(&subject, &all_said) => {
            misuse("give the subject in the person's own words")
        }
        FamilyCall::RemindOther { whom, subject, when } => {
            match addressing::judge_planned(session, &whom, &subject).await? {
                None => misuse("that names no one member of the person's family"),
                Some(_) if when::read_parts(&subject, &when, false, session.moment()).is_none() => {
                    unclear_time()
                }
                Some(whom) => {
                    addressing::add(session, whom, ErrandWording::planned(subject, when), origin)
                        .await?
                }
            }
        }
        _ => misuse("there is no such tool"),
    })
}

/// What the person named goes as the rules would send it. What the model adds to that is only offered.
async fn add_goods(
    session: &mut Session,
    mut names: Vec<Clean>,
    all_said: &str,
) -> Result<Outcome> {
    names.retain(|name| !name.trim().is_empty());
    if names.is_empty() {
        return Ok(misuse("the names are missing"));
    }
    if !session.others().await?.is_empty()
        && !is_own_wording(&goods::joined(&names, ", "), all_said)
    {
        return Ok(Confirmation::AddGoods(goods::shopping(session), names).into());
    }
    let verdicts = sharing::purchases_asked_in(session, &names, all_said).await?;
    purchases::place(session, &names, &verdicts).await
}
