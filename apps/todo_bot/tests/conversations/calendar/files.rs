//! Calendar files that people send, and the feed that their phones read.

use assistant::Assistant;

use super::{couple, ics, send_file};
use crate::{
    family::NEWS_WAIT,
    world::{Text, World},
};

const CHOIR: &str = "UID:choir | SUMMARY:Choir | DTSTART;TZID=Europe/London:20270118T160000 | DURATION:PT1H | RRULE:FREQ=WEEKLY;COUNT=3";

#[tokio::test]
async fn a_file_is_added_on_one_tap_and_no_later_file_doubles_it() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let send = async |events: &[&str]| {
        send_file(&world, &ann, &ics(events));
        ann.hears().await
    };
    let trip = "UID:trip | SUMMARY:Trip | LOCATION:York | DTSTART;VALUE=DATE:20270120";
    let preview = send(&[CHOIR, trip, "UID:odd | SUMMARY:No date"])
        .await
        .has("New (2)")
        .has("No date: it has no start");
    assert_eq!(world.count("events").await, 0);
    ann.choose(&preview, "Add for the family").await.has("Events added: 2");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("Событий: 2");
    send(&[CHOIR, trip]).await.has("in the calendar already");

    let moved = "UID:choir | SEQUENCE:1 | RECURRENCE-ID:20270125T160000Z | SUMMARY:Choir | DTSTART:20270126T170000Z | DURATION:PT1H";
    let cancelled =
        "UID:trip | SEQUENCE:1 | STATUS:CANCELLED | SUMMARY:Trip | DTSTART;VALUE=DATE:20270120";
    let update = send(&[moved, cancelled]).await.has("Cancelled (1)");
    let updated = ann.choose(&update, "Add").await;
    boris.ask("что 26 января?").await.has("Choir");
    send(&[moved]).await.has("in the calendar already");
    let period = "what's on 18 January - 7 February?";
    let listed = ann.ask(period).await.has("Tuesday, 26 January").lacks("25 January").lacks("Trip");
    assert_eq!(listed.text.matches("Choir").count(), 3);
    ann.choose(&updated, "Undo").await;
    ann.ask(period).await.has("25 January").lacks("26 January").has("Trip 📍York");

    let private = "UID:own | SUMMARY:Zelda | CLASS:PRIVATE | DTSTART:20270119T100000Z";
    ann.choose(&send(&[private]).await, "Add for the family").await.has("Kept personal");
    boris.ask("/week").await.lacks("Zelda");

    send_file(&world, &ann, "<html>Sign in</html>");
    ann.hears().await.has("it is a web page");
}

#[tokio::test]
async fn a_phone_reads_the_calendar_at_a_secret_address_until_it_is_revoked() {
    let mut world = World::plain().await;
    let ann = world.ann();
    ann.ask("schedule dentist tomorrow at 2pm").await;
    let file = ann.choose(&ann.ask("/calendars").await.has("TG_PUBLIC_URL"), "as a file").await;
    let content = world.telegram.file(&file.file_id.unwrap()).unwrap();
    String::from_utf8(content).unwrap().has("SUMMARY:dentist");

    world
        .set("TG_PUBLIC_URL", "https://bot.example/")
        .set("TG_HTTP_ADDR", "127.0.0.1:0")
        .start()
        .await;
    let (ann, boris) = couple(&world).await;
    boris.ask("запиши врача завтра в 15:00").await;
    boris.ask("каникулы с 23 по 29 марта").await;
    let shown = ann.choose(&ann.ask("/calendars").await, "My address").await;
    let path = shown.text.rsplit_once("https://bot.example").unwrap().1.to_owned();
    crate::snapshots::skip();
    let token = path.trim_start_matches("/calendar/").trim_end_matches(".ics");
    assert_eq!(world.tables_holding(token).await, ["calendar_feeds"]);

    let assistant = Assistant::new(world.db.clone(), world.settings()).unwrap();
    let server = todo_bot::listen(&assistant, ([127, 0, 0, 1], 0).into()).await.unwrap();
    let get = async |etag: &str| {
        let request = testkit::http_client().get(format!("http://{}{path}", server.address()));
        request.header("If-None-Match", etag).send().await.unwrap()
    };
    let first = get("").await;
    let etag = first.headers()["etag"].to_str().unwrap().to_owned();
    first
        .text()
        .await
        .unwrap()
        .has("SUMMARY:dentist")
        .has("DTSTART;VALUE=DATE:20270323")
        .lacks("врач");
    world.advance(NEWS_WAIT).await;
    ann.hears_all().await;
    assert_eq!(get(&etag).await.status(), 304);
    ann.ask("move the dentist to 4pm").await;
    assert_eq!(get(&etag).await.status(), 200);
    ann.choose(&shown, "Revoke").await;
    assert_eq!(get("").await.status(), 404);
}

#[tokio::test]
async fn an_export_carries_whole_days_details_exceptions_and_notices() {
    let world = World::plain().await;
    let ann = world.ann();
    for message in [
        "Tom was born on 2 June 2012",
        "schedule piano every Thursday at 4pm and remind me 2 hours before",
        "no piano next week",
        "add a note to piano: bring the book",
    ] {
        ann.ask(message).await;
    }
    ann.say("/export");
    let files = ann.hears_all().await;
    let [json, markdown, calendar] = [0, 1, 2].map(|index| {
        String::from_utf8(world.telegram.file(files[index].file_id.as_ref().unwrap()).unwrap())
            .unwrap()
    });
    markdown.has("2027-06-02").has("bring the book");
    calendar.has("EXDATE").has("DESCRIPTION:bring the book");
    let elsewhere = World::plain().await;
    crate::own_data::import(&elsewhere, &json).await.unwrap();
    let ann = elsewhere.ann();
    ann.ask("when is piano?")
        .await
        .has("except 18–24 January")
        .has("bring the book")
        .has("2 hours before");
    ann.ask("when is Tom's birthday?").await.has("turns 15").has("all day");
}
