//! What the planner is told at the start of a turn.

use std::sync::LazyLock;

use actions::{Chat, Session, tools};
use config::Language;
use db::Result;
use llm::Message;
use memory::{continuity, delimited, one_line};
use sanitize::Clean;

use super::Progress;
use crate::input::{Input, labelled};

/// Of the message, and of what it quotes or forwards, each.
const MAX_TEXT_CHARS: usize = 24_000;
/// As cautious a guess as the memory's own.
const BYTES_IN_TOKEN: usize = 3;

pub(super) const INSTRUCTIONS: &str = include_str!("instructions.txt");
static CLEAN_INSTRUCTIONS: LazyLock<Clean> = LazyLock::new(|| Clean::new(INSTRUCTIONS.trim_end()));

/// The fixed instructions have a message of their own, first, so that a provider can cache them.
pub(super) async fn opening(
    session: &mut Session,
    progress: &Progress,
    budget: usize,
) -> Result<Vec<Message>> {
    let chat = session.chat();
    let Progress { input, logged, .. } = progress;
    let at_hand = tools::at_hand(session, budget).await?;
    let budget = budget.saturating_sub(at_hand.len() / BYTES_IN_TOKEN).max(budget / 2);
    let memory = tools::context(session, &input.text, budget, logged.first).await?;
    if session.prefs().chat_memory {
        continuity::note_talk(session.tx(), chat.audience(), memory.has_day_note).await?;
    }
    let language = match session.prefs().language {
        Language::English => "English",
        Language::Russian => "Russian",
    };
    let instructions = CLEAN_INSTRUCTIONS.above(&Clean::new(format!(
        "Answer in {language}, unless the person writes in another language and has no `language` preference."
    )));
    let memory = memory.text.above(&Clean::new(at_hand));

    let quoted = input.quoted.as_ref().map(|quoted| labelled(&quoted.text, quoted.media.as_ref()));
    let data = [("quoted", quoted.unwrap_or_default()), ("forwarded", forwarded(&chat, input))];
    let mut parts: Vec<_> = data
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(tag, text)| delimited(tag, &text.truncated(MAX_TEXT_CHARS)))
        .collect();
    parts.push(labelled(&input.text, input.media.as_ref()).truncated(MAX_TEXT_CHARS).into_string());
    Ok(vec![
        Message::system(instructions),
        Message::system(memory),
        Message::user(Clean::new(parts.join("\n").trim_end())),
    ])
}

/// Each forward after its author and date, from which its "tomorrow" counts.
fn forwarded(chat: &Chat, input: &Input) -> Clean {
    let with_words = input.forwards.iter().filter(|forward| !forward.text.is_empty());
    let mut last = String::new();
    let each = with_words.map(|forward| {
        let author =
            forward.forwarded_author.as_ref().map(|name| format!(" by {}", one_line(name, 64)));
        let written = chat.prefs().zone.local(forward.forwarded_from.unwrap_or(forward.sent_at));
        let heading = format!(
            "[written {}{}]\n",
            written.format("%a %Y-%m-%d %H:%M"),
            author.unwrap_or_default()
        );
        let is_new = std::mem::replace(&mut last, heading.clone()) != heading;
        format!("{}{}", if is_new { heading.as_str() } else { "" }, forward.text)
    });
    Clean::new(Vec::from_iter(each).join("\n"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// It is paid for at every call. docs/planner.md gives its count of tokens, of about four bytes each.
    #[test]
    fn the_fixed_prompt_stays_small() {
        let tool = |tool: llm::Tool| {
            let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": true});
            json!({"type": "function", "function": function})
        };
        let fixed = format!(
            "{INSTRUCTIONS}{}",
            json!(Vec::from_iter(tools::offered(true, false, true).into_iter().map(tool)))
        );
        // For a tokenizer to count.
        println!("{fixed}");
        assert!(fixed.len() <= 11_400, "{} bytes", fixed.len());
    }
}
