//! Costs, and troubles that need an owner.

texts! {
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
    jobs_died(count) =>
        "⚠ Background jobs that I gave up on: {count}. /status gives the cause.",
        "⚠ Фоновых задач, с которыми я не справился: {count}. Причина — в /status.";
    retry_jobs() => "Retry them", "Повторить";
    retrying_jobs(count) => "Jobs being tried again: {count}.", "Повторяю фоновые задачи: {count}.";
    no_dead_jobs() => "✅ No failed background jobs are left.", "✅ Невыполненных фоновых задач не осталось.";
}

impl super::Texts {
    /// From [`llm::Purpose::name`].
    pub(crate) fn purpose(self, name: &str) -> &str {
        match name {
            "planner" => self.pick("Replies", "Ответы"),
            "summary" => self.pick("Summaries", "Сводки"),
            "preferences" => self.pick("Noticing preferences", "Поиск предпочтений"),
            "facts" => self.pick("Noticing facts", "Поиск фактов"),
            "day_note" => self.pick("Day notes", "Заметки о днях"),
            other => other,
        }
    }
}
