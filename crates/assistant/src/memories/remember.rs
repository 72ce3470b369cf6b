//! `/remember`, routines that rules understand, and the line that shows each save.

use db::Result;
use memory::{
    Words,
    actions::{Object, Verb},
    facts::{
        self, Claim, Fact, Learned,
        sharing::{self, Message},
    },
    messages, one_line,
};
use people::{Whose, families};
use sanitize::Clean;

use crate::{
    chat::Chat,
    input::Input,
    news,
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
        return remember(chat, words, &input.text).await;
    }
    let quoted = input.quoted.iter().map(|quoted| (Some(quoted.id), &quoted.text));
    let mut unlogged = Vec::new();
    let mut kept = 0;
    for (id, text) in quoted.chain(input.forwards.iter().map(|forward| (forward.id, &forward.text)))
    {
        if text.states_only_secrets() {
            unlogged.push(text.as_str());
            continue;
        }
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
        text => remember(chat, text, &input.text).await,
    }
}

/// `message` is what the person said. Words that are not from it stay personal.
pub(crate) async fn remember(chat: &mut Chat, words: &str, message: &str) -> Result<Reply> {
    let (t, words) = (chat.texts(), sharing::after_request_to_share(words).unwrap_or(words));
    if words.chars().count() > Fact::MAX_CHARS {
        return Ok(Reply::new(t.fact_too_long(Fact::MAX_CHARS)));
    }
    if Clean::new(words).states_only_secrets() {
        return Ok(Reply::new(t.only_a_secret()));
    }
    let reply = match learn_told(chat, words, message).await? {
        Learned::Again(fact) => Reply::new(t.already_known(&fact.words)),
        Learned::New { fact, replaced } => {
            let made = Topic::Fact(fact.id);
            let saved = announcement(chat, &[(fact, replaced)]).await?.unwrap_or_default();
            saved.about(Topic::Talk).made(made)
        }
    };
    chat.noting_closed(reply.about(Topic::Talk)).await
}

/// `None` unless the message does nothing but state routines, and memory is on.
pub(crate) async fn routines_stated(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let sentences = facts::stated_routines(text);
    if sentences.is_empty() || !chat.standing.chat_memory {
        return Ok(None);
    }
    let mut saved = Vec::new();
    for sentence in sentences {
        saved.push(learn_told(chat, sentence, text).await?);
    }
    let shown = noticed(chat, saved).await?;
    let shown = shown.unwrap_or_else(|| Reply::new(chat.texts().noted()));
    chat.noting_closed(shown.about(Topic::Talk)).await.map(Some)
}

async fn learn_told(chat: &mut Chat, words: &str, message: &str) -> Result<Learned> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let message = Message { text: message, others: &others, in_group: chat.audience.is_group() };
    let whose = sharing::fact(words, message).whose();
    let claim =
        Claim::told(Clean::new(words), &chat.audience, chat.moment(), chat.logged).kept_in(whose);
    learn(chat, &claim).await
}

pub(crate) async fn learn(chat: &mut Chat, claim: &Claim) -> Result<Learned> {
    let learned = facts::learn(
        &mut chat.tx,
        &chat.audience,
        &chat.settings,
        &claim.clone().in_standing(&chat.standing),
    )
    .await?;
    let (verb, fact) = match &learned {
        Learned::New { fact, .. } => (Verb::Added, fact),
        Learned::Again(fact) => (Verb::Changed, fact),
    };
    chat.did(verb, Object::Fact, fact.id.0, &fact.words).await?;
    facts::active(&mut chat.tx, &chat.audience, &chat.settings.facts).await?;
    Ok(learned)
}

/// What was saved unasked. `memory_notices` hides only what the family can't see.
pub(super) async fn noticed(chat: &mut Chat, learned: Vec<Learned>) -> Result<Option<Reply>> {
    let new = learned.into_iter().filter_map(|learned| match learned {
        Learned::New { fact, replaced } => Some((fact, replaced)),
        Learned::Again(_) => None,
    });
    let is_shown = |fact: &Fact| {
        chat.standing.memory_notices
            || chat.audience.is_group()
            || fact.whose(&chat.audience) == Whose::Family
    };
    let shown: Vec<_> = new.filter(|(fact, _)| is_shown(fact)).collect();
    announcement(chat, &shown).await
}

/// A line for each fact and for each that it replaced, with buttons to undo it or move it.
pub(super) async fn announcement(
    chat: &mut Chat,
    saved: &[(Fact, Vec<Fact>)],
) -> Result<Option<Reply>> {
    let is_any_shared = saved.iter().any(|(fact, _)| fact.whose(&chat.audience) == Whose::Family);
    let seen_by = if is_any_shared { news::seen_by(chat).await? } else { None };
    let (t, chat) = (chat.texts(), &*chat);
    let lines = saved.iter().flat_map(|(fact, replaced)| {
        let whose = fact.whose(&chat.audience);
        let line = match whose {
            Whose::Family => t.saved_for_family(&fact.words),
            Whose::Own if chat.audience.is_group() => t.saved_for_group(&fact.words),
            Whose::Own => t.saved_personal(&fact.words),
        };
        [line]
            .into_iter()
            .chain(seen_by.clone().filter(|_| whose == Whose::Family))
            .chain(replaced.iter().map(move |old| t.no_longer(one_line(&old.words, 200))))
    });
    let buttons = saved.iter().map(|(fact, _)| {
        let undo = if saved.len() == 1 { t.undo() } else { t.undo_this(&fact.words) };
        [(undo, Press::Fact(fact.id, OnFact::Undo))].into_iter().chain(move_button(chat, fact))
    });
    Ok((!saved.is_empty()).then(|| Reply::lines(lines).rows(buttons)))
}

pub(super) fn move_button(chat: &Chat, fact: &Fact) -> Option<(String, Press)> {
    let t = chat.texts();
    let (label, whose) = match fact.whose(&chat.audience) {
        Whose::Own => (t.share_with_family(), Whose::Family),
        Whose::Family => (t.make_personal(), Whose::Own),
    };
    let is_movable =
        !chat.audience.is_group() && fact.is_by(&chat.audience) && fact.valid_until.is_none();
    is_movable.then_some((label, Press::Fact(fact.id, OnFact::Keep(whose))))
}
