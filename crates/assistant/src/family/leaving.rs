//! Leaving a family, with a copy of what one gave it.

use agenda::{events, shopping};
use db::Result;
use memory::{
    actions::{Object, Verb},
    facts,
};
use people::{admission, families};

use super::{name, refresh_readers};
use crate::{
    Assistant,
    chat::Chat,
    news,
    press::{OnFamily, Press},
    reply::Reply,
};

pub(super) async fn confirm(chat: &mut Chat) -> Result<Reply> {
    let t = chat.texts();
    if families::others(&mut chat.tx, &chat.audience).await?.is_empty() {
        return Ok(Reply::new(t.nobody_to_leave()));
    }
    Ok(Reply::new(t.really_leave())
        .row([(t.leave_family(), Press::Family(OnFamily::Leave)), (t.stay(), Press::Keep)]))
}

pub(crate) async fn leave(chat: &mut Chat) -> Result<Reply> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let (Some(me), false) = (chat.audience.speaker(), others.is_empty()) else {
        return Ok(Reply::new(chat.texts().nobody_to_leave()));
    };
    news::withdraw_on_leaving(chat).await?;
    let alone = families::leave(&mut chat.tx, &chat.audience).await?;
    facts::carry_over(&mut chat.tx, &chat.audience, &alone, &chat.settings, false).await?;
    events::carry_over(&mut chat.tx, &chat.audience, &alone, false).await?;
    for good in shopping::list(&mut chat.tx, &chat.audience).await? {
        if good.author_id == Some(me.id) && !good.is_bought {
            shopping::add(&mut chat.tx, &alone, &good.name).await?;
        }
    }
    refresh_readers(chat, &alone).await?;
    chat.reload().await?;
    for other in &others {
        let home = chat.visit(other).await?;
        chat.mention(Reply::new(chat.texts().has_left(name(&me), families::public_id(&others))))
            .await?;
        chat.come_back(home);
    }
    chat.did(Verb::Deleted, Object::Family, 0, &name(&me)).await?;
    Ok(Reply::new(chat.texts().you_left(families::public_id(&[me]))))
}

impl Assistant {
    /// Shuts out those whom the settings no longer name, and takes them out of their families.
    pub async fn dismiss_unlisted(&self) -> Result<()> {
        let (access, mut tx) = (&self.settings.access, self.db.begin().await?);
        admission::dismiss_unlisted(&mut tx, &access.owners, &access.allowed).await?;
        let members = families::shut_out_members(&mut tx).await?;
        tx.commit().await?;
        for member in members {
            let mut chat = Chat::open(self, member).await?;
            leave(&mut chat).await?;
            chat.tx.commit().await?;
        }
        Ok(())
    }
}
