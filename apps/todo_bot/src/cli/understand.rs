//! `todo_bot understand`: what the rules make of a message, line by line.

use std::process::ExitCode;

use anyhow::Result;
use intent::{Effect, Scene};
use serde_json::{Value, json};

pub(crate) fn run() -> Result<ExitCode> {
    super::json_lines::answer_each(read)
}

fn read(line: &str) -> Result<Value> {
    let (text, moment) = super::parse::text_and_moment(line)?;
    let (mut intents, mut other, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for parse in intent::read(&sanitize::Clean::new(text), &Scene::blank(moment)) {
        for request in &parse.requests {
            let (rule, words) = (request.rule.name(), &request.words);
            let effect = Effect::of(
                &request.intent,
                parse.is_tentative || request.rule.is_tentative(),
                moment,
            );
            let Some(Effect { verb, thing, is_sure: sure }) = effect else {
                other.push(json!({"rule": rule, "words": words}));
                continue;
            };
            intents.push(
                json!({"verb": verb, "thing": thing, "sure": sure, "rule": rule, "words": words}),
            );
        }
        unread.extend(parse.unread);
    }
    Ok(json!({"intents": intents, "other": other, "unread": unread}))
}
