//! Counts what went wrong, from what people saw, what Postgres holds and what is in Notion.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::PgPool;
use testkit::{eventually, telegram::Sent};

use super::{
    Stage,
    traffic::{CHATS, Request, Traffic, is_catch_up, words_in},
    wishes::Wish,
};

/// The sends whose fate the product could not know.
#[derive(Default)]
pub(super) struct Doubts {
    /// Chat and text of what was next to be sent in a leased chat at a kill, once for each row and lease.
    at_kills: HashMap<(i64, i64), (i64, String)>,
    downtimes: Vec<Range<DateTime<Utc>>>,
}

impl Doubts {
    pub(super) async fn note_kill(&mut self, pool: &PgPool) {
        let in_flight = "SELECT DISTINCT ON (space_id, urgent) outbox.id, lease, chat_id, part #>> '{text,text}' FROM outbox JOIN chats USING (space_id)
                         JOIN jobs ON (jobs.kind, key) = ('send', space_id::text)
                         WHERE part IS NOT NULL AND lease IS NOT NULL AND not_before <= now()
                         ORDER BY space_id, urgent, outbox.id";
        let rows: Vec<(i64, i64, i64, String)> =
            eventually("Postgres", async || sqlx::query_as(in_flight).fetch_all(pool).await.ok())
                .await;
        self.at_kills
            .extend(rows.into_iter().map(|(row, lease, chat, text)| ((row, lease), (chat, text))));
    }

    pub(super) fn note_downtime(&mut self, down: Range<DateTime<Utc>>) {
        // A send just before it has had no time to be recorded.
        self.downtimes.push(down.start - TimeDelta::milliseconds(200)..down.end);
    }
}

/// Each cause excuses one repeat of that very text in that very chat.
fn take(causes: &mut Vec<(i64, String)>, chat: i64, sent: &Sent) -> bool {
    let found = causes.iter().position(|(to, text)| *to == chat && *text == sent.text);
    found.map(|at| causes.swap_remove(at)).is_some()
}

