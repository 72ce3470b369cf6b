//! Things as people say them, with no model.

use chrono::TimeDelta;

use crate::{
    family::{NEWS_WAIT, marry},
    world::{Person, Text, World},
};

/// Says each line, and looks for its part in the last message that comes of it.
async fn play(person: &Person<'_>, lines: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (said, part) in lines {
        person.say(said);
        let answer = person.hears_all().await.pop().unwrap().text;
        if !answer.contains(part) {
            wrong.push(format!("{said:?}: no {part:?} in {answer:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_change_to_an_event_can_be_taken_back() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("I work from 9 to 6").await;
    ann.ask("schedule dentist tomorrow at 7pm").await;
    let clash = ann.ask("move my dentist appointment to 11am").await.has("Keep it there anyway");
    ann.tap(&clash, "Cancel").await.has("Restored: dentist").has("19:00–20:00");
    let lines = [
        ("move the dentist to 11am", "anyway"),
        ("cancel", "19:00–20:00"),
        ("cancel the dentist appointment", "Deleted"),
        ("undo", "Restored: dentist"),
        ("schedule swimming every Saturday at 9am", "🔁"),
        ("cancel swimming this Saturday", "except 16 January"),
        ("undo", "Saturday, 16 January, 09:00"),
        ("move swimming to 10am this saturday", "Saturday, 16 January, 10:00"),
        ("undo", "every Saturday at 09:00"),
        ("what's on saturday?", "swimming"),
        ("what do I have on Thursday", "dentist"),
        ("/tomorrow", "dentist"),
        ("завтра", "dentist"),
        ("что в субботу?", "swimming"),
        ("какие планы на субботу", "swimming"),
        ("какие планы на неделю", "dentist"),
        ("what is love", "nothing on that"),
        ("/event party Jan 24", "At what time?"),
        ("from 9am to 6pm", "24 January, 09:00–18:00"),
        ("запиши стоматолога завтра в 21:00", "21:00"),
        ("отмени запись к стоматологу", "Deleted"),
    ];
    play(&ann, &lines).await;
}

#[tokio::test]
async fn a_reminder_is_found_past_small_talk_and_by_name() {
    let world = World::plain().await;
    let ann = world.ann();
    let lines = [
        ("remind me tomorrow at 5pm to pay rent", "17:00"),
        ("thanks", "welcome"),
        ("no, at 6", "18:00"),
        ("at 11am", "11:00"),
        ("в 10", "10:00"),
        ("blorp", "not kept this"),
        ("cancel that", "Which one"),
        ("delete a reminder", "Which one"),
        ("move the rent reminder to 9pm", "21:00"),
        ("cancel the rent reminder", "Deleted"),
        ("undo", "Restored"),
        ("stop reminding me about the rent", "Deleted"),
        ("каждый день в 7:30 напоминай про витамины", "07:30"),
        ("перенеси витамины на 8", "Which shall I move?"),
        ("все", "08:00"),
        ("верни", "every day at 07:30"),
        ("add task mend the gate", "Task 1"),
        ("done 1", "✅"),
        ("remind me in 5 minutes to stretch", "stretch"),
    ];
    play(&ann, &lines).await;
    world.advance(TimeDelta::minutes(5)).await;
    ann.hears().await.has("stretch");
    let lines = [
        ("ok", "didn't catch"),
        ("snooze 30", "10:35"),
        ("give me 10 more minutes", "10:45"),
        ("not now", "11:05"),
        ("/today", "stretch"),
    ];
    play(&ann, &lines).await;
    world.advance(TimeDelta::hours(1)).await;
    ann.hears().await.has("stretch");
    play(&ann, &[("ok done", "✅ stretch")]).await;
}

#[tokio::test]
async fn a_partner_gets_errands_and_news_of_events() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    let lines = [
        ("remind husband at 6pm to get the parcel", "Борис"),
        ("ask my husband to call the school tomorrow at 10am", "Борис"),
        ("ask my husband about the school", "not kept this"),
    ];
    play(&ann, &lines).await;
    let lines = [
        ("напомни завтра жене в 18:00 забрать посылку", "(Ann): забрать посылку"),
        ("попроси жену завтра в 10 утра позвонить в школу", "(Ann): позвонить в школу"),
        ("напомни мне завтра в 9 утра жене позвонить", "Напомню: "),
    ];
    play(&boris, &lines).await;

    ann.ask("schedule family dinner tomorrow at 7pm").await;
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("Новое событие (Ann)");
    let deleted = boris.ask("отмени dinner").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("Борис deleted an event: family dinner");
    let restored = boris.tap(&deleted, "Вернуть").await;
    world.advance(NEWS_WAIT).await;
    ann.hears().await.has("family dinner");
    boris.tap(&restored, &restored.buttons.last().unwrap().label).await.has("Семейное событие");
}

#[tokio::test]
async fn shopping_is_told_from_talk() {
    let world = World::plain().await;
    let lines = [
        ("we need bananas, apples and dish soap", "▫️ dish soap"),
        ("и масло", "покупок: масло"),
        ("и как дела", "Здравствуйте"),
        ("we need to talk", "не сохранил"),
        ("закончился урок", "не сохранил"),
        ("закончился кофе", "покупок: кофе"),
        ("добавь в список гречку", "покупок: гречка"),
        ("а ещё купи сметану", "покупок: сметана"),
        ("купила сметаны", "Куплено: сметана"),
        ("и чай", "не сохранил"),
        ("вычеркни кофе", "Куплено: кофе"),
        ("remove apples from the list", "Удалено: apples"),
        ("убери масло из списка", "Удалено: масло"),
        ("очисти список покупок", "Удалить всё это"),
        ("да", "Удалено"),
        ("верни", "кофе, гречка, сметана"),
    ];
    play(&world.boris(), &lines).await;
}

#[tokio::test]
async fn a_city_a_denial_and_a_yes_are_understood() {
    let world = World::plain().await;
    let lines = [
        ("/tz", "zone"),
        ("im in berlin", "Europe/Berlin"),
        ("/tz мы в Москве", "Europe/Moscow"),
        ("remember Misha is allergic to nuts", "nuts"),
        ("remember Misha is not allergic to nuts", "No longer"),
        ("what do you remember about Misha", "not allergic"),
        ("forget Misha", "Forget all this?"),
        ("yes", "button"),
    ];
    play(&world.ann(), &lines).await;
}

#[tokio::test]
async fn a_stored_thing_is_changed_in_whatever_words_and_talk_changes_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    for request in [
        "schedule book club on Thursday at 8pm",
        "schedule dentist on Friday at 2pm",
        "remind me today at 11am to email the landlord",
        "напомни сегодня в 14:00 оплатить садик",
        "/addtask do the tax return",
        "/shopping rice, onions",
        "/remember the gate code is 4512",
    ] {
        ann.ask(request).await;
    }
    let lines = [
        ("maybe book club is off", "not kept this"),
        ("the dentist insurance is cancelled", "not kept this"),
        ("tax return is not done yet", "not kept this"),
        ("the landlord emailed", "not kept this"),
        ("book club is off take it out", "Deleted: book club"),
        ("dentist moved to monday same time", "Monday, 18 January, 14:00"),
        ("стоматолог не в 14 а в 15", "not kept this"),
        ("push the landlord thing back an hour", "12:00"),
        ("садик оплатила уже", "Deleted: оплатить садик"),
        ("tax return needs to be due 31 jan", "31 January"),
        ("take rice off we have loads", "Deleted: rice"),
        ("gate code changed to 7730 update it", "the gate code is 7730"),
    ];
    play(&ann, &lines).await;
}

#[tokio::test]
async fn with_no_model_there_is_no_dead_end() {
    let world = World::plain().await;
    let ann = world.ann();
    let offer = ann.ask("the spare key is with the neighbours").await;
    ann.choose(&offer, "Remember it").await.has("Saved");
    ann.ask("who has the spare key?").await.has("with the neighbours");
    ann.ask("where is the stopcock?").await.has("I have nothing on that");

    let note = ann.ask("pottery for Tom Thursday 4pm").await.has("I'll remind you");
    ann.choose(&note, "Make it an event").await.has("16:00–17:00");
    assert_eq!(world.count("reminders").await, 0);

    let question = ann.ask("remind me to call Bob").await;
    ann.ask("5pm").await.has("17:00");
    assert!(ann.message(question.message_id).unwrap().buttons.is_empty());
    ann.ask("set an alarm for 7am tomorrow").await;
    ann.ask("do I have an alarm set for tomorrow").await.has("07:00");
    ann.ask("delete all my reminders").await.has("Delete these (2)?").has("call Bob");
    assert_eq!(world.count("reminders").await, 2);
    let deleted = ann.ask("yes").await;
    assert_eq!(world.count("reminders").await, 0);
    ann.choose(&deleted, "Undo").await;
    assert_eq!(world.count("reminders").await, 2);

    ann.forward("Dates for your diary:\nSchool trip on 20 January\nConcert on 3 February at 6pm\nBook fair on 10 February", world.clock.now());
    world.advance(TimeDelta::seconds(5)).await;
    let dates = ann.choose(&ann.hears().await, "Concert").await.has("▫️ Concert");
    ann.choose(&dates, "Add the ticked (2)")
        .await
        .has("School trip")
        .has("Book fair")
        .lacks("Concert");
}

#[tokio::test]
async fn a_correction_changes_only_the_words_of_an_entry_that_it_denies() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.tell("buy orange juice and 6 eggs").await;
    ann.tell("not orange juice, apple juice").await.has("apple juice");
    ann.tell("not 6 eggs, 12").await.has("12 eggs");
    ann.tell("did I buy eggs?").await.has("12 eggs").lacks("orange");
    boris.tell("купи 2 кг яблок и 2 батона").await;
    // Two entries have that number.
    boris.tell("не 2 а 3").await.has("не сохранил");
    boris.tell("яблок не 2 кг а 3").await.has("3 кг яблок");
    assert_eq!(world.count("shopping_items").await, 4);
}

#[tokio::test]
async fn nothing_in_a_message_with_several_requests_is_lost() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.tell("tomorrow dentist at 10am, piano at 3pm").await;
    assert_eq!(world.count("events").await, 2);
    ann.tell("don't cancel the dentist").await.has("dentist — Thursday");
    ann.tell("dentist moved to friday and piano is cancelled and buy milk")
        .await
        .has("Friday, 15 January, 10:00")
        .has("Deleted: piano")
        .has("milk");

    let offer = ann.tell("book MOT and pay the window cleaner").await;
    ann.choose(&offer, "task").await.has("added: book MOT").has("added: pay the window cleaner");
    ann.tell("buy bread and set an alarm for 7").await.has("❓ Reminder\nMorning or evening?");
    ann.tell("not 7, 8pm").await.has("20:00");
}
