//! The one way in.

use std::pin::Pin;

use agenda::{events::EventId, items::ItemId};
use db::Result;
use memory::action_log::Verb;
use people::Whose;
use sanitize::Clean;

use crate::{
    Action, Change, Confirmation, EventAction, ItemAction, MemoryAction, News, Outcome,
    PreferenceAction, PreferenceChange, Refusal, Session, ShoppingAction, addressing, errands,
    events, facts, family, forgetting, goods, household, items, lists, news, occurrences, orders,
    passing_on, preferences, purchases, reminders,
    reversal::{self, Cause},
    revisions, scheduling, series, subscriptions, tools, typed_items, undo, views, zones,
};

/// Does it within the session's transaction, which the caller commits together with its answer.
pub async fn perform(session: &mut Session, action: Action) -> Result<Outcome> {
    let (outcome, cause) = match action {
        Action::Undo(which) => Box::pin(undo::undo(session, which)).await?,
        Action::Memory(MemoryAction::Learn(_)) => {
            (dispatch(session, action).await?, Cause::Unasked)
        }
        action => (dispatch(session, action).await?, Cause::Request),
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
        let outcome = dispatch(session, action).await?;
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
async fn finish(session: &mut Session, outcome: Outcome, cause: Cause) -> Result<Outcome> {
    let mut outcome = raise_questions(session, outcome).await?;
    let undo = reversal::record(session, cause).await?;
    if let Outcome::Done(done) = &mut outcome {
        (done.undo, done.is_undo) = (undo, cause == Cause::Undo);
    }
    Ok(outcome)
}

/// A changed preference may raise questions that are asked only once. A program has no buttons, so
/// then they go to the person's chat.
pub(crate) async fn raise_questions(session: &mut Session, outcome: Outcome) -> Result<Outcome> {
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

async fn first_of(session: &mut Session, actions: Vec<Action>) -> Result<Outcome> {
    for action in actions {
        let outcome = dispatch(session, action).await?;
        if !outcome.is_miss() {
            return Ok(outcome);
        }
    }
    Ok(Refusal::NotFound.into())
}

type Work<'a> = Pin<Box<dyn Future<Output = Result<Outcome>> + Send + 'a>>;

/// Each arm is boxed by itself. One future for them all would hold room for each on the stack.
pub(crate) fn dispatch(session: &mut Session, action: Action) -> Work<'_> {
    macro_rules! work {
        ($call:expr) => {
            Box::pin(async move { $call.await })
        };
    }
    match action {
        Action::FirstOf(actions) => work!(first_of(session, actions)),
        Action::AddReminder(reading, origin) => {
            work!(scheduling::add_reminder(session, reading, origin))
        }
        Action::AddErrand(to, origin) => {
            work!(addressing::add(session, to.whom, to.wording, origin))
        }
        Action::PassOn(to, words) => work!(passing_on::send(session, &to, words)),
        Action::Address(question, members) => {
            work!(addressing::answer(session, *question, members))
        }
        Action::AddEvent(plan) => work!(scheduling::add_event(session, plan, true)),
        Action::AddFamilyEvent(plan) => {
            work!(scheduling::add_event_for(session, plan, Whose::Family))
        }
        Action::AddItem(kind, patch) => work!(typed_items::add(session, kind, patch)),
        Action::AddChore(words, doers) => work!(typed_items::add_chore(session, words, &doers)),
        Action::Relate(kin, member) => work!(addressing::relate(session, kin, member)),
        Action::List(target, order) => work!(lists::act(session, target, order)),
        Action::KeepListIn(id, whose) => work!(lists::keep_in(session, Some(id), whose)),
        Action::Schedule(goal, reading) => work!(scheduling::schedule(session, &goal, reading)),
        Action::Reschedule(goal, edit) => work!(orders::retime(session, &goal, None, edit)),
        Action::SwapDate(goal, date) => work!(scheduling::swap_date(session, &goal, date)),
        Action::AskTime(goal) => work!(scheduling::ask_time(session, goal)),
        Action::Order(target, order) => work!(orders::obey(session, target, order)),
        Action::OrderEach(orders) => work!(orders::obey_each(session, orders)),
        Action::Apply(plan) => work!(tools::apply(session, *plan)),
        Action::Reminder(id, action) => work!(reminders::act(session, id, action)),
        Action::Occurrence(id, action) => work!(occurrences::act(session, id, action)),
        Action::CallOffErrand(id) => work!(errands::call_off(session, id)),
        Action::Item(id, action) => work!(on_item(session, id, action)),
        Action::Event(id, action) => work!(on_event(session, id, action)),
        Action::Shopping(action) => work!(on_shopping(session, action)),
        Action::Memory(action) => work!(on_memory(session, action)),
        Action::Fact(id, action) => work!(facts::act(session, id, action)),
        Action::Preference(action) => work!(on_preference(session, action)),
        Action::Family(action) => work!(family::act(session, action)),
        Action::Revise(revision) => work!(revisions::follow(session, *revision)),
        Action::Undo(which) => Box::pin(async move { Ok(undo::undo(session, which).await?.0) }),
        Action::Calendar(action) => work!(subscriptions::act(session, action)),
        Action::Narrow(change, reach) => work!(series::narrow(session, change, reach)),
        Action::Show(view) => work!(views::show(session, view)),
    }
}

async fn on_item(session: &mut Session, id: ItemId, action: ItemAction) -> Result<Outcome> {
    match action {
        ItemAction::Patch(patch) => typed_items::patch(session, id, *patch).await,
        ItemAction::Stage(stage) => items::change(session, id, |fields| fields.stage = stage).await,
        ItemAction::Priority(priority) => {
            items::change(session, id, |fields| fields.priority = priority).await
        }
        ItemAction::Secret(secret) => {
            items::change(session, id, |fields| fields.secret = secret).await
        }
        ItemAction::Delete => items::delete(session, id).await,
    }
}

async fn on_event(session: &mut Session, id: EventId, action: EventAction) -> Result<Outcome> {
    match action {
        EventAction::MoveTo(at) => scheduling::move_event_to(session, id, at).await,
        EventAction::Confirm => events::confirm(session, id).await,
        EventAction::KeepIn(whose) => events::keep_in(session, id, whose).await,
        EventAction::Delete => events::delete(session, id).await,
    }
}

async fn on_shopping(session: &mut Session, action: ShoppingAction) -> Result<Outcome> {
    match action {
        ShoppingAction::Buy { names, dated } => {
            purchases::buy(session, &names, dated.map(|words| *words)).await
        }
        ShoppingAction::Share(task, names) => purchases::share(session, task, &names).await,
        ShoppingAction::Remove(ids) => goods::remove_by_id(session, &ids).await,
        ShoppingAction::Tick(id, is_bought) => goods::tick(session, &[id], is_bought).await,
    }
}

async fn on_memory(session: &mut Session, action: MemoryAction) -> Result<Outcome> {
    match action {
        MemoryAction::Remember(words) => facts::remember(session, &words).await,
        MemoryAction::NewValue(subject, value) => {
            facts::replace_value(session, &subject, &value).await
        }
        MemoryAction::Restate(subject, words) => facts::restate(session, &subject, words).await,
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
