//! Remembering, correcting and sharing facts, and the assistant's own notes.

use config::Settings;
use db::{Result, Tx};
use memory::{
    action_log::{Object, Verb},
    facts::{
        self, Claim, Fact, FactId, Learned, household,
        sharing::{after_request_to_share, for_partners},
    },
    messages,
    notes::{self, NoteId, NoteKind},
};
use people::{Audience, Whose};
use sanitize::Clean;

use crate::{
    Change, FactAction, MemoryChange, News, Outcome, Refusal, Session, Shown, couples, find,
    news::{self, About, Pace, Update},
    reversal::{self, Reversal},
    sharing,
};

fn done(change: MemoryChange) -> Outcome {
    Change::Memory(change).into()
}

pub(crate) fn refusal(words: &Clean) -> Option<Refusal> {
    let too_long = (words.chars().count() > Fact::MAX_CHARS).then_some(Refusal::FactTooLong);
    too_long.or_else(|| words.states_only_secrets().then_some(Refusal::OnlyASecret))
}

/// The words without an opening such as "for the family:".
pub(crate) fn statement(words: &str) -> Clean {
    Clean::new(after_request_to_share(words).or_else(|| for_partners(words)).unwrap_or(words))
}

pub(crate) async fn remember(session: &mut Session, words: &str) -> Result<Outcome> {
    keep(session, words, false).await
}

/// Adding someone from `/family` is a ground for sharing.
pub(crate) async fn introduce(session: &mut Session, sentence: &str) -> Result<Outcome> {
    keep(session, sentence, true).await
}

async fn keep(session: &mut Session, words: &str, is_for_family: bool) -> Result<Outcome> {
    let words = statement(words);
    if let Some(refusal) = refusal(&words) {
        return Ok(refusal.into());
    }
    let new = household::introduced(&words);
    if !new.is_empty() {
        let known = facts::dependants(&mut session.tx, &session.chat.audience).await?;
        if known.len()
            + new.iter().filter(|one| known.iter().all(|(known, _)| known != *one)).count()
            > Fact::MAX_DEPENDANTS
        {
            return Ok(Refusal::TooManyDependants.into());
        }
    }
    let claim = told(session, words).await?;
    save(session, &if is_for_family { claim.kept_in(Whose::Family) } else { claim }, None).await
}

/// `beside` is an earlier fact that the person is to be told of.
pub(crate) async fn save(
    session: &mut Session,
    claim: &Claim,
    beside: Option<Fact>,
) -> Result<Outcome> {
    Ok(done(match learn(session, claim).await? {
        Learned::Again(fact) => MemoryChange::Known(fact),
        Learned::New { fact, replaced, rival } => {
            session.on_undo(Reversal::AddedFact(fact.id));
            let rivals =
                Vec::from_iter(rival.map(|rival| *rival).or(beside).map(|rival| (fact.id, rival)));
            MemoryChange::Saved { facts: vec![(fact, replaced)], rivals, was_asked: true }
        }
    }))
}

/// What the log no longer has, or never had, becomes a fact.
pub(crate) async fn keep_messages(
    session: &mut Session,
    all: &[(Option<i32>, Clean)],
) -> Result<Outcome> {
    let (mut unlogged, mut has_kept) = (Vec::new(), false);
    for (id, text) in all {
        let kept = match text.states_only_secrets() {
            true => None,
            false => {
                messages::keep(&mut session.tx, &session.chat.audience, id.unwrap_or_default())
                    .await?
            }
        };
        match kept.filter(|_| session.prefs.chat_memory) {
            Some(message) => {
                session.log(Verb::Added, Object::Note, message.0, text).await?;
                has_kept = true;
            }
            None => unlogged.push(text.as_str()),
        }
    }
    match unlogged.join("\n").trim() {
        "" if !has_kept => Ok(Refusal::NothingAttached.into()),
        "" => {
            session.on_undo(Reversal::Impossible);
            Ok(done(MemoryChange::MessagesKept))
        }
        text => remember(session, text).await,
    }
}

pub(crate) async fn note_routines(session: &mut Session, sentences: Vec<Clean>) -> Result<Outcome> {
    let mut claims = Vec::new();
    for sentence in sentences {
        claims.push(told(session, sentence).await?);
    }
    learn_unasked(session, &claims).await
}

