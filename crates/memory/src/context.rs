//! What is told of a chat to the planner, or to another program, packed into a token budget.

use std::collections::HashMap;

use config::Settings;
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use crate::{
    agreement, continuity, day_notes, delimited,
    facts::{self, Fact},
    messages::{self, Message, MessageId},
    notes::{self, NoteKind},
    one_line,
    preferences::{self, ChatSettings, Preference},
    prompt::tokens,
    recall::{Options, Query},
    recollection::{Memory, recollect},
    summaries,
};

const MAX_PREFERENCES: usize = 200;
const MAX_RECALLED: usize = 20;
/// For the tags and the clock.
const FRAME_TOKENS: usize = 140;
/// For the field names, the time and the score of one record, and likewise for the whole answer's.
const RECORD_TOKENS: usize = 32;

pub struct Request<'a> {
    pub budget: usize,
    /// Leaves out this message and later ones: those of the turn itself.
    pub before: Option<MessageId>,
    /// What to recall from beyond the recent messages.
    pub query: &'a Query,
    /// A digest of open work, when the turn calls for one.
    pub work: Option<&'a str>,
}

/// Whom the context is for, which decides its parts and what each costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Takes every part, as lines of a prompt.
    Model,
    /// Takes the summary, facts and messages, as records with their stored text.
    Program { recent: usize, recalled: usize, summary: bool },
}

/// Something that fits in the budget.
pub struct Piece<T = ()> {
    pub item: T,
    pub text: String,
    /// Only the start of the text fitted.
    pub is_cut: bool,
    /// The tokens that it takes beside its text.
    overhead: usize,
}

/// Nothing is in it twice.
#[derive(Default)]
pub struct Packed {
    /// Line by line.
    pub summary: Vec<Piece>,
    pub facts: Vec<Piece<Fact>>,
    /// Oldest first.
    pub recent: Vec<Piece<Message>>,
    /// Facts first, then the rest, best first.
    pub recalled: Vec<Piece<Memory>>,
    /// Of the messages that search found, recent ones among them.
    pub scores: HashMap<MessageId, f32>,
    preferences: Vec<Piece>,
    learnings: Vec<Piece>,
    unfinished: Vec<Piece>,
    day_note: Vec<Piece>,
    work: Vec<Piece>,
}

pub struct Context {
    pub text: Clean,
    pub has_day_note: bool,
}

/// The context as a prompt. The parts that change least come first, so that a provider can cache them.
pub async fn build(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    settings: &Settings,
    request: Request<'_>,
) -> Result<Context> {
    fn lines<T>(pieces: Vec<Piece<T>>) -> Vec<String> {
        pieces.into_iter().map(|piece| piece.text).collect()
    }
    let packed = pack(tx, audience, prefs, settings, request, Reader::Model).await?;
    let has_day_note = !packed.day_note.is_empty();
    let sections = [
        ("preferences", lines(packed.preferences)),
        ("learnings", lines(packed.learnings)),
        ("facts", lines(packed.facts)),
        ("chat_summary", lines(packed.summary)),
        ("unfinished_matters", lines(packed.unfinished)),
        ("last_day_note", lines(packed.day_note)),
        ("open_work", lines(packed.work)),
        ("recent_messages", lines(packed.recent)),
        ("recalled", lines(packed.recalled)),
    ];
    let mut parts: Vec<String> = sections
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(tag, lines)| delimited(tag, &lines.join("\n")))
        .collect();
    let zone = prefs.zone;
    parts.push(format!(
        "Local date and time: {} ({zone})",
        zone.local(tx.now()).format("%A, %Y-%m-%d %H:%M")
    ));
    Ok(Context { text: Clean::new(parts.join("\n")), has_day_note })
}

