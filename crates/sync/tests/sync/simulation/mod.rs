//! Random edits on both sides, two workers, crashes and faults; then checks that all ends well.
//!
//! `SYNC_SEEDS=10000` runs more seeds, and `SYNC_FIRST_SEED=123 SYNC_SEEDS=1` one again. The seed
//! fixes every choice; only a crash in the middle of a transaction may land a statement apart.
#![expect(clippy::unwrap_used, reason = "test support")]

mod checks;
mod edits;
mod worker;

use std::{
    collections::{BTreeMap, HashMap},
    sync::atomic::{AtomicU64, Ordering},
};

use chrono::TimeDelta;
use fastrand::Rng;
use testkit::notion::{Call, Database, Fault, Held, Row, Served};
use worker::{Phase, Worker};

use crate::world::{ANN, BOB, World, text};

const SEEDS: u64 = 30;
const STEPS: usize = 60;
/// Notion gives up on a request after this long, so none takes effect later.
const LATEST_EFFECT: TimeDelta = TimeDelta::seconds(60);
/// Keeps every value that Postgres ever held, to tell an edit that was replaced from one that was lost.
const HISTORY: &str = "
    CREATE TABLE history (line text);
    CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO history VALUES (NEW::text); RETURN NULL; END';
    CREATE TRIGGER keep AFTER INSERT OR UPDATE ON preferences FOR EACH ROW EXECUTE FUNCTION keep();
    CREATE TRIGGER keep AFTER INSERT OR UPDATE ON items FOR EACH ROW EXECUTE FUNCTION keep();";
const WIPE: &str = "
    DELETE FROM preferences; DELETE FROM items; DELETE FROM preferences_sync; DELETE FROM items_sync; DELETE FROM jobs;
    DELETE FROM notion_sync_queue; DELETE FROM notion_notices; DELETE FROM history;
    UPDATE notion_databases SET source = NULL, columns = '{}', polled_at = NULL, paused_until = NULL, error = NULL, blocked = false;";

/// What has happened to one preference or one task.
#[derive(Debug, Default)]
struct Story {
    /// The value or title that the chat last gave it; None if the chat removed it or never had it.
    chat_value: Option<String>,
    removed_in_chat: bool,
    hand_edited: bool,
    ever_trashed: bool,
    /// A person trashed its page, and the chat has not set it since.
    in_trash: bool,
    /// It was a secret or its chat had sync off.
    withheld: bool,
    /// A person gave it a second row, or brought one back, so which row counts is open.
    tangled: bool,
    /// It may be left in Postgres with no row in force: its row was purged or renamed.
    unmoored: bool,
}

/// A value that a person typed into a cell.
struct HandEdit {
    row: Row,
    column: &'static str,
    value: String,
    step: usize,
}

struct Simulation<'a> {
    world: &'a World,
    rng: Rng,
    preferences: Database,
    tasks: Database,
    settings: Vec<(&'static str, String)>,
    step: usize,
    stories: BTreeMap<String, Story>,
    hand_edits: Vec<HandEdit>,
    /// Hand-typed values that the engine wrote over after it could have read them.
    overwritten: Vec<String>,
    tally: &'a mut BTreeMap<&'static str, u64>,
    log: Vec<String>,
}

#[test]
fn random_edits_crashes_and_faults_end_in_agreement() {
    let number =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().unwrap());
    let (first, count) = (number("SYNC_FIRST_SEED", 0), number("SYNC_SEEDS", SEEDS));
    let next = AtomicU64::new(first);
    let run_some = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(run_seeds(
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)),
            first + count,
        ))
    };
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8) * 2);
    let mut tally = BTreeMap::new();
    std::thread::scope(|scope| {
        for thread in (0..threads).map(|_| scope.spawn(run_some)).collect::<Vec<_>>() {
            for (what, times) in thread.join().expect("a seed failed") {
                *tally.entry(what).or_insert(0) += times;
            }
        }
    });
    println!("{tally:#?}");
    assert_eq!(tally["seeds"], count);
}

