//! What the people of a test did and read, in the order in which the test did and read it.

use serde_json::Value;

use super::Sent;

/// A longer text is cut, so that a test of a limit leaves a readable record.
const MAX_CHARS: usize = 1500;

#[derive(Default)]
pub(super) struct Transcript(String);

impl Transcript {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// A message that a person sent or edited.
    pub(super) fn sent(&mut self, message: &Value) {
        let marks = [
            ("edit_date", "edits"),
            ("reply_to_message", "replies"),
            ("forward_origin", "forwards"),
            ("photo", "photo"),
            ("document", "document"),
            ("voice", "voice"),
        ];
        let marks = marks.iter().filter(|(field, _)| !message[field].is_null());
        let marks: String = marks.map(|(_, mark)| format!("({mark}) ")).collect();
        let text = message["text"].as_str().or(message["caption"].as_str()).unwrap_or_default();
        self.write(&message["chat"]["id"], '>', &format!("{marks}{text}"));
    }

    pub(super) fn pressed(&mut self, chat: i64, label: &str) {
        self.write(&chat, '>', &format!("[{label}]"));
    }

    pub(super) fn read(&mut self, chat: i64, sent: &Sent) {
        let mark = if sent.edited { "(edited) " } else { "" };
        let picture = if sent.is_picture { "(picture) " } else { "" };
        let buttons: String = sent.buttons.iter().map(|one| format!(" [{}]", one.label)).collect();
        self.write(
            &chat,
            '<',
            format!("{mark}{picture}{}\n{}", sent.text, buttons.trim()).trim_end(),
        );
    }

    fn write(&mut self, chat: &dyn std::fmt::Display, direction: char, text: &str) {
        let text: String = text.chars().take(MAX_CHARS).collect();
        for (number, line) in text.split('\n').enumerate() {
            let head = if number == 0 { format!("{chat}{direction}") } else { "  ".to_owned() };
            self.0 += format!("{head} {line}").trim_end();
            self.0.push('\n');
        }
    }
}
