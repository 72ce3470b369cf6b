//! The real binary, listening.

use std::process::Stdio;

use nix::{sys::signal, unistd::Pid};
use testkit::{system_time, telegram::Telegram};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use super::SERVICE_TOKEN;
use crate::world::Text;

#[tokio::test]
async fn what_serve_stored_run_gives_back() {
    let (folder, telegram) = (tempfile::tempdir().unwrap(), Telegram::start(system_time()).await);
    let mut answers = Vec::new();
    for (command, token) in [("serve", String::new()), ("run", telegram.token())] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_todo_bot"))
            .arg(command)
            .current_dir(&folder)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"))
            .envs([
                ("TG_DATA_DIR", "data"),
                ("TG_HTTP_ADDR", "127.0.0.1:0"),
                ("TG_API_TOKEN", SERVICE_TOKEN),
            ])
            .envs([("TELEGRAM_BOT_TOKEN", token.as_str()), ("TELEGRAM_API_URL", telegram.url())])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let facts = loop {
            if let Some((_, url)) =
                log.next_line().await.unwrap().unwrap().split_once("listening on ")
            {
                break format!("{url}/api/memory/facts");
            }
        };
        let request = match command {
            "serve" => testkit::http_client()
                .post(facts)
                .body(r#"{"user_id": "u", "text": "I keep bees"}"#),
            _ => testkit::http_client().get(facts + "?user_id=u"),
        };
        answers
            .push(request.bearer_auth(SERVICE_TOKEN).send().await.unwrap().text().await.unwrap());
        signal::kill(Pid::from_raw(child.id().unwrap().try_into().unwrap()), signal::SIGTERM)
            .unwrap();
        assert!(child.wait().await.unwrap().success());
    }
    answers.pop().unwrap().has("I keep bees");
}
