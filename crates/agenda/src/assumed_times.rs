//! The times that a chat named while its zone was only assumed.

use db::{Result, Tx};
use people::Audience;
use sqlx::types::Json;
use when::{Schedule, Zone};

pub struct AssumedTime {
    pub schedule: Schedule,
    /// The zone that it was read in.
    pub zone: Zone,
}

/// Notes that these were read in `zone`, and drops the one-off times that have passed.
pub async fn note(tx: &mut Tx, audience: &Audience, all: &[Schedule], zone: Zone) -> Result<()> {
    sqlx::query(
        "DELETE FROM assumed_times WHERE space_id = $1 AND (schedule ->> 'once')::timestamptz < $2",
    )
    .bind(audience.space())
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    sqlx::query(
        "INSERT INTO assumed_times (space_id, schedule, zone) SELECT DISTINCT $1::bigint, jsonb_array_elements($2), $3::text
         ON CONFLICT (space_id, schedule) DO UPDATE SET zone = excluded.zone",
    )
    .bind(audience.space())
    .bind(Json(all))
    .bind(zone.to_string())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// `default` is the installation's zone.
pub async fn list(tx: &mut Tx, audience: &Audience, default: Zone) -> Result<Vec<AssumedTime>> {
    let rows: Vec<(Json<Schedule>, Option<String>)> =
        sqlx::query_as("SELECT schedule, zone FROM assumed_times WHERE space_id = $1")
            .bind(audience.space())
            .fetch_all(&mut **tx)
            .await?;
    let read = |(Json(schedule), zone): (_, Option<String>)| AssumedTime {
        schedule,
        zone: zone.and_then(|zone| zone.parse().ok()).unwrap_or(default),
    };
    Ok(rows.into_iter().map(read).collect())
}

pub async fn clear(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("DELETE FROM assumed_times WHERE space_id = $1")
        .bind(audience.space())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
