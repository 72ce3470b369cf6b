//! The openai stand-in.
