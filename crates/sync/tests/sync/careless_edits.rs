//! What people really do in Notion.

use serde_json::json;
use sync::{Event, Problem};
use testkit::notion::{Call, Run};

use crate::world::{ANN, BOB, World, note, text};

const SECRET: &str = "sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zAb3dEf6hIj9kLm2n";

#[tokio::test]
async fn a_hand_made_row_is_adopted_and_filled_in_while_there_is_one_chat() {
    let world = World::new().await;
    let row = world.type_row("Reply Style", "short");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["reply_style=short"]);
    let filled = ["Key", "ExternalId", "Scope", "ValueJson"].map(|column| text(&row, column));
    assert_eq!(filled, ["Reply Style", "pref:101:global:reply_style", "global", "short"]);

    world.admit(&[BOB]).await;
    let row = world.type_row("diet", "vegan");
    world.poll().await;
    assert!(note(&row).contains("Fill in ChatId"));
    row.set("ChatId", BOB);
    world.poll().await;
    assert_eq!((world.stored(BOB).await, note(&row)), (vec!["diet=vegan".into()], String::new()));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_blank_row_is_left_alone() {
    let world = World::new().await;
    let rows = [world.preferences().add_row([]), world.board("Tasks").add_row([])];
    world.assert_at_rest().await;
    assert!(rows.iter().all(|row| !row.last_edited_by_bot()));
    assert!(world.stored(ANN).await.is_empty() && world.items(ANN).await.is_empty());
}

#[tokio::test]
async fn a_row_never_ticked_is_inactive_and_says_so() {
    let world = World::new().await;
    let row = world.preferences().add_row([("Key", json!("tone")), ("ValueHuman", json!("dry"))]);
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["!tone=dry"]);
    assert!(note(&row).contains("Active is not ticked"));
    row.set("Active", true);
    world.poll().await;
    assert_eq!((world.stored(ANN).await, note(&row)), (vec!["tone=dry".into()], String::new()));
}

#[tokio::test]
async fn a_duplicated_row_counts_once_it_has_its_own_key_or_the_original_is_gone() {
    let world = World::new().await;
    let original = world.synced("tone", "dry").await;
    let (copy, heir) = (original.duplicate(), original.duplicate());
    heir.set("ValueHuman", "warm");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["tone=dry"]);
    assert!(note(&copy).contains("duplicate") && note(&original).is_empty());

    copy.set("Key", "humour");
    original.trash();
    world.pass().await;
    assert_eq!(world.stored(ANN).await, ["humour=dry", "tone=warm"]);
    assert_eq!(
        [text(&copy, "ExternalId"), note(&copy), note(&heir)],
        ["pref:101:global:humour", "", ""]
    );
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_duplicate_does_not_undo_an_unset() {
    let world = World::new().await;
    let copy = world.synced("tone", "dry").await.duplicate();
    world.poll().await;
    world.unset(ANN, "tone").await;
    world.drain().await;
    world.assert_at_rest().await;
    assert!(world.stored(ANN).await.is_empty() && note(&copy).contains("removed in the chat"));
    copy.set("ValueHuman", "warm");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["tone=warm"]);
}

#[tokio::test]
async fn a_renamed_key_renames_the_preference_unless_the_name_is_taken() {
    let world = World::new().await;
    world.synced("diet", "vegan").await;
    let row = world.synced("tone", "dry").await;
    row.set("Key", "diet");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["diet=vegan", "tone=dry"]);
    assert!(note(&row).contains("duplicate"));
    row.set("Key", "Voice");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["diet=vegan", "voice=dry"]);
    assert_eq!([text(&row, "ExternalId"), note(&row)], ["pref:101:global:voice", ""]);
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_row_of_an_unknown_chat_waits_for_that_person() {
    let world = World::new().await;
    let row = world.type_row("diet", "vegan");
    row.set("ChatId", BOB);
    world.poll().await;
    assert!(note(&row).contains("doesn't know this ChatId") && world.stored(ANN).await.is_empty());
    world.assert_at_rest().await;
    world.admit(&[BOB]).await;
    world.pass().await;
    assert_eq!((world.stored(BOB).await, note(&row)), (vec!["diet=vegan".into()], String::new()));
}

