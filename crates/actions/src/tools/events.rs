//! The tools for events. The model has read personal memory, so what it passes to the family is
//! judged by the person's own message.

use agenda::{
    event_details::{Details, Occasion},
    events::{DAY_MINUTES, EventId, MAX_MINUTES},
    mentions::Entry,
};
use chrono::Datelike;
use db::Result;
use intent::{EventPlan, Length, Order, Reach};
use sanitize::Clean;
use when::{Edit, End, EventTime, Lead, MonthDay, Reading, Request, Rule, Schedule};

use super::{
    FamilyCall, MAX_LISTED,
    calls::{EventFields, Yearly},
    misuse,
    own::{ambiguous_date, confirm, leave_to_person},
    unclear_time,
};
use crate::{
    Deletion, Outcome, Period, Refusal, Session, Shown, Target, Thing, View, Window, events,
    orders, scheduling, views,
};

/// Arguments that have been read, or what the model is told of them.
type Checked<T> = std::result::Result<T, Box<Outcome>>;

/// `None` for a call that is about something else.
pub(super) async fn run(
    session: &mut Session,
    call: &FamilyCall,
    is_bulk: bool,
) -> Result<Option<Outcome>> {
    Ok(Some(match call.clone() {
        FamilyCall::EventsList { period } => list(session, period).await?,
        FamilyCall::EventAdd { title, .. } if title.trim().is_empty() => {
            misuse("a title is needed")
        }
        FamilyCall::EventAdd { minutes: Some(minutes), .. }
        | FamilyCall::EventChange { minutes: Some(minutes), .. }
            if !(1..=MAX_MINUTES).contains(&minutes) =>
        {
            misuse("an event lasts from a minute to 366 days")
        }
        FamilyCall::EventAdd { title, when, minutes, for_family, yearly, since_year, rest } => {
            let year = since_year.filter(|year| (1900..=session.today().year()).contains(year));
            let occasion =
                yearly.map(|kind| Occasion { is_birthday: kind == Yearly::Birthday, year });
            match plan(session, title, &when, minutes, occasion, rest) {
                Ok(plan) => scheduling::add_event(session, plan, for_family).await?,
                Err(refusal) => *refusal,
            }
        }
        FamilyCall::EventMove { id, when, which } => {
            let orders = moving(session, &when, which).map(|order| vec![order]);
            change(session, id, orders, is_bulk).await?
        }
        FamilyCall::EventChange { id, title, minutes, rest } => {
            change(session, id, changes(title, minutes, rest), is_bulk).await?
        }
        FamilyCall::EventDelete { id, which } => {
            let Some(event) = events::get(session, id).await? else {
                return Ok(Some(misuse("no such event")));
            };
            let has_parts = event.timing.is_series() && event.details.occasion.is_none();
            match reach(session, which) {
                Err(refusal) => *refusal,
                Ok(None) if has_parts => obey(session, id, vec![Order::Delete]).await?,
                Ok(Some(reach)) if has_parts && reach != Reach::All => {
                    change(session, id, Ok(vec![Order::DeleteSome(reach)]), is_bulk).await?
                }
                Ok(_) => events::read_only(&event).unwrap_or(confirm(Deletion::Event(event))),
            }
        }
        _ => return Ok(None),
    }))
}

async fn list(session: &mut Session, period: Option<Clean>) -> Result<Outcome> {
    let view = match period.map(|words| when::read_period(&words, session.moment())) {
        None => View::Events(Window::first(MAX_LISTED)),
        Some(Some(days)) => View::Plans(Period::Days(days)),
        Some(None) => {
            return Ok(misuse(
                "`period` was not understood; pass dates such as 2027-03-01/2027-03-31",
            ));
        }
    };
    Ok(match views::show(session, view).await? {
        Outcome::Shown(shown) if session.is_closed() => match &*shown {
            Shown::Events(page) if page.rows.is_empty() => Refusal::ClosedGroup.into(),
            Shown::Plans(plans) if plans.events.is_empty() => Refusal::ClosedGroup.into(),
            _ => Outcome::Shown(shown),
        },
        shown => shown,
    })
}

fn plan(
    session: &Session,
    title: Clean,
    when: &str,
    minutes: Option<i32>,
    occasion: Option<Occasion>,
    rest: EventFields,
) -> Checked<EventPlan> {
    let mut time = when::read_event_when(when, session.moment()).ok_or_else(unclear_time)?;
    let (mut details, leads) = fields(rest)?;
    if occasion.is_some() {
        time = yearly(&time, session)
            .ok_or_else(|| misuse("pass its next date as `when`, with no hour"))?;
        details.occasion = occasion;
    }
    Ok(EventPlan {
        title: title.into_string(),
        minutes: if time.is_all_day { time.minutes } else { time.minutes.or(minutes) },
        day: None,
        reading: time.reading.or_ambiguous(ambiguous_date(session)),
        is_all_day: time.is_all_day,
        details,
        leads: leads.unwrap_or_default(),
    })
}

