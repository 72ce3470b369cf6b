//! After a change of zone, series either move to it or keep home time. One-off times keep their
//! instant, unless they were read in a zone that was only assumed.

use agenda::{
    assumed_times,
    reminders::{self, Reminder},
};
use db::Result;
use memory::{
    actions::{Object, Verb},
    one_line,
};

use super::{cards, misread::Misread};
use crate::{chat::Chat, press::Press, reply::Reply};

const MOST_LISTED: usize = 20;

/// Once for each change, and only if there is something to move.
pub(crate) async fn offer_to_move_series(chat: &mut Chat) -> Result<Option<Reply>> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    let misread = Misread::all(chat).await?;
    if misread.is_empty() {
        stop_assuming(chat).await?;
    }
    if !reminders::zone_has_changed(&mut chat.tx, &chat.audience, zone, chat.settings.zone).await? {
        return Ok(None);
    }
    let away = other_series(chat, &misread).await?;
    let (heading, keep) = match (misread.is_empty(), away.is_empty()) {
        (true, true) => return Ok(None),
        (true, false) => (t.series_are_away(zone), t.keep_home_time()),
        (false, _) => (t.set_in_assumed_zone(zone), t.leave_as_they_are()),
    };
    let buttons = [(t.move_series(), Press::MoveSeries(true)), (keep, Press::MoveSeries(false))];
    Ok(Some(listed(chat, heading, &misread, &away).row(buttons)))
}

pub(crate) async fn move_series(chat: &mut Chat, moved: bool) -> Result<Reply> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    let mut misread = Misread::all(chat).await?;
    let mut away = other_series(chat, &misread).await?;
    stop_assuming(chat).await?;
    match (moved, misread.is_empty()) {
        (false, true) => return Ok(listed(chat, t.series_kept(), &[], &away)),
        (false, false) => return Ok(Reply::new(t.left_as_they_were())),
        (true, _) => {}
    }
    for one in &mut misread {
        one.put_right(chat).await?;
    }
    for reminder in &mut away {
        reminder.move_to(zone, chat.now());
        reminders::save(&mut chat.tx, &chat.audience, reminder).await?;
        chat.did(Verb::Changed, Object::Reminder, reminder.id.0, &reminder.subject).await?;
    }
    let heading = if misread.is_empty() { t.series_moved(zone) } else { t.moved_to_zone(zone) };
    Ok(listed(chat, heading, &misread, &away))
}

/// The series on another zone's clock that are not among `misread`.
async fn other_series(chat: &mut Chat, misread: &[Misread]) -> Result<Vec<Reminder>> {
    let mut away = reminders::away_from(&mut chat.tx, &chat.audience, chat.standing.zone).await?;
    away.retain(|series| !misread.iter().any(|one| one.is(series)));
    Ok(away)
}

/// Once a zone is chosen and its offer settled, a later change is a journey.
async fn stop_assuming(chat: &mut Chat) -> Result<()> {
    if chat.standing.zone_is_chosen {
        assumed_times::clear(&mut chat.tx, &chat.audience).await?;
    }
    Ok(())
}

fn listed(chat: &Chat, heading: String, misread: &[Misread], series: &[Reminder]) -> Reply {
    let (t, total) = (chat.texts(), misread.len() + series.len());
    let misread = misread.iter().map(|one| {
        let when = one.next_at.map_or(t.hour_has_passed_here(), |at| chat.calendar().long(at));
        (one.words.clone(), when)
    });
    let series =
        series.iter().map(|one| (cards::subject(chat, one), cards::timing(chat, one).join(" ")));
    let line = |(words, when): (String, String)| format!("• {} — {when}", one_line(&words, 80));
    let lines = [heading].into_iter().chain(misread.chain(series).take(MOST_LISTED).map(line));
    Reply::lines(lines.chain(t.beyond(total, MOST_LISTED)))
}
