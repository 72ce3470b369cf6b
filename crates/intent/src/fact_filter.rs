//! Which facts `/memory` shows.

use chrono::{Datelike, NaiveDate, NaiveTime};
use memory::facts::{Filter, Kind};
use serde::{Deserialize, Serialize};
use words::{Phrases, Words};

use crate::lexicon::*;

const KINDS: [(Phrases, Kind); 7] = [
    (FACTS_HEALTH, Kind::Health),
    (FACTS_FAMILY, Kind::Family),
    (FACTS_HOME, Kind::Home),
    (FACTS_WORK, Kind::Work),
    (FACTS_TASTE, Kind::Taste),
    (FACTS_PLAN, Kind::Plan),
    (FACTS_OTHER, Kind::Other),
];

/// Stored as an array of its fields, which is small enough to ride in a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct FactFilter {
    pub archived: bool,
    pub kind: Option<Kind>,
    /// The least and the most, in percent.
    pub significance: [u8; 2],
    /// The first and the last, counted from the year 1. Zero is no limit.
    pub days: [i32; 2],
}

type Stored = (bool, Option<Kind>, [u8; 2], [i32; 2]);

impl From<Stored> for FactFilter {
    fn from((archived, kind, significance, days): Stored) -> Self {
        Self { archived, kind, significance, days }
    }
}

impl From<FactFilter> for Stored {
    fn from(filter: FactFilter) -> Self {
        (filter.archived, filter.kind, filter.significance, filter.days)
    }
}

impl FactFilter {
    pub const ACTIVE: Self =
        Self { archived: false, kind: None, significance: [0, 100], days: [0, 0] };
    pub const ARCHIVE: Self = Self { archived: true, ..Self::ACTIVE };

    /// Such as `archive health >0.5 from 2027-01-01 to 31.03.2027`. The error is the word that isn't understood.
    pub(crate) fn read(text: &str) -> Result<Self, &str> {
        let (mut filter, mut side) = (Self::ACTIVE, 0);
        for word in text.split_whitespace() {
            let name = Words::of(word);
            let percent = |sign: [char; 2]| {
                let number = word.strip_prefix(sign)?.trim_start_matches('=').replace(',', ".");
                let number: f32 = number.parse().ok()?;
                (0.0..=1.0).contains(&number).then(|| (number * 100.0).round() as u8)
            };
            let date = ["%Y-%m-%d", "%d.%m.%Y"]
                .iter()
                .find_map(|form| NaiveDate::parse_from_str(word, form).ok());
            if name.are(ARCHIVE) {
                filter.archived = true;
            } else if let Some((_, kind)) = KINDS.into_iter().find(|(names, _)| name.are(*names)) {
                filter.kind = Some(kind);
            } else if let Some(least) = percent(['>', '≥']) {
                filter.significance[0] = least;
            } else if let Some(most) = percent(['<', '≤']) {
                filter.significance[1] = most;
            } else if name.are(SINCE) || name.are(THROUGH) {
                side = usize::from(name.are(THROUGH));
            } else if let Some(date) = date.filter(|date| (1900..3000).contains(&date.year())) {
                filter.days[side] = date.num_days_from_ce();
                side = 1;
            } else {
                return Err(word);
            }
        }
        Ok(filter)
    }

    /// The same for the store, with its days on the clock of `zone`.
    pub fn filter(self, zone: when::Zone) -> Filter {
        let Self { archived, kind, significance: [least, most], days: [first, last] } = self;
        let start_of = |day: i32, later: i32| {
            let day = NaiveDate::from_num_days_from_ce_opt(day.checked_add(later)?)
                .filter(|_| (1..1_100_000).contains(&day))?;
            Some(zone.instant(day.and_time(NaiveTime::MIN)))
        };
        let significance = |percent| Some(f32::from(percent) / 100.0);
        Filter {
            archive: archived,
            kind,
            least_significance: significance(least),
            most_significance: significance(most),
            from: start_of(first, 0),
            before: start_of(last, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_is_an_array() {
        let filter = FactFilter::read("archive здоровье >0.5").unwrap();
        assert_eq!(serde_json::to_string(&filter).unwrap(), r#"[true,"health",[50,100],[0,0]]"#);
        assert_eq!(KINDS.map(|(_, kind)| kind), Kind::ALL);
    }

    #[test]
    fn fuzz_a_filter_fits_in_a_button() {
        let samples =
            ["archive health >0.5 from 2027-01-01 to 31.03.2027", "архив ≤0,3 по 01.02.2027"];
        fuzzer::Fuzzer::text(samples).run(|text| {
            let Ok(read) = FactFilter::read(text).inspect_err(|word| assert!(text.contains(word)))
            else {
                return false;
            };
            let (filter, stored) =
                (read.filter(when::Zone::UTC), serde_json::to_string(&read).unwrap());
            assert_eq!(
                [filter.from.is_some(), filter.before.is_some()],
                read.days.map(|day| day != 0)
            );
            assert!(stored.len() + r#"{"facts":[,999]}"#.len() <= 64);
            assert_eq!(serde_json::from_str::<FactFilter>(&stored).unwrap(), read);
            true
        });
    }
}
