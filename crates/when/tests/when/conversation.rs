use when::{Correction, Reading, answer, find_due, is_cancellation, read, read_time};

use crate::{check, correct, moment, outcome, show};

#[test]
fn an_answer_completes_its_question_and_swallows_nothing_else() {
    let cases = [
        ("remind me to call", "tomorrow at 5pm", "01-14 17:00"),
        ("remind me to call", "20 min", "01-13 10:40"),
        ("remind me tomorrow at 7 to call", "pm", "01-14 19:00"),
        ("remind me tomorrow at 7 to call", "am", "01-14 07:00"),
        ("напомни завтра в 7 позвонить", "вечера", "01-14 19:00"),
        ("напомни завтра в 7 позвонить", "в 19", "01-14 19:00"),
        ("remind me next week at 5pm to call", "friday", "01-22 17:00"),
        ("remind me yesterday at 5pm to call", "tomorrow", "01-14 17:00"),
        ("remind me tomorrow at 25:70 to call", "3pm", "01-14 15:00"),
        ("remind me every day at 7 to call", "evening", "01-13 19:00, 01-14 19:00, 01-15 19:00"),
        ("remind me to call", "at 7", "AmOrPm"),
        ("remind me to call", "what's the weather tomorrow", "none"),
        ("напомни позвонить", "завтра еду в Тверь", "none"),
        ("remind me to call", "ok", "none"),
    ];
    check(cases.map(|(request, reply, wanted)| {
        let Reading::Ask(question) = read(request, moment()) else { panic!("{request}") };
        assert!((1..=4).contains(&question.options.len()), "{request}");
        let stored =
            serde_json::from_value(serde_json::to_value(&question.draft).unwrap()).unwrap();
        let reading = answer(&stored, reply, moment());
        assert!(reading.as_ref().is_none_or(|reading| reading.subject() == question.subject));
        (reply, outcome(reading.as_ref()), wanted)
    }));
}

#[test]
fn an_answer_carries_the_subject_that_its_question_was_given() {
    let Some(Reading::Ask(question)) = read_time("tomorrow at 7", moment()) else { panic!() };
    let question = question.about("call the bank", true);
    let Some(Reading::Request(request)) = answer(&question.draft, "pm", moment()) else { panic!() };
    assert_eq!((&*request.subject, request.nag), ("call the bank", true));
}

#[test]
fn a_subject_that_comes_apart_from_its_time_raises_the_same_doubts() {
    let cases = [
        ("the 3pm meeting", "tomorrow", "Unplaced"),
        ("the 3pm meeting", "tomorrow at 2pm", "01-14 14:00"),
        ("Friday's report", "5pm", "WhichDay"),
        ("Friday's report", "today at 5pm", "01-13 17:00"),
        ("water the plants for 5 days", "6pm", "Unplaced"),
        ("book a hotel for 5 days", "6pm", "01-13 18:00"),
        ("пить сироп 2 дня", "в 18:00", "01-13 18:00, 01-14 18:00"),
        ("pay", "by the 25th each month", "01-25 09:00, 02-25 09:00, 03-25 09:00"),
        ("pay", "at 5pm and nag me every 10 minutes", "01-13 17:00"),
        ("pay", "every 10 minutes starting at 5pm until done", "01-13 17:00"),
    ];
    check(cases.map(|(subject, time, wanted)| {
        (time, outcome(when::read_parts(subject, time, false, moment()).as_ref()), wanted)
    }));
}

#[test]
fn bare_times() {
    let cases = [
        ("20 min", "01-13 10:40"),
        ("2 часа", "01-13 12:20"),
        ("на полчаса", "01-13 10:50"),
        ("через час", "01-13 11:20"),
        ("tomorrow", "01-14 09:00"),
        ("до понедельника", "01-18 09:00"),
        ("2027-03-05T07:30:00", "03-05 07:30"),
        ("2027-03-05T10:00", "03-05 10:00"),
        ("2027-03-05 12:00", "03-05 12:00"),
        ("2026-03-05T10:00", "Past"),
        ("20", "none"),
        ("tomorrow call mom", "none"),
        ("", "none"),
    ];
    check(cases.map(|(text, wanted)| (text, outcome(read_time(text, moment()).as_ref()), wanted)));
}

