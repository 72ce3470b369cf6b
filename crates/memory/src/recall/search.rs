//! Gathers a query's candidates from the index, and has them ranked.

use std::ops::Range;

use chrono::{DateTime, NaiveTime, Utc};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use super::{
    Query, Source,
    entries::{Place, Scope},
    period,
    rank::{self, Candidate, Clues, TOLD_WITHIN},
    terms,
    vectors::Comparison,
};
use crate::{
    messages::{Message, MessageId, Role},
    preferences::ChatSettings,
};

/// The most entries of a named period that are considered for their date alone.
const MAX_DATED: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Leaves out this message and later ones.
    pub before: Option<MessageId>,
    pub limit: usize,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub source: Source,
    pub text: Clean,
    pub at: DateTime<Utc>,
    /// Orders the hits of one search, and means nothing between searches.
    pub score: f32,
    /// Whether it has a word of the query. Otherwise it is here for its meaning or its date, or as
    /// the neighbour of a match: an answer seldom repeats the words of its question.
    pub by_words: bool,
    /// Whether it is here only as a neighbour. A model wants these; a list for a person may not.
    pub is_neighbour: bool,
    pub message: Option<Message>,
}

/// Best first. Small talk finds nothing, and neither does a chat whose memory is off.
pub async fn search(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    query: &Query,
    options: Options,
) -> Result<Vec<Hit>> {
    if !prefs.chat_memory || query.words.is_empty() {
        return Ok(Vec::new());
    }
    let place = if audience.is_dialog() { "dialog" } else { "chat" };
    let _timer = telemetry::RECALL.with_label_values(&[place]).start_timer();
    let scope = Scope::of(tx, audience, options.before).await?;
    if scope.size == 0 {
        return Ok(Vec::new());
    }
    let Some(terms) = terms::look_up(tx, &scope, &query.words).await? else {
        return Ok(Vec::new());
    };
    let midnight = |day: chrono::NaiveDate| prefs.zone.instant(day.and_time(NaiveTime::MIN));
    let period = period::named(&query.text, prefs.zone.local(tx.now()).date())
        .map(|days| midnight(days.start)..midnight(days.end));
    let dated = match &period {
        Some(period) => dated(tx, &scope, period).await?,
        None => Vec::new(),
    };
    let meaning = match &query.meaning {
        Some(meaning) => Some(Comparison::of(tx, &scope, meaning).await?),
        None => None,
    };
    let near = meaning.as_ref().map(Comparison::nearest).unwrap_or_default();

    let clues = Clues::new(&query.text, terms, period);
    let mut places = rank::shortlist(&clues, &near, &dated, options.limit);
    places.extend(dated.iter().step_by(dated.len().div_ceil(MAX_DATED).max(1)));
    places.retain(|place| scope.holds(*place));
    let candidates = candidates(tx, &scope, &Vec::from_iter(places), meaning.as_ref()).await?;
    Ok(rank::rank(&clues, candidates, options.limit))
}

/// The entries of a period and of the days just after it, earliest first.
async fn dated(tx: &mut Tx, scope: &Scope, period: &Range<DateTime<Utc>>) -> Result<Vec<Place>> {
    sqlx::query_scalar(
        "SELECT ARRAY(SELECT place FROM recall_entries WHERE space_id = $1 AND at >= $2 AND at < $3
                      ORDER BY at LIMIT 10000)",
    )
    .bind(scope.space)
    .bind(period.start)
    .bind(period.end + TOLD_WITHIN)
    .fetch_one(&mut **tx)
    .await
}

#[derive(sqlx::FromRow)]
struct Row {
    place: Place,
    at: DateTime<Utc>,
    message_id: Option<MessageId>,
    day_note_id: Option<i64>,
    fact_id: Option<i64>,
    words: String,
    text: Clean,
    role: Option<Role>,
    speaker: Option<Clean>,
    forwarded: Option<bool>,
    external_id: Option<Clean>,
    vector: Option<Vec<u8>>,
}

/// In the order of `places`.
async fn candidates(
    tx: &mut Tx,
    scope: &Scope,
    places: &[Place],
    meaning: Option<&Comparison<'_>>,
) -> Result<Vec<Candidate>> {
    let lacks_vector = |place: &Place| meaning.is_some_and(|meaning| !meaning.has_read(*place));
    // Each LIMIT keeps its lookup by key, whatever the planner believes of the chat's size.
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT place, at, message_id, day_note_id, fact_id, array_to_string(words, ' ') AS words,
                coalesce(entry.text, message.text) AS text, role, speaker, forwarded, external_id,
                CASE WHEN lacks_vector THEN
                    (SELECT vector FROM recall_vectors WHERE space_id = $1 AND place = wanted AND model = $3) END AS vector
         FROM unnest($2::bigint[], $4::boolean[]) AS asked (wanted, lacks_vector)
         JOIN LATERAL (SELECT place, at, message_id, day_note_id, fact_id, words, text
                       FROM recall_entries WHERE space_id = $1 AND place = wanted LIMIT 1) AS entry ON true
         LEFT JOIN LATERAL (SELECT text, role, speaker, forwarded, external_id
                            FROM chat_messages WHERE space_id = $1 AND id = message_id LIMIT 1) AS message ON true",
    )
    .bind(scope.space)
    .bind(places)
    .bind(meaning.map(|compared| compared.meaning.model))
    .bind(Vec::from_iter(places.iter().map(lacks_vector)))
    .fetch_all(&mut **tx)
    .await?;
    Ok(rows.into_iter().filter_map(|row| row.into_candidate(meaning)).collect())
}

impl Row {
    fn into_candidate(self, meaning: Option<&Comparison>) -> Option<Candidate> {
        let source = (self.message_id.map(Source::Message))
            .or(self.day_note_id.map(Source::DayNote))
            .or(self.fact_id.map(Source::Fact))?;
        let closeness =
            meaning.and_then(|meaning| meaning.closeness(self.place, self.vector.as_deref()));
        Some(Candidate {
            place: self.place,
            source,
            text: self.text,
            at: self.at,
            stems: self.words,
            closeness,
            role: self.role,
            speaker: self.speaker,
            forwarded: self.forwarded.unwrap_or_default(),
            external_id: self.external_id,
        })
    }
}
