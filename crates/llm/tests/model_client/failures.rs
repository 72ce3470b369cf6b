//! What is retried, what is not, and how it is reported.

use std::time::Duration;

use llm::{Error, Purpose};
use testkit::openai::{Dialect, Kind, Reply};

use crate::{Bench, prompt, tools};

#[tokio::test(flavor = "multi_thread")]
async fn a_passing_fault_is_retried() {
    let mut cases = tokio::task::JoinSet::new();
    for dialect in Dialect::ALL {
        for fault in [
            Reply::RateLimited { retry_after: Some(0) },
            Reply::RateLimited { retry_after: None },
            Reply::Overloaded,
            Reply::BadGateway,
            Reply::CutBody,
            Reply::text("Half").finishing("insufficient_system_resource"),
            Reply::text("Half").finishing("error"),
            Reply::Raw { status: 200, body: "<html>Sign in</html>".into() },
        ] {
            cases.spawn(async move {
                let bench = Bench::speaking(dialect).await;
                bench.openai.script(Kind::Planner, fault.clone());
                bench.openai.script(Kind::Planner, Reply::text("Back"));
                let text = bench.plan().await.map(|answer| answer.text.into_string());
                assert_eq!(text.as_deref(), Ok("Back"), "{dialect:?} {fault:?}");
            });
        }
    }
    cases.join_all().await;
}

#[tokio::test]
async fn one_call_has_two_retries_even_across_models() {
    let bench = Bench::with(|settings| settings.fallback = Some("gpt-6-luna".into())).await;
    let busy = Reply::RateLimited { retry_after: Some(0) };
    let gone = r#"{"error": {"code": "model_not_found"}}"#.into();
    bench.openai.script(Kind::Planner, busy.clone());
    bench.openai.script(Kind::Planner, Reply::Raw { status: 404, body: gone });
    bench.openai.respond(Kind::Planner, move |_| busy.clone());

    let error = bench.plan().await.unwrap_err();

    assert!(matches!(error, Error::Unavailable(_)) && error.is_transient(), "{error}");
    assert_eq!(bench.attempts(), 4);
}

#[tokio::test]
async fn a_wait_beyond_the_deadline_is_not_begun() {
    for seconds in [3_600, u64::from(u32::MAX)] {
        let bench = Bench::start().await;
        bench.openai.script(Kind::Planner, Reply::RateLimited { retry_after: Some(seconds) });
        assert!(matches!(bench.plan().await, Err(Error::Unavailable(why)) if why.contains("429")));
        assert_eq!(bench.attempts(), 1);
    }
}

#[tokio::test]
async fn a_hang_ends_at_the_deadline() {
    let bench = Bench::start().await;
    bench.openai.script(Kind::Planner, Reply::Hang);
    let deadline = Duration::from_millis(50);
    let outcome = bench.llm.chat(Purpose::Planner, &prompt(), &tools(), deadline).await;
    assert_eq!(outcome.unwrap_err(), Error::Timeout);
}

#[tokio::test]
async fn lasting_faults_are_named_and_never_retried_on_any_server() {
    for dialect in Dialect::ALL {
        let bench = Bench::speaking(dialect).await;
        bench.openai.script(Kind::Planner, Reply::Quota);
        assert_eq!(bench.plan().await.unwrap_err(), Error::Quota, "{dialect:?}");
        bench.openai.script(Kind::Planner, Reply::ContextTooLong);
        assert_eq!(bench.plan().await.unwrap_err(), Error::ContextTooLong, "{dialect:?}");
        bench.openai.retire("gpt-4.1-mini");
        let gone = Error::ModelNotFound("gpt-4.1-mini".into());
        assert_eq!(bench.plan().await.unwrap_err(), gone, "{dialect:?}");
        assert_eq!(bench.attempts(), 3, "{dialect:?}");
    }
}

#[tokio::test]
async fn a_spend_limit_is_a_quota() {
    let bench = Bench::start().await;
    bench.openai.script(Kind::Planner, Reply::SpendLimit);
    let error = bench.plan().await.unwrap_err();
    assert_eq!((error.is_transient(), error, bench.attempts()), (false, Error::Quota, 1));
}

#[tokio::test]
async fn an_overlong_prompt_and_an_unscripted_one_are_refused() {
    let bench = Bench::start().await;
    assert!(matches!(bench.plan().await, Err(Error::Rejected(why)) if why.contains("unscripted")));
    bench.openai.limit_context(10);
    assert_eq!(bench.plan().await.unwrap_err(), Error::ContextTooLong);
    assert_eq!(bench.openai.unscripted(), 1);
}

#[tokio::test]
async fn a_wrong_or_missing_key_is_named_by_every_server_that_wants_one() {
    for dialect in Dialect::ALL {
        for key in [Some("not-the-right-one"), None] {
            let bench = Bench::with(|settings| settings.endpoint.key = key.map(Into::into)).await;
            bench.openai.dialect(dialect);
            bench.openai.script(Kind::Planner, Reply::text("Hi"));
            let expected = (dialect != Dialect::Ollama).then_some(Error::Unauthorized);
            assert_eq!(bench.plan().await.err(), expected, "{dialect:?}");
            assert_eq!(bench.llm.check().await.err(), expected, "{dialect:?}");
        }
    }
}

#[tokio::test]
async fn a_base_url_without_its_version_gets_a_hint() {
    let bench = Bench::with(|settings| {
        settings.endpoint.base_url = settings.endpoint.base_url.replace("/v1", "");
    })
    .await;
    for error in [bench.plan().await.unwrap_err(), bench.llm.check().await.unwrap_err()] {
        assert!(error.to_string().contains("ends in /v1"), "{error}");
    }
}

#[tokio::test]
async fn a_refused_connection_is_reported_without_the_url() {
    // Bound, so that nothing else can take the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}/private-path/v1", socket.local_addr().unwrap());
    let bench = Bench::with(|settings| settings.endpoint.base_url = url).await;
    let error = bench.plan().await.unwrap_err();
    assert!(matches!(&error, Error::Unavailable(why) if !why.contains("private-path")), "{error}");
}
