//! The same through the planner's tools, which take the time apart from the subject.

use serde_json::{Value, json};
use testkit::{
    openai::{Kind, Reply},
    telegram::Sent,
};

use crate::world::{Text, World};

/// Ann says something that no rule takes, and the model makes this call.
async fn call(world: &World, tool: &str, arguments: Value) -> Sent {
    world.model.script(Kind::Planner, Reply::call(tool, arguments));
    world.ann().ask("could you sort that out, it was 03/02/2027 I think").await
}

async fn remind(world: &World, subject: &str, when: &str) -> Sent {
    call(world, "add", json!({"kind": "reminder", "title": subject, "when": when})).await
}

#[tokio::test]
async fn a_tool_reads_a_time_as_the_rules_do() {
    let world = World::with_model().await;
    for (subject, when, confirmed) in [
        ("antibiotics", "at 8am 2pm and 8pm for 7 days", "21 in all"),
        ("antibiotics for 7 days", "8am and 8pm", "14 in all"),
        ("сироп", "в 9 утра 5 дней", "5 in all"),
        ("сироп", "каждые 12 часов 7 дней", "14 in all"),
        ("сироп", "в 8 и 20 10 дней", "20 in all"),
        ("run", "mon wed fri at 6pm", "every Monday, Wednesday and Friday"),
        ("pill", "at 5pm, nag every 10 minutes", "17:00\nAgain every 10 min"),
        ("rent", "by the 25th each month", "on the 25th"),
        ("licence", "due 15th every month", "on the 15th"),
        ("dinner", "for 7 p.m.", "19:00"),
        ("oven", "4pm and another for 5pm", "16:00\nWednesday, 13 January, 17:00"),
        (".5 mg", "at 9am", "I'll remind you: .5 mg"),
        ("breathe", "every second", "❓"),
    ] {
        remind(&world, subject, when).await.has(confirmed);
    }
    let nagging =
        json!({"kind": "reminder", "title": "lock up", "when": "every 10 minutes", "nag": true});
    call(&world, "add", nagging).await.has("10:10\nAgain every 10 min").lacks("🔁");
    let course = json!({"kind": "event", "title": "physio", "when": "7am for 5 days"});
    call(&world, "add", course).await.has("5 in all");
}

#[tokio::test]
async fn a_time_word_in_a_tools_subject_is_asked_about() {
    let world = World::with_model().await;
    let ann = world.ann();
    let question = remind(&world, "the 3pm meeting", "tomorrow").await;
    ann.tap(&question, "tomorrow, 15:00").await.has("the 3pm meeting\nThursday");
    call(&world, "add", json!({"kind": "task", "title": "Friday's report", "when": "5pm"})).await;
    world.last_prompt().has("the day is in doubt");
    assert_eq!(world.count("items").await, 0);
}

#[tokio::test]
async fn a_date_that_the_model_took_either_way_can_be_swapped() {
    let world = World::with_model().await;
    let ann = world.ann();
    let set = remind(&world, "pay", "2027-03-02T09:00").await;
    ann.tap(&set, "I meant 3 February").await.has("pay\nWednesday, 3 February, 09:00");
    let task = json!({"kind": "task", "title": "pay", "when": "03/02/2027"});
    let set = call(&world, "add", task).await;
    ann.tap(&set, "I meant 2 March").await.has("pay\nTuesday, 2 March");
}

#[tokio::test]
async fn no_tool_takes_time_words_for_a_title() {
    let world = World::with_model().await;
    world.ann().ask("/addtask call the bank").await;
    world.ann().ask("remind me at 5pm to pay").await;
    for (tool, arguments) in [
        ("add", json!({"kind": "task", "title": "next week"})),
        ("change", json!({"id": 1, "title": "next week"})),
        ("add", json!({"kind": "event", "title": "next week", "when": "tomorrow at 5pm"})),
        ("add", json!({"kind": "reminder", "title": "next week", "when": "tomorrow at 5pm"})),
        ("change", json!({"id": "r1", "title": "next week"})),
    ] {
        call(&world, tool, arguments).await.has("Not done");
        world.last_prompt().has("time words alone are no title");
    }
    assert_eq!(
        world.count("items WHERE title = 'call the bank'").await
            + world.count("reminders WHERE subject = 'pay'").await,
        2
    );
}
