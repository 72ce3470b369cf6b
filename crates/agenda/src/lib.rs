//! Reminders, tasks, ideas, posts and journal entries.
