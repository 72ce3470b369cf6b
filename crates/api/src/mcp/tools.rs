//! MCP's tools: the catalogue's for the calendar, tasks and lists, and six for memory and reminders
//! that take plainer arguments.

use actions::tools::{self, Addition, Call, Part, State, Told, Turn, Work};
use rmcp::model::{Tool, ToolAnnotations};
use sanitize::Clean;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use serde_path_to_error::deserialize as read;

use crate::{
    caller::Caller,
    endpoint::input_schema,
    error::{Error, Result},
    fields::{Id, Text},
    routes::forgetting::{self, Confirmation, Words},
};

const FROM_CATALOGUE: [&str; 4] = ["agenda", "add", "change", "list_change"];

/// A tool's words for the model that called it.
pub(super) enum Answer {
    Done(String),
    Refused(String),
}

#[derive(Deserialize, JsonSchema)]
struct Remember {
    /// One statement, in the person's own words.
    text: Text<{ memory::facts::Fact::MAX_CHARS }>,
}

#[derive(Deserialize, JsonSchema)]
struct AddReminder {
    /// What to remind of, in the person's own words.
    subject: Text<1000>,
    /// The person's own time words, such as "tomorrow at 5pm" or "every Monday at 9:00", or an ISO time.
    when: Text<500>,
    /// Repeat until it is marked done; only if asked.
    nag: Option<bool>,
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

fn from_catalogue() -> impl Iterator<Item = &'static tools::Tool> {
    tools::catalogue().iter().filter(|tool| FROM_CATALOGUE.contains(&tool.name.as_str()))
}

pub(super) fn all() -> Vec<Tool> {
    let tool =
        |name: &'static str, description: &'static str, schema: Value, hints: ToolAnnotations| {
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
                .with_annotations(hints.open_world(false))
        };
    let (reads, writes) = (
        || ToolAnnotations::new().read_only(true),
        |destroys| ToolAnnotations::new().destructive(destroys),
    );
    let none = || json!({"type": "object", "properties": {}});
    let recall = "Searches the facts known of the person and their family. With no query, gives their preferences, \
        the main facts and their local time.";
    let forget = "Forgets all that has these words, for good. The first call erases nothing and returns a preview: show it \
        to the person, and only if they agree call again with its `confirmation`.";
    let own = [
        tool(
            "remember",
            "Stores a fact that the person asked you to remember.",
            input_schema::<Remember>(),
            writes(false),
        ),
        tool("recall", recall, input_schema::<Recall>(), reads()),
        tool("forget", forget, input_schema::<Forget>(), writes(true)),
        tool(
            "list_preferences",
            "Lists the person's preferences, inactive ones too.",
            none(),
            reads(),
        ),
        tool(
            "add_reminder",
            "Sets a one-off or repeating reminder.",
            input_schema::<AddReminder>(),
            writes(false),
        ),
        tool("list_reminders", "Lists the coming reminders with their ids.", none(), reads()),
    ];
    let shared = from_catalogue().map(|one| {
        let hints = if one.only_reads() { reads() } else { writes(one.name != "add") };
        tool(&one.name, &one.description, one.arguments.clone(), hints)
    });
    own.into_iter().chain(shared).collect()
}

/// `None` if there is no such tool.
pub(super) async fn call(caller: &Caller, name: &str, arguments: Value) -> Result<Option<Answer>> {
    let (me, mut queries) = (Id::me(), Vec::new());
    let listing = |part| Some(Call::Agenda { period: None, words: None, only: Some(part) });
    let adding = |one| Some(Call::Add { things: vec![one] });
    let call = match name {
        "remember" => adding(Addition::fact(filled("text", read::<_, Remember>(arguments)?.text)?)),
        "add_reminder" => {
            let AddReminder { subject, when, nag } = read(arguments)?;
            adding(Addition::reminder(filled("subject", subject)?, filled("when", when)?, nag))
        }
        "list_preferences" => listing(Part::Preferences),
        "list_reminders" => listing(Part::Reminders),
        "recall" => {
            match read::<_, Recall>(arguments)?.query.filter(|text| !text.0.trim().is_empty()) {
                Some(Text(query)) => {
                    if let Some((_, prefs)) = caller.chat_of(&me).await? {
                        queries.push(caller.query(&prefs, &query).await);
                    }
                    Some(Call::HistorySearch { query })
                }
                None => None,
            }
        }
        "forget" => {
            let Forget { words, confirmation } = read(arguments)?;
            let forgetting = forgetting::forget(caller, &me, words, confirmation).await?;
            return Ok(Some(Answer::Done(json!(forgetting).to_string())));
        }
        _ => match from_catalogue().find(|tool| tool.name == name) {
            Some(tool) => {
                Some(tool.call(arguments).map_err(|problem| Error::invalid("arguments", problem))?)
            }
            None => return Ok(None),
        },
    };
    let mut visit = caller.visit_or_create(&me).await?.without_history(queries).await?;
    let session = &mut visit.session;
    let can_search = session.prefs().chat_memory;
    let answer = match call.filter(|call| can_search || !matches!(call, Call::HistorySearch { .. }))
    {
        Some(call) => {
            match Work::default().run(session, &[call], &Turn::default()).await?.0.pop() {
                Some(Told { text, state: State::Failed }) => Answer::Refused(text),
                told => Answer::Done(told.map(|told| told.text).unwrap_or_default()),
            }
        }
        None => {
            let context = tools::context(session, "", tools::BUDGET_WITHOUT_MODEL, None).await?;
            Answer::Done(context.text.into_string())
        }
    };
    if let Answer::Done(_) = answer {
        visit.commit().await?;
    }
    Ok(Some(answer))
}

fn filled<const MAX: usize>(field: &str, Text(text): Text<MAX>) -> Result<Clean> {
    match text.trim() {
        "" => Err(Error::invalid(field, "must not be blank")),
        text => Ok(Clean::new(text)),
    }
}
