//! Events, their clashes, and the list of them.

use actions::{Busy, Cause, Chat, Clashes, EventChange, Paged, Session, describe};
use agenda::{
    calendar::Entry,
    event_details::Details,
    events::{Event, notices},
};
use db::Result;
use memory::one_line;
use people::Whose;
use when::Lead;
use words::Words;

use super::parts::{arrows, heading, noting_closed, seen_by, unless_closed};
use crate::{
    press::{OnEvent, Press},
    reply::{Reply, Topic},
};

const MAX_CLASHES_NAMED: usize = 4;
const MAX_FOUND: usize = 6;

pub(super) async fn change(
    session: &mut Session,
    event: &Event,
    change: EventChange,
) -> Result<Reply> {
    let (t, described) = (session.texts(), describe::event(session, event));
    Ok(match change {
        EventChange::Added(clashes) => {
            let lines = [whose(session, event).await?]
                .into_iter()
                .chain(describe::assumed_zone(session).filter(|_| !event.timing.is_all_day))
                .collect();
            checked(session, event, lines, clashes, [t.create_anyway(), t.create()])
                .about(Topic::Made)
        }
        EventChange::Moved { old, clashes } => {
            let has_moved = old.timing != event.timing;
            let mut lines = vec![t.changed(described)];
            lines.extend(
                t.before([has_moved.then(|| describe::event_times(session, &old).join(" "))]),
            );
            lines.extend(
                (!old.timing.is_all_day
                    && when::is_moved_whole(&old.timing.schedules, &event.timing.schedules))
                .then(|| t.whole_series_changed()),
            );
            lines.extend(notices(session, event).await?);
            checked(session, event, lines, clashes, [t.keep_anyway(), t.keep()])
        }
        EventChange::Revised { old_title, is_withdrawn: true } => {
            show(session, event, Some(t.no_longer_shared(old_title))).await?
        }
        EventChange::Revised { old_title, .. } => {
            show(session, event, (old_title != event.title).then(|| t.was(old_title))).await?
        }
        EventChange::Notices => {
            let has_none = notices(session, event).await?.is_none();
            show(session, event, has_none.then(|| t.no_event_notices())).await?
        }
        EventChange::Relocated => show(session, event, None).await?,
        EventChange::Deleted => Reply::new(t.deleted(described)).about(Topic::Talk),
        EventChange::Restored => card(session, event, vec![t.brought_back(described)]),
    })
}

pub(super) async fn show(
    session: &mut Session,
    event: &Event,
    remark: Option<String>,
) -> Result<Reply> {
    let lines = [whose(session, event).await?].into_iter().chain(remark).collect();
    Ok(card(session, event, lines))
}

/// The line that names the chat's notices of it, if there are any.
async fn notices(session: &mut Session, event: &Event) -> Result<Option<String>> {
    let (tx, chat) = session.parts();
    let (t, leads) = (chat.texts(), notices::leads(tx, chat.audience(), event).await?);
    let words = |lead: &Lead| match event.timing.next_notice(*lead, chat.now(), chat.prefs().zone) {
        Some(_) => chat.calendar().lead(*lead),
        None => t.notice_has_passed(chat.calendar().lead(*lead)),
    };
    Ok((!leads.is_empty())
        .then(|| t.event_notices(Vec::from_iter(leads.iter().map(words)).join(", "))))
}

/// The event, with its notices, whose it is and who sees it.
async fn whose(session: &mut Session, event: &Event) -> Result<String> {
    let (t, lines) = (session.texts(), [describe::event(session, event)].into_iter());
    let described = Vec::from_iter(lines.chain(notices(session, event).await?)).join("\n");
    Ok(match event.whose(session.audience()) {
        whose @ (Whose::Family | Whose::Couple) => [if whose == Whose::Family {
            t.family_event(described)
        } else {
            t.couples_event(described)
        }]
        .into_iter()
        .chain(seen_by(session, whose).await?)
        .collect::<Vec<_>>()
        .join("\n"),
        Whose::Own if session.is_closed() => {
            format!("{}\n{}", t.group_event(described), t.only_the_groups_own())
        }
        Whose::Own if session.audience().is_group() => t.group_event(described),
        Whose::Own => {
            let Details { who, escort, .. } = &event.details;
            let is_named = |name: &String| {
                [who, escort]
                    .into_iter()
                    .flatten()
                    .any(|named| Words::of(named).before(&Words::of(name)).is_some())
            };
            let others = session.others().await?;
            let unaware = others
                .iter()
                .map(describe::name)
                .find(is_named)
                .map(|name| format!("\n{}", t.unseen_by(name)));
            t.personal_event(described) + &unaware.unwrap_or_default()
        }
    })
}

