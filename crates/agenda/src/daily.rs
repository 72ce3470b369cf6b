//! When the morning's digest and the evening's notice of tomorrow are due.

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use db::{Result, Tx};
use people::Audience;
use when::{DayWindow, Zone};

const MAX_DAYS_AHEAD: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Notice {
    Digest,
    DayBefore,
}

/// A time of the local day, put off to the end of quiet hours.
#[derive(Clone, Copy)]
pub struct Slot {
    pub at: NaiveTime,
    pub zone: Zone,
    pub quiet_hours: Option<DayWindow>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Plan {
    pub next_at: Option<DateTime<Utc>>,
    last_on: Option<NaiveDate>,
}

impl Slot {
    /// `None` if quiet hours last into the next day, when the notice would be stale.
    fn on(self, day: NaiveDate) -> Option<DateTime<Utc>> {
        let planned = self.zone.instant(day.and_time(self.at));
        let at = self
            .quiet_hours
            .and_then(|quiet| quiet.end_if_inside(planned, self.zone))
            .unwrap_or(planned);
        (self.zone.local(at).date() == day).then_some(at)
    }
}

impl Plan {
    /// Whether the notice is due now, and the plan after that. It comes at most once a local day;
    /// after downtime only today's does, and with no `slot` none does.
    fn step(self, slot: Option<Slot>, now: DateTime<Utc>) -> (bool, Self) {
        let Some(slot) = slot else { return (false, Self { next_at: None, ..self }) };
        let today = slot.zone.local(now).date();
        // A day so far on was never reached: the clock was wrong then.
        let last_on = self.last_on.filter(|last| (*last - today).num_days() <= MAX_DAYS_AHEAD);
        let is_unsent = |day: &NaiveDate| last_on.is_none_or(|last| last < *day);
        let was_awaited = self.next_at.is_some_and(|at| at <= now);
        let is_due = was_awaited && is_unsent(&today) && slot.on(today).is_some_and(|at| at <= now);
        let next_at = today
            .iter_days()
            .take(MAX_DAYS_AHEAD as usize + 3)
            .filter(is_unsent)
            .filter_map(|day| slot.on(day))
            .find(|at| *at > now);
        (is_due, Self { next_at, last_on: if is_due { Some(today) } else { last_on } })
    }
}

/// Whether the chat's alarm is set for its daily notices, which are planned together.
pub(crate) async fn is_planned(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM daily_notices WHERE space_id = $1 AND next_at IS NOT NULL)",
    )
    .bind(audience.space())
    .fetch_one(&mut **tx)
    .await
}

/// Tells whether the notice is due now, counts it as sent if so, and plans the next.
pub async fn advance(
    tx: &mut Tx,
    audience: &Audience,
    notice: Notice,
    slot: Option<Slot>,
) -> Result<(bool, Plan)> {
    let before: Plan = sqlx::query_as(
        "SELECT next_at, last_on FROM daily_notices WHERE space_id = $1 AND notice = $2",
    )
    .bind(audience.space())
    .bind(notice)
    .fetch_optional(&mut **tx)
    .await?
    .unwrap_or_default();
    let (is_due, plan) = before.step(slot, tx.now());
    if plan != before {
        sqlx::query(
            "INSERT INTO daily_notices (space_id, notice, next_at, last_on) VALUES ($1, $2, $3, $4)
             ON CONFLICT (space_id, notice) DO UPDATE SET next_at = $3, last_on = $4",
        )
        .bind(audience.space())
        .bind(notice)
        .bind(plan.next_at)
        .bind(plan.last_on)
        .execute(&mut **tx)
        .await?;
    }
    Ok((is_due, plan))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> DateTime<Utc> {
        format!("2027-03-{text}:00Z").parse().unwrap()
    }

    fn slot(time: &str, quiet: Option<&str>) -> Option<Slot> {
        Some(Slot {
            at: time.parse().unwrap(),
            zone: Zone::UTC,
            quiet_hours: quiet.map(|quiet| quiet.parse().unwrap()),
        })
    }

    #[test]
    fn it_comes_once_a_day_and_never_for_a_time_before_it_was_planned() {
        let (due, plan) = Plan::default().step(slot("09:00", None), at("01T15:00"));
        assert_eq!((due, plan.next_at), (false, Some(at("02T09:00"))));
        let (due, plan) = plan.step(slot("09:00", None), at("05T11:00"));
        assert_eq!((due, plan.next_at), (true, Some(at("06T09:00"))));
        let (due, plan) = plan.step(slot("12:00", None), at("05T11:30"));
        assert_eq!((due, plan.next_at), (false, Some(at("06T12:00"))));
    }

    #[test]
    fn a_clock_that_is_set_back_repeats_no_day_and_silences_no_month() {
        let sent =
            Plan { next_at: Some(at("21T09:00")), last_on: Some(at("20T09:00").date_naive()) };
        let after = |time| sent.step(slot("09:00", None), at(time));
        assert_eq!(after("19T08:00"), (false, sent));
        assert_eq!(after("02T08:00").1.next_at, Some(at("02T09:00")));
    }

    #[test]
    fn quiet_hours_put_it_off_within_its_day() {
        let next =
            |time| Plan::default().step(slot(time, Some("19:00-10:00")), at("01T01:00")).1.next_at;
        assert_eq!(next("09:00"), Some(at("01T10:00")));
        assert_eq!(next("20:00"), None);
    }
}
