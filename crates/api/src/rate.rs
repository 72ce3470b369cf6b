//! How many requests each token has made in this minute, in this process.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
};

use axum::http::StatusCode;
use chrono::{DateTime, Utc};
use people::tokens::TokenId;

use crate::error::{Error, Result};

pub(crate) struct Rates {
    limit: Option<u32>,
    minute: Mutex<Minute>,
}

#[derive(Default)]
struct Minute {
    number: i64,
    /// `None` is `TG_API_TOKEN`.
    requests: HashMap<Option<TokenId>, u32>,
}

impl Rates {
    pub(crate) fn new(limit: Option<u32>) -> Self {
        Self { limit, minute: Mutex::default() }
    }

    pub(crate) fn count(&self, token: Option<TokenId>, now: DateTime<Utc>) -> Result<()> {
        let Some(limit) = self.limit else { return Ok(()) };
        let (number, second) = (now.timestamp() / 60, now.timestamp() % 60);
        let mut minute = self.minute.lock().unwrap_or_else(PoisonError::into_inner);
        if minute.number != number {
            *minute = Minute { number, ..Minute::default() };
        }
        let requests = minute.requests.entry(token).or_default();
        if *requests >= limit {
            let message = format!("over {limit} requests in a minute; wait as Retry-After says");
            return Err(Error::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(60 - second));
        }
        *requests += 1;
        Ok(())
    }
}
