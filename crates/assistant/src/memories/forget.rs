//! `/forget`. Neither the request nor the preview is logged, or forgetting would leave a copy behind.

use agenda::mentions::Entry;
use db::Result;
use memory::{
    actions::{Object, Verb},
    facts::Fact,
    forgetting::{self, Target},
    one_line,
};
use messenger::outbox;
use people::{Whose, families};

use super::{browse, forget_agenda};
use crate::{
    chat::Chat,
    family,
    news::{self, Change, Pace, Thing},
    preferences,
    questions::{self, Pending},
    reply::{Reply, Trace},
    texts::Texts,
};

const MOST_SHOWN: usize = 10;

pub(crate) async fn preview(chat: &mut Chat, target: Target) -> Result<Reply> {
    let t = chat.texts();
    let Some(matches) = forgetting::find(&mut chat.tx, &chat.audience, &target).await? else {
        return Ok(Reply::new(t.forget_usage()).leaving(Trace::None));
    };
    let on_agenda = match target {
        Target::Fact(_) => Vec::new(),
        _ => forget_agenda::find(chat, matches.stems()).await?,
    };
    if matches.is_empty() && on_agenda.is_empty() {
        return chat.noting_closed(Reply::new(t.nothing_to_forget()).leaving(Trace::None)).await;
    }
    let facts = matches.facts.iter().map(|fact| browse::marked(chat, fact, 120));
    let preferences =
        matches.preferences.iter().map(|one| preferences::describe(chat, &one.entry, 120));
    let messages = matches.messages.iter().map(|(_, text)| one_line(text, 120));
    let mut lines = vec![t.shall_i_forget()];
    lines.extend(section(t, t.facts(), facts));
    lines.extend(section(t, t.preferences(), preferences));
    lines.extend(section(t, t.messages(), messages));
    lines.extend((matches.others > 0).then(|| format!("\n{}", t.also_mentioned(matches.others))));
    lines.push(format!("\n{}", t.what_else_goes()));

    let (pending, answers) = if on_agenda.is_empty() {
        (Pending::Forget(target, matches.newest()), vec![t.forget()])
    } else {
        lines.push(format!("\n{}", t.agenda_has_them_too()));
        for (heading, entries) in forget_agenda::sections(t, &on_agenda) {
            lines.extend(section(t, heading, entries));
        }
        let entries = on_agenda.iter().map(|mention| mention.entry).collect();
        let pending = Pending::ForgetOrDelete(target, matches.newest(), entries);
        (pending, vec![t.forget(), t.forget_and_delete()])
    };
    let question = questions::ask(chat, pending, lines.join("\n"), answers).await?;
    chat.noting_closed(question.leaving(Trace::None)).await
}

/// No lines at all for an empty one.
fn section(t: Texts, heading: String, entries: impl IntoIterator<Item = String>) -> Vec<String> {
    let all = Vec::from_iter(entries);
    let shown = all.iter().take(MOST_SHOWN).map(|line| format!("• {line}"));
    let heading = (!all.is_empty()).then(|| format!("\n{heading}"));
    heading.into_iter().chain(shown).chain(t.beyond(all.len(), MOST_SHOWN)).collect()
}

/// Turns of a chat come one at a time, so no checkpoint of another can exist while this one runs.
pub(crate) async fn forget(chat: &mut Chat, target: &Target, shown: [i64; 3]) -> Result<Reply> {
    forget_and_delete(chat, target, shown, &[]).await
}

/// The `entries` go first, so that what their deletion logs or keeps for Undo is forgotten with the rest.
pub(crate) async fn forget_and_delete(
    chat: &mut Chat,
    target: &Target,
    shown: [i64; 3],
    entries: &[Entry],
) -> Result<Reply> {
    let Some(matches) = forgetting::find(&mut chat.tx, &chat.audience, target).await? else {
        return Ok(Reply::new(chat.texts().nothing_to_forget()));
    };
    if matches.newest().iter().zip(shown).any(|(newest, shown)| *newest > shown) {
        return preview(chat, target.clone()).await;
    }
    let deleted = match target {
        Target::Fact(_) => 0,
        _ => forget_agenda::forget(chat, matches.stems(), entries).await?,
    };
    matches.erase(&mut chat.tx, &chat.audience, &chat.standing).await?;
    tell_authors(chat, &matches.facts).await?;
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
    let t = chat.texts();
    let counts =
        t.forgotten(matches.facts.len(), matches.messages.len(), matches.preferences.len());
    Ok(Reply::lines(
        [counts].into_iter().chain((deleted > 0).then(|| t.deleted_from_agenda(deleted))),
    ))
}

/// Tells each other member which of the family facts that they had given were `erased`.
pub(super) async fn tell_authors(chat: &mut Chat, erased: &[Fact]) -> Result<()> {
    let Some(doer) = chat.audience.speaker() else { return Ok(()) };
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let is_theirs = |fact: &&Fact| {
            fact.whose(&chat.audience) == Whose::Family && fact.was_said_by(other.id)
        };
        let theirs: Vec<_> = erased.iter().filter(is_theirs).collect();
        let Some(first) = theirs.first() else { continue };
        let change = Change {
            thing: Thing::Fact(first.id),
            formerly: None,
            before: Some(first.id.to_string()),
            after: None,
            rewrites: None,
            pace: Pace::AfterWait,
        };
        news::tell(chat, &[other], &change, |chat, _| {
            let (t, words) = (chat.texts(), theirs.iter().map(|fact| one_line(&fact.words, 300)));
            Reply::new(section(t, t.erased_by(family::name(&doer)), words).join("\n").trim_start())
        })
        .await?;
    }
    Ok(())
}
