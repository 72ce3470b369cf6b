//! What `/forget` finds beside memory: reminders, errands, items, events and goods.

use agenda::{
    mentions::{self, Entry, Mention},
    shopping::history,
};
use db::Result;
use memory::one_line;
use people::{Whose, families};
use sanitize::Clean;

use crate::{
    chat::Chat,
    events, family, items,
    news::{self, Thing},
    press::{OnEvent, OnItem, OnReminder},
    reminders, shopping,
    texts::Texts,
};

pub(super) async fn find(chat: &mut Chat, stems: &[String]) -> Result<Vec<Mention>> {
    let mut all = mentions::find(&mut chat.tx, &chat.audience, stems).await?;
    // A group is not to see what its members have asked of each other in private.
    let Some(me) = chat.audience.speaker_id().filter(|_| !chat.audience.is_group()) else {
        return Ok(all);
    };
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let errands = mentions::errands(&mut chat.tx, &chat.audience, me, stems).await?;
        chat.come_back(home);
        all.extend(errands.into_iter().map(|(id, asked)| Mention {
            entry: Entry::Errand(id),
            words: Clean::new(format!("{}: {asked}", family::name(&other))),
            whose: Whose::Own,
        }));
    }
    Ok(all)
}

/// Each heading with its lines.
pub(super) fn sections(t: Texts, found: &[Mention]) -> Vec<(String, Vec<String>)> {
    let mut sections: Vec<(String, Vec<String>)> = Vec::new();
    for Mention { entry, words, whose } in found {
        let heading = match entry {
            Entry::Reminder(_) => t.reminders(),
            Entry::Errand(_) => t.set_for_others(),
            Entry::Item(_) => t.tasks_and_entries(),
            Entry::Event(_) => t.events(),
            Entry::Good(_) => t.shopping_list(),
        };
        let mark = if *whose == Whose::Family { "👪 " } else { "" };
        let line = format!("{mark}{}", one_line(words, 120));
        match sections.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, lines)) => lines.push(line),
            None => sections.push((heading, vec![line])),
        }
    }
    sections
}

/// Deletes those of the `chosen` that still have the words, and counts them. What stays is no
/// longer announced to the family.
pub(super) async fn forget(chat: &mut Chat, stems: &[String], chosen: &[Entry]) -> Result<usize> {
    let (mut deleted, mut goods, mut keeps_goods) = (0, Vec::new(), false);
    for Mention { entry, .. } in find(chat, stems).await? {
        let is_chosen = chosen.contains(&entry);
        deleted += usize::from(is_chosen);
        match (entry, is_chosen) {
            (Entry::Reminder(id), true) => {
                drop(reminders::act(chat, id, OnReminder::Delete).await?)
            }
            (Entry::Errand(id), true) => drop(reminders::call_off_errand(chat, id).await?),
            (Entry::Item(id), true) => drop(items::act(chat, id, OnItem::Delete).await?),
            (Entry::Event(id), true) => drop(events::act(chat, id, OnEvent::Delete).await?),
            (Entry::Event(id), false) => news::withdraw(chat, Thing::Event(id)).await?,
            (Entry::Good(id), true) => goods.push(id),
            (Entry::Good(_), false) => keeps_goods = true,
            (Entry::Reminder(_) | Entry::Errand(_) | Entry::Item(_), false) => {}
        }
    }
    shopping::remove(chat, goods).await?;
    if keeps_goods {
        shopping::withdraw_news(chat).await?;
    }
    history::forget(&mut chat.tx, &chat.audience, stems).await?;
    Ok(deleted)
}