/// Gathers, drops duplicates and packs.
pub async fn pack(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    settings: &Settings,
    request: Request<'_>,
    reader: Reader,
) -> Result<Packed> {
    let mut stored = Stored::gather(tx, audience, prefs, settings, request.before, reader).await?;
    let outdated = agreement::settle(audience, &mut stored.preferences, stored.facts.iter());
    stored.facts.retain(|fact| !outdated.contains(&fact.id));
    let writer = Writer { reader, audience, zone: prefs.zone };
    let frame = if reader == Reader::Model { FRAME_TOKENS } else { RECORD_TOKENS };
    let (mut budget, mut packed) =
        (Budget(request.budget.saturating_sub(frame)), Packed::default());

    let notes = |kind| {
        let notes = stored.notes.iter().filter(move |note| note.kind == kind);
        notes.map(|note| line(format!("[{}] {}", note.id, one_line(&note.text, 300))))
    };
    let day_note = stored
        .day_note
        .iter()
        .map(|last| line(format!("{}: {}", last.day, one_line(&last.note, 1500))));
    packed.preferences =
        budget.take(budget.0 / 4, stored.preferences.iter().map(Preference::line).map(line));
    packed.facts =
        budget.take(budget.0 / 3, stored.facts.into_iter().map(|fact| writer.fact(fact)));
    packed.summary = budget.take(budget.0 / 3, stored.summary.lines().map(line));
    packed.day_note = budget.take(budget.0 / 4, day_note);
    packed.unfinished = budget.take(budget.0 / 6, notes(NoteKind::Unfinished));
    packed.learnings = budget.take(budget.0 / 8, notes(NoteKind::Learning));
    packed.work =
        budget.take(budget.0 / 3, request.work.into_iter().flat_map(str::lines).map(line));

    // Recall is sure of a third of what is left, and reaches whatever the recent messages then leave out.
    let recent = || stored.recent.iter().rev().map(|message| writer.message(message.clone()));
    let surely_shown = Budget(budget.0).take(budget.0 * 2 / 3, recent());
    let options = match (reader, surely_shown.last()) {
        (Reader::Program { recalled, .. }, _) => {
            Options { before: request.before, limit: recalled }
        }
        (Reader::Model, Some(oldest)) if !stored.has_batches => {
            Options { before: Some(oldest.item.id), limit: MAX_RECALLED }
        }
        (Reader::Model, _) => {
            Options { before: request.before, limit: MAX_RECALLED + surely_shown.len() }
        }
    };
    let mut found = match options.limit {
        0 => Vec::new(),
        _ => recollect(tx, audience, prefs, request.query, options).await?,
    };
    let recalled = found
        .iter()
        .filter_map(|memory| if let Memory::Fact(fact) = memory { Some(&**fact) } else { None });
    let outdated = agreement::settle(audience, &mut stored.preferences, recalled);
    let standing = Vec::from_iter(stored.preferences.iter().map(Preference::line));
    packed
        .preferences
        .retain(|piece| piece.is_cut || standing.iter().any(|line| line.as_str() == piece.text));
    found.retain(|memory| match memory {
        Memory::Fact(fact) => {
            !outdated.contains(&fact.id)
                && packed.facts.iter().all(|shown| shown.item.id != fact.id)
        }
        Memory::DayNote { .. } => true,
        Memory::Message { message, score, .. } => {
            packed.scores.insert(message.id, *score);
            surely_shown.iter().all(|shown| shown.item.id != message.id)
        }
    });
    let spare = match reader {
        Reader::Model => 0,
        Reader::Program { .. } => budget.0.saturating_sub(recent().map(|piece| piece.cost()).sum()),
    };
    let found = found.into_iter().map(|memory| writer.memory(memory));
    packed.recalled = budget.take(spare.max(budget.0 / 3), found);
    packed.recent = budget.take(budget.0, recent());
    packed.recent.reverse();

    // A message that is in both stays among the recent ones, unless it was cut short there.
    let Packed { recent, recalled, .. } = &mut packed;
    let is_same = |found: &Piece<Memory>, shown: &Piece<Message>| matches!(&found.item, Memory::Message { message, .. } if message.id == shown.item.id);
    recent.retain(|shown| !(shown.is_cut && recalled.iter().any(|found| is_same(found, shown))));
    recalled.retain(|found| !recent.iter().any(|shown| is_same(found, shown)));
    Ok(packed)
}

/// What is offered whatever the query. While memory is off, that is preferences and told facts alone.
#[derive(Default)]
struct Stored {
    preferences: Vec<Preference>,
    facts: Vec<Fact>,
    summary: Clean,
    notes: Vec<notes::Note>,
    /// Only on a return after a long pause.
    day_note: Option<day_notes::DayNote>,
    recent: Vec<Message>,
    /// Then an old message may have a higher id than the recent ones.
    has_batches: bool,
}

