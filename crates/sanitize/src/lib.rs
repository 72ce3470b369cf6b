//! Masks secrets in text.
