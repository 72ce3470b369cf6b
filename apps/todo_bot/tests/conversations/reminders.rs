use chrono::TimeDelta;
use testkit::openai::Kind;

use crate::world::{Text, World, at, fake_key, labels};

#[tokio::test]
async fn a_reminder_is_confirmed_from_the_row_and_comes_once_with_no_model_call() {
    let world = World::with_model().await;
    let ann = world.ann();
    let confirmation = ann.ask("remind me on friday at 6pm to Call <Mum> about row 11").await;
    assert_eq!(
        confirmation.text,
        "I'll remind you: Call <Mum> about row 11\nFriday, 15 January, 18:00\nI assumed the time zone UTC; /tz sets yours."
    );
    ann.tap(&ann.ask("remind me tomorrow to undo this").await, "Undo")
        .await
        .has("Deleted: undo this");
    assert!(world.model.requests(Kind::Planner).is_empty());

    world.advance_to("01-15 17:59").await;
    ann.hears_nothing().await;
    world.advance_to("01-15 18:00").await;
    let due = ann.hears().await;
    assert_eq!((due.text.as_str(), due.silent), ("⏰ Call <Mum> about row 11", false));
    assert_eq!(labels(&ann.tap(&due, "Done").await.has("✅")), ["Undo"]);
    world.advance_to("01-16 18:00").await;
    ann.ask("/reminders").await.has("No reminders");
}

#[tokio::test]
async fn a_question_is_answered_by_button_or_by_words_and_swallows_nothing() {
    let world = World::plain().await;
    let boris = world.boris();
    let question = boris.ask("напомни завтра в 7 купить хлеб").await.has("Утром или вечером?");
    assert_eq!(labels(&question), ["завтра, 07:00", "завтра, 19:00", "Отмена"]);
    boris.tap(&question, "завтра, 19:00").await.has("купить хлеб\nчетверг, 14 января, 19:00");
    boris.press_data(question.message_id, &question.buttons[0].data);
    boris.hears_nothing().await;

    boris.ask("напомни позвонить маме").await.has("Когда?");
    boris.ask("в пятницу вечером").await.has("позвонить маме\nпятница, 15 января, 19:00");

    let question = boris.ask("напомни 30.02 забрать справку").await.has("не бывает");
    boris.ask("добавь задачу полить цветы").await.has("добавлена");
    boris.ask("послезавтра").await.has("Не понял");
    boris.reply(question.message_id, "послезавтра");
    boris.hears().await.has("забрать справку\nпятница, 15 января");
    assert_eq!(world.count("reminders").await, 3);
}

#[tokio::test]
async fn a_button_whose_time_has_gone_stores_nothing() {
    let world = World::plain().await;
    let question = world.ann().ask("remind me tomorrow at 7 to run").await;
    world.advance_to("01-14 08:00").await;
    world.ann().tap(&question, "tomorrow, 07:00").await.has("nothing was stored");
    assert_eq!(world.count("reminders").await, 0);
}

#[tokio::test]
async fn start_asks_for_the_zone_and_quiet_hours_skippably() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    boris.ask("/start").await.has("часовой пояс");
    let question = boris
        .ask("Екатеринбург")
        .await
        .has("Asia/Yekaterinburg")
        .has("сейчас 15:00")
        .has("не беспокоить");
    boris.tap(&question, "23:00-07:00").await.has("тихие часы — 23:00-07:00");
    boris.ask("напомни через час выйти").await.has("16:00").lacks("/tz");

    let question = ann.tap(&ann.ask("/start").await, "Skip").await;
    ann.tap(&question, "Skip").await.has("All set");
    ann.ask("/prefs").await.has("No preferences");
    for (zone, time) in [("america/new_york", "05:00"), ("+5:30", "15:30"), ("13:02", "13:00")] {
        ann.ask(&format!("/tz {zone}")).await.has(&format!("Your time is now {time}"));
    }
}

#[tokio::test]
async fn a_new_zone_moves_series_only_if_asked_and_one_offs_never() {
    let world = World::plain().await;
    let ann = world.ann();
    let coming = async || {
        world.column("SELECT to_char(next_at AT TIME ZONE 'UTC', 'DD HH24:MI') FROM reminders ORDER BY id").await
    };
    ann.ask("/tz Berlin").await;
    ann.ask("remind me every day at 8am to take pills").await.has("🔁 every day at 08:00");
    ann.ask("remind me on friday at noon to fly").await;

    let offer = ann.ask("/tz Tokyo").await.has("take pills").lacks("fly");
    ann.tap(&offer, "Keep home time").await.has("08:00 (Europe/Berlin)");
    assert_eq!(coming().await, ["14 07:00", "15 11:00"]);
    world.advance_to("01-14 07:00").await;
    ann.hears().await.has("take pills");
    ann.tap(&ann.ask("/tz New York").await, "Move them").await;
    assert_eq!(coming().await, ["15 13:00", "15 11:00"], "today's were already taken");
}

