//! An export of ours, imported in one transaction.

use std::{collections::HashMap, io::Read};

use chrono::{DateTime, Utc};
use config::Settings;
use db::{Db, Tx};
use memory::{
    action_log, facts,
    forgetting::Traces,
    messages::MessageId,
    preferences::{ChatSettings, SettingsChanged},
    recall,
};
use people::{
    Audience, ChatId, SpaceId,
    dialogs::{self, OutsideId},
    families,
};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Imported, OldMessages, Whose, check::check, forgotten, rows::Rows};
use crate::{
    Error,
    places::{DIALOG, Places},
    tables::{AGENDA, CHAT_MEMORY, EXPORTED, FIRST_SECTIONS, LOGS, VERSION},
};

pub(super) type Row = Map<String, Value>;

/// Checked and sanitized.
pub(super) struct Export {
    sections: HashMap<&'static str, Vec<Row>>,
    made_at: DateTime<Utc>,
    /// When its person was first known where it was made, which tells one installation from another.
    origin: Option<DateTime<Utc>>,
    user_id: Option<i64>,
}

impl Export {
    pub(super) fn read(file: impl Read) -> Result<Self, Error> {
        let mut whole: Row = serde_json::from_reader(file)?;
        match whole.get("version").and_then(Value::as_u64) {
            Some(1..=VERSION) => {}
            Some(newer @ 1..) => return Err(Error::Newer(newer)),
            _ => return Err(Error::damaged("version", "expected a number from 1")),
        }
        let mut sections = HashMap::new();
        for table in EXPORTED {
            let Some(section) = whole.remove(table.section) else {
                if FIRST_SECTIONS.split_whitespace().any(|first| first == table.section) {
                    return Err(Error::damaged(table.section, "it is missing"));
                }
                continue;
            };
            let mut rows: Vec<Row> = serde_json::from_value(section)
                .map_err(|error| Error::damaged(table.section, error))?;
            for (index, row) in rows.iter_mut().enumerate() {
                check(table, row).map_err(|(column, cause)| {
                    Error::damaged(format!("{}[{index}].{column}", table.section), cause)
                })?;
            }
            sections.insert(table.section, rows);
        }
        let made_at = DateTime::deserialize(whole.remove("exported_at").unwrap_or_default())
            .map_err(|error| Error::damaged("exported_at", error))?;
        let origin = whole
            .get("person")
            .and_then(|person| DateTime::deserialize(&person["known_since"]).ok());
        let user_id = whole.get("person").and_then(|person| person["user_id"].as_i64());
        Ok(Self { sections, made_at, origin, user_id })
    }

    pub(super) fn whose(&self) -> Whose {
        self.user_id.map_or(Whose::Unknown, |id| Whose::Named(ChatId(id)))
    }

    /// When each message that the TTL applies to was sent.
    pub(super) fn perishable_messages(&self) -> impl Iterator<Item = DateTime<Utc>> {
        let perishable =
            self.sections.get("history").into_iter().flatten().filter(|row| row["kept"] == false);
        perishable.filter_map(|row| DateTime::deserialize(&row["created_at"]).ok())
    }

    pub(super) async fn import(
        mut self,
        db: &Db,
        settings: &Settings,
        person: &Audience,
        old: OldMessages,
    ) -> Result<Imported, Error> {
        let mut tx = db.begin().await?;
        // The tables grow inside this one transaction, and nothing analyzes them before it ends.
        sqlx::query("SET LOCAL enable_seqscan = off").execute(&mut *tx).await?;
        let person = Audience::lock(&mut tx, person.space()).await?;
        let created_at: DateTime<Utc> =
            sqlx::query_scalar("SELECT created_at FROM persons WHERE space_id = $1")
                .bind(person.own())
                .fetch_one(&mut *tx)
                .await?;
        let (is_from_here, mut imported) = (self.origin == Some(created_at), Imported::default());
        let traces = Traces::since(&mut tx, &person, self.made_at).await?;
        if traces.exist {
            imported.forgotten = self.leave_out_forgotten(&mut tx, &traces, is_from_here).await?;
        }
        // What has changed or gone here since was meant to, unless it expired.
        if is_from_here && self.was_lived_here(&mut tx, &person).await? {
            self.sections.retain(|section, _| LOGS.contains(section));
        }
        if !ChatSettings::of(&mut tx, &person, settings).await?.chat_memory {
            self.sections.retain(|section, _| !CHAT_MEMORY.contains(section));
        }
        // An export that was made here before a forgetting would undo it, and has no memories to add but messages.
        if is_from_here && traces.exist {
            self.sections.retain(|section, _| AGENDA.contains(section) || *section == "history");
        }
        self.settle_places(&mut tx, &person).await?;
        let places = Places::of(&mut tx, &person).await?;
        let mut rows = Rows::new(&person, &places, traces.untraced_at);
        for table in EXPORTED {
            let new = rows
                .insert(&mut tx, table, self.sections.remove(table.section).unwrap_or_default())
                .await?;
            imported.new.insert(table.section, new);
        }
        if old == OldMessages::Keep {
            sqlx::query("UPDATE chat_messages SET kept = true WHERE space_id = ANY ($1) AND id = ANY ($2) AND NOT kept")
                .bind(places.histories())
                .bind(rows.ids("history"))
                .execute(&mut *tx)
                .await?;
        }
        let first_new = rows.first_new("history").map(MessageId);
        for history in places.histories() {
            index(&mut tx, history, first_new, settings).await?;
        }
        for reader in families::readers(&mut tx, &person).await? {
            facts::reindex(&mut tx, &reader, settings).await?;
        }
        facts::delete_unused_entities(&mut tx, &person).await?;
        tx.enqueue(&SettingsChanged(person.space())).await?;
        sync::request_pass(&mut tx, None).await?;
        tx.commit().await?;
        Ok(imported)
    }

