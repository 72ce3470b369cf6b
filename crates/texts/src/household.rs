//! Relations, dependants, chores and doses.

use memory::facts::household::Kin;

texts! {
    who_is_your(kin) => "Who is your {kin}?", "Кто это — {kin}?";
    not_in_the_family() => "Has no account here", "Не пользуется ботом";
    relation_noted(kin, name) => "Noted: {name} is your {kin}. It is in /prefs.", "Запомнил: {kin} — {name}. Это есть в /prefs.";
    relation_is_nobody(kin) => "Noted: your {kin} has no account here. It is in /prefs.",
        "Запомнил: {kin} не пользуется ботом. Это есть в /prefs.";
    just_us() => "Just us", "Только нам двоим";
    saved_for_couple(words) => "💑 Saved for just the two of you: {words}", "💑 Запомнил только для вас двоих: {words}";
    couples_event(event) => "💑 For just the two of you: {event}", "💑 Только для вас двоих: {event}";
    no_partner() => "\"Just us\" needs a partner in your family who is in no other couple. Tell me who it is: \"my husband is Tom\".",
        "Для «только нам двоим» нужен партнёр в вашей семье, у которого нет другой пары. Напишите, кто это: «мой муж — Дима».";
    say_it_again() => "Now send that message again.", "Теперь отправьте то сообщение ещё раз.";

    is_the_guest_family() => "Is your guest family? A family shares its lists, calendar and memory. Anyone else gets an assistant of their own.",
        "Вы приглашаете члена семьи? У семьи общие списки, календарь и память. Остальные получают отдельного помощника.";
    guest_is_family() => "Family", "Член семьи";
    guest_is_not_family() => "Not family", "Не из семьи";
    children_and_pets(names) => "Children and pets: {names}", "Дети и питомцы: {names}";
    add_dependant() => "Add a child or pet", "Добавить ребёнка или питомца";
    ask_dependant() => "Whom shall I add? For example \"daughter Mia, 7\" or \"dog Max\". The family will see it.",
        "Кого добавить? Например: «дочка Маша, 7 лет» или «кот Барсик». Это увидит вся семья.";
    too_many_dependants(most) => "A family may have up to {most} children, pets and other dependants. /memory lets you forget one.",
        "Детей, питомцев и других подопечных может быть не больше {most}. Удалить лишнего можно в /memory.";
    coming_for_them() => "Coming up", "Впереди";
    last_dose() => "Last dose noted", "Последняя запись о лекарстве";
    doses_noted() => "Noted, latest first:", "Записано, начиная с последнего:";
    no_doses() => "I have no such dose noted. To note one, say \"gave Mia 5 ml of Calpol at 10\".",
        "Таких записей у меня нет. Чтобы записать, напишите: «дала Маше 5 мл нурофена в 10».";
    others_may_have_doses() => "A dose that someone else noted shows here only if they shared it.", "Чужие записи видны здесь, только если ими поделились.";

    for_anyone() => "for anyone in the family", "для любого в семье";
    for_you() => "yours to do", "за вами";
    for_you_from(name) => "for you, from {name}", "вам, просит {name}";
    for_member(name) => "for {name}", "делает {name}";
    your_turn() => "your turn", "ваша очередь";
    turn_of(name) => "{name}'s turn", "очередь: {name}";
    then_turns(names) => "then {names}", "потом {names}";
    days_after_done(days) => "{days} d after it was last done", "через {days} дн. после выполнения";
    months_after_done(months) => "{months} mo after it was last done", "через {months} мес. после выполнения";
    done_and_next(title, next) => "✅ {title}\nNext: {next}", "✅ {title}\nДальше: {next}";
    marked_done_by(time, name) => "✅ marked as done {time} by {name}", "✅ отмечено {time} ({name})";
    task_is_set(task) => "📌 {task}", "📌 {task}";
    handed_back_to(name, title) => "Handed back to {name}: {title}", "Задача возвращена ({name}): {title}";
    hand_back() => "Hand back", "Вернуть задачу";
    swap_turns() => "Swap turns", "Поменяться";
    who_is_to_do_it() => "Who is to do it? They will see it.", "Кому это поручить? Он увидит задачу.";
    chore_added_by(name, task) => "👪 {name} set a task: {task}", "👪 Новая задача ({name}): {task}";
    chore_changed_by(name, task) => "👪 {name} changed a task: {task}", "👪 Задача изменена ({name}): {task}";
    chore_handed_by(name, task) => "👪 {name} changed who does it: {task}", "👪 У задачи другой исполнитель ({name}): {task}";
    chore_handed_back_by(name, task) => "👪 {name} handed a task back: {task}", "👪 Задача возвращена ({name}): {task}";
    chore_withdrawn_by(name, title) => "👪 {name} took a task away: {title}", "👪 Задача снята ({name}): {title}";
    nobody_to_hand_to() => "There is nobody else in your family to hand it to. /family invites someone.", "В семье больше некому это поручить. Пригласить: /family.";
    no_turns() => "Nothing is done in turns yet. Try \"bins every Tuesday, Tom and me in turns\".",
        "Дел по очереди пока нет. Например: «мусор каждый вторник, мы с Димой по очереди».";
    no_turn_to_swap() => "Those two have no turns to swap in this chore.", "В этом деле так поменяться очередью нельзя.";
    only_the_keepers_copy() => "A shared task goes to Notion only as the copy of the person whose Notion it is.",
        "Общая задача попадает в Notion только у того, чей это Notion.";
}

impl super::Texts {
    pub fn kin(self, kin: Kin) -> &'static str {
        match kin {
            Kin::Partner => self.pick("partner", "муж или жена"),
            Kin::Mother => self.pick("mum", "мама"),
            Kin::Father => self.pick("dad", "папа"),
            Kin::Son => self.pick("son", "сын"),
            Kin::Daughter => self.pick("daughter", "дочь"),
            Kin::Child => self.pick("child", "ребёнок"),
            Kin::Grandmother => self.pick("grandma", "бабушка"),
            Kin::Grandfather => self.pick("grandpa", "дедушка"),
            Kin::Brother => self.pick("brother", "брат"),
            Kin::Sister => self.pick("sister", "сестра"),
            Kin::Dog => self.pick("dog", "собака"),
            Kin::Cat => self.pick("cat", "кошка"),
            Kin::Pet => self.pick("pet", "питомец"),
        }
    }
}
