use serde_json::Value;
use when::{Moment, Reading, Rule, Schedule, answer, is_only_time, nag_pace, read, read_time};

use crate::{check, instant, moment, outcome, rows, show, zone};

#[test]
fn labelled_phrases_read_exactly_in_any_case_and_spacing() {
    for line in include_str!("../phrases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        let moment = Moment { now: instant(field("now")), zone: zone(field("tz")) };
        let expected: Vec<_> = case["expect"]
            .as_array()
            .unwrap()
            .iter()
            .map(|at| instant(at.as_str().unwrap()))
            .collect();
        let untidy =
            format!("\u{feff}{}\r\n", field("text").to_uppercase().replace(' ', " \u{a0}"));
        for text in [field("text"), &untidy] {
            let reading = read(text, moment);
            assert_eq!(
                (reading.kind(), &reading.occurrences(moment, 3)),
                (field("kind"), &expected),
                "{text}"
            );
        }
        assert!(read(field("text"), moment).subject().contains(field("subject")), "{line}");
    }
}

#[test]
fn hard_phrases() {
    check(rows(include_str!("requests.txt")).flat_map(|fields| {
        let reading = read(fields[0], moment());
        let subject =
            fields.get(2).map(|subject| (fields[0], reading.subject().to_owned(), *subject));
        let mark =
            if fields[1].ends_with("weekly") && is_weekly(&reading) { ", weekly" } else { "" };
        [(fields[0], outcome(Some(&reading)) + mark, fields[1])].into_iter().chain(subject)
    }));
}

fn is_weekly(reading: &Reading) -> bool {
    matches!(reading, Reading::Request(request) if matches!(
        &request.schedules[..],
        [Schedule::Series(series)] if matches!(series.rule(), Rule::Weekly { every: 1, .. })
    ))
}

/// How many times it comes, the first and the last.
fn extent(reading: &Reading) -> String {
    match &reading.occurrences(moment(), 100)[..] {
        [] => outcome(Some(reading)),
        all if all.len() == 100 => "endless".to_owned(),
        all => format!("{}: {} to {}", all.len(), show([all[0]]), show(all.last().copied())),
    }
}

#[test]
fn a_course_has_every_dose() {
    check(rows(include_str!("courses.txt")).flat_map(|fields| {
        let reading = read(fields[0], moment());
        let subject =
            fields.get(2).map(|subject| (fields[0], reading.subject().to_owned(), *subject));
        [(fields[0], extent(&reading), fields[1])].into_iter().chain(subject)
    }));
}

#[test]
fn a_course_survives_a_question_and_needs_no_request() {
    let answers = [
        ("remind me to take iron for 30 days", "8am", "30: 01-14 08:00 to 02-12 08:00"),
        ("remind me to take it", "8am and 8pm for 7 days", "14: 01-13 20:00 to 01-20 08:00"),
        (
            "напомни пить сироп 3 раза в день 5 дней",
            "в 8, 14 и 20",
            "15: 01-13 14:00 to 01-18 08:00",
        ),
        ("напомни пить сироп", "в 9 утра 5 дней", "5: 01-14 09:00 to 01-18 09:00"),
    ];
    check(answers.map(|(request, reply, wanted)| {
        let Reading::Ask(question) = read(request, moment()) else { panic!("{request}") };
        (reply, extent(&answer(&question.draft, reply, moment()).unwrap()), wanted)
    }));
    let bare = [
        ("каждые 12 часов 7 дней", "14: 01-13 22:20 to 01-20 10:20"),
        ("в 8 и 20 10 дней", "20: 01-13 20:00 to 01-23 08:00"),
        ("until monday 9am", "1: 01-18 09:00 to 01-18 09:00"),
    ];
    check(bare.map(|(text, wanted)| (text, extent(&read_time(text, moment()).unwrap()), wanted)));
}

