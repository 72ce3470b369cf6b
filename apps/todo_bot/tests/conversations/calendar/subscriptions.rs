//! Subscribed calendars, served from loopback.

use std::sync::{Arc, Mutex};

use axum::{Router, http::StatusCode, routing::get};
use chrono::TimeDelta;

use super::{couple, ics};
use crate::world::{Person, Text, World};

const SECRET: &str = "kq7zw1x9secret";
const HOUR: TimeDelta = TimeDelta::hours(1);
const PLAY: &str = "UID:play | SUMMARY:School play | DTSTART:20270114T150000Z | DURATION:PT1H";
const TALK: &str =
    "UID:talk | SUMMARY:Zelda's review | CLASS:PRIVATE | DTSTART:20270115T090000Z | DURATION:PT1H";
const BOOKS: &str =
    "UID:books | SUMMARY:Book week | TRANSP:TRANSPARENT | DTSTART:20270116T090000Z | DURATION:PT8H";

pub(crate) struct Feed {
    server: api::Server,
    answer: Arc<Mutex<(StatusCode, String)>>,
}

impl Feed {
    pub(crate) async fn start(events: &[&str]) -> Self {
        let answer = Arc::new(Mutex::new((StatusCode::OK, ics(events))));
        let served = answer.clone();
        let router = Router::new().fallback(get(async move || served.lock().unwrap().clone()));
        Self {
            server: api::Server::start(([127, 0, 0, 1], 0).into(), router).await.unwrap(),
            answer,
        }
    }

    pub(crate) fn link(&self) -> String {
        format!("http://{}/{SECRET}/basic.ics", self.server.address())
    }

    fn serve(&self, status: StatusCode, body: String) {
        *self.answer.lock().unwrap() = (status, body);
    }

    async fn subscribe(&self, person: &Person<'_>, answer: &str) {
        let question = person.ask(&self.link()).await;
        person.press(question.message_id, answer);
        person.hears_all().await.pop().unwrap().has("School is in");
    }
}

async fn world() -> World {
    let mut world = World::new().await;
    world.set("TG_PRIVATE_CALENDARS", "on").start().await;
    world
}

#[tokio::test]
async fn a_subscribed_calendar_is_seen_clashes_and_cannot_be_changed() {
    let (world, feed) = (world().await, Feed::start(&[PLAY, TALK, BOOKS]).await);
    let (ann, boris) = couple(&world).await;
    feed.subscribe(&ann, "For the family").await;
    ann.ask(&feed.link()).await.has("here already");
    ann.ask("/week").await.has("School play").has("Zelda");
    boris.ask("/week").await.has("School play").has("09:00–10:00 Занято").lacks("Zelda");
    boris.ask("when is Zelda's review?").await.lacks("Zelda");
    boris.ask("schedule gym tomorrow at 3pm").await.has("School play");
    boris.ask("schedule run on Saturday at 10am").await.lacks("Book week");
    ann.ask("move the school play to 5pm").await.has("subscribed calendar");
    ann.ask("cancel the school play").await.has("subscribed calendar");
    assert_eq!(world.tables_holding(SECRET).await, ["calendars"]);
    ann.say("/export");
    for file in ann.hears_all().await {
        String::from_utf8(world.telegram.file(&file.file_id.unwrap()).unwrap())
            .unwrap()
            .lacks(SECRET);
    }

    ann.choose(&ann.ask("/family leave").await, "Leave").await;
    boris.hears().await;
    boris.ask("/week").await.lacks("School play").lacks("Занято");
    ann.ask("/week").await.has("School play");
    ann.choose(&ann.ask("/calendars").await, "✕ School").await;
    assert_eq!(
        [
            world.tables_holding(SECRET).await.len(),
            world.count("events WHERE source IS NOT NULL").await
        ],
        [0, 0]
    );
}

#[tokio::test]
async fn a_near_change_is_announced_and_an_unchanged_feed_writes_nothing() {
    let (world, feed) = (world().await, Feed::start(&[PLAY, TALK, BOOKS]).await);
    let (ann, boris) = couple(&world).await;
    feed.subscribe(&ann, "For the family").await;
    let versions =
        "SELECT xmin::text FROM events UNION ALL SELECT xmin::text FROM calendars ORDER BY 1";
    let before = world.column(versions).await;
    feed.serve(StatusCode::OK, ics(&[BOOKS, TALK, PLAY]).replace("UID:", "UID:new-"));
    world.advance(HOUR).await;
    assert_eq!(world.column(versions).await, before);

    feed.serve(StatusCode::OK, ics(&[&PLAY.replace("T15", "T16"), &BOOKS.replace("0116", "0123")]));
    world.advance(HOUR).await;
    ann.hears()
        .await
        .has("Moved: School play")
        .has("16:00–17:00")
        .has("Cancelled: Zelda's review")
        .lacks("Book week");
    boris.hears().await.has("School play").lacks("Zelda");
}

#[tokio::test]
async fn a_failing_feed_keeps_its_last_copy_and_is_reported_once_after_a_day() {
    let (world, feed) = (world().await, Feed::start(&[BOOKS]).await);
    let (ann, _) = couple(&world).await;
    feed.subscribe(&ann, "For me").await;
    for (status, body) in [
        (StatusCode::BAD_GATEWAY, String::new()),
        (StatusCode::OK, "<html>Sign in</html>".into()),
        (StatusCode::OK, ics(&[])),
    ] {
        feed.serve(status, body);
        world.advance(HOUR).await;
        ann.ask("/week").await.has("Book week");
    }
    world.advance(HOUR * 22).await;
    ann.hears().await.has("come back empty");
    world.advance(HOUR * 25).await;
    ann.hears_nothing().await;
    feed.serve(StatusCode::OK, ics(&[BOOKS]));
    world.advance(HOUR).await;
    ann.ask("/calendars").await.has("School").lacks("not refreshed");
}

#[tokio::test]
async fn by_default_a_private_address_is_refused() {
    let (world, feed) = (World::plain().await, Feed::start(&[PLAY]).await);
    let ann = world.ann();
    let question = ann.ask(&format!("/calendars {}", feed.link().replace(".ics", ""))).await;
    ann.press(question.message_id, "Subscribe");
    ann.hears_all().await.pop().unwrap().has("private network");
    assert_eq!(
        (world.count("events").await, world.tables_holding(SECRET).await),
        (0, vec!["calendars".to_owned()])
    );
}