fn yearly(time: &EventTime, session: &Session) -> Option<EventTime> {
    let Reading::Request(request) = &time.reading else { return None };
    let day = request.schedules.first().filter(|_| time.is_all_day)?.first().date_naive();
    let rule = Rule::Yearly { every: 1, month: day.month(), day: MonthDay::Day(day.day()) };
    let schedules = vec![Schedule::whole_days(rule, session.today(), End::Never)?];
    let reading = Reading::Request(Request { schedules, ..Request::default() });
    Some(EventTime { reading, minutes: Some(DAY_MINUTES), is_all_day: true })
}

fn fields(
    EventFields { place, note, who, escort, notices }: EventFields,
) -> Checked<(Details, Option<Vec<Lead>>)> {
    let leads = notices.filter(|words| !words.is_empty()).map(|words| match words.as_str() {
        "none" => Ok(Vec::new()),
        words => when::read_leads(words).ok_or_else(|| {
            misuse(
                "`notices` was not understood; pass words such as \"2 days before\", or \"none\"",
            )
        }),
    });
    Ok((Details { place, note, who, escort, occasion: None }, leads.transpose()?))
}

fn reach(session: &Session, which: Option<Clean>) -> Checked<Option<Reach>> {
    let Some(which) =
        which.map(|words| words.trim().to_lowercase()).filter(|words| !words.is_empty())
    else {
        return Ok(None);
    };
    let days = |words| when::read_period(words, session.moment());
    let from = which
        .strip_prefix("from ")
        .and_then(days)
        .filter(|_| days(&which).is_none_or(|days| days.count() == 1));
    match which.as_str() {
        "next" => Ok(Some(Reach::Next)),
        "all" => Ok(Some(Reach::All)),
        _ if let Some(days) = from => Ok(Some(Reach::From(days.first))),
        _ if let Some(days) = days(&which) => Ok(Some(Reach::On(days))),
        _ => Err(misuse(
            "`which` was not understood; pass next, all, 2027-03-08, or from 2027-03-08",
        )
        .into()),
    }
}

async fn change(
    session: &mut Session,
    id: EventId,
    orders: Checked<Vec<Order>>,
    is_bulk: bool,
) -> Result<Outcome> {
    Ok(match (events::get(session, id).await?, orders) {
        (None, _) => misuse("no such event"),
        (_, Err(refusal)) => *refusal,
        (Some(event), _) if is_bulk => leave_to_person(Entry::Event(id), event.content.title),
        (Some(_), Ok(orders)) => obey(session, id, orders).await?,
    })
}

fn moving(session: &Session, when: &str, which: Option<Clean>) -> Checked<Order> {
    let edit = Edit::of_time(when, session.moment()).ok_or_else(unclear_time)?;
    Ok(match reach(session, which)? {
        Some(reach) => Order::MoveSome(reach, edit),
        None => Order::Move(edit),
    })
}

fn changes(title: Option<Clean>, minutes: Option<i32>, rest: EventFields) -> Checked<Vec<Order>> {
    let (details, leads) = fields(rest)?;
    let orders = [
        title.filter(|title| !title.trim().is_empty()).map(Order::Rename),
        minutes.map(|minutes| Order::Resize(Length::Minutes(minutes))),
        (!details.is_empty()).then_some(Order::Describe(details)),
        leads.map(Order::Notify),
    ];
    let orders = Vec::from_iter(orders.into_iter().flatten());
    if orders.is_empty() { Err(misuse("nothing to change was given").into()) } else { Ok(orders) }
}

/// Stops at the first that changes nothing, which is then shown after those that did.
async fn obey(session: &mut Session, id: EventId, orders: Vec<Order>) -> Result<Outcome> {
    let mut all: Option<Outcome> = None;
    for order in orders {
        let outcome = orders::obey(session, Target::Thing(Thing::Event(id)), order).await?;
        let (is_done, is_miss) = (outcome.change().is_some(), outcome.is_miss());
        all = Some(match all {
            None if is_miss => misuse("that doesn't fit this event, or it has no occurrence then"),
            None => outcome,
            Some(earlier) => earlier.then([outcome]),
        });
        if !is_done {
            break;
        }
    }
    Ok(all.unwrap_or(Refusal::Unchanged.into()))
}
