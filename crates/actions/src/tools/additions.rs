//! What `add` does. The model has read personal memory, so what it passes to the family is judged by
//! the person's own message, or else waits for their consent.

use agenda::{
    event_details::Occasion,
    events::{DAY_MINUTES, MAX_MINUTES},
    items,
};
use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, Utc};
use intent::{ErrandWording, EventPlan, Whom};
use people::Whose;
use sanitize::Clean;
use when::{End, EventTime, MonthDay, Reading, Request, Rule, Schedule};

use super::{
    calls::{Addition, Edit, Kind},
    fields::{NONE, Of, ambiguous_date},
    ids::Id,
    step::{Attempt, Consent, Halt, misuse, unclear_time},
    times,
    whom::Named,
};
use crate::{
    Change, Goal, MemoryChange, Origin, Outcome, Refusal, Session, Shown, addressing, couples,
    facts, household, passing_on, scheduling, typed_items,
};

impl Addition {
    pub(super) fn is_event(&self) -> bool {
        matches!(self.kind, Kind::Event | Kind::Birthday | Kind::Anniversary)
    }

    pub(super) fn is_on_agenda(&self) -> bool {
        !matches!(self.kind, Kind::Fact | Kind::Dose | Kind::Message)
    }

    fn item_kind(&self) -> Option<items::Kind> {
        Some(match self.kind {
            Kind::Task => items::Kind::Task,
            Kind::Idea => items::Kind::Idea,
            Kind::Post => items::Kind::Post,
            Kind::Journal => items::Kind::Journal,
            _ => return None,
        })
    }
}

pub(super) async fn add(
    session: &mut Session,
    new: &Addition,
    consent: Consent,
    origin: &Origin,
) -> Attempt {
    if new.title.trim().is_empty() {
        return Err(misuse("a title is needed"));
    }
    new.fields.check(match new.kind {
        _ if new.is_event() => Of::Event,
        _ if new.item_kind().is_some() => Of::Item,
        Kind::Reminder => Of::Reminder,
        _ => Of::Other,
    })?;
    // A closed group keeps its own events and facts, and says so.
    let is_the_groups = session.audience.is_group() && (new.is_event() || new.kind == Kind::Fact);
    let named = Named::read(session, new.whom.as_deref().filter(|_| !is_the_groups)).await?;
    let others = named.as_ref().filter(|named| named.has_others());
    match (new.kind, new.item_kind()) {
        (_, Some(kind)) => item(session, new, kind, others, consent).await,
        (Kind::Reminder, _) => reminder(session, new, others, consent, origin.clone()).await,
        (Kind::Message, _) => {
            let to = others.ok_or_else(|| misuse("a message needs `whom`"))?;
            if new.when.is_some() {
                return Err(misuse("a message goes at once; for later, add a reminder"));
            }
            consent.to_share()?;
            Ok(passing_on::send(session, &Vec::from_iter(to.members()), new.title.clone()).await?)
        }
        (Kind::Dose, _) => {
            let at = dose_time(session, new.when.as_deref())?;
            Ok(household::record_dose(session, &new.title, at).await?)
        }
        (Kind::Fact, _) => Ok(match agreed_place(session, others, consent).await? {
            Some(Whose::Family) => facts::introduce(session, &new.title).await?,
            _ => facts::remember(session, &new.title).await?,
        }),
        _ => {
            let plan = event(session, new)?;
            let may_be_shared = others.is_some() || (new.whom.is_some() && is_alone(&named));
            Ok(match agreed_place(session, others, consent).await? {
                Some(whose) => scheduling::add_event_for(session, plan, whose).await?,
                None => scheduling::add_event(session, plan, may_be_shared).await?,
            })
        }
    }
}

fn is_alone(named: &Option<Named>) -> bool {
    named.as_ref().is_some_and(|named| named.family.others.is_empty())
}

/// Where the person has agreed to keep it. `None` leaves that to the sharing policy.
async fn agreed_place(
    session: &mut Session,
    others: Option<&Named>,
    consent: Consent,
) -> Attempt<Option<Whose>> {
    let Some(named) = others else { return Ok(None) };
    let whose = named.place(session).await?;
    if consent == Consent::Given && whose == Whose::Couple && !couples::form(session).await? {
        return Err(Halt::Refused(Refusal::NoPartner));
    }
    Ok((consent == Consent::Given).then_some(whose))
}

/// The step that would share what was meant for others and stayed personal for want of a ground.
pub(super) fn left_to_share(session: &Session, new: &Addition, outcome: &Outcome) -> Option<Edit> {
    let (id, whose) = match (outcome, outcome.change()) {
        (_, Some(Change::Event(event, _))) => (Id::Event(event.id), event.whose(&session.audience)),
        (Outcome::Shown(shown), _) if let Shown::Event(event, _) = &**shown => {
            (Id::Event(event.id), event.whose(&session.audience))
        }
        (_, Some(Change::Memory(change))) => {
            let fact = match change {
                MemoryChange::Saved { facts, .. } => &facts.first()?.0,
                MemoryChange::Known(fact) => fact,
                _ => return None,
            };
            (Id::Fact(fact.id), fact.whose(&session.audience))
        }
        _ => return None,
    };
    let whom = new.whom.clone().filter(|_| whose == Whose::Own && !session.audience.is_group())?;
    Some(Edit::sharing(id, whom))
}

