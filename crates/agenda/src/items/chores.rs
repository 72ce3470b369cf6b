//! Tasks that several members see. Each has a copy among their own items.

use std::collections::BTreeSet;

use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use super::{ItemId, mirror::Stored};

db::id!(ChoreId);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Chore {
    pub id: ChoreId,
    pub parts: Parts,
    names: Vec<(SpaceId, Clean)>,
}

/// Who has which part in a chore. Stored for Undo, so the names never change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parts {
    /// Those who see it.
    pub members: BTreeSet<SpaceId>,
    pub asker: Option<SpaceId>,
    /// `None` if it is for whoever gets to it.
    pub doer: Option<SpaceId>,
    /// One round. Empty unless it is done in turns.
    pub turns: Vec<SpaceId>,
    /// The turns after the doer's, as far as they are settled. Whole rounds follow.
    pub coming: Vec<SpaceId>,
}

impl Chore {
    pub fn name_of(&self, member: SpaceId) -> Option<&Clean> {
        self.names.iter().find(|(id, _)| *id == member).map(|(_, name)| name)
    }
}

impl Parts {
    /// A task that is this person's alone.
    pub fn own(person: SpaceId) -> Self {
        Self {
            members: [person].into(),
            asker: Some(person),
            doer: Some(person),
            ..Self::default()
        }
    }

    /// The turns after the doer's, a round of them at least.
    pub fn later(&self) -> Vec<SpaceId> {
        let more = if self.coming.len() < self.turns.len() { &self.turns[..] } else { &[] };
        [&self.coming, more].concat()
    }

    /// Once the doer has had their turn.
    #[must_use]
    pub fn passed_on(&self) -> Self {
        match self.later().split_first() {
            Some((next, rest)) => Self { doer: Some(*next), coming: rest.to_vec(), ..self.clone() },
            None => self.clone(),
        }
    }

    /// `other` takes this turn, and the doer takes `other`'s next. `None` if `other` has no later turn.
    pub fn swapped_with(&self, other: SpaceId) -> Option<Self> {
        let (doer, mut coming) = (self.doer.filter(|doer| *doer != other)?, self.later());
        *coming.iter_mut().find(|one| **one == other)? = doer;
        Some(Self { doer: Some(other), coming, ..self.clone() })
    }

    /// Without those who are no longer there. What was theirs to do goes to the next in turn, or back to the asker.
    #[must_use]
    pub fn among(&self, is_there: impl Fn(&SpaceId) -> bool) -> Self {
        let mut left = self.clone();
        left.members.retain(&is_there);
        left.turns.retain(&is_there);
        left.coming.retain(&is_there);
        left.asker = left.asker.filter(&is_there);
        match left.doer.filter(&is_there) {
            None if !left.turns.is_empty() => left.passed_on(),
            None if left.doer.is_some() => Self { doer: left.asker, ..left },
            _ => left,
        }
    }
}

/// One with no members yet, in the audience's family.
pub async fn add(tx: &mut Tx, audience: &Audience) -> Result<ChoreId> {
    sqlx::query_scalar("INSERT INTO chores (space_id, members, turns, coming) VALUES ($1, '{}', '{}', '{}') RETURNING id")
        .bind(audience.family())
        .fetch_one(&mut **tx)
        .await
}

pub async fn save(tx: &mut Tx, audience: &Audience, id: ChoreId, parts: &Parts) -> Result<()> {
    sqlx::query("UPDATE chores SET members = $3, asker_id = $4, doer_id = $5, turns = $6, coming = $7 WHERE space_id = $1 AND id = $2")
        .bind(audience.family())
        .bind(id)
        .bind(Vec::from_iter(parts.members.iter().copied()))
        .bind(parts.asker)
        .bind(parts.doer)
        .bind(&parts.turns)
        .bind(&parts.coming)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Makes the item the chat's copy of the chore or, with `None`, its own.
pub async fn tie(
    tx: &mut Tx,
    audience: &Audience,
    item: ItemId,
    chore: Option<ChoreId>,
) -> Result<()> {
    sqlx::query("UPDATE items SET chore_id = $3 WHERE space_id = $1 AND id = $2")
        .bind(audience.space())
        .bind(item)
        .bind(chore)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// The chat's copy, or its tombstone.
pub async fn copy(tx: &mut Tx, audience: &Audience, id: ChoreId) -> Result<Option<Stored>> {
    sqlx::query_as(concat!(
        "SELECT ",
        item_columns!(),
        ", removed FROM items WHERE space_id = $1 AND chore_id = $2"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// All the chat's copies and their tombstones.
pub async fn copies(tx: &mut Tx, audience: &Audience) -> Result<Vec<Stored>> {
    sqlx::query_as(concat!(
        "SELECT ",
        item_columns!(),
        ", removed FROM items WHERE space_id = $1 AND chore_id IS NOT NULL ORDER BY id"
    ))
    .bind(audience.space())
    .fetch_all(&mut **tx)
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [SpaceId; 3] = [SpaceId(1), SpaceId(2), SpaceId(3)];

    fn in_turns() -> Parts {
        Parts { members: ALL.into(), turns: ALL.to_vec(), ..Parts::default() }.passed_on()
    }

    fn doers(parts: Parts) -> Vec<i64> {
        let turns = std::iter::successors(Some(parts), |parts| Some(parts.passed_on()));
        turns.take(7).map(|parts| parts.doer.unwrap().0).collect()
    }

    #[test]
    fn a_swap_trades_two_turns_and_leaves_the_round_as_it_was() {
        assert_eq!(doers(in_turns()), [1, 2, 3, 1, 2, 3, 1]);
        assert_eq!(doers(in_turns().swapped_with(ALL[2]).unwrap()), [3, 2, 1, 1, 2, 3, 1]);
        assert_eq!(in_turns().swapped_with(SpaceId(9)), None);
    }

    #[test]
    fn a_leavers_turn_goes_to_the_next() {
        assert_eq!(doers(in_turns().among(|one| *one != ALL[0])), [2, 3, 2, 3, 2, 3, 2]);
    }
}
