//! Whether a person lets their pictures go to the model's server. It holds in each chat that they speak in.

use db::{Result, Tx};

use crate::Audience;

/// `None` if the speaker has not been asked, or has agreed only to another host. A no holds for every host.
pub async fn get(tx: &mut Tx, audience: &Audience, host: &str) -> Result<Option<bool>> {
    sqlx::query_scalar(
        "SELECT agreed FROM picture_consents WHERE space_id = $1 AND (host = $2 OR NOT agreed)",
    )
    .bind(audience.speaker_id())
    .bind(host)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn set(tx: &mut Tx, audience: &Audience, host: &str, is_agreed: bool) -> Result<()> {
    sqlx::query(
        "INSERT INTO picture_consents (space_id, host, agreed) SELECT space_id, $2, $3 FROM persons WHERE space_id = $1
         ON CONFLICT (space_id) DO UPDATE SET host = $2, agreed = $3",
    )
    .bind(audience.speaker_id())
    .bind(host)
    .bind(is_agreed)
    .execute(&mut **tx)
    .await?;
    Ok(())
}
