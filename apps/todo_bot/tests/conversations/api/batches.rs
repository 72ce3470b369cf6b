//! Messages that come into a chat many at a time, as an import brings them.

use chrono::TimeDelta;
use memory::{
    messages::{BatchMessage, ExternalId, Role, log_batch},
    preferences::ChatSettings,
};
use people::{Audience, ChatId};
use sanitize::Clean;

use crate::world::{OWNER, Text, World, at};

async fn import(world: &World, messages: &[(&str, &str, &str)]) -> usize {
    let message = |(id, time, text): &(&str, &str, &str)| BatchMessage {
        role: Role::User,
        text: Clean::new(text),
        speaker: None,
        created_at: at(time),
        forwarded: false,
        external_id: Some(ExternalId::new(id)),
    };
    let mut tx = world.db.begin().await.unwrap();
    let chat = Audience::find(&mut tx, ChatId(OWNER)).await.unwrap().unwrap();
    let chat = Audience::lock(&mut tx, chat.space()).await.unwrap();
    let prefs = ChatSettings::of(&mut tx, &chat, &world.settings()).await.unwrap();
    let batch: Vec<_> = messages.iter().map(message).collect();
    let new = log_batch(&mut tx, &chat, &prefs, &batch).await.unwrap();
    tx.commit().await.unwrap();
    new
}

#[tokio::test]
async fn an_id_is_stored_once_and_a_forgotten_one_never_again() {
    let world = World::plain().await;
    let history = [
        ("1", "01-02 10:00", "Zelda moved to Porto"),
        ("2", "01-03 10:00", "the boiler leaks"),
        ("1", "01-04 10:00", "a repeat"),
    ];
    assert_eq!(import(&world, &history).await, 2);
    assert_eq!(import(&world, &history).await, 0);

    let ann = world.ann();
    ann.ask("/search Porto").await.has("Zelda moved to Porto");
    ann.tap(&ann.ask("/forget Zelda").await, "Forget").await;
    assert_eq!(import(&world, &history).await, 0);
    assert_eq!(world.tables_holding("zelda").await, [""; 0]);

    // What merely expired may be brought in again, as after a change of the TTL.
    world.advance(TimeDelta::days(25)).await;
    assert_eq!(world.count("chat_messages WHERE batched").await, 0);
    assert_eq!(import(&world, &history).await, 1);
}

#[tokio::test]
async fn old_history_is_recalled_and_does_not_displace_the_recent_talk() {
    let mut world = World::new().await;
    world.set("TG_CHAT_MEMORY_LAST_N", 2).connect_model().start().await;
    world.ann().ask("the weather is lovely").await;
    let history =
        [("1", "01-02 10:00", "Zelda moved to Porto"), ("2", "01-03 10:00", "the boiler leaks")];
    import(&world, &history).await;

    world.ann().ask("where does Zelda live?").await;
    let prompt = world.last_prompt();
    let (recent, recalled) = prompt.rsplit_once("<recalled>").unwrap();
    recent.to_owned().has("the weather is lovely").lacks("boiler");
    recalled.to_owned().has("Zelda moved to Porto");
}
