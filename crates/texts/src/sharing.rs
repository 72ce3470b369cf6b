//! Who sees a thing, and what `/forget` says beyond memory.

texts! {
    seen_by(names) => "👪 Also seen by: {names}", "👪 Это видят также: {names}";
    purchase_is_yours(names) =>
        "Only you see this. Share moves it to the shopping list, which {names} can see.",
        "Это видите только вы. «Поделиться» перенесёт это в список покупок, его видят также: {names}.";

    tasks_and_entries() => "Tasks and entries", "Задачи и записи";
    agenda_has_them_too() =>
        "These have the words too, and stay unless you choose to delete them:",
        "Эти слова есть и здесь. Это останется, если не выбрать удаление:";
    forget_and_delete() => "Forget, and delete those too", "Забыть и удалить это тоже";
    deleted_from_agenda(count) =>
        "Reminders, tasks, events and list entries deleted: {count}.",
        "Удалено напоминаний, задач, событий и покупок: {count}.";
    erased_by(name) =>
        "👪 {name} erased from family memory what you had added:",
        "👪 Из семейной памяти удалено то, что добавляли вы (удаление: {name}):";
}
