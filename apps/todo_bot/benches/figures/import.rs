//! Importing a large `result.json` with the real binary.

use std::{
    fs::File,
    io::{BufWriter, Seek, Write},
    time::Duration,
};

use anyhow::{Result, ensure};
use chrono::Utc;
use fastrand::Rng;
use serde_json::json;

use crate::{
    machine,
    report::Figure,
    rig::{OWNER, Rig},
    talk,
};

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub(crate) async fn measure(megabytes: u32) -> Result<Vec<Figure>> {
    let (rig, folder) = (Rig::start().await?, tempfile::tempdir()?);
    let path = folder.path().join("result.json");
    let file = BufWriter::new(File::create(&path)?);
    let written = write_history(file, |_, bytes| bytes >= u64::from(megabytes) * 1_000_000)?;

    let (start, mut peak) = (Utc::now(), 0);
    let mut import = rig
        .command()
        .arg("import")
        .arg(&path)
        .args(["--keep", "--user", &OWNER.to_string()])
        .stdout(std::process::Stdio::null())
        .spawn()?;
    let pid = i32::try_from(import.id().unwrap_or_default())?;
    let status = loop {
        peak = machine::peak_bytes(pid).unwrap_or(peak);
        if let Ok(status) = tokio::time::timeout(LOOK_EVERY, import.wait()).await {
            break status?;
        }
    };
    let time = Utc::now() - start;
    let stored: i64 = sqlx::query_scalar("SELECT count(*) FROM recall_entries")
        .fetch_one(&mut *rig.db.begin().await?)
        .await?;
    ensure!(status.success() && stored == written, "{stored} of {written} messages are searchable");
    Ok(vec![
        Figure::megabytes(format!("import of {megabytes} MB, peak memory"), peak).at_most(100.0),
        Figure::seconds(format!("import of its {written} messages"), time),
    ])
}

/// Laid out as Telegram Desktop does, with each text twice. Returns how many messages it has.
/// `is_enough` is given the messages and the bytes so far.
pub(crate) fn write_history(
    mut file: BufWriter<File>,
    is_enough: impl Fn(i64, u64) -> bool,
) -> Result<i64> {
    let (mut rng, mut count) = (Rng::with_seed(1), 0);
    write!(file, r#"{{"name": "Olga", "type": "personal_chat", "id": 55, "messages": ["#)?;
    while count % 100 != 0 || !is_enough(count, file.stream_position()?) {
        let (text, sent) = (
            talk::answer(&mut rng),
            chrono::DateTime::UNIX_EPOCH + chrono::TimeDelta::minutes(26_000_000 + count),
        );
        let message = json!({
            "id": count, "type": "message", "date": sent.naive_utc(), "date_unixtime": sent.timestamp().to_string(),
            "from": "Olga", "from_id": "user55", "text": text, "text_entities": [{"type": "plain", "text": text}],
        });
        write!(file, "{}{message:#}", if count == 0 { "" } else { ",\n" })?;
        count += 1;
    }
    write!(file, "]}}")?;
    file.flush()?;
    Ok(count)
}
