//! The defaults that depend on where the program runs.

use std::path::{Path, PathBuf};

use when::Zone;

const FOLDER: &str = "todo_bot";
const SYSTEM_DATA: &str = "/var/lib";

pub(crate) struct Machine {
    pub(crate) zone: Zone,
    pub(crate) data_dir: PathBuf,
    pub(crate) home: Option<PathBuf>,
}

impl Machine {
    /// The same on every machine.
    pub(crate) fn neutral() -> Self {
        Self { zone: Zone::UTC, data_dir: FOLDER.into(), home: None }
    }

    /// `tz` is the value of `TZ`.
    pub(crate) fn detect(tz: Option<&str>) -> Self {
        // Postgres won't run as root, and the user that it runs as can't enter root's home.
        let own_data = dirs::data_local_dir().filter(|_| !nix::unistd::geteuid().is_root());
        Self {
            zone: tz
                .and_then(zone_of_tz)
                .or_else(|| iana_time_zone::get_timezone().ok()?.parse().ok())
                .unwrap_or(Zone::UTC),
            data_dir: own_data.unwrap_or_else(|| SYSTEM_DATA.into()).join(FOLDER),
            home: dirs::home_dir(),
        }
    }

    /// The path with a leading `~` expanded, as no shell has done it for a value in `.env`.
    pub(crate) fn path(&self, text: &str) -> PathBuf {
        match (Path::new(text).strip_prefix("~"), &self.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => text.into(),
        }
    }
}

/// Reads `TZ` as the C library does: a name, a zone file's path, or a fixed offset such as
/// `MSK-3`, which counts hours *west* of Greenwich.
pub(crate) fn zone_of_tz(tz: &str) -> Option<Zone> {
    let tz = tz.trim().trim_start_matches(':');
    let name = tz.rsplit("zoneinfo/").next().unwrap_or(tz);
    let west = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    if west.is_empty() || !west.chars().all(|c| c.is_ascii_digit() || "+-:".contains(c)) {
        return name.parse().ok();
    }
    let offset = match west.strip_prefix('-') {
        Some(east) => format!("UTC+{east}"),
        None => format!("UTC-{}", west.trim_start_matches('+')),
    };
    offset.parse().ok()
}
