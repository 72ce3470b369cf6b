//! The shopping list and the named ones. Their entries are [`goods`](crate::goods).

use db::{Result, Tx};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

/// Of a person's own, and again of a family's.
pub const MAX_LISTS: usize = 200;
pub const MAX_NAME_CHARS: usize = 60;

db::id!(ListId);

/// Only an [`Audience`] that may read it yields one. Stored for Undo, so the names never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::FromRow)]
pub struct List {
    /// `None` for the shopping list, which has no name either.
    pub id: Option<ListId>,
    pub name: Clean,
    pub author_id: Option<SpaceId>,
    pub(crate) space_id: SpaceId,
}

impl List {
    /// The family's; in a group that is not the family's alone, the group's.
    pub fn shopping(audience: &Audience) -> Self {
        let space_id = audience.space_of(Whose::Family);
        Self { id: None, name: Clean::default(), author_id: None, space_id }
    }

    pub fn is_shopping(&self) -> bool {
        self.id.is_none()
    }

    pub fn whose(&self, audience: &Audience) -> Whose {
        audience.whose(self.space_id)
    }

    pub fn space(&self) -> SpaceId {
        self.space_id
    }
}

/// The shopping list, and then the others by name.
pub async fn all(tx: &mut Tx, audience: &Audience) -> Result<Vec<List>> {
    let named: Vec<List> = sqlx::query_as(
        "SELECT id, name, author_id, space_id FROM lists WHERE space_id = ANY ($1) ORDER BY lower(name), id",
    )
    .bind(audience.readable())
    .fetch_all(&mut **tx)
    .await?;
    Ok([List::shopping(audience)].into_iter().chain(named).collect())
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: Option<ListId>) -> Result<Option<List>> {
    let Some(id) = id else { return Ok(Some(List::shopping(audience))) };
    sqlx::query_as(
        "SELECT id, name, author_id, space_id FROM lists WHERE space_id = ANY ($1) AND id = $2",
    )
    .bind(audience.readable())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn add(tx: &mut Tx, audience: &Audience, whose: Whose, name: &Clean) -> Result<List> {
    sqlx::query_as("INSERT INTO lists (space_id, name, author_id) VALUES ($1, $2, $3) RETURNING id, name, author_id, space_id")
        .bind(audience.space_of(whose))
        .bind(name.truncated(MAX_NAME_CHARS))
        .bind(audience.speaker_id())
        .fetch_one(&mut **tx)
        .await
}

/// Undoes a deletion, under the same id. `None` if the audience no longer reads where it was.
pub async fn restore(tx: &mut Tx, audience: &Audience, old: &List) -> Result<Option<List>> {
    sqlx::query_as(
        "INSERT INTO lists (id, space_id, name, author_id) OVERRIDING SYSTEM VALUE
         SELECT $2, $3, $4, (SELECT space_id FROM persons WHERE space_id = $5) WHERE $3::bigint = ANY ($1)
         ON CONFLICT DO NOTHING RETURNING id, name, author_id, space_id",
    )
    .bind(audience.readable())
    .bind(old.id)
    .bind(old.space_id)
    .bind(&old.name)
    .bind(old.author_id)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn rename(tx: &mut Tx, list: &List, name: &Clean) -> Result<List> {
    let name = name.truncated(MAX_NAME_CHARS);
    sqlx::query("UPDATE lists SET name = $2 WHERE id = $1")
        .bind(list.id)
        .bind(&name)
        .execute(&mut **tx)
        .await?;
    Ok(List { name, ..list.clone() })
}

/// With its entries.
pub async fn move_to(tx: &mut Tx, audience: &Audience, list: &List, whose: Whose) -> Result<List> {
    let space_id = audience.space_of(whose);
    sqlx::query(
        "WITH entries AS (UPDATE shopping_items SET space_id = $2 WHERE named_list = $1)
         UPDATE lists SET space_id = $2 WHERE id = $1",
    )
    .bind(list.id)
    .bind(space_id)
    .execute(&mut **tx)
    .await?;
    Ok(List { space_id, ..list.clone() })
}

/// With its entries.
pub async fn delete(tx: &mut Tx, list: &List) -> Result<()> {
    sqlx::query("DELETE FROM lists WHERE id = $1").bind(list.id).execute(&mut **tx).await?;
    Ok(())
}

/// The audience's list of that name in that memory, which is made if there is none.
pub async fn called(tx: &mut Tx, audience: &Audience, whose: Whose, name: &Clean) -> Result<List> {
    let is_it = |list: &List| {
        list.space_id == audience.space_of(whose) && list.name.to_lowercase() == name.to_lowercase()
    };
    match all(tx, audience).await?.into_iter().find(is_it) {
        Some(list) => Ok(list),
        None => add(tx, audience, whose, name).await,
    }
}
