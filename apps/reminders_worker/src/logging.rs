//! Logs go to standard error, through the sanitizer.

use std::io::{self, Write};

use config::Settings;
use sanitize::Clean;
use tracing_subscriber::EnvFilter;

/// Whatever `RUST_LOG` says: these log people's text, or addresses with the bot's token in them.
const MUTED: &str =
    "async_openai=off,sqlx=warn,reqwest=warn,rmcp=error,hyper_util=warn,rustyline=warn";

/// `RUST_LOG` overrides `level`.
pub fn log_to_stderr(level: &str) {
    let wanted = std::env::var("RUST_LOG").ok().filter(|wanted| !wanted.is_empty());
    let filter = EnvFilter::new(format!("{},{MUTED}", wanted.as_deref().unwrap_or(level)));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(false)
        .with_target(false)
        .with_writer(|| Masked)
        .init();
}

/// Reads the settings and logs what is odd about them, so it comes after [`log_to_stderr`].
pub fn load_settings() -> anyhow::Result<Settings> {
    let settings = Settings::load()?;
    settings.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(settings)
}

/// The subscriber hands over each event whole.
struct Masked;

impl Write for Masked {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        // The subscriber would report a failure on standard error too, and panic if that is closed.
        let _ = io::stderr().write_all(Clean::new(String::from_utf8_lossy(event)).as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
