//! Finding a chat's items.

use chrono::{NaiveDate, NaiveTime};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use when::Zone;

use super::{Item, Kind};

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub kinds: &'a [Kind],
    pub with_finished: bool,
    /// Every word must be in the title or the tags, in any of its forms or as a part of one.
    pub words: Option<&'a Clean>,
    /// The first and last local day of the due date.
    pub due_from: Option<NaiveDate>,
    pub due_through: Option<NaiveDate>,
    /// Only what has no due date and was never sorted under a tag other than Inbox.
    pub unsorted: bool,
    /// Only what has no time of day.
    pub untimed: bool,
    pub zone: Zone,
}

impl<'a> Filter<'a> {
    pub fn open(kinds: &'a [Kind], zone: Zone) -> Self {
        Self {
            kinds,
            with_finished: false,
            words: None,
            due_from: None,
            due_through: None,
            unsorted: false,
            untimed: false,
            zone,
        }
    }

    fn start_of(&self, day: NaiveDate) -> chrono::DateTime<chrono::Utc> {
        self.zone.instant(day.and_time(NaiveTime::MIN))
    }
}

macro_rules! filtered {
    ($query:path, $select:expr, $order:literal, $audience:expr, $filter:expr) => {{
        let after = $filter.due_through.and_then(|day| day.succ_opt());
        $query(concat!(
            $select,
            " FROM items, concat_ws(' ', title, array_to_string(tags, ' ')) AS text
             WHERE space_id = $1 AND kind = ANY ($2) AND NOT removed AND ($3 OR stage IN ('open', 'started'))
               AND ($4::text IS NULL OR strpos(translate(lower(text), 'ё', 'е'), translate(lower($4), 'ё', 'е')) > 0
                    OR to_tsvector('russian', text) @@ plainto_tsquery('russian', $4))
               AND ($5::date IS NULL OR due_on >= $5 OR due_at >= $6)
               AND ($7::date IS NULL OR due_on < $7 OR due_at < $8)
               AND (NOT $9 OR due_on IS NULL AND due_at IS NULL AND (tags = '{}' OR 'inbox' ILIKE ANY (tags)))
               AND (NOT $10 OR due_at IS NULL) ",
            $order
        ))
        .bind($audience.space())
        .bind($filter.kinds)
        .bind($filter.with_finished)
        .bind($filter.words)
        .bind($filter.due_from)
        .bind($filter.due_from.map(|day| $filter.start_of(day)))
        .bind(after)
        .bind(after.map(|day| $filter.start_of(day)))
        .bind($filter.unsorted)
        .bind($filter.untimed)
    }};
}

/// Open before finished, then the soonest due, the most urgent and the oldest; the journal's latest first.
pub async fn list(
    tx: &mut Tx,
    audience: &Audience,
    filter: Filter<'_>,
    skip: u32,
    take: u32,
) -> Result<Vec<Item>> {
    filtered!(
        sqlx::query_as,
        concat!("SELECT ", item_columns!()),
        "ORDER BY stage IN ('done', 'cancelled'), CASE WHEN kind = 'journal' THEN -id END,
                  coalesce(due_at, (due_on + time '23:59:59') AT TIME ZONE 'UTC' - make_interval(secs => $11)),
                  array_position('{high,medium,NULL,low}'::text[], priority), id
         OFFSET $12 LIMIT $13",
        audience,
        filter
    )
    .bind(f64::from(filter.zone.offset_at(tx.now()).local_minus_utc()))
    .bind(i64::from(skip))
    .bind(i64::from(take))
    .fetch_all(&mut **tx)
    .await
}

pub async fn any(tx: &mut Tx, audience: &Audience, filter: Filter<'_>) -> Result<bool> {
    let first: Option<i32> =
        filtered!(sqlx::query_scalar, "SELECT 1", " LIMIT 1", audience, filter)
            .fetch_optional(&mut **tx)
            .await?;
    Ok(first.is_some())
}

pub async fn count(tx: &mut Tx, audience: &Audience, filter: Filter<'_>) -> Result<u32> {
    let count: i64 = filtered!(sqlx::query_scalar, "SELECT count(*)", "", audience, filter)
        .fetch_one(&mut **tx)
        .await?;
    Ok(u32::try_from(count).unwrap_or(u32::MAX))
}
