//! What a tap on an offer adds, and the dated things in a notice.

use intent::{Intent, Keep};

use crate::{moment, summary};

#[test]
fn a_tap_keeps_the_words_without_their_opening() {
    let cases = [
        (Keep::Task, "I need to sort out the loft", "Task sort out the loft"),
        (Keep::Task, "надо разобрать шкаф", "Task разобрать шкаф"),
        (Keep::Reminder, "remember to defrost the chicken", "remind defrost the chicken @NoTime"),
        (Keep::Reminder, "flight lands 6.40am on 19 jan", "remind flight lands @01-19 06:40"),
        (
            Keep::Event,
            "I have a meeting with Al on Friday at 10am",
            "event meeting with Al @01-15 10:00",
        ),
        (Keep::Event, "jake sleepover saturday", "event jake sleepover @2027-01-16"),
        (Keep::Event, "the school play is on Friday at 6pm", "event school play @01-15 18:00"),
        (Keep::Event, "концерт", "event концерт @NoTime"),
        (Keep::Goods, "need loo roll", "buy loo roll"),
        (Keep::Fact, "запиши показания воды 123 и 87", "Remember(\"показания воды 123 и 87\")"),
        (Keep::Fact, "I have to take insulin", "Remember(\"I have to take insulin\")"),
    ];
    let got = cases.map(|(keep, text, _)| summary::intent(&intent::kept_as(keep, text, moment())));
    assert_eq!(got, cases.map(|(.., wanted)| wanted));
}

const NOTICES: [(&str, &[&str]); 9] = [
    (
        "Уважаемые родители 1Б! 18 января выходим в школу к 8:15. 19 января в 18:30 родительское собрание, каб. 12. \
         До 20 января сдать 1500 руб. на экскурсию. Экскурсия 27 января в 10:00, с собой перекус.",
        &[
            "выходим в школу @01-18 08:15",
            "родительское собрание @01-19 18:30",
            "сдать 1500 руб. на экскурсию @2027-01-20 1d",
            "Экскурсия @01-27 10:00",
        ],
    ),
    (
        "Dear Parents, Spring term starts Tuesday 19 January. Year 10 parents' evening is on Thursday 21 January \
         4.30-7.30pm. Payment of £45 for the geography trip is due by 29 January; the trip is 8-10 March. \
         Half term is 15-19 February.",
        &[
            "Spring term starts @2027-01-19 1d",
            "Year 10 parents' evening @01-21 16:30 for 180",
            "Payment of £45 for the geography trip @2027-01-29 1d",
            "trip @2027-03-08 3d",
            "Half term @2027-02-15 5d",
        ],
    ),
    (
        "Reminder: non-uniform day is Friday 15 January and the bake sale is on 22 January at 3pm.",
        &["non-uniform day @2027-01-15 1d", "bake sale @01-22 15:00"],
    ),
    (
        "Football training on Tuesday is cancelled, back on 26 Jan",
        &["Football training @2027-01-26 1d"],
    ),
    (
        "Your appointment on 14 January at 10:30 has been moved to 21 January at 11:00",
        &["appointment @01-21 11:00"],
    ),
    ("Собрание переносится с 15 января на 22 января в 18:30", &["Собрание @01-22 18:30"]),
    (
        "NHS: Margaret Hill has an appointment on 23/02/2027 at 09:20 at Guy's Hospital. Reply CANCEL to cancel.",
        &["NHS: Margaret Hill has an appointment at Guy's Hospital @02-23 09:20"],
    ),
    ("Winter concert\n28 January, 6pm", &["Winter concert @01-28 18:00"]),
    ("Thank you for coming on 8 January. The office opens at 9am.", &[]),
];

#[test]
fn a_notice_gives_each_thing_that_is_to_come() {
    let got =
        NOTICES.map(|(notice, _)| {
            let plans = intent::dated_in(notice, moment()).into_iter();
            Vec::from_iter(plans.map(|(_, plan)| {
                summary::intent(&Intent::AddEvent(plan)).replacen("event ", "", 1)
            }))
        });
    assert_eq!(got, NOTICES.map(|(_, wanted)| wanted));
}

#[test]
fn fuzz_what_is_offered_has_a_title() {
    let kinds = [Keep::Reminder, Keep::Event, Keep::Task, Keep::Goods, Keep::Fact];
    fuzzer::Fuzzer::text(NOTICES.map(|(notice, _)| notice)).slow(8).run(|text| {
        intent::kept_as(kinds[text.len() % kinds.len()], text, moment());
        let found = intent::dated_in(text, moment());
        assert!(found.iter().all(|(_, plan)| !plan.title.is_empty()));
        !found.is_empty()
    });
}
