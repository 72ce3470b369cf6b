//! Inserting an export's rows under new ids, less those that are here or have been.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, Utc};
use db::Tx;
use futures::TryStreamExt;
use people::Audience;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, types::Json};

use super::{numbers, own::Row};
use crate::{
    Error,
    places::Places,
    tables::{Column, Table},
};

const ROWS_AT_ONCE: usize = 2000;

/// Where a row of the file is now.
#[derive(Clone, Copy)]
struct Landed {
    id: i64,
    is_new: bool,
}

pub(super) struct Rows<'a> {
    person: &'a Audience,
    places: &'a Places,
    /// When the person last forgot something that can't be told from the rest.
    untraced_at: Option<DateTime<Utc>>,
    /// By section, and by the id in the file.
    landed: HashMap<&'static str, BTreeMap<i64, Landed>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        person: &'a Audience,
        places: &'a Places,
        untraced_at: Option<DateTime<Utc>>,
    ) -> Self {
        Self { person, places, untraced_at, landed: HashMap::new() }
    }

    /// Of the section's rows that are here now.
    pub(super) fn ids(&self, section: &str) -> Vec<i64> {
        self.landed
            .get(section)
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(|landed| landed.id)
            .collect()
    }

    /// The lowest id that this import gave to a row of the section.
    pub(super) fn first_new(&self, section: &str) -> Option<i64> {
        let landed = self.landed.get(section)?.values();
        landed.filter(|landed| landed.is_new).map(|landed| landed.id).min()
    }

    /// Returns how many were new.
    pub(super) async fn insert(
        &mut self,
        tx: &mut Tx,
        table: &Table,
        rows: Vec<Row>,
    ) -> Result<u64, Error> {
        let mut rows = self.unseen(tx, table, rows).await?;
        rows.retain(|row| self.has_new_parent(table, row));
        if table.name == "items" {
            numbers::assign(tx, self.person, &mut rows).await?;
        }
        if table.columns().any(|(name, _)| name == "id") {
            let ids: Vec<i64> = sqlx::query_scalar(
                "SELECT nextval(pg_get_serial_sequence($1, 'id')) FROM generate_series(1, $2)",
            )
            .bind(table.name)
            .bind(i64::try_from(rows.len()).unwrap_or(i64::MAX))
            .fetch_all(&mut **tx)
            .await?;
            for (row, id) in rows.iter_mut().zip(ids) {
                let old = std::mem::replace(&mut row["id"], id.into()).as_i64().unwrap_or_default();
                self.landed
                    .entry(table.section)
                    .or_default()
                    .insert(old, Landed { id, is_new: true });
            }
        }
        let own = self.own_columns(tx, table).await?;
        for row in &mut rows {
            self.repoint(table, row);
            row.extend(own.clone());
        }

        let names =
            table.stored_columns().chain(own.keys().map(String::as_str)).chain(["space_id"]);
        let (name, columns) = (table.name, names.collect::<Vec<_>>().join(", "));
        let (chosen, conflict) = match name {
            "chat_summaries" => (
                columns.clone(),
                "(space_id) DO UPDATE SET summary = excluded.summary WHERE chat_summaries.summary = ''",
            ),
            // A JSON null is a value there.
            "preferences" => {
                (columns.replace("value_json", "coalesce(value_json, 'null')"), "DO NOTHING")
            }
            _ => (columns.clone(), "DO NOTHING"),
        };
        let sql = format!(
            "INSERT INTO {name} ({columns}) OVERRIDING SYSTEM VALUE
             SELECT {chosen} FROM jsonb_populate_recordset(NULL::{name}, $1) ON CONFLICT {conflict}"
        );
        let mut inserted = 0;
        for batch in rows.chunks(ROWS_AT_ONCE) {
            let stored =
                sqlx::query(AssertSqlSafe(sql.clone())).bind(Json(batch)).execute(&mut **tx).await;
            inserted += stored.map_err(|error| refusal(table, error))?.rows_affected();
        }
        Ok(inserted)
    }

    /// A row that was imported and has gone stays away, unless it is a memory that can only have expired.
    async fn unseen(
        &mut self,
        tx: &mut Tx,
        table: &Table,
        rows: Vec<Row>,
    ) -> Result<Vec<Row>, Error> {
        if table.identity.is_empty() {
            return Ok(rows);
        }
        let mut here = HashMap::new();
        let mut stored = self.places.rows(tx, table);
        while let Some(row) = stored.try_next().await? {
            let row: Row = serde_json::from_str(&row)?;
            here.insert(identity(table, &row), row.get("id").and_then(Value::as_i64));
        }
        drop(stored);
        let identities: Vec<_> = rows.iter().map(|row| identity(table, row)).collect();
        let first_seen: Vec<String> =
            sqlx::query_scalar("INSERT INTO imported_rows AS old (space_id, identity, imported_at) SELECT DISTINCT $1::bigint, unnest($2::text[]), $3::timestamptz
                 ON CONFLICT (space_id, identity) DO UPDATE SET imported_at = $3 WHERE $4 AND old.imported_at > coalesce($5::timestamptz, '-infinity')
                 RETURNING identity")
                .bind(self.person.space())
                .bind(&identities)
                .bind(tx.now())
                .bind(table.section == "history")
                .bind(self.untraced_at)
                .fetch_all(&mut **tx)
                .await?;
        let first_seen: HashSet<_> = first_seen.into_iter().collect();
        let mut unseen = Vec::new();
        for (row, identity) in rows.into_iter().zip(identities) {
            match here.get(&identity) {
                Some(id) => {
                    let known = row
                        .get("id")
                        .and_then(Value::as_i64)
                        .zip(id.map(|id| Landed { id, is_new: false }));
                    self.landed.entry(table.section).or_default().extend(known);
                }
                None => unseen.extend(first_seen.contains(&identity).then_some(row)),
            }
        }
        Ok(unseen)
    }

    fn find(&self, section: &str, id: &Value) -> Option<Landed> {
        self.landed.get(section)?.get(&id.as_i64()?).copied()
    }

    fn has_new_parent(&self, table: &Table, row: &Row) -> bool {
        table.columns().all(|(name, column)| match column {
            Column::Parent(section) if !row[name].is_null() => {
                self.find(section, &row[name]).is_some_and(|parent| parent.is_new)
            }
            Column::Within(section) => self.find(section, &row[name]).is_some(),
            _ => true,
        })
    }

    fn repoint(&self, table: &Table, row: &mut Row) {
        let new_id = |section, id: &Value| self.find(section, id).map(|landed| landed.id);
        for (name, column) in table.columns() {
            let old = &row[name];
            row[name] = match column {
                Column::Ref(section) | Column::Parent(section) | Column::Within(section) => {
                    json!(new_id(section, old))
                }
                Column::Refs(section) => old
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|id| new_id(section, id))
                    .collect(),
                Column::Mark => {
                    let earlier = self
                        .landed
                        .get("history")
                        .and_then(|all| all.range(..=old.as_i64()?).next_back());
                    earlier.map_or(0, |(_, landed)| landed.id).into()
                }
                Column::Id | Column::Plain(_) | Column::OneOf(_) | Column::Hash => continue,
            };
        }
        if table.name == "action_log" {
            row["object_id"] = new_id(
                &format!("{}s", row["object"].as_str().unwrap_or_default()),
                &row["object_id"],
            )
            .unwrap_or(0)
            .into();
        }
        // Whoever asked for it is not known here, and a message's id may be another message's.
        if let Some(origin) = row.get_mut("origin").and_then(Value::as_object_mut) {
            origin.retain(|name, _| {
                !["errand", "asked", "message", "thread"].contains(&name.as_str())
            });
        }
        let space = row["place"].as_str().and_then(|place| self.places.named(place));
        row.insert("space_id".to_owned(), json!(space));
    }

    /// What this installation gives to columns that the file leaves out.
    async fn own_columns(&self, tx: &mut Tx, table: &Table) -> db::Result<Row> {
        let mut own = Row::from_iter(
            table
                .left_out
                .contains(&"author_id")
                .then(|| ("author_id".to_owned(), json!(self.person.own()))),
        );
        if table.left_out.contains(&"imported") {
            own.insert("imported".to_owned(), true.into());
        }
        if table.left_out.contains(&"list") {
            let list: i64 = sqlx::query_scalar("SELECT coalesce(min(list), nextval('shopping_lists')) FROM shopping_items WHERE space_id = $1 AND named_list IS NULL")
                .bind(self.person.family())
                .fetch_one(&mut **tx)
                .await?;
            own.insert("list".to_owned(), list.into());
        }
        Ok(own)
    }
}