/// Its outcome has only the facts that are to be announced: `memory_notices` hides what the family can't see,
/// unless it replaced something.
pub(crate) async fn learn_unasked(session: &mut Session, claims: &[Claim]) -> Result<Outcome> {
    let (mut facts, mut rivals) = (Vec::new(), Vec::new());
    for claim in claims {
        if let Learned::New { fact, replaced, rival } = learn(session, claim).await?
            && (session.prefs.memory_notices
                || !replaced.is_empty()
                || session.audience.is_group()
                || fact.whose(&session.audience) != Whose::Own)
        {
            session.on_undo(Reversal::AddedFact(fact.id));
            rivals.extend(rival.map(|rival| (fact.id, *rival)));
            facts.push((fact, replaced));
        }
    }
    Ok(done(MemoryChange::Saved { facts, rivals, was_asked: false }))
}

async fn told(session: &mut Session, words: Clean) -> Result<Claim> {
    let whose = sharing::fact(session, &words).await?;
    Ok(Claim::told(words, &session.audience, session.moment(), session.source.logged)
        .kept_in(whose))
}

async fn learn(session: &mut Session, claim: &Claim) -> Result<Learned> {
    let (tx, chat, settings) = (&mut session.tx, &session.chat, &session.services.settings);
    let learned =
        facts::learn(tx, &chat.audience, settings, &claim.clone().with_prefs(&chat.prefs)).await?;
    let (verb, fact) = match &learned {
        Learned::New { fact, .. } => (Verb::Added, fact),
        Learned::Again(fact) => (Verb::Changed, fact),
    };
    chat.log(tx, verb, Object::Fact, fact.id.0, &fact.words).await?;
    facts::active(tx, &chat.audience, &settings.facts).await?;
    Ok(learned)
}

pub(crate) async fn get(session: &mut Session, id: FactId) -> Result<Option<Fact>> {
    facts::get(&mut session.tx, &session.chat.audience, id).await
}

/// In a closed group, a fact that isn't found may well be the family's.
pub(crate) fn gone(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup.into() } else { Refusal::Unchanged.into() }
}

pub(crate) async fn act(session: &mut Session, id: FactId, action: FactAction) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(gone(session)) };
    if matches!(action, FactAction::KeepIn(Whose::Couple)) && !couples::form(session).await? {
        return Ok(Refusal::NoPartner.into());
    }
    let (moment, source) = (session.moment(), session.source.logged);
    let (tx, audience, settings) =
        (&mut session.tx, &session.chat.audience, &session.services.settings);
    let (fact, reversal, change): (_, _, fn(Fact, Fact) -> MemoryChange) = match action {
        FactAction::Correct(words) => {
            if let Some(refusal) = refusal(&words) {
                return Ok(refusal.into());
            }
            let reversal = Reversal::CorrectedFact(id, [old.words.clone(), words.clone()]);
            let told = Claim::told(words, audience, moment, source);
            let fact = facts::correct(tx, audience, settings, id, &told).await?;
            (fact, reversal, |fact, old| MemoryChange::Corrected { fact, old: old.words })
        }
        FactAction::Pin(pinned) => {
            let fact = facts::pin(tx, audience, id, pinned).await?;
            (fact, Reversal::PinnedFact(id, old.pinned), |fact, _| MemoryChange::Pinned(fact))
        }
        FactAction::KeepIn(_) if audience.is_group() => return Ok(Refusal::Unchanged.into()),
        FactAction::KeepIn(whose) => {
            let Some((moved, is_merged)) = move_fact(tx, audience, settings, id, whose).await?
            else {
                return Ok(Shown::Fact(old, Some(Refusal::OnlyItsAuthor)).into());
            };
            let reversal = match is_merged {
                true => Reversal::Impossible,
                false => {
                    Reversal::RelocatedFact(moved.id, old.whose(audience), moved.words.clone(), id)
                }
            };
            (Some(moved), reversal, |fact, _| MemoryChange::Relocated(fact))
        }
        FactAction::Replace(earlier) => return replace(session, old, earlier).await,
        FactAction::Unlearn => {
            facts::undo(tx, audience, id).await?;
            after_erasing(session, std::slice::from_ref(&old)).await?;
            session.log(Verb::Deleted, Object::Fact, id.0, &old.words).await?;
            // Keeping its words for a redo would be remembering them.
            session.on_undo(Reversal::Impossible);
            return Ok(done(MemoryChange::Unlearned(old)));
        }
    };
    let Some(fact) = fact else { return Ok(Shown::Fact(old, None).into()) };
    session.log(Verb::Changed, Object::Fact, fact.id.0, &fact.words).await?;
    session.on_undo(reversal);
    Ok(done(change(fact, old)))
}

