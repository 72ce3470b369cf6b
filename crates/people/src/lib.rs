//! Persons, chats, admission, and who may read what.

pub mod admission;
mod audience;
pub mod invitations;
pub mod presence;

pub use audience::{Audience, raise_epoch};

db::id! {
    /// The inner key of everything that a chat or a person owns.
    SpaceId
}

db::id! {
    /// Telegram's id of a chat. A private chat's is also its user's.
    ChatId
}
