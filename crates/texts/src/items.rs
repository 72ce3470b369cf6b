//! Tasks, ideas, posts and the journal.

use agenda::items::{Detail, Kind, Priority};
use when::Undated;

use super::Texts;

texts! {
    item_gone() => "There is no such item; it may have been deleted.", "Такой записи нет; возможно, она удалена.";
    tasks_do_not_repeat() => "I set no date: this can't repeat like that. For a repeating reminder, say \"remind me every…\".",
        "Срок не поставил: так повторять не получится. Для повторяющегося напоминания напишите «напоминай каждый…».";
    due_is_impossible() =>
        "There is no such date or time, so I took no date from this. To set one, write \"move it to Friday\".",
        "Такой даты или времени не бывает, поэтому срок я не поставил. Чтобы задать его, напишите «перенеси на пятницу».";
    due_is_unclear() =>
        "I couldn't tell which date to come you mean, so I took none. To set one, write \"move it to Friday\".",
        "Не понял, какая дата имеется в виду, поэтому срок не поставил. Чтобы задать его, напишите «перенеси на пятницу».";
    is_secret() => "🔒 Kept out of Notion", "🔒 Не попадает в Notion";
    make_secret() => "Keep out of Notion", "Скрыть из Notion";
    make_ordinary() => "Show in Notion", "Показать в Notion";
    reopen() => "Reopen", "Вернуть";
    date() => "Date", "Срок";
    set_priority() => "Priority", "Приоритет";
    edit_hint(id) => "\nTo reword it: /edit {id} new words", "\nИзменить текст: /edit {id} новый текст";
    edit_usage() =>
        "Give its number from /list, then what changes: /edit 12 call the bank on Friday !high",
        "Укажите номер из /list и что изменить: /edit 12 позвонить в банк в пятницу !срочно";
    find_usage() => "Give the words to look for: /find bank", "Напишите, что искать: /find банк";
    found() => "Found", "Найдено";
    nothing_found() => "I found nothing with those words.", "По этим словам ничего не нашёл.";
    nothing_planned() => "Nothing is planned.", "Ничего не запланировано.";
    coming_up() => "🔔 Coming up", "🔔 Скоро";
    heading_today() => "Today", "Сегодня";
    heading_tomorrow() => "Tomorrow", "Завтра";
    heading_week() => "The next seven days", "Ближайшие семь дней";
    heading_overdue() => "Overdue", "Просрочено";
    heading_undated() => "No date", "Без срока";
}

impl Texts {
    pub fn undated(self, why: Undated) -> Option<String> {
        match why {
            Undated::NoDate => None,
            Undated::Impossible => Some(self.due_is_impossible()),
            Undated::Repeats => Some(self.tasks_do_not_repeat()),
            Undated::Unclear => Some(self.due_is_unclear()),
        }
    }

    pub fn added(self, kind: Kind, number: i64, what: String) -> String {
        let (noun, verb) = match kind {
            Kind::Task => self.pick(("Task", "added"), ("Задача", "добавлена")),
            Kind::Idea => self.pick(("Idea", "added"), ("Идея", "добавлена")),
            Kind::Post => self.pick(("Post", "added"), ("Пост", "добавлен")),
            Kind::Journal => {
                self.pick(("Journal entry", "added"), ("Запись", "добавлена в дневник"))
            }
        };
        format!("{noun} {number} {verb}: {what}")
    }

    pub fn ask_title(self, kind: Kind) -> String {
        match kind {
            Kind::Task => self.pick(
                "What is the task? For example: pay rent by Friday !high #home",
                "Какая задача? Например: оплатить аренду до пятницы !срочно #дом",
            ),
            Kind::Idea => self.pick("What is the idea?", "Какая идея?"),
            Kind::Post => self.pick(
                "What is the post, and when does it go out?",
                "О чём пост и когда он выходит?",
            ),
            Kind::Journal => self.pick("What shall I write down?", "Что записать?"),
        }
        .to_owned()
    }

    pub fn list_heading(self, kind: Kind) -> String {
        match kind {
            Kind::Task => self.pick("Tasks", "Задачи"),
            Kind::Idea => self.pick("Ideas", "Идеи"),
            Kind::Post => self.pick("Posts", "Посты"),
            Kind::Journal => self.pick("Journal", "Дневник"),
        }
        .to_owned()
    }

    pub fn empty_list(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Task => self.pick(
                "No open tasks. /addtask adds one.",
                "Открытых задач нет. Добавить: /addtask",
            ),
            Kind::Idea => {
                self.pick("No ideas yet. /idea adds one.", "Идей пока нет. Добавить: /idea")
            }
            Kind::Post => self.pick(
                "No posts are planned. /post adds one.",
                "Постов в планах нет. Добавить: /post",
            ),
            Kind::Journal => self.pick(
                "The journal is empty. Try: /journal a good day mood:4",
                "Дневник пуст. Попробуйте: /journal хороший день настроение:4",
            ),
        }
    }

    pub fn priority(self, priority: Priority) -> String {
        match priority {
            Priority::High => self.pick("High priority", "Высокий приоритет"),
            Priority::Medium => self.pick("Medium priority", "Средний приоритет"),
            Priority::Low => self.pick("Low priority", "Низкий приоритет"),
        }
        .to_owned()
    }

    pub fn detail(self, detail: Detail) -> &'static str {
        match detail {
            Detail::Category => self.pick("Category", "Категория"),
            Detail::Source => self.pick("Source", "Источник"),
            Detail::Area => self.pick("Area", "Область"),
            Detail::Project => self.pick("Project", "Проект"),
            Detail::Platform => self.pick("Platform", "Платформа"),
            Detail::ContentType => self.pick("Format", "Формат"),
            Detail::Url => self.pick("URL", "Ссылка"),
            Detail::Mood => self.pick("Mood", "Настроение"),
            Detail::Energy => self.pick("Energy", "Энергия"),
            Detail::Type => self.pick("Type", "Тип"),
            Detail::Context => self.pick("Context", "Контекст"),
        }
    }
}
