//! Reads where stems occur, at a cost that doesn't grow with how common they are.
//!
//! Every stem gets a first look at its newest places, which also tells how common it is. The rarest
//! are then read to their end for as long as the budget lasts. A common stem adds little to a score,
//! and still counts for each candidate that the others bring. In a short chat the first look reads all.

use std::collections::HashMap;

use db::{Result, Tx};

use super::entries::{END_OF_MESSAGES, Place, Scope};

const FIRST_LOOK: usize = 100;
/// The places that one lookup may read after its first look: as many as the chat has entries, within bounds.
const MIN_BUDGET: i64 = 2000;
const MAX_BUDGET: i64 = 20_000;
/// In a chat of no more entries, a second round trip costs more than the places that it would save.
const SHORT_CHAT: i64 = 1000;
/// A stem that one entry in so many has, and more than a short chat would hold, picks nothing out.
const TOO_COMMON: i64 = 10;

#[derive(Debug)]
pub(super) struct Postings {
    /// Newest first; not all of them, if the stem is common.
    pub(super) places: Vec<Place>,
    /// How many entries have the stem; an estimate where `places` is cut short.
    pub(super) frequency: f32,
}

impl Postings {
    /// The rest of the chat is taken to be like the part that was read.
    fn cut_short(places: Vec<Place>, scope: &Scope) -> Self {
        let count = places.len() as f32;
        let oldest = places.last().copied().unwrap_or_default();
        let span = ((scope.last_message - oldest) as f32).max(count);
        Self { frequency: (count * scope.size as f32 / span).max(count), places }
    }

    fn whole(places: Vec<Place>) -> Self {
        Self { frequency: places.len() as f32, places }
    }
}

/// Where each of `stems`, and each stem of the `unstemmed` words, occurs. A speaker's stem is read
/// as far back as any may be.
pub(super) async fn read(
    tx: &mut Tx,
    scope: &Scope,
    stems: &[&str],
    unstemmed: Option<&str>,
) -> Result<HashMap<String, Postings>> {
    let budget = scope.size.clamp(MIN_BUDGET, MAX_BUDGET) as usize;
    if scope.size <= SHORT_CHAT {
        return newest(tx, scope, stems, unstemmed, budget).await;
    }
    let mut found = newest(tx, scope, stems, unstemmed, FIRST_LOOK).await?;
    let affordable = affordable(&found, budget, SHORT_CHAT.max(scope.size / TOO_COMMON) as f32);
    if !affordable.is_empty() {
        let whole = newest(tx, scope, &affordable, None, budget).await?;
        found.extend(whole);
    }
    Ok(found)
}

/// Of the stems that the first look cut short, the rarest that fit in `budget` and occur at `most`
/// so often, and one at least.
fn affordable(found: &HashMap<String, Postings>, budget: usize, most: f32) -> Vec<&str> {
    let is_cut =
        |(stem, one): &(&String, &Postings)| !is_speaker(stem) && one.places.len() == FIRST_LOOK;
    let mut cut = Vec::from_iter(found.iter().filter(is_cut));
    cut.sort_by(|a, b| a.1.frequency.total_cmp(&b.1.frequency).then(a.0.cmp(b.0)));
    let mut spent = 0.0;
    let fitting = cut.into_iter().enumerate().take_while(|(n, (_, one))| {
        spent += one.frequency;
        *n == 0 || spent <= budget as f32 && one.frequency <= most
    });
    fitting.map(|(_, (stem, _))| stem.as_str()).collect()
}

fn is_speaker(stem: &str) -> bool {
    stem.starts_with('@')
}

async fn newest(
    tx: &mut Tx,
    scope: &Scope,
    stems: &[&str],
    unstemmed: Option<&str>,
    limit: usize,
) -> Result<HashMap<String, Postings>> {
    let rows: Vec<(String, Vec<Place>)> = sqlx::query_as(
        "SELECT stem, places
         FROM unnest($2::text[] || tsvector_to_array(to_tsvector('russian', $3))) AS stem, LATERAL (
             SELECT array_agg(place) AS places FROM (
                 SELECT place FROM recall_postings WHERE space_id = $1 AND word = stem AND (place <= $4 OR place >= $5)
                 ORDER BY place DESC LIMIT CASE WHEN starts_with(stem, '@') THEN $7::bigint ELSE $6 END) AS newest) AS found
         WHERE places IS NOT NULL",
    )
    .bind(scope.space)
    .bind(stems)
    .bind(unstemmed)
    .bind(scope.last_message)
    .bind(END_OF_MESSAGES)
    .bind(limit as i64)
    .bind(MAX_BUDGET)
    .fetch_all(&mut **tx)
    .await?;
    let postings =
        |(stem, places): (String, Vec<Place>)| match places.len() < limit || is_speaker(&stem) {
            true => (stem, Postings::whole(places)),
            false => (stem, Postings::cut_short(places, scope)),
        };
    Ok(rows.into_iter().map(postings).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_goes_to_the_rarest_stems_that_were_cut_short() {
        let cut = |frequency| Postings { places: vec![0; FIRST_LOOK], frequency };
        let found = [
            ("day", cut(5000.0)),
            ("school", cut(900.0)),
            ("chess", cut(200.0)),
            ("saffron", Postings::whole(vec![7])),
        ];
        let found = found.into_iter().map(|(stem, one)| (stem.to_owned(), one)).collect();
        assert_eq!(affordable(&found, 2000, 9000.0), ["chess", "school"]);
        assert_eq!(affordable(&found, 9000, 1000.0), ["chess", "school"]);
        assert_eq!(affordable(&found, 150, 100.0), ["chess"]);
    }
}
