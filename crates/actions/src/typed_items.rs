//! Items from words, whose time words may have given a due date, left a doubt, or stood alone.

use agenda::items::{Fields, ItemId, Kind};
use db::Result;
use intent::Unused;
use when::{Phrasing, Undated};

use crate::{
    Change, Choice, Goal, ItemChange, ItemPatch, Outcome, Refusal, Session, TimeQuestion, items,
    scheduling,
};

pub(crate) async fn add(session: &mut Session, kind: Kind, patch: ItemPatch) -> Result<Outcome> {
    let mut fields = Fields::default();
    patch.apply(&mut fields, session.moment());
    if fields.title.is_empty() {
        return Ok(Choice::Title(kind).into());
    }
    let dated = fields.due.and(Some(patch.words.phrasing));
    let added = items::add(session, kind, fields, ItemChange::Added).await?;
    follow_time_words(session, added, dated, patch.words.unused).await
}

pub(crate) async fn patch(session: &mut Session, id: ItemId, patch: ItemPatch) -> Result<Outcome> {
    let (moment, mut dated) = (session.moment(), None);
    let edit = |fields: &mut Fields| {
        let old = fields.due;
        patch.apply(fields, moment);
        dated = fields.due.filter(|new| Some(*new) != old).and(Some(patch.words.phrasing));
    };
    let changed = items::change(session, id, edit).await?;
    follow_time_words(session, changed, dated, patch.words.unused).await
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
