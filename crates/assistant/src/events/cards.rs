//! How events are shown, and what their buttons do. Every word comes from the stored row.

use agenda::{
    conflicts::Span,
    events::{self, Event, EventId, Timing},
};
use chrono::DateTime;
use db::Result;
use memory::{
    actions::{Object, Verb},
    one_line,
};
use people::Whose;
use when::{Correction, Phrasing, Schedule};

use super::{
    clashes,
    news::{self, News},
};
use crate::{
    chat::Chat,
    news::{Thing, seen_by, withdraw},
    press::{OnEvent, Press},
    questions::{self, Pending},
    reminders::{Goal, with_phrasing},
    reply::{Page, Reply, Topic},
};

const MOST_IN_VIEW: usize = 30;

fn timing(chat: &Chat, event: &Event) -> Vec<String> {
    let (calendar, length) = (chat.calendar(), event.timing.length());
    let line = |schedule: &Schedule| {
        let start = if let Schedule::Once(at) = schedule {
            Some(*at)
        } else {
            schedule.next_after(chat.now())
        };
        let next = start
            .map(|start| format!("{}–{}", calendar.long(start), calendar.time(start + length)));
        let rule = if let Schedule::Series(series) = schedule {
            Some(format!("🔁 {}", calendar.series(series)))
        } else {
            None
        };
        next.into_iter().chain(rule)
    };
    event.timing.schedules.iter().flat_map(line).collect()
}

pub(crate) fn describe(chat: &Chat, event: &Event) -> String {
    [event.title.to_string()].into_iter().chain(timing(chat, event)).collect::<Vec<_>>().join("\n")
}

/// With whose it is, and who sees it.
pub(super) async fn saved(chat: &mut Chat, event: &Event) -> Result<String> {
    let (t, described) = (chat.texts(), describe(chat, event));
    Ok(match event.whose(&chat.audience) {
        Whose::Family => {
            let lines = [t.family_event(described)].into_iter().chain(seen_by(chat).await?);
            lines.collect::<Vec<_>>().join("\n")
        }
        Whose::Own if chat.is_closed().await? => {
            format!("{}\n{}", t.group_event(described), t.only_the_groups_own())
        }
        Whose::Own if chat.audience.is_group() => t.group_event(described),
        Whose::Own => t.personal_event(described),
    })
}

/// The event's card, with a `remark` under it.
pub(super) async fn show(chat: &mut Chat, event: &Event, remark: Option<String>) -> Result<Reply> {
    let lines = [saved(chat, event).await?].into_iter().chain(remark).collect();
    Ok(card(chat, event, lines))
}

fn card(chat: &Chat, event: &Event, lines: Vec<String>) -> Reply {
    let t = chat.texts();
    let button = |label, action| (label, Press::Event(event.id, action));
    let share = match event.whose(&chat.audience) {
        Whose::Own => button(t.share_with_family(), OnEvent::Keep(Whose::Family)),
        Whose::Family => button(t.make_personal(), OnEvent::Keep(Whose::Own)),
    };
    Reply::lines(lines)
        .row([button(t.move_it(), OnEvent::Move), button(t.delete(), OnEvent::Delete)])
        .row((!chat.audience.is_group()).then_some(share))
        .about(Topic::Event(event.id))
}

/// The event stands as it is stored whether or not anyone answers. `back` undoes the move that put it there.
pub(super) async fn checked(
    chat: &mut Chat,
    event: &Event,
    mut lines: Vec<String>,
    back: Option<Press>,
) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let Some(clashes) = clashes::of(chat, event).await? else {
        let card = card(chat, event, lines);
        return Ok(back.into_iter().fold(card, |card, back| card.undone_by(t.undo(), back)));
    };
    let (question, agree) = match back {
        Some(_) => (t.keep_anyway(), t.keep()),
        None => (t.create_anyway(), t.create()),
    };
    lines.push(format!("\n{} {question}", clashes.reasons.join(" ")));
    let slots = clashes
        .free_slots
        .iter()
        .map(|at| (calendar.short(*at), Press::Event(event.id, OnEvent::At(at.timestamp()))));
    Ok(Reply::lines(lines)
        .row([(agree, Press::Event(event.id, OnEvent::Show))])
        .rows(slots.map(|button| [button]))
        .about(Topic::Event(event.id))
        .undone_by(t.cancel(), back.unwrap_or(Press::Event(event.id, OnEvent::Delete))))
}

