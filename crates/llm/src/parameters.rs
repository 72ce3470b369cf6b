//! Which optional parameters a model takes: a first guess, and corrections from its refusals.

use config::TokenLimitField;

const MAX_TOKENS: &str = "max_tokens";
const MAX_COMPLETION_TOKENS: &str = "max_completion_tokens";

/// How JSON is asked for, from the surest way to the one that every server takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonMode {
    Schema,
    Object,
    PromptOnly,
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

    fn advance(&mut self) -> bool {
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
            json: Choice::new(JsonMode::Schema, [JsonMode::Object, JsonMode::PromptOnly]),
            marks_cache: match family {
                Family::ToolsNeedNoEffort if settings.endpoint.is_openai() => {
                    Choice::new(true, [false])
                }
                _ => Choice::new(false, []),
            },
            reasons_by_default: family != Family::Other,
        };
        // The settings were written for the owner's own models, not for the fallback.
        let chosen = [&settings.planner, &settings.summary, &settings.extractor];
        if chosen.iter().any(|name| *name == model) {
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

    pub(crate) fn reasons(&self) -> bool {
        self.effort.value.as_ref().map_or(self.reasons_by_default, |effort| effort != "none")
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
