//! The occurrences of events, as every view, clash check and notice reads them.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, Person, families};

use crate::{
    conflicts::Span,
    events::{self, Event, Timing},
};

/// One occurrence of an event.
#[derive(Clone, Debug)]
pub struct Entry {
    pub event: Arc<Event>,
    pub span: Span,
}

/// Every occurrence that overlaps the period, by start and then by the event's id.
pub async fn between(tx: &mut Tx, audience: &Audience, period: &Span) -> Result<Vec<Entry>> {
    let live = events::live(tx, audience, period.start).await?;
    Ok(entries(live, |timing| timing.during(period)))
}

/// Each event's first occurrence that ends after `from`, in the same order.
pub async fn upcoming(tx: &mut Tx, audience: &Audience, from: DateTime<Utc>) -> Result<Vec<Entry>> {
    let live = events::live(tx, audience, from).await?;
    Ok(entries(live, |timing| timing.occurrences(from).take(1).collect()))
}

/// When the family's members have personal events that the audience may not read. No title is fetched.
pub async fn busy_members(
    tx: &mut Tx,
    audience: &Audience,
    period: &Span,
) -> Result<Vec<(Person, Span)>> {
    let mut busy = Vec::new();
    let members = families::members(tx, audience).await?;
    for member in members.iter().filter(|member| member.id != audience.own()) {
        let timings: Vec<Timing> =
            sqlx::query_as("SELECT schedules, minutes FROM events WHERE space_id = $1 AND (over_at IS NULL OR over_at > $2)")
                .bind(member.id)
                .bind(period.start)
                .fetch_all(&mut **tx)
                .await?;
        let spans = timings.iter().flat_map(|timing| timing.during(period));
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
