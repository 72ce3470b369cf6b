//! `/family`: who is in it, joining it and leaving it.

mod belongings;
mod joining;
mod leaving;

use db::Result;
pub(crate) use joining::waiting_request;
pub(crate) use leaving::leave;
use memory::{Words, facts, one_line};
use people::{Audience, Person, families, invitations};

use crate::{
    chat::Chat,
    groups,
    press::{OnFamily, Press},
    reply::Reply,
};

pub(crate) async fn typed(chat: &mut Chat, arguments: &str) -> Result<Reply> {
    if chat.audience.is_group() {
        return groups::family_typed(chat, arguments).await;
    }
    if Words::of(arguments).are("leave|выйти|выход") {
        return leaving::confirm(chat).await;
    }
    if let Some(request) = waiting_request(chat).await? {
        return Ok(request);
    }
    let (t, members) = (chat.texts(), families::members(&mut chat.tx, &chat.audience).await?);
    let mut reply = Reply::new(t.your_family(families::public_id(&members), names(&members)));
    if members.len() < families::MOST_MEMBERS {
        let days = invitations::VALID_FOR.num_days();
        reply = reply.then(Reply::new(if chat.audience.is_owner() {
            t.family_link(days)
        } else {
            t.family_link_for_users(days)
        }));
        reply.message.invitation =
            Some(invitations::to_family(&mut chat.tx, &chat.audience).await?);
    }
    Ok(reply
        .row((members.len() > 1).then(|| (t.leave_family(), Press::Family(OnFamily::AskToLeave)))))
}

/// `None` for a press that has nothing left to do.
pub(crate) async fn act(chat: &mut Chat, action: OnFamily) -> Result<Option<Reply>> {
    Ok(Some(match action {
        OnFamily::Link(is_linked) if chat.audience.is_group() => {
            groups::set_link(chat, is_linked).await?
        }
        OnFamily::Link(_) => return Ok(None),
        _ if chat.audience.is_group() => return Ok(None),
        OnFamily::AskToLeave => leaving::confirm(chat).await?,
        OnFamily::Leave => leave(chat).await?,
        OnFamily::Join(request, choice) => return joining::decide(chat, request, choice).await,
    }))
}

/// A name for a sentence. Someone who has never written from Telegram has only an id.
pub(crate) fn name(person: &Person) -> String {
    if person.name.is_empty() { person.user_id.to_string() } else { one_line(&person.name, 64) }
}

pub(crate) fn names(people: &[Person]) -> String {
    people.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// After a change of family, each reader's search index and alarm follow it.
async fn refresh_readers(chat: &mut Chat, member: &Audience) -> Result<()> {
    for reader in families::readers(&mut chat.tx, member).await? {
        facts::reindex(&mut chat.tx, &reader, &chat.settings).await?;
        chat.tx.enqueue(&agenda::Alarm(reader.space())).await?;
    }
    Ok(())
}
