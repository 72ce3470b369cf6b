//! One change that a model asks for, and what can come of trying it.

use db::Result;
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use super::{
    additions,
    calls::{Addition, Edit, ListEdit, ListVerb},
    edits,
    ids::Id,
    lists,
    whom::FAMILY,
};
use crate::{
    Choice, Confirmation, Origin, Outcome, Refusal, Session, Shown, TimeQuestion, find, goods,
    lexicon::OURS, preferences,
};

/// Stored with a plan, so the names never change.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Add(Addition),
    Change(Edit),
    List(ListEdit),
    RemovePreference(Clean),
}

/// What a step may do beside adding to the person's own things and changing them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Consent {
    /// Only what the person's message bears out may reach another member, and nothing is deleted.
    Message,
    /// Another assistant asks its own user before it deletes. It shares nothing.
    Program,
    /// The person has seen the step in a plan, and agreed.
    Given,
}

/// Why a step has not been taken.
pub(super) enum Halt {
    NeedsConsent,
    /// For the model.
    Misuse(String),
    Refused(Refusal),
    /// A question that the person could answer, in words for the model.
    Doubt(String),
    Database(sqlx::Error),
}

impl From<sqlx::Error> for Halt {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

pub(super) type Attempt<T = Outcome> = std::result::Result<T, Halt>;

pub(super) fn misuse(problem: impl ToString) -> Halt {
    Halt::Misuse(problem.to_string())
}

pub(super) fn unclear_time() -> Halt {
    misuse(
        "`when` was not understood; pass a local time such as 2027-03-08T09:30, or ask the person",
    )
}

impl Consent {
    pub(super) fn to_delete(self) -> Attempt<()> {
        if self == Self::Message { Err(Halt::NeedsConsent) } else { Ok(()) }
    }

    pub(super) fn to_share(self) -> Attempt<()> {
        if self == Self::Given { Ok(()) } else { Err(Halt::NeedsConsent) }
    }
}

impl Step {
    /// Adds what the person's `message` says of who is to see it, which the model may have left out
    /// and a plan's button would not know.
    pub(super) fn note_what_was_said(&mut self, message: &str) {
        let is_surprise = sync::is_surprise(message);
        match self {
            Self::Add(new) if is_surprise => new.fields.secret = Some(true),
            Self::Change(edit @ Edit { id: Id::Item(_), title: Some(_), .. }) if is_surprise => {
                edit.fields.secret = Some(true);
            }
            Self::List(edit)
                if edit.action == ListVerb::Add && find::is_called(message, &edit.list, OURS) =>
            {
                edit.whom.get_or_insert_with(|| Clean::new(FAMILY));
            }
            _ => {}
        }
    }

    /// Takes the whole of it or none.
    pub(super) async fn attempt(
        &self,
        session: &mut Session,
        consent: Consent,
        origin: &Origin,
    ) -> Result<Attempt> {
        let mark = session.mark().await?;
        let outcome = self.perform(session, consent, origin).await;
        let attempt = match outcome.and_then(|outcome| checked(session, outcome)) {
            Err(Halt::Database(error)) => return Err(error),
            attempt => attempt,
        };
        match attempt {
            Ok(_) => session.keep(mark).await?,
            Err(_) => session.roll_back(mark).await?,
        }
        Ok(attempt)
    }

    /// Its outcome may be a question.
    pub(super) async fn perform(
        &self,
        session: &mut Session,
        consent: Consent,
        origin: &Origin,
    ) -> Attempt {
        if self.title().is_some_and(|title| when::is_only_time(title)) {
            return Err(misuse("time words alone are no title; pass them as `when`"));
        }
        match self {
            Self::Add(new) => Box::pin(additions::add(session, new, consent, origin)).await,
            Self::Change(edit) => Box::pin(edits::change(session, edit, consent)).await,
            Self::List(edit) => Box::pin(lists::change(session, edit, consent)).await,
            Self::RemovePreference(key) => {
                let key = key.parse().map_err(misuse)?;
                let found = preferences::named(session, &key, None).await?;
                let found = found.ok_or_else(|| misuse("no such preference"))?;
                consent.to_delete()?;
                Ok(preferences::remove(session, found.id).await?)
            }
        }
    }

