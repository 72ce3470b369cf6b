use chrono::TimeDelta;
use serde_json::json;
use testkit::{
    eventually,
    openai::{Gate, Kind, Reply},
    telegram::Fault,
};

use crate::world::{Text, World};

const SECOND: TimeDelta = TimeDelta::seconds(1);

#[tokio::test]
async fn what_was_sent_during_downtime_is_answered_once_from_when_it_was_sent() {
    let mut world = World::plain().await;
    world.stop().await;
    world.ann().say("remind me in 2 hours to stretch");
    world.clock.advance(TimeDelta::hours(1));
    world.start().await;
    world.ann().hears().await.has("12:00");
    world.start().await;
    assert_eq!(world.count("reminders").await, 1);
}

#[tokio::test]
async fn an_update_that_telegram_repeats_is_taken_once_and_lower_ids_are_no_trouble() {
    let world = World::plain().await;
    world.ann().ask("/addtask milk").await;
    world
        .telegram
        .reset_update_ids(world.column("SELECT update_id FROM inbox").await[0].parse().unwrap());
    world.ann().say("/addtask milk");
    world.ann().hears_nothing().await;

    world.advance(TimeDelta::days(8)).await;
    world.ann().hears_all().await;
    world.telegram.reset_update_ids(3);
    world.ann().ask("/list").await.has("1. milk").lacks("2. milk");
}

#[tokio::test]
async fn after_more_than_a_day_down_the_owner_learns_what_is_lost() {
    let mut world = World::plain().await;
    world.ann().ask("/list").await;
    world.stop().await;
    world.clock.advance(TimeDelta::hours(30));
    world.start().await;
    world
        .ann()
        .next_event()
        .await
        .has("between Wednesday, 13 January, 10:00 and Wednesday, 13 January, 16:00");
    world.start().await;
}

#[tokio::test]
async fn a_burst_is_one_turn_with_one_reply() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.album(&[Some("our trip"), None, None]);
    world.advance(SECOND).await;
    ann.hears().await.has("May I send yours?");

    for text in ["alpha", "beta", "gamma"] {
        ann.forward(text, world.clock.now());
    }
    world.advance(SECOND).await;
    ann.hears().await;
    world.last_prompt().has("alpha\nbeta\ngamma");

    ann.say(&"word ".repeat(819));
    ann.hears_nothing().await;
    ann.ask("the end").await;
    world.last_prompt().has("word\nthe end");
    assert_eq!(world.model.requests(Kind::Planner).len(), 2);

    ann.say("one");
    ann.say("two");
    assert_eq!(ann.hears_all().await.len(), 2);
}

/// Waits until the bot has stored all that was sent.
async fn taken_in(world: &World) {
    eventually("the intake", async || (world.telegram.unconfirmed() == 0).then_some(())).await;
}

#[tokio::test]
async fn a_comment_waits_for_its_forward() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.say("напомни завтра в 18:00");
    taken_in(&world).await;
    boris.forward("Сдать деньги на экскурсию", world.clock.now());
    world.advance(SECOND).await;
    boris.hears().await.has("Сдать деньги на экскурсию").has("18:00");
    assert_eq!(world.count("reminders").await, 1);
}

#[tokio::test]
async fn a_forward_joins_the_comment_that_the_model_is_already_reading() {
    let world = World::with_model().await;
    let (ann, gate) = (world.ann(), Gate::new());
    world.model.script(Kind::Planner, Reply::text("Who?").held(&gate));
    ann.say("is he joking");
    gate.reached().await;
    ann.forward("I quit", world.clock.now());
    taken_in(&world).await;
    gate.open();
    world.advance(SECOND).await;
    ann.hears().await.has("OK");
    world.last_prompt().has("I quit\n</forwarded>\nis he joking");
    assert_eq!(
        world.column("SELECT text FROM chat_messages ORDER BY id").await,
        ["is he joking", "I quit", "OK"]
    );
}

