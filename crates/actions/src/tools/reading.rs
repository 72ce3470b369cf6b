//! What the reading tools tell a model. A listing that is cut says so.

use agenda::{goods, items::Kind, lists::List};
use chrono::{DateTime, Utc};
use memory::{messages::MessageId, one_line, recollection::Memory};
use sanitize::Clean;
use when::Days;

use super::{
    calls::Part,
    ids::Id,
    lists::{SHOPPING, is_shopping},
    overview::{self, Line, Wanted, cut, seen_by},
    step::{Attempt, Halt, misuse},
    times,
};
use crate::{Outcome, Refusal, Session, Shown, View, Window, deeds, describe, plans, views};

const MAX_LINES: usize = 60;
const MAX_RECALLED: usize = 15;
const MAX_PREFERENCES: u32 = 200;
/// Of free time and of the action log.
const MAX_DAYS: usize = 14;
const CLOSED: &str = "The family's things are closed here, and not listed.";

pub(super) async fn agenda(
    session: &mut Session,
    period: Option<&str>,
    words: Option<Clean>,
    only: Option<Part>,
) -> Attempt<Vec<String>> {
    let unread =
        || misuse("`period` was not understood; pass dates such as 2027-03-01/2027-03-31.");
    let days = period.map(|period| times::period(period, session.moment()).ok_or_else(unread));
    let days = days.transpose()?;
    if days.is_some_and(|days| plans::plausible(days, session.today()) != days) {
        return Err(misuse("a period has at most 366 days."));
    }
    let wanted = Wanted { days, words: words.as_deref() };
    let some_days = days.unwrap_or(Days::one(session.today()));
    let lines = match only {
        None => everything(session, wanted).await?,
        Some(Part::Events) => events(session, wanted).await?,
        Some(Part::Reminders) => {
            let mut lines = overview::reminders(session, wanted).await?;
            lines.extend(records(session, wanted).await?);
            lines
        }
        Some(Part::Tasks) => overview::items(session, wanted, Kind::Task).await?,
        Some(Part::Ideas) => overview::items(session, wanted, Kind::Idea).await?,
        Some(Part::Posts) => overview::items(session, wanted, Kind::Post).await?,
        Some(Part::Journal) => overview::items(session, wanted, Kind::Journal).await?,
        Some(Part::Lists) => lists(session, wanted).await?,
        Some(Part::Doses) => doses(session, wanted).await?,
        Some(Part::Preferences) => {
            return show(session, View::Preferences(Window::first(MAX_PREFERENCES))).await;
        }
        Some(Part::FreeTime | Part::FamilyFreeTime | Part::YourActions)
            if some_days.each().nth(MAX_DAYS).is_some() =>
        {
            return Err(misuse(format!("this takes at most {MAX_DAYS} days at a time.")));
        }
        // The log quotes messages of the chat, which no token opens.
        Some(Part::YourActions) if session.source.is_program => {
            return Err(misuse("the action log is only for the chat."));
        }
        Some(Part::YourActions) => {
            let mut lines = Vec::new();
            for day in some_days.each() {
                lines.extend(show(session, View::ActionLog(day)).await?);
            }
            return Ok(lines);
        }
        Some(part) => {
            let (first, days) = (some_days.first, some_days.each().count());
            return show(
                session,
                View::FreeTime { first, days, together: part == Part::FamilyFreeTime },
            )
            .await;
        }
    };
    let mut lines = cut(lines, MAX_LINES);
    if lines.is_empty() && session.is_closed() {
        return Err(Halt::Refused(Refusal::ClosedGroup));
    }
    lines.extend(session.is_closed().then(|| CLOSED.to_owned()));
    Ok(lines)
}

fn untimed(lines: impl IntoIterator<Item = String>) -> Vec<Line> {
    lines.into_iter().map(|line| (DateTime::<Utc>::MAX_UTC, line)).collect()
}

async fn events(session: &mut Session, wanted: Wanted<'_>) -> db::Result<Vec<Line>> {
    let mut lines = overview::events(session, wanted).await?;
    if let Some(days) = wanted.days {
        let busy = overview::busy(session, days).await?;
        lines.extend(busy.into_iter().filter(|(_, line)| wanted.fits(line)));
    }
    Ok(lines)
}

/// A search takes in ideas and lists too.
async fn everything(session: &mut Session, wanted: Wanted<'_>) -> db::Result<Vec<Line>> {
    let mut lines = events(session, wanted).await?;
    lines.extend(overview::reminders(session, wanted).await?);
    lines.extend(overview::items(session, wanted, Kind::Task).await?);
    lines.extend(overview::items(session, wanted, Kind::Post).await?);
    if wanted.words.is_some() {
        lines.extend(records(session, wanted).await?);
        lines.extend(overview::items(session, wanted, Kind::Idea).await?);
        lines.extend(lists(session, wanted).await?);
    }
    Ok(lines)
}

