//! An errand follows the edit of the message that asked for it.

use agenda::{
    errands::ErrandId,
    occurrences,
    reminders::{self, Reminder},
};
use db::Result;
use memory::actions::{Object, Verb};
use sanitize::Clean;

use super::{call_off_errand, errands, requested, requested_for_others};
use crate::{chat::Chat, input::Input, reply::Reply, rewording::Edit};

/// Its words, for the one who asked. `None` if it is gone.
pub(crate) async fn subject(chat: &mut Chat, id: ErrandId) -> Result<Option<Clean>> {
    Ok(errands::own_copies(chat, id).await?.into_iter().next().map(|copy| copy.reminder.subject))
}

/// New numbers in its words are changed in place. Anything else is asked for afresh, since the edit
/// may name another reader, or none. `None` if it has come already, or the rules can't read it.
pub(crate) async fn follow_edit(
    chat: &mut Chat,
    id: ErrandId,
    input: &Input,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let Some(old) = subject(chat, id).await? else { return Ok(None) };
    if let Some(words) = edit.retitle(&old).filter(|_| edit.is_numeric()) {
        return reword(chat, id, &words).await.map(Some);
    }
    if has_come(chat, id).await? {
        return Ok(None);
    }
    let anew = match requested_for_others(chat, input).await? {
        None => requested(chat, input).await?,
        errand => errand,
    };
    // A refusal, such as for a time that has passed, leaves the old one standing.
    let Some(anew) = anew.filter(|reply| !reply.message.about.is_empty()) else { return Ok(None) };
    Ok(Some(anew.then(call_off_errand(chat, id).await?)))
}

/// Puts the words in every copy, also over a reader's own rewording: they may be a dose.
pub(crate) async fn reword(chat: &mut Chat, id: ErrandId, words: &Clean) -> Result<Reply> {
    let (t, old) = (chat.texts(), subject(chat, id).await?);
    for copy in errands::own_copies(chat, id).await? {
        agenda::errands::reword(&mut chat.tx, id, words).await?;
        let new = Reminder { subject: words.clone(), ..copy.reminder };
        let home = chat.visit(&copy.reader).await?;
        reminders::save(&mut chat.tx, &chat.audience, &new).await?;
        chat.did(Verb::Changed, Object::Reminder, new.id.0, words).await?;
        chat.come_back(home);
    }
    let warning = has_come(chat, id).await?.then(|| t.errand_has_come());
    let remarks = old.map(|old| t.was(old)).into_iter().chain(warning);
    Ok(errands::confirmation(chat, id).await?.then(Reply::lines(remarks)))
}

async fn has_come(chat: &mut Chat, id: ErrandId) -> Result<bool> {
    let mut has_come = false;
    for copy in errands::own_copies(chat, id).await? {
        let home = chat.visit(&copy.reader).await?;
        has_come |= occurrences::last_that_came(&mut chat.tx, &chat.audience, copy.reminder.id)
            .await?
            .is_some();
        chat.come_back(home);
    }
    Ok(has_come)
}
