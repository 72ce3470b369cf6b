//! Fetches a batch of updates and reads each on its own. Were the batch read whole, one unreadable
//! update would fail every poll, and nothing could be confirmed again.

use serde::Deserialize;
use serde_json::{json, value::RawValue};

use super::{Error, Telegram, api::Answer, update::Update};

pub(super) const ALLOWED_UPDATES: [&str; 4] =
    ["message", "edited_message", "callback_query", "my_chat_member"];
/// As in `\ud83d`.
const ESCAPE_BYTES: usize = 6;

pub(super) struct Batch {
    pub(super) updates: Vec<Update>,
    /// Confirms the whole batch, unreadable updates too.
    pub(super) next_offset: Option<i64>,
}

#[derive(Deserialize)]
struct Numbered {
    update_id: i64,
}

impl Batch {
    pub(super) async fn fetch(
        telegram: &Telegram,
        offset: Option<i64>,
        timeout: u32,
    ) -> Result<Self, Error> {
        let request =
            json!({"offset": offset, "timeout": timeout, "allowed_updates": ALLOWED_UPDATES});
        let answer = telegram.call_raw("getUpdates", request).await?;
        Self::read(answer, telegram.settings.proxy.as_ref())
    }

    /// The one update in a webhook's request, unless it is unreadable.
    pub(super) fn read_posted(body: &[u8]) -> Option<Update> {
        read_update(&without_lone_surrogates(String::from_utf8_lossy(body).into_owned()))
    }

    fn read(answer: Answer, proxy: Option<&net::Proxy>) -> Result<Self, Error> {
        let answer = Answer { body: without_lone_surrogates(answer.body), ..answer };
        let batch: Vec<&RawValue> = answer.open(proxy)?;
        let numbered = batch.iter().filter_map(|raw| serde_json::from_str(raw.get()).ok());
        Ok(Self {
            updates: batch.iter().filter_map(|raw| read_update(raw.get())).collect(),
            next_offset: numbered.map(|Numbered { update_id }| update_id.saturating_add(1)).max(),
        })
    }
}

fn read_update(json: &str) -> Option<Update> {
    serde_json::from_str(json).inspect_err(|_| tracing::warn!("skipping an unreadable update")).ok()
}

