//! Whose the boards are, and what waits for a chat's consent or stays out as a surprise.

use agenda::items::Kind;
use sync::Event;

use crate::{
    boards::{names, titles},
    world::{ANN, BOB, World, text, titled},
};

#[tokio::test]
async fn the_boards_stay_with_their_chat_when_the_owners_change() {
    let mut world = World::new().await;
    world.add(ANN, Kind::Journal, titled("Dear diary")).await;
    world.drain().await;
    let restart = async |world: &mut World, owners: &[i64]| {
        let list: Vec<_> = owners.iter().map(i64::to_string).collect();
        world.configure(&[("TG_ADMIN_CHAT_IDS", list.join(","))]);
        let mut tx = world.tx().await;
        people::admission::admit_listed(&mut tx, owners, &[]).await.unwrap();
        people::admission::dismiss_unlisted(&mut tx, owners, &[]).await.unwrap();
        tx.commit().await.unwrap();
        world.pass().await;
        assert!(world.items(BOB).await.is_empty(), "{owners:?}");
        world.engine.check().await.iter().any(|it| it.text.contains("no longer uses the bot"))
    };
    assert!(!restart(&mut world, &[BOB, ANN]).await);
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.set(BOB, "diet", "vegan").await;
    world.drain().await;
    assert_eq!(names(&world.board("Tasks")), ["Call"]);
    assert!(world.preferences().rows().is_empty(), "a second owner is asked like anyone else");

    assert!(restart(&mut world, &[BOB]).await);
    world
        .execute("DELETE FROM spaces WHERE id = (SELECT space_id FROM chats WHERE chat_id = 101)")
        .await;
    assert!(restart(&mut world, &[BOB]).await, "nor does erasure hand them over");
    world.configure(&[("TG_NOTION_CHAT_IDS", BOB.to_string())]);
    world.pass().await;
    assert_eq!(titles(&world, BOB).await, ["Call", "Dear diary"]);
}

#[tokio::test]
async fn rows_from_before_consent_stay_and_are_read_and_nothing_is_added_to_them() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    for (key, value) in [("diet", "vegan"), ("pet", "cat"), ("tone", "dry")] {
        world.set(BOB, key, value).await;
    }
    world.drain().await;
    world.execute("UPDATE told_of_notion SET asked = false, agreed = false").await;
    world.assert_at_rest().await;
    assert_eq!(world.told().await, [], "he has never written from Telegram");
    world.execute("UPDATE persons SET name = 'Bob' WHERE user_id = 202").await;
    world.pass().await;
    assert_eq!(world.told().await, [Event::AskConsent]);

    world.set(BOB, "diet", "keto").await;
    world.set(BOB, "hobby", "poker").await;
    world.unset(BOB, "pet").await;
    world.preferences().find("Key", "tone").unwrap().set("ValueHuman", "warm");
    // Whoever edits Notion can't agree for him.
    world.type_row("notion_sync_enabled", "on").set("ChatId", BOB);
    world.poll().await;
    world.assert_at_rest().await;
    let stored = ["diet=keto", "hobby=poker", "notion_sync_enabled=on", "tone=warm"];
    assert_eq!(world.stored(BOB).await, stored);
    let sent = format!("{:?}", world.notion.requests());
    assert!(!["keto", "hobby", "poker"].iter().any(|word| sent.contains(word)));
    let summary = || text(&world.board("Preference Profiles").rows()[0], "Summary");
    assert!(world.preferences().find("Key", "pet").is_none() && !summary().contains("cat"));

    world.agree(BOB).await;
    world.drain().await;
    assert!(
        ["keto", "poker"].iter().all(|it| world.preferences().find("ValueHuman", it).is_some())
    );
    assert!(summary().contains("hobby: poker"));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_surprise_that_nobody_marked_stays_out_until_it_is_let_out() {
    let world = World::bare().await;
    world.admit(&[]).await;
    let item = world.add(ANN, Kind::Task, titled("Купить подарок Боре")).await;
    world.set(ANN, "gift_idea", "a kayak").await;
    world.set(ANN, "tone", "dry").await;
    world.engine.setup(world.notion.add_page("Bot").parse().unwrap()).await.unwrap();
    world.drain().await;
    world.assert_at_rest().await;
    let sent = format!("{:?}", world.notion.requests());
    assert!(sent.contains("dry") && !sent.contains("подарок") && !sent.contains("kayak"));
    assert!(world.items(ANN).await[0].fields.secret);

    world.change(ANN, &item, |it| it.secret = false).await;
    let typed = world.type_row("gift_budget", "50");
    world.poll().await;
    world.assert_at_rest().await;
    assert_eq!(names(&world.board("Tasks")), ["Купить подарок Боре"]);
    assert!(!typed.in_trash(), "what is typed in Notion is no secret from it");
}
