//! Reminders in the conversation: asking for one, changing it, receiving it, and asking after it.

mod cards;
mod changes;
mod delivery;
mod follow_ups;
mod forwards;
mod requests;
mod why;
mod zones;

pub(crate) use cards::{describe, list};
pub(crate) use changes::{Change, act, change, change_by_name};
pub(crate) use delivery::{Subject, catch_up, due_message, on_occurrence};
pub(crate) use follow_ups::{follow_edit, follow_up};
pub(crate) use forwards::offer_for_forward;
pub(crate) use requests::{Goal, Origin, pursue, read_new_time, requested, show_goal};
pub(crate) use why::why_typed;
pub(crate) use zones::{move_series, offer_to_move_series};
