//! The tools at `/mcp`.

use serde_json::{Value, json};

use super::{Client, said};
use crate::world::{Text, World};

impl Client {
    async fn rpc(&self, method: &str, params: Value) -> (u16, Value) {
        let request = self
            .request("POST", "/mcp")
            .bearer_auth(&self.token)
            .header("Accept", "application/json, text/event-stream")
            // As a reverse proxy passes it on.
            .header("Host", "bot.example.com")
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    pub(crate) async fn tool(&self, name: &str, arguments: Value) -> Result<String, String> {
        let (_, answer) =
            self.rpc("tools/call", json!({"name": name, "arguments": arguments})).await;
        let text = answer["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("{answer}")).to_owned();
        if answer["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }
}

#[tokio::test]
async fn another_assistant_remembers_recalls_and_forgets() {
    let world = World::plain().await;
    let ann = world.ann();
    assert_eq!(Client::service(&world).await.rpc("tools/list", json!({})).await.0, 403);
    let mcp = Client::of(&world, &ann).await;
    let (_, listed) = mcp.rpc("tools/list", json!({})).await;
    let names: Vec<_> =
        listed["result"]["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        [
            "remember",
            "recall",
            "forget",
            "list_preferences",
            "add_reminder",
            "list_reminders",
            "agenda",
            "add",
            "change",
            "list_change"
        ]
    );

    ann.ask("/set tone brief").await;
    mcp.store("me", "a", vec![said("Zelda leaks")]).await;
    ann.ask("Zelda needs a new mast").await;
    world
        .execute(
            "WITH chat AS (SELECT space_id, min(id) AS first, max(id) AS last FROM chat_messages WHERE NOT batched GROUP BY 1),
                  note AS (INSERT INTO day_notes (space_id, day, note, first_message, last_message)
                           SELECT space_id, '2027-01-13', 'Of Zelda.', first, last FROM chat)
             UPDATE chat_summaries old SET summary = 'Of Zelda.', last_message_id = last FROM chat WHERE old.space_id = chat.space_id",
        )
        .await;
    mcp.tool("remember", json!({"text": "my boat is called Zelda"})).await.unwrap().has("my boat");
    mcp.tool("remember", json!({})).await.unwrap_err().has("text");
    mcp.tool("list_preferences", json!({})).await.unwrap().has("brief");
    for arguments in [json!({"query": "Zelda mast"}), json!({})] {
        mcp.tool("recall", arguments).await.unwrap().has("my boat").lacks("mast");
    }

    let preview =
        mcp.tool("forget", json!({"words": "Zelda"})).await.unwrap().has("my boat").lacks("mast");
    mcp.tool("forget", json!({"words": "Zelda", "confirmation": "yes"})).await.unwrap_err();
    ann.ask("/memory").await.has("my boat");
    let preview: Value = serde_json::from_str(&preview).unwrap();
    assert_eq!(preview["erased"], false);
    let again: Value =
        serde_json::from_str(&mcp.tool("forget", json!({"words": "Zelda"})).await.unwrap())
            .unwrap();
    mcp.tool("forget", json!({"words": "Zelda", "confirmation": again["confirmation"]}))
        .await
        .unwrap();
    ann.ask("/memory").await.lacks("my boat");
    // A token can't read the Telegram chat, so it can't probe or erase it by words either.
    ann.ask("/search mast").await.has("Zelda needs a new mast");
    assert_eq!(world.tables_holding("Of Zelda.").await, ["chat_summaries", "day_notes"]);
    assert_eq!(world.tables_holding("Zelda leaks").await, [""; 0]);
}

#[tokio::test]
async fn a_reminder_set_over_mcp_comes_in_telegram_and_an_unclear_one_leaves_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/tz UTC").await;
    let mcp = Client::of(&world, &ann).await;
    let questions = world.count("questions").await;
    for when in ["whenever", "yesterday at 9am", "February 30 at 10:00"] {
        mcp.tool("add_reminder", json!({"subject": "lost", "when": when})).await.unwrap_err();
    }
    assert_eq!((world.count("reminders").await, world.count("questions").await), (0, questions));

    ann.ask("remind me to call Bob").await;
    let wanted = json!({"subject": "call the bank", "when": "in 30 minutes"});
    mcp.tool("add_reminder", wanted).await.unwrap().has("10:30");
    mcp.tool("list_reminders", json!({})).await.unwrap().has("call the bank");
    ann.ask("5pm").await.has("call Bob");
    world.advance_to("01-13 10:30").await;
    ann.hears().await.has("call the bank");
}

#[tokio::test]
async fn another_site_s_page_is_refused() {
    let world = World::plain().await;
    let mcp = Client::of(&world, &world.ann()).await;
    for (origin, status) in [
        ("http://localhost:6274", 200),
        ("http://[::1]", 200),
        ("https://bot.example.com", 200),
        ("vscode-file://vscode-app", 200),
        ("http://bot.example.com", 403),
        ("https://other.example.com", 403),
        ("http://localhost.example.com", 403),
        ("null", 403),
    ] {
        let request = mcp
            .request("POST", "/mcp")
            .bearer_auth(&mcp.token)
            .header("Accept", "application/json, text/event-stream")
            .header("Host", "bot.example.com")
            .header("Origin", origin)
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
        assert_eq!(request.send().await.unwrap().status(), status, "{origin}");
    }
}
