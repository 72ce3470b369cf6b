//! This build beside another, asked in turns. Their schemas may differ, so each makes its own
//! database, and is filled through its commands alone.

use std::{fs::File, io::BufWriter, path::Path, process::Stdio, time::Instant};

use anyhow::{Result, ensure};
use chrono::TimeDelta;
use fastrand::Rng;
use testkit::{
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
    telegram::User,
};
use tokio::time::sleep;

use crate::{
    crowd,
    floor::Floor,
    import, machine,
    report::{Figure, percentile},
    rig::{Bot, OWNER, Rig},
    talk,
    turns::{self, SUBJECT, UNTIL_IDLE, take_turn},
};

const ANSWER: &str = "I see. There is something to be said for each of those, so take your time.";
/// The builds' runs of the crowd alternate so many times.
const ROUNDS: usize = 3;

struct Build {
    bot: Bot,
    user: User,
    _services: (OpenAi, Notion),
    _rig: Rig,
}

pub(crate) async fn measure(other: &Path, shrink: u32) -> Result<Vec<Figure>> {
    let mut figures = one_chat(other, 10_000 / shrink, 300 / shrink).await?;
    figures.extend(many_chats(other, 1000 / shrink).await?);
    Ok(figures)
}

async fn one_chat(other: &Path, history: u32, count: u32) -> Result<Vec<Figure>> {
    let builds = [start(None, history).await?, start(Some(other), history).await?];
    let mut figures = idle_memory(&builds, "after its start").await?;

    let rig = Rig::start().await?;
    let floor = Floor::start(&rig).await?;
    for (command, expected) in [("/reminders", SUBJECT), ("/idea paint the gate", "the gate")] {
        let mut times = [const { Vec::new() }; 3];
        for _ in 0..count {
            times[0].push(take_turn(&builds[0].user, command, expected).await?);
            times[1].push(take_turn(&builds[1].user, command, expected).await?);
            times[2].push(floor.take_turn().await?);
        }
        let [this, that, floor] = times.map(|mut times| percentile(&mut times, 50));
        figures.extend([
            Figure::millis("floor, p50", floor),
            Figure::millis(format!("{command}: the other build, p50"), that),
            Figure::ratio("  against the floor", ratio(that, floor)),
            Figure::millis(format!("{command}: this build, p50"), this),
            Figure::ratio("  against the floor", ratio(this, floor)).at_most(3.0),
        ]);
    }

    let (mut times, mut rng) = ([Vec::new(), Vec::new()], Rng::with_seed(1));
    for _ in 0..count {
        let question = talk::question(&mut rng);
        for (build, times) in builds.iter().zip(&mut times) {
            times.push(take_turn(&build.user, &question, ANSWER).await?);
        }
    }
    let [this, that] = times.map(|mut times| percentile(&mut times, 50));
    figures.extend([
        Figure::millis("planner turn: the other build, p50", that),
        Figure::millis("planner turn: this build, p50", this),
        Figure::ratio("  against the other", ratio(this, that)).at_most(0.75),
    ]);

    figures.extend(idle_memory(&builds, "after the turns").await?);
    for build in builds {
        build.bot.stop().await?;
    }
    Ok(figures)
}

fn ratio(time: TimeDelta, to: TimeDelta) -> f64 {
    time.as_seconds_f64() / to.as_seconds_f64()
}

async fn idle_memory([this, that]: &[Build; 2], when: &str) -> Result<Vec<Figure>> {
    sleep(UNTIL_IDLE).await;
    let size = |build: &Build, name: &str| {
        let bytes = machine::resident_bytes(build.bot.pid)?;
        anyhow::Ok(Figure::megabytes(format!("idle {when}: {name}"), bytes))
    };
    Ok(vec![size(that, "the other build")?, size(this, "this build")?.at_most(25.0)])
}

async fn start(binary: Option<&Path>, history: u32) -> Result<Build> {
    let mut rig = Rig::apart(binary).await?;
    let (model, notion) = (OpenAi::start().await, Notion::start(testkit::system_time()).await);
    turns::connect(&mut rig, &model, &notion);
    model.respond(Kind::Planner, |_| Reply::text(ANSWER));
    model.respond(Kind::Plain, |_| Reply::text(turns::SUMMARY));
    model.respond(Kind::Structured, |_| turns::nothing_noticed());

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("result.json");
    let file = BufWriter::new(File::create(&path)?);
    import::write_history(file, |messages, _| messages >= i64::from(history))?;
    let mut import = rig.command();
    import.arg("import").arg(&path).args(["--keep", "--user", &OWNER.to_string()]);
    ensure!(import.stdout(Stdio::null()).status().await?.success(), "the import failed");

    let (bot, user) = (rig.run_bot().await?, rig.telegram.user(OWNER, "Anna", "en"));
    take_turn(&user, &format!("remind me in 30 days to {SUBJECT}"), SUBJECT).await?;
    rig.age().await?;
    Ok(Build { bot, user, _services: (model, notion), _rig: rig })
}

async fn many_chats(other: &Path, chats: u32) -> Result<Vec<Figure>> {
    let mut crowds = Vec::new();
    for binary in [None, Some(other)] {
        let mut rig = Rig::apart(binary).await?;
        crowd::hush(&mut rig);
        let ids = Vec::from_iter((OWNER..).take(chats as usize));
        rig.set("TG_ALLOWED_USER_IDS", Vec::from_iter(ids.iter().map(i64::to_string)).join(","));
        let users = Vec::from_iter(ids.iter().map(|id| rig.telegram.user(*id, "Anna", "en")));
        let bot = rig.run_bot().await?;
        crowd::talk(&users, crowd::CIRCLE).await?;
        rig.age().await?;
        crowds.push((bot, users, rig));
    }
    let mut seconds = [0.0; 2];
    for _ in 0..ROUNDS {
        for ((_, users, _), seconds) in crowds.iter().zip(&mut seconds) {
            // The one before has its background jobs to finish.
            sleep(UNTIL_IDLE).await;
            let start = Instant::now();
            crowd::talk(users, crowd::CIRCLE).await?;
            *seconds += start.elapsed().as_secs_f64();
        }
    }
    for (bot, _, _rig) in crowds {
        bot.stop().await?;
    }
    let [this, that] = seconds.map(|it| (chats as usize * crowd::CIRCLE * ROUNDS) as f64 / it);
    Ok(vec![
        Figure::count(format!("command turns a second, {chats} chats: the other"), that as usize),
        Figure::count(format!("command turns a second, {chats} chats: this"), this as usize),
        Figure::ratio("  against the other", this / that).at_least(1.25),
    ])
}
