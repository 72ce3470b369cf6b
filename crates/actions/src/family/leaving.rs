//! Leaving a family, with a copy of what one gave it.

use agenda::{events, subscriptions};
use db::Result;
use memory::{
    action_log::{Object, Verb},
    facts,
};
use people::{Audience, Whose, families};

use super::lists;
use crate::{
    Change, Chat, FamilyChange, News, Outcome, Refusal, Session, copies, couples, describe, news,
};

/// The `leaver` is the session's own person, or one whom an owner removes.
pub(super) async fn leave(session: &mut Session, leaver: &Chat) -> Result<Outcome> {
    let rest = families::others(&mut session.tx, &leaver.audience).await?;
    let (Some(who), false) = (leaver.audience.speaker(), rest.is_empty()) else {
        return Ok(Refusal::NobodyToLeave.into());
    };
    news::withdraw_on_leaving(session, leaver).await?;
    copies::on_leaving(session, leaver).await?;
    couples::dissolve(session, leaver).await?;
    let (tx, before) = (&mut session.tx, &leaver.audience);
    let own_lists = lists::given_by(tx, before).await?;
    for calendar in subscriptions::shared_by(tx, before).await? {
        subscriptions::keep_in(tx, before, calendar.id, Whose::Own).await?;
    }
    let alone = families::leave(tx, before).await?;
    facts::carry_over(tx, before, &alone, &session.services.settings, false).await?;
    events::carry_over(tx, before, &alone, false).await?;
    lists::copy(tx, &alone, Whose::Family, &own_lists).await?;
    leaver.log(tx, Verb::Deleted, Object::Family, 0, &describe::name(&who)).await?;
    refresh_readers(session, &alone).await?;
    session.reload().await?;
    for other in &rest {
        let chat = session.chat_of(other).await?;
        news::send(session, &chat, &News::Left(&who)).await?;
    }
    Ok(Change::Family(FamilyChange::Left).into())
}

/// After a change of family, each reader's search index and alarm follow it.
pub(super) async fn refresh_readers(session: &mut Session, member: &Audience) -> Result<()> {
    for reader in families::readers(&mut session.tx, member).await? {
        facts::reindex(&mut session.tx, &reader, &session.services.settings).await?;
        session.tx.enqueue(&agenda::Alarm(reader.space())).await?;
    }
    Ok(())
}
