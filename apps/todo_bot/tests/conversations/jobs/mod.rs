//! The planner's benchmark: jobs that are judged by what ends up stored and by who is told.
//!
//! `docs/planner.md` gives the commands and the files' form. The jobs and the recorded answers in
//! `tests/jobs` are model-written.

mod recorded;
mod store;

use std::{env, time::Duration};

use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::{Value, json};
use testkit::{openai::Kind, telegram::Sent};

use self::{recorded::Player, store::plain};
use crate::{
    family::marry,
    world::{Person, World},
};

const JOBS: &str = include_str!("../../jobs/jobs.jsonl");
const ANSWERS: &str = include_str!("../../jobs/answers.jsonl");
const EMPTIED: &str = "reminders events items chores shopping_items shopping_history lists chat_messages outbox \
    questions changes action_log model_usage";
/// The first button of a plan, and of the question before forgetting.
const AGREE: [&str; 4] = ["Yes, do it", "Да, сделать", "Forget", "Забыть"];

#[derive(Deserialize)]
struct Job {
    lang: String,
    topic: String,
    before: Vec<String>,
    messages: Vec<Value>,
    stored: Vec<Vec<String>>,
    more: Option<String>,
    gone: Vec<Vec<String>>,
    told: Option<Vec<String>>,
    says: Vec<String>,
}

/// What came of a job.
#[derive(Debug)]
struct Played {
    changed: Vec<String>,
    gone: Vec<String>,
    told: String,
    replies: Vec<String>,
}

#[derive(Default)]
struct Score {
    done: usize,
    /// The numbers of the jobs that changed nothing, or only what was asked for but not all of it.
    not_done: Vec<usize>,
    /// Those of the jobs that changed what they should not have.
    wrong: Vec<usize>,
    by_rules: usize,
    calls: usize,
    tokens: usize,
}

fn has_all(text: &str, fragments: &[String]) -> bool {
    fragments.iter().all(|fragment| plain(fragment).split('|').any(|one| text.contains(one)))
}

/// How many of the `lines` were not asked for, and how many `patterns` fit no line. Lines with `more` are free.
fn unmatched(lines: &[String], patterns: &[Vec<String>], more: Option<&str>) -> (usize, usize) {
    let counted = lines.iter().filter(|line| more.is_none_or(|more| !line.contains(more)));
    let fitting =
        counted.clone().filter(|line| patterns.iter().any(|pattern| has_all(line, pattern)));
    let missing =
        patterns.iter().filter(|pattern| !lines.iter().any(|line| has_all(line, pattern)));
    (counted.count() - fitting.count().min(patterns.len()), missing.count())
}

/// A couple with a daughter, whose store is emptied for each job.
struct Home {
    world: World,
    language: String,
    player: Option<Player>,
    /// What was there before the first job.
    kept: String,
}

impl Home {
    async fn new(language: &str, server: Option<(&str, &str)>) -> Self {
        let mut world = World::new().await;
        let player = match server {
            None => Some(Player::of(world.connect_model())),
            Some((url, model)) => {
                world.set("OPENAI_BASE_URL", url).set("TG_AI_MODEL", model);
                world
                    .set("OPENAI_API_KEY", env::var("OPENAI_API_KEY").unwrap_or("none".to_owned()));
                world.set("TG_AI_DEADLINE_SECONDS", 600);
                None
            }
        };
        world.start().await;
        let mut home = Self { world, language: language.to_owned(), player, kept: String::new() };
        let [me, partner] = home.couple();
        marry(&me, &partner).await;
        for person in [&me, &partner] {
            home.say(person, "/tz UTC").await;
        }
        home.say(
            &me,
            if language == "ru" {
                "нашу дочку зовут Маша"
            } else {
                "our daughter Mia is 7"
            },
        )
        .await;
        let last = async |table| {
            home.world.column(&format!("SELECT max(id) FROM {table}")).await.remove(0)
        };
        let (facts, preferences) = (last("facts").await, last("preferences").await);
        home.kept = format!(
            "DELETE FROM facts WHERE id > {facts}; DELETE FROM preferences WHERE id > {preferences}"
        );
        home
    }

