//! What came of an action, as stored rows and never as words.

mod change;
mod question;
mod refusal;
mod shown;

pub use change::*;
use intent::Reach;
pub use question::*;
pub use refusal::*;
pub use shown::*;
use when::AmbiguousDate;

use crate::{ChangeId, Goal};

pub enum Outcome {
    Done(Box<Done>),
    Shown(Box<Shown>),
    NeedsTime(Box<TimeQuestion>),
    NeedsChoice(Box<Choice>),
    NeedsConfirmation(Box<Confirmation>),
    /// Nothing was changed.
    Refused(Refusal),
}

pub struct Done {
    pub change: Change,
    /// Takes it back, together with the changes in `next`.
    pub undo: Option<ChangeId>,
    /// It came of `/undo`, so that taking it back is a redo.
    pub is_undo: bool,
    /// The other reading of a date such as "03/02".
    pub other_date: Option<(Goal, AmbiguousDate)>,
    /// Which occurrences of a series it moved.
    pub reach: Reach,
    /// What else the same action did or raised.
    pub next: Vec<Outcome>,
}

impl Outcome {
    /// Adds what followed from a change. After anything else, what follows takes its place.
    pub(crate) fn then(mut self, next: impl IntoIterator<Item = Self>) -> Self {
        let Self::Done(done) = &mut self else { return next.into_iter().next().unwrap_or(self) };
        done.next.extend(next);
        self
    }

    pub fn change(&self) -> Option<&Change> {
        if let Self::Done(done) = self { Some(&done.change) } else { None }
    }

    /// Whether the request found nothing to act on, and so may have meant something else.
    pub fn is_miss(&self) -> bool {
        matches!(self, Self::Refused(Refusal::NotFound | Refusal::NoSuchList(_) | Refusal::NoTurns))
    }
}

impl From<Change> for Outcome {
    fn from(change: Change) -> Self {
        let done = Done {
            change,
            undo: None,
            is_undo: false,
            other_date: None,
            reach: Reach::All,
            next: Vec::new(),
        };
        Self::Done(Box::new(done))
    }
}

impl From<Shown> for Outcome {
    fn from(shown: Shown) -> Self {
        Self::Shown(Box::new(shown))
    }
}

impl From<TimeQuestion> for Outcome {
    fn from(question: TimeQuestion) -> Self {
        Self::NeedsTime(Box::new(question))
    }
}

impl From<Choice> for Outcome {
    fn from(choice: Choice) -> Self {
        Self::NeedsChoice(Box::new(choice))
    }
}

impl From<Confirmation> for Outcome {
    fn from(confirmation: Confirmation) -> Self {
        Self::NeedsConfirmation(Box::new(confirmation))
    }
}

impl From<Refusal> for Outcome {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}