/// Half an emoji becomes U+FFFD, so that the rest of its message is still answered.
fn without_lone_surrogates(json: String) -> String {
    let unit_at = |at: usize| {
        u16::from_str_radix(json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?, 16).ok()
    };
    let (mut mended, mut copied, mut read) = (String::new(), 0, 0);
    for (at, _) in json.match_indices('\\') {
        if at < read {
            continue;
        }
        read = match (unit_at(at), unit_at(at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at + 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                mended.extend([&json[copied..at], "\u{fffd}"]);
                copied = at + ESCAPE_BYTES;
                copied
            }
            // What is escaped may be a backslash.
            _ => at + 2,
        };
    }
    if copied == 0 { json } else { mended + &json[copied..] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &[u8]) -> Result<Batch, Error> {
        Batch::read(Answer { status: 200, body: String::from_utf8_lossy(body).into_owned() }, None)
    }

    fn update(id: i64, text: &str) -> String {
        format!(
            r#"{{"update_id":{id},"message":{{"message_id":1,"date":1,"chat":{{"id":7}},"text":{text}}}}}"#
        )
    }

    #[test]
    fn a_poisonous_update_costs_no_other_and_is_confirmed() {
        let updates = [
            update(1, r#""cut \ud83d""#),
            update(2, r#""\ude00\ud83d\ud83d\ude00 \\ud83d""#),
            update(3, &("[".repeat(500) + &"]".repeat(500))),
            update(4, r#""bad § byte""#),
            "null".to_owned(),
            update(5, "1e999"),
        ];
        let mut body = format!(r#"{{"ok":true,"result":[{}]}}"#, updates.join(",")).into_bytes();
        body.retain(|byte| *byte != "§".as_bytes()[0]);
        let batch = read(&body).unwrap();
        let texts: Vec<_> =
            batch.updates.into_iter().map(|update| update.message.unwrap().text).collect();
        assert_eq!(texts, ["cut \u{fffd}", "\u{fffd}\u{fffd}😀 \\ud83d", "bad \u{fffd} byte"]);
        assert_eq!(batch.next_offset, Some(6));
    }

    fn sample_updates() -> [serde_json::Value; 4] {
        let (chat, from) =
            (json!({"id": 7, "type": "private"}), json!({"id": 7, "first_name": "Аня"}));
        let message = json!({"message_id": 1, "date": 1_800_000_000, "chat": chat, "from": from, "text": "hi 😀 §"});
        [
            json!({"update_id": 1, "message": message}),
            json!({"update_id": 2, "edited_message": {
                "message_id": 2, "date": 1_800_000_000, "chat": chat, "caption": "look", "media_group_id": "9",
                "caption_entities": [{"url": "https://example.com/§"}], "forward_origin": {"date": 1_700_000_000},
                "document": {"file_id": "abc", "file_name": "a.txt", "file_size": 3}, "reply_to_message": message,
            }}),
            json!({"update_id": 3, "callback_query": {"id": "5", "from": from, "message": message, "data": "\"keep\""}}),
            json!({"update_id": 4, "my_chat_member": {
                "chat": {"id": -1, "type": "group", "title": "Home"}, "from": from, "new_chat_member": {"status": "member"},
            }}),
        ]
    }

    #[test]
    fn fuzz_a_posted_update_can_be_stored_and_holds_no_key() {
        use chrono::Datelike;

        fuzzer::Fuzzer::json(sample_updates()).run_bytes(|body| {
            let Some(mut event) = Batch::read_posted(body).and_then(|update| update.event()) else {
                return false;
            };
            assert!(!fuzzer::has_nul(&json!(event)), "{event:?}");
            if let crate::Event::Message(message) | crate::Event::Edit(message) = &mut event {
                let mut times = message.forwarded_from.into_iter().chain([message.sent_at]);
                assert!(times.all(|time| (1..=9999).contains(&time.year())), "{message:?}");
                // Telegram's id of a file is kept as it is.
                message.media.iter_mut().for_each(|media| media.file_id.clear());
            }
            assert!(!json!(event).to_string().contains(fuzzer::SECRET), "{event:?}");
            true
        });
    }

    #[test]
    fn fuzz_a_batch_confirms_every_update_that_it_gives() {
        let samples = [
            json!({"ok": true, "result": sample_updates()}),
            json!({"ok": false, "description": "Too Many Requests §", "parameters": {"retry_after": 5}}),
        ];
        fuzzer::Fuzzer::json(samples).run_bytes(|body| match read(body) {
            Ok(Batch { updates, next_offset }) => {
                assert!(
                    updates.iter().all(|one| Some(one.update_id.saturating_add(1)) <= next_offset)
                );
                !updates.is_empty()
            }
            Err(error) => {
                assert!(!error.to_string().contains(fuzzer::SECRET), "{error}");
                false
            }
        });
    }

    #[test]
    fn fuzz_mending_surrogates_leaves_good_json_alone() {
        fuzzer::Fuzzer::text([r#""a\ud83d\ude00 \\ud83d я\n""#, r#""\ude00\ud83d\u0041""#]).run(
            |json| {
                let mended = without_lone_surrogates(json.to_owned());
                if serde_json::from_str::<String>(json).is_ok() {
                    assert_eq!(mended, json);
                }
                serde_json::from_str::<String>(&mended).is_ok()
            },
        );
    }

    #[test]
    fn what_postgres_would_refuse_never_reaches_it() {
        let event = |date: i64| {
            let message = json!({"message_id": 1, "date": date, "chat": {"id": 7}, "voice": {"file_id": "a\0b"}});
            Batch::read_posted(json!({"update_id": 1, "message": message}).to_string().as_bytes())?
                .event()
        };
        assert!(!fuzzer::has_nul(&json!(event(0).unwrap())));
        assert!(event(-8_000_000_000_000).is_none());
    }
}
