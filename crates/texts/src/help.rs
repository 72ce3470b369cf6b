//! The greeting, and `/help` with its pages.

texts! {
    welcome() =>
        "Hello! I keep a family's reminders, plans and shopping. Try:\n\
         • remind me in 10 minutes to stretch\n\
         • schedule dentist on Friday at 2pm\n\
         • buy milk and bread\n\
         To share them, invite your partner with /family. /help has the rest.",
        "Здравствуйте! Я веду семейные напоминания, планы и покупки. Попробуйте:\n\
         • напомни через 10 минут размяться\n\
         • запиши стоматолога в пятницу в 14:00\n\
         • купи молоко и хлеб\n\
         Чтобы вести их вместе, пригласите партнёра: /family. Остальное — в /help.";
    all_set() => "All set. What shall I remind you of?", "Всё готово. О чём вам напомнить?";
    help() =>
        "Write as you would to a person:\n\
         • remind me tomorrow at 9am to call the bank\n\
         • schedule dentist on Friday at 2pm\n\
         • buy milk and bread\n\
         • remember the spare key is with the neighbours\n\n\
         /today, /reminders and /shopping show what there is. /undo takes back your last change.",
        "Пишите как человеку:\n\
         • напомни завтра в 9 утра позвонить в банк\n\
         • запиши стоматолога в пятницу в 14:00\n\
         • купи молоко и хлеб\n\
         • запомни, запасной ключ у соседей\n\n\
         /today, /reminders и /shopping покажут, что есть. /undo отменит последнее изменение.";

    topic_reminders() => "Reminders", "Напоминания";
    help_with_reminders() =>
        "\"remind me tomorrow at 9am to call the bank\", \"every Monday at 7pm remind me about the bins\"\n\
         Add \"until I do it\" to be nagged. Reply to any message to be reminded of it.\n\
         \"No, at 10\" or \"cancel that\" corrects the last one. \"Done\" or \"took my pills\" finishes one that has come.\n\
         /reminders — see and change them\n\
         /why — what happened to one",
        "«напомни завтра в 9 утра позвонить в банк», «каждый понедельник в 19:00 напоминай про мусор»\n\
         Добавьте «пока не сделаю», и я буду повторять. Ответьте на любое сообщение, чтобы я напомнил о нём.\n\
         «Нет, в 10» или «отмени» исправляет последнее. «Готово» или «выпила таблетки» закрывает пришедшее.\n\
         /reminders — посмотреть и изменить\n\
         /why — что случилось с напоминанием";
    topic_tasks() => "Tasks", "Задачи";
    help_with_tasks() =>
        "/addtask pay rent by Friday !high #home\n\
         /list, /today, /tomorrow, /week, /find WORDS\n\
         /done, /edit, /delete — with a number from the list\n\
         /idea, /post, /journal — add one; /ideas, /posts — list them\n\
         /reminders_on, /reminders_off — the daily digest and task notices",
        "/addtask оплатить аренду до пятницы !срочно #дом\n\
         /list, /today, /tomorrow, /week, /find СЛОВА\n\
         /done, /edit, /delete — с номером из списка\n\
         /idea, /post, /journal — идея, пост, запись в дневник; /ideas, /posts — списки\n\
         /reminders_on, /reminders_off — утренняя сводка и уведомления о задачах";
    topic_calendar() => "Calendar", "Календарь";
    help_with_calendar() =>
        "\"schedule dentist tomorrow at 2pm\", \"we're in Cornwall 2–9 April\", \"Mum's birthday is 14 March\", \"no piano next week\"\n\
         \"I work from 9 to 6\" helps me spot clashes.\n\
         /events — the list; /month — a picture\n\
         /calendars — other calendars, and this one on your phone",
        "«запиши стоматолога завтра в 14:00», «каникулы с 23 по 29 марта», «у Маши день рождения 5 февраля», «завтра английского не будет»\n\
         «Я работаю с 9 до 18» — чтобы я замечал накладки.\n\
         /events — список; /month — месяц картинкой\n\
         /calendars — другие календари и этот на телефоне";
    topic_family() => "Family and lists", "Семья и списки";
    help_with_family() =>
        "/family — invite a partner; in a group, link it\n\
         \"remind Anna at 6pm to…\", \"remind us…\", \"did Anna take her pills?\", \"when are we free on Saturday?\"\n\
         \"buy milk and bread\", \"bought milk\", /shopping\n\
         \"add sunscreen to the packing list\", /lists\n\
         \"task for Tom: clear the gutters\", \"bins every Tuesday, Tom and me in turns\"\n\
         \"our daughter Mia is 7\", \"gave Mia 5 ml of Calpol at 10\", \"what do we know about Mia?\"\n\
         Start with \"just us:\" to keep something between you and your partner.",
        "/family — пригласить партнёра; в группе — связать её с семьёй\n\
         «напомни Ане в 18:00…», «напомни нам…», «Аня выпила таблетки?», «когда мы свободны в субботу?»\n\
         «купи молоко и хлеб», «купил молоко», /shopping\n\
         «добавь пластырь в список для аптеки», /lists\n\
         «задача Диме: вынести ёлку», «мусор каждый вторник, мы с Димой по очереди»\n\
         «нашу дочку зовут Маша», «дала Маше нурофен в 10», «что мы знаем про Машу?»\n\
         Начните с «только для нас:», чтобы это осталось между вами и партнёром.";
    topic_memory() => "Memory", "Память";
    help_with_memory() =>
        "/remember my daughter is allergic to nuts — or reply with it to keep a message\n\
         /memory — see, correct and pin facts; /stats — figures\n\
         /search WORDS, /forget WORDS\n\
         /export — take all your data; /forget_me — erase it",
        "«запомни, у дочки аллергия на орехи» или /remember; ответом на сообщение — сохраню его целиком\n\
         /memory — посмотреть, исправить, закрепить факты; /stats — цифры\n\
         /search СЛОВА — найти, /forget СЛОВА — забыть\n\
         /export — выгрузить все свои данные; /forget_me — стереть их";
    topic_settings() => "Settings", "Настройки";
    help_with_settings() =>
        "/prefs, /set KEY VALUE, /unset KEY\n\
         /tz — your time zone\n\
         /context — what the model is told about you\n\
         /pictures — whether your photos go to the model, to find dates and lists in them\n\
         /start, /status, /sync, /usage\n\
         /token, /tokens — let another assistant use your memory",
        "/prefs, /set НАЗВАНИЕ ЗНАЧЕНИЕ, /unset НАЗВАНИЕ\n\
         /tz — часовой пояс\n\
         /context — что модель знает о вас\n\
         /pictures — отправлять ли ваши фото модели, чтобы найти в них даты и списки\n\
         /start, /status, /sync, /usage\n\
         /token, /tokens — доступ к вашей памяти для другого помощника";
    help_for_owners() => "/invite, /people — who may use the bot", "/invite, /people — кто может пользоваться ботом";
}
