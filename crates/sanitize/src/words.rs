//! Word lists that turn nearly every other word away with one test of a bit.

/// Lower-case words separated by spaces; one that ends in `*` stands for all that start with it.
#[derive(Clone, Copy)]
pub(crate) struct Words {
    list: &'static str,
    /// A bit for the opening of each entry.
    openings: [u64; 16],
}

impl Words {
    pub(crate) const fn new(list: &'static str) -> Self {
        let mut openings = [0; 16];
        let mut rest = list.as_bytes();
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && rest[length] != b' ' {
                length += 1;
            }
            let (entry, after) = rest.split_at(length);
            if let [stem @ .., b'*'] = entry {
                assert!(stem.len() >= opening_length(stem), "a stem is shorter than an opening");
            }
            let (cell, bit) = opening_bit(entry);
            openings[cell] |= bit;
            rest = after.trim_ascii_start();
        }
        Self { list, openings }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        let (cell, bit) = opening_bit(word.as_bytes());
        self.openings[cell] & bit != 0
            && self.list.split_ascii_whitespace().any(|entry| match entry.strip_suffix('*') {
                Some(stem) => word.starts_with(stem),
                None => word == entry,
            })
    }
}

/// In bytes: three Latin letters, or two Russian ones.
const fn opening_length(word: &[u8]) -> usize {
    if matches!(word, [0x80..=0xFF, ..]) { 4 } else { 3 }
}

const fn opening_bit(word: &[u8]) -> (usize, u64) {
    let (mut opening, mut at) = (0_u32, 0);
    while at < word.len() && at < opening_length(word) {
        opening = opening << 8 | word[at] as u32;
        at += 1;
    }
    // Fibonacci hashing, down to ten bits.
    let hash = opening.wrapping_mul(0x9E37_79B9) >> 22;
    (hash as usize / 64, 1 << (hash % 64))
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn entries_match_whole_and_stems_by_their_start() {
        let words = Words::new("a to day* password  я дн* пароль");
        for word in ["a", "to", "day", "days", "password", "я", "дн", "дней", "пароль"]
        {
            assert!(words.has(word), "{word}");
        }
        for word in ["", "an", "t", "da", "pass", "passwords", "д", "пароли"] {
            assert!(!words.has(word), "{word}");
        }
    }
}
