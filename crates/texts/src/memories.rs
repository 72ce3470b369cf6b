//! Long-term memory.

use memory::{
    action_log::{Object, Verb},
    continuity::Share,
    facts::Kind,
    notes::NoteKind,
};

use super::Texts;

texts! {
    saved_personal(what) => "Saved to personal memory: {what}", "Сохранено в личную память: {what}";
    saved_for_family(what) => "Saved to family memory: {what}", "Сохранено в семейную память: {what}";
    saved_for_group(what) => "Saved to this group's memory: {what}", "Сохранено в память группы: {what}";
    noted() => "Noted.", "Учту.";
    no_longer(what) => "No longer true: {what}", "Больше не так: {what}";
    true_again(what) => "Both stand. True again: {what}", "Оставляю оба. Снова в силе: {what}";
    nothing_earlier() => "I have nothing from before that.", "Более раннего у меня нет.";
    does_it_replace(what) => "Does it take the place of this?\n{what}", "Это вместо прежнего?\n{what}";
    would_replace(what) => "It may take the place of: {what}", "Это может заменить прежнее: {what}";
    replace_it() => "Replace it", "Заменить";
    replace_for_all() => "Replace it for all who see it", "Заменить у всех, кто это видит";
    keep_both() => "Keep both", "Оставить оба";
    namesakes_dose(what) =>
        "A dose for that name is shared: {what}\nIf it is the same child, tap Share. Add them in /family, and later doses follow.",
        "Для этого имени есть общая запись: {what}\nЕсли это тот же ребёнок, поделитесь и этой. Добавьте его в /family, и следующие записи будут общими сами.";
    already_known(what) => "I knew that, and will keep it: {what}", "Это я уже знаю и не забуду: {what}";
    not_remembered(what) => "Undone: {what}", "Отменено: {what}";
    undo_this(what) => "Undo: {what}", "Отменить: {what}";
    message_kept() => "I'll keep that message for good; /search finds it.", "Это сообщение я сохраню насовсем; найти его поможет /search.";
    remember_usage() =>
        "Say what: /remember my daughter is allergic to nuts. Or reply to a message with /remember to keep it whole.",
        "Напишите, что именно: «запомни, у дочки аллергия на орехи». Или ответьте «запомни» на сообщение, чтобы сохранить его целиком.";
    fact_too_long(most) =>
        "Not remembered: a fact may be up to {most} characters. To keep a long message whole, reply to it with /remember.",
        "Не запомнил: факт не может быть длиннее {most} знаков. Чтобы сохранить длинное сообщение целиком, ответьте на него «запомни».";

    what_i_remember() => "What I remember", "Что я помню";
    archive() => "Archive", "Архив";
    no_facts() => "Nothing here. /remember adds a fact.", "Здесь пусто. Добавить факт: «запомни …».";
    you_asked_on(day) => "you asked me to remember it, {day}", "вы попросили запомнить, {day}";
    heard_on(day) => "from your message of {day}", "из вашего сообщения от {day}";
    added_by(name, day) => "from {name}, {day}", "со слов: {name}, {day}";
    added_on(day) => "added {day}", "добавлено {day}";
    held_until(day) => "true until {day}", "было так до {day}";
    correct() => "Correct", "Исправить";
    pin() => "Pin", "Закрепить";
    unpin() => "Unpin", "Открепить";
    forget() => "Forget", "Забыть";
    type_correction(what) => "{what}\n\nType how it should read.", "{what}\n\nНапишите, как правильно.";
    memory_usage(word) =>
        "I don't know \"{word}\". For example: /memory archive health >0.5 from 2027-01-01 to 2027-03-31\n\
         The kinds are health, family, home, work, taste, plan and other. /memory notes shows my own notes.",
        "Не понимаю «{word}». Пример: /memory архив здоровье >0.5 с 01.01.2027 по 31.03.2027\n\
         Виды: здоровье, семья, дом, работа, вкусы, планы, прочее. Мои заметки: /memory заметки";
    my_notes() => "My own notes", "Мои заметки";
    no_notes() => "None yet.", "Пока нет.";

    search_usage() => "Say what to look for: /search holiday", "Напишите, что искать: /search отпуск";
    search_is_off() =>
        "Chat memory is off, so there is nothing to search. /memory lists what you asked me to remember.",
        "Память чата выключена, искать негде. То, что вы просили запомнить, — в /memory.";
    day_note(day, note) => "{day}, my note: {note}", "{day}, моя заметка: {note}";
    said_by_me() => "I", "я";
    said_by_you() => "you", "вы";
    forwarded_by_you() => "a forward", "пересланное";
    messages_go_back_to(day) =>
        "Messages go back to {day}; from before that I have facts, day notes and what you had me keep.",
        "Сообщения хранятся с {day}; о более раннем есть факты, заметки за день и то, что вы просили сохранить.";

    forget_usage() => "Say what to forget, in a distinctive word or two: /forget Perm", "Напишите одно-два отличительных слова: /forget Пермь";
    nothing_to_forget() => "I remember nothing with those words.", "С этими словами я ничего не помню.";
    shall_i_forget() => "Forget all this? It can't be undone.", "Забыть всё это? Отменить будет нельзя.";
    facts() => "Facts", "Факты";
    messages() => "Messages", "Сообщения";
    also_mentioned(count) => "Summaries, notes and log entries with those words: {count}", "Заметок и записей журнала с этими словами: {count}";
    what_else_goes() =>
        "Whatever I made of it goes too: summaries, notes and my log. Telegram's copy of the chat stays.",
        "Исчезнет и всё, что из этого сделано: краткое содержание, заметки, журнал. Сама переписка в Telegram останется.";
    forgotten(facts, messages, preferences) =>
        "Forgotten. Facts: {facts}, messages: {messages}, preferences: {preferences}.",
        "Забыто. Фактов: {facts}, сообщений: {messages}, предпочтений: {preferences}.";

    what_i_did(day) => "What I did on {day}:", "Что я делал ({day}):";
    did_nothing(day) => "My log has nothing for {day}.", "За этот день ({day}) в моём журнале ничего нет.";

    fact_counts(active, archived, closed) =>
        "Facts: {active} active, {archived} archived, {closed} no longer true",
        "Факты: активных {active}, в архиве {archived}, устаревших {closed}";
    pinned_beyond_limit(count) =>
        "Pinned beyond the active limit, and found by search: {count}",
        "Закреплённых сверх лимита активных (их находит поиск): {count}";
    by_kind(counts) => "By kind: {counts}", "По видам: {counts}";
    mean_significance(mean) => "Mean significance: {mean}", "Средняя значимость: {mean}";
    oldest_and_newest(oldest, newest) => "Oldest: {oldest}; newest: {newest}", "Самый старый: {oldest}; самый новый: {newest}";
    continuity(share) => "Returns after a pause that had the last day note: {share}", "Возвращения после паузы с заметкой о прошлом дне: {share}";
    recovery(share) => "Facts still found after their messages expired: {share}", "Факты, которые находятся после удаления их сообщений: {share}";
    coverage(share) => "Changes that are in my action log: {share}", "Изменения, попавшие в журнал действий: {share}";
    part_of(percent, part, whole) => "{percent}% ({part} of {whole})", "{percent}% ({part} из {whole})";
    none_yet() => "none yet", "пока не было";
}

