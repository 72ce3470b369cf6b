//! Messages that have blocks or tasks in place of text.

use serde_json::json;

use crate::world::{Text, World, fake_key};

#[tokio::test]
async fn rich_messages_and_checklists_are_read_as_text() {
    let (world, key) = (World::plain().await, fake_key());
    let ann = world.ann();
    let rich = |text| json!({"rich_message": {"blocks": [{"type": "paragraph", "text": text}]}});
    ann.send(rich(
        json!(["remind me ", {"type": "bold", "text": "tomorrow at 9am"}, " to call Tom"]),
    ));
    ann.hears().await.has("call Tom").has("09:00");
    ann.send(rich(json!({"type": "url", "text": "look", "url": format!("https://a.test/{key}")})));
    ann.hears().await.has("I masked");
    assert_eq!(world.tables_holding(&key).await, [""; 0]);

    let tasks = json!([
        {"id": 1, "text": "milk"},
        {"id": 2, "text": "bread", "completion_date": 1_798_000_000},
        {"id": 3, "text": "eggs"},
    ]);
    ann.send(json!({"checklist": {"title": "Buy", "tasks": tasks}}));
    ann.hears().await;
    assert_eq!(
        world.count("chat_messages WHERE text = E'Buy\\n- milk\\n✓ bread\\n- eggs'").await,
        1
    );
    ann.send(json!({"checklist_tasks_done": {"marked_as_done_task_ids": [1]}}));
    ann.hears_nothing().await;

    let in_group = ann.within(&world.telegram.group(-55, "Home", &ann));
    in_group.hears().await;
    in_group.send(rich(
        json!([{"type": "mention", "text": "@aide_bot"}, " remind us tomorrow at 8am to pack"]),
    ));
    in_group.hears().await.has("pack").has("08:00");
    in_group.send(json!({"checklist": {"title": "Trip", "tasks": [{"id": 1, "text": "tent"}]}}));
    in_group.hears_nothing().await;
    assert_eq!(world.count("chat_messages WHERE text = E'Trip\\n- tent'").await, 1);
}
