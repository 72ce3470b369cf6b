//! Text, tool loops and structured answers.

use llm::{Error, Flaw, Message, Purpose, ToolCall, Usage};
use sanitize::{Clean, MASK};
use serde_json::json;
use testkit::openai::{Dialect, Gate, Kind, Reply};

use crate::{Bench, DEADLINE, Note, note, prompt, secret, tools};

#[tokio::test]
async fn a_tool_loop_resumes_from_its_checkpoint_on_every_server() {
    for dialect in Dialect::ALL {
        let bench = Bench::speaking(dialect).await;
        let calls = ["молоко", "хлеб"].map(|text| ("note_add", json!({"text": text})));
        bench.openai.script(Kind::Planner, Reply::calls(calls));
        bench.openai.script(Kind::Planner, Reply::text("Готово"));

        let first = bench.plan().await.unwrap();
        assert_eq!(first.text, "", "{dialect:?}");
        let history = [prompt(), vec![first.message]].concat();
        let checkpoint = json!([history, first.calls]);
        let (mut messages, calls): (Vec<Message>, Vec<ToolCall>) =
            serde_json::from_value(checkpoint).unwrap();
        let notes: Vec<Note> = calls.iter().map(|call| call.arguments().unwrap()).collect();
        assert_eq!(notes, [note("молоко"), note("хлеб")], "{dialect:?}");
        messages.extend(calls.iter().map(|call| Message::tool_result(call, Clean::new("ok"))));

        let second = bench.llm.chat(Purpose::Planner, &messages, &tools(), DEADLINE).await;
        assert_eq!(second.map(|answer| answer.text), Ok(Clean::new("Готово")), "{dialect:?}");
        assert_eq!(bench.attempts(), 2, "{dialect:?}");
    }
}

#[tokio::test]
async fn bad_calls_can_be_answered_and_the_loop_goes_on() {
    for (reply, problem) in [
        (Reply::broken_arguments("note_add"), "not a JSON object"),
        (Reply::call("note_add", json!({"txet": "milk"})), "missing field `text`"),
        (Reply::call("заметки.add", json!({"text": 1})), "expected a string"),
    ] {
        let bench = Bench::start().await;
        bench.openai.script(Kind::Planner, reply);
        bench.openai.script(Kind::Planner, Reply::text("Sorry"));

        let answer = bench.plan().await.unwrap();
        let error = answer.calls[0].arguments::<Note>().unwrap_err();
        assert!(error.contains(problem), "{error}");

        let result = Message::tool_result(&answer.calls[0], Clean::new(error));
        let messages = [prompt(), vec![answer.message, result]].concat();
        let next = bench.llm.chat(Purpose::Planner, &messages, &tools(), DEADLINE).await;
        assert_eq!(next.unwrap().text, "Sorry");
    }
}

#[tokio::test]
async fn a_secret_in_an_answer_goes_no_further() {
    let bench = Bench::start().await;
    let secret = secret();
    let arguments = json!({"text": format!("a\n{secret}"), "more": [{&secret: &secret}]});
    let calls = [arguments.to_string(), format!("{{\"text\": \"{secret}")].map(
        |arguments| json!({"id": "1", "function": {"name": "note_add", "arguments": arguments}}),
    );
    let message = json!({
        "content": secret,
        "reasoning_content": secret,
        "reasoning_details": [{"text": secret}],
        "tool_calls": calls,
    });
    let body = json!({"choices": [{"message": message}]}).to_string();
    bench.openai.script(Kind::Planner, Reply::Raw { status: 200, body });
    bench.openai.script(Kind::Structured, Reply::json(json!({"text": secret})));

    let answer = bench.plan().await.unwrap();

    assert!(!format!("{answer:?}").contains(&secret), "{answer:?}");
    assert_eq!(answer.calls[0].arguments(), Ok(note(&format!("a\n{MASK}"))));
    assert_eq!(bench.extract().await, Ok(note(MASK)));
}

