//! A self-hosted Telegram assistant with memory, reminders and Notion sync.
