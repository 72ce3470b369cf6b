use chrono::TimeDelta;
use testkit::telegram::Fault;

use crate::world::{Text, World, at, labels};

#[tokio::test]
async fn snoozing_or_finishing_one_occurrence_leaves_the_series_alone() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me every monday at 11am to water the fern").await;
    world.advance_to("01-18 11:00").await;
    for (button, again) in [
        ("Snooze 10 min", "01-18 11:10"),
        ("Snooze 1 h", "01-18 12:10"),
        ("Tomorrow", "01-19 11:00"),
    ] {
        ann.tap(&ann.hears().await.has("⏰ water the fern"), button).await.has("Snoozed until");
        world.advance_to(again).await;
    }
    ann.tap(&ann.hears().await, "Other time…").await;
    ann.ask("20 min").await.has("Tuesday, 19 January, 11:20");
    world.advance_to("01-19 11:20").await;
    ann.hears().await;
    ann.ask("remind me again at 5pm").await.has("Snoozed until Tuesday, 19 January, 17:00");
    ann.ask("done").await.has("✅ water the fern");
    world.advance_to("01-25 11:00").await;
    assert_eq!(ann.hears().await.text, "⏰ water the fern");
}

#[tokio::test]
async fn nags_wait_out_quiet_hours_and_stop_at_done_or_the_cap() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/set quiet_hours 22-7").await;
    ann.ask("remind me at 11pm to lock up until I do it").await.has("until it is done");
    world.advance_to("01-13 23:00").await;
    let first = ann.hears().await.has("lock up");
    world.advance_to("01-14 06:59").await;
    ann.hears_nothing().await;
    world.advance_to("01-14 07:00").await;
    let nag = ann.hears().await.has("lock up");
    ann.tap(&first, "Done").await;
    ann.tap(&nag, "Snooze 10 min").await.has("already finished");

    ann.ask("remind me in 15 minutes to stretch, nag me until it's done").await;
    for _ in 0..12 {
        world.advance(TimeDelta::minutes(15)).await;
    }
    assert_eq!(ann.hears_all().await.len(), 1 + 8);
}

#[tokio::test]
async fn after_downtime_one_message_lists_what_was_missed() {
    let mut world = World::plain().await;
    for request in [
        "remind me at 11am to call Bob",
        "remind me every 2 hours to drink",
        "/addtask send the form at 3pm",
    ] {
        world.ann().ask(request).await;
    }
    world.stop().await;
    world.clock.advance(at("01-13 16:30") - world.clock.now());
    world.start().await;

    let ann = world.ann();
    let missed = ann
        .hears()
        .await
        .has("call Bob — today, 11:00")
        .has("drink — today, 12:00 (and 2 more since)")
        .has("send the form — today, 15:00");
    let missed = ann.tap(&missed, "Done: call Bob").await.has("✅ call Bob").has("• drink");
    assert!(!labels(&missed).contains(&"Done: call Bob"));
    assert_eq!(labels(&ann.tap(&missed, "All done").await), ["Undo"]);
    ann.ask("/list").await.has("No open tasks");
    world.advance_to("01-13 18:00").await;
    assert_eq!(ann.hears().await.text, "⏰ drink");
}

#[tokio::test]
async fn a_blocked_bot_pauses_that_chat_and_resumes() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me every hour to blink").await;
    ann.block();
    for _ in 0..3 {
        world.advance(TimeDelta::hours(1)).await;
    }
    assert_eq!(world.telegram.requests("sendMessage").len(), 1);
    ann.unblock();
    ann.hears().await.has("blink").has("11:00 (and 2 more since)");
    world.advance(TimeDelta::hours(1)).await;
    assert_eq!(ann.hears().await.text, "⏰ blink");
}

#[tokio::test]
async fn why_tells_each_attempt_and_a_send_of_unknown_fate_is_repeated() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me at 11am to call Bob").await;
    ann.ask("/why").await.has("not fallen due");
    world
        .telegram
        .fail("sendMessage", Fault::Error(403, "Forbidden: bot was blocked by the user".into()));
    world.telegram.fail("sendMessage", Fault::DeliverThenDrop);
    world.advance_to("01-13 11:00").await;
    ann.block();
    world.advance_to("01-13 11:05").await;
    ann.unblock();
    world.advance(TimeDelta::seconds(2)).await;
    let heard = ann.hears_all().await;
    assert_eq!(heard.iter().filter(|sent| sent.text == "⏰ call Bob").count(), 2);
    ann.tap(&heard[1], "Done").await;

    ann.ask("/why bob").await.has(
        "Due Wednesday, 13 January, 11:00\n• 11:00:00 — not delivered: the bot was blocked\n\
         • 11:05:00 — Telegram didn't answer; trying again\n• 11:05:02 — delivered\n• 11:05:02 — you marked it done",
    );
}

