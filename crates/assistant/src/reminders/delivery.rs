//! A reminder or a timed task as it arrives, and what its buttons do.

use agenda::{
    items::{self, Due, Item, Stage},
    occurrences::{self, Happened, Occurrence, OccurrenceId, Of},
    reminders::{self, Reminder},
};
use chrono::{DateTime, Days, TimeDelta, Utc};
use db::Result;

use super::{Goal, Nags, Origin, cards, catch_up, errands};
use crate::{
    chat::Chat,
    press::{OnOccurrence, Press},
    questions::{self, Pending},
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

/// What an occurrence is an occurrence of.
pub(crate) enum Subject {
    Reminder(Reminder),
    Item(Item),
}

impl Subject {
    pub(crate) async fn of(chat: &mut Chat, occurrence: &Occurrence) -> Result<Option<Self>> {
        Ok(match occurrence.of() {
            Of::Reminder(id) => {
                reminders::get(&mut chat.tx, &chat.audience, id).await?.map(Self::Reminder)
            }
            Of::Item(id) => items::get(&mut chat.tx, &chat.audience, id).await?.map(Self::Item),
        })
    }

    /// False once a task was finished or moved, here or in Notion, or a reminder's nagging was switched off.
    pub(crate) fn still_stands(&self, occurrence: &Occurrence) -> bool {
        match self {
            Self::Reminder(reminder) => occurrence.snoozed || reminder.nag,
            Self::Item(Item { fields, .. }) => {
                !fields.stage.is_finished() && fields.due == Some(Due::At(occurrence.due_at))
            }
        }
    }

    pub(crate) fn nags(&self) -> Option<Nags> {
        if let Self::Reminder(reminder) = self { Nags::of(reminder) } else { None }
    }

    pub(crate) async fn log(&self, chat: &mut Chat, verb: Verb) -> Result<()> {
        match self {
            Self::Reminder(reminder) => {
                chat.did(verb, Object::Reminder, reminder.id.0, &reminder.subject).await
            }
            Self::Item(item) => chat.did(verb, Object::Item, item.id.0, &item.fields.title).await,
        }
    }

    pub(super) fn words(&self, chat: &Chat) -> String {
        match self {
            Self::Reminder(reminder) => cards::subject(chat, reminder),
            Self::Item(item) => item.fields.title.to_string(),
        }
    }

    pub(super) fn errand(&self) -> Option<agenda::errands::Errand> {
        if let Self::Reminder(reminder) = self { reminder.errand.clone() } else { None }
    }

    pub(super) fn origin(&self) -> Origin {
        match self {
            Self::Reminder(reminder) => Origin::stored_in(reminder),
            Self::Item(_) => Origin::default(),
        }
    }
}

pub(crate) fn due_message(
    chat: &Chat,
    occurrence: &Occurrence,
    subject: &Subject,
    is_late: bool,
) -> Reply {
    let t = chat.texts();
    let button = |label, action| (label, Press::Due(occurrence.id, action));
    let late = is_late.then(|| t.was_due(original_time(chat, occurrence)));
    let Origin { message, file, thread, .. } = subject.origin();
    let asker = subject.errand().map(|errand| {
        if errand.for_all {
            t.asked_of_all(errand.asker_name)
        } else {
            t.asked_by(errand.asker_name)
        }
    });
    let mut reply =
        Reply::lines([format!("⏰ {}", subject.words(chat))].into_iter().chain(asker).chain(late))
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

pub(super) fn original_time(chat: &Chat, occurrence: &Occurrence) -> String {
    let time = chat.calendar().short(occurrence.due_at);
    match missed(occurrence) {
        Some(times @ 2..) => chat.texts().and_since(time, times - 1),
        _ => time,
    }
}

pub(super) fn missed(occurrence: &Occurrence) -> Option<usize> {
    occurrence.history.iter().find_map(|step| match step.what {
        Happened::Missed { times } => Some(times),
        _ => None,
    })
}

pub(crate) async fn on_occurrence(
    chat: &mut Chat,
    id: OccurrenceId,
    action: OnOccurrence,
) -> Result<Option<Reply>> {
    let t = chat.texts();
    let Some((mut occurrence, subject)) = load(chat, id).await? else {
        return Ok(Some(Reply::new(t.reminder_gone())));
    };
    let reply = match (action, occurrence.catch_up) {
        (OnOccurrence::Tick | OnOccurrence::TickAll, Some(list)) => {
            let listed = occurrences::in_catch_up(&mut chat.tx, &chat.audience, list).await?;
            for mut one in
                listed.into_iter().filter(|one| one.id == id || action == OnOccurrence::TickAll)
            {
                finish(chat, &mut one).await?;
            }
            catch_up::page_of(chat, list, id).await?
        }
        (OnOccurrence::Done | OnOccurrence::Tick | OnOccurrence::TickAll, _) => {
            finish(chat, &mut occurrence).await?;
            Reply::new(format!("✅ {}", subject.words(chat))).about(Topic::Talk)
        }
        // In a message of its own: the list stays, and a file can't be added to it.
        (OnOccurrence::Show, Some(_)) => {
            chat.say(due_message(chat, &occurrence, &subject, true)).await?;
            return Ok(None);
        }
        (OnOccurrence::Show, None) => due_message(chat, &occurrence, &subject, false),
        (OnOccurrence::Minutes(minutes), _) => {
            snooze(chat, id, chat.now() + TimeDelta::minutes(minutes.into())).await?
        }
        (OnOccurrence::Tomorrow, _) => {
            let zone = chat.standing.zone;
            let same_time =
                (chat.today() + Days::new(1)).and_time(zone.local(occurrence.due_at).time());
            snooze(chat, id, zone.instant(same_time)).await?
        }
        (OnOccurrence::OtherTime, _) => {
            let text = format!("⏰ {}\n\n{}", subject.words(chat), t.type_snooze_time());
            questions::ask(chat, Pending::Time(Goal::Snooze(id)), text, Vec::new()).await?
        }
    };
    Ok(Some(reply))
}

async fn load(chat: &mut Chat, id: OccurrenceId) -> Result<Option<(Occurrence, Subject)>> {
    let Some(occurrence) = occurrences::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(None);
    };
    Ok(Subject::of(chat, &occurrence).await?.map(|subject| (occurrence, subject)))
}

async fn finish(chat: &mut Chat, occurrence: &mut Occurrence) -> Result<()> {
    if occurrence.done {
        return Ok(());
    }
    occurrence.note(chat.now(), Happened::Done);
    occurrences::save(&mut chat.tx, &chat.audience, occurrence).await?;
    let Some(subject) = Subject::of(chat, occurrence).await? else { return Ok(()) };
    subject.log(chat, Verb::Finished).await?;
    match subject {
        Subject::Reminder(reminder) => {
            errands::report_done(chat, &reminder, occurrence.due_at).await?
        }
        Subject::Item(mut item) => {
            item.fields.stage = Stage::Done;
            items::update(&mut chat.tx, &chat.audience, &item).await?;
        }
    }
    Ok(())
}

pub(super) async fn snooze(
    chat: &mut Chat,
    id: OccurrenceId,
    until: DateTime<Utc>,
) -> Result<Reply> {
    let t = chat.texts();
    let Some((mut occurrence, subject)) = load(chat, id).await? else {
        return Ok(Reply::new(t.reminder_gone()));
    };
    occurrence.note(chat.now(), Happened::SnoozedUntil(until));
    // A nag leaves older copies of the message behind, with their buttons.
    if occurrence.done || !subject.still_stands(&occurrence) {
        return Ok(Reply::new(t.already_settled(subject.words(chat))));
    }
    occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
    subject.log(chat, Verb::Snoozed).await?;
    Ok(Reply::new(t.snoozed(subject.words(chat), chat.calendar().long(until)))
        .row([(t.done(), Press::Due(id, OnOccurrence::Done))])
        .about(Topic::Occurrence(id)))
}

/// Ends its nags and its snooze, without calling it done.
pub(super) async fn dismiss(chat: &mut Chat, mut occurrence: Occurrence) -> Result<Reply> {
    let t = chat.texts();
    let Some(subject) = Subject::of(chat, &occurrence).await? else {
        return Ok(Reply::new(t.reminder_gone()));
    };
    if !occurrence.done {
        occurrence.note(chat.now(), Happened::Skipped);
        occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
        subject.log(chat, Verb::Changed).await?;
    }
    Ok(Reply::new(t.skipped(subject.words(chat))))
}
