//! A long day of each of two families, with no model. The messages are model-written.
//!
//! The snapshots show what the bot does with them, not what it should: many are still not understood.

use chrono::TimeDelta;
use serde_json::Value;

use super::marry;
use crate::world::{GUEST, OWNER, World};

async fn replay(script: &str, zone: &str, language: &str, names: &[&str]) {
    let mut world = World::new().await;
    world.set("TG_ALLOWED_USER_IDS", format!("{GUEST},9,10")).start().await;
    let people =
        Vec::from_iter((OWNER..).zip(names).map(|(id, name)| world.person(id, name, language)));
    for person in &people {
        person.ask(&format!("/tz {zone}")).await;
    }
    marry(&people[0], &people[1]).await;
    for (count, guest) in people.iter().enumerate().skip(2) {
        let invitation = people[0].ask("/family").await;
        super::agree(guest, &guest.ask(&format!("/start {}", super::code(&invitation))).await)
            .await;
        for member in &people[..count] {
            super::agree(member, &member.hears().await).await;
        }
        people.iter().for_each(|person| drop(person.take_events()));
    }
    let group = world.telegram.group(-55, "Home", &people[0]);
    let in_group = Vec::from_iter(people.iter().map(|person| person.within(&group)));
    in_group[0].hears().await;
    in_group[0].ask("/family link").await;

    for line in script.lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        let (text, who) =
            (line["text"].as_str().unwrap(), names.iter().position(|name| line["from"] == *name));
        let speaker = &(if line["group"] == true { &in_group } else { &people })[who.unwrap()];
        if line["forward"] == true {
            speaker.forward(text, world.clock.now());
            world.advance(TimeDelta::seconds(5)).await;
        } else {
            speaker.say(text);
        }
        let answers = speaker.hears_all().await;
        assert!(line["group"] == true || !answers.is_empty(), "no answer to {text:?}");
        people.iter().chain(&in_group[..1]).for_each(|person| drop(person.take_events()));
    }
}

#[tokio::test]
async fn in_moscow() {
    replay(include_str!("talk/ru.jsonl"), "Moscow", "ru", &["Оля", "Дмитрий"]).await;
}

#[tokio::test]
async fn in_london() {
    replay(include_str!("talk/en.jsonl"), "London", "en", &["Sarah", "Tom", "Jake", "Margaret"])
        .await;
}