#[tokio::test]
async fn a_reminder_in_flight_at_a_crash_is_still_delivered() {
    let mut world = World::plain().await;
    world.ann().ask("remind me in a minute to jump").await;
    world.telegram.fail("sendMessage", Fault::Hang);
    world.clock.advance(TimeDelta::minutes(1));
    testkit::eventually("the send", async || {
        world.telegram.requests("sendMessage").get(1).cloned()
    })
    .await;
    world.crash().await;
    world.start().await;
    world.ann().hears().await.has("⏰ jump");
}

#[tokio::test]
async fn what_falls_due_while_telegram_is_out_of_reach_comes_as_one_message() {
    let world = World::plain().await;
    let ann = world.ann();
    for request in ["at 11am to wash", "at noon to dry", "at 1pm to fold"] {
        ann.ask(&format!("remind me {request}")).await;
    }
    world.telegram.fail_always("sendMessage", Fault::Drop);
    for time in ["01-13 11:00", "01-13 12:00", "01-13 13:00", "01-13 13:30"] {
        world.advance_to(time).await;
    }
    world.telegram.heal();
    for _ in 0..2 {
        world.advance(TimeDelta::minutes(1)).await;
    }
    let [first, missed] = ann.hears_all().await.try_into().unwrap();
    first.has("⏰ wash");
    missed.has("dry — today, 12:00").has("fold — today, 13:00");
}

#[tokio::test]
async fn nagging_can_begin_after_delivery_and_be_stopped_in_words() {
    let world = World::plain().await;
    let ann = world.ann();
    let confirmation = ann.ask("remind me at 11am to call Bob").await;
    world.advance_to("01-13 11:00").await;
    ann.hears().await;
    ann.tap(&ann.tap(&confirmation, "Change").await, "Nag me").await.has("up to 8 times");
    world.advance_to("01-13 11:15").await;
    ann.hears().await.has("⏰ call Bob");
    ann.ask("stop").await.has("Skipped: call Bob");
    world.advance_to("01-13 11:30").await;
    ann.hears_nothing().await;
}

#[tokio::test]
async fn a_snoozed_one_off_is_extended_shown_and_found_by_name() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("напомни в 11:00 снять бельё").await;
    world.advance_to("01-13 11:00").await;
    boris.hears().await;
    boris.ask("отложи на час").await.has("12:00");
    boris.ask("отложи ещё на 10 минут").await.has("12:10");
    boris.ask("ещё 5 минут").await.has("12:15");
    boris.tap(&boris.ask("/reminders").await, "снять бельё").await.has("12:15").lacks("11:00");
    let deleted = boris.ask("удали напоминание про бельё").await.has("Удалено");
    boris.tap(&deleted, "Вернуть").await;
    world.advance_to("01-13 12:15").await;
    boris.hears().await.has("⏰ снять бельё");
}

#[tokio::test]
async fn a_catch_up_of_two_thousand_is_one_message_that_ticks_and_pages_edit() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me at 11am to water plant 0").await;
    world
        .execute(
            "CREATE TEMP TABLE copies AS SELECT reminders.*, n FROM reminders, generate_series(1, 1999) n;
             UPDATE copies SET id = id + n, subject = 'water plant ' || n;
             ALTER TABLE copies DROP n;
             INSERT INTO reminders OVERRIDING SYSTEM VALUE SELECT * FROM copies ORDER BY id",
        )
        .await;
    world.advance_to("01-13 12:00").await;
    let list = ann.hears().await.has("(1/250)").has("Not done yet: 2000 of 2000");
    let list = ann.tap(&list, "▶").await.has("(2/250)").has("• water plant 8 ");
    let list = ann.tap(&list, "Done: water plant 9").await.has("(2/250)").has("✅ water plant 9 ");
    assert!(labels(&list).contains(&"All done (1999)"));

    // A button as the released build wrote it, with no page in it.
    let last = world.column("SELECT max(id) FROM occurrences").await.remove(0);
    ann.press_data(list.message_id, &format!(r#"{{"due":[{last},"tick"]}}"#));
    let edited = ann.hears().await.has("(250/250)").has("✅ water plant 1999").has("1998 of 2000");
    assert!(edited.edited && edited.message_id == list.message_id);
}
