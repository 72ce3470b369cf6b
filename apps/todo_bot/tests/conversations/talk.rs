//! Scores a batch of whole messages by what they store: `TALK=FILE ./test --test conversations -- --ignored --nocapture talk::`.
//!
//! `docs/understanding.md` gives the file's form. The batches in `tests/talk` are model-written and model-labelled.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    family::{agree, code, marry},
    world::{Person, World},
};

/// Each stored thing as its kind, its id and its state. Copies for several members share an id.
const STORED: &str = "SELECT jsonb_build_array(kind, id, string_agg(state, '' ORDER BY state)) FROM (
    SELECT 'reminder' AS kind, coalesce(-errand_id, id) AS id, (subject, schedules, next_at, paused, nag)::text AS state FROM reminders
    UNION ALL SELECT 'event', id, (space_id, title, schedules, minutes, details, (SELECT string_agg(leads::text, '') FROM event_leads WHERE event_id = id))::text FROM events
    UNION ALL SELECT 'task', coalesce((SELECT min(id) FROM items other WHERE other.chore_id = items.chore_id), id),
                     (title, stage, priority, due_on, due_at, repeat)::text FROM items WHERE NOT removed
    UNION ALL SELECT 'entry', id, (name, bought_at)::text FROM shopping_items
    UNION ALL SELECT 'fact', id, words FROM facts WHERE valid_until IS NULL) things GROUP BY kind, id";
const EMPTIED: &str = "reminders events items chores shopping_items shopping_history lists chat_messages outbox questions changes";

async fn stored(world: &World) -> BTreeMap<(String, i64), String> {
    let rows = world.column(STORED).await.into_iter();
    rows.map(|row| serde_json::from_str::<(String, i64, String)>(&row).unwrap())
        .map(|(kind, id, state)| ((kind, id), state))
        .collect()
}

/// As "+task", "-event" or "~entry".
fn changes(
    before: &BTreeMap<(String, i64), String>,
    after: &BTreeMap<(String, i64), String>,
) -> Vec<String> {
    let all = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let change = |thing: &(String, i64)| match (before.get(thing), after.get(thing)) {
        (None, _) => Some(format!("+{}", thing.0)),
        (_, None) => Some(format!("-{}", thing.0)),
        (old, new) => (old != new).then(|| format!("~{}", thing.0)),
    };
    all.into_iter().filter_map(change).collect()
}

/// Whether each change is one of the `wanted`, and each of those has come about.
fn are_as_wanted(changes: &[String], wanted: &[&str]) -> bool {
    let Some((first, rest)) = changes.split_first() else { return wanted.is_empty() };
    let fitting = (0..wanted.len()).filter(|at| {
        wanted[*at].split('|').any(|one| one == first) && !wanted[..*at].contains(&wanted[*at])
    });
    fitting.into_iter().any(|at| are_as_wanted(rest, &[&wanted[..at], &wanted[at + 1..]].concat()))
}

fn texts<'a>(case: &'a Value, field: &str) -> Vec<&'a str> {
    case[field].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

async fn replies(person: &Person<'_>, text: &str) -> String {
    person.say(text);
    Vec::from_iter(person.hears_all().await.into_iter().map(|sent| sent.text)).join("\n")
}

#[tokio::test]
#[ignore = "a measurement, which needs TALK"]
async fn score() {
    crate::snapshots::skip();
    let batch = std::fs::read_to_string(std::env::var("TALK").unwrap()).unwrap();
    let mut world = World::new().await;
    world.set("TG_ALLOWED_USER_IDS", "8,9,11,12").start().await;
    let people = [
        (7, "Sarah", "en"),
        (8, "Tom", "en"),
        (9, "Jake", "en"),
        (11, "Оля", "ru"),
        (12, "Дима", "ru"),
    ];
    let [sarah, tom, jake, olya, dima] =
        people.map(|(id, name, language)| world.person(id, name, language));
    marry(&sarah, &tom).await;
    marry(&olya, &dima).await;
    let invitation = sarah.ask("/family").await;
    agree(&jake, &jake.ask(&format!("/start {}", code(&invitation))).await).await;
    agree(&sarah, &sarah.hears().await).await;
    agree(&tom, &tom.hears().await).await;
    for text in ["/tz UTC", "my husband is Tom", "our daughter Mia is 7"] {
        replies(&sarah, text).await;
    }
    for text in ["/tz UTC", "нашу дочку зовут Маша", "нашего сына зовут Петя"]
    {
        replies(&olya, text).await;
    }
    let known = world.column("SELECT max(id) FROM facts").await.remove(0);

    let mut counts = BTreeMap::<_, usize>::new();
    for case in batch.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let emptying =
            String::from_iter(EMPTIED.split(' ').map(|table| format!("DELETE FROM {table};")));
        world.execute(&format!("{emptying} DELETE FROM facts WHERE id > {known}; UPDATE facts SET valid_until = NULL")).await;
        let (language, text) =
            (case["lang"].as_str().unwrap().to_owned(), case["text"].as_str().unwrap());
        let speaker = if language == "ru" { &olya } else { &sarah };
        for earlier in texts(&case, "before") {
            replies(speaker, earlier).await;
        }
        let before = stored(&world).await;
        let reply = replies(speaker, text).await;
        let (changes, lower) =
            (changes(&before, &stored(&world).await), reply.to_lowercase().replace('ё', "е"));
        let is_answered =
            texts(&case, "has").iter().all(|part| lower.contains(&part.replace('ё', "е")))
                && !lower.contains("didn't catch")
                && !lower.starts_with("не понял");
        let verdict = match (
            is_answered && are_as_wanted(&changes, &texts(&case, "effect")),
            changes.is_empty(),
        ) {
            (true, _) => "right",
            (false, true) => "unhelpful",
            (false, false) => "wrong",
        };
        if verdict != "right" {
            println!(
                "{verdict}: {} {text:?} wants {} {}, got {changes:?} {reply:?}",
                case["before"], case["effect"], case["has"]
            );
        }
        *counts.entry((language, verdict)).or_default() += 1;
    }
    for person in [sarah, tom, jake, olya, dima] {
        person.hears_all().await;
    }
    println!("{counts:?}");
    assert!(!counts.is_empty(), "the batch has no lines");
}
