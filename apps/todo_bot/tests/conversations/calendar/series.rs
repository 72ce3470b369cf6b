//! Some occurrences of a series.

use super::couple;
use crate::world::{Person, Text, World, labels};

/// The days and hours of piano in the next five weeks.
async fn lessons(ann: &Person<'_>) -> String {
    let listed = ann.ask("what's on 13 January - 16 February?").await;
    let lines = Vec::from_iter(listed.text.lines());
    let pairs = lines.windows(2).filter(|pair| pair[1].contains("piano"));
    let lesson = |pair: &[&str]| {
        format!("{} {}", pair[0].split(' ').nth(1).unwrap(), pair[1].split(' ').nth(1).unwrap())
    };
    Vec::from_iter(pairs.map(lesson)).join(", ")
}

#[tokio::test]
async fn one_lesson_is_skipped_or_moved_and_the_rest_stay() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    ann.ask("schedule piano every Thursday from 4 to 5pm").await;
    ann.ask("no piano next week").await.has("except 18–24 January");
    ann.ask("piano is at 6pm tomorrow").await;
    ann.ask("no, at 7").await;
    assert_eq!(
        lessons(&ann).await,
        "14 19:00–20:00, 28 16:00–17:00, 4 16:00–17:00, 11 16:00–17:00"
    );
    ann.ask("from February piano is at 5pm").await;
    ann.ask("pause piano from 8 to 14 February").await;
    assert_eq!(lessons(&ann).await, "14 19:00–20:00, 28 16:00–17:00, 4 17:00–18:00");
    for _ in 0..5 {
        ann.ask("/undo").await;
    }
    assert_eq!(
        lessons(&ann).await,
        "14 16:00–17:00, 21 16:00–17:00, 28 16:00–17:00, 4 16:00–17:00, 11 16:00–17:00"
    );
}

#[tokio::test]
async fn when_it_is_unclear_which_are_meant_the_bot_asks() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    ann.ask("schedule piano every Thursday at 4pm, 4 lessons").await.has("4 in all");
    world.advance_to("01-15 10:00").await;
    let question = ann.ask("move piano to 5pm").await;
    assert_eq!(labels(&question), ["This one: Thu, 21 January", "From now on", "All", "Cancel"]);
    ann.choose(&question, "From now on").await;
    assert_eq!(
        lessons(&ann).await,
        "14 16:00–17:00, 21 17:00–18:00, 28 17:00–18:00, 4 17:00–18:00"
    );

    ann.ask("cancel piano").await.has("Which shall I cancel?");
    ann.ask("just this one").await;
    ann.choose(&ann.ask("move piano to 6pm").await, "All").await.has("whole series");
    ann.ask("just this once").await;
    assert_eq!(lessons(&ann).await, "14 16:00–17:00, 28 18:00–19:00, 4 17:00–18:00");
}

#[tokio::test]
async fn one_time_of_a_reminder_series_is_skipped_or_moved() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    ann.ask("remind me every day at 8am to take vitamins").await;
    ann.ask("skip vitamins on Friday").await.has("except 15 January");
    let question = ann.ask("move the vitamins reminder to 10am").await;
    ann.choose(&question, "This one").await;
    let mut came = Vec::new();
    for time in ["01-14 08:00", "01-14 10:00", "01-15 08:00", "01-15 10:00", "01-16 08:00"] {
        world.advance_to(time).await;
        came.extend(ann.hears_all().await.iter().map(|_| time));
    }
    assert_eq!(came, ["01-14 10:00", "01-16 08:00"]);
}

#[tokio::test]
async fn a_lesson_that_was_moved_by_itself_stays_so_and_is_not_doubled() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    ann.ask("schedule piano every Thursday at 4pm").await;
    ann.ask("move piano to 5pm on 28 January").await;
    ann.choose(&ann.ask("move piano to 3pm").await, "All").await;
    ann.choose(&ann.ask("move piano to 3-5pm").await, "This one").await;
    let wanted = "14 15:00–17:00, 21 15:00–16:00, 28 17:00–18:00, 4 15:00–16:00, 11 15:00–16:00";
    assert_eq!(lessons(&ann).await, wanted);
}

#[tokio::test]
async fn a_lesson_that_was_stated_as_a_routine_can_be_skipped_and_resumed() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("my son has piano every Thursday 4-5pm").await.has("family memory");
    ann.ask("pause piano from 18 to 31 January").await.has("except 18–31 January");
    assert_eq!(lessons(&ann).await, "14 16:00–17:00, 4 16:00–17:00, 11 16:00–17:00");
    world.advance(crate::family::NEWS_WAIT).await;
    boris.hears().await.has("Не будет: чт, 21 января");
    ann.ask("resume piano").await;
    assert_eq!(lessons(&ann).await.matches("16:00").count(), 5);
}
