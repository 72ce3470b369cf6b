//! `/people`: who can use the bot. Only an owner may ask.

use actions::{Session, describe};
use db::Result;
use memory::one_line;
use people::Audience;

use crate::{press::Press, reply::Reply};

/// Telegram allows 100 buttons.
const MAX_BUTTONS: usize = 90;
const MAX_NAME_CHARS: usize = 64;

pub(super) async fn list(session: &mut Session) -> Result<Reply> {
    let t = session.texts();
    if !session.audience().is_owner() {
        return Ok(Reply::new(t.owners_only()));
    }
    let everyone = Audience::everyone(session.tx()).await?;
    // An id is shown only where the name doesn't tell a person from the others.
    let user = |person: &Audience| {
        let namesakes = everyone.iter().filter(|other| other.name() == person.name()).count();
        match person.name().is_empty() || namesakes > 1 {
            true => describe::user(person),
            false => one_line(person.name(), MAX_NAME_CHARS),
        }
    };
    let line = |person: &Audience| {
        format!("• {}", if person.is_owner() { t.owner(user(person)) } else { user(person) })
    };
    let guests = everyone.iter().rev().filter(|person| !person.is_owner()).take(MAX_BUTTONS);
    let buttons =
        guests.map(|guest| [(t.remove_person(user(guest)), Press::Remove(guest.chat_id()))]);
    Ok(Reply::lines([t.people()].into_iter().chain(everyone.iter().map(line))).rows(buttons))
}
