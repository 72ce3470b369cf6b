//! Reminders.

use messenger::outbox::Outcome;
use when::Doubt;

use super::Texts;

texts! {
    reminder_set(what) => "I'll remind you: {what}", "Напомню: {what}";
    no_subject() => "Reminder", "Напоминание";
    will_nag(minutes, most) =>
        "Again every {minutes} min until it is done, up to {most} times",
        "Буду напоминать каждые {minutes} мин, пока не сделаете, но не больше {most} раз";
    bring_back() => "Undo", "Вернуть";
    brought_back(what) => "Restored: {what}", "Восстановлено: {what}";
    you_are_welcome() => "You're welcome!", "Пожалуйста!";
    is_paused() => "⏸ paused", "⏸ на паузе";
    skipped(when) => "Skipped: {when}", "Пропущено: {when}";
    reminders() => "Reminders", "Напоминания";
    no_reminders() =>
        "No reminders are coming. Try \"remind me tomorrow at 9am to call the bank\".",
        "Напоминаний нет. Попробуйте: «напомни завтра в 9 утра позвонить в банк».";
    no_such_reminder() => "I found no such reminder. /reminders lists them.", "Такого напоминания не нашёл. Список — в /reminders.";
    reminder_gone() => "That reminder no longer exists.", "Этого напоминания больше нет.";
    time_has_passed() => "That time has passed, so nothing was stored. Please ask again.", "Это время уже прошло, ничего не сохранено. Попросите ещё раз.";
    offer_reminder(when) => "This mentions {when}. Shall I remind you?", "Здесь есть дата: {when}. Напомнить?";

    ask_when() => "When? Choose, or type a time.", "Когда? Выберите или напишите время.";
    ask_impossible() => "There is no such date or time. When shall it be?", "Такой даты или времени не бывает. Когда напомнить?";
    ask_past() => "That time has already passed. When shall it be?", "Это время уже прошло. Когда напомнить?";
    ask_half() => "Morning or evening?", "Утром или вечером?";
    ask_day() => "Which day do you mean?", "Какой день вы имеете в виду?";
    ask_unplaced(words) => "I'm not sure how to take \"{words}\". When exactly?", "Не уверен, как понять «{words}». Когда именно?";
    type_new_time() => "To when? Type a day or a time.", "На когда? Напишите день или время.";
    type_snooze_time() => "Until when? For example \"20 min\" or \"tomorrow at 6pm\".", "До какого времени? Например, «20 минут» или «завтра в 18:00».";

    move_it() => "Move", "Перенести";
    skip_next() => "Skip next", "Пропустить следующее";
    pause() => "Pause", "Пауза";
    resume() => "Resume", "Возобновить";
    nag() => "Nag me", "Напоминать, пока не сделаю";
    stop_nagging() => "Don't nag", "Напоминать один раз";
    history() => "History", "История";
    in_ten_minutes() => "Snooze 10 min", "Отложить на 10 мин";
    in_an_hour() => "Snooze 1 h", "Отложить на 1 ч";
    until_tomorrow() => "Tomorrow", "На завтра";
    other_time() => "Other time…", "Другое время…";
    done_with(what) => "Done: {what}", "Готово: {what}";
    all_done() => "All done", "Всё готово";

    was_due(when) => "This was due {when}.", "Должно было прийти: {when}.";
    and_since(when, count) => "{when} (and {count} more since)", "{when} (и ещё повторов: {count})";
    missed() => "⏰ I couldn't reach you with these on time:", "⏰ Не смог напомнить вовремя:";
    not_done_yet(open, all) => "Not done yet: {open} of {all}", "Не сделано: {open} из {all}";
    due_now() => "⏰ Due now:", "⏰ Пора:";
    snoozed(what, until) => "💤 {what}\nSnoozed until {until}", "💤 {what}\nОтложено: {until}";
    already_settled(what) => "{what}\nThis was already finished or moved.", "{what}\nЭто уже сделано или перенесено.";

    not_due_yet() => "It has not fallen due yet.", "Его время ещё не наступало.";
    due_at(when) => "Due {when}", "Срок: {when}";
    waits_to_be_sent() => "waiting to be sent", "ждёт отправки";
    delivered() => "delivered", "доставлено";
    hit_flood_limit() => "Telegram asked me to wait", "Telegram попросил подождать";
    was_blocked() => "not delivered: the bot was blocked", "не доставлено: бот был заблокирован";
    got_no_answer() => "Telegram didn't answer; trying again", "Telegram не ответил; пробую снова";
    was_refused(cause) => "refused: {cause}", "отклонено: {cause}";
    found_late() => "found overdue: I was down or blocked", "замечено с опозданием: я не работал или был заблокирован";
    nagged() => "repeated", "повторено";
    snoozed_until(until) => "snoozed until {until}", "отложено: {until}";
    you_skipped() => "you skipped it", "вы пропустили";
    you_finished() => "you marked it done", "вы отметили как сделанное";

    series_are_away(zone) =>
        "These series keep another zone's time. Move them to the same hours in {zone}, or keep home time?",
        "Эти регулярные напоминания идут по другому поясу. Перенести их на те же часы по {zone} или оставить домашнее время?";
    move_series() => "Move them", "Перенести";
    keep_home_time() => "Keep home time", "Оставить как дома";
    series_moved(zone) => "Your series now follow {zone}.", "Регулярные напоминания теперь идут по {zone}.";
    series_kept() => "Your series keep home time.", "Регулярные напоминания остаются по домашнему времени.";
}

impl Texts {
    pub fn doubt(self, doubt: &Doubt) -> String {
        match doubt {
            Doubt::NoTime => self.ask_when(),
            Doubt::Impossible => self.ask_impossible(),
            Doubt::Past => self.ask_past(),
            Doubt::AmOrPm => self.ask_half(),
            Doubt::WhichDay => self.ask_day(),
            Doubt::Unplaced(words) => self.ask_unplaced(words),
        }
    }

    pub fn outcome(self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Delivered => self.delivered(),
            Outcome::FloodLimit => self.hit_flood_limit(),
            Outcome::Blocked => self.was_blocked(),
            Outcome::NoAnswer => self.got_no_answer(),
            Outcome::Refused(cause) => self.was_refused(cause),
        }
    }
}
