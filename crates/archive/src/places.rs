//! A person's spaces under the names that an export gives them, and their rows.

use db::{Result, Tx};
use futures::stream::BoxStream;
use people::{Audience, SpaceId};
use sqlx::AssertSqlSafe;

use crate::tables::{Table, Within};

pub(crate) const DIALOG: &str = "dialog:";

pub(crate) struct Places {
    person: SpaceId,
    all: Vec<(SpaceId, String)>,
}

impl Places {
    /// Of the groups that the person has spoken in, only their own messages are theirs.
    pub(crate) async fn of(tx: &mut Tx, person: &Audience) -> Result<Self> {
        let mut all: Vec<(SpaceId, String)> = sqlx::query_as(
            "SELECT space_id, $3 || assistant_id FROM chats WHERE home_id = $1 AND kind = 'dialog'
             UNION ALL SELECT DISTINCT space_id, 'groups' FROM chat_messages WHERE speaker_id = $2",
        )
        .bind(person.space())
        .bind(person.own())
        .bind(DIALOG)
        .fetch_all(&mut **tx)
        .await?;
        all.extend([(person.space(), "chat".to_owned()), (person.own(), "personal".to_owned())]);
        all.extend(person.family().map(|family| (family, "family".to_owned())));
        all.extend(person.couple().map(|couple| (couple, "couple".to_owned())));
        Ok(Self { person: person.own(), all })
    }

    pub(crate) fn named(&self, place: &str) -> Option<SpaceId> {
        self.all.iter().find(|(_, name)| name == place).map(|(space, _)| *space)
    }

    pub(crate) fn histories(&self) -> Vec<SpaceId> {
        self.within(Within::Histories)
            .filter(|(_, name)| name != "groups")
            .map(|(space, _)| *space)
            .collect()
    }

    fn within(&self, within: Within) -> impl Iterator<Item = &(SpaceId, String)> {
        self.all.iter().filter(move |(_, name)| within.has(name))
    }

    /// Each as a JSON object, with its `place`.
    pub(crate) fn rows<'a>(&self, tx: &'a mut Tx, table: &Table) -> BoxStream<'a, Result<String>> {
        let (spaces, names): (Vec<_>, Vec<_>) = self.within(table.within).cloned().unzip();
        let fields: String = table
            .columns()
            .map(|(name, _)| format!(", '{name}', {}", table.expression(name)))
            .collect();
        let Table { name, filter, order, .. } = table;
        let sql = format!(
            "SELECT json_build_object('place', place{fields})::text
             FROM unnest($1::bigint[], $2::text[]) places (space_id, place) JOIN {name} USING (space_id)
             WHERE $3::bigint IS NOT NULL AND ({filter}) ORDER BY {order}"
        );
        sqlx::query_scalar(AssertSqlSafe(sql))
            .bind(spaces)
            .bind(names)
            .bind(self.person)
            .fetch(&mut **tx)
    }
}

impl Within {
    pub(crate) fn has(self, place: &str) -> bool {
        match self {
            Self::Chat => place == "chat",
            Self::Histories => place == "chat" || place == "groups" || place.starts_with(DIALOG),
            Self::Memories => ["personal", "family", "couple"].contains(&place),
        }
    }
}