#[tokio::test]
async fn a_long_message_that_telegram_did_not_cut_swallows_nothing() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.say(&"word ".repeat(500));
    ann.say("remind me in 5 minutes to stretch");
    let replies = ann.hears_all().await;
    assert_eq!(replies.len(), 2, "{replies:#?}");
    replies[1].clone().has("stretch");
    world.last_prompt().lacks("stretch");
}

#[tokio::test]
async fn messages_queued_behind_a_timeout_wait_out_no_other() {
    let mut world = World::new().await;
    world.connect_model().set("TG_AI_DEADLINE_SECONDS", 2).start().await;
    let (ann, gate) = (world.ann(), Gate::new());
    world.model.script(Kind::Planner, Reply::text("never").held(&gate));
    ann.say("hello");
    gate.reached().await;
    for text in ["anyone there", "/addtask milk", "hello again"] {
        ann.say(text);
    }
    let replies = ann.hears_all().await;
    assert_eq!((replies.len(), world.model.requests(Kind::Planner).len()), (4, 1));
    for (reply, words) in replies.into_iter().zip(["in time", "in time", "added", "in time"]) {
        reply.has(words);
    }
    ann.ask("and now").await.has("OK");
}

#[tokio::test]
async fn a_failing_model_gets_a_plain_answer() {
    let mut world = World::new().await;
    world.connect_model().set("TG_AI_DEADLINE_SECONDS", 2).start().await;
    for (fault, words) in
        [(Reply::Hang, "in time"), (Reply::Quota, "quota"), (Reply::BadGateway, "without it")]
    {
        world.model.respond(Kind::Planner, move |_| fault.clone());
        world.ann().say("hello");
        world.ann().hears_all().await.pop().unwrap().has(words);
    }
    world.ann().ask("/addtask milk").await.has("added");
}

#[tokio::test]
async fn what_a_tool_did_is_confirmed_even_if_the_model_then_fails() {
    let world = World::with_model().await;
    world.model.script(Kind::Planner, Reply::call("add", json!({"kind": "task", "title": "milk"})));
    world.model.script(Kind::Planner, Reply::Quota);
    world.ann().say("the milk is gone");
    let [alert, reply]: [_; 2] = world.ann().hears_all().await.try_into().unwrap();
    alert.has("out of credit");
    reply.has("Task 1 added").lacks("quota");
}

#[tokio::test]
async fn a_stuck_model_delays_neither_reminders_nor_other_chats() {
    let world = World::with_model().await;
    let (ann, gate) = (world.ann(), Gate::new());
    ann.ask("remind me in 5 seconds to breathe").await;
    world.model.script(Kind::Planner, Reply::text("finally").held(&gate));
    ann.say("think hard");
    gate.reached().await;
    world.clock.advance(SECOND * 5);
    ann.next_event().await.has("⏰ breathe");
    world.boris().say("/list");
    world.boris().next_event().await.has("задач нет");
    gate.open();
    ann.hears().await.has("finally");
}

#[tokio::test]
async fn a_retired_model_is_replaced_and_the_owner_told_once() {
    let mut world = World::new().await;
    world.connect_model().set("TG_AI_MODEL", "gpt-4.1-mini");
    world.set("TG_AI_FALLBACK_MODEL", "gpt-6-luna").start().await;
    world.ann().ask("/list").await;
    world.model.retire("gpt-4.1-mini");
    world.boris().ask("привет").await.has("OK");
    world.ann().hears().await.has("gpt-4.1-mini is no longer available, so I now use gpt-6-luna");
    world.start().await;
    world.boris().ask("привет").await.has("OK");
    assert_eq!(world.model.requests(Kind::Planner).pop().unwrap()["reasoning_effort"], "none");
}

