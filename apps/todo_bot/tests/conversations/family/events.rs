use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{NEWS_WAIT, couple};
use crate::world::{Text, World, labels};

#[tokio::test]
async fn an_event_in_working_hours_asks_and_offers_the_nearest_slots() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("I work from 9 to 18").await;
    ann.ask("remind me tomorrow at 10am to call Bob").await.lacks("You work");
    ann.ask("schedule a run on Saturday at 10am")
        .await
        .has("Personal event: run")
        .lacks("You work");

    let asked = ann
        .ask("schedule dentist tomorrow at 10am")
        .await
        .has("You work 9:00–18:00. Create it anyway, or move it?");
    assert_eq!(labels(&asked), ["Create", "tomorrow, 08:00", "tomorrow, 18:00", "Cancel"]);
    ann.ask("/week").await.has("10:00–11:00 dentist");
    ann.tap(&asked, "tomorrow, 18:00").await.has("18:00–19:00").lacks("anyway");
    let asked = ann
        .ask("schedule yoga tomorrow from 6:30 to 8pm")
        .await
        .has("18:30–20:00")
        .has("It overlaps \"dentist\", 18:00–19:00.");
    ann.tap(&asked, "Create").await.has("yoga").lacks("anyway");
}

#[tokio::test]
async fn the_familys_nap_counts_across_zones_and_a_partner_is_only_busy() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("/tz Москва").await;
    ann.ask("/tz London").await;
    boris.ask("Сын спит с 13 до 15").await;
    boris.ask("Я работаю с 16 до 20").await;
    boris
        .ask("запиши стоматолога завтра в 14:00")
        .await
        .has("«Сын спит с 13 до 15»")
        .has("создать или перенести?");
    boris
        .ask("запиши меня к психологу завтра в 21:00 на полчаса")
        .await
        .has("Личное событие: к психологу");

    ann.ask("schedule haircut tomorrow at 10am").await.has("Сын спит").has("(10:00–12:00)");
    ann.ask("schedule family lunch tomorrow at 2pm").await.has("Family event").lacks("anyway");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("Новое событие (Ann): family lunch").has("17:00–18:00");
    ann.ask("schedule cinema tomorrow at 6pm")
        .await
        .has("Борис is busy 18:00–18:30.")
        .lacks("психолог");
    boris.ask("/week").await.has("👪 17:00–18:00 family lunch").lacks("cinema");

    ann.ask("When are we both free tomorrow?")
        .await
        .has(": 8:00–10:00, 12:00–14:00, 15:00–18:00\n");
    boris.ask("Когда мы оба свободны в субботу?").await.has("11:00–13:00, 15:00–22:00");
    boris.ask("мы свободны в следующую субботу?").await.has("23 января");
    for talk in [
        "When is my free trial ending?",
        "are we out of gluten free bread?",
        "schedule is packed tomorrow",
    ] {
        ann.ask(talk).await.lacks("free:").lacks("calendar");
    }
}

#[tokio::test]
async fn events_repeat_and_come_in_the_digest_and_an_hour_ahead() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris
        .ask("запланируй бассейн с детьми каждый четверг в 17:00")
        .await
        .has("Семейное событие: бассейн с детьми")
        .has("🔁");
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис added an event");
    boris.ask("нет, в 18").await.has("18:00–19:00");
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис moved an event").has("18:00–19:00");
    world.advance_to("01-14 09:00").await;
    ann.hears().await.has("бассейн с детьми — today, 18:00–19:00");
    boris.hears().await.has("бассейн с детьми — сегодня, 18:00–19:00");
    world.advance_to("01-14 17:00").await;
    ann.hears().await.has("📅 бассейн");
    boris.hears().await;
    world.advance(TimeDelta::minutes(30)).await;
    ann.ask("/today").await.has("бассейн");

    let asked = ann.ask("schedule choir every Thursday at 6pm").await.has("overlaps");
    ann.tap(&asked, "today, 19:00").await.has("19:00–20:00").has("🔁");
    ann.tap(&ann.ask("cancel that").await, "All").await.has("Deleted: choir");
}

#[tokio::test]
async fn a_day_without_a_time_is_asked_about_and_other_requests_are_left_alone() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("запиши стоматолога на пятницу").await.has("Во сколько?");
    boris.ask("в 16:30").await.has("стоматолог").has("15 января, 16:30–17:30");
    boris.ask("запиши задачу купить лампу завтра").await.lacks("событие");
    boris.ask("запиши мой номер").await.has("не сохранил");
    boris
        .ask("Запиши стрижку на 20 января на 11:30 на полтора часа")
        .await
        .has("стрижка\nсреда, 20 января, 11:30–13:00");
    assert_eq!(world.count("events").await, 2);
}

#[tokio::test]
async fn the_planner_adds_an_event_and_code_finds_the_clash() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("I work from 9 to 6").await;
    assert_eq!(world.model.all_text(), "");
    let event = json!({"kind": "event", "title": "vet", "when": "2027-01-14T11:00", "minutes": 30});
    world.model.script(Kind::Planner, Reply::call("add", event));
    ann.ask("the vet can see us tomorrow at 11")
        .await
        .has("11:00–11:30")
        .has("You work 9:00–18:00.");
    world.model.script(
        Kind::Planner,
        Reply::call("agenda", json!({"only": "free_time", "period": "2027-01-14"})),
    );
    ann.ask("any gaps then?").await;
    world.last_prompt().has("8:00–9:00, 18:00–22:00");
}

#[tokio::test]
async fn routines_follow_a_first_zone_and_events_are_changed_by_name() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("Я работаю с 9 до 18, сын спит с 13 до 15").await.has("личную").has("семейную");
    boris.ask("Сын спит с 21 до 7").await.lacks("Больше не так");
    boris.ask("/tz Владивосток").await;
    boris
        .ask("запиши стоматолога завтра в 14:00")
        .await
        .has("Вы работаете 9:00–18:00.")
        .has("(13:00–15:00)");
    boris.ask("/list").await;
    boris.ask("перенеси стоматолога на 19:00").await.has("19:00–20:00").lacks("перенести?");
    boris.ask("/list").await;
    boris.ask("отмени стоматолога").await.has("Удалено");
}
