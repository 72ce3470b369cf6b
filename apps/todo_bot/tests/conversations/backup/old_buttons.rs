//! Buttons and replies from before a restore, or a start afresh.

use chrono::TimeDelta;
use testkit::telegram::Sent;

use super::{restore, server_of};
use crate::world::{Text, World};

/// A world with an empty database, which takes over the first one's Telegram and its time.
async fn successor(first: &World, last: &mut World) -> World {
    let mut next = World::new().await;
    std::mem::swap(&mut next.telegram, &mut last.telegram);
    let (token, url) = (next.telegram.token(), next.telegram.url().to_owned());
    next.set("TELEGRAM_BOT_TOKEN", token).set("TELEGRAM_API_URL", url);
    next.clock.advance(first.clock.now() - next.clock.now());
    next
}

#[tokio::test]
async fn no_old_button_or_reply_acts_on_another_record() {
    let (mut first, backup) = (World::plain().await, tempfile::NamedTempFile::new().unwrap());
    let mut saved = Vec::new();
    for drink in ["tea", "cocoa", "kvass"] {
        saved.push(first.ann().ask(&format!("/remember I like {drink}")).await);
    }
    let gate = first.ann().ask("/addtask mend the gate").await;
    first.advance(TimeDelta::hours(2)).await;
    db::backup::save(&server_of(&first).await, backup.path(), first.clock.now()).await.unwrap();
    // An older message gets a new button, and so do new ones.
    let mut lost: Vec<Sent> = vec![first.ann().tap(&gate, "Undo").await];
    for text in ["/remember I like jazz", "/addtask paint", "remind me tomorrow at 9am to nap"] {
        lost.push(first.ann().ask(text).await);
    }
    first.stop().await;
    let mut last = World::new().await;
    std::mem::swap(&mut first.telegram, &mut last.telegram);

    // The second restore comes so soon that it gives out the same ids as the first.
    for (is_restored, saved) in [true, true, false].into_iter().zip(saved) {
        first.clock.advance(TimeDelta::seconds(5));
        let mut world = successor(&first, &mut last).await;
        if is_restored {
            restore(&world, backup.path()).await;
        }
        world.start().await;
        let (ann, mut made) = (world.ann(), Vec::new());
        for text in [
            "/remember I snore",
            "/remember I am allergic to nuts",
            "/addtask book the vet",
            "remind me tomorrow at 8am to take the pill",
        ] {
            made.push(ann.ask(text).await);
        }
        let actions = world.count("action_log").await;
        for message in &lost {
            ann.press(message.message_id, "Undo");
            assert!(!ann.hears().await.has("I did nothing").edited);
        }
        for (message, text) in lost.iter().zip(["undo", "undo", "/delete", "cancel it"]).skip(1) {
            ann.reply(message.message_id, text);
            ann.hears().await;
        }
        assert_eq!(world.count("action_log").await, actions);

        // What the backup knows stays in force, also once its messages' records have expired.
        world.execute("DELETE FROM outbox").await;
        ann.press(saved.message_id, "Share");
        assert_eq!(ann.hears().await.edited, is_restored);
        ann.tap(&made[2], "Change").await.has("book the vet");
        lost.extend(made.into_iter().take(2));
        world.stop().await;
        last = world;
    }
}
