//! Telegram Desktop does not always write JSON. Older versions put a control character as `\x1B`, and
//! some leave a value without its quotes, such as the `document_id` of a custom emoji.

use std::io::{BufRead, Read, Result};

use serde::de::IgnoredAny;

/// An unquoted value is a file's name or a short sentence. A longer one is left for the parser to refuse.
const MAX_BARE_BYTES: usize = 4096;

/// Mends such faults in passing. Sound JSON goes through unchanged, and lines keep their numbers.
pub(super) struct Repaired<R> {
    inner: R,
    repairer: Repairer,
    /// How much of the repairer's output has been read.
    taken: usize,
}

impl<R> Repaired<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, repairer: Repairer::default(), taken: 0 }
    }
}

impl<R: BufRead> Read for Repaired<R> {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        while self.taken == self.repairer.output.len() {
            self.repairer.output.clear();
            self.taken = 0;
            let input = self.inner.fill_buf()?;
            let length = input.len();
            if length == 0 {
                // A file that ends within a value stays cut short.
                self.repairer.output.append(&mut self.repairer.bare);
                break;
            }
            input.iter().for_each(|byte| self.repairer.take(*byte));
            self.inner.consume(length);
        }
        let count = (&self.repairer.output[self.taken..]).read(out)?;
        self.taken += count;
        Ok(count)
    }
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Between,
    InString,
    AfterBackslash,
    AfterColon,
    /// In a field's value that began with no quote or bracket.
    InBare,
}

#[derive(Default)]
struct Repairer {
    state: State,
    /// The bare value so far.
    bare: Vec<u8>,
    /// A string's latest run of bytes beyond ASCII.
    wide: Vec<u8>,
    output: Vec<u8>,
}

impl Repairer {
    fn take(&mut self, byte: u8) {
        use State::{AfterBackslash, AfterColon, Between, InBare, InString};
        if byte.is_ascii() && !self.wide.is_empty() {
            self.end_wide();
        }
        self.state = match (self.state, byte) {
            (InString, 0x80..) => return self.wide.push(byte),
            (InString, b'\\') => AfterBackslash,
            (InString, b'"') => Between,
            // A line's end is more likely to mean that a quote is missing.
            (InString, ..0x20) if !b"\r\n".contains(&byte) => {
                return self.output.extend(format!("\\u{byte:04x}").bytes());
            }
            (AfterBackslash, b'x') => {
                self.state = InString;
                return self.output.extend(b"u00");
            }
            (AfterBackslash, _) if !br#""\/bfnrtu"#.contains(&byte) => {
                self.state = InString;
                self.output.push(b'\\');
                return self.take(byte);
            }
            (InString | AfterBackslash, _) | (Between | AfterColon, b'"') => InString,
            (Between, b':') | (AfterColon, b' ' | b'\t' | b'\r' | b'\n') => AfterColon,
            (Between, _) | (AfterColon, b'{' | b'[') => Between,
            (AfterColon | InBare, b'\r' | b'\n' | b'}' | b'"') => {
                self.end_bare();
                if byte == b'"' { InString } else { Between }
            }
            (AfterColon | InBare, _) if self.bare.len() < MAX_BARE_BYTES => {
                self.state = InBare;
                return self.bare.push(byte);
            }
            (AfterColon | InBare, _) => {
                self.output.append(&mut self.bare);
                Between
            }
        };
        self.output.push(byte);
    }

    /// What is not UTF-8 becomes half of a surrogate pair, which fails only a value that is read.
    fn end_wide(&mut self) {
        match str::from_utf8(&self.wide) {
            Ok(_) => self.output.extend(&self.wide),
            Err(_) => self.output.extend(br"\ud800"),
        }
        self.wide.clear();
    }

    /// Writes the bare value, in quotes unless it is JSON as it stands, and the comma after it.
    fn end_bare(&mut self) {
        let whole = self.bare.trim_ascii_end();
        let value = whole.strip_suffix(b",").unwrap_or(whole);
        if serde_json::from_slice::<IgnoredAny>(value).is_ok() {
            self.output.extend(value);
        } else {
            let quoted = serde_json::Value::from(String::from_utf8_lossy(value));
            self.output.extend(quoted.to_string().bytes());
        }
        self.output.extend(&self.bare[value.len()..]);
        self.bare.clear();
    }
}
