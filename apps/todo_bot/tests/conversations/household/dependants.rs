//! Children and pets: their facts, their card and their medicine.

use chrono::TimeDelta;

use crate::{
    family::couple,
    world::{Text, World},
};

#[tokio::test]
async fn a_childs_everyday_facts_are_the_familys_and_make_her_card() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("нашу дочку зовут Маша").await.has("Это видят также: Ann");
    boris.ask("у Маши аллергия на орехи").await.has("Это видят также: Ann");
    boris.ask("запомни, Машенька ходит к психологу").await.lacks("Ann");
    boris.ask("у Маши день рождения 5 февраля").await.has("Ann");
    ann.ask("что мы знаем про дочку?")
        .await
        .has("Маша (daughter)")
        .has("аллергия")
        .has("5 February")
        .lacks("психолог");

    ann.tap(&ann.ask("/family").await, "Add a child or pet").await;
    ann.ask("dog Max").await.has("Also seen by: Борис");
    boris.ask("/family").await.has("Маша (дочь), Max (собака)");
    ann.ask("our son Leo is 3").await;
    ann.ask("our son Leo is 4").await.has("Leo is 3");
    ann.ask("what do we know about Leo?").await.has("is 4").lacks("is 3");
}

#[tokio::test]
async fn a_dose_is_a_record_and_goes_where_the_last_one_was_shared() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("our daughter Mia is 7").await;
    let dose = ann.ask("Gave Mia 5 ml of Calpol at 9").await.has("13 January 2027, 09:00");
    boris
        .ask("when did Mia last have Calpol?")
        .await
        .has("Таких записей у меня нет")
        .has("только если ими поделились");
    ann.tap(&dose, "Share").await;

    world.advance(TimeDelta::hours(4)).await;
    boris.ask("gave Mia 5 ml of Calpol").await.has("Это видят также: Ann");
    boris.ask("gave Mia her antibiotic").await.lacks("Ann");
    let doses = ann.ask("when did Mia last have Calpol?").await.lacks("antibiotic").text;
    assert!(doses.find("14:00 (Борис)").unwrap() < doses.find("09:00 (Ann)").unwrap(), "{doses}");
    assert_eq!(world.count("reminders").await, 0);
}

#[tokio::test]
async fn a_dose_for_a_name_that_was_never_introduced_follows_no_namesakes() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.tap(&ann.ask("gave mia 5ml calpol at 9").await, "Share").await;
    let asked =
        boris.ask("gave mia calpol 5ml just now").await.has("есть общая запись").lacks("Ann");
    boris.tap(&asked, "Поделиться").await;
    boris.ask("gave leo calpol 5ml just now").await.lacks("общая запись");
    ann.ask("our daughter Mia is 7").await;
    boris.ask("gave mia calpol 7ml just now").await.has("Это видят также: Ann");
}
