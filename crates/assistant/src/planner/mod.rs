//! The model's turn: a bounded loop of tool calls, each step of which commits its effects with its checkpoint.

mod prompt;
pub mod trial;

use std::time::Instant;

use actions::{
    Change, Chat, MemoryChange, Outcome, Refusal, Session, Shown,
    tools::{self, Call},
};
use anyhow::Result;
use llm::{Answer, Message, Purpose};
use memory::facts::extractor::{ExtractFacts, GATHER_FOR, may_state_fact};
use messenger::{Formatted, Transport};
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    input::{Input, Logged},
    jobs::suggestions,
    questions, render,
    reply::{Reply, Topic, Trace},
    speak,
    traces::{Step, Tracer},
    turn::{Checkpoint, StartAgain, Turn},
};

const MAX_STEPS: u32 = 6;
const MAX_CALLS_IN_STEP: usize = 12;
const MIN_BUDGET: usize = 400;
/// Opens the result of a tool whose confirmation goes to the person.
const SHOWN: &str = "The person is being shown this; don't repeat it:";

/// All that a restart needs to go on with the turn and repeat no tool.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) history: SpaceId,
    input: Input,
    logged: Logged,
    steps: u32,
    /// The model's calls and their results so far.
    exchange: Vec<Message>,
    /// The calls that the person will hear of, so that one made twice acts once.
    applied: Vec<Call>,
    /// Written by code, and sent whatever the model does next.
    confirmations: Vec<Reply>,
    stored_a_time: bool,
    /// The epoch under which `exchange` was read.
    #[serde(default)]
    epoch: Option<i64>,
    #[serde(default)]
    trace: Vec<Step>,
}

impl Progress {
    pub(crate) fn new(input: Input, logged: Logged, history: SpaceId) -> Self {
        let input = input.abridged();
        let (exchange, applied, confirmations) = Default::default();
        Self {
            history,
            input,
            logged,
            steps: 0,
            exchange,
            applied,
            confirmations,
            stored_a_time: false,
            epoch: None,
            trace: Vec::new(),
        }
    }

    pub(crate) fn into_confirmations(self) -> Vec<Reply> {
        self.confirmations
    }

    /// Drops what was read, if something has been forgotten or the family has changed since.
    fn drop_outdated(&mut self, chat: &Chat) -> bool {
        let epoch = chat.audience().epoch();
        let is_outdated = self.epoch.replace(epoch).is_some_and(|read_under| read_under != epoch);
        if is_outdated {
            self.exchange.clear();
        }
        is_outdated
    }

    async fn save(&mut self, turn: &Turn<'_>, session: &mut Session) -> Result<()> {
        self.trace = turn.tracer.steps().clone();
        let state = serde_json::to_value(Checkpoint::Planning(&*self))?;
        Ok(turn.ticket.save_checkpoint(session.tx(), state).await?)
    }
}

/// Starts the turn, or goes on with one that was interrupted.
pub(crate) async fn begin(
    turn: &Turn<'_>,
    mut session: Session,
    mut progress: Progress,
) -> Result<Session> {
    turn.tracer.steps().splice(..0, std::mem::take(&mut progress.trace));
    // The message is logged by now, and must not be committed without the checkpoint that says so.
    progress.save(turn, &mut session).await?;
    let session = turn.with_meaning_of(session, [progress.input.text.clone()]).await?;
    converse(turn, session, progress).await
}

/// Answers at once as a timeout would, so that deadlines don't add up in a queue.
pub(crate) async fn skip(turn: &Turn<'_>, mut session: Session, input: &Input) -> Result<Session> {
    turn.tracer.note("model", "behind_timeout", Instant::now());
    let t = session.texts();
    let apology = Reply::new(t.model_failed(&llm::Error::Timeout)).about(Topic::Talk);
    speak::answer(&mut session, turn.transport, input.preface(t).then(apology)).await?;
    Ok(session)
}

