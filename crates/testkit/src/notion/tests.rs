//! The rules that a correct client never meets, and so never tests.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Call, Fault, Notion};

async fn start() -> Notion {
    Notion::start(Arc::new(|| "2026-07-04T09:09:44Z".parse().unwrap())).await
}

fn request(notion: &Notion, method: &str, path: &str) -> reqwest::RequestBuilder {
    let client = crate::http_client();
    client
        .request(method.parse().unwrap(), format!("{}/v1/{path}", notion.url()))
        .bearer_auth(notion.token())
}

async fn call(notion: &Notion, method: &str, path: &str, body: Value) -> Value {
    let request = request(notion, method, path).header("notion-version", "2026-03-11");
    let request = if body.is_null() { request } else { request.json(&body) };
    request.send().await.unwrap().json().await.unwrap()
}

async fn get(notion: &Notion, path: &str) -> Value {
    call(notion, "GET", path, Value::Null).await
}

fn runs(text: &str, count: usize) -> Value {
    vec![json!({"text": {"content": text}}); count].into()
}

#[tokio::test]
async fn checks_the_path_the_version_and_the_kind_of_id() {
    let notion = start().await;
    let tasks = notion.add_tasks_database();
    for (path, code) in [
        ("invalid".into(), json!("invalid_request_url")),
        ("pages/123".into(), json!("validation_error")),
        (format!("databases/{}", tasks.data_source_id()), json!("object_not_found")),
        (format!("data_sources/{}", tasks.id()), json!("object_not_found")),
        (format!("databases/{}", tasks.id().replace('-', "")), Value::Null),
    ] {
        let answer = get(&notion, &path).await;
        assert_eq!(answer["code"], code, "{path}");
        assert!(answer["request_id"].is_string());
    }
    let unversioned = request(&notion, "GET", "users/me").send().await.unwrap();
    assert_eq!(unversioned.json::<Value>().await.unwrap()["code"], "missing_version");
}

#[tokio::test]
async fn one_bad_part_refuses_a_whole_update() {
    let notion = start().await;
    let posts = notion.add_social_database();
    let row = posts.add_row([]);
    let (path, before) = (format!("pages/{}", row.id()), row.values());
    let good = json!({"Content type": {"select": {"name": "Reel"}}});
    let mut bodies = vec![json!({"properties": good, "archived": true})];
    for (name, value) in [
        ("Missing", json!({"number": 1})),
        ("Post date", json!({"number": 1})),
        ("Post date", json!({"date": {"start": "2026-07-01", "time_zone": "Europe/London"}})),
        ("Status", json!({"status": {"name": "Unheard of"}})),
        ("Platform", json!({"multi_select": [{"name": "a,b"}]})),
        ("Post URL", json!({"url": ""})),
        ("Post name", json!({"title": runs(&"🙂".repeat(1_001), 1)})),
        ("Post name", json!({"title": runs("a", 101)})),
    ] {
        let mut properties = good.clone();
        properties[name] = value;
        bodies.push(json!({"properties": properties}));
    }
    for body in &bodies {
        assert_eq!(
            call(&notion, "PATCH", &path, body.clone()).await["code"],
            "validation_error",
            "{body}"
        );
    }
    assert_eq!((row.values(), posts.options("Content type")), (before, vec![]));
    assert_eq!(notion.violations().len(), bodies.len());
}

#[tokio::test]
async fn moves_a_time_zone_into_the_offset() {
    let notion = start().await;
    let row = notion.add_tasks_database().add_row([]);
    row.set("Due Date", json!({"start": "2026-07-01T09:30:45", "time_zone": "Europe/London"}));
    assert_eq!(
        get(&notion, &format!("pages/{}", row.id())).await["properties"]["Due Date"]["date"],
        json!({"start": "2026-07-01T09:30:00.000+01:00", "end": null, "time_zone": null}),
    );
}

