//! The one way in.

use db::Result;
use memory::action_log::Verb;
use sanitize::Clean;

use crate::{
    Action, Change, Confirmation, EventAction, ItemAction, MemoryAction, News, Outcome,
    PreferenceAction, PreferenceChange, Refusal, Session, ShoppingAction, addressing, errands,
    events, facts, family, forgetting, goods, household, items, lists, news, occurrences, orders,
    passing_on, preferences, purchases, reminders,
    reversal::{self, Cause},
    revisions, scheduling, series, subscriptions, typed_items, undo, views, zones,
};

/// Does it within the session's transaction, which the caller commits together with its answer.
pub async fn perform(session: &mut Session, action: Action) -> Result<Outcome> {
    let (outcome, cause) = match action {
        Action::Undo(which) => Box::pin(undo::undo(session, which)).await?,
        Action::Memory(MemoryAction::Learn(_)) => {
            (Box::pin(dispatch(session, action)).await?, Cause::Unasked)
        }
        action => (Box::pin(dispatch(session, action)).await?, Cause::Request),
    };
    finish(session, outcome, cause).await
}

/// Does them all as one change, with one undo, which each of their outcomes names. Each may come
/// with the clause of the message that asked for it, which is then its only ground for sharing.
pub async fn perform_together(
    session: &mut Session,
    actions: Vec<(Action, Option<Clean>)>,
) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (action, clause) in actions {
        session.source.clause = clause;
        let outcome = Box::pin(dispatch(session, action)).await?;
        outcomes.push(raise_questions(session, outcome).await?);
    }
    session.source.clause = None;
    let undo = reversal::record(session, Cause::Request).await?;
    for outcome in &mut outcomes {
        if let Outcome::Done(done) = outcome {
            done.undo = undo;
        }
    }
    Ok(outcomes)
}

/// Records what has been done for undo.
pub(crate) async fn finish(
    session: &mut Session,
    outcome: Outcome,
    cause: Cause,
) -> Result<Outcome> {
    let mut outcome = raise_questions(session, outcome).await?;
    let undo = reversal::record(session, cause).await?;
    if let Outcome::Done(done) = &mut outcome {
        (done.undo, done.is_undo) = (undo, cause == Cause::Undo);
    }
    Ok(outcome)
}

/// A changed preference may raise questions that are asked only once. A program has no buttons, so
/// then they go to the person's chat.
async fn raise_questions(session: &mut Session, outcome: Outcome) -> Result<Outcome> {
    let mut questions: Vec<Confirmation> = Vec::new();
    if let Some(Change::Preference(
        change @ (PreferenceChange::Saved(_) | PreferenceChange::Removed(_)),
    )) = outcome.change()
    {
        questions.extend(zones::offer(session).await?);
        if let PreferenceChange::Saved(_) = change {
            questions.extend(preferences::notion_question(session).await?);
        }
    }
    if session.source.is_program {
        for question in questions.drain(..) {
            news::send(session, &session.chat.clone(), &News::Question(&question)).await?;
        }
    }
    Ok(outcome.then(questions.into_iter().map(Outcome::from)))
}

