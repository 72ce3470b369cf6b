//! Plain text files.

use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

use crate::MAX_RAW_CHARS;

/// A file of settings or keys is text too, and is better left unread.
const EXTENSIONS: [&str; 6] = ["txt", "text", "md", "markdown", "csv", "tsv"];
const MAX_BYTES_IN_CHAR: usize = 4;

/// `None` unless both the name and the bytes are those of a text.
pub(crate) fn read(bytes: &[u8], name: Option<&str>) -> Option<String> {
    let extension = name?.rsplit_once('.')?.1.to_lowercase();
    EXTENSIONS.contains(&extension.as_str()).then_some(())?;
    let start = &bytes[..bytes.len().min(MAX_RAW_CHARS * MAX_BYTES_IN_CHAR)];
    let mut text = decoding::read_lossy(start).ok()?;
    let count = |wanted: fn(&char) -> bool| text.chars().filter(wanted).count();
    if count(|c| *c == char::REPLACEMENT_CHARACTER) * 2 > count(|c| !c.is_ascii()) {
        text = from_code_page(start);
    }
    let is_binary = text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace());
    (!is_binary).then(|| text.chars().filter(|c| *c != '\r').take(MAX_RAW_CHARS).collect())
}

/// As Windows saved it. In Russian whole words lie outside ASCII, and in the West single letters.
fn from_code_page(bytes: &[u8]) -> String {
    let has_words = bytes.windows(3).any(|run| run.iter().all(|byte| *byte >= 0xc0));
    let encoding = if has_words { WINDOWS_1251 } else { WINDOWS_1252 };
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}
