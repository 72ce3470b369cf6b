//! Parses in one short line, as the tables give them.

use agenda::event_details::Details;
use chrono::{DateTime, Utc};
use intent::{Answer, EventPlan, Intent, ItemWords, Order, Parse, Reach, View, Which, Whom};
use sanitize::Clean;
use when::{Correction, Days, Edit, End, Reading, Schedule};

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

pub(crate) fn intent(intent: &Intent) -> String {
    if let Some(line) = crate::household::summary(intent) {
        return line;
    }
    match intent {
        Intent::AddReminder(read) => format!("remind {}", reading(read)),
        Intent::AddErrand(address) => {
            let read = address.wording.read(moment(), address.whom == Whom::Me);
            format!("errand {} {}", plain(&address.whom), reading(&read))
        }
        Intent::AddEvent(plan) => event(plan),
        Intent::AddItem(kind, words) => format!("{kind:?} {}", item(words)).trim_end().to_owned(),
        Intent::Buy { dated: Some(words), .. } => format!("buy {}", item(words)),
        Intent::Buy { names, .. } => format!("buy {}", list(names)),
        Intent::List(which, order) => format!("{} {}", plain(which), plain(order)),
        Intent::Change(Which::Named(name, sorts), what) => {
            format!("{} {name} {sorts:?}", order(what))
        }
        Intent::Change(Which::Described(some), what) => {
            format!("{} {}", order(what), described(some))
        }
        Intent::Show(View::Described(some)) => format!("Show {}", described(some)),
        Intent::Change(which, what) => format!("{} {which:?}", order(what)),
        Intent::Answer(Answer::Time(read)) => format!("answer {}", time(read)),
        Intent::Answer(Answer::NewTime(new)) => format!("answer {}", edit(new)),
        Intent::Answer(Answer::EventTime { reading, minutes }) => {
            format!("answer {} {minutes:?}", time(reading))
        }
        Intent::Answer(Answer::Item(words)) => format!("answer {}", item(words)),
        Intent::Answer(Answer::Zone(zone)) | Intent::SetZone(zone) => format!("zone {zone}"),
        Intent::SetPreference { scope, key, value } => format!("set {scope:?} {key} = {value}"),
        Intent::Show(View::Period(period)) => format!("Show({})", days(*period)),
        Intent::Narrow(some) => format!("Narrow({})", reach(*some)),
        Intent::Answer(Answer::Reach(some)) => format!("answer {}", reach(*some)),
        other => plain(other),
    }
}

fn described(some: &intent::Description) -> String {
    let hours = some.hours.map(|(from, to)| match from == to {
        true => from.format("%H:%M").to_string(),
        false => format!("{}-{}", from.format("%H:%M"), to.format("%H:%M")),
    });
    let parts = [some.name.as_ref().map(Clean::to_string), some.days.map(days), hours];
    let parts = String::from_iter(parts.into_iter().flatten().map(|part| format!(" {part}")));
    format!("{:?} {:?}{parts}", some.count, some.sorts)
}

fn event(plan: &EventPlan) -> String {
    let first = match &plan.reading {
        Reading::Request(request) => request.schedules.first(),
        _ => None,
    };
    let mut line = format!("event {} @", plan.title);
    line += &match (first, plan.minutes) {
        (Some(first), Some(minutes)) if plan.is_all_day => {
            format!("{} {}d", first.first().date_naive(), minutes / Days::MINUTES)
        }
        (_, minutes) => {
            let start = plan.day.map_or_else(|| time(&plan.reading), |day| day.date().to_string());
            start + &minutes.map(|minutes| format!(" for {minutes}")).unwrap_or_default()
        }
    };
    if let (Some(Schedule::Series(series)), None) = (first, plan.details.occasion) {
        line += &match series.end() {
            End::Never => " repeats".to_owned(),
            _ => format!(" x{}", series.extent().map_or(0, |(count, _)| count)),
        };
    }
    line += &details(&plan.details);
    if !plan.leads.is_empty() {
        line += &format!(" {:?}", plan.leads);
    }
    line
}

fn details(Details { place, note, who, escort, occasion }: &Details) -> String {
    let texts = [("place", place), ("note", note), ("who", who), ("escort", escort)];
    let texts =
        texts.into_iter().filter_map(|(name, text)| Some(format!(" {name}={}", text.as_ref()?)));
    let occasion = occasion.map(|occasion| {
        let year = occasion.year.map(|year| format!("={year}")).unwrap_or_default();
        format!(" {}{year}", if occasion.is_birthday { "born" } else { "wed" })
    });
    texts.chain(occasion).collect()
}

fn days(Days { first, last }: Days) -> String {
    if first == last { first.to_string() } else { format!("{first}..{}", last.format("%m-%d")) }
}

fn reach(reach: Reach) -> String {
    match reach {
        Reach::On(some) => days(some),
        other => plain(&other),
    }
}

/// Its `Debug` form, without the wrappers of words and ids.
pub(crate) fn plain(value: &impl std::fmt::Debug) -> String {
    let debug = format!("{value:?}").replace("SpaceId", "");
    let mut parts = debug.split("Clean(");
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |all, part| all + &part.replacen("\")", "\"", 1))
}

fn order(order: &Order) -> String {
    match order {
        Order::Move(new) => format!("Move({})", edit(new)),
        Order::MoveSome(some, new) => format!("MoveSome({}, {})", reach(*some), edit(new)),
        Order::DeleteSome(some) => format!("DeleteSome({})", reach(*some)),
        Order::Describe(new) => format!("Describe({})", details(new).trim_start()),
        Order::When { is_past } => (if *is_past { "WhenWas" } else { "When" }).to_owned(),
        Order::Restate(read) => format!("Restate({})", time(read)),
        Order::Snooze(read) => format!("Snooze({})", time(read)),
        other => plain(other),
    }
}

/// Applied to tomorrow at 18:00.
fn edit(edit: &Edit) -> String {
    let old = [Schedule::Once(moment().now + chrono::TimeDelta::hours(32))];
    let length = edit.minutes().map(|minutes| format!(" for {minutes}"));
    let start = match edit.apply(&old, moment()) {
        Some(Correction::Move(new)) => {
            new.iter().filter_map(|one| one.next_after(moment().now)).map(instant).collect()
        }
        _ => "asks".to_owned(),
    };
    edit.days().map_or(start, days) + &length.unwrap_or_default()
}

pub(crate) fn item(words: &ItemWords) -> String {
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
