//! Some occurrences of a series, skipped or moved.

use when::{Correction, Days, Edit, Reading, Schedule, end_before, read_time, skip, skip_one};

use crate::{check, instant, moment, show};

fn series(words: &str) -> Vec<Schedule> {
    let Some(Reading::Request(request)) = read_time(words, moment()) else { panic!("{words}") };
    request.schedules
}

fn coming(schedules: &[Schedule]) -> String {
    let mut all = Vec::from_iter(schedules.iter().flat_map(|one| one.after(moment().now).take(4)));
    all.sort();
    show(all.into_iter().take(4))
}

#[test]
fn a_part_of_a_series_changes_and_the_rest_stays() {
    let (piano, pills) = (series("every thursday at 4pm"), series("8am and 8pm for 2 days"));
    let (second, day) = (instant("2027-01-21T13:00:00Z"), |day: &str| day.parse().unwrap());
    let holiday = Days { first: day("2027-01-20"), last: day("2027-01-28") }.span(moment().zone);
    let edit = |words| Edit::of_time(words, moment()).unwrap();
    let moved = |correction| match correction {
        Some(Correction::Move(schedules)) => schedules,
        other => panic!("{other:?}"),
    };
    let skipped = skip_one(&piano, second);
    let cases = [
        ("one", skipped.clone(), "01-14 16:00, 01-28 16:00, 02-04 16:00, 02-11 16:00"),
        ("days", skip(&piano, &holiday), "01-14 16:00, 02-04 16:00, 02-11 16:00, 02-18 16:00"),
        ("the rest", end_before(&piano, second), "01-14 16:00"),
        (
            "a dose",
            skip_one(&pills, instant("2027-01-14T05:00:00Z")),
            "01-13 20:00, 01-14 20:00, 01-15 08:00",
        ),
        (
            "one moves",
            moved(edit("friday 22 january at 5pm").apply_to_one(&piano, second, moment())),
            "01-14 16:00, 01-22 17:00, 01-28 16:00, 02-04 16:00",
        ),
        (
            "the rest moves",
            moved(edit("5pm").apply_from(&piano, day("2027-01-21"), moment())),
            "01-14 16:00, 01-21 17:00, 01-28 17:00, 02-04 17:00",
        ),
        (
            "all move after a skip",
            moved(edit("5pm").apply(&skipped, moment())),
            "01-14 17:00, 01-28 17:00, 02-04 17:00, 02-11 17:00",
        ),
    ];
    check(cases.map(|(name, schedules, wanted)| (name, coming(&schedules), wanted)));
}