#[tokio::test]
async fn the_planner_may_use_a_partial_answer_and_a_summary_may_not() {
    let call = Reply::Calls { text: Some("Saving".into()), calls: vec![("x".into(), "{}".into())] };
    for (reply, for_planner, flaw) in [
        (Reply::Length("Half a".into()), Some("Half a"), Flaw::CutOff),
        (Reply::Refusal("I can't".into()), Some("I can't"), Flaw::Refused),
        (Reply::Length(String::new()), None, Flaw::CutOff),
        (Reply::Length("<think>First".into()), None, Flaw::CutOff),
        (call.finishing("length"), None, Flaw::CutOff),
        (Reply::text("").finishing("content_filter"), None, Flaw::CutOff),
        (Reply::text(" \n"), None, Flaw::Empty),
        (Reply::Raw { status: 200, body: r#"{"choices": []}"#.into() }, None, Flaw::Empty),
    ] {
        let bench = Bench::start().await;
        for kind in [Kind::Planner, Kind::Plain, Kind::Structured] {
            let reply = reply.clone();
            bench.openai.respond(kind, move |_| reply.clone());
        }
        let unusable = Error::Unusable(flaw);
        let planned = bench.plan().await.map(|answer| answer.text);
        assert_eq!(planned, for_planner.map(Clean::new).ok_or(unusable.clone()), "{reply:?}");
        assert_eq!(bench.summarize().await.unwrap_err(), unusable, "{reply:?}");
        assert_eq!(bench.extract().await, Err(unusable), "{reply:?}");
    }
}

#[tokio::test]
async fn usage_is_optional() {
    let bench = Bench::start().await;
    bench.openai.script(Kind::Plain, Reply::text("a"));
    bench.openai.script(Kind::Plain, Reply::text("b").without_usage());
    let usage = bench.summarize().await.unwrap().usage;
    assert!(usage.prompt_tokens > usage.completion_tokens && usage.completion_tokens > 0);
    assert_eq!(bench.summarize().await.unwrap().usage, Usage::default());
}

#[tokio::test]
async fn structured_answers_work_on_every_server() {
    for dialect in Dialect::ALL {
        let bench = Bench::speaking(dialect).await;
        bench.openai.script(Kind::Structured, Reply::text("```json\n{\"text\": \"да\"}\n```"));
        assert_eq!(bench.extract().await, Ok(note("да")), "{dialect:?}");
        let formats = match dialect {
            Dialect::DeepSeek => json!(["json_schema", "json_object"]),
            _ => json!(["json_schema"]),
        };
        assert_eq!(bench.sent(Kind::Structured, "/response_format/type"), formats);
    }
}

#[tokio::test]
async fn a_useless_answer_moves_on_to_the_next_way_of_asking_which_is_kept_while_it_works() {
    let bench = Bench::start().await;
    let good = r#"{"text": "да"}"#;
    for text in ["Sure!", "", good, good, r#"{"other": 1}"#, good] {
        bench.openai.script(Kind::Structured, Reply::text(text));
    }
    for expected in [Ok(note("да")), Ok(note("да")), Err(Flaw::NotJson.into()), Ok(note("да"))]
    {
        assert_eq!(bench.extract().await, expected);
    }
    let formats = json!(["json_schema", "json_object", null, null, null, "json_schema"]);
    assert_eq!(bench.sent(Kind::Structured, "/response_format/type"), formats);
}

#[tokio::test]
async fn a_model_that_spent_its_limit_on_thinking_gets_room_from_then_on() {
    let bench = Bench::start().await;
    bench.openai.think_for(2_500);
    bench.openai.respond(Kind::Planner, |_| Reply::text("Hi"));
    bench.openai.respond(Kind::Structured, |_| Reply::json(json!({"text": "да"})));
    let llm = bench.llm.on_account(1);
    llm.chat(Purpose::Planner, &prompt(), &tools(), DEADLINE).await.unwrap();
    bench.plan().await.unwrap();
    bench.extract().await.unwrap();
    assert_eq!(bench.sent(Kind::Planner, "/max_tokens"), json!([2000, 8000, 8000]));
    assert_eq!(bench.sent(Kind::Structured, "/max_tokens"), json!([7000]));
    assert_eq!(llm.take_outcomes().len(), 2, "the wasted answer is paid for too");

    bench.openai.think_for(100_000);
    assert_eq!(bench.plan().await.unwrap_err(), Flaw::CutOff.into());
    assert_eq!(bench.attempts(), 5);
}

#[tokio::test]
async fn hidden_thoughts_that_left_room_for_half_an_answer_count_too() {
    let bench = Bench::start().await;
    let choice = json!({"message": {"content": "Half a"}, "finish_reason": "length"});
    let usage = json!({"prompt_tokens": 10, "completion_tokens": 90, "total_tokens": 2010});
    let body = json!({"choices": [choice], "usage": usage}).to_string();
    bench.openai.script(Kind::Planner, Reply::Raw { status: 200, body });
    bench.openai.script(Kind::Planner, Reply::text("Whole"));
    assert_eq!(bench.plan().await.unwrap().text, "Whole");
}

#[tokio::test]
async fn a_call_that_the_server_refuses_to_pass_on_is_asked_for_twice_more() {
    let bench = Bench::speaking(Dialect::Groq).await;
    bench.openai.respond(Kind::Planner, |_| Reply::call("note_add", json!({})));
    assert_eq!((bench.plan().await.unwrap_err(), bench.attempts()), (Flaw::BadCall.into(), 3));
}

#[tokio::test]
async fn a_server_with_no_json_mode_gets_the_schema_in_the_prompt() {
    let bench = Bench::start().await;
    bench.openai.respond(Kind::Structured, |request| match request.get("response_format") {
        Some(_) => Reply::Raw { status: 422, body: r#"{"error":"no response_format"}"#.into() },
        None => Reply::json(json!({"text": "да"})),
    });
    assert_eq!(bench.extract().await, Ok(note("да")));
    let prompt = bench.sent(Kind::Structured, "/messages/0/content")[2].to_string();
    assert!(prompt.contains("Be brief.") && prompt.contains("additionalProperties"), "{prompt}");
}

#[tokio::test]
async fn a_faulty_schema_is_not_papered_over() {
    let bench = Bench::start().await;
    let (prompt, schema) = (prompt(), json!({"type": "object"}));
    let asked = bench.llm.structured::<Note>(Purpose::Extractor, &prompt, "n", schema, DEADLINE);
    assert!(matches!(asked.await, Err(Error::Rejected(why)) if why.contains("Invalid schema")));
    assert_eq!(bench.openai.requests(Kind::Structured).len(), 1);
}

#[tokio::test]
async fn a_slow_call_delays_no_other() {
    let bench = Bench::start().await;
    let gate = Gate::new();
    bench.openai.script(Kind::Plain, Reply::text("slow").held(&gate));
    bench.openai.script(Kind::Planner, Reply::text("quick"));
    let llm = bench.llm.clone();
    let slow =
        tokio::spawn(async move { llm.chat(Purpose::Summary, &prompt(), &[], DEADLINE).await });
    gate.reached().await;

    assert_eq!(bench.plan().await.unwrap().text, "quick");
    assert!(!slow.is_finished());
    gate.open();
    assert_eq!(slow.await.unwrap().unwrap().text, "slow");
}
