//! Puts outcomes into words and buttons. Every word of a confirmation comes from the stored row.

mod by_day;
mod calendars;
pub(crate) mod deliveries;
mod errands;
pub(crate) mod events;
mod family;
mod household;
pub(crate) mod items;
pub(crate) mod lists;
mod matches;
pub(crate) mod memory;
mod news;
pub(crate) mod originals;
mod parts;
mod pictures;
mod plans;
mod preferences;
mod questions;
mod reminders;

use actions::{
    Change, Chat, Confirmation, Done, EventChange, ItemChange, Outcome, Period, Refusal,
    ReminderChange, Session, Shown,
};
use db::Result;
use intent::Reach;
pub(crate) use news::word_news;
pub(crate) use parts::{closed_notice, noting_closed};
pub(crate) use plans::is_empty as has_no_plans;

use crate::{
    press::Press,
    questions::{Pending, offer},
    reply::{Reply, Topic, Trace},
    speak,
};

pub(crate) async fn outcome(session: &mut Session, outcome: Outcome) -> Result<Reply> {
    outcomes(session, vec![outcome]).await
}

/// One message for them all, with one Undo.
pub(crate) async fn outcomes(session: &mut Session, outcomes: Vec<Outcome>) -> Result<Reply> {
    let (mut all, mut undo) = (Vec::new(), None);
    outcomes.into_iter().for_each(|outcome| flatten(outcome, &mut all));
    let has_card = |outcome: &&Outcome| match outcome {
        // A fact's card has a Forget button of its own.
        Outcome::NeedsConfirmation(wanted) => matches!(**wanted, Confirmation::Forget { .. }),
        _ => !matches!(outcome.change(), None | Some(Change::Preference(_))),
    };
    let is_alone = all.iter().filter(has_card).count() <= 1;
    let (count, mut reply) = (all.len(), Reply::default());
    let list_of = |outcome: &Outcome| {
        if let Some(Change::List(view, _)) = outcome.change() { Some(view.list.id) } else { None }
    };
    let lists = Vec::from_iter(all.iter().map(list_of));
    for (place, outcome) in all.into_iter().enumerate() {
        let part = match outcome {
            Outcome::Done(done) => {
                undo = undo.or(done.undo.map(|id| (id, undo_button(session, &done, is_alone))));
                confirmation(session, *done, is_alone, !lists[place + 1..].contains(&lists[place]))
                    .await?
            }
            Outcome::Shown(view) => shown(session, *view).await?,
            Outcome::NeedsTime(question) => questions::time(session, *question, count == 1).await?,
            Outcome::NeedsChoice(choice) => questions::choice(session, *choice).await?,
            Outcome::NeedsConfirmation(wanted) => questions::confirmation(session, *wanted).await?,
            Outcome::Refused(why) => refusal(session, &why),
        };
        // A press rewrites its whole message, so no two open questions share one.
        if is_question(&reply) && is_question(&part) {
            speak::say(session, std::mem::take(&mut reply)).await?;
        }
        reply = reply.then(part);
    }
    let Some((id, button)) = undo else { return Ok(reply) };
    let reply = match button {
        UndoButton::First(label) => reply.button_first(label, Press::Undo(id)),
        UndoButton::Last(label) => reply.row([(label, Press::Undo(id))]),
        UndoButton::None => reply,
    };
    Ok(reply.or_about(Topic::Talk).about(Topic::Undo(id)))
}

pub(crate) fn is_question(reply: &Reply) -> bool {
    Topic::all_of(&reply.message.about).any(|topic| matches!(topic, Topic::Question(_)))
}

fn flatten(mut outcome: Outcome, all: &mut Vec<Outcome>) {
    let next = if let Outcome::Done(done) = &mut outcome {
        std::mem::take(&mut done.next)
    } else {
        Vec::new()
    };
    all.push(outcome);
    next.into_iter().for_each(|next| flatten(next, all));
}