/// With whether it was merged into one that was there already, which an undo must leave there.
async fn move_fact(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
    whose: Whose,
) -> Result<Option<(Fact, bool)>> {
    let before = facts::current(tx, audience).await?;
    let is_merged =
        |moved: &Fact| moved.id != id && before.iter().any(|known| known.id == moved.id);
    let moved = facts::move_to(tx, audience, settings, id, whose).await?;
    Ok(moved.map(|moved| {
        let is_merged = is_merged(&moved);
        (moved, is_merged)
    }))
}

/// To replace what others see, the new fact has to go where that one is.
async fn replace(session: &mut Session, mut fact: Fact, earlier: FactId) -> Result<Outcome> {
    let earlier = get(session, earlier).await?.filter(|one| one.valid_until.is_none());
    let Some(earlier) = earlier.filter(|_| fact.valid_until.is_none()) else {
        return Ok(Shown::Fact(fact, Some(Refusal::ChangedSince)).into());
    };
    let (tx, audience, settings) =
        (&mut session.tx, &session.chat.audience, &session.services.settings);
    let (whose, mut from) = (earlier.whose(audience), None);
    if ![Whose::Own, fact.whose(audience)].contains(&whose) && fact.whose(audience) != Whose::Family
    {
        let Some((moved, is_merged)) = move_fact(tx, audience, settings, fact.id, whose).await?
        else {
            return Ok(Shown::Fact(fact, Some(Refusal::OnlyItsAuthor)).into());
        };
        from = (!is_merged).then(|| (fact.whose(audience), fact.id));
        fact = moved;
    }
    let replaced = Vec::from_iter(facts::replace(tx, audience, earlier.id, &fact).await?);
    session.log(Verb::Changed, Object::Fact, fact.id.0, &fact.words).await?;
    session.on_undo(Reversal::ReplacedFact(fact.id, earlier.id, from));
    Ok(done(MemoryChange::Replaced(fact, replaced)))
}

/// Takes [`replace`] back: both facts stand, and the new one goes back to where it came `from`.
pub(crate) async fn reopen(
    session: &mut Session,
    mut id: FactId,
    earlier: FactId,
    from: Option<(Whose, FactId)>,
) -> Result<Outcome> {
    let holds = get(session, id).await?.is_some_and(|fact| fact.valid_until.is_none());
    let (tx, audience, settings) =
        (&mut session.tx, &session.chat.audience, &session.services.settings);
    let reopened = if holds { facts::reopen(tx, audience, earlier, id).await? } else { None };
    let Some(reopened) = reopened else { return Ok(Refusal::ChangedSince.into()) };
    if let Some((whose, earlier_id)) = from
        && let Some(moved) = facts::move_to(tx, audience, settings, id, whose).await?
    {
        id = moved.id;
        // Where nobody else is left to see it, the move closes it anew.
        facts::reopen(tx, audience, earlier, id).await?;
        reversal::follow_fact(session, earlier_id, id).await?;
    }
    session.log(Verb::Changed, Object::Fact, earlier.0, &reopened.words).await?;
    session.on_undo(Reversal::ReopenedFact(id, earlier));
    Ok(done(MemoryChange::Reopened(reopened)))
}

/// Gives a new value to the one fact that has the `subject`'s words and one value with a digit in it.
pub(crate) async fn replace_value(
    session: &mut Session,
    subject: &str,
    value: &str,
) -> Result<Outcome> {
    let Some(fact) = only_one_about(session, subject).await? else {
        return Ok(Refusal::NotFound.into());
    };
    let values =
        fact.words.split_whitespace().filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    let [old] = Vec::from_iter(values)[..] else { return Ok(Refusal::NotFound.into()) };
    let words = Clean::new(fact.words.replacen(old.trim_end_matches([',', '.', ';']), value, 1));
    supersede(session, &fact, words).await
}

