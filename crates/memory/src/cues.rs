//! Cheap checks for wordings, the same whatever the letter case, punctuation or ё.

/// A text reduced to its lower-case words.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('ё', "е").replace(['\'', '’'], "");
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |all, word| all + word + " "))
    }

    /// Parted by single spaces.
    pub(crate) fn as_str(&self) -> &str {
        self.0.trim()
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// The words that follow the opening cue.
    pub(crate) fn after(&self, cues: &str) -> Option<&str> {
        patterns(cues).find_map(|cue| self.0.strip_prefix(&cue)).map(str::trim)
    }

    /// The words that precede `part`, if it has any and they all stand here in a row.
    pub(crate) fn before(&self, part: &Self) -> Option<&str> {
        self.0.split_once(&part.0).filter(|_| !part.as_str().is_empty()).map(|(before, _)| before)
    }

    /// `cues` are phrases parted by `|`, in lower case and without apostrophes. They match whole
    /// words, but a final `*` stands for any ending.
    pub fn contain(&self, cues: &str) -> bool {
        patterns(cues).any(|cue| self.0.contains(&cue))
    }

    pub fn start_with(&self, cues: &str) -> bool {
        patterns(cues).any(|cue| self.0.starts_with(&cue))
    }

    /// Whether the text is one of the `cues` and nothing else.
    pub fn are(&self, cues: &str) -> bool {
        patterns(cues).any(|cue| self.0 == cue)
    }
}

fn patterns(cues: &str) -> impl Iterator<Item = String> {
    cues.split('|').map(str::trim).map(|cue| match cue.strip_suffix('*') {
        Some(stem) => format!(" {stem}"),
        None => format!(" {cue} "),
    })
}
