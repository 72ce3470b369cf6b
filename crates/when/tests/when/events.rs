//! The times of events, periods and notices. The cases are model-written and model-labelled.

use chrono::Weekday;
use when::{Days, Edit, Reading, Schedule};

use crate::{check, moment, outcome, zone};

#[test]
fn time_words_alone_give_an_event_its_time() {
    let read = |text| {
        let Some(event) = when::read_event_when(text, moment()) else { return "none".to_owned() };
        match (&event.reading, event.minutes) {
            (Reading::Request(request), Some(minutes)) if event.is_all_day => {
                let first = &request.schedules[0];
                let repeats = if matches!(first, Schedule::Series(_)) { " repeats" } else { "" };
                format!("{} {}d{repeats}", first.first().naive_utc(), minutes / Days::MINUTES)
            }
            (reading, minutes) => format!("{} {minutes:?}", outcome(Some(reading))),
        }
    };
    let cases = [
        ("2027-04-02", "2027-04-02 00:00:00 1d"),
        ("2027-04-02/2027-04-09", "2027-04-02 00:00:00 8d"),
        ("2027-04-02 to 2027-04-09", "2027-04-02 00:00:00 8d"),
        ("2027-03-08T09:30", "03-08 09:30 None"),
        ("2027-03-08T09:30/2027-03-08T11:00", "03-08 09:30 Some(90)"),
        ("2027-03-08 09:30-11:00", "03-08 09:30 Some(90)"),
        ("today", "2027-01-13 00:00:00 1d"),
        ("Friday all day", "2027-01-15 00:00:00 1d"),
        ("с 23 по 29 марта", "2027-03-23 00:00:00 7d"),
        ("every Monday", "2027-01-18 00:00:00 1d repeats"),
        ("every year on 14 March", "2027-03-14 00:00:00 1d repeats"),
        ("Friday 2-4pm", "01-15 14:00 Some(120)"),
        ("Friday 6pm to Sunday 3pm", "01-15 18:00 Some(2700)"),
        ("every Tuesday at 5pm, 2 lessons", "01-19 17:00, 01-26 17:00 None"),
        ("2027-04-02/2029-04-09", "Impossible None"),
        ("Cornwall 2-9 April", "none"),
        ("", "none"),
    ];
    check(cases.map(|(text, wanted)| (text, read(text), wanted)));
}

#[test]
fn a_period_is_read_whole() {
    let show = |days: Option<Days>| {
        days.map_or("none".to_owned(), |days| format!("{} {}", days.first, days.count()))
    };
    let ahead = [
        ("next week", "2027-01-18 7"),
        ("на выходных", "2027-01-16 2"),
        ("в январе", "2027-01-01 31"),
        ("march", "2027-03-01 31"),
        ("28-3 April", "2027-03-28 7"),
        ("с 30 декабря по 17 января", "2026-12-30 19"),
        ("Friday next week", "2027-01-22 1"),
        ("next 10 days", "2027-01-13 10"),
        ("last week", "2027-01-04 7"),
        ("до конца месяца", "2027-01-13 19"),
        ("9 April to 2 April", "none"),
        ("3 and 10 May", "none"),
        ("30 February", "none"),
        ("tomorrow at 5", "none"),
    ];
    check(ahead.map(|(text, wanted)| (text, show(when::read_period(text, moment())), wanted)));
    let behind = [("on Friday", "2027-01-08 1"), ("в марте", "2026-03-01 31")];
    check(
        behind.map(|(text, wanted)| (text, show(when::read_past_period(text, moment())), wanted)),
    );
}

#[test]
fn notices_are_read_whole() {
    let cases = [
        ("a week before and on the day", "Some([Days(7, None), Days(0, None)])"),
        ("a week and a day before", "Some([Days(7, None), Days(1, None)])"),
        ("за неделю, за день и за час", "Some([Days(7, None), Days(1, None), Minutes(60)])"),
        ("15 and 5 minutes before", "Some([Minutes(15), Minutes(5)])"),
        ("за полтора часа", "Some([Minutes(90)])"),
        ("the evening before at 8", "Some([Days(1, Some(20:00:00))])"),
        ("накануне в 6", "Some([Days(1, Some(18:00:00))])"),
        ("2 hours", "None"),
        ("an hour earlier", "None"),
        ("2 years before", "None"),
        ("a day before lunch", "None"),
    ];
    check(cases.map(|(text, wanted)| (text, format!("{:?}", when::read_leads(text)), wanted)));
}

#[test]
fn an_edit_is_stored_with_its_range_only_if_it_has_one() {
    let stored = |text| serde_json::to_string(&Edit::of_time(text, moment())).unwrap();
    assert!(!stored("5pm").contains("minutes"));
    let edit: Edit = serde_json::from_str(&stored("5-6:30pm")).unwrap();
    assert_eq!((edit.minutes(), edit.days()), (Some(90), None));
}

#[test]
fn a_far_occurrence_moves_within_its_own_week() {
    let thursday = crate::instant("2027-02-04T14:00:00Z");
    let edit = Edit::of_time("Friday", moment()).unwrap();
    let friday = Schedule::Once(crate::instant("2027-02-05T14:00:00Z"));
    let moved = edit.apply_to_one(&[Schedule::Once(thursday)], thursday, moment());
    assert_eq!(moved, Some(when::Correction::Move(vec![friday])));
}

#[test]
fn weeks_begin_as_is_the_custom() {
    let firsts = ["America/Chicago", "Asia/Tokyo", "Europe/London", "UTC+3"];
    let [sun, mon] = [Weekday::Sun, Weekday::Mon];
    assert_eq!(firsts.map(|name| zone(name).first_weekday()), [sun, sun, mon, mon]);
}

#[test]
fn fuzz_whole_days_are_whole_and_within_the_limit() {
    let samples = [
        "Cornwall Fri 2 - Sun 4 April 2027 all day",
        "с пятницы 18:00 до воскресенья 15:00",
        "for 7 days from 2027-04-02, 8 lessons 10-12",
        "за неделю и накануне в 8 вечера",
        "born 29.02.1948",
    ];
    fuzzer::Fuzzer::text(samples).slow(4).run(|text| {
        let _ = (when::read_leads(text), when::Yearly::find(text, moment()));
        let _ = (when::read_event_when(text, moment()), Edit::of_time(text, moment()));
        let event = when::read_event(text, moment());
        let days = event.minutes.filter(|_| event.is_all_day).unwrap_or(Days::MINUTES);
        assert!(days % Days::MINUTES == 0 && i64::from(days / Days::MINUTES) <= Days::MAX_COUNT);
        event.minutes.is_some() || when::find_dates(text, moment()).is_some()
    });
}
