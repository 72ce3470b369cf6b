//! What a model's calls have come to in one request: done, waiting in the plan, or failed and not mended.

use db::Result;
use memory::{delimited, forgetting::Target, messages};
use serde::{Deserialize, Serialize};

use super::{
    Call, Turn, additions,
    calls::Verb,
    claims::Deeds,
    failures::Failures,
    lists,
    plan::Plan,
    reading, report,
    step::{Consent, Halt, Step, is_so_already},
};
use crate::{
    Action, Change, ChangeId, MemoryAction, Outcome, PreferenceAction, Refusal, Session, Undo,
    describe,
    perform::{self, dispatch},
    reversal::{self, Cause},
};

/// More changes to what exists, or more additions out of a quoted message, are shown as a plan.
const MAX_UNASKED: usize = 3;
/// In one request.
const MAX_THINGS: usize = 60;

/// Stored with an interrupted turn.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// Done or planned, so that a step that is asked for twice is taken once.
    taken: Vec<Step>,
    planned: Vec<Step>,
    failed: Failures,
    /// Takes back all that has been done.
    undo: Option<ChangeId>,
    pub(super) deeds: Deeds,
}

/// A call's result.
pub struct Told {
    pub text: String,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Read,
    Done,
    Planned,
    /// For some or all of its steps.
    Failed,
}

impl State {
    /// For a trace.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "told_to_model",
            Self::Done => "shown_to_person",
            Self::Planned => "planned",
            Self::Failed => "refused",
        }
    }
}

/// What the person is still to hear, once the model has finished.
pub struct Rest {
    /// A line for each thing that was not done.
    pub undone: Vec<String>,
    pub question: Option<Outcome>,
}

impl Told {
    pub(super) fn error(problem: impl std::fmt::Display) -> Self {
        Self { text: format!("Error, nothing was changed: {problem}"), state: State::Failed }
    }
}

impl Call {
    fn steps(&self) -> Vec<Step> {
        match self.clone() {
            Self::Add { things } => things.into_iter().map(Step::Add).collect(),
            Self::Change { things } => things.into_iter().map(Step::Change).collect(),
            Self::ListChange(edit) => vec![Step::List(edit)],
            Self::PreferenceRemove { key } => vec![Step::RemovePreference(key)],
            _ => Vec::new(),
        }
    }
}

impl Work {
    pub fn undo(&self) -> Option<ChangeId> {
        self.undo
    }

    pub fn has_plan(&self) -> bool {
        !self.planned.is_empty()
    }

    /// Notes a call that was to change something and could not be read.
    pub fn note_malformed(&mut self) {
        self.failed.note_malformed();
    }

    /// Runs the calls of one answer, as one change with all earlier ones. Returns what the model is
    /// told of each, and the outcomes that the person is to see.
    pub async fn run(
        &mut self,
        session: &mut Session,
        calls: &[Call],
        turn: &Turn,
    ) -> Result<(Vec<Told>, Vec<Outcome>)> {
        let new = calls.iter().flat_map(Call::steps).filter(|step| !self.taken.contains(step));
        let all = Vec::from_iter(self.taken.iter().cloned().chain(new));
        let count =
            |is_counted: fn(&Step) -> bool| all.iter().filter(|step| is_counted(step)).count();
        let are_changes_large = count(|step| matches!(step, Step::Change(_))) > MAX_UNASKED;
        let are_additions_large = !session.source.attached.is_empty()
            && count(|step| matches!(step, Step::Add(_))) > MAX_UNASKED;
        let is_large = |step: &Step| match step {
            Step::Change(_) => are_changes_large,
            Step::Add(_) => are_additions_large,
            _ => false,
        };
        let mut round = Round { turn, earlier: self.taken.len(), outcomes: Vec::new() };
        let mut told = Vec::new();
        self.failed.begin_round();
        for call in calls {
            if call.steps().len() > MAX_THINGS {
                self.failed.note_malformed();
                told.push(Told::error(format!("a call takes at most {MAX_THINGS} things.")));
                continue;
            }
            let mut each = Vec::new();
            for step in call.steps() {
                let is_large =
                    (is_large(&step) || turn.has_others_words) && !session.source.is_program;
                each.push(Box::pin(self.take(session, step, is_large, &mut round)).await?);
            }
            // A program's call is kept whole or not at all, so it hears only of what failed.
            if session.source.is_program && each.iter().any(|one| one.state == State::Failed) {
                each.retain(|one| one.state == State::Failed);
            }
            told.push(match each.iter().map(|one| one.state).max() {
                Some(state) => Told {
                    text: Vec::from_iter(each.into_iter().map(|one| one.text)).join("\n"),
                    state,
                },
                None => Box::pin(self.run_other(session, call.clone(), &mut round)).await?,
            });
        }
        self.record(session).await?;
        for outcome in &mut round.outcomes {
            if let Outcome::Done(done) = outcome {
                done.undo = done.undo.or(self.undo);
            }
        }
        Ok((told, round.outcomes))
    }

