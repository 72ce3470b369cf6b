use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use crate::world::{Text, World, at};

#[tokio::test]
async fn a_correction_changes_the_last_reminder_and_shows_both() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("напомни завтра в 9 утра позвонить врачу").await;
    boris
        .ask("нет, в 10")
        .await
        .has("четверг, 14 января, 10:00")
        .has("Было: четверг, 14 января, 09:00");
    boris.ask("не завтра, а в пятницу").await.has("позвонить врачу\nпятница, 15 января, 10:00");
    boris
        .ask("нет, напомни в субботу в 12:00")
        .await
        .has("позвонить врачу\nсуббота, 16 января, 12:00");
    assert_eq!(world.count("reminders").await, 1);
    world.advance_to("01-16 12:00").await;
    boris.hears().await.has("⏰ позвонить врачу");
}

#[tokio::test]
async fn a_reply_picks_which_one_is_meant() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me tomorrow at 9am about apples");
    let apples = ann.hears().await;
    ann.ask("remind me tomorrow at 9am about pears").await;
    ann.ask("cancel that").await.has("Deleted: pears");
    ann.ask("cancel that").await.has("Which one");
    ann.reply(apples.message_id, "make it 11am");
    ann.hears().await.has("apples\nThursday, 14 January, 11:00");
    ann.ask("remind me tomorrow at 9am about plums").await;
    ann.reply(request, "cancel that");
    ann.hears().await.has("Deleted: apples");
    assert_eq!(world.column("SELECT subject FROM reminders").await, ["plums"]);
}

#[tokio::test]
async fn after_other_talk_a_correction_is_the_planners() {
    let world = World::with_model().await;
    world.ann().ask("remind me tomorrow at 9am to run").await;
    world.ann().ask("does the shop open at nine?").await;
    assert_eq!(world.ann().ask("no, at 10").await.text, "OK");
}

#[tokio::test]
async fn editing_the_request_edits_the_reminder() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me in 30 minutes to call teh bank");
    ann.hears().await;
    world.advance_to("01-13 10:10").await;
    ann.edit(request, "remind me in 30 minutes to call the bank");
    ann.hears().await.has("call the bank\nWednesday, 13 January, 10:30").has("Was: call teh bank");
    ann.edit(request, "remind me in 30 minutes to call the bank");
    ann.hears_nothing().await;
    ann.edit(request, "remind me at 4pm to call the bank");
    ann.hears().await.has("16:00").has("Was: Wednesday, 13 January, 10:30");
    assert_eq!(world.count("reminders").await, 1);
    assert_eq!(world.count("chat_messages WHERE role = 'user' AND text LIKE '%teh%'").await, 0);
}

#[tokio::test]
async fn editing_reaches_a_reminder_that_took_a_question() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me tomorrow at 7 to rn");
    ann.tap(&ann.hears().await, "tomorrow, 19:00").await;
    ann.edit(request, "remind me tomorrow at 7 to run");
    ann.hears().await.has("run\nThursday, 14 January, 19:00");
    assert_eq!(world.count("reminders").await, 1);
}

#[tokio::test]
async fn tasks_are_corrected_and_edited_the_same_way() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("/addtask pay rnt tomorrow");
    ann.hears().await;
    ann.edit(request, "/addtask pay rent tomorrow");
    ann.hears().await.has("pay rent").has("Was: pay rnt");
    ann.ask("no, friday").await.has("pay rent\nFriday, 15 January\nWas: Thursday, 14 January");
    ann.ask("actually at 5pm").await.has("Friday, 15 January, 17:00");
    ann.ask("cancel that").await.has("Deleted: pay rent");
}

#[tokio::test]
async fn a_correction_may_say_remind_and_the_subject_again() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    boris.ask("напомни в пятницу в 9 утра позвонить врачу").await;
    boris.ask("нет, напомни в 11:00").await.has("пятница, 15 января, 11:00");
    boris.ask("напомни лучше в 17:00 позвонить врачу").await.has("пятница, 15 января, 17:00");
    ann.ask("remind me every monday at 4pm about swimming").await;
    ann.ask("remind me at 5 instead").await.has("every Monday at 17:00");
    ann.ask("no, remind me about swimming at 6").await.has("every Monday at 18:00");
    assert_eq!(world.count("reminders").await, 2);
}

#[tokio::test]
async fn a_correction_keeps_the_other_times() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me tomorrow at 9am and 6pm to stretch").await;
    ann.ask("not 6pm but 11am").await.has("14 January, 09:00\nThursday, 14 January, 11:00");
    let card = ann.ask("no, friday").await.has("15 January, 09:00\nFriday, 15 January, 11:00");
    ann.tap(&card, "Move").await;
    ann.ask("8am").await.has("15 January, 08:00\nFriday, 15 January, 11:00");
    ann.ask("not 11am but 25:70").await.has("no such date");
    ann.ask("3pm").await.has("Friday, 15 January, 15:00\nFriday, 15 January, 08:00");
}

