//! Vectors on stock Postgres: one bit a dimension to scan, and one byte a dimension to rescore.

use std::{cmp::Reverse, collections::BinaryHeap};

use db::{Result, Tx};
use futures::TryStreamExt;
use people::SpaceId;

use super::entries::{END_OF_MESSAGES, Place, Scope};

/// How many of the nearest codes are rescored.
pub const SHORTLIST: usize = 200;
/// How many entries, spread over the chat, show what an unrelated text scores.
const SAMPLE: i64 = 96;
/// What unrelated texts score with common models; it speaks for a chat too short to tell.
const USUAL: Background = Background { mean: 0.15, deviation: 0.1 };
const USUAL_WEIGHT: f32 = 4.0;

/// Names a model on a server. Zero is no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub(super) struct ModelId(pub(super) i64);

/// A query's vector, of unit length.
#[derive(Clone, Debug)]
pub(super) struct Meaning {
    pub(super) model: ModelId,
    vector: Vec<f32>,
}

impl Meaning {
    pub(super) fn new(model: ModelId, vector: &[f32]) -> Self {
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Self { model, vector: vector.iter().map(|x| x / length).collect() }
    }

    /// `None` for a vector of another length.
    pub(super) fn cosine(&self, stored: &[u8]) -> Option<f32> {
        let (mut dot, mut square) = (0.0, 0.0_f32);
        for (x, byte) in self.vector.iter().zip(stored) {
            let y = f32::from(byte.cast_signed());
            dot += x * y;
            square += y * y;
        }
        (stored.len() == self.vector.len()).then(|| dot / square.sqrt().max(1.0))
    }
}

/// The signs, eight to a byte.
fn code(vector: &[f32]) -> Vec<u8> {
    vector
        .chunks(8)
        .map(|eight| eight.iter().fold(0, |byte, x| byte << 1 | u8::from(*x > 0.0)))
        .collect()
}

/// In how many bits two codes of one length differ.
fn distance(a: &[u8], b: &[u8]) -> u32 {
    let ((a_words, a_rest), (b_words, b_rest)) = (a.as_chunks(), b.as_chunks());
    let words = a_words
        .iter()
        .zip(b_words)
        .map(|(a, b)| (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).count_ones());
    words.chain(a_rest.iter().zip(b_rest).map(|(a, b)| (a ^ b).count_ones())).sum()
}

