//! Second thoughts: a correction, "done", "later" or "stop". None of them makes a second reminder.

use agenda::{
    occurrences::{self, Occurrence, Of},
    reminders::{self, Reminder},
};
use chrono::TimeDelta;
use db::Result;
use memory::Words;
use when::{Correction, Moment, Phrasing, Reading};

use super::{
    Change, Goal, act, change, delivery, errands, on_occurrence, pursue, retime, topics::Spoken,
};
use crate::{
    chat::Chat,
    command::after,
    events,
    input::Input,
    items,
    press::{OnEvent, OnItem, OnOccurrence, OnReminder},
    reply::{Reply, Topic},
};

const SNOOZE: &str = "snooze it for|snooze it until|snooze for|snooze until|snooze till|snooze it|snooze|\
    отложи на|отложи до|отложить на|отложи|отложить";
/// A snooze for an hour.
const LATER: &str = "later|not now|not yet|maybe later|a bit later|позже|попозже|потом|не сейчас|давай позже|давай попозже|давай потом";
const MORE: &str = "more|another|еще";
const SECOND_THOUGHT: &str = "no|nope|actually|sorry|oops|wait|нет|ой|лучше|точнее|вернее|стоп";
/// Longer ago than this, "remind me in an hour" is no longer about the reminder that came last.
const JUST_NOW: TimeDelta = TimeDelta::minutes(15);

/// A whole message that names no time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Done,
    Skip,
    SkipNext,
    Pause,
    Resume,
    Stop,
    Nag,
    NagAt(when::NagPace),
}

const ORDERS: [(&str, Order); 7] = [
    (
        "done|did it|i did it|all done|its done|finished|completed|готово|сделано|сделал|сделала|выполнено",
        Order::Done,
    ),
    (
        "skip|skip it|skip that|skip this|skip this one|skip this time|пропусти|пропустить|пропусти это|пропусти этот раз",
        Order::Skip,
    ),
    (
        "skip next|skip the next|skip the next one|skip next time|пропусти следующее|пропустить следующее|пропусти следующий раз",
        Order::SkipNext,
    ),
    (
        "pause|pause it|pause that|pause this|пауза|на паузу|поставь на паузу|приостанови|приостанови его|приостановить",
        Order::Pause,
    ),
    (
        "resume|resume it|unpause|unpause it|возобнови|возобнови его|возобновить|сними с паузы",
        Order::Resume,
    ),
    (
        "stop|stop it|stop that|stop nagging|stop nagging me|stop reminding me|enough|стоп|хватит|хватит напоминать|\
         останови|перестань|прекрати",
        Order::Stop,
    ),
    (
        "nag me|nag me until its done|keep reminding me|напоминай пока не сделаю|напоминать пока не сделаю",
        Order::Nag,
    ),
];

fn order(text: &str) -> Option<Order> {
    let text = after(text, "ok|okay|yes|yep|ок|окей|да|ага").unwrap_or(text);
    let words = Words::of(after(text, "please|пожалуйста").unwrap_or(text));
    let listed = ORDERS.iter().find(|(phrases, _)| words.are(phrases)).map(|(_, order)| *order);
    listed.or_else(|| when::nag_pace(text).map(Order::NagAt))
}

/// As against a snooze, which only what has already come can take.
pub(super) fn is_second_thought(text: &str) -> bool {
    after(text, SNOOZE).is_none() && when::is_correction(text)
}

