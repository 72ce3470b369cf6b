//! The model's turn: a bounded loop of tool calls, each step of which commits its effects with its checkpoint.

mod closing;
mod prompt;
pub mod trial;

use std::time::Instant;

use actions::{
    Chat, Session,
    tools::{self, Call, State, Work},
};
use anyhow::Result;
use chrono::TimeDelta;
use llm::{Answer, Message, Purpose};
use memory::facts::extractor::{ExtractFacts, GATHER_FOR, may_state_fact};
use messenger::Transport;
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    conversation,
    input::{Input, Logged},
    jobs::suggestions,
    render,
    reply::{Reply, Topic, Trace},
    speak,
    traces::{Step, Tracer},
    turn::{Checkpoint, StartAgain, Turn},
};

const MAX_STEPS: u32 = 6;
const MAX_CALLS_IN_STEP: usize = 12;
const MIN_BUDGET: usize = 400;
/// With no more than this, words that come with a reading tool are only "let me look".
const MAX_WORDS_IN_PREAMBLE: usize = 12;

/// All that a restart needs to go on with the turn and repeat no tool.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) history: SpaceId,
    input: Input,
    logged: Logged,
    steps: u32,
    /// The model's calls and their results so far.
    exchange: Vec<Message>,
    /// The calls that were to change something, as `{"tool": arguments}`.
    applied: Vec<Value>,
    #[serde(default)]
    work: Work,
    /// Written by code, and sent whatever the model does next.
    confirmations: Vec<Reply>,
    /// The places of those that put a question.
    #[serde(default)]
    asking: Vec<usize>,
    /// What the model has said beside its calls.
    #[serde(default)]
    words: Vec<Clean>,
    /// The message of an earlier question that this turn has settled.
    #[serde(default)]
    settles: Option<i32>,
    /// The epoch under which `exchange` was read.
    #[serde(default)]
    epoch: Option<i64>,
    #[serde(default)]
    trace: Vec<Step>,
}

impl Progress {
    pub(crate) fn new(input: Input, logged: Logged, history: SpaceId) -> Self {
        let input = input.abridged();
        let (exchange, applied, work, confirmations, asking, words, settles) = Default::default();
        Self {
            history,
            input,
            logged,
            steps: 0,
            exchange,
            applied,
            work,
            confirmations,
            asking,
            words,
            settles,
            epoch: None,
            trace: Vec::new(),
        }
    }

    pub(crate) fn into_confirmations(self) -> Vec<Reply> {
        self.confirmations
    }

    fn turn(&self) -> tools::Turn {
        let (input, first_logged) = (&self.input, self.logged.first);
        let has_others_words = !input.forwards.is_empty()
            || input.quoted.as_ref().is_some_and(|quoted| quoted.media.is_some());
        tools::Turn { origin: input.origin(), first_logged, has_others_words }
    }

    fn has_called(&self, tool: &str) -> bool {
        self.applied.iter().any(|call| call.get(tool).is_some())
    }

    /// Whether the person has something to see, whatever the model does next.
    fn has_result(&self) -> bool {
        !self.confirmations.is_empty() || self.work.has_plan()
    }

