//! Speech to text.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::multipart::{Form, Part};
use sanitize::{Clean, Sanitized, sanitize};
use serde_json::Value;

use crate::{
    Error, Flaw,
    api::{Api, Budget},
    listing,
};

/// The largest file that the service takes.
pub const MAX_AUDIO_BYTES: usize = 25_000_000;

/// Takes over on OpenAI itself, which is retiring whisper-1.
const OPENAI_FALLBACK: &str = "gpt-transcribe";
const CHECK_DEADLINE: Duration = Duration::from_secs(30);

/// Subtitle lines that Whisper hears in silence, in lower case and without punctuation.
const SILENCE_LINES: [&str; 22] = [
    "you",
    "thank you",
    "thanks for watching",
    "thank you for watching",
    "thank you so much for watching",
    "please subscribe",
    "like and subscribe",
    "please like and subscribe",
    "subscribe to my channel",
    "please subscribe to my channel",
    "subtitles by the amara org community",
    "to be continued",
    "blank audio",
    "silence",
    "music",
    "продолжение следует",
    "спасибо за просмотр",
    "подписывайтесь на канал",
    "подписывайтесь на наш канал",
    "подписывайтесь на мой канал",
    "тишина",
    "музыка",
];

/// Credits, which a name or two may follow.
const SILENCE_CREDITS: [&str; 8] = [
    "subtitles by",
    "субтитры сделал",
    "субтитры делал",
    "субтитры создавал",
    "субтитры добавил",
    "субтитры подготовил",
    "субтитры подогнал",
    "редактор субтитров",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transcript {
    Speech(Sanitized),
    /// Nothing was heard, or only what the model invents for silence.
    Silence,
}

/// The transcription endpoint. Clones share the connections.
#[derive(Clone)]
pub struct Transcriber {
    api: Arc<Api>,
    model: String,
    fallback: Option<&'static str>,
    /// Saves uploading each recording twice.
    is_retired: Arc<AtomicBool>,
    language: Option<String>,
}

impl Transcriber {
    /// Opens nothing until the first call.
    pub fn new(settings: &config::Speech) -> Result<Self, Error> {
        let config::Speech { endpoint, model, language } = settings;
        Ok(Self {
            api: Arc::new(Api::new(endpoint)?),
            model: model.clone(),
            fallback: (endpoint.is_openai() && model != OPENAI_FALLBACK).then_some(OPENAI_FALLBACK),
            is_retired: Arc::default(),
            language: language.clone(),
        })
    }

    /// Tries the address and the key without sending a recording, and warns if the model is not
    /// listed or is about to go.
    pub async fn check(&self) -> Result<Option<String>, Error> {
        let mut budget = Budget::new(CHECK_DEADLINE);
        let list = self.api.models(&mut budget).await?;
        Ok(listing::speech_warning(&self.model, self.fallback, &list))
    }

    /// `file_name` only hints at the format, and is not sent.
    pub async fn transcribe(
        &self,
        audio: Vec<u8>,
        file_name: &str,
        deadline: Duration,
    ) -> Result<Transcript, Error> {
        if audio.is_empty() {
            return Ok(Transcript::Silence);
        }
        if audio.len() > MAX_AUDIO_BYTES {
            return Err(Error::Rejected(Clean::new("the recording is larger than 25 MB")));
        }
        let recording = Recording { format: format_of(&audio, file_name), audio };
        let answer = match self.ask_with_fallback(&recording, &mut Budget::new(deadline)).await {
            Err(Error::Rejected(why)) if why.contains("audio_too_short") => {
                return Ok(Transcript::Silence);
            }
            answer => answer?,
        };
        let text = answer["text"].as_str().ok_or(Flaw::NotJson)?.trim();
        Ok(if is_silence(text) { Transcript::Silence } else { Transcript::Speech(sanitize(text)) })
    }

    async fn ask_with_fallback(
        &self,
        recording: &Recording,
        budget: &mut Budget,
    ) -> Result<Value, Error> {
        let model = self.model.as_str();
        let Some(fallback) = self.fallback else { return self.ask(model, recording, budget).await };
        if !self.is_retired.load(Ordering::Relaxed) {
            match self.ask(model, recording, budget).await {
                Err(Error::ModelNotFound(_)) => {}
                outcome => return outcome,
            }
        }
        let outcome = self.ask(fallback, recording, budget).await;
        let stands_in = !matches!(outcome, Err(Error::ModelNotFound(_)));
        if !self.is_retired.swap(stands_in, Ordering::Relaxed) && stands_in {
            tracing::warn!(
                model,
                fallback,
                "the speech model is gone; using the fallback from now on"
            );
        }
        outcome
    }

    async fn ask(
        &self,
        model: &str,
        recording: &Recording,
        budget: &mut Budget,
    ) -> Result<Value, Error> {
        let form = || {
            let name = format!("voice.{}", recording.format);
            let mut form =
                Form::new().text("model", model.to_owned()).text("response_format", "json");
            if let Some(language) = &self.language {
                let takes_list = model.contains("gpt-transcribe");
                form = form
                    .text(if takes_list { "languages[]" } else { "language" }, language.clone());
            }
            form.part("file", Part::bytes(recording.audio.clone()).file_name(name))
        };
        self.api.post_form("/audio/transcriptions", model, form, budget).await
    }
}

struct Recording {
    audio: Vec<u8>,
    format: &'static str,
}

/// The service goes by the extension and knows few. The content is surer than the name, and
/// Telegram's voice notes are Ogg.
fn format_of(audio: &[u8], file_name: &str) -> &'static str {
    let extension = file_name.rsplit('.').next().unwrap_or_default().trim().to_ascii_lowercase();
    match (audio, extension.as_str()) {
        ([b'O', b'g', b'g', b'S', ..], _) => "ogg",
        ([b'f', b'L', b'a', b'C', ..], _) => "flac",
        ([b'R', b'I', b'F', b'F', ..], _) => "wav",
        ([b'I', b'D', b'3', ..] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..], _) => "mp3",
        ([0x1a, 0x45, 0xdf, 0xa3, ..], _) => "webm",
        ([_, _, _, _, b'f', b't', b'y', b'p', b'M', b'4', ..], _) => "m4a",
        ([_, _, _, _, b'f', b't', b'y', b'p', ..], _) => "mp4",
        (_, "mp3" | "mpga") => "mp3",
        (_, "mpeg" | "mpg") => "mpeg",
        (_, "mp4" | "mov") => "mp4",
        (_, "m4a" | "m4b" | "aac") => "m4a",
        (_, "wav") => "wav",
        (_, "flac") => "flac",
        (_, "webm") => "webm",
        _ => "ogg",
    }
}

