//! Many occurrences in one paged message, which each tick and page turn edits.

use agenda::occurrences::{self, Occurrence, OccurrenceId};
use db::Result;
use memory::one_line;

use super::delivery::{Subject, missed, original_time};
use crate::{
    chat::Chat,
    press::{OnOccurrence, Press},
    reply::{Page, Reply, Topic},
};

const LONGEST_SUBJECT: usize = 120;

/// The first page. It is about every occurrence, so that `/why` finds its delivery for each.
pub(crate) async fn catch_up(chat: &mut Chat, list: OccurrenceId) -> Result<Reply> {
    let all = occurrences::in_catch_up(&mut chat.tx, &chat.audience, list).await?;
    let first = render(chat, list, &all, 0).await?;
    Ok(all.iter().fold(first, |reply, occurrence| reply.about(Topic::Occurrence(occurrence.id))))
}

/// The page with this number, from 0.
pub(crate) async fn page(chat: &mut Chat, list: OccurrenceId, number: u32) -> Result<Reply> {
    let all = occurrences::in_catch_up(&mut chat.tx, &chat.audience, list).await?;
    render(chat, list, &all, number).await
}

/// The page that lists `shown`. A tick leaves the order alone, so its button needs no page number.
pub(super) async fn page_of(
    chat: &mut Chat,
    list: OccurrenceId,
    shown: OccurrenceId,
) -> Result<Reply> {
    let all = occurrences::in_catch_up(&mut chat.tx, &chat.audience, list).await?;
    let place = (0..).zip(&all).find_map(|(place, one)| (one.id == shown).then_some(place));
    render(chat, list, &all, place.unwrap_or(0) / Page::SIZE).await
}

async fn render(
    chat: &mut Chat,
    list: OccurrenceId,
    all: &[Occurrence],
    number: u32,
) -> Result<Reply> {
    let (t, page) = (chat.texts(), Page::of(number, all.len()));
    let shown: Vec<_> = all.iter().skip(page.skip() as usize).take(Page::SIZE as usize).collect();
    let Some(first) = shown.first() else { return Ok(Reply::new(t.reminder_gone())) };
    let is_late = all.iter().any(|one| missed(one).is_some());
    let mut lines = vec![page.heading(if is_late { t.missed() } else { t.due_now() })];
    let mut rows = Vec::new();
    for occurrence in &shown {
        let Some(subject) = Subject::of(chat, occurrence).await? else { continue };
        let (words, origin) = (one_line(&subject.words(chat), LONGEST_SUBJECT), subject.origin());
        let mark = if occurrence.done { "✅" } else { "•" };
        let asker =
            subject.errand().map(|errand| format!(" ({})", errand.asker_name)).unwrap_or_default();
        lines.push(format!("{mark} {words}{asker} — {}", original_time(chat, occurrence)));
        if !occurrence.done {
            let press = |action| Press::Due(occurrence.id, action);
            let more = if origin.message.is_some() { "📎" } else { "⋯" };
            rows.push([
                (t.done_with(&words), press(OnOccurrence::Tick)),
                (more.to_owned(), press(OnOccurrence::Show)),
            ]);
        }
    }
    let (open, is_paged) = (all.iter().filter(|one| !one.done).count(), all.len() > shown.len());
    lines.extend((is_paged && open > 0).then(|| format!("\n{}", t.not_done_yet(open, all.len()))));
    // It ticks the other pages too, so it says how many.
    let label = if is_paged { format!("{} ({open})", t.all_done()) } else { t.all_done() };
    let tick_all = (open > 1).then_some((label, Press::Due(first.id, OnOccurrence::TickAll)));
    // "Done" in words couldn't say which is meant, so none of them is the first topic.
    Ok(Reply::lines(lines)
        .rows(rows)
        .row(page.arrows(|number| Press::CatchUp(list, number)))
        .row(tick_all)
        .about(Topic::Talk))
}
