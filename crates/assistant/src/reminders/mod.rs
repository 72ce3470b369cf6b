//! Reminders in the conversation: asking for one, changing it, receiving it, and asking after it.

mod addressing;
mod by_name;
mod cards;
mod catch_up;
mod changes;
mod delivery;
mod edits;
mod errand_edits;
mod errands;
mod follow_ups;
mod forwards;
mod misread;
mod nags;
mod phrasing;
mod requests;
mod retime;
mod topics;
mod whom;
mod why;
mod zones;

pub(crate) use by_name::change_by_name;
pub(crate) use cards::{describe, list};
pub(crate) use catch_up::{catch_up, page as catch_up_page};
pub(crate) use changes::{Change, act, change, restore};
pub(crate) use delivery::{Subject, due_message, on_occurrence};
pub(crate) use edits::follow_edit;
pub(crate) use errand_edits::{
    follow_edit as follow_errand_edit, reword as reword_errand, subject as errand_subject,
};
pub(crate) use errands::call_off as call_off_errand;
pub(crate) use follow_ups::{bare_time, follow_up};
pub(crate) use forwards::offer_for_forward;
pub(crate) use nags::Nags;
pub(crate) use phrasing::{swap_date, with_phrasing};
pub(crate) use requests::{Goal, Origin, pursue, requested, show_goal};
pub(crate) use retime::retime;
pub(crate) use topics::{spoken, topic};
pub(crate) use whom::{
    Unusable, WhomQuestion, planned as planned_for_others, requested as requested_for_others,
};
pub(crate) use why::why_typed;
pub(crate) use zones::{move_series, offer_to_move_series};
