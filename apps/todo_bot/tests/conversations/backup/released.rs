//! What the first release stored opens whole. `crates/testkit/released` says how it was made.

use std::collections::BTreeMap;

use agenda::{
    errands::{self, ErrandId},
    reminders::Reminder,
};
use archive::OldMessages;
use chrono::TimeDelta;
use people::{Audience, ChatId};
use serde_json::{Value, json};
use testkit::{
    eventually,
    released::{keeps, path, samples},
};

use super::restore;
use crate::{
    own_data::{export, import_file},
    world::{Person, Text, World, at},
};

fn json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path(name)).unwrap()).unwrap()
}

fn sections(export: &Value) -> impl Iterator<Item = (&String, &Vec<Value>)> {
    export.as_object().unwrap().iter().filter_map(|(name, rows)| Some((name, rows.as_array()?)))
}

/// Each row of the released export is in the one that the person gets now.
async fn assert_still_exported(world: &World, person: &Person<'_>, released: &str) {
    let now: Value = serde_json::from_str(&export(world, person).await[0]).unwrap();
    for (name, rows) in sections(&json(released)) {
        for old in rows {
            assert!(
                now[name].as_array().unwrap().iter().any(|new| keeps(new, old)),
                "{name}: {old}"
            );
        }
    }
}

/// Presses a released button's data, and returns what is said to it.
async fn press(person: &Person<'_>, data: &str) -> String {
    person.press_data(person.ask("/help").await.message_id, data);
    person.hears().await.text
}

