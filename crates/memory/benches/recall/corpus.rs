//! Conversations, with questions that name the turns which answer them.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use memory::messages::Role;
use sanitize::Clean;
use serde_json::Value;

const BETWEEN_TURNS: TimeDelta = TimeDelta::seconds(30);
const TURNS_IN_DAY: i32 = 20;

#[derive(Default)]
pub(crate) struct Conversation {
    pub(crate) turns: Vec<Turn>,
    pub(crate) questions: Vec<Question>,
}

#[derive(Clone)]
pub(crate) struct Turn {
    pub(crate) label: String,
    pub(crate) role: Role,
    pub(crate) speaker: Option<Clean>,
    pub(crate) text: Clean,
    pub(crate) at: DateTime<Utc>,
}

pub(crate) struct Question {
    pub(crate) group: String,
    pub(crate) text: Clean,
    /// Labels of turns.
    pub(crate) evidence: BTreeSet<String>,
}

impl Conversation {
    /// Goes on with the turns of `others`, over and over, until there are `size` in all.
    pub(crate) fn bury(&mut self, others: &[Self], size: usize) {
        let end = self.turns.last().map_or(DateTime::UNIX_EPOCH, |turn| turn.at);
        let later = (0..).zip(others.iter().flat_map(|other| &other.turns).cycle());
        let later = later.map(|(n, turn): (i32, &Turn)| Turn {
            label: String::new(),
            at: end
                + TimeDelta::days(1) * (1 + n / TURNS_IN_DAY)
                + BETWEEN_TURNS * (n % TURNS_IN_DAY),
            ..turn.clone()
        });
        let missing = size.saturating_sub(self.turns.len());
        self.turns.extend(later.take(missing));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn locomo(path: &Path) -> Result<Vec<Conversation>> {
    let file = fs::read(path)
        .with_context(|| format!("can't read {}; give its full path", path.display()))?;
    serde_json::from_slice::<Vec<Value>>(&file)?.iter().map(locomo_conversation).collect()
}

fn locomo_conversation(sample: &Value) -> Result<Conversation> {
    let mut turns = Vec::new();
    for day in 1.. {
        let Some(said) = sample["conversation"][format!("session_{day}")].as_array() else { break };
        let start = text(&sample["conversation"][format!("session_{day}_date_time")]);
        let start = NaiveDateTime::parse_from_str(start, "%I:%M %p on %d %B, %Y")?.and_utc();
        turns.extend((0..).zip(said).map(|(n, turn)| Turn {
            label: text(&turn["dia_id"]).to_owned(),
            role: Role::User,
            speaker: Some(Clean::new(text(&turn["speaker"]))),
            text: Clean::new(text(&turn["text"])),
            at: start + BETWEEN_TURNS * n,
        }));
    }
    // Category 5 has no answer to find.
    let answerable = items(&sample["qa"])
        .iter()
        .filter(|qa| qa["category"] != 5 && !items(&qa["evidence"]).is_empty());
    let questions = answerable.map(|qa| Question {
        group: String::new(),
        text: Clean::new(text(&qa["question"])),
        evidence: items(&qa["evidence"]).iter().map(|id| text(id).to_owned()).collect(),
    });
    Ok(Conversation { turns, questions: questions.collect() })
}

/// One private chat in Russian, with the questions of that `part`. Model-written and model-labelled.
pub(crate) fn russian(part: &str) -> Result<Conversation> {
    let mut chat = Conversation::default();
    for line in include_str!("russian.jsonl").lines() {
        let line: Value = serde_json::from_str(line)?;
        if line["text"].is_string() {
            chat.turns.push(Turn {
                label: line["id"].to_string(),
                role: if line["who"] == "user" { Role::User } else { Role::Assistant },
                speaker: None,
                text: Clean::new(text(&line["text"])),
                at: text(&line["at"]).parse()?,
            });
        } else if line["part"] == part {
            chat.questions.push(Question {
                group: String::new(),
                text: Clean::new(text(&line["question"])),
                evidence: items(&line["evidence"]).iter().map(Value::to_string).collect(),
            });
        }
    }
    Ok(chat)
}

/// Reads `own_set.txt`, whose head gives its format.
pub(crate) fn own() -> Result<Conversation> {
    let mut own = Conversation::default();
    let mut at = DateTime::UNIX_EPOCH;
    for line in include_str!("own_set.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.split(" | ").collect::<Vec<_>>()[..] {
            [""] => {}
            [day] => at = format!("{day}T10:00:00Z").parse()?,
            [label, text] => {
                at += BETWEEN_TURNS;
                let role = if label == "bot" { Role::Assistant } else { Role::User };
                own.turns.push(Turn {
                    label: label.to_owned(),
                    role,
                    speaker: None,
                    text: Clean::new(text),
                    at,
                });
            }
            [group, text, evidence] => own.questions.push(Question {
                group: group.to_owned(),
                text: Clean::new(text),
                evidence: evidence.split(' ').map(str::to_owned).collect(),
            }),
            _ => anyhow::bail!("own_set.txt has a line of no known kind: {line}"),
        }
    }
    Ok(own)
}
