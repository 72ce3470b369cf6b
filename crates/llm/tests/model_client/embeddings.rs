use llm::Embedder;

use super::*;

fn embedder(openai: &OpenAi, model: &str, key: &str) -> Embedder {
    let endpoint = Endpoint { base_url: openai.base_url(), key: Some(key.into()), proxy: None };
    Embedder::new(&config::Embedding { endpoint, model: model.to_owned() }).unwrap()
}

#[tokio::test]
async fn a_compatible_server_is_sent_only_the_model_and_the_texts() {
    let openai = OpenAi::start().await;
    let embedder = embedder(&openai, "text-embedding-3-small", &openai.key());
    let texts = ["milk", "молоко", "milk"].map(Clean::new);

    let vectors = embedder.embed(&texts, DEADLINE).await.unwrap();

    assert!(vectors[0] == vectors[2] && vectors[0] != vectors[1]);
    let sent = json!({"model": "text-embedding-3-small", "input": texts});
    assert_eq!(openai.requests(Kind::Embedding), [sent]);
}

#[tokio::test]
async fn the_check_gives_the_dimensions_or_what_is_wrong() {
    let openai = OpenAi::start().await;
    for (model, key, expected) in [
        ("text-embedding-3-small", openai.key(), Ok(1536)),
        ("text-embedding-3-small", "wrong".to_owned(), Err(Error::Unauthorized)),
        ("no-embedder", openai.key(), Err(Error::ModelNotFound("no-embedder".to_owned()))),
    ] {
        assert_eq!(embedder(&openai, model, &key).check().await, expected);
    }
}