#[tokio::test]
async fn a_backup_with_rows_in_every_table_is_restored_and_lived_on() {
    let mut world = World::new().await;
    world.clock.advance(at("01-14 08:52") - world.clock.now());
    restore(&world, &path("every-table.backup")).await;
    for (table, rows) in json("every-table.rows.json").as_object().unwrap() {
        assert!(world.count(table).await as u64 >= rows.as_u64().unwrap(), "{table} lost rows");
    }
    world.telegram.reset_update_ids(1 << 30);
    // The chats are opened in Telegram, as they were there.
    for (person, text) in [(world.ann(), "today at 19:00"), (world.boris(), "/list")] {
        person.say(text);
    }
    world.set("TG_ALLOWED_USER_IDS", "8,9").connect_model().start().await;
    let (ann, boris) = (world.ann(), world.boris());
    let heard = async |person: &Person<'_>| {
        person.hears_all().await.into_iter().map(|sent| sent.text + "\n").collect::<String>()
    };
    // An open question takes its answer, and an interrupted turn ends without repeating its tool.
    heard(&ann).await.has("I'll remind you: call the vet");
    heard(&boris).await.has("добавлена: почистить самовар").has("купить ёлку");
    assert_eq!(world.count("items WHERE title = 'почистить самовар'").await, 1);

    assert_still_exported(&world, &ann, "every-section.json").await;
    press(&ann, r#"{"answer":[4,0]}"#).await.has("water the ferns");
    press(&ann, r#"{"save":[1,true]}"#).await.has("green tea");
    ann.ask("/search aunt").await.has("keeps quokkas");
    world.advance(TimeDelta::hours(1)).await;
    heard(&ann).await.has("take 1 5 mg");

    // What Olga imported is still known by its hashes, so what she has deleted stays away.
    let mut tx = world.db.begin().await.unwrap();
    let olga = Audience::find(&mut tx, ChatId(9)).await.unwrap().unwrap();
    drop(tx);
    world.execute(&format!("DELETE FROM reminders WHERE space_id = {}", olga.space())).await;
    let quiet = || std::sync::Arc::new(|_| ());
    let survey = archive::Survey::of(&path("export.json"), None, quiet()).unwrap();
    let settings = world.settings();
    let again = survey.import(&world.db, &settings, &olga, OldMessages::Keep, quiet()).await;
    assert_eq!(again.unwrap().new.values().sum::<u64>(), 0);
}

#[tokio::test]
async fn a_family_s_backup_is_restored() {
    let mut world = World::new().await;
    let made_at: chrono::DateTime<chrono::Utc> = "2026-12-29T11:00:00Z".parse().unwrap();
    world.clock.advance(made_at - world.clock.now());
    restore(&world, &path("installation.backup")).await;
    world.set("TG_ADMIN_CHAT_IDS", 1000).set("TG_ALLOWED_USER_IDS", "1001,1002").start().await;
    let sarah = world.person(1000, "Sarah", "en");
    sarah.ask("/reminders").await.has("take the pills");
    assert_still_exported(&world, &sarah, "export.json").await;
}

#[tokio::test]
async fn errands_move_out_of_origins_and_items_keep_their_numbers() {
    for (backup, reader, expected) in [
        ("every-table.backup", 8, "Ann: lock up"),
        ("installation.backup", 1001, "Sarah: book the ferry"),
    ] {
        let world = World::new().await;
        restore(&world, &path(backup)).await;
        let mut tx = world.db.begin().await.unwrap();
        let reader = Audience::find(&mut tx, ChatId(reader)).await.unwrap().unwrap();
        let copy = errands::copy(&mut tx, &reader, ErrandId(1)).await.unwrap().unwrap();
        let errand = copy.errand.unwrap();
        assert_eq!(format!("{}: {}", errand.asker_name, errand.words), expected);
        assert_eq!(copy.origin, json!({"file": null, "message": null}));
        assert!(errands::new_id(&mut tx).await.unwrap() > ErrandId(1000));
        assert_eq!(world.count("items WHERE number = id").await, world.count("items").await);
    }
}

#[tokio::test]
async fn a_deleted_errand_that_waits_for_undo_is_migrated() {
    let world = World::new().await;
    let mut pending =
        samples("undo").into_iter().find(|one| one["deleted_reminder"].is_object()).unwrap();
    pending["deleted_reminder"]["origin"] = samples("origins").remove(0);
    world
        .execute(&format!(
            "ALTER TABLE reminders DROP errand_id CASCADE; DROP TABLE family_errands; DROP FUNCTION delete_unused_errand;
             WITH space AS (INSERT INTO spaces (kind) VALUES ('chat') RETURNING id)
             INSERT INTO questions (space_id, pending, is_fresh, asked_at) SELECT id, '{pending}', false, now() FROM space"
        ))
        .await;
    world.execute(include_str!("../../../../../infra/db/migrations/024_errands.sql")).await;
    let stored = world.column("SELECT pending -> 'deleted_reminder' FROM questions").await;
    let Reminder { errand, origin, .. } = serde_json::from_str(&stored[0]).unwrap();
    assert_eq!(
        json!(errand),
        json!({"id": 3, "asker": 1, "asker_name": "Ann", "for_all": true, "words": "call mum"})
    );
    assert!(origin["errand"].is_null() && origin["asked"].is_null() && origin["message"] == 5);
}

#[tokio::test]
async fn every_row_of_an_export_is_imported() {
    for name in ["export.json", "every-section.json"] {
        let mut world = World::plain().await;
        world.stop().await;
        let imported = import_file(&world, &path(name), OldMessages::Keep).await.unwrap();
        let file = json(name);
        let new = |section: &str| imported.new[section] as usize;
        let (expected, found): (BTreeMap<_, _>, BTreeMap<_, _>) =
            sections(&file).map(|(name, rows)| ((name, rows.len()), (name, new(name)))).unzip();
        assert_eq!(found, expected, "{name}");
    }
}

/// A job whose kind nobody serves is never taken, and one that can't be read is dead at once.
#[tokio::test]
async fn a_waiting_job_of_each_kind_is_taken_and_read() {
    let mut world = World::new().await;
    world.connect_model().connect_notion().set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
    let due = at("01-13 09:00");
    // Only the command that asks for these serves them.
    let is_served = |job: &&Value| job["kind"] != "print" && job["kind"] != "notion_pass_by_hand";
    for (index, job) in samples("jobs").iter().filter(is_served).enumerate() {
        let (queue, kind) = (job["queue"].as_str().unwrap(), job["kind"].as_str().unwrap());
        let values = format!("'{kind}', 'old {index}', '{}', '{due}'", job["payload"]);
        world
            .execute(&format!(
                "INSERT INTO {queue} (kind, key, payload, next_run_at) VALUES ({values})"
            ))
            .await;
    }
    world.start().await;
    let kinds = async |condition: &str| {
        let all = "(TABLE jobs UNION ALL TABLE notion_sync_queue) queued";
        world
            .column(&format!("SELECT kind FROM {all} WHERE key LIKE 'old %' AND {condition}"))
            .await
    };
    eventually("the jobs to end", async || {
        kinds("lease IS NOT NULL").await.is_empty().then_some(())
    })
    .await;
    assert_eq!(kinds(&format!("(dead OR next_run_at = '{due}')")).await, [""; 0]);
    world.ann().hears_all().await;
}
