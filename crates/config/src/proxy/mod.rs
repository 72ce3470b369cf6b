//! Which proxy, if any, carries the requests to each server.

mod address;

use std::fmt;

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::hosts;
use crate::source::Source;
use crate::table::{Setting, TG_PROXY};
use crate::value::or_off;

const HTTPS_PROXY: Setting = usual("HTTPS_PROXY", &["https_proxy"]);
const HTTP_PROXY: Setting = usual("HTTP_PROXY", &["http_proxy"]);
const ALL_PROXY: Setting = usual("ALL_PROXY", &["all_proxy"]);
const NO_PROXY: Setting = usual("NO_PROXY", &["no_proxy"]);

const fn usual(name: &'static str, aliases: &'static [&'static str]) -> Setting {
    Setting { name, aliases, default: "" }
}

/// `name`, if it is one of the proxy variables that all programs read.
pub(crate) fn usual_variable(name: &str) -> Option<&'static str> {
    let all = [HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY];
    all.into_iter().flat_map(Setting::names).find(|known| *known == name)
}

/// An HTTP or SOCKS proxy. It displays as its address and its setting, without the credentials.
#[derive(Clone, Debug)]
pub struct Proxy {
    /// `scheme://host:port`.
    address: String,
    login: Option<Login>,
    setting: &'static str,
}

#[derive(Clone, Debug)]
struct Login {
    user: SecretString,
    password: SecretString,
}

impl Proxy {
    /// The address with the credentials in it, as HTTP clients take it.
    pub fn url(&self) -> SecretString {
        let Some(Login { user, password }) = &self.login else {
            return self.address.as_str().into();
        };
        let [user, password] = [user, password].map(|part| address::escape(part.expose_secret()));
        self.address.replacen("://", &format!("://{user}:{password}@"), 1).into()
    }

    /// The password as its owner knows it, and as it stands in [`Self::url`].
    fn passwords(&self) -> impl Iterator<Item = String> {
        let password = self.login.iter().map(|login| login.password.expose_secret());
        password.flat_map(|password| [password.to_owned(), address::escape(password)])
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.address, self.setting)
    }
}

/// The proxy settings as a whole.
#[derive(Clone, Debug, Default)]
pub struct Proxies {
    https: Option<Proxy>,
    http: Option<Proxy>,
    /// The text of `NO_PROXY`.
    exceptions: String,
}

impl Proxies {
    /// `TG_PROXY` if it is set, and else the usual variables.
    pub(crate) fn read(source: &mut Source) -> Self {
        let exceptions = source.text(NO_PROXY).unwrap_or_default().to_owned();
        let own = or_off(|text| address::parse(text, TG_PROXY.name));
        if let Some(proxy) = source.optional(TG_PROXY, own) {
            return Self { https: proxy.clone(), http: proxy, exceptions };
        }
        // These may be meant for other programs, so one that we can't use doesn't stop the start.
        let [https, http, all] = [HTTPS_PROXY, HTTP_PROXY, ALL_PROXY].map(|setting| {
            let parsed = address::parse(source.text(setting)?, setting.name);
            let ignored = |remedy| format!("{} is ignored: it {remedy}", setting.name);
            parsed.map_err(|remedy| source.warnings.push(ignored(remedy))).ok()
        });
        Self { https: https.or_else(|| all.clone()), http: http.or(all), exceptions }
    }

    pub fn is_empty(&self) -> bool {
        self.https.is_none() && self.http.is_none()
    }

    /// The proxy for requests to `server`; `None` if they go direct.
    pub fn to(&self, server: &str) -> Option<Proxy> {
        let url = Url::parse(server).ok()?;
        if hosts::is_private(&url) || hosts::is_listed(&url, &self.exceptions) {
            return None;
        }
        if url.scheme() == "https" { self.https.clone() } else { self.http.clone() }
    }

    pub(crate) fn passwords(&self) -> impl Iterator<Item = String> {
        self.https.iter().chain(&self.http).flat_map(Proxy::passwords)
    }
}
