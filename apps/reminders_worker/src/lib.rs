//! The background jobs.
