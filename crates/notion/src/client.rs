//! The connection: one request out, one typed answer or sorted error back.

use std::{sync::Arc, time::Duration};

use net::Proxy;
use reqwest::{
    Method, RequestBuilder,
    header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER},
    redirect,
};
use sanitize::Clean;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value as Json;
use url::Url;

use crate::{
    Error, UserId,
    error::Effect,
    limiter::{Limiter, Priority},
};

const API_VERSION: &str = "2026-03-11";
/// Notion gives up on a request after 60 s, and its own answer says more than our timeout would.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(65);

/// A connection to one workspace. Clones are cheap and share one budget of requests.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    priority: Priority,
    timeout: Duration,
}

struct Shared {
    http: reqwest::Client,
    /// Ends in `/v1`.
    api: String,
    proxy: Option<Proxy>,
    token: SecretString,
    limiter: Limiter,
}

/// The user that the token acts as.
#[derive(Debug, Clone, PartialEq)]
pub struct Bot {
    pub id: UserId,
    /// What people look for in a page's list of connections.
    pub name: Clean,
    pub workspace: Clean,
}

impl Client {
    /// `base_url` may end in `/v1` or not. Notion allows most workspaces 180 requests a minute.
    pub fn new(
        base_url: &str,
        proxy: Option<Proxy>,
        token: SecretString,
        requests_per_minute: u32,
    ) -> Result<Self, Error> {
        let base = Url::parse(base_url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::misconfigured("NOTION_BASE_URL must be an http(s) address"))?;
        let token = SecretString::from(token.expose_secret().trim());
        let http = http_client(&base, proxy.as_ref(), &token)?;
        let api = format!("{}/v1", base.as_str().trim_end_matches('/').trim_end_matches("/v1"));
        let shared = Arc::new(Shared {
            http,
            api,
            proxy,
            token,
            limiter: Limiter::new(requests_per_minute),
        });
        Ok(Self { shared, priority: Priority::Ordinary, timeout: DEFAULT_TIMEOUT })
    }

    /// Sets how long one request may take, not counting its wait for the budget.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// A clone whose requests pass waiting ordinary ones, and may use the fifth of the budget that
    /// those leave alone.
    #[must_use]
    pub fn urgent(&self) -> Self {
        Self { priority: Priority::Urgent, ..self.clone() }
    }

    /// Who the token is; the cheapest way to check it.
    pub async fn me(&self) -> Result<Bot, Error> {
        #[derive(Deserialize)]
        struct User {
            id: UserId,
            name: Option<String>,
            #[serde(default)]
            bot: Json,
        }
        let user: User = self.get("users/me", &[]).await?;
        Ok(Bot {
            id: user.id,
            name: Clean::new(user.name.as_deref().unwrap_or_default()),
            workspace: Clean::new(user.bot["workspace_name"].as_str().unwrap_or_default()),
        })
    }

    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        parameters: &[(&str, &str)],
    ) -> Result<T, Error> {
        let mut url = format!("{}/{path}", self.shared.api);
        if !parameters.is_empty() {
            url.push('?');
            url += &url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs(parameters)
                .finish();
        }
        self.exchange(Effect::Read, self.shared.http.get(url)).await
    }

    pub(crate) async fn send<T: DeserializeOwned>(
        &self,
        effect: Effect,
        method: Method,
        path: &str,
        body: &Json,
    ) -> Result<T, Error> {
        let url = format!("{}/{path}", self.shared.api);
        self.exchange(effect, self.shared.http.request(method, url).json(body)).await
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        effect: Effect,
        request: RequestBuilder,
    ) -> Result<T, Error> {
        self.shared.limiter.acquire(self.priority).await;
        let proxy = self.shared.proxy.as_ref();
        let broken =
            |error: reqwest::Error| Error::from_transport(effect, &error.without_url(), proxy);
        let response = request.timeout(self.timeout).send().await;
        let status = response.as_ref().ok().map(reqwest::Response::status);
        let label = status.as_ref().map_or("none", reqwest::StatusCode::as_str);
        telemetry::NOTION_REQUESTS.with_label_values(&[label]).inc();
        let response = response.map_err(broken)?;
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        if status == net::PROXY_LOGIN_REQUIRED {
            return Err(Error::transient(&net::login_refused(proxy)));
        }
        let body = response.bytes().await.map_err(broken)?;
        if !status.is_success() {
            // Tokens are opaque, so the sanitizer may not know ours if an answer repeats it.
            let body = String::from_utf8_lossy(&body)
                .replace(self.shared.token.expose_secret(), sanitize::MASK);
            return Err(Error::from_response(effect, status, retry_after, &body));
        }
        // Serde's own message would quote the content.
        serde_json::from_slice(&body)
            .map_err(|_| Error::unanswered(effect, "the answer is not in Notion's format", None))
    }
}

fn http_client(
    base: &Url,
    proxy: Option<&Proxy>,
    token: &SecretString,
) -> Result<reqwest::Client, Error> {
    let token = token.expose_secret();
    let mut bearer = HeaderValue::try_from(format!("Bearer {token}"))
        .ok()
        .filter(|_| !token.is_empty() && token.is_ascii())
        .ok_or_else(|| Error::misconfigured("NOTION_TOKEN is empty or garbled; copy it again"))?;
    bearer.set_sensitive(true);
    let mut headers = HeaderMap::new();
    headers.insert(AUTHORIZATION, bearer);
    headers.insert("notion-version", HeaderValue::from_static(API_VERSION));

    let client = net::client(base, proxy).and_then(|builder| {
        builder
            .default_headers(headers)
            .user_agent(concat!("todo_bot/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .build()
    });
    client.map_err(|error| {
        Error::misconfigured(&format!("{}; install the CA certificates", net::cause(&error, proxy)))
    })
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let seconds: u32 = headers.get(RETRY_AFTER)?.to_str().ok()?.trim().parse().ok()?;
    Some(Duration::from_secs(seconds.max(1).into()))
}