/// How many of the texts have each request's word.
fn tally<'a>(texts: impl IntoIterator<Item = &'a String>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for word in texts.into_iter().flat_map(|text| words_in(text)) {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

async fn column(pool: &PgPool, query: &'static str) -> Vec<String> {
    sqlx::query_scalar(query).fetch_all(pool).await.unwrap()
}

pub(super) async fn report(stage: &Stage, traffic: &Traffic<'_>, doubts: Doubts) {
    // A message that was edited has a row for each text.
    let recorded: Vec<(i64, i32, Option<i32>)> = sqlx::query_as(
        "SELECT chat_id, message_id, min(answers) FROM outbox JOIN chats USING (space_id)
         WHERE message_id IS NOT NULL GROUP BY 1, 2",
    )
    .fetch_all(&stage.pool)
    .await
    .unwrap();
    let answers: HashMap<_, _> =
        recorded.into_iter().map(|(chat, id, to)| ((chat, id), to)).collect();
    // Of the copies of a message, the outbox knows the last.
    let (delivered, repeats): (Vec<_>, Vec<_>) = traffic
        .heard
        .iter()
        .partition(|(chat, sent)| answers.contains_key(&(*chat, sent.message_id)));
    let (mut replies_to, mut unasked) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (chat, sent) in &delivered {
        match answers[&(*chat, sent.message_id)] {
            Some(request) => replies_to.entry((*chat, request)).or_default().push(sent),
            // Turning the page of a repeated copy gives that copy a row too.
            None if is_catch_up(sent) && unasked.contains(&&sent.text) => {}
            None => unasked.push(&sent.text),
        }
    }
    unasked.extend(&traffic.later_pages);
    let stored = "SELECT title FROM items UNION ALL SELECT subject FROM reminders UNION ALL SELECT pref_key FROM preferences
                  UNION ALL SELECT title FROM events UNION ALL SELECT name FROM shopping_items UNION ALL SELECT words FROM facts";
    let stored = column(&stage.pool, stored).await;
    let logged = "SELECT text FROM chat_messages WHERE role = 'user' AND NOT forwarded";
    let logged = column(&stage.pool, logged).await;
    let databases = stage.notion.databases();
    let pages: Vec<_> =
        databases.iter().flat_map(|it| it.rows()).map(|row| row.values().to_string()).collect();
    let tallies = [tally(&stored), tally(&logged), tally(&pages), tally(unasked)];

    let mut faults: HashMap<&str, Vec<String>> = HashMap::new();
    let (mut reminders, mut tools, mut rows, mut last_answer) = (0, 0, 0, HashMap::new());
    for request @ Request { chat, message_id, wish, word } in &traffic.requests {
        let [stored, logged, pages, unasked] =
            tallies.each_ref().map(|tally| tally.get(word.as_str()).copied().unwrap_or(0));
        let replies = replies_to.remove(&(*chat, *message_id)).unwrap_or_default();
        let is_confirmed =
            replies.iter().any(|reply| reply.text.contains(word) || !wish.reply_has_word());
        let effects = if is_confirmed { wish.rows() } else { 0 };
        let pages_due = usize::from(is_confirmed && wish.goes_to_notion(*chat == CHATS.start));
        let is_overtaken = replies.first().is_some_and(|reply| {
            last_answer.insert(chat, reply.message_id).is_some_and(|last| last > reply.message_id)
        });
        reminders += usize::from(wish.rings());
        tools += usize::from(*wish == Wish::Tool && is_confirmed);
        rows += pages_due;
        for (fault, is_so) in [
            (LOST, replies.is_empty() || !(is_confirmed || wish.needs_model()) || stored < effects),
            (TWICE, stored > effects || logged > 1 || replies.len() > 1 || unasked > 1),
            (OUT_OF_ORDER, is_overtaken),
            (SILENT, (wish.rings() || *wish == Wish::Chore) && unasked == 0),
            (DOUBLED, pages > pages_due),
            (MISSING, pages < pages_due),
        ] {
            let case = || format!("{request:?}: {stored} stored, {unasked} unasked, {replies:?}");
            faults.entry(fault).or_default().extend(is_so.then(case));
        }
    }

    let text_of = |call: &serde_json::Value| {
        Some((call["chat_id"].as_i64()?, call["text"].as_str()?.to_owned()))
    };
    let mut lost_answers: Vec<_> =
        stage.telegram.lost_answers().iter().filter_map(text_of).collect();
    let mut at_kills: Vec<_> = doubts.at_kills.into_values().collect();
    let (mut causes, texts) =
        ([0; 3], HashSet::<_>::from_iter(delivered.iter().map(|(to, sent)| (to, &sent.text))));
    // In each downtime, a chat can have one send that could not be recorded.
    let mut excused = HashSet::new();
    for (chat, sent) in &repeats {
        let downtime = doubts.downtimes.iter().find(|down| down.contains(&sent.at));
        match texts.contains(&(chat, &sent.text)) {
            true if take(&mut lost_answers, *chat, sent) => causes[0] += 1,
            true if take(&mut at_kills, *chat, sent) => causes[1] += 1,
            true if downtime.is_some_and(|down| excused.insert((chat, down.start))) => {
                causes[2] += 1
            }
            _ => faults.entry(UNTRACED).or_default().push(format!("{chat}: {sent:?}")),
        }
    }

    println!(
        "{} messages, {reminders} reminders, {tools} tools run by the model, {rows} rows for Notion",
        traffic.requests.len()
    );
    let [lost, killed, down] = causes;
    println!(
        "repeated sends: {lost} whose answer was lost, {killed} under way at a kill, {down} while Postgres was down"
    );
    let mut examples = Vec::new();
    for fault in [LOST, TWICE, OUT_OF_ORDER, SILENT, DOUBLED, MISSING, UNTRACED] {
        let cases = faults.remove(fault).unwrap_or_default();
        println!("{fault}: {}", cases.len());
        examples.extend(cases.into_iter().take(3).map(|case| format!("{fault}: {case}")));
    }
    let log = std::fs::read_to_string(stage.home.0.path().join("log")).unwrap();
    assert!(!log.contains("panicked"), "{log}");
    assert!(
        examples.is_empty(),
        "{examples:#?}\n{:#?}",
        Vec::from_iter(log.lines().rev().take(40))
    );
    assert!(reminders > 0 && tools > 0 && rows > 0, "the run was too short to show anything");
}

const LOST: &str = "messages lost";
const TWICE: &str = "effects applied twice";
const OUT_OF_ORDER: &str = "replies out of order";
const SILENT: &str = "reminders or news lost";
const DOUBLED: &str = "Notion rows doubled";
const MISSING: &str = "Notion rows missing";
const UNTRACED: &str = "repeated sends with no such cause";
