//! Chat completions, on a model that exists and with parameters that it takes.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    Answer, Error, Flaw, Message, Tool, Usage,
    answer::Completion,
    api::{Api, Budget},
    listing,
    parameters::KnownParameters,
    request::Request,
};

const BACKGROUND_DEADLINE: Duration = Duration::from_secs(90);
/// For a call that the server refused to pass on; a model seldom errs the same way again.
const BAD_CALL_RETRIES: u32 = 2;

/// Picks the model and the output limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Planner,
    Summary,
    Extractor,
    Facts,
    DayNote,
    /// Reads a file's text.
    Document,
    /// Reads pictures.
    Picture,
}

impl Purpose {
    /// Stored, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Planner => "planner",
            Self::Summary => "summary",
            Self::Extractor => "preferences",
            Self::Facts => "facts",
            Self::DayNote => "day_note",
            Self::Document => "document",
            Self::Picture => "picture",
        }
    }

    pub(crate) fn output_tokens(self) -> u32 {
        match self {
            Self::Planner | Self::Summary | Self::Facts | Self::DayNote => 2_000,
            Self::Extractor => 1_000,
            Self::Document => 4_000,
            // It writes out all their words too.
            Self::Picture => 6_000,
        }
    }
}

/// A model that the server no longer has, and the fallback that took its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub retired: String,
    pub replacement: String,
}

/// What an answered call cost.
#[derive(Clone, Copy, Debug)]
pub struct Spent {
    pub account: i64,
    pub purpose: Purpose,
    pub usage: Usage,
}

/// The chat models behind one endpoint. Clones share the connections and what was learned.
#[derive(Clone)]
pub struct Llm {
    shared: Arc<Inner>,
    account: Option<i64>,
}

struct Inner {
    settings: config::Model,
    api: Api,
    learned: Mutex<Learned>,
}

/// What the server's answers and refusals have taught this process.
#[derive(Default)]
struct Learned {
    retired: HashSet<String>,
    untold: Vec<Switch>,
    warned_of_cut: bool,
    outcomes: Vec<Result<Spent, Error>>,
    parameters: KnownParameters,
}

impl Llm {
    /// Opens nothing until the first call.
    pub fn new(settings: &config::Model) -> Result<Self, Error> {
        let api = Api::new(&settings.endpoint)?;
        let shared = Arc::new(Inner { settings: settings.clone(), api, learned: Mutex::default() });
        Ok(Self { shared, account: None })
    }

    /// The same models, with the calls reported under `account` by [`Self::take_outcomes`].
    #[must_use]
    pub fn on_account(&self, account: i64) -> Self {
        Self { account: Some(account), ..self.clone() }
    }

    /// The calls on any account since the last take, oldest first: those that were answered, and
    /// those refused for a cause that only a person can mend.
    pub fn take_outcomes(&self) -> Vec<Result<Spent, Error>> {
        std::mem::take(&mut self.learned().outcomes)
    }

    /// The deadline for a call that nobody waits for. A slow model gets as long as for a turn.
    pub fn background_deadline(&self) -> Duration {
        self.shared.settings.deadline.max(BACKGROUND_DEADLINE)
    }

    /// Calls from an answer that was cut off are never returned. A refusal or a cut-off text is an
    /// answer for the planner and an error for any other purpose.
    pub async fn chat(
        &self,
        purpose: Purpose,
        messages: &[Message],
        tools: &[Tool],
        deadline: Duration,
    ) -> Result<Answer, Error> {
        let request = Request { purpose, messages, tools, schema: None };
        self.complete(&request, deadline, |completion| completion.into_answer(purpose, tools)).await
    }

    /// Asks for an object that follows `schema`, which is in the same subset as a [`Tool`]'s.
    /// Its strings are sanitized before they reach `T`. An answer that `T` refuses is asked for in another way.
    pub async fn structured<T: DeserializeOwned>(
        &self,
        purpose: Purpose,
        messages: &[Message],
        name: &str,
        schema: Value,
        deadline: Duration,
    ) -> Result<T, Error> {
        let request = Request { purpose, messages, tools: &[], schema: Some((name, &schema)) };
        self.complete(&request, deadline, |completion| completion.into_json(&schema)).await
    }

    /// The models replaced since the last take; each is reported once in a process.
    pub fn take_switches(&self) -> Vec<Switch> {
        std::mem::take(&mut self.learned().untold)
    }

    /// Whether the server has ever counted far fewer tokens than it was sent.
    pub fn has_cut_a_prompt(&self) -> bool {
        self.learned().warned_of_cut
    }

    /// Tries the address and the key without spending tokens, and warns of models that are not
    /// listed or are about to go.
    pub async fn check(&self) -> Result<Vec<String>, Error> {
        let Inner { settings, api, .. } = &*self.shared;
        let mut budget = Budget::new(settings.deadline);
        let list = api.models(&mut budget).await?;
        Ok(listing::warnings(settings, &list))
    }

    async fn complete<T>(
        &self,
        request: &Request<'_>,
        deadline: Duration,
        read: impl Fn(Completion) -> Result<T, Flaw>,
    ) -> Result<T, Error> {
        let outcome = self.ask_with_fallback(request, deadline, &read).await;
        if let (Err(error @ (Error::Quota | Error::Unauthorized)), Some(_)) =
            (&outcome, self.account)
        {
            self.learned().outcomes.push(Err(error.clone()));
        }
        outcome
    }