async fn converse(
    turn: &Turn<'_>,
    mut session: Session,
    mut progress: Progress,
) -> Result<Session> {
    let chat = session.chat();
    let (assistant, space, id) =
        (turn.assistant, session.audience().history(), session.audience().chat_id());
    // The model may have been taken out of the settings since the turn began.
    let Some((llm, model)) = assistant.llm.as_ref().zip(assistant.settings().model.as_ref()) else {
        let last_words = Reply::new(session.texts().not_understood());
        speak::answer_all(&mut session, turn.transport, progress.confirmations, last_words).await?;
        return Ok(session);
    };
    let llm = llm.on_account(session.audience().account().0);
    let deadline = Instant::now() + model.deadline;
    let offered = tools::offered(!progress.input.text.is_empty(), session.prefs().chat_memory);
    let mut budget = model.context_tokens;
    let (mut opening, mut is_outdated) = (Vec::new(), progress.drop_outdated(&session));

    let mut last_words = loop {
        // Starting afresh after a tool has acted could have it act twice.
        if is_outdated && !progress.applied.is_empty() {
            break Reply::new(session.texts().turn_cut_short());
        }
        if opening.is_empty() {
            let start = Instant::now();
            opening = prompt::opening(&mut session, &progress, budget).await?;
            turn.tracer.note("context", "done", start);
        }
        turn.lease.commit(session.into_tx()).await?;
        let (start, messages) = (Instant::now(), [opening.as_slice(), &progress.exchange].concat());
        let time_left = deadline.saturating_duration_since(start);
        let answer =
            turn.while_typing(id, llm.chat(Purpose::Planner, &messages, &offered, time_left)).await;
        turn.tracer.note("model", outcome_of(&answer), start);
        assistant.account_for_model_calls().await;

        let calls = answer.iter().flat_map(|answer| &answer.calls).take(MAX_CALLS_IN_STEP);
        let searches: Vec<_> = calls
            .filter_map(|call| match tools::read(call, &offered) {
                Ok(Call::HistorySearch { query }) => Some(query),
                _ => None,
            })
            .collect();
        session = turn.with_meaning_of(turn.reopen().await?, searches).await?;
        progress.input.become_source(&mut session);
        session.source_mut().logged = progress.logged.own;
        if answer.is_ok()
            && progress.steps == 0
            && turn.transport == Transport::Telegram
            && turn.ticket.is_followed_by_forward(session.tx(), chat.audience()).await?
        {
            // The model saw the comment alone, and nothing has been done on its word yet.
            let state = serde_json::to_value(<Checkpoint>::Commented(progress.logged))?;
            turn.ticket.reopen(session.tx(), state).await?;
            turn.lease.commit(session.into_tx()).await?;
            anyhow::bail!(StartAgain);
        }
        is_outdated = progress.drop_outdated(&session);
        match answer {
            // The answer may repeat what is no longer to be known.
            Ok(_) if is_outdated => opening.clear(),
            Ok(answer) if answer.calls.is_empty() => {
                break spoken(&session, &progress, &answer.text);
            }
            Ok(_) if progress.steps >= MAX_STEPS => {
                break Reply::new(session.texts().too_many_steps());
            }
            Ok(answer) => {
                take_step(&mut session, &mut progress, answer, &offered, &turn.tracer).await?;
                progress.save(turn, &mut session).await?;
            }
            Err(llm::Error::ContextTooLong) if budget > MIN_BUDGET => {
                budget /= 2;
                opening.clear();
            }
            // With nothing to add to a confirmation, some models say nothing.
            Err(llm::Error::Unusable(llm::Flaw::Empty)) if !progress.confirmations.is_empty() => {
                break Reply::default();
            }
            Err(error) => {
                tracing::warn!("the planner gave no answer: {error}");
                // A server that takes most of the deadline to fail holds the queue up just as well.
                if error.is_transient() && Instant::now() + model.deadline / 2 > deadline {
                    let state = serde_json::to_value(<Checkpoint>::BehindTimeout)?;
                    turn.ticket.warn_those_behind(session.tx(), chat.audience(), state).await?;
                }
                break Reply::new(session.texts().model_failed(&error));
            }
        }
    };

    // A request to forget is never kept, and neither are the words that answer it.
    if progress.applied.iter().any(|call| matches!(call, Call::MemoryForget { .. })) {
        (session.source_mut().logged, last_words.trace) = (None, Trace::None);
    }
    if !progress.applied.iter().any(|call| matches!(call, Call::PreferenceSet { .. })) {
        suggestions::consider(&mut session, &progress.input.text).await?;
    }
    if session.source().logged.is_some()
        && session.settings().facts.extraction_enabled
        && may_state_fact(&progress.input.text)
    {
        let gathered = session.now() + GATHER_FOR;
        session.tx().enqueue_at(&ExtractFacts(space), gathered).await?;
    }
    let first = [progress.input.preface(session.texts())]
        .into_iter()
        .chain(progress.confirmations)
        .collect();
    speak::answer_all(&mut session, turn.transport, first, last_words.about(Topic::Talk)).await?;
    Ok(session)
}

