//! The real binaries, on the real clock and their own embedded Postgres.

mod proxies;
mod setup;
mod upgrade;

use std::{path::Path, process::Stdio, time::Duration};

use nix::sys::signal;
use serde_json::{Value, json};
use testkit::{
    eventually,
    notion::Notion,
    openai::{Gate, Kind, OpenAi, Reply},
    system_time,
    telegram::Telegram,
};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::{
    home::{Home, stop, worker},
    preferences::finds,
    world::{Text, fake_key, prompt},
};

#[tokio::test]
async fn the_whole_story_on_both_binaries() {
    let (telegram, model) = (Telegram::start(system_time()).await, OpenAi::start().await);
    let (notion, home) = (Notion::start(system_time()).await, Home::new());
    home.write_env(&format!(
        "\u{feff}export TELEGRAM_BOT_TOKEN=\"{}\"\r\nTELEGRAM_API_URL = {}\r\nOPENAI_API_KEY='{}'\r\nOPENAI_BASE_URL={}\r\n\
         NOTION_TOKEN={}\r\nNOTION_BASE_URL={}/v1/\r\nTG_MEMORY_POLL_SECONDS=1\r\nNOTION_REQUESTS_PER_MINUTE=100000\r\n\
         TG_FLOOD_LIMITS=no\r\n",
        telegram.token(),
        telegram.url(),
        model.key(),
        model.base_url(),
        notion.token(),
        notion.url(),
    ));
    model.respond(Kind::Plain, |_| Reply::text("Ann keeps bees."));
    model.respond(Kind::Planner, |request| {
        Reply::text(if prompt(request).contains("tone: pirate") { "Arr!" } else { "Noted." })
    });
    home.succeed(&["notion", "setup", &notion.link(&notion.add_page("Home"))], "")
        .await
        .has("Preference Profiles");
    home.succeed(&["chat"], "/addtask made in the terminal\n").await;
    model.script(Kind::Planner, Reply::call("add", json!({"kind": "task", "title": "a"})));
    model.script(Kind::Structured, Reply::json(json!({"facts": []})));
    home.succeed(&["doctor"], "")
        .await
        .has("the server took it back")
        .has("Telegram: @")
        .has("No owner yet")
        .lacks(&telegram.token());

    // The first owner comes by the printed link, and finds what they did in the terminal.
    let mut bot = home.bot(&["run", "--no-worker"]);
    let worker_process = home.command(&worker(), &[]).spawn().unwrap();
    let mut printed = BufReader::new(bot.stdout.take().unwrap()).lines();
    printed.next_line().await.unwrap().unwrap().has("owner");
    let link = printed.next_line().await.unwrap().unwrap();
    let ann = telegram.user(7, "Ann", "en");
    ann.say(&format!("/start {}", link.rsplit_once('=').unwrap().1));
    ann.next_event().await.has("Hello");
    ann.say("/list");
    ann.next_event().await.has("made in the terminal");

    let key = fake_key();
    model.script(Kind::Structured, finds("tone", "brief", 0.9));
    ann.say(&format!("I prefer brief answers. My key is {key}"));
    ann.next_event().await.has("I masked").has("Noted.");
    ann.press(ann.next_event().await.has("tone — brief").message_id, "Save");
    ann.next_event().await.has("Saved");

    let (preferences, profiles) =
        (notion.database("Preferences").unwrap(), notion.database("Preference Profiles").unwrap());
    let row =
        eventually("the push", async || preferences.find("ExternalId", "pref:7:global:tone")).await;
    row.set("ValueHuman", "pirate");
    eventually("the pull", async || {
        profiles
            .find("ExternalId", "profile:7")
            .filter(|row| row.get("Summary").to_string().contains("pirate"))
    })
    .await;

    // A turn in flight at a kill -9 is finished after the restart.
    let gate = Gate::new();
    model.script(Kind::Planner, Reply::call("add", json!({"kind": "task", "title": "buy rum"})));
    model.script(Kind::Planner, Reply::text("lost").held(&gate));
    ann.say("the rum is gone");
    gate.reached().await;
    bot.kill().await.unwrap();
    let bot = home.bot(&["run", "--no-worker"]);
    ann.next_event().await.has("Task 2 added: buy rum\n\nArr!");

    stop(worker_process, signal::SIGTERM).await;
    assert!(home.command(&worker(), &["--once"]).status().await.unwrap().success());
    ann.say("/context");
    ann.next_event().await.has("Ann keeps bees.");
    assert_eq!(notion.database("Tasks").unwrap().rows().len(), 2);
    model.all_text().lacks(&key);

    stop(bot, signal::SIGINT).await;
    assert_eq!(home.postmaster(), None, "the last one out stops Postgres");
    assert!(telegram.unread().is_empty());
}

