//! Updates from groups. Only admitted people are heard there, and only answered when they address the bot.

use db::{Result, Tx};
use futures::future::join_all;
use people::{
    Audience, ChatId,
    groups::{self, Headcount},
    presence,
};
use sanitize::Clean;
use serde::Deserialize;
use serde_json::json;

use super::{
    Error, Telegram,
    flood::Entrant,
    update::{Chat, Message, Update, User},
};
use crate::{Event, Hooks, Incoming, inbox::Seat, outbox};

/// What Telegram puts in `from` for an anonymous admin, a channel and itself.
const PLACEHOLDERS: [i64; 3] = [1_087_968_824, 136_817_688, 777_000];
const MAX_HEADCOUNT: std::time::Duration = std::time::Duration::from_secs(5);

/// The bot as people in a group refer to it.
pub(super) struct Me<'a> {
    pub(super) id: i64,
    pub(super) username: &'a str,
}

pub(super) async fn admit(
    tx: &mut Tx,
    hooks: Hooks,
    me: &Me<'_>,
    update: &Update,
    chat: &Chat,
) -> Result<Option<Entrant>> {
    let id = ChatId(chat.id);
    if let Some(message) = &update.message {
        let upgrade = (message.migrate_to_chat_id.map(|new| (id, ChatId(new))))
            .or(message.migrate_from_chat_id.map(|old| (ChatId(old), id)));
        if let Some((old, new)) = upgrade {
            return follow_upgrade(tx, hooks, old, new).await.map(|()| None);
        }
        if let Some(user) = &message.left_chat_member {
            return groups::left(tx, id, ChatId(user.id)).await.map(|()| None);
        }
    }
    if let Some(change) = &update.my_chat_member
        && let Some(group) = Audience::find(tx, id).await?
    {
        return set_present(tx, hooks, &group, change.new_chat_member.is_in()).await.map(|()| None);
    }

    let Some(user) = update.sender().filter(|user| is_person(user, update)) else {
        return Ok(None);
    };
    let Some(person) = Audience::find(tx, ChatId(user.id))
        .await?
        .filter(|one| one.may_use_telegram() && !one.is_group())
    else {
        return Ok(None);
    };
    let Some(event) = event(tx, me, update) else { return Ok(None) };
    presence::describe(
        tx,
        &person,
        &user.first_name,
        user.language_code.as_deref().or(person.language_code()),
    )
    .await?;
    let person = Audience::of(tx, person.space()).await?;
    let group = groups::visited(tx, id, &chat.title, &person).await?;
    set_present(tx, hooks, &group, true).await?;
    let seat =
        Seat { speaker: Some(person.own()), thread: update.about().and_then(Message::topic) };
    Ok(Some(Entrant { chat: group, seat, event }))
}

pub(super) async fn follow_upgrade(
    tx: &mut Tx,
    hooks: Hooks,
    old: ChatId,
    new: ChatId,
) -> Result<()> {
    if let Some(group) = groups::upgraded(tx, old, new).await? {
        outbox::forget_message_ids(tx, &group).await?;
        (hooks.forget_message_ids)(tx, &group).await?;
        wake(tx, hooks, &group).await?;
    }
    Ok(())
}

async fn set_present(tx: &mut Tx, hooks: Hooks, group: &Audience, is_in: bool) -> Result<()> {
    if group.is_reachable() != is_in {
        presence::set_blocked(tx, group, !is_in).await?;
        wake(tx, hooks, group).await?;
    }
    Ok(())
}

async fn wake(tx: &mut Tx, hooks: Hooks, group: &Audience) -> Result<()> {
    (hooks.wake)(tx, group).await?;
    tx.enqueue(&outbox::Send(group.space())).await
}

fn is_person(user: &User, update: &Update) -> bool {
    let message = update.message.as_ref().or(update.edited_message.as_ref());
    !PLACEHOLDERS.contains(&user.id) && message.is_none_or(|message| message.sender_chat.is_none())
}

