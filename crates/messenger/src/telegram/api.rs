//! One call of the Bot API: the request, and the envelope around its answer.

use std::time::Duration;

use people::ChatId;
use reqwest::{
    RequestBuilder,
    multipart::{Form, Part},
};
use sanitize::Clean;
use secrecy::ExposeSecret;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;

use super::{Error, Telegram};

/// What a field holds to stand for the file that is uploaded with it.
pub(super) const UPLOADED: &str = "attach://upload";

pub(super) struct Upload {
    pub(super) name: String,
    pub(super) content: Vec<u8>,
}

/// An HTTP answer, from the Bot API or from whatever stands before it.
pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) body: String,
}

#[derive(Deserialize)]
struct Envelope<T> {
    ok: bool,
    result: Option<T>,
    description: Option<String>,
    parameters: Option<Advice>,
}

#[derive(Default, Deserialize)]
struct Advice {
    retry_after: Option<u32>,
    migrate_to_chat_id: Option<i64>,
}

impl Telegram {
    /// Calls `method`. A field that is null is left out.
    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        fields: Value,
    ) -> Result<T, Error> {
        self.call_raw(method, fields).await?.open(self.settings.proxy.as_ref())
    }

    /// Like [`Self::call`], and leaves the answer in its envelope.
    pub(super) async fn call_raw(&self, method: &str, fields: Value) -> Result<Answer, Error> {
        let fields = Value::from_iter(present(fields));
        self.answer_to(self.post(method).json(&fields)).await
    }

    /// Like [`Self::call`], with a file that one of the fields names as [`UPLOADED`].
    pub(super) async fn upload<T: DeserializeOwned>(
        &self,
        method: &str,
        fields: Value,
        Upload { name, content }: Upload,
    ) -> Result<T, Error> {
        let form = present(fields).fold(Form::new(), |form, (name, value)| match value {
            Value::String(text) => form.text(name, text),
            other => form.text(name, other.to_string()),
        });
        let form = form.part("upload", Part::bytes(content).file_name(name));
        self.answer_to(self.post(method).multipart(form)).await?.open(self.settings.proxy.as_ref())
    }

    /// Makes the call on a task of its own, for an answer that nobody needs.
    pub(super) fn call_in_background(&self, method: &'static str, fields: Value) {
        let telegram = self.clone();
        tokio::spawn(async move { telegram.call_raw(method, fields).await.map(drop) });
    }

    pub(super) fn post(&self, method: &str) -> RequestBuilder {
        self.http.post(self.address([self.bot_segment().as_str(), method]))
    }

    pub(super) fn file_address(&self, path: &str) -> Url {
        self.address(["file", self.bot_segment().as_str()].into_iter().chain(path.split('/')))
    }

    fn bot_segment(&self) -> String {
        format!("bot{}", self.settings.token.expose_secret())
    }

    fn address<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.settings.api_url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    async fn answer_to(&self, request: RequestBuilder) -> Result<Answer, Error> {
        let answer = request.send().await.map_err(|error| self.no_answer(error))?;
        let status = answer.status().as_u16();
        let body = answer.bytes().await.map_err(|error| self.no_answer(error))?;
        Ok(Answer { status, body: String::from_utf8_lossy(&body).into_owned() })
    }

    pub(super) fn no_answer(&self, error: reqwest::Error) -> Error {
        // The address holds the token.
        Error::NoAnswer(net::cause(&error.without_url(), self.settings.proxy.as_ref()))
    }
}

impl Answer {
    /// The result, or else the failure that the answer tells of.
    pub(super) fn open<'a, T: Deserialize<'a>>(
        &'a self,
        proxy: Option<&net::Proxy>,
    ) -> Result<T, Error> {
        let Ok(Envelope { ok, result, description, parameters }) = serde_json::from_str(&self.body)
        else {
            return Err(match self.status {
                net::PROXY_LOGIN_REQUIRED => Error::NoAnswer(net::login_refused(proxy)),
                413 => Error::Refused(Clean::new("the request is too large for the server")),
                _ => not_the_bot_api(proxy),
            });
        };
        result.filter(|_| ok).ok_or_else(|| match (parameters.unwrap_or_default(), description) {
            (Advice { retry_after: Some(seconds), .. }, _) => {
                Error::Wait(Duration::from_secs(seconds.into()))
            }
            (Advice { migrate_to_chat_id: Some(new), .. }, _) => Error::Upgraded(ChatId(new)),
            (_, Some(description)) => failure(self.status, description),
            (_, None) => not_the_bot_api(proxy),
        })
    }
}

fn failure(status: u16, description: String) -> Error {
    // Being muted in a group passes as a block does, and so does a chat that was never started.
    let is_closed = ["not enough rights to send text", "chat not found"]
        .iter()
        .any(|cause| description.contains(cause));
    match status {
        401 => Error::Unauthorized,
        // The answer to a malformed token.
        404 if description == "Not Found" => Error::Unauthorized,
        403 => Error::Blocked,
        400 if is_closed => Error::Blocked,
        400 | 413 => Error::Refused(Clean::new(description)),
        409 => Error::Conflict(Clean::new(description)),
        _ => Error::NoAnswer(Clean::new(description)),
    }
}

/// Quotes nothing, since the unreadable body may hold people's messages.
fn not_the_bot_api(proxy: Option<&net::Proxy>) -> Error {
    let remedy =
        proxy.map(|proxy| format!("; check the address of the proxy {proxy} and the login in it"));
    let cause = format!("the answer was not the Bot API's{}", remedy.unwrap_or_default());
    Error::NoAnswer(Clean::new(cause))
}

fn present(fields: Value) -> impl Iterator<Item = (String, Value)> {
    let fields = match fields {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    fields.into_iter().filter(|(_, value)| !value.is_null())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn failures_are_sorted_by_what_comes_next() {
        let open = |status: u16, description: &str, parameters: Value| {
            let body = json!({"ok": false, "description": description, "parameters": parameters});
            Answer { status, body: body.to_string() }.open::<bool>(None).unwrap_err()
        };
        let plain = |status, description| open(status, description, Value::Null);
        let flood = open(429, "Too Many Requests", json!({"retry_after": 7}));
        assert!(matches!(flood, Error::Wait(wait) if wait.as_secs() == 7));
        let upgraded = open(400, "Bad Request", json!({"migrate_to_chat_id": -5}));
        assert!(matches!(upgraded, Error::Upgraded(ChatId(-5))));
        assert!(matches!(plain(404, "Not Found"), Error::Unauthorized));
        assert!(matches!(plain(403, "Forbidden: user is deactivated"), Error::Blocked));
        assert!(matches!(plain(400, "Bad Request: chat not found"), Error::Blocked));
        assert!(matches!(plain(400, "Bad Request: message is too long"), Error::Refused(_)));
        assert!(matches!(plain(404, "Not Found: method not found"), Error::NoAnswer(_)));
        let from_proxy = |status| Answer { status, body: "<h1>".into() }.open::<bool>(None);
        assert!(matches!(from_proxy(413), Err(Error::Refused(_))));
        assert!(matches!(from_proxy(502), Err(Error::NoAnswer(_))));
        assert!(matches!(plain(500, "Internal Server Error"), Error::NoAnswer(_)));
    }
}
