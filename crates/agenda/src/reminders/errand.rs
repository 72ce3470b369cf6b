//! The errand that a reminder is a copy of.

use db::{Result, Tx};
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

db::id!(ErrandId);

/// Stored with a deleted reminder for Undo, so the names never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    pub id: ErrandId,
    pub asker: SpaceId,
    pub asker_name: Clean,
    /// For the whole family, where the first Done clears it for all.
    pub for_all: bool,
    /// As the asker put it. A reader's rewording of their copy is shown to nobody else.
    pub words: Clean,
}

/// Stores the errand unless it is there, and returns the id to link to: `None` if its asker has been erased.
pub(super) async fn store(tx: &mut Tx, errand: Option<&Errand>) -> Result<Option<ErrandId>> {
    let Some(errand) = errand else { return Ok(None) };
    // The update changes nothing. It locks a row that is there, and returns it.
    sqlx::query_scalar(
        "INSERT INTO family_errands AS old (id, asker_id, asker_name, for_all, words)
         SELECT $1, space_id, $3, $4, $5 FROM persons WHERE space_id = $2
         ON CONFLICT (id) DO UPDATE SET words = old.words RETURNING id",
    )
    .bind(errand.id)
    .bind(errand.asker)
    .bind(&errand.asker_name)
    .bind(errand.for_all)
    .bind(&errand.words)
    .fetch_optional(&mut **tx)
    .await
}
