//! A reminder or a timed task as it arrives, many of them in one list, and what became of each.

use actions::{CatchUp, Chat, OccurrenceChange, Origin, Record, Session, Subject, describe};
use agenda::{
    errands::Errand,
    occurrences::{Happened, Occurrence},
};
use db::Result;
use memory::one_line;
use messenger::outbox;

use super::{
    parts::{arrows, heading},
    reminders,
};
use crate::{
    press::{OnOccurrence, Press},
    reply::{Reply, Topic},
};

const MAX_LISTED_CHARS: usize = 120;

fn origin(subject: &Subject) -> (Origin, Option<&Errand>) {
    match subject {
        Subject::Reminder(reminder) => (Origin::of(reminder), reminder.errand.as_ref()),
        Subject::Item(_) => (Origin::default(), None),
    }
}

pub(crate) fn due(chat: &Chat, occurrence: &Occurrence, subject: &Subject, is_late: bool) -> Reply {
    let (t, (Origin { message, file, thread, .. }, errand)) = (chat.texts(), origin(subject));
    let button = |label, action| (label, Press::Due(occurrence.id, action));
    let late = is_late.then(|| t.was_due(original_time(chat, occurrence)));
    let asker =
        errand.map(
            |Errand { asker_name, for_all, .. }| {
                if *for_all { t.asked_of_all(asker_name) } else { t.asked_by(asker_name) }
            },
        );
    let mut reply = Reply::lines(
        [format!("⏰ {}", describe::subject(chat, subject))].into_iter().chain(asker).chain(late),
    )
    .row([button(t.done(), OnOccurrence::Done)])
    .row([
        button(t.in_ten_minutes(), OnOccurrence::Minutes(10)),
        button(t.in_an_hour(), OnOccurrence::Minutes(60)),
    ])
    .row([
        button(t.until_tomorrow(), OnOccurrence::Tomorrow),
        button(t.other_time(), OnOccurrence::OtherTime),
    ])
    .about(Topic::Occurrence(occurrence.id));
    (reply.message.reply_to, reply.message.media, reply.message.thread) = (message, file, thread);
    reply
}

fn original_time(chat: &Chat, occurrence: &Occurrence) -> String {
    let time = chat.calendar().short(occurrence.due_at);
    match missed(occurrence) {
        Some(times @ 2..) => chat.texts().and_since(time, times - 1),
        _ => time,
    }
}

fn missed(occurrence: &Occurrence) -> Option<usize> {
    occurrence.history.iter().find_map(|step| match step.what {
        Happened::Missed { times } => Some(times),
        _ => None,
    })
}

pub(super) fn change(chat: &Chat, subject: &Subject, change: OccurrenceChange) -> Reply {
    let (t, words) = (chat.texts(), describe::subject(chat, subject));
    match change {
        OccurrenceChange::Done => Reply::new(format!("✅ {words}")).about(Topic::Talk),
        OccurrenceChange::Snoozed(id, until) => {
            Reply::new(t.snoozed(words, chat.calendar().long(until)))
                .row([(t.done(), Press::Due(id, OnOccurrence::Done))])
                .about(Topic::Occurrence(id))
        }
        OccurrenceChange::Dismissed => Reply::new(t.skipped(words)),
        OccurrenceChange::Reopened(occurrence) => {
            let mut again = due(chat, &occurrence, subject, false);
            // The file has been sent, and this may be an edit, which can't add one.
            again.message.media = None;
            again
        }
    }
}

/// Each tick and page turn edits this one message.
pub(crate) fn catch_up(chat: &Chat, CatchUp { list, page, all }: &CatchUp) -> Reply {
    let t = chat.texts();
    let Some((first, _)) = page.rows.first() else { return Reply::new(t.reminder_gone()) };
    let is_late = all.iter().any(|one| missed(one).is_some());
    let (mut lines, mut rows) =
        (vec![heading(page.page, if is_late { t.missed() } else { t.due_now() })], Vec::new());
    for (occurrence, subject) in &page.rows {
        let (words, (origin, errand)) =
            (one_line(&describe::subject(chat, subject), MAX_LISTED_CHARS), origin(subject));
        let mark = if occurrence.done { "✅" } else { "•" };
        let asker = errand.map(|errand| format!(" ({})", errand.asker_name)).unwrap_or_default();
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
    let (open, is_paged) = (all.iter().filter(|one| !one.done).count(), page.page.count > 1);
    lines.extend((is_paged && open > 0).then(|| format!("\n{}", t.not_done_yet(open, all.len()))));
    // It ticks the other pages too, so it says how many.
    let label = if is_paged { format!("{} ({open})", t.all_done()) } else { t.all_done() };
    let tick_all = (open > 1).then_some((label, Press::Due(first.id, OnOccurrence::TickAll)));
    // "Done" in words couldn't say which is meant, so none of them is the first topic.
    Reply::lines(lines)
        .rows(rows)
        .row(arrows(page.page, |number| Press::CatchUp(*list, number)))
        .row(tick_all)
        .about(Topic::Talk)
}

/// "Did Mum take her pills?" It tells what was marked, which is all that the bot knows.
pub(super) async fn records(session: &mut Session, records: &[Record]) -> Result<Reply> {
    let members = session.sharing(people::Whose::Family).await?;
    let blocks =
        records.iter().map(|record| describe::record(session, record, &members).join("\n"));
    Ok(Reply::new(Vec::from_iter(blocks).join("\n\n")))
}

/// `/why`: when it was due, each attempt to deliver it, and what came of it.
pub(super) async fn history(
    session: &mut Session,
    subject: &Subject,
    latest: &[Occurrence],
) -> Result<Reply> {
    let (tx, chat) = session.parts();
    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut lines = vec![match subject {
        Subject::Reminder(reminder) => describe::reminder(chat, reminder),
        Subject::Item(item) => describe::item_line(chat, item),
    }];
    lines.extend(latest.is_empty().then(|| format!("\n{}", t.not_due_yet())));
    for occurrence in latest {
        let attempts =
            outbox::attempts(tx, chat.audience(), &Topic::Occurrence(occurrence.id).tag()).await?;
        let mut steps: Vec<_> =
            attempts.iter().map(|attempt| (attempt.at, t.outcome(&attempt.outcome))).collect();
        steps.extend(occurrence.history.iter().map(|step| (step.at, calendar.happened(step.what))));
        steps.sort_by_key(|(at, _)| *at);
        lines.push(format!("\n{}", t.due_at(calendar.long(occurrence.due_at))));
        lines.extend(steps.is_empty().then(|| format!("• {}", t.waits_to_be_sent())));
        lines.extend(
            steps
                .iter()
                .map(|(at, what)| format!("• {} — {what}", calendar.exact(*at, occurrence.due_at))),
        );
    }
    Ok(match subject {
        Subject::Reminder(reminder) => reminders::card(chat, reminder, lines),
        Subject::Item(item) => Reply::lines(lines).about(Topic::Item(item.id)),
    })
}
