//! A command's turn in this build and in another, asked in turns.

use std::path::Path;

use anyhow::Result;
use chrono::TimeDelta;
use testkit::telegram::User;

use crate::{
    report::{Figure, percentile},
    rig::{Bot, OWNER, Rig},
    turns::{SUBJECT, take_turn},
};

const COMMANDS: [(&str, &str); 2] =
    [("/reminders", SUBJECT), ("/idea paint the gate", "paint the gate")];

pub(crate) async fn measure(other: &Path, turns: u32) -> Result<Vec<Figure>> {
    let builds = [start(None).await?, start(Some(other)).await?];
    let mut figures = Vec::new();
    for (command, expected) in COMMANDS {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..turns {
            for ((_, _, user), times) in builds.iter().zip(&mut times) {
                times.push(take_turn(user, command, expected).await?);
            }
        }
        let [this, that]: [TimeDelta; 2] = times.map(|mut times| percentile(&mut times, 50));
        figures.push(Figure::millis(format!("{command}: the other build, p50"), that));
        figures.push(
            Figure::millis(format!("{command}: this build, p50"), this)
                .at_most(that.as_seconds_f64() * 1000.0),
        );
    }
    for (_rig, bot, _) in builds {
        bot.stop().await?;
    }
    Ok(figures)
}

/// Each build makes its own database, since their schemas may differ.
async fn start(binary: Option<&Path>) -> Result<(Rig, Bot, User)> {
    let mut rig = Rig::start().await?;
    rig.leave_postgres().await;
    rig.set("TG_FLOOD_LIMITS", "off");
    rig.run_apart(binary);
    let (bot, user) = (rig.run_bot().await?, rig.telegram.user(OWNER, "Anna", "en"));
    take_turn(&user, &format!("remind me in 30 days to {SUBJECT}"), SUBJECT).await?;
    Ok((rig, bot, user))
}
