//! Inviting people and removing them. Only an owner may.

use db::Result;
use people::{Audience, ChatId, admission, invitations};

use crate::{chat::Chat, family, press::Press, reply::Reply};
use memory::actions::{Object, Verb};

/// Telegram allows 100 buttons.
const MOST_BUTTONS: usize = 90;

pub(crate) async fn invite(chat: &mut Chat) -> Result<Reply> {
    let t = chat.texts();
    if !chat.audience.is_owner() {
        return Ok(Reply::new(t.owners_only()));
    }
    if chat.audience.is_in_terminal() {
        return Ok(Reply::new(t.invite_from_telegram()));
    }
    let mut reply = Reply::new(t.invitation(invitations::VALID_FOR.num_days()));
    reply.message.invitation = Some(invitations::create(&mut chat.tx, &chat.audience).await?);
    chat.did(Verb::Added, Object::Person, 0, "").await?;
    Ok(reply)
}

pub(crate) async fn list(chat: &mut Chat) -> Result<Reply> {
    let t = chat.texts();
    if !chat.audience.is_owner() {
        return Ok(Reply::new(t.owners_only()));
    }
    let everyone = Audience::everyone(&mut chat.tx).await?;
    let line = |person: &Audience| {
        format!("• {}", if person.is_owner() { t.owner(name(person)) } else { name(person) })
    };
    let guests = everyone.iter().rev().filter(|person| !person.is_owner()).take(MOST_BUTTONS);
    let buttons =
        guests.map(|guest| [(t.remove_person(name(guest)), Press::Remove(guest.chat_id()))]);
    Ok(Reply::lines([t.people()].into_iter().chain(everyone.iter().map(line))).rows(buttons))
}

pub(crate) async fn remove(chat: &mut Chat, person: ChatId) -> Result<Reply> {
    let removed = admission::remove(&mut chat.tx, &chat.audience, person).await?;
    if let Some((removed, person)) =
        removed.as_ref().and_then(|removed| Some((removed, removed.speaker()?)))
    {
        let home = chat.visit(&person).await?;
        family::leave(chat).await?;
        chat.come_back(home);
        chat.reload().await?;
        chat.did(Verb::Deleted, Object::Person, person.user_id.0, &name(removed)).await?;
    }
    Ok(Reply::lines(removed.map(|person| chat.texts().person_removed(name(&person))))
        .then(list(chat).await?))
}

pub(crate) fn name(person: &Audience) -> String {
    format!("{} ({})", memory::one_line(person.name(), 64), person.chat_id())
        .trim_start()
        .to_owned()
}