/// What was marked done of the reminders and chores that the words name, those for others too.
async fn records(session: &mut Session, wanted: Wanted<'_>) -> db::Result<Vec<Line>> {
    let Some(words) = wanted.words else { return Ok(Vec::new()) };
    let Outcome::Shown(shown) = deeds::named_records(session, None, words).await? else {
        return Ok(Vec::new());
    };
    let members = session.members().await?;
    Ok(untimed(match &*shown {
        Shown::Completions(task, latest) => describe::completions(session, task, latest),
        Shown::Records(all) => {
            let past = all.iter().filter(|record| !record.latest.is_empty());
            past.flat_map(|record| describe::record(session, record, &members)).collect()
        }
        _ => Vec::new(),
    }))
}

pub(super) fn list_name(list: &List) -> String {
    if list.is_shopping() { SHOPPING.to_owned() } else { one_line(&list.name, 100) }
}

/// A line for each list that the words name, or that has such an entry.
async fn lists(session: &mut Session, wanted: Wanted<'_>) -> db::Result<Vec<Line>> {
    let (tx, chat) = session.parts();
    let (all, entries) =
        (agenda::lists::all(tx, &chat.audience).await?, goods::all(tx, &chat.audience).await?);
    let line = |list: &List| {
        let own = Vec::from_iter(entries.iter().filter(|good| good.named_list == list.id));
        let names = |is_ticked| {
            let those = own.iter().filter(|good| good.is_bought == is_ticked);
            Vec::from_iter(those.map(|good| one_line(&good.name, 120))).join(", ")
        };
        let is_wanted = wanted.fits(&list_name(list))
            || (list.is_shopping() && wanted.words.is_some_and(is_shopping))
            || own.iter().any(|good| wanted.fits(&good.name));
        let (name, readers) = (list_name(list), seen_by(list.whose(&chat.audience)));
        let is_shown = is_wanted && !(list.is_shopping() && chat.is_closed());
        is_shown.then(|| {
            format!("list \"{name}\", {readers}; open: {}; ticked: {}", names(false), names(true))
        })
    };
    Ok(untimed(all.iter().filter_map(line)))
}

/// Latest first.
async fn doses(session: &mut Session, wanted: Wanted<'_>) -> db::Result<Vec<Line>> {
    let mut doses = memory::facts::doses(&mut session.tx, &session.chat.audience).await?;
    let span = wanted.days.map(|days| days.span(session.prefs.zone));
    doses.retain(|dose| {
        wanted.fits(&dose.words) && span.as_ref().is_none_or(|span| span.contains(&dose.valid_from))
    });
    let mut lines = untimed(doses.iter().map(|dose| one_line(&dose.words, 300)));
    lines.extend(records(session, wanted).await?);
    Ok(lines)
}

pub(super) async fn history(
    session: &mut Session,
    words: Clean,
    before: Option<MessageId>,
) -> Attempt<Vec<String>> {
    let mut lines = show(session, View::Search { words, before, limit: MAX_RECALLED }).await?;
    if lines.len() >= MAX_RECALLED {
        lines.push("Cut: these are the best matches, and there may be more.".to_owned());
    }
    Ok(lines)
}

async fn show(session: &mut Session, view: View) -> Attempt<Vec<String>> {
    let shown = match views::show(session, view).await? {
        Outcome::Shown(shown) => *shown,
        Outcome::Refused(why) => return Err(Halt::Refused(why)),
        _ => return Err(Halt::Refused(Refusal::NotFound)),
    };
    Ok(match shown {
        Shown::Preferences(page) => {
            let lines = page.rows.iter().map(|one| describe::preference(session, &one.entry, 500));
            lines.chain((page.page.count > 1).then(|| "Cut: there are more.".to_owned())).collect()
        }
        Shown::Search(found, _) => {
            let line = |memory: &Memory| {
                let line = memory.line(&session.audience, session.prefs.zone);
                if let Memory::Fact(fact) = memory {
                    format!("{} {line}", Id::Fact(fact.id))
                } else {
                    line
                }
            };
            found.iter().map(line).collect()
        }
        Shown::ActionLog(day, done) => describe::action_log(session, day, &done),
        Shown::FreeTime { days, together } => describe::free_time(session, &days, together),
        _ => Vec::new(),
    })
}
