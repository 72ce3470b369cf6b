//! Whether a reminder for someone else was done, and what its asker hears.

use chrono::TimeDelta;

use super::{NEWS_WAIT, couple};
use crate::world::{Person, Text, World};

/// Lets so many nags come, a quarter of an hour apart.
async fn ignore_nags(world: &World, reader: &Person<'_>, count: usize) {
    for _ in 0..count {
        world.advance(TimeDelta::minutes(15)).await;
        reader.hears().await.has("⏰");
    }
}

#[tokio::test]
async fn the_asker_is_told_when_the_nags_run_out() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind Boris every day at 2pm to take his pills until done").await;
    world.advance_to("01-13 14:00").await;
    boris.hears().await.has("take his pills").has("узнает Ann");
    ignore_nags(&world, &boris, 8).await;
    ann.hears_nothing().await;
    world.advance(TimeDelta::minutes(15)).await;
    ann.hears().await.has("Борис has not marked this as done: take his pills");
    boris.hears_nothing().await;
    ann.ask("did Boris take his pills?").await.has("Борис: take his pills").has("not marked");

    // A late Done still counts, whatever was said in between.
    boris.ask("/addtask починить кран").await;
    boris.ask("выпил").await.has("✅ take his pills");
    ann.hears().await.has("done by Борис");
    ann.ask("has my husband taken his tablets").await.has("marked as done").has("16:15");

    // An answer to the last nag is in time.
    world.advance_to("01-14 14:00").await;
    boris.hears_all().await;
    ignore_nags(&world, &boris, 8).await;
    boris.ask("таблетки выпил").await.has("✅");
    ann.hears().await.has("done by Борис");
    world.advance(TimeDelta::hours(1)).await;
    ann.hears_nothing().await;
    boris.ask("я выпил таблетки?").await.has("16:00").has("16:15");
}

#[tokio::test]
async fn the_asker_is_told_when_a_series_comes_again_unanswered() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind Boris every day at 2pm and 3pm to take his pills until done").await;
    world.advance_to("01-13 14:00").await;
    boris.hears().await;
    ignore_nags(&world, &boris, 4).await;
    ann.hears().await.has("has not marked this as done").has("14:00");
}

#[tokio::test]
async fn the_asker_hears_what_the_reader_changes_unless_it_is_undone() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind Boris tomorrow at 6pm to fetch the parcel").await;
    boris.tap(&boris.ask("удали напоминание parcel").await, "Вернуть").await;
    boris.ask("rename the reminder parcel to my secret").await.has("my secret");
    world.advance(NEWS_WAIT).await;
    ann.hears_nothing().await;

    boris.ask("перенеси secret на завтра в 20:00").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис changed").has("fetch the parcel").has("20:00").lacks("secret");
    boris.ask("удали напоминание secret").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис deleted a reminder that you set: fetch the parcel");

    ann.ask("remind Boris at 2pm to take his pills until done").await;
    world.advance_to("01-13 14:00").await;
    boris.tap(&boris.hears().await, "На завтра").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис put off until");
    boris.ask("отмени это").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис skipped: take his pills");
}

#[tokio::test]
async fn the_asker_moves_and_cancels_it_by_name() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind Boris tomorrow at 6pm to fetch the parcel").await;
    ann.ask("/addtask mend the tap").await;
    ann.ask("move the parcel reminder to 7pm").await.has("Борис").has("19:00");
    ann.ask("/addtask oil the gate").await;
    ann.ask("cancel the parcel").await.lacks("Deleted");
    ann.ask("cancel the parcel reminder").await.has("fetch the parcel");
    boris.ask("/reminders").await.lacks("parcel");
}

#[tokio::test]
async fn a_report_finishes_only_what_asked_for_it_and_a_record_is_private() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    for subject in ["take the blue pills", "take the red pills", "feed the cat"] {
        ann.ask(&format!("remind me at 2pm to {subject}")).await;
    }
    world.advance_to("01-13 14:00").await;
    ann.hears_all().await;
    ann.ask("fed the dog").await.lacks("✅");
    ann.ask("I haven't taken my pills").await.lacks("✅");
    let which = ann.ask("Taken").await.has("blue").has("red").lacks("cat");
    ann.choose(&which, "blue").await.has("✅ take the blue pills");
    ann.ask("I took it").await.has("✅ take the red pills");
    boris.ask("did Ann take her pills?").await.lacks("blue").lacks("red");

    world.advance(TimeDelta::hours(25)).await;
    ann.ask("fed the cat").await.lacks("✅");
}

#[tokio::test]
async fn words_are_passed_on_only_when_that_is_plainly_meant() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/addtask mend the tap").await;
    for (text, words) in [
        ("tell Boris I'm late, the traffic is awful", "I'm late, the traffic is awful"),
        ("Can you let Boris know that dinner is at 7pm", "dinner is at 7pm"),
        ("tell my husband to call me", "to call me"),
        ("tell Boris to fetch Mia and buy milk", "to fetch Mia and buy milk"),
        ("передай Борису, что ужин готов", "ужин готов"),
    ] {
        ann.ask(text).await.has(&format!("Passed on to Борис: {words}"));
        boris.hears().await.has(&format!("Ann передаёт: {words}"));
    }
    ann.ask("undo").await.has("can't be taken back");
    ann.ask("/list").await.has("mend the tap");

    for text in [
        "tell Boris about the party",
        "tell Boris's mum I'm late",
        "I must tell Boris I'm late",
        "don't tell Boris I'm late",
        "tell Boris tomorrow that I'm away",
        "tell Boris that the surprise party is on",
        "let Boris know tomorrow that I'm away",
        "let Boris know when I get home",
        "скажи, Борису что купить на ужин?",
        "передай Борису деньги",
    ] {
        ann.ask(text).await.lacks("Passed on");
        boris.hears_nothing().await;
    }

    boris.ask("/set quiet_hours 09:00-12:00").await;
    ann.ask("tell Boris I'm late").await.has("quiet hours").has("12:00");
    boris.hears_nothing().await;
    world.advance_to("01-13 12:00").await;
    boris.hears().await.has("I'm late");

    boris.ask("/set quiet_hours 12:00-14:00").await;
    ann.ask("tell Boris I'm off").await;
    ann.tap(&ann.ask("/family leave").await, "Leave the family").await;
    world.advance_to("01-13 14:00").await;
    boris.hears().await.has("больше не в семье");
}
