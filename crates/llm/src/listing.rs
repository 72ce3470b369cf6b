//! Compares the configured models with those that the server lists.

use std::collections::BTreeSet;

use chrono::DateTime;
use sanitize::Clean;
use serde_json::Value;

pub(crate) fn warnings(settings: &config::Model, list: &Value) -> Vec<String> {
    let Some(listed) = entries(list) else {
        return vec!["the server gave no list of models, so their names are unchecked".to_owned()];
    };
    let chosen = [&settings.planner, &settings.summary, &settings.extractor];
    let models: BTreeSet<_> = chosen.into_iter().chain(&settings.fallback).collect();
    let warning = |model: &String| {
        let trouble = trouble(listed, model)?;
        let remedy = match &settings.fallback {
            Some(fallback) if fallback != model => format!("without it `{fallback}` is used"),
            Some(_) if chosen.contains(&model) => "choose another model".to_owned(),
            Some(_) => "choose another TG_AI_FALLBACK_MODEL".to_owned(),
            None => "choose another model, or set TG_AI_FALLBACK_MODEL".to_owned(),
        };
        Some(format!("`{model}` {trouble}; {remedy}"))
    };
    models.into_iter().filter_map(warning).collect()
}

pub(crate) fn speech_warning(model: &str, fallback: Option<&str>, list: &Value) -> Option<String> {
    let trouble = trouble(entries(list)?, model)?;
    Some(match fallback {
        Some(fallback) => format!("`{model}` {trouble}; without it `{fallback}` is used"),
        None => format!("`{model}` {trouble}; check TG_STT_MODEL"),
    })
}

fn entries(list: &Value) -> Option<&Vec<Value>> {
    list.get("data").unwrap_or(list).as_array()
}

fn trouble(listed: &[Value], model: &str) -> Option<String> {
    let is_model =
        |entry: &&Value| entry["id"].as_str().is_some_and(|id| short_name(id) == short_name(model));
    match listed.iter().find(is_model) {
        Some(entry) => Some(format!("shuts down on {}", date(&entry["shutdown_date"])?)),
        None => Some("is not among the server's models".to_owned()),
    }
}

/// Gemini lists `models/NAME` and Ollama `NAME:latest`, and both answer to `NAME`.
fn short_name(id: &str) -> &str {
    id.trim_start_matches("models/").trim_end_matches(":latest")
}

fn date(value: &Value) -> Option<String> {
    match value {
        Value::String(date) => Some(Clean::new(date).into_string()),
        seconds => Some(DateTime::from_timestamp(seconds.as_i64()?, 0)?.date_naive().to_string()),
    }
}
