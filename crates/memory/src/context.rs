//! What the planner is told of a chat, packed into a token budget.

use config::Settings;
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use crate::{
    delimited,
    messages::{self, MessageId},
    preferences::{self, Standing},
    prompt::tokens,
    summaries,
};

const MAX_PREFERENCES: usize = 200;
/// For the tags and the clock.
const FRAME_TOKENS: usize = 100;

pub struct Request<'a> {
    pub budget: usize,
    /// Leaves out this message and later ones: those of the turn itself.
    pub before: Option<MessageId>,
    /// A digest of open work, when the turn calls for one.
    pub work: Option<&'a str>,
}

/// The parts that change least come first, so that a provider can cache them.
pub async fn build(
    tx: &mut Tx,
    audience: &Audience,
    standing: &Standing,
    settings: &Settings,
    request: Request<'_>,
) -> Result<Clean> {
    let preferences = preferences::summary(tx, audience, MAX_PREFERENCES).await?;
    let (summary, recent) = match standing.chat_memory {
        true => (
            summaries::stored(tx, audience).await?.0,
            messages::recent(tx, audience, settings.memory.last_n, request.before).await?,
        ),
        false => Default::default(),
    };

    let mut budget = Budget(request.budget.saturating_sub(FRAME_TOKENS));
    let preferences = budget.take(budget.0 / 3, preferences.iter().map(ToString::to_string));
    let summary = budget.take(budget.0 / 2, summary.lines().map(str::to_owned));
    let work =
        budget.take(budget.0 / 3, request.work.into_iter().flat_map(str::lines).map(str::to_owned));
    let mut recent =
        budget.take(budget.0, recent.iter().rev().map(|message| message.line(standing.zone)));
    recent.reverse();

    let sections = [
        ("preferences", preferences),
        ("chat_summary", summary),
        ("open_work", work),
        ("recent_messages", recent),
    ];
    let mut parts: Vec<String> = sections
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(tag, lines)| delimited(tag, &lines.join("\n")))
        .collect();
    let now = standing.zone.local(tx.now()).format("%A, %Y-%m-%d %H:%M");
    parts.push(format!("Local date and time: {now} ({})", standing.zone));
    Ok(Clean::new(parts.join("\n")))
}

/// The tokens not yet spent.
struct Budget(usize);

impl Budget {
    /// The leading lines that fit in `share`; the one that doesn't is cut short if enough of it would be left.
    fn take(&mut self, share: usize, lines: impl Iterator<Item = String>) -> Vec<String> {
        const SHORTEST_USEFUL_TOKENS: usize = 30;
        let mut room = share;
        let mut taken = Vec::new();
        for mut line in lines {
            let fits = tokens(&line) <= room;
            if !fits && room < SHORTEST_USEFUL_TOKENS {
                break;
            }
            if !fits {
                line.truncate(line.floor_char_boundary((room - 2) * 3));
                line.push('…');
            }
            room -= tokens(&line);
            taken.push(line);
        }
        self.0 -= share - room;
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_never_overrun_their_share() {
        for share in 0..400 {
            let mut budget = Budget(1000);
            let taken = budget.take(share, (1..20).map(|length| "я".repeat(length * 13)));
            let spent: usize = taken.iter().map(|line| tokens(line)).sum();
            assert!(spent <= share && share - spent < 30, "{spent} of {share}");
            assert_eq!(budget.0, 1000 - spent);
        }
    }
}
