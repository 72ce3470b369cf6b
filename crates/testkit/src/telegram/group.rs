//! A group chat: who is in it, and what the bot can learn of that.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    User,
    chat::{Access, Chat, Sent},
    messages::open_chat,
    params::Params,
    refusal::Refusal,
    state::{Shared, State, bot, merged},
};

/// What the service knows of a group beyond its messages.
#[derive(Default)]
pub(super) struct Roster {
    members: BTreeSet<i64>,
    pub(super) upgraded_to: Option<i64>,
}

/// The bot gets every message here, as it does with privacy mode off.
#[derive(Clone)]
pub struct Group {
    shared: Shared,
    id: i64,
}

impl Group {
    /// `founder` makes the group and adds the bot.
    pub(super) fn new(shared: Shared, id: i64, title: &str, founder: &User) -> Self {
        let group = Self::open(
            shared,
            json!({"id": id, "type": "group", "title": title}),
            BTreeSet::from([founder.id()]),
        );
        group.set_bot(founder, true);
        group
    }

    fn open(shared: Shared, object: Value, members: BTreeSet<i64>) -> Self {
        let id = object["id"].as_i64().expect("a chat has an id");
        let mut chat = Chat::new(object);
        (chat.access, chat.roster.members) = (Access::Open, members);
        shared.lock().chats.insert(id, chat);
        Self { shared, id }
    }

    pub fn id(&self) -> i64 {
        self.id
    }

    /// The person as they act in this group, which they join without a word if need be.
    pub fn member(&self, user: &User) -> User {
        self.with_chat(|chat| chat.roster.members.insert(user.id()));
        user.in_chat(self.id)
    }

    /// What the bot sent or edited here since the last take, in order.
    pub fn take_events(&self) -> Vec<Sent> {
        self.with_chat(|chat| chat.events.drain(..).collect())
    }

    pub fn leave(&self, user: &User) {
        user.in_chat(self.id).send(json!({"left_chat_member": user.object()}));
        self.with_chat(|chat| chat.roster.members.remove(&user.id()));
    }

    pub fn set_bot(&self, by: &User, is_in: bool) {
        let status =
            |is_in| json!({"user": bot(), "status": if is_in { "member" } else { "left" }});
        let object = self.with_chat(|chat| {
            chat.access = if is_in { Access::Open } else { Access::Kicked };
            chat.object().clone()
        });
        let mut state = self.shared.lock();
        let now = state.now();
        let change = json!({
            "chat": object, "from": by.object(), "date": now.timestamp(),
            "old_chat_member": status(!is_in), "new_chat_member": status(is_in),
        });
        state.updates.push("my_chat_member", change, now);
    }

    /// Makes it a forum supergroup with a new id. With no `by`, the bot hears of it only when it next writes.
    pub fn upgrade(&self, new_id: i64, by: Option<&User>) -> Self {
        let (object, members) = self.with_chat(|chat| {
            chat.roster.upgraded_to = Some(new_id);
            (chat.object().clone(), chat.roster.members.clone())
        });
        let object = merged(object, json!({"id": new_id, "type": "supergroup", "is_forum": true}));
        let upgraded = Self::open(self.shared.clone(), object, members);
        if let Some(by) = by {
            by.in_chat(self.id).send(json!({"migrate_to_chat_id": new_id}));
            by.in_chat(new_id).send(json!({"migrate_from_chat_id": self.id}));
        }
        upgraded
    }

    fn with_chat<T>(&self, work: impl FnOnce(&mut Chat) -> T) -> T {
        work(
            self.shared
                .lock()
                .chats
                .get_mut(&self.id)
                .expect("a group's chat is made with the group"),
        )
    }
}

pub(super) fn count(state: &State, params: &Params) -> Result<Value, Refusal> {
    Ok((state.chats[&open_chat(state, params)?].roster.members.len() + 1).into())
}

pub(super) fn member(state: &State, params: &Params) -> Result<Value, Refusal> {
    let id = params.fields["user_id"]
        .as_i64()
        .ok_or_else(|| Refusal::bad_request("invalid user_id specified"))?;
    let is_in = state.chats[&open_chat(state, params)?].roster.members.contains(&id);
    Ok(
        json!({"user": {"id": id, "is_bot": false, "first_name": "Someone"}, "status": if is_in { "member" } else { "left" }}),
    )
}
