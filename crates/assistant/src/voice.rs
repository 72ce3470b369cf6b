//! Speech becomes text, and from there on is treated like any other.

use std::time::Duration;

use anyhow::Result;
use llm::Transcript;
use messenger::{
    Incoming, Media,
    telegram::{self, MAX_DOWNLOAD_BYTES},
};
use sanitize::{Clean, Sanitized};

use texts::Texts;

use crate::turn::{MAX_FAILURES, Turn};

const DEADLINE: Duration = Duration::from_secs(60);

/// Why nothing was heard.
#[derive(Clone, Copy)]
pub(crate) enum VoiceFailure {
    NoModel,
    TooBig,
    OutOfReach,
    Silence,
    KeyRefused,
    NoCredit,
    ModelGone,
    Failed,
}

impl VoiceFailure {
    /// Only an owner can change a setting, so only an owner hears its name.
    pub(crate) fn explain(self, t: Texts, is_owner: bool) -> String {
        match self {
            Self::NoModel | Self::OutOfReach | Self::KeyRefused | Self::ModelGone if !is_owner => {
                t.voice_not_set_up()
            }
            Self::NoModel => t.voice_needs_model(),
            Self::TooBig => t.voice_too_big(MAX_DOWNLOAD_BYTES >> 20),
            Self::OutOfReach => t.voice_out_of_reach(),
            Self::Silence => t.voice_silent(),
            Self::KeyRefused => t.voice_key_refused(),
            Self::NoCredit => t.voice_no_credit(),
            Self::ModelGone => t.voice_model_gone(),
            Self::Failed => t.voice_failed(),
        }
    }
}

pub(crate) fn is_speech(message: &Incoming) -> bool {
    message.media.as_ref().is_some_and(|media| media.kind.is_speech())
}

/// Adds each recording's words to its message. An error has the whole turn tried again.
pub(crate) async fn transcribe(
    turn: &Turn<'_>,
    messages: &mut [Incoming],
) -> Result<Option<VoiceFailure>> {
    let mut failure = None;
    for message in messages {
        let Some(recording) = message.media.as_ref().filter(|media| media.kind.is_speech()) else {
            continue;
        };
        match listen(turn, recording).await {
            Ok(Ok(Sanitized { text, masked })) => {
                message.text = Clean::new(format!("{}\n{text}", message.text).trim());
                message.masked |= masked > 0;
            }
            Ok(Err(cause)) => failure = Some(cause),
            Err(error) if turn.failures + 1 < MAX_FAILURES => return Err(error),
            Err(error) => {
                tracing::warn!("a recording is given up: {error}");
                failure = Some(VoiceFailure::Failed);
            }
        }
    }
    Ok(failure)
}

/// The outer error is one that may pass.
async fn listen(turn: &Turn<'_>, recording: &Media) -> Result<Result<Sanitized, VoiceFailure>> {
    let (Some(transcriber), Some(telegram)) =
        (&turn.assistant.transcriber, &turn.assistant.telegram)
    else {
        return Ok(Err(VoiceFailure::NoModel));
    };
    let (audio, path) = match telegram.download(recording).await {
        Err(telegram::Error::TooBig) => return Ok(Err(VoiceFailure::TooBig)),
        Err(telegram::Error::FilesOutOfReach) => return Ok(Err(VoiceFailure::OutOfReach)),
        downloaded => downloaded?,
    };
    match transcriber
        .transcribe(audio, recording.file_name.as_deref().unwrap_or(&path), DEADLINE)
        .await
    {
        Ok(Transcript::Speech(words)) => Ok(Ok(words)),
        Ok(Transcript::Silence) => Ok(Err(VoiceFailure::Silence)),
        Err(error) if error.is_transient() => Err(error.into()),
        Err(error) => {
            tracing::warn!("a recording can't be transcribed: {error}");
            Ok(Err(match error {
                llm::Error::Unauthorized => VoiceFailure::KeyRefused,
                llm::Error::Quota => VoiceFailure::NoCredit,
                llm::Error::ModelNotFound(_) => VoiceFailure::ModelGone,
                _ => VoiceFailure::Failed,
            }))
        }
    }
}
