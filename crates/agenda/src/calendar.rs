//! The occurrences of events, as every view, clash check and notice reads them.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, Person, families};
use when::Zone;

use crate::{
    conflicts::Span,
    events::{Event, Timing},
};

/// One occurrence of an event.
#[derive(Clone, Debug)]
pub struct Entry {
    /// A private event of a calendar that another member shares has no title, nor any other words.
    pub event: Arc<Event>,
    pub span: Span,
}

/// Every occurrence that overlaps the period, by start and then by the event's id. Whole days are those of `zone`.
pub async fn between(
    tx: &mut Tx,
    audience: &Audience,
    period: &Span,
    zone: Zone,
) -> Result<Vec<Entry>> {
    let events = sqlx::query_as(concat!(
        "SELECT ", event_columns!(), " FROM events
         WHERE space_id = ANY ($1) AND coalesce(over_at, 'infinity') > $2 AND coalesce(starts_at, '-infinity') < $3
         UNION ALL
         SELECT events.id, '', schedules, minutes, is_all_day, '{}', '{\"is_transparent\": true, \"is_private\": true}',
                updated_at, calendar_id, calendars.space_id, author_id
         FROM calendars JOIN events ON events.space_id = subscriber_id AND calendar_id = calendars.id
         WHERE calendars.space_id = ANY ($1) AND subscriber_id <> ALL ($1)
             AND coalesce(over_at, 'infinity') > $2 AND coalesce(starts_at, '-infinity') < $3"
    ))
    .bind(audience.readable())
    .bind(period.start)
    .bind(period.end)
    .fetch_all(&mut **tx)
    .await?;
    Ok(entries(events, |timing| timing.during(period, zone)))
}

/// Each event's first occurrence that ends after `from`, in the same order. Of a subscription's
/// events with one title, only the first is among them.
pub async fn upcoming(
    tx: &mut Tx,
    audience: &Audience,
    from: DateTime<Utc>,
    zone: Zone,
) -> Result<Vec<Entry>> {
    let events = sqlx::query_as(concat!(
        "SELECT DISTINCT ON (coalesce(-calendar_id, id), title) ", event_columns!(), " FROM events
         WHERE space_id = ANY ($1) AND coalesce(over_at, 'infinity') > $2 ORDER BY coalesce(-calendar_id, id), title, starts_at"
    ))
    .bind(audience.readable())
    .bind(from)
    .fetch_all(&mut **tx)
    .await?;
    Ok(entries(events, |timing| timing.occurrences(from, zone).take(1).collect()))
}

/// When the family's members have personal or couple's events that the audience may not read. No words are fetched.
pub async fn busy_members(
    tx: &mut Tx,
    audience: &Audience,
    period: &Span,
    zone: Zone,
) -> Result<Vec<(Person, Span)>> {
    let mut busy = Vec::new();
    let members = families::members(tx, audience).await?;
    for member in members.iter().filter(|member| member.id != audience.own()) {
        let timings: Vec<Timing> = sqlx::query_as(
            "SELECT schedules, minutes, is_all_day FROM events
             WHERE space_id IN ($1, (SELECT couple_id FROM persons WHERE space_id = $1 AND couple_id <> ALL ($4))) AND coalesce(over_at, 'infinity') > $2 AND coalesce(starts_at, '-infinity') < $3
                 AND NOT coalesce((source -> 'is_transparent')::boolean, is_all_day)",
        )
        .bind(member.id)
        .bind(period.start)
        .bind(period.end)
        .bind(audience.readable())
        .fetch_all(&mut **tx)
        .await?;
        let spans = timings.iter().flat_map(|timing| timing.during(period, zone));
        busy.extend(spans.map(|span| (member.clone(), span)));
    }
    Ok(busy)
}

fn entries(events: Vec<Event>, spans: impl Fn(&Timing) -> Vec<Span>) -> Vec<Entry> {
    let mut all = Vec::new();
    for event in events.into_iter().map(Arc::new) {
        let entry = |span| Entry { event: event.clone(), span };
        all.extend(spans(&event.timing).into_iter().map(entry));
    }
    all.sort_by_key(|entry| (entry.span.start, entry.event.id));
    all
}
