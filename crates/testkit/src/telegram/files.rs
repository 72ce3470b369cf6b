//! Files by id, and the media objects that refer to them.

use std::collections::HashMap;

use axum::body::Bytes;
use serde_json::{Value, json};

use super::{chat::items, refusal::Refusal, state::merged};

const MAX_DOWNLOAD_BYTES: u64 = 20 << 20;
/// Paths hold a slash, as real ones do, because clients differ in how they encode it.
const FOLDER: &str = "files/";
const SINGLE_FILE_KINDS: [&str; 6] =
    ["document", "video", "audio", "voice", "video_note", "sticker"];
/// The kinds that `editMessageMedia` turns into one another.
pub(super) const REPLACEABLE_KINDS: [&str; 4] = ["photo", "document", "video", "audio"];
const UPLOADED: &str = "upload-";

struct File {
    content: Bytes,
    claimed_size: u64,
}

#[derive(Default)]
pub(super) struct Files {
    by_id: HashMap<String, File>,
    /// Set on a self-hosted server, which serves no files: what its paths start with.
    pub(super) disk_folder: Option<String>,
}

impl Files {
    pub(super) fn add(&mut self, id: &str, content: Bytes, claimed_size: u64) {
        self.by_id.insert(id.to_owned(), File { content, claimed_size });
    }

    /// Stores what the bot uploaded, and returns its new id.
    pub(super) fn upload(&mut self, content: Bytes) -> String {
        let id = format!("{UPLOADED}{}", self.by_id.len() + 1);
        let size = content.len() as u64;
        self.add(&id, content, size);
        id
    }

    /// Makes the file ids in `message` valid. Those that no test gave content are empty.
    pub(super) fn note_media(&mut self, message: &Value) {
        for file in media(message) {
            let Some(id) = file["file_id"].as_str() else { continue };
            let claimed_size = file["file_size"].as_u64().unwrap_or_default();
            self.by_id.entry(id.to_owned()).or_insert(File { content: Bytes::new(), claimed_size });
        }
    }

    pub(super) fn size(&self, id: &str) -> Option<u64> {
        self.by_id.get(id).map(|file| file.claimed_size)
    }

    pub(super) fn content(&self, id: &str) -> Option<Bytes> {
        self.by_id.get(id).map(|file| file.content.clone())
    }

    /// The answer to `getFile`.
    pub(super) fn describe(&self, id: &str) -> Result<Value, Refusal> {
        let size = self.size(id).ok_or_else(|| Refusal::bad_request("invalid file_id"))?;
        if size > MAX_DOWNLOAD_BYTES {
            return Err(Refusal::bad_request("file is too big"));
        }
        let folder = self.disk_folder.as_deref().unwrap_or(FOLDER);
        Ok(merged(identity(id, size), json!({"file_path": format!("{folder}{id}")})))
    }

    pub(super) fn download(&self, path: &str) -> Result<Bytes, Refusal> {
        let file = path.strip_prefix(FOLDER).and_then(|id| self.by_id.get(id));
        file.filter(|file| self.disk_folder.is_none() && file.claimed_size <= MAX_DOWNLOAD_BYTES)
            .map(|file| file.content.clone())
            .ok_or_else(|| Refusal::new(404, "Not Found"))
    }
}

/// The file objects of a message; a photo has several, the largest last.
pub(super) fn media(message: &Value) -> impl Iterator<Item = &Value> {
    let single = SINGLE_FILE_KINDS.iter().filter_map(|kind| message.get(kind));
    items(&message["photo"]).iter().chain(single)
}

pub(super) fn is_replaceable(message: &Value) -> bool {
    REPLACEABLE_KINDS.iter().any(|kind| message.get(kind).is_some())
}

/// Whether the message is a photo that the bot uploaded.
pub(super) fn is_picture(message: &Value) -> bool {
    let id = items(&message["photo"]).last().and_then(|size| size["file_id"].as_str());
    id.is_some_and(|id| id.starts_with(UPLOADED))
}

/// The value of the message field `kind`, such as `photo` or `voice`, for this file.
pub(super) fn media_field(kind: &str, id: &str, size: u64) -> Value {
    let details = match kind {
        "photo" => {
            let small = identity(&format!("{id}-small"), size / 100);
            return json!([
                merged(small, json!({"width": 90, "height": 60})),
                merged(identity(id, size), json!({"width": 1280, "height": 853})),
            ]);
        }
        "video" => json!({"width": 1280, "height": 720, "duration": 4, "mime_type": "video/mp4"}),
        "audio" => json!({"duration": 4, "mime_type": "audio/mpeg"}),
        "voice" => json!({"duration": 4, "mime_type": "audio/ogg"}),
        "sticker" => json!({
            "type": "regular", "width": 512, "height": 512, "emoji": "👍",
            "is_animated": false, "is_video": false,
        }),
        _ => json!({"mime_type": "application/octet-stream"}),
    };
    merged(identity(id, size), details)
}

fn identity(id: &str, size: u64) -> Value {
    json!({"file_id": id, "file_unique_id": format!("unique-{id}"), "file_size": size})
}
