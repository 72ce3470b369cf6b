//! Who uses the bot, who is in a family, and which groups are linked to it.

mod joining;
mod leaving;
mod lists;

use db::Result;
pub(crate) use joining::waiting_request;
use memory::{
    action_log::{Object, Verb},
    facts,
};
use people::{
    Audience, ChatId, admission, families,
    groups::{self, Roll},
    invitations,
};

use crate::{
    Change, Confirmation, FamilyAction, FamilyChange, Outcome, Refusal, Session, Shown, describe,
    reversal::Reversal,
};

pub(crate) async fn show(session: &mut Session) -> Result<Outcome> {
    if session.audience.is_group() {
        let is_linked = Roll::of(&mut session.tx, &session.chat.audience).await?.is_some();
        return Ok(Shown::Group { is_linked }.into());
    }
    if let request @ Outcome::NeedsConfirmation(_) = waiting_request(session).await? {
        return Ok(request);
    }
    let members = session.members().await?;
    let invitation = match members.len() < families::MAX_MEMBERS {
        true => Some(invitations::to_family(&mut session.tx, &session.chat.audience).await?),
        false => None,
    };
    let dependants =
        crate::relatives::dependants(&mut session.tx, &session.chat.audience, &members).await?;
    Ok(Shown::Family { members, dependants, invitation }.into())
}

pub(crate) async fn act(session: &mut Session, action: FamilyAction) -> Result<Outcome> {
    let outcome = match (action, session.audience.is_group()) {
        (FamilyAction::LinkGroup(is_linked), true) => link(session, is_linked).await?,
        (FamilyAction::LinkGroup(_), false) | (_, true) => Refusal::Unchanged.into(),
        (FamilyAction::AskToInvite, _) => invite(session, None).await?,
        (FamilyAction::Invite { is_family }, _) => invite(session, Some(is_family)).await?,
        (FamilyAction::Remove(person), _) => remove(session, person).await?,
        (FamilyAction::Join(request, answer), _) => {
            joining::answer(session, request, answer).await?
        }
        (FamilyAction::AskToLeave, _) if session.others().await?.is_empty() => {
            Refusal::NobodyToLeave.into()
        }
        (FamilyAction::AskToLeave, _) => Confirmation::Leave.into(),
        (FamilyAction::Leave, _) => leaving::leave(session, &session.chat.clone()).await?,
    };
    // These involve other people, so only leaving, inviting or linking again can reverse them.
    if outcome.change().is_some() {
        session.on_undo(Reversal::Impossible);
    }
    Ok(outcome)
}

async fn invite(session: &mut Session, is_family: Option<bool>) -> Result<Outcome> {
    if !session.audience.is_owner() {
        return Ok(Refusal::OwnersOnly.into());
    }
    if session.audience.is_in_terminal() {
        return Ok(Refusal::InviteFromTelegram.into());
    }
    let (tx, chat) = session.parts();
    let invitation = match is_family {
        None => return Ok(Confirmation::Invite.into()),
        Some(true) => invitations::to_family(tx, &chat.audience).await?,
        Some(false) => invitations::create(tx, &chat.audience).await?,
    };
    session.log(Verb::Added, Object::Person, 0, "").await?;
    Ok(Change::Family(FamilyChange::Invited { invitation, is_family: is_family == Some(true) })
        .into())
}

async fn remove(session: &mut Session, person: ChatId) -> Result<Outcome> {
    let removed = admission::remove(&mut session.tx, &session.chat.audience, person).await?;
    let Some((person, removed)) = removed.and_then(|removed| Some((removed.speaker()?, removed)))
    else {
        return Ok(Refusal::Unchanged.into());
    };
    let chat = session.chat_of(&person).await?;
    leaving::leave(session, &chat).await?;
    session.log(Verb::Deleted, Object::Person, person.user_id.0, &describe::user(&removed)).await?;
    Ok(Change::Family(FamilyChange::Removed(Box::new(removed))).into())
}

async fn link(session: &mut Session, is_linked: bool) -> Result<Outcome> {
    let (tx, group, settings) =
        (&mut session.tx, &session.chat.audience, &session.services.settings);
    let is_done =
        if is_linked { groups::link(tx, group).await? } else { groups::unlink(tx, group).await? };
    if !is_done {
        return Ok(Refusal::GroupIsAnotherFamilys.into());
    }
    if let Some(roll) = Roll::of(tx, group).await? {
        let circle = Audience::lock(tx, roll.circle_unchecked()).await?;
        facts::reindex(tx, &circle, settings).await?;
        memory::preferences::spread_zone(tx, &circle, settings).await?;
    }
    session.log(Verb::Changed, Object::Family, 0, "").await?;
    Ok(Change::Family(FamilyChange::GroupLinked(is_linked)).into())
}