    async fn record(&mut self, session: &mut Session) -> Result<()> {
        match self.undo {
            Some(id) if reversal::extend(session, id).await? => {}
            _ => self.undo = reversal::record(session, Cause::Request).await?.or(self.undo),
        }
        Ok(())
    }

    async fn take(
        &mut self,
        session: &mut Session,
        mut step: Step,
        is_large: bool,
        round: &mut Round<'_>,
    ) -> Result<Told> {
        step.note_what_was_said(&session.source.words);
        // Two skips in one answer are of two occurrences.
        let is_skip = matches!(&step, Step::Change(edit) if edit.action == Some(Verb::Skip));
        if self
            .taken
            .iter()
            .take(if is_skip { round.earlier } else { usize::MAX })
            .any(|old| *old == step)
        {
            return Ok(match self.planned.contains(&step) {
                true => {
                    Told { text: "It is in the plan already.".to_owned(), state: State::Planned }
                }
                false => Told { text: "Already done in this turn.".to_owned(), state: State::Done },
            });
        }
        let (name, origin) = (step.name(session).await?, &round.turn.origin);
        let consent = if session.source.is_program { Consent::Program } else { Consent::Message };
        let attempt = match self.taken.len() {
            MAX_THINGS.. => Err(Halt::Refused(Refusal::TooManyAtOnce(MAX_THINGS))),
            _ if is_large => Err(Halt::NeedsConsent),
            _ => step.attempt(session, consent, origin).await?,
        };
        let told = match attempt {
            Ok(outcome) => {
                let mut lines = report::with_ids(session, &outcome).await?;
                let to_share = match &step {
                    Step::Add(new) => {
                        additions::left_to_share(session, new, &outcome).map(Step::Change)
                    }
                    Step::List(edit) => {
                        lists::left_to_share(session, edit, &outcome).map(Step::List)
                    }
                    _ => None,
                };
                if let Some(share) = to_share {
                    lines.extend(self.offer(session, share, round).await?);
                }
                let text = self.show(session, outcome, lines, round).await?;
                Ok(Told { text, state: State::Done })
            }
            Err(Halt::NeedsConsent) => self.plan(session, &step, round).await?,
            Err(halt) => Err(halt),
        };
        match told {
            Ok(told) => {
                self.failed.mend(&step, name.as_ref());
                self.taken.push(step);
                Ok(told)
            }
            Err(halt) => self.failed.note(session, step, name, halt),
        }
    }

    /// Passes the outcome on to the person, and words it for the model.
    async fn show(
        &mut self,
        session: &mut Session,
        outcome: Outcome,
        mut lines: Vec<String>,
        round: &mut Round<'_>,
    ) -> Result<String> {
        self.deeds.note(&outcome);
        if matches!(outcome.change(), Some(Change::Reminder(..) | Change::Event(..))) {
            lines.extend(describe::assumed_zone(session));
        }
        let heading = match &outcome {
            _ if is_so_already(&outcome) => "It is so already.",
            Outcome::Done(_) if session.source.is_program => "Done:",
            Outcome::Done(_) => "Done. The person is being shown this; don't repeat it:",
            Outcome::Shown(_) | Outcome::Refused(_) => "Nothing was changed.",
            _ if session.source.is_program => {
                "Nothing was changed: this needs a choice that the person can make only in Telegram."
            }
            _ => "Nothing is changed yet: the person is being asked.",
        };
        let outcome = perform::raise_questions(session, outcome).await?;
        round.outcomes.extend(
            Some(outcome).filter(|one| !matches!(one, Outcome::Refused(Refusal::Unchanged))),
        );
        lines.insert(0, heading.to_owned());
        Ok(lines.join("\n"))
    }

    async fn plan(
        &mut self,
        session: &mut Session,
        step: &Step,
        round: &Round<'_>,
    ) -> Result<std::result::Result<Told, Halt>> {
        if session.source.is_program {
            return Ok(Err(Halt::NeedsConsent));
        }
        let alone = Plan::new(session, vec![step.clone()], &round.turn.origin);
        Ok(match alone.rehearse(session).await?.pop().unwrap_or(Ok(Vec::new())) {
            Ok(lines) if lines.is_empty() => {
                Ok(Told { text: "It is so already.".to_owned(), state: State::Done })
            }
            Ok(lines) => {
                self.planned.push(step.clone());
                let text = format!(
                    "Not done yet. The person gets a button for this:\n{}",
                    lines.join("\n")
                );
                Ok(Told { text, state: State::Planned })
            }
            Err(halt) => Err(halt),
        })
    }

