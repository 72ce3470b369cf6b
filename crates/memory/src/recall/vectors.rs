//! Vectors on stock Postgres: one bit a dimension to scan, and one byte a dimension to rescore.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap},
};

use db::{Result, Tx};
use futures::TryStreamExt;
use people::SpaceId;
use sqlx::Row;

use super::entries::{END_OF_MESSAGES, Place, Scope};

/// How many of the nearest codes are rescored.
pub const SHORTLIST: usize = 200;
/// How many entries, spread over the chat, show what an unrelated text scores.
const SAMPLE: usize = 96;
/// What unrelated texts score with common models; it speaks for a chat too short to tell.
const USUAL: Background = Background { mean: 0.15, deviation: 0.1 };
const USUAL_WEIGHT: f32 = 4.0;

/// Names a model on a server. Zero is no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub(super) struct ModelId(pub(super) i64);

/// A query's vector.
#[derive(Clone, Debug)]
pub(super) struct Meaning {
    pub(super) model: ModelId,
    code: Vec<u8>,
    /// In whole numbers, whose sums a processor can take many at a time.
    vector: Vec<i16>,
    length: f32,
}

impl Meaning {
    pub(super) fn new(model: ModelId, vector: &[f32]) -> Self {
        let whole = Vec::from_iter(scaled(vector, i16::MAX.into()).map(|x| x as i16));
        let length = whole.iter().map(|x| f32::from(*x).powi(2)).sum::<f32>().sqrt().max(1.0);
        Self { model, code: code(vector), vector: whole, length }
    }

    /// `None` for a vector of another length.
    fn cosine(&self, stored: &[u8]) -> Option<f32> {
        // So many products fit in 32 bits.
        const RUN: usize = 64;
        let ((own, own_rest), (theirs, their_rest)) =
            (self.vector.as_chunks::<RUN>(), stored.as_chunks::<RUN>());
        let (mut dot, mut square) = products(own_rest, their_rest);
        for (own, theirs) in own.iter().zip(theirs) {
            let run = products(own, theirs);
            (dot, square) = (dot + run.0, square + run.1);
        }
        (stored.len() == self.vector.len()).then(|| dot / self.length / square.sqrt().max(1.0))
    }
}

/// The dot product, and that of `stored` with itself. Inlined, it is vectorized for a known length.
#[inline(always)]
fn products(asked: &[i16], stored: &[u8]) -> (f32, f32) {
    let (mut dot, mut square) = (0_i32, 0_i32);
    for (x, byte) in asked.iter().zip(stored) {
        let y = i32::from(byte.cast_signed());
        dot += i32::from(*x) * y;
        square += y * y;
    }
    (dot as f32, square as f32)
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

/// Rounded, with the largest at `limit`. A cosine ignores length, so the scale is not kept.
fn scaled(vector: &[f32], limit: f32) -> impl Iterator<Item = f32> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    vector.iter().map(move |x| (x / largest * limit).round())
}

fn bytes(vector: &[f32]) -> Vec<u8> {
    scaled(vector, i8::MAX.into()).map(|x| (x as i8).cast_unsigned()).collect()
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
struct Background {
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
    fn closeness(self, cosine: f32) -> f32 {
        (cosine - self.mean) / self.deviation
    }
}

/// A query's meaning, compared with one chat.
pub(super) struct Comparison<'a> {
    pub(super) meaning: &'a Meaning,
    background: Background,
    /// Of each vector that has been read, so that none is read twice.
    cosines: HashMap<Place, f32>,
    shortlist: Vec<Place>,
}

