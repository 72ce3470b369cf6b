//! The inbox, the outbox, and the Telegram and terminal transports.

mod formatted;
#[cfg(test)]
mod fuzz;
mod hooks;
pub mod inbox;
mod incoming;
pub mod lost_buttons;
pub mod outbox;
mod picture;
mod saved_files;
pub mod telegram;
pub mod terminal;

pub use formatted::Formatted;
pub use hooks::Hooks;
pub use incoming::{CalendarLink, Event, Incoming, Media, MediaKind, Quoted, at_the_door};
pub use picture::Picture;

/// The way by which a message came, and so the way by which its answer leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Transport {
    Telegram,
    Terminal,
}

impl Transport {
    /// The way for a message that answers no request.
    pub fn to(audience: &people::Audience) -> Self {
        if audience.is_in_terminal() { Self::Terminal } else { Self::Telegram }
    }
}
