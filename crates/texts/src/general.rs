//! Status, admission, and what is said when something fails.

use super::Texts;

texts! {
    model_would_add() =>
        "No model is connected. With one (OPENAI_API_KEY or OPENAI_BASE_URL) I could talk freely, \
         understand voice notes, notice your preferences and facts, and keep a summary of our chat.",
        "Модель не подключена. С ней (OPENAI_API_KEY или OPENAI_BASE_URL) я мог бы свободно беседовать, \
         понимать голосовые, замечать ваши предпочтения и факты, вести краткое содержание разговора.";
    not_understood() =>
        "I didn't catch that. Without a model I understand reminders (\"remind me at 6pm to call Mum\"), \
         tasks (\"add task buy milk\") and the commands in /help.",
        "Не понял. Без модели я понимаю напоминания («напомни в 18:00 позвонить маме»), \
         задачи («добавь задачу купить молоко») и команды из /help.";
    part_not_understood(words) =>
        "I didn't understand this part, and did nothing about it: {words}",
        "Эту часть я не понял и ничего с ней не сделал: {words}";
    keep_as_task(words) => "As a task: {words}", "В задачи: {words}";
    keep_as_fact() => "Remember it", "Запомнить";
    only_text() =>
        "I can't read that, but I can bring it back: reply to it with \"remind me about this tomorrow\".",
        "Прочитать это я не могу, зато могу напомнить: ответьте на сообщение «напомни об этом завтра».";
    unknown_command() => "I don't know that command. /help lists them.", "Такой команды нет. Список — в /help.";
    did_you_mean(name) => "I don't know that command. Did you mean /{name}?", "Такой команды нет. Может быть, /{name}?";
    masked() =>
        "🔒 I masked what looked confidential, so it is neither stored nor passed on. Telegram still shows your message.",
        "🔒 Я скрыл то, что похоже на секретные данные: они не сохраняются и никуда не передаются. \
         В Telegram ваше сообщение осталось.";
    only_a_secret() =>
        "Nothing was saved: I don't keep passwords or other secrets. A password manager is the place for it.",
        "Ничего не сохранено: пароли и другие секреты я не храню. Для них подойдёт менеджер паролей.";
    middle_left_out(count) =>
        "✂️ That is too long to read whole, so I read its start and its end. Characters skipped in the middle: {count}.",
        "✂️ Текст слишком длинный, поэтому я прочитал только начало и конец. Пропущено знаков в середине: {count}.";
    turn_failed() =>
        "Something went wrong with that message, and I had to give it up. Please try again.",
        "С этим сообщением что-то пошло не так, и я его пропустил. Попробуйте ещё раз.";
    too_many_steps() =>
        "That took too many steps, so I stopped. Try asking for one thing at a time.",
        "Получилось слишком много шагов, и я остановился. Попробуйте просить по одному делу.";
    model_is_slow() => "The model didn't answer in time.", "Модель не ответила вовремя.";
    model_is_out_of_quota() => "The model's quota is spent; the owner needs to top it up.", "У модели закончилась квота: владельцу нужно её пополнить.";
    model_is_misconfigured() =>
        "The model refuses my requests; the owner can find out why with `todo_bot doctor`.",
        "Модель отклоняет мои запросы; владельцу поможет `todo_bot doctor`.";
    model_is_down() => "The model isn't answering just now.", "Модель сейчас не отвечает.";
    rest_still_works() => "Reminders, tasks and commands work without it.", "Напоминания, задачи и команды работают и без неё.";
    model_retired(retired, replacement) =>
        "The model {retired} is no longer available, so I now use {replacement}. Set TG_AI_MODEL to choose for yourself.",
        "Модель {retired} больше недоступна, теперь я использую {replacement}. Выбрать другую можно в TG_AI_MODEL.";
    outage(from, to) =>
        "I was down for over 24 hours, and Telegram keeps messages no longer. Whatever anyone sent me \
         between {from} and {to} is lost, and needs sending again.",
        "Я не работал больше суток, а дольше Telegram сообщения не хранит. Всё, что мне писали в этот промежуток, \
         потеряно, это нужно отправить заново.\nНачало: {from}\nКонец: {to}";

    voice_needs_model() =>
        "I can't listen to recordings until a speech model is connected (OPENAI_API_KEY, or TG_STT_MODEL for \
         another server). Please type it.",
        "Пока не подключена модель распознавания речи (OPENAI_API_KEY или TG_STT_MODEL для другого сервера), \
         я не понимаю записи. Напишите текстом.";
    voice_not_set_up() =>
        "I can't listen to recordings until the bot's owner sets that up. Please type it.",
        "Я не могу слушать записи, пока владелец бота это не настроит. Напишите текстом.";
    voice_too_big(megabytes) =>
        "That recording is over {megabytes} MB, the most that Telegram gives a bot. Send a shorter one.",
        "Запись больше {megabytes} МБ, а больше Telegram боту не отдаёт. Пришлите покороче.";
    voice_out_of_reach() =>
        "I can't get at the files of this Bot API server. Its owner can set TELEGRAM_API_DIR to the server's folder; until then, please type.",
        "Мне недоступны файлы этого сервера Bot API. Владелец может указать его папку в TELEGRAM_API_DIR, а пока напишите текстом.";
    voice_silent() => "I heard no words in that recording.", "Я не услышал слов в этой записи.";
    voice_key_refused() =>
        "I can't listen to recordings: the speech server refuses its key (TG_STT_API_KEY or OPENAI_API_KEY). Please type it.",
        "Не могу слушать записи: сервер распознавания не принимает ключ (TG_STT_API_KEY или OPENAI_API_KEY). Напишите текстом.";
    voice_no_credit() =>
        "I can't listen to recordings: the speech model's account is out of credit. Please type it.",
        "Не могу слушать записи: на счёте модели распознавания кончились средства. Напишите текстом.";
    voice_model_gone() =>
        "I can't listen to recordings: the server has no such speech model (TG_STT_MODEL). Please type it.",
        "Не могу слушать записи: на сервере нет такой модели распознавания (TG_STT_MODEL). Напишите текстом.";
    voice_failed() =>
        "I couldn't transcribe that recording. Please send it again, or type it.",
        "Не удалось распознать запись. Пришлите её ещё раз или напишите текстом.";

    refusal(id) =>
        "This is a private assistant. Ask its owner for an invitation; your id is {id}.",
        "Это закрытый помощник. Попросите приглашение у владельца; ваш id — {id}.";
    owners_only() => "Only an owner of this bot can do that.", "Это может только владелец бота.";
    invite_from_telegram() =>
        "Invitations are Telegram links: send me /invite there.",
        "Приглашение — это ссылка в Telegram: отправьте мне /invite там.";
    invitation(days) =>
        "This link lets one person in, within {days} days. /people shows who is in.",
        "По этой ссылке сможет войти один человек, срок — {days} дн. Кто уже вошёл, видно в /people.";
    people() => "Who can use this bot", "Кто может пользоваться ботом";
    owner(name) => "{name}, owner", "{name}, владелец";
    remove_person(name) => "Remove {name}", "Удалить: {name}";
    person_removed(name) =>
        "{name} can no longer use the bot. Their data is kept, in case they are invited again.",
        "{name} больше не может пользоваться ботом. Данные сохранены на случай нового приглашения.";
    person_joined(name) => "{name} has joined by your invitation.", "По вашему приглашению теперь с нами {name}.";

    status_zone(zone, time) => "Time zone: {zone}, where it is {time}", "Часовой пояс: {zone}, сейчас {time}";
    status_memory_on() => "Chat memory: on", "Память чата: включена";
    status_memory_off() => "Chat memory: off", "Память чата: выключена";
    status_model(model) => "Model: {model}", "Модель: {model}";
    status_jobs(waiting, dead) => "Other jobs: {waiting} waiting, {dead} given up", "Другие задания: в очереди {waiting}, не удалось {dead}";
    model_not_connected() => "Model: not connected", "Модель: не подключена";
    context_heading() => "What the model would be told, beside its instructions:", "Что получила бы модель, помимо инструкций:";

    cancel() => "Cancel", "Отмена";
    cancelled() => "All right, never mind.", "Хорошо, не будем.";
    skip() => "Skip", "Пропустить";
    back() => "Back", "Назад";
    undo() => "Undo", "Отменить";
    change() => "Change", "Изменить";
    done() => "Done", "Готово";
    delete() => "Delete", "Удалить";
    keep() => "Keep", "Оставить";
    kept() => "Left as it was.", "Оставил как было.";
    to_list() => "To the list", "К списку";
    changed(what) => "Changed: {what}", "Изменено: {what}";
    deleted(what) => "Deleted: {what}", "Удалено: {what}";
    was(what) => "Was: {what}", "Было: {what}";
    and_more(count) => "…and {count} more", "…и ещё {count}";
    which_one() => "Which one do you mean?", "Что именно вы имеете в виду?";
    press_to_confirm() =>
        "That can't be undone, so it takes the button above.",
        "Отменить это будет нельзя, поэтому нажмите кнопку выше.";
    question_expired() => "That question has expired. Please ask again.", "Этот вопрос устарел. Попросите ещё раз.";
}

