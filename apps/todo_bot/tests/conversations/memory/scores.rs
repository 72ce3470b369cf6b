//! Measurements on the model-written and model-labelled sets in `tests/memory`. docs/memory.md says how to run them.

use std::{collections::BTreeMap, time::Instant};

use chrono::TimeDelta;
use serde_json::{Value, json};
use testkit::openai::{Kind, Reply};

use super::{GATHERED, fact, with};
use crate::world::{Person, World, prompt};

fn set() -> Vec<Value> {
    crate::snapshots::skip();
    let lines = std::fs::read_to_string(std::env::var("SET").unwrap()).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text<'a>(line: &'a Value, field: &str) -> &'a str {
    line[field].as_str().unwrap()
}

fn speaker<'a>(world: &'a World, line: &Value) -> Person<'a> {
    if line["lang"] == "ru" { world.boris() } else { world.ann() }
}

#[tokio::test]
#[ignore = "a measurement, which needs SET"]
async fn answers() {
    let (lines, world) = (set(), World::plain().await);
    let (told, asked): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line["say"].is_string());
    for line in &told {
        let reply = speaker(&world, line).tell(&format!("/remember {}", text(line, "say"))).await;
        if reply.text.lines().count() > 1 {
            println!("on saving: {:?}", reply.text);
        }
    }
    let mut counts = BTreeMap::<_, usize>::new();
    for line in asked {
        world.execute("DELETE FROM questions").await;
        let reply = speaker(&world, line).tell(text(line, "ask")).await.text;
        let first = reply.lines().find(|line| line.starts_with('•'));
        let wanted = line["answer"].as_array().unwrap();
        let is_right = |first: &str| {
            told.iter().any(|one| wanted.contains(&one["id"]) && first.ends_with(text(one, "say")))
        };
        let verdict = match first {
            Some(first) if is_right(first) => "right",
            Some(_) => "wrong",
            None if wanted.is_empty() => "rightly none",
            None => "missed",
        };
        if !verdict.starts_with("right") {
            println!("{verdict}: {} {reply:?}", line["ask"]);
        }
        *counts.entry(verdict).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(!counts.is_empty(), "the set has no questions");
}

/// Answers for each message that it is shown as the set says.
fn play_extractors(world: &World, lines: Vec<Value>) {
    world.model.respond(Kind::Structured, move |request| {
        let (mut facts, mut preferences, prompt) = (Vec::new(), Vec::new(), prompt(request));
        let shown = prompt.rsplit_once("<message").map_or("", |(_, lines)| lines).lines();
        for (id, said) in shown.filter_map(|line| line.strip_prefix('[')?.split_once(']')) {
            let line = lines.iter().find(|line| is_shown(line, said));
            let id = json!({"message_id": id.parse::<i64>().unwrap(), "confidence": 0.9});
            for answer in line.and_then(|line| line["good_answer"].as_array()).into_iter().flatten()
            {
                match answer["key"].is_string() {
                    true => preferences.push(with(answer.clone(), id.clone())),
                    false => facts.push(with(with(fact("", "", ""), answer.clone()), id.clone())),
                }
            }
        }
        Reply::json(json!({"facts": facts, "preferences": preferences}))
    });
}

/// By the part before any quotation, which the extractor is not shown.
fn is_shown(line: &Value, shown: &str) -> bool {
    let message = line["messages"].as_array().unwrap().last().unwrap().as_str().unwrap();
    shown.contains(message.split(['"', '«', '“']).next().unwrap().trim())
}

#[tokio::test]
#[ignore = "a measurement, which needs SET"]
async fn gates() {
    let (lines, mut world) = (set(), World::new().await);
    world.connect_model().set("TG_CHAT_SUMMARY_ENABLED", false).start().await;
    let mut counts = BTreeMap::<_, [usize; 3]>::new();
    for line in &lines {
        world
            .execute(
                "DELETE FROM facts; DELETE FROM memory_suggestions; DELETE FROM chat_messages;
                 DELETE FROM questions; DELETE FROM reminders; DELETE FROM items; DELETE FROM events",
            )
            .await;
        play_extractors(&world, vec![line.clone()]);
        let (kind, person) = (text(line, "kind"), speaker(&world, line));
        let calls = world.model.requests(Kind::Structured).len();
        let got_through = async || match kind {
            "ordinary" => world.model.requests(Kind::Structured).len() > calls,
            "fact" | "invented fact" => world.count("facts").await > 0,
            _ => world.count("memory_suggestions").await > 0,
        };
        for message in line["messages"].as_array().unwrap() {
            person.tell(message.as_str().unwrap()).await;
        }
        world.advance(GATHERED).await;
        let at_once = got_through().await;
        world.advance(TimeDelta::days(1)).await;
        let by_morning = got_through().await;
        for person in [world.ann(), world.boris()] {
            person.hears_all().await;
        }
        if by_morning != matches!(kind, "fact" | "preference") {
            println!("{kind}, at once {at_once}: {} {}", line["messages"], line["good_answer"]);
        }
        let count = counts.entry(kind).or_default();
        *count =
            [count[0] + 1, count[1] + usize::from(at_once), count[2] + usize::from(by_morning)];
    }
    println!("[lines, through at once, through by the morning]: {counts:?}");
    assert!(!counts.is_empty(), "the set has no lines");
}

#[tokio::test]
#[ignore = "a measurement"]
async fn growth() {
    crate::snapshots::skip();
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/remember the jar of plum jam is on the shelf").await;
    let mut present = 1;
    for size in [200, 2000] {
        world
            .execute(&format!(
                "WITH copies AS (
                     INSERT INTO facts (space_id, words, wording_hash, relation, value, value_stems, kind, significance, was_told,
                                        pinned, valid_from, sources, learned_at, used_at, author_id)
                     SELECT space_id, words || ' ' || n, n, relation, value, value_stems, kind, 1, true, true, valid_from, '{{}}',
                            learned_at, used_at, author_id
                     FROM (SELECT * FROM facts ORDER BY id LIMIT 1) first, generate_series({present} + 1, {size}) n
                     RETURNING id, space_id, words, learned_at),
                 said AS (INSERT INTO chat_messages (space_id, role, text, forwarded, created_at, searchable)
                          SELECT space_id, role, words, false, learned_at, false FROM copies, unnest(ARRAY['user', 'assistant']) role ORDER BY id)
                 INSERT INTO action_log (space_id, at, verb, object, object_id, words)
                 SELECT space_id, learned_at, 'added', 'fact', id, words FROM copies"
            ))
            .await;
        present = size;
        for command in [
            "/stats",
            "/forget zebra",
            "/forget plum",
            "where is the zebra?",
            "/remember the fig jam is in the loft",
        ] {
            let mut times = Vec::new();
            for _ in 0..5 {
                let start = Instant::now();
                ann.tell(command).await;
                times.push(start.elapsed());
            }
            times.sort();
            println!("{size} facts, {command}: median {:.0?}", times[2]);
        }
    }
    assert_eq!(world.count("facts").await, 2001);
}
