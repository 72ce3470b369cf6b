//! Joining a family. The guest is asked first and then each member; each sees what would become shared.

use std::collections::HashMap;

use agenda::subscriptions;
use agenda::{events, goods, items::Kind, lists::List};
use db::{Result, Tx};
use memory::{
    action_log::{Object, Verb},
    facts,
};
use people::{
    Audience, Whose,
    families::{self, Request, RequestId},
};
use sanitize::Clean;

use super::{leaving::refresh_readers, lists};
use crate::{
    Belonging, Change, Chat, Confirmation, FamilyChange, JoinAnswer, JoinQuestion, Joined, News,
    Outcome, Refusal, Session, describe, items, news, purchases,
};

/// `NotFound` if no request waits for this person's answer.
pub(crate) async fn waiting_request(session: &mut Session) -> Result<Outcome> {
    let (tx, me) = (&mut session.tx, &session.chat.audience);
    let requests = Request::all_of(tx, me).await?;
    match requests.iter().find(|request| request.choice_of(me.own()).is_none()) {
        Some(request) => Ok(question(tx, me, request).await?.into()),
        None => Ok(Refusal::NotFound.into()),
    }
}

async fn question(tx: &mut Tx, asked: &Audience, request: &Request) -> Result<Confirmation> {
    let mut shared = None;
    if request.guest.id != asked.own() || families::others(tx, asked).await?.is_empty() {
        let all = belongings(tx, asked).await?;
        let identities: Vec<_> = all.iter().map(identity).collect();
        shared = Some((all, request.note_listing(tx, asked, &identities).await?));
    }
    let (guest, hosts) = (request.guest.clone(), request.hosts.clone());
    Ok(Confirmation::Join(JoinQuestion { request: request.id, guest, hosts, shared }))
}

pub(super) async fn answer(
    session: &mut Session,
    id: RequestId,
    answer: JoinAnswer,
) -> Result<Outcome> {
    let (tx, me, settings) = (&mut session.tx, &session.chat.audience, &session.services.settings);
    let requests = Request::all_of(tx, me).await?;
    let Some(mut request) = requests.into_iter().find(|request| request.id == id) else {
        return Ok(Refusal::RequestIsOver.into());
    };
    let is_taken = request.guest.id == me.own() && !families::others(tx, me).await?.is_empty();
    match answer {
        JoinAnswer::No => return decline(session, &request).await,
        _ if request.choice_of(me.own()).is_some() => return Ok(Refusal::Unchanged.into()),
        _ if request.hosts.len() >= families::MAX_MEMBERS => {
            return Ok(Refusal::FamilyIsFull.into());
        }
        JoinAnswer::Fact(fact) => facts::withhold(tx, me, settings, fact).await?,
        JoinAnswer::Event(event) => drop(events::move_to(tx, me, event, Whose::Own).await?),
        _ if is_taken => {}
        // Nothing tells what that question showed, so it is asked again.
        JoinAnswer::Share if !belongings(tx, me).await?.is_empty() => {}
        JoinAnswer::Listed(_) | JoinAnswer::Share | JoinAnswer::KeepAll => {
            let listing =
                if let JoinAnswer::Listed(listing) = answer { Some(listing) } else { None };
            request.agree(tx, me, listing).await?;
            return go_on(session, &request).await;
        }
    }
    Ok(question(tx, me, &request).await?.into())
}

async fn decline(session: &mut Session, request: &Request) -> Result<Outcome> {
    request.close(&mut session.tx).await?;
    let (me, were_hosts_asked) =
        (session.audience.own(), request.choice_of(request.guest.id).is_some());
    for person in request.everyone().filter(|person| person.id != me && were_hosts_asked) {
        let chat = session.chat_of(person).await?;
        news::send(session, &chat, &News::JoinDeclined(&request.guest)).await?;
    }
    Ok(Change::Family(FamilyChange::Declined).into())
}

/// After one more consent.
async fn go_on(session: &mut Session, request: &Request) -> Result<Outcome> {
    let waited_for: Vec<_> = request
        .everyone()
        .filter(|person| request.choice_of(person.id).is_none())
        .cloned()
        .collect();
    if waited_for.is_empty() {
        return join(session, request).await;
    }
    let is_guest = request.guest.id == session.audience.own();
    for host in waited_for.iter().filter(|_| is_guest) {
        let chat = session.chat_of(host).await?;
        let question = question(&mut session.tx, &chat.audience, request).await?;
        news::send(session, &chat, &News::Question(&question)).await?;
    }
    Ok(Change::Family(FamilyChange::Agreed(request.id, waited_for)).into())
}

