//! Relations, and "just us".

use super::three;
use crate::{
    family::NEWS_WAIT,
    world::{Text, World},
};

#[tokio::test]
async fn an_unknown_relation_is_asked_about_once() {
    let mut world = World::new().await;
    let (ann, _, jake) = three(&mut world).await;
    let question = ann.ask("remind my husband at 6pm to call the school").await;
    ann.tap(&question, "Борис").await.has("I'll remind Борис").has("Борис is your partner");
    ann.ask("remind my husband at 7pm to buy bread").await.has("I'll remind Борис");

    let question = jake.ask("remind grandma at 5pm to phone me").await;
    jake.tap(&question, "Has no account here").await.has("grandma has no account here");
    jake.ask("remind grandma at 6pm to phone me").await.lacks("Whom").lacks("I'll remind Ann");
    jake.ask("my mum is Ann").await.has("Ann is your mum");
    jake.ask("remind mum at 5pm to sign my form").await.has("I'll remind Ann");
}

#[tokio::test]
async fn just_us_reaches_the_partner_alone_and_goes_back_to_its_author_on_leaving() {
    let mut world = World::new().await;
    let (ann, boris, jake) = three(&mut world).await;
    // His word puts him in nobody's couple.
    jake.ask("my wife is Ann").await;
    let question = ann
        .ask("just us: remember the bike for Jake is in the shed")
        .await
        .has("Who is your partner?");
    ann.tap(&question, "Борис").await.has("just the two of you").has("Also seen by: Борис");
    boris.ask("только для нас: запиши ужин завтра в 19:00").await.has("Кто это");
    boris.ask("Ann").await.has("Только для вас двоих");
    ann.ask("just us: add helmet to the birthday list").await.has("Also seen by: Борис");
    ann.world().advance(NEWS_WAIT).await;
    ann.hears().await.has("ужин");
    boris.hears().await.has("helmet");
    jake.hears_nothing().await;

    for words in [
        "between us, remember that Boris has put on weight",
        "just between Jake and me: remember the vase broke",
    ] {
        ann.ask(words).await.lacks("two of you");
    }
    ann.ask("just between Jake and me: add a drone to the birthday list").await.has("Add to");
    boris.ask("/memory").await.lacks("weight").lacks("vase");
    boris.ask("/search bike").await.has("in the shed");
    for view in ["/memory", "/search bike", "/week", "/lists", "/context bike"] {
        jake.ask(view).await.lacks("shed").lacks("ужин").lacks("birthday");
    }

    boris.tap(&boris.ask("/family leave").await, "Выйти из семьи").await;
    ann.hears().await;
    jake.hears().await;
    ann.ask("/search bike").await.has("in the shed");
    boris.ask("/search bike").await.lacks("shed");
    boris.ask("/events").await.has("ужин");
    ann.ask("/events").await.lacks("ужин");
    assert_eq!(ann.world().count("spaces WHERE kind = 'couple'").await, 0);
}

#[tokio::test]
async fn invite_asks_whether_the_guest_is_family() {
    let world = World::plain().await;
    let (ann, carol) = (world.ann(), world.person(21, "Carol", "en"));
    let link = ann.choose(&ann.ask("/invite").await.has("Is your guest family?"), "Family").await;
    carol
        .ask(&format!("/start {}", crate::family::code(&link)))
        .await
        .has("Join the family of Ann?");
    ann.hears().await.has("Carol").lacks("21");
}

#[tokio::test]
async fn an_event_for_two_is_not_announced_to_a_family_of_three() {
    let mut world = World::new().await;
    let (ann, boris, jake) = three(&mut world).await;
    ann.ask("schedule dinner for the two of us on Friday at 8pm").await.lacks("Jake");
    ann.ask("schedule date night for us on Saturday at 8pm").await.lacks("Jake");
    boris.ask("запиши нам ужин вдвоём в воскресенье в 19:00").await.lacks("Jake");
    ann.world().advance(NEWS_WAIT).await;
    jake.hears_nothing().await;
    assert_eq!(ann.world().count("events").await, 3);
}
