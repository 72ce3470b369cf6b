use chrono::TimeDelta;

use super::{NEWS_WAIT, couple};
use crate::world::{Text, World, labels};

#[tokio::test]
async fn a_partner_is_reminded_on_their_own_clock_and_the_asker_hears_back() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("/tz Москва").await;
    ann.ask("/tz London").await;
    ann.ask("Remind Boris at 5pm to pick up the parcel")
        .await
        .has("I'll remind Борис")
        .has("14:00")
        .has("17:00 (Europe/Moscow)");
    // As Борис's renaming leaves it.
    world.execute("UPDATE reminders SET subject = subject || ' and her ring'").await;
    ann.ask("no, at 6pm").await.has("15:00").has("18:00 (Europe/Moscow)").lacks("ring");
    ann.ask("/reminders").await.has("parcel").lacks("ring");
    boris.hears_nothing().await;

    world.advance_to("01-13 15:00").await;
    let due = boris.hears().await.has("pick up the parcel").has("Просит Ann");
    ann.hears_nothing().await;
    boris.tap(&due, "Готово").await;
    ann.hears().await.has("pick up the parcel — done by Борис");
}

#[tokio::test]
async fn only_a_plain_request_reaches_the_partner_and_the_asker_can_undo_it() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    for own in [
        "напомни Анне позвонить через час",
        "напомни жене купить подарок через час",
        "напомни мне через час про Анну",
        "напомни жене через час купить цветы",
        "напомни всем сотрудникам через час про отчёт",
    ] {
        boris.ask(own).await.lacks("Напомню (");
    }
    let asked = boris.ask("напомни жене через час выключить духовку").await.has("Напомню (Ann)");
    let listed = ann.ask("/reminders").await.has("духовку").lacks("подарок");
    ann.press_data(listed.message_id, &asked.buttons[0].data);
    ann.hears().await.lacks("духовку");
    let own = boris.ask("/reminders").await.has("Ann: выключить духовку");
    boris.tap(&own, "🗑 Ann: выключить духовку").await.has("Удалено");
    ann.ask("/reminders").await.lacks("духовку");
}

#[tokio::test]
async fn the_first_done_clears_a_family_reminder_for_all() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("remind us every day at 11am to feed the cat until I do it").await.has("Ann, Борис");
    world.advance_to("01-13 11:00").await;
    let (hers, his) =
        (ann.hears().await.has("whole family"), boris.hears().await.has("всей семьи"));
    boris.tap(&his, "Готово").await;
    let cleared = ann.hears().await.has("done by Борис");
    assert_eq!(
        (cleared.message_id, cleared.edited, cleared.buttons.len()),
        (hers.message_id, true, 0)
    );
    world.advance(TimeDelta::hours(2)).await;
    ann.hears_nothing().await;
    world.advance_to("01-14 11:00").await;
    ann.hears().await.has("feed the cat");
    boris.hears().await;
}

#[tokio::test]
async fn the_shopping_list_is_one_message_edited_in_place_for_both() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let his = boris.ask("купи молоко, яйца и хлеб").await.has("Список покупок");
    world.advance(NEWS_WAIT).await;
    let hers = ann.hears().await.has("Shopping list");
    assert_eq!(labels(&hers), ["▫️ молоко", "▫️ яйца", "▫️ хлеб"]);

    boris.say("купил молока");
    let [list, said] = boris.hears_all().await.try_into().unwrap();
    assert_eq!(list.has("✅ молоко").message_id, his.message_id);
    said.has("Куплено: молоко");
    assert_eq!(ann.hears().await.has("✅ молоко").message_id, hers.message_id);

    ann.tap(&hers, "▫️ яйца").await.has("✅ яйца");
    assert_eq!(boris.hears().await.has("✅ яйца").message_id, his.message_id);
    ann.ask("buy Хлеб").await.has("already");
    ann.tap(&hers, "▫️ хлеб").await.has("All bought");
    boris.hears().await;

    let next = ann.ask("add tea to the shopping list").await.has("▫️ tea").lacks("хлеб");
    world.advance(NEWS_WAIT).await;
    assert!(!next.edited && !boris.hears().await.edited);
}

#[tokio::test]
async fn presents_and_dated_purchases_stay_off_the_list() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("купи подарок жене").await.has("Похоже на подарок");
    boris.ask("купи цветы Анне").await.has("Похоже на подарок");
    boris.ask("купить билеты завтра").await.has("билеты");
    boris.ask("купил слона").await.has("не сохранил");
    ann.ask("/shopping").await.has("empty");
    boris.ask("/list").await.has("купить подарок жене");
}

#[tokio::test]
async fn talk_about_buying_leaves_the_list_alone() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("купи печенье, яйца, tea, а то дети просят").await.lacks("просят");
    for talk in [
        "Buy or rent, what do you think",
        "we are out of time",
        "I got tea all over my laptop",
        "я купила бы печенье",
    ] {
        boris.ask(talk).await.lacks("🛒 Список").lacks("Добавил").lacks("Куплено");
    }
    for (request, name) in [("добавь масло в список", "масло"), ("buy everything", "everything")]
    {
        boris.say(request);
        let added = boris.hears_all().await.pop().unwrap();
        boris.press(added.message_id, "Отменить");
        boris.hears_all().await.remove(0).has("печенье").lacks(name);
    }
    boris.say("купил десяток яиц и пиво");
    boris.hears_all().await.pop().unwrap().has("Куплено: яйца").has("Нет в списке: пиво");
    boris.say("купил всё, кроме tea");
    boris.hears_all().await.pop().unwrap().has("Куплено: печенье");
}
