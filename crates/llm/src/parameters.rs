//! Which optional parameters a model takes: a first guess, and corrections from its answers and refusals.

use std::collections::HashMap;

use config::TokenLimitField;

const MAX_TOKENS: &str = "max_tokens";
const MAX_COMPLETION_TOKENS: &str = "max_completion_tokens";

/// What the output limit grows by for a model that thinks, and then for one that thinks long.
/// Not everyone gets it, since Groq counts the limit against the tokens a minute.
const THINKING_ROOMS: [u32; 2] = [6_000, 20_000];

/// How JSON is asked for, from the surest way to the one that every server takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonMode {
    Schema,
    Object,
    PromptOnly,
}

impl JsonMode {
    fn all() -> Choice<Self> {
        Choice::new(Self::Schema, [Self::Object, Self::PromptOnly])
    }
}

/// A parameter's value, and what is left to try if a server refuses it.
#[derive(Clone, Debug)]
pub(crate) struct Choice<T> {
    pub(crate) value: T,
    /// Empty for a value that the owner set: that one is theirs to change.
    untried: Vec<T>,
}

impl<T> Choice<T> {
    fn new(value: T, untried: impl Into<Vec<T>>) -> Self {
        Self { value, untried: untried.into() }
    }

    pub(crate) fn advance(&mut self) -> bool {
        let has_next = !self.untried.is_empty();
        if has_next {
            self.value = self.untried.remove(0);
        }
        has_next
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub(crate) effort: Choice<Option<String>>,
    temperature: Option<f32>,
    pub(crate) limit_field: Choice<Option<&'static str>>,
    pub(crate) json: Choice<JsonMode>,
    /// Whether to say which part of the prompt is worth caching.
    pub(crate) marks_cache: Choice<bool>,
    /// Hidden reasoning counts against the output limit.
    reasons_by_default: bool,
    /// The room for thinking that the model has been seen to need.
    pub(crate) needed_room: u32,
}

impl Parameters {
    pub(crate) fn guess(settings: &config::Model, model: &str, with_tools: bool) -> Self {
        let family = Family::of(model);
        let none = || Some("none".to_owned());
        let modern = family != Family::Other || settings.endpoint.is_openai();
        let (likely, other) = if modern {
            (MAX_COMPLETION_TOKENS, MAX_TOKENS)
        } else {
            (MAX_TOKENS, MAX_COMPLETION_TOKENS)
        };
        let mut guess = Self {
            effort: match family {
                Family::ToolsNeedNoEffort => Choice::new(none(), [None]),
                _ => Choice::new(None, [none()]),
            },
            temperature: None,
            limit_field: Choice::new(Some(likely), [Some(other), None]),
            json: JsonMode::all(),
            marks_cache: match family {
                Family::ToolsNeedNoEffort if settings.endpoint.is_openai() => {
                    Choice::new(true, [false])
                }
                _ => Choice::new(false, []),
            },
            reasons_by_default: family != Family::Other,
            needed_room: 0,
        };
        // The settings were written for the owner's own models, not for the fallback.
        let chosen = [&settings.planner, &settings.summary, &settings.extractor];
        if chosen.into_iter().chain(&settings.vision).any(|name| name == model) {
            guess.obey(settings, with_tools && family == Family::ToolsNeedNoEffort);
        }
        guess
    }

    fn obey(&mut self, settings: &config::Model, needs_no_effort: bool) {
        match settings.reasoning_effort.clone() {
            None => {}
            // The largest models of that family lack `none`.
            chosen if needs_no_effort => self.effort.untried = vec![chosen],
            chosen => self.effort = Choice::new(chosen, []),
        }
        self.temperature = settings.temperature;
        let field = match settings.token_limit_field {
            TokenLimitField::Auto => return,
            TokenLimitField::MaxTokens => Some(MAX_TOKENS),
            TokenLimitField::MaxCompletionTokens => Some(MAX_COMPLETION_TOKENS),
            TokenLimitField::Absent => None,
        };
        self.limit_field = Choice::new(field, []);
    }

    /// OpenAI's reasoning models refuse it while they reason; open ones take it.
    pub(crate) fn temperature(&self) -> Option<f32> {
        self.temperature.filter(|_| !(self.reasons_by_default && self.reasons()))
    }