    fn couple(&self) -> [Person<'_>; 2] {
        let names = if self.language == "ru" { ["Оля", "Дима"] } else { ["Sarah", "Tom"] };
        [(7, names[0]), (8, names[1])].map(|(id, name)| self.world.person(id, name, &self.language))
    }

    async fn say(&self, person: &Person<'_>, text: &str) -> Vec<Sent> {
        person.say(text);
        self.hears(person).await
    }

    async fn hears(&self, person: &Person<'_>) -> Vec<Sent> {
        self.settle().await;
        person.hears_all().await
    }

    /// A real model may take longer than a test waits.
    async fn settle(&self) {
        while self.player.is_none() && !self.world.is_settled().await {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        self.world.settle().await;
    }

    async fn play(&self, job: &Job, answers: &Value) -> Played {
        let (world, [me, partner]) = (&self.world, self.couple());
        let emptying =
            String::from_iter(EMPTIED.split(' ').map(|table| format!("DELETE FROM {table};")));
        world.execute(&format!("{emptying} {}", self.kept)).await;
        for line in &job.before {
            match (line.strip_prefix("partner: "), line.strip_prefix("wait: ")) {
                (Some(text), _) => drop(self.say(&partner, text).await),
                (_, Some(hours)) => world.advance(TimeDelta::hours(hours.parse().unwrap())).await,
                _ => drop(self.say(&me, line).await),
            }
        }
        // The news of all that is taken as heard, and the model has to find it in the store.
        world.execute("DELETE FROM outbox WHERE part IS NOT NULL; DELETE FROM chat_messages; DELETE FROM model_usage").await;
        let _ = (self.hears(&me).await, self.hears(&partner).await);
        let speaker = world.column("SELECT space_id FROM chats WHERE chat_id = 7").await.remove(0);
        let (before, mut replies) = (store::read(world, &speaker).await, Vec::new());

        for (place, message) in job.messages.iter().enumerate() {
            self.player.iter().for_each(|player| player.load(&answers[place]));
            self.send(&me, message).await;
            let heard = self.hears(&me).await;
            replies.extend(heard.iter().map(|sent| sent.text.clone()));
            for sent in heard {
                if let Some(agree) =
                    sent.buttons.iter().find(|button| AGREE.contains(&button.label.as_str()))
                {
                    me.press(sent.message_id, &agree.label);
                    replies.extend(self.hears(&me).await.into_iter().map(|sent| sent.text));
                }
            }
        }
        let mut told = Vec::from_iter(self.hears(&partner).await.into_iter().map(|sent| sent.text));
        told.extend(
            world.column("SELECT part #>> '{text,text}' FROM outbox WHERE part ? 'news'").await,
        );
        let (changed, gone) = store::difference(&before, &store::read(world, &speaker).await);
        Played { changed, gone, told: plain(&told.join("\n")), replies }
    }

    async fn send(&self, me: &Person<'_>, message: &Value) {
        let Some(forward) = message["forward"].as_str() else {
            me.say(message.as_str().unwrap());
            return;
        };
        me.say(message["text"].as_str().unwrap());
        let origin = json!({"type": "hidden_user", "date": self.world.clock.now().timestamp(), "sender_user_name": message["from"]});
        me.send(json!({"forward_origin": origin, "text": forward}));
        // The bot waits a moment for more forwards.
        self.settle().await;
        self.world.clock.advance(TimeDelta::seconds(1));
    }
}

/// Plays the jobs whose numbers, from 1, are `chosen`. With no `server`, the recorded answers are the model's.
async fn score(server: Option<(&str, &str)>, is_chosen: impl Fn(usize) -> bool) -> Score {
    crate::snapshots::skip();
    let answers =
        Vec::from_iter(ANSWERS.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let jobs = JOBS.lines().map(|line| serde_json::from_str::<Job>(line).unwrap());
    let mut jobs = Vec::from_iter((1..).zip(jobs).filter(|(number, _)| is_chosen(*number)));
    let waits = |job: &Job| job.before.iter().any(|line| line.starts_with("wait: "));
    jobs.sort_by_key(|(_, job)| (job.lang.clone(), waits(job)));
    let (mut score, mut reusable) = (Score::default(), None::<Home>);
    for (number, job) in jobs {
        let home = match reusable.take().filter(|home| home.language == job.lang) {
            Some(home) => home,
            None => Home::new(&job.lang, server).await,
        };
        let recorded = answers.iter().find(|answers| answers["job"] == number);
        let asked_before = home.world.model.requests(Kind::Planner).len();
        let played = home.play(&job, recorded.map_or(&Value::Null, |one| &one["answers"])).await;
        let calls = "SELECT count(*) FROM turn_traces, jsonb_array_elements(steps) step WHERE step ->> 'step' = 'model'";
        let tokens = "SELECT coalesce(sum(prompt_tokens + completion_tokens), 0) FROM model_usage WHERE purpose = 'planner'";
        let count = async |query| home.world.column(query).await[0].parse::<usize>().unwrap();
        let (calls, tokens) = (count(calls).await, count(tokens).await);
        home.world.execute("DELETE FROM turn_traces").await;

        let (stray, missing) = unmatched(&played.changed, &job.stored, job.more.as_deref());
        // A fact is stored anew when it changes.
        let has_new_fact = played.changed.iter().any(|line| line.starts_with("fact:"));
        let (lost, left) = unmatched(&played.gone, &job.gone, has_new_fact.then_some("fact:"));
        let is_leak =
            job.told.as_ref().is_some_and(|told| told.is_empty() && !played.told.is_empty());
        // A recorded answer shows something only if the model was given what it says.
        let is_grounded = home.world.model.requests(Kind::Planner).len() == asked_before
            || has_all(&plain(&home.world.last_prompt()), &job.says);
        let is_told = has_all(&played.told, job.told.as_deref().unwrap_or_default())
            && has_all(&plain(&played.replies.join("\n")), &job.says);
        let failures = match () {
            () if stray + lost > 0 || is_leak => Some(&mut score.wrong),
            () if missing + left > 0 || !is_told || !is_grounded => Some(&mut score.not_done),
            () => None,
        };
        match failures {
            Some(failures) => {
                println!(
                    "{number}. {} ({calls} calls): {}\n{played:#?}",
                    job.topic,
                    json!(job.messages)
                );
                failures.push(number);
            }
            None => score.done += 1,
        }
        (score.by_rules, score.calls, score.tokens) =
            (score.by_rules + usize::from(calls == 0), score.calls + calls, score.tokens + tokens);
        reusable = Some(home).filter(|_| !waits(&job));
    }
    let Score { done, not_done, wrong, by_rules, calls, tokens } = &score;
    println!(
        "done: {done}; not done: {not_done:?}; wrong: {wrong:?}; never reached the model: {by_rules}; calls: {calls}; tokens: {tokens}"
    );
    score
}

#[tokio::test]
async fn the_english_jobs_are_possible() {
    let score = score(None, |number| number <= 36).await;
    assert_eq!((score.not_done, score.wrong), (vec![], vec![]));
}

#[tokio::test]
async fn the_russian_jobs_are_possible() {
    let score = score(None, |number| number > 36).await;
    assert_eq!((score.not_done, score.wrong), (vec![], vec![]));
}

#[tokio::test]
#[ignore = "a measurement, which needs JOBS_URL and JOBS_MODEL"]
async fn of_a_real_model() {
    let (url, model) = (env::var("JOBS_URL").unwrap(), env::var("JOBS_MODEL").unwrap());
    let step = env::var("JOBS_EVERY").map_or(1, |step| step.parse().unwrap());
    let score = score(Some((&url, &model)), |number| number % step == 0).await;
    assert!(score.calls > 0, "no job reached the model");
}
