//! What follows from how a time was put: a button for the other reading of "03/02", and a note
//! that an hour was read in an assumed zone.

use agenda::assumed_times;
use db::Result;
use when::{AmbiguousDate, Correction, Phrasing};

use super::{
    Goal,
    retime::{self, Times},
    show_goal,
};
use crate::{
    chat::Chat,
    questions::{self, Pending},
    reply::{Reply, Topic},
};

/// Completes the `confirmation` of something whose time was just read from words.
pub(crate) async fn with_phrasing(
    chat: &mut Chat,
    confirmation: Reply,
    phrasing: Phrasing,
) -> Result<Reply> {
    let is_assumed = !chat.standing.zone_is_chosen && !phrasing.counts_from_now;
    // Another program has no buttons.
    let date = phrasing.ambiguous_date.filter(|_| !chat.audience.is_dialog());
    let goal = match Topic::first_of(&confirmation.message.about) {
        _ if !is_assumed && date.is_none() => return Ok(confirmation),
        Some(Topic::Reminder(id)) => Goal::Move(id),
        Some(Topic::Errand(id)) => Goal::MoveErrand(id),
        Some(Topic::Event(id)) => Goal::MoveEvent(id),
        Some(Topic::Item(id)) => Goal::ItemDue(id),
        _ => return Ok(confirmation),
    };
    let Some(times) = retime::times(chat, &goal).await? else { return Ok(confirmation) };
    if let (true, Times::Exact(schedules, moment)) = (is_assumed, &times) {
        assumed_times::note(&mut chat.tx, &chat.audience, schedules, moment.zone).await?;
    }
    // A model may have taken either order.
    let mut ways = date.into_iter().flat_map(|date| [date, date.reversed()]);
    let Some(date) = ways.find(|date| swapped(&times, *date).is_some()) else {
        return Ok(confirmation);
    };
    let label = chat.texts().other_date(chat.calendar().day_and_month(date.other));
    let swap = questions::offer(chat, Pending::OtherDate(goal, date)).await?;
    Ok(confirmation.row([(label, swap)]))
}

/// Moves it to the other date, keeping whatever else was corrected since.
pub(crate) async fn swap_date(chat: &mut Chat, goal: &Goal, date: AmbiguousDate) -> Result<Reply> {
    let phrasing = Phrasing { ambiguous_date: Some(date), ..Phrasing::default() };
    if let Some(swap) = retime::times(chat, goal).await?.and_then(|times| swapped(&times, date))
        && let Some(reply) = retime::apply(chat, goal, swap, phrasing).await?
    {
        return Ok(reply);
    }
    show_goal(chat, goal).await
}

fn swapped(times: &Times, date: AmbiguousDate) -> Option<Correction> {
    match times {
        Times::Exact(schedules, moment) => date.swap(schedules, *moment).map(Correction::Move),
        Times::Day(day) => (*day == date.taken).then_some(Correction::Day(date.other)),
    }
}
