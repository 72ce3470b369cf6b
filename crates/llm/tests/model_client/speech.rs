//! Transcription.

use llm::{Error, MAX_AUDIO_BYTES, Transcriber, Transcript};
use sanitize::{MASK, sanitize};
use serde_json::json;
use testkit::openai::{Kind, OpenAi, Reply};

use crate::{DEADLINE, endpoint, secret};

async fn hear(openai: &OpenAi, model: &str, audio: Vec<u8>) -> Result<Transcript, Error> {
    let settings = config::Speech {
        endpoint: endpoint(openai),
        model: model.into(),
        language: Some("ru".into()),
    };
    let transcriber = Transcriber::new(&settings).unwrap();
    let call = async move { transcriber.transcribe(audio, "voice/file_1.oga", DEADLINE).await };
    tokio::spawn(call).await.unwrap()
}

#[tokio::test]
async fn each_model_gets_the_form_that_it_takes() {
    for (model, field) in [("gpt-transcribe", "languages[]"), ("whisper-1", "language")] {
        let openai = OpenAi::start().await;
        openai.script(Kind::Transcription, Reply::RateLimited { retry_after: Some(0) });
        openai.script(Kind::Transcription, Reply::text(" Купи молоко\n").without_usage());

        let heard = hear(&openai, model, vec![1; 300]).await;

        assert_eq!(heard, Ok(Transcript::Speech(sanitize("Купи молоко"))));
        let file = json!({"name": "voice.ogg", "bytes": 300});
        let form = json!({"model": model, "response_format": "json", field: "ru", "file": file});
        assert_eq!(openai.requests(Kind::Transcription), [form.clone(), form]);
    }
}

#[tokio::test]
async fn a_transcript_is_sanitized() {
    let openai = OpenAi::start().await;
    openai.script(Kind::Transcription, Reply::text(secret()));
    let heard = hear(&openai, "gpt-transcribe", vec![1]).await.unwrap();
    assert!(matches!(heard, Transcript::Speech(said) if said.text == MASK && said.masked == 1));
}

#[tokio::test]
async fn silence_comes_in_several_ways() {
    let openai = OpenAi::start().await;
    let too_short = r#"{"error": {"code": "audio_too_short"}}"#.into();
    for reply in [Reply::silence(), Reply::text(""), Reply::Raw { status: 400, body: too_short }] {
        openai.script(Kind::Transcription, reply);
        assert_eq!(hear(&openai, "whisper-1", vec![1]).await, Ok(Transcript::Silence));
    }
    assert_eq!(hear(&openai, "whisper-1", Vec::new()).await, Ok(Transcript::Silence));
}

#[tokio::test]
async fn an_oversize_file_is_not_sent_and_a_missing_model_is_named() {
    let openai = OpenAi::start().await;
    let oversize = hear(&openai, "whisper-1", vec![0; MAX_AUDIO_BYTES + 1]).await;
    assert!(matches!(oversize, Err(Error::Rejected(why)) if why.contains("25 MB")));
    assert_eq!(openai.all_text(), "");

    openai.retire("whisper-1");
    let gone = Error::ModelNotFound("whisper-1".into());
    assert_eq!(hear(&openai, "whisper-1", vec![1]).await, Err(gone));
}
