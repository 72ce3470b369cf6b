//! The background jobs, and the life of a process that runs them.

mod logging;
mod process;
mod schedule;

pub use logging::{load_settings, log_to_stderr};
pub use process::{Process, exit_code};
pub use schedule::{Start, serve};