async fn run_seeds(seeds: impl Iterator<Item = u64>, end: u64) -> BTreeMap<&'static str, u64> {
    let (mut world, mut tally) = (World::bare().await, BTreeMap::new());
    world.admit(&[BOB]).await;
    execute(&world, HISTORY).await;
    for (done, seed) in seeds.take_while(|seed| *seed < end).enumerate() {
        execute(&world, WIPE).await;
        if done % 50 == 49 {
            // The test server has no autovacuum.
            let mut tx = world.tx().await;
            for statement in ["COMMIT", "VACUUM"] {
                sqlx::raw_sql(statement).execute(&mut *tx).await.unwrap();
            }
        }
        world.notion.reset();
        // Retries take their jitter from this thread's generator.
        fastrand::seed(seed);
        let into_the_minute = world.db.now().timestamp() % 60;
        world.db.clock().advance(TimeDelta::seconds(60 - into_the_minute));
        let (preferences, tasks) =
            (world.notion.add_preferences_database(), world.notion.add_tasks_database());
        preferences.add_column("SyncNote", "rich_text");
        let mut settings = vec![
            ("NOTION_PREFERENCES_DB_ID", preferences.data_source_id()),
            ("NOTION_TASKS_DB_ID", tasks.data_source_id()),
        ];
        if seed % 4 == 0 {
            settings.push((
                "NOTION_PREFERENCE_PROFILES_DB_ID",
                world.notion.add_profiles_database().data_source_id(),
            ));
        }
        world.configure(&settings);
        let mut simulation = Simulation {
            world: &world,
            rng: Rng::with_seed(seed),
            preferences,
            tasks,
            settings,
            step: 0,
            stories: BTreeMap::new(),
            hand_edits: Vec::new(),
            overwritten: Vec::new(),
            tally: &mut tally,
            log: vec![format!("seed {seed}")],
        };
        simulation.run().await;
        simulation.count("seeds");
        if seed % 250 == 249 {
            println!("seed {seed} passed");
        }
    }
    tally
}

async fn execute(world: &World, statements: &'static str) {
    let mut tx = world.tx().await;
    sqlx::raw_sql(statements).execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
}

