//! The inbox, the outbox, and the Telegram and terminal transports.
