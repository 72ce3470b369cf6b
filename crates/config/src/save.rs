//! Writes settings to `.env`, and keeps all else that is in it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::{env_file, load::read_text};

/// Afterwards only its owner can read the file. It is replaced in one step, so a crash loses nothing.
pub fn save(path: &Path, pairs: &[(&str, String)]) -> io::Result<()> {
    let (path, old) = match fs::canonicalize(path) {
        Ok(target) => (target.clone(), read_text(&target)?),
        Err(error) if error.kind() == ErrorKind::NotFound => (path.to_owned(), String::new()),
        Err(error) => return Err(error),
    };
    let draft = path.with_added_extension(std::process::id().to_string());
    let mut file: File =
        OpenOptions::new().write(true).create_new(true).mode(0o600).open(&draft)?;
    let written = file.write_all(with(&old, pairs).as_bytes()).and_then(|()| file.sync_all());
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Each setting takes the place of the first line that sets it, or else goes at the end.
fn with(old: &str, pairs: &[(&str, String)]) -> String {
    let (mut left, mut text) = (pairs.to_vec(), String::new());
    let line = |(name, value): (&str, String)| format!("{name}={value}\n");
    for old_line in old.lines() {
        match env_file::name_set_by(old_line)
            .filter(|name| pairs.iter().any(|(own, _)| own == name))
        {
            Some(name) => text.extend(left.extract_if(.., |(own, _)| *own == name).map(line)),
            None => text.extend([old_line, "\n"]),
        }
    }
    text.extend(left.into_iter().map(line));
    text
}

#[test]
fn only_the_given_settings_change() {
    let old = "# TG_AI_MODEL=a\r\nexport tg_ai_model = 'b' # mine\r\nOTHER=1\nTG_AI_MODEL=c";
    let pairs = [("TG_AI_MODEL", "d".to_owned()), ("NOTION_TOKEN", "e".to_owned())];
    assert_eq!(with(old, &pairs), "# TG_AI_MODEL=a\nTG_AI_MODEL=d\nOTHER=1\nNOTION_TOKEN=e\n");
}
