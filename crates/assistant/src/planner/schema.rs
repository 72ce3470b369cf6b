//! The planner's tools as the model sees them. None takes a chat or a user: code decides whose data is meant.

use agenda::items::{Detail, Kind};
use llm::{Tool, optional, strict_object};
use memory::{
    notes::NoteKind,
    preferences::{Category, Known, Scope},
};
use serde_json::{Value, json};

const WHEN: &str = "The person's own time words, such as \"tomorrow at 5pm\" or \"every Monday at 9:00\", with \
    how long it goes on and how often to nag if they said; or a local date and time such as 2027-03-08T09:30.";

type Field = (&'static str, Value);

/// Forwarded words alone are someone else's, and may change nothing.
pub(super) fn offered(has_own_words: bool, has_memory: bool) -> Vec<Tool> {
    let mut tools = reading();
    if has_own_words {
        tools.extend(writing());
        tools.extend(has_memory.then(note_taking).into_iter().flatten());
    }
    tools.extend(together(has_own_words));
    tools
}

pub(super) fn together(may_write: bool) -> Vec<Tool> {
    let id = || ("id", json!({"type": "integer"}));
    let names = || [("names", json!({"type": "array", "items": {"type": "string"}}))];
    let day = [
        ("day", text("A local date such as 2027-03-08.")),
        ("together", flag("The whole family, not the person alone.")),
    ];
    let reading = [
        tool(
            "events_list",
            "Lists the coming events, personal and the family's, with their ids.",
            [],
        ),
        tool("free_time", "Tells when the person or the family is free on a day.", day),
        tool("shopping_list", "Lists what the family has yet to buy.", []),
    ];
    let event = [
        ("title", text("In the person's own words.")),
        ("when", text(WHEN)),
        ("minutes", optional(json!({"type": "integer"}))),
        ("for_family", flag("Only if it is plainly the whole family's or the children's.")),
    ];
    let errand = [
        ("whom", text("One or more first names, or \"everyone\".")),
        ("subject", text("In the person's own words.")),
        ("when", text(WHEN)),
    ];
    let writing = [
        tool(
            "event_add",
            "Puts an appointment or other event in the calendar. Code checks it for clashes.",
            event,
        ),
        tool("event_move", "Moves an event.", [id(), ("when", text(WHEN))]),
        tool("event_delete", "Asks the person to confirm deleting an event.", [id()]),
        tool("shopping_add", "Adds things to the family's shopping list. Never presents.", names()),
        tool("shopping_bought", "Ticks things off the shopping list.", names()),
        tool(
            "remind_other",
            "Sets a reminder for another member of the family, on their clock, or for all.",
            errand,
        ),
    ];
    reading.into_iter().chain(writing.into_iter().filter(|_| may_write)).collect()
}

fn reading() -> Vec<Tool> {
    let item_filter = [
        ("kind", one_of(Kind::ALL)),
        ("words", optional(text("Only items with these words."))),
        ("include_finished", optional(flag("Also those that are done."))),
    ];
    vec![
        tool("preferences_list", "Lists the person's preferences, inactive ones too.", []),
        tool(
            "history_search",
            "Searches all of memory: messages, day notes, and facts, archived ones too.",
            [(
                "query",
                text(
                    "A question or a few distinctive words. Add \"before\" for what used to be true.",
                ),
            )],
        ),
        tool(
            "actions_list",
            "Lists what you did on one day.",
            [("day", text("A local date such as 2027-03-08."))],
        ),
        tool("reminders_list", "Lists the coming reminders with their ids.", []),
        tool(
            "items_list",
            "Lists or finds tasks, ideas, posts or journal entries, with their ids.",
            item_filter,
        ),
    ]
}

fn writing() -> Vec<Tool> {
    let id = || ("id", json!({"type": "integer"}));
    let known =
        Known::ALL.map(|known| format!("{} ({})", known.key(), known.examples())).join(", ");
    let preference = [
        ("key", text(&format!("English snake_case. Code obeys these: {known}."))),
        ("value", text("Short, in the person's language.")),
        ("category", one_of(Category::ALL)),
        ("scope", one_of(Scope::ALL)),
    ];
    let reminder = [
        ("subject", text("What to remind of, in the person's own words.")),
        ("when", text(WHEN)),
        ("nag", optional(flag("Repeat until it is marked done; only if asked."))),
    ];
    let reminder_change = [
        id(),
        (
            "action",
            one_of(["move", "rename", "pause", "resume", "skip", "done", "snooze", "delete"]),
        ),
        ("when", optional(text(WHEN))),
        ("subject", optional(text("The new subject, for `rename`."))),
    ];
    let title = || text("In the person's own words.");
    let stage = ("stage", optional(one_of(["open", "started", "done", "cancelled"])));
    vec![
        tool(
            "preference_set",
            "Saves a lasting preference that the person asked to save.",
            preference,
        ),
        tool(
            "preference_remove",
            "Asks the person to confirm removing a preference.",
            [("key", text("Its key."))],
        ),
        tool("reminder_add", "Sets a one-off or repeating reminder.", reminder),
        tool(
            "reminder_change",
            "Changes a reminder. `done` and `snooze` act on the time that it last came; `skip` on its next. \
             `delete` asks the person to confirm.",
            reminder_change,
        ),
        tool(
            "item_add",
            "Adds a task, an idea, a social post or a journal entry.",
            item([("kind", one_of(Kind::ALL)), ("title", title())]),
        ),
        tool(
            "item_change",
            "Changes or finishes an item; a field with no value stays as it is.",
            item([id(), stage, ("title", optional(title()))]),
        ),
        tool(
            "fact_remember",
            "Stores a fact that the person asked you to remember.",
            [("words", text("In the person's own words."))],
        ),
        tool(
            "memory_forget",
            "Asks the person to confirm forgetting all that has these words.",
            [("words", text("One or two distinctive words."))],
        ),
        tool("item_delete", "Asks the person to confirm deleting an item.", [id()]),
    ]
}

fn note_taking() -> Vec<Tool> {
    let note = [
        ("kind", one_of([NoteKind::Learning, NoteKind::Unfinished])),
        ("text", text("One sentence.")),
    ];
    vec![
        tool(
            "note_add",
            "Notes for yourself a lesson on helping this person, or a matter to come back to.",
            note,
        ),
        tool(
            "note_close",
            "Drops a note of yours that is settled or wrong.",
            [("id", json!({"type": "integer"}))],
        ),
    ]
}

fn item(own: impl IntoIterator<Item = Field>) -> impl Iterator<Item = Field> {
    let names: Vec<_> = Kind::ALL.into_iter().flat_map(Detail::of).collect();
    let detail =
        strict_object([("name", one_of(names)), ("value", text("Mood and energy are 1 to 5."))]);
    own.into_iter().chain([
        ("due", optional(text("The person's own time words, or a local date or date and time; \"none\" clears it."))),
        ("priority", optional(one_of(["high", "medium", "low"]))),
        ("tags", optional(json!({"type": "array", "items": {"type": "string"}}))),
        ("details", optional(json!({"type": "array", "items": detail}))),
        ("secret", optional(flag("Keep it out of Notion."))),
    ])
}

fn tool(
    name: &'static str,
    description: &'static str,
    fields: impl IntoIterator<Item = Field>,
) -> Tool {
    Tool { name, description, parameters: strict_object(fields) }
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

fn flag(description: &str) -> Value {
    json!({"type": "boolean", "description": description})
}

fn one_of(values: impl serde::Serialize) -> Value {
    json!({"type": "string", "enum": values})
}
