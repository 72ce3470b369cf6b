//! People who keep writing. Each request has a word of its own, by which its effects are found.

use std::{ops::Range, time::Duration};

use fastrand::Rng;
use serde_json::json;
use testkit::{
    openai::{Kind, OpenAi, Reply},
    telegram::{Telegram, User},
};

pub(super) const CHATS: Range<i64> = 101..121;
const EVERY: Duration = Duration::from_millis(120);
/// No word of either language starts so.
const PREFIX: &str = "zq";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wish {
    Task,
    Reminder,
    Preference,
    Holiday,
    ListEntry,
    /// The model adds a task.
    Tool,
    Talk,
}

#[derive(Debug)]
pub(super) struct Request {
    pub(super) chat: i64,
    pub(super) message_id: i32,
    pub(super) wish: Wish,
    pub(super) word: String,
}

pub(super) struct Traffic {
    pub(super) people: Vec<User>,
    pub(super) requests: Vec<Request>,
    rng: Rng,
}

impl Traffic {
    pub(super) fn new(telegram: &Telegram, rng: Rng) -> Self {
        let people = CHATS.map(|chat| telegram.user(chat, "Ann", "en")).collect();
        Self { people, requests: Vec::new(), rng }
    }

    /// Returns once the bot answers.
    pub(super) async fn greet(&self) {
        self.people[0].say("/list");
        self.people[0].next_event().await;
    }

    /// Never returns.
    pub(super) async fn flow(&mut self) {
        let mut ticks = tokio::time::interval(EVERY);
        loop {
            ticks.tick().await;
            // The first is the owner, whose tasks go to Notion, and who writes a fifth of it all.
            let who = if self.rng.u8(..5) == 0 { 0 } else { self.rng.usize(..self.people.len()) };
            let word: String =
                PREFIX.chars().chain((0..10).map(|_| self.rng.lowercase())).collect();
            let (wish, text) = match self.rng.u8(..7) {
                0 => (Wish::Task, format!("/addtask mend {word}")),
                1 => (Wish::Reminder, format!("remind me in 2 seconds to call {word}")),
                2 => (Wish::Preference, format!("/set {word} blue")),
                3 => (Wish::Tool, format!("we ran out of {word}")),
                4 => (Wish::Holiday, format!("schedule {word} from 2 to 9 April")),
                5 => (Wish::ListEntry, format!("add socks to my {word} list")),
                _ => (Wish::Talk, format!("a poem about {word}")),
            };
            let person = &self.people[who];
            let message_id = person.say(&text);
            self.requests.push(Request { chat: person.id(), message_id, wish, word });
        }
    }
}

pub(super) fn teach(model: &OpenAi) {
    model.respond(Kind::Plain, |_| Reply::text("They talked."));
    model.respond(Kind::Structured, |_| Reply::json(json!({"preferences": [], "facts": []})));
    model.respond(Kind::Planner, |request| {
        let last = request["messages"].as_array().unwrap().last().unwrap();
        let text = last["content"].as_str().unwrap();
        match text.strip_prefix("we ran out of ") {
            Some(word) => {
                // Worded anew each time, so that a tool that ran twice isn't taken for a repeat.
                let title = format!("get {word} {}", fastrand::u16(..));
                Reply::call("add", json!({"kind": "task", "title": title}))
            }
            None if last["role"] == "tool" => Reply::text("Done."),
            None => Reply::text(format!("Here is {text}.")),
        }
    });
}
