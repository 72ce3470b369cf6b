//! What must not be found: another chat's words, deleted ones, and any while memory is off.

use testkit::openai::{Gate, Reply};

use super::*;

/// The tables in which some row holds `needle`.
async fn tables_with(chat: &Chat, needle: &str) -> Vec<String> {
    let (mut tx, _) = chat.begin().await;
    sqlx::query_scalar(
        "SELECT tablename::text FROM pg_tables WHERE schemaname = 'todo_bot'
         AND table_to_xml(format('todo_bot.%I', tablename)::regclass, true, true, '')::text ILIKE '%' || $1 || '%'
         ORDER BY 1",
    )
    .bind(needle)
    .fetch_all(&mut *tx)
    .await
    .unwrap()
}

#[tokio::test]
async fn a_chat_finds_nothing_of_another() {
    let chat = Chat::start(MODEL).await;
    let other = chat.another().await;
    chat.say(&["Caroline has a zebra"]).await;
    chat.fact("owns a zebra").await;
    other.say(&["rent paid"]).await;
    other.fact("pays rent").await;
    chat.work().await;
    for question in ["zebra", "Carolnie"] {
        assert_eq!(other.find(question).await, NOTHING);
    }
    assert_eq!(chat.find("zebra").await.len(), 2);
}

#[tokio::test]
async fn a_deleted_or_edited_message_leaves_no_trace() {
    for statement in [
        "DELETE FROM chat_messages",
        "UPDATE chat_messages SET text = 'a pony'",
        "DELETE FROM spaces",
    ] {
        for in_flight in [false, true] {
            let chat = Chat::start(MODEL).await;
            chat.say(&["a zebra"]).await;
            assert_eq!(
                tables_with(&chat, "zebra").await,
                ["chat_messages", "recall_entries", "recall_postings"]
            );
            if in_flight {
                let gate = Gate::new();
                chat.openai.script(Kind::Embedding, Reply::Vectors.held(&gate));
                chat.openai.respond(Kind::Embedding, |_| Reply::Quota);
                tokio::join!(chat.work(), async {
                    gate.reached().await;
                    chat.sql(statement).await;
                    gate.open();
                });
            } else {
                chat.work().await;
                assert_eq!(chat.count("recall_vectors").await, 1);
                chat.sql(statement).await;
            }
            assert_eq!(tables_with(&chat, "zebra").await, NOTHING, "{statement}");
            assert_eq!(chat.count("recall_vectors").await, 0, "{statement}");
            assert_eq!(chat.count("recall_codes").await, 0, "{statement}");
        }
    }
}

#[tokio::test]
async fn a_deleted_code_is_cut_out_from_among_the_others() {
    let chat = Chat::start(MODEL).await;
    let never_said = chat.another().await;
    chat.say(&["dog barks", "a zebra", "train late"]).await;
    never_said.say(&["dog barks", "train late"]).await;
    chat.work().await;
    chat.sql("DELETE FROM chat_messages WHERE text = 'a zebra'").await;
    assert_eq!(chat.count("recall_codes WHERE cardinality(places) = 2").await, 2);
    assert_eq!(chat.count("(SELECT DISTINCT codes FROM recall_codes) AS alike").await, 1);
}

#[tokio::test]
async fn an_edit_is_found_by_its_new_words_and_meaning() {
    let chat = Chat::start(MODEL).await;
    chat.openai.synonyms(&["dog", "собака"]);
    chat.log(&Clean::new("zebra"), |message| message.tg_message_id = Some(7)).await;
    chat.work().await;
    for (edit, expected) in [("dog", 1), ("/search dog", 0)] {
        let (mut tx, prefs) = chat.begin().await;
        messages::amend(&mut tx, &chat.audience, &prefs, 7, &Clean::new(edit)).await.unwrap();
        tx.commit().await.unwrap();
        chat.work().await;
        assert_eq!(chat.find("собака").await.len(), expected);
        assert_eq!(chat.find("zebra").await, NOTHING);
    }
}

#[tokio::test]
async fn the_ttl_spares_only_kept_messages() {
    let chat = Chat::start("off").await;
    chat.log(&Clean::new("door code 4711"), |message| message.tg_message_id = Some(7)).await;
    chat.db.clock().advance(TimeDelta::days(1));
    let second_day = chat.db.now();
    chat.say(&["zebra door"]).await;
    chat.db.clock().advance(TimeDelta::days(31));

    let (mut tx, _) = chat.begin().await;
    assert!(messages::keep(&mut tx, &chat.audience, 7).await.unwrap().is_some());
    assert_eq!(messages::keep(&mut tx, &chat.audience, 8).await.unwrap(), None);
    assert_eq!(messages::oldest(&mut tx, &chat.audience).await.unwrap(), Some(second_day));
    messages::delete_expired(&mut tx, TimeDelta::days(30)).await.unwrap();
    assert_eq!(messages::oldest(&mut tx, &chat.audience).await.unwrap(), None);
    tx.commit().await.unwrap();

    assert_eq!(chat.find("door").await, ["door code 4711"]);
    assert_eq!(tables_with(&chat, "zebra").await, NOTHING);
}

#[tokio::test]
async fn with_memory_off_nothing_is_indexed_embedded_or_found() {
    let chat = Chat::start(MODEL).await;
    chat.say(&["a zebra"]).await;
    chat.switch_memory_off().await;
    chat.say(&["a pony"]).await;
    chat.work().await;
    assert_eq!(chat.embedding_calls(), 0);
    assert_eq!(tables_with(&chat, "pon").await, NOTHING);
    assert_eq!(chat.find("zebra").await, NOTHING);
}
