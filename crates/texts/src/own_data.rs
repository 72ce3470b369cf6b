//! Export and erasure.

texts! {
    export_json() =>
        "All that is yours. `todo_bot import` reads this file into another installation.",
        "Все ваши данные. Перенести их в другую установку: `todo_bot import`.";
    export_markdown() => "The same, for reading.", "То же самое для чтения.";
    export_calendar() => "Your reminders and events, for any calendar.", "Ваши напоминания и события для любого календаря.";
    export_by_command(id) =>
        "I can send files only in Telegram, and of up to 40 MB. On the server, `todo_bot export me.json --user {id}` writes yours; \
         .md and .ics work too.",
        "Файлы я отправляю только в Telegram и не больше 40 МБ. На сервере ваши данные выгрузит команда \
         `todo_bot export me.json --user {id}`; так же получаются .md и .ics.";
    really_erase() =>
        "Erase all that I hold of you? Messages, facts, preferences, reminders, tasks, events, tokens and whatever you added to your \
         family all go, and your preferences go to Notion's trash. It can't be undone, so /export first if you want a copy. \
         You may need a new invitation to come back.",
        "Стереть всё, что я о вас храню? Исчезнут сообщения, факты, предпочтения, напоминания, задачи, события, токены и всё, что вы \
         добавили в семью; ваши предпочтения в Notion уйдут в корзину. Отменить это нельзя, поэтому, если нужна копия, сначала /export. \
         Чтобы вернуться, может понадобиться новое приглашение.";
    erase_me() => "Erase everything", "Стереть всё";
    farewell() =>
        "I am erasing it all now. Telegram's copy of this chat stays, and the server's backups keep theirs until they are rotated out. Goodbye.",
        "Стираю всё. Переписка в самом Telegram останется, а в резервных копиях сервера данные сохранятся, пока копии не сменятся. До свидания.";
    member_erased(names) =>
        "A member of your family has erased their data, and with it what they had added. The family is now: {names}.",
        "Один из членов семьи стёр свои данные вместе с тем, что добавлял. Теперь в семье: {names}.";
}
