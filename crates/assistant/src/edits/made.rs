//! Finds what a message made. What it only moved, finished or deleted is not among that.

use agenda::{
    errands::ErrandId, events::EventId, items::ItemId, reminders::ReminderId, shopping::Good,
};
use db::Result;
use memory::{
    facts::{self, Fact},
    one_line,
};
use sanitize::Clean;

use crate::{
    chat::Chat,
    press::{OnEvent, OnFact, OnItem, OnReminder, Press},
    reminders,
    reply::{Page, Reply, Topic, Trace},
};

const LONGEST_NAMED: usize = 200;

/// Something that a message made, and that is still there.
pub(super) struct Made {
    pub(super) thing: Thing,
    pub(super) words: Clean,
}

pub(super) enum Thing {
    Reminder(ReminderId),
    Item(ItemId),
    Errand(ErrandId),
    Event(EventId),
    Good(Good),
    Fact(Box<Fact>),
}

impl Made {
    /// From the topics of its answers and from `chat.logged`, with whether any fact rests on it at all.
    pub(super) async fn all(chat: &mut Chat, topics: &[Topic]) -> Result<(Vec<Self>, bool)> {
        let (mut all, mut seen) = (Vec::new(), Vec::new());
        let goods = agenda::shopping::list(&mut chat.tx, &chat.audience).await?;
        for pair in topics.windows(2) {
            let &[topic, Topic::Made] = pair else { continue };
            if seen.contains(&topic) {
                continue;
            }
            seen.push(topic);
            let (tx, audience) = (&mut chat.tx, &chat.audience);
            let found = match topic {
                Topic::Reminder(id) => agenda::reminders::get(tx, audience, id)
                    .await?
                    .map(|one| (one.subject, Thing::Reminder(id))),
                Topic::Item(id) => agenda::items::get(tx, audience, id)
                    .await?
                    .map(|one| (one.fields.title, Thing::Item(id))),
                Topic::Event(id) => agenda::events::get(tx, audience, id)
                    .await?
                    .map(|one| (one.title, Thing::Event(id))),
                Topic::Errand(id) => reminders::errand_subject(chat, id)
                    .await?
                    .map(|words| (words, Thing::Errand(id))),
                Topic::Good(id) => goods
                    .iter()
                    .find(|good| good.id == id)
                    .map(|good| (good.name.clone(), Thing::Good(good.clone()))),
                // With a log, a fact's sources say more: it may have been corrected since.
                Topic::Fact(id) if chat.logged.is_none() => facts::get(tx, audience, id)
                    .await?
                    .filter(|fact| fact.is_by(audience))
                    .map(|fact| (fact.words.clone(), Thing::Fact(Box::new(fact)))),
                _ => None,
            };
            all.extend(found.map(|(words, thing)| Self { thing, words }));
        }
        let Some(message) = chat.logged else { return Ok((all, false)) };
        let drawn = facts::drawn_from(&mut chat.tx, &chat.audience, message).await?;
        let has_taught = !drawn.is_empty();
        let its_own = drawn
            .into_iter()
            .filter(|fact| fact.rests_only_on(message) && fact.is_by(&chat.audience));
        all.extend(
            its_own
                .map(|fact| Self { words: fact.words.clone(), thing: Thing::Fact(Box::new(fact)) }),
        );
        Ok((all, has_taught))
    }

    pub(super) fn name(&self) -> String {
        one_line(&self.words, LONGEST_NAMED)
    }
}

/// Says that the edit changed nothing, with a way to each thing that stands.
pub(super) fn left_as_they_were(chat: &Chat, all: &[Made]) -> Reply {
    let (t, shown) = (chat.texts(), &all[..all.len().min(Page::SIZE as usize)]);
    let lines = shown.iter().map(|made| format!("• {}", made.name()));
    let buttons = shown.iter().filter_map(|Made { thing, words }| {
        let (sign, press) = match thing {
            Thing::Reminder(id) => ("✎", Press::Reminder(*id, OnReminder::Show)),
            Thing::Item(id) => ("✎", Press::Item(*id, OnItem::Show)),
            Thing::Event(id) => ("✎", Press::Event(*id, OnEvent::Show)),
            Thing::Fact(fact) => ("✎", Press::Fact(fact.id, OnFact::Show)),
            Thing::Errand(id) => ("🗑", Press::CallOffErrand(*id)),
            Thing::Good(_) => return None,
        };
        Some([(format!("{sign} {words}"), press)])
    });
    Reply::lines(
        [t.edit_not_followed()].into_iter().chain(lines).chain(t.beyond(all.len(), shown.len())),
    )
    .rows(buttons)
    .about(Topic::Talk)
    .leaving(Trace::Heading)
}