/// Whether the text is made wholly of invented lines. Real speech that quotes one is kept.
fn is_silence(text: &str) -> bool {
    let tokens: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|t| !t.is_empty()).collect();
    let words: Vec<_> = tokens.iter().map(|token| token.to_lowercase()).collect();
    let mut at = 0;
    while at < words.len() {
        let matching = |line: &&str| {
            let length = line.split(' ').count();
            line.split(' ').eq(words[at..].iter().take(length)).then_some(length)
        };
        if let Some(length) = SILENCE_LINES.iter().filter_map(matching).max() {
            at += length;
        } else if let Some(length) = SILENCE_CREDITS.iter().find_map(matching) {
            // Names, as in «А.Синецкая Корректор А.Егорова», and nothing else.
            let names = &tokens[at + length..];
            return names.len() <= 6
                && names.iter().all(|name| name.starts_with(char::is_uppercase));
        } else {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use testkit::openai::{Kind, OpenAi, Reply};

    use super::*;

    #[tokio::test]
    async fn on_openai_a_retired_model_is_replaced_for_good() {
        let pairs = [
            ("OPENAI_API_KEY", "placeholder"),
            ("TG_STT_MODEL", "whisper-1"),
            ("TG_STT_LANGUAGE", "ru"),
        ];
        let settings = config::Settings::from_pairs(pairs).unwrap().speech.unwrap();
        let openai = OpenAi::start().await;
        let stand_in = config::Endpoint {
            base_url: openai.base_url(),
            key: Some(openai.key().into()),
            proxy: None,
        };
        let api = Arc::new(Api::new(&stand_in).unwrap());
        let transcriber = Transcriber { api, ..Transcriber::new(&settings).unwrap() };
        let warning = "`whisper-1` shuts down on 2027-02-26; without it `gpt-transcribe` is used";
        assert_eq!(transcriber.check().await.unwrap().as_deref(), Some(warning));

        openai.retire("whisper-1");
        openai.respond(Kind::Transcription, |_| Reply::text("Milk"));
        for _ in 0..2 {
            let heard = transcriber.transcribe(vec![1], "", CHECK_DEADLINE).await;
            assert_eq!(heard, Ok(Transcript::Speech(sanitize("Milk"))));
        }

        let sent = openai.requests(Kind::Transcription);
        let models: Vec<_> = sent.iter().map(|form| form["model"].clone()).collect();
        assert_eq!(models, ["whisper-1", "gpt-transcribe", "gpt-transcribe"]);
        assert_eq!(sent[1]["languages[]"], "ru");
    }

    #[test]
    fn only_invented_lines_are_silence() {
        for text in [
            "",
            " ... ♪",
            "Thank you.",
            "you you you",
            "[BLANK_AUDIO]",
            "Thanks for watching! Please subscribe.",
            "Subtitles by the Amara.org community",
            "ПРОДОЛЖЕНИЕ СЛЕДУЕТ…",
            "Субтитры создавал DimaTorzok",
            "Редактор субтитров А.Синецкая Корректор А.Егорова",
        ] {
            assert!(is_silence(text), "{text}");
        }
        for text in [
            "Да",
            "10",
            "Thank you for watching the kids",
            "Thank you. Remind me at five",
            "Спасибо за просмотр квартиры",
            "Редактор субтитров придёт завтра",
            "Subtitles by Friday, please",
        ] {
            assert!(!is_silence(text), "{text}");
        }
    }

    #[test]
    fn the_format_is_one_that_the_service_knows() {
        for (audio, name, format) in [
            (&b"?"[..], "voice/file_1.oga", "ogg"),
            (b"?", "", "ogg"),
            (b"?", "Запись.MP3", "mp3"),
            (b"OggS..", "song.mp3", "ogg"),
            (b"\0\0\0\x18ftypmp42", "file_7", "mp4"),
            (b"\0\0\0\x18ftypM4A ", "memo.bin", "m4a"),
        ] {
            assert_eq!(format_of(audio, name), format, "{name}");
        }
    }

    #[test]
    fn fuzz_real_words_are_never_silence() {
        fuzzer::Fuzzer::text([
            "Thank you. Please subscribe!",
            "Редактор субтитров А.Синецкая",
            "[Музыка]",
        ])
        .run(|text| {
            assert!(!is_silence(&format!("{text} buy milk")));
            is_silence(text)
        });
    }
}
