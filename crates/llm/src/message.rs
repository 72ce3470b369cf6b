//! The parts of a conversation.

use sanitize::Clean;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// One message in its wire form, which is also its form in a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Message(pub(crate) Value);

impl Message {
    pub fn system(text: Clean) -> Self {
        Self(json!({"role": "system", "content": text}))
    }

    pub fn user(text: Clean) -> Self {
        Self(json!({"role": "user", "content": text}))
    }

    /// Each image is a `data:` URL of a JPEG or a PNG, which is all that every server takes.
    pub fn user_with_images(text: Clean, images: impl IntoIterator<Item = String>) -> Self {
        let images =
            images.into_iter().map(|url| json!({"type": "image_url", "image_url": {"url": url}}));
        let parts = Vec::from_iter(images.chain([json!({"type": "text", "text": text})]));
        Self(json!({"role": "user", "content": parts}))
    }

    /// Each call of an answer needs one, straight after that answer's message.
    pub fn tool_result(call: &ToolCall, result: Clean) -> Self {
        Self(json!({"role": "tool", "tool_call_id": call.id, "content": result}))
    }
}

/// A function that the model may call.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Up to 64 letters, digits, `_` or `-`.
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema made with [`strict_object`](crate::strict_object) and [`optional`](crate::optional).
    pub parameters: Value,
}

/// The model's wish to run a tool, which need not be one that it was offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Pairs the call with its result. It differs between attempts, so it can't reveal a repeat.
    pub id: String,
    pub name: String,
    /// Sanitized; `None` if the model sent anything but a JSON object.
    pub(crate) arguments: Option<Value>,
}

impl ToolCall {
    /// The error is written for the model: hand it back as the tool's result.
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let problem = match self.arguments.as_ref().map(T::deserialize) {
            Some(Ok(arguments)) => return Ok(arguments),
            Some(Err(error)) => error.to_string(),
            None => "they are not a JSON object".to_owned(),
        };
        Err(format!("Invalid arguments: {problem}. Nothing was done; call `{}` again.", self.name))
    }
}
