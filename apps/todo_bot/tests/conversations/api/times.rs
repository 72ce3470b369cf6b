//! Times given over MCP.

use serde_json::json;

use super::Client;
use crate::{
    times::deliveries,
    world::{Text, World},
};

#[tokio::test]
async fn a_course_and_a_nag_come_as_said_and_a_doubt_stores_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    let mcp = Client::of(&world, &ann).await;
    let add = async |subject: &str, when: &str| {
        mcp.tool("add_reminder", json!({"subject": subject, "when": when})).await
    };
    add("the 3pm meeting", "tomorrow").await.unwrap_err().has("- tomorrow, 15:00");
    add("breathe", "every second").await.unwrap_err();
    add("next week", "tomorrow at 9am").await.unwrap_err().has("no title");
    assert_eq!(world.count("reminders").await, 0);

    add("syrup", "8am and 8pm for 2 days").await.unwrap().has("4 in all, the last on Friday");
    assert_eq!(deliveries(&world, &ann, "syrup").await.len(), 4);
    add("pill", "5pm, nag every 10 minutes for half an hour").await.unwrap();
    assert_eq!(deliveries(&world, &ann, "pill").await.len(), 4);
    add("pay", "03/02/2027").await.unwrap().has("3 February");
}
