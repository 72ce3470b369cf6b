//! A linked group while someone else is in it, where the family's things can't be read or changed.

use db::Result;
use people::groups::Roll;

use crate::{
    chat::Chat,
    press::{OnEvent, Press},
    questions::{self, Pending},
    reply::{Reply, Topic},
};

impl Chat {
    /// Whether this is a linked group with its family out of reach.
    pub(crate) async fn is_closed(&mut self) -> Result<bool> {
        Ok(self.audience.family().is_none()
            && Roll::of(&mut self.tx, &self.audience).await?.is_some())
    }

    /// In a closed group, the answer to a request that needs the family.
    pub(crate) async fn closed_notice(&mut self) -> Result<Option<Reply>> {
        let notice = Reply::new(self.texts().family_matters_closed());
        Ok(self.is_closed().await?.then_some(notice))
    }

    /// `nothing` says that there is nothing, which a closed group can't know.
    pub(crate) async fn unless_closed(&mut self, nothing: Reply) -> Result<Reply> {
        Ok(self.closed_notice().await?.unwrap_or(nothing))
    }

    /// In a closed group, adds that `reply` concerns only what is the group's own.
    pub(crate) async fn noting_closed(&mut self, reply: Reply) -> Result<Reply> {
        let note = Reply::new(self.texts().only_the_groups_own());
        Ok(reply.then_maybe(self.is_closed().await?.then_some(note)))
    }
}

/// The notice, if the button is for something that is out of reach here for now.
pub(crate) async fn refuse_press(chat: &mut Chat, press: Press) -> Result<Option<Reply>> {
    let Some(notice) = chat.closed_notice().await? else { return Ok(None) };
    let pending = match press {
        Press::Answer(id, Some(_)) => {
            questions::get(chat, id).await?.map(|question| question.pending)
        }
        _ => None,
    };
    let (tx, group) = (&mut chat.tx, &chat.audience);
    let is_in_reach = match (press, pending) {
        (Press::Good(id, _), _) => {
            agenda::shopping::list(tx, group).await?.iter().any(|good| good.id == id)
        }
        (Press::Event(id, _), _) | (_, Some(Pending::MovedEvent(id, _))) => {
            agenda::events::get(tx, group, id).await?.is_some()
        }
        (Press::Fact(id, _), _) => memory::facts::get(tx, group, id).await?.is_some(),
        (Press::CallOffErrand(_), _)
        | (
            _,
            Some(
                Pending::Goods(_)
                | Pending::AddedGoods(_)
                | Pending::OwnPurchase(..)
                | Pending::Whom(_),
            ),
        ) => false,
        (_, Some(Pending::DeletedEvent(event))) => event.is_readable_by(group),
        _ => true,
    };
    Ok((!is_in_reach).then_some(notice))
}

/// The notice, if a correction such as "no, at 8" is about something that is out of reach here for now.
pub(crate) async fn refuse_correction(
    chat: &mut Chat,
    topic: Topic,
    text: &str,
) -> Result<Option<Reply>> {
    let press = match topic {
        _ if !when::is_correction(text) && !when::is_cancellation(text) => return Ok(None),
        Topic::Event(id) => Press::Event(id, OnEvent::Move),
        Topic::Errand(id) => Press::CallOffErrand(id),
        _ => return Ok(None),
    };
    refuse_press(chat, press).await
}