/// `None` if the message is no second thought about `topic`.
pub(crate) async fn follow_up(
    chat: &mut Chat,
    topic: Topic,
    input: &Input,
) -> Result<Option<Reply>> {
    // What brings a file or a forward along is about that.
    if input.media.as_ref().is_some_and(|media| !media.kind.is_speech())
        || !input.forwards.is_empty()
    {
        return Ok(None);
    }
    let text = input.text.as_str();
    match topic {
        Topic::Item(id) if order(text) == Some(Order::Done) => {
            items::act(chat, id, OnItem::Done(true)).await.map(Some)
        }
        Topic::Item(id) => correct(chat, &Goal::ItemDue(id), text).await,
        Topic::Reminder(id) => match reminders::get(&mut chat.tx, &chat.audience, id).await? {
            Some(reminder) => about_reminder(chat, &reminder, text).await,
            None => Ok(None),
        },
        Topic::Occurrence(id) => match occurrences::get(&mut chat.tx, &chat.audience, id).await? {
            Some(occurrence) => about_occurrence(chat, occurrence, input).await,
            None => Ok(None),
        },
        Topic::Event(id) => correct(chat, &Goal::MoveEvent(id), text).await,
        Topic::Errand(id) => correct(chat, &Goal::MoveErrand(id), text).await,
        Topic::Shopping(_)
        | Topic::Question(_)
        | Topic::Talk
        | Topic::Unasked
        | Topic::DueAsTyped(_)
        | Topic::Aside
        | Topic::Undo(_)
        | Topic::Good(_)
        | Topic::Fact(_)
        | Topic::Made
        | Topic::Wording(_)
        | Topic::AddedGoods => Ok(None),
    }
}

/// "At 11am" right after a confirmation. If the model spoke too, it may be an answer to the model.
pub(crate) async fn bare_time(
    chat: &mut Chat,
    spoken: &Spoken,
    input: &Input,
) -> Result<Option<Reply>> {
    let goal = match spoken.topic() {
        Some(Topic::Reminder(id)) => Goal::Move(id),
        Some(Topic::Event(id)) => Goal::MoveEvent(id),
        Some(Topic::Errand(id)) => Goal::MoveErrand(id),
        _ => return Ok(None),
    };
    let text = input.text.as_str();
    let is_time =
        when::time_of_day(text).is_some() && when::read_time(text, chat.moment()).is_some();
    let follows = spoken.is_at_hand && !spoken.has(Topic::Talk) && !spoken.has(Topic::Unasked);
    if is_time && follows && input.forwards.is_empty() {
        retime(chat, &goal, text).await
    } else {
        Ok(None)
    }
}

async fn about_reminder(chat: &mut Chat, reminder: &Reminder, text: &str) -> Result<Option<Reply>> {
    if let Some(order) = order(text) {
        return obey(chat, reminder, order).await;
    }
    let goal = Goal::Move(reminder.id);
    // "No, remind me at 10 to call Bob" says the subject again.
    let (lower, subject) = (text.to_lowercase(), reminder.subject.to_lowercase());
    let reading = when::read(after(text, SECOND_THOUGHT).unwrap_or(text), chat.moment());
    let said = reading.subject().to_lowercase();
    let bare = match lower
        .split_once(&subject)
        .filter(|_| !said.is_empty() && !when::is_correction(text))
    {
        Some((head, tail)) if !subject.is_empty() => {
            let head = head.trim_end();
            let joint =
                [" about", " про", " о", " об"].iter().find_map(|joint| head.strip_suffix(joint));
            format!("{} {tail}", joint.unwrap_or(head))
        }
        _ => text.to_owned(),
    };
    if (bare == text || !when::is_cancellation(&bare))
        && let Some(reply) = correct(chat, &goal, &bare).await?
    {
        return Ok(Some(reply));
    }
    // A whole request again, with a time that needs a question.
    let is_same = after(text, SECOND_THOUGHT).is_some() && (said.is_empty() || said == subject);
    if is_same && reading != Reading::NotARequest {
        return pursue(chat, &goal, reading).await.map(Some);
    }
    Ok(None)
}

async fn obey(chat: &mut Chat, reminder: &Reminder, order: Order) -> Result<Option<Reply>> {
    let is_to_come = reminder.next_at.or(reminder.snoozed_until).is_some();
    let wanted = match order {
        Order::Done => return Ok(None),
        Order::Nag => Change::Nag(true),
        Order::NagAt(pace) => Change::NagAt(pace),
        Order::Stop if !is_to_come && reminder.nag => Change::Nag(false),
        _ if !is_to_come => return Ok(None),
        Order::Stop | Order::Skip | Order::SkipNext
            if !reminder.is_series() && reminder.schedules.len() == 1 =>
        {
            return act(chat, reminder.id, OnReminder::Delete).await.map(Some);
        }
        Order::Skip | Order::SkipNext => Change::Skip,
        Order::Pause | Order::Stop => Change::Paused(true),
        Order::Resume => Change::Paused(false),
    };
    change(chat, reminder.id, wanted).await.map(Some)
}