enum UndoButton {
    First(String),
    Last(String),
    /// The message has buttons of its own that do the same, or is one that seldom needs it.
    None,
}

fn undo_button(chat: &Chat, done: &Done, is_alone: bool) -> UndoButton {
    use actions::{CalendarChange, ErrandChange, ListChange, MemoryChange, PreferenceChange};
    let t = chat.texts();
    match &done.change {
        _ if done.is_undo => UndoButton::Last(t.redo()),
        _ if !is_alone => UndoButton::Last(t.undo_all()),
        Change::Event(event, EventChange::Added(None)) if event.timing.is_all_day => {
            UndoButton::First(t.undo())
        }
        Change::Memory(MemoryChange::Replaced(..) | MemoryChange::Corrected { .. }) => {
            UndoButton::Last(t.undo())
        }
        Change::Calendar(CalendarChange::Subscribed(_)) => UndoButton::None,
        Change::Reminder(_, ReminderChange::Added)
        | Change::Item(_, ItemChange::Added | ItemChange::KeptPersonal { .. }) => {
            UndoButton::First(t.undo())
        }
        Change::Reminder(_, ReminderChange::Deleted)
        | Change::Item(_, ItemChange::Deleted)
        | Change::Event(_, EventChange::Deleted)
        | Change::Errand(_, ErrandChange::CalledOff)
        | Change::List(_, ListChange::Removed(..) | ListChange::Deleted)
        | Change::Preference(PreferenceChange::Removed(_)) => UndoButton::Last(t.bring_back()),
        Change::Event(
            _,
            EventChange::Added(Some(_)) | EventChange::Moved { clashes: Some(_), .. },
        ) => UndoButton::Last(t.cancel()),
        Change::Reminder(_, ReminderChange::Restored)
        | Change::Item(_, ItemChange::Restored)
        | Change::Event(
            _,
            EventChange::Added(None) | EventChange::Relocated | EventChange::Restored,
        )
        | Change::List(_, ListChange::Relocated | ListChange::Restored)
        | Change::PassedOn(..)
        | Change::Memory(_)
        | Change::Preference(_)
        | Change::Family(_) => UndoButton::None,
        _ => UndoButton::Last(t.undo()),
    }
}

/// Whether its confirmation puts a question, which its buttons answer.
pub(crate) fn asks(change: &Change) -> bool {
    matches!(
        change,
        Change::Item(_, ItemChange::KeptPersonal { .. })
            | Change::Event(
                _,
                EventChange::Added(Some(_)) | EventChange::Moved { clashes: Some(_), .. }
            )
    )
}

/// Beside other changes, it keeps only the buttons that answer a question of its own.
async fn confirmation(
    session: &mut Session,
    done: Done,
    is_alone: bool,
    is_final: bool,
) -> Result<Reply> {
    let asks = asks(&done.change);
    let mut reply = match done.change {
        Change::Reminder(reminder, change) => reminders::change(session, &reminder, change),
        Change::Occurrence(subject, change) => deliveries::change(session, &subject, change),
        Change::CatchUp(list) => deliveries::catch_up(session, &list),
        Change::Errand(errand, change) => errands::change(session, &errand, change),
        Change::PassedOn(words, to) => errands::passed_on(session, &words, &to),
        Change::Item(item, change) => items::change(session, &item, change).await?,
        Change::Event(event, change) => events::change(session, &event, change).await?,
        Change::List(view, change) => {
            lists::change(session, &view, change, is_alone, is_final).await?
        }
        Change::Memory(change) => memory::change(session, change).await?,
        Change::Preference(change) => preferences::change(session, change),
        Change::Family(change) => family::change(session, change),
        Change::Calendar(change) => calendars::change(session, change).await?,
    };
    if done.reach != Reach::All {
        reply = reply.about(Topic::Reach(done.reach));
    }
    if !is_alone && !asks {
        reply.message.buttons.clear();
    }
    let Some((goal, date)) = done.other_date else { return Ok(reply) };
    let label = session.texts().other_date(session.calendar().day_and_month(date.other));
    Ok(reply.row(offer(session, Pending::OtherDate(goal, date), vec![label]).await?))
}