impl Texts {
    pub fn share(self, Share { part, whole }: Share) -> String {
        (part * 100)
            .checked_div(whole)
            .map_or(self.none_yet(), |percent| self.part_of(percent, part, whole))
    }

    pub fn fact_kind(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Health => self.pick("health", "здоровье"),
            Kind::Family => self.pick("family", "семья"),
            Kind::Home => self.pick("home", "дом"),
            Kind::Work => self.pick("work", "работа"),
            Kind::Taste => self.pick("taste", "вкусы"),
            Kind::Plan => self.pick("plan", "планы"),
            Kind::Other => self.pick("other", "прочее"),
        }
    }

    pub fn note_kind(self, kind: NoteKind) -> &'static str {
        match kind {
            NoteKind::Learning => self.pick("Learned", "Усвоено"),
            NoteKind::Unfinished => self.pick("Unfinished", "Не закончено"),
        }
    }

    pub fn action(self, verb: Verb, object: Object) -> String {
        let verb = match verb {
            Verb::Added => self.pick("added", "добавил"),
            Verb::Changed => self.pick("changed", "изменил"),
            Verb::Finished => self.pick("ticked off", "закрыл"),
            Verb::Deleted => self.pick("removed", "удалил"),
            Verb::Sent => self.pick("sent", "отправил"),
            Verb::Snoozed => self.pick("snoozed", "отложил"),
        };
        let object = match object {
            Object::Reminder => self.pick("a reminder", "напоминание"),
            Object::Item => self.pick("a task or entry", "задачу или запись"),
            Object::Preference => self.pick("a preference", "предпочтение"),
            Object::Fact => self.pick("a fact", "факт"),
            Object::Note => self.pick("a note", "заметку"),
            Object::Digest => self.pick("a digest", "сводку"),
            Object::Person => self.pick("a person's access", "доступ человека"),
            Object::Family => self.pick("a family tie", "семейную связь"),
            Object::Calendar => self.pick("a calendar", "календарь"),
            Object::Event => self.pick("an event", "событие"),
            Object::List => self.pick("a list or its entry", "список или его пункт"),
            Object::Shopping => self.pick("shopping", "покупку"),
            Object::Memories => self.pick("what you had me forget", "то, что вы просили забыть"),
        };
        format!("{verb} {object}")
    }
}
