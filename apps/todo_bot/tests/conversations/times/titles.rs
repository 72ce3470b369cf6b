//! Time words alone are never a title.

use crate::world::{Text, World};

#[tokio::test]
async fn an_edit_of_time_words_alone_keeps_the_title() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask call the bank").await;
    ann.ask("/edit 1 next week !high").await.has("Which day");
    ann.ask("tuesday").await.has("call the bank\nTuesday, 19 January").has("igh");
    for words in [
        "на следующей неделе",
        "the weekend",
        "yesterday",
        "30 February",
        "every monday",
        "monday or tuesday",
        "later",
        "in March",
        "to friday",
    ] {
        ann.ask(&format!("/edit 1 {words}")).await;
        assert_eq!(world.column("SELECT title FROM items").await, ["call the bank"], "{words}");
    }
    ann.ask("/edit 1 \"Next week\"").await.has("Next week");

    ann.ask("/idea a podcast").await;
    ann.ask("/edit 2 next week").await.has("a podcast").has("no title");
}

#[tokio::test]
async fn time_words_alone_add_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    for said in [
        "/addtask next week",
        "next month",
        "add task на выходных",
        "/idea tomorrow",
        "/post every monday",
        "/event next week",
        "/event tomorrow at 5pm",
    ] {
        ann.ask(said).await;
        assert_eq!(world.count("items").await + world.count("events").await, 0, "{said}");
    }
}
