use chrono::TimeDelta;
use people::{ChatId, admission, invitations};

use crate::world::{Text, World};

fn code_in(text: &str) -> String {
    text.rsplit_once("?start=").unwrap().1.trim().to_owned()
}

#[tokio::test]
async fn a_stranger_gets_one_refusal_and_leaves_no_trace() {
    let world = World::with_model().await;
    let stranger = world.person(99_887_766, "Zelda", "ru");
    stranger.say("remind me in 5 minutes about quokka");
    stranger.next_event().await.has("закрытый").has("99887766");
    stranger.say("/start join00000000000000000000000000000000");
    stranger.hears_nothing().await;

    for marker in ["quokka", "Zelda", "99887766"] {
        assert_eq!(world.tables_holding(marker).await, [""; 0]);
    }
    assert_eq!(world.model.all_text(), "");
}

#[tokio::test]
async fn an_invitation_admits_one_person_who_can_be_removed() {
    let world = World::plain().await;
    let (ann, carol, dave) =
        (world.ann(), world.person(21, "Carol", "en"), world.person(22, "Dave", "en"));
    world.boris().ask("/invite").await.has("только владелец");
    let code = code_in(&ann.choose(&ann.ask("/invite").await, "Not family").await.text);
    ann.ask(&format!("/start {code}")).await.has("not for you");

    carol.ask(&format!("/start {code}")).await.has("Hello");
    ann.hears().await.has("Carol has joined");
    dave.say(&format!("/start {code}"));
    dave.next_event().await.has("private assistant");
    assert_eq!(world.tables_holding(&code).await, [""; 0]);

    carol.ask("remind me in 5 minutes to stretch").await;
    ann.tap(&ann.ask("/people").await, "Remove Carol").await.has("can no longer");
    world.advance(TimeDelta::minutes(5)).await;
    carol.say("/list");
    carol.next_event().await.has("private assistant");
}

#[tokio::test]
async fn an_invitation_expires() {
    let world = World::plain().await;
    let code =
        code_in(&world.ann().choose(&world.ann().ask("/invite").await, "Not family").await.text);
    world.advance(invitations::VALID_FOR).await;
    let late = world.person(21, "Carol", "en");
    late.say(&format!("/start {code}"));
    late.next_event().await.has("private assistant");
}

#[tokio::test]
async fn a_removal_outlasts_the_settings_and_so_does_an_unlisting() {
    let mut world = World::new().await;
    world.set("TG_ALLOWED_USER_IDS", "8, 9").start().await;
    world.ann().tap(&world.ann().ask("/people").await, "Remove (8)").await;
    world.set("TG_ALLOWED_USER_IDS", "8").start().await;
    for person in [world.boris(), world.person(9, "Нина", "ru")] {
        person.say("/list");
        person.next_event().await.has("закрытый");
    }
}

#[tokio::test]
async fn forged_buttons_reach_nobody_elses_data() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/set tone dry").await;
    let hers = [
        ann.ask("remind me in an hour about the gift").await,
        ann.ask("/addtask wrap the gift").await,
        ann.ask("remind me about the gift").await,
        ann.ask("/prefs").await,
        ann.ask("/people").await,
    ];
    let his = boris.ask("/list").await;
    for button in hers.iter().flat_map(|message| &message.buttons) {
        boris.press_data(his.message_id, &button.data);
    }
    for answer in boris.hears_all().await {
        answer.lacks("gift").lacks("dry");
    }
    ann.ask("/today").await.has("the gift").has("wrap the gift");
    ann.ask("/prefs").await.has("tone — dry");
    boris.ask("/list").await.has("задач нет");
}

#[tokio::test]
async fn being_first_at_the_terminal_makes_no_owner_in_telegram() {
    let mut world = World::new().await;
    let mut tx = world.db.begin().await.unwrap();
    assert!(admission::terminal_user(&mut tx, Some(ChatId(21))).await.unwrap().is_owner());
    tx.commit().await.unwrap();
    world.start().await;

    let (ann, carol) = (world.ann(), world.person(21, "Carol", "en"));
    carol
        .ask(&format!(
            "/start {}",
            code_in(&ann.choose(&ann.ask("/invite").await, "Not family").await.text)
        ))
        .await
        .has("Hello");
    ann.hears().await.has("has joined");
    carol.ask("/invite").await.has("Only an owner");
    ann.tap(&ann.ask("/people").await, "Remove Carol").await.has("can no longer");
}
