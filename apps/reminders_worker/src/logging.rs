//! Logs go to standard error, through the sanitizer.

use std::io::{self, Write};

use config::Settings;
use sanitize::Clean;
use serde_json::{Map, Value};
use tracing_subscriber::EnvFilter;

/// Whatever `RUST_LOG` says: these log people's text, or addresses with the bot's token in them.
const MUTED: &str = "sqlx=warn,reqwest=warn,rmcp=error,hyper_util=warn,rustyline=warn";

/// Reads the settings, starts the log that they ask for, and logs what is odd about them.
/// `RUST_LOG` overrides `level`.
pub fn load_settings(level: &str) -> anyhow::Result<Settings> {
    let settings = Settings::load()?;
    let wanted = std::env::var("RUST_LOG").ok().filter(|wanted| !wanted.is_empty());
    let filter = EnvFilter::new(format!("{},{MUTED}", wanted.as_deref().unwrap_or(level)));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(false).with_target(false);
    if settings.json_logs {
        log.json().flatten_event(true).with_writer(|| Masked(mask_json)).init();
    } else {
        log.with_writer(|| Masked(mask_text)).init();
    }
    settings.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(settings)
}

fn mask_text(event: &str) -> String {
    Clean::new(event).into_string()
}

/// Field by field, since a mask across the line could swallow a quote.
fn mask_json(event: &str) -> String {
    let Ok(mut fields) = serde_json::from_str::<Map<String, Value>>(event) else {
        return mask_text(event);
    };
    for field in fields.values_mut() {
        if let Value::String(text) = field {
            *text = mask_text(text);
        }
    }
    format!("{}\n", Value::Object(fields))
}

/// The subscriber hands over each event whole.
struct Masked(fn(&str) -> String);

impl Write for Masked {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        // The subscriber would report a failure on standard error too, and panic if that is closed.
        let _ = io::stderr().write_all(self.0(&String::from_utf8_lossy(event)).as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_masked_line_is_still_json() {
        let event = json!({"attempt": 2, "message": "\"refused\"\npassword: hunter2x9"});
        let masked = mask_json(&event.to_string());
        assert!(!masked.contains("hunter2") && masked.lines().count() == 1, "{masked}");
        assert_eq!(serde_json::from_str::<Value>(&masked).unwrap()["attempt"], 2);
    }
}
