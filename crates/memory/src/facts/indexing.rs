//! Each chat has a search index of its own, with a copy of every fact that it may read. A hit is
//! only ever a pointer: the fact itself is read again under the audience.

use config::Settings;
use db::{Result, Tx};
use people::{Audience, Whose, families};

use super::Fact;
use crate::{
    preferences::ChatSettings,
    recall::{self, Source},
};

pub(super) async fn index(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    fact: &Fact,
) -> Result<()> {
    let readers = match audience.whose(fact.space_id) {
        Whose::Family => families::readers(tx, audience).await?,
        Whose::Couple => {
            let mut readers = families::readers(tx, audience).await?;
            readers.retain(|reader| reader.couple() == audience.couple());
            readers
        }
        Whose::Own if fact.space_id == audience.history() => vec![audience.clone()],
        Whose::Own => vec![audience.home().unwrap_or_else(|| audience.clone())],
    };
    for reader in readers {
        if ChatSettings::of(tx, &reader, settings).await?.chat_memory {
            recall::index(tx, &reader, Source::Fact(fact.id.0), &fact.words, fact.valid_from)
                .await?;
        }
    }
    Ok(())
}

/// Brings a chat's index into line after a change of family, or a time with memory off.
pub async fn reindex(tx: &mut Tx, audience: &Audience, settings: &Settings) -> Result<()> {
    // A dialog searches its home's index for facts.
    if audience.is_dialog() {
        return Ok(());
    }
    let spaces = [Some(audience.own()), audience.family(), audience.couple()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    let missing: Vec<Fact> = sqlx::query_as(concat!(
        "WITH stale AS (DELETE FROM recall_entries USING facts
                        WHERE recall_entries.space_id = $2 AND place > 1::bigint << 48 AND fact_id = facts.id AND facts.space_id <> ALL ($1))
         SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND NOT EXISTS (SELECT FROM recall_entries WHERE space_id = $2 AND fact_id = facts.id)"
    ))
    .bind(spaces)
    .bind(audience.history())
    .fetch_all(&mut **tx)
    .await?;
    if !missing.is_empty() && ChatSettings::of(tx, audience, settings).await?.chat_memory {
        for fact in missing {
            recall::index(tx, audience, Source::Fact(fact.id.0), &fact.words, fact.valid_from)
                .await?;
        }
    }
    Ok(())
}
