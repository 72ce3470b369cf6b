//! A task that repeats, or is done in turns, comes round again when it is done.

use agenda::items::{
    self, Fields, Item, ItemId, Repeat, Stage, chores::Parts, completions, mirror::Stored,
};
use chrono::TimeDelta;
use db::Result;
use memory::action_log::{Object, Verb};
use when::{Days, Moment};

use crate::{
    Change, ChoreNews, ItemChange, Outcome, Refusal, Session, Shown,
    copies::{self, spread},
    reversal::Reversal,
};

/// Within this time, a second "done" for turns with no days tells of the same deed.
const SAME_DEED: TimeDelta = TimeDelta::minutes(30);

/// A repeating task that is `done` stays open, for its next time and the next in turn. `None` if it has no next time.
pub(crate) async fn come_round(
    session: &mut Session,
    old: &Item,
    done: &Item,
) -> Result<Option<Outcome>> {
    let (now, zone) = (session.now(), session.prefs.zone);
    let parts = old.shared().map(|chore| chore.parts.clone());
    let due = match &old.repeat {
        Some(repeat) => repeat.next(old.fields.due, Moment { now, zone }).map(Some),
        // Turns with no days just go round.
        None => parts.as_ref().filter(|parts| !parts.turns.is_empty()).map(|_| None),
    };
    let Some(due) = due else { return Ok(None) };
    if let Some(last) =
        completions::latest(&mut session.tx, &session.chat.audience, old.id, 1).await?.pop()
    {
        // A double tap, or a second member's word, must not settle the next time too.
        let is_again = match (&old.repeat, old.fields.due) {
            (Some(Repeat::On(_)), Some(due)) => {
                let due = due.instant().unwrap_or(Days::one(due.date(zone)).span(zone).start);
                now - last.done_at < due - now
            }
            (Some(_), _) => zone.local(last.done_at).date() == session.today(),
            (None, _) => now - last.done_at < SAME_DEED,
        };
        if is_again {
            return Ok(Some(Shown::Completions(old.clone(), vec![last]).into()));
        }
    }
    let new =
        Item { fields: Fields { stage: Stage::Open, due, ..done.fields.clone() }, ..old.clone() };
    items::update(&mut session.tx, &session.chat.audience, &new).await?;
    copies::note_completion(session, &new, true).await?;
    let new =
        spread(session, old, new, parts.as_ref().map(Parts::passed_on).as_ref(), ChoreNews::Done)
            .await?;
    session.log(Verb::Finished, Object::Item, new.id.0, &new.fields.title).await?;
    session.on_undo(Reversal::CameRound(
        new.id,
        Box::new([old.fields.clone(), new.fields.clone()]),
        parts.map(Box::new),
    ));
    Ok(Some(Change::Item(new, ItemChange::CameRound).into()))
}

/// Takes back [`come_round`], unless the task has moved on again.
pub(crate) async fn turn_back(
    session: &mut Session,
    id: ItemId,
    [before, after]: [Fields; 2],
    parts: Option<&Parts>,
) -> Result<Outcome> {
    let Some(old) = items::get(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(Refusal::ItemGone.into());
    };
    if old.fields.due != after.due
        || old.shared().map(|chore| chore.parts.clone()) != parts.map(Parts::passed_on)
    {
        return Ok(Refusal::ChangedSince.into());
    }
    let new = Item {
        fields: Fields { due: before.due, stage: before.stage, ..old.fields.clone() },
        ..old.clone()
    };
    items::update(&mut session.tx, &session.chat.audience, &new).await?;
    copies::note_completion(session, &new, false).await?;
    let new = spread(session, &old, new, parts, ChoreNews::Changed).await?;
    session.log(Verb::Changed, Object::Item, id.0, &new.fields.title).await?;
    session.on_undo(Reversal::NotDone(id));
    Ok(Change::Item(new, ItemChange::Changed { old: Box::new(old) }).into())
}

pub(crate) async fn set_repeat(
    session: &mut Session,
    id: ItemId,
    repeat: Option<Repeat>,
) -> Result<Outcome> {
    let Some(old) = items::get(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(Refusal::ItemGone.into());
    };
    items::set_repeat(&mut session.tx, &session.chat.audience, id, repeat.as_ref()).await?;
    let new =
        spread(session, &old, Item { repeat, ..old.clone() }, None, ChoreNews::Changed).await?;
    session.on_undo(Reversal::ChangedRepeat(id, old.repeat.clone()));
    Ok(Change::Item(new, ItemChange::Changed { old: Box::new(old) }).into())
}

/// Does what would have followed if the chat's copy had been edited here, and not in Notion.
pub async fn follow_edit(session: &mut Session, id: ItemId, was_finished: bool) -> Result<()> {
    let Some(Stored { item, removed }) =
        items::mirror::get_any(&mut session.tx, &session.chat.audience, id).await?
    else {
        return Ok(());
    };
    // What the others still see.
    let old = match item.shared() {
        Some(chore) => copies::anothers(session, chore.id).await?.unwrap_or_else(|| item.clone()),
        None => item.clone(),
    };
    let is_done = item.fields.stage == Stage::Done && !was_finished;
    let open =
        Item { fields: Fields { stage: Stage::Open, ..item.fields.clone() }, ..item.clone() };
    match item.shared() {
        Some(chore) if removed => {
            copies::remove(session, chore.id).await?;
            copies::tell(session, Some(&old).filter(|_| !was_finished), None, ChoreNews::Withdrawn)
                .await
        }
        _ if removed => Ok(()),
        _ if is_done && let Some(outcome) = come_round(session, &open, &item).await? => {
            match outcome.change() {
                Some(_) => Ok(()),
                None => items::update(&mut session.tx, &session.chat.audience, &open).await,
            }
        }
        _ => {
            if is_done {
                copies::note_completion(session, &item, true).await?;
            }
            spread(
                session,
                &old,
                item,
                None,
                if is_done { ChoreNews::Done } else { ChoreNews::Changed },
            )
            .await
            .map(drop)
        }
    }
}
