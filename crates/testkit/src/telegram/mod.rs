//! A stand-in for the Telegram Bot API: one bot, its private chats and its groups.
//!
//! Tests play people through [`User`] and read what the bot wrote as [`Sent`]. Message dates and
//! expiry follow the clock given to [`Telegram::start`]; long polls and flood limits run in real time.

mod chat;
mod faults;
mod files;
mod flood;
mod group;
mod html;
mod http;
mod messages;
mod methods;
mod params;
mod photo;
mod refusal;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod updates;
mod user;

use std::sync::MutexGuard;

use serde_json::Value;

pub use self::{
    chat::{Button, Sent},
    faults::Fault,
    group::Group,
    user::User,
};
use self::{
    flood::Flood,
    state::{BOT_ID, BOT_USERNAME, Shared, State},
};
use crate::server::{Now, Server};

/// The service and its controls. Method names may be given in any letter case.
pub struct Telegram {
    shared: Shared,
    server: Server,
}

impl Telegram {
    pub async fn start(now: Now) -> Self {
        let secret: String = std::iter::repeat_with(fastrand::alphanumeric).take(35).collect();
        let shared = Shared::new(format!("{BOT_ID}:{secret}"), now);
        let server = Server::start(http::router(shared.clone())).await;
        Self { shared, server }
    }

    /// The origin to use in place of Telegram's, with no trailing slash.
    pub fn url(&self) -> &str {
        &self.server.origin
    }

    pub fn token(&self) -> String {
        self.shared.lock().token.clone()
    }

    /// All that the test's people have done and read so far.
    pub fn transcript(&self) -> String {
        self.shared.lock().transcript.as_str().to_owned()
    }

    pub fn username(&self) -> &'static str {
        BOT_USERNAME
    }

    /// A person's private chat. The bot may write there only once the person has written to it.
    pub fn user(&self, id: i64, first_name: &str, language_code: &str) -> User {
        User::new(self.shared.clone(), id, first_name, language_code)
    }

    /// A group to which `founder` has just added the bot.
    pub fn group(&self, id: i64, title: &str, founder: &User) -> Group {
        Group::new(self.shared.clone(), id, title, founder)
    }

    /// Queues `update` under the next id, whatever its shape and whatever `allowed_updates` says.
    pub fn push_update(&self, update: Value) {
        assert!(update.is_object(), "an update is a JSON object, not {update}");
        let mut state = self.shared.lock();
        state.absorb(&update["message"]);
        let now = state.now();
        state.updates.push_raw(update, now);
    }

    /// Adds or replaces a file. `getFile` reports `claimed_size`, and refuses if it is over 20 MiB.
    pub fn add_file(&self, file_id: &str, bytes: &[u8], claimed_size: u64) {
        self.shared.lock().files.add(file_id, bytes.to_vec().into(), claimed_size);
    }

    /// Acts as a self-hosted server: `getFile` gives `folder` and the file's id, and nothing is served.
    pub fn keep_files_in(&self, folder: &str) {
        self.shared.lock().files.disk_folder = Some(folder.to_owned());
    }

    /// The content of a file, such as one that the bot uploaded.
    pub fn file(&self, file_id: &str) -> Option<Vec<u8>> {
        self.shared.lock().files.content(file_id).map(Vec::from)
    }

    /// How many updates wait for the bot to confirm them.
    pub fn unconfirmed(&self) -> usize {
        let mut state = self.shared.lock();
        let now = state.now();
        state.updates.pending(now)
    }

    /// The events that no test took, with their chat ids. They stay untaken.
    pub fn unread(&self) -> Vec<(i64, Sent)> {
        let state = self.shared.lock();
        let chats = state.chats.iter();
        chats
            .flat_map(|(&id, chat)| chat.events.iter().map(move |sent| (id, sent.clone())))
            .collect()
    }

    /// The parameters of every call of `method` with the right token, failed ones included.
    pub fn requests(&self, method: &str) -> Vec<Value> {
        self.shared.lock().requests.get(&method.to_lowercase()).cloned().unwrap_or_default()
    }

    /// The parameters of the calls that met [`Fault::DeliverThenDrop`].
    pub fn lost_answers(&self) -> Vec<Value> {
        self.shared.lock().lost_answers.clone()
    }

    /// Fails one call of `method`, after any faults queued before. Downloads are the method `file`.
    pub fn fail(&self, method: &str, fault: Fault) {
        self.before_fault(method).faults.queue(method, fault);
    }

    /// Fails every call of `method` until [`heal`](Self::heal).
    pub fn fail_always(&self, method: &str, fault: Fault) {
        self.before_fault(method).faults.set_standing(method, fault);
    }

    /// Forgets all faults and lets hanging calls proceed.
    pub fn heal(&self) {
        self.shared.lock().faults.heal();
    }

    /// Acts as if another program had set a webhook: polls get a 409 until `deleteWebhook`.
    pub fn set_webhook(&self) {
        self.shared.lock().updates.set_webhook(true);
    }

    /// Acts as after a week of silence: the queue is empty, and ids go on from `next`.
    pub fn reset_update_ids(&self, next: i64) {
        self.shared.lock().updates.reset(next);
    }

    /// Answers 429 to sends and edits beyond one a second in a chat (with a burst of three), or
    /// beyond 30 in any second overall.
    pub fn enforce_flood_limits(&self) {
        self.shared.lock().flood.get_or_insert_with(Flood::default);
    }

    /// How many calls the flood limits refused; injected faults don't count.
    pub fn flood_refusals(&self) -> usize {
        self.shared.lock().flood.as_ref().map_or(0, Flood::refusals)
    }

    /// Ends a waiting long poll, which would otherwise carry the next update past the fault.
    fn before_fault(&self, method: &str) -> MutexGuard<'_, State> {
        let mut state = self.shared.lock();
        if method.eq_ignore_ascii_case("getUpdates") {
            state.updates.cut_poll_short();
        }
        state
    }
}
