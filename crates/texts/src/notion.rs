//! Notion, as the chat hears of it.

use sync::{Event, Problem};

use super::Texts;

texts! {
    sync_resumed() => "✅ Sync with Notion works again.", "✅ Синхронизация с Notion снова работает.";
    notion_would_add() =>
        "Notion isn't connected. With it (NOTION_TOKEN, then `todo_bot notion setup`) you could see and edit \
         preferences, tasks, ideas, posts and the journal there.",
        "Notion не подключён. С ним (NOTION_TOKEN, затем `todo_bot notion setup`) предпочтения, задачи, идеи, \
         посты и дневник можно было бы смотреть и править там.";
    notion_not_connected() => "Notion: not connected", "Notion: не подключён";
    notion_needs_setup() =>
        "Notion: no database yet; run `todo_bot notion setup PAGE_LINK`",
        "Notion: баз ещё нет; выполните `todo_bot notion setup ССЫЛКА`";
    notion_figures(last, waiting, dead) =>
        "Notion: last sync {last}; queue: {waiting} waiting, {dead} refused",
        "Notion: последняя синхронизация — {last}; в очереди {waiting}, отклонено {dead}";
    notion_progress(rows) => "Reading Notion, rows so far: {rows}", "Читаю Notion, строк прочитано: {rows}";
    never() => "never", "не было";
    syncing() => "Syncing with Notion…", "Синхронизирую с Notion…";
    synced(pulled, pushed) =>
        "Synced with Notion. Changed here: {pulled}; there: {pushed}.",
        "Синхронизировано с Notion. Изменений здесь: {pulled}, там: {pushed}.";
    sync_failed(cause) =>
        "I couldn't sync with Notion, and will keep trying: {cause}",
        "Синхронизация с Notion не удалась, я буду пробовать снова: {cause}";
    sync_blocked(cause) => "Sync with Notion is waiting for you: {cause}", "Синхронизация с Notion ждёт вашего вмешательства: {cause}";
    notion_won(what, value) =>
        "\"{what}\" was also changed in Notion, so that value stands: {value}",
        "«{what}» изменили и в Notion, поэтому действует значение оттуда: {value}";
    notion_removed(what) =>
        "\"{what}\" was removed in Notion, so it is gone here too.",
        "«{what}» удалили в Notion, поэтому удалено и здесь.";
    unusable(what, value, problem) =>
        "I can't use \"{value}\" for \"{what}\" in Notion: {problem}. What was in force before still is.",
        "Не могу использовать «{value}» для «{what}» из Notion: {problem}. Действует то же, что и раньше.";
    value_is_empty() => "it is empty", "значение пустое";
    value_is_too_long() => "it is too long", "значение слишком длинное";
    takes_such_as(examples) => "it takes a value such as {examples}", "нужно значение вроде {examples}";
    more_rows() =>
        "More rows were changed in Notion. Its values stand, except where the SyncNote column says otherwise.",
        "В Notion изменили и другие строки. Действуют значения оттуда, если в столбце SyncNote не сказано иное.";
    visible_in_notion() =>
        "Your preferences are copied to the owner's Notion, where whoever can open that database sees them.",
        "Ваши предпочтения копируются в Notion владельца, и их видит каждый, кому открыта эта база.";
    may_go_to_notion() =>
        "May I copy this chat's preferences to the owner's Notion? Whoever can open that database would see them and \
         could change them. Nothing goes there unless you agree, now or later with /set notion_sync_enabled on.",
        "Можно копировать предпочтения этого чата в Notion владельца? Каждый, кому открыта эта база, сможет их видеть и \
         менять. Без вашего согласия туда ничего не попадёт; согласиться можно и позже: /set notion_sync_enabled on.";
    may_stay_in_notion() =>
        "Some of this chat's preferences are in the owner's Notion, where whoever can open that database sees them and \
         can change them. They stay there unless you withdraw them. New ones and changes go there only if you agree, \
         now or later with /set notion_sync_enabled on.",
        "Часть предпочтений этого чата уже есть в Notion владельца, и каждый, кому открыта эта база, может их видеть и \
         менять. Они останутся там, пока вы их не уберёте. Новые и изменённые попадут туда только с вашего согласия; \
         согласиться можно и позже: /set notion_sync_enabled on.";
    copy_to_notion() => "Copy mine to Notion", "Копировать в Notion";
    withdraw_from_notion() => "Withdraw mine from Notion", "Убрать мои из Notion";
    keep_out_of_notion() => "Keep mine out of Notion", "Не копировать в Notion";
    notion_is_off() =>
        "Your preferences stay out of Notion, and any that are there already are being moved to its trash.",
        "Ваши предпочтения не попадают в Notion, а если что-то уже скопировано, оно отправляется там в корзину.";
}

impl Texts {
    pub fn sync_event(self, event: &Event) -> String {
        match event {
            Event::NotionWon { what, value: Some(value) } => self.notion_won(what, value),
            Event::NotionWon { what, value: None } => self.notion_removed(what),
            Event::Unusable { what, value, problem } => {
                self.unusable(what, value, self.problem(problem))
            }
            Event::MoreRows => self.more_rows(),
            Event::PassFinished { pulled, pushed } => self.synced(pulled, pushed),
            Event::PassFailed { cause } => self.sync_failed(cause),
            Event::Blocked { cause } => self.sync_blocked(cause),
            Event::AskConsent => self.may_go_to_notion(),
        }
    }

    fn problem(self, problem: &Problem) -> String {
        match problem {
            Problem::Empty => self.value_is_empty(),
            Problem::TooLong => self.value_is_too_long(),
            Problem::NotUnderstood { examples } => self.takes_such_as(examples),
        }
    }
}
