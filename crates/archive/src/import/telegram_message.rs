//! One message of a `result.json`. Only its words and its date must make sense; an odd value
//! elsewhere counts as none.

use chrono::{DateTime, Datelike, NaiveDateTime, Utc};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, value::RawValue};
use sha2::{Digest, Sha256};
use when::Zone;

pub(super) struct Message {
    id: Option<i64>,
    sent: Sent,
    pub(super) from: Option<String>,
    pub(super) from_id: Option<i64>,
    /// Present for any forward, and `None` inside if its author has no name.
    pub(super) forwarded_from: Option<Option<String>>,
    pub(super) text: String,
}

#[derive(Clone, Copy)]
enum Sent {
    At(DateTime<Utc>),
    /// On the clock of the computer that exported it.
    Local(NaiveDateTime),
}

/// Why a message is left out.
pub(super) struct Fault {
    pub(super) id: Option<i64>,
    pub(super) cause: &'static str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    id: Value,
    #[serde(rename = "type")]
    kind: Value,
    date: Value,
    date_unixtime: Value,
    from: Value,
    from_id: Value,
    #[serde(deserialize_with = "present")]
    forwarded_from: Option<Value>,
    text: Value,
}

#[derive(Deserialize)]
struct IdAlone {
    id: Value,
}

fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(json).map(Some)
}

impl Message {
    /// `None` for one with no words of a person's, such as a photo or a service message.
    pub(super) fn read(json: &RawValue) -> Result<Option<Self>, Fault> {
        let json = json.get();
        if !json.starts_with('{') {
            return Err(Fault { id: None, cause: "it is not a message" });
        }
        let fields: Fields = serde_json::from_str(json).map_err(|_| Fault {
            id: serde_json::from_str(json).ok().and_then(|IdAlone { id }| number(&id)),
            cause: "it is not UTF-8, or has a field twice",
        })?;
        if fields.kind == "service" {
            return Ok(None);
        }
        let id = number(&fields.id);
        let text = joined(&fields.text).ok_or(Fault { id, cause: "its text is not text" })?;
        if text.trim().is_empty() {
            return Ok(None);
        }
        let sent =
            sent(&fields).ok_or(Fault { id, cause: "it has no date, or an impossible one" })?;
        let name = |name: &Value| name.as_str().map(str::to_owned);
        Ok(Some(Self {
            id,
            sent,
            from: name(&fields.from),
            from_id: number(&fields.from_id),
            forwarded_from: fields.forwarded_from.as_ref().map(name),
            text,
        }))
    }

    pub(super) fn sent_at(&self, zone: Zone) -> DateTime<Utc> {
        match self.sent {
            Sent::At(instant) => instant,
            Sent::Local(time) => zone.instant(time),
        }
    }

    /// What tells it from the others of its chat: its id, or else its time and sender, with a hash of its words.
    pub(super) fn key(&self) -> String {
        self.id.map(|id| id.to_string()).unwrap_or_else(|| {
            let words = hex::encode(&Sha256::digest(&self.text)[..4]);
            let (sent_at, sender) = (self.sent_at(Zone::UTC), self.from_id.unwrap_or_default());
            format!("{}/{sender}/{words}", sent_at.timestamp_millis())
        })
    }
}

/// Older exports have numbers where newer ones have strings. Reads the 7 of "user7" too.
pub(super) fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().trim_start_matches("user").parse().ok())
}

fn joined(text: &Value) -> Option<String> {
    match text {
        Value::Null => Some(String::new()),
        Value::Bool(_) => None,
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.clone()),
        // A piece with no words, such as a bare custom emoji, doesn't cost the others theirs.
        Value::Array(pieces) => Some(pieces.iter().filter_map(joined).collect()),
        Value::Object(styled) => {
            let words = joined(styled.get("text")?)?;
            let link = styled.get("href").and_then(Value::as_str);
            Some(link.map(|link| format!("{words} ({link})")).unwrap_or(words))
        }
    }
}

/// By the first of its two dates that could be true.
fn sent(fields: &Fields) -> Option<Sent> {
    let exact = number(&fields.date_unixtime).and_then(DateTime::from_timestamp_secs).map(Sent::At);
    let written = fields.date.as_str().and_then(|date| {
        let date = date.trim().replacen(' ', "T", 1);
        date.parse().map(Sent::At).or_else(|_| date.parse().map(Sent::Local)).ok()
    });
    exact.into_iter().chain(written).find(|sent| {
        let year = match sent {
            Sent::At(instant) => instant.year(),
            Sent::Local(time) => time.year(),
        };
        (1970..2200).contains(&year)
    })
}
