//! Defaults, and settings that depend on one another.

use chrono::TimeDelta;
use secrecy::ExposeSecret;

use super::{problems, read};

#[test]
fn with_no_settings_the_services_are_off_and_memory_is_on() {
    let settings = read("");
    assert!(settings.telegram.is_none() && settings.model.is_none());
    assert!(settings.speech.is_none() && settings.notion.is_none());
    assert!(settings.database.url.is_none() && settings.warnings.is_empty());
    assert!(settings.memory.enabled);
    assert_eq!((settings.memory.last_n, settings.memory.ttl), (50, Some(TimeDelta::days(30))));
    assert_eq!(settings.reminders.daily_at.to_string(), "09:00:00");
}

#[test]
fn zero_turns_a_period_off() {
    let settings = read(
        "NOTION_TOKEN=n|TG_MEMORY_POLL_SECONDS=0|TG_CHAT_MEMORY_TTL_DAYS=00|TG_REMINDERS_BEFORE_MINUTES=off",
    );
    assert_eq!((settings.notion.unwrap().poll_every, settings.memory.ttl), (None, None));
    assert!(settings.reminders.before.is_zero());
    assert!(problems("TG_CHAT_SUMMARY_SECONDS=0").contains("from 1 to"));
}

#[test]
fn openais_models_are_assumed_only_on_openai() {
    let openai = read("OPENAI_API_KEY=k|OPENAI_BASE_URL=https://API.openai.com/");
    let model = openai.model.unwrap();
    assert_eq!(model.endpoint.base_url, "https://api.openai.com/v1");
    assert_eq!(model.fallback.unwrap(), "gpt-6-luna");
    assert_eq!(openai.speech.unwrap().model, "gpt-transcribe");

    let local = read("OPENAI_BASE_URL=http://localhost:11434/v1/chat/completions");
    let model = local.model.unwrap();
    assert_eq!(model.endpoint.base_url, "http://localhost:11434/v1");
    assert!(model.fallback.is_none() && local.speech.is_none());
}

#[test]
fn the_model_and_voice_can_be_switched_off() {
    let settings = read("OPENAI_API_KEY=k|TG_AI=Выкл");
    assert!(settings.model.is_none() && settings.speech.is_none());
    let settings = read("OPENAI_API_KEY=k|TG_STT_MODEL=off|TG_AI_FALLBACK_MODEL=none");
    assert!(settings.model.unwrap().fallback.is_none() && settings.speech.is_none());
}

#[test]
fn the_models_key_never_goes_to_another_speech_server() {
    for (pairs, expected) in [
        ("", Some("model")),
        ("TG_STT_BASE_URL=https://api.openai.com/v1/", Some("model")),
        ("TG_STT_BASE_URL=http://localhost:9000/v1", None),
        ("TG_STT_BASE_URL=http://localhost:9000/v1|TG_STT_API_KEY=own", Some("own")),
    ] {
        let speech = read(&format!("OPENAI_API_KEY=model|TG_STT_MODEL=m|{pairs}")).speech.unwrap();
        assert_eq!(speech.endpoint.key.as_ref().map(ExposeSecret::expose_secret), expected);
    }
}

#[test]
fn embeddings_are_on_by_default_only_on_openai_and_keep_its_key_there() {
    let local = "TG_EMBEDDING_BASE_URL=http://localhost:9000/v1/embeddings";
    for (pairs, expected) in [
        (String::new(), Some(("text-embedding-3-small", Some("model")))),
        ("TG_EMBEDDING_MODEL=Off".into(), None),
        ("TG_AI=off".into(), None),
        ("OPENAI_BASE_URL=http://localhost:11434/v1".into(), None),
        (local.into(), None),
        (format!("{local}|TG_EMBEDDING_MODEL=m"), Some(("m", None))),
        (
            format!("{local}|TG_EMBEDDING_MODEL=m|TG_EMBEDDING_API_KEY=own"),
            Some(("m", Some("own"))),
        ),
    ] {
        let embedding = read(&format!("OPENAI_API_KEY=model|{pairs}")).embedding;
        let found = embedding.as_ref().map(|embedding| {
            (&*embedding.model, embedding.endpoint.key.as_ref().map(ExposeSecret::expose_secret))
        });
        assert_eq!(found, expected, "{pairs}");
    }
    assert!(read(local).warnings[0].contains("TG_EMBEDDING_MODEL"));
}

#[test]
fn a_weight_is_a_fraction_with_a_point_or_a_comma() {
    assert_eq!(read("TG_FACTS_ARCHIVE_WEIGHT=0,25").facts.archive_weight, 0.25);
    assert!(problems("TG_FACTS_LOW_SIGNIFICANCE=30").contains("from 0 to 1"));
}

#[test]
fn a_problem_uses_the_name_that_was_given() {
    assert!(problems("POSTGRES_URL=mysql://db/bot").contains("POSTGRES_URL must look like"));
}