impl Simulation<'_> {
    async fn run(&mut self) {
        if self.rng.bool() {
            self.tasks.add_column("ExternalId", "rich_text");
        }
        self.world.notion.set_page_size(self.pick(&[2, 100, 100]));
        self.world.notion.set_query_lag(TimeDelta::seconds(self.pick(&[0, 2, 8])));
        for _ in 0..3 {
            self.chat_edit().await;
        }
        // Most seeds begin with rows on both sides, and the rest with a first sync under fire.
        if self.rng.u8(..4) > 0 {
            self.world.pass().await;
        } else {
            self.request_pass().await;
        }
        let mut workers = [self.new_worker().await, self.new_worker().await];
        for _ in 0..STEPS {
            self.step += 1;
            let worker = self.rng.usize(..2);
            match self.rng.u8(..100) {
                0..12 => self.chat_edit().await,
                12..24 => self.hand_edit().await,
                24..30 => self.let_time_pass(&mut workers).await,
                30 => self.request_pass().await,
                31 => self.disturb_workspace(),
                32..34 => self.crash(&mut workers[worker]).await,
                _ => {
                    for _ in 0..self.rng.usize(1..=3) {
                        self.advance(&mut workers[worker]).await;
                    }
                }
            }
        }
        drop(workers);
        self.settle().await;
        self.check().await;
    }

    async fn new_worker(&self) -> Worker {
        Worker::new(self.world, &self.settings).await
    }

    async fn request_pass(&mut self) {
        self.note("a pass is asked for".to_owned());
        let mut tx = self.world.tx().await;
        sync::request_pass(&mut tx, None).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// Takes the worker on to its next request, or has that request served, or answered.
    async fn advance(&mut self, worker: &mut Worker) {
        self.step += 1;
        match std::mem::replace(&mut worker.phase, Phase::Running) {
            Phase::Asking(held) => {
                worker.phase = Phase::Awaiting(self.serve(held, &mut worker.reads).await)
            }
            Phase::Awaiting(served) => {
                served.answer();
                worker.run(None).await;
            }
            Phase::Running => worker.run(None).await,
        }
    }

    /// Kills a worker where it stands, or some way into its next stretch of SQL.
    async fn crash(&mut self, worker: &mut Worker) {
        self.count("crashes");
        self.note("a worker crashes".to_owned());
        let turns = self.rng.usize(..25);
        if let (true, Phase::Awaiting(_) | Phase::Running) = (self.rng.bool(), &worker.phase) {
            if let Phase::Awaiting(served) = std::mem::replace(&mut worker.phase, Phase::Running) {
                served.answer();
            }
            worker.run(Some(turns)).await;
        }
        *worker = self.new_worker().await;
    }

    /// Requests hang meanwhile, so leases run out under workers that are still alive.
    async fn let_time_pass(&mut self, workers: &mut [Worker]) {
        let period = TimeDelta::seconds(self.pick(&[1, 3, 6, 12, 30, 30, 65, 160, 1800]));
        for worker in workers {
            let too_late =
                |held: &Held| self.world.db.now() + period > held.request.at + LATEST_EFFECT;
            if matches!(&worker.phase, Phase::Asking(held) if too_late(held)) {
                self.advance(worker).await;
            }
        }
        self.note(format!("{} s pass", period.num_seconds()));
        self.world.db.clock().advance(period);
    }

    /// `reads` has the step at which this worker last saw each page.
    async fn serve(&mut self, held: Held, reads: &mut HashMap<String, usize>) -> Served {
        let request = held.request.clone();
        let faults = [Fault::PASSING.as_slice(), &[Fault::Unauthorized, Fault::Forbidden]].concat();
        let fault = match self.rng.u8(..100) {
            0..7 => Some(self.pick(&faults)),
            7..22 if request.call.is_write() => Some(
                self.pick(&[Fault::SaveThenDrop, Fault::SaveThenUnavailable { with_id: false }]),
            ),
            _ => None,
        };
        if let Some(fault) = fault {
            self.count("faults");
            self.world.notion.fail_next(request.call, fault);
        }
        self.count("requests");
        self.note(format!(
            "{:?} {} {fault:?} {}",
            request.call,
            request.id.as_deref().unwrap_or(""),
            request.body
        ));

        let page = request.id.unwrap_or_default();
        let shows =
            |edit: &HandEdit| text(&edit.row, edit.column) == edit.value && !edit.row.in_trash();
        let at_stake = |edit: &HandEdit| {
            request.call == Call::UpdatePage && edit.row.id() == page && shows(edit)
        };
        let at_stake: Vec<_> =
            (0..self.hand_edits.len()).filter(|&index| at_stake(&self.hand_edits[index])).collect();
        let pages_before = self.pages().len();
        let served = held.serve().await;
        for index in at_stake {
            let edit = &self.hand_edits[index];
            if shows(edit)
                || (edit.row.in_trash() && self.stories[&self.name_of(&edit.row)].withheld)
            {
                continue;
            }
            match reads.get(&page) {
                Some(read) if *read < edit.step => {
                    self.count("hand edits lost between our read and our write")
                }
                _ => self.overwritten.push(edit.value.clone()),
            }
        }
        if fault.is_none() && matches!(request.call, Call::RetrievePage | Call::UpdatePage) {
            reads.insert(page, self.step);
        } else if self.pages().len() > pages_before {
            reads.extend(
                self.pages()
                    .iter()
                    .map(|row| (row.id(), self.step))
                    .filter(|it| !reads.contains_key(&it.0))
                    .collect::<Vec<_>>(),
            );
        }
        served
    }

    fn disturb_workspace(&mut self) {
        let database = if self.rng.bool() { self.preferences.clone() } else { self.tasks.clone() };
        let has =
            |database: &Database, name| database.columns().iter().any(|(column, _)| column == name);
        let choice = self.rng.u8(..6);
        self.note(format!("disturbance {choice} in {}", database.title()));
        match choice {
            0 => database.unshare(),
            1 | 2 => database.share(),
            3 if !has(&self.tasks, "ExternalId") => {
                self.tasks.add_column("ExternalId", "rich_text")
            }
            4 if has(&self.preferences, "Category") => {
                self.preferences.rename_column("Category", "Kind")
            }
            _ if has(&self.tasks, "Priority") => self.tasks.delete_column("Priority"),
            _ => {}
        }
    }

    async fn settle(&mut self) {
        self.preferences.share();
        self.tasks.share();
        self.world.notion.heal();
        // Long enough for every lease, backoff and doubt to run out.
        self.world.db.clock().advance(TimeDelta::minutes(10));
        for round in 0.. {
            let writes = self.world.notion.writes();
            self.world.pass().await;
            if self.world.notion.writes() == writes {
                break;
            }
            assert!(round < 4, "a further pass always writes");
            self.world.db.clock().advance(TimeDelta::seconds(20));
        }
    }

    fn pages(&self) -> Vec<Row> {
        [self.preferences.all_rows(), self.tasks.all_rows()].concat()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn chat(&mut self) -> i64 {
        self.pick(&[ANN, ANN, BOB])
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn note(&mut self, line: String) {
        self.log.push(format!(
            "{:>3} {} {line}",
            self.step,
            self.world.db.now().format("%H:%M:%S")
        ));
    }
}

impl Drop for Simulation<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}\n{:#?}\n{} failed", self.log.join("\n"), self.pages(), self.log[0]);
        }
    }
}
