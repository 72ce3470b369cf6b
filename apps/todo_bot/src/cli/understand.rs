//! `todo_bot understand`: what the rules make of a message, line by line.

use std::process::ExitCode;

use anyhow::Result;
use intent::{Intent, Mistake, Order, Scene, Sort, View, Which};
use serde_json::{Value, json};

pub(crate) fn run() -> Result<ExitCode> {
    super::json_lines::answer_each(read)
}

fn read(line: &str) -> Result<Value> {
    let (text, moment) = super::parse::text_and_moment(line)?;
    let (mut intents, mut other, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for parse in intent::read(&sanitize::Clean::new(text), &Scene::blank(moment)) {
        for request in &parse.requests {
            let (rule, words) = (request.rule.name(), &request.words);
            let Some((verb, thing)) = verb_and_thing(&request.intent) else {
                other.push(json!({"rule": rule, "words": words}));
                continue;
            };
            // Forgetting waits for a confirmation, and a mistake is answered with a hint.
            let is_offered = matches!(request.intent, Intent::Forget(_) | Intent::Mistake(_));
            let sure = !parse.is_tentative && !is_offered;
            intents.push(
                json!({"verb": verb, "thing": thing, "sure": sure, "rule": rule, "words": words}),
            );
        }
        unread.extend(parse.unread);
    }
    Ok(json!({"intents": intents, "other": other, "unread": unread}))
}

/// `None` for what is about no stored thing, such as `/help` or "thanks".
fn verb_and_thing(intent: &Intent) -> Option<(&'static str, &'static str)> {
    Some(match intent {
        Intent::AddReminder(_) | Intent::AddErrand(_) => ("add", "reminder"),
        Intent::AddEvent(_) | Intent::Mistake(Mistake::EventUsage) => ("add", "event"),
        Intent::AddItem(..) | Intent::Buy { dated: Some(_), .. } => ("add", "task"),
        Intent::Buy { .. } | Intent::AddToList(_) => ("add", "list"),
        Intent::Bought(_) => ("done", "list"),
        Intent::RemoveGoods(_) => ("remove", "list"),
        Intent::Remember(_) | Intent::RememberAttached | Intent::Routines(_) => ("add", "fact"),
        Intent::Forget(_) => ("remove", "fact"),
        Intent::SetPreference { .. } | Intent::SetZone(_) => ("change", "preference"),
        Intent::RemovePreference { .. } => ("remove", "preference"),
        Intent::Change(_, Order::RemindBefore(..) | Order::Notify(_)) => ("add", "reminder"),
        Intent::Change(which, order) => (verb(order), thing(which)),
        Intent::Show(view) => ("show", shown(view)),
        Intent::Undo(_)
        | Intent::PassOn(..)
        | Intent::Narrow(_)
        | Intent::Answer(_)
        | Intent::OfferForForward
        | Intent::Command(_)
        | Intent::Mistake(_)
        | Intent::Thanks => return None,
    })
}

fn verb(order: &Order) -> &'static str {
    match order {
        Order::Show | Order::Explain | Order::When { .. } => "show",
        Order::Done => "done",
        Order::Delete | Order::DeleteSome(_) => "remove",
        _ => "change",
    }
}

fn thing(which: &Which) -> &'static str {
    match which {
        Which::Named(_, [Sort::Event, ..]) => "event",
        Which::Named(_, [Sort::Item, ..]) | Which::Number(_) => "task",
        Which::Named(..) | Which::Due(_) | Which::It => "reminder",
    }
}

fn shown(view: &View) -> &'static str {
    match view {
        View::Reminders | View::LatestDelivery | View::Record { .. } => "reminder",
        View::Items(_) | View::ItemsWith(_) => "task",
        View::Events | View::Calendars => "event",
        View::Shopping => "list",
        View::Facts(_) | View::Notes | View::Search(_) => "fact",
        View::Preferences => "preference",
        View::Today
        | View::Tomorrow
        | View::Week
        | View::Day(_)
        | View::Period(_)
        | View::Month(_)
        | View::FreeTime { .. }
        | View::ActionLog(_) => "agenda",
    }
}
