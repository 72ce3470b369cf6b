//! The model's turn: a bounded loop of tool calls, each step of which commits its effects with its checkpoint.

mod calls;
mod promises;
mod prompt;
mod schema;
mod together;
mod tools;

use anyhow::Result;
use llm::{Answer, Message, Purpose};
use memory::facts::extractor::{ExtractFacts, GATHER_FOR, may_state_fact};
use messenger::{Formatted, Transport};
use people::SpaceId;
pub(crate) use prompt::{BUDGET_WITHOUT_MODEL, context};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

pub(crate) use self::{
    calls::Call,
    tools::{Outcome, run as run_tool},
};
use crate::{
    chat::Chat,
    input::{Input, Logged},
    reply::{Reply, Topic, Trace},
    suggestions,
    turn::{Checkpoint, StartAgain, Turn},
};

const MOST_STEPS: u32 = 6;
const MOST_CALLS_IN_STEP: usize = 12;
const SMALLEST_BUDGET: usize = 400;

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
        }
    }

    pub(crate) fn into_confirmations(self) -> Vec<Reply> {
        self.confirmations
    }

    async fn save(&self, turn: &Turn<'_>, chat: &mut Chat) -> Result<()> {
        let state = serde_json::to_value(Checkpoint::Planning(self))?;
        Ok(turn.ticket.save_checkpoint(&mut chat.tx, state).await?)
    }
}

/// Starts the turn, or goes on with one that was interrupted.
pub(crate) async fn begin(turn: &Turn<'_>, mut chat: Chat, progress: Progress) -> Result<Chat> {
    // The message is logged by now, and must not be committed without the checkpoint that says so.
    progress.save(turn, &mut chat).await?;
    let chat = turn.with_meaning_of(chat, [progress.input.text.clone()]).await?;
    converse(turn, chat, progress).await
}

/// Answers at once as a timeout would, so that deadlines don't add up in a queue.
pub(crate) async fn skip(turn: &Turn<'_>, mut chat: Chat, input: &Input) -> Result<Chat> {
    let t = chat.texts();
    let apology = Reply::new(t.model_failed(&llm::Error::Timeout)).about(Topic::Talk);
    chat.answer(turn.transport, input.preface(t).then(apology)).await?;
    Ok(chat)
}