#[tokio::test]
async fn odd_and_poisonous_updates_stop_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    let too_deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    world.telegram.push_update(json!({"telepathy": too_deep}));
    ann.sticker();
    ann.photo(None);
    ann.send(json!({"hologram": {"depth": 3}}));
    world.telegram.push_update(json!({"telepathy": {"thought": 1}}));
    world.telegram.push_update(json!({"message": {"message_id": "x"}}));
    world.telegram.push_update(json!({"message": {"message_id": 1, "date": 1, "text": "/list", "from": {"id": 7}, "chat": {"id": -5}}}));
    ann.send(
        json!({"photo": [{"file_id": "nul\u{0}", "file_unique_id": "u", "width": 1, "height": 1}]}),
    );
    ann.say("/addtask nul\u{0} and all");
    let replies = ann.hears_all().await;
    assert_eq!(replies.len(), 5, "{replies:#?}");
    replies[4].clone().has("nul and all");

    world.execute("ALTER TABLE items ADD CHECK (title <> 'poison')").await;
    ann.say("/addtask poison");
    ann.say("/addtask antidote");
    for _ in 0..3 {
        world.advance(SECOND * 10).await;
    }
    let replies = ann.hears_all().await;
    assert!(
        replies[0].text.contains("had to give it up") && replies[1].text.contains("antidote"),
        "{replies:#?}"
    );
}

#[tokio::test]
async fn sends_are_retried_in_order() {
    let world = World::plain().await;
    let ann = world.ann();
    world.telegram.fail("sendMessage", Fault::RetryAfter(7));
    world.telegram.fail("sendMessage", Fault::Drop);
    ann.say("/addtask one");
    ann.hears_nothing().await;
    world.advance(SECOND * 6).await;
    ann.say("/addtask two");
    ann.hears_nothing().await;
    assert_eq!(world.telegram.requests("sendMessage").len(), 1);
    world.advance(SECOND).await;
    world.advance(SECOND).await;
    let texts: Vec<_> = ann.hears_all().await.into_iter().map(|sent| sent.text).collect();
    assert_eq!(texts, ["Task 1 added: one", "Task 2 added: two"]);
    assert_eq!(
        world.count("outbox WHERE part IS NOT NULL").await
            + world.count("inbox WHERE event IS NOT NULL").await,
        0
    );
}

#[tokio::test]
async fn a_chat_is_paced_and_its_due_reminder_goes_first() {
    let mut world = World::new().await;
    world.set("TG_FLOOD_LIMITS", "on").start().await;
    let ann = world.ann();
    ann.ask("remind me in 1 second to jump").await;
    for _ in 0..4 {
        ann.say("/list");
    }
    assert_eq!(ann.hears_all().await.len(), 2);
    world.advance(SECOND).await;
    world.advance(SECOND / 5).await;
    ann.hears().await.has("⏰ jump");
    world.advance(SECOND * 3).await;
    assert_eq!(ann.hears_all().await.len(), 2);
}

#[tokio::test]
async fn a_leftover_webhook_is_removed() {
    let mut world = World::new().await;
    world.telegram.set_webhook();
    world.start().await;
    world.ann().ask("/list").await.has("No open tasks");
}

#[tokio::test]
async fn an_answer_made_from_what_has_been_forgotten_since_is_dropped() {
    let world = World::with_model().await;
    let (ann, gate) = (world.ann(), Gate::new());
    world.model.script(Kind::Planner, Reply::text("It was Zed.").held(&gate));
    ann.say("who was it");
    gate.reached().await;
    world.execute("UPDATE spaces SET epoch = DEFAULT").await;
    gate.open();
    ann.hears().await.has("OK");
    assert_eq!(world.tables_holding("It was Zed").await, [""; 0]);
}

#[tokio::test]
async fn a_turn_whose_checkpoint_is_unreadable_repeats_no_tool() {
    let mut world = World::with_model().await;
    let (gate, add) = (Gate::new(), Reply::call("add", json!({"kind": "task", "title": "milk"})));
    for reply in [add.clone(), Reply::text("never").held(&gate), add] {
        world.model.script(Kind::Planner, reply);
    }
    world.ann().say("the milk is gone");
    gate.reached().await;
    world.crash().await;
    world.execute("UPDATE inbox SET checkpoint = jsonb_set(checkpoint, '{state}', '7')").await;
    world.start().await;
    world.ann().hears().await.has("part of that");
    assert_eq!(world.count("items").await, 1);
}
