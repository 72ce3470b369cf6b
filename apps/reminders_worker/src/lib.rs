//! The background jobs, and the life of a process that runs them.

mod backups;
mod hooks;
mod logging;
mod process;
mod schedule;

pub use backups::DailyBackup;
pub use hooks::HOOKS;
pub use logging::load_settings;
pub use process::{Process, exit_code, with_server};
pub use schedule::{Start, serve};