/// Gives the one fact about `subject` new words.
pub(crate) async fn restate(session: &mut Session, subject: &str, words: Clean) -> Result<Outcome> {
    match only_one_about(session, subject).await? {
        Some(fact) => supersede(session, &fact, words).await,
        None => Ok(Refusal::NotFound.into()),
    }
}

async fn only_one_about(session: &mut Session, subject: &str) -> Result<Option<Fact>> {
    let mut all = facts::current(&mut session.tx, &session.chat.audience).await?;
    all.retain(|fact| find::is_name_of(subject, &fact.words));
    Ok(all.pop().filter(|_| all.is_empty()))
}

/// The new words go where the old ones are, which become history.
async fn supersede(session: &mut Session, old: &Fact, words: Clean) -> Result<Outcome> {
    if let Some(refusal) = refusal(&words) {
        return Ok(refusal.into());
    }
    let claim = Claim::told(words, &session.audience, session.moment(), session.source.logged);
    save(session, &claim.kept_in(old.whose(&session.audience)).replacing(old.id), None).await
}

/// For an undo, which must not act on words that were written later.
pub(crate) async fn act_if_worded(
    session: &mut Session,
    id: FactId,
    words: &Clean,
    action: FactAction,
) -> Result<Outcome> {
    match get(session, id).await? {
        Some(fact) if fact.words != *words => Ok(Refusal::ChangedSince.into()),
        _ => act(session, id, action).await,
    }
}

/// Takes back a move to another memory, before which the fact had the `earlier_id`.
pub(crate) async fn move_back(
    session: &mut Session,
    id: FactId,
    whose: Whose,
    words: &Clean,
    earlier_id: FactId,
) -> Result<Outcome> {
    let outcome = act_if_worded(session, id, words, FactAction::KeepIn(whose)).await?;
    if let Some(Change::Memory(MemoryChange::Relocated(fact))) = outcome.change() {
        reversal::follow_fact(session, earlier_id, fact.id).await?;
    }
    Ok(outcome)
}

/// Drops the facts' earlier wordings, and tells each other member which of those that they had given are gone.
pub(crate) async fn after_erasing(session: &mut Session, erased: &[Fact]) -> Result<()> {
    reversal::forget_facts(session, erased).await?;
    let Some(by) = session.audience.speaker() else { return Ok(()) };
    for other in session.others().await? {
        let is_theirs = |fact: &&Fact| {
            fact.whose(&session.audience) != Whose::Own && fact.was_said_by(other.id)
        };
        let theirs: Vec<_> = erased.iter().filter(is_theirs).collect();
        let Some(first) = theirs.first() else { continue };
        let (about, before) = (About::Fact(first.id), Some(first.id.to_string()));
        let update = Update { about, before, after: None, pace: Pace::AfterWait };
        news::tell(session, &[other], &update, |_| News::FactsErased { facts: &theirs, by: &by })
            .await?;
    }
    Ok(())
}

pub(crate) async fn add_note(
    session: &mut Session,
    kind: NoteKind,
    text: &Clean,
) -> Result<Outcome> {
    if text.states_only_secrets() {
        return Ok(Refusal::OnlyASecret.into());
    }
    let source = session.source.logged;
    if let Some(note) =
        notes::add(&mut session.tx, &session.chat.audience, kind, text, source).await?
    {
        session.log(Verb::Added, Object::Note, note.id.0, &note.text).await?;
    }
    Ok(done(MemoryChange::NoteAdded))
}

/// `Finished` if the assistant closes its own note, which is then no change of the person's.
pub(crate) async fn delete_note(session: &mut Session, id: NoteId, verb: Verb) -> Result<Outcome> {
    let Some(note) = notes::delete(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(Refusal::NotFound.into());
    };
    session.log(verb, Object::Note, id.0, &note.text).await?;
    if verb == Verb::Deleted {
        session.on_undo(Reversal::DeletedNote(note.kind, note.text));
    }
    Ok(done(MemoryChange::NoteDeleted))
}
