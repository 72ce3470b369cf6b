//! Failures, sorted by what happens next.

use sanitize::Clean;

/// Why a call gave no answer. No variant holds the key or a part of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(
        "the model did not answer in time; raise TG_AI_DEADLINE_SECONDS, or choose a faster model"
    )]
    Timeout,
    /// Down, unreachable or rate-limited, after the retries that fitted in the deadline.
    #[error("the model's server is unavailable ({0}); try later, or check its base URL")]
    Unavailable(Clean),
    #[error("the model's account is out of credit or quota; top it up or raise its limit")]
    Quota,
    #[error(
        "the server did not accept the API key; check OPENAI_API_KEY, TG_STT_API_KEY or TG_EMBEDDING_API_KEY"
    )]
    Unauthorized,
    /// The named model is unknown or retired, and no fallback could stand in.
    #[error("the server has no model `{0}`; name one that it serves in the model settings")]
    ModelNotFound(String),
    /// Worth repeating with less history.
    #[error("the prompt is too long for the model; lower TG_AI_CONTEXT_TOKENS")]
    ContextTooLong,
    #[error("the model takes no pictures; set TG_VISION_MODEL to one that does, or to off")]
    NoVision,
    /// Repeating the same request won't help.
    #[error("the model's server refused the request ({0}); check the model settings")]
    Rejected(Clean),
    #[error("the model's answer {0}; try again, or choose another model")]
    Unusable(Flaw),
}

/// What is wrong with an answer that arrived.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("was cut off")]
    CutOff,
    #[error("was empty")]
    Empty,
    #[error("was a refusal")]
    Refused,
    /// Says nothing of the content, which is the user's and would end up in logs.
    #[error("was not the JSON asked for")]
    NotJson,
    /// The server itself refused to pass it on.
    #[error("was a tool call that doesn't fit the tool")]
    BadCall,
}

impl Error {
    /// Whether the same request may succeed later with nobody changing anything.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Timeout | Self::Unavailable(_) | Self::Unusable(_))
    }
}

impl From<Flaw> for Error {
    fn from(flaw: Flaw) -> Self {
        Self::Unusable(flaw)
    }
}
