//! The random part of links and tokens, and the hash under which one is stored.

use db::Result;
use sha2::{Digest, Sha256};

/// So many random bytes, in hex.
pub fn random(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(hex::encode(random))
}

pub(crate) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