fn event(tx: &Tx, me: &Me<'_>, update: &Update) -> Option<Event> {
    if let Some(change) = &update.my_chat_member {
        return change
            .new_chat_member
            .is_in()
            .then(|| Event::Message(Incoming::typed("/start", tx.now())));
    }
    let (mut incoming, is_edit) = match update.event()? {
        Event::Message(incoming) => (incoming, false),
        Event::Edit(incoming) => (incoming, true),
        press => return Some(press),
    };
    let is_reply = update
        .about()?
        .replied_to()
        .and_then(|quoted| quoted.from.as_ref())
        .is_some_and(|user| user.id == me.id);
    let words = addressed(&incoming.text, me.username, is_reply)
        .filter(|_| incoming.forwarded_from.is_none());
    Some(match words {
        None => Event::Overheard { message: incoming, is_edit },
        Some(words) => {
            incoming.text = Clean::new(words);
            if is_edit { Event::Edit(incoming) } else { Event::Message(incoming) }
        }
    })
}

/// The text without the bot's name, if it is meant for the bot.
fn addressed(text: &str, username: &str, is_reply: bool) -> Option<String> {
    if let Some(command) = text.strip_prefix('/') {
        let head = command.split(char::is_whitespace).next().unwrap_or_default();
        return head
            .split_once('@')
            .is_none_or(|(_, to)| to.eq_ignore_ascii_case(username))
            .then(|| text.to_owned());
    }
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mention = text.match_indices('@').find_map(|(at, _)| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let (name, after) = rest.split_at(rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()));
        (name.eq_ignore_ascii_case(username) && !before.ends_with(is_name_part))
            .then_some((before, after))
    });
    match mention {
        Some((before, after)) => {
            let words = format!(
                "{} {}",
                before.trim_end().trim_end_matches(','),
                after.trim_start_matches([',', ':', ' '])
            );
            Some(
                Some(words.trim()).filter(|words| !words.is_empty()).unwrap_or("/start").to_owned(),
            )
        }
        None => is_reply.then(|| text.to_owned()),
    }
}

#[derive(Deserialize)]
pub(super) struct Member {
    pub(super) status: String,
    is_member: Option<bool>,
}

impl Member {
    fn is_in(&self) -> bool {
        !matches!(self.status.as_str(), "left" | "kicked") && self.is_member != Some(false)
    }
}

impl Telegram {
    /// How many are in the group, and whether each of `users` is.
    pub async fn headcount(
        &self,
        group: ChatId,
        users: &[ChatId],
    ) -> std::result::Result<Headcount, Error> {
        let ask = |user: &ChatId| {
            self.call::<Member>("getChatMember", json!({"chat_id": group.0, "user_id": user.0}))
        };
        let asking = futures::future::join(
            self.call("getChatMemberCount", json!({"chat_id": group.0})),
            join_all(users.iter().map(ask)),
        );
        let (total, members) = tokio::time::timeout(MAX_HEADCOUNT, asking)
            .await
            .map_err(|_| Error::NoAnswer(Clean::new("the request timed out")))?;
        let present = members.into_iter().map(|member| match member {
            Ok(member) => Ok(Some(member.is_in())),
            // Only a bot that is an admin is promised an answer.
            Err(Error::Refused(_) | Error::Unauthorized) => Ok(None),
            Err(error) => Err(error),
        });
        Ok(Headcount { total: total?, present: present.collect::<std::result::Result<_, _>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bot_answers_to_its_commands_its_name_and_replies() {
        let cases = [
            ("/list", false, Some("/list")),
            ("/list@AIDE_bot all", false, Some("/list@AIDE_bot all")),
            ("/list@other_bot", true, None),
            ("@aide_bot, купи хлеб", false, Some("купи хлеб")),
            ("what's on today, @Aide_Bot", false, Some("what's on today")),
            ("write to me@aide_bot.example or @aide_bot2", false, None),
            ("at 10", true, Some("at 10")),
        ];
        for (text, is_reply, wanted) in cases {
            assert_eq!(addressed(text, "aide_bot", is_reply).as_deref(), wanted, "{text}");
        }
    }

    #[test]
    fn fuzz_only_a_command_or_a_mention_addresses_the_bot() {
        fuzzer::Fuzzer::text([
            "@todo_bot, купи хлеб",
            "hi, @Todo_Bot: a@b.c",
            "/list@todo_bot all",
        ])
        .run(|text| {
            let Some(words) = addressed(text, "todo_bot", false) else { return false };
            assert!(text.starts_with('/') || text.to_ascii_lowercase().contains("@todo_bot"));
            assert!(!words.trim().is_empty());
            true
        });
    }
}
