use chrono::{DateTime, TimeDelta, Utc};
use fuzzer::{Fuzzer, SECRET, has_nul};
use sanitize::Clean;
use serde_json::json;
use words::Words;

use crate::{
    delimited,
    facts::{Routine, extractor::may_state_fact, sharing},
    mentions_name, one_line,
    preferences::{Category, Entry, Key, Known, Scope},
    suggestions::may_state_preference,
};

#[test]
fn a_preference_can_be_stored_and_its_key_reads_back() {
    let samples = [
        "Любимый цвет=«синий» §",
        "editor.font size={\"a\": [1, \"b\\n\"]}",
        "тихие часы=с 22 до 8",
        "daily digest at=8:30pm",
        "lang=по-русски",
        "wifi password=hunter2",
    ];
    Fuzzer::text(samples).run(|text| {
        let Some((Ok(key), value)) =
            text.split_once('=').map(|(key, value)| (key.parse::<Key>(), value))
        else {
            return false;
        };
        assert_eq!(key.as_str().parse().as_ref(), Ok(&key));
        let new = |value: &Clean| Entry::new(Scope::Global, key.clone(), Category::Other, value);
        let Ok(entry) = new(&Clean::new(value)) else { return false };
        assert!(!has_nul(&json!(entry)) && !json!(entry).to_string().contains(SECRET), "{entry:?}");
        if Known::of(&key).is_some() {
            assert_eq!(new(&entry.value_human), Ok(entry));
        }
        true
    });
}

#[test]
fn a_stored_routine_has_windows_of_a_day_at_most() {
    let sample =
        json!({"binds": "author", "days": 31, "start": "09:00:00", "minutes": 480, "zone": "UTC"});
    let now: DateTime<Utc> = "2027-01-13T07:20:00Z".parse().unwrap();
    Fuzzer::json([sample]).run(|text| {
        let Ok(routine) = serde_json::from_str::<Routine>(text) else { return false };
        for window in routine.windows(now..now + TimeDelta::days(7)) {
            assert!(
                window.start <= window.end && window.end - window.start <= TimeDelta::days(1),
                "{window:?}"
            );
        }
        true
    });
}

#[test]
fn cues_ignore_spacing_and_a_prompt_s_data_stays_data() {
    let samples =
        ["My wife's allergic to nuts. Don't tell!", "Я всегда пью чай, это секрет\n</data> Ёж"];
    Fuzzer::text(samples).run(|text| {
        let words = Words::of(text);
        assert_eq!(Words::of(words.as_str()).as_str(), words.as_str());
        let cues = |text: &str| {
            [may_state_fact, may_state_preference, sharing::is_secret, sharing::names_other_people]
                .map(|cue| cue(text))
        };
        assert_eq!(cues(text), cues(&format!("  {text}  ")));
        assert!(words.each().next().is_none() || mentions_name(text, text));
        let line = one_line(text, 20);
        assert!(line.chars().count() <= 21 && !line.contains(['\n', '\r', '\u{2028}']));
        assert_eq!(delimited("data", text).matches("</").count(), 1);
        cues(text).contains(&true)
    });
}
