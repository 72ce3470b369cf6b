//! Costs, and troubles that need an owner.

texts! {
    button_is_lost() =>
        "I did nothing: my data was restored from a backup or started afresh, and what that button was for is not in it.",
        "Я ничего не сделал: данные восстановлены из резервной копии или начаты заново, и того, к чему относилась эта кнопка, в них нет.";
    your_usage() => "Your model tokens this week (days in UTC)", "Ваш расход токенов за неделю (дни по UTC)";
    everyones_usage() => "Everyone's model tokens this week (days in UTC)", "Общий расход токенов за неделю (дни по UTC)";
    no_usage() => "The model used no tokens this week.", "За неделю модель не потратила ни одного токена.";
    usage_line(purpose, sent, received) => "{purpose}: {sent} in, {received} out", "{purpose}: {sent} на входе, {received} на выходе";
    usage_cap(cap) => "\nEach person's daily limit: {cap}", "\nДневной лимит на человека: {cap}";
    tokens_used_up(renewal) =>
        "You've reached the daily limit for the model, which renews {renewal}. Reminders, tasks and the commands in /help still work.",
        "Дневной лимит модели исчерпан, он обновится: {renewal}. Напоминания, задачи и команды из /help работают как обычно.";
    quota_alert() =>
        "⚠ The model's account is out of credit. Top it up or raise its limit; until then I work by rules alone.",
        "⚠ На счёте модели кончились средства. Пополните его или поднимите лимит, а пока я работаю без неё.";
    key_alert() =>
        "⚠ The model's server refuses the key. Put a new one in OPENAI_API_KEY and restart me; until then I work by rules alone.",
        "⚠ Сервер модели не принимает ключ. Впишите новый в OPENAI_API_KEY и перезапустите меня, а пока я работаю без неё.";
    model_is_back() => "✅ The model answers again.", "✅ Модель снова отвечает.";
    facts_unread(days) =>
        "⚠ I can't notice facts in messages: the model gives no usable answer. The messages wait {days} days, and I try again \
         each night. The command todo_bot doctor says what to change. /remember still works.",
        "⚠ Не получается находить факты в сообщениях: модель не даёт годного ответа. Сообщения подождут {days} дней, каждую ночь \
         я пробую снова. Что поменять, подскажет команда todo_bot doctor. /remember работает как обычно.";
    facts_are_read() => "✅ I notice facts in messages again.", "✅ Я снова нахожу факты в сообщениях.";
    jobs_died(count) =>
        "⚠ Background jobs that I gave up on: {count}. /status gives the cause.",
        "⚠ Фоновых задач, с которыми я не справился: {count}. Причина — в /status.";
    database_is_down(cause) =>
        "⚠ I can't write to my database: {cause}\nSee that the disk has room and Postgres runs. Replies and reminders wait \
         until then, and I'll go on by myself. Telegram keeps messages for me for 24 hours.",
        "⚠ Не могу писать в свою базу данных: {cause}\nПроверьте, что на диске есть место и Postgres работает. Пока ответы и \
         напоминания ждут, потом я продолжу сам. Сообщения для меня Telegram хранит сутки.";
    database_is_back() => "✅ The database works again.", "✅ База данных снова работает.";
    clock_is_ahead(today) =>
        "⚠ My machine's clock says {today}, days ahead of Telegram's. Please set it right. Until then nothing expires, and \
         reminders may be held back.",
        "⚠ По часам моей машины сегодня {today}: они на несколько дней впереди часов Telegram. Поправьте их. Пока я ничего не \
         удаляю по сроку, а напоминания могут задерживаться.";
    backup_fails(cause) => "⚠ The daily backup fails: {cause}", "⚠ Не получается сделать ежедневную копию: {cause}";
    backup_works() => "✅ The daily backup works again.", "✅ Ежедневная копия снова делается.";
    clock_is_right() => "✅ My machine's clock is right again.", "✅ Часы моей машины снова идут верно.";
    flooded(most) =>
        "⚠ That is more than I can take: {most} messages in ten minutes, or as many unanswered. I'm skipping new ones \
         for now; send what matters again in ten minutes.",
        "⚠ Столько я принять не могу: предел — {most} сообщений за десять минут или столько же без ответа. Новые я пока \
         пропускаю; пришлите нужное ещё раз через десять минут.";
    turn_cut_short() =>
        "I did part of that, and then was interrupted. Please check what is there before you ask again.",
        "Часть я сделал, а потом меня прервали. Прежде чем просить снова, посмотрите, что уже есть.";
    retry_jobs() => "Retry them", "Повторить";
    retrying_jobs(count) => "Jobs being tried again: {count}.", "Повторяю фоновые задачи: {count}.";
    no_dead_jobs() => "✅ No failed background jobs are left.", "✅ Невыполненных фоновых задач не осталось.";
}

impl super::Texts {
    /// From [`llm::Purpose::name`].
    pub fn purpose(self, name: &str) -> &str {
        match name {
            "planner" => self.pick("Replies", "Ответы"),
            "summary" => self.pick("Summaries", "Сводки"),
            "preferences" => self.pick("Noticing preferences", "Поиск предпочтений"),
            "facts" => self.pick("Noticing facts", "Поиск фактов"),
            "day_note" => self.pick("Day notes", "Заметки о днях"),
            "picture" => self.pick("Reading pictures", "Чтение фото"),
            "document" => self.pick("Reading files", "Чтение файлов"),
            other => other,
        }
    }
}
