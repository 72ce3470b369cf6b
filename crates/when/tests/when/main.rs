//! The crate through its public API.

mod conversation;
mod dates;
mod events;
mod fuzz;
mod parts;
mod requests;
mod typed;
mod year;
mod zones;

use chrono::{DateTime, Utc};
use when::{Moment, Reading};

/// Wednesday 2027-01-13, 10:20 in Moscow.
fn moment() -> Moment {
    Moment { now: instant("2027-01-13T07:20:00Z"), zone: zone("Europe/Moscow") }
}

fn instant(text: &str) -> DateTime<Utc> {
    text.parse().expect("a valid instant")
}

fn zone(name: &str) -> when::Zone {
    name.parse().expect("a valid zone")
}

fn show(instants: impl IntoIterator<Item = DateTime<Utc>>) -> String {
    let local =
        instants.into_iter().map(|at| moment().zone.local(at).format("%m-%d %H:%M").to_string());
    local.collect::<Vec<_>>().join(", ")
}

/// The first instants, the name of the doubt, or "none".
fn outcome(reading: Option<&Reading>) -> String {
    match reading {
        None | Some(Reading::NotARequest) => "none".to_owned(),
        Some(Reading::Ask(question)) => {
            format!("{:?}", question.doubt).chars().take_while(|c| *c != '(').collect()
        }
        Some(request) => show(request.occurrences(moment(), 3)),
    }
}

/// Checks a whole table, so that one run shows every failure.
fn check<'a>(cases: impl IntoIterator<Item = (&'a str, String, &'a str)>) {
    let wrong = cases.into_iter().filter(|(_, got, wanted)| got != wanted);
    let wrong: Vec<_> = wrong
        .map(|(text, got, wanted)| format!("{text}: got {got:?}, wanted {wanted:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The fields of each line of a table.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('|').map(str::trim).collect())
}

fn correct(old: &[when::Schedule], text: &str, moment: Moment) -> Option<when::Correction> {
    when::Edit::of_correction(text, moment)?.apply(old, moment)
}
