//! A month in the life of one chat. `--nocapture` prints its three figures.

use chrono::TimeDelta;
use serde_json::json;

use super::{GATHERED, extractor_finds, fact, section, with};
use crate::world::{Text, World};

const THINGS: [&str; 14] = [
    "kayak",
    "cello",
    "telescope",
    "hammock",
    "samovar",
    "tandem",
    "loom",
    "beehive",
    "accordion",
    "easel",
    "terrarium",
    "sledge",
    "gramophone",
    "microscope",
];
/// The days that pass after each visit: 31 in all.
const PAUSES: [i64; 14] = [1, 1, 3, 1, 2, 1, 1, 5, 1, 1, 2, 1, 1, 10];

#[tokio::test]
async fn a_month_keeps_its_thread_its_facts_and_its_log() {
    // Reminders and background work fall due together, in either order.
    crate::snapshots::skip();
    let mut world = World::new().await;
    world
        .connect_model()
        .set("TG_CHAT_MEMORY_TTL_DAYS", 7)
        .set("TG_CHAT_MEMORY_LAST_N", 6)
        .start()
        .await;
    let ann = world.ann();
    let owning = |thing: &str| format!("I own a {thing}");
    let planted =
        THINGS.iter().zip([0.1, 0.5, 0.9].into_iter().cycle()).map(|(thing, significance)| {
            with(fact(&owning(thing), "owns", thing), json!({"significance": significance}))
        });
    extractor_finds(&world, planted.collect());

    let mut briefed = 0;
    for (visit, (thing, pause)) in THINGS.iter().zip(PAUSES).enumerate() {
        ann.ask(&owning(thing)).await;
        briefed += usize::from(!section(&world, "last_day_note").is_empty());
        ann.ask("remind me in 2 minutes to stretch").await;
        ann.ask(&format!("/addtask errand {visit}")).await;
        ann.ask(&format!("/set mood level {visit}")).await;
        world.advance(GATHERED).await;
        assert_eq!(ann.hears_all().await.len(), 2);
        ann.ask(&format!("/done errand {visit}")).await;
        world.advance(TimeDelta::days(pause) - GATHERED).await;
        ann.hears_all().await;
    }

    assert_eq!(world.count("chat_messages").await, 0);
    let stats = ann.ask("/stats").await;
    let mut recovered = 0;
    for thing in THINGS {
        ann.ask(&format!("Do I have a {thing}?")).await;
        recovered += usize::from(world.last_prompt().contains(&owning(thing)));
    }
    println!("briefed {briefed} of 13 returns; recovered {recovered} of 14 facts\n{}", stats.text);
    assert_eq!((briefed, recovered), (13, 14));
    stats.has("day note: 100% (13 of 13)").has("expired: 100% (14 of 14)").has("action log: 100%");

    // The figure can fall.
    world.execute("DELETE FROM action_log WHERE object = 'item'").await;
    ann.ask("/stats").await.lacks("action log: 100%");
}
