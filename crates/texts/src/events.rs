//! Events, their clashes, and free time.

use agenda::conflicts::Span;

use super::Calendar;

texts! {
    events() => "Events", "События";
    no_events() => "No events are coming.", "Ближайших событий нет.";
    event_usage() =>
        "Say what and when: \"schedule dentist tomorrow at 2pm for 30 minutes\".",
        "Напишите, что и когда: «запиши стоматолога завтра в 14:00 на полчаса».";
    event_at_what_time(title, day) => "❓ {title}, {day}\nAt what time?", "❓ {title}, {day}\nВо сколько?";
    personal_event(what) => "📅 Personal event: {what}", "📅 Личное событие: {what}";
    family_event(what) => "📅 Family event: {what}", "📅 Семейное событие: {what}";
    group_event(what) => "📅 This group's event: {what}", "📅 Событие группы: {what}";
    event_gone() => "That event is gone.", "Этого события больше нет.";
    event_added_by(name, what) => "👪 {name} added an event: {what}", "👪 Новое событие ({name}): {what}";
    event_moved_by(name, what) => "👪 {name} moved an event: {what}", "👪 Событие перенесено ({name}): {what}";
    event_deleted_by(name, what) => "👪 {name} deleted an event: {what}", "👪 Событие удалено ({name}): {what}";
    whole_series_changed() => "That changed the whole series, not just one day.", "Изменилась вся серия, а не один день.";
    only_whole_series() =>
        "I can't cancel one day of a series, so nothing has changed. Delete removes all of it.",
        "Отменить один день серии я не умею, поэтому ничего не изменил. «Удалить» уберёт её целиком.";
    no_all_day_events() =>
        "I have no all-day events. Give the hours, such as \"from 9am to 6pm\".",
        "Событий на весь день у меня нет. Напишите часы, например «с 9 до 18».";
    keep_anyway() => "Keep it there anyway, or move it?", "Всё равно оставить или перенести?";
    you_work(hours) => "You work {hours}.", "Вы работаете {hours}.";
    clashes_with_routine(words, hours) => "It overlaps \"{words}\" ({hours}).", "В это время: «{words}» ({hours}).";
    clashes_with_event(title, hours) => "It overlaps \"{title}\", {hours}.", "В это время: «{title}», {hours}.";
    member_is_busy(name, hours) => "{name} is busy {hours}.", "{name}: занято {hours}.";
    create_anyway() => "Create it anyway, or move it?", "Всё равно создать или перенести?";
    create() => "Create", "Создать";
    free_together() => "You are all free:", "Свободны все:";
    free_alone() => "You are free:", "Вы свободны:";
    no_free_time() => "no free time", "свободного времени нет";
    only_what_is_shared() =>
        "That counts everyone's events, but of the others' routines only those that they have shared.",
        "Учтены события всех, а из распорядка остальных — только то, чем они поделились.";
}

impl Calendar {
    /// "9:00–18:00".
    pub fn hours(self, span: &Span) -> String {
        let [start, end] = [span.start, span.end].map(|at| self.zone.local(at).format("%-H:%M"));
        format!("{start}–{end}")
    }
}
