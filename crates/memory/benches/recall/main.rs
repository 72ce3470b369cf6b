//! Measures recall through the real store, on an embedded Postgres with the product's settings.
//! docs/recall.md says how to run it.

mod corpus;
mod one_bit;
mod quality;
mod speed;
mod store;

use std::path::Path;

use anyhow::{Result, bail, ensure};

use self::store::Store;

/// The ranking was tuned on so many of LoCoMo's conversations, and on no others.
const TUNED_ON: usize = 3;
const LONG_CHAT: usize = 10_000;

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let scratch = tempfile::tempdir()?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            let store = Store::open(scratch.path()).await?;
            quality::report(&store, "own set", &[corpus::own()?]).await
        }
        ["--russian", part @ ("tuning" | "held-out")] => {
            let store = Store::open(scratch.path()).await?;
            quality::report(&store, part, &[corpus::russian(part)?]).await
        }
        [locomo, "--tuning", "--buried"] => {
            let mut buried = Vec::new();
            for at in 0..TUNED_ON {
                let mut others = corpus::locomo(Path::new(locomo))?;
                others.truncate(TUNED_ON);
                ensure!(at < others.len(), "the file has too few conversations");
                let mut one = others.remove(at);
                one.bury(&others, LONG_CHAT);
                buried.push(one);
            }
            quality::report(&Store::open(scratch.path()).await?, "tuning, buried", &buried).await
        }
        [locomo, "--speed", folder] => {
            let conversations = corpus::locomo(Path::new(locomo))?;
            speed::report(&Store::open(Path::new(folder)).await?, &conversations).await
        }
        [locomo, "--buried"] => {
            let mut tuning = corpus::locomo(Path::new(locomo))?;
            let mut held_out = tuning.split_off(TUNED_ON.min(tuning.len()));
            held_out.iter_mut().for_each(|one| one.bury(&tuning, LONG_CHAT));
            let store = Store::open(scratch.path()).await?;
            quality::report(&store, "held out, buried", &held_out).await
        }
        [locomo] | [locomo, "--tuning"] => {
            let conversations = corpus::locomo(Path::new(locomo))?;
            let (tuning, held_out) = conversations.split_at(TUNED_ON.min(conversations.len()));
            let store = Store::open(scratch.path()).await?;
            quality::report(&store, "tuning", tuning).await?;
            if arguments.len() == 1 {
                quality::report(&store, "held out", held_out).await?;
                one_bit::report(&store, &conversations).await?;
            }
            Ok(())
        }
        _ => bail!(
            "usage: cargo bench -p memory --bench recall -- [LOCOMO_JSON [--tuning] [--buried] | LOCOMO_JSON --speed FOLDER | --russian PART]"
        ),
    }
}
