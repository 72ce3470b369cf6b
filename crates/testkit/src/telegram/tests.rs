use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Fault, Telegram, User, flood::Flood, state::merged};
use crate::eventually;

struct Rig {
    telegram: Telegram,
    ann: User,
    clock: Arc<Mutex<DateTime<Utc>>>,
    client: reqwest::Client,
}

impl Rig {
    async fn new() -> Self {
        let clock = Arc::new(Mutex::new(DateTime::from_timestamp(1_800_000_000, 0).unwrap()));
        let time = clock.clone();
        let telegram = Telegram::start(Arc::new(move || *time.lock().unwrap())).await;
        let client = crate::http_client();
        Self { ann: telegram.user(7, "Ann", "en"), telegram, clock, client }
    }

    fn advance(&self, by: TimeDelta) {
        *self.clock.lock().unwrap() += by;
    }

    /// The result of a call in Ann's chat, or the description of its error.
    async fn call(&self, method: &str, params: Value) -> Result<Value, String> {
        let url = format!("{}/bot{}/{method}", self.telegram.url(), self.telegram.token());
        let request = self.client.post(url).json(&merged(json!({"chat_id": 7}), params));
        let response = request.send().await.map_err(|_| "no answer")?;
        let status = response.status().as_u16();
        let body: Value = response.json().await.map_err(|_| "no answer")?;
        if body["ok"] == true {
            return Ok(body["result"].clone());
        }
        assert_eq!(body["error_code"], status);
        Err(body["description"].as_str().unwrap().to_owned())
    }

    async fn send(&self, params: Value) -> Result<Value, String> {
        self.call("SendMessage", params).await
    }

    async fn poll(&self, params: Value) -> Vec<Value> {
        serde_json::from_value(self.call("GetUpdates", params).await.unwrap()).unwrap()
    }

    async fn called(&self, method: &str, times: usize) {
        eventually(method, async || (self.telegram.requests(method).len() == times).then_some(()))
            .await;
    }
}

#[track_caller]
fn assert_refused(answer: Result<Value, String>, reason: &str) {
    let description = answer.unwrap_err();
    assert!(description.contains(reason), "{description:?} lacks {reason:?}");
}

fn button(data: &str) -> Value {
    json!({"inline_keyboard": [[{"text": "Done", "callback_data": data}]]})
}

#[tokio::test]
async fn updates_replay_until_an_offset_in_range_confirms_them() {
    let rig = Rig::new().await;
    rig.ann.say("one");
    rig.ann.say("two");
    let batch = rig.poll(json!({})).await;
    let second = batch[1]["update_id"].as_i64().unwrap();
    assert_eq!(rig.poll(json!({"limit": 1})).await, batch[..1]);
    assert_eq!(rig.poll(json!({"offset": second})).await, batch[1..]);

    rig.telegram.reset_update_ids(100);
    rig.ann.say("three");
    rig.ann.say("four");
    assert_eq!(rig.poll(json!({"offset": second + 1})).await[0]["update_id"], 100);
    assert_eq!(rig.poll(json!({"offset": -1})).await[0]["message"]["text"], "four");
    assert_eq!(rig.telegram.unconfirmed(), 1);
}

#[tokio::test]
async fn a_second_poller_displaces_the_first_and_wakes_on_a_message() {
    let rig = Rig::new().await;
    let newer = async {
        rig.called("getUpdates", 1).await;
        rig.poll(json!({"timeout": 50})).await
    };
    let older = async {
        assert_refused(rig.call("getUpdates", json!({"timeout": 50})).await, "terminated by other");
        rig.ann.say("hello");
    };
    assert_eq!(tokio::join!(newer, older).0[0]["message"]["text"], "hello");
}

#[tokio::test]
async fn a_webhook_blocks_polling_until_deleted() {
    let rig = Rig::new().await;
    rig.ann.say("hello");
    rig.telegram.set_webhook();
    assert_refused(rig.call("getUpdates", json!({})).await, "webhook is active");
    rig.call("deleteWebhook", json!({})).await.unwrap();
    assert_eq!(rig.poll(json!({})).await.len(), 1);
}