    /// Drops what was read, if something has been forgotten or the family has changed since.
    fn drop_outdated(&mut self, chat: &Chat) -> bool {
        let epoch = chat.audience().epoch();
        let is_outdated = self.epoch.replace(epoch).is_some_and(|read_under| read_under != epoch);
        if is_outdated {
            (self.exchange, self.words, self.work) = Default::default();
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

/// For when the model can't be asked: the rules' reading if they have one, and otherwise the `apology`.
pub(crate) async fn do_without(
    turn: &Turn<'_>,
    mut session: Session,
    input: &Input,
    apology: Reply,
) -> Result<Session> {
    let t = session.texts();
    let by_rules = Box::pin(conversation::without_model(&mut session, input)).await?;
    let reply = by_rules.map_or(apology, |reply| reply.then(Reply::new(t.read_without_model())));
    speak::answer(&mut session, turn.transport, input.preface(t).then(reply)).await?;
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
        let remark = Some(session.texts().not_understood());
        let reply = closing::reply(&mut session, progress, remark).await?;
        speak::answer(&mut session, turn.transport, reply).await?;
        return Ok(session);
    };
    let llm = llm.on_account(session.audience().account().0);
    let deadline = Instant::now() + model.deadline;
    let offered = tools::offered(
        !progress.input.text.is_empty(),
        progress.turn().has_others_words,
        session.prefs().chat_memory,
    );
    let mut budget = model.context_tokens;
    let (mut opening, mut is_outdated) = (Vec::new(), progress.drop_outdated(&session));

    let (mut stage, mut has_failed) = (Stage::Unfinished, false);
    let remark = loop {
        // Starting afresh after a tool has acted could have it act twice.
        if is_outdated && !progress.applied.is_empty() {
            break Some(session.texts().turn_cut_short());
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
                progress.words.retain(|earlier| *earlier != answer.text);
                progress.words.push(answer.text);
                break None;
            }
            Ok(_) if progress.steps >= MAX_STEPS => {
                break Some(session.texts().too_many_steps());
            }
            Ok(answer) => {
                stage =
                    take_step(&mut session, &mut progress, answer, &offered, &turn.tracer).await?;
                if stage == Stage::Finished {
                    break None;
                }
                if !progress.confirmations.is_empty() {
                    let time_left =
                        TimeDelta::from_std(deadline.saturating_duration_since(Instant::now()));
                    actions::hold_news(&mut session, time_left.unwrap_or_default()).await?;
                }
                progress.save(turn, &mut session).await?;
            }
            Err(llm::Error::ContextTooLong) if budget > MIN_BUDGET => {
                budget /= 2;
                opening.clear();
            }
            // With nothing to add to a confirmation, some models say nothing.
            Err(llm::Error::Unusable(llm::Flaw::Empty)) if progress.has_result() => {
                break None;
            }
            Err(error) => {
                tracing::warn!("the planner gave no answer: {error}");
                // A server that takes most of the deadline to fail holds the queue up just as well.
                if error.is_transient() && Instant::now() + model.deadline / 2 > deadline {
                    let state = serde_json::to_value(<Checkpoint>::BehindTimeout)?;
                    turn.ticket.warn_those_behind(session.tx(), chat.audience(), state).await?;
                }
                has_failed = progress.steps == 0;
                break match stage {
                    Stage::MayBeFinished if progress.has_result() => None,
                    _ if progress.has_result() => Some(session.texts().may_be_unfinished()),
                    _ => Some(session.texts().model_failed(&error)),
                };
            }
        }
    };

    // A request to forget is never kept, and neither are the words that answer it.
    let is_forgetting = progress.has_called("memory_forget");
    if is_forgetting {
        session.source_mut().logged = None;
    }
    if !progress.has_called("preference_set") {
        suggestions::consider(&mut session, &progress.input.text).await?;
    }
    if session.source().logged.is_some()
        && session.settings().facts.extraction_enabled
        && may_state_fact(&progress.input.text)
    {
        let gathered = session.now() + GATHER_FOR;
        session.tx().enqueue_at(&ExtractFacts(space), gathered).await?;
    }
    if let (true, Some(apology)) = (has_failed, &remark) {
        return do_without(turn, session, &progress.input, Reply::new(apology).about(Topic::Talk))
            .await;
    }
    if !progress.confirmations.is_empty() {
        actions::hold_news(&mut session, TimeDelta::zero()).await?;
    }
    let reply = Box::pin(closing::reply(&mut session, progress, remark)).await?;
    let reply = if is_forgetting { reply.leaving(Trace::None) } else { reply };
    speak::answer(&mut session, turn.transport, reply).await?;
    Ok(session)
}

/// How far the request is after a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unfinished,
    /// All that the model asked for is done, and it has not said whether there is more.
    MayBeFinished,
    Finished,
}

async fn take_step(
    session: &mut Session,
    progress: &mut Progress,
    answer: Answer,
    offered: &[llm::Tool],
    tracer: &Tracer,
) -> db::Result<Stage> {
    let start = Instant::now();
    let read = |(index, request)| match index {
        MAX_CALLS_IN_STEP.. => Err("too many calls at once; this one was not run".to_owned()),
        _ => tools::read(request, offered),
    };
    let read = Vec::from_iter(answer.calls.iter().enumerate().map(read));
    let (calls, turn) = (Vec::from_iter(read.iter().flatten().cloned()), progress.turn());
    let (told, outcomes) = Box::pin(progress.work.run(session, &calls, &turn)).await?;

    progress.steps += 1;
    progress.exchange.push(answer.message);
    let (mut told, mut states) = (told.into_iter(), Vec::new());
    for (request, call) in answer.calls.iter().zip(read) {
        let (state, text) = match call.as_ref().ok().and_then(|call| Some((call, told.next()?))) {
            Some((call, told)) => {
                let has_acted = told.state != State::Read
                    && !matches!(call, Call::NoteAdd { .. } | Call::NoteClose { .. });
                progress.applied.extend(
                    (has_acted && (told.state != State::Failed || !outcomes.is_empty()))
                        .then(|| json!(call)),
                );
                (told.state, told.text)
            }
            None => {
                if tools::is_for_changes(request, offered) {
                    progress.work.note_malformed();
                }
                (State::Failed, format!("Error: {}", call.err().unwrap_or_default()))
            }
        };
        if states.len() <= MAX_CALLS_IN_STEP {
            // A name that the model made up could hold anyone's words.
            let tool = offered.iter().find(|tool| tool.name == request.name);
            tracer.note(
                format!("tool {}", tool.map_or("unknown", |tool| tool.name)),
                state.name(),
                start,
            );
        }
        states.push(state);
        progress.exchange.push(Message::tool_result(request, Clean::new(text)));
    }

    let is_preamble = states.iter().all(|state| *state == State::Read)
        && answer.text.split_whitespace().count() <= MAX_WORDS_IN_PREAMBLE;
    if !answer.text.is_empty() && !is_preamble && !progress.words.contains(&answer.text) {
        progress.words.push(answer.text);
    }
    if !outcomes.is_empty() {
        progress.settles =
            closing::settle_questions(session, &outcomes).await?.or(progress.settles);
        let asks = outcomes.iter().any(|outcome| outcome.change().is_some_and(render::asks));
        let confirmation = render::outcomes(session, outcomes).await?;
        progress.asking.extend(
            (asks || render::is_question(&confirmation)).then_some(progress.confirmations.len()),
        );
        progress.confirmations.push(confirmation);
    }
    let are_done = states.iter().all(|state| matches!(state, State::Done | State::Planned));
    Ok(match answer.calls.iter().filter_map(tools::is_last).max() {
        _ if !are_done => Stage::Unfinished,
        Some(true) => Stage::Finished,
        Some(false) => Stage::Unfinished,
        None => Stage::MayBeFinished,
    })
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