#[test]
fn the_interval_of_a_nag_makes_no_series() {
    check(rows(include_str!("nagging.txt")).flat_map(|fields| {
        let reading = read(fields[0], moment());
        let pace = match &reading {
            Reading::Request(request) if request.nag => {
                request.pace.map_or("usual".to_owned(), |pace| {
                    let times = pace.times.map(|times| format!(" x{times}")).unwrap_or_default();
                    format!("{}{times}", pace.minutes)
                })
            }
            _ => "no".to_owned(),
        };
        let got = [outcome(Some(&reading)), pace, reading.subject().to_owned()];
        got.into_iter().enumerate().map(move |(index, got)| (fields[0], got, fields[index + 1]))
    }));
    let Reading::Ask(question) = read("remind me at 7 to pay, nag every 5 min", moment()) else {
        panic!()
    };
    assert_eq!(question.option(0).unwrap().pace, nag_pace("nag me every 5 minutes, please"));
    assert_eq!(nag_pace("повторяй каждые 5 минут, пока не сделаю").unwrap().minutes, 5);
    assert_eq!(nag_pace("remind me every 5 minutes"), None);
}

#[test]
fn time_words_alone_are_told_from_titles() {
    let times = "next week|Next month.|the weekend|weekend|to friday|by 30 February|yesterday|every monday|in March|March|\
        end of next week|end of the week|monday or tuesday|later|someday|early next week|sometime next year|2 weeks|evening|\
        move to next week|25:70|на следующей неделе|на следующую неделю|на выходных|на потом|вчера|в марте|до конца месяца|\
        по пятницам|31 февраля|перенеси на завтра|через пару дней|когда-нибудь|летом|завтра или послезавтра";
    let titles = "plan next week|\"Next week\"|«Пятница»|1984|7|Christmas|Eve|office hours|holidays|10 lessons|Sunday Times|\
        move|the end|план на неделю|отчёт за март|3 дня в Париже|next steps|";
    let cases = |list: &'static str, wanted| {
        list.split('|').map(move |text| (text, is_only_time(text).to_string(), wanted))
    };
    check(cases(times, "true").chain(cases(titles, "false")));
}

#[test]
fn nagging_is_noticed_and_left_out_of_the_subject() {
    for (text, subject) in [
        ("remind me at 5pm to pay until I do it", "pay"),
        ("напомни в 17:00 оплатить, пока не сделаю", "оплатить"),
    ] {
        let Reading::Request(request) = read(text, moment()) else { panic!("{text}") };
        assert_eq!((request.nag, &*request.subject), (true, subject));
    }
}

#[test]
fn a_corrected_course_keeps_its_times_of_day() {
    let (thrice, statin) = ("8am 2pm and 8pm for 7 days", "every day at 9pm");
    let cases = [
        (thrice, "actually for 10 days", "30: 01-13 14:00 to 01-23 08:00"),
        (thrice, "нет, 5 дней", "15: 01-13 14:00 to 01-18 08:00"),
        (thrice, "нет, на 5 дней", "15: 01-13 14:00 to 01-18 08:00"),
        (thrice, "no, until sunday", "14: 01-13 14:00 to 01-17 20:00"),
        (thrice, "нет, до воскресенья", "14: 01-13 14:00 to 01-17 20:00"),
        (thrice, "no, 6 times", "6: 01-13 14:00 to 01-15 08:00"),
        (thrice, "move it to monday", "21: 01-18 08:00 to 01-24 20:00"),
        (thrice, "no, in 2 days", "21: 01-15 08:00 to 01-21 20:00"),
        (thrice, "no, tomorrow", "21: 01-14 08:00 to 01-20 20:00"),
        (thrice, "no, at 9am and 9pm", "14: 01-13 21:00 to 01-20 09:00"),
        (statin, "no, for 2 weeks", "14: 01-13 21:00 to 01-26 21:00"),
        ("every 8 hours for 3 days", "no, every 6 hours", "12: 01-13 16:20 to 01-16 10:20"),
        ("every 8 hours for 3 days", "no, for 5 days", "15: 01-13 18:20 to 01-18 10:20"),
    ];
    check(cases.map(|(old, text, wanted)| {
        let Some(Reading::Request(old)) = when::read_time(old, moment()) else { panic!("{old}") };
        let got = match crate::correct(&old.schedules, text, moment()) {
            Some(when::Correction::Move(schedules)) => {
                extent(&Reading::Request(when::Request { schedules, ..old }))
            }
            other => format!("{other:?}"),
        };
        (text, got, wanted)
    }));
}
