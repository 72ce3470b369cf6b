//! Dates that can be read two ways, and time words that a default would pass over.

use crate::{
    family::marry,
    world::{Text, World, at, labels},
};

#[tokio::test]
async fn one_tap_swaps_an_ambiguous_date_and_another_swaps_it_back() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    ann.ask("/tz London").await;
    ann.ask("/addtask renew").await;
    for said in [
        &["/edit 1 03/02/2027"][..],
        &["remind me on 03/02/2027 at 6pm to pay"],
        &["remind me on 03/02/2027 at 6 to pay", "pm"],
        &["remind me to pay", "03/02/2027"],
        &["remind me tomorrow to pay", "move it to 03/02/2027"],
        &["remind my husband to pay on 03/02/2027"],
        &["schedule dentist 03/02/2027 at 2pm"],
        &["schedule optician 03/02/2027", "4pm"],
        &["/addtask pay by 03/02/2027"],
        &["/addtask pay", "move it to 03/02/2027"],
    ] {
        let (last, earlier) = said.split_last().unwrap();
        for words in earlier {
            ann.ask(words).await;
        }
        let set = ann.ask(last).await.has("Wednesday, 3 February");
        let swapped = ann.tap(&set, "I meant 2 March").await.has("\nTuesday, 2 March");
        ann.tap(&swapped, "I meant 3 February").await.has("\nWednesday, 3 February");
    }
    let clear = ann.ask("remind me on 23/02/2027 to pay").await;
    assert_eq!(labels(&clear), ["Undo", "Change"]);
}

#[tokio::test]
async fn a_swap_keeps_a_later_correction() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/tz New York").await;
    let set = ann.ask("remind me on 03/02/2027 at 6pm to pay").await.has("2 March, 18:00");
    ann.ask("no, at 8pm").await;
    ann.tap(&set, "I meant 3 February").await.has("3 February, 20:00");
}

#[tokio::test]
async fn the_date_of_a_forward_can_be_swapped() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.forward("The concert is on 03/02/2027 at 6pm.", at("01-12 20:00"));
    world.advance(chrono::TimeDelta::seconds(1)).await;
    let offer = ann.hears().await.has("3 February");
    let set = ann.tap(&offer, &offer.buttons[0].label).await;
    ann.tap(&set, "I meant 2 March").await.has("Tuesday, 2 March, 18:00");
}

#[tokio::test]
async fn a_time_word_that_a_default_would_pass_over_is_asked_about() {
    let world = World::plain().await;
    let ann = world.ann();
    let question = ann.ask("remind me tomorrow about the 3pm meeting").await.has("\"3pm\"");
    assert_eq!(world.count("reminders").await, 0);
    ann.tap(&question, "tomorrow, 15:00").await.has("the 3pm meeting\nThursday, 14 January, 15:00");
    for (said, answer, confirmed) in [
        ("remind me tomorrow about the 3pm meeting", "2pm", "Thursday, 14 January, 14:00"),
        ("remind me at 5pm to prepare for the monday meeting", "sunday", "17 January, 17:00"),
        ("напомни в 18:00 подготовиться к завтрашней встрече", "сегодня", "13 January, 18:00"),
        ("schedule at 5pm prep for the monday meeting", "friday", "15 January, 17:00–18:00"),
        ("/addtask at 5pm prepare for the monday meeting", "friday", "15 January, 17:00"),
        ("remind me every second to breathe", "every day at 9pm", "breathe\nWednesday"),
    ] {
        let question = ann.ask(said).await.has("?").lacks("January");
        assert!(labels(&question).contains(&"Cancel"), "{said}");
        ann.ask(answer).await.has(confirmed);
    }
}
