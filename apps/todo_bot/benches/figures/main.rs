//! The product's figures, taken from the real binary and a durable Postgres. See docs/figures.md.

mod beside;
mod calendar;
mod crowd;
mod economy;
mod families;
mod floor;
mod http;
mod import;
mod machine;
mod reminders;
mod report;
mod rig;
mod talk;
mod turns;

use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::{report::Figure, turns::Search};

#[derive(Parser)]
struct Arguments {
    /// What to measure; by default, the speed table.
    names: Vec<Name>,
    /// Divide the sizes by this, to try the benchmark itself out.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    shrink: u32,
    /// First measure this build beside another build's `todo_bot`.
    #[arg(long)]
    beside: Option<std::path::PathBuf>,
    /// Measure everything.
    #[arg(long, conflicts_with = "names")]
    all: bool,
    /// Be the floor's process, given a data folder and a bot's address.
    #[arg(long, hide = true, num_args = 2)]
    floor: Vec<String>,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Name {
    /// A command's turn against a bare loop.
    Floor,
    /// Command turns a second over many chats, with little and with much stored.
    Throughput,
    /// Model calls before a reply.
    ModelCalls,
    /// Idle memory over 100,000 turns.
    Endurance,
    /// From the start to the first reply.
    WarmStart,
    /// Queries while nothing happens.
    Idle,
    /// Turns, and the idle memory before and after them.
    Turns,
    /// The same with an embedding model, so that each turn searches by meaning too.
    TurnsWithEmbeddings,
    /// How late reminders come, with few and with many pending.
    Lateness,
    /// Many reminders due at one instant.
    Burst,
    /// A reminder in flight when its worker is killed.
    Takeover,
    /// Building a context with one family in the database, and with many.
    Families,
    /// A week's view, a clash check and the picture, in a small calendar and a large one.
    Calendar,
    /// Importing a large Telegram history.
    Import,
    /// Batches stored and contexts read over the HTTP API.
    Http,
    /// The same with an embedding model.
    HttpWithEmbeddings,
}

impl Name {
    const SPEED_TABLE: [Self; 7] = [
        Self::Floor,
        Self::Turns,
        Self::Throughput,
        Self::ModelCalls,
        Self::Endurance,
        Self::WarmStart,
        Self::Idle,
    ];

    async fn measure(self, shrink: u32) -> Result<Vec<Figure>> {
        match self {
            Self::Floor => floor::measure(10_000 / shrink, 300 / shrink).await,
            Self::Throughput => crowd::throughput(1000 / shrink).await,
            Self::ModelCalls => economy::model_calls().await,
            Self::Endurance => crowd::endurance(1000 / shrink, 100_000 / shrink as usize).await,
            Self::WarmStart => economy::warm_start(10_000 / shrink).await,
            Self::Idle => economy::idle_queries(Duration::from_secs(60) / shrink).await,
            Self::Turns => turns::measure(10_000 / shrink, 300 / shrink, Search::Words).await,
            Self::TurnsWithEmbeddings => {
                turns::measure(10_000 / shrink, 300 / shrink, Search::Embeddings).await
            }
            Self::Lateness => {
                let few = reminders::lateness(100_000 / shrink, 1000 / shrink).await?;
                let many = reminders::lateness(1_000_000 / shrink, 1000 / shrink).await?;
                Ok(few.into_iter().chain(many).collect())
            }
            Self::Burst => reminders::burst(1000 / shrink).await,
            Self::Families => families::measure(1000 / shrink).await,
            Self::Calendar => calendar::measure(100 / shrink).await,
            Self::Import => import::measure(200 / shrink).await,
            Self::Takeover => reminders::takeover().await,
            Self::Http => http::measure(shrink, Search::Words).await,
            Self::HttpWithEmbeddings => http::measure(shrink, Search::Embeddings).await,
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { names, shrink, beside, all, floor, bench } = Arguments::parse();
    if let [data_dir, bot_url] = floor.as_slice() {
        return floor::run_bare_loop(data_dir.as_ref(), bot_url).await;
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !bench {
        return Ok(());
    }
    println!("{}", machine::describe()?);
    println!("Telegram, the model and Notion are stand-ins on loopback.\n");
    report::print_header();
    if let Some(other) = beside {
        beside::measure(&other, shrink).await?.iter().for_each(Figure::print);
    }
    let names = match names.as_slice() {
        [] if all => Name::value_variants(),
        [] => &Name::SPEED_TABLE,
        names => names,
    };
    for &name in names {
        let figures = name.measure(shrink).await.with_context(|| format!("{name:?} is invalid"))?;
        figures.iter().for_each(Figure::print);
    }
    Ok(())
}
