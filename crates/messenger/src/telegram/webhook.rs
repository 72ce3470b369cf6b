//! Having Telegram post updates, and knowing that a post is Telegram's.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::{Error, Telegram, batch::ALLOWED_UPDATES};

impl Telegram {
    /// Made from the bot's token, so that every process agrees on it with no setting.
    fn webhook_secret(&self) -> String {
        hex::encode(Sha256::digest(format!("webhook:{}", self.bot.token())))
    }

    pub fn is_webhook_secret(&self, given: &[u8]) -> bool {
        // Hashes are compared, so the time taken tells nothing of the secret.
        Sha256::digest(given) == Sha256::digest(self.webhook_secret())
    }

    pub(super) async fn set_webhook(&self, url: &Url) -> Result<(), Error> {
        let request = json!({
            "url": url.as_str(),
            "secret_token": self.webhook_secret(),
            "allowed_updates": ALLOWED_UPDATES,
            // Over more connections, one chat's messages could overtake each other.
            "max_connections": 1,
        });
        let answer: Value =
            serde_json::from_slice(&self.call("setWebhook", &request).await?).unwrap_or_default();
        match answer["description"].as_str() {
            _ if answer["ok"] == true => Ok(()),
            Some(cause) => Err(Error::described(cause.to_owned())),
            None => Err(Error::not_the_bot_api()),
        }
    }
}