impl<'a> Comparison<'a> {
    pub(super) async fn of(tx: &mut Tx, scope: &Scope, meaning: &'a Meaning) -> Result<Self> {
        let (shortlist, sample) = scan_codes(tx, scope, meaning).await?;
        let wanted = BTreeSet::from_iter(shortlist.iter().chain(&sample).copied());
        let mut cosines = HashMap::with_capacity(wanted.len());
        if !wanted.is_empty() {
            let mut rows = sqlx::query(
                "SELECT wanted, vector FROM unnest($3::bigint[]) AS wanted, LATERAL (
                     SELECT vector FROM recall_vectors WHERE space_id = $1 AND place = wanted AND model = $2 LIMIT 1) AS found",
            )
            .bind(scope.space)
            .bind(meaning.model)
            .bind(Vec::from_iter(wanted))
            .fetch(&mut **tx);
            while let Some(row) = rows.try_next().await? {
                let (place, vector): (Place, &[u8]) = (row.try_get(0)?, row.try_get(1)?);
                cosines.extend(meaning.cosine(vector).map(|cosine| (place, cosine)));
            }
        }
        let sampled = sample.iter().filter_map(|place| cosines.get(place).copied());
        Ok(Self { meaning, background: Background::of(sampled.collect()), cosines, shortlist })
    }

    /// The entries nearest in meaning, with their closeness, in no order.
    pub(super) fn nearest(&self) -> Vec<(Place, f32)> {
        let scored = |place: &Place| Some((*place, self.closeness(*place, None)?));
        self.shortlist.iter().filter_map(scored).collect()
    }

    pub(super) fn has_read(&self, place: Place) -> bool {
        self.cosines.contains_key(&place)
    }

    /// In deviations above the chat's usual cosine. It needs the `vector` unless it has read it.
    pub(super) fn closeness(&self, place: Place, vector: Option<&[u8]>) -> Option<f32> {
        let cosine = self.cosines.get(&place).copied().or_else(|| self.meaning.cosine(vector?))?;
        Some(self.background.closeness(cosine))
    }
}

/// The places with the nearest codes, and a sample of all. The codes are streamed, so that a long
/// chat takes no more memory than a short one.
async fn scan_codes(
    tx: &mut Tx,
    scope: &Scope,
    meaning: &Meaning,
) -> Result<(Vec<Place>, Vec<Place>)> {
    let asked = &meaning.code;
    let mut blocks = sqlx::query(
        "SELECT places, codes FROM recall_codes WHERE space_id = $1 AND model = $2 AND width = $3",
    )
    .bind(scope.space)
    .bind(meaning.model)
    .bind(asked.len() as i32)
    .fetch(&mut **tx);
    let step = (scope.size / SAMPLE as i64).max(1);
    let is_sampled = |place: Place| {
        let back = scope.last_message - place;
        place >= END_OF_MESSAGES || back % step == 0 && back / step < SAMPLE as i64
    };
    let (mut nearest, mut sample) = (BinaryHeap::with_capacity(SHORTLIST), BTreeSet::new());
    while let Some(block) = blocks.try_next().await? {
        let (places, codes): (Vec<Place>, &[u8]) = (block.try_get(0)?, block.try_get(1)?);
        let coded = places.into_iter().zip(codes.chunks_exact(asked.len()));
        for (place, code) in coded.filter(|(place, _)| scope.holds(*place)) {
            let entry = (distance(code, asked), Reverse(place));
            if nearest.len() < SHORTLIST {
                nearest.push(entry);
            } else if let Some(mut farthest) =
                nearest.peek_mut().filter(|farthest| entry < **farthest)
            {
                *farthest = entry;
            }
            // Notes and facts lie last, and so only fill up what the messages leave.
            if is_sampled(place) && sample.insert(place) && sample.len() > SAMPLE {
                sample.pop_last();
            }
        }
    }
    let nearest = nearest.into_iter().map(|(_, Reverse(place))| place);
    Ok((nearest.collect(), Vec::from_iter(sample)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_the_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || (0..400).map(|_| random.f32() - 0.4).collect::<Vec<_>>();
        let (one, other) = (vector(), vector());
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
        let exact = dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt();
        let asked = Meaning::new(ModelId(1), &one);
        assert!((asked.cosine(&bytes(&other)).unwrap() - exact).abs() < 0.002);
        let largest = Meaning::new(ModelId(1), &[-1.0; 1000]);
        assert!(largest.cosine(&[128; 1000]).unwrap() > 0.999);
        assert_eq!(asked.cosine(&bytes(&[0.0; 400])), Some(0.0));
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
