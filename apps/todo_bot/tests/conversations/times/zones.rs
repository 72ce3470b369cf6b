//! The zone that a chat starts in, and what becomes of its times when the zone is known.

use crate::{
    family::marry,
    world::{Text, World},
};

async fn coming(world: &World) -> Vec<String> {
    world
        .column(
            "SELECT to_char(next_at AT TIME ZONE 'UTC', 'DD HH24:MI') FROM reminders ORDER BY id",
        )
        .await
}

#[tokio::test]
async fn a_joiner_and_a_linked_group_start_in_the_familys_zone() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/tz Tokyo").await;
    marry(&ann, &boris).await;
    // Brought in by the one who has chosen no zone.
    let group = world.telegram.group(-55, "Home", &boris);
    let (in_group, _) = (boris.within(&group), ann.within(&group));
    in_group.hears().await;
    let offer = in_group.ask("/family").await;
    in_group.tap(&offer, &offer.buttons[0].label).await;
    ann.ask("/tz Berlin").await;

    boris.ask("напомни завтра в 18:00 позвонить").await.has("Asia/Tokyo");
    in_group.ask("@aide_bot напомни завтра в 18:00 позвонить").await.has("Asia/Tokyo");
    assert_eq!(coming(&world).await, ["14 09:00", "14 09:00"]);
    boris.tap(&boris.ask("/tz Москва").await, "Перенести").await;
    assert_eq!(coming(&world).await, ["14 15:00", "14 09:00"]);
}

#[tokio::test]
async fn the_familys_first_zone_reaches_those_who_joined_before_it() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    boris.ask("напомни завтра в 18:00 позвонить").await;
    ann.ask("/tz Tokyo").await;
    boris.tap(&boris.hears().await.has("Asia/Tokyo"), "Перенести").await;
    assert_eq!(coming(&world).await, ["14 09:00"]);
    boris.tap(&boris.ask("/tz Москва").await, "Перенести").await;
    assert_eq!(coming(&world).await, ["14 15:00"]);
}

#[tokio::test]
async fn the_first_zone_offers_to_move_all_that_was_set_by_the_clock() {
    let world = World::plain().await;
    let ann = world.ann();
    for said in [
        "remind me tomorrow at 6pm to call",
        "remind me every day at 8am to swim",
        "antibiotics at 2pm and 8pm for 3 days",
        "remind me in 5 hours to stir",
        "remind me today at noon to eat",
        "schedule dentist on friday at 2pm",
        "/addtask pay tomorrow at 5pm",
        "/addtask tidy up on friday",
    ] {
        ann.ask(said).await;
    }
    let offer = ann.ask("/tz Tokyo").await.has("call — Thursday, 14 January, 18:00");
    let offer = offer.has("swim").has("dentist").has("pay").lacks("stir").lacks("tidy");
    let offer = offer.has("eat — that hour has passed here");
    ann.ask("remind me on friday at 7pm to fly").await;

    ann.tap(&offer, "Move them").await.has("now follow Asia/Tokyo");
    let moved = ["14 09:00", "13 23:00", "13 11:00", "13 15:00", "13 12:00", "15 10:00"];
    assert_eq!(coming(&world).await, moved);
    ann.ask("/reminders").await.has("6 in all, the last on Saturday, 16 January, 14:00");
    ann.ask("/events").await.has("14:00–15:00");
    ann.ask("/list").await.has("pay — tomorrow, 17:00");
    ann.ask("/tz London").await.has("swim").lacks("call").lacks("dentist").lacks("pay");
}

#[tokio::test]
async fn times_stay_if_the_offer_is_declined_or_the_assumption_was_right() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remind me tomorrow at 6pm to call").await;
    boris.ask("напомни завтра в 18:00 позвонить").await;
    ann.tap(&ann.ask("/tz Tokyo").await, "Leave as they are").await;
    boris.ask("/tz UTC").await.lacks("позвонить");
    ann.ask("/tz Berlin").await.lacks("call");
    boris.ask("/tz Berlin").await.lacks("позвонить");
    assert_eq!(coming(&world).await, ["14 18:00", "14 18:00"]);
}

#[tokio::test]
async fn an_errand_moves_with_its_askers_first_zone() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("remind my husband to pay tomorrow at 6pm").await;
    ann.tap(&ann.ask("/tz Tokyo").await.has("pay"), "Move them").await;
    assert_eq!(coming(&world).await, ["14 09:00"]);
}

#[tokio::test]
async fn what_an_earlier_release_set_in_the_assumed_zone_is_offered_too() {
    const MIGRATION: &str =
        include_str!("../../../../../infra/db/migrations/023_assumed_zones.sql");
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    boris.ask("/tz UTC").await;
    boris.ask("напомни завтра в 18:00 позвонить").await;
    ann.ask("remind me tomorrow at 6pm to call").await;
    ann.ask("schedule dentist on friday at 2pm").await;
    ann.ask("/addtask pay tomorrow at 5pm").await;
    world.execute(&format!("DROP TABLE family_zones, assumed_times; {MIGRATION}")).await;
    ann.ask("/tz Tokyo").await.has("call").has("dentist").has("pay");
    boris.ask("/tz Tokyo").await.lacks("позвонить");
}
