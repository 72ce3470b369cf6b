//! Things that fit a description, and what may answer a question.

use actions::{Chat, Matches, Shown, Thing};
use agenda::mentions::Entry;
use memory::{one_line, recollection::Memory};

use super::{lists, memory::found_line, parts::noting_closed, questions::candidate};
use crate::{
    press::Press,
    reply::{Reply, Topic, Trace},
};

pub(super) fn things(chat: &Chat, first: &[(Thing, Shown)], total: usize) -> Reply {
    let t = chat.texts();
    let open = |thing: &Thing| match *thing {
        Thing::Reminder(id) => Press::open(Entry::Reminder(id)),
        Thing::Item(id) => Press::open(Entry::Item(id)),
        Thing::Event(id) => Press::open(Entry::Event(id)),
        Thing::Occurrence(_) | Thing::Errand(_) => None,
    };
    let described = Vec::from_iter(
        first.iter().filter_map(|(thing, shown)| Some((candidate(chat, shown)?, open(thing)))),
    );
    let heading = if first.is_empty() { t.nothing_on_that() } else { t.found() };
    let lines = [heading]
        .into_iter()
        .chain(described.iter().map(|((line, _), _)| line.clone()))
        .chain(t.beyond(total, first.len()));
    let list = Reply::lines(lines).rows(
        described.iter().map(|((_, label), press)| press.map(|press| (label.clone(), press))),
    );
    noting_closed(chat, list)
}

pub(super) fn best(chat: &Chat, Matches { things, entries, answer }: &Matches) -> Reply {
    let t = chat.texts();
    let mut lines =
        Vec::from_iter(answer.memories.iter().filter_map(|memory| found_line(chat, memory)));
    if let ([Memory::Fact(fact)], true) = (&answer.memories[..], answer.is_of_past) {
        lines.extend(fact.valid_until.is_none().then(|| t.nothing_earlier()));
    }
    lines.extend(things.iter().filter_map(|shown| Some(candidate(chat, shown)?.0)));
    lines.extend(entries.iter().map(|(list, good)| {
        format!(
            "• {}: {}{}",
            lists::title(chat, list),
            one_line(&good.name, 120),
            if good.is_bought { " ✅" } else { "" }
        )
    }));
    lines.insert(0, if lines.is_empty() { t.nothing_on_that() } else { t.best_matches() });
    let reply = match answer.memories.first() {
        Some(Memory::Fact(fact)) => {
            Reply::lines(lines).about(Topic::Talk).about(Topic::Answered(fact.id))
        }
        _ => Reply::lines(lines),
    };
    noting_closed(chat, reply.leaving(Trace::Heading))
}
