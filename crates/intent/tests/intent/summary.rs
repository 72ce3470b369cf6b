//! Parses in one short line, as the tables give them.

use chrono::{DateTime, Utc};
use intent::{Answer, Goods, Intent, ItemWords, Order, Parse, Which, Whom};
use sanitize::Clean;
use when::{Correction, Edit, Reading, Schedule};

use crate::moment;

/// Parses are parted by `|` and their requests by `+`. A `?` marks what is tentative, and `-` is nothing.
pub(crate) fn of(parses: &[Parse]) -> String {
    let one = |parse: &Parse| {
        let requests = parse.requests.iter().map(|request| intent(&request.intent));
        let unread = parse.unread.iter().map(|words| format!("unread {words}"));
        let mark = if parse.is_tentative { "?" } else { "" };
        format!("{mark}{}", Vec::from_iter(requests.chain(unread)).join(" + "))
    };
    if parses.is_empty() {
        "-".to_owned()
    } else {
        Vec::from_iter(parses.iter().map(one)).join(" | ")
    }
}

fn intent(intent: &Intent) -> String {
    match intent {
        Intent::AddReminder(read) => format!("remind {}", reading(read)),
        Intent::AddErrand(address) => {
            let read = address.wording.read(moment(), address.whom == Whom::Me);
            format!("errand {} {}", plain(&address.whom), reading(&read))
        }
        Intent::AddEvent(plan) => {
            let start = plan.day.map_or_else(|| time(&plan.reading), |day| day.date().to_string());
            let length = plan.minutes.map(|minutes| format!(" for {minutes}")).unwrap_or_default();
            format!("event {} @{start}{length}", plan.title)
        }
        Intent::AddItem(kind, words) => format!("{kind:?} {}", item(words)).trim_end().to_owned(),
        Intent::Buy { dated: Some(words), .. } => format!("buy {}", item(words)),
        Intent::Buy { names, .. } => format!("buy {}", list(names)),
        Intent::Bought(Goods::Named(names)) => format!("bought {}", list(names)),
        Intent::Change(Which::Named(name, sorts), what) => {
            format!("{} {name} {sorts:?}", order(what))
        }
        Intent::Change(which, what) => format!("{} {which:?}", order(what)),
        Intent::Answer(Answer::Time(read)) => format!("answer {}", time(read)),
        Intent::Answer(Answer::NewTime(new)) => format!("answer {}", edit(new)),
        Intent::Answer(Answer::EventTime { reading, minutes }) => {
            format!("answer {} {minutes:?}", time(reading))
        }
        Intent::Answer(Answer::Item(words)) => format!("answer {}", item(words)),
        Intent::Answer(Answer::Zone(zone)) | Intent::SetZone(zone) => format!("zone {zone}"),
        Intent::SetPreference { scope, key, value } => format!("set {scope:?} {key} = {value}"),
        other => plain(other),
    }
}

/// Its `Debug` form, without the wrappers of words and ids.
fn plain(value: &impl std::fmt::Debug) -> String {
    let debug = format!("{value:?}").replace("SpaceId", "");
    let mut parts = debug.split("Clean(");
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |all, part| all + &part.replacen("\")", "\"", 1))
}

fn order(order: &Order) -> String {
    match order {
        Order::Move(new) => format!("Move({})", edit(new)),
        Order::Restate(read) => format!("Restate({})", time(read)),
        Order::Snooze(read) => format!("Snooze({})", time(read)),
        other => plain(other),
    }
}

/// Applied to tomorrow at 18:00.
fn edit(edit: &Edit) -> String {
    let old = [Schedule::Once(moment().now + chrono::TimeDelta::hours(32))];
    match edit.apply(&old, moment()) {
        Some(Correction::Move(new)) => {
            new.iter().filter_map(|one| one.next_after(moment().now)).map(instant).collect()
        }
        _ => "asks".to_owned(),
    }
}

fn item(words: &ItemWords) -> String {
    let due = words.due.map(|due| format!(" @{}", due.date(moment().zone))).unwrap_or_default();
    format!("{}{due}", words.title.as_deref().unwrap_or_default())
}

fn list(names: &[Clean]) -> String {
    Vec::from_iter(names.iter().map(Clean::as_str)).join("; ")
}

fn reading(reading: &Reading) -> String {
    format!("{} @{}", reading.subject(), time(reading)).trim_start().to_owned()
}

fn time(reading: &Reading) -> String {
    match reading {
        Reading::Ask(question) => {
            format!("{:?}", question.doubt).chars().take_while(|c| *c != '(').collect()
        }
        other => other.occurrences(moment(), 1).into_iter().map(instant).collect(),
    }
}

fn instant(at: DateTime<Utc>) -> String {
    at.format("%m-%d %H:%M").to_string()
}
