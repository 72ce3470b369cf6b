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
    whole_series_changed() => "That changed the whole series, not just one day. For one day, say \"just this once\".", "Изменилась вся серия, а не один день. Если нужен один, напишите «только в этот раз».";
    not_on(when) => "❌ Not on: {when}", "❌ Не будет: {when}";
    unseen_by(name) => "{name} doesn't see this event. Share shows it to the family.", "{name} не видит это событие. «Поделиться» покажет его семье.";
    all_day() => "All day", "Весь день";
    busy() => "Busy", "Занято";
    turns(age) => "turns {age}", "исполняется {age}";
    years_together(years) => "year {years}", "{years}-я годовщина";
    who_goes(who) => "👤 Who: {who}", "👤 Кто: {who}";
    who_takes(who) => "🚗 Taken by: {who}", "🚗 Отводит: {who}";
    event_notices(leads) => "🔔 I'll remind you {leads}.", "🔔 Напомню {leads}.";
    no_event_notices() => "🔕 You have no notices of it.", "🔕 Напоминаний о нём нет.";
    notice_has_passed(lead) => "{lead} (that has passed)", "{lead} (это время уже прошло)";
    impossible_length(days) =>
        "An event lasts from a minute to {days} days, and ends after it starts.",
        "Событие длится от минуты до {days} дней и кончается после начала.";
    not_for_the_family() =>
        "The family sees this event, and those words may be private, so I changed nothing. Make it personal first, or put them another way.",
        "Это событие видит семья, а слова могут быть личными, поэтому я ничего не изменил. Сначала сделайте его личным или скажите иначе.";
    move_which() => "It repeats. Which shall I move?", "Оно повторяется. Что перенести?";
    cancel_which() => "It repeats. Which shall I cancel?", "Оно повторяется. Что отменить?";
    only_this_one(day) => "This one: {day}", "Только {day}";
    from_now_on() => "From now on", "Это и все следующие";
    whole_series() => "All", "Все";
    last_time() => "The last time", "В последний раз";
    nothing_planned_for(days) => "Nothing is planned for {days}.", "На {days} ничего не запланировано.";
    on_many_days() => "Regularly", "Регулярно";
    as_picture() => "🖼 Picture", "🖼 Картинкой";
    as_text() => "As text", "Текстом";
    the_family() => "Family", "Семья";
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
