//! Older versions of Telegram Desktop write a control character as `\x1B`, which is not JSON.

use std::io::{BufRead, Read, Result};

/// Turns each `\x` into `\u00`.
pub(super) struct Mended<R> {
    inner: R,
    is_escaping: bool,
    owed: &'static [u8],
}

impl<R> Mended<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, is_escaping: false, owed: b"" }
    }
}

impl<R: BufRead> Read for Mended<R> {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        if !self.owed.is_empty() {
            return self.owed.read(out);
        }
        let mut count = 0;
        for (byte, slot) in self.inner.fill_buf()?.iter().zip(out) {
            let is_old_escape = self.is_escaping && *byte == b'x';
            self.is_escaping = !self.is_escaping && *byte == b'\\';
            *slot = if is_old_escape { b'u' } else { *byte };
            count += 1;
            if is_old_escape {
                self.owed = b"00";
                break;
            }
        }
        self.inner.consume(count);
        Ok(count)
    }
}