#[tokio::test]
async fn allowed_kinds_are_remembered_and_raw_updates_pass_them() {
    let rig = Rig::new().await;
    rig.poll(json!({"allowed_updates": ["message"]})).await;
    rig.poll(json!({})).await;
    rig.ann.edit(rig.ann.say("helo"), "hello");
    assert_eq!(rig.telegram.unconfirmed(), 1);
    rig.telegram.push_update(json!({"future_kind": {}}));
    assert_eq!(rig.telegram.unconfirmed(), 2);
}

#[tokio::test]
async fn presses_expire_long_before_messages() {
    let rig = Rig::new().await;
    rig.ann.press_data(rig.ann.say("hello"), "x");
    rig.advance(TimeDelta::seconds(150));
    let press = &rig.poll(json!({})).await[1]["callback_query"];
    let late = rig.call("answerCallbackQuery", json!({"callback_query_id": press["id"]})).await;
    assert_refused(late, "query is too old");
    rig.advance(TimeDelta::seconds(1));
    assert_eq!(rig.poll(json!({})).await.len(), 1);
    rig.advance(TimeDelta::hours(24));
    assert!(rig.poll(json!({})).await.is_empty());
}

#[tokio::test]
async fn the_bot_writes_only_to_those_who_let_it() {
    let rig = Rig::new().await;
    assert_refused(rig.send(json!({"chat_id": 8, "text": "hi"})).await, "chat not found");
    assert_refused(rig.send(json!({"text": "hi"})).await, "can't initiate conversation");
    rig.ann.say("/start");
    rig.ann.block();
    assert_refused(rig.send(json!({"text": "hi"})).await, "blocked by the user");
    rig.ann.unblock();
    assert_eq!(rig.send(json!({"text": "hi"})).await.unwrap()["message_id"], 2);
    assert_eq!(rig.telegram.unread().len(), 1);
}

#[tokio::test]
async fn html_becomes_text_and_utf16_entities() {
    let rig = Rig::new().await;
    rig.ann.say("/start");
    let text = " 😀\r\n<B>a &lt;<i>&#1103;</i></b>\t& <a href='https://example.com'>&nbsp;</a>\n";
    rig.send(json!({"text": text, "parse_mode": "HTML"})).await.unwrap();
    let sent = rig.ann.next_event().await;
    assert_eq!(sent.text, "😀\na <я & &nbsp;");
    let expected = [
        json!({"type": "bold", "offset": 3, "length": 4}),
        json!({"type": "italic", "offset": 6, "length": 1}),
        json!({"type": "text_link", "offset": 10, "length": 6, "url": "https://example.com/"}),
    ];
    assert_eq!(sent.entities, expected);
}

#[tokio::test]
async fn malformed_messages_are_refused() {
    let rig = Rig::new().await;
    rig.ann.say("/start");
    let html = |text: &str| json!({"text": text, "parse_mode": "HTML"});
    let bold = |offset: u8, length: u8| json!({"text": "a😀", "entities": [{"type": "bold", "offset": offset, "length": length}]});
    for (params, reason) in [
        (html("я<br>"), "Unsupported start tag \"br\" at byte offset 2"),
        (html("1 < 2"), "Unsupported start tag \"\" at byte offset 2"),
        (html("<b>a"), "Can't find end tag corresponding to start tag \"b\""),
        (html("a</b>"), "Unexpected end tag at byte offset 1"),
        (html("<b><i>a</b>"), "at byte offset 7, expected \"</i>\", found \"</b>\""),
        (html("<a href=\"x"), "Unclosed start tag"),
        (html(""), "message text is empty"),
        (html("<b> </b>"), "text must be non-empty"),
        (html(&"я".repeat(4097)), "message is too long"),
        (html(&"<b>a</b>".repeat(4097)), "text is too long"),
        (bold(1, 3), "ends after the end"),
        (bold(2, 1), "begins in a middle"),
        (bold(0, 2), "ends in a middle"),
        (json!({"text": "a", "reply_markup": button(&"я".repeat(33))}), "BUTTON_DATA_INVALID"),
        (json!({"text": "a", "reply_parameters": {"message_id": 9}}), "replied not found"),
    ] {
        assert_refused(rig.send(params).await, reason);
    }
    assert_eq!(rig.ann.take_events(), []);
    rig.send(bold(1, 2)).await.unwrap();
    rig.send(html(&format!("<b>{}</b>", "😀".repeat(4096)))).await.unwrap();
}