    /// An answer that is of no use is paid for too.
    fn count(&self, request: &Request<'_>, usage: Usage) {
        let purpose = request.purpose;
        for (direction, tokens) in [("in", usage.prompt_tokens), ("out", usage.completion_tokens)] {
            telemetry::MODEL_TOKENS.with_label_values(&[purpose.name(), direction]).inc_by(tokens);
        }
        self.warn_if_cut(request, usage.prompt_tokens);
        if let Some(account) = self.account {
            self.learned().outcomes.push(Ok(Spent { account, purpose, usage }));
        }
    }

    /// Ollama cuts a prompt to its context, and some chat templates drop the tools, with no error.
    fn warn_if_cut(&self, request: &Request<'_>, prompt_tokens: u64) {
        if !self.shared.settings.endpoint.is_openai()
            && request.seems_cut_to(prompt_tokens)
            && !std::mem::replace(&mut self.learned().warned_of_cut, true)
        {
            tracing::warn!(
                "the model's server counted only {prompt_tokens} tokens, so it seems to drop part of the prompt: \
                 give it a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH=16384) and a chat template with tools, \
                 or lower TG_AI_CONTEXT_TOKENS"
            );
        }
    }

    async fn ask_with_fallback<T>(
        &self,
        request: &Request<'_>,
        deadline: Duration,
        read: &impl Fn(Completion) -> Result<T, Flaw>,
    ) -> Result<T, Error> {
        let settings = &self.shared.settings;
        let mut budget = Budget::new(deadline);
        let model = match request.purpose {
            Purpose::Planner | Purpose::Document => &settings.planner,
            Purpose::Picture => settings.vision.as_ref().ok_or(Error::NoVision)?,
            Purpose::Summary | Purpose::DayNote => &settings.summary,
            Purpose::Extractor | Purpose::Facts => &settings.extractor,
        };
        let Some(fallback) = settings.fallback.as_ref().filter(|fallback| *fallback != model)
        else {
            return self.ask(model, request, &mut budget, read).await;
        };
        if !self.learned().retired.contains(model) {
            match self.ask(model, request, &mut budget, read).await {
                Err(Error::ModelNotFound(_)) => {}
                outcome => return outcome,
            }
        }
        let outcome = self.ask(fallback, request, &mut budget, read).await;
        let mut learned = self.learned();
        if matches!(outcome, Err(Error::ModelNotFound(_))) {
            // With both missing, whichever comes back first should be used.
            learned.retired.remove(model);
            return Err(Error::ModelNotFound(model.clone()));
        }
        if learned.retired.insert(model.clone()) {
            tracing::warn!(model, fallback, "the model is gone; using the fallback from now on");
            learned.untold.push(Switch { retired: model.clone(), replacement: fallback.clone() });
        }
        outcome
    }

    /// Asks one model, and asks again in another way after a refused parameter or an answer of no use.
    async fn ask<T>(
        &self,
        model: &str,
        request: &Request<'_>,
        budget: &mut Budget,
        read: &impl Fn(Completion) -> Result<T, Flaw>,
    ) -> Result<T, Error> {
        let Inner { settings, api, .. } = &*self.shared;
        let (with_tools, wants_json) = (!request.tools.is_empty(), request.schema.is_some());
        let mut parameters = self.learned().parameters.get(settings, model, with_tools);
        let (mut adapted, mut bad_calls) = (false, 0);
        let outcome = loop {
            let body = &request.body(model, &parameters, settings.endpoint.is_openai());
            let answer = match api.post("/chat/completions", model, body, budget).await {
                Ok(body) => {
                    let completion = Completion::read(&body);
                    self.count(request, completion.usage);
                    if completion.ran_out_thinking && parameters.widen_thinking_room() {
                        tracing::debug!(model, "asking again with room to think");
                        adapted = true;
                        continue;
                    }
                    read(completion).map_err(Error::from)
                }
                Err(error) => Err(error),
            };
            match answer {
                Err(Error::Rejected(why)) if parameters.adapt(&why, wants_json) => {
                    tracing::debug!(model, %why, "changing a refused parameter");
                    adapted = true;
                }
                Err(Error::Unusable(Flaw::NotJson | Flaw::Empty))
                    if wants_json && parameters.json.advance() =>
                {
                    tracing::debug!(model, "asking for JSON in another way");
                    adapted = true;
                }
                Err(Error::Unusable(Flaw::BadCall)) if bad_calls < BAD_CALL_RETRIES => {
                    bad_calls += 1
                }
                outcome => break outcome,
            }
        };
        let known = &mut self.learned().parameters;
        match &outcome {
            Ok(_) if adapted => known.keep(model, with_tools, parameters),
            // The try that showed the need used up the time, and would do so again.
            Err(Error::Timeout) => known.keep_room(model, parameters.needed_room),
            // The surer ways may have been left over a single bad answer.
            Err(Error::Unusable(Flaw::NotJson | Flaw::Empty)) if wants_json => {
                known.forget_json_mode(model);
            }
            _ => {}
        }
        outcome
    }

    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.shared.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