    fn reasons(&self) -> bool {
        self.effort.value.as_ref().map_or(self.reasons_by_default, |effort| effort != "none")
    }

    /// The tokens that the output limit allows for thinking.
    pub(crate) fn thinking_room(&self) -> u32 {
        self.needed_room.max(if self.reasons() { THINKING_ROOMS[0] } else { 0 })
    }

    /// False if the room is at its largest, or if the limit is the server's own.
    pub(crate) fn widen_thinking_room(&mut self) -> bool {
        let wider = THINKING_ROOMS.into_iter().find(|room| *room > self.thinking_room());
        let wider = wider.filter(|_| self.limit_field.value.is_some());
        wider.inspect(|room| self.needed_room = *room).is_some()
    }

    /// Moves on from a parameter of our own choosing that the refusal names. False if there is none.
    pub(crate) fn adapt(&mut self, refusal: &str, asked_for_json: bool) -> bool {
        let refusal = refusal.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| refusal.contains(word));
        // A faulty schema is our bug, and must not pass for a limit of the server.
        let format_refused = asked_for_json
            && names(&["response_format", "response format", "json_schema", "json_object"])
            && !names(&["invalid schema"]);
        self.limit_field.value.is_some_and(|field| names(&[field])) && self.limit_field.advance()
            || names(&["reasoning_effort", "reasoning effort"]) && self.effort.advance()
            || names(&["prompt_cache"]) && self.marks_cache.advance()
            || format_refused && self.json.advance()
    }
}

/// The parameters that have worked in this process.
#[derive(Default)]
pub(crate) struct KnownParameters {
    /// By model, and by whether it is offered tools.
    by_model: HashMap<(String, bool), Parameters>,
    /// By model alone, since it thinks with tools and without.
    thinking_rooms: HashMap<String, u32>,
}

impl KnownParameters {
    pub(crate) fn get(
        &self,
        settings: &config::Model,
        model: &str,
        with_tools: bool,
    ) -> Parameters {
        let known = self.by_model.get(&(model.to_owned(), with_tools)).cloned();
        let mut parameters =
            known.unwrap_or_else(|| Parameters::guess(settings, model, with_tools));
        parameters.needed_room = self.thinking_rooms.get(model).copied().unwrap_or_default();
        parameters
    }

    pub(crate) fn keep(&mut self, model: &str, with_tools: bool, parameters: Parameters) {
        self.keep_room(model, parameters.needed_room);
        self.by_model.insert((model.to_owned(), with_tools), parameters);
    }

    pub(crate) fn keep_room(&mut self, model: &str, needed: u32) {
        let room = self.thinking_rooms.entry(model.to_owned()).or_default();
        *room = needed.max(*room);
    }

    pub(crate) fn forget_json_mode(&mut self, model: &str) {
        if let Some(known) = self.by_model.get_mut(&(model.to_owned(), false)) {
            known.json = JsonMode::all();
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    /// gpt-5.6 and later, which call tools only with the effort `none`, and charge for cache writes.
    ToolsNeedNoEffort,
    /// The o-series and earlier gpt-5.
    Reasoning,
    Other,
}

impl Family {
    /// Sees through a gateway's prefix, as in `openai/gpt-6-luna`.
    fn of(model: &str) -> Self {
        let name = model.rsplit('/').next().unwrap_or(model).to_ascii_lowercase();
        let mut parts = name.split(['-', ':']);
        match (parts.next(), parts.next().and_then(|version| version.parse::<f32>().ok())) {
            (Some("gpt"), Some(5.6..10.0)) => Self::ToolsNeedNoEffort,
            (Some("gpt"), Some(5.0..5.6)) | (Some("o1" | "o3" | "o4"), _) => Self::Reasoning,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families_are_told_by_name() {
        for (family, models) in [
            (Family::ToolsNeedNoEffort, ["gpt-6-luna", "OpenAI/GPT-6-Luna:nitro", "gpt-5.6-luna"]),
            (Family::Reasoning, ["gpt-5-mini", "gpt-5.2", "o3"]),
            (Family::Other, ["gpt-4.1-mini", "gpt-35-turbo", "gpt-oss:20b"]),
        ] {
            assert_eq!(models.map(Family::of), [family; 3]);
        }
    }
}
