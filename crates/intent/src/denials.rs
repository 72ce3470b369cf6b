//! Corrections that deny some words and give others: "not 7, 8pm", «яблок не 2 кг, а 3».

use crate::{
    cutting::{around, tidy},
    lexicon::{LOOSE_BUT, NOT, SECOND_THOUGHT},
};

pub(crate) struct Denial<'a> {
    /// What is being corrected, if it is said.
    pub topic: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

impl<'a> Denial<'a> {
    /// Only with the denied words first.
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let (topic, rest) = around(NOT, SECOND_THOUGHT.skip(SECOND_THOUGHT.skip(text)))?;
        let (old, new) = LOOSE_BUT.splits(rest).next().or_else(|| rest.split_once(", "))?;
        let [topic, old, new] = [topic, old, new].map(tidy);
        (!old.is_empty() && !new.is_empty()).then_some(Self { topic, old, new })
    }
}