#[tokio::test]
async fn either_value_cell_may_be_edited_and_the_other_follows() {
    let world = World::new().await;
    let row = world.synced("sizes", "small").await;
    row.set("ValueJson", "{“shoe”:\u{a0}42}");
    world.poll().await;
    assert_eq!(world.entries(ANN).await[0].value_json, json!({"shoe": 42}));
    assert_eq!(row.get("ValueHuman"), r#"{"shoe":42}"#);
    row.set("ValueHuman", "large");
    world.poll().await;
    assert_eq!(
        (world.stored(ANN).await, row.get("ValueJson")),
        (vec!["sizes=large".into()], json!("large"))
    );
    world.assert_at_rest().await;
}

#[tokio::test]
async fn quotes_spaces_case_formatting_and_length_make_no_difference() {
    let world = World::new().await;
    world.type_row(" Daily\u{a0}Digest SILENT ", "“НЕТ”\u{a0}").set("Scope", "Global");
    let runs = [Run::Bold("Europe".into()), Run::Plain("/".into()), Run::Mention("Paris".into())];
    world.type_row("TimeZone", "").set_runs("ValueHuman", runs);
    let long = "я🙂".repeat(1500);
    let row = world.type_row("motto", &long);
    world.poll().await;
    let expected = [
        "daily_digest_silent=off".to_owned(),
        format!("motto={long}"),
        "timezone=Europe/Paris".into(),
    ];
    assert_eq!(world.stored(ANN).await, expected);
    assert_eq!(text(&row, "ValueJson"), long);
    assert!(world.notion.violations().is_empty());
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_pasted_secret_is_masked_here_and_left_alone_there() {
    let world = World::new().await;
    let row = world.synced("service", "none").await;
    row.set("ValueHuman", format!("use {SECRET}"));
    let by_key = world.type_row("wifi password", "hunter2");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["service=use [REDACTED]", "wifi_password=[REDACTED]"]);
    world.set(ANN, "service", &format!("or else {SECRET}")).await;
    world.drain().await;
    assert_eq!(
        [text(&row, "ValueHuman"), text(&by_key, "ValueHuman")],
        [format!("use {SECRET}"), "hunter2".into()]
    );
    assert!(note(&row).contains("secret") && note(&by_key).contains("secret"));
    let sent = format!("{:?}", world.notion.requests());
    assert!(!sent.contains(SECRET) && !sent.contains("hunter2"));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn two_edits_in_one_minute_and_one_just_after_our_push_are_all_seen() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    for value in ["warm", "dry", "curt"] {
        row.set("ValueHuman", value);
        world.pass().await;
        assert_eq!(world.stored(ANN).await, [format!("tone={value}")]);
    }
    world.notion.set_query_lag(chrono::TimeDelta::seconds(5));
    world.synced("tone", "plain").await;
    world.pass().await;
    assert_eq!(world.stored(ANN).await, ["tone=plain"], "a lagging query undid our push");
    row.set("ValueHuman", "brisk");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["tone=brisk"]);
}

#[tokio::test]
async fn trash_and_archive_remove_and_restoring_brings_back_but_a_404_erases_nothing() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    for put_away in [testkit::notion::Row::trash, testkit::notion::Row::archive] {
        put_away(&row);
        world.pass().await;
        assert!(world.stored(ANN).await.is_empty());
        row.restore();
        world.poll().await;
        assert_eq!(world.stored(ANN).await, ["tone=dry"]);
    }
    row.purge();
    world.assert_at_rest().await;
    assert_eq!(world.stored(ANN).await, ["tone=dry"]);
    assert_eq!(world.synced("tone", "warm").await.get("ValueHuman"), "warm");
}

#[tokio::test]
async fn an_unshared_database_erases_nothing_and_the_owner_hears_once() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    world.preferences().unshare();
    world.set(ANN, "tone", "warm").await;
    world.poll().await;
    world.pass().await;
    assert_eq!(world.stored(ANN).await, ["tone=warm"]);
    assert!(
        matches!(world.told().await.as_slice(), [Event::Blocked { cause }] if cause.contains("not shared"))
    );
    assert!(world.status(ANN).await.errors[0].starts_with("Preferences: "));

    world.preferences().share();
    world.poll().await;
    assert_eq!((row.get("ValueHuman"), world.preferences().rows().len()), (json!("warm"), 1));
    assert!(world.status(ANN).await.errors.is_empty());
}