pub(super) fn is_series(event: &Event) -> bool {
    event.timing.schedules.iter().any(|one| matches!(one, Schedule::Series(_)))
}

/// The event as it was and as it is.
async fn retime(
    chat: &mut Chat,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Option<(Event, Event)>> {
    let Some(old) = events::get(&mut chat.tx, &chat.audience, id).await? else { return Ok(None) };
    let wanted = Timing { schedules, minutes: old.timing.minutes };
    let new = events::retime(&mut chat.tx, &chat.audience, id, &wanted)
        .await?
        .unwrap_or_else(|| old.clone());
    chat.did(Verb::Changed, Object::Event, id.0, &new.title).await?;
    if old.timing != new.timing {
        news::tell(chat, &new, News::Moved(&old)).await?;
    }
    Ok(Some((old, new)))
}

pub(crate) async fn reschedule(
    chat: &mut Chat,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Reply> {
    let t = chat.texts();
    let Some((old, new)) = retime(chat, id, schedules).await? else {
        return Ok(Reply::new(t.event_gone()));
    };
    let has_moved = old.timing != new.timing;
    let mut lines = vec![t.changed(describe(chat, &new))];
    lines.extend(t.before([has_moved.then(|| timing(chat, &old).join(" "))]));
    lines.extend((has_moved && is_series(&old)).then(|| t.whole_series_changed()));
    let back = questions::offer(chat, Pending::MovedEvent(id, old.timing.schedules)).await?;
    checked(chat, &new, lines, Some(back)).await
}

/// Undoes a move. Whatever it clashed with before has been asked about.
pub(crate) async fn move_back(
    chat: &mut Chat,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Reply> {
    let t = chat.texts();
    Ok(match retime(chat, id, schedules).await? {
        Some((_, event)) => card(chat, &event, vec![t.brought_back(describe(chat, &event))]),
        None => Reply::new(t.event_gone()),
    })
}

/// Undoes a deletion.
pub(crate) async fn restore(chat: &mut Chat, old: &Event) -> Result<Reply> {
    let t = chat.texts();
    let Some(event) = events::restore(&mut chat.tx, &chat.audience, old).await? else {
        return Ok(Reply::new(t.event_gone()));
    };
    chat.did(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    news::tell(chat, &event, News::Restored(old)).await?;
    Ok(card(chat, &event, vec![t.brought_back(describe(chat, &event))]))
}

pub(crate) async fn act(chat: &mut Chat, id: EventId, action: OnEvent) -> Result<Reply> {
    let t = chat.texts();
    let Some(event) = events::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(t.event_gone()));
    };
    match action {
        OnEvent::Keep(whose) if !chat.audience.is_group() => {
            match events::move_to(&mut chat.tx, &chat.audience, id, whose).await? {
                Some(moved) => {
                    chat.did(Verb::Changed, Object::Event, id.0, &moved.title).await?;
                    match (event.whose(&chat.audience), whose) {
                        (Whose::Own, _) => news::tell(chat, &moved, News::Added).await?,
                        (Whose::Family, Whose::Own) => withdraw(chat, Thing::Event(id)).await?,
                        (Whose::Family, Whose::Family) => {}
                    }
                    show(chat, &moved, None).await
                }
                None => show(chat, &event, Some(t.only_its_author())).await,
            }
        }
        OnEvent::Show | OnEvent::Keep(_) => show(chat, &event, None).await,
        OnEvent::Move => {
            let text = format!("{}\n\n{}", describe(chat, &event), t.type_new_time());
            questions::ask(chat, Pending::Time(Goal::MoveEvent(id)), text, Vec::new()).await
        }
        OnEvent::At(seconds) => match moved_to(chat, &event, seconds) {
            Some(schedules) => {
                let moved = reschedule(chat, id, schedules).await?;
                with_phrasing(chat, moved, Phrasing::default()).await
            }
            None => show(chat, &event, Some(t.time_has_passed())).await,
        },
        OnEvent::Delete => {
            events::delete(&mut chat.tx, &chat.audience, id).await?;
            chat.did(Verb::Deleted, Object::Event, id.0, &event.title).await?;
            news::tell(chat, &event, News::Deleted).await?;
            let deleted = Reply::new(t.deleted(describe(chat, &event))).about(Topic::Talk);
            let undo = questions::offer(chat, Pending::DeletedEvent(Box::new(event))).await?;
            Ok(deleted.undone_by(t.bring_back(), undo))
        }
    }
}

/// A series takes the slot's time of day.
fn moved_to(chat: &Chat, event: &Event, seconds: i64) -> Option<Vec<Schedule>> {
    let at = DateTime::from_timestamp_secs(seconds).filter(|at| *at > chat.now())?;
    if let [Schedule::Once(_)] = event.timing.schedules[..] {
        return Some(vec![Schedule::Once(at)]);
    }
    let words = chat.standing.zone.local(at).format("move it to %-I:%M%P").to_string();
    match when::correct(&event.timing.schedules, &words, chat.moment())? {
        Correction::Move(schedules) => Some(schedules),
        _ => None,
    }
}

fn line(chat: &Chat, event: &Event, span: &Span) -> String {
    let (calendar, mark) =
        (chat.calendar(), if event.whose(&chat.audience) == Whose::Family { "👪" } else { "•" });
    format!(
        "{mark} {} — {}–{}",
        one_line(&event.title, 100),
        calendar.short(span.start),
        calendar.time(span.end)
    )
}

/// The section of a day's or a week's view; `None` if it would be empty.
pub(crate) async fn between(chat: &mut Chat, period: &Span) -> Result<Option<Reply>> {
    let all = agenda::calendar::between(&mut chat.tx, &chat.audience, period).await?;
    let all: Vec<_> = all.into_iter().map(|entry| (entry.event, entry.span)).collect();
    let t = chat.texts();
    let lines = all.iter().take(MOST_IN_VIEW).map(|(event, span)| line(chat, event, span));
    Ok((!all.is_empty()).then(|| {
        Reply::lines([t.events()].into_iter().chain(lines).chain(t.beyond(all.len(), MOST_IN_VIEW)))
    }))
}

/// `/events`.
pub(crate) async fn list(chat: &mut Chat, page: u32) -> Result<Reply> {
    let (t, now) = (chat.texts(), chat.now());
    let coming = agenda::calendar::upcoming(&mut chat.tx, &chat.audience, now).await?;
    let coming: Vec<_> = coming.into_iter().map(|entry| (entry.event, entry.span)).collect();
    if coming.is_empty() {
        return chat
            .unless_closed(Reply::new(t.no_events()).then(Reply::new(t.event_usage())))
            .await;
    }
    let page = Page::of(page, coming.len());
    let shown = || coming.iter().skip(page.skip() as usize).take(Page::SIZE as usize);
    let list = Reply::lines(
        [page.heading(t.events())]
            .into_iter()
            .chain(shown().map(|(event, span)| line(chat, event, span))),
    )
    .rows(
        shown()
            .map(|(event, _)| [(event.title.to_string(), Press::Event(event.id, OnEvent::Show))]),
    )
    .row(page.arrows(Press::Events));
    chat.noting_closed(list).await
}
