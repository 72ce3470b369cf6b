//! Two partners within a family, and the space that they keep from the rest of it.

use db::{Result, Tx};

use crate::{Audience, Person, SpaceId, families, new_space, raise_epoch};

/// Those who read the audience's couple. One of them may have been erased.
pub async fn members(tx: &mut Tx, audience: &Audience) -> Result<Vec<Person>> {
    let Some(couple) = audience.couple() else { return Ok(Vec::new()) };
    let ids: Vec<SpaceId> = sqlx::query_scalar("SELECT space_id FROM persons WHERE couple_id = $1")
        .bind(couple)
        .fetch_all(&mut **tx)
        .await?;
    let mut members = families::members(tx, audience).await?;
    members.retain(|member| ids.contains(&member.id));
    Ok(members)
}

/// Both are of one family, and in no couple.
pub async fn form(tx: &mut Tx, one: &Audience, other: &Person) -> Result<()> {
    let couple = new_space(tx, "couple").await?;
    sqlx::query("UPDATE persons SET couple_id = $3 WHERE space_id IN ($1, $2)")
        .bind(one.own())
        .bind(other.id)
        .bind(couple)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Removes the couple with all that is still in its space.
pub async fn dissolve(tx: &mut Tx, member: &Audience) -> Result<()> {
    raise_epoch(tx, member).await?;
    sqlx::query("DELETE FROM spaces WHERE id = $1")
        .bind(member.couple())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
