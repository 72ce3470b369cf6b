//! The planner's tools for events, shopping and other members. The model has read personal memory,
//! so what it passes to the family must be in the person's own message, or wait for a button.

use agenda::events::{self as stored, MOST_MINUTES, USUAL_MINUTES};
use chrono::Datelike;
use db::Result;
use memory::{facts::sharing, one_line};
use people::{Whose, families};
use sanitize::Clean;
use when::Reading;

use super::{
    Progress,
    calls::Together,
    tools::{Outcome, confirm_deletion, listing, refused, retime, unclear_time},
};
use crate::{
    chat::Chat,
    events::{self, Draft},
    input::Input,
    press::{OnEvent, Press},
    questions::{self, Pending},
    reminders::{self, Goal, Origin},
    shopping,
};

const MOST_LISTED: usize = 50;

pub(super) async fn run(chat: &mut Chat, call: Together, progress: &Progress) -> Result<Outcome> {
    let input = &progress.input;
    Ok(match call {
        Together::EventsList {} => {
            let now = chat.now();
            let live = stored::live(&mut chat.tx, &chat.audience, now).await?;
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
            let is_shared = chat.audience.is_group()
                || (for_family && is_own(&title, input) && !sharing::is_secret(&input.text));
            let whose = if is_shared { Whose::Family } else { Whose::Own };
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
        Together::RemindOther { subject, .. } if !is_own(&subject, input) => {
            refused("give the subject in the person's own words")
        }
        Together::RemindOther { whom, subject, when } => {
            let Some((to, _)) = reminders::addressee(chat, &whom).await? else {
                return Ok(refused("nobody of that name is in the person's family"));
            };
            let subject = subject.into_string();
            let reading = match when::read_time(&when, to.moment(chat)) {
                Some(Reading::Request(request)) => {
                    Reading::Request(when::Request { subject, ..request })
                }
                Some(Reading::Ask(question)) => Reading::Ask(question.about(subject, false)),
                _ => return Ok(unclear_time()),
            };
            Outcome::Shown(
                reminders::pursue(chat, &Goal::Errand(to, Origin::of(input)), reading).await?,
            )
        }
    })
}

async fn add_goods(chat: &mut Chat, mut names: Vec<Clean>, input: &Input) -> Result<Outcome> {
    names.retain(|name| !name.trim().is_empty());
    let (t, others) = (chat.texts(), families::others(&mut chat.tx, &chat.audience).await?);
    let all = joined(&names, ", ");
    if names.is_empty() {
        return Ok(refused("the names are missing"));
    }
    if others.is_empty()
        || (is_own(&all, input) && !sharing::is_private_purchase(&input.text, &others))
    {
        return shopping::add(chat, &names).await.map(Outcome::Shown);
    }
    questions::ask(chat, Pending::Goods(names), t.add_to_family_list(all), vec![t.add_them()])
        .await
        .map(Outcome::Shown)
}

fn joined(names: &[Clean], by: &str) -> String {
    names.iter().map(Clean::as_str).collect::<Vec<_>>().join(by)
}

fn is_own(words: &str, input: &Input) -> bool {
    let quoted = input.quoted.as_ref().map(|quoted| quoted.text.as_str()).unwrap_or_default();
    sharing::is_drawn_from(words, &format!("{} {quoted} {}", input.text, input.forwarded_text()))
}
