//! Why an export or an import stopped.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file is damaged at {place}: {cause}. Nothing was imported; export it again")]
    Damaged { place: String, cause: String },
    #[error(
        "this is neither an export of this assistant nor Telegram Desktop's result.json (choose JSON, not HTML, when you export there)"
    )]
    UnknownFormat,
    #[error("the export is in format {0}, which is newer than this program: upgrade it first")]
    Newer(u64),
    #[error(
        "this person's chat memory is off, so no message can be stored: see TG_CHAT_MEMORY_ENABLED and their chat_memory_enabled"
    )]
    MemoryIsOff,
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

impl Error {
    /// The cause may quote the file, which may hold secrets.
    pub(crate) fn damaged(place: impl Into<String>, cause: impl ToString) -> Self {
        Self::Damaged {
            place: place.into(),
            cause: sanitize::Clean::new(cause.to_string()).truncated(200).into_string(),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        if error.is_io() {
            return Self::File(error.into());
        }
        let (text, place) =
            (error.to_string(), format!("line {} column {}", error.line(), error.column()));
        Self::damaged(&place, text.strip_suffix(&format!(" at {place}")).unwrap_or(&text))
    }
}
