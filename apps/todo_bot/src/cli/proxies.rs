//! What `doctor` says of the way to each service.

use config::Settings;

/// A line for each proxy, and one for the services that go direct. Empty if no proxy is set.
pub(super) fn ways(settings: &Settings) -> Vec<String> {
    if settings.proxies.is_empty() {
        return Vec::new();
    }
    let services = [
        ("Telegram", settings.telegram.as_ref().map(|telegram| &telegram.proxy)),
        ("Notion", settings.notion.as_ref().map(|notion| &notion.proxy)),
        ("the model", settings.model.as_ref().map(|model| &model.endpoint.proxy)),
        ("voice notes", settings.speech.as_ref().map(|speech| &speech.endpoint.proxy)),
        ("embeddings", settings.embedding.as_ref().map(|embedding| &embedding.endpoint.proxy)),
    ];
    let mut lines = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (name, proxy) in services {
        let way = match proxy {
            None => continue,
            Some(Some(proxy)) => format!("Through the proxy {proxy}"),
            Some(None) => {
                "With no proxy (a private host, NO_PROXY, or none for its scheme)".to_owned()
            }
        };
        lines.entry(way).or_default().push(name);
    }
    lines.into_iter().map(|(way, names)| format!("{way}: {}", names.join(", "))).collect()
}