    /// Returns how many messages that took.
    async fn leave_out_forgotten(
        &mut self,
        tx: &mut Tx,
        traces: &Traces,
        is_from_here: bool,
    ) -> db::Result<usize> {
        let mut history = self.sections.remove("history").unwrap_or_default();
        let before = history.len();
        if is_from_here && traces.untraced_at >= Some(self.made_at) {
            return Ok(before);
        }
        let facts = self.sections.get("facts").map(Vec::as_slice).unwrap_or_default();
        forgotten::remove(tx, traces, facts, &mut history).await?;
        let removed = before - history.len();
        self.sections.insert("history", history);
        Ok(removed)
    }

    /// False for another person's export, and after an older backup was restored: the log then lacks
    /// the export's last action.
    async fn was_lived_here(&self, tx: &mut Tx, person: &Audience) -> db::Result<bool> {
        if self.user_id != Some(person.chat_id().0) {
            return Ok(false);
        }
        let actions = self.sections.get("actions").into_iter().flatten();
        let last = actions.filter_map(|row| DateTime::<Utc>::deserialize(&row["at"]).ok()).max();
        // With no such action to look for, any later one shows that life went on here.
        sqlx::query_scalar("SELECT EXISTS (SELECT FROM action_log WHERE space_id = $1 AND coalesce(at = $2, at > $3))")
            .bind(person.space())
            .bind(last.filter(|at| *at > tx.now() - action_log::KEEP_FOR))
            .bind(self.made_at)
            .fetch_one(&mut **tx)
            .await
    }

    /// Makes the dialogs. What was shared with another family is not shared with this one unasked.
    async fn settle_places(&mut self, tx: &mut Tx, person: &Audience) -> db::Result<()> {
        let is_alone = families::others(tx, person).await?.is_empty();
        let mut made: HashMap<String, String> = HashMap::new();
        for (section, row) in self
            .sections
            .iter_mut()
            .flat_map(|(section, rows)| rows.iter_mut().map(move |row| (*section, row)))
        {
            if row["place"] == "groups" {
                (row["place"], row["batched"]) = ("chat".into(), true.into());
            } else if row["place"] == "couple"
                || (row["place"] == "family" && !is_alone && section != "shopping")
            {
                row["place"] = "personal".into();
            }
            let Some(named) = row["place"]
                .as_str()
                .and_then(|place| place.strip_prefix(DIALOG))
                .map(str::to_owned)
            else {
                continue;
            };
            if !made.contains_key(&named) {
                // A name that looks like a secret is stored under another.
                let history = dialogs::open(tx, person, &OutsideId::new(&named)).await?.history();
                let stored = dialogs::list(tx, person)
                    .await?
                    .into_iter()
                    .find(|dialog| dialog.audience.history() == history);
                made.extend(
                    stored
                        .map(|dialog| (named.clone(), format!("{DIALOG}{}", dialog.assistant_id))),
                );
            }
            row["place"] = made.get(&named).cloned().into();
        }
        Ok(())
    }
}

/// Makes what is new searchable.
async fn index(
    tx: &mut Tx,
    history: SpaceId,
    first_new: Option<MessageId>,
    settings: &Settings,
) -> db::Result<()> {
    let audience = Audience::of(tx, history).await?;
    if let Some(first) = first_new {
        recall::index_messages_from(tx, &audience, first).await?;
    }
    sqlx::query("INSERT INTO known_messages (space_id, id_hash)
         SELECT space_id, id_hash FROM chat_messages WHERE space_id = $1 AND id_hash IS NOT NULL ON CONFLICT DO NOTHING")
        .bind(history)
        .execute(&mut **tx)
        .await?;
    let prefs = ChatSettings::of(tx, &audience, settings).await?;
    memory::day_notes::reindex(tx, &audience, &prefs).await
}
