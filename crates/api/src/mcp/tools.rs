//! MCP's tools. They are the catalogue's under their published names, but for two that have no
//! counterpart in a chat: recalling with no query, and confirming by a code.

use actions::{
    Change, Chat, MemoryChange, Outcome, Refusal, TimeQuestion, describe,
    tools::{self, Call, Turn},
};
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use serde_path_to_error::deserialize as read;

use crate::{
    caller::Caller,
    endpoint::input_schema,
    error::{Error, Result},
    fields::{Id, Text},
    routes::forgetting::{self, Confirmation, Words},
};

/// The published name of each tool that is taken from the catalogue, and its name there.
const NAMES: [(&str, &str); 4] = [
    ("remember", "fact_remember"),
    ("list_preferences", "preferences_list"),
    ("add_reminder", "reminder_add"),
    ("list_reminders", "reminders_list"),
];
/// The same for the one argument whose name differs.
const ARGUMENT: (&str, &str) = ("text", "words");

/// A tool's words for the model that called it.
pub(super) enum Answer {
    Done(String),
    Refused(String),
}

#[derive(Deserialize, JsonSchema)]
struct Recall {
    /// A question or a few distinctive words. Add "before" for what used to be true.
    query: Option<Text<10_000>>,
}

#[derive(Deserialize, JsonSchema)]
struct Forget {
    /// One or two distinctive words.
    words: Words,
    /// From the preview, once the person has agreed to it.
    confirmation: Option<Confirmation>,
}

/// The catalogue's tool, and the schema of its arguments under their published names.
fn published(name: &str) -> Option<(&'static tools::Tool, Value)> {
    let (_, own) = NAMES.iter().find(|(published, _)| *published == name)?;
    let tool = tools::catalogue().iter().find(|tool| tool.name == *own)?;
    let rename = |name: &str| if name == ARGUMENT.1 { ARGUMENT.0 } else { name }.to_owned();
    let fields = tool.arguments["properties"].as_object().into_iter().flatten();
    let fields: Map<_, _> = fields.map(|(name, schema)| (rename(name), schema.clone())).collect();
    let required: Vec<_> = required(&tool.arguments).map(rename).collect();
    Some((tool, json!({"type": "object", "properties": fields, "required": required})))
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub(super) fn all() -> Vec<Tool> {
    let tool =
        |name: &'static str, description: &'static str, schema: Value, hints: ToolAnnotations| {
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
                .with_annotations(hints.open_world(false))
        };
    let reads = || ToolAnnotations::new().read_only(true);
    let mut all = Vec::from_iter(NAMES.iter().filter_map(|(name, _)| {
        let (own, schema) = published(name)?;
        let hints =
            if own.only_reads() { reads() } else { ToolAnnotations::new().destructive(false) };
        Some(tool(name, &own.description, schema, hints))
    }));
    let recall = "Searches the facts known of the person and their family. With no query, gives their preferences, \
        the main facts and their local time.";
    let forget = "Forgets all that has these words, for good. The first call erases nothing and returns a preview: show it \
        to the person, and only if they agree call again with its `confirmation`.";
    let own = [
        tool("recall", recall, input_schema::<Recall>(), reads()),
        tool("forget", forget, input_schema::<Forget>(), ToolAnnotations::new().destructive(true)),
    ];
    // They go with `remember`.
    all.splice(1..1, own);
    all
}

/// `None` if there is no such tool.
pub(super) async fn call(caller: &Caller, name: &str, arguments: Value) -> Result<Option<Answer>> {
    let (me, mut queries) = (Id::me(), Vec::new());
    let call = match (name, published(name)) {
        (_, Some((tool, schema))) => Some(checked(tool, &schema, arguments)?),
        ("recall", _) => {
            match read::<_, Recall>(arguments)?.query.filter(|text| !text.0.trim().is_empty()) {
                Some(Text(query)) => {
                    queries.push(caller.query(&me, &query).await?);
                    Some(Call::HistorySearch { query })
                }
                None => None,
            }
        }
        ("forget", _) => {
            let Forget { words, confirmation } = read(arguments)?;
            let forgetting = forgetting::forget(caller, &me, words, confirmation).await?;
            return Ok(Some(Answer::Done(json!(forgetting).to_string())));
        }
        _ => return Ok(None),
    };
    let mut visit = caller.visit_or_create(&me).await?.without_history(queries).await?;
    let session = &mut visit.session;
    let can_search = session.prefs().chat_memory;
    let answer = match call.filter(|call| can_search || !matches!(call, Call::HistorySearch { .. }))
    {
        Some(call) => {
            let outcome = tools::run(session, call, Turn::default()).await?;
            answer(session, &outcome)
        }
        None => Answer::Done(
            tools::context(session, "", tools::BUDGET_WITHOUT_MODEL, None)
                .await?
                .text
                .into_string(),
        ),
    };
    if let Answer::Done(_) = answer {
        visit.commit().await?;
    }
    Ok(Some(answer))
}

/// Holds each required text to its schema, so that an error names its field.
fn checked(tool: &tools::Tool, schema: &Value, mut arguments: Value) -> Result<Call> {
    for name in required(schema) {
        let max = schema["properties"][name]["maxLength"].as_u64().unwrap_or(u64::MAX);
        match arguments[name].as_str().map(str::trim) {
            None => return Err(Error::invalid(name, "is missing, or is no string")),
            Some("") => return Err(Error::invalid(name, "must not be blank")),
            Some(text) if text.chars().count() as u64 > max => {
                return Err(Error::invalid(name, format!("longer than {max} characters")));
            }
            Some(text) => {
                let own = if name == ARGUMENT.0 { ARGUMENT.1 } else { name };
                arguments[own] = text.to_owned().into();
            }
        }
    }
    tool.call(arguments).map_err(|problem| Error::invalid("arguments", problem))
}

fn answer(chat: &Chat, outcome: &Outcome) -> Answer {
    let t = chat.texts();
    match (outcome, outcome.change()) {
        (Outcome::Shown(shown), _) => Answer::Done(tools::listing(chat, shown)),
        (_, Some(Change::Reminder(reminder, _))) => {
            let zone =
                describe::assumed_zone(chat).map(|line| format!("\n{line}")).unwrap_or_default();
            Answer::Done(t.reminder_set(describe::reminder(chat, reminder)) + &zone)
        }
        (_, Some(Change::Memory(MemoryChange::Known(fact)))) => {
            Answer::Done(t.already_known(&fact.words))
        }
        (_, Some(Change::Memory(MemoryChange::Saved { facts, .. }))) => {
            let lines = facts.iter().flat_map(|(fact, replaced)| {
                [t.saved_personal(&fact.words)]
                    .into_iter()
                    .chain(replaced.iter().map(move |old| t.no_longer(&old.words)))
            });
            Answer::Done(lines.collect::<Vec<_>>().join("\n"))
        }
        (Outcome::NeedsTime(question), _) if let TimeQuestion::Doubt(_, question) = &**question => {
            let options = question
                .options
                .iter()
                .map(|option| format!("\n- {}", chat.calendar().option(option, chat.now())));
            Answer::Refused(format!(
                "Nothing was stored. Ask the person, then call again with a clear `when`.\n{}{}",
                t.doubt(&question.doubt),
                options.collect::<String>()
            ))
        }
        (Outcome::Refused(Refusal::Misuse(problem)), _) => Answer::Refused(tools::refusal(problem)),
        (Outcome::Refused(why), _) => Answer::Refused(why.explain(t).unwrap_or_default()),
        _ => Answer::Refused(tools::refusal("this needs the person's answer in the chat")),
    }
}