async fn take_step(
    session: &mut Session,
    progress: &mut Progress,
    answer: Answer,
    offered: &[llm::Tool],
    tracer: &Tracer,
) -> db::Result<()> {
    progress.steps += 1;
    progress.exchange.push(answer.message);
    for (index, request) in answer.calls.iter().enumerate() {
        let start = Instant::now();
        let (outcome, result) = match tools::read(request, offered) {
            _ if index >= MAX_CALLS_IN_STEP => {
                ("too_many", "Not run: too many calls at once.".to_owned())
            }
            Err(problem) => ("malformed", format!("Error: {problem}")),
            Ok(call) if progress.applied.contains(&call) => {
                ("repeated", "Already done in this turn.".to_owned())
            }
            Ok(call) => run_tool(session, progress, call).await?,
        };
        if index <= MAX_CALLS_IN_STEP {
            // A name that the model made up could hold anyone's words.
            let tool = offered.iter().find(|tool| tool.name == request.name);
            tracer.note(
                format!("tool {}", tool.map_or("unknown", |tool| tool.name)),
                outcome,
                start,
            );
        }
        progress.exchange.push(Message::tool_result(request, Clean::new(result)));
    }
    Ok(())
}

/// How it went, for the trace, and what the model is told. What the person is to see joins the confirmations.
async fn run_tool(
    session: &mut Session,
    progress: &mut Progress,
    call: Call,
) -> db::Result<(&'static str, String)> {
    let turn = tools::Turn {
        origin: progress.input.origin(),
        applied: &progress.applied,
        first_logged: progress.logged.first,
    };
    let outcome = tools::run(session, call.clone(), turn).await?;
    match (&outcome, outcome.change()) {
        (Outcome::Refused(Refusal::Misuse(problem)), _) => {
            return Ok(("refused", tools::refusal(problem)));
        }
        (Outcome::Shown(shown), _)
            if !matches!(**shown, Shown::Reminder(..) | Shown::Event(..)) =>
        {
            return Ok(("told_to_model", tools::listing(session, shown)));
        }
        (_, Some(Change::Memory(MemoryChange::NoteAdded))) => {
            return Ok(("told_to_model", "Noted.".to_owned()));
        }
        (_, Some(Change::Memory(MemoryChange::NoteDeleted))) => {
            return Ok(("told_to_model", "Dropped.".to_owned()));
        }
        (_, Some(_)) if call.sets_a_time() => {
            progress.stored_a_time = true;
            // The model may have made sense of an answer that the rules could not.
            questions::take_fresh(session).await?;
        }
        _ => {}
    }
    let shown = render::outcome(session, outcome).await?;
    let result = format!("{SHOWN}\n{}", shown.message.text.text());
    progress.confirmations.push(shown);
    progress.applied.push(call);
    Ok(("shown_to_person", result))
}

fn outcome_of(answer: &Result<Answer, llm::Error>) -> &'static str {
    match answer {
        Ok(answer) if answer.calls.is_empty() => "text",
        Ok(_) => "tool_calls",
        Err(llm::Error::Timeout) => "timeout",
        Err(llm::Error::Unavailable(_)) => "unavailable",
        Err(llm::Error::ContextTooLong) => "context_too_long",
        Err(llm::Error::Unusable(_)) => "unusable",
        Err(_) => "refused",
    }
}

fn spoken(chat: &Chat, progress: &Progress, text: &Clean) -> Reply {
    let is_empty_promise = !progress.stored_a_time && intent::promises_a_reminder(text);
    Reply::formatted(Formatted::from_markdown(text))
        .leaving(Trace::Searchable)
        .then_maybe(is_empty_promise.then(|| Reply::new(chat.texts().nothing_was_stored())))
}
