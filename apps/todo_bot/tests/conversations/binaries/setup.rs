use std::{fs, os::unix::fs::PermissionsExt, sync::Arc};

use serde_json::json;
use testkit::{
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
    telegram::Telegram,
};

use crate::{home::Home, world::Text};

#[tokio::test]
async fn setup_saves_what_passes_its_check_and_keeps_the_rest_of_the_file() {
    let now: testkit::Now = Arc::new(chrono::Utc::now);
    let (telegram, model, notion) =
        (Telegram::start(now.clone()).await, OpenAi::start().await, Notion::start(now).await);
    let (home, token) = (Home::new(), telegram.token());
    let old = format!(
        "# mine\nTELEGRAM_API_URL={}\nTELEGRAM_BOT_TOKEN=\nNOTION_BASE_URL={}\nNOTION_REQUESTS_PER_MINUTE=100000\n",
        telegram.url(),
        notion.url()
    );
    home.write_env(&old);
    let path = home.0.path().join(".env");

    let wrong = format!("1{token}");
    let (succeeded, output) = home.run(&["setup"], &format!("{wrong}\n")).await;
    assert!(!succeeded);
    output.has("PROBLEM").lacks(&wrong);
    assert_eq!(fs::read_to_string(&path).unwrap(), old);

    model.script(Kind::Planner, Reply::call("add", json!({"kind": "task", "title": "a"})));
    model.script(Kind::Planner, Reply::text("Done."));
    model.script(Kind::Structured, Reply::json(json!({"facts": []})));
    let (url, key, page) = (model.base_url(), model.key(), notion.link(&notion.add_page("Home")));
    let typed = format!(" \"{token}\"\r\n{url}\ngpt-6-luna\n{key}\n{page}\n{}\n", notion.token());
    home.succeed(&["setup"], &typed).await.has("@aide_bot").has("created").lacks(&key);
    let new = fs::read_to_string(&path)
        .unwrap()
        .has("# mine\n")
        .has(&format!("\nTELEGRAM_BOT_TOKEN={token}\nNOTION_BASE"));
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    home.succeed(&["setup"], "").await;
    assert_eq!(fs::read_to_string(&path).unwrap(), new.has(&key).has("NOTION_TOKEN="));
}
