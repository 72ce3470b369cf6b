//! A forward that names a date gets a one-tap offer. Its words are someone else's, so nothing is stored unasked.

use chrono::{Days, NaiveTime, TimeDelta};
use db::Result;
use sanitize::Clean;
use when::{Doubt, Draft, Moment, Question, Schedule};

use actions::{Goal, Origin, Session};

use super::proposals::{self, Proposals};
use crate::{
    input::Input,
    questions::{self, Pending},
    reply::Reply,
};

const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("a valid time");
const EVENING: NaiveTime = NaiveTime::from_hms_opt(19, 0, 0).expect("a valid time");

pub(super) async fn offer(session: &mut Session, input: &Input) -> Result<Option<Reply>> {
    let (t, calendar, zone) = (session.texts(), session.calendar(), session.prefs().zone);
    let written_at = input.forwards.first().and_then(|forward| forward.forwarded_from);
    // With memory off, its words may not wait in the database.
    if let Some(now) = written_at.filter(|_| session.prefs().chat_memory)
        && let dates = Proposals::dated_in(&input.forwarded_text(), Moment { now, zone })
        && dates.len() > 1
    {
        return proposals::offer(session, dates).await.map(Some);
    }
    let dated = input.forwards.iter().find_map(|forward| {
        // Its "tomorrow" counts from when the original was written.
        let due =
            when::find_due(&forward.text, Moment { now: forward.forwarded_from?, zone }).ok()?;
        due.at
            .map_or(due.date >= session.today(), |at| at > session.now())
            .then_some((forward, due))
    });
    let Some((forward, due)) = dated else { return Ok(None) };

    let on_the_day = due.at.unwrap_or(zone.instant(due.date.and_time(MORNING)));
    let evening = if on_the_day > session.now() { due.date - Days::new(1) } else { due.date };
    let times = [
        Some(on_the_day),
        due.at.map(|at| at - TimeDelta::hours(1)),
        Some(zone.instant(evening.and_time(EVENING))),
    ];
    let times: Vec<_> = times.into_iter().flatten().filter(|at| *at > session.now()).collect();
    if times.is_empty() {
        return Ok(None);
    }

    // With memory off the text is kept nowhere, and the reminder only points at the forward.
    let quote = if session.prefs().chat_memory { forward.text.clone() } else { Clean::default() };
    let goal = Goal::New(Origin::new(forward.id, input.origin().file, &quote));
    let answers = times.iter().map(|at| format!("⏰ {}", calendar.short(*at))).collect();
    let options = times.into_iter().map(|at| vec![Schedule::Once(at)]).collect();
    let question = Question {
        subject: String::new(),
        doubt: Doubt::NoTime,
        options,
        nag: false,
        draft: Draft::about(&due, zone),
    };
    let named = due.at.map_or(calendar.long_date(due.date), |at| calendar.long(at));
    let pending = Pending::When { question: Box::new(question), goal, answering: None };
    questions::ask(session, pending, t.offer_reminder(named), answers).await.map(Some)
}
