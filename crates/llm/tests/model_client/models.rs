//! The fallback model, the parameters that each model needs, and the check.

use config::TokenLimitField;
use llm::{Error, Message, Purpose, Switch};
use sanitize::Clean;
use serde_json::json;
use testkit::openai::{Dialect, Kind, Reply};

use crate::{Bench, DEADLINE, prompt, tools};

async fn with_fallback(fallback: &str) -> Bench {
    let bench = Bench::with(|settings| {
        settings.fallback = Some(fallback.into());
        settings.temperature = Some(0.7);
        settings.token_limit_field = TokenLimitField::MaxTokens;
    })
    .await;
    bench.openai.respond(Kind::Planner, |_| Reply::text("Hi"));
    bench
}

#[tokio::test]
async fn a_retired_model_is_replaced_for_good_with_the_right_parameters() {
    for dialect in Dialect::ALL {
        let bench = with_fallback("gpt-6-luna").await;
        bench.openai.dialect(dialect);
        bench.openai.retire("gpt-4.1-mini");
        bench.openai.script(Kind::Plain, Reply::text("So far"));

        for _ in 0..2 {
            assert_eq!(bench.plan().await.unwrap().text, "Hi");
        }
        bench.summarize().await.unwrap();

        let sent = |field| bench.sent(Kind::Planner, field);
        assert_eq!(sent("/model"), json!(["gpt-4.1-mini", "gpt-6-luna", "gpt-6-luna"]));
        assert_eq!(sent("/temperature"), json!([0.7, null, null]));
        assert_eq!(sent("/reasoning_effort"), json!([null, "none", "none"]));
        assert_eq!(sent("/max_completion_tokens"), json!([null, 2000, 2000]));
        assert_eq!(sent("/store"), json!([null, null, null]));
        assert_eq!(bench.sent(Kind::Plain, "/model"), json!(["gpt-4.1"]));
    }
}

#[tokio::test]
async fn a_switch_is_reported_once_however_many_calls_saw_it() {
    let bench = with_fallback("gpt-6-luna").await;
    bench.openai.retire("gpt-4.1-mini");
    tokio::try_join!(bench.plan(), bench.plan(), bench.plan()).unwrap();
    let switch = Switch { retired: "gpt-4.1-mini".into(), replacement: "gpt-6-luna".into() };
    assert_eq!(bench.llm.clone().take_switches(), [switch]);
    bench.plan().await.unwrap();
    assert_eq!(bench.llm.take_switches(), []);
}

#[tokio::test]
async fn a_missing_fallback_replaces_nothing() {
    let bench = with_fallback("misspelt").await;
    bench.openai.retire("gpt-4.1-mini");
    assert_eq!(bench.plan().await.unwrap_err(), Error::ModelNotFound("gpt-4.1-mini".into()));
    assert_eq!(bench.llm.take_switches(), []);
    bench.openai.add_model("gpt-4.1-mini");
    assert_eq!(bench.plan().await.unwrap().text, "Hi");
}

#[tokio::test]
async fn the_needs_of_a_model_behind_an_alias_are_learned_once() {
    let bench = with_fallback("house-luna").await;
    bench.openai.add_model("house-luna");
    bench.openai.retire("gpt-4.1-mini");
    bench.plan().await.unwrap();
    assert_eq!(bench.attempts(), 4, "the old model, max_tokens, no effort, success");
    bench.plan().await.unwrap();
    assert_eq!(bench.attempts(), 5);
}

#[tokio::test]
async fn a_parameter_that_the_owner_chose_is_not_changed() {
    let bench = Bench::with(|settings| settings.reasoning_effort = Some("low".into())).await;
    let error = bench.plan().await.unwrap_err();
    assert!(matches!(&error, Error::Rejected(why) if why.contains("reasoning_effort")), "{error}");
    assert_eq!(bench.attempts(), 1);
}

#[tokio::test]
async fn changes_that_did_not_help_end_and_are_forgotten() {
    let bench = Bench::start().await;
    let body = r#"{"error": "max_tokens, max_completion_tokens, reasoning_effort: no"}"#;
    bench.openai.respond(Kind::Planner, |_| Reply::Raw { status: 400, body: body.into() });
    assert!(matches!(bench.plan().await, Err(Error::Rejected(_))));
    bench.openai.script(Kind::Planner, Reply::text("Hi"));
    bench.plan().await.unwrap();
    assert_eq!(bench.sent(Kind::Planner, "/max_tokens"), json!([2000, null, null, null, 2000]));
}

#[tokio::test]
async fn the_check_warns_of_missing_and_retiring_models_and_spends_nothing() {
    let bench = with_fallback("gpt-6-luna").await;
    bench.openai.retire("gpt-4.1");
    let expected = [
        "`gpt-4.1` is not among the server's models; without it `gpt-6-luna` is used",
        "`gpt-4.1-mini` shuts down on 2027-01-14; without it `gpt-6-luna` is used",
    ];
    assert_eq!(bench.llm.check().await.unwrap(), expected);
    assert_eq!(bench.openai.all_text(), "");
}

#[tokio::test]
async fn the_check_reads_every_servers_names() {
    for dialect in Dialect::ALL {
        let warnings = Bench::speaking(dialect).await.llm.check().await.unwrap();
        assert!(warnings.iter().all(|line| line.contains("shuts down")), "{warnings:?}");
    }
}

#[tokio::test]
async fn another_server_gets_one_system_message() {
    let bench = with_fallback("gpt-6-luna").await;
    let messages = [vec![Message::system(Clean::new("Be kind."))], prompt()].concat();
    bench.llm.chat(Purpose::Planner, &messages, &tools(), DEADLINE).await.unwrap();
    let expected = json!([
        {"role": "system", "content": "Be kind.\n\nBe brief."},
        {"role": "user", "content": "Купи молоко"},
    ]);
    assert_eq!(bench.sent(Kind::Planner, "/messages")[0], expected);
}

#[tokio::test]
async fn a_chosen_effort_gives_way_to_tools_and_the_temperature_to_reasoning() {
    let bench = Bench::with(|settings| {
        (settings.planner, settings.summary) = ("gpt-6-luna".into(), "gpt-6-luna".into());
        (settings.reasoning_effort, settings.temperature) = (Some("low".into()), Some(0.5));
    })
    .await;
    let no_none = r#"{"error": {"param": "reasoning_effort"}}"#.into();
    bench.openai.script(Kind::Planner, Reply::text("Hi"));
    bench.openai.script(Kind::Planner, Reply::Raw { status: 400, body: no_none });
    bench.openai.script(Kind::Plain, Reply::text("So far"));

    bench.plan().await.unwrap();
    bench.summarize().await.unwrap();
    bench.plan().await.unwrap_err();

    assert_eq!(bench.sent(Kind::Planner, "/reasoning_effort"), json!(["none", "none", "low"]));
    assert_eq!(bench.sent(Kind::Planner, "/temperature"), json!([0.5, 0.5, null]));
    assert_eq!(bench.sent(Kind::Plain, "/reasoning_effort"), json!(["low"]));
}
