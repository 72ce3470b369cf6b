//! Serves the Telegram stand-in with one update of each kind, to try it with any Bot API client.
//!
//! Prints the URL and the token, a line each. Until Ctrl-C, Ann (chat 7) then presses the first
//! button of each new message. Bob (8) has blocked the bot, and Eve (9) never started it.

use chrono::{TimeDelta, Utc};
use serde_json::json;
use testkit::{
    system_time,
    telegram::{Fault, Telegram, User},
};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let telegram = Telegram::start(system_time()).await;
    let ann = telegram.user(7, "Ann", "en");
    let start = ann.say("/start");
    let reply = ann.reply(start, "remind me at 9");
    ann.edit(reply, "remind me at 10");
    ann.forward("The meeting is tomorrow", Utc::now() - TimeDelta::days(1));
    ann.album(&[Some("Timetable"), None]);
    ann.document("notes.txt", None);
    ann.sticker();
    ann.voice(b"OggS");
    telegram.user(8, "Bob", "ru").block();
    telegram.user(9, "Eve", "en");
    telegram.push_update(json!({"future_kind": {}}));
    telegram.add_file("huge", b"", 21 << 20);
    telegram.set_webhook();
    for fault in [Fault::RetryAfter(7), Fault::BadGateway, Fault::Drop] {
        telegram.fail("sendChatAction", fault);
    }

    println!("{}\n{}", telegram.url(), telegram.token());
    let mut tick = tokio::time::interval(std::time::Duration::from_millis(50));
    let stop = tokio::signal::ctrl_c();
    tokio::pin!(stop);
    loop {
        tokio::select! {
            stopped = &mut stop => return stopped,
            _ = tick.tick() => press_first_buttons(&ann),
        }
    }
}

fn press_first_buttons(user: &User) {
    for sent in user.take_events().iter().filter(|sent| !sent.edited) {
        if let Some(button) = sent.buttons.iter().find(|button| !button.data.is_empty()) {
            user.press_data(sent.message_id, &button.data);
        }
    }
}