    /// Puts in the plan the sharing that the person's words gave no ground for.
    async fn offer(
        &mut self,
        session: &mut Session,
        share: Step,
        round: &Round<'_>,
    ) -> Result<Option<String>> {
        Ok(match self.plan(session, &share, round).await? {
            Ok(Told { text, state: State::Planned }) => Some(text),
            Err(Halt::NeedsConsent) => {
                Some("It is personal: only the person can share it, in their chat.".to_owned())
            }
            _ => None,
        })
    }

    /// A call that is no step of a plan.
    async fn run_other(
        &mut self,
        session: &mut Session,
        call: Call,
        round: &mut Round<'_>,
    ) -> Result<Told> {
        let read = |lines: Vec<String>| {
            let text = if lines.is_empty() {
                "Nothing found.".to_owned()
            } else {
                delimited("found", &lines.join("\n"))
            };
            Told { text, state: State::Read }
        };
        let found = match call {
            Call::Agenda { period, words, only } => {
                reading::agenda(session, period.as_deref(), words, only).await
            }
            Call::HistorySearch { query } => {
                reading::history(session, query, round.turn.first_logged).await
            }
            call => return self.act(session, call, round).await,
        };
        Ok(match found {
            Ok(lines) => read(lines),
            Err(Halt::Database(error)) => return Err(error),
            Err(Halt::Misuse(problem)) => Told::error(problem),
            Err(Halt::Refused(why)) => {
                let told = Told::error(why.explain(session.texts()).unwrap_or_default());
                // The model might make "there is nothing" of it.
                round.outcomes.extend(matches!(why, Refusal::ClosedGroup).then(|| why.into()));
                told
            }
            Err(_) => read(Vec::new()),
        })
    }

    async fn act(
        &mut self,
        session: &mut Session,
        call: Call,
        round: &mut Round<'_>,
    ) -> Result<Told> {
        let is_note = matches!(call, Call::NoteAdd { .. } | Call::NoteClose { .. });
        let outcome = match call {
            Call::PreferenceSet { key, value, category, scope } => match key.parse() {
                Ok(key) => {
                    let set = PreferenceAction::Set { key, value, scope, category };
                    dispatch(session, Action::Preference(set)).await?
                }
                Err(invalid) => Refusal::InvalidPreference(invalid).into(),
            },
            Call::MemoryForget { words } => {
                if let Some(request) = session.source.logged {
                    messages::unlog(&mut session.tx, &session.chat.audience, request).await?;
                }
                dispatch(session, Action::Memory(MemoryAction::AskToForget(Target::Words(words))))
                    .await?
            }
            Call::NoteAdd { kind, text } => {
                dispatch(session, Action::Memory(MemoryAction::AddNote(kind, text))).await?
            }
            Call::NoteClose { id } => {
                dispatch(session, Action::Memory(MemoryAction::CloseNote(id))).await?
            }
            Call::Undo {} => {
                // What this request has done so far is a change of its own.
                self.record(session).await?;
                self.undo = None;
                self.taken.retain(|step| self.planned.contains(step));
                perform::perform(session, Action::Undo(Undo::Last { seen: None })).await?
            }
            _ => return Ok(Told::error("`things` is empty")),
        };
        Ok(match outcome {
            Outcome::Refused(Refusal::InvalidPreference(invalid)) => Told::error(invalid),
            Outcome::Refused(why) if is_note => {
                Told::error(why.explain(session.texts()).unwrap_or_default())
            }
            _ if is_note => Told { text: "Noted.".to_owned(), state: State::Done },
            outcome => {
                let mut lines = report::with_ids(session, &outcome).await?;
                if let Outcome::Refused(why) = &outcome {
                    lines.extend(why.explain(session.texts()));
                }
                Told { text: self.show(session, outcome, lines, round).await?, state: State::Done }
            }
        })
    }

    /// `is_model_asking` if its last words are a question, to which the person's answer will go.
    pub async fn finish(
        mut self,
        session: &mut Session,
        turn: &Turn,
        is_model_asking: bool,
    ) -> Result<Rest> {
        let mut question = None;
        if self.has_plan() {
            let plan = Plan::new(session, self.planned, &turn.origin).propose(session).await?;
            question = Some(plan).filter(|plan| !is_so_already(plan));
        }
        if question.is_none() && !is_model_asking {
            question = self.failed.question(session, &turn.origin).await?;
        }
        Ok(Rest { undone: self.failed.lines(session), question })
    }
}

/// The calls of one answer.
struct Round<'a> {
    turn: &'a Turn,
    /// So many steps had been taken before it.
    earlier: usize,
    outcomes: Vec<Outcome>,
}
