//! Preferences, the time zone and quiet hours.

use memory::preferences::{Entry, Invalid, Key};
use when::UnknownZone;

use super::Texts;

texts! {
    preferences() => "Your preferences", "Ваши предпочтения";
    no_preferences() =>
        "No preferences yet. Set one like this: /set tone short and dry",
        "Предпочтений пока нет. Задать можно так: /set стиль коротко и по делу";
    project_scope() => "project", "проект";
    inactive() => "inactive", "не действует";
    switch_on() => "Switch on", "Включить";
    switch_off() => "Switch off", "Выключить";
    remove() => "Remove", "Удалить";
    save() => "Save", "Сохранить";
    dont_save() => "Don't save", "Не сохранять";
    offer_preference(what) => "Shall I save this preference?\n{what}", "Сохранить это предпочтение?\n{what}";
    saved(what) => "Saved: {what}", "Сохранено: {what}";
    your_zone(zone) => "time zone — {zone}", "часовой пояс — {zone}";
    your_quiet_hours(hours) => "quiet hours — {hours}", "тихие часы — {hours}";
    not_saved() => "Not saved, and I won't offer it again.", "Не сохраняю и больше не предложу.";
    removed(what) => "Removed: {what}", "Удалено: {what}";
    no_such_preference(key) => "You have no preference named {key}. /prefs lists them.", "Предпочтения {key} у вас нет. Список — в /prefs.";
    set_usage() =>
        "Give a name and a value: /set tone short and dry\n\
         I obey these myself: timezone, language, quiet_hours, daily_digest_at, daily_digest_silent, \
         reminders_enabled, notice_before, chat_memory_enabled, notion_sync_enabled. Any other goes to the model.",
        "Нужны название и значение: /set стиль коротко и по делу\n\
         Эти я выполняю сам: timezone, language, quiet_hours, daily_digest_at, daily_digest_silent, \
         reminders_enabled, notice_before, chat_memory_enabled, notion_sync_enabled. Остальные передаются модели.";
    key_nearly(key, value) =>
        "Not saved. Did you mean /set {key} {value}?\nTo keep the name as you typed it, put it in quotes.",
        "Не сохранено. Может быть, /set {key} {value}?\nЧтобы оставить своё название, возьмите его в кавычки.";
    unset_usage() => "Name the preference: /unset tone", "Укажите название: /unset стиль";
    bad_name(most) => "Not saved: a name is up to {most} letters, digits or underscores.", "Не сохранено: название — это до {most} букв, цифр или подчёркиваний.";
    no_value() => "Not saved: the value is empty.", "Не сохранено: значение пустое.";
    long_value(most) => "Not saved: a value may be up to {most} characters.", "Не сохранено: значение не может быть длиннее {most} знаков.";
    bad_value(name, examples) => "Not saved: {name} takes a value such as {examples}.", "Не сохранено: для {name} нужно значение вроде {examples}.";
    notice_comes(minutes) =>
        "I'll warn you {minutes} min before each event and each task that has a time.",
        "Буду предупреждать за {minutes} мин до каждого события и задачи со временем.";
    no_notice_ahead() => "I'll warn you ahead only where you ask for it.", "Буду предупреждать заранее, только когда попросите.";
    no_model_obeys() =>
        "It changes nothing yet: only a model can follow it, and none is connected.",
        "Пока это ни на что не влияет: учесть такое может только модель, а она не подключена.";
    code_does_not_obey() =>
        "It won't change the reminders and notices that I send by the clock. /set lists what does.",
        "На напоминания и уведомления, которые я шлю по часам, это не повлияет. Что влияет, покажет /set.";
    memory_is_off() =>
        "From now on I neither keep nor use this chat's messages.",
        "С этого момента я не сохраняю и не использую сообщения этого чата.";
    notices_are_on() => "The daily digest and task notices are on.", "Утренняя сводка и уведомления о задачах включены.";
    notices_are_off() =>
        "The daily digest and task notices are off. Reminders that you ask for still come.",
        "Утренняя сводка и уведомления о задачах выключены. Напоминания, о которых вы просите, будут приходить.";

    ask_zone(zone, time) =>
        "What is your time zone? Send your city, an offset such as +3, or the time on your clock. \
         For now I use {zone}, where it is {time}.",
        "Какой у вас часовой пояс? Напишите город, смещение вроде +3 или сколько сейчас на ваших часах. \
         Пока я использую {zone}, там сейчас {time}.";
    use_zone(zone) => "{zone} is right", "Да, {zone}";
    zone_skipped(zone) => "I'll go on with {zone}; /tz changes it.", "Остаюсь на {zone}; изменить можно через /tz.";
    local_time_is(time) => "Your time is now {time}.", "У вас сейчас {time}.";
    zone_assumed(zone) => "I assumed the time zone {zone}; /tz sets yours.", "Считаю, что ваш часовой пояс — {zone}; задать свой: /tz.";
    zone_not_known() =>
        "I don't know that time zone. Try a large city nearby, an offset such as +3, or the time on your clock.",
        "Такого часового пояса я не знаю. Назовите крупный город рядом, смещение вроде +3 или время на ваших часах.";
    zone_nearly(nearest) => "I don't know that time zone. Did you mean /tz {nearest}?", "Такого часового пояса я не знаю. Может быть, /tz {nearest}?";
    ask_quiet_hours() =>
        "When shall I keep quiet? Only the reminders that you set come then. Choose, or type your own hours.",
        "Когда вас не беспокоить? В эти часы придут только напоминания, которые вы поставили. Выберите или напишите свои часы.";
}

impl Texts {
    pub fn invalid_preference(self, invalid: &Invalid) -> String {
        match invalid {
            Invalid::Key => self.bad_name(Key::MAX_CHARS),
            Invalid::Empty => self.no_value(),
            Invalid::TooLong => self.long_value(Entry::MAX_VALUE_CHARS),
            Invalid::Value(known) => self.bad_value(known.key(), known.examples()),
        }
    }

    pub fn zone_unknown(self, unknown: &UnknownZone) -> String {
        unknown.nearest.as_ref().map_or(self.zone_not_known(), |nearest| self.zone_nearly(nearest))
    }
}
