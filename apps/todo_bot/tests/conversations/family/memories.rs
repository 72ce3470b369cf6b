use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{NEWS_WAIT, couple};
use crate::{
    memory::{GATHERED, extractor_finds, fact, section, with},
    world::{Text, World, labels},
};

#[tokio::test]
async fn routines_are_sorted_by_rules_and_moved_by_buttons() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let work = boris
        .ask("Я работаю с 9 до 18")
        .await
        .has("Сохранено в личную память: Я работаю с 9 до 18");
    let nap = boris
        .ask("Сын спит с 13 до 15")
        .await
        .has("Сохранено в семейную память: Сын спит с 13 до 15");
    assert_eq!(labels(&work), ["Отменить", "Поделиться"]);
    ann.ask("/memory").await.has("Сын спит").lacks("работаю");

    boris.tap(&work, "Поделиться").await.has("семейную память: Я работаю");
    boris.tap(&nap, "Сделать личным").await.has("личную память: Сын спит");
    let list = ann.ask("/memory").await.has("Я работаю").lacks("Сын");
    ann.ask("/search сын").await.lacks("спит");
    assert!(!labels(&ann.tap(&list, "⋯ 1").await).contains(&"Make personal"));

    // One's own hours replace one's own, and never a partner's.
    let hours = ann.ask("I work from 8 to 4").await.lacks("No longer");
    ann.tap(&hours, "Share").await;
    boris.ask("Теперь я работаю с 10 до 19").await;
    boris.ask("/memory").await.has("I work from 8 to 4").has("с 10 до 19");
    ann.ask("/memory").await.lacks("с 10 до 19");
}

#[tokio::test]
async fn extracted_facts_stay_personal_unless_plainly_the_familys() {
    let world = World::with_model().await;
    let (ann, boris) = couple(&world).await;
    let eager = json!({"for_family": true});
    extractor_finds(
        &world,
        vec![
            with(
                fact("our daughter is allergic to nuts", "allergic_to", "nuts"),
                json!({"words": "She is allergic to nuts, zebra", "entity": "daughter", "aliases": ["дочка", "zebra"]}),
            ),
            with(fact("our holiday in May is a surprise", "plans", "holiday"), eager.clone()),
            with(fact("I take pills for migraine", "takes", "pills"), eager),
            with(fact("our boiler is old", "has", "boiler"), json!({"for_family": false})),
        ],
    );
    ann.ask("/set memory_notices off").await;
    for text in [
        "Guess what, our daughter is allergic to nuts",
        "our holiday in May is a surprise",
        "I take pills for migraine",
        "our boiler is old",
    ] {
        ann.ask(text).await;
    }
    world.advance(GATHERED).await;
    assert_eq!(
        ann.hears().await.text,
        "Saved to family memory: our daughter is allergic to nuts\n👪 Also seen by: Борис"
    );
    ann.ask("/memory").await.has("surprise").has("migraine").has("boiler");

    boris.ask("что нельзя дочке?").await;
    assert_eq!(
        section(&world, "facts"),
        "f1 Ann said: our daughter is allergic to nuts (noted 2027-01-13)"
    );
    world.last_prompt().lacks("Guess what");
    boris.ask("/search daughter nuts").await.has("allergic").lacks("Guess what");
    assert_eq!(world.tables_holding("zebra").await, [""; 0]);
}

#[tokio::test]
async fn the_model_cannot_pass_personal_memory_to_the_family() {
    let world = World::with_model().await;
    let (ann, boris) = couple(&world).await;
    let calls = [
        ("add", json!({"kind": "fact", "title": "our car needs a quokka"})),
        (
            "add",
            json!({"kind": "event", "title": "quokka day", "when": "tomorrow at 5pm", "minutes": null, "whom": "family"}),
        ),
        (
            "add",
            json!({"kind": "reminder", "whom": "Boris", "title": "the quokka", "when": "in 1 minute"}),
        ),
        ("list_change", json!({"list": "shopping", "action": "add", "names": ["quokka food"]})),
    ];
    world.model.script(Kind::Planner, Reply::calls(calls));
    ann.say("sort things out");
    let offer = ann
        .hears_all()
        .await
        .pop()
        .unwrap()
        .has("Shopping list: quokka food")
        .has("seen by: Борис");
    world.advance(GATHERED).await;
    for command in ["/memory", "/events", "/shopping", "/reminders"] {
        boris.ask(command).await.lacks("quokka");
    }
    ann.choose(&offer, "Yes, do it").await;
    world.advance(NEWS_WAIT).await;
    assert!(boris.hears_all().await.iter().any(|sent| sent.text.contains("quokka food")));
}

#[tokio::test]
async fn forgetting_a_family_fact_takes_it_from_both() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/remember our cat is called Mabel").await;
    boris.ask("/search Mabel").await.has("our cat");
    // Correcting it doesn't make it his to take.
    boris.tap(&boris.ask("/memory").await, "Исправить 1").await;
    let card = boris.ask("our kitten is called Mabel").await;
    boris.tap(&card, "Сделать личным").await.has("только тот");
    ann.ask("/memory").await.has("kitten");
    ann.tap(&ann.ask("/forget Mabel").await, "Forget").await;
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("Ann").has("our kitten is called Mabel");
    boris.ask("/memory").await.lacks("Mabel");
    assert_eq!(world.tables_holding("our cat").await, [""; 0]);
}
