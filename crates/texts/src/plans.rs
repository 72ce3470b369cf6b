//! A plan that waits for its button, and what is said of a model's work.

texts! {
    shall_i_do_this() => "Shall I do this?", "Сделать так?";
    do_it() => "Yes, do it", "Да, сделать";
    only_for_me() => "Only for me", "Только мне";
    do_it_and_share(names) => "Yes, and share with {names}", "Да, и показать: {names}";

    plan_add(what) => "Add: {what}", "Добавить: {what}";
    plan_event(what) => "Add to the calendar: {what}", "Добавить в календарь: {what}";
    plan_remind(what) => "Remind you: {what}", "Напомнить вам: {what}";
    plan_remind_others(names, what) => "Remind {names}: {what}", "Напомнить ({names}): {what}";
    plan_remember(what) => "Remember: {what}", "Запомнить: {what}";
    plan_send(names, words) => "Send to {names}: {words}", "Передать ({names}): {words}";
    plan_change(new) => "Change: {new}", "Изменить: {new}";
    plan_change_from(new, old) => "Change: {new} (was: {old})", "Изменить: {new} (было: {old})";
    plan_finish(what) => "Mark done: {what}", "Отметить как сделанное: {what}";
    plan_share(what) => "Share: {what}", "Поделиться: {what}";
    plan_delete(what) => "Delete: {what}", "Удалить: {what}";
    plan_let_into_notion(what) => "Show in Notion: {what}", "Показывать в Notion: {what}";
    plan_other() => "Change a setting", "Изменить настройку";
    cannot_be_done(what) => "Can't be done: {what}", "Не получится: {what}";

    not_done(what) => "⚠ Not done: {what}.", "⚠ Не сделано: {what}.";
    waits_for_answer(what) => "❓ Not done yet, since it isn't clear: {what}.", "❓ Пока не сделано, нужно уточнить: {what}.";
    part_not_done() => "⚠ I couldn't do a part of that.", "⚠ Часть просьбы выполнить не получилось.";
    too_many_at_once(most) => "One request can change {most} things. Ask again for the rest.",
        "За одну просьбу можно изменить не больше {most} записей. Об остальных попросите ещё раз.";
    nothing_was_changed() => "⚠ Nothing was saved or changed just now. Please say it again, with what and when.",
        "⚠ Сейчас ничего не сохранено и не изменено. Пожалуйста, повторите: что и когда.";
    nothing_to_change() => "It is so already.", "Уже так и есть.";
    only_this_was_done() => "⚠ Only what is confirmed here was done.", "⚠ Сделано только то, что здесь подтверждено.";
    read_without_model() => "The model is not available, so I read this by myself. Please check it.",
        "Модель недоступна, поэтому я разобрал это сам. Пожалуйста, проверьте.";
    may_be_unfinished() => "If anything is missing here, ask me for it again.", "Если здесь чего-то не хватает, попросите ещё раз.";
}
