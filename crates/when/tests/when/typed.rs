//! The calls that say what a time is for.

use chrono::NaiveTime;
use when::{Correction, Edit, Moment, Schedule};

use crate::{check, instant, moment, outcome, show, zone};

fn corrected(correction: Option<Correction>) -> String {
    match correction {
        Some(Correction::Move(all)) => {
            show(all.iter().filter_map(|one| one.next_after(moment().now)))
        }
        Some(Correction::Day(day)) => day.to_string(),
        Some(Correction::Ask(question)) => format!("{:?}", question.doubt),
        None => "none".to_owned(),
    }
}

/// Thursday at 18:00.
fn old() -> [Schedule; 1] {
    [Schedule::Once(instant("2027-01-14T15:00:00Z"))]
}

#[test]
fn a_new_time_keeps_what_it_leaves_unsaid() {
    let cases = [
        ("7", "01-14 19:00", "01-14 19:00"),
        ("friday", "01-15 18:00", "2027-01-15"),
        ("by friday", "01-15 18:00", "2027-01-15"),
        ("20 часов", "01-14 20:00", "01-14 20:00"),
        ("пятницу в 9 утра", "01-15 09:00", "01-15 09:00"),
        ("in 2 hours", "01-13 12:20", "01-13 12:20"),
        ("an hour later", "01-14 19:00", "NoTime"),
        ("cancel", "none", "none"),
        ("the shelf", "none", "none"),
    ];
    let day = "2027-01-14".parse().unwrap();
    check(cases.into_iter().flat_map(|(text, timed, untimed)| {
        let edit = Edit::of_time(text, moment());
        [
            (text, corrected(edit.as_ref().and_then(|edit| edit.apply(&old(), moment()))), timed),
            (text, corrected(edit.and_then(|edit| edit.apply_to_day(day, moment()))), untimed),
        ]
    }));
}

#[test]
fn an_edit_is_applied_on_the_clock_that_it_is_given() {
    assert_eq!(
        ["at 7", "cancel that"].map(|text| Edit::of_correction(text, moment())),
        [None, None]
    );
    let london = Moment { zone: zone("Europe/London"), ..moment() };
    let edit = Edit::of_correction("no, at 4pm", moment()).unwrap();
    assert_eq!(corrected(edit.apply(&old(), london)), "01-14 19:00");
    assert_eq!(corrected(edit.apply(&[], moment())), "01-13 16:00");
    let edit = Edit::at(NaiveTime::from_hms_opt(7, 30, 0).unwrap());
    assert_eq!(corrected(edit.apply(&old(), moment())), "01-14 07:30");
}

#[test]
fn an_event_has_a_title_a_start_and_a_length() {
    let cases = [
        ("dentist for Friday from 2 to 3:30pm", "dentist, 01-15 14:00, Some(90)"),
        ("ужин на завтра 19:00–21:00", "ужин, 01-14 19:00, Some(120)"),
        ("стоматолога на 15 марта на 14:00 на полтора часа", "стоматолога, 03-15 14:00, Some(90)"),
        ("врача на следующую среду на 15 часов", "врача, 01-20 15:00, None"),
        ("call tomorrow for 5pm for 90 minutes", "call, 01-14 17:00, Some(90)"),
        ("US visa interview on Friday at 9am", "US visa interview, 01-15 09:00, None"),
        ("table for 4 tomorrow at 7pm", "table for 4, 01-14 19:00, None"),
    ];
    check(cases.map(|(text, wanted)| {
        let event = when::read_event(text, moment());
        let (title, start) = (event.reading.subject(), outcome(Some(&event.reading)));
        (text, format!("{title}, {start}, {:?}", event.minutes), wanted)
    }));
}

#[test]
fn an_hour_is_read_on_the_day_that_was_named() {
    let cases = [
        ("15", "01-20 15:00"),
        ("на 15:30", "01-20 15:30"),
        ("from 2 to 4", "01-20 14:00"),
        ("3pm for an hour", "01-20 15:00"),
        ("friday 3pm", "01-15 15:00"),
        ("friday", "NoTime"),
        ("thanks", "none"),
    ];
    check(cases.map(|(text, wanted)| {
        let read = when::read_event_time(text, "2027-01-20".parse().ok(), moment());
        (text, outcome(read.map(|(reading, _)| reading).as_ref()), wanted)
    }));
}

#[test]
fn a_day_and_a_snooze_need_no_preposition() {
    let cases = [
        ("the 20th", "2027-01-20"),
        ("субботу", "2027-01-16"),
        ("5", ""),
        ("next week", ""),
        ("friday at 5", ""),
        ("3 days", ""),
    ];
    check(cases.map(|(text, wanted)| {
        (
            text,
            when::read_day(text, moment()).map(|day| day.to_string()).unwrap_or_default(),
            wanted,
        )
    }));
    assert_eq!(outcome(when::read_hour("15", moment()).as_ref()), "01-13 15:00");
    assert_eq!(outcome(Some(&when::after_minutes(10, moment()))), "01-13 10:30");
}

#[test]
fn any_verb_may_ask_if_the_caller_says_so() {
    let read = |before, verb, after| when::read_around(before, verb, after, moment());
    let asked = read("tomorrow at 9am ", "ask", "to call the school");
    assert_eq!((asked.subject(), &*outcome(Some(&asked))), ("call the school", "01-14 09:00"));
    assert_eq!(read("", "напоминай", "в пятницу про бассейн").kind(), "recurring");
    assert_eq!(read("don't ", "remind", "at 5pm").kind(), "none");
}

#[test]
fn fuzz_an_event_s_length_keeps_to_its_limits() {
    let samples = [
        "dentist for Friday from 2 to 3:30pm",
        "стоматолога на 15 марта на полтора часа",
        "ужин на завтра 19:00–21:00",
        "call tomorrow at 5pm for 90 minutes",
    ];
    fuzzer::Fuzzer::text(samples).slow(2).run(|text| {
        let event = when::read_event(text, moment());
        assert!(
            event.minutes.is_none_or(
                |minutes| (1..=when::Days::MAX_COUNT * 24 * 60).contains(&minutes.into())
            )
        );
        when::read_event_time(text, event.due.as_ref().map(|due| due.date), moment());
        when::read_around("", "", text, moment());
        event.minutes.is_some() && event.due.is_some()
    });
}