#[tokio::test]
async fn with_no_settings_the_terminal_chat_works_and_remembers() {
    let home = Home::new();
    home.succeed(&[], "\u{feff}/tz Tokyo\r\nнапомни завтра в 7 купить хлеб\r\n#2\r\n#9\r\nremind me in 1 second to blink\n")
        .await
        .has("`setup`")
        .has("[#2 завтра, 19:00]")
        .has("Напомню: купить хлеб")
        .has("no button #9")
        .has("I'll remind you: blink");

    let mut chat = home.bot(&["chat"]);
    let mut lines = BufReader::new(chat.stdout.take().unwrap()).lines();
    chat.stdin.as_mut().unwrap().write_all(b"remind me in 1 second to wink\n").await.unwrap();
    while lines.next_line().await.unwrap().unwrap() != "⏰ wink" {}
    stop(chat, signal::SIGTERM).await;
    home.succeed(&["chat"], "#1\n/reminders\n").await.has("✅ wink").has("купить хлеб");
    home.succeed(&["chat", "--user", "55"], "/reminders\n").await.has("No reminders");
    let traces = home.succeed(&["traces", "--last", "2"], "").await;
    let traces = traces.has("button").has("command reminders").lacks("wink");
    // The log is in the same text.
    assert_eq!(traces.lines().filter(|line| line.starts_with('{')).count(), 2, "{traces}");
}

#[tokio::test]
async fn bad_settings_are_all_named_and_no_secret_is_shown() {
    let home = Home::new();
    home.write_env("TELEGRAM_BOT_TOKEN=hush-hush\nTG_TZ=Mosow\nTG_CHAT_MEMORY_LAST_N=many\n");
    for command in ["run", "doctor"] {
        let (succeeded, output) = home.run(&[command], "").await;
        assert!(!succeeded);
        output
            .has("TELEGRAM_BOT_TOKEN")
            .has("TG_TZ")
            .has("TG_CHAT_MEMORY_LAST_N")
            .lacks("hush-hush");
    }
}

#[tokio::test]
async fn understand_prints_each_request_with_its_rule_and_its_words() {
    let texts = ["buy milk and remind me at 6pm to cook", "cancel the dentist reminder", "zzz"];
    let lines = texts.map(|text| json!({"text": text, "now": "2027-01-13T10:00:00Z"}).to_string());
    let output = Home::new().succeed(&["understand"], &lines.join("\n")).await;
    let intents = |line| serde_json::from_str::<Value>(line).unwrap()["intents"].take();
    let intent = |verb, thing, sure, rule, words| json!({"verb": verb, "thing": thing, "sure": sure, "rule": rule, "words": words});
    assert_eq!(
        Vec::from_iter(output.lines().take(texts.len()).map(intents)),
        [
            json!([
                intent("add", "list", true, "shopping", "buy milk"),
                intent("add", "reminder", true, "reminder", "remind me at 6pm to cook")
            ]),
            json!([intent("remove", "reminder", true, "composed", "cancel the dentist reminder")]),
            json!([]),
        ]
    );
}