async fn converse(turn: &Turn<'_>, mut chat: Chat, mut progress: Progress) -> Result<Chat> {
    let (assistant, space, id) = (turn.assistant, chat.audience.history(), chat.audience.chat_id());
    // The model may have been taken out of the settings since the turn began.
    let Some((llm, model)) = assistant.llm.as_ref().zip(assistant.settings.model.as_ref()) else {
        let last_words = Reply::new(chat.texts().not_understood());
        turn.answer_all(&mut chat, progress.confirmations, last_words).await?;
        return Ok(chat);
    };
    let llm = llm.on_account(chat.audience.account().0);
    let deadline = Instant::now() + model.deadline;
    let tools = schema::offered(&progress.input, chat.standing.chat_memory);
    let mut budget = model.context_tokens;
    let mut opening = prompt::opening(&mut chat, &progress, budget).await?;

    let mut last_words = loop {
        turn.lease.commit(chat.tx).await?;
        let messages = [opening.as_slice(), &progress.exchange].concat();
        let time_left = deadline.saturating_duration_since(Instant::now());
        let answer =
            turn.while_typing(id, llm.chat(Purpose::Planner, &messages, &tools, time_left)).await;
        assistant.account_for_model_calls().await;

        let calls = answer.iter().flat_map(|answer| &answer.calls).take(MOST_CALLS_IN_STEP);
        let searches: Vec<_> =
            calls.filter_map(|call| Call::read(call, &tools).ok()?.into_search()).collect();
        chat = turn.with_meaning_of(turn.reopen().await?, searches).await?;
        (chat.sent_at, chat.answering, chat.logged) =
            (progress.input.sent_at, progress.input.id, progress.logged.own);
        if answer.is_ok()
            && progress.steps == 0
            && turn.transport == Transport::Telegram
            && turn.ticket.is_followed_by_forward(&mut chat.tx, &chat.audience).await?
        {
            // The model saw the comment alone, and nothing has been done on its word yet.
            let state = serde_json::to_value(<Checkpoint>::Commented(progress.logged))?;
            turn.ticket.reopen(&mut chat.tx, state).await?;
            turn.lease.commit(chat.tx).await?;
            anyhow::bail!(StartAgain);
        }
        match answer {
            Ok(answer) if answer.calls.is_empty() => break spoken(&chat, &progress, &answer.text),
            Ok(_) if progress.steps >= MOST_STEPS => {
                break Reply::new(chat.texts().too_many_steps());
            }
            Ok(answer) => {
                take_step(&mut chat, &mut progress, answer, &tools).await?;
                progress.save(turn, &mut chat).await?;
            }
            Err(llm::Error::ContextTooLong) if budget > SMALLEST_BUDGET => {
                budget /= 2;
                opening = prompt::opening(&mut chat, &progress, budget).await?;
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
                    turn.ticket.warn_those_behind(&mut chat.tx, &chat.audience, state).await?;
                }
                break Reply::new(chat.texts().model_failed(&error));
            }
        }
    };

    // A request to forget is never kept, and neither are the words that answer it.
    if progress.applied.iter().any(|call| matches!(call, Call::MemoryForget { .. })) {
        (chat.logged, last_words.trace) = (None, Trace::None);
    }
    if !progress.applied.iter().any(|call| matches!(call, Call::PreferenceSet { .. })) {
        suggestions::consider(&mut chat, &progress.input.text).await?;
    }
    if chat.logged.is_some()
        && chat.settings.facts.extraction_enabled
        && may_state_fact(&progress.input.text)
    {
        let gathered = chat.now() + GATHER_FOR;
        chat.tx.enqueue_at(&ExtractFacts(space), gathered).await?;
    }
    let first =
        [progress.input.preface(chat.texts())].into_iter().chain(progress.confirmations).collect();
    turn.answer_all(&mut chat, first, last_words.about(Topic::Talk)).await?;
    Ok(chat)
}

async fn take_step(
    chat: &mut Chat,
    progress: &mut Progress,
    answer: Answer,
    offered: &[llm::Tool],
) -> db::Result<()> {
    progress.steps += 1;
    progress.exchange.push(answer.message);
    for (index, request) in answer.calls.iter().enumerate() {
        let result = match Call::read(request, offered) {
            _ if index >= MOST_CALLS_IN_STEP => "Not run: too many calls at once.".to_owned(),
            Err(problem) => format!("Error: {problem}"),
            Ok(call) if progress.applied.contains(&call) => "Already done in this turn.".to_owned(),
            Ok(call) => match run_tool(chat, call.clone(), Some(progress)).await? {
                Outcome::Told(text) => text,
                Outcome::Shown(shown) => {
                    let result = format!(
                        "The person is being shown this; don't repeat it:\n{}",
                        shown.message.text.text()
                    );
                    progress.stored_a_time |= call.sets_a_time() && shown.confirms_something();
                    progress.confirmations.push(shown);
                    progress.applied.push(call);
                    result
                }
            },
        };
        progress.exchange.push(Message::tool_result(request, Clean::new(result)));
    }
    Ok(())
}

fn spoken(chat: &Chat, progress: &Progress, text: &Clean) -> Reply {
    let is_empty_promise = !progress.stored_a_time && promises::promises_a_reminder(text);
    Reply::formatted(Formatted::from_markdown(text))
        .leaving(Trace::Searchable)
        .then_maybe(is_empty_promise.then(|| Reply::new(chat.texts().nothing_was_stored())))
}
