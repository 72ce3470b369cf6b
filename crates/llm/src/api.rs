//! One endpoint's HTTP client, and the only place that retries.

use std::{sync::OnceLock, time::Duration};

use reqwest::{
    Client, RequestBuilder, Url,
    header::{AUTHORIZATION, HeaderValue, RETRY_AFTER},
    multipart::Form,
};
use sanitize::Clean;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use crate::{Error, refusal::Refusal};

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// The longest wait for a busy server that names none.
const MAX_LULL: Duration = Duration::from_secs(10);
const MAX_DEADLINE: Duration = Duration::from_secs(24 * 60 * 60);

/// What a failure says about when to try again.
#[derive(Clone, Copy)]
enum Hint {
    After(Duration),
    /// Rate-limited or overloaded, which takes seconds to pass.
    Busy,
    Nothing,
}

/// The time and the retries of one call, shared by all the requests that it makes.
pub(crate) struct Budget {
    ends: Instant,
    retries_used: u32,
}

impl Budget {
    pub(crate) fn new(deadline: Duration) -> Self {
        Self { ends: Instant::now() + deadline.min(MAX_DEADLINE), retries_used: 0 }
    }

    /// Takes a retry and says how long to wait for it, unless none is left or it would come late.
    fn take_retry(&mut self, hint: Hint) -> Option<Duration> {
        let backoff = (FIRST_BACKOFF * (1 << self.retries_used)).mul_f32(0.5 + fastrand::f32());
        let left = self.ends.saturating_duration_since(Instant::now());
        let wait = match hint {
            Hint::After(asked) => asked,
            // The last try waits long, but leaves most of the time for the answer.
            Hint::Busy if self.retries_used + 1 == RETRIES => {
                (left / 3).min(MAX_LULL).mul_f32(1.0 - fastrand::f32() / 4.0).max(backoff)
            }
            Hint::Busy | Hint::Nothing => backoff,
        };
        (wait < left && self.retries_used < RETRIES).then(|| {
            self.retries_used += 1;
            wait
        })
    }
}

enum Failure {
    Refused(Refusal),
    Network(reqwest::Error),
    NotJson,
}

pub(crate) struct Api {
    base_url: String,
    url: Url,
    key: SecretString,
    bearer: Option<HeaderValue>,
    proxy: Option<net::Proxy>,
    /// Built on first use, since loading the root certificates takes time and memory.
    http: OnceLock<Client>,
}

impl Api {
    pub(crate) fn new(endpoint: &config::Endpoint) -> Result<Self, Error> {
        let url = Url::parse(&endpoint.base_url)
            .map_err(|_| Error::Rejected(Clean::new("the base URL is not a URL")))?;
        Ok(Self {
            base_url: endpoint.base_url.trim_end_matches('/').to_owned(),
            url,
            key: endpoint.key.clone().unwrap_or_default(),
            bearer: endpoint.key.as_ref().map(bearer).transpose()?,
            proxy: endpoint.proxy.clone(),
            http: OnceLock::new(),
        })
    }

    /// The server's list of its models.
    pub(crate) async fn models(&self, budget: &mut Budget) -> Result<Value, Error> {
        self.send("", budget, |http| http.get(self.address("/models"))).await
    }

    pub(crate) async fn post(
        &self,
        path: &str,
        model: &str,
        body: &Value,
        budget: &mut Budget,
    ) -> Result<Value, Error> {
        self.send(model, budget, |http| http.post(self.address(path)).json(body)).await
    }

    /// `form` is called for each try.
    pub(crate) async fn post_form(
        &self,
        path: &str,
        model: &str,
        form: impl Fn() -> Form,
        budget: &mut Budget,
    ) -> Result<Value, Error> {
        self.send(model, budget, |http| http.post(self.address(path)).multipart(form())).await
    }

    fn address(&self, path: &str) -> String {
        format!("{}{path}", self.base_url)
    }

