//! News of shared things: its wait, its withdrawal, and what forgetting has to do with it.

use chrono::TimeDelta;

use super::{NEWS_WAIT, couple};
use crate::world::{Text, World, labels};

#[tokio::test]
async fn news_waits_half_a_minute_and_tells_only_of_the_outcome() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("schedule family dinner tomorrow at 7pm").await;
    ann.ask("no, at 8pm").await;
    world.advance(NEWS_WAIT - TimeDelta::seconds(1)).await;
    boris.hears_nothing().await;
    world.advance(TimeDelta::seconds(1)).await;
    boris.hears().await.has("Новое событие (Ann): family dinner").has("20:00");

    ann.tap(&ann.ask("move dinner to 9pm").await, "Undo").await;
    ann.tap(&ann.ask("cancel dinner").await, "Undo").await;
    ann.ask("buy milk").await;
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("▫️ milk");

    // Even a tick doesn't bring an addition out early, nor does the edit of a list that is there.
    for text in ["buy eggs", "bought milk", "remove eggs from the list"] {
        ann.say(text);
        ann.hears_all().await;
        boris.hears_nothing().await;
    }
    world.advance(NEWS_WAIT).await;
    assert!(boris.hears().await.has("✅ milk").lacks("eggs").edited);
}

#[tokio::test]
async fn what_is_taken_back_in_quiet_hours_is_never_heard_of() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("/set quiet_hours 09:00-12:00").await;
    let personal = ann.ask("schedule family picnic on Saturday at 1pm").await;
    let deleted = ann.ask("schedule family bowling on Saturday at 4pm").await;
    ann.ask("schedule family skating on Sunday at 1pm").await;
    ann.ask("schedule family cinema on Sunday at 4pm").await;
    ann.ask("schedule family brunch on Monday at 11am").await;
    let list = ann.ask("buy anchovies").await;
    let errand = ann.ask("remind Boris tomorrow at 6pm to fetch the quokka").await;
    world.advance(TimeDelta::minutes(10)).await;

    ann.tap(&personal, "Make personal").await;
    ann.tap(&deleted, "Delete").await;
    ann.tap(&ann.ask("/forget skating").await, "Forget").await;
    ann.tap(&ann.ask("/forget cinema").await, "Forget, and delete those too").await;
    ann.tap(&list, "Undo").await;
    ann.tap(&errand, "Undo").await;
    world.advance_to("01-13 12:00").await;
    boris.hears().await.has("family brunch");
    boris.ask("что ты делал сегодня?").await.has("предпочтение").lacks("напоминание");
    let his = "space_id IN (SELECT space_id FROM chats WHERE chat_id = 8)";
    assert_eq!(world.count(&format!("action_log WHERE object = 'reminder' AND {his}")).await, 0);

    // Nor does news outlast its author's place in the family.
    ann.ask("schedule family hike on Tuesday at 11am").await;
    ann.tap(&ann.ask("/family leave").await, "Leave the family").await;
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("больше не в семье");
}

#[tokio::test]
async fn forget_shows_the_agenda_and_deletes_it_only_when_told_to() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    for text in [
        "remind me tomorrow at 9am to ring the quokka man",
        "remind Boris tomorrow at 6pm to feed the quokkas",
        "/addtask brush the quokka",
        "/addtask brush the cat",
        "put quokka show on our calendar for Friday at 3pm",
        "add quokka food to the shopping list",
    ] {
        ann.ask(text).await;
    }
    boris.ask("/addtask hide my own quokka").await;
    world.advance(NEWS_WAIT).await;
    boris.hears_all().await;

    let preview = ann
        .ask("/forget quokka")
        .await
        .has("Reminders\n• ring the quokka man")
        .has("• Борис: feed the quokkas")
        .has("Tasks and entries\n• brush the quokka\n")
        .has("Events\n• 👪 quokka show")
        .has("Lists\n• 👪 quokka food")
        .lacks("hide");
    assert_eq!(labels(&preview), ["Forget", "Forget, and delete those too", "Cancel"]);
    ann.tap(&preview, "Forget").await.lacks("deleted");
    let preview = ann.ask("/forget quokka").await.has("brush the quokka");
    ann.tap(&preview, "Forget, and delete those too").await.has("deleted: 5.");
    boris.hears().await.has("пуст");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("Событие удалено (Ann): quokka show");
    ann.ask("/list").await.has("brush the cat");

    boris.tap(&boris.ask("/forget hide").await, "Забыть и удалить это тоже").await;
    assert_eq!(world.tables_holding("quokka").await, [""; 0]);
}

#[tokio::test]
async fn a_member_is_told_when_another_erases_a_fact_of_theirs() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/remember our son is allergic to nuts").await;
    ann.ask("/remember our cat is called Mabel").await;
    boris.ask("запомни, у нас домофон 41").await;
    for words in ["nuts", "домофон"] {
        boris.tap(&boris.ask(&format!("/forget {words}")).await, "Забыть").await;
    }
    boris.tap(&boris.tap(&boris.ask("/memory").await, "Забыть 1").await, "Забыть").await;
    world.advance(NEWS_WAIT).await;
    let [nuts, cat] = ann.hears_all().await.try_into().unwrap();
    assert_eq!(
        nuts.text,
        "👪 Борис erased from family memory what you had added:\n• our son is allergic to nuts"
    );
    cat.has("Mabel");
}
