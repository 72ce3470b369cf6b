//! Our own stages and priorities, among whichever options a board has.

use notion::{Column, Group, Kind, Value};
use sanitize::Clean;

use crate::cell;

pub(crate) struct Vocabulary(&'static [Term]);

struct Term {
    ours: &'static str,
    /// The options that mean it, the most fitting first.
    options: &'static [&'static str],
    /// The group of a status column whose other options mean it too.
    group: Option<Group>,
    /// What to settle for in a status column, which can't be given a new option.
    failing_that: Option<&'static str>,
}

#[rustfmt::skip]
pub(super) const STAGES: Vocabulary = Vocabulary(&[
    Term {
        ours: "open",
        group: Some(Group::ToDo),
        options: &[
            "To do", "Not started", "Idle", "Post Idea", "Idea", "Inbox", "Open", "New", "Backlog", "Draft", "Planned",
            "Не начато", "Не начата", "К выполнению", "Сделать", "Новая", "Новое", "Входящие", "Идея", "Черновик",
            "Запланировано",
        ],
        failing_that: None,
    },
    Term {
        ours: "started",
        group: Some(Group::InProgress),
        options: &[
            "In progress", "In work", "Doing", "Started", "Active", "In review", "Scheduled", "В работе", "В процессе",
            "Выполняется", "Начато",
        ],
        failing_that: Some("open"),
    },
    Term {
        ours: "done",
        group: Some(Group::Complete),
        options: &[
            "Done", "Published", "Complete", "Completed", "Finished", "Closed", "Posted", "Готово", "Сделано",
            "Выполнено", "Выполнена", "Завершено", "Опубликовано",
        ],
        failing_that: None,
    },
    Term {
        ours: "cancelled",
        group: None,
        options: &[
            "Cancelled", "Canceled", "Dropped", "Rejected", "Won't do", "Archived", "Deprecated", "Отменено",
            "Отменена", "Отмена", "Архив", "Won't fix", "Abandoned", "Declined", "Duplicate", "Отклонено", "Не актуально",
        ],
        failing_that: Some("done"),
    },
]);

pub(super) const PRIORITIES: Vocabulary = Vocabulary(&[
    Term {
        ours: "high",
        group: None,
        options: &["High", "Urgent", "P1", "P0", "Высокий", "Срочно"],
        failing_that: None,
    },
    Term {
        ours: "medium",
        group: None,
        options: &["Medium", "Med", "Normal", "P2", "Средний", "Обычный"],
        failing_that: None,
    },
    Term { ours: "low", group: None, options: &["Low", "P3", "Низкий"], failing_that: None },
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

    /// Our name for the options of a group that we have no other name for.
    pub(super) fn meaning_of_group(&self, group: Group) -> Option<&'static str> {
        self.0.iter().find(|term| term.group == Some(group)).map(|term| term.ours)
    }

    /// The group that gives an option its meaning. A name that we know outranks its group.
    pub(crate) fn group(&self, option: &str, column: &Column) -> Option<Group> {
        let group = column.group_of(option)?;
        (self.meaning(option).is_none() && self.meaning_of_group(group).is_some()).then_some(group)
    }

    /// The usual name of a required option that the column lacks, and that can't be added to it.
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
        let term = self.0.iter().find(|term| term.ours == ours)?;
        let is_of_group =
            |option: &&Clean| term.group.is_some() && self.group(option, column) == term.group;
        if let Some(Value::Select(Some(option))) = current
            && (self.meaning(option) == Some(ours) || is_of_group(&option))
        {
            return Some(option.clone());
        }
        let on_the_board = |known: &&str| {
            column.options.iter().find(|option| cell::fold(option) == cell::fold(known))
        };
        let by_group = || column.groups.iter().map(|(option, _)| option).find(is_of_group);
        match term.options.iter().find_map(on_the_board).or_else(by_group) {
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
            let (id, name) = (ColumnId::title(), Clean::default());
            STAGES.lacking(&Column { id, name, kind, options, groups: Vec::new() })
        };
        assert_eq!(lacking(Kind::Status, ["Idle", "Shipped"]), Some("Done"));
        assert_eq!(lacking(Kind::Status, ["Idle", "✅ Готово"]), None);
        assert_eq!(lacking(Kind::Select, ["Idle", "Shipped"]), None);
    }
}
