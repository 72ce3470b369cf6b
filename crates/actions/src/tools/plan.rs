//! Steps that wait for the person's one yes. What they are shown comes of taking the steps and rolling
//! them back, so it is what the button will do.

use chrono::{DateTime, Utc};
use db::Result;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use super::{
    calls::{Addition, Kind},
    report,
    step::{Attempt, Consent, Halt, Step, is_so_already, together},
    whom::FAMILY,
};
use crate::{Confirmation, Origin, Outcome, Refusal, Session, Source, news};

/// Stored until its button is pressed, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    steps: Vec<Step>,
    /// Its times are read as of then.
    said_at: DateTime<Utc>,
    origin: Origin,
    /// A hash of the lines that the person agreed to.
    shown: String,
}

/// A plan as it is put to the person.
pub struct Proposal {
    pub lines: Vec<String>,
    pub plan: Plan,
    /// The same for other readers.
    pub alternative: Option<(Readers, Plan)>,
}

pub enum Readers {
    OnlyMe,
    /// These members would see its events.
    Family(Vec<people::Person>),
}

impl Plan {
    pub(super) fn new(session: &Session, steps: Vec<Step>, origin: &Origin) -> Self {
        let said_at = session.source.sent_at;
        Self { steps, said_at, origin: origin.clone(), shown: String::new() }
    }

    /// The words on a button are the ones that were shown, so no message is looked at.
    async fn take(&self, session: &mut Session) -> Result<Vec<Attempt>> {
        let (sent_at, words, attached) = (self.said_at, Clean::default(), Clean::default());
        let agreed =
            Source { sent_at, words, attached, is_program: false, ..session.source.clone() };
        let (source, mut attempts) = (std::mem::replace(&mut session.source, agreed), Vec::new());
        for step in &self.steps {
            attempts.push(step.attempt(session, Consent::Given, &self.origin).await?);
        }
        session.source = source;
        Ok(attempts)
    }

    /// For each step, the lines that tell what it would do.
    pub(super) async fn rehearse(
        &self,
        session: &mut Session,
    ) -> Result<Vec<Attempt<Vec<String>>>> {
        let (mark, mut all) = (session.mark().await?, Vec::new());
        for attempt in self.take(session).await? {
            all.push(match attempt {
                Ok(outcome) if is_so_already(&outcome) => Ok(Vec::new()),
                Ok(outcome) => Ok(report::lines(session, &outcome).await?),
                Err(halt) => Err(halt),
            });
        }
        session.roll_back(mark).await?;
        Ok(all)
    }

    async fn lines(&self, session: &mut Session) -> Result<Vec<String>> {
        let (t, mut lines) = (session.texts(), Vec::new());
        for (step, attempt) in self.steps.iter().zip(self.rehearse(session).await?) {
            match attempt {
                Ok(own) => lines.extend(own),
                Err(_) => {
                    lines.extend(step.name(session).await?.map(|name| t.cannot_be_done(name)))
                }
            }
        }
        Ok(lines)
    }

    async fn shown(mut self, session: &mut Session) -> Result<(Self, Vec<String>)> {
        let lines = self.lines(session).await?;
        self.shown = news::state(&lines);
        Ok((self, lines))
    }

    pub(super) async fn propose(self, session: &mut Session) -> Result<Outcome> {
        let alternative = match self.for_other_readers(session).await? {
            Some((readers, plan)) => Some((readers, plan.shown(session).await?.0)),
            None => None,
        };
        let (plan, lines) = self.shown(session).await?;
        Ok(match lines.is_empty() {
            true => Refusal::Unchanged.into(),
            false => Confirmation::Plan(Box::new(Proposal { lines, plan, alternative })).into(),
        })
    }

    /// What would reach others can be kept to oneself instead, and personal events can be shared.
    async fn for_other_readers(&self, session: &mut Session) -> Result<Option<(Readers, Self)>> {
        let others = session.others().await?;
        if others.is_empty() || session.audience.is_group() {
            return Ok(None);
        }
        let with = |is_chosen: fn(&Addition) -> bool, whom: Option<Clean>| {
            let mut plan = self.clone();
            for step in &mut plan.steps {
                match step {
                    Step::Add(new) if is_chosen(new) => new.whom.clone_from(&whom),
                    _ => {}
                }
            }
            (plan.steps != self.steps).then_some(plan)
        };
        // Such a step may reach others all the same.
        let is_for_others = |step: &Step| match step {
            Step::Add(new) => new.kind == Kind::Message,
            Step::Change(_) | Step::List(_) => true,
            Step::RemovePreference(_) => false,
        };
        let only_mine = with(|_| true, None);
        let shared = || with(Addition::is_event, Some(Clean::new(FAMILY)));
        Ok(match only_mine {
            Some(_) if self.steps.iter().any(is_for_others) => None,
            Some(plan) => Some((Readers::OnlyMe, plan)),
            None => shared().map(|plan| (Readers::Family(others), plan)),
        })
    }
}

/// If things have changed since it was shown, so that it would do something else, it is shown anew.
pub(crate) async fn apply(session: &mut Session, plan: Plan) -> Result<Outcome> {
    if session.is_closed() && plan.rehearse(session).await?.iter().any(is_shut_out) {
        return Ok(Refusal::ClosedGroup.into());
    }
    if news::state(&plan.lines(session).await?) != plan.shown {
        return plan.propose(session).await;
    }
    Ok(together(plan.take(session).await?.into_iter().flatten().collect()))
}

fn is_shut_out<T>(attempt: &Attempt<T>) -> bool {
    matches!(attempt, Err(Halt::Refused(Refusal::ClosedGroup)))
}
