//! A calendar's link or file in a message, and the person's own calendar as a file.

use actions::{Action, CalendarAction, CalendarFile, Session};
use db::Result;
use messenger::outbox::Attachment;

use super::act;
use crate::{input::Input, reply::Reply};

/// The error says why the file can't be read.
pub(crate) async fn file(
    session: &mut Session,
    file: std::result::Result<CalendarFile, String>,
) -> Result<Reply> {
    match file {
        Ok(file) => act(session, Action::Calendar(CalendarAction::Preview(file))).await,
        Err(cause) => Ok(Reply::new(cause)),
    }
}

/// The offer to subscribe, if the message has a calendar's link.
pub(super) fn offer(input: &Input) -> Option<Action> {
    input.calendar_link.clone().map(|link| Action::Calendar(CalendarAction::Offer(link.secret())))
}

pub(super) async fn export(session: &mut Session) -> Result<Reply> {
    let (tx, chat) = session.parts();
    let mut reply = Reply::new(chat.texts().calendar_as_file());
    let content = archive::calendar(tx, chat.audience()).await?;
    reply.message.attachment =
        Some(Attachment { name: format!("calendar-{}.ics", chat.today()), content });
    Ok(reply)
}
