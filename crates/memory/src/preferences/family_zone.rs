//! The zone that a member or a linked group starts in: the family's, until they choose their own.

use config::Settings;
use db::{Result, Tx};
use people::{Audience, families};
use when::Zone;

use super::{ChatSettings, SettingsChanged};

pub(super) async fn get(tx: &mut Tx, audience: &Audience) -> Result<Option<Zone>> {
    let zone: Option<String> =
        sqlx::query_scalar("SELECT zone FROM family_zones WHERE space_id = $1")
            .bind(audience.space())
            .fetch_optional(&mut **tx)
            .await?;
    Ok(zone.and_then(|zone| zone.parse().ok()))
}

/// Gives a zone that `member` or else another member has chosen to each chat of their family that is
/// still in the installation's. It stays when that member travels.
pub async fn spread_zone(tx: &mut Tx, member: &Audience, settings: &Settings) -> Result<()> {
    let mut chats = families::readers(tx, member).await?;
    // A group that was unlinked keeps its circle.
    chats.retain(|chat| chat.family().is_some());
    chats.sort_by_key(|chat| (chat.is_group(), chat.space() != member.space(), chat.space()));
    let (mut chosen, mut lacking) = (None, Vec::new());
    for chat in chats {
        let prefs = ChatSettings::of(tx, &chat, settings).await?;
        match prefs.zone_is_chosen {
            true => chosen = chosen.or(Some(prefs.zone)),
            false => lacking.push(chat.space()),
        }
    }
    let Some(zone) = chosen else { return Ok(()) };
    for space in lacking {
        let added = sqlx::query(
            "INSERT INTO family_zones (space_id, zone) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(space)
        .bind(zone.to_string())
        .execute(&mut **tx)
        .await?;
        if added.rows_affected() > 0 {
            tx.enqueue(&SettingsChanged(space)).await?;
        }
    }
    Ok(())
}
