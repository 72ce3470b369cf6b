//! Having Telegram post updates, and knowing that a post is Telegram's.

use secrecy::ExposeSecret;
use serde::de::IgnoredAny;
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Url;

use super::{Error, Telegram, batch::ALLOWED_UPDATES};

impl Telegram {
    /// Made from the bot's token, so that every process agrees on it with no setting.
    fn webhook_secret(&self) -> String {
        hex::encode(Sha256::digest(format!("webhook:{}", self.settings.token.expose_secret())))
    }

    pub fn is_webhook_secret(&self, given: &[u8]) -> bool {
        // Hashes are compared, so the time taken tells nothing of the secret.
        Sha256::digest(given) == Sha256::digest(self.webhook_secret())
    }

    pub(super) async fn set_webhook(&self, url: &Url) -> Result<(), Error> {
        let webhook = json!({
            "url": url.as_str(),
            "secret_token": self.webhook_secret(),
            "allowed_updates": ALLOWED_UPDATES,
            // Over more connections, one chat's messages could overtake each other.
            "max_connections": 1,
        });
        self.call::<IgnoredAny>("setWebhook", webhook).await.map(drop)
    }
}
