//! Holidays, birthdays, notices and details.

use chrono::TimeDelta;

use super::couple;
use crate::{
    family::NEWS_WAIT,
    world::{Text, World},
};

#[tokio::test]
async fn a_holiday_has_the_same_dates_in_every_zone() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("/tz Los Angeles").await;
    ann.ask("we're in Cornwall 2–9 April")
        .await
        .has("Family event")
        .has("Friday, 2 April – Friday, 9 April");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("пятница, 2 апреля – пятница, 9 апреля");
    boris.ask("что 9 апреля?").await.has("Cornwall");
    boris.ask("что 1 апреля?").await.lacks("Cornwall");
    boris.ask("что 10 апреля?").await.lacks("Cornwall");

    ann.ask("we're in Cornwall 2–9 April").await;
    ann.ask("remind me a week before cornwall to check the tyres")
        .await
        .has("check the tyres")
        .has("26 March, 09:00");
    ann.ask("напомни купить билеты за 3 дня до cornwall")
        .await
        .has("купить билеты")
        .has("30 March");
    ann.ask("move Cornwall to 3-12 April").await.has("Saturday, 3 April – Monday, 12 April");
    ann.ask("move Cornwall to 5 April").await.has("Monday, 5 April – Wednesday, 14 April");
    assert_eq!(world.count("events").await, 1);
}

#[tokio::test]
async fn a_day_with_no_hour_may_be_all_day_and_get_an_hour_later() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    let question = ann.ask("schedule boiler service on Friday").await.has("At what time?");
    ann.choose(&question, "All day").await.has("Friday, 15 January, all day");
    ann.ask("move it to 2pm").await.has("Friday, 15 January, 14:00–15:00");
    ann.ask("/tz New York").await;
    ann.ask("schedule party on 20 January all day").await;
    ann.ask("move the party to 7pm").await.has("Wednesday, 20 January, 19:00–20:00");
    ann.ask("schedule camping from Friday 6pm to Sunday 3pm")
        .await
        .has("Friday, 15 January, 18:00 – Sunday, 17 January, 15:00");
}

#[tokio::test]
async fn a_birthday_is_announced_a_week_and_a_day_ahead_every_year() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let saved = ann
        .ask("Mum's birthday is 14 March")
        .await
        .has("Personal event")
        .has("every year on 14 March");
    ann.choose(&saved, "Undo").await;
    assert_eq!(world.count("events").await, 0);

    boris.ask("у Маши день рождения 5 февраля, ей будет 8").await.has("исполняется 8");
    boris.ask("у Маши день рождения 6 февраля").await.has("6 февраля").has("исполняется 8");
    assert_eq!(world.count("events").await, 1);
    for day in ["01-30 09:00", "02-05 09:00"] {
        world.advance_to(day).await;
        boris.hears().await.has("исполняется 8");
    }
    world.advance_to("12-31 12:00").await;
    boris.hears_nothing().await;
    world.advance(TimeDelta::days(30)).await;
    boris.hears().await.has("исполняется 9");

    ann.ask("Tom was born on 29 February 1988").await;
    ann.ask("what's on 28 February 2029?").await.has("turns 41");
    ann.ask("what's on 29 February 2028?").await.has("turns 40");
}

#[tokio::test]
async fn notices_follow_their_event_and_go_with_it() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("schedule dinner for us on 22 January at 7pm and remind me the day before")
        .await
        .has("Family event")
        .has("1 day before");
    ann.ask("remind me 2 hours before").await.has("1 day before, 2 hours before");
    ann.ask("move the dinner to 23 January").await;
    world.advance_to("01-22 18:59").await;
    boris.hears().await;
    ann.hears_nothing().await;
    world.advance_to("01-22 19:00").await;
    ann.hears().await.has("dinner — tomorrow, 19:00");

    ann.ask("cancel the dinner").await;
    ann.ask("/undo").await;
    world.advance_to("01-23 17:00").await;
    ann.hears().await.has("dinner — today, 19:00");
    boris.hears_nothing().await;
    assert_eq!(world.count("reminders").await, 0);

    ann.ask("schedule dentist on 27 January at 10am").await;
    ann.ask("remind me a week before the dentist").await.has("has passed");
    ann.ask("remind me the day before the dentist").await;
    ann.ask("cancel the dentist").await;
    world.advance_to("01-27 12:00").await;
    ann.hears_nothing().await;
}

#[tokio::test]
async fn an_event_is_renamed_lengthened_described_and_found() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("schedule swimming for us on Saturday at 10am").await;
    ann.ask("make it 2 hours").await.has("10:00–12:00");
    ann.ask("rename swimming to swimming gala").await.has("swimming gala");
    ann.ask("add a note to swimming: bring goggles").await.has("📝 bring goggles");
    ann.ask("add a note to swimming: hide the surprise present").await.has("changed nothing");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("bring goggles").lacks("surprise");

    world.advance_to("02-01 10:00").await;
    boris.hears_all().await;
    ann.ask("when was the swimming gala?").await.has("16 January");
    let found = ann.ask("/forget goggles").await.has("swimming gala");
    ann.choose(&found, &found.buttons[1].label).await;
    assert_eq!(world.tables_holding("goggles").await, [""; 0]);
}

#[tokio::test]
async fn a_clash_is_raised_before_the_family_is_told() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("schedule dentist on Saturday at 1pm").await;
    let question = ann.ask("schedule family picnic on Saturday at 1pm").await.has("It overlaps");
    world.advance(TimeDelta::minutes(5)).await;
    boris.hears_nothing().await;
    ann.choose(&question, "Create").await;
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("picnic");
}