async fn about_occurrence(
    chat: &mut Chat,
    occurrence: Occurrence,
    input: &Input,
) -> Result<Option<Reply>> {
    let (text, goal) = (input.text.as_str(), Goal::Snooze(occurrence.id));
    let reminder = match occurrence.of() {
        Of::Item(id) if is_second_thought(text) => {
            return correct(chat, &Goal::ItemDue(id), text).await;
        }
        Of::Item(_) => None,
        Of::Reminder(id) => reminders::get(&mut chat.tx, &chat.audience, id).await?,
    };
    let goes_on = reminder.as_ref().is_some_and(|reminder| reminder.next_at.is_some());
    match (order(text), reminder) {
        (Some(Order::Done), _) => on_occurrence(chat, occurrence.id, OnOccurrence::Done).await,
        (Some(order @ (Order::Skip | Order::Stop)), _)
            if order == Order::Skip || occurrence.again_at.is_some() || !goes_on =>
        {
            delivery::dismiss(chat, occurrence).await.map(Some)
        }
        (Some(order), Some(reminder)) => obey(chat, &reminder, order).await,
        _ => match snooze_time(chat, &occurrence, input) {
            Some(reading) => pursue(chat, &goal, reading).await.map(Some),
            None => correct(chat, &goal, text).await,
        },
    }
}

async fn correct(chat: &mut Chat, goal: &Goal, text: &str) -> Result<Option<Reply>> {
    match (retime::correction(chat, goal, text).await?, goal) {
        (None, _) => Ok(None),
        (Some(Correction::Cancel), Goal::Move(id)) => {
            act(chat, *id, OnReminder::Delete).await.map(Some)
        }
        (Some(Correction::Cancel), Goal::ItemDue(id)) => {
            items::act(chat, *id, OnItem::Delete).await.map(Some)
        }
        (Some(Correction::Cancel), Goal::MoveEvent(id)) => {
            events::act(chat, *id, OnEvent::Delete).await.map(Some)
        }
        (Some(Correction::Cancel), Goal::MoveErrand(id)) => {
            errands::call_off(chat, *id).await.map(Some)
        }
        (Some(Correction::Cancel), Goal::Snooze(id)) => {
            on_occurrence(chat, *id, OnOccurrence::Done).await
        }
        (Some(correction), _) => {
            retime::apply(chat, goal, correction, Phrasing::of(text, chat.moment())).await
        }
    }
}

fn snooze_time(chat: &Chat, occurrence: &Occurrence, input: &Input) -> Option<Reading> {
    let (moment, snoozed) = (chat.moment(), after(&input.text, SNOOZE));
    if Words::of(&input.text).are(LATER) {
        return when::read_time("60 min", moment);
    }
    let is_stale = input.quoted.is_none() && moment.now - occurrence.last_came_at() > JUST_NOW;
    if snoozed.is_none() && is_stale {
        return None;
    }
    let time = snoozed.or(after(&input.text, "give me|дай мне|дай")).unwrap_or(&input.text);
    let (more, length): (Vec<_>, Vec<_>) =
        time.split_whitespace().partition(|word| Words::of(word).are(MORE));
    let length = match length[..] {
        [] if snoozed.is_some() => "10 min".to_owned(),
        [number] if snoozed.is_some() && number.parse::<u16>().is_ok() => {
            let is_hour = Words::of(&input.text).contain("until|till|до");
            if is_hour { format!("at {number}") } else { format!("{number} min") }
        }
        _ => length.join(" "),
    };
    // "Another 10 minutes" adds to a snooze that is still running.
    let running = occurrence.again_at.filter(|_| occurrence.snoozed && !more.is_empty());
    let from = Moment { now: running.unwrap_or(moment.now).max(moment.now), ..moment };
    let again = || {
        let again = when::read(&input.text, moment);
        (again != Reading::NotARequest && again.subject().is_empty()).then_some(again)
    };
    when::read_time(&length, from).or_else(again).filter(|reading| reading.kind() != "recurring")
}