#[test]
fn corrections_keep_what_they_do_not_restate() {
    let (once, series) = ("tomorrow at 9am", "every monday at 7pm");
    let (twice, daily) = ("tomorrow at 9am and 6pm", "every day at 11am and 6pm");
    let (two_days, weekly) = ("friday and saturday at 9am", "every monday and thursday at 7pm");
    let cases = [
        (once, "нет, в 10", "01-14 10:00"),
        (once, "не завтра, а в пятницу", "01-15 09:00"),
        (once, "лучше в 11", "01-14 11:00"),
        (once, "перенеси на субботу", "01-16 09:00"),
        (once, "перенеси с 9 на 11", "01-14 11:00"),
        (once, "перенеси на 3 часа дня", "01-14 15:00"),
        (once, "на час позже", "01-14 10:00"),
        (once, "нет, вечером", "01-14 19:00"),
        (once, "no, 10am", "01-14 10:00"),
        (once, "actually make it friday", "01-15 09:00"),
        (once, "friday, not tomorrow", "01-15 09:00"),
        (once, "30 minutes earlier", "01-14 08:30"),
        (once, "no, in 2 hours", "01-13 12:20"),
        (once, "no, today", "Past"),
        (series, "move it to 6", "01-18 18:00, 01-25 18:00"),
        (series, "no, tuesday", "01-19 19:00, 01-26 19:00"),
        (series, "на полчаса раньше", "01-18 18:30, 01-25 18:30"),
        (once, "move it to завтра в 18:30", "01-14 18:30"),
        (once, "move it to в пятницу вечером", "01-15 19:00"),
        (once, "move it to через 2 часа", "01-13 12:20"),
        (once, "move it to 5 марта", "03-05 09:00"),
        (once, "move it to in 3 days", "01-16 09:00"),
        (once, "move it to every friday at 6pm", "01-15 18:00, 01-22 18:00"),
        (once, "move it to по будням в 8:30", "01-14 08:30, 01-15 08:30"),
        (once, "move it to каждые 2 часа", "01-13 12:20, 01-13 14:20"),
        (once, "move it to 2027-03-08", "03-08 09:00"),
        (once, "move it to 2027-03-08T19:30", "03-08 19:30"),
        (once, "move it to 2027-03-08 10:30", "03-08 10:30"),
        (series, "move it to каждый день в 8 утра", "01-14 08:00, 01-15 08:00"),
        (series, "move it to every friday", "01-15 19:00, 01-22 19:00"),
        (series, "move it to по вторникам", "01-19 19:00, 01-26 19:00"),
        (series, "move it to 2027-03-08T09:30", "Unplaced"),
        ("every day at 7pm", "move it to every friday", "01-15 19:00, 01-22 19:00"),
        (once, "нет, напомни в 11:00", "01-14 11:00"),
        (once, "напомни лучше в 17:00", "01-14 17:00"),
        (once, "remind me at 5 instead", "01-14 17:00"),
        (once, "remind me about it an hour earlier", "01-14 08:00"),
        (once, "no, at 10am and 6pm", "01-14 10:00, 01-14 18:00"),
        (once, "remind me at 5", "none"),
        (once, "давай напомни через час", "none"),
        (once, "no, remind me at 5 to cook", "none"),
        (series, "no, remind me at 8", "01-18 20:00, 01-25 20:00"),
        (twice, "не в 18, а в 11", "01-14 09:00, 01-14 11:00"),
        (twice, "not 9am but 5pm", "01-14 17:00, 01-14 18:00"),
        (twice, "no, 7pm", "01-14 09:00, 01-14 19:00"),
        (twice, "no, friday", "01-15 09:00, 01-15 18:00"),
        (twice, "no, at 10am on friday", "01-15 10:00, 01-15 18:00"),
        (twice, "no, in 2 hours", "01-13 12:20, 01-14 18:00"),
        (twice, "на час позже", "01-14 10:00, 01-14 19:00"),
        (daily, "перенеси с 18 на 12", "01-13 11:00, 01-13 12:00"),
        (daily, "move it to every friday", "01-15 11:00, 01-15 18:00"),
        (two_days, "no, at 10", "01-15 10:00, 01-16 10:00"),
        (two_days, "not saturday but sunday", "01-15 09:00, 01-17 09:00"),
        (weekly, "не в понедельник, а во вторник", "01-14 19:00, 01-19 19:00"),
        (once, "cancel that", "cancel"),
        (once, "отмени", "cancel"),
        (once, "в 10", "none"),
        (once, "no", "none"),
        (once, "no, I work tomorrow", "none"),
    ];
    check(cases.map(|(old, text, wanted)| {
        let Some(Reading::Request(old)) = read_time(old, moment()) else { panic!("{old}") };
        let got = match correct(&old.schedules, text, moment()) {
            None if is_cancellation(text) => "cancel".to_owned(),
            Some(Correction::Move(schedules)) => {
                let moved = Reading::Request(when::Request { schedules, ..old });
                show(moved.occurrences(moment(), 2))
            }
            Some(Correction::Day(day)) => day.to_string(),
            Some(Correction::Ask(question)) => outcome(Some(&Reading::Ask(question))),
            None => outcome(None),
        };
        (text, got, wanted)
    }));
    assert!(is_cancellation("Ой, не надо!") && !is_cancellation("cancel my gym membership"));
}

