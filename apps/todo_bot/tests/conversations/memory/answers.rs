use chrono::TimeDelta;

use super::section;
use crate::{
    family::couple,
    world::{Text, World},
};

#[tokio::test]
async fn a_question_gets_the_fact_with_its_day_and_author_or_nothing() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.tap(&ann.ask("remember the key safe code is 4471").await, "Share").await;
    ann.ask("remember my locker combination is 208").await;
    boris.ask("запомни, у Маши размер ноги 32").await;
    world.advance(TimeDelta::days(1)).await;

    boris.ask("What's the key safe code?").await.has("4471").has("Ann, 13 января");
    boris.ask("какой размер обуви у Маши?").await.has("32");
    ann.ask("locker code").await.has("208").lacks("Shall I");
    boris.ask("what's the locker code?").await.has("ничего нет");
    boris.ask("какой размер обуви у Пети?").await.has("ничего нет");
    ann.ask("what's the garage code?").await.has("nothing on that");
}

#[tokio::test]
async fn a_message_answers_too_but_an_earlier_question_never_does() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("where are the spare keys").await.has("nothing on that");
    ann.ask("where are the spare keys").await.has("nothing on that");
    ann.ask("the spare keys are in the toby jug").await.has("Shall I");
    ann.ask("where are the spare keys?")
        .await
        .has("13 January, you: the spare keys are in the toby jug");
}

#[tokio::test]
async fn a_new_value_replaces_the_old_which_stays_as_history() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/remember the door code is 1234#").await;
    ann.ask("what was the door code before?").await.has("nothing from before");
    world.advance(TimeDelta::days(1)).await;
    let changed = ann
        .ask("/remember the door code is #1234")
        .await
        .has("No longer true: the door code is 1234#");
    ann.ask("what's the door code?").await.has("#1234").lacks("1234#");
    ann.ask("What was it before?").await.has("1234#").has("true until 14 January");
    ann.tap(&changed, "Undo").await;
    ann.ask("what's the door code?").await.has("1234#").lacks("#1234");

    ann.ask("/remember I love coffee").await;
    ann.ask("/remember I'm a big fan of coffee").await.has("I knew that");
    ann.ask("/remember I live in Hull").await;
    for text in ["I live in Scotland", "we moved to Zoom"] {
        ann.ask(&format!("/remember {text}")).await.lacks("No longer");
    }
}

#[tokio::test]
async fn what_may_be_an_addition_or_is_seen_by_others_is_asked_about() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/remember my dentist is Dr Jones").await;
    let asked = ann.ask("/remember my dentist is Dr Patel").await.has("take the place");
    let replaced =
        ann.tap(&asked, "Replace it").await.has("No longer true: my dentist is Dr Jones");
    ann.tap(&replaced, "Undo").await.has("True again: my dentist is Dr Jones");
    ann.ask("/memory").await.has("Jones").has("Patel");

    ann.tap(&ann.ask("/remember the safe code is 1234").await, "Share").await;
    let asked = ann.ask("/remember the safe code is 7730").await;
    boris.ask("what is the safe code?").await.has("1234").lacks("7730");
    ann.choose(&asked, "for all who see it").await.has("No longer true");
    boris.ask("what is the safe code?").await.has("7730").lacks("1234");
    ann.ask("/undo").await.has("True again: the safe code is 1234");
    boris.ask("what is the safe code?").await.has("1234").lacks("7730");
    ann.ask("/memory").await.has("1234").has("7730");
}

#[tokio::test]
async fn of_a_preference_and_a_fact_that_disagree_a_prompt_has_the_later() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/set diet vegetarian").await;
    world.advance(TimeDelta::hours(1)).await;
    ann.ask("/remember I eat fish again").await;
    ann.ask("what about fish for dinner?").await;
    (section(&world, "preferences") + &section(&world, "facts")).has("fish").lacks("vegetarian");

    world.advance(TimeDelta::hours(1)).await;
    ann.ask("/set diet vegan").await;
    ann.ask("what about fish for dinner?").await;
    section(&world, "preferences").has("vegan");
    (section(&world, "facts") + &section(&world, "recalled")).lacks("fish again");
}
