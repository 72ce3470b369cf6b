use fastrand::Rng;
use when::{DayWindow, Reading, Zone, answer, correct, correct_day, find_due, read, read_time};

use crate::moment;

const EXTREMES: &str = "0 00 24 31 60 99 999999999 99999999999999999999 9999-12-31 0000-00-00 31.02.9999 1/0 0.999999999 \
    99:99 every каждые in через years лет seconds times раз 0th 999999999th - . , : « \" ' @ пол no, нет, not с до earlier";

#[test]
fn no_input_panics_and_every_request_lies_ahead() {
    let words: Vec<_> = include_str!("requests.txt")
        .lines()
        .flat_map(|line| line.split('|').next().unwrap().split_whitespace())
        .collect();
    let extremes: Vec<_> = EXTREMES.split_whitespace().collect();
    let Reading::Ask(question) = read("remind me every day at 7", moment()) else { panic!() };
    let mut rng = Rng::with_seed(2027);
    for round in 0..6000 {
        let mut text = String::new();
        for _ in 0..rng.usize(1..7) {
            match rng.u8(..10) {
                0 => text.extend([rng.char(..), rng.char(..'\u{500}')]),
                1..=3 => text += extremes[rng.usize(..extremes.len())],
                _ => text += &words[rng.usize(..words.len() - 4)..][..rng.usize(1..4)].join(" "),
            }
            text += if rng.u8(..8) == 0 { "" } else { " " };
        }
        let request = read(&format!("{} {text}", ["remind me", "напоминай"][round % 2]), moment());
        for reading in
            [Some(request), read_time(&text, moment()), answer(&question.draft, &text, moment())]
        {
            if let Some(Reading::Request(request)) = reading {
                assert!(!request.schedules.is_empty(), "{text}");
                assert!(
                    request.schedules.iter().all(|one| one.next_after(moment().now).is_some()),
                    "{text}"
                );
            }
        }
        assert!(
            find_due(&text, moment())
                .ok()
                .is_none_or(|due| due.at.is_none_or(|at| at > moment().now)),
            "{text}"
        );
        correct(&question.options.concat(), &text, moment());
        correct_day(moment().now.date_naive(), &text, moment());
        text.parse::<DayWindow>().ok();
        if round % 300 == 0 {
            text.parse::<Zone>().ok();
        }
    }
}
