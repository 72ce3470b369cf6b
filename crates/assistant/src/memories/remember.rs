//! `/remember`, and the announcement of facts that were noticed.

use db::Result;
use memory::{
    Words,
    actions::{Object, Verb},
    facts::{self, Claim, Fact, Learned},
    messages, one_line,
};
use sanitize::Clean;

use crate::{
    chat::Chat,
    input::Input,
    press::{OnFact, Press},
    reply::{Reply, Topic},
    suggestions,
};

/// With no words of its own, it keeps what it replies to or comes with.
pub(crate) async fn remember_typed(chat: &mut Chat, input: &Input, words: &str) -> Result<Reply> {
    if !words.is_empty()
        && !Words::of(words)
            .are("this|that|it|this message|это|его|это сообщение|пожалуйста|please")
    {
        suggestions::consider(chat, words).await?;
        return remember(chat, words).await;
    }
    let quoted = input.quoted.iter().map(|quoted| (Some(quoted.id), &quoted.text));
    let mut unlogged = Vec::new();
    let mut kept = 0;
    for (id, text) in quoted.chain(input.forwards.iter().map(|forward| (forward.id, &forward.text)))
    {
        match messages::keep(&mut chat.tx, &chat.audience, id.unwrap_or_default()).await? {
            Some(message) if chat.standing.chat_memory => {
                chat.did(Verb::Added, Object::Note, message.0, text).await?;
                kept += 1;
            }
            // The bot's own message, one that has expired, or any while memory is off.
            _ => unlogged.push(text.as_str()),
        }
    }
    match unlogged.join("\n").trim() {
        "" if kept == 0 => Ok(Reply::new(chat.texts().remember_usage())),
        "" => Ok(Reply::new(chat.texts().message_kept()).about(Topic::Talk)),
        text => remember(chat, text).await,
    }
}

pub(crate) async fn remember(chat: &mut Chat, words: &str) -> Result<Reply> {
    let t = chat.texts();
    if words.chars().count() > Fact::MAX_CHARS {
        return Ok(Reply::new(t.fact_too_long(Fact::MAX_CHARS)));
    }
    let claim = Claim::told(Clean::new(words), chat.sent_at, chat.logged);
    let reply = match learn(chat, &claim).await? {
        Learned::Again(fact) => Reply::new(t.already_known(&fact.words)),
        Learned::New { fact, replaced } => {
            let old = replaced.iter().map(|old| t.no_longer(one_line(&old.words, 200)));
            Reply::lines([t.remembered(&fact.words)].into_iter().chain(old))
                .row([(t.undo(), Press::Fact(fact.id, OnFact::Undo))])
        }
    };
    Ok(reply.about(Topic::Talk))
}

pub(super) async fn learn(chat: &mut Chat, claim: &Claim) -> Result<Learned> {
    let learned = facts::learn(&mut chat.tx, &chat.audience, &chat.standing, claim).await?;
    let (verb, fact) = match &learned {
        Learned::New { fact, .. } => (Verb::Added, fact),
        Learned::Again(fact) => (Verb::Changed, fact),
    };
    chat.did(verb, Object::Fact, fact.id.0, &fact.words).await?;
    facts::active(&mut chat.tx, &chat.audience, &chat.settings.facts).await?;
    Ok(learned)
}

/// Facts that were noticed together, each with its Undo.
pub(super) fn announcement(chat: &Chat, noticed: &[Fact]) -> Option<Reply> {
    let t = chat.texts();
    let undo = |fact: &Fact| {
        let label = if noticed.len() == 1 { t.undo() } else { t.undo_this(&fact.words) };
        [(label, Press::Fact(fact.id, OnFact::Undo))]
    };
    let mut reply = Reply::lines(noticed.iter().map(|fact| t.remembered(&fact.words)))
        .rows(noticed.iter().map(undo));
    reply.message.silent = true;
    (!noticed.is_empty()).then_some(reply)
}
