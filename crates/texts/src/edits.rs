//! What is said of an edited message.

texts! {
    edit_not_followed() =>
        "I couldn't apply that edit, so nothing has changed. Tell me the change in a new message.",
        "Эту правку я применить не смог, всё осталось как было. Напишите, что изменить, новым сообщением.";
    left_unchanged(what) => "Unchanged: {what}", "Без изменений: {what}";
    no_longer_shared(what) => "No longer shared with the family: {what}", "Убрано из семейного: {what}";
    errand_has_come() =>
        "⚠️ It has already been delivered in its old words, so tell them of the change yourself.",
        "⚠️ Напоминание уже приходило в прежнем виде, поэтому скажите об изменении сами.";
    event_changed_by(name, what) => "👪 {name} changed an event: {what}", "👪 Событие изменено ({name}): {what}";
}
