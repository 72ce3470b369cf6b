//! Plays recorded answers as the model's.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use serde_json::Value;
use testkit::openai::{Kind, Reply};

use super::store::plain;
use crate::world::{World, prompt};

/// The answers to the message that is being played.
pub(super) struct Player(Arc<Mutex<VecDeque<Value>>>);

impl Player {
    pub(super) fn of(world: &World) -> Self {
        let answers = Arc::<Mutex<VecDeque<Value>>>::default();
        let player = Self(answers.clone());
        world.model.respond(Kind::Planner, move |request| {
            answers
                .lock()
                .unwrap()
                .pop_front()
                .map_or(Reply::text("OK"), |answer| reply(&answer, request))
        });
        player
    }

    pub(super) fn load(&self, answers: &Value) {
        *self.0.lock().unwrap() = answers.as_array().into_iter().flatten().cloned().collect();
    }
}

fn reply(answer: &Value, request: &Value) -> Reply {
    let text = answer["text"].as_str().map(str::to_owned);
    let call = |call: &Value| {
        let arguments = with_ids(&call["arguments"].to_string(), &plain(&prompt(request)));
        (call["name"].as_str().unwrap().to_owned(), arguments)
    };
    match Vec::from_iter(answer["calls"].as_array().into_iter().flatten().map(call)) {
        calls if calls.is_empty() => Reply::text(text.unwrap_or_default()),
        calls => Reply::Calls { text, calls },
    }
}

/// Puts in place of each `<id:words>` the id on the first line of the prompt that has those words,
/// as a model would. So an id that the model is never shown can't be used.
fn with_ids(arguments: &str, prompt: &str) -> String {
    let Some((before, rest)) = arguments.split_once("<id:") else { return arguments.to_owned() };
    let (words, after) = rest.split_once('>').unwrap();
    let id = |line: &str| {
        let first = line.trim_start_matches("- ").split(' ').next()?;
        let number = first.strip_prefix(['e', 'r', 't', 'o', 'f'])?;
        (number.parse::<i64>().is_ok() && plain(words).split(' ').all(|word| line.contains(word)))
            .then(|| first.to_owned())
    };
    format!(
        "{before}{}{}",
        prompt.lines().find_map(id).unwrap_or_default(),
        with_ids(after, prompt)
    )
}
