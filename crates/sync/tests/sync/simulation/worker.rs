//! A worker that moves only when told to, and stops at each request to Notion.

use std::{collections::HashMap, future::poll_fn, pin::Pin, task::Poll};

use db::{Db, queue::Workers};
use sync::Engine;
use testkit::notion::{Gate, Held, Served};
use tokio_util::sync::CancellationToken;

use crate::world::{self, World};

pub(super) enum Phase {
    Running,
    /// Its request has not reached Notion.
    Asking(Held),
    /// Notion has served its request, and the answer has not reached it.
    Awaiting(Served),
}

pub(super) struct Worker {
    /// First, so that a crash ends the job before it breaks the connection.
    work: Option<Pin<Box<dyn Future<Output = ()>>>>,
    pub phase: Phase,
    pub reads: HashMap<String, usize>,
    gate: Gate,
    engine: Engine,
    db: Db,
}

impl Worker {
    pub(super) async fn new(world: &World, settings: &[(&str, String)]) -> Self {
        let gate = world.notion.gate().await;
        // A batch of one has each worker do one job at a time.
        let own =
            [("NOTION_BASE_URL", gate.url().to_owned()), ("TG_MEMORY_PUSH_BATCH", "1".to_owned())];
        let engine = Engine::new(
            world.db.clone(),
            world::settings(&world.notion, &[settings, &own].concat()),
        );
        let (engine, db) = (engine.unwrap().unwrap(), world.db.clone());
        Self { work: None, phase: Phase::Running, reads: HashMap::new(), gate, engine, db }
    }

    /// Runs until it sends a request or has nothing to do, or has been woken `most_turns` times.
    pub(super) async fn run(&mut self, mut most_turns: Option<usize>) {
        let work = self.work.get_or_insert_with(|| {
            let mut workers = Workers::new(self.db.clone());
            self.engine.serve(&mut workers);
            Box::pin(async move { workers.drain(&CancellationToken::new()).await.unwrap() })
        });
        let rationed = poll_fn(|context| match &mut most_turns {
            Some(0) => Poll::Ready(()),
            turns => {
                *turns = turns.map(|left| left - 1);
                work.as_mut().poll(context)
            }
        });
        tokio::select! {
            biased;
            held = self.gate.arrival() => self.phase = Phase::Asking(held),
            () = rationed => self.work = None,
        }
    }
}
