//! Facts, notes, what a search found, and what was forgotten.

use actions::{Chat, MemoryChange, Paged, Session};
use chrono::{DateTime, Utc};
use db::Result;
use intent::FactFilter;
use memory::{
    day_notes::DayNote,
    facts::{Fact, FactId},
    messages::Role,
    notes::Note,
    one_line,
    recollection::Memory,
};
use people::Whose;
use texts::Texts;

use super::parts::{arrows, heading, mark, moves, noting_closed, seen_by};
use crate::{
    press::{OnFact, Press},
    reply::{Reply, Topic, Trace},
};

pub(crate) const MAX_FOUND: usize = 8;

pub(super) async fn change(session: &mut Session, change: MemoryChange) -> Result<Reply> {
    let t = session.texts();
    let saved = match change {
        MemoryChange::Saved { facts, rivals, was_asked } => {
            let saved =
                announcement(session, &facts).await?.unwrap_or_else(|| Reply::new(t.noted()));
            let saved = rivals
                .iter()
                .fold(saved, |reply, (id, rival)| reply.then(beside(session, *id, rival)));
            let told = facts.iter().filter(|_| was_asked);
            told.fold(saved.about(Topic::Talk), |reply, (fact, _)| reply.made(Topic::Fact(fact.id)))
        }
        MemoryChange::Replaced(fact, replaced) => saves(session, &[(fact, replaced)]).await?,
        MemoryChange::Known(fact) => Reply::new(t.already_known(&fact.words)),
        MemoryChange::MessagesKept => return Ok(Reply::new(t.message_kept())),
        MemoryChange::Corrected { fact, old } => {
            return Ok(card(session, &fact).await?.then(Reply::new(t.was(old))));
        }
        MemoryChange::Pinned(fact) | MemoryChange::Relocated(fact) => {
            return card(session, &fact).await;
        }
        MemoryChange::Reopened(fact) => return Ok(Reply::new(t.true_again(&fact.words))),
        MemoryChange::Unlearned(fact) => return Ok(Reply::new(t.not_remembered(&fact.words))),
        MemoryChange::NoteAdded | MemoryChange::NoteDeleted => return Ok(Reply::new(t.noted())),
        MemoryChange::Forgotten { facts, messages, preferences, of_agenda } => {
            let deleted = (of_agenda > 0).then(|| t.deleted_from_agenda(of_agenda));
            return Ok(Reply::lines(
                [t.forgotten(facts, messages, preferences)].into_iter().chain(deleted),
            ));
        }
    };
    Ok(noting_closed(session, saved))
}

/// A line for each fact and for each that it replaced.
async fn saves(session: &mut Session, saved: &[(Fact, Vec<Fact>)]) -> Result<Reply> {
    let mut readers = Vec::new();
    for (fact, _) in saved {
        readers.push(seen_by(session, fact.whose(session.audience())).await?);
    }
    let (t, chat): (_, &Chat) = (session.texts(), session);
    let lines = saved.iter().zip(readers).flat_map(|((fact, replaced), seen_by)| {
        let whose = fact.whose(chat.audience());
        let line = match whose {
            Whose::Family => t.saved_for_family(&fact.words),
            Whose::Couple => t.saved_for_couple(&fact.words),
            Whose::Own if chat.audience().is_group() => t.saved_for_group(&fact.words),
            Whose::Own => t.saved_personal(&fact.words),
        };
        let replaced = replaced.iter().map(move |old| t.no_longer(one_line(&old.words, 200)));
        [line].into_iter().chain(seen_by).chain(replaced)
    });
    Ok(Reply::lines(lines))
}

/// The same, with buttons to undo each fact or move it.
pub(crate) async fn announcement(
    session: &mut Session,
    saved: &[(Fact, Vec<Fact>)],
) -> Result<Option<Reply>> {
    let lines = saves(session, saved).await?;
    let (t, chat): (_, &Chat) = (session.texts(), session);
    let buttons = saved.iter().map(|(fact, _)| {
        let undo = if saved.len() == 1 { t.undo() } else { t.undo_this(&fact.words) };
        // One that was merged into another member's is theirs to keep.
        let is_own = fact.is_by(chat.audience()) || chat.audience().is_group();
        let undo = is_own.then_some((undo, Press::Fact(fact.id, OnFact::Undo)));
        undo.into_iter().chain(move_buttons(chat, fact))
    });
    Ok((!saved.is_empty()).then(|| lines.rows(buttons)))
}

/// Asks what the new fact means for an earlier one.
fn beside(chat: &Chat, new: FactId, old: &Fact) -> Reply {
    let (t, words) = (chat.texts(), one_line(&old.words, 200));
    if old.is_dose() {
        return Reply::new(t.namesakes_dose(words));
    }
    let is_own = old.whose(chat.audience()) == Whose::Own;
    let replace = if is_own { t.replace_it() } else { t.replace_for_all() };
    Reply::new(t.does_it_replace(words)).row([
        (replace, Press::Fact(new, OnFact::Replace(old.id))),
        (t.keep_both(), Press::Fact(new, OnFact::Show)),
    ])
}

fn move_buttons(chat: &Chat, fact: &Fact) -> Vec<(String, Press)> {
    let is_movable = fact.is_by(chat.audience()) && fact.valid_until.is_none();
    let places = moves(chat, fact.whose(chat.audience())).into_iter().filter(|_| is_movable);
    places.map(|(label, whose)| (label, Press::Fact(fact.id, OnFact::Keep(whose)))).collect()
}

