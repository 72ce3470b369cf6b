//! The OpenAI-compatible endpoint, with deadlines and retries.