async fn join(session: &mut Session, request: &Request) -> Result<Outcome> {
    let guest = session.chat_of(&request.guest).await?.audience;
    // Since they agreed, someone may have joined the guest's own family.
    if !families::others(&mut session.tx, &guest).await?.is_empty() {
        return decline(session, request).await;
    }
    let mut unshown = HashMap::new();
    for person in request.everyone() {
        let chat = session.chat_of(person).await?;
        unshown.insert(person.id, keep_rest_personal(session, &chat, request).await?);
    }

    let (tx, settings) = (&mut session.tx, &session.services.settings);
    let own_lists = lists::in_care_of(tx, &guest).await?;
    let calendars = subscriptions::shared_by(tx, &guest).await?;
    if let Some(joined) = request.fulfil(tx, &guest).await? {
        for calendar in calendars {
            subscriptions::keep_in(tx, &joined, calendar.id, Whose::Family).await?;
        }
        facts::carry_over(tx, &guest, &joined, settings, true).await?;
        events::carry_over(tx, &guest, &joined, true).await?;
        lists::copy(tx, &joined, Whose::Family, &own_lists).await?;
        families::dissolve_if_empty(tx, &guest).await?;
        refresh_readers(session, &joined).await?;
        memory::preferences::spread_zone(&mut session.tx, &joined, &session.services.settings)
            .await?;
    }
    session.reload().await?;

    let members = session.members().await?;
    let joined = |reader| Joined {
        members: members.clone(),
        unshown: unshown.get(&reader).copied().unwrap_or(0),
    };
    for other in session.others().await? {
        let chat = session.chat_of(&other).await?;
        news::send(session, &chat, &News::Joined(&joined(other.id))).await?;
    }
    session.log(Verb::Added, Object::Family, 0, &describe::name(&request.guest)).await?;
    Ok(Change::Family(FamilyChange::Joined(joined(session.audience.own()))).into())
}

/// Makes personal all that the person's consent doesn't cover. Returns how much of it they may
/// think shared: they chose to share, and it was added or reworded after they were asked.
async fn keep_rest_personal(
    session: &mut Session,
    chat: &Chat,
    request: &Request,
) -> Result<usize> {
    let (tx, person, settings) = (&mut session.tx, &chat.audience, &session.services.settings);
    let consent = request.consent_of(tx, person).await?;
    // First, or taking a fact back would bring back an older one that it had replaced.
    facts::withdraw_history(tx, person).await?;
    let mut rest = belongings(tx, person).await?;
    rest.retain(|thing| !consent.covers(&identity(thing)));
    for thing in &rest {
        match thing {
            Belonging::Fact(fact) => facts::withhold(tx, person, settings, fact.id).await?,
            Belonging::Event(id, _) => drop(events::move_to(tx, person, *id, Whose::Own).await?),
            Belonging::Calendar(calendar) => {
                subscriptions::keep_in(tx, person, calendar.id, Whose::Own).await?
            }
            Belonging::List(list, entries) => lists::withhold(tx, person, list, entries).await?,
            // There is no personal shopping list, so what was still to be bought becomes a task.
            Belonging::Good(good) => {
                goods::remove(tx, &List::shopping(person), &[good.id]).await?;
                if !good.is_bought {
                    items::add_in(tx, chat, Kind::Task, purchases::personal_task(chat, &good.name))
                        .await?;
                }
            }
        }
    }
    Ok(if request.choice_of(person.own()) == Some(true) { rest.len() } else { 0 })
}

/// All that is this person's to decide on.
async fn belongings(tx: &mut Tx, person: &Audience) -> Result<Vec<Belonging>> {
    let facts = facts::in_care_of(tx, person)
        .await?
        .into_iter()
        .map(|fact| Belonging::Fact(Box::new(fact)));
    let events = events::in_care_of(tx, person).await?.into_iter().map(|event| {
        Belonging::Event(
            event.id,
            Clean::new(Vec::from_iter(event.texts().map(Clean::as_str)).join("; ")),
        )
    });
    let calendars =
        subscriptions::shared_by(tx, person).await?.into_iter().map(Belonging::Calendar);
    let goods = lists::in_care_of(tx, person).await?.into_iter().flat_map(|(list, entries)| {
        match list.is_shopping() {
            true => entries.into_iter().map(Belonging::Good).collect(),
            false => vec![Belonging::List(list, entries)],
        }
    });
    Ok(facts.chain(events).chain(calendars).chain(goods).collect())
}

/// What a consent knows it by. It changes when the words do.
fn identity(thing: &Belonging) -> String {
    let id = match thing {
        Belonging::Fact(fact) => fact.id.0,
        Belonging::Event(id, _) => id.0,
        Belonging::Calendar(calendar) => calendar.id.0,
        Belonging::Good(good) => good.id.0,
        Belonging::List(list, _) => list.id.map_or(0, |id| id.0),
    };
    format!("{id} {}", thing.line())
}