pub(crate) async fn dispatch(session: &mut Session, action: Action) -> Result<Outcome> {
    match action {
        Action::AddReminder(reading, origin) => {
            scheduling::add_reminder(session, reading, origin).await
        }
        Action::AddErrand(address, origin) => {
            addressing::add(session, address.whom, address.wording, origin).await
        }
        Action::PassOn(to, words) => passing_on::send(session, &to, words).await,
        Action::Address(question, members) => addressing::answer(session, *question, members).await,
        Action::AddEvent(plan) => scheduling::add_event(session, plan, true).await,
        Action::AddItem(kind, patch) => typed_items::add(session, kind, patch).await,
        Action::AddChore(words, doers) => typed_items::add_chore(session, words, &doers).await,
        Action::Relate(kin, member) => addressing::relate(session, kin, member).await,
        Action::List(target, order) => lists::act(session, target, order).await,
        Action::KeepListIn(id, whose) => lists::keep_in(session, Some(id), whose).await,
        Action::OrderEach(orders) => orders::obey_each(session, orders).await,
        Action::Schedule(goal, reading) => scheduling::schedule(session, &goal, reading).await,
        Action::Reschedule(goal, edit) => orders::retime(session, &goal, None, edit).await,
        Action::SwapDate(goal, date) => scheduling::swap_date(session, &goal, date).await,
        Action::AskTime(goal) => scheduling::ask_time(session, goal).await,
        Action::Order(target, order) => orders::obey(session, target, order).await,
        Action::Reminder(id, action) => reminders::act(session, id, action).await,
        Action::Occurrence(id, action) => occurrences::act(session, id, action).await,
        Action::CallOffErrand(id) => errands::call_off(session, id).await,
        Action::Item(id, action) => match action {
            ItemAction::Patch(patch) => typed_items::patch(session, id, *patch).await,
            ItemAction::Stage(stage) => {
                items::change(session, id, |fields| fields.stage = stage).await
            }
            ItemAction::Priority(priority) => {
                items::change(session, id, |fields| fields.priority = priority).await
            }
            ItemAction::Secret(secret) => {
                items::change(session, id, |fields| fields.secret = secret).await
            }
            ItemAction::Delete => items::delete(session, id).await,
        },
        Action::Event(id, action) => match action {
            EventAction::MoveTo(at) => scheduling::move_event_to(session, id, at).await,
            EventAction::Confirm => events::confirm(session, id).await,
            EventAction::KeepIn(whose) => events::keep_in(session, id, whose).await,
            EventAction::Delete => events::delete(session, id).await,
        },
        Action::Shopping(action) => match action {
            ShoppingAction::Buy { names, dated } => {
                purchases::buy(session, &names, dated.map(|words| *words)).await
            }
            ShoppingAction::Share(task, names) => purchases::share(session, task, &names).await,
            ShoppingAction::Remove(id) => goods::remove_one(session, id).await,
            ShoppingAction::Tick(id, is_bought) => goods::tick(session, &[id], is_bought).await,
        },
        Action::Memory(action) => match action {
            MemoryAction::Remember(words) => facts::remember(session, &words).await,
            MemoryAction::Introduce(sentence) => facts::introduce(session, &sentence).await,
            MemoryAction::Dose(words, at) => household::record_dose(session, &words, at).await,
            MemoryAction::KeepMessages(all) => facts::keep_messages(session, &all).await,
            MemoryAction::NoteRoutines(sentences) => facts::note_routines(session, sentences).await,
            MemoryAction::Learn(claims) => facts::learn_unasked(session, &claims).await,
            MemoryAction::AddNote(kind, text) => facts::add_note(session, kind, &text).await,
            MemoryAction::CloseNote(id) => facts::delete_note(session, id, Verb::Finished).await,
            MemoryAction::DeleteNote(id) => facts::delete_note(session, id, Verb::Deleted).await,
            MemoryAction::AskToForget(target) => forgetting::ask(session, target).await,
            MemoryAction::Forget { target, shown, delete } => {
                forgetting::forget(session, target, shown, &delete).await
            }
        },
        Action::Fact(id, action) => facts::act(session, id, action).await,
        Action::Preference(action) => on_preference(session, action).await,
        Action::Family(action) => family::act(session, action).await,
        Action::Revise(revision) => revisions::follow(session, *revision).await,
        Action::Undo(which) => undo::undo(session, which).await.map(|(outcome, _)| outcome),
        Action::Calendar(action) => subscriptions::act(session, action).await,
        Action::Narrow(change, reach) => series::narrow(session, change, reach).await,
        Action::Show(view) => views::show(session, view).await,
    }
}

async fn on_preference(session: &mut Session, action: PreferenceAction) -> Result<Outcome> {
    let asked =
        |question: Option<Confirmation>| question.map_or(Refusal::Unchanged.into(), Outcome::from);
    match action {
        PreferenceAction::Set { key, value, scope, category } => {
            preferences::set(session, key, &value, scope, category).await
        }
        PreferenceAction::Save(entry) => preferences::save(session, &entry).await,
        PreferenceAction::Switch(id, is_on) => preferences::switch(session, id, is_on).await,
        PreferenceAction::Remove(id) => preferences::remove(session, id).await,
        PreferenceAction::RemoveByKey(key, scope) => {
            match preferences::named(session, &key, scope).await? {
                Some(found) => preferences::remove(session, found.id).await,
                None => Ok(Refusal::NoSuchPreference(key).into()),
            }
        }
        PreferenceAction::LetIntoNotion => preferences::let_into_notion(session).await,
        PreferenceAction::MoveToZone(is_accepted) => zones::answer(session, is_accepted).await,
        PreferenceAction::NoticeZone => zones::offer(session).await.map(asked),
        PreferenceAction::AskAboutNotion => preferences::notion_question(session).await.map(asked),
    }
}
