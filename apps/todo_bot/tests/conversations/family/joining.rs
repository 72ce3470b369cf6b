use people::Audience;
use testkit::eventually;

use super::{agree, code, couple, marry};
use crate::world::{Text, World, labels};

#[tokio::test]
async fn joining_takes_both_and_each_chooses_what_to_share() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/remember our cat is called Mabel").await.has("family memory");
    ann.ask("/remember our dog is called Rex").await;
    ann.ask("/remember I have migraines").await;
    boris.ask("Сын спит с 13 до 15").await;
    boris.ask("купи соль").await;

    let invitation = ann.ask("/family").await.has("family_7");
    let start = format!("/start {}", code(&invitation));
    ann.ask(&start).await.has("used, out of date, or not for you");
    let question = boris.ask(&start).await.has("Ann").has("Сын спит").has("соль").lacks("Mabel");
    ann.hears_nothing().await;
    boris.tap(&question, "Согласиться, оставить всё личным").await.has("Ждём ответа: Ann");
    let question = ann.hears().await.has("Борис asks").has("Mabel").lacks("migraines").lacks("Сын");
    boris.ask("/memory").await.lacks("Mabel");
    boris.ask("/family").await.has("family_8");

    let question = ann.tap(&question, "🔒 our dog is called Rex").await.lacks("Rex");
    ann.tap(&question, "Agree and share").await.has("one family: Ann, Борис");
    boris.hears().await.has("Ann, Борис");
    boris.ask("/memory").await.has("👪 our cat").has("со слов: Ann").has("Сын спит").lacks("Rex");
    boris.ask("/search Mabel").await.has("our cat");
    boris.ask("/list").await.has("купить соль");
    ann.ask("/memory").await.has("Rex").lacks("Сын");
    boris.ask("/family").await.has("family_7_8");
    assert_eq!(world.count("spaces WHERE kind = 'family'").await, 1);
    assert_eq!(world.tables_holding(code(&invitation)).await, [""; 0]);
}

#[tokio::test]
async fn a_refusal_changes_nothing_and_a_third_adult_needs_everyone() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let vera = world.person(5, "Vera", "en");
    let by_guest = boris.ask("/family").await;
    vera.ask(&format!("/start {}", code(&by_guest))).await.has("private assistant");

    for consents in [false, true] {
        let invitation = ann.ask("/family").await;
        let question = vera.ask(&format!("look: {}", invitation.text)).await.has("Ann, Борис");
        // The owner's link has also let her in.
        ann.hears_all().await;
        agree(&vera, &question).await;
        agree(&ann, &ann.hears().await).await.has("waiting for: Борис");
        let question = boris.hears().await;
        boris.tap(&question, if consents { "Согласиться" } else { "Нет" }).await;
        ann.hears().await;
        vera.hears().await.has(if consents { "Vera, Ann, Борис" } else { "not joining" });
    }
    assert_eq!(world.count("family_requests").await, 0);
}

#[tokio::test]
async fn a_leaver_keeps_their_own_and_a_copy_and_sees_nothing_later() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/remember our cat is called Mabel").await;
    boris.ask("запомни, у нас домофон 41").await;
    boris.ask("запомни, я люблю сыр").await;
    ann.ask("Сын спит с 13 до 15").await;
    boris.ask("Сын спит с 13 до 15").await;
    boris.ask("запиши нам ужин в субботу в 19:00").await.has("Семейное");
    world.advance(super::NEWS_WAIT).await;
    ann.hears().await.has("ужин");
    let anns = ann.ask("/memory").await;

    let sure = boris.ask("/family выйти").await;
    boris.tap(&sure, "Выйти из семьи").await.has("Вы вышли");
    ann.hears().await.has("Борис has left");
    ann.ask("/remember our new car is green").await;

    boris
        .ask("/memory")
        .await
        .has("домофон")
        .has("сыр")
        .has("Сын спит")
        .lacks("Mabel")
        .lacks("green");
    boris.ask("/search Mabel cat green домофон").await.has("домофон").lacks("called").lacks("car");
    boris.ask("/events").await.has("ужин");
    ann.ask("/memory").await.has("домофон").has("Mabel").lacks("сыр");
    let message = boris.ask("/stats").await.has("действий: 100%");
    let mabel = labels(&anns).iter().position(|label| *label == "⋯ 3").unwrap();
    boris.press_data(message.message_id, &anns.buttons[mabel].data);
    boris.hears_nothing().await;

    marry(&ann, &boris).await;
    assert_eq!(ann.ask("/memory").await.text.matches("домофон").count(), 1);
    assert_eq!(world.count("events").await, 1);
}