fn card(chat: &Chat, event: &Event, lines: Vec<String>) -> Reply {
    let t = chat.texts();
    let button = |label, action| (label, Press::Event(event.id, action));
    let moves = super::parts::moves(chat, event.whose(chat.audience())).into_iter();
    if event.calendar_id.is_some() {
        return Reply::lines(lines).about(Topic::Event(event.id));
    }
    Reply::lines(lines)
        .row([button(t.move_it(), OnEvent::Move), button(t.delete(), OnEvent::Delete)])
        .row(moves.map(|(label, whose)| button(label, OnEvent::Keep(whose))))
        .about(Topic::Event(event.id))
}

/// Its card, or a question about its clashes. The event stands as it is stored whether or not anyone answers.
fn checked(
    chat: &Chat,
    event: &Event,
    mut lines: Vec<String>,
    clashes: Option<Clashes>,
    [question, agree]: [String; 2],
) -> Reply {
    let Some(Clashes { with, is_series, free_slots }) = clashes else {
        return card(chat, event, lines);
    };
    let (t, calendar, mut reasons) = (chat.texts(), chat.calendar(), Vec::new());
    for Busy { span, cause } in with {
        let hours = calendar.hours(&span);
        let dated = if is_series {
            format!("{}, {hours}", calendar.day_of(span.start))
        } else {
            hours.clone()
        };
        let reason = match cause {
            Cause::Work => t.you_work(hours),
            Cause::Routine(words) => t.clashes_with_routine(one_line(&words, 200), hours),
            Cause::Event(title) => t.clashes_with_event(one_line(&title, 100), dated),
            Cause::Member(member) => t.member_is_busy(describe::name(&member), dated),
        };
        if !reasons.contains(&reason) && reasons.len() < MAX_CLASHES_NAMED {
            reasons.push(reason);
        }
    }
    lines.push(format!("\n{} {question}", reasons.join(" ")));
    let slots = free_slots
        .iter()
        .map(|at| [(calendar.short(*at), Press::Event(event.id, OnEvent::At(at.timestamp())))]);
    Reply::lines(lines)
        .row([(agree, Press::Event(event.id, OnEvent::Confirm))])
        .rows(slots)
        .about(Topic::Event(event.id))
}

pub(super) fn mark(chat: &Chat, Entry { event, .. }: &Entry) -> &'static str {
    match (event.details.occasion, event.whose(chat.audience())) {
        (Some(occasion), _) if occasion.is_birthday => "🎂",
        (_, Whose::Family) => "👪",
        (_, Whose::Couple) => "💑",
        (_, Whose::Own) => "•",
    }
}

/// Who goes and where, to follow a title.
pub(super) fn aside(event: &Event) -> String {
    let Details { who, escort, place, .. } = &event.details;
    let marked = [("👤", who), ("🚗", escort), ("📍", place)];
    marked
        .into_iter()
        .filter_map(|(mark, text)| Some(format!(" {mark}{}", one_line(text.as_ref()?, 40))))
        .collect()
}

pub(super) fn line(chat: &Chat, entry @ Entry { event, span }: &Entry) -> String {
    let title = one_line(&describe::event_title(chat, event, Some(span)), 100);
    format!(
        "{} {title} — {}{}",
        mark(chat, entry),
        chat.calendar().short_span(span, event.timing.is_all_day),
        aside(event)
    )
}

pub(crate) fn notice(chat: &Chat, Entry { event, span }: &Entry) -> String {
    let (calendar, title) = (chat.calendar(), describe::event_title(chat, event, Some(span)));
    let when = if event.timing.is_all_day {
        calendar.short_span(span, true)
    } else {
        calendar.short(span.start)
    };
    // What other calendars put in a note is seldom worth a notice.
    let note = event
        .details
        .note
        .as_ref()
        .filter(|_| event.source.is_none())
        .map(|note| format!("\n📝 {note}"));
    format!("📅 {title} — {when}{}{}", aside(event), note.unwrap_or_default())
}

/// The answer to "when is…?".
pub(super) fn found(chat: &Chat, entries: &[Entry], are_past: bool) -> Reply {
    let (t, shown) = (chat.texts(), &entries[..entries.len().min(MAX_FOUND)]);
    let heading = if are_past { t.last_time() } else { t.events() };
    let lines =
        shown.iter().map(|entry| line(chat, entry)).chain(t.beyond(entries.len(), shown.len()));
    noting_closed(chat, Reply::lines([heading].into_iter().chain(lines)))
}

pub(super) fn list(chat: &Chat, Paged { rows, page }: &Paged<Entry>) -> Reply {
    let t = chat.texts();
    if rows.is_empty() {
        return unless_closed(chat, Reply::new(t.no_events()).then(Reply::new(t.event_usage())));
    }
    let list = Reply::lines(
        [heading(*page, t.events())].into_iter().chain(rows.iter().map(|entry| line(chat, entry))),
    )
    .rows(rows.iter().map(|Entry { event, .. }| {
        [(event.title.to_string(), Press::Event(event.id, OnEvent::Show))]
    }))
    .row(arrows(*page, Press::Events));
    noting_closed(chat, list)
}
