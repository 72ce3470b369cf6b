use when::{DayWindow, Zone, time_of_day};

use crate::{check, instant, moment, show, zone};

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}

#[test]
fn zones_by_any_name_survive_being_stored() {
    let cases = [
        ("europe/berlin", "Europe/Berlin"),
        ("в Питере", "Europe/Moscow"),
        ("по Нижнему Новгороду", "Europe/Moscow"),
        ("new york", "America/New_York"),
        ("Nairobi", "Africa/Nairobi"),
        ("МСК+2", "UTC+05:00"),
        ("+3", "UTC+03:00"),
        ("UTC+05:30", "UTC+05:30"),
        ("GMT-4", "UTC-04:00"),
        ("utc", "UTC"),
        ("+25", "none"),
        ("", "none"),
    ];
    check(cases.map(|(text, wanted)| {
        let parsed = text.parse::<Zone>().ok();
        assert_eq!(
            serde_json::from_value::<Option<Zone>>(serde_json::json!(parsed)).unwrap(),
            parsed
        );
        (text, or_none(parsed), wanted)
    }));
    assert_eq!("Mosow".parse::<Zone>().unwrap_err().nearest.as_deref(), Some("Moscow"));
}

#[test]
fn a_zone_from_the_clock() {
    let cases = [
        ("10:22", "UTC+03:00"),
        ("12:50 pm", "UTC+05:30"),
        ("2:19 am", "UTC-05:00"),
        ("3", "none"),
    ];
    check(
        cases.map(|(text, wanted)| {
            (text, or_none(Zone::from_local_time(text, moment().now)), wanted)
        }),
    );
}

#[test]
fn times_of_day() {
    let cases = [
        ("9", "09:00:00"),
        ("9.30", "09:30:00"),
        ("8pm", "20:00:00"),
        ("8 вечера", "20:00:00"),
        ("24:00", "00:00:00"),
        ("12", "12:00:00"),
        ("25", "none"),
        ("9 cats", "none"),
    ];
    check(cases.map(|(text, wanted)| (text, or_none(time_of_day(text)), wanted)));
}

#[test]
fn quiet_hours() {
    let cases = [
        ("22:00–08:00", "22:00-08:00"),
        ("23-7", "23:00-07:00"),
        ("10pm to 7am", "22:00-07:00"),
        ("С 23 до 7", "23:00-07:00"),
        ("7-7", "none"),
    ];
    check(cases.map(|(text, wanted)| (text, or_none(text.parse::<DayWindow>().ok()), wanted)));
    let night: DayWindow = "22-8".parse().unwrap();
    let end = |at| show(night.end_if_inside(instant(at), zone("Moscow")));
    assert_eq!(end("2027-01-13T22:00:00+03:00"), "01-14 08:00");
    assert_eq!(end("2027-01-14T07:59:00+03:00"), "01-14 08:00");
    assert_eq!(end("2027-01-14T08:00:00+03:00"), "");
}