#[tokio::test]
async fn an_edit_changes_only_what_it_changed() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me at 11am to cll Bob");
    ann.hears().await;
    ann.ask("no, at noon").await;
    ann.edit(request, "remind me at 11am to call Bob");
    ann.hears().await.has("call Bob\nWednesday, 13 January, 12:00");
    let garbled = ann.say("rmnd m to nap");
    ann.hears().await;
    world.advance_to("01-13 12:00").await;
    ann.hears().await.has("⏰ call Bob");

    ann.edit(request, "remind me at 11am to call Rob");
    ann.hears().await.has("Was: call Bob");
    ann.edit(request, "remind me at 11:30am to call Rob");
    ann.hears().await.has("has passed");
    ann.edit(garbled, "remind me at 5pm to nap");
    ann.hears_nothing().await;

    let request = ann.say("/addtask pay rnt tomorrow");
    ann.hears().await;
    ann.ask("no, friday").await;
    ann.edit(request, "/addtask pay rent tomorrow");
    ann.hears().await.has("pay rent\nFriday, 15 January");
    ann.edit(request, "/addtask pay rent on saturday");
    ann.hears().await.has("pay rent\nSaturday, 16 January");
}

#[tokio::test]
async fn it_reaches_past_a_delivery_but_not_past_another_answer() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me in a minute to stir").await;
    ann.ask("remind me tomorrow at 9am to run").await;
    world.advance(TimeDelta::minutes(1)).await;
    ann.hears().await.has("⏰ stir");
    let deleted = ann.ask("cancel that").await.has("Deleted: run");
    ann.tap(&deleted, "Undo").await.has("Restored: run\nThursday, 14 January, 09:00");
    ann.ask("/prefs").await;
    ann.ask("cancel that").await.has("Which one");
    world.advance_to("01-14 09:00").await;
    ann.hears().await.has("⏰ run");

    ann.ask("/addtask mop !high").await;
    ann.tap(&ann.ask("cancel that").await, "Undo").await.has("mop\nHigh priority");
}

#[tokio::test]
async fn it_is_never_what_came_after_the_message_was_sent() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me at 11am to stir").await;
    ann.ask("remind me at noon to serve").await;
    for time in ["01-13 11:00", "01-13 12:00"] {
        world.advance_to(time).await;
        ann.hears().await;
    }
    ann.send(json!({"text": "done", "date": at("01-13 11:59").timestamp()}));
    ann.hears().await.has("✅ stir");
}

#[tokio::test]
async fn a_moved_series_keeps_its_skip_snooze_pause_and_zone() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/tz London").await;
    let series = ann.ask("remind me every day at 11am to swim").await;
    world.advance_to("01-13 11:00").await;
    ann.tap(&ann.hears().await, "Snooze 1 h").await;
    ann.ask("skip the next one").await.has("Skipped: Thursday");
    ann.ask("move it to 6pm").await.has("Friday, 15 January, 18:00");
    world.advance_to("01-13 12:00").await;
    ann.hears().await.has("⏰ swim");

    ann.ask("pause it").await.has("paused");
    ann.tap(&ann.ask("/tz Tokyo").await, "Keep home time").await;
    ann.reply(series.message_id, "move it to 7pm");
    ann.hears().await.has("19:00 (Europe/London)").has("paused");
    ann.ask("resume").await.lacks("paused");
    ann.ask("stop").await.has("paused");
}

#[tokio::test]
async fn a_change_that_sets_no_time_does_not_back_a_promise() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("remind me every day at 11am to swim").await;
    for (tool, arguments) in [
        ("change", json!({"id": "r1", "title": "dive"})),
        ("add", json!({"kind": "task", "title": "towel", "when": "none"})),
    ] {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        world.model.script(Kind::Planner, Reply::text("I'll remind you that it is due tomorrow."));
        ann.say("see to the pool thing");
        ann.hears().await.has("Only what is confirmed here was done").lacks("remind you that");
    }
}

#[tokio::test]
async fn skipping_the_next_one_leaves_this_one_to_nag_and_be_done() {
    let world = World::with_model().await;
    let ann = world.ann();
    let set = ann.ask("remind me every day at 11am to swim until I do it").await;
    world.advance_to("01-13 11:00").await;
    ann.hears().await;
    ann.tap(&ann.tap(&set, "Change").await, "Skip next").await.has("Skipped: Thursday");
    world.advance_to("01-13 11:15").await;
    ann.hears().await.has("⏰ swim");
    let done = json!({"id": "r1", "action": "done"});
    world.model.script(Kind::Planner, Reply::call("change", done));
    ann.ask("the pool is behind me").await.has("✅ swim");
    world.advance_to("01-13 11:30").await;
    ann.hears_nothing().await;
}

#[tokio::test]
async fn a_loose_order_and_a_second_request_are_both_done() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("add task fix the tap").await;
    ann.ask("add task book the MOT").await;
    ann.ask("tap done delete the mot one").await.has("fix the tap").has("book the MOT");
    ann.ask("/tasks").await.lacks("tap").lacks("MOT");
    // A report that fits no task gets no word, while an order that finds nothing does.
    let reported = ann.ask("called the garage remind me at 4pm to collect the car").await;
    reported.has("collect the car").lacks("garage").lacks("nothing");
    ann.ask("vets cancelled and remind me at 5pm to feed the cat")
        .await
        .has("nothing")
        .has("17:00");
}

#[tokio::test]
async fn a_fact_is_restated_in_loose_words() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remember the ladder is behind the garage").await;
    ann.ask("the ladder is in the shed now, change that").await.has("ladder is in the shed");
    ann.ask("/memory").await.has("in the shed").lacks("garage");
}
