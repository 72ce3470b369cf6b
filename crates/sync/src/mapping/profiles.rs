//! Preference Profiles: one row for each chat, summing up its preferences. It is only ever written.

use db::{Result, Tx};
use notion::Value;
use people::Audience;
use sanitize::Clean;

use super::{
    CHAT_ID, Content, EXTERNAL_ID_COLUMN, NUMBER, Record, RecordId, TEXT, TITLE, UPDATED_AT_COLUMN,
};
use crate::{
    cell::{self, Field, Local, Remote},
    layout::{Role, Spec},
    surprises,
};

const CHAT: Field = "Chat";
const SUMMARY: Field = "Summary";
const SUMMARY_LINES: usize = 30;

pub(super) const SPECS: &[Spec] = &[
    Spec::new(CHAT, TITLE, Role::Data),
    Spec::new(SUMMARY, TEXT, Role::Data),
    Spec::new(CHAT_ID, NUMBER, Role::Data),
    UPDATED_AT_COLUMN,
    EXTERNAL_ID_COLUMN,
];

pub(super) async fn load(tx: &mut Tx, of: &Audience) -> Result<Record> {
    let mut lines = memory::preferences::summary(tx, of, SUMMARY_LINES).await?;
    lines.retain(|line| !surprises::is_surprise(line));
    let summary = Clean::new(lines.iter().map(Clean::as_str).collect::<Vec<_>>().join("\n"));
    Ok(Record {
        id: RecordId(of.space().0),
        content: Content::Profile(summary),
        removed: false,
        last_change: None,
    })
}

pub(super) fn values(of: &Audience, summary: &Clean) -> Local {
    let name = if of.name().is_empty() {
        cell::plain(of.chat_id().to_string())
    } else {
        Value::Text(of.name().clone())
    };
    Local::from([(CHAT, name), (SUMMARY, Value::Text(summary.clone()))])
}

/// What may be written for a chat that has not agreed: a profile's summary, less the lines that
/// the row doesn't show yet. So a preference that is removed or forgotten leaves it all the same.
pub(crate) fn without_additions(local: &Local, remote: &Remote) -> Local {
    let shown = cell::text_of(remote, SUMMARY);
    let trimmed = local.get(SUMMARY).map(|summary| {
        let summary = cell::text(summary);
        let kept = summary.lines().filter(|line| shown.lines().any(|shown| shown == *line));
        (SUMMARY, cell::plain(kept.collect::<Vec<_>>().join("\n")))
    });
    trimmed.into_iter().collect()
}
