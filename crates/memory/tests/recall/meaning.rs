//! Embeddings: made in the background, and never in the way.

use testkit::openai::Reply;

use super::*;

/// «собака» finds "dog" by meaning alone.
async fn bilingual(model: &str) -> Chat {
    let chat = Chat::start(model).await;
    chat.openai.synonyms(&["dog", "собака"]);
    chat.say(&["dog barks", "rent paid", "train late"]).await;
    chat
}

#[tokio::test]
async fn a_russian_question_finds_an_english_memory_after_one_batch() {
    let chat = bilingual(MODEL).await;
    let fact = chat.fact("one dog").await;
    assert_eq!(chat.embedding_calls(), 0);
    chat.work().await;
    assert_eq!((chat.embedding_calls(), chat.count("jobs").await), (1, 0));
    assert_eq!(chat.find("собака").await, ["one dog", "dog barks"]);

    chat.index(fact, "one dog").await;
    assert_eq!(chat.count("jobs").await, 0, "an unchanged text keeps its vector");
}

#[tokio::test]
async fn a_slow_or_failing_embedder_leaves_words_and_is_not_asked_again_soon() {
    let chat = bilingual(MODEL).await;
    chat.work().await;
    for fault in [Reply::Hang, Reply::Quota, Reply::Raw { status: 200, body: "{}".into() }] {
        chat.openai.script(Kind::Embedding, fault);
        assert_eq!(chat.find("собака rent").await, ["rent paid"]);
        let calls = chat.embedding_calls();
        assert_eq!(chat.find("собака").await, NOTHING);
        assert_eq!(chat.embedding_calls(), calls);
        chat.db.clock().advance(TimeDelta::minutes(1));
    }
    assert_eq!(chat.find("собака").await, ["dog barks"]);
}

#[tokio::test]
async fn a_new_model_catches_up_and_never_meets_the_old_ones_vectors() {
    let mut chat = bilingual("off").await;
    chat.openai.add_model("other-embedder");
    for model in [MODEL, "other-embedder", MODEL] {
        chat.restart(model).await;
        // Both models give the same vectors, so a comparison would find the dog.
        assert_eq!(chat.find("собака").await, NOTHING);
        chat.work().await;
        assert_eq!(chat.find("собака").await, ["dog barks"]);
    }
    chat.restart(MODEL).await;
    assert_eq!(
        (chat.count("recall_codes, unnest(places)").await, chat.count("jobs").await),
        (3, 0)
    );
}

#[tokio::test]
async fn vectors_of_another_size_under_the_same_name_are_made_anew() {
    let chat = Chat::start(MODEL).await;
    let body = r#"{"data": [{"embedding": [1, 0]}]}"#.to_owned();
    chat.openai.script(Kind::Embedding, Reply::Raw { status: 200, body });
    chat.say(&["dog barks"]).await;
    chat.work().await;
    assert_eq!(chat.find("dog").await, ["dog barks"]);
    chat.say(&["rent paid"]).await;
    chat.work().await;
    assert_eq!(chat.count("recall_vectors WHERE length(vector) = 1536").await, 2);
}

#[tokio::test]
async fn a_long_outage_kills_no_job_and_skips_no_text() {
    let chat = bilingual(MODEL).await;
    chat.openai.respond(Kind::Embedding, |_| Reply::RateLimited { retry_after: Some(3600) });
    for _ in 0..12 {
        chat.work().await;
    }
    chat.openai.respond(Kind::Embedding, |_| Reply::Vectors);
    chat.work().await;
    assert_eq!(chat.count("recall_vectors").await, 3);
}

#[tokio::test]
async fn one_refused_text_blocks_no_other() {
    for refusal in [Reply::ContextTooLong, Reply::RateLimited { retry_after: Some(3600) }] {
        let chat = bilingual(MODEL).await;
        chat.openai.respond(Kind::Embedding, move |request| {
            if request["input"].to_string().contains("rent") {
                refusal.clone()
            } else {
                Reply::Vectors
            }
        });
        for _ in 0..4 {
            chat.work().await;
        }
        assert_eq!((chat.count("recall_vectors").await, chat.count("jobs").await), (2, 0));
        assert_eq!(chat.find("paid").await, ["rent paid"]);
    }
}

#[tokio::test]
async fn a_backlog_is_embedded_in_batches() {
    let chat = Chat::start(MODEL).await;
    chat.say(&["note"; 40]).await;
    chat.work().await;
    assert_eq!((chat.embedding_calls(), chat.count("recall_vectors").await), (2, 40));
}
