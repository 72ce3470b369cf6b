//! Times that may have been taken wrongly.

texts! {
    other_date(date) => "I meant {date}", "Нет, {date}";
    time_is_no_title() =>
        "Time words alone are no title, so I kept the old one. If they are the title, put them in quotes.",
        "Одно лишь время названием не бывает, поэтому я оставил прежнее. Если это и есть название, возьмите его в кавычки.";
    set_in_assumed_zone(zone) =>
        "These were set before I knew your zone. Move them to these hours in {zone}?",
        "Это записано, когда я ещё не знал ваш пояс. Перенести на эти часы по {zone}?";
    leave_as_they_are() => "Leave as they are", "Оставить как есть";
    moved_to_zone(zone) => "These now follow {zone}:", "Теперь по {zone}:";
    left_as_they_were() => "They stay at the times that /reminders, /events and /list show.", "Оставил как есть: время видно в /reminders, /events и /list.";
    hour_has_passed_here() => "that hour has passed here, so it stays as it is", "этот час здесь уже прошёл, поэтому остаётся как есть";
}