#[tokio::test]
async fn parse_and_sanitize_need_no_database() {
    let home = Home::new();
    let phrase = json!({"text": "every day at 2:30am remind me to look", "now": "2027-03-26T12:00:00+01:00", "tz": "Europe/Berlin"});
    let (succeeded, output) =
        home.run(&["parse"], &format!("\u{feff}{phrase}\r\n\r\nnonsense\n")).await;
    let lines: Vec<Value> =
        output.lines().take(2).map(|line| serde_json::from_str(line).unwrap()).collect();
    let occurrences =
        ["2027-03-27T02:30:00+01:00", "2027-03-28T03:30:00+02:00", "2027-03-29T02:30:00+02:00"];
    assert_eq!(
        lines[0],
        json!({"kind": "recurring", "occurrences": occurrences, "subject": "look"})
    );
    assert!(!succeeded && lines[1]["error"].as_str().unwrap().starts_with("line 3"));

    assert_eq!(
        home.succeed(&["sanitize"], &format!("a {}\r\nb", fake_key())).await,
        "a [REDACTED]\r\nb"
    );
    assert_eq!(std::fs::read_dir(home.0.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn parse_answers_each_line_before_the_next_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let home = Home::new();
    for encode in encodings {
        let mut parse = home.bot(&["parse"]);
        let mut input = parse.stdin.take().unwrap();
        let mut answers = BufReader::new(parse.stdout.take().unwrap()).lines();
        input.write_all(&encode("\u{feff}")).await.unwrap();
        for subject in ["купить хлеб", "полить цветы"] {
            let phrase = json!({"text": format!("напомни завтра в 19:00 {subject}")});
            input.write_all(&encode(&format!("{phrase}\r\n"))).await.unwrap();
            let answer = tokio::time::timeout(Duration::from_secs(60), answers.next_line()).await;
            answer.expect("an answer while the input is open").unwrap().unwrap().has(subject);
        }
        drop(input);
        assert!(parse.wait().await.unwrap().success());
    }
}

#[tokio::test]
async fn a_signal_stops_the_chat_while_the_model_hangs_and_the_turn_is_resumed() {
    let (model, home) = (OpenAi::start().await, Home::new());
    home.write_env(&format!(
        "OPENAI_API_KEY={}\nOPENAI_BASE_URL={}\nTG_AI_DEADLINE_SECONDS=600\nNOTION_TASKS_DB_ID={}\n",
        model.key(),
        model.base_url(),
        "a1".repeat(16),
    ));
    // Under nohup the chat would inherit "ignore SIGHUP", and rightly obey. A handler is not inherited.
    let _hangups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup()).unwrap();
    for (with, input) in [(signal::SIGINT, "hello\n"), (signal::SIGHUP, "")] {
        let gate = Gate::new();
        model.script(Kind::Planner, Reply::text("never").held(&gate));
        let mut chat = home.bot(&["chat"]);
        chat.stdin.as_mut().unwrap().write_all(input.as_bytes()).await.unwrap();
        gate.reached().await;
        stop(chat, with).await;
        assert_eq!(home.postmaster(), None);
    }
    let warning = "nothing syncs until NOTION_TOKEN";
    model.script(Kind::Planner, Reply::text("At last."));
    home.succeed(&["chat"], "").await.has("At last.").has(warning);
    let worker = home.command(&worker(), &["--once"]).output().await.unwrap();
    String::from_utf8(worker.stderr).unwrap().has(warning);
}

#[tokio::test]
async fn a_reader_that_leaves_early_is_no_error() {
    let home = Home::new();
    for name in ["doctor", "parse", "sanitize", "chat"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = home.command(Path::new(env!("CARGO_BIN_EXE_todo_bot")), &[name]);
        let mut child = command.stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"{\"text\": \"hi\"}\n").await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{name}: {output:?}");
    }
    assert_eq!(home.postmaster(), None);
}