async fn item(
    session: &mut Session,
    new: &Addition,
    kind: items::Kind,
    others: Option<&Named>,
    consent: Consent,
) -> Attempt {
    let due = new.when.as_deref().filter(|due| *due != NONE);
    let patch = new.fields.patch(session, kind, Some(new.title.clone()), due)?;
    let Some(named) = others else { return Ok(typed_items::add(session, kind, patch).await?) };
    if kind != items::Kind::Task {
        return Err(misuse("only a task can be another member's"));
    }
    consent.to_share()?;
    Ok(typed_items::add_chore(session, patch.words, &named.doers()).await?)
}

async fn reminder(
    session: &mut Session,
    new: &Addition,
    others: Option<&Named>,
    consent: Consent,
    mut origin: Origin,
) -> Attempt {
    let when = new.when.as_deref().ok_or_else(|| misuse("a reminder needs `when`"))?;
    let (nag, moment) = (new.fields.nag == Some(true), session.moment());
    let words = times::read(when, moment.zone).words;
    let reading = when::read_parts(&new.title, &words, nag, moment).ok_or_else(unclear_time)?;
    let Some(named) = others else {
        let reading = reading.or_ambiguous(ambiguous_date(session));
        return Ok(scheduling::schedule(session, &Goal::New(origin), reading).await?);
    };
    let members = named.members();
    if !addressing::is_asked_for(session, &named.family, &members, &new.title) {
        consent.to_share()?;
        // A plan shows words, so it can't be consent to a file.
        origin.file = None;
    }
    let zone = addressing::addressee(session, &named.family, &members).await?.zone;
    let when = Clean::new(times::read(when, zone).words);
    let wording = ErrandWording::planned(new.title.clone(), when, nag);
    Ok(addressing::add(session, Whom::Sure(members), wording, origin).await?)
}

/// A bare hour is the last such.
fn dose_time(session: &Session, when: Option<&str>) -> Attempt<DateTime<Utc>> {
    let (now, zone) = (session.source.sent_at, session.prefs.zone);
    let Some(when) = when.map(str::trim).filter(|when| *when != "now") else { return Ok(now) };
    let last = |time: NaiveTime| {
        let today = zone.local(now).date().and_time(time);
        if zone.instant(today) > now { today - TimeDelta::days(1) } else { today }
    };
    let local = times::instant(when, zone).or_else(|| when.parse().ok().map(last));
    let at = local.map(|local| zone.instant(local)).filter(|at| *at <= now);
    at.ok_or_else(|| misuse("a dose's `when` is a time that has passed, such as 14:30"))
}

fn event(session: &Session, new: &Addition) -> Attempt<EventPlan> {
    let when = new.when.as_deref().ok_or_else(|| misuse("an event needs `when`"))?;
    let mut details = new.fields.event_details();
    let time = match new.kind {
        Kind::Event => {
            let time = times::read(when, session.prefs.zone);
            let read =
                when::read_event_when(&time.words, session.moment()).ok_or_else(unclear_time)?;
            let minutes = read.minutes.or(time.minutes).or(new.fields.minutes);
            EventTime { minutes, ..read }
        }
        kind => {
            let no_date = || misuse("pass its date as `when`, such as 1961-03-14 or \"14 March\"");
            let (time, year) = yearly(session, when).ok_or_else(no_date)?;
            details.occasion = Some(Occasion { is_birthday: kind == Kind::Birthday, year });
            time
        }
    };
    if time.minutes.is_some_and(|minutes| !(1..=MAX_MINUTES).contains(&minutes)) {
        return Err(misuse("an event ends after it begins, and within 366 days"));
    }
    Ok(EventPlan {
        title: new.title.to_string(),
        minutes: time.minutes,
        day: None,
        reading: time.reading.or_ambiguous(ambiguous_date(session)),
        is_all_day: time.is_all_day,
        details,
        leads: new.fields.leads()?.unwrap_or_default(),
    })
}

/// Every year on that date, with the year that `when` names if that is a past one.
fn yearly(session: &Session, when: &str) -> Option<(EventTime, Option<i32>)> {
    let (today, when) = (session.today(), when.trim());
    let past = 1900..today.year();
    let numbers = when.split(|c: char| !c.is_ascii_digit());
    let year = numbers.filter_map(|number| number.parse().ok()).find(|year| past.contains(year));
    let in_words = || {
        let words = year.map_or(when.to_owned(), |year| when.replace(&year.to_string(), ""));
        let words = words.trim_end_matches(|c: char| !c.is_alphanumeric());
        let time = when::read_event_when(words, session.moment()).filter(|time| time.is_all_day)?;
        let Reading::Request(request) = time.reading else { return None };
        Some(request.schedules.first()?.first().date_naive())
    };
    let day = when.parse::<NaiveDate>().ok().or_else(in_words)?;
    let rule = Rule::Yearly { every: 1, month: day.month(), day: MonthDay::Day(day.day()) };
    let schedules = vec![Schedule::whole_days(rule, today, End::Never)?];
    let reading = Reading::Request(Request { schedules, ..Request::default() });
    Some((EventTime { reading, minutes: Some(DAY_MINUTES), is_all_day: true }, year))
}
