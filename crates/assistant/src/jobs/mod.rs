//! The background jobs that speak to people.

pub(crate) mod alarm;
pub(crate) mod alerts;
pub(crate) mod chores;
pub(crate) mod consolidation;
mod database_alert;
mod event_notices;
pub(crate) mod notices;
pub(crate) mod subscriptions;
pub(crate) mod suggestions;
