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
    pub(crate) fn hours(self, span: &Span) -> String {
        let [start, end] = [span.start, span.end].map(|at| self.zone.local(at).format("%-H:%M"));
        format!("{start}–{end}")
    }
}