#[tokio::test]
async fn an_edit_must_change_something_and_drops_unrepeated_buttons() {
    let rig = Rig::new().await;
    rig.ann.say("/start");
    let message = json!({"message_id": 2, "text": "Milk", "reply_markup": button("done")});
    rig.send(message.clone()).await.unwrap();
    assert_refused(rig.call("editMessageText", message).await, "message is not modified");
    let edit = |id| rig.call("editMessageText", json!({"message_id": id, "text": "Milk"}));
    assert_refused(edit(1).await, "message can't be edited");
    assert_refused(edit(3).await, "message to edit not found");
    edit(2).await.unwrap();
    let events = rig.ann.take_events();
    let seen: Vec<_> = events.iter().map(|sent| (sent.edited, sent.buttons.len())).collect();
    assert_eq!(seen, [(false, 1), (true, 0)]);
}

#[tokio::test]
async fn files_download_by_an_encoded_path_up_to_the_size_limit() {
    let rig = Rig::new().await;
    rig.ann.voice(b"OggS");
    let file = rig.call("getFile", json!({"file_id": "voice-7-1"})).await.unwrap();
    let path = file["file_path"].as_str().unwrap().replace('/', "%2F");
    let url = format!("{}/file/bot{}/{path}", rig.telegram.url(), rig.telegram.token());
    assert_eq!(rig.client.get(url).send().await.unwrap().text().await.unwrap(), "OggS");
    rig.telegram.add_file("huge", b"", (20 << 20) + 1);
    assert_refused(rig.call("getFile", json!({"file_id": "huge"})).await, "file is too big");
}

#[tokio::test]
async fn faults_strike_in_order_and_only_some_deliver() {
    let rig = Rig::new().await;
    rig.ann.say("/start");
    for fault in [Fault::RetryAfter(7), Fault::Drop, Fault::DeliverThenDrop, Fault::Hang] {
        rig.telegram.fail("sendMessage", fault);
    }
    assert_refused(rig.send(json!({"text": "refused"})).await, "retry after 7");
    assert_refused(rig.send(json!({"text": "lost"})).await, "no answer");
    assert_refused(rig.send(json!({"text": "unacknowledged"})).await, "no answer");
    let heal = async {
        rig.called("sendMessage", 4).await;
        assert_eq!(rig.ann.next_event().await.text, "unacknowledged");
        assert_eq!(rig.ann.take_events(), []);
        rig.telegram.heal();
    };
    tokio::join!(rig.send(json!({"text": "held"})), heal).0.unwrap();
    assert_eq!(rig.ann.next_event().await.text, "held");
}

#[tokio::test]
async fn a_waiting_poll_carries_nothing_past_a_fault() {
    let rig = Rig::new().await;
    let outage = async {
        rig.called("getUpdates", 1).await;
        rig.telegram.fail_always("getUpdates", Fault::Drop);
        rig.ann.say("hello");
    };
    assert!(tokio::join!(rig.poll(json!({"timeout": 50})), outage).0.is_empty());
    assert_refused(rig.call("getUpdates", json!({})).await, "no answer");
}

#[test]
fn flood_limits_hold_for_each_chat_and_overall() {
    let mut flood = Flood::default();
    let start = Instant::now();
    let mut admitted = |chats: &[i64], millis| {
        let now = start + Duration::from_millis(millis);
        chats.iter().filter(|&&chat| flood.admit(chat, now).is_ok()).count()
    };
    assert_eq!(admitted(&[1; 5], 0), 3);
    assert_eq!(admitted(&Vec::from_iter(1..=40), 999), 27);
    assert_eq!(admitted(&[1; 5], 1000), 1);
    assert_eq!(flood.refusals(), 19);
}