impl Texts {
    pub fn menu(self) -> Vec<(&'static str, String)> {
        let commands = [
            ("today", "What is on today", "Что сегодня"),
            ("month", "The month at a glance", "Месяц целиком"),
            ("reminders", "My reminders", "Мои напоминания"),
            ("list", "My tasks", "Мои задачи"),
            ("addtask", "Add a task", "Добавить задачу"),
            ("shopping", "The shopping list", "Список покупок"),
            ("lists", "All my lists", "Все мои списки"),
            ("memory", "What you remember of me", "Что ты обо мне помнишь"),
            ("prefs", "My preferences", "Мои предпочтения"),
            ("help", "All that I can do", "Всё, что я умею"),
        ];
        commands
            .into_iter()
            .map(|(name, english, russian)| (name, self.pick(english, russian).to_owned()))
            .collect()
    }

    pub fn model_failed(self, error: &llm::Error) -> String {
        let cause = match error {
            llm::Error::Timeout => self.model_is_slow(),
            llm::Error::Quota => self.model_is_out_of_quota(),
            passing if passing.is_transient() => self.model_is_down(),
            _ => self.model_is_misconfigured(),
        };
        format!("{cause} {}", self.rest_still_works())
    }

    /// The line that ends a list cut short.
    pub fn beyond(self, total: usize, shown: usize) -> Option<String> {
        (total > shown).then(|| self.and_more(total - shown))
    }

    /// The line that follows a change, from the old values of what changed.
    pub fn before(self, old: impl IntoIterator<Item = Option<String>>) -> Option<String> {
        let old: Vec<_> = old.into_iter().flatten().collect();
        (!old.is_empty()).then(|| self.was(old.join(", ")))
    }
}