async fn shown(session: &mut Session, shown: Shown) -> Result<Reply> {
    let t = session.texts();
    let remark = |why: Option<Refusal>| why.and_then(|why| why.explain(t));
    Ok(match shown {
        Shown::Reminders { own, for_others } => reminders::list(session, &own, &for_others),
        Shown::Reminder(reminder, why) => reminders::show(session, &reminder, remark(why)),
        Shown::Occurrence(occurrence, subject) => {
            deliveries::due(session, &occurrence, &subject, occurrence.catch_up.is_some())
        }
        Shown::Deliveries(subject, latest) => {
            deliveries::history(session, &subject, &latest).await?
        }
        Shown::Records(records) => deliveries::records(session, &records).await?,
        Shown::CatchUp(list) => deliveries::catch_up(session, &list),
        Shown::Errand(errand) => errands::show(session, &errand),
        Shown::Items(kind, page) => items::list(session, kind, &page),
        Shown::FoundItems(found) => items::found(session, &found),
        Shown::Item(item) => items::show(session, &item),
        Shown::Plans(plans) if matches!(plans.period, Period::Week | Period::Days(_)) => {
            by_day::show(session, &plans)
        }
        Shown::Picture { days, entries, members } => {
            pictures::show(session, days, &entries, &members).await?
        }
        Shown::Calendars { all, is_published } => calendars::list(session, &all, is_published),
        Shown::FoundEvents { entries, are_past } => events::found(session, &entries, are_past),
        Shown::Plans(plans) => plans::show(session, &plans),
        Shown::Events(page) => events::list(session, &page),
        Shown::Event(event, why) => {
            let original = originals::of_event(session, event.id).await?;
            events::show(session, &event, remark(why)).await?.row(original)
        }
        Shown::FreeTime { days, together } => {
            Reply::lines(actions::describe::free_time(session, &days, together))
        }
        Shown::List(view, page) => lists::show(session, &view, page).await?,
        Shown::Lists(all) => lists::all(session, &all),
        Shown::Things(first, total) => matches::things(session, &first, total),
        Shown::Matches(found) => matches::best(session, &found),
        Shown::Card(card) => household::card(session, &card),
        Shown::Doses(doses) => household::doses(session, &doses).await?,
        Shown::Completions(task, latest) => {
            Reply::lines(actions::describe::completions(session, &task, &latest))
                .about(Topic::Item(task.id))
        }
        Shown::Turns(tasks) => household::turns(session, &tasks),
        Shown::Facts(filter, page) => memory::list(session, filter, &page),
        Shown::Fact(fact, why) => {
            memory::card(session, &fact).await?.then_maybe(remark(why).map(Reply::new))
        }
        Shown::Notes(notes, days) => memory::notes(session, &notes, &days),
        Shown::Search(found, oldest) => {
            memory::search(session, &found, oldest).rows(originals::of_hits(session, &found).await?)
        }
        Shown::ActionLog(day, done) => {
            Reply::lines(actions::describe::action_log(session, day, &done)).leaving(Trace::Heading)
        }
        Shown::Preferences(page) => preferences::list(session, &page),
        Shown::Preference(preference) => preferences::card(session, &preference),
        Shown::Family { members, dependants, invitation } => {
            family::show(session, &members, &dependants, invitation)
        }
        Shown::Group { is_linked } => family::group(session, is_linked),
    })
}

fn refusal(chat: &Chat, why: &Refusal) -> Reply {
    let reply = Reply::lines(why.explain(chat.texts()));
    match why {
        // An answer in the log would show that something was asked to be forgotten.
        Refusal::NothingToForget => parts::noting_closed(chat, reply).leaving(Trace::None),
        Refusal::TooCommonToForget => reply.leaving(Trace::None),
        _ => reply,
    }
}
