//! What must hold once things have settled.

use std::collections::BTreeMap;

use agenda::items::{Due, Stage};
use serde_json::{Value, json};

use super::Simulation;
use crate::world::{ANN, BOB, note, text};

/// The value or title first, then the other fields.
type Fields = (String, Value);

impl Simulation<'_> {
    pub(super) async fn check(&self) {
        let (records, shared) = self.records().await;
        let pages = self.pages_in_force();
        for (name, story) in &self.stories {
            let (record, rows) = (records.get(name), self.rows_named(name));
            assert!(rows <= 1 || story.tangled, "a page is doubled: {name}");
            if story.tangled {
                continue;
            }
            if story.in_trash && !story.withheld {
                assert!(record.is_none() && rows == 0, "a trashed page returned: {name}");
            }
            if story.removed_in_chat && !story.hand_edited {
                assert!(record.is_none() && rows == 0, "a removal in the chat was undone: {name}");
            }
            if let (Some(wanted), false) = (&story.chat_value, story.ever_trashed) {
                let stands =
                    record.is_some_and(|(value, _)| value == wanted || value.starts_with("hand"));
                assert!(
                    stands,
                    "a change in the chat was lost: {name} is {record:?}, not {wanted}"
                );
            }
        }
        for (name, fields) in &pages {
            assert_eq!(shared.get(name), Some(fields), "the two sides disagree: {name}");
        }
        let may_lack = |story: &super::Story| story.unmoored || (story.tangled && story.withheld);
        for name in shared.keys().filter(|name| !pages.contains_key(*name)) {
            assert!(
                self.stories.get(name).is_some_and(may_lack),
                "the two sides disagree: {name} has no page"
            );
        }

        let mut tx = self.world.tx().await;
        let history: Vec<String> =
            sqlx::query_scalar("SELECT line FROM history").fetch_all(&mut *tx).await.unwrap();
        for value in &self.overwritten {
            assert!(
                history.iter().any(|line| line.contains(value)),
                "a hand edit was lost: {value}"
            );
        }
        let left: Vec<String> = sqlx::query_scalar("SELECT kind FROM notion_sync_queue")
            .fetch_all(&mut *tx)
            .await
            .unwrap();
        assert!(left.is_empty(), "jobs are left: {left:?}");
        drop(tx);
        self.check_profiles().await;
    }

    /// All records, and those of them that belong in Notion.
    async fn records(&self) -> (BTreeMap<String, Fields>, BTreeMap<String, Fields>) {
        let mut all = Vec::new();
        for chat in [ANN, BOB] {
            let is_shared = self.world.prefs(chat).await.notion_sync;
            for entry in self.world.entries(chat).await {
                let external_id = format!("pref:{chat}:global:{}", entry.key);
                let fields = (entry.value_human.to_string(), json!([entry.active, external_id]));
                all.push((format!("{chat}:{}", entry.key), fields, is_shared));
            }
        }
        for item in self.world.items(ANN).await {
            let status =
                [(Stage::Open, "Idle"), (Stage::Started, "In work"), (Stage::Done, "Done")];
            let status = status.iter().find(|(stage, _)| *stage == item.fields.stage).unwrap().1;
            let due = item
                .fields
                .due
                .map(|due| if let Due::On(day) = due { day.to_string() } else { String::new() });
            let name = item.fields.tags[0].to_string();
            all.push((
                name,
                (item.fields.title.to_string(), json!([status, due])),
                !item.fields.secret,
            ));
        }
        let pairs = |only_shared: bool| {
            let kept = all.iter().filter(move |(.., is_shared)| *is_shared || !only_shared);
            kept.map(|(name, fields, _)| (name.clone(), fields.clone())).collect::<BTreeMap<_, _>>()
        };
        for (index, (name, ..)) in all.iter().enumerate() {
            let is_first = all[..index].iter().all(|(other, ..)| other != name);
            assert!(is_first || self.stories[name].tangled, "a record is doubled: {name}");
        }
        (pairs(false), pairs(true))
    }

    fn pages_in_force(&self) -> BTreeMap<String, Fields> {
        let mut pages = BTreeMap::new();
        for row in self.preferences.rows() {
            let name = self.name_of(&row);
            if note(&row).contains("not in force") {
                assert!(
                    self.stories[&name].tangled,
                    "the two sides disagree: {name} is not in force"
                );
                continue;
            }
            let fields =
                (text(&row, "ValueHuman"), json!([row.get("Active"), row.get("ExternalId")]));
            assert!(
                pages.insert(name.clone(), fields).is_none(),
                "a page is doubled: {name} is in force twice"
            );
        }
        for row in self.tasks.rows() {
            let name = self.name_of(&row);
            // A restored page is a task of its own if its task has another page by then, or none if it is secret.
            let story = &self.stories[&name];
            let status = row.get("Status").as_str().unwrap_or("Idle").to_owned();
            if !(story.tangled && story.withheld) {
                pages.insert(name, (text(&row, "Name"), json!([status, row.get("Due Date")])));
            }
        }
        pages
    }

    fn rows_named(&self, name: &str) -> usize {
        [self.preferences.rows(), self.tasks.rows()]
            .concat()
            .iter()
            .filter(|row| self.name_of(row) == name)
            .count()
    }

    async fn check_profiles(&self) {
        let Some(profiles) = self.world.notion.database("Preference Profiles") else { return };
        let profiles = profiles.rows();
        for chat in [ANN, BOB] {
            let active = self.world.entries(chat).await.into_iter().filter(|entry| entry.active);
            let summary = active
                .map(|it| format!("{}: {}", it.key, it.value_human))
                .collect::<Vec<_>>()
                .join("\n");
            let own =
                profiles.iter().filter(|row| text(row, "ExternalId") == format!("profile:{chat}"));
            let shown: Vec<_> = own.map(|row| text(row, "Summary")).collect();
            if !self.world.prefs(chat).await.notion_sync {
                assert!(
                    shown.is_empty(),
                    "the two sides disagree: {chat} has a profile with sync off"
                );
            } else if !(summary.is_empty() && shown.is_empty()) {
                assert_eq!(shown, [summary], "the two sides disagree: the profile of {chat}");
            }
        }
    }
}
