//! The parsers that a feature keeps to itself are fuzzed beside it.

mod imports;

use fuzzer::Fuzzer;
use when::Moment;

use crate::{
    command::{Command, without_courtesy},
    press::Press,
};

pub(crate) fn moment() -> Moment {
    Moment { now: "2027-01-13T07:20:00Z".parse().unwrap(), zone: "Europe/Moscow".parse().unwrap() }
}

#[test]
fn a_command_s_arguments_are_the_person_s_own_words() {
    let samples = [
        "/set@todo_bot tz Europe/Berlin",
        "/reminders_on",
        "/lsit",
        "Please show me all my tasks",
        "could you forget about Ёжик, please?",
        "Запомни, что я живу в Риге",
        "добавь задачу: купить хлеб",
        "to-do: call Bob",
    ];
    Fuzzer::text(samples).run(|text| {
        assert!(text.contains(without_courtesy(text)));
        if let Some(name) = Command::nearest(text) {
            assert_ne!(Command::parse(&format!("/{name}")).unwrap().0, Command::Unknown);
        }
        let Some((command, arguments)) = Command::either_way(text) else { return false };
        assert!(text.contains(arguments));
        assert!(command != Command::Unknown || text.starts_with('/'));
        true
    });
}

#[test]
fn a_button_s_data_reads_back() {
    let samples = [
        r#"{"facts":[[false,"health",[0,100],[739000,0]],2]}"#,
        r#"{"reminder":[5,{"skip":1800000000}]}"#,
        r#"{"tick":[7,{"list":["task",1]}]}"#,
        r#"{"answer":[3,0]}"#,
        r#"{"due":[9,{"minutes":10}]}"#,
        r#"{"family":{"join":[1,{"fact":2}]}}"#,
        r#"{"good":[4,true]}"#,
    ];
    Fuzzer::json(samples).run(|data| {
        let Some(press) = Press::parse(data) else { return false };
        assert_eq!(Press::parse(&press.data()), Some(press));
        true
    });
}
