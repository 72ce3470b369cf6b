//! A seeded mutation fuzzer for the tests of parsers. `./test fuzz` runs them all.
//!
//! `FUZZ_ROUNDS` is how many inputs each test gets, and `FUZZ_SEED` the seed of the first; each
//! further input takes the next seed.

mod json;
mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::Value;

/// A made-up key that the sanitizer knows. It takes the place of each `§` once an input has been
/// mutated, so it always arrives whole.
pub const SECRET: &str = concat!("ghp", "_", "x7Kq2mVd9RtB4nLw8Z", "cF3hJs6YpA1uEg5TiN");

const USUAL_ROUNDS: u64 = 500;
/// A test whose inputs nearly all stop at the first check proves little.
const MIN_PERCENT_ACCEPTED: u64 = 5;
const MIN_ROUNDS_TO_JUDGE: u64 = 100;

#[must_use]
pub struct Fuzzer {
    samples: Vec<String>,
    /// The same samples, if they are JSON.
    documents: Vec<Value>,
    cost: u64,
}

impl Fuzzer {
    pub fn text(samples: impl IntoIterator<Item = impl ToString>) -> Self {
        let samples = samples.into_iter().map(|sample| sample.to_string()).collect();
        Self { samples, documents: Vec::new(), cost: 1 }
    }

    /// Most inputs stay well-formed, with other values in them.
    pub fn json(samples: impl IntoIterator<Item = impl ToString>) -> Self {
        let fuzzer = Self::text(samples);
        let read = |sample: &String| serde_json::from_str(sample).expect("a sample is JSON");
        Self { documents: fuzzer.samples.iter().map(read).collect(), ..fuzzer }
    }

    /// Gives a slow check so many times fewer inputs.
    pub fn slow(self, cost: u64) -> Self {
        Self { cost, ..self }
    }

    /// `check` panics if a property fails, and tells whether the parser accepted the input.
    pub fn run(self, mut check: impl FnMut(&str) -> bool) {
        self.drive(|rng| self.input(rng), |input| check(input));
    }

    /// As [`Self::run`], with other encodings and broken ones too.
    pub fn run_bytes(self, mut check: impl FnMut(&[u8]) -> bool) {
        self.drive(|rng| Bytes(text::encode(&self.input(rng), rng)), |input| check(&input.0));
    }

    fn input(&self, rng: &mut Rng) -> String {
        let input = if self.documents.is_empty() || rng.u8(..5) == 0 {
            text::mutate(pick(&self.samples, rng).as_str(), &self.samples, rng)
        } else {
            json::mutate(&self.documents, rng).to_string()
        };
        input.replace('§', &format!(" {SECRET} "))
    }

    fn drive<T: std::fmt::Debug>(
        &self,
        make: impl Fn(&mut Rng) -> T,
        mut check: impl FnMut(&T) -> bool,
    ) {
        let rounds = setting("FUZZ_ROUNDS", USUAL_ROUNDS).div_ceil(self.cost);
        let (first, mut accepted) = (setting("FUZZ_SEED", 0), 0);
        for seed in (0..rounds).map(|round| first.wrapping_add(round)) {
            let input = make(&mut Rng::with_seed(seed));
            match catch_unwind(AssertUnwindSafe(|| check(&input))) {
                Ok(is_accepted) => accepted += u64::from(is_accepted),
                Err(_) => panic!("FUZZ_SEED={seed} FUZZ_ROUNDS=1 fails on {input:?}"),
            }
        }
        let thread = std::thread::current();
        println!("{}: {accepted} of {rounds} inputs accepted", thread.name().unwrap_or("fuzz"));
        assert!(
            rounds < MIN_ROUNDS_TO_JUDGE || accepted * 100 >= rounds * MIN_PERCENT_ACCEPTED,
            "too few inputs were accepted: give better samples"
        );
    }
}

/// Whether any string or name in it has a NUL, which `jsonb` refuses.
pub fn has_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(has_nul),
        Value::Object(all) => all.iter().any(|(name, one)| name.contains('\0') || has_nul(one)),
        _ => false,
    }
}

struct Bytes(Vec<u8>);

impl std::fmt::Debug for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "b\"{}\"", self.0.escape_ascii())
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number"))
    })
}

fn pick<'a, T>(all: &'a [T], rng: &mut Rng) -> &'a T {
    &all[rng.usize(..all.len())]
}
