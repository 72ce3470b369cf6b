//! Taking a change back.

texts! {
    undo_all() => "Undo all", "Отменить всё";
    redo() => "Redo", "Вернуть";
    nothing_to_undo() =>
        "There is nothing to undo. I can take back your changes of the last two days.",
        "Отменять нечего. Отменить можно ваши изменения за последние два дня.";
    cannot_be_undone() =>
        "Your last change can't be undone. Another /undo takes back the one before it.",
        "Последнее изменение отменить нельзя. Ещё одно /undo отменит предыдущее.";
    undo_expired() =>
        "That can no longer be undone: I keep a change for two days, and none whose words were forgotten.",
        "Это уже не отменить: изменения хранятся два дня, а забытое не хранится вовсе.";
    nothing_to_restore() =>
        "There is nothing to bring back. /undo takes back your last change.",
        "Возвращать нечего. /undo отменит ваше последнее изменение.";
    anothers_change() =>
        "Only the person who made that change can undo it. /undo takes back your own last one.",
        "Отменить изменение может только тот, кто его сделал. /undo отменит ваше последнее.";
    changed_since() =>
        "That has been changed or removed since, so I left it as it is. /undo takes back the change before it.",
        "С тех пор это изменили или удалили, поэтому я оставляю как есть. /undo отменит предыдущее изменение.";
    nothing_to_cancel() =>
        "There is nothing here to cancel. /undo takes back your last change.",
        "Здесь нечего отменять. /undo отменит ваше последнее изменение.";
    to_buy_again(names) => "To buy again: {names}", "Снова нужно купить: {names}";
    not_done_after_all(what, name) => "↩ {what} — {name} has not done it after all", "↩ {what} — всё же не сделано ({name})";
}