/// A cosine ignores length, so the scale is not kept.
fn bytes(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    vector.iter().map(|x| ((x / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

/// For places that have no vector. A trigger takes a code away with its vector.
pub(super) async fn insert(
    tx: &mut Tx,
    space: SpaceId,
    model: ModelId,
    made: &[(Place, &[f32])],
) -> Result<()> {
    sqlx::query(
        "WITH made AS (SELECT place, code, vector FROM unnest($3::bigint[], $4::bytea[], $5::bytea[]) AS made (place, code, vector)),
         stored AS (INSERT INTO recall_vectors (space_id, place, model, vector) SELECT $1, place, $2, vector FROM made)
         INSERT INTO recall_codes AS packed (space_id, model, block, width, places, codes)
         SELECT $1, $2, recall_block(place), length(code), array_agg(place ORDER BY place), string_agg(code, '' ORDER BY place)
         FROM made GROUP BY recall_block(place), length(code)
         ON CONFLICT (space_id, block, model, width) DO UPDATE SET
             places = packed.places || excluded.places, codes = packed.codes || excluded.codes",
    )
    .bind(space)
    .bind(model)
    .bind(made.iter().map(|(place, _)| *place).collect::<Vec<_>>())
    .bind(made.iter().map(|(_, vector)| code(vector)).collect::<Vec<_>>())
    .bind(made.iter().map(|(_, vector)| bytes(vector)).collect::<Vec<_>>())
    .execute(&mut **tx)
    .await
    .map(drop)
}

/// How a query scores against the chat at large. Models differ too much for a fixed threshold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Background {
    mean: f32,
    deviation: f32,
}

impl Background {
    fn of(mut cosines: Vec<f32>) -> Self {
        // The best may be the very thing that is looked for.
        cosines.sort_by(f32::total_cmp);
        cosines.pop();
        let count = cosines.len() as f32;
        let sum: f32 = cosines.iter().sum();
        let own_mean = sum / count.max(1.0);
        let squares: f32 = cosines.iter().map(|cosine| (cosine - own_mean).powi(2)).sum();
        Self {
            mean: (sum + USUAL.mean) / (count + 1.0),
            deviation: ((squares + USUAL_WEIGHT * USUAL.deviation.powi(2))
                / (count + USUAL_WEIGHT))
                .sqrt(),
        }
    }

    /// By how many deviations `cosine` stands out.
    pub(super) fn closeness(self, cosine: f32) -> f32 {
        (cosine - self.mean) / self.deviation
    }
}

pub(super) async fn background(
    tx: &mut Tx,
    scope: &Scope,
    meaning: &Meaning,
) -> Result<Background> {
    let step = (scope.size / SAMPLE).max(1);
    let spread: Vec<Place> = (0..SAMPLE).map(|n| scope.last_message - n * step).collect();
    let sample: Vec<Vec<u8>> = sqlx::query_scalar(
        "SELECT vector FROM unnest($3::bigint[]) AS wanted, LATERAL (
             SELECT vector FROM recall_vectors WHERE space_id = $1 AND place = wanted AND model = $2 LIMIT 1) AS found
         UNION ALL
         (SELECT vector FROM recall_vectors WHERE space_id = $1 AND place >= $4 AND model = $2 ORDER BY place LIMIT $5)
         LIMIT $5",
    )
    .bind(scope.space)
    .bind(meaning.model)
    .bind(spread)
    .bind(END_OF_MESSAGES)
    .bind(SAMPLE)
    .fetch_all(&mut **tx)
    .await?;
    Ok(Background::of(sample.iter().filter_map(|vector| meaning.cosine(vector)).collect()))
}

/// The entries nearest in meaning, with their cosines, in no order.
pub(super) async fn nearest(
    tx: &mut Tx,
    scope: &Scope,
    meaning: &Meaning,
) -> Result<Vec<(Place, f32)>> {
    let shortlist = shortlist(tx, scope, meaning).await?;
    let rows: Vec<(Place, Vec<u8>)> = sqlx::query_as(
        "SELECT wanted, vector FROM unnest($3::bigint[]) AS wanted, LATERAL (
             SELECT vector FROM recall_vectors WHERE space_id = $1 AND place = wanted AND model = $2 LIMIT 1) AS found",
    )
    .bind(scope.space)
    .bind(meaning.model)
    .bind(shortlist)
    .fetch_all(&mut **tx)
    .await?;
    Ok(rows.iter().filter_map(|(place, vector)| Some((*place, meaning.cosine(vector)?))).collect())
}

/// Streams the chat's codes, so that a long chat takes no more memory than a short one.
async fn shortlist(tx: &mut Tx, scope: &Scope, meaning: &Meaning) -> Result<Vec<Place>> {
    let asked = code(&meaning.vector);
    let mut blocks = sqlx::query_as::<_, (Vec<Place>, Vec<u8>)>(
        "SELECT places, codes FROM recall_codes WHERE space_id = $1 AND model = $2 AND width = $3",
    )
    .bind(scope.space)
    .bind(meaning.model)
    .bind(asked.len() as i32)
    .fetch(&mut **tx);
    let mut nearest = BinaryHeap::with_capacity(SHORTLIST);
    while let Some((places, codes)) = blocks.try_next().await? {
        let visible = places
            .into_iter()
            .zip(codes.chunks_exact(asked.len()))
            .filter(|(place, _)| scope.holds(*place));
        for entry in visible.map(|(place, code)| (distance(code, &asked), Reverse(place))) {
            if nearest.len() < SHORTLIST {
                nearest.push(entry);
            } else if let Some(mut farthest) =
                nearest.peek_mut().filter(|farthest| entry < **farthest)
            {
                *farthest = entry;
            }
        }
    }
    Ok(nearest.into_iter().map(|(_, Reverse(place))| place).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_the_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || (0..384).map(|_| random.f32() - 0.4).collect::<Vec<_>>();
        let (asked, stored) =
            (Meaning::new(ModelId(1), &vector()), Meaning::new(ModelId(1), &vector()));
        let exact: f32 = asked.vector.iter().zip(&stored.vector).map(|(x, y)| x * y).sum();
        assert!((asked.cosine(&bytes(&stored.vector)).unwrap() - exact).abs() < 0.002);
        assert_eq!(asked.cosine(&bytes(&[0.0; 384])), Some(0.0));
        assert_eq!(asked.cosine(&[1, 2]), None);
    }

    #[test]
    fn the_distance_counts_differing_signs_at_any_length() {
        let mut other = [1.0; 75];
        (other[0], other[63], other[74]) = (-1.0, 0.0, -0.1);
        assert_eq!(distance(&code(&[0.5; 75]), &code(&other)), 3);
    }

    #[test]
    fn a_model_that_scores_everything_high_makes_nothing_stand_out() {
        let background = Background::of((0..50).map(|n| 0.78 + n as f32 / 1000.0).collect());
        assert!(background.closeness(0.82) < 1.0 && background.closeness(0.92) > 3.0);
    }
}
