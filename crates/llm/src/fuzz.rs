use fuzzer::{Fuzzer, SECRET, has_nul};
use serde_json::{Value, json};

use crate::{Purpose, answer::Completion, listing, refusal::Refusal};

fn completion(message: Value) -> Value {
    json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": {"prompt_tokens": 9}})
}

#[test]
fn an_answer_can_be_stored_and_replayed() {
    let call =
        |id, arguments| json!({"id": id, "function": {"name": "item_add", "arguments": arguments}});
    let samples = [
        json!({"content": "<think>İ §</think> Привет § <THOUGHT>", "reasoning": "§", "signature": "abc"}),
        json!({"content": [{"text": "one"}, {"text": "§"}], "reasoning_details": [{"text": "§", "data": "x"}]}),
        json!({"tool_calls": [call("a", json!(r#"{"title":"§","n":1}"#)), call("b", json!({"tags": ["§"]}))]}),
        json!({"function_call": {"name": "functions.list", "arguments": ""}, "refusal": null}),
    ];
    Fuzzer::json(samples.map(completion)).run(|body| {
        let Ok(body) = serde_json::from_str(body) else { return false };
        let Ok(answer) = Completion::read(&body).into_answer(Purpose::Planner, &[]) else {
            return false;
        };
        assert!(!answer.text.is_empty() || !answer.calls.is_empty());
        assert!(!has_nul(&json!([answer.message, answer.calls])), "{answer:?}");
        for (index, call) in answer.calls.iter().enumerate() {
            assert!(answer.calls[..index].iter().all(|earlier| earlier.id != call.id));
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
            assert!((1..=64).contains(&call.name.len()) && call.name.chars().all(is_allowed));
            assert!(!json!([call.name, call.arguments]).to_string().contains(SECRET), "{call:?}");
            let replayed = &answer.message.0["tool_calls"][index];
            assert_eq!(replayed["id"], call.id);
            let arguments = replayed["function"]["arguments"].as_str().unwrap();
            assert!(serde_json::from_str::<Value>(arguments).unwrap().is_object());
        }
        true
    });
}

#[test]
fn json_among_words_comes_out_clean() {
    let samples = [
        r#"{"facts": [{"words": "живу в Риге §", "weight": 0.5}]}"#,
        "<think>{no}</think>Here {it} is:\n```json\n{\"§\": \"a\\nb\"}\n```",
    ];
    Fuzzer::text(samples).run(|text| {
        let read = Completion::read(&completion(json!({"content": text})))
            .into_json::<Value>(&Value::Null);
        let Ok(value) = read else { return false };
        assert!(
            value.is_object() && !has_nul(&value) && !value.to_string().contains(SECRET),
            "{value}"
        );
        true
    });
}

#[test]
fn a_refusal_is_short_and_never_repeats_the_key() {
    const KEY: &str = "plain-words-as-a-key";
    let samples = [
        json!({"error": {"code": 429, "message": format!("Bad key {KEY}, or §"), "param": KEY}}),
        json!([{"error": {"type": "server_error", "detail": format!("model gpt:{KEY} not found")}}]),
        json!({"choices": [{"finish_reason": "error", "error": {"code": "x", "message": "context size"}}]}),
    ];
    Fuzzer::json(samples).run(|text| {
        let Ok(body) = serde_json::from_str(text) else { return false };
        let inside = Refusal::inside(&body);
        assert!(inside.as_ref().is_none_or(|refusal| (400..600).contains(&refusal.status)));
        let status = [400, 404, 429, 500][text.len() % 4];
        for refusal in inside.into_iter().chain([Refusal { status, retry_after: None, body }]) {
            let said = refusal.classify("gpt", KEY).to_string();
            assert!(
                !said.contains(KEY) && !said.contains(SECRET) && said.chars().count() < 500,
                "{said}"
            );
        }
        true
    });
}

#[test]
fn a_list_of_models_gives_one_clean_warning_at_most() {
    let pairs = [("OPENAI_BASE_URL", "http://127.0.0.1/v1"), ("TG_AI_MODEL", "gpt")];
    let settings = config::Settings::from_pairs(pairs).unwrap().model.unwrap();
    let samples = [
        json!({"data": [{"id": "models/gpt", "shutdown_date": 1_800_000_000}]}),
        json!([{"id": "gpt:latest", "shutdown_date": "2027-01-13 §"}]),
    ];
    Fuzzer::json(samples).run(|text| {
        let Ok(list) = serde_json::from_str(text) else { return false };
        let warnings = listing::warnings(&settings, &list);
        assert!(warnings.len() <= 1 && !warnings.concat().contains(SECRET), "{warnings:?}");
        warnings.concat().contains("shuts down")
    });
}
