//! Turns in a group, where family memory is open only while nobody else is there.

use db::Result;
use memory::{
    Words,
    actions::{Object, Verb},
    preferences::{Known, Standing},
};
use messenger::outbox;
use people::{
    Audience, SpaceId,
    groups::{self, Roll},
};

use crate::{
    Assistant,
    chat::Chat,
    preferences,
    press::{OnFamily, Press},
    reply::Reply,
};

impl Assistant {
    /// The group's circle, if Telegram says just now that the family is alone there. Any doubt is a no.
    pub(crate) async fn circle_now(&self, group: &Audience, roll: &Roll) -> Option<SpaceId> {
        match self.telegram.as_ref()?.headcount(group.chat_id(), &roll.users()).await {
            Ok(count) => roll.circle_if_alone(&count),
            Err(error) => {
                tracing::warn!(space = %group.space(), "family memory is off in a group that can't be counted: {error}");
                None
            }
        }
    }

    /// Whether something drawn from this history may be said in its chat now.
    pub(crate) async fn is_still_private(&self, audience: &Audience) -> Result<bool> {
        if !audience.is_group() || audience.history() == audience.space() {
            return Ok(true);
        }
        let roll = Roll::of(&mut self.db.begin().await?, audience).await?;
        let Some(roll) = roll else { return Ok(false) };
        Ok(self.circle_now(audience, &roll).await == Some(audience.history()))
    }
}

/// In a group, most buttons are for the one whom their message answered.
pub(crate) async fn may_press(chat: &mut Chat, message_id: i32, press: Press) -> Result<bool> {
    if !chat.audience.is_group() || press.is_anyones() {
        return Ok(true);
    }
    let shown = outbox::shown(&mut chat.tx, &chat.audience, message_id).await?;
    Ok(shown.is_some_and(|shown| {
        shown.addressee.is_none_or(|person| Some(person) == chat.audience.speaker_id())
            && shown.buttons.contains(&press.data())
    }))
}

/// The group takes the zone of whoever brings the bot in.
pub(crate) async fn greet(chat: &mut Chat) -> Result<Reply> {
    let mut saved = None;
    if let Some(speaker) = chat.audience.speaker().filter(|_| !chat.standing.zone_is_chosen) {
        let private = Audience::of(&mut chat.tx, speaker.chat).await?;
        let theirs = Standing::of(&mut chat.tx, &private, &chat.settings).await?;
        if theirs.zone_is_chosen {
            saved = Some(
                preferences::set_known(chat, Known::Timezone, &theirs.zone.to_string()).await?,
            );
        }
    }
    Ok(Reply::new(chat.texts().hello_group(chat.standing.zone))
        .then_maybe(saved.filter(Reply::has_buttons)))
}

pub(crate) async fn family_typed(chat: &mut Chat, arguments: &str) -> Result<Reply> {
    let (t, words) = (chat.texts(), Words::of(arguments));
    if words.are("link|on|привязать|связать") || words.are("unlink|off|отвязать")
    {
        return set_link(chat, words.are("link|on|привязать|связать")).await;
    }
    let is_linked = Roll::of(&mut chat.tx, &chat.audience).await?.is_some();
    let text = match (is_linked, chat.audience.family()) {
        (false, _) => t.group_not_linked(),
        (true, None) => t.group_has_others(),
        (true, Some(_)) => t.group_is_family(),
    };
    let label = if is_linked { t.unlink_group() } else { t.link_group() };
    Ok(Reply::new(text).row([(label, Press::Family(OnFamily::Link(!is_linked)))]))
}

pub(crate) async fn set_link(chat: &mut Chat, is_linked: bool) -> Result<Reply> {
    let t = chat.texts();
    let is_done = match is_linked {
        true => groups::link(&mut chat.tx, &chat.audience).await?,
        false => groups::unlink(&mut chat.tx, &chat.audience).await?,
    };
    if !is_done {
        return Ok(Reply::new(t.group_is_another_familys()));
    }
    if let Some(roll) = Roll::of(&mut chat.tx, &chat.audience).await? {
        let circle = Audience::lock(&mut chat.tx, roll.circle_unchecked()).await?;
        memory::facts::reindex(&mut chat.tx, &circle, &chat.settings).await?;
        memory::preferences::spread_zone(&mut chat.tx, &circle, &chat.settings).await?;
    }
    chat.did(Verb::Changed, Object::Family, 0, "").await?;
    Ok(Reply::new(if is_linked { t.group_linked() } else { t.group_unlinked() }))
}