#[tokio::test]
async fn someone_who_is_removed_leaves_the_family_too() {
    let world = World::plain().await;
    let (ann, _) = couple(&world).await;
    let people = ann.ask("/people").await;
    ann.press(people.message_id, "Remove Борис");
    assert_eq!(ann.hears_all().await.len(), 2);
    ann.ask("/family").await.has("family_7\n");
}

#[tokio::test]
async fn someone_taken_out_of_the_settings_leaves_the_family_unless_all_are() {
    let mut world = World::plain().await;
    couple(&world).await.1.ask("запомни, у нас домофон 41").await;
    world.set("TG_ADMIN_CHAT_IDS", "").set("TG_ALLOWED_USER_IDS", "").start().await;
    assert_eq!(world.count("spaces WHERE kind = 'family'").await, 1);

    world.set("TG_ADMIN_CHAT_IDS", 7).start().await;
    world.ann().hears().await.has("Борис has left");
    world.ann().ask("/remember our cat is called Mabel").await;
    world.set("TG_ALLOWED_USER_IDS", 8).start().await;
    world.boris().ask("/memory").await.has("домофон").lacks("Mabel");
}

#[tokio::test]
async fn a_consent_covers_only_what_its_question_showed() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    boris.ask("Сын спит с 13 до 15").await;
    let invitation = ann.ask("/family").await;
    let question = boris.ask(&format!("/start {}", code(&invitation))).await;
    boris.ask("купи соль").await;
    // A later question shows more, but it is the first that he answers.
    boris.ask("/family").await.has("соль");
    agree(&boris, &question).await;
    boris.ask("запиши нам ужин в субботу в 19:00").await.has("Семейное");
    boris.ask("запомни, у дочки аллергия на орехи").await.has("семейн");

    let question = ann.hears().await;
    ann.ask("/remember our cat is called Mabel").await.has("family memory");
    agree(&ann, &question).await.has("stays personal (1)");
    boris.hears().await.has("осталось личным (3)");
    ann.ask("/memory").await.has("Сын спит").has("Mabel").lacks("орехи");
    ann.ask("/events").await.lacks("ужин");
    ann.ask("/shopping").await.lacks("соль");
    boris.ask("/memory").await.has("орехи").lacks("Mabel");
    boris.ask("/events").await.has("ужин");
    boris.ask("/list").await.has("соль");
}

#[tokio::test]
async fn a_failed_look_up_is_retried_and_never_answered_from_other_memory() {
    let world = World::with_model().await;
    let (ann, _) = couple(&world).await;
    ann.ask("/remember our cat is called Mabel").await;
    world.execute("ALTER FUNCTION locked_audience RENAME TO broken").await;
    ann.say("what is the cat called?");
    ann.hears_nothing().await;
    assert_eq!(world.model.all_text(), "");
    world.execute("ALTER FUNCTION broken RENAME TO locked_audience").await;
    world.advance(chrono::TimeDelta::seconds(30)).await;
    ann.hears().await;
    world.last_prompt().has("Mabel");
}

#[tokio::test]
async fn both_sides_of_a_request_take_the_two_locks_in_one_order() {
    let mut world = World::plain().await;
    let invitation = world.ann().ask("/family").await;
    world.boris().ask(&format!("/start {}", code(&invitation))).await;
    world.stop().await;
    let mut first = world.db.begin().await.unwrap();
    let mut sides = Audience::everyone(&mut first).await.unwrap();
    sides.sort_by_key(|side| side.family().unwrap().0);
    let [lower, higher] = [0, 1].map(|side| sides[side].space());

    // The one is halfway through its locks when the other starts.
    Audience::lock(&mut first, lower).await.unwrap();
    let mut second = world.db.begin().await.unwrap();
    let finish_first = async {
        let waiting =
            "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("the second to wait", async || (world.count(waiting).await == 1).then_some(()))
            .await;
        Audience::lock(&mut first, higher).await.unwrap();
        first.commit().await.unwrap();
    };
    let (locked, ()) =
        tokio::join!(Audience::lock_with_requests(&mut second, higher), finish_first);
    locked.unwrap();
}

#[tokio::test]
async fn a_leaver_takes_no_entry_that_an_earlier_leaver_left_behind() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("buy rice").await;
    boris.ask("купи соль").await;
    world
        .execute("INSERT INTO spaces (id, kind) OVERRIDING SYSTEM VALUE VALUES (999, 'person')")
        .await;
    world.execute("INSERT INTO persons (space_id, family_id, user_id, access, is_owner, created_at) VALUES (999, 999, 5, 'invitation', false, now())").await;
    world.execute("UPDATE shopping_items SET author_id = 999 WHERE name = 'rice'").await;
    agree(&boris, &boris.ask("/family leave").await).await;
    boris.ask("/shopping").await.has("соль").lacks("rice");
    ann.hears_all().await;
}
