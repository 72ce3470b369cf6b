//! One undo for every change, from a button, `/undo` or the plain word.

use chrono::TimeDelta;

use crate::{
    family::{NEWS_WAIT, marry},
    world::{Text, World},
};

/// All that the changes below can touch, less the times of change.
async fn stored(world: &World) -> Vec<String> {
    let rows = "SELECT (id, subject, schedules, next_at, paused, nag)::text FROM reminders
        UNION ALL SELECT (number, title, stage, priority, tags, due_on, due_at)::text FROM items WHERE NOT removed
        UNION ALL SELECT (id, space_id, title, schedules, minutes)::text FROM events
        UNION ALL SELECT (name, bought_at IS NULL)::text FROM shopping_items
        UNION ALL SELECT (space_id, words)::text FROM facts
        UNION ALL SELECT (pref_key, value_human)::text FROM preferences WHERE NOT removed
        ORDER BY 1";
    world.column(rows).await
}

const CHANGES: [&str; 21] = [
    "remind me tomorrow at 5pm to pay rent",
    "no, at 6",
    "remind me every day at 8am to take vitamins",
    "skip next",
    "pause",
    "move the vitamins reminder to every day at 9am",
    "cancel the rent reminder",
    "/addtask mend the gate by Friday",
    "/edit 1 paint the gate !high",
    "/done 1",
    "/delete 1",
    "schedule family picnic on Saturday at 1pm",
    "move the picnic to 3pm",
    "cancel the picnic",
    "buy milk and bread",
    "bought milk",
    "remove bread from the shopping list",
    "remind Boris tomorrow at 7pm to wash up",
    "cancel that",
    "/remember my locker is number 12",
    "/set tone brief",
];

#[tokio::test]
async fn each_undo_puts_back_exactly_what_stood_before_one_change() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/tz London").await;
    marry(&ann, &boris).await;
    let mut states = Vec::new();
    for change in CHANGES {
        states.push(stored(&world).await);
        ann.say(change);
        ann.hears_all().await;
        assert_ne!(Some(&stored(&world).await), states.last(), "{change}");
    }
    let words = ["/undo", "undo", "Undo that", "отмени последнее"];
    for ((change, before), word) in CHANGES.iter().zip(&states).rev().zip(words.iter().cycle()) {
        ann.say(word);
        ann.hears_all().await;
        assert_eq!(&stored(&world).await, before, "{word} after {change}");
    }
    ann.ask("/undo").await.has("can't be undone");
    world.advance(NEWS_WAIT).await;
    boris.hears_nothing().await;
}

#[tokio::test]
async fn undo_after_a_move_moves_it_back_and_can_be_redone() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remind me tomorrow at 5pm to pay rent").await;
    ann.ask("no, at 6").await;
    let undone = ann.ask("undo").await.has("17:00");
    ann.tap(&undone, "Redo").await.has("18:00");
    boris.ask("/undo").await.has("Отменять нечего");
    boris.ask("напомни завтра в 17:00 позвонить маме").await;
    boris.ask("нет, в 18").await;
    boris.ask("отмени").await.has("17:00");
    assert_eq!(world.count("reminders").await, 2);
}

#[tokio::test]
async fn a_button_takes_back_its_own_change_once_and_keeps_later_ones() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask mend the gate").await;
    let dated = ann.ask("/edit 1 Friday").await;
    ann.ask("/edit 1 paint the gate").await;
    ann.tap(&dated, "Undo").await.has("Changed: paint the gate");
    assert_eq!(world.column("SELECT (title, due_on) FROM items").await, ["(\"paint the gate\",)"]);
    ann.press_data(dated.message_id, &dated.buttons.last().unwrap().data);
    ann.hears_nothing().await;

    let deleted = ann.ask("/delete 1").await;
    world.advance(TimeDelta::days(2) + TimeDelta::seconds(1)).await;
    ann.tap(&deleted, "Undo").await.has("no longer be undone");
    ann.ask("/undo").await.has("nothing to undo");
}

#[tokio::test]
async fn each_person_counts_their_own_tasks_and_a_restored_one_keeps_its_number() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/addtask mend the gate").await.has("Task 1");
    boris.ask("/addtask позвонить в банк").await.has("Задача 1");
    ann.ask("/addtask paint the shed").await.has("Task 2");
    let deleted = ann.ask("/delete 1").await;
    ann.ask("/addtask cut the hedge").await.has("Task 3");
    ann.tap(&deleted, "Undo").await.has("Restored: 1. mend the gate");
    ann.ask("/done 1").await.has("✅ mend the gate");
    boris.ask("/list").await.has("1. позвонить в банк");
}

#[tokio::test]
async fn a_dose_that_was_ticked_by_mistake_comes_again_to_the_other() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("remind us at 8pm to give the antibiotic").await;
    world.advance_to("01-13 20:00").await;
    boris.hears().await;
    let done = ann.tap(&ann.hears().await, "Done").await;
    boris.hears().await.has("сделано (Ann)");
    ann.tap(&done, "Undo").await.has("⏰ give the antibiotic");
    boris.hears().await.has("⏰ give the antibiotic");
}

#[tokio::test]
async fn several_requests_have_one_reply_and_one_undo() {
    let world = World::plain().await;
    let ann = world.ann();
    let both = ann.ask("remind me at 6pm to call Mum and add task pay rent").await;
    assert_eq!(
        [world.count("reminders").await, world.count("items WHERE NOT removed").await],
        [1, 1]
    );
    ann.tap(&both, "Undo all").await.has("call Mum").has("pay rent");
    assert_eq!(
        [world.count("reminders").await, world.count("items WHERE NOT removed").await],
        [0, 0]
    );
}

