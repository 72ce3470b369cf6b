//! The steps that failed, until the model mends them or the person is told.

use std::mem::discriminant;

use db::Result;
use memory::one_line;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use super::{
    Told, may_be_the_same,
    step::{Consent, Halt, Step},
};
use crate::{Chat, Origin, Outcome, Session};

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Failures(Vec<Failure>);

#[derive(Serialize, Deserialize)]
struct Failure {
    /// `None` if the call could not be read.
    step: Option<Step>,
    name: Option<Clean>,
    /// In the person's language.
    reason: Option<String>,
    /// The person could settle it, and nothing that was added since may be the same thing.
    may_be_asked: bool,
    /// The model has been told of it, so a later step may be another try.
    is_told: bool,
}

impl Failures {
    /// Call before each answer of the model's is run.
    pub(super) fn begin_round(&mut self) {
        self.0.iter_mut().for_each(|failure| failure.is_told = true);
    }

    pub(super) fn note_malformed(&mut self) {
        self.0.push(Failure {
            step: None,
            name: None,
            reason: None,
            may_be_asked: false,
            is_told: false,
        });
    }

    /// It takes the place of the failure that it was another try at.
    pub(super) fn note(
        &mut self,
        session: &Session,
        step: Step,
        name: Option<Clean>,
        halt: Halt,
    ) -> Result<Told> {
        let (t, may_be_asked) = (session.texts(), matches!(halt, Halt::Doubt(_)));
        let (problem, reason) = match halt {
            Halt::Database(error) => return Err(error),
            Halt::Misuse(problem) => (format!("{problem}."), None),
            Halt::Doubt(question) => (
                format!(
                    "{question}\nIf the talk makes it clear, call again with that. If not, ask the person."
                ),
                None,
            ),
            Halt::Refused(why) => (why.explain(t).unwrap_or_default(), why.explain(t)),
            Halt::NeedsConsent if session.source.is_program => (
                "that would reach other members, which only the person can do, in their chat."
                    .to_owned(),
                None,
            ),
            Halt::NeedsConsent => (t.not_for_the_family(), Some(t.not_for_the_family())),
        };
        let about = name.as_ref().map(|name| format!("{}: ", one_line(name, 80)));
        let told = Told::error(about.unwrap_or_default() + &problem);
        if let Some(place) = self.tried_again_by(&step, name.as_ref()) {
            self.0.remove(place);
        }
        self.0.push(Failure { step: Some(step), name, reason, may_be_asked, is_told: false });
        Ok(told)
    }

    /// Call for each step that is done or planned.
    pub(super) fn mend(&mut self, step: &Step, name: Option<&Clean>) {
        match self.tried_again_by(step, name) {
            Some(place) => drop(self.0.remove(place)),
            // It may be one of them under another name.
            None if matches!(step, Step::Add(_)) => {
                self.0
                    .iter_mut()
                    .filter(|old| old.is_told)
                    .for_each(|old| old.may_be_asked = false);
            }
            None => {}
        }
    }

    /// The failure of that name, or of a like name, or else one of the same tool that has no name to go by.
    fn tried_again_by(&self, step: &Step, name: Option<&Clean>) -> Option<usize> {
        let first = |fits: &dyn Fn(&Failure) -> bool| {
            self.0.iter().position(|old| old.is_told && fits(old))
        };
        let is_of_tool = |old: &Failure| {
            old.step.as_ref().is_none_or(|old| discriminant(old) == discriminant(step))
        };
        let is_like = |old: &Failure| match (&old.step, step) {
            (Some(Step::Change(_)), Step::Change(_)) => false,
            _ => old.name.as_ref().zip(name).is_some_and(|(old, new)| may_be_the_same(old, new)),
        };
        first(&|old| old.name.is_some() && old.name.as_ref() == name)
            .or_else(|| first(&|old| is_of_tool(old) && is_like(old)))
            .or_else(|| {
                first(&|old| is_of_tool(old) && old.name.as_deref().is_none_or(when::is_only_time))
            })
    }

    /// If just one is a doubt, takes it out as a question for the person.
    pub(super) async fn question(
        &mut self,
        session: &mut Session,
        origin: &Origin,
    ) -> Result<Option<Outcome>> {
        let doubts = Vec::from_iter((0..self.0.len()).filter(|at| self.0[*at].may_be_asked));
        let [at] = doubts[..] else { return Ok(None) };
        let Some(step) = &self.0[at].step else { return Ok(None) };
        let mark = session.mark().await?;
        let outcome = step.perform(session, Consent::Message, origin).await;
        session.roll_back(mark).await?;
        match outcome {
            Ok(question @ (Outcome::NeedsTime(_) | Outcome::NeedsChoice(_))) => {
                self.0.remove(at);
                Ok(Some(question))
            }
            Err(Halt::Database(error)) => Err(error),
            _ => Ok(None),
        }
    }

    /// For the person.
    pub(super) fn lines(self, chat: &Chat) -> Vec<String> {
        let t = chat.texts();
        let line = |Failure { name, reason, may_be_asked, .. }| match (
            name.map(|name: Clean| one_line(&name, 120)),
            reason,
        ) {
            (Some(name), _) if may_be_asked => t.waits_for_answer(name),
            (Some(name), Some(reason)) => format!("{} {reason}", t.not_done(name)),
            (Some(name), None) => t.not_done(name),
            (None, _) => t.part_not_done(),
        };
        let mut lines = Vec::from_iter(self.0.into_iter().map(line));
        lines.dedup();
        lines
    }
}
