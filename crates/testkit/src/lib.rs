//! Stand-ins for Telegram, OpenAI and Notion, for tests and benchmarks.
//!
//! Each listens on loopback only, enforces the real service's rules, and can be told to fail.

pub mod files;
pub mod notion;
pub mod openai;
pub mod proxy;
pub mod released;
mod server;
pub mod telegram;

pub use server::{Now, eventually, http_client, system_time};
