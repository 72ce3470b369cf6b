//! `/start`, and the two things that it asks for: the time zone and quiet hours.

use actions::{Action, PreferenceAction, Session, View, perform};
use db::Result;
use memory::preferences::{Known, Scope};
use sanitize::Clean;
use when::Zone;

use super::act;
use crate::{
    questions::{self, Pending},
    render,
    reply::Reply,
};

pub(super) const USUAL_QUIET_HOURS: [&str; 2] = ["22:00-08:00", "23:00-07:00"];

pub(super) fn set(known: Known, value: &str) -> Action {
    let (key, value) = (known.into(), Clean::new(value));
    Action::Preference(PreferenceAction::Set {
        key,
        value,
        scope: Some(Scope::Global),
        category: None,
    })
}

pub(super) fn set_zone(zone: Zone) -> Action {
    set(Known::Timezone, &zone.to_string())
}

/// `code` is what is left of a link that opened nothing.
pub(super) async fn start(session: &mut Session, code: &str) -> Result<Reply> {
    let request = perform(session, Action::Show(View::JoinRequest)).await?;
    if !request.is_miss() {
        return render::outcome(session, request).await;
    }
    if code.contains(sanitize::MASK) {
        return Ok(Reply::new(session.texts().link_is_spent()));
    }
    let welcome = Reply::new(session.texts().welcome());
    Ok(match session.prefs().zone_is_chosen {
        false => welcome.then(ask_zone(session, true).await?),
        true => welcome.then_maybe(ask_quiet_hours(session).await?),
    })
}

/// The group takes the zone of whoever brings the bot in.
pub(super) async fn greet_group(session: &mut Session) -> Result<Reply> {
    let mut saved = None;
    if let Some(speaker) = session.audience().speaker().filter(|_| !session.prefs().zone_is_chosen)
        && let Some(zone) = session.chat_of(&speaker).await?.chosen_zone()
    {
        saved = Some(act(session, set_zone(zone)).await?);
    }
    Ok(Reply::new(session.texts().hello_group(session.prefs().zone))
        .then_maybe(saved.filter(Reply::has_buttons)))
}

pub(super) async fn ask_zone(session: &mut Session, then_quiet_hours: bool) -> Result<Reply> {
    let (t, zone) = (session.texts(), session.prefs().zone);
    let text = t.ask_zone(zone, session.calendar().time(session.now()));
    questions::ask(session, Pending::Zone { then_quiet_hours }, text, vec![t.use_zone(zone)]).await
}

/// `None` is a skipped question.
pub(super) async fn take_zone(
    session: &mut Session,
    zone: Option<Zone>,
    then_quiet_hours: bool,
) -> Result<Reply> {
    let reply = match zone {
        Some(zone) => act(session, set_zone(zone)).await?,
        None => Reply::new(session.texts().zone_skipped(session.prefs().zone)),
    };
    // An offer to move series has buttons of its own, and /start will ask again.
    if !then_quiet_hours || reply.has_buttons() {
        return Ok(reply);
    }
    Ok(reply.then_maybe(ask_quiet_hours(session).await?))
}

async fn ask_quiet_hours(session: &mut Session) -> Result<Option<Reply>> {
    if session.prefs().quiet_hours.is_some() {
        return Ok(None);
    }
    let answers = USUAL_QUIET_HOURS.map(str::to_owned).to_vec();
    questions::ask(session, Pending::QuietHours, session.texts().ask_quiet_hours(), answers)
        .await
        .map(Some)
}

pub(super) async fn take_quiet_hours(session: &mut Session, hours: Option<&str>) -> Result<Reply> {
    let saved = match hours {
        Some(hours) => act(session, set(Known::QuietHours, hours)).await?,
        None => Reply::default(),
    };
    Ok(saved.then(Reply::new(session.texts().all_set())))
}