/// The same however the file spells a time, and whatever zone the server writes it in.
///
/// It is stored, so it must stay the same too: keys are sorted, and an added column counts only
/// where it differs from its fallback.
fn identity(table: &Table, row: &Row) -> String {
    let plain = |column: &&str| {
        let value = &row[*column];
        let time = DateTime::<Utc>::deserialize(value).map(|at| json!(at));
        time.or_else(|_| Vec::<when::Schedule>::deserialize(value).map(|all| json!(all)))
            .unwrap_or_else(|_| value.clone())
    };
    let counts = |column: &&&str| table.fallback(column).as_ref() != Some(&row[**column]);
    let values: Vec<_> = table.identity.iter().filter(counts).map(plain).collect();
    let mut whole = json!([table.section, row["place"], values]);
    whole.sort_all_objects();
    hex::encode(&Sha256::digest(whole.to_string())[..16])
}

/// SQLSTATE classes 22 and 23: the values are at fault, not the server.
fn refusal(table: &Table, error: sqlx::Error) -> Error {
    match error.as_database_error() {
        Some(fault)
            if fault
                .code()
                .is_some_and(|code| code.starts_with("22") || code.starts_with("23")) =>
        {
            Error::damaged(table.section, fault.message())
        }
        _ => error.into(),
    }
}
