//! After a change of zone, series either move to it or keep home time. One-off reminders keep their instant.

use agenda::reminders::{self, Reminder};
use db::Result;
use memory::one_line;

use super::cards;
use crate::{chat::Chat, press::Press, reply::Reply};
use memory::actions::{Object, Verb};

const MOST_LISTED: usize = 20;

/// Once for each change, and only if there is a series to move.
pub(crate) async fn offer_to_move_series(chat: &mut Chat) -> Result<Option<Reply>> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    if !reminders::zone_has_changed(&mut chat.tx, &chat.audience, zone, chat.settings.zone).await? {
        return Ok(None);
    }
    let away = reminders::away_from(&mut chat.tx, &chat.audience, zone).await?;
    let buttons = [
        (t.move_series(), Press::MoveSeries(true)),
        (t.keep_home_time(), Press::MoveSeries(false)),
    ];
    Ok((!away.is_empty()).then(|| listed(chat, t.series_are_away(zone), &away).row(buttons)))
}

pub(crate) async fn move_series(chat: &mut Chat, moved: bool) -> Result<Reply> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    let mut away = reminders::away_from(&mut chat.tx, &chat.audience, zone).await?;
    if !moved {
        return Ok(listed(chat, t.series_kept(), &away));
    }
    for reminder in &mut away {
        reminder.move_to(zone, chat.now());
        reminders::save(&mut chat.tx, &chat.audience, reminder).await?;
        chat.did(Verb::Changed, Object::Reminder, reminder.id.0, &reminder.subject).await?;
    }
    Ok(listed(chat, t.series_moved(zone), &away))
}

fn listed(chat: &Chat, heading: String, series: &[Reminder]) -> Reply {
    let line = |one| {
        format!(
            "• {} — {}",
            one_line(&cards::subject(chat, one), 80),
            cards::timing(chat, one).join(" ")
        )
    };
    let lines = [heading].into_iter().chain(series.iter().take(MOST_LISTED).map(line));
    Reply::lines(lines.chain(chat.texts().beyond(series.len(), MOST_LISTED)))
}
