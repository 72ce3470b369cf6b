//! "Cancel the reminder about milk", "move the bins reminder to 9pm", and the like.

use agenda::reminders::{self, Reminder};
use db::Result;
use memory::{Words, facts::sharing};
use sanitize::Clean;

use super::{Change, Goal, act, cards, change, retime};
use crate::{chat::Chat, command::after, press::OnReminder, reply::Reply};

const NOUN: &str = "the reminder|my reminder|reminder|напоминание";
const ABOUT: &str = "about|to|for|of|про|об|о";
const STOP: &str = "stop reminding me|перестань напоминать|хватит напоминать|больше не напоминай";
/// These point at a reminder, and name none.
const NO_NAME: &str = "the|that|this|last|next|all|one|это|его|все|последнее|следующее";

pub(crate) async fn change_by_name(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    const VERBS: [(&str, Option<Change>); 4] = [
        ("cancel|delete|remove|отмени|отменить|удали|удалить|убери", None),
        ("pause|приостанови", Some(Change::Paused(true))),
        ("resume|возобнови", Some(Change::Paused(false))),
        ("skip|пропусти", Some(Change::Skip)),
    ];
    let text = text.trim_end_matches(['.', '!']);
    if let Some(rest) = after(text, "move|reschedule|перенеси") {
        return move_named(chat, rest).await;
    }
    let asked = VERBS.into_iter().find_map(|(verbs, wanted)| Some((after(text, verbs)?, wanted)));
    let (found, wanted) = match (asked, after(text, STOP)) {
        (Some((rest, wanted)), _) => match (after_noun(rest), before_noun(rest)) {
            (Some(words), _) if !words.is_empty() => {
                let words = Clean::new(words);
                (reminders::named(&mut chat.tx, &chat.audience, Some(&words), true).await?, wanted)
            }
            (None, Some(name)) => match surely_named(chat, name).await? {
                found if found.is_empty() => return Ok(None),
                found => (found, wanted),
            },
            _ => return Ok(None),
        },
        (None, Some(rest)) => {
            let rest = after(rest, "мне").unwrap_or(rest);
            match surely_named(chat, after(rest, ABOUT).unwrap_or(rest)).await? {
                found if found.is_empty() => return Ok(None),
                found => (found, None),
            }
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(match (found.as_slice(), wanted) {
        ([only], Some(wanted)) => change(chat, only.id, wanted).await?,
        ([only], None) => act(chat, only.id, OnReminder::Delete).await?,
        _ => Reply::new(chat.texts().which_one()).then(cards::list(chat, 0).await?),
    }))
}

async fn move_named(chat: &mut Chat, rest: &str) -> Result<Option<Reply>> {
    // Either the name or the time may have a "to" of its own.
    let first = rest.split_once(" на ").or(rest.split_once(" to "));
    let last = rest.rsplit_once(" на ").or(rest.rsplit_once(" to "));
    for (name, time) in first.into_iter().chain(last) {
        let name = after_noun(name).or(before_noun(name)).unwrap_or(name);
        if let [only] = surely_named(chat, name).await?.as_slice()
            && let Some(reply) = retime(chat, &Goal::Move(only.id), time).await?
        {
            return Ok(Some(reply));
        }
    }
    Ok(None)
}

fn after_noun(text: &str) -> Option<&str> {
    after(text, NOUN).map(|rest| after(rest, ABOUT).unwrap_or(rest))
}

fn before_noun(text: &str) -> Option<&str> {
    text.rsplit_once(' ').filter(|(_, last)| Words::of(last).are("reminder")).map(|(name, _)| name)
}

/// By whole words, so that "it" doesn't find "vitamins".
async fn surely_named(chat: &mut Chat, name: &str) -> Result<Vec<Reminder>> {
    let name = Clean::new(after(name, "the|my|our").unwrap_or(name));
    let words = Words::of(&name);
    if !words.each().any(|word| word.chars().count() > 2 && !Words::of(word).are(NO_NAME)) {
        return Ok(Vec::new());
    }
    let is_in = |word: &str, subject: &str| match word.chars().count() {
        ..=3 => Words::of(subject).contain(word),
        _ => sharing::is_drawn_from(word, subject),
    };
    let found = reminders::named(&mut chat.tx, &chat.audience, Some(&name), true).await?;
    let is_doubtful =
        matches!(&found[..], [only] if !words.each().all(|word| is_in(word, &only.subject)));
    Ok(if is_doubtful { Vec::new() } else { found })
}
