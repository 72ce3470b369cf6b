use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{GATHERED, extractions, extractor_finds, fact, section, with};
use crate::world::{Text, World, at, labels};

#[tokio::test]
async fn remembering_needs_no_model_and_can_be_undone() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    let saved = ann.ask("/remember the spare key is with Olga").await.has("spare key");
    boris.ask("Запомни, что у Маши аллергия на орехи").await.has("у Маши аллергия на орехи");
    ann.ask("Remember: The spare key is with Olga!").await.has("I knew that");
    ann.ask("/search keys").await.has("with Olga").has("Messages go back to");
    boris.ask("/search аллергии").await.has("орехи");
    boris.ask("/search spare key").await.lacks("Olga");

    ann.tap(&saved, "Undo").await.has("Undone");
    ann.ask("/memory").await.has("Nothing here");
    assert_eq!(world.count("facts").await, 1);
}

#[tokio::test]
async fn facts_come_in_one_batch_from_the_persons_own_words_alone() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("nice weather").await;
    world.advance(GATHERED).await;
    assert_eq!(extractions(&world).len(), 0);

    world.model.script(Kind::Planner, Reply::text("I own a yacht myself."));
    ann.ask("I keep bees").await;
    ann.forward("I sell llamas", at("01-12 10:00"));
    world.advance(TimeDelta::seconds(2)).await;
    ann.hears().await;
    ann.ask("My boss wrote: «I collect rare stamps»").await;
    ann.ask("I play the oboe").await;
    extractor_finds(
        &world,
        vec![
            fact("I keep bees", "keeps", "bees"),
            fact("I play the oboe", "plays", "oboe"),
            with(fact("I play the oboe", "plays", "tuba"), json!({"words": "Plays the tuba"})),
        ],
    );
    world.advance(GATHERED).await;
    let news = ann.hears().await.has("I keep bees").has("oboe").lacks("tuba");
    assert!(news.silent);
    let [batch] = extractions(&world).try_into().unwrap();
    batch.lacks("yacht").lacks("llamas").lacks("stamps");

    ann.tap(&news, "Undo: I keep bees").await.has("Undone: I keep bees").has("oboe");
    assert_eq!(world.column("SELECT words FROM facts").await, ["I play the oboe"]);
    ann.ask("/memory").await.has("from your message of");
}

#[tokio::test]
async fn the_extractors_prompt_is_bounded_however_much_is_stored() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/remember I like plum jam").await;
    world
        .execute(
            "INSERT INTO facts (space_id, words, wording_hash, relation, value, value_stems, kind, significance,
                                was_told, pinned, valid_from, sources, learned_at, used_at)
             SELECT space_id, words || n, n, relation, value, value_stems, kind, 1, true, true, valid_from, '{}', learned_at, used_at
             FROM facts, generate_series(1, 500) n",
        )
        .await;
    ann.ask("I like plum cake too").await;
    assert_eq!(section(&world, "facts").lines().count(), 50);
    world.advance(GATHERED).await;
    assert_eq!(extractions(&world).pop().unwrap().matches("plum jam").count(), 30);
}

#[tokio::test]
async fn a_repeat_reinforces_and_a_contradiction_leaves_history() {
    let mut world = World::new().await;
    world.connect_model().set("TG_CHAT_MEMORY_LAST_N", 1).start().await;
    let boris = world.boris();
    let home = |quote, city| with(fact(quote, "lives_in", city), json!({"exclusive": true}));
    extractor_finds(
        &world,
        vec![
            home("я живу в Казани", "Казани"),
            home("мой дом в Казани", "Казани"),
            home("я переехал в Пермь", "Пермь"),
        ],
    );
    let tell = async |text| {
        boris.ask(text).await;
        world.advance(GATHERED).await;
        boris.hears_all().await
    };
    assert_eq!(tell("я живу в Казани").await.len(), 1);
    assert_eq!(tell("мой дом в Казани").await.len(), 0);
    assert_eq!(world.column("SELECT cardinality(sources) FROM facts").await, ["2"]);
    let moved = tell("я переехал в Пермь").await.remove(0);

    boris.ask("где я живу?").await;
    (section(&world, "facts") + &section(&world, "recalled")).has("Пермь").lacks("Казани");
    boris.ask("где я жил раньше, до Перми?").await;
    section(&world, "recalled").has("No longer true: я живу в Казани");
    boris.ask("/memory архив").await.has("Казани").has("было так до");

    boris.tap(&moved, "Отменить").await;
    boris.ask("/memory").await.has("Казани").lacks("Пермь");
}

#[tokio::test]
async fn a_denial_is_never_taken_for_a_repeat() {
    let world = World::with_model().await;
    let ann = world.ann();
    extractor_finds(
        &world,
        vec![
            fact("I eat meat", "eats", "meat"),
            with(fact("I do not eat meat", "eats", "meat"), json!({"same_as": 1})),
        ],
    );
    for text in ["I eat meat", "I do not eat meat"] {
        ann.ask(text).await;
        world.advance(GATHERED).await;
        ann.hears().await.has(text);
    }
    let current = world.column("SELECT words FROM facts WHERE valid_until IS NULL").await;
    assert_eq!(current, ["I do not eat meat"]);
}

