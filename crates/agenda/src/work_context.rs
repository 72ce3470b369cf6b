//! A compact digest of one chat's open work, kept ready for the planner.

use chrono::TimeDelta;
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use when::Zone;

use crate::items::{self, Due, Filter, Item, Kind};

const SECTIONS: [(Kind, &str, u32); 3] =
    [(Kind::Task, "Tasks", 20), (Kind::Post, "Posts", 8), (Kind::Idea, "Ideas", 8)];
const MAX_TITLE_CHARS: usize = 120;

async fn digest(tx: &mut Tx, audience: &Audience, zone: Zone) -> Result<Clean> {
    let mut lines = Vec::new();
    for (kind, heading, most) in SECTIONS {
        let kinds = [kind];
        let filter = Filter::open(&kinds, zone);
        let open = items::list(tx, audience, filter, 0, most).await?;
        if !open.is_empty() {
            lines.push(format!("{heading} ({} open):", items::count(tx, audience, filter).await?));
            lines.extend(open.iter().map(|item| line(item, zone)));
        }
    }
    Ok(Clean::new(lines.join("\n")))
}

/// The chat must be locked, or an item that is being deleted could be stored again.
pub async fn refresh(tx: &mut Tx, audience: &Audience, zone: Zone) -> Result<()> {
    let digest = digest(tx, audience, zone).await?;
    sqlx::query(
        "INSERT INTO work_context_cache (space_id, digest, updated_at) VALUES ($1, $2, $3)
         ON CONFLICT (space_id) DO UPDATE SET digest = $2, updated_at = $3",
    )
    .bind(audience.space())
    .bind(digest)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Empties the stored digest, which lacks a new item and may hold an item's former words.
pub(crate) async fn invalidate(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "INSERT INTO work_context_cache (space_id, digest, updated_at) VALUES ($1, '', $2)
         ON CONFLICT (space_id) DO UPDATE SET digest = '', updated_at = $2",
    )
    .bind(audience.space())
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// `None` if the last refresh or change is older than `max_age`. An emptied digest is read from the items.
pub async fn fresh(
    tx: &mut Tx,
    audience: &Audience,
    zone: Zone,
    max_age: TimeDelta,
) -> Result<Option<Clean>> {
    let stored: Option<Clean> = sqlx::query_scalar(
        "SELECT digest FROM work_context_cache WHERE space_id = $1 AND updated_at >= $2",
    )
    .bind(audience.space())
    .bind(tx.now() - max_age)
    .fetch_optional(&mut **tx)
    .await?;
    match stored {
        Some(stored) if stored.is_empty() => digest(tx, audience, zone).await.map(Some),
        stored => Ok(stored),
    }
}

fn line(Item { number, fields, .. }: &Item, zone: Zone) -> String {
    let title = fields.title.truncated(MAX_TITLE_CHARS);
    let mut parts =
        vec![format!("- t{number} {}", title.split_whitespace().collect::<Vec<_>>().join(" "))];
    parts.extend(fields.due.map(|due| match due {
        Due::On(date) => format!("due {date}"),
        Due::At(instant) => format!("due {}", zone.local(instant).format("%Y-%m-%d %H:%M")),
    }));
    parts.extend(fields.priority.map(|priority| format!("{priority:?} priority").to_lowercase()));
    parts.extend(fields.tags.iter().take(5).map(|tag| format!("#{tag}")));
    parts.join(", ")
}
