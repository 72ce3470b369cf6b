//! Whether a week's view and a clash check grow with the calendar, and how long the picture takes.

use std::fmt::Write;

use agenda::events::{self, Content, Timing};
use anyhow::{Context, Result, ensure};
use axum::{Router, extract::Path, routing::get};
use chrono::{DateTime, TimeDelta, Utc};
use people::Whose;
use sanitize::Clean;
use testkit::telegram::User;
use when::Schedule;

use crate::{
    machine,
    report::{Figure, percentile},
    rig::{Bot, Rig},
    turns::take_turn,
};

/// Events lie this far apart, half of them in the past, so a larger calendar is a longer one.
const APART: TimeDelta = TimeDelta::hours(3);
/// Each feed has an event every third day, for a year.
const FEED_EVENTS: i32 = 120;

pub(crate) async fn measure(turns: u32) -> Result<Vec<Figure>> {
    let server = serve_feeds().await?;
    let both = [start(500, 1, &server).await?, start(5000, 10, &server).await?];
    let mut figures = Vec::new();
    for (name, request, expected, next) in [
        ("a week's view", "/week", "club", None),
        (
            "a new event with its clash check",
            "schedule gym in 2 days from 9am to 1pm",
            "overlaps",
            Some("/undo"),
        ),
    ] {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..turns {
            for ((_, _, user), times) in both.iter().zip(&mut times) {
                times.push(take_turn(user, request, expected).await?);
                if let Some(next) = next {
                    take_turn(user, next, "gym").await?;
                }
                // A long view comes in parts.
                tokio::time::sleep(std::time::Duration::from_millis(20)).await;
                user.take_events();
            }
        }
        let [small, large] = times.map(|mut times| percentile(&mut times, 50));
        figures.push(Figure::millis(format!("{name}, 500 events and one feed, p50"), small));
        figures.push(
            Figure::millis(format!("{name}, 5,000 and ten, p50"), large)
                .at_most(small.as_seconds_f64() * 2000.0),
        );
    }
    let [(_small, idle, _), (_large, bot, user)] = both;
    idle.stop().await?;
    let mut pictures = Vec::new();
    for _ in 0..turns {
        pictures.push(take_turn(&user, "/month", "20").await?);
    }
    figures.push(
        Figure::millis(
            "a turn with the picture of a crowded month, p50",
            percentile(&mut pictures, 50),
        )
        .at_most(150.0),
    );
    tokio::time::sleep(std::time::Duration::from_secs(5)).await;
    figures.push(
        Figure::megabytes("idle bot after all that", machine::resident_bytes(bot.pid)?)
            .at_most(25.0),
    );
    bot.stop().await?;
    Ok(figures)
}

pub(crate) async fn serve_feeds() -> Result<api::Server> {
    let feeds = Router::new().route("/{name}", get(async |Path(name): Path<String>| feed(&name)));
    api::Server::start(([127, 0, 0, 1], 0).into(), feeds).await
}

/// Returns once the feed has been read.
pub(crate) async fn subscribe(user: &User, server: &api::Server, number: u32) -> Result<()> {
    user.say(&format!("http://{}/{number}.ics", server.address()));
    user.press(user.next_event().await.message_id, "Subscribe");
    let answers = [user.next_event().await, user.next_event().await];
    ensure!(answers[1].text.contains("is in"), "a feed was not read: {answers:?}");
    Ok(())
}

fn feed(name: &str) -> String {
    let (mut file, today) =
        (format!("BEGIN:VCALENDAR\r\nX-WR-CALNAME:{name}\r\n"), Utc::now().date_naive());
    for number in 0..FEED_EVENTS {
        let day = (today + TimeDelta::days((3 * number).into())).format("%Y%m%d");
        let _ = write!(
            file,
            "BEGIN:VEVENT\r\nUID:{number}\r\nSUMMARY:club {number}\r\nDTSTART:{day}T150000Z\r\nDURATION:PT1H\r\nEND:VEVENT\r\n"
        );
    }
    file + "END:VCALENDAR\r\n"
}

async fn start(count: i32, feeds: u32, server: &api::Server) -> Result<(Rig, Bot, User)> {
    let mut rig = Rig::start().await?;
    rig.set("TG_FLOOD_LIMITS", "off");
    rig.set("TG_PRIVATE_CALENDARS", "on");
    let person = rig.admit(1).await?.pop().context("nobody was admitted")?;
    let first: DateTime<Utc> = Utc::now() - APART * (count / 2);
    let event = |number| Content {
        title: Clean::new(format!("visit {number}")),
        timing: Timing {
            schedules: vec![Schedule::Once(first + APART * number)],
            minutes: 60,
            is_all_day: false,
        },
        details: Default::default(),
        source: None,
    };
    let (all, mut tx) = (Vec::from_iter((0..count).map(event)), rig.db.begin().await?);
    events::add_all(&mut tx, &person.audience, Whose::Own, &Vec::from_iter(&all)).await?;
    tx.commit().await?;
    let (bot, user) = (rig.run_bot().await?, person.user);
    user.say("/reminders_off");
    while !user.next_event().await.text.contains("off") {}
    for number in 0..feeds {
        subscribe(&user, server, number).await?;
    }
    rig.age().await?;
    Ok((rig, bot, user))
}
