//! Courses, series and nags.

use super::deliveries;
use crate::world::{Text, World};

#[tokio::test]
async fn a_course_comes_as_many_times_as_its_confirmation_says() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("antibiotics at 8am 2pm and 8pm for 7 days")
        .await
        .has("21 in all, the last on Wednesday, 20 January, 08:00");
    let came = deliveries(&world, &ann, "antibiotics").await;
    assert_eq!((came.len(), &*came[0], &*came[20]), (21, "13 14:00", "20 08:00"));
}

#[tokio::test]
async fn a_russian_course_needs_no_word_for_its_length() {
    for (time, count, last, confirmed) in [
        (
            "в 9 утра 5 дней",
            5,
            "18 09:00",
            "всего 5 раз, последний — понедельник, 18 января, 09:00",
        ),
        ("каждые 12 часов 7 дней", 14, "20 10:00", "всего 14 раз, последний — среда, 20 января"),
        ("в 8 и 20 10 дней", 20, "23 08:00", "всего 20 раз, последний — суббота, 23 января, 08:00"),
    ] {
        let world = World::plain().await;
        let boris = world.boris();
        boris.ask(&format!("напомни антибиотик {time}")).await.has(confirmed);
        let came = deliveries(&world, &boris, "антибиотик").await;
        assert_eq!((came.len(), &*came[count - 1]), (count, last), "{time}");
    }
}

#[tokio::test]
async fn a_course_keeps_its_length_through_a_question_and_a_correction() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me to take iron for 30 days").await.has("When?");
    ann.ask("8am and 8pm").await.has("60 in all");
    ann.ask("no, at 9pm").await.has("08:00 and 21:00, 60 in all");
    let question = ann.ask("remind me at 6pm to water the neighbour's plants for 5 days").await;
    ann.tap(&question, "🔁 ×5, today, 18:00").await.has("5 in all, the last on Sunday");
}

#[tokio::test]
async fn reminders_and_events_take_the_days_and_hours_that_were_said() {
    let world = World::plain().await;
    let ann = world.ann();
    for (said, confirmed) in [
        ("remind me to run mon wed fri at 6pm", "every Monday, Wednesday and Friday at 18:00"),
        ("remind me to pay rent by the 25th each month", "every month on the 25th"),
        ("remind me tv licence due 15th every month", "every month on the 15th"),
        ("set a reminder tomorrow about dinner for 7 p.m.", "Thursday, 14 January, 19:00"),
        ("set a reminder for a monday meeting at 1 pm", "Monday, 18 January, 13:00"),
        ("remind me at 9am .5 mg", "I'll remind you: .5 mg\nThursday, 14 January, 09:00"),
        ("schedule gym mon wed fri at 6pm", "every Monday, Wednesday and Friday at 18:00"),
        ("schedule physio at 7am for 5 days", "5 in all, the last on Monday, 18 January, 07:00"),
        ("schedule dinner tomorrow for 7 p.m.", "dinner\nThursday, 14 January, 19:00–20:00"),
        ("schedule a monday meeting at 1 pm", "Monday, 18 January, 13:00–14:00"),
        ("/addtask a monday meeting at 1 pm", "Monday, 18 January, 13:00"),
        ("/addtask call Bob tomorrow for 7 p.m.", "call Bob\nThursday, 14 January, 19:00"),
        ("/addtask give at 9am .5 mg", "give .5 mg"),
        ("/addtask run mon wed fri at 6pm", "can't repeat like that"),
        ("/addtask pay rent by the 25th each month", "🔁"),
        ("/addtask antibiotics at 8am and 8pm for 7 days", "can't repeat like that"),
        ("/addtask antibiotics at 8am for 7 days", "can't repeat like that"),
    ] {
        ann.ask(said).await.has(confirmed);
    }
}

#[tokio::test]
async fn a_second_time_comes_too() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("set an alarm for 4pm and another for 5pm").await;
    assert_eq!(deliveries(&world, &ann, "Reminder").await, ["13 16:00", "13 17:00"]);
}

#[tokio::test]
async fn a_nag_keeps_its_pace_until_done() {
    let world = World::plain().await;
    let ann = world.ann();
    let question = ann.ask("remind me tomorrow at 5 to take the pill, nag every 10 minutes").await;
    ann.tap(&question, "tomorrow, 17:00").await.has("Again every 10 min").lacks("🔁");
    world.advance_to("01-14 17:00").await;
    let mut came = ann.hears().await;
    // More than the usual eight.
    for _ in 0..9 {
        world.advance(chrono::TimeDelta::minutes(10)).await;
        came = ann.hears().await.has("⏰ take the pill");
    }
    ann.tap(&came, "Done").await;
    assert_eq!(deliveries(&world, &ann, "").await, [""; 0]);
    ann.ask("/reminders").await.has("No reminders");
}

#[tokio::test]
async fn a_pace_can_be_said_in_an_answer_or_afterwards() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remind me to pay").await;
    ann.ask("5pm, nag every 20 minutes 2 times").await.has("pay").has("up to 2 times");
    assert_eq!(deliveries(&world, &ann, "pay").await, ["13 17:00", "13 17:20", "13 17:40"]);

    boris.ask("напомни в 18:00 оплатить").await;
    world.advance_to("01-13 18:00").await;
    boris.hears().await;
    boris.ask("повторяй каждые 5 минут, пока не сделаю").await.has("каждые 5 мин");
    world.advance_to("01-13 18:05").await;
    boris.hears().await.has("⏰ оплатить");
    assert_eq!(world.count("reminders").await, 2);
}
