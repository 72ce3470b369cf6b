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
        Shown::Shopping(all) => {
            all.iter().filter(|good| !good.is_bought).map(|good| good.name.to_string()).collect()
        }
        _ => Vec::new(),
    };
    if lines.is_empty() {
        "Nothing found.".to_owned()
    } else {
        delimited("found", &lines.join("\n"))
    }
}
