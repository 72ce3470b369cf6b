//! Passes a person's words on to other members.

use db::Result;
use people::SpaceId;
use sanitize::Clean;

use crate::{
    Change, News, Outcome, Recipient, Refusal, Session,
    news::{self, About},
    reversal::Reversal,
};

pub(crate) async fn send(session: &mut Session, to: &[SpaceId], words: Clean) -> Result<Outcome> {
    let mut members = session.others().await?;
    members.retain(|member| to.contains(&member.id));
    let (Some(by), false) = (session.audience.speaker(), members.is_empty()) else {
        return Ok(Refusal::NoLongerFamily.into());
    };
    let mut recipients = Vec::new();
    for person in members {
        let chat = session.chat_of(&person).await?;
        let is_reachable = chat.audience.is_reachable();
        if is_reachable {
            news::send_about(
                session,
                &chat,
                About::Message,
                &News::Message { words: &words, by: &by },
            )
            .await?;
        }
        let held_until = Some(chat.outside_quiet_hours(chat.now())).filter(|at| *at > chat.now());
        recipients.push(Recipient { person, is_reachable, held_until });
    }
    session.on_undo(Reversal::PassedOn);
    Ok(Change::PassedOn(words, recipients).into())
}
