//! The real engine between real Postgres and the Notion stand-in.

mod boards;
mod careless_edits;
mod columns;
mod imports;
mod measures;
mod outages;
mod preferences;
mod privacy;
mod setup;
mod simulation;
mod world;