#[tokio::test]
async fn renamed_retyped_and_deleted_columns_lose_nothing() {
    let mut world = World::new().await;
    let row = world.synced("tone", "dry").await;
    world.preferences().rename_column("ValueHuman", "Значение");
    world.configure(&[]);
    row.set("Значение", "warm");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["tone=warm"]);

    world.preferences().retype_column("Active", "date");
    world.preferences().delete_column("ValueJson");
    world.synced("tone", "curt").await;
    world.pass().await;
    assert_eq!(
        (world.stored(ANN).await, row.get("Значение")),
        (vec!["tone=curt".into()], json!("curt"))
    );
    assert!(world.status(ANN).await.errors[0].contains("Active"));

    world.preferences().retype_column("Active", "checkbox");
    world.preferences().add_column("ValueJson", "rich_text");
    world.pass().await;
    assert_eq!(world.stored(ANN).await, ["tone=curt"]);
    assert_eq!([row.get("Active"), row.get("ValueJson")], [json!(true), json!("curt")]);
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_column_replaced_between_two_looks_is_refilled() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    world.wait(600).await;
    world.wait(600).await;
    world.preferences().delete_column("Active");
    world.preferences().add_column("Active", "checkbox");
    world.pass().await;
    assert_eq!(
        (world.stored(ANN).await, row.get("Active")),
        (vec!["tone=dry".into()], json!(true))
    );
}

#[tokio::test]
async fn an_unusable_value_leaves_the_last_good_one_and_is_explained_once() {
    let world = World::new().await;
    let row = world.synced("timezone", "Berlin").await;
    row.set("ValueHuman", "Mosow");
    world.poll().await;
    row.set("Category", "work");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["timezone=Europe/Berlin"]);
    assert!(note(&row).contains("can't use this value") && row.get("ValueHuman") == "Mosow");
    let told = world.told().await;
    assert!(
        matches!(told.as_slice(), [Event::Unusable { what, value, problem: Problem::NotUnderstood { .. } }]
            if *what == "timezone" && *value == "Mosow"),
        "{told:?}"
    );
    world.assert_at_rest().await;
    assert_eq!(world.told().await, []);

    world.synced("timezone", "Moscow").await;
    assert_eq!([text(&row, "ValueHuman"), note(&row)], ["Europe/Moscow", ""]);
}

#[tokio::test]
async fn a_new_row_with_an_unusable_value_is_explained_once_too() {
    let world = World::new().await;
    let row = world.type_row("timezone", "Mosow");
    world.poll().await;
    assert_eq!(world.told().await.len(), 1);
    row.set("Category", "work");
    world.poll().await;
    assert!(world.told().await.is_empty() && note(&row).contains("not in force"));
    row.set("ValueHuman", "Moscow");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["timezone=Europe/Moscow"]);
}

#[tokio::test]
async fn a_mass_edit_does_not_flood_the_chat_or_cost_a_read_for_each_row() {
    let world = World::new().await;
    let rows: Vec<_> = (0..30).map(|n| world.type_row(&format!("key{n}"), "good")).collect();
    world.pass().await;
    world.wait(120).await;
    rows.iter().for_each(|row| row.set("Category", "work"));
    world.notion.clear_requests();
    world.poll().await;
    assert!(world.notion.requests().iter().filter(|it| it.call == Call::RetrievePage).count() <= 1);

    rows.iter().for_each(|row| row.set("ValueHuman", ""));
    world.poll().await;
    let told = world.told().await;
    assert!(told.len() == 6 && told.contains(&Event::MoreRows), "{told:?}");
    assert!(rows.iter().all(|row| note(row).contains("empty")));
}

#[tokio::test]
async fn an_edit_of_the_json_alone_survives_an_unset_and_a_rename() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    row.set("ValueJson", "warm");
    world.unset(ANN, "tone").await;
    world.drain().await;
    assert_eq!(world.stored(ANN).await, ["tone=warm"]);
    row.set("ValueJson", "curt");
    row.set("Key", "voice");
    world.poll().await;
    assert_eq!(world.stored(ANN).await, ["voice=curt"]);
    assert_eq!(row.get("ValueHuman"), "curt");
}