#[tokio::test]
async fn a_series_keeps_its_local_time_across_daylight_saving() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/tz Berlin").await;
    world.advance_to("03-26 12:00").await;
    ann.ask("remind me daily at 8am for 3 days to water the fern").await;
    for due in ["03-27 07:00", "03-28 06:00", "03-29 06:00"] {
        world.advance(at(due) - world.clock.now() - TimeDelta::seconds(1)).await;
        ann.hears_nothing().await;
        world.advance_to(due).await;
        ann.hears().await.has("water the fern");
    }
    world.advance_to("03-30 06:00").await;
}

#[tokio::test]
async fn reminders_are_listed_by_page_and_skipped_paused_moved_and_deleted() {
    let world = World::plain().await;
    let ann = world.ann();
    for day in 1..=9 {
        ann.ask(&format!("remind me on feb {day} about rent{day}")).await;
    }
    ann.ask("remind me every day at 11am to swim").await;
    let first_page =
        ann.ask("/reminders").await.has("(1/2)").has("• swim — today, 11:00").lacks("rent8");
    let second_page = ann.tap(&first_page, "▶").await.has("• rent9");
    let card = ann.tap(&ann.tap(&second_page, "◀").await, "swim").await;

    let skipped = ann.tap(&card, "Skip next").await.has("Skipped: Wednesday, 13 January");
    ann.press_data(card.message_id, &card.buttons[1].data);
    ann.hears().await.has("Thursday, 14 January");
    let paused = ann.tap(&skipped, "Pause").await;
    world.advance_to("01-16 12:00").await;
    let resumed = ann.tap(&paused, "Resume").await.has("Sunday, 17 January, 11:00");
    ann.tap(&resumed, "Move").await;
    ann.tap(&ann.ask("6pm").await, "All").await.has("every day at 18:00").has("Was:");
    ann.ask("delete the reminder about swimming").await.has("Deleted: swim");
    assert_eq!(world.count("reminders").await, 9);
}

#[tokio::test]
async fn a_photo_comes_back_with_its_reminder() {
    let world = World::plain().await;
    let ann = world.ann();
    let photo = ann.photo(Some("School trip form"));
    ann.hears().await;
    ann.reply(photo, "remind me about this tomorrow");
    ann.hears().await.has("School trip form\nThursday, 14 January, 09:00");
    world.advance_to("01-14 09:00").await;
    let due = ann.hears().await.has("School trip form");
    assert_eq!((due.reply_to, due.file_id.clone()), (Some(photo), Some(format!("photo-{photo}"))));
    ann.tap(&due, "Done").await.has("✅");
}

#[tokio::test]
async fn a_forward_with_a_date_gets_an_offer_counted_from_the_original() {
    let world = World::plain().await;
    let boris = world.boris();
    let forward = boris.forward("Уважаемые родители! Завтра в 18:00 собрание.", at("01-12 20:00"));
    world.advance(TimeDelta::seconds(1)).await;
    let offer = boris.hears().await.has("среда, 13 января, 18:00");
    assert_eq!(world.count("reminders").await, 0);
    boris.tap(&offer, "⏰ сегодня, 17:00").await.has("собрание");
    world.advance_to("01-13 17:00").await;
    assert_eq!(boris.hears().await.has("собрание").reply_to, Some(forward));
}

#[tokio::test]
async fn a_reminder_with_a_secret_points_at_the_original() {
    let world = World::plain().await;
    let (ann, key) = (world.ann(), fake_key());
    let request = ann.say(&format!("remind me in an hour to rotate {key}"));
    ann.hears().await.has("I masked");
    world.advance_to("01-13 11:00").await;
    assert_eq!(ann.hears().await.has("rotate [REDACTED]").reply_to, Some(request));
    assert_eq!(world.tables_holding(&key).await, [""; 0]);
}

#[tokio::test]
async fn a_question_outlives_an_answer_that_was_not_understood() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("remind me to call Bob").await;
    ann.ask("fiveish pee em").await.lacks("Bob");
    ann.ask("5pm").await.has("call Bob\nWednesday, 13 January, 17:00");
    ann.ask("Thank you!").await.has("welcome");
    ann.ask("remind me in 5 minutes").await.has("I'll remind you: Wednesday, 13 January, 10:05");
}

#[tokio::test]
async fn a_question_gives_way_to_a_conversation() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("remind me to call Bob").await;
    ann.ask("5 peeyem").await;
    ann.ask("5pm").await.has("call Bob");
    ann.ask("remind me to call Rob").await;
    ann.ask("help me plan a trip").await;
    assert_eq!(ann.ask("tomorrow").await.text, "OK");
}

#[tokio::test]
async fn a_time_typed_under_an_offer_falls_on_the_forwards_day() {
    let world = World::plain().await;
    let boris = world.boris();
    for (answer, time) in [("в 15:00", "15:00"), ("за 2 часа", "16:00")] {
        boris.forward("Собрание 20 января в 18:00.", at("01-12 20:00"));
        world.advance(TimeDelta::seconds(1)).await;
        boris.hears().await;
        boris.ask(answer).await.has(&format!("среда, 20 января, {time}"));
    }
}
