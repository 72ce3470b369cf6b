//! The worker's work is tested with the bot's, in `todo_bot`'s conversations, which start this binary.

use std::process::Command;

#[test]
fn a_bad_setting_stops_the_worker_by_name() {
    let mut worker = Command::new(env!("CARGO_BIN_EXE_reminders_worker"));
    let output =
        worker.arg("--once").env_clear().env("TG_CHAT_SUMMARY_BATCH", "few").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("TG_CHAT_SUMMARY_BATCH"));
}
