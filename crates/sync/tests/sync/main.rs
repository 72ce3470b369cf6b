//! The real engine between real Postgres and the Notion stand-in.

mod boards;
mod careless_edits;
mod columns;
mod measures;
mod outages;
mod preferences;
mod setup;
mod simulation;
mod world;
