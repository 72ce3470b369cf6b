//! Items from words, whose time words may have given a due date, left a doubt, or stood alone.

use agenda::items::{Fields, ItemId, Kind, Repeat};
use db::Result;
use intent::{Doers, ItemWords, Unused};
use when::{Phrasing, Undated};

use crate::{
    Change, Choice, Goal, ItemChange, ItemPatch, Outcome, Refusal, Session, TimeQuestion, chores,
    items, reversal::Reversal, rounds, scheduling, sharing,
};

pub(crate) async fn add(session: &mut Session, kind: Kind, patch: ItemPatch) -> Result<Outcome> {
    match kind == Kind::Task && sharing::is_for_couple(session) {
        true => add_chore(session, patch.words, &Doers::Family).await,
        false => add_own(session, kind, patch).await,
    }
}

/// With nobody to share it with, or a doubt as to whom, it is the speaker's own.
pub(crate) async fn add_chore(
    session: &mut Session,
    words: ItemWords,
    doers: &Doers,
) -> Result<Outcome> {
    if let Some(added) = chores::add(session, &words, doers).await? {
        let dated = words.due.and(Some(words.phrasing));
        return match session.audience.is_group() {
            true => Ok(added),
            false => follow_time_words(session, added, dated, words.unused).await,
        };
    }
    let added = add_own(session, Kind::Task, words.into()).await?;
    let Some(Change::Item(task, _)) = added.change().filter(|_| !session.audience.is_group())
    else {
        return Ok(added);
    };
    let question = chores::ask_whose(session, task.id, doers).await?;
    Ok(added.then(question))
}

async fn add_own(session: &mut Session, kind: Kind, patch: ItemPatch) -> Result<Outcome> {
    let mut fields = Fields::default();
    patch.apply(&mut fields, session.moment());
    if fields.title.is_empty() {
        return Ok(Choice::Title(kind).into());
    }
    let dated = fields.due.and(Some(patch.words.phrasing));
    let added = items::add(session, kind, fields, ItemChange::Added).await?;
    let added = with_repeat(session, added, patch.words.repeat).await?;
    follow_time_words(session, added, dated, patch.words.unused).await
}

pub(crate) async fn patch(session: &mut Session, id: ItemId, patch: ItemPatch) -> Result<Outcome> {
    // A model has read personal memory, so a shared task takes only the person's own words.
    if let Some(title) = &patch.words.title
        && items::get(session, id).await?.is_some_and(|task| task.shared().is_some())
        && !sharing::is_own(session, title)
    {
        return Ok(Refusal::NotForTheFamily.into());
    }
    let (moment, mut dated) = (session.moment(), None);
    let edit = |fields: &mut Fields| {
        let old = fields.due;
        patch.apply(fields, moment);
        dated = fields.due.filter(|new| Some(*new) != old).and(Some(patch.words.phrasing));
    };
    let mut changed = items::change(session, id, edit).await?;
    if patch.words.repeat.is_some() || patch.clears_due {
        changed = with_repeat(session, changed, patch.words.repeat).await?;
    }
    follow_time_words(session, changed, dated, patch.words.unused).await
}

/// Gives the task that the `outcome` is about this repetition, or none.
async fn with_repeat(
    session: &mut Session,
    mut outcome: Outcome,
    repeat: Option<Repeat>,
) -> Result<Outcome> {
    if let Outcome::Done(done) = &mut outcome
        && let Change::Item(item, _) = &mut done.change
        && item.kind == Kind::Task
        && item.repeat != repeat
    {
        rounds::set_repeat(session, item.id, repeat.clone()).await?;
        // Deleting a new task takes all of it back.
        if matches!(session.reversals[..], [.., Reversal::AddedItem(_), _]) {
            session.reversals.pop();
        }
        item.repeat = repeat;
    }
    Ok(outcome)
}

/// `dated` is how a new due date was put, and `unused` the time words that gave none.
async fn follow_time_words(
    session: &mut Session,
    mut outcome: Outcome,
    dated: Option<Phrasing>,
    unused: Option<Unused>,
) -> Result<Outcome> {
    let Some(Change::Item(item, _)) = outcome.change() else { return Ok(outcome) };
    let (goal, has_dates) = (Goal::ItemDue(item.id), matches!(item.kind, Kind::Task | Kind::Post));
    if let Some(phrasing) = dated {
        outcome = scheduling::note_phrasing(session, outcome, phrasing).await?;
    }
    let remark = match unused {
        None | Some(Unused::Undated(Undated::NoDate)) => return Ok(outcome),
        Some(Unused::Undated(why) | Unused::Alone(_, why @ Undated::Repeats)) => {
            Refusal::Undated(why).into()
        }
        Some(Unused::Doubtful(question)) => TimeQuestion::Doubt(goal, *question).into(),
        Some(Unused::Alone(..)) if !has_dates => Refusal::TimeIsNoTitle.into(),
        Some(Unused::Alone(edit, _)) => {
            let moved = match edit {
                Some(edit) => scheduling::reschedule(session, &goal, &edit).await?,
                None => Refusal::NotFound.into(),
            };
            return if moved.is_miss() {
                scheduling::ask_time(session, goal).await
            } else {
                Ok(moved)
            };
        }
    };
    Ok(outcome.then([remark]))
}
