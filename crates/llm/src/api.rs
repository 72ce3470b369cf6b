//! One endpoint's HTTP client, and the only place that retries.

use std::{sync::OnceLock, time::Duration};

use async_openai::{Client, config::Config, error::OpenAIError, middleware::HttpRequestFactory};
use reqwest::{
    Response, Url,
    header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER},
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

pub(crate) struct Api {
    target: Target,
    /// Built on first use, since loading the root certificates takes time and memory.
    connection: OnceLock<Connection>,
}

#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) client: Client<Target>,
    http: reqwest::Client,
}

impl Api {
    pub(crate) fn new(endpoint: &config::Endpoint) -> Result<Self, Error> {
        Ok(Self { target: Target::new(endpoint)?, connection: OnceLock::new() })
    }

    /// Makes a request, again after each passing failure for as long as the budget allows.
    pub(crate) async fn send<F: Future<Output = Result<Value, OpenAIError>>>(
        &self,
        model: &str,
        budget: &mut Budget,
        request: impl Fn(Connection) -> F,
    ) -> Result<Value, Error> {
        let connection = self.connect()?;
        loop {
            let attempt = timeout_at(budget.ends, request(connection.clone()));
            let failure = match attempt.await.map_err(|_| Error::Timeout)? {
                Ok(body) => match Refusal::inside(&body) {
                    Some(refusal) => OpenAIError::Boxed(Box::new(refusal)),
                    None => return Ok(body),
                },
                Err(failure) => failure,
            };
            let (error, hint) = self.explain(failure, model);
            let passing = matches!(error, Error::Unavailable(_));
            let Some(wait) = passing.then(|| budget.take_retry(hint)).flatten() else {
                return Err(error);
            };
            tracing::debug!(model, %error, ?wait, "retrying a model request");
            sleep(wait).await;
        }
    }

    fn explain(&self, failure: OpenAIError, model: &str) -> (Error, Hint) {
        if let OpenAIError::Boxed(boxed) = &failure
            && let Some(refusal) = boxed.downcast_ref::<Refusal>()
        {
            if refusal.status == net::PROXY_LOGIN_REQUIRED {
                let cause = net::login_refused(self.target.proxy.as_ref());
                return (Error::Unavailable(cause), Hint::Nothing);
            }
            let hint = match (refusal.retry_after, refusal.status) {
                (Some(asked), _) => Hint::After(asked),
                (None, 429 | 503 | 529) => Hint::Busy,
                (None, _) => Hint::Nothing,
            };
            return (refusal.classify(model, self.target.key.expose_secret()), hint);
        }
        let cause = match failure {
            OpenAIError::Reqwest(error) => self.cause(error),
            // The other errors quote the body.
            _ => Clean::new("its answer is not JSON"),
        };
        (Error::Unavailable(cause), Hint::Nothing)
    }

    /// The URL is left out because it may hold credentials.
    fn cause(&self, error: reqwest::Error) -> Clean {
        net::cause(&error.without_url(), self.target.proxy.as_ref())
    }

    fn connect(&self) -> Result<&Connection, Error> {
        if let Some(connection) = self.connection.get() {
            return Ok(connection);
        }
        let http = net::client(&self.target.url, self.target.proxy.as_ref())
            .and_then(reqwest::ClientBuilder::build)
            .map_err(|error| Error::Unavailable(self.cause(error)))?;
        let transport = http.clone();
        let once = tower::service_fn(move |request: HttpRequestFactory| {
            let http = transport.clone();
            async move { successful(http.execute(request.build().await?).await?).await }
        });
        let client = Client::build(http.clone(), self.target.clone()).with_http_service(once);
        Ok(self.connection.get_or_init(|| Connection { client, http }))
    }
}

impl Connection {
    pub(crate) async fn get(self, path: &str) -> Result<Value, OpenAIError> {
        let target = self.client.config();
        let response = self.http.get(target.url(path)).headers(target.headers()).send().await?;
        Ok(successful(response).await?.json().await?)
    }
}

/// Takes a failure before async-openai does, which would lose its status and log its body.
async fn successful(response: Response) -> Result<Response, OpenAIError> {
    if response.status().is_success() {
        return Ok(response);
    }
    let status = response.status().as_u16();
    let seconds = response.headers().get(RETRY_AFTER).and_then(|v| v.to_str().ok()?.parse().ok());
    let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let body = response.json().await.unwrap_or_default();
    Err(OpenAIError::Boxed(Box::new(Refusal { status, retry_after, body })))
}

/// Where requests go. Unlike async-openai's own configuration, it takes nothing from the environment.
#[derive(Clone)]
pub(crate) struct Target {
    base_url: String,
    key: SecretString,
    headers: HeaderMap,
    url: Url,
    proxy: Option<net::Proxy>,
}

impl Target {
    fn new(endpoint: &config::Endpoint) -> Result<Self, Error> {
        let url = Url::parse(&endpoint.base_url)
            .map_err(|_| Error::Rejected(Clean::new("the base URL is not a URL")))?;
        let mut headers = HeaderMap::new();
        if let Some(key) = &endpoint.key {
            let mut bearer = HeaderValue::try_from(format!("Bearer {}", key.expose_secret()))
                .map_err(|_| Error::Unauthorized)?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        Ok(Self {
            base_url: endpoint.base_url.trim_end_matches('/').to_owned(),
            key: endpoint.key.clone().unwrap_or_default(),
            headers,
            url,
            proxy: endpoint.proxy.clone(),
        })
    }
}

impl Config for Target {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base_url)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        &self.base_url
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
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
            let (_, hint) = api.explain(OpenAIError::Boxed(Box::new(refusal)), "");
            let mut budget = Budget::new(Duration::from_secs(60));
            let mut wait = || budget.take_retry(hint).map(|wait| wait.as_secs());
            assert_eq!(wait(), Some(0));
            assert!(last_wait.contains(&wait().unwrap()), "{status}");
            assert_eq!(wait(), None);
        }
    }
}
