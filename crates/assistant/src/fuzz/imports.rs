//! The readers of `archive`, which has no test binary of its own.

use std::sync::Arc;

use archive::{Error, Survey};
use fuzzer::{Fuzzer, SECRET};
use serde_json::json;
use tempfile::NamedTempFile;

/// How many messages the file has, if it is sound.
fn survey(file: &NamedTempFile, bytes: &[u8]) -> Option<u64> {
    std::fs::write(file, bytes).unwrap();
    match Survey::of(file.path(), "2027-01-13T07:20:00Z".parse().ok(), Arc::new(|_| ())) {
        Ok(survey) => {
            assert!(survey.expired <= survey.messages);
            Some(survey.messages)
        }
        Err(error) => {
            let said = error.to_string();
            assert!(
                matches!(error, Error::Damaged { .. } | Error::UnknownFormat | Error::Newer(_)),
                "{said}"
            );
            assert!(!said.contains(SECRET) && said.chars().count() < 400, "{said}");
            None
        }
    }
}

#[test]
fn telegram_s_export_reads_the_same_in_any_encoding_and_with_old_escapes() {
    let chat = json!({"id": 7, "type": "personal_chat", "messages": [
        {"id": 1, "type": "message", "date": "2026-01-13T10:20:00", "from": "Аня", "from_id": "user7", "text": "a\u{1b} C:\\x §"},
        {"id": 2, "type": "message", "date_unixtime": "1800000000", "forwarded_from": null,
         "text": ["see ", {"text": "this", "href": "https://a.b"}]},
        {"id": 3, "type": "service"},
    ]});
    let account = json!({"personal_information": {"user_id": 8}, "chats": {"list": [chat]}});
    let file = NamedTempFile::new().unwrap();
    Fuzzer::json([chat, account]).slow(2).run(|text| {
        let messages = survey(&file, text.as_bytes());
        if serde_json::from_str::<serde_json::Value>(text).is_ok() {
            // An escaped backslash must not be taken for the start of an escape.
            let old: Vec<_> = text.split("\\\\").map(|part| part.replace("\\u00", "\\x")).collect();
            let marked = format!("\u{feff}{}", old.join("\\\\"));
            let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(survey(&file, &utf16), messages);
        }
        messages.is_some_and(|count| count > 0)
    });
}

#[test]
fn our_export_is_counted_or_refused_cleanly() {
    let at = "2027-01-13T07:00:00Z";
    let series = json!({"series": {
        "zone": "UTC", "rule": {"kind": "daily", "every": 1}, "times": ["09:00:00"], "start": "2027-01-14T09:00:00", "end": "never",
    }});
    let mut export = json!({
        "format": "todo_bot export", "version": 1, "exported_at": at, "person": {"known_since": at},
        "history": [{
            "place": "chat", "id": 1, "role": "user", "speaker": null, "text": "hi §", "created_at": at, "forwarded": false,
            "searchable": true, "kept": false, "batched": false, "external_id": null, "id_hash": "\\x00ff",
        }],
        "preferences": [{
            "place": "chat", "id": 1, "scope": "global", "pref_key": "tea", "category": "other", "value_human": "green",
            "value_json": {"a": 1}, "active": true, "source": "notion", "updated_at": at,
        }],
        "events": [{
            "place": "family", "id": 1, "title": "Gym", "schedules": [series], "minutes": 60, "over_at": null, "updated_at": at,
        }],
    });
    for section in "summaries day_notes notes entities aliases facts items reminders occurrences shopping actions".split(' ') {
        export[section] = json!([]);
    }
    let file = NamedTempFile::new().unwrap();
    Fuzzer::json([export]).slow(2).run_bytes(|bytes| survey(&file, bytes).is_some());
}
