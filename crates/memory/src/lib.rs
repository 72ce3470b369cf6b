//! Messages, summaries, preferences, suggestions and the prompt context.
