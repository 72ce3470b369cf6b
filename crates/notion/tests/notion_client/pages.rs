use notion::{Cells, Date, Error, Moment, Value};
use sanitize::{Clean, MASK};
use serde_json::json;
use testkit::notion::{Notion, Run};

use crate::{World, id, text, time};

fn select(name: &str) -> Value {
    Value::Select(Some(Clean::new(name)))
}

fn names(names: &[&str]) -> Value {
    Value::MultiSelect(names.iter().map(Clean::new).collect())
}

#[tokio::test]
async fn what_is_read_back_is_what_the_column_predicted() {
    let world = World::new(|notion| {
        let database = notion.add_tasks_database();
        database.add_column("Link", "url");
        database.add_column("Flag", "checkbox");
        database
    })
    .await;
    let at = |text: &str| Moment::Time(text.parse().unwrap());
    let day = Moment::Day("2026-07-01".parse().unwrap());
    let range =
        Date { start: at("2026-07-01T09:30:45.5+05:45"), end: Some(at("2026-07-02T00:00:59Z")) };
    let page = world.create(&[]).await;
    for (name, value, shown) in [
        ("Name", text("Купить \"хлеб\"\n\\"), json!("Купить \"хлеб\"\n\\")),
        ("Name", text(""), json!("")),
        ("PMD", Value::Number(Some(-1_001_234_567_890.0)), json!(-1_001_234_567_890_i64)),
        ("PMD", Value::Number(Some(0.5)), json!(0.5)),
        ("PMD", Value::Number(Some(f64::NAN)), json!(null)),
        ("Flag", Value::Checkbox(true), json!(true)),
        ("Status", select("in  WORK"), json!("In work")),
        ("Priority", select(" now,or never "), json!("now or never")),
        ("Priority", select(&"🙂".repeat(60)), json!("🙂".repeat(50))),
        ("Priority", select(" , "), json!(null)),
        ("Tags", names(&["home", "a,b", "", "HOME", "A B"]), json!(["Home", "a b"])),
        ("Due Date", Value::Date(Some(day.into())), json!("2026-07-01")),
        ("Due Date", Value::Date(Some(range)), json!("2026-07-01T09:30:00.000+05:45")),
        ("Due Date", Value::Date(None), json!(null)),
        ("Link", Value::Url(Some(Clean::new("https://example.com"))), json!("https://example.com")),
        ("Link", Value::Url(Some(Clean::default())), json!(null)),
    ] {
        let cells = world.cells(&[(name, value.clone())]);
        let page = world.client.update_page(page.id, &cells).await.unwrap();
        assert_eq!(*world.value(&page, name), world.schema.named(name).unwrap().stored(&value));
        assert_eq!(world.database.rows()[0].get(name), shown);
    }
}

#[tokio::test]
async fn long_text_is_split_between_characters() {
    let world = World::new(Notion::add_preferences_database).await;
    for long in [format!("я{}", "🙂".repeat(2_500)), "a ".repeat(100_000)] {
        let page = world.create(&[("ValueHuman", text(&long))]).await;
        assert_eq!(*world.value(&page, "ValueHuman"), text(&long));
    }
}

#[tokio::test]
async fn a_value_that_cannot_be_written_is_refused_before_sending() {
    let world = World::new(Notion::add_preferences_database).await;
    for (name, value) in
        [("ChatId", text("7")), ("Key", Value::Unsupported), ("Key", text(&"a ".repeat(100_001)))]
    {
        let refusal = Cells::new().set(world.schema.named(name).unwrap(), &value);
        assert!(matches!(refusal, Err(Error::Invalid { .. })), "{name}");
    }
}

#[tokio::test]
async fn runs_are_joined_before_secrets_are_masked() {
    sanitize::register_secret("swordfish-4f9a2c71");
    let world = World::new(Notion::add_preferences_database).await;
    let row = world.database.add_row([("Key", json!("wifi"))]);
    let runs = [
        Run::Mention("@Ann".into()),
        Run::Plain(" swordfish-".into()),
        Run::Bold("4f9a2c71".into()),
    ];
    row.set_runs("ValueHuman", runs);

    let page = world.read(&row).await;
    assert_eq!(*world.value(&page, "ValueHuman"), text(&format!("@Ann {MASK}")));
    let masked = page.properties.values().filter(|property| property.masked);
    assert_eq!(masked.map(|property| property.name.as_str()).collect::<Vec<_>>(), ["ValueHuman"]);
}

#[tokio::test]
async fn a_blank_row_has_empty_values_and_unknown_types_are_unsupported() {
    let world = World::new(|notion| {
        let database = notion.add_preferences_database();
        database.add_column("Where", "place");
        database
    })
    .await;
    let page = world.read(&world.database.add_row([])).await;
    assert_eq!(
        ["Key", "ChatId", "Scope", "Active", "UpdatedAt", "Where"]
            .map(|name| world.value(&page, name).clone()),
        [
            text(""),
            Value::Number(None),
            Value::Select(None),
            Value::Checkbox(false),
            Value::Date(None),
            Value::Unsupported
        ],
    );
}

#[tokio::test]
async fn writes_follow_a_renamed_column_and_fail_on_a_retyped_or_deleted_one() {
    let world = World::new(Notion::add_preferences_database).await;
    let row = world.database.add_row([("Key", json!("tone"))]);
    let cells = world.cells(&[("ValueHuman", text("dry"))]);
    let write = async || world.client.update_page(id(&row), &cells).await;

    world.database.rename_column("ValueHuman", "Value");
    world.advance(60);
    let page = write().await.unwrap();
    assert_eq!((row.get("Key"), row.get("Value")), (json!("tone"), json!("dry")));
    assert_eq!(page.created_at, time("2026-07-04T09:09:00Z"));
    assert_eq!(page.edited_at, time("2026-07-04T09:10:00Z"));

    world.database.retype_column("Value", "select");
    assert_eq!(*world.value(&world.read(&row).await, "ValueHuman"), select("dry"));
    assert!(write().await.unwrap_err().to_string().contains("Value is expected to be select"));
    world.database.delete_column("Value");
    assert!(matches!(write().await, Err(Error::Invalid { .. })));
}

#[tokio::test]
async fn tells_the_ways_in_which_a_row_can_go() {
    let world = World::new(Notion::add_tasks_database).await;
    let [trashed, archived, moved, purged, unshared] = [(); 5].map(|()| world.database.add_row([]));
    assert!(world.client.trash_page(id(&trashed)).await.unwrap().in_trash);
    archived.archive();
    moved.move_out();
    purged.purge();
    unshared.unshare();

    assert_eq!(world.client.query(world.schema.id, &[], &[], None).await.unwrap().pages, []);
    assert!(world.read(&archived).await.is_archived);
    assert_eq!(world.read(&moved).await.data_source, None);
    assert_eq!(world.client.page(id(&purged)).await, Err(Error::NotFound));
    assert_eq!(world.client.page(id(&unshared)).await, Err(Error::NotFound));
    let edit = world.client.update_page(id(&trashed), &world.cells(&[("Name", text("x"))])).await;
    assert!(matches!(edit, Err(Error::Invalid { .. })));

    trashed.restore();
    let page = world.read(&trashed).await;
    assert_eq!((page.in_trash, page.data_source), (false, Some(world.schema.id)));
}
