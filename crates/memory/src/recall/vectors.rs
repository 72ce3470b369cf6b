//! Vectors on stock Postgres: one bit a dimension to scan, and one byte a dimension to rescore.

use db::{Result, Tx};

use super::entries::{END_OF_MESSAGES, Place, Scope};

/// How many of the nearest codes are rescored.
pub const SHORTLIST: i64 = 200;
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

/// The signs, as Postgres reads a bit string.
pub(super) fn code(vector: &[f32]) -> String {
    vector.iter().map(|x| if *x > 0.0 { '1' } else { '0' }).collect()
}

/// A cosine ignores length, so the scale is not kept.
pub(super) fn bytes(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    vector.iter().map(|x| ((x / largest * 127.0).round() as i8).cast_unsigned()).collect()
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
    let rows: Vec<(Place, Vec<u8>)> = sqlx::query_as(
        "SELECT place, (SELECT vector FROM recall_vectors WHERE space_id = $1 AND place = near.place)
         FROM (SELECT place FROM recall_vectors
               WHERE space_id = $1 AND model = $2 AND (place <= $4 OR place >= $5) AND length(code) = $7
               ORDER BY bit_count(code # (SELECT $3::text::varbit)), place DESC LIMIT $6) AS near",
    )
    .bind(scope.space)
    .bind(meaning.model)
    .bind(code(&meaning.vector))
    .bind(scope.last_message)
    .bind(END_OF_MESSAGES)
    .bind(SHORTLIST)
    .bind(meaning.vector.len() as i32)
    .fetch_all(&mut **tx)
    .await?;
    Ok(rows.iter().filter_map(|(place, vector)| Some((*place, meaning.cosine(vector)?))).collect())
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
    fn a_model_that_scores_everything_high_makes_nothing_stand_out() {
        let background = Background::of((0..50).map(|n| 0.78 + n as f32 / 1000.0).collect());
        assert!(background.closeness(0.82) < 1.0 && background.closeness(0.92) > 3.0);
    }
}
