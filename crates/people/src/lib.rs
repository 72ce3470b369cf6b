//! Persons, chats, families, admission, and who may read what.

/// The columns of the view `audiences` that an [`Audience`] is read from, for use in `concat!`.
macro_rules! audience_columns {
    () => {
        "space, history, kind, person, family, couple, guard, epoch, chat_id, name, language_code, is_owner, access, blocked"
    };
}

pub mod admission;
mod audience;
pub mod couples;
pub mod dialogs;
pub mod families;
pub mod groups;
pub mod invitations;
pub mod picture_consent;
pub mod presence;
pub mod secrets;
pub mod tokens;

pub use audience::{Audience, Person, Whose, raise_epoch};

db::id! {
    /// The inner key of everything that a chat, a person or a family owns.
    SpaceId
}

db::id! {
    /// Telegram's id of a chat. A private chat's is also its user's.
    ChatId
}

async fn new_space(tx: &mut db::Tx, kind: &str) -> db::Result<SpaceId> {
    sqlx::query_scalar("INSERT INTO spaces (kind) VALUES ($1) RETURNING id")
        .bind(kind)
        .fetch_one(&mut **tx)
        .await
}
