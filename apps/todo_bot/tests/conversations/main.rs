//! Conversations with the real code, on real Postgres, against stand-ins for the three services.
//!
//! The stand-in model is scripted, so these show plumbing and never the quality of answers.
#![allow(clippy::unwrap_used)]

mod admission;
mod api;
mod backup;
mod binaries;
mod calendar;
mod chaos;
mod chat_memory;
mod corrections;
mod delivery;
mod everyday;
mod failures;
mod family;
mod home;
mod household;
mod jobs;
mod memory;
mod model_servers;
mod notion;
mod operating;
mod own_data;
mod photos;
mod planner;
mod plans;
mod preferences;
mod reminders;
mod rich_messages;
mod snapshots;
mod statements;
mod storage;
mod survival;
mod talk;
mod tasks;
mod times;
mod undo;
mod voice;
mod world;
