//! What answers a question that no rule of its own reads: memory, the agenda and the lists.

use agenda::{goods, lists};
use db::Result;
use intent::Sort;
use memory::{
    answering::{self, Answer, Asked},
    facts::{FactId, household::Dependant},
};
use sanitize::Clean;

use crate::{Matches, Outcome, Session, Shown, described, find, relatives};

const MAX_MATCHES: usize = 5;
const SORTS: &[Sort] = &[Sort::Event, Sort::Reminder, Sort::Item];

/// `words` are the question's telling words, which a thing on the agenda or a list must have.
pub(crate) async fn matches(session: &mut Session, words: &Clean) -> Result<Outcome> {
    let answer = from_memory(session, words).await?;
    let mut named = find::things(session, words, SORTS, false).await?;
    // Of two words, one will do: "the call to the bank" for "ring the bank".
    if let ([], [first, second]) = (&named[..], &Vec::from_iter(words.split_whitespace())[..])
        && answer.memories.is_empty()
        && !answer.is_for_memory_alone
    {
        named = find::things(session, second, SORTS, false).await?;
        if named.is_empty() {
            named = find::things(session, first, SORTS, false).await?;
        }
    }
    let cards = described::cards(session, &named, MAX_MATCHES).await?;
    let things = cards.into_iter().map(|(_, shown)| shown).collect();
    let (tx, chat) = session.parts();
    let (all_lists, all_goods) =
        (lists::all(tx, &chat.audience).await?, goods::all(tx, &chat.audience).await?);
    let entries = all_goods.into_iter().filter(|good| find::is_name_of(words, &good.name));
    let entries = entries.filter_map(|good| {
        Some((all_lists.iter().find(|list| list.id == good.named_list)?.clone(), good))
    });
    Ok(Shown::Matches(Matches { things, entries: entries.take(MAX_MATCHES).collect(), answer })
        .into())
}

/// Memory is asked in the person's own words, whose "where" and "my" narrow the answer.
pub(crate) async fn from_memory(session: &mut Session, words: &Clean) -> Result<Answer> {
    let said = session.source.clause.as_ref().unwrap_or(&session.source.words);
    let words = if said.is_empty() { words } else { said }.clone();
    let (people, before) = (people(session).await?, session.source.logged);
    let (tx, chat) = session.parts();
    answering::answer(
        tx,
        &chat.audience,
        &chat.prefs,
        Asked { words: &words, before, people: &people },
    )
    .await
}

pub(crate) async fn history(session: &mut Session, id: FactId) -> Result<Outcome> {
    let answer = answering::history(&mut session.tx, &session.chat.audience, id).await?;
    Ok(Shown::Matches(Matches::of(answer)).into())
}

/// Dependants, and the members whose relation to the speaker is known.
async fn people(session: &mut Session) -> Result<Vec<Dependant>> {
    let Some(family) = relatives::load_family(session).await? else { return Ok(Vec::new()) };
    let related = family.relations.iter().filter_map(|(kin, id)| {
        let member = family.others.iter().find(|other| Some(other.id) == *id)?;
        Some(Dependant { name: member.name.clone(), kin: *kin })
    });
    Ok(related.chain(family.dependants.iter().cloned()).collect())
}