impl Stored {
    async fn gather(
        tx: &mut Tx,
        audience: &Audience,
        prefs: &ChatSettings,
        settings: &Settings,
        before: Option<MessageId>,
        reader: Reader,
    ) -> Result<Self> {
        let (last_n, wants_summary) = match reader {
            Reader::Model => (settings.memory.last_n, true),
            Reader::Program { recent, summary, .. } => (recent, summary),
        };
        let mut stored = Self::default();
        if reader == Reader::Model {
            stored.preferences = preferences::active(tx, audience, MAX_PREFERENCES).await?;
        }
        stored.facts = facts::active(tx, audience, &settings.facts).await?;
        stored.facts.retain(|fact| prefs.chat_memory || fact.was_told);
        if !prefs.chat_memory {
            return Ok(stored);
        }
        if wants_summary {
            stored.summary = summaries::stored(tx, audience).await?.0;
        }
        if last_n > 0 {
            let own = messages::recent(tx, audience, last_n, before).await?;
            (stored.recent, stored.has_batches) = (own.messages, !own.ids_tell_time);
        }
        if let Some(group) = audience.home().filter(Audience::is_group) {
            stored.recent.extend(messages::recent(tx, &group, last_n, before).await?.messages);
            stored.recent.sort_by_key(|message| message.id);
            stored.recent.drain(..stored.recent.len().saturating_sub(last_n));
        }
        if reader == Reader::Model {
            stored.notes = notes::list(tx, audience).await?;
            if continuity::is_return(tx, audience).await? {
                stored.day_note = day_notes::latest(tx, audience, 1).await?.pop();
            }
        }
        Ok(stored)
    }
}

/// Gives each thing the text that its reader will get.
struct Writer<'a> {
    reader: Reader,
    audience: &'a Audience,
    zone: when::Zone,
}

impl Writer<'_> {
    fn fact(&self, fact: Fact) -> Piece<Fact> {
        match self.reader {
            Reader::Model => line(format!("f{} {}", fact.id, fact.line(self.audience, self.zone))),
            Reader::Program { .. } => fact_record(&fact),
        }
        .of(fact)
    }

    fn message(&self, message: Message) -> Piece<Message> {
        match self.reader {
            Reader::Model => line(message.line(self.zone)),
            Reader::Program { .. } => message_record(&message),
        }
        .of(message)
    }

    fn memory(&self, memory: Memory) -> Piece<Memory> {
        match (self.reader, &memory) {
            (Reader::Model, Memory::Fact(fact)) => {
                line(format!("f{} {}", fact.id, memory.line(self.audience, self.zone)))
            }
            (Reader::Model, _) => line(memory.line(self.audience, self.zone)),
            (_, Memory::Fact(fact)) => fact_record(fact),
            (_, Memory::DayNote { note, .. }) => record(note, []),
            (_, Memory::Message { message, .. }) => message_record(message),
        }
        .of(memory)
    }
}

fn line(text: impl ToString) -> Piece {
    Piece { item: (), text: text.to_string(), is_cut: false, overhead: 0 }
}

fn record<'a>(text: &str, labels: impl IntoIterator<Item = &'a Clean>) -> Piece {
    // Names and ids are no prose, and take more tokens for their length.
    let labels: usize = labels.into_iter().map(|label| 2 * tokens(label)).sum();
    Piece { overhead: RECORD_TOKENS + labels, ..line(text) }
}

fn fact_record(fact: &Fact) -> Piece {
    record(&fact.words, [&fact.author_name])
}

fn message_record(message: &Message) -> Piece {
    record(&message.text, message.speaker.iter().chain(&message.external_id))
}

impl<T> Piece<T> {
    fn of<U>(self, item: U) -> Piece<U> {
        Piece { item, text: self.text, is_cut: self.is_cut, overhead: self.overhead }
    }

    fn cost(&self) -> usize {
        tokens(&self.text) + self.overhead
    }
}

/// The tokens not yet spent.
struct Budget(usize);

impl Budget {
    /// The leading pieces that fit in `share`; the one that doesn't is cut short if enough of it would be left.
    fn take<T>(&mut self, share: usize, pieces: impl Iterator<Item = Piece<T>>) -> Vec<Piece<T>> {
        const MIN_USEFUL_TOKENS: usize = 30;
        let mut room = share;
        let mut taken = Vec::new();
        for mut piece in pieces {
            if piece.cost() > room {
                let for_text = room.saturating_sub(piece.overhead);
                if for_text < MIN_USEFUL_TOKENS {
                    break;
                }
                piece.text.truncate(piece.text.floor_char_boundary((for_text - 2) * 3));
                piece.text.push('…');
                piece.is_cut = true;
            }
            room -= piece.cost();
            taken.push(piece);
        }
        self.0 -= share - room;
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_never_overrun_their_share() {
        for (share, overhead) in (0..400).flat_map(|share| [(share, 0), (share, 40)]) {
            let mut budget = Budget(1000);
            let piece = |length: usize| Piece { overhead, ..line("я".repeat(length * 13)) };
            let spent: usize = budget.take(share, (1..20).map(piece)).iter().map(Piece::cost).sum();
            assert!(spent <= share && share - spent < 30 + overhead, "{spent} of {share}");
            assert_eq!(budget.0, 1000 - spent);
        }
    }
}
