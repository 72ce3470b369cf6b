//! Which hosts are on this machine or its own network. Judged by the address alone, with no look-up.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

/// Last labels that public DNS doesn't serve.
const PRIVATE_DOMAINS: [&str; 7] =
    ["localhost", "local", "localdomain", "lan", "home", "home.arpa", "internal"];

/// Whether `url` leads to this machine.
pub fn is_loopback(url: &Url) -> bool {
    match ip(url) {
        Some(ip) => ip.is_loopback(),
        None => name(url).is_some_and(|name| is_under(name, "localhost")),
    }
}

/// Whether `url` leads to this machine or a private network, where no outside proxy can reach.
pub fn is_private(url: &Url) -> bool {
    match ip(url) {
        Some(IpAddr::V4(ip)) => {
            // 100.64.0.0/10, which Tailscale uses.
            let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback()
                || ip.is_private()
                || ip.is_link_local()
                || ip.is_unspecified()
                || is_shared
        }
        Some(IpAddr::V6(ip)) => {
            ip.is_loopback()
                || ip.is_unique_local()
                || ip.is_unicast_link_local()
                || ip.is_unspecified()
        }
        // A name with no dot is a neighbour's, such as a Compose service's.
        None => name(url).is_some_and(|name| {
            !name.contains('.') || PRIVATE_DOMAINS.iter().any(|domain| is_under(name, domain))
        }),
    }
}

/// Whether `list`, in the form of `NO_PROXY`, names the host of `url`.
pub(crate) fn is_listed(url: &Url, list: &str) -> bool {
    let list = list.to_lowercase();
    list.split(|c: char| c.is_whitespace() || ",;".contains(c)).any(|entry| {
        let host = match entry.rsplit_once(':') {
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                if port.parse().ok() != url.port_or_known_default() {
                    return false;
                }
                host
            }
            _ => entry,
        };
        let host = host.trim_matches(['[', ']']);
        let domain = host.trim_start_matches('*').trim_matches('.');
        host == "*"
            || name(url).is_some_and(|name| is_under(name, domain))
            || ip(url).is_some_and(|ip| {
                host.parse() == Ok(ip) || host.parse().is_ok_and(|net: IpNet| net.contains(&ip))
            })
    })
}

fn ip(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(ip) => Some(ip.into()),
        Host::Ipv6(ip) => Some(ip.to_canonical()),
        Host::Domain(_) => None,
    }
}

fn name(url: &Url) -> Option<&str> {
    url.domain().map(|name| name.trim_end_matches('.'))
}

fn is_under(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
