//! `/forget`. Neither the request nor the preview is logged, or forgetting would leave a copy behind.

use db::Result;
use memory::{
    actions::{Object, Verb},
    forgetting::{self, Target},
    one_line,
};
use messenger::outbox;

use super::browse;
use crate::{
    chat::Chat,
    preferences,
    questions::{self, Pending},
    reply::{Reply, Trace},
};

const MOST_SHOWN: usize = 10;

pub(crate) async fn preview(chat: &mut Chat, target: Target) -> Result<Reply> {
    let t = chat.texts();
    let reply = match forgetting::find(&mut chat.tx, &chat.audience, &target).await? {
        None => Reply::new(t.forget_usage()),
        Some(matches) if matches.is_empty() => Reply::new(t.nothing_to_forget()),
        Some(matches) => {
            let mut lines = vec![t.shall_i_forget()];
            let sections = [
                (
                    t.facts(),
                    matches
                        .facts
                        .iter()
                        .map(|fact| browse::marked(chat, fact, 120))
                        .collect::<Vec<_>>(),
                ),
                (
                    t.preferences(),
                    matches
                        .preferences
                        .iter()
                        .map(|one| preferences::describe(chat, &one.entry, 120))
                        .collect(),
                ),
                (
                    t.messages(),
                    matches.messages.iter().map(|(_, text)| one_line(text, 120)).collect(),
                ),
            ];
            for (heading, all) in sections.into_iter().filter(|(_, all)| !all.is_empty()) {
                lines.push(format!("\n{heading}"));
                lines.extend(all.iter().take(MOST_SHOWN).map(|line| format!("• {line}")));
                lines.extend(t.beyond(all.len(), MOST_SHOWN));
            }
            lines.extend(
                (matches.others > 0).then(|| format!("\n{}", t.also_mentioned(matches.others))),
            );
            lines.push(format!("\n{}", t.what_else_goes()));
            questions::ask(
                chat,
                Pending::Forget(target, matches.newest()),
                lines.join("\n"),
                vec![t.forget()],
            )
            .await?
        }
    };
    Ok(reply.leaving(Trace::None))
}

/// Turns of a chat come one at a time, so no checkpoint of another can exist while this one runs.
pub(crate) async fn forget(chat: &mut Chat, target: &Target, shown: [i64; 3]) -> Result<Reply> {
    let Some(matches) = forgetting::find(&mut chat.tx, &chat.audience, target).await? else {
        return Ok(Reply::new(chat.texts().nothing_to_forget()));
    };
    if matches.newest().iter().zip(shown).any(|(newest, shown)| *newest > shown) {
        return preview(chat, target.clone()).await;
    }
    matches.erase(&mut chat.tx, &chat.audience, &chat.standing).await?;
    outbox::withdraw_mentioning(&mut chat.tx, &chat.audience, matches.stems()).await?;
    questions::drop_mentioning(chat, matches.stems()).await?;
    chat.tx
        .drop_jobs_mentioning::<sync::Notice>(
            &format!("{}:", chat.audience.space()),
            matches.stems(),
        )
        .await?;
    chat.reload_standing().await?;
    for preference in &matches.preferences {
        chat.did(Verb::Deleted, Object::Preference, preference.id.0, "").await?;
    }
    chat.did(Verb::Deleted, Object::Memories, 0, "").await?;
    Ok(Reply::new(chat.texts().forgotten(
        matches.facts.len(),
        matches.messages.len(),
        matches.preferences.len(),
    )))
}
