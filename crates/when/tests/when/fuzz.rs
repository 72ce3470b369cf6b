use chrono::TimeDelta;
use fuzzer::Fuzzer;
use when::{
    Correction, DayWindow, Question, Reading, Schedule, Stretch, Usually, Zone, answer, find_due,
    read, read_time, time_of_day,
};

use crate::{correct, moment};

fn column(table: &str, index: usize) -> impl Iterator<Item = &str> {
    table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(move |line| line.split(" | ").nth(index))
}

fn assert_ahead_and_storable(schedules: &[Schedule]) {
    assert!(!schedules.is_empty());
    assert!(schedules.iter().all(|one| one.next_after(moment().now).is_some()), "{schedules:?}");
    let stored = serde_json::to_string(schedules).expect("it is stored as JSON");
    assert_eq!(
        serde_json::from_str::<Vec<Schedule>>(&stored).expect("it is stored as JSON"),
        schedules
    );
}

/// Tells whether it is a request.
fn check(reading: Option<Reading>) -> bool {
    match &reading {
        Some(Reading::Request(request)) => assert_ahead_and_storable(&request.schedules),
        Some(Reading::Ask(question)) => {
            question.options.iter().for_each(|option| assert_ahead_and_storable(option));
            let stored = serde_json::to_string(question).expect("it is stored as JSON");
            assert_eq!(
                &serde_json::from_str::<Question>(&stored).expect("it is stored as JSON"),
                question
            );
        }
        _ => {}
    }
    matches!(reading, Some(Reading::Request(_)))
}

#[test]
fn every_request_and_due_date_lies_ahead() {
    let tables =
        [include_str!("requests.txt"), include_str!("courses.txt"), include_str!("nagging.txt")];
    Fuzzer::text(tables.into_iter().flat_map(|table| column(table, 0))).run(|text| {
        if let Ok(due) = find_due(text, moment()) {
            assert!(due.at.is_none_or(|at| at > moment().now), "{due:?}");
        }
        check(Some(read(&format!("напоминай {text}"), moment())));
        check(Some(read(text, moment())))
    });
}

#[test]
fn every_answer_and_correction_lies_ahead() {
    let Reading::Ask(question) = read("remind me every day at 7", moment()) else { panic!() };
    let samples = [
        "no, at 5pm",
        "нет, в полвосьмого вечера",
        "not 7 but 8",
        "2 hours earlier",
        "на 3 дня позже",
        "in 1.5 years",
        "через 90 секунд",
        "31.12.2027 23:59",
        "every 2nd week 5 times",
        "каждые 3 часа до 18",
        "the 15th of march",
        "cancel that",
    ];
    Fuzzer::text(samples.into_iter().chain(column(include_str!("stored.txt"), 0))).run(|text| {
        let corrections = [
            correct(&question.options.concat(), text, moment()),
            correct(&[Schedule::Once(moment().now + TimeDelta::days(1))], text, moment()),
            when::Edit::of_correction(text, moment())
                .and_then(|edit| edit.apply_to_day(moment().today(), moment())),
        ];
        for correction in corrections {
            if let Some(Correction::Move(schedules)) = correction {
                assert_ahead_and_storable(&schedules);
            }
        }
        check(answer(&question.draft, text, moment())) | check(read_time(text, moment()))
    });
}

#[test]
fn a_stored_schedule_only_goes_forward() {
    Fuzzer::json(column(include_str!("stored.txt"), 1)).run(|json| {
        let Ok(schedule) = serde_json::from_str::<Schedule>(json) else { return false };
        let instants: Vec<_> =
            [moment().now].into_iter().chain(schedule.after(moment().now).take(5)).collect();
        assert!(instants.is_sorted_by(|earlier, later| earlier < later), "{instants:?}");
        true
    });
}

#[test]
fn a_zone_reads_back_and_so_does_a_suggestion() {
    let samples =
        ["Europe/Berlin", "UTC+05:30", "gmt -4", "+0545", "МСК+2", "+5.75", "Нью-Йорк", "2:35 pm"];
    Fuzzer::text(samples).slow(20).run(|text| {
        match Zone::from_local_time(text, moment().now).map_or_else(|| text.parse(), Ok) {
            Ok(zone) => assert_eq!(zone.to_string().parse(), Ok(zone)),
            Err(unknown) => {
                assert!(unknown.nearest.is_none_or(|name| name.parse::<Zone>().is_ok()));
                return false;
            }
        }
        true
    });
}

#[test]
fn a_window_and_its_times_read_back() {
    assert!("22:00-22:00:30".parse::<DayWindow>().is_err());
    Fuzzer::text([
        "22:00-08:00",
        "from 10pm to 7:30am",
        "с 23 до 7 утра",
        "between noon and 14.30",
    ])
    .run(|text| {
        let Ok(window) = text.parse::<DayWindow>() else { return false };
        assert_eq!(window.to_string().parse(), Ok(window));
        assert_eq!(time_of_day(&window.start().format("%H:%M").to_string()), Some(window.start()));
        true
    });
}

#[test]
fn stretches_and_lengths_lie_in_the_text_and_within_a_day() {
    let samples = [
        "I work from 9 to 5:30pm",
        "сон (13:00–15:00), потом",
        "gym for 90 minutes",
        "на полтора часа",
    ];
    Fuzzer::text(samples).run(|text| {
        let stretches =
            [Usually::ByDay, Usually::Overnight].map(|usually| Stretch::find(text, usually));
        let stretches = stretches.into_iter().flatten().map(|one| (one.length(), one.words));
        let found: Vec<_> = stretches.collect();
        when::read_event(text, moment());
        for (length, words) in &found {
            assert!(!text[words.clone()].is_empty());
            assert!(TimeDelta::zero() < *length && *length <= TimeDelta::days(1), "{length}");
        }
        !found.is_empty()
    });
}
