//! What is said when no rule acts: answers from what is stored, and offers to keep something.

texts! {
    hello() => "Hello! Tell me what to remind you of, schedule or buy.", "Здравствуйте! Напишите, о чём напомнить, что запланировать или купить.";
    nothing_on_that() => "I have nothing on that.", "Об этом у меня ничего нет.";
    best_matches() => "This is what I have:", "Вот что у меня есть:";
    keep_this_as() => "I have not kept this. Shall I?", "Я это не сохранил. Сохранить?";
    as_reminder() => "⏰ As a reminder", "⏰ Напомнить";
    as_event() => "📅 As an event", "📅 В календарь";
    make_it_an_event() => "📅 Make it an event", "📅 Сделать событием";
    as_task() => "✓ As a task", "✓ В задачи";
    as_goods() => "🛒 To buy", "🛒 В покупки";
    as_fact() => "💡 Remember it", "💡 Запомнить";
    delete_all_these(count) => "Delete these ({count})?", "Удалить всё это ({count})?";
    change_all_these(count) => "Change these ({count})?", "Изменить всё это ({count})?";
    more_fit(count) => "{count} more fit. Ask again for those afterwards.", "Подходят ещё {count}. О них попросите потом ещё раз.";
    do_it_for_all() => "Yes, all of them", "Да, все";
    dates_in_notice() => "I found these dates. Tap one to leave it out, then add the rest to your calendar.",
        "Нашёл такие даты. Нажмите на лишние, чтобы убрать, и добавьте остальные в календарь.";
    add_ticked(count) => "Add the ticked ({count})", "Добавить отмеченные ({count})";
}
