//! What is offered rather than shared, and who is said to see what is.

use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{NEWS_WAIT, couple, marry};
use crate::world::{Text, World, labels};

#[tokio::test]
async fn an_unusual_purchase_is_ones_own_until_the_family_has_had_it() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let task = ann
        .ask("buy milk and gochujang")
        .await
        .has("list: milk")
        .has("Also seen by: Борис")
        .has("buy gochujang")
        .has("Only you see this")
        .has("Борис");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("milk").lacks("gochujang");

    ann.press(task.message_id, "Share");
    ann.hears_all().await.pop().unwrap().has("▫️ gochujang");
    ann.ask("/list").await.lacks("gochujang");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("gochujang");
    ann.press(ann.ask("clear the shopping list").await.message_id, "Yes, all of them");
    ann.hears_all().await;
    assert!(boris.hears().await.has("пуст").edited);
    boris.ask("купи 2 банки gochujang").await.has("▫️ 2 банки gochujang").has("видят также: Ann");

    // An addition that is undone sets no precedent, and none holds before a newcomer.
    boris.ask("отмена").await;
    ann.ask("add a wig to the shopping list").await.has("▫️ a wig");
    ann.ask("undo").await;
    ann.ask("buy a wig").await.has("Only you see this");
    let vera = world.person(5, "Vera", "en");
    let link = ann.ask("/family").await;
    let question = vera.ask(&format!("/start {}", super::code(&link))).await;
    ann.hears_all().await;
    super::agree(&vera, &question).await;
    super::agree(&ann, &ann.hears().await).await;
    super::agree(&boris, &boris.hears().await).await;
    ann.hears().await;
    vera.hears().await;
    ann.ask("buy gochujang").await.has("Only you see this").has("Vera");
}

#[tokio::test]
async fn saying_so_shares_anything_and_each_shared_thing_names_who_sees_it() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remember that our boiler is a Vaillant").await.has("family memory").lacks("seen by");
    marry(&ann, &boris).await;
    assert_eq!(
        ann.ask("remember for the family: the window man takes cash").await.text,
        "Saved to family memory: the window man takes cash\n👪 Also seen by: Борис"
    );
    ann.ask("put the MOT on our calendar for Friday at 9am")
        .await
        .has("Family event: the MOT\nFriday")
        .has("Also seen by: Борис");
    boris
        .ask("добавь в общий календарь замену счётчиков завтра в 10 утра")
        .await
        .has("Семейное событие: замену счётчиков\n")
        .has("видят также: Ann");
    let own = ann.ask("schedule family mediation on Saturday at 9am").await.lacks("seen by");
    ann.tap(&own, "Share").await.has("Family event").has("Also seen by: Борис");
}

#[tokio::test]
async fn the_planner_reminds_another_only_if_asked_to_or_after_a_yes() {
    let world = World::with_model().await;
    let (ann, boris) = couple(&world).await;
    let errand = |subject| {
        let arguments = json!({"kind": "reminder", "whom": "Boris", "title": subject, "when": "2027-01-14T18:00"});
        world.model.script(Kind::Planner, Reply::call("add", arguments));
    };
    errand("fetch the parcel");
    ann.ask("could you nudge Boris to fetch the parcel?").await.has("I'll remind Борис");
    errand("the overdraft");
    let offer =
        ann.ask("I must face Boris about the overdraft").await.has("Remind Борис: the overdraft");
    assert_eq!(labels(&offer), ["Yes, do it", "Only for me", "Cancel"]);
    boris.ask("/reminders").await.has("parcel").lacks("overdraft");
    ann.ask("yes").await.has("I'll remind Борис");
    boris.ask("/reminders").await.has("overdraft");
}