#[tokio::test]
async fn an_entity_is_found_by_any_alias_and_brings_its_neighbours() {
    let mut world = World::new().await;
    world
        .connect_model()
        .set("TG_FACTS_ACTIVE_LIMIT", 1)
        .set("TG_CHAT_MEMORY_LAST_N", 1)
        .start()
        .await;
    let boris = world.boris();
    let masha =
        json!({"entity": "Маша", "aliases": ["дочка", "my daughter"], "value_is_entity": true});
    extractor_finds(
        &world,
        vec![
            with(fact("Маша ходит в лицей", "studies_at", "лицей"), masha),
            with(
                fact("лицей стоит на Садовой", "located_at", "Садовой"),
                json!({"entity": "лицей"}),
            ),
            with(fact("я люблю сыр", "likes", "сыр"), json!({"significance": 0.9})),
        ],
    );
    boris.ask("Моя дочка Маша ходит в лицей. Наш лицей стоит на Садовой. А я люблю сыр").await;
    world.advance(GATHERED).await;
    boris.hears().await;
    for question in ["Tell me about my daughter", "что там у дочки?"] {
        boris.ask(question).await;
        world.last_prompt().has("Маша ходит в лицей (noted").has("лицей стоит на Садовой (noted");
    }
}

#[tokio::test]
async fn unused_facts_fade_into_an_archive_that_search_reaches() {
    let world = World::with_model().await;
    let ann = world.ann();
    let trifle = json!({"significance": 0.2, "kind": "taste"});
    extractor_finds(
        &world,
        vec![
            with(fact("I like figs", "likes", "figs"), trifle.clone()),
            with(fact("I am allergic to wasps", "allergic_to", "wasps"), trifle),
            with(fact("I teach chemistry", "teaches", "chemistry"), json!({"kind": "work"})),
        ],
    );
    ann.ask("I like figs. I am allergic to wasps. I teach chemistry.").await;
    world.advance(GATHERED).await;
    ann.hears().await;
    ann.ask("/remember the boiler is serviced in May").await;

    world.advance(TimeDelta::days(8)).await;
    ann.ask("/memory archive").await.has("figs").lacks("chemistry");
    world.advance(TimeDelta::days(200)).await;
    ann.ask("hello").await;
    section(&world, "facts").has("wasps").has("boiler").lacks("figs").lacks("chemistry");
    ann.ask("/stats")
        .await
        .has("2 active, 2 archived")
        .has("taste 2")
        .has("Mean significance: 0.50");
    ann.ask("/memory archive work").await.has("chemistry").lacks("figs");
    ann.ask("/memory archive <0,3").await.has("figs").lacks("chemistry");
    ann.ask("/memory archive from 14.01.2027").await.has("Nothing here");
    ann.ask("/memory archive blue").await.has("I don't know \"blue\"");

    ann.ask("/search fig").await.has("I like figs");
    ann.ask("/memory").await.has("figs");
}

#[tokio::test]
async fn facts_are_paged_corrected_and_pinned_by_button() {
    let world = World::plain().await;
    let ann = world.ann();
    for number in 1..=9 {
        ann.ask(&format!("/remember locker {number} is mine")).await;
    }
    let first = ann.ask("/memory").await.has("(1/2)").has("you asked me to remember it");
    let last = ann.tap(&first, "▶").await.has("9. 📌 locker 1");
    let card = ann.tap(&last, "Unpin 9").await.lacks("📌");
    assert_eq!(labels(&card)[..3], ["Correct", "Pin", "Forget"]);
    ann.tap(&card, "Correct").await;
    ann.ask("the gym locker is number 41").await.has("📌 the gym locker is number 41");
    ann.ask("/search gym").await.has("number 41");
    assert_eq!(world.count("facts").await, 9);
}

#[tokio::test]
async fn with_memory_off_nothing_is_extracted_or_indexed_but_remember_works() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/set chat_memory_enabled off").await;
    ann.ask("I keep quokkas").await;
    ann.ask("/remember I am allergic to wasps").await;
    world.advance(TimeDelta::days(1)).await;
    assert_eq!((extractions(&world).len(), world.count("recall_entries").await), (0, 0));
    ann.ask("what should I avoid?").await;
    section(&world, "facts").has("wasps");
}

#[tokio::test]
async fn rules_close_only_what_is_really_contradicted() {
    let world = World::plain().await;
    let ann = world.ann();
    for text in [
        "My blood type is A+",
        "My blood type is A-",
        "I work at Google",
        "I work at night",
        "I live in Rome",
    ] {
        ann.ask(&format!("/remember {text}")).await.has("Saved").lacks("No longer");
    }
    ann.ask("/remember By the way, I moved to Oslo last month")
        .await
        .has("No longer true: I live in Rome");
    ann.ask("/remember I don't work at Google anymore")
        .await
        .has("No longer true: I work at Google");

    ann.tap(&ann.ask("/memory").await, "Correct 1").await;
    ann.ask("add task buy bread").await.has("added");
    assert_eq!(world.count("facts WHERE words LIKE '%bread%'").await, 0);
}

#[tokio::test]
async fn a_second_allergy_never_ends_the_first() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/remember I am allergic to penicillin").await;
    let careless = json!({"replaces": 1, "exclusive": true});
    extractor_finds(
        &world,
        vec![with(fact("I am allergic to wasps", "allergic_to", "wasps"), careless)],
    );
    ann.ask("I am allergic to wasps").await;
    world.advance(GATHERED).await;
    ann.hears().await.lacks("No longer");
    assert_eq!(world.count("facts WHERE valid_until IS NULL").await, 2);
}