#[tokio::test]
async fn queries_filter_and_refuse_what_notion_refuses() {
    let notion = start().await;
    let tasks = notion.add_tasks_database();
    tasks.add_row([("Name", json!("Milk")), ("PMD", json!(2)), ("Tags", json!(["Home"]))]);
    tasks.add_row([("Status", json!("Done")), ("Due Date", json!("2026-07-01"))]).duplicate();
    tasks.add_row([]).archive();
    let path = format!("data_sources/{}/query", tasks.data_source_id());
    let on = |column: &str, kind: &str, test: Value| json!({"property": column, kind: test});
    let home = on("Tags", "multi_select", json!({"contains": "Home"}));
    let done = on("Status", "status", json!({"equals": "Done"}));
    for (body, rows) in [
        (json!({}), Some(3)),
        (json!({"archive_status": "all"}), Some(4)),
        (json!({"filter": on("Name", "rich_text", json!({"does_not_contain": "il"}))}), Some(2)),
        (json!({"filter": on("PMD", "number", json!({"less_than": 3}))}), Some(1)),
        (json!({"filter": on("Due Date", "date", json!({"is_not_empty": true}))}), Some(2)),
        (json!({"filter": {"or": [home, {"and": [done]}]}}), Some(3)),
        (json!({"filter": {"or": [{"and": [{"or": [done]}]}]}}), None),
        (json!({"filter": on("PMD", "rich_text", json!({"equals": "2"}))}), None),
        (json!({"in_trash": true}), None),
        (json!({"page_size": 101}), None),
        (json!({"start_cursor": "made up"}), None),
    ] {
        let answer = call(&notion, "POST", &path, body.clone()).await;
        assert_eq!(answer["results"].as_array().map(Vec::len), rows, "{body}");
    }
}

#[tokio::test]
async fn a_schema_update_adds_renames_deletes_and_replaces_options() {
    let notion = start().await;
    let tasks = notion.add_tasks_database();
    let row = tasks.add_row([("Tags", json!(["Home", "Work"])), ("PMD", json!(3))]);
    let path = format!("data_sources/{}", tasks.data_source_id());
    let update =
        async |properties| call(&notion, "PATCH", &path, json!({"properties": properties})).await;

    assert_eq!(update(json!({"Added": {"checkbox": {}}, "Name": null})).await["status"], 400);
    update(json!({
        "Flag": {"checkbox": {}},
        "Due Date": {"name": "When"},
        "Priority": null,
        "PMD": {"rich_text": {}},
        "Tags": {"multi_select": {"options": [{"name": "Work"}]}},
    }))
    .await;
    assert_eq!(
        row.values(),
        json!({"Name": "", "Status": "Idle", "Tags": ["Work"], "When": null, "PMD": "3", "Flag": false}),
    );
}

#[tokio::test]
async fn appends_up_to_a_hundred_blocks_and_finds_pages_by_title() {
    let notion = start().await;
    let page = notion.add_page("Travel notes");
    notion.add_page("Recipes");
    let path = format!("blocks/{page}/children");
    let blocks = |text, count| vec![json!({"paragraph": {"rich_text": runs(text, 1)}}); count];
    assert_eq!(
        call(&notion, "PATCH", &path, json!({"children": blocks("a", 101)})).await["status"],
        400
    );
    call(&notion, "PATCH", &path, json!({"children": blocks("a", 100)})).await;
    call(
        &notion,
        "PATCH",
        &path,
        json!({"children": blocks("b", 1), "position": {"type": "start"}}),
    )
    .await;

    let listed = get(&notion, &path).await;
    assert_eq!(listed["results"][0]["paragraph"]["rich_text"][0]["plain_text"], "b");
    assert_eq!(listed["has_more"], true);
    let found = call(&notion, "POST", "search", json!({"query": "travel"})).await;
    assert_eq!(
        found["results"].as_array().unwrap().iter().map(|it| &it["id"]).collect::<Vec<_>>(),
        [&page]
    );
}

#[tokio::test]
async fn a_hook_can_edit_and_fail_between_requests() {
    let notion = start().await;
    let row = notion.add_tasks_database().add_row([]);
    let path = format!("pages/{}", row.id());
    notion.on_request(move |request| {
        row.set("PMD", 7);
        (request.call == Call::Me).then_some(Fault::Conflict)
    });
    assert_eq!(get(&notion, &path).await["properties"]["PMD"]["number"], 7);
    assert_eq!(get(&notion, "users/me").await["status"], 409);
    notion.heal();
    assert_eq!(get(&notion, "users/me").await["type"], "bot");
}

#[tokio::test]
async fn a_reset_forgets_everything_and_gives_the_same_ids_again() {
    let notion = start().await;
    let first = notion.add_tasks_database().id();
    notion.set_rate_limit(1);
    get(&notion, "users/me").await;
    assert_eq!(get(&notion, "users/me").await["code"], "rate_limited");
    notion.go_down();

    notion.reset();
    assert_eq!((notion.reads(), notion.databases().len()), (0, 0));
    assert_eq!(notion.add_tasks_database().id(), first);
    assert_eq!(get(&notion, &format!("databases/{first}")).await["object"], "database");
}
