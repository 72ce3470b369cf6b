//! People who keep writing. Each request has a word of its own, by which its effects are found.

use std::{
    collections::{HashMap, HashSet},
    iter::repeat_n,
    ops::Range,
    time::Duration,
};

use axum::{Router, extract::Path, routing::get};
use chrono::{TimeDelta, Utc};
use fastrand::Rng;
use serde_json::json;
use testkit::{
    files::jpeg,
    openai::{Kind, OpenAi, Reply},
    telegram::{Sent, Telegram, User},
};

use super::wishes::Wish;
use crate::calendar::ics;

/// The first is the owner. After them come couples: an even id is an Ann, and the next her Tom.
pub(super) const CHATS: Range<i64> = 101..122;
const EVERY: Duration = Duration::from_millis(120);
/// A person with so many unanswered messages waits. Each kill holds a chat up for a lease, so
/// its backlog would otherwise grow until the flood limit skips its messages.
const MAX_UNANSWERED: usize = 20;
const NEXT_PAGE: &str = "▶";
/// No word of either language starts so.
const PREFIX: &str = "zq";
const RANDOM_LETTERS: usize = 10;
/// The buttons that accept a calendar file, a subscription and what a photo holds.
const ACCEPTING: [&str; 5] = ["Add", "Add for me", "Subscribe", "For me", "Add the ticked (1)"];

#[derive(Debug)]
pub(super) struct Request {
    pub(super) chat: i64,
    pub(super) message_id: i32,
    pub(super) wish: Wish,
    pub(super) word: String,
}

pub(super) struct Traffic<'a> {
    pub(super) requests: Vec<Request>,
    /// The messages that came, with their chats. Edits are left out.
    pub(super) heard: Vec<(i64, Sent)>,
    /// The pages of catch-ups after the first, which come as edits.
    pub(super) later_pages: Vec<String>,
    /// The words of each chat's requests since the last one that it heard of.
    unanswered: HashMap<i64, Vec<String>>,
    telegram: &'a Telegram,
    people: Vec<User>,
    feeds: api::Server,
    /// Of two copies of an offer, one is accepted.
    pressed: HashSet<(i64, String)>,
    rng: Rng,
}

/// The requests' words in a text.
pub(super) fn words_in(text: &str) -> HashSet<&str> {
    let word = |(at, _)| text.get(at..at + PREFIX.len() + RANDOM_LETTERS);
    text.match_indices(PREFIX).filter_map(word).collect()
}

/// Whether it is a page of many reminders that fell due together.
pub(super) fn is_catch_up(sent: &Sent) -> bool {
    sent.text.starts_with('⏰') && sent.text.lines().next().is_some_and(|line| line.ends_with(')'))
}

fn calendar_with(word: &str) -> String {
    let day = (Utc::now() + TimeDelta::days(40)).format("%Y%m%d");
    ics(&[&format!("UID:{word} | SUMMARY:{word} | DTSTART;VALUE=DATE:{day}")])
}

impl<'a> Traffic<'a> {
    pub(super) async fn new(telegram: &'a Telegram, rng: Rng) -> Self {
        let person = |chat| telegram.user(chat, if chat % 2 == 0 { "Ann" } else { "Tom" }, "en");
        let feed = get(async |Path(word): Path<String>| calendar_with(&word));
        let feeds = Router::new().route("/{word}/basic.ics", feed);
        Self {
            requests: Vec::new(),
            heard: Vec::new(),
            later_pages: Vec::new(),
            unanswered: HashMap::new(),
            telegram,
            people: CHATS.map(person).collect(),
            feeds: api::Server::start(([127, 0, 0, 1], 0).into(), feeds).await.unwrap(),
            pressed: HashSet::new(),
            rng,
        }
    }

    /// Returns once the bot has answered everyone, and so knows their names.
    pub(super) async fn greet(&self) {
        self.people.iter().for_each(|person| _ = person.say("/list"));
        for person in &self.people {
            person.next_event().await;
        }
    }

