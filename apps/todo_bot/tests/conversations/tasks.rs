use crate::world::{Text, World};

#[tokio::test]
async fn tasks_are_added_listed_changed_and_finished() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask pay rent by friday !high #home")
        .await
        .has("Task 1 added: pay rent\nFriday, 15 January\nHigh priority\n#home");
    ann.ask("add task call the plumber today").await;
    ann.ask("/addtask").await.has("What is the task?");
    ann.ask("buy milk").await.has("Task 3 added: buy milk");

    let list = ann
        .ask("my tasks")
        .await
        .has("2. call the plumber — today\n1. ❗pay rent — Fri, 15 January #home\n3. buy milk");
    ann.ask("/today").await.has("plumber").lacks("rent");
    ann.ask("/week").await.has("plumber").has("rent");
    let ticked = ann.tap(&list, "✓ buy milk").await.has("✅ buy milk").lacks("3. buy milk");
    ann.tap(&ticked, "Undo").await;

    ann.ask("/edit 3 buy oat milk tomorrow !low")
        .await
        .has("buy oat milk\nThursday, 14 January\nLow priority\nWas: buy milk");
    ann.ask("done: call the plumber").await.has("✅");
    ann.ask("/done rent").await.has("✅ pay rent");
    world.boris().ask("/delete 3").await.has("Такой записи нет");
    ann.ask("/delete 3").await.has("Deleted");
    ann.ask("/list").await.has("No open tasks");
    ann.ask("/find #home").await.has("✅ ❗pay rent");
}

#[tokio::test]
async fn ideas_posts_and_the_journal_work_with_no_notion() {
    let world = World::plain().await;
    let boris = world.boris();
    boris
        .ask("идея: завести пчёл проект:Дача")
        .await
        .has("Идея 1 добавлена: завести пчёл\nПроект: Дача");
    boris.ask("/post Итоги года завтра платформа:Telegram").await.has("четверг, 14 января");
    boris
        .ask("запиши в дневник: хороший день настроение:5")
        .await
        .has("среда, 13 января\nНастроение: 5");
    boris.ask("/ideas").await.has("пчёл").lacks("Итоги");
    boris.ask("/journal").await.has("хороший день");
    boris.ask("/find ПЧЕЛЫ").await.has("завести пчёл");
    boris.ask("/done 1").await.has("✅");

    world.advance_to("01-13 20:00").await;
    boris.hears().await.has("Завтра\n2. Итоги года");
    world.advance_to("01-14 09:00").await;
    boris.hears().await.has("Сегодня\n2. Итоги года");
}

#[tokio::test]
async fn the_digest_and_the_notices_come_in_the_persons_zone() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/tz Moscow").await;
    ann.ask("/addtask post the letter on friday").await;
    ann.ask("/addtask dentist on friday at 3pm").await;
    world.advance_to("01-14 06:00").await;
    ann.hears_nothing().await;

    world.advance_to("01-14 17:00").await;
    assert!(!ann.hears().await.has("Tomorrow\n1. post the letter").lacks("dentist").silent);
    world.advance_to("01-15 06:00").await;
    assert!(ann.hears().await.has("dentist — today, 15:00").has("post the letter").silent);
    world.advance_to("01-15 11:00").await;
    ann.hears().await.has("Coming up\n2. dentist");
    world.advance_to("01-15 12:00").await;
    ann.tap(&ann.hears().await.has("⏰ dentist"), "Done").await;

    ann.ask("/set daily_digest_silent no").await;
    ann.ask("/set daily_digest_at 7:30").await;
    world.advance_to("01-16 04:30").await;
    assert!(!ann.hears().await.has("Overdue\n1. post the letter").lacks("dentist").silent);
}

#[tokio::test]
async fn the_switch_silences_task_notices_but_not_reminders() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask dentist tomorrow at 3pm").await;
    ann.ask("remind me tomorrow at 4pm to floss").await;
    ann.ask("/reminders_off").await.has("are off");
    for time in ["01-14 09:00", "01-14 14:00", "01-14 15:00", "01-14 16:00"] {
        world.advance_to(time).await;
    }
    ann.hears().await.has("floss");
    ann.ask("/reminders_on").await.has("are on");
    world.advance_to("01-15 09:00").await;
    ann.hears().await.has("Overdue");
}

#[tokio::test]
async fn a_task_that_is_due_can_be_explained_moved_and_deleted() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("/addtask сдать отчёт в 10:30").await;
    world.advance_to("01-13 10:30").await;
    boris.hears().await.has("⏰ сдать отчёт");
    boris.ask("перенеси на 11:00").await.has("Изменено: сдать отчёт\nсреда, 13 января, 11:00");
    boris.ask("/why отчёт").await.has("10:30:00 — доставлено");
    world.advance_to("01-13 11:00").await;
    boris.hears().await.has("⏰ сдать отчёт");
    boris.ask("отмени").await.has("Удалено");
}

#[tokio::test]
async fn a_new_day_keeps_a_tasks_time_and_invents_none() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask dentist tomorrow at 3pm").await;
    let card = ann.ask("/edit 1 friday").await.has("Friday, 15 January, 15:00");
    ann.tap(&card, "Date").await;
    ann.ask("saturday").await.has("Saturday, 16 January, 15:00");

    ann.ask("/addtask pay rent tomorrow").await;
    ann.ask("a day later").await.has("pay rent\nFriday, 15 January\n");
    ann.ask("an hour later").await.has("When?").lacks(":59");
    ann.ask("4pm").await.has("Friday, 15 January, 16:00");
}

#[tokio::test]
async fn a_date_that_a_task_cannot_take_is_pointed_out() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/addtask prepare for Monday meeting").await.has("added: prepare for Monday meeting");
    ann.ask("/addtask gym every monday").await.has("🔁 every Monday");
    ann.ask("/addtask pay rent on february 30").await.has("no such date");
    ann.ask("move it to Friday").await.has("Friday, 15 January");
}
