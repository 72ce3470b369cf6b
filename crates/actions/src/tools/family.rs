//! The tools for events, shopping and other members. The model has read personal memory, so what
//! it passes to the family is judged by the person's own message.

use agenda::{events::MAX_MINUTES, mentions::Entry};
use db::Result;
use intent::{ErrandWording, EventPlan, Goods};
use memory::facts::sharing::{is_drawn_from, is_own_wording};
use sanitize::Clean;

use super::{
    FamilyCall, MAX_LISTED, misuse,
    own::{ambiguous_date, confirm, leave_to_person},
    retime, unclear_time,
};
use crate::{
    Confirmation, Deletion, Goal, Origin, Outcome, Refusal, Session, Shown, View, Window,
    addressing, events, purchases, scheduling, sharing, shopping, views,
};

pub(super) async fn run(
    session: &mut Session,
    call: FamilyCall,
    origin: Origin,
    is_bulk: bool,
) -> Result<Outcome> {
    let all_said = format!("{} {}", session.source.words, session.source.attached);
    Ok(match call {
        FamilyCall::EventsList {} => {
            match views::show(session, View::Events(Window::first(MAX_LISTED))).await? {
                Outcome::Shown(shown)
                    if session.is_closed()
                        && matches!(&*shown, Shown::Events(page) if page.rows.is_empty()) =>
                {
                    Refusal::ClosedGroup.into()
                }
                shown => shown,
            }
        }
        FamilyCall::EventAdd { title, .. } if title.trim().is_empty() => {
            misuse("a title is needed")
        }
        FamilyCall::EventAdd { minutes: Some(minutes), .. }
            if !(1..=MAX_MINUTES).contains(&minutes) =>
        {
            misuse("an event lasts from a minute to 30 days")
        }
        FamilyCall::EventAdd { title, when, minutes, for_family } => {
            let Some(reading) = when::read_time(&when, session.moment()) else {
                return Ok(unclear_time());
            };
            let (title, reading) =
                (title.into_string(), reading.or_ambiguous(ambiguous_date(session)));
            scheduling::add_event(
                session,
                EventPlan { title, minutes, day: None, reading },
                for_family,
            )
            .await?
        }
        FamilyCall::EventMove { id, when } => match events::get(session, id).await? {
            Some(event) if is_bulk => leave_to_person(Entry::Event(id), event.title),
            Some(_) => retime(session, Goal::MoveEvent(id), &when).await?,
            None => misuse("no such event"),
        },
        FamilyCall::EventDelete { id } => events::get(session, id)
            .await?
            .map_or(misuse("no such event"), |event| confirm(Deletion::Event(event))),
        _ if session.is_closed() => Refusal::ClosedGroup.into(),
        FamilyCall::FreeTime { day, together } => {
            views::show(session, View::FreeTime { first: day, days: 1, together }).await?
        }
        FamilyCall::ShoppingList {} => views::show(session, View::Shopping).await?,
        FamilyCall::ShoppingAdd { names } => add_goods(session, names, &all_said).await?,
        FamilyCall::ShoppingBought { names } => {
            match shopping::settle(session, Goods::Named(names), false).await? {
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
        && !is_own_wording(&shopping::joined(&names, ", "), all_said)
    {
        return Ok(Confirmation::AddGoods(names).into());
    }
    let verdicts = sharing::purchases_asked_in(session, &names, all_said).await?;
    purchases::place(session, &names, &verdicts).await
}