    /// The title that it gives to something on the agenda.
    fn title(&self) -> Option<&Clean> {
        match self {
            Self::Add(new) => new.is_on_agenda().then_some(&new.title),
            Self::Change(edit) => edit.title.as_ref(),
            Self::List(_) | Self::RemovePreference(_) => None,
        }
    }

    /// What the person knows its thing by. `None` if there is no such thing.
    pub(super) async fn name(&self, session: &mut Session) -> Result<Option<Clean>> {
        Ok(match self {
            Self::Add(new) => Some(new.title.clone()).filter(|title| !title.is_empty()),
            Self::Change(edit) => edits::name_of(session, edit.id).await?,
            Self::List(edit) => Some(match edit.names.as_deref() {
                None | Some([]) => edit.list.clone(),
                Some(names) => goods::joined(names, ", "),
            }),
            Self::RemovePreference(key) => Some(key.clone()),
        })
    }
}

/// Turns a refusal or a doubt, anywhere in the outcome, into the reason for halting.
fn checked(session: &Session, outcome: Outcome) -> Attempt {
    let t = session.texts();
    let doubt = |question: String| Err(Halt::Doubt(question));
    let refused = |why: Refusal| match why {
        Refusal::NotForTheFamily => Err(Halt::NeedsConsent),
        Refusal::NotFound => Err(misuse("that doesn't fit this thing, or there is nothing then")),
        why => Err(Halt::Refused(why)),
    };
    match outcome {
        Outcome::Done(mut done) => {
            let mut next = std::mem::take(&mut done.next);
            next.retain(|outcome| !is_so_already(outcome));
            done.next =
                next.into_iter().map(|next| checked(session, next)).collect::<Attempt<_>>()?;
            Ok(Outcome::Done(done))
        }
        outcome if is_so_already(&outcome) => Ok(outcome),
        Outcome::Refused(why) => refused(why),
        Outcome::Shown(shown) => match *shown {
            Shown::Event(_, Some(why))
            | Shown::Reminder(_, Some(why))
            | Shown::Fact(_, Some(why)) => refused(why),
            shown => Ok(shown.into()),
        },
        Outcome::NeedsTime(question) => match *question {
            TimeQuestion::Doubt(_, question) => {
                let option = |one: &Vec<_>| session.calendar().option(one, session.now());
                let options = question.options.iter().map(|one| format!("\n- {}", option(one)));
                doubt(t.doubt(&question.doubt) + &String::from_iter(options))
            }
            _ => Err(unclear_time()),
        },
        Outcome::NeedsChoice(choice) => match *choice {
            Choice::Reach { .. } => doubt("Which of the series is meant? Give `which`.".to_owned()),
            Choice::Goods { fitting, .. } => {
                let names = Vec::from_iter(fitting.into_iter().map(|good| good.name));
                doubt(format!("Which entry is meant: {}?", goods::joined(&names, "; ")))
            }
            Choice::Title(_) | Choice::ListName | Choice::Entries(_) => {
                Err(misuse("a title or names are needed"))
            }
            choice => Ok(choice.into()),
        },
        Outcome::NeedsConfirmation(wanted) => match *wanted {
            Confirmation::AddGoods(..) | Confirmation::Clear(_) => Err(Halt::NeedsConsent),
            wanted => Ok(wanted.into()),
        },
    }
}

pub(super) fn is_so_already(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Refused(why) => matches!(why, Refusal::Unchanged | Refusal::AlreadyOnTheList),
        Outcome::Shown(shown) => {
            matches!(**shown, Shown::Event(_, Some(Refusal::AlreadyInTheCalendar)))
        }
        _ => false,
    }
}

/// The changes among `outcomes` as one, with what they raised. With none, the first of the rest.
pub(super) fn together(mut outcomes: Vec<Outcome>) -> Outcome {
    outcomes.sort_by_key(|outcome| outcome.change().is_none());
    let mut outcomes = outcomes.into_iter();
    match outcomes.next() {
        Some(first @ Outcome::Done(_)) => first.then(outcomes),
        first => first.unwrap_or(Refusal::Unchanged.into()),
    }
}