#[tokio::test]
async fn what_was_forgotten_cannot_be_brought_back() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask call Zelda").await;
    let deleted = ann.ask("/delete 1").await;
    ann.tap(&ann.ask("/forget Zelda").await, "Forget").await;
    ann.ask("/undo").await.has("can't be undone");
    ann.tap(&deleted, "Undo").await.has("no longer be undone");
    assert_eq!(world.tables_holding("Zelda").await, [""; 0]);
}

#[tokio::test]
async fn an_undo_leaves_alone_what_was_changed_since() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("schedule family picnic on Saturday at 1pm").await;
    ann.ask("move the picnic to 3pm").await;
    boris.ask("move the picnic to 4pm").await;
    ann.ask("/undo").await.has("changed or removed since");

    ann.ask("/addtask mend the gate").await;
    let dated = ann.ask("/edit 1 Friday").await;
    ann.ask("/edit 1 Monday").await;
    ann.tap(&dated, "Undo").await.has("changed or removed since");

    ann.ask("remind me every day at 9am to take iron").await;
    let skipped = ann.ask("skip next").await;
    ann.ask("move the iron reminder to every day at 10am").await;
    ann.tap(&skipped, "Undo").await.has("changed or removed since");

    ann.tell("buy milk").await;
    boris.tell("bought milk").await;
    boris.tell("buy milk").await;
    ann.tell("/undo").await;
    assert_eq!(world.count("shopping_items WHERE bought_at IS NULL").await, 1);
}

#[tokio::test]
async fn an_old_undo_shares_no_earlier_title() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    let message = ann.say("schedule dinner with Zelda on Friday at 7pm");
    ann.hears().await;
    ann.edit(message, "schedule dinner on Friday at 7pm");
    let revised = ann.hears().await;
    let card = ann.tap(&ann.ask("/events").await, "dinner").await;
    ann.tap(&card, "Share").await;
    ann.tap(&revised, "Undo").await.has("changed or removed since");
    assert_eq!(world.column("SELECT title FROM events").await, ["dinner"]);
}

#[tokio::test]
async fn no_undo_loses_a_dose() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("remind Boris at 7pm to give the pills").await;
    ann.ask("no, at 8pm").await;
    world.advance_to("01-13 19:05").await;
    ann.ask("undo").await;
    boris.hears().await.has("give the pills");

    ann.ask("remind me every day at 8pm to take iron").await;
    world.advance_to("01-13 20:00").await;
    ann.hears().await;
    ann.ask("snooze 30").await;
    ann.ask("pause the iron reminder").await;
    ann.ask("/undo").await;
    world.advance_to("01-13 20:30").await;
    ann.hears().await.has("⏰ take iron");
}

#[tokio::test]
async fn a_redone_dose_is_cleared_for_the_other_again() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("remind us at 8pm to give the antibiotic").await;
    world.advance_to("01-13 20:00").await;
    ann.tap(&ann.hears().await, "Done").await;
    ann.ask("/undo").await;
    boris.hears_all().await;
    ann.ask("redo").await;
    boris.hears().await.has("сделано (Ann)");
    assert_eq!(world.count("occurrences WHERE NOT done").await, 0);
}

#[tokio::test]
async fn cancel_walks_back_and_restore_never_deletes() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("/addtask mend the gate").await;
    ann.ask("/addtask paint the shed").await;
    ann.ask("bring it back").await.has("nothing to bring back");
    ann.ask("/addtask cut the hedge").await;
    ann.ask("cancel").await.has("Deleted: cut the hedge");
    ann.ask("cancel").await.has("Deleted: paint the shed");
    ann.ask("bring it back").await.has("Restored: 2. paint the shed");

    ann.tap(&ann.ask("/remember my locker is number 12").await, "Share").await;
    ann.ask("/undo").await;
    ann.ask("/undo").await;
    assert_eq!(world.count("facts").await, 0);
}

#[tokio::test]
async fn a_choice_among_several_things_carries_out_the_request() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask book tickets").await;
    ann.ask("/addtask return tickets").await;
    ann.tap(&ann.ask("/done tickets").await, "2. return tickets").await.has("✅ return tickets");

    ann.ask("remind me tomorrow at 10am to pay rent and at 5pm to call dad").await;
    let which = ann.ask("no, at 6pm").await.has("Which one");
    ann.tap(&which, "tomorrow, 17:00: call dad").await.has("call dad").has("18:00");

    ann.ask("remind me at 6pm to take the bins out, nag every 10 minutes").await;
    ann.ask("stop nagging").await.lacks("Deleted");
    assert_eq!(world.count("reminders WHERE NOT nag").await, 3);
}

#[tokio::test]
async fn each_of_several_requests_has_its_own_ground_for_sharing() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("put dinner on our calendar for Friday at 7pm and schedule dinner with Kate on Saturday at 7pm").await;
    ann.tell("buy milk and remind Boris at 6pm to cook").await;
    world.advance(NEWS_WAIT).await;
    boris.hears_all().await;
    boris.ask("/events").await.has("dinner").lacks("Kate");
    boris.ask("/shopping").await.has("milk");

    ann.ask("buy a wig by Friday").await;
    ann.ask("buy flowers by Friday").await;
    assert_eq!(world.count("items WHERE secret AND due_on = '2027-01-15'").await, 2);
}
