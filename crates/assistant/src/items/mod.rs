//! Tasks, ideas, posts and journal entries in the conversation.

mod cards;
mod changes;
mod typed;
mod views;

pub(crate) use cards::line;
pub(crate) use changes::{
    act, add, add_typed, change_typed, reported_done, retype, save, set_due, tick,
};
pub(crate) use typed::{keeping_time, read_due};
pub(crate) use views::{advance_notice, asked_about_plans, daily_notice, find, list_typed, show};
