//! Times as a model gives them. ISO instants and their ranges are brought into the form that the
//! time grammar reads; anything else is the person's words, and passes as it is.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};
use intent::Reach;
use when::{Days, Moment, Zone};

const FORMS: [&str; 4] =
    ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"];
const BETWEEN: [&str; 6] = ["/", " to ", "–", "—", " - ", ".."];

#[derive(Debug, PartialEq)]
pub(super) struct Time {
    pub(super) words: String,
    /// Of a range of instants, whose start `words` are.
    pub(super) minutes: Option<i32>,
}

/// On the clock of `zone`.
pub(super) fn read(text: &str, zone: Zone) -> Time {
    let words = |start: NaiveDateTime| start.format(FORMS[0]).to_string();
    if let Some((start, end)) = range(text, zone) {
        let minutes = i32::try_from((zone.instant(end) - zone.instant(start)).num_minutes());
        return Time { words: words(start), minutes: Some(minutes.unwrap_or(i32::MAX)) };
    }
    Time { words: instant(text, zone).map_or(text.trim().to_owned(), words), minutes: None }
}

pub(super) fn instant(text: &str, zone: Zone) -> Option<NaiveDateTime> {
    let text = text.trim();
    let local = |form: &&str| NaiveDateTime::parse_from_str(text, form).ok();
    let with_offset = |form: &&str| {
        let instant = DateTime::parse_from_str(text, &format!("{form}%#z")).ok()?;
        is_plausible(instant.date_naive()).then(|| zone.local(instant.to_utc()))
    };
    let read = FORMS.iter().find_map(local).or_else(|| FORMS.iter().find_map(with_offset));
    read.filter(|time| is_plausible(time.date()))
}

fn range(text: &str, zone: Zone) -> Option<(NaiveDateTime, NaiveDateTime)> {
    let parted_by = |mark: &&str| {
        let (start, end) = text.rsplit_once(mark)?;
        let hour = |start: NaiveDateTime| Some(start.date().and_time(end.trim().parse().ok()?));
        let start = instant(start, zone)?;
        Some((start, instant(end, zone).or_else(|| hour(start))?))
    };
    // After a hyphen, a later hour ends a range, unless it is the zone's own offset or follows seconds.
    let by_hyphen = || {
        let (start, end) = parted_by(&"-")?;
        let is_offset = instant(text, zone) == Some(start) || text.matches(':').count() > 2;
        (end > start && !is_offset).then_some((start, end))
    };
    BETWEEN.iter().find_map(parted_by).or_else(by_hyphen)
}

// Chrono reads years that Postgres refuses, and that leave no room to count days from.
fn is_plausible(day: NaiveDate) -> bool {
    (2000..3000).contains(&day.year())
}

pub(super) fn period(text: &str, moment: Moment) -> Option<Days> {
    let day =
        |text: &str| text.trim().parse().ok().or(instant(text, moment.zone).map(|at| at.date()));
    let ends = BETWEEN.iter().find_map(|mark| text.split_once(mark)).unwrap_or((text, text));
    match day(ends.0).zip(day(ends.1)) {
        Some((first, last)) => (is_plausible(first) && is_plausible(last) && first <= last)
            .then_some(Days { first, last }),
        None => when::read_period(text, moment).or_else(|| when::read_past_period(text, moment)),
    }
}

/// Which occurrences of a series `text` names.
pub(super) fn reach(text: &str, moment: Moment) -> Option<Reach> {
    let text = text.trim().to_lowercase();
    let whole = period(&text, moment);
    let from = text.strip_prefix("from ").and_then(|rest| period(rest, moment));
    match text.as_str() {
        "next" => Some(Reach::Next),
        "all" => Some(Reach::All),
        _ => {
            match from.filter(|days| days.count() == 1 && whole.is_none_or(|all| all.count() == 1))
            {
                Some(days) => Some(Reach::From(days.first)),
                None => whole.map(Reach::On),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_and_ranges_come_out_on_the_local_clock() {
        let berlin: Zone = "Europe/Berlin".parse().unwrap();
        for (text, words, minutes) in [
            ("2027-03-08T09:30", "2027-03-08T09:30", None),
            (" 2027-03-08 09:30:00", "2027-03-08T09:30", None),
            ("2027-03-08T09:30:00Z", "2027-03-08T10:30", None),
            ("2027-03-08T09:30:00.000+03:00", "2027-03-08T07:30", None),
            ("2027-03-08T04:30:00-05:00", "2027-03-08T10:30", None),
            ("2027-03-08T09:30-05:00", "2027-03-08T15:30", None),
            ("2027-03-08T09:00-10:00", "2027-03-08T09:00", Some(60)),
            ("2027-03-08T14:00/2027-03-08T16:30", "2027-03-08T14:00", Some(150)),
            ("2027-03-08T14:00Z to 2027-03-09T14:00Z", "2027-03-08T15:00", Some(1440)),
            ("2027-03-08T09:00/10:00", "2027-03-08T09:00", Some(60)),
            ("2027-03-08 14:00-16:00", "2027-03-08T14:00", Some(120)),
            ("2027-04-02/2027-04-09", "2027-04-02/2027-04-09", None),
            ("Friday 2-4pm", "Friday 2-4pm", None),
            ("+262142-12-30T10:00", "+262142-12-30T10:00", None),
        ] {
            assert_eq!(read(text, berlin), Time { words: words.to_owned(), minutes }, "{text}");
        }
    }
}
