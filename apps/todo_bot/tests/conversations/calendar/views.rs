//! Periods as text and as pictures.

use super::couple;
use crate::world::{Text, World};

#[tokio::test]
async fn a_period_is_listed_day_by_day() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    for message in [
        "I work from 9 to 5",
        "schedule dentist on Tuesday at 6pm",
        "remind me every day at 8am to take vitamins",
        "/addtask pay rent by 20 January",
        "half term 15-19 February",
    ] {
        ann.ask(message).await;
    }
    let week = ann.ask("what's on next week?").await;
    week.has("Tuesday, 19 January\n⏰ 08:00 take vitamins\n🕒 09:00–17:00 I work from 9 to 5\n• 18:00–19:00 dentist").has("☐ 1. pay rent");
    ann.ask("what's on in February?")
        .await
        .has("15–19 February: half term")
        .has("Regularly\n• take vitamins\n• I work");
}

#[tokio::test]
async fn the_month_is_a_picture_of_what_the_chat_may_see() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let picture = |sent: &testkit::telegram::Sent| {
        world.telegram.file(sent.file_id.as_ref().unwrap()).unwrap()
    };
    let empty = picture(&boris.ask("/month").await.has("Январь 2027"));
    assert!(empty.starts_with(b"\x89PNG"));
    ann.ask("schedule dentist on Tuesday at 6pm").await;
    assert!(picture(&boris.ask("/month").await) == empty);
    ann.ask("schedule family picnic on Saturday at 1pm").await;
    let month = boris.ask("/month").await;
    assert!(picture(&month) != empty);

    let next = boris.choose(&month, "▶").await.has("Февраль 2027");
    assert!(next.edited && next.is_picture);
    let back = boris.choose(&next, "◀").await;
    boris.choose(&back, "Текстом").await.has("picnic").lacks("dentist");
    assert!(ann.choose(&ann.ask("/week").await, "Picture").await.has("13–19 January").is_picture);
}
