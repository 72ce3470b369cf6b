use when::{AmbiguousDate, Correction, Moment, Reading, Request, Schedule, find_due, read};

use crate::{check, correct, moment, rows, show, zone};

#[test]
fn a_date_in_digits_follows_the_zone_at_every_entrance() {
    check(rows(include_str!("date_order.txt")).flat_map(|fields| {
        let (moment, date) = (Moment { zone: zone(fields[0]), ..moment() }, fields[1]);
        let day = |schedules: &[Schedule]| {
            moment.zone.local(schedules[0].next_after(moment.now).unwrap()).date().to_string()
        };
        let Reading::Request(request) = read(&format!("remind me {date} to pay"), moment) else {
            panic!("{date}")
        };
        let old = [Schedule::Once(moment.now + chrono::TimeDelta::days(1))];
        let Some(Correction::Move(moved)) = correct(&old, &format!("no, {date}"), moment) else {
            panic!("{date}")
        };
        let due = find_due(&format!("pay {date}"), moment).unwrap().date.to_string();
        let swapped = AmbiguousDate::find(date, moment)
            .and_then(|ambiguous| ambiguous.swap(&request.schedules, moment));
        [
            (date, day(&request.schedules), fields[2]),
            (date, day(&moved), fields[2]),
            (date, due, fields[2]),
            (date, swapped.as_deref().map(day).unwrap_or_default(), fields[3]),
        ]
    }));
}

#[test]
fn a_series_swaps_the_date_that_it_rests_on() {
    let cases = [
        ("remind me every year on 03/02 to call", "03-02 09:00, 03-02 09:00, 03-02 09:00"),
        ("remind me on 03/02 at 8am for 2 days to take pills", "03-02 08:00, 03-03 08:00"),
        ("remind me every friday starting 03/02 to call", "03-05 09:00, 03-12 09:00, 03-19 09:00"),
        ("remind me every month on the 1st until 03/02 to pay", "02-01 09:00, 03-01 09:00"),
        ("remind me tomorrow at 9am to book flights for 03/02", ""),
    ];
    check(cases.map(|(text, wanted)| {
        let Reading::Request(request) = read(text, moment()) else { panic!("{text}") };
        let swapped =
            AmbiguousDate::find(text, moment()).unwrap().swap(&request.schedules, moment());
        let swapped = Request { schedules: swapped.unwrap_or_default(), ..request };
        (text, show(Reading::Request(swapped).occurrences(moment(), 3)), wanted)
    }));
}
