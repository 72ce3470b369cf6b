//! A call's parameters, from the query string and a JSON, form or multipart body alike.

use std::collections::HashMap;

use axum::{
    body::Bytes,
    extract::{FromRequest, Multipart, Request},
    http::header::CONTENT_TYPE,
};
use serde_json::{Map, Value};
use url::form_urlencoded;

use super::refusal::Refusal;

/// The parameters that aren't strings, and so travel as JSON text in a form.
const JSON_VALUED: [&str; 19] = [
    "allowed_updates",
    "cache_time",
    "caption_entities",
    "chat_id",
    "commands",
    "disable_notification",
    "drop_pending_updates",
    "entities",
    "limit",
    "link_preview_options",
    "media",
    "message_id",
    "message_thread_id",
    "offset",
    "reply_markup",
    "reply_parameters",
    "scope",
    "show_alert",
    "timeout",
];

#[derive(Clone)]
pub(super) struct Upload {
    pub(super) name: String,
    pub(super) content: Bytes,
}

pub(super) struct Params {
    /// A JSON object, the same whichever encoding carried it.
    pub(super) fields: Value,
    uploads: HashMap<String, Upload>,
}

impl Params {
    /// A string parameter; empty if absent.
    pub(super) fn string(&self, key: &str) -> &str {
        self.fields[key].as_str().unwrap_or_default()
    }

    /// The file uploaded as `key`, either directly or through `attach://`.
    pub(super) fn upload(&self, key: &str) -> Option<&Upload> {
        self.uploads.get(self.string(key).strip_prefix("attach://").unwrap_or(key))
    }

    /// The fields of the object `key`, as if they were a call's own, with the same uploads.
    pub(super) fn within(&self, key: &str) -> Self {
        Self { fields: self.fields[key].clone(), uploads: self.uploads.clone() }
    }
}

impl<S: Send + Sync> FromRequest<S> for Params {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let mut fields = form(request.uri().query().unwrap_or_default().as_bytes());
        let mut uploads = HashMap::new();
        let content_type =
            request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let content_type = content_type.unwrap_or_default().to_ascii_lowercase();

        if content_type.starts_with("multipart/form-data") {
            let mut parts =
                Multipart::from_request(request, state).await.map_err(Refusal::bad_request)?;
            while let Some(part) = parts.next_field().await.map_err(Refusal::bad_request)? {
                let key = part.name().unwrap_or_default().to_owned();
                if let Some(name) = part.file_name().map(str::to_owned) {
                    let content = part.bytes().await.map_err(Refusal::bad_request)?;
                    uploads.insert(key, Upload { name, content });
                } else {
                    fields.insert(key, part.text().await.map_err(Refusal::bad_request)?.into());
                }
            }
        } else {
            let body = Bytes::from_request(request, state).await.map_err(Refusal::bad_request)?;
            fields.extend(if content_type.starts_with("application/json") && !body.is_empty() {
                serde_json::from_slice(&body).map_err(Refusal::bad_request)?
            } else {
                form(&body)
            });
        }

        for key in JSON_VALUED {
            let text = fields.get(key).and_then(Value::as_str);
            if let Some(value) = text.and_then(|text| serde_json::from_str(text).ok()) {
                fields.insert(key.to_owned(), value);
            }
        }
        Ok(Self { fields: fields.into(), uploads })
    }
}

fn form(encoded: &[u8]) -> Map<String, Value> {
    form_urlencoded::parse(encoded).map(|(key, value)| (key.into_owned(), value.into())).collect()
}
