//! What building a context costs with one family in the database, and with many.

use anyhow::{Result, ensure};
use chrono::{TimeDelta, Utc};
use fastrand::Rng;
use memory::{
    context::{self, Request},
    facts::{self, Claim},
    messages::{self, BatchMessage, Role},
    preferences::ChatSettings,
    recall::Query,
};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use when::Moment;

use crate::{
    report::{Figure, percentile},
    rig::Rig,
    talk,
};

const MESSAGES_EACH: i64 = 60;
const FACTS_EACH: usize = 4;
const BUILDS: usize = 1000;
const BUDGET: usize = 6000;

pub(crate) async fn measure(families: u32) -> Result<Vec<Figure>> {
    let mut rng = Rng::with_seed(1);
    let rigs = [couples(1, &mut rng).await?, couples(families, &mut rng).await?];
    let mut times = [Vec::new(), Vec::new()];
    // In turns, so that whatever else the machine does falls on both alike.
    for _ in 0..BUILDS {
        let question = Clean::new(talk::question(&mut rng));
        for ((rig, chats), times) in rigs.iter().zip(&mut times) {
            times.push(build(rig, chats[rng.usize(..chats.len())], &question).await?);
        }
    }
    let [one, many] = times.map(|mut times| percentile(&mut times, 50));
    Ok(vec![
        Figure::millis("context with 1 family, p50".to_owned(), one),
        Figure::millis(format!("context with {families} families, p50"), many)
            .at_most((1.5 * one.as_seconds_f64() * 10_000.0).round() / 10.0),
    ])
}

/// Each partner has messages, and personal and family facts.
async fn couples(count: u32, rng: &mut Rng) -> Result<(Rig, Vec<SpaceId>)> {
    let rig = Rig::start().await?;
    let chats: Vec<_> =
        rig.admit(2 * count).await?.iter().map(|person| person.audience.space()).collect();
    let (settings, mut tx) = (rig.settings()?, rig.db.begin().await?);
    sqlx::query("UPDATE persons SET family_id = host.family_id FROM persons host WHERE persons.user_id % 2 = 1 AND host.user_id = persons.user_id - 1")
        .execute(&mut *tx)
        .await?;
    tx.commit().await?;
    rig.age().await?;
    for chat in &chats {
        let mut tx = rig.db.begin().await?;
        let audience = Audience::lock(&mut tx, *chat).await?;
        let (prefs, now) = (ChatSettings::of(&mut tx, &audience, &settings).await?, tx.now());
        let message = |age| BatchMessage {
            role: Role::User,
            text: Clean::new(talk::question(rng)),
            speaker: None,
            created_at: now - TimeDelta::minutes(age),
            forwarded: false,
            external_id: None,
        };
        messages::log_batch(
            &mut tx,
            &audience,
            &prefs,
            &(0..MESSAGES_EACH).map(message).collect::<Vec<_>>(),
        )
        .await?;
        for (number, whose) in (0..FACTS_EACH).zip([Whose::Own, Whose::Family].into_iter().cycle())
        {
            let words = Clean::new(format!("Fact {number} of {chat}: {}", talk::question(rng)));
            let claim = Claim::told(words, &audience, Moment { now, zone: prefs.zone }, None)
                .kept_in(whose);
            facts::learn(&mut tx, &audience, &settings, &claim).await?;
        }
        tx.commit().await?;
    }
    rig.age().await?;
    Ok((rig, chats))
}

async fn build(rig: &Rig, chat: SpaceId, question: &Clean) -> Result<TimeDelta> {
    let (settings, query, start) = (rig.settings()?, Query::words(question), Utc::now());
    let mut tx = rig.db.begin().await?;
    let audience = Audience::lock(&mut tx, chat).await?;
    let prefs = ChatSettings::of(&mut tx, &audience, &settings).await?;
    let request = Request { budget: BUDGET, before: None, query: &query, work: None };
    let text = context::build(&mut tx, &audience, &prefs, &settings, request).await?.text;
    let time = Utc::now() - start;
    ensure!(
        text.matches("Fact ").count() == FACTS_EACH * 3 / 2,
        "a context lacks facts, or has another family's"
    );
    Ok(time)
}
