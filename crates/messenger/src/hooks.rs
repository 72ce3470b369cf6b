//! What the rest of the program does when a transport sees a chat change.

use db::{Result, Tx};
use futures::future::BoxFuture;
use people::Audience;

type Hook = for<'a> fn(&'a mut Tx, &'a Audience) -> BoxFuture<'a, Result<()>>;

/// Each runs in the transaction that stores the change.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// The chat may have become reachable, so what waited for it can be sent.
    pub wake: Hook,
    /// A group has become a supergroup, where Telegram numbers messages afresh.
    pub forget_message_ids: Hook,
}
