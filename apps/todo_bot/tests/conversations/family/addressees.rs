//! Whom a reminder goes to, and the question that is asked when the words leave it open.

use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{agree, code, couple};
use crate::world::{Person, Text, World, labels};

/// Ann, Борис and Vera.
async fn three(world: &World) -> (Person<'_>, Person<'_>, Person<'_>) {
    let (ann, boris) = couple(world).await;
    let vera = world.person(5, "Vera", "en");
    let question = vera.ask(&format!("/start {}", code(&ann.ask("/family").await))).await;
    ann.hears_all().await;
    agree(&vera, &question).await;
    agree(&ann, &ann.hears().await).await;
    agree(&boris, &boris.hears().await).await;
    ann.hears().await;
    vera.hears().await;
    (ann, boris, vera)
}

#[tokio::test]
async fn a_member_who_is_only_mentioned_gets_nothing() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind Boris's quokka party tomorrow at 6pm").await.has("you: Boris's quokka party");
    ann.ask("remind US visa for the quokka tomorrow at 9am").await.has("you: US visa");
    boris.ask("напомни анну завтра в 10 утра поздравить").await.has("Напомню: анну поздравить");
    boris.ask("/reminders").await.lacks("quokka");
    ann.ask("/reminders").await.lacks("поздравить");
}

#[tokio::test]
async fn an_unclear_addressee_is_settled_by_a_button_or_by_typing() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("/tz Москва").await;
    ann.ask("/tz London").await;
    let question = ann.ask("remind Boris quokka tomorrow at 5pm").await.has("will see: quokka");
    assert_eq!(labels(&question), ["Борис", "Only me", "Cancel"]);
    ann.tap(&question, "Only me").await.has("you: Boris quokka").has("17:00");
    ann.ask("remind Boris wombat tomorrow at 5pm").await;
    ann.ask("just me").await.has("you: Boris wombat");
    ann.ask("remind Boris dentist tomorrow at 5pm").await;
    ann.ask("him").await.has("I'll remind Борис: dentist").has("17:00 (Europe/Moscow)");
    boris.ask("/reminders").await.has("dentist").lacks("quokka").lacks("wombat");
}

#[tokio::test]
async fn a_time_that_is_missing_or_has_gone_by_is_asked_for_after_the_addressee() {
    let world = World::plain().await;
    let (ann, _boris) = couple(&world).await;
    ann.ask("remind Boris dentist").await.has("Whom");
    ann.ask("Boris").await.has("❓ dentist");
    ann.ask("tomorrow at 9am").await.has("I'll remind Борис: dentist");

    let question = ann.ask("remind Boris oven in 5 minutes").await;
    world.advance(TimeDelta::minutes(10)).await;
    ann.tap(&question, "Борис").await.has("already passed");
    ann.ask("in 20 minutes").await.has("I'll remind Борис: oven");
}

#[tokio::test]
async fn who_us_are_is_asked_once_in_a_larger_family() {
    let world = World::plain().await;
    let (ann, boris, vera) = three(&world).await;
    let question = ann.ask("remind us tomorrow at 8pm to pay the mortgage").await;
    assert_eq!(labels(&question), ["Me and Vera", "Me and Борис", "Everyone", "Only me", "Cancel"]);
    let question = ann.ask("yes").await.has("Whom do you mean");
    ann.tap(&question, "Me and Борис").await.has("I'll remind Ann, Борис").has("/prefs");
    ann.ask("remind us both on Friday at 8pm to see the bank").await.has("remind Ann, Борис");
    vera.ask("/reminders").await.lacks("mortgage").lacks("see the bank");
    vera.ask("remind us on Friday at 9pm to read").await.has("Whom do you mean");

    world.advance_to("01-14 20:00").await;
    ann.hears().await.has("mortgage").lacks("whole family");
    boris.tap(&boris.hears().await, "Готово").await;
    ann.hears().await.has("done by Борис");
    vera.hears_nothing().await;

    ann.ask("/unset us").await;
    ann.ask("remind us tomorrow at 7pm to cook").await.has("Whom do you mean");
    ann.ask("Vera").await.has("I'll remind Vera, Ann");
    ann.ask("/set us Zoe").await;
    ann.ask("remind us tomorrow at 6pm to shop").await.has("Whom do you mean");
}

#[tokio::test]
async fn everyone_asks_when_the_subject_names_one_of_them() {
    let world = World::plain().await;
    let (ann, boris, vera) = three(&world).await;
    let question = ann.ask("remind everyone tomorrow at 6pm to sign Vera's card").await;
    assert_eq!(labels(&question), ["Me and Борис", "Everyone", "Only me", "Cancel"]);
    ann.tap(&question, "Me and Борис").await.has("I'll remind Ann, Борис");
    ann.ask("remind Vera and Boris tomorrow at 7pm to wash up").await.has("Vera, Борис: wash up");
    ann.ask("/reminders").await.has("Vera, Борис: wash up");
    vera.ask("/reminders").await.has("wash up").lacks("card");
    boris.ask("/reminders").await.has("wash up").has("card");
}

#[tokio::test]
async fn an_answer_that_names_someone_who_has_left_is_asked_again() {
    let world = World::plain().await;
    let (ann, boris, vera) = three(&world).await;
    let question = ann.ask("remind my partner tomorrow at 6pm to feed the quokka").await;
    vera.tap(&vera.ask("/family leave").await, "Leave the family").await;
    ann.hears_all().await;
    boris.hears_all().await;
    let again = ann.tap(&question, "Vera").await.has("no longer in your family");
    assert_eq!(labels(&again), ["Борис", "Only me", "Cancel"]);
    vera.ask("/reminders").await.lacks("quokka");
}

#[tokio::test]
async fn a_model_cannot_widen_the_addressee() {
    let world = World::with_model().await;
    let (ann, _boris, vera) = three(&world).await;
    let arguments = json!({"kind": "reminder", "whom": "everyone", "title": "the quokka", "when": "2027-01-14T18:00"});
    world.model.script(Kind::Planner, Reply::call("add", arguments));
    let question =
        ann.ask("nudge Boris about the quokka").await.has("Shall I do this?").has("Vera");
    ann.tap(&question, "Only for me").await.has("I'll remind you: the quokka");
    vera.ask("/reminders").await.lacks("quokka");
}
