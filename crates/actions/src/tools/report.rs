//! A change in a line, for a plan and for the model that asked for it.

use agenda::goods::Good;
use db::Result;
use memory::facts::Fact;
use people::Whose;
use sanitize::Clean;

use super::ids::Id;
use crate::{
    Change, Chat, ErrandChange, EventChange, ItemChange, ListChange, ListView, MemoryChange,
    OccurrenceChange, Outcome, PreferenceChange, ReminderChange, Session, describe, goods,
};

fn each(outcome: &Outcome) -> Vec<&Change> {
    let Outcome::Done(done) = outcome else { return Vec::new() };
    [&done.change].into_iter().chain(done.next.iter().flat_map(each)).collect()
}

/// Each holds all the words that would be shared, and names who would see them.
pub(super) async fn lines(session: &mut Session, outcome: &Outcome) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for change in each(outcome) {
        let (line, whose) = line(session, change);
        let mut readers = session.sharing(whose).await?;
        readers.retain(|reader| Some(reader.id) != session.audience.speaker_id());
        lines.push(match readers.is_empty() {
            true => line,
            false => format!("{line} · {}", session.texts().seen_by(describe::names(&readers))),
        });
    }
    Ok(lines)
}

/// The same, each after the id by which a further call can name its thing.
pub(super) async fn with_ids(session: &mut Session, outcome: &Outcome) -> Result<Vec<String>> {
    let lines = each(outcome).into_iter().zip(lines(session, outcome).await?);
    let id = |change: &Change| match change {
        Change::Reminder(reminder, _) => Some(Id::Reminder(reminder.id)),
        Change::Errand(errand, _) => Some(Id::Errand(errand.id)),
        Change::Item(item, _) => Some(Id::Item(item.number)),
        Change::Event(event, _) => Some(Id::Event(event.id)),
        Change::Memory(change) => fact_of(change).map(|fact| Id::Fact(fact.id)),
        _ => None,
    };
    let mut all = Vec::new();
    for (change, line) in lines {
        all.push(id(change).map_or(line.clone(), |id| format!("{id} {line}")));
        all.extend(earlier_facts(change));
    }
    Ok(all)
}

/// Those that a new fact has replaced, and those that it may be meant to.
fn earlier_facts(change: &Change) -> Vec<String> {
    let Change::Memory(MemoryChange::Saved { facts, rivals, .. }) = change else {
        return Vec::new();
    };
    let named = |fact: &Fact| format!("{} {}", Id::Fact(fact.id), flat(fact.words.to_string()));
    let replaced = facts.iter().flat_map(|(_, replaced)| replaced);
    let rivals = rivals.iter().map(|(_, rival)| rival).filter(|rival| !rival.is_dose());
    replaced
        .map(|old| format!("It replaced: {}", named(old)))
        .chain(rivals.map(|rival| format!("Still stands, and may disagree: {}", named(rival))))
        .collect()
}

fn fact_of(change: &MemoryChange) -> Option<&Fact> {
    match change {
        MemoryChange::Saved { facts, .. } => facts.first().map(|(fact, _)| fact),
        MemoryChange::Known(fact)
        | MemoryChange::Replaced(fact, _)
        | MemoryChange::Reopened(fact)
        | MemoryChange::Corrected { fact, .. }
        | MemoryChange::Pinned(fact)
        | MemoryChange::Relocated(fact) => Some(fact),
        _ => None,
    }
}

fn flat(text: String) -> String {
    Vec::from_iter(text.lines()).join(", ")
}

