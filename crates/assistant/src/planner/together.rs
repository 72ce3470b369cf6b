//! The planner's tools for events, shopping and other members. The model has read personal memory,
//! so the sharing policy judges what it passes to the family by the person's own message.

use agenda::events::{self as stored, MOST_MINUTES, USUAL_MINUTES};
use chrono::Datelike;
use db::Result;
use memory::{
    facts::sharing::{self, Message},
    one_line,
};
use people::{Whose, families};
use sanitize::Clean;
use when::AmbiguousDate;

use super::{
    Progress,
    calls::Together,
    tools::{Outcome, confirm_deletion, listing, refused, retime, unclear_time},
};
use crate::{
    chat::Chat,
    events::{self, Draft},
    input::Input,
    news,
    press::{OnEvent, Press},
    questions::{self, Pending},
    reminders::{self, Goal, Unusable},
    shopping,
};

const MOST_LISTED: usize = 50;

pub(super) async fn run(chat: &mut Chat, call: Together, progress: &Progress) -> Result<Outcome> {
    let input = &progress.input;
    let is_about_the_family = !matches!(
        call,
        Together::EventAdd { .. }
            | Together::EventsList {}
            | Together::EventMove { .. }
            | Together::EventDelete { .. }
    );
    if is_about_the_family && let Some(notice) = chat.closed_notice().await? {
        return Ok(Outcome::Shown(notice));
    }
    Ok(match call {
        Together::EventsList {} => {
            let now = chat.now();
            let live = stored::live(&mut chat.tx, &chat.audience, now).await?;
            if live.is_empty()
                && let Some(notice) = chat.closed_notice().await?
            {
                return Ok(Outcome::Shown(notice));
            }
            listing(live.iter().take(MOST_LISTED).map(|event| {
                format!("id {}: {}", event.id, one_line(&events::describe(chat, event), 400))
            }))
        }
        Together::FreeTime { day, together } if (2000..3000).contains(&day.year()) => {
            listing(events::free_time(chat, day, 1, together).await?.into_iter())
        }
        Together::FreeTime { .. } => refused("no such day"),
        Together::EventAdd { title, .. } if title.trim().is_empty() => refused("a title is needed"),
        Together::EventAdd { minutes: Some(minutes), .. }
            if !(1..=MOST_MINUTES).contains(&minutes) =>
        {
            refused("an event lasts from a minute to 30 days")
        }
        Together::EventAdd { title, when, minutes, for_family } => {
            let Some(reading) = when::read_time(&when, chat.moment()) else {
                return Ok(unclear_time());
            };
            let reading = reading.or_ambiguous(AmbiguousDate::find(&input.text, chat.moment()));
            let (others, in_group) =
                (families::others(&mut chat.tx, &chat.audience).await?, chat.audience.is_group());
            // The model can keep an event personal, but only the message can share it.
            let whose = match for_family || in_group {
                true => {
                    sharing::event(&title, Message { text: &input.text, others: &others, in_group })
                        .whose()
                }
                false => Whose::Own,
            };
            let draft =
                Draft { title, minutes: minutes.unwrap_or(USUAL_MINUTES), whose, day: None };
            Outcome::Shown(reminders::pursue(chat, &Goal::Event(draft), reading).await?)
        }
        Together::EventMove { id, when } => {
            match stored::get(&mut chat.tx, &chat.audience, id).await? {
                Some(_) => retime(chat, Goal::MoveEvent(id), &when).await?,
                None => refused("no such event"),
            }
        }
        Together::EventDelete { id } => {
            match stored::get(&mut chat.tx, &chat.audience, id).await? {
                Some(event) => confirm_deletion(
                    chat,
                    events::describe(chat, &event),
                    Press::Event(id, OnEvent::Delete),
                ),
                None => refused("no such event"),
            }
        }
        Together::ShoppingList {} => {
            let all = agenda::shopping::list(&mut chat.tx, &chat.audience).await?;
            listing(all.iter().filter(|good| !good.is_bought).map(|good| good.name.to_string()))
        }
        Together::ShoppingAdd { names } => add_goods(chat, names, input).await?,
        Together::ShoppingBought { names } => {
            match shopping::settle(chat, &joined(&names, "\n"), false).await? {
                Some(reply) => Outcome::Shown(reply),
                None => refused("the list has none of these"),
            }
        }
        Together::RemindOther { subject, .. }
            if !sharing::is_drawn_from(&subject, &all_said(input)) =>
        {
            refused("give the subject in the person's own words")
        }
        Together::RemindOther { whom, subject, when } => {
            match reminders::planned_for_others(chat, input, &whom, subject, when).await? {
                Ok(reply) => Outcome::Shown(reply),
                Err(Unusable::Addressee) => {
                    refused("that names no one member of the person's family")
                }
                Err(Unusable::Time) => unclear_time(),
            }
        }
    })
}

/// What the person named goes as the rules would send it. What the model adds to that is only offered.
async fn add_goods(chat: &mut Chat, mut names: Vec<Clean>, input: &Input) -> Result<Outcome> {
    names.retain(|name| !name.trim().is_empty());
    if names.is_empty() {
        return Ok(refused("the names are missing"));
    }
    let (t, all, said) = (chat.texts(), joined(&names, ", "), all_said(input));
    let reply = match news::seen_by(chat).await? {
        Some(seen_by) if !sharing::is_own_wording(&all, &said) => {
            let question = format!("{}\n{seen_by}", t.add_to_family_list(all));
            questions::ask(chat, Pending::Goods(names), question, vec![t.add_them()]).await?
        }
        _ => {
            let verdicts = shopping::judge(chat, &names, &said).await?;
            shopping::place(chat, &names, &verdicts).await?
        }
    };
    Ok(Outcome::Shown(reply))
}

fn joined(names: &[Clean], by: &str) -> String {
    names.iter().map(Clean::as_str).collect::<Vec<_>>().join(by)
}

/// The person's message, with what it replies to and what it forwards.
fn all_said(input: &Input) -> String {
    let quoted = input.quoted.as_ref().map(|quoted| quoted.text.as_str()).unwrap_or_default();
    format!("{} {quoted} {}", input.text, input.forwarded_text())
}