    /// Makes a request, again after each passing failure for as long as the budget allows.
    async fn send(
        &self,
        model: &str,
        budget: &mut Budget,
        request: impl Fn(&Client) -> RequestBuilder,
    ) -> Result<Value, Error> {
        let http = self.http()?;
        loop {
            let attempt = timeout_at(budget.ends, self.send_once(request(http)));
            let (error, hint) = match attempt.await.map_err(|_| Error::Timeout)? {
                Ok(body) => return Ok(body),
                Err(failure) => self.explain(failure, model),
            };
            let passing = matches!(error, Error::Unavailable(_));
            let Some(wait) = passing.then(|| budget.take_retry(hint)).flatten() else {
                return Err(error);
            };
            tracing::debug!(model, %error, ?wait, "retrying a model request");
            sleep(wait).await;
        }
    }

    async fn send_once(&self, mut request: RequestBuilder) -> Result<Value, Failure> {
        if let Some(bearer) = &self.bearer {
            request = request.header(AUTHORIZATION, bearer);
        }
        let response = request.send().await.map_err(Failure::Network)?;
        let status = response.status();
        if !status.is_success() {
            let asked = response.headers().get(RETRY_AFTER);
            let seconds = asked.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
            return Err(Failure::Refused(Refusal {
                status: status.as_u16(),
                retry_after: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
                body: response.json().await.unwrap_or_default(),
            }));
        }
        let body = response.bytes().await.map_err(Failure::Network)?;
        let body = serde_json::from_slice(&body).map_err(|_| Failure::NotJson)?;
        Refusal::inside(&body).map_or(Ok(body), |refusal| Err(Failure::Refused(refusal)))
    }

    fn explain(&self, failure: Failure, model: &str) -> (Error, Hint) {
        let cause = match failure {
            Failure::Refused(Refusal { status: net::PROXY_LOGIN_REQUIRED, .. }) => {
                net::login_refused(self.proxy.as_ref())
            }
            Failure::Refused(refusal) => {
                let hint = match (refusal.retry_after, refusal.status) {
                    (Some(asked), _) => Hint::After(asked),
                    (None, 429 | 503 | 529) => Hint::Busy,
                    (None, _) => Hint::Nothing,
                };
                return (refusal.classify(model, self.key.expose_secret()), hint);
            }
            Failure::Network(error) => self.cause(error),
            Failure::NotJson => Clean::new("its answer is not JSON"),
        };
        (Error::Unavailable(cause), Hint::Nothing)
    }

    /// The URL is left out because it may hold credentials.
    fn cause(&self, error: reqwest::Error) -> Clean {
        net::cause(&error.without_url(), self.proxy.as_ref())
    }

    fn http(&self) -> Result<&Client, Error> {
        if let Some(http) = self.http.get() {
            return Ok(http);
        }
        let http = net::client(&self.url, self.proxy.as_ref())
            .and_then(reqwest::ClientBuilder::build)
            .map_err(|error| Error::Unavailable(self.cause(error)))?;
        Ok(self.http.get_or_init(|| http))
    }
}

fn bearer(key: &SecretString) -> Result<HeaderValue, Error> {
    let mut bearer = HeaderValue::try_from(format!("Bearer {}", key.expose_secret()))
        .map_err(|_| Error::Unauthorized)?;
    bearer.set_sensitive(true);
    Ok(bearer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_server_gets_a_quick_retry_and_then_a_late_one() {
        let endpoint =
            config::Endpoint { base_url: "http://localhost/v1".into(), key: None, proxy: None };
        let api = Api::new(&endpoint).unwrap();
        for (status, last_wait) in [(429, 7..11), (503, 7..11), (502, 0..1)] {
            let refusal = Refusal { status, retry_after: None, body: Value::Null };
            let (_, hint) = api.explain(Failure::Refused(refusal), "");
            let mut budget = Budget::new(Duration::from_secs(60));
            let mut wait = || budget.take_retry(hint).map(|wait| wait.as_secs());
            assert_eq!(wait(), Some(0));
            assert!(last_wait.contains(&wait().unwrap()), "{status}");
            assert_eq!(wait(), None);
        }
    }
}