fn line(chat: &Chat, change: &Change) -> (String, Whose) {
    let (t, audience) = (chat.texts(), &chat.audience);
    let changed = |new: String, old: String| match new == old {
        true => t.plan_change(new),
        false => t.plan_change_from(new, old),
    };
    let own = match change {
        Change::Reminder(reminder, change) => {
            let words = flat(describe::reminder(chat, reminder));
            match change {
                ReminderChange::Added | ReminderChange::Restored => t.plan_remind(words),
                ReminderChange::Changed { old, .. } => {
                    changed(words, flat(describe::reminder(chat, old)))
                }
                ReminderChange::Deleted => t.plan_delete(words),
            }
        }
        Change::Occurrence(subject, OccurrenceChange::Snoozed(_, until)) => t.plan_remind(format!(
            "{}, {}",
            describe::subject(chat, subject),
            chat.calendar().long(*until)
        )),
        Change::Occurrence(subject, _) => t.plan_finish(describe::subject(chat, subject)),
        Change::Errand(errand, change) => {
            let readers = Vec::from_iter(errand.copies.iter().map(|copy| copy.reader.clone()));
            let words = errand.copies.first().map(|copy| describe::reminder(chat, &copy.reminder));
            let line =
                t.plan_remind_others(describe::names(&readers), flat(words.unwrap_or_default()));
            if matches!(change, ErrandChange::CalledOff) { t.plan_delete(line) } else { line }
        }
        Change::PassedOn(words, to) => {
            let to = Vec::from_iter(to.iter().map(|one| one.person.clone()));
            t.plan_send(describe::names(&to), words)
        }
        Change::Item(item, change) => {
            let words = flat(describe::item(chat, item));
            match change {
                ItemChange::Deleted => t.plan_delete(words),
                ItemChange::Changed { old } if old.fields.secret && !item.fields.secret => {
                    t.plan_let_into_notion(words)
                }
                ItemChange::Changed { old } if old.fields.stage != item.fields.stage => {
                    if item.fields.stage.is_finished() {
                        t.plan_finish(words)
                    } else {
                        t.plan_change(words)
                    }
                }
                ItemChange::Changed { old } => changed(words, flat(describe::item(chat, old))),
                ItemChange::CameRound => t.plan_finish(words),
                ItemChange::Handed => t.plan_change(words),
                _ => t.plan_add(words),
            }
        }
        Change::Event(event, change) => {
            let words = flat(describe::event(chat, event));
            let line = match change {
                EventChange::Added(_) | EventChange::Restored => t.plan_event(words),
                EventChange::Moved { old, .. } if old.timing != event.timing => {
                    changed(words, describe::event_times(chat, old).join(", "))
                }
                EventChange::Deleted => t.plan_delete(words),
                EventChange::Relocated if event.whose(audience) != Whose::Own => {
                    t.plan_share(words)
                }
                _ => t.plan_change(words),
            };
            return (line, event.whose(audience));
        }
        Change::List(view, change) => return (list(chat, view, change), view.list.whose(audience)),
        Change::Memory(change) if let Some(fact) = fact_of(change) => {
            let line = match change {
                MemoryChange::Corrected { old, .. } => {
                    changed(fact.words.to_string(), old.to_string())
                }
                MemoryChange::Relocated(_) if fact.whose(audience) != Whose::Own => {
                    t.plan_share(&fact.words)
                }
                MemoryChange::Relocated(_) | MemoryChange::Pinned(_) => t.plan_change(&fact.words),
                _ => t.plan_remember(&fact.words),
            };
            return (line, fact.whose(audience));
        }
        Change::Preference(PreferenceChange::Removed(old)) => {
            t.plan_delete(describe::preference(chat, &old.entry, 300))
        }
        Change::Preference(PreferenceChange::Saved(new)) => {
            t.plan_remember(describe::preference(chat, &new.entry, 300))
        }
        _ => t.plan_other(),
    };
    (own, Whose::Own)
}

fn list(chat: &Chat, ListView { list, goods }: &ListView, change: &ListChange) -> String {
    let t = chat.texts();
    let title = if list.is_shopping() { t.shopping_list() } else { list.name.to_string() };
    let of = |names: &[Clean]| format!("{title}: {}", goods::joined(names, ", "));
    let names = |goods: &[Good]| Vec::from_iter(goods.iter().map(|good| good.name.clone()));
    let but = |line: String, unknown: &[Clean]| match unknown {
        [] => line,
        _ => format!("{line}. {}", t.not_on_the_list(goods::joined(unknown, ", "))),
    };
    match change {
        ListChange::Added { new, merged } => t.plan_add(of(&[names(new), merged.clone()].concat())),
        ListChange::Ticked(ticked, unknown) => but(t.plan_finish(of(ticked)), unknown),
        ListChange::Removed(removed, unknown) => but(t.plan_delete(of(removed)), unknown),
        ListChange::Unticked(unticked) => t.plan_add(of(unticked)),
        ListChange::Created | ListChange::Restored => t.plan_add(of(&names(goods))),
        ListChange::Renamed(old) => t.plan_change_from(&title, old),
        ListChange::Relocated if list.whose(&chat.audience) == Whose::Own => t.plan_change(&title),
        ListChange::Relocated => t.plan_share(of(&names(goods))),
        ListChange::Deleted => t.plan_delete(of(&names(goods))),
    }
}