/// Cards stay out of the log, where a copy would outlive a correction.
pub(super) async fn card(session: &mut Session, fact: &Fact) -> Result<Reply> {
    let (t, seen_by) = (session.texts(), seen_by(session, fact.whose(session.audience())).await?);
    let to_list = (t.to_list(), Press::Facts(FactFilter::ACTIVE, 0));
    Ok(Reply::lines([with_origin(session, fact, Fact::MAX_CHARS)].into_iter().chain(seen_by))
        .row(buttons(t, fact))
        .row(move_buttons(session, fact).into_iter().chain([to_list]))
        .leaving(Trace::None))
}

fn buttons(t: Texts, fact: &Fact) -> [(String, Press); 3] {
    let pin = if fact.pinned { t.unpin() } else { t.pin() };
    [(t.correct(), OnFact::Correct), (pin, OnFact::Pin(!fact.pinned)), (t.forget(), OnFact::Forget)]
        .map(|(label, action)| (label, Press::Fact(fact.id, action)))
}

/// With where and when it was learned.
fn with_origin(chat: &Chat, fact: &Fact, max_chars: usize) -> String {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let day = calendar.day_of(fact.valid_from);
    let mut origin =
        match (fact.is_by(chat.audience()) && !chat.audience().is_group(), fact.was_told) {
            (true, true) => t.you_asked_on(day),
            (true, false) => t.heard_on(day),
            (false, _) if fact.author_name.is_empty() => t.added_on(day),
            (false, _) => t.added_by(one_line(&fact.author_name, 64), day),
        };
    origin.extend(
        fact.valid_until.map(|until| format!("; {}", t.held_until(calendar.day_of(until)))),
    );
    format!("{}\n    {origin}", marked(chat, fact, max_chars))
}

/// Its words, after the marks of a pinned fact and of the family's.
pub(super) fn marked(chat: &Chat, fact: &Fact, max_chars: usize) -> String {
    let pin = if fact.pinned { "📌 " } else { "" };
    let family = mark(fact.whose(chat.audience()));
    format!("{pin}{family}{}", one_line(&fact.words, max_chars))
}

pub(super) fn list(chat: &Chat, filter: FactFilter, Paged { rows, page }: &Paged<Fact>) -> Reply {
    let (t, numbered) = (chat.texts(), || (page.skip + 1..).zip(rows));
    let mut lines =
        vec![heading(*page, if filter.archived { t.archive() } else { t.what_i_remember() })];
    lines.extend(
        numbered().map(|(number, fact)| format!("{number}. {}", with_origin(chat, fact, 300))),
    );
    lines.extend(rows.is_empty().then(|| t.no_facts()));
    let rows = numbered().map(|(number, fact)| {
        let more = ("⋯".to_owned(), Press::Fact(fact.id, OnFact::Show));
        buttons(t, fact)
            .into_iter()
            .chain([more])
            .map(move |(label, press)| (format!("{label} {number}"), press))
    });
    let other = match filter.archived {
        true => (t.what_i_remember(), Press::Facts(FactFilter::ACTIVE, 0)),
        false => (t.archive(), Press::Facts(FactFilter::ARCHIVE, 0)),
    };
    let list = Reply::lines(lines)
        .rows(rows)
        .row(arrows(*page, |number| Press::Facts(filter, number)))
        .row([other]);
    noting_closed(chat, list.leaving(Trace::Heading))
}

pub(super) fn notes(chat: &Chat, notes: &[Note], days: &[DayNote]) -> Reply {
    let t = chat.texts();
    let mut lines = vec![t.my_notes()];
    lines.extend(notes.iter().map(|note| format!("• {}: {}", t.note_kind(note.kind), note.text)));
    lines.extend(
        days.iter().map(|note| format!("• {}: {}", chat.calendar().long_date(note.day), note.note)),
    );
    lines.extend((notes.is_empty() && days.is_empty()).then(|| t.no_notes()));
    Reply::lines(lines)
        .rows(notes.iter().map(|note| [(format!("🗑 {}", note.text), Press::DeleteNote(note.id))]))
        .leaving(Trace::Heading)
}

/// `None` for a message that is only beside a hit.
pub(super) fn found_line(chat: &Chat, memory: &Memory) -> Option<String> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    match memory {
        Memory::Fact(fact) => Some(format!("• {}", with_origin(chat, fact, 300))),
        Memory::DayNote { at, note } => {
            Some(format!("• {}", t.day_note(calendar.day_of(*at), one_line(note, 400))))
        }
        Memory::Message { is_neighbour: true, .. } => None,
        Memory::Message { message, .. } => {
            let speaker = match (message.role, message.forwarded) {
                (Role::Assistant, _) => t.said_by_me(),
                (Role::User, true) => t.forwarded_by_you(),
                (Role::User, false) => {
                    message.speaker.as_ref().map_or(t.said_by_you(), |name| one_line(name, 64))
                }
            };
            Some(format!(
                "• {}, {speaker}: {}",
                calendar.day_of(message.created_at),
                one_line(&message.text, 300)
            ))
        }
    }
}

pub(super) fn search(chat: &Chat, found: &[Memory], oldest: Option<DateTime<Utc>>) -> Reply {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut lines: Vec<_> =
        found.iter().filter_map(|memory| found_line(chat, memory)).take(MAX_FOUND).collect();
    lines.insert(0, if lines.is_empty() { t.nothing_found() } else { t.found() });
    let reach = Reply::new(t.messages_go_back_to(calendar.day_of(oldest.unwrap_or(chat.now()))));
    noting_closed(chat, Reply::lines(lines).then(reach).leaving(Trace::Heading))
}
