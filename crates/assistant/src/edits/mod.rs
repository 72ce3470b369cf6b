//! An edited message changes what it made, or is told that nothing changed.

mod made;
mod things;

use db::Result;
use memory::{messages, preferences};
use messenger::{Incoming, outbox};
use sanitize::Clean;

use self::made::Made;
use crate::{
    chat::Chat,
    command::Command,
    input::{Input, labelled},
    reply::{Reply, Topic},
    rewording::Edit,
    routes, voice,
};

/// What is known of a message when its edit comes.
struct Past {
    id: i32,
    /// Its words, if the log has them.
    text: Option<Clean>,
    /// What its answers were about, latest first.
    topics: Vec<Topic>,
    made: Vec<Made>,
    /// Something was made, changed or asked on its word.
    has_acted: bool,
    /// Telegram also reports edits that change no word, such as a reaction.
    is_changed: bool,
}

impl Past {
    /// Also puts the new words in the log.
    async fn replace(chat: &mut Chat, id: i32, message: &Incoming) -> Result<Self> {
        let (tx, audience) = (&mut chat.tx, &chat.audience);
        let logged =
            messages::sent_as(tx, audience, id).await?.filter(|_| chat.standing.chat_memory);
        let answers = outbox::topics_answering(tx, audience, id).await?;
        let topics: Vec<_> = answers.iter().flat_map(|tags| Topic::all_of(tags)).collect();
        let new = labelled(&message.text, message.media.as_ref());
        messages::amend(tx, audience, &chat.standing, id, &new).await?;
        let is_changed = match &logged {
            Some(logged) => logged.text != new,
            None => {
                let last = topics.iter().find(|topic| matches!(topic, Topic::Wording(_)));
                last != Some(&Topic::wording(&message.text))
            }
        };
        chat.logged = logged.as_ref().map(|logged| logged.id);
        let (made, has_taught) = Made::all(chat, &topics).await?;
        let label = new.strip_suffix(message.text.as_str()).unwrap_or_default();
        let text = logged
            .map(|logged| Clean::new(logged.text.strip_prefix(label).unwrap_or(&logged.text)));
        let has_acted = has_taught || topics.iter().any(|topic| topic.is_an_effect());
        Ok(Self { id, text, topics, made, has_acted, is_changed })
    }
}

/// The answer to an edit. `None` if it changes no word, or the message had done nothing.
pub(crate) async fn follow(chat: &mut Chat, message: Incoming) -> Result<Option<Reply>> {
    // A recording's caption was never the request.
    let (Some(id), false) = (message.id, voice::is_speech(&message)) else { return Ok(None) };
    let (text, is_own) =
        (labelled(&message.text, message.media.as_ref()), message.forwarded_from.is_none());
    // An edit that changes nothing must not bring an old value back.
    let sets_anew = matches!(
        Command::either_way(&text),
        Some((Command::Set | Command::Unset | Command::Zone, _))
    ) && is_own
        && !preferences::was_asked(&mut chat.tx, &chat.audience, id, &text).await?;
    let past = Past::replace(chat, id, &message).await?;
    let Some(input) = Input::new(vec![message]) else { return Ok(None) };
    (chat.sent_at, chat.answering) = (input.sent_at, input.id);

    let mut reply = None;
    if sets_anew {
        reply = routes::message(chat, &input).await?;
    } else if past.is_changed && is_own {
        let edit = Edit { old: past.text.as_deref(), new: &input.text };
        reply = things::follow(chat, &past, &input, edit).await?;
    }
    if reply.is_none() && past.is_changed && past.has_acted {
        let notice = made::left_as_they_were(chat, &past.made);
        reply = Some(notice.then_maybe(chat.closed_notice().await?));
    }
    let preface = input.preface(chat.texts());
    Ok(match reply {
        Some(reply) => Some(preface.then(reply).answering_words(chat, &input.text)),
        None => input.masked.then_some(preface),
    })
}

/// In a group, an edit that is not addressed to the bot. No headcount was made, so the answer names nothing.
pub(crate) async fn overhear(chat: &mut Chat, message: Incoming) -> Result<Option<Reply>> {
    let Some(id) = message.id else { return Ok(None) };
    let past = Past::replace(chat, id, &message).await?;
    chat.answering = message.id;
    let notice = Reply::new(chat.texts().edit_not_followed()).answering_words(chat, &message.text);
    Ok((past.is_changed && past.has_acted).then_some(notice))
}
