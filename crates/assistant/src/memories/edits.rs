//! A fact follows the edit of the message that told it.

use db::Result;
use memory::facts::{
    Fact,
    sharing::{self, Message, Verdict},
};
use people::{Whose, families};
use sanitize::Clean;

use super::{act, correct, remember};
use crate::{chat::Chat, press::OnFact, reply::Reply, rewording::Edit};

/// A personal fact stays personal. A shared one stays shared only if its new words would have been.
/// `None` if nothing changes.
pub(crate) async fn restate(
    chat: &mut Chat,
    fact: &Fact,
    words: &str,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let words = sharing::after_request_to_share(words).unwrap_or(words);
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let message = Message { text: edit.new, others: &others, in_group: chat.audience.is_group() };
    let stays = fact.whose(&chat.audience) == Whose::Own
        || edit.is_numeric()
        || sharing::fact(words, message) == Verdict::Shared;
    // `correct` says why such words can't be stored, and leaves the fact as it is.
    let is_refused =
        words.chars().count() > Fact::MAX_CHARS || Clean::new(words).states_only_secrets();
    if stays && fact.words == words {
        return Ok(None);
    }
    if stays || is_refused {
        return correct(chat, fact.id, words).await.map(Some);
    }
    act(chat, fact.id, OnFact::Undo).await?;
    let withdrawn = Reply::new(chat.texts().no_longer_shared(&fact.words));
    Ok(Some(remember(chat, words, edit.new).await?.then(withdrawn)))
}
