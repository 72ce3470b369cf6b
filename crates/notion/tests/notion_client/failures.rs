use std::time::Duration;

use notion::{Cells, Client, Error, PageId};
use testkit::{
    eventually,
    notion::{Call, Fault, Notion},
};

use crate::{World, id};

fn next_step(error: &Error) -> String {
    match error {
        Error::Unauthorized | Error::Forbidden { .. } => "pause".into(),
        Error::RateLimited { wait } => format!("wait {}", wait.as_secs()),
        Error::Transient { .. } => "retry".into(),
        Error::UnknownFate { committed: None, .. } => "look".into(),
        Error::UnknownFate { committed: Some(_), .. } => "adopt".into(),
        other => other.to_string(),
    }
}

#[tokio::test]
async fn each_fault_says_what_to_do_next_and_nothing_is_retried() {
    let World { notion, client, database, schema, .. } =
        World::new(Notion::add_tasks_database).await;
    for (fault, after_read, after_write) in [
        (Fault::Unauthorized, "pause", "pause"),
        (Fault::Forbidden, "pause", "pause"),
        (Fault::RateLimited(120), "wait 120", "wait 120"),
        (Fault::Overloaded, "wait 1", "wait 1"),
        (Fault::Conflict, "retry", "retry"),
        (Fault::HtmlForbidden, "retry", "retry"),
        (Fault::HtmlBadGateway, "retry", "look"),
        (Fault::Internal, "retry", "look"),
        (Fault::Unavailable, "retry", "look"),
        (Fault::GatewayTimeout, "retry", "look"),
        (Fault::Drop, "retry", "look"),
        (Fault::SaveThenDrop, "retry", "look"),
        (Fault::SaveThenUnavailable { with_id: false }, "retry", "look"),
        (Fault::SaveThenUnavailable { with_id: true }, "retry", "adopt"),
    ] {
        let rows = database.rows().len();
        notion.clear_requests();
        notion.fail_always(fault);
        let read = client.query(schema.id, &[], &[], None).await.unwrap_err();
        let write = client.create_page(schema.id, &Cells::new()).await.unwrap_err();

        assert_eq!([next_step(&read), next_step(&write)], [after_read, after_write], "{fault:?}");
        assert_eq!((notion.reads(), notion.writes()), (1, 1), "{fault:?}");
        assert_eq!(database.rows().len(), rows + usize::from(fault.saves()), "{fault:?}");
        if let Error::UnknownFate { committed: Some(committed), .. } = write {
            assert_eq!(PageId::from(committed), id(&database.rows()[rows]));
        }
    }
}

#[tokio::test]
async fn a_write_that_times_out_has_an_unknown_fate() {
    let World { notion, client, schema, .. } = World::new(Notion::add_tasks_database).await;
    notion.fail_next(Call::CreatePage, Fault::Hang);
    let client = client.with_timeout(Duration::from_millis(50));
    let error = client.create_page(schema.id, &Cells::new()).await.unwrap_err();
    assert!(matches!(&error, Error::UnknownFate { cause, .. } if *cause == "timed out"), "{error}");
}

#[tokio::test]
async fn a_write_that_cannot_connect_was_not_saved() {
    let unlistening = tokio::net::TcpSocket::new_v4().unwrap();
    unlistening.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", unlistening.local_addr().unwrap());
    let client = Client::new(&url, None, "token".into(), 180).unwrap();
    let error = client.trash_page("0".repeat(32).parse().unwrap()).await.unwrap_err();
    assert!(matches!(error, Error::Transient { .. }), "{error}");
}

#[tokio::test]
async fn settings_are_taken_as_people_write_them() {
    let notion = Notion::start(testkit::system_time()).await;
    for suffix in ["", "/", "/v1", "/v1/ "] {
        let token = format!(" {}\r\n", notion.token());
        let client =
            Client::new(&format!("{}{suffix}", notion.url()), None, token.into(), 180).unwrap();
        assert_eq!(client.me().await.unwrap().name, "Test bot");
    }
    let stranger = Client::new(notion.url(), None, "another".into(), 180).unwrap();
    assert_eq!(stranger.me().await, Err(Error::Unauthorized));

    for (url, token, setting) in
        [("hush", "hush", "NOTION_BASE_URL"), (notion.url(), "hush\nhush", "NOTION_TOKEN")]
    {
        let message = Client::new(url, None, token.into(), 180).err().unwrap().to_string();
        assert!(message.contains(setting) && !message.contains("hush"), "{message}");
    }
}

#[tokio::test]
async fn clones_share_a_budget_and_urgent_requests_pass_those_that_wait() {
    let notion = Notion::start(testkit::system_time()).await;
    let client = Client::new(notion.url(), None, notion.token().into(), 10).unwrap();
    let mut ordinary = tokio::task::JoinSet::new();
    for client in vec![client.clone(); 20] {
        ordinary.spawn(async move { client.me().await });
    }
    eventually("the ordinary share to be spent", async || (notion.reads() >= 8).then_some(()))
        .await;

    client.urgent().me().await.unwrap();
    client.urgent().me().await.unwrap();
    assert_eq!(notion.reads(), 10);
}
