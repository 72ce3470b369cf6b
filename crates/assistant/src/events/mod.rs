//! Events in the conversation: making one, its clashes, and who is free when.

mod cards;
mod clashes;
mod edits;
mod free_time;
mod news;
mod notices;
mod requests;

pub(crate) use cards::{act, between, describe, list, move_back, reschedule, restore};
pub(crate) use edits::{asks_for_one, follow_edit, retitle};
pub(crate) use free_time::{asked, free_time};
pub(crate) use notices::give_notice;
pub(crate) use requests::{Draft, command, create, requested, time_typed};
