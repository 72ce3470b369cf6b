//! An installation of an earlier release is stopped in the middle of its work, and this build takes over.

use std::path::PathBuf;

use nix::sys::signal::Signal;
use testkit::{
    eventually,
    notion::Notion,
    system_time,
    telegram::{Sent, Telegram, User},
};

use crate::{
    family::code,
    home::{Home, stop},
    world::Text,
};

async fn ask(person: &User, text: &str) -> Sent {
    person.say(text);
    person.next_event().await
}

async fn tap(person: &User, message: &Sent, button: usize) -> Sent {
    person.press(message.message_id, &message.buttons[button].label);
    person.next_event().await
}

#[tokio::test]
#[ignore = "needs RELEASED, the path of an earlier release's todo_bot"]
async fn all_that_was_pending_goes_on() {
    let released = PathBuf::from(std::env::var_os("RELEASED").expect("RELEASED is not set"));
    let (telegram, notion) =
        (Telegram::start(system_time()).await, Notion::start(system_time()).await);
    let (home, tasks) = (Home::new(), notion.add_tasks_database());
    home.write_env(&format!(
        "TELEGRAM_BOT_TOKEN={}\nTELEGRAM_API_URL={}\nTG_ADMIN_CHAT_IDS=7\nTG_ALLOWED_USER_IDS=8\nTG_FLOOD_LIMITS=off\n\
         NOTION_TOKEN={}\nNOTION_BASE_URL={}\nNOTION_TASKS_DB_ID={}\nTG_MEMORY_POLL_SECONDS=1\nNOTION_REQUESTS_PER_MINUTE=100000\n",
        telegram.token(),
        telegram.url(),
        notion.token(),
        notion.url(),
        tasks.id(),
    ));
    let (ann, tom) = (telegram.user(7, "Ann", "en"), telegram.user(8, "Tom", "en"));
    let old = home.command(&released, &["run"]).spawn().unwrap();
    ask(&ann, "/tz London").await;
    let invitation = ask(&ann, "/family").await;
    tap(&tom, &ask(&tom, &format!("/start {}", code(&invitation))).await, 0).await;
    tap(&ann, &ann.next_event().await, 0).await.has("one family");
    tom.next_event().await;
    ask(&ann, "/addtask paint the shed").await;
    let synced = eventually("the first row", async || tasks.rows().pop()).await;

    notion.go_down();
    ask(&ann, "/addtask mend the gate").await;
    ask(&ann, "/remember the spare key is under the mat").await;
    let list = ask(&ann, "buy milk and bread").await;
    tom.next_event().await.has("milk");
    let mistake = ask(&ann, "remind me in 3 days to sell the car").await;
    ask(&ann, "remind me in 40 seconds to feed the cat").await;
    let by_button = ask(&ann, "remind me tomorrow at 7 to bake").await.has("Morning or evening");
    ask(&tom, "remind me to call mum").await.has("When");
    stop(old, Signal::SIGTERM).await;
    assert_eq!(tasks.rows().len(), 1);

    // One message comes while nothing runs.
    tom.say("tomorrow at 5pm");
    notion.heal();
    let new = home.bot(&["run"]);
    tom.next_event().await.has("call mum").has("17:00");
    tap(&ann, &by_button, 1).await.has("bake").has("19:00");
    tap(&ann, &mistake, 0).await;
    ask(&ann, "/reminders").await.has("feed the cat").has("bake").lacks("sell the car");
    ask(&ann, "where is the spare key?").await.has("under the mat");
    tap(&ann, &list, 0).await.has("✅ milk");
    ann.next_event().await.has("feed the cat");

    synced.set("Name", "paint the barn");
    eventually("the queued row", async || (tasks.rows().len() == 2).then_some(())).await;
    eventually("the edit in Notion", async || {
        Some(ask(&ann, "/list").await).filter(|list| list.text.contains("paint the barn"))
    })
    .await
    .has("mend the gate");
    stop(new, Signal::SIGTERM).await;
    assert_eq!(tasks.rows().len(), 2);
    assert!(ann.take_events().is_empty());
}
