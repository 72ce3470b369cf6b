//! What a reading tool tells the model.

use agenda::calendar::Entry;
use memory::{delimited, one_line};

use super::MAX_LISTED;
use crate::{Chat, Shown, describe};

const MAX_LINE_CHARS: usize = 400;

/// Set off as data, with the ids that other tools take.
pub fn listing(chat: &Chat, shown: &Shown) -> String {
    let with_id = |id: i64, text: String| format!("id {id}: {}", one_line(&text, MAX_LINE_CHARS));
    let lines: Vec<String> = match shown {
        Shown::Preferences(page) => {
            page.rows.iter().map(|one| describe::preference(chat, &one.entry, 500)).collect()
        }
        Shown::Search(found, _) => {
            found.iter().map(|memory| memory.line(&chat.audience, chat.prefs.zone)).collect()
        }
        Shown::ActionLog(day, done) => describe::action_log(chat, *day, done),
        Shown::Reminders { own, .. } => own
            .rows
            .iter()
            .map(|one| with_id(one.reminder.id.0, describe::reminder(chat, &one.reminder)))
            .collect(),
        Shown::Items(_, page) => {
            page.rows.iter().map(|item| format!("id {}", describe::item_line(chat, item))).collect()
        }
        Shown::Events(page) => page
            .rows
            .iter()
            .map(|one| with_id(one.event.id.0, describe::event(chat, &one.event)))
            .collect(),
        Shown::Plans(plans) => {
            let line = |Entry { event, span }: &Entry| {
                let when = chat.calendar().long_span(span, event.timing.is_all_day);
                with_id(
                    event.id.0,
                    format!("{} — {when}", describe::event_title(chat, event, Some(span))),
                )
            };
            let lines = plans.events.iter().take(MAX_LISTED as usize).map(line);
            lines.chain(chat.texts().beyond(plans.events.len(), MAX_LISTED as usize)).collect()
        }
        Shown::FreeTime { days, together } => describe::free_time(chat, days, *together),
        Shown::List(view, _) => {
            let shown =
                view.goods.iter().filter(|good| !(good.is_bought && view.list.is_shopping()));
            shown
                .map(|good| {
                    format!("{}{}", if good.is_bought { "ticked: " } else { "" }, good.name)
                })
                .collect()
        }
        Shown::Lists(all) => all
            .iter()
            .filter(|(_, list)| !list.is_shopping())
            .map(|(open, list)| format!("{}: {open}", list.name))
            .collect(),
        Shown::Card(card) => {
            let facts = card.facts.iter().chain(&card.last_dose).map(|fact| fact.words.to_string());
            facts
                .chain(
                    card.events
                        .iter()
                        .map(|one| with_id(one.event.id.0, describe::event(chat, &one.event))),
                )
                .collect()
        }
        Shown::Doses(doses) => doses.iter().map(|dose| dose.words.to_string()).collect(),
        Shown::Turns(tasks) => {
            tasks.iter().map(|task| format!("id {}", describe::item_line(chat, task))).collect()
        }
        Shown::Completions(task, latest) => describe::completions(chat, task, latest),
        Shown::Records(records) => {
            records.iter().flat_map(|record| describe::record(chat, record, &[])).collect()
        }
        _ => Vec::new(),
    };
    if lines.is_empty() {
        "Nothing found.".to_owned()
    } else {
        delimited("found", &lines.join("\n"))
    }
}
