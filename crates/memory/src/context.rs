//! What the planner is told of a chat, packed into a token budget.

use config::Settings;
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use crate::{
    continuity, day_notes, delimited, facts,
    messages::{self, MessageId},
    notes::{self, NoteKind},
    one_line,
    preferences::{self, Standing},
    prompt::tokens,
    recall::{Options, Query},
    recollection::{Memory, recollect},
    summaries,
};

const MAX_PREFERENCES: usize = 200;
const MAX_RECALLED: usize = 20;
/// For the tags and the clock.
const FRAME_TOKENS: usize = 140;

pub struct Request<'a> {
    pub budget: usize,
    /// Leaves out this message and later ones: those of the turn itself.
    pub before: Option<MessageId>,
    /// What to recall from beyond the recent messages.
    pub query: &'a Query,
    /// A digest of open work, when the turn calls for one.
    pub work: Option<&'a str>,
}

pub struct Context {
    pub text: Clean,
    pub has_day_note: bool,
}

/// What a chat's memory holds beside its facts; nothing while it is off.
#[derive(Default)]
struct Talk {
    summary: Clean,
    notes: Vec<notes::Note>,
    /// Only on a return after a long pause.
    day_note: Option<day_notes::DayNote>,
    recent: Vec<messages::Message>,
}

/// Gathers, drops duplicates and packs. The parts that change least come first, so that a provider can cache them.
pub async fn build(
    tx: &mut Tx,
    audience: &Audience,
    standing: &Standing,
    settings: &Settings,
    request: Request<'_>,
) -> Result<Context> {
    let zone = standing.zone;
    let preferences = preferences::summary(tx, audience, MAX_PREFERENCES).await?;
    let mut active = facts::active(tx, audience, &settings.facts).await?;
    active.retain(|fact| standing.chat_memory || fact.was_told);
    let mut talk = Talk::default();
    if standing.chat_memory {
        talk.summary = summaries::stored(tx, audience).await?.0;
        talk.notes = notes::list(tx, audience).await?;
        talk.recent =
            messages::recent(tx, audience, settings.memory.last_n, request.before).await?;
        if let Some(group) = audience.home().filter(Audience::is_group) {
            talk.recent.extend(
                messages::recent(tx, &group, settings.memory.last_n, request.before).await?,
            );
            talk.recent.sort_by_key(|message| message.id);
            talk.recent.drain(..talk.recent.len().saturating_sub(settings.memory.last_n));
        }
        if continuity::is_return(tx, audience).await? {
            talk.day_note = day_notes::latest(tx, audience, 1).await?.pop();
        }
    }

    let mut budget = Budget(request.budget.saturating_sub(FRAME_TOKENS));
    let notes = |kind| {
        talk.notes
            .iter()
            .filter(move |note| note.kind == kind)
            .map(|note| format!("[{}] {}", note.id, one_line(&note.text, 300)))
    };
    let preferences = budget.take(budget.0 / 4, preferences.iter().map(ToString::to_string));
    let facts = budget.take(budget.0 / 3, active.iter().map(|fact| fact.line(audience, zone)));
    let summary = budget.take(budget.0 / 3, talk.summary.lines().map(str::to_owned));
    let day_note = budget.take(
        budget.0 / 4,
        talk.day_note.iter().map(|last| format!("{}: {}", last.day, one_line(&last.note, 1500))),
    );
    let unfinished = budget.take(budget.0 / 6, notes(NoteKind::Unfinished));
    let learnings = budget.take(budget.0 / 8, notes(NoteKind::Learning));
    let work =
        budget.take(budget.0 / 3, request.work.into_iter().flat_map(str::lines).map(str::to_owned));

    // Recall is sure of a third of what is left, and reaches whatever the recent messages then leave out.
    let recent_lines = || talk.recent.iter().rev().map(|message| message.line(zone));
    let surely_shown = Budget(budget.0).take(budget.0 * 2 / 3, recent_lines()).len();
    let oldest_shown =
        talk.recent.iter().rev().take(surely_shown).next_back().map(|message| message.id);
    let options = Options { before: oldest_shown.or(request.before), limit: MAX_RECALLED };
    let mut recalled = recollect(tx, audience, standing, request.query, options).await?;
    recalled.retain(|memory| !matches!(memory, Memory::Fact(fact) if active[..facts.len()].iter().any(|shown| shown.id == fact.id)));
    let mut recalled =
        budget.take(budget.0 / 3, recalled.iter().map(|memory| memory.line(audience, zone)));
    let mut recent = budget.take(budget.0, recent_lines());
    recent.reverse();
    recalled.retain(|line| !recent.contains(line));

    let has_day_note = !day_note.is_empty();
    let sections = [
        ("preferences", preferences),
        ("learnings", learnings),
        ("facts", facts),
        ("chat_summary", summary),
        ("unfinished_matters", unfinished),
        ("last_day_note", day_note),
        ("open_work", work),
        ("recent_messages", recent),
        ("recalled", recalled),
    ];
    let mut parts: Vec<String> = sections
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(tag, lines)| delimited(tag, &lines.join("\n")))
        .collect();
    parts.push(format!(
        "Local date and time: {} ({zone})",
        zone.local(tx.now()).format("%A, %Y-%m-%d %H:%M")
    ));
    Ok(Context { text: Clean::new(parts.join("\n")), has_day_note })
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
