//! What the `SyncNote` column says about a row, in Russian and English.

use config::Language;
use memory::preferences::{Entry, Key};
use serde::{Deserialize, Serialize};

use crate::cell::Field;

/// Why a cell's value can't be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    Empty,
    /// Over `Entry::MAX_VALUE_CHARS`.
    TooLong,
    /// Not a value that this key takes; `examples` lists some that are.
    NotUnderstood {
        examples: String,
    },
}

/// Why a whole row is not in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    BadKey,
    BadScope,
    BadValue(Problem),
    /// The bot has no chat yet to take it. That is no fault of the row, which gets no note.
    Early,
    NoChat,
    UnknownChat,
    NotOnBoard,
    Duplicate,
    Withheld,
    RemovedInChat,
}

pub(crate) enum Note<'a> {
    Obstacle(&'a Obstacle),
    Unusable(Field, &'a Problem),
    Secret,
    Inactive,
}

impl Note<'_> {
    pub(crate) fn text(&self, language: Language) -> String {
        let say = |english: &str, russian: &str| pick(language, english, russian).to_owned();
        match self {
            Self::Obstacle(obstacle) => {
                format!(
                    "{} {}",
                    say("This row is not in force.", "Эта строка не действует."),
                    obstacle.text(language)
                )
            }
            Self::Unusable(field, problem) => format!(
                "{field}: {} {}",
                problem.text(language),
                say("The last good value stays in force.", "Действует последнее верное значение.")
            ),
            Self::Secret => say(
                "This row seems to hold a secret. The bot keeps only a mask in its place; better remove it from here.",
                "Похоже, в этой строке секрет. Бот хранит вместо него маску; лучше уберите его отсюда.",
            ),
            Self::Inactive => say(
                "Inactive, since Active is not ticked. Tick it to apply this preference.",
                "Неактивно: не отмечено Active. Поставьте галочку, чтобы настройка применялась.",
            ),
        }
    }
}

impl Problem {
    fn text(&self, language: Language) -> String {
        let most = Entry::MAX_VALUE_CHARS;
        match (self, language) {
            (Self::Empty, _) => {
                pick(language, "The value is empty.", "Значение не заполнено.").to_owned()
            }
            (Self::TooLong, Language::English) => {
                format!("The value is longer than {most} characters.")
            }
            (Self::TooLong, Language::Russian) => format!("Значение длиннее {most} символов."),
            (Self::NotUnderstood { examples }, Language::English) => {
                format!("The bot can't use this value; it takes one such as {examples}.")
            }
            (Self::NotUnderstood { examples }, Language::Russian) => {
                format!("Бот не понимает это значение; подойдёт, например, {examples}.")
            }
        }
    }
}

impl Obstacle {
    fn text(&self, language: Language) -> String {
        let (english, russian) = match self {
            Self::BadValue(problem) => return problem.text(language),
            Self::Early => return String::new(),
            Self::BadKey => {
                let needs = pick(
                    language,
                    "Key needs letters or digits, up to",
                    "В Key нужны буквы или цифры, до",
                );
                return format!("{needs} {}.", Key::MAX_CHARS);
            }
            Self::BadScope => {
                ("Scope must be global or project.", "В Scope должно быть global или project.")
            }
            Self::NoChat => (
                "Fill in ChatId to say whose it is.",
                "Заполните ChatId, чтобы было ясно, чья она.",
            ),
            Self::UnknownChat => (
                "The bot doesn't know this ChatId. Correct it, or admit that person and the row will be taken in.",
                "Бот не знает этот ChatId. Исправьте его или пригласите этого человека, и строка будет принята.",
            ),
            Self::NotOnBoard => (
                "Its ChatId is not among the chats of this board (TG_NOTION_CHAT_IDS).",
                "Её ChatId не входит в число чатов этой доски (TG_NOTION_CHAT_IDS).",
            ),
            Self::Duplicate => (
                "It is a duplicate: another row has the same Key. Change the Key, or delete one of the two.",
                "Это дубликат: такой Key уже есть в другой строке. Измените Key или удалите одну из двух.",
            ),
            Self::Withheld => {
                ("Its chat keeps it out of Notion.", "Её чат не синхронизирует это с Notion.")
            }
            Self::RemovedInChat => (
                "This preference was removed in the chat. Edit the row to bring it back, or delete it.",
                "Эту настройку удалили в чате. Измените строку, чтобы вернуть её, или удалите.",
            ),
        };
        pick(language, english, russian).to_owned()
    }
}

fn pick<'a>(language: Language, english: &'a str, russian: &'a str) -> &'a str {
    match language {
        Language::English => english,
        Language::Russian => russian,
    }
}
