//! Listing, adding, correcting and forgetting facts.

use actions::{Action, Change, FactAction, MemoryAction, MemoryChange, Outcome, Refusal};
use axum::http::StatusCode;
use memory::{
    facts::{self, Fact, FactId, Filter, Kind},
    forgetting::Target,
};
use people::{Audience, Whose};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Done, OfUser};
use crate::{
    caller::Visit,
    endpoint::Call,
    error::{Error, Result},
    fields::{Count, Flag, Id, Phrase, Time},
};

const USUAL_PAGE: u32 = 100;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Listing {
    user_id: Id,
    /// True lists what has faded or been replaced, in place of what is active.
    archive: Option<Flag>,
    offset: Option<Count<0, 1_000_000>>,
    /// 100 by default.
    limit: Option<Count<1, 1000>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wording {
    user_id: Id,
    /// One statement, in which "I" is the user.
    text: Phrase<{ Fact::MAX_CHARS }>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Page {
    facts: Vec<FullFact>,
    /// On all pages.
    total: i64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct FullFact {
    id: i64,
    text: String,
    /// Health, family, home, work, taste, plan or other, in lower case.
    #[schemars(with = "String")]
    kind: Kind,
    /// From 0 to 1.
    significance: f32,
    /// Never fades.
    pinned: bool,
    /// Has faded, and is found only by search.
    archived: bool,
    /// In the family's memory.
    shared: bool,
    /// Who said it, if a member of the user's family did.
    author: Option<String>,
    valid_from: Time,
    /// Set once a newer fact has replaced it.
    valid_until: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct StoredFact {
    #[serde(flatten)]
    fact: FullFact,
    /// The facts that it closed, if any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replaced: Vec<EarlierFact>,
    /// Those that it may be meant to replace, if any. They still stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rivals: Vec<EarlierFact>,
}

#[derive(Serialize, JsonSchema)]
struct EarlierFact {
    id: i64,
    text: String,
}

impl EarlierFact {
    fn of(fact: &Fact) -> Self {
        Self { id: fact.id.0, text: fact.words.to_string() }
    }
}

impl FullFact {
    pub(super) fn of(fact: &Fact, reader: &Audience) -> Self {
        Self {
            id: fact.id.0,
            text: fact.words.to_string(),
            kind: fact.kind,
            significance: fact.significance,
            pinned: fact.pinned,
            archived: fact.archived,
            shared: fact.whose(reader) == Whose::Family,
            author: author(fact, reader),
            valid_from: Time(fact.valid_from),
            valid_until: fact.valid_until.map(Time),
        }
    }
}

pub(super) fn author(fact: &Fact, reader: &Audience) -> Option<String> {
    (!fact.is_by(reader)).then(|| fact.author_name.to_string())
}

fn no_such_fact() -> Error {
    Error::about(StatusCode::NOT_FOUND, "id", "the user has no such fact")
}

pub(super) async fn list(Call { caller, input, .. }: Call<Listing>) -> Result<Page> {
    let Some(mut visit) = caller.look(&input.user_id).await? else { return Ok(Page::default()) };
    let (tx, person, _) = visit.parts();
    let filter = Filter { archive: input.archive.is_some_and(|flag| flag.0), ..Filter::default() };
    let skip = input.offset.map_or(0, |count| count.0);
    let take = input.limit.map_or(USUAL_PAGE, |count| count.0);
    let (found, mut total) = facts::list(tx, person, filter, skip, take).await?;
    // A page past the end has no row to carry the count.
    if found.is_empty() && skip > 0 {
        total = facts::list(tx, person, filter, 0, 1).await?.1;
    }
    Ok(Page { facts: found.iter().map(|fact| FullFact::of(fact, person)).collect(), total })
}

/// The fact stays personal: only the person's own message in the chat can share one.
pub(super) async fn add(Call { caller, input, .. }: Call<Wording>) -> Result<StoredFact> {
    let visit = caller.visit_or_create(&input.user_id).await?;
    store(visit, Action::Memory(MemoryAction::Remember(input.text.0))).await
}

pub(super) async fn correct(Call { caller, input, id }: Call<Wording>) -> Result<FullFact> {
    let (visit, id) = caller.visit(&input.user_id).await?.zip(id).ok_or_else(no_such_fact)?;
    store(visit, Action::Fact(FactId(id), FactAction::Correct(input.text.0)))
        .await
        .map(|stored| stored.fact)
}

async fn store(mut visit: Visit, action: Action) -> Result<StoredFact> {
    let outcome = visit.perform(action).await?;
    let (mut replaced, mut rivals) = (Vec::new(), Vec::new());
    let fact = match (outcome.change(), &outcome) {
        (Some(Change::Memory(MemoryChange::Saved { facts, rivals: beside, .. })), _) => {
            replaced.extend(facts.iter().flat_map(|(_, closed)| closed).map(EarlierFact::of));
            rivals.extend(beside.iter().map(|(_, rival)| EarlierFact::of(rival)));
            facts.first().map(|(fact, _)| fact)
        }
        (
            Some(Change::Memory(MemoryChange::Known(fact) | MemoryChange::Corrected { fact, .. })),
            _,
        ) => Some(fact),
        (_, Outcome::Refused(Refusal::OnlyASecret)) => return Err(Error::only_a_secret("text")),
        _ => None,
    };
    let fact = FullFact::of(fact.ok_or_else(no_such_fact)?, visit.session.audience());
    visit.commit().await?;
    Ok(StoredFact { fact, replaced, rivals })
}

pub(super) async fn forget(Call { caller, input, id }: Call<OfUser>) -> Result<Done> {
    let (mut visit, id) = caller.visit(&input.user_id).await?.zip(id).ok_or_else(no_such_fact)?;
    let (target, shown) = (Target::Fact(FactId(id)), [i64::MAX; 3]);
    let forgotten = visit
        .perform(Action::Memory(MemoryAction::Forget { target, shown, delete: Vec::new() }))
        .await?;
    forgotten.change().ok_or_else(no_such_fact)?;
    visit.commit().await?;
    Ok(Done::default())
}