#[test]
fn due_dates() {
    let cases = [
        ("buy milk by friday", "2027-01-15 [] buy milk"),
        ("сдать отчёт до 15 января", "2027-01-15 [] сдать отчёт"),
        ("завтра в 15:00 врач", "2027-01-14 [01-14 15:00] врач"),
        ("dentist tomorrow at 3", "2027-01-14 [01-14 15:00] dentist"),
        ("call mom today", "2027-01-13 [] call mom"),
        (
            "Вчера был педсовет. Собрание 20 января. Начало в 18:00",
            "2027-01-20 [01-20 18:00] Вчера был педсовет. Собрание Начало",
        ),
        ("Экскурсия 20 января, концерт 25 января", "Unclear"),
        ("2027-03-08", "2027-03-08 [] "),
        ("2027-03-08T09:30", "2027-03-08 [03-08 09:30] "),
        ("2027-03-08 09:30", "2027-03-08 [03-08 09:30] "),
        ("2027-03-08T07:15:00", "2027-03-08 [03-08 07:15] "),
        ("buy 2 apples", "NoDate"),
        ("read Friday's notes", "NoDate"),
        ("gym every monday", "Repeats"),
        ("pay rent on february 30", "Impossible"),
        ("prepare for Monday meeting", "NoDate"),
        ("prepare for Monday meeting by friday", "2027-01-15 [] prepare for Monday meeting"),
    ];
    check(cases.map(|(text, wanted)| {
        let due = find_due(text, moment())
            .map(|due| format!("{} [{}] {}", due.date, show(due.at), due.rest));
        (text, due.unwrap_or_else(|why| format!("{why:?}")), wanted)
    }));
}

#[test]
fn what_pasting_leaves_behind_stays_out_of_the_subject() {
    for text in [
        "remind\u{a0}me at 5pm to call\u{a0}Bob",
        "remind me at 5pm to call Bob\0",
        "**remind me at 5pm to call Bob**",
    ] {
        assert_eq!(read(text, moment()).subject(), "call Bob", "{text}");
    }
}