    /// Never returns.
    pub(super) async fn flow(&mut self) {
        let mix = Vec::from_iter(Wish::MIX.into_iter().flat_map(|(it, times)| repeat_n(it, times)));
        let mut ticks = tokio::time::interval(EVERY);
        loop {
            ticks.tick().await;
            self.listen();
            // The owner, whose tasks go to Notion, writes a fifth of it all.
            let who = if self.rng.u8(..5) == 0 { 0 } else { self.rng.usize(..self.people.len()) };
            let (chat, wish) = (self.people[who].id(), mix[self.rng.usize(..mix.len())]);
            if self.unanswered.entry(chat).or_default().len() >= MAX_UNANSWERED {
                continue;
            }
            let made = self.requests.iter().filter(|it| (it.chat, it.wish) == (chat, wish));
            let wish = match wish {
                Wish::Chore if chat % 2 == 1 => Wish::Task,
                Wish::Subscription if made.count() >= 10 => Wish::CalendarFile,
                wish => wish,
            };
            let letters = (0..RANDOM_LETTERS).map(|_| self.rng.char('a'..='y'));
            let word: String = PREFIX.chars().chain(letters).collect();
            let message_id = self.send(&self.people[who], wish, &word);
            self.unanswered.entry(chat).or_default().push(word.clone());
            self.requests.push(Request { chat, message_id, wish, word });
        }
    }

    fn send(&self, person: &User, wish: Wish, word: &str) -> i32 {
        let text = wish.text(word, &format!("http://{}", self.feeds.address()));
        let file = |content: &[u8]| {
            self.telegram.add_file(word, content, content.len() as u64);
            json!({"file_id": word, "file_unique_id": word, "file_name": "a.ics", "width": 640, "height": 480})
        };
        match wish {
            Wish::CalendarFile => {
                person.send(json!({"document": file(calendar_with(word).as_bytes())}))
            }
            Wish::Photo => person.send(json!({"photo": [file(&jpeg(640, 480))], "caption": text})),
            _ => person.say(&text),
        }
    }

    /// Reads what has come, accepts each offer and turns each page. Tells whether it pressed anything.
    pub(super) fn listen(&mut self) -> bool {
        let before = self.pressed.len();
        for person in &self.people {
            for sent in person.take_events() {
                let is_catch_up = is_catch_up(&sent);
                let is_wanted = |label: &str| match is_catch_up {
                    true => label == NEXT_PAGE,
                    false => !sent.edited && ACCEPTING.contains(&label),
                };
                if let Some(button) = sent.buttons.iter().find(|it| is_wanted(&it.label))
                    && self.pressed.insert((person.id(), button.data.clone()))
                {
                    person.press_data(sent.message_id, &button.data);
                }
                let unanswered = self.unanswered.entry(person.id()).or_default();
                if let Some(at) = unanswered.iter().position(|word| sent.text.contains(word)) {
                    unanswered.drain(..=at);
                }
                match (sent.edited, is_catch_up) {
                    (false, _) => self.heard.push((person.id(), sent)),
                    (true, true) => self.later_pages.push(sent.text),
                    (true, false) => {}
                }
            }
        }
        self.pressed.len() > before
    }
}

pub(super) fn teach(model: &OpenAi) {
    model.respond(Kind::Plain, |_| Reply::text("They talked."));
    model.respond(Kind::Structured, |_| Reply::json(json!({"preferences": [], "facts": []})));
    model.respond(Kind::Vision, |request| {
        let caption = request["messages"].as_array().unwrap().last().unwrap().to_string();
        let word = words_in(&caption).into_iter().next().unwrap();
        let day = (Utc::now() + TimeDelta::days(50)).date_naive().to_string();
        let trip = json!({"kind": "event", "title": format!("Trip to {word}"), "when": day});
        Reply::json(json!({"text": "A trip", "items": [trip], "asks_more": false}))
    });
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
