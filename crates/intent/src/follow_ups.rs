//! Second thoughts about what was last spoken of: a correction, "done", "later" or "stop".

use chrono::{DateTime, TimeDelta, Utc};
use when::{Edit, Moment, Reading};
use words::Words;

use crate::{Intent, It, Order, Scene, Which, cutting::trim, lexicon::*};

/// Longer ago than this, "remind me in an hour" is no longer about the reminder that came last.
pub(crate) const JUST_NOW: TimeDelta = TimeDelta::minutes(15);
const LATER_MINUTES: u16 = 60;
const SNOOZE_MINUTES: u16 = 10;

/// Whether the text is a correction or a cancellation. A snooze is neither.
pub fn is_second_thought(text: &str) -> bool {
    SNOOZE.after(text).is_none() && when::is_correction(text)
}

/// "At 11am" right after a confirmation.
pub(crate) fn bare_time(text: &str, scene: &Scene) -> Option<Intent> {
    let is_time = scene.is_just_confirmed
        && !scene.has_attachment
        && matches!(scene.it?, It::Reminder { .. } | It::Event | It::Errand)
        && when::time_of_day(text).is_some()
        && when::read_time(text, scene.moment).is_some();
    let edit = is_time.then(|| Edit::of_time(text, scene.moment))??;
    Some(Intent::Change(Which::It, Order::Move(edit)))
}

pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Intent> {
    let moment = scene.moment;
    let orders = match scene.it.filter(|_| !scene.has_attachment) {
        None => Vec::new(),
        Some(It::Item) if matches!(order(text), Some(Order::Done)) => vec![Order::Done],
        Some(It::Item | It::Event | It::Errand) => Vec::from_iter(correction(text, moment)),
        Some(It::Reminder { subject }) => about_reminder(text, subject, moment),
        Some(It::Occurrence { is_of_item, came_at, snoozed_until }) => {
            let snooze = || snooze_time(text, came_at, snoozed_until, scene).map(Order::Snooze);
            Vec::from_iter(match order(text) {
                _ if is_of_item && is_second_thought(text) => correction(text, moment),
                Some(order @ (Order::Done | Order::Skip | Order::Stop | Order::StopNagging)) => {
                    Some(order)
                }
                Some(order) if !is_of_item => Some(order),
                // To cancel a reminder that has come ends this occurrence, and not its series.
                _ if when::is_cancellation(text) => {
                    Some(if is_of_item { Order::Done } else { Order::Skip })
                }
                _ => snooze().or_else(|| correction(text, moment)),
            })
        }
    };
    orders.into_iter().map(|order| Intent::Change(Which::It, order)).collect()
}

/// A whole message that names no time.
fn order(text: &str) -> Option<Order> {
    let text = OKAY.skip(text);
    let text = THANKS.before(text.trim_end_matches(['.', '!'])).unwrap_or(text);
    let words = Words::of(PLEASE.skip(text));
    let orders = [
        (DONE, Order::Done),
        (SKIP_IT, Order::Skip),
        (SKIP_NEXT, Order::SkipNext),
        (PAUSE_IT, Order::Pause),
        (RESUME_IT, Order::Resume),
        (STOP_IT, Order::Stop),
        (STOP_NAGGING, Order::StopNagging),
        (NAG_ME, Order::Nag(None)),
    ];
    let listed = orders.into_iter().find(|(phrases, _)| words.are(*phrases));
    listed
        .map(|(_, order)| order)
        .or_else(|| when::nag_pace(text).map(|pace| Order::Nag(Some(pace))))
}

fn correction(text: &str, moment: Moment) -> Option<Order> {
    match when::is_cancellation(text) {
        true => Some(Order::Delete),
        false => other_half(text).or_else(|| Edit::of_correction(text, moment)).map(Order::Move),
    }
}

/// "I meant pm, not am".
fn other_half(text: &str) -> Option<Edit> {
    let words = trim(SECOND_THOUGHT, MEANT.skip(SECOND_THOUGHT.skip(text)));
    let (_, half) = [(PM_NOT_AM, Edit::to_pm()), (AM_NOT_PM, Edit::to_am())]
        .into_iter()
        .find(|(cues, _)| cues.is(words))?;
    Some(half)
}

fn about_reminder(text: &str, subject: &str, moment: Moment) -> Vec<Order> {
    match order(text) {
        Some(Order::Done) => return Vec::new(),
        Some(order) => return vec![order],
        None => {}
    }
    // "No, remind me at 10 to call Bob" says the subject again.
    let (lower, subject) = (text.to_lowercase(), subject.to_lowercase());
    let reading = when::read(SECOND_THOUGHT.skip(text), moment);
    let said = reading.subject().to_lowercase();
    let repeats_subject = || !said.is_empty() && !subject.is_empty() && !when::is_correction(text);
    let corrected = match lower.split_once(&subject).filter(|_| repeats_subject()) {
        Some((head, tail)) => {
            let head = BEFORE_A_SUBJECT.before(head.trim_end()).unwrap_or(head);
            Edit::of_correction(&[head, tail].join(" "), moment).map(Order::Move)
        }
        None => correction(text, moment),
    };
    // A whole request again, with a time that may need a question.
    let is_restated = SECOND_THOUGHT.after(text).is_some()
        && (said.is_empty() || said == subject)
        && reading != Reading::NotARequest;
    corrected.into_iter().chain(is_restated.then_some(Order::Restate(reading))).collect()
}

fn snooze_time(
    text: &str,
    came_at: DateTime<Utc>,
    snoozed_until: Option<DateTime<Utc>>,
    scene: &Scene,
) -> Option<Reading> {
    let (moment, snoozed) = (scene.moment, SNOOZE.after(text));
    if LATER.is(text) {
        return Some(when::after_minutes(LATER_MINUTES, moment));
    }
    if snoozed.is_none() && !scene.is_reply && moment.now - came_at > JUST_NOW {
        return None;
    }
    let time = snoozed.unwrap_or_else(|| GIVE_ME.skip(text));
    let (more, length): (Vec<_>, Vec<_>) = time.split_whitespace().partition(|word| MORE.is(word));
    // "Another 10 minutes" adds to a snooze that is still running.
    let running = snoozed_until.filter(|_| !more.is_empty());
    let from = Moment { now: running.unwrap_or(moment.now).max(moment.now), ..moment };
    let length = length.join(" ");
    let reading = match (snoozed, length.parse()) {
        (Some(_), _) if length.is_empty() => Some(when::after_minutes(SNOOZE_MINUTES, from)),
        (Some(_), Ok(_)) if Words::of(text).contain(UNTIL) => when::read_hour(&length, from),
        (Some(_), Ok(minutes)) => Some(when::after_minutes(minutes, from)),
        _ => when::read_time(&length, from),
    };
    let again = || {
        let again = when::read(text, moment);
        (again != Reading::NotARequest && again.subject().is_empty()).then_some(again)
    };
    reading.or_else(again).filter(|reading| reading.kind() != "recurring")
}
