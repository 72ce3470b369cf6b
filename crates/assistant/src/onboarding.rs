//! `/start`, and the two things that it asks for: the time zone and quiet hours.

use chrono::{DateTime, Utc};
use db::Result;
use memory::preferences::Known;
use when::{UnknownZone, Zone};

use crate::{
    chat::Chat,
    command::after,
    family, preferences,
    questions::{self, Pending},
    reply::Reply,
};

pub(crate) const USUAL_QUIET_HOURS: [&str; 2] = ["22:00-08:00", "23:00-07:00"];

/// `code` is what is left of a link that opened nothing.
pub(crate) async fn start(chat: &mut Chat, code: &str) -> Result<Reply> {
    if let Some(request) = family::waiting_request(chat).await? {
        return Ok(request);
    }
    if code.contains(sanitize::MASK) {
        return Ok(Reply::new(chat.texts().link_is_spent()));
    }
    let welcome = Reply::new(chat.texts().welcome());
    Ok(match (chat.standing.zone_is_chosen, chat.standing.quiet_hours) {
        (false, _) => welcome.then(ask_zone(chat, true).await?),
        (true, _) => welcome.then_maybe(ask_quiet_hours(chat).await?),
    })
}

pub(crate) async fn set_zone_typed(chat: &mut Chat, text: &str) -> Result<Reply> {
    if text.is_empty() {
        return ask_zone(chat, false).await;
    }
    match read_zone(text, chat.sent_at) {
        Ok(zone) => take_zone(chat, Some(zone), false).await,
        Err(unknown) => Ok(Reply::new(chat.texts().zone_unknown(&unknown))),
    }
}

pub(crate) fn read_zone(text: &str, now: DateTime<Utc>) -> std::result::Result<Zone, UnknownZone> {
    Zone::from_local_time(text, now)
        .map_or_else(|| text.parse(), Ok)
        .or_else(|unknown| in_city(text).ok_or(unknown))
}

/// "I'm in Berlin", «мы в Берлине».
fn in_city(text: &str) -> Option<Zone> {
    const WHO: &str =
        "i'm|i’m|im|i am|i live|we're|we’re|we are|we live|я живу|мы живем|живу|живем|я|мы";
    let city = after(after(text, WHO).unwrap_or(text), "in|во|в")?.trim_end_matches(['.', '!']);
    let nominatives = city
        .strip_suffix(['е', 'и'])
        .into_iter()
        .flat_map(|stem| ["", "а", "ь", "я"].map(|ending| format!("{stem}{ending}")));
    // "In 5" is no offset.
    [city.to_owned()]
        .into_iter()
        .chain(nominatives)
        .filter(|name| name.starts_with(char::is_alphabetic))
        .find_map(|name| name.parse().ok())
}

async fn ask_zone(chat: &mut Chat, then_quiet_hours: bool) -> Result<Reply> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    let text = t.ask_zone(zone, chat.calendar().time(chat.now()));
    questions::ask(chat, Pending::Zone { then_quiet_hours }, text, vec![t.use_zone(zone)]).await
}

/// `None` is a skipped question.
pub(crate) async fn take_zone(
    chat: &mut Chat,
    zone: Option<Zone>,
    then_quiet_hours: bool,
) -> Result<Reply> {
    let reply = match zone {
        Some(zone) => preferences::set_known(chat, Known::Timezone, &zone.to_string()).await?,
        None => Reply::new(chat.texts().zone_skipped(chat.standing.zone)),
    };
    // An offer to move series has buttons of its own, and /start will ask again.
    if !then_quiet_hours || reply.has_buttons() {
        return Ok(reply);
    }
    Ok(reply.then_maybe(ask_quiet_hours(chat).await?))
}

async fn ask_quiet_hours(chat: &mut Chat) -> Result<Option<Reply>> {
    if chat.standing.quiet_hours.is_some() {
        return Ok(None);
    }
    let answers = USUAL_QUIET_HOURS.map(str::to_owned).to_vec();
    questions::ask(chat, Pending::QuietHours, chat.texts().ask_quiet_hours(), answers)
        .await
        .map(Some)
}

pub(crate) async fn take_quiet_hours(chat: &mut Chat, hours: Option<&str>) -> Result<Reply> {
    let saved = match hours {
        Some(hours) => preferences::set_known(chat, Known::QuietHours, hours).await?,
        None => Reply::default(),
    };
    Ok(saved.then(Reply::new(chat.texts().all_set())))
}
