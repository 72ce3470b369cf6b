//! What the chats and the person in Notion do. Every value is unique, so each can be traced.

use agenda::items::{Due, Fields, Kind, Stage};
use chrono::{Days, NaiveDate};
use sanitize::Clean;
use serde_json::json;
use testkit::notion::Row;

use super::{HandEdit, Simulation, Story};
use crate::world::{ANN, BOB, text, titled};

const KEYS: [&str; 3] = ["tone", "diet", "editor"];

impl Simulation<'_> {
    /// A preference goes by its chat and key, and a task by a tag that nobody changes.
    pub(super) fn name_of(&self, row: &Row) -> String {
        match row.values().get("Tags") {
            Some(tags) => tags[0].as_str().unwrap().to_owned(),
            None => format!("{}:{}", row.get("ChatId").as_f64().unwrap(), text(row, "Key")),
        }
    }

    fn story(&mut self, name: &str) -> &mut Story {
        self.stories.entry(name.to_owned()).or_default()
    }

    fn fresh(&mut self, side: &str) -> String {
        self.step += 1;
        format!("{side}-{}-", self.step)
    }

    fn fresh_day(&self) -> NaiveDate {
        NaiveDate::from_ymd_opt(2100, 1, 1).unwrap() + Days::new(self.step as u64)
    }

    pub(super) async fn chat_edit(&mut self) {
        self.count("chat edits");
        let (chat, key, value) = (self.chat(), self.pick(&KEYS), self.fresh("chat"));
        let (items, choice) = (self.world.items(ANN).await, self.rng.u8(..21));
        let item = (!items.is_empty()).then(|| self.pick(&items));
        let name = match &item {
            Some(item) if choice >= 13 => item.fields.tags[0].to_string(),
            _ if choice >= 10 => format!("task-{}", self.step),
            _ => format!("{chat}:{key}"),
        };
        self.note(format!("chat edit {choice} of {name}: {value}"));
        let mut story = self.stories.remove(&name).unwrap_or_default();
        match (choice, item) {
            (0..7, _) => {
                self.world.set(chat, key, &value).await;
                (story.chat_value, story.removed_in_chat, story.in_trash) =
                    (Some(value), false, false);
            }
            (7..9, _) => {
                self.world.unset(chat, key).await;
                (story.chat_value, story.removed_in_chat) = (None, true);
            }
            (9, _) => {
                let is_on = self.world.prefs(BOB).await.notion_sync;
                self.world.set(BOB, "notion_sync_enabled", if is_on { "off" } else { "on" }).await;
                story.withheld |= chat == BOB;
                KEYS.iter().for_each(|key| self.story(&format!("{BOB}:{key}")).withheld = true);
            }
            (10..13, _) | (_, None) => {
                self.world
                    .add(
                        ANN,
                        Kind::Task,
                        Fields { tags: vec![Clean::new(&name)], ..titled(&value) },
                    )
                    .await;
                story.chat_value = Some(value);
            }
            (13..17, Some(item)) => {
                self.world.change(ANN, &item, |fields| fields.title = Clean::new(&value)).await;
                story.chat_value = Some(value);
            }
            (17..19, Some(item)) => {
                let (stage, day) =
                    (self.pick(&[Stage::Open, Stage::Started, Stage::Done]), self.fresh_day());
                self.world
                    .change(ANN, &item, |fields| {
                        (fields.stage, fields.due) = (stage, Some(Due::On(day)))
                    })
                    .await;
            }
            (19, Some(item)) => {
                self.world.change(ANN, &item, |fields| fields.secret = !fields.secret).await;
                story.withheld = true;
            }
            (_, Some(item)) => {
                self.world.remove(ANN, &item).await;
                (story.chat_value, story.removed_in_chat) = (None, true);
            }
        }
        self.stories.insert(name, story);
    }

    pub(super) async fn hand_edit(&mut self) {
        self.count("hand edits");
        let (value, choice, on_board) = (self.fresh("hand"), self.rng.u8(..20), self.rng.bool());
        let mut rows = if on_board { self.tasks.all_rows() } else { self.preferences.all_rows() };
        rows.retain(|row| on_board || KEYS.contains(&text(row, "Key").as_str()));
        if rows.is_empty() || choice < 2 {
            return self.add_row(on_board, value);
        }
        let row = self.pick(&rows);
        let name = self.name_of(&row);
        self.note(format!("hand edit {choice} of {name} on {}: {value}", row.id()));
        if row.in_trash() || row.is_archived() {
            if choice < 10 {
                row.restore();
                self.story(&name).tangled = true;
            }
            return;
        }
        // The one case that Notion gives no means to recognize: a page whose create was never
        // confirmed leaves the queries, or on a board with no ExternalId loses its title, before we see it.
        let is_findable = !self.is_unconfirmed(&row).await;
        match (choice, on_board) {
            (2..9, false) => self.type_into(&row, "ValueHuman", value),
            (9..11, false) if !self.story(&name).hand_edited => {
                self.type_into(&row, "ValueJson", value)
            }
            (11..13, false) => row.set("Active", row.get("Active") == false),
            (13, false) => {
                row.set("Key", self.pick(&KEYS));
                for name in [name.clone(), self.name_of(&row)] {
                    let story = self.story(&name);
                    (story.tangled, story.unmoored) = (true, true);
                }
            }
            (2..8, true)
                if is_findable || row.values().get("ExternalId").is_some_and(|id| id != "") =>
            {
                self.type_into(&row, "Name", value);
            }
            (8..11, true) => self.type_into(&row, "Due Date", self.fresh_day().to_string()),
            (11..14, true) => row.set("Status", self.pick(&["Idle", "In work", "Done"])),
            (14, false) => {
                row.duplicate();
                self.story(&name).tangled = true;
            }
            (14, true) => {
                let copy = row.duplicate();
                copy.set("Tags", json!([format!("copy-{}", self.step)]));
                self.story(&self.name_of(&copy)).hand_edited = true;
            }
            (15..19, _) if is_findable => {
                if choice == 15 {
                    row.archive()
                } else {
                    row.trash()
                }
                let story = self.story(&name);
                (story.in_trash, story.ever_trashed) = (true, true);
            }
            (19, _) if is_findable => {
                row.purge();
                let story = self.story(&name);
                (story.tangled, story.unmoored) = (true, true);
            }
            _ => {}
        }
        self.story(&name).hand_edited = true;
    }

    fn add_row(&mut self, on_board: bool, value: String) {
        let row = if on_board {
            self.tasks.add_row([("Tags", json!([format!("typed-{}", self.step)]))])
        } else {
            let (chat, key) = (self.chat(), self.pick(&KEYS));
            self.preferences.add_row([
                ("Key", json!(key)),
                ("ChatId", json!(chat)),
                ("Active", json!(self.rng.bool())),
            ])
        };
        self.note(format!("a row is added: {} {value} on {}", self.name_of(&row), row.id()));
        self.type_into(&row, if on_board { "Name" } else { "ValueHuman" }, value);
        let story = self.story(&self.name_of(&row));
        (story.hand_edited, story.tangled) = (true, !on_board);
    }

    fn type_into(&mut self, row: &Row, column: &'static str, value: String) {
        row.set(column, value.as_str());
        // ValueHuman and ValueJson are one value, so an edit of the first replaces one of the second.
        self.hand_edits.retain(|edit| !(column == "ValueHuman" && edit.row == *row));
        self.hand_edits.push(HandEdit { row: row.clone(), column, value, step: self.step });
    }

    async fn is_unconfirmed(&self, row: &Row) -> bool {
        sqlx::query_scalar(
            "WITH links AS (SELECT page_id FROM items_sync UNION ALL SELECT page_id FROM preferences_sync)
             SELECT EXISTS (SELECT FROM links WHERE page_id IS NULL) AND NOT EXISTS (SELECT FROM links WHERE page_id = $1)",
        )
        .bind(row.id())
        .fetch_one(&mut *self.world.tx().await)
        .await
        .unwrap()
    }
}
