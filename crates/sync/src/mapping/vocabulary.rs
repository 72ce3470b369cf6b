//! Our own stages and priorities, among whichever options a board has.

use notion::{Column, Kind, Value};
use sanitize::Clean;

use crate::cell;

pub(crate) struct Vocabulary(&'static [Term]);

struct Term {
    ours: &'static str,
    /// The options that mean it, the most fitting first.
    options: &'static [&'static str],
    /// What to settle for in a status column, which can't be given a new option.
    failing_that: Option<&'static str>,
}

#[rustfmt::skip]
pub(super) const STAGES: Vocabulary = Vocabulary(&[
    Term {
        ours: "open",
        options: &[
            "To do", "Not started", "Idle", "Post Idea", "Idea", "Inbox", "Open", "New", "Backlog", "Draft", "Planned",
            "Не начато", "Не начата", "К выполнению", "Сделать", "Новая", "Новое", "Входящие", "Идея", "Черновик",
            "Запланировано",
        ],
        failing_that: None,
    },
    Term {
        ours: "started",
        options: &[
            "In progress", "In work", "Doing", "Started", "Active", "In review", "Scheduled", "В работе", "В процессе",
            "Выполняется", "Начато",
        ],
        failing_that: Some("open"),
    },
    Term {
        ours: "done",
        options: &[
            "Done", "Published", "Complete", "Completed", "Finished", "Closed", "Posted", "Готово", "Сделано",
            "Выполнено", "Выполнена", "Завершено", "Опубликовано",
        ],
        failing_that: None,
    },
    Term {
        ours: "cancelled",
        options: &[
            "Cancelled", "Canceled", "Dropped", "Rejected", "Won't do", "Archived", "Deprecated", "Отменено",
            "Отменена", "Отмена", "Архив",
        ],
        failing_that: Some("done"),
    },
]);

pub(super) const PRIORITIES: Vocabulary = Vocabulary(&[
    Term {
        ours: "high",
        options: &["High", "Urgent", "P1", "P0", "Высокий", "Срочно"],
        failing_that: None,
    },
    Term {
        ours: "medium",
        options: &["Medium", "Med", "Normal", "P2", "Средний", "Обычный"],
        failing_that: None,
    },
    Term { ours: "low", options: &["Low", "P3", "Низкий"], failing_that: None },
]);

impl Vocabulary {
    /// Our name for an option, if we know it.
    pub(super) fn meaning(&self, option: &str) -> Option<&'static str> {
        let option = cell::fold(option);
        self.0
            .iter()
            .find(|term| term.options.iter().any(|known| cell::fold(known) == option))
            .map(|term| term.ours)
    }

    /// The usual name of an option that the column can neither be given nor do without.
    pub(crate) fn lacking(&self, column: &Column) -> Option<&'static str> {
        let needed = self.0.iter().filter(|term| term.failing_that.is_none());
        let mut lacking = needed.filter(|term| self.option(term.ours, column, None).is_none());
        lacking.next()?.options.first().copied()
    }

    /// The option to write for `ours`. One that the cell has already stays, if it means the same.
    pub(crate) fn option(
        &self,
        ours: &str,
        column: &Column,
        current: Option<&Value>,
    ) -> Option<Clean> {
        if let Some(Value::Select(Some(option))) = current
            && self.meaning(option) == Some(ours)
        {
            return Some(option.clone());
        }
        let term = self.0.iter().find(|term| term.ours == ours)?;
        let on_the_board = |known: &&str| {
            column.options.iter().find(|option| cell::fold(option) == cell::fold(known))
        };
        match term.options.iter().find_map(on_the_board) {
            Some(option) => Some(option.clone()),
            None if column.kind == Kind::Status => self.option(term.failing_that?, column, current),
            None => term.options.first().map(Clean::new),
        }
    }
}

#[cfg(test)]
mod tests {
    use notion::ColumnId;

    use super::*;

    #[test]
    fn only_a_status_column_can_lack_an_option() {
        let lacking = |kind, options: [&str; 2]| {
            let options = options.map(Clean::new).into();
            STAGES.lacking(&Column { id: ColumnId::title(), name: Clean::default(), kind, options })
        };
        assert_eq!(lacking(Kind::Status, ["Idle", "Shipped"]), Some("Done"));
        assert_eq!(lacking(Kind::Status, ["Idle", "✅ Готово"]), None);
        assert_eq!(lacking(Kind::Select, ["Idle", "Shipped"]), None);
    }
}
