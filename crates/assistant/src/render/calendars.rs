//! Other calendars: files, subscriptions, and the person's own feed.

use actions::{CalendarChange, CalendarFile, Chat, Difference, FeedFault, Session, describe};
use agenda::{events::Content, subscriptions::Subscription};
use db::Result;
use memory::one_line;
use people::Whose;
use secrecy::ExposeSecret;

use super::parts::{section, seen_by};
use crate::{
    press::{OnCalendar, Press},
    questions::{Pending, ask},
    reply::{Reply, Trace},
};

const MAX_NAME_CHARS: usize = 100;

pub(super) fn list(session: &Session, all: &[Subscription], is_published: bool) -> Reply {
    let (t, me) = (session.texts(), session.audience().own());
    let line = |one: &Subscription| {
        let mark = if one.whose(session.audience()) == Whose::Family { "👪" } else { "•" };
        let state = one
            .failing_since
            .map(|since| format!(" — {}", t.failing_since(session.calendar().short(since))));
        format!("{mark} {}{}", name(one), state.unwrap_or_default())
    };
    let subscribed =
        (!all.is_empty()).then(|| t.subscribed_calendars()).into_iter().chain(all.iter().map(line));
    let has_url = session.settings().http.public_url.is_some();
    let feed = match (has_url, is_published) {
        (false, _) if session.audience().is_owner() => t.feed_needs_public_url(),
        (false, _) => t.feed_is_not_set_up(),
        (true, false) => t.feed_offer(),
        (true, true) => t.feed_is_on(),
    };
    let own = all.iter().filter(|one| one.subscriber_id == me);
    Reply::lines(subscribed.chain((!all.is_empty()).then(String::new)).chain([
        t.how_to_subscribe(),
        String::new(),
        feed,
    ]))
    .rows(own.map(|one| buttons(session, one, Some(name(one)))))
    .row(
        has_url
            .then(|| (t.my_feed_address(), Press::Feed(true)))
            .into_iter()
            .chain(is_published.then(|| (t.revoke_feed(), Press::Feed(false)))),
    )
    .row([(t.calendar_as_file(), Press::CalendarFile)])
}

fn name(one: &Subscription) -> String {
    one_line(&one.name, MAX_NAME_CHARS)
}

/// In a list, the first button bears the `name`.
fn buttons(chat: &Chat, one: &Subscription, name: Option<String>) -> [(String, Press); 2] {
    let (t, press) = (chat.texts(), |action| Press::Calendar(one.id, action));
    let moving = match one.whose(chat.audience()) {
        Whose::Own | Whose::Couple => {
            (t.share_with_family(), press(OnCalendar::Keep(Whose::Family)))
        }
        Whose::Family => (t.make_personal(), press(OnCalendar::Keep(Whose::Own))),
    };
    [(name.map_or(t.unsubscribe(), |name| format!("✕ {name}")), press(OnCalendar::Remove)), moving]
}

pub(super) fn offer(chat: &Chat, offered: &Subscription, may_share: bool) -> Reply {
    let (t, press) = (chat.texts(), |action| Press::Calendar(offered.id, action));
    let for_me =
        (if may_share { t.for_me() } else { t.subscribe() }, press(OnCalendar::Keep(Whose::Own)));
    let for_family =
        may_share.then(|| (t.for_the_family(), press(OnCalendar::Keep(Whose::Family))));
    Reply::new(t.subscribe_question(name(offered)))
        .row([for_me].into_iter().chain(for_family))
        .row([(t.cancel(), press(OnCalendar::Dismiss))])
}

