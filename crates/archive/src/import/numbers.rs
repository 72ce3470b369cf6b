//! The numbers of imported items.

use std::collections::BTreeSet;

use db::{Result, Tx};
use people::Audience;

use super::own::Row;

/// Later items count on from the highest number, so an absurd one is not kept.
const MAX_KEPT_NUMBER: i64 = 999_999_999;

/// Each item keeps its number if that is free here, and else gets the next one. In a file from the
/// first release, an item's number is its id.
pub(super) async fn assign(tx: &mut Tx, person: &Audience, items: &mut [Row]) -> Result<()> {
    let taken = sqlx::query_scalar("SELECT number FROM items WHERE space_id = $1");
    let mut taken =
        BTreeSet::<i64>::from_iter(taken.bind(person.space()).fetch_all(&mut **tx).await?);
    let mut displaced = Vec::new();
    for item in items {
        match item["number"].as_i64().or(item["id"].as_i64()) {
            Some(own @ 1..=MAX_KEPT_NUMBER) if taken.insert(own) => item["number"] = own.into(),
            _ => displaced.push(item),
        }
    }
    for (item, number) in displaced.into_iter().zip(taken.last().unwrap_or(&0) + 1..) {
        item["number"] = number.into();
    }
    Ok(())
}