pub(super) async fn change(session: &mut Session, change: CalendarChange) -> Result<Reply> {
    let t = session.texts();
    Ok(match change {
        CalendarChange::Imported { added, changed, deleted, is_shared, kept_personal } => {
            let counts = [
                (added, t.events_added(added)),
                (changed, t.events_changed(changed)),
                (deleted, t.events_deleted(deleted)),
            ];
            let lines = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, line)| line);
            let seen_by = if is_shared { seen_by(session, Whose::Family).await? } else { None };
            match Vec::from_iter(
                lines
                    .chain(seen_by)
                    .chain((kept_personal > 0).then(|| t.events_kept_personal(kept_personal))),
            ) {
                lines if lines.is_empty() => Reply::new(t.changed_since()),
                lines => Reply::lines(lines),
            }
        }
        CalendarChange::Subscribed(one) => {
            let seen_by = if one.whose(session.audience()) == Whose::Family {
                seen_by(session, Whose::Family).await?
            } else {
                None
            };
            let line = if one.read_from.is_some() {
                t.subscribed_to(name(&one))
            } else {
                t.fetching_calendar(name(&one))
            };
            Reply::lines([line].into_iter().chain(seen_by)).row(buttons(session, &one, None))
        }
        CalendarChange::Unsubscribed(one) if one.is_confirmed => {
            Reply::new(t.unsubscribed(name(&one)))
        }
        CalendarChange::Unsubscribed(_) => Reply::new(t.cancelled()),
        CalendarChange::FirstRead { calendar, events, skipped } => {
            let skipped = (skipped > 0).then(|| t.events_skipped(skipped));
            Reply::lines([t.calendar_is_read(name(&calendar), events)].into_iter().chain(skipped))
        }
        CalendarChange::Failing(one, fault) => {
            let cause = match fault {
                FeedFault::Fetch(error) => t.fetch_fault(&error),
                FeedFault::Read(error) => t.read_fault(error),
                FeedFault::Emptied => t.calendar_emptied(),
            };
            let text = if one.read_from.is_some() {
                t.calendar_is_failing(name(&one), cause)
            } else {
                t.calendar_is_unread(name(&one), cause)
            };
            Reply::new(text).row([(t.unsubscribe(), Press::Calendar(one.id, OnCalendar::Remove))])
        }
        CalendarChange::Published(token) => {
            let mut reply =
                Reply::new(t.feed_address()).row([(t.revoke_feed(), Press::Feed(false))]);
            let base = session.settings().http.public_url.as_deref().unwrap_or_default();
            reply.message.secret_link =
                Some(format!("{base}/calendar/{}.ics", token.expose_secret()));
            reply
        }
        CalendarChange::Revoked => Reply::new(t.feed_revoked()),
    })
}

pub(super) async fn preview(
    session: &mut Session,
    file: CalendarFile,
    difference: &Difference,
    may_share: bool,
) -> Result<Reply> {
    let (t, chat) = (session.texts(), session.chat());
    let Difference { added, changed, deleted, unchanged } = difference;
    let skipped = file.skipped.iter().map(|one| {
        format!("{}: {}", one_line(&one.title, MAX_NAME_CHARS), t.skip_cause(&one.cause))
    });
    let mut lines = vec![match (difference.is_empty(), unchanged) {
        (false, _) => t.calendar_file_holds(),
        (true, 0) => t.calendar_file_is_empty(CalendarFile::YEARS_AHEAD),
        (true, _) => t.already_in_the_calendar(),
    }];
    lines.extend(section(t, t.file_adds(added.len()), added.iter().map(|one| line(&chat, one))));
    lines.extend(section(
        t,
        t.file_changes(changed.len()),
        changed.iter().map(|(_, new)| line(&chat, new)),
    ));
    lines.extend(section(
        t,
        t.file_cancels(deleted.len()),
        deleted.iter().map(|one| line(&chat, one)),
    ));
    lines.extend(section(t, t.file_skips(), skipped));
    lines.extend(
        file.unknown_zones
            .iter()
            .take(3)
            .map(|zone| t.unknown_calendar_zone(one_line(zone, MAX_NAME_CHARS))),
    );
    if difference.is_empty() {
        return Ok(Reply::lines(lines));
    }
    let answers = match (added.is_empty(), may_share) {
        (true, _) => vec![t.update_events()],
        (false, true) => vec![t.add_for_me(), t.add_for_the_family()],
        (false, false) => vec![t.add_events()],
    };
    Ok(ask(session, Pending::CalendarFile(file), lines.join("\n"), answers)
        .await?
        .leaving(Trace::Heading))
}

/// Its title and its next time.
pub(super) fn line(chat: &Chat, event: &Content) -> String {
    let (when, more) = (describe::event_times(chat, event), event.timing.schedules.len());
    let more = if more > 1 { format!(" 🔁 ×{more}") } else { String::new() };
    format!(
        "{} — {}{more}",
        one_line(&event.title, MAX_NAME_CHARS),
        when.first().map_or("", String::as_str)
    )
}
