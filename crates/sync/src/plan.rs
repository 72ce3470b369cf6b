//! The three-way planner: from the base, Postgres and Notion, which way each field goes. Pure.
//!
//! The base remembers each side's value separately. The two need not be equal to agree: a status
//! that we have no name for, a masked secret and an unusable value all stay as they are in Notion,
//! and nothing moves until one side differs from what it held itself.

use std::collections::{BTreeMap, BTreeSet};

use notion::{ColumnId, Value};
use serde::{Deserialize, Serialize};

use crate::{
    Problem,
    cell::{self, Cell, Field, Local, Print, Remote},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Stay,
    Pull,
    Push,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    BothWays,
    /// A hand edit is never read, and stays until the field next changes in Postgres.
    ToNotion,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Base(BTreeMap<String, Agreed>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Agreed {
    local: Print,
    remote: Print,
    /// None once the column has been seen missing or retyped, which may have emptied it.
    column: Option<ColumnId>,
    /// Why the cell's value is not in force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    problem: Option<Problem>,
    /// The status meant done by its group. One that comes to mean so counts as edited.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    complete: bool,
}

impl Base {
    /// The move of each field that both sides have.
    pub(crate) fn plan(&self, flow: Flow, local: &Local, remote: &Remote) -> BTreeMap<Field, Move> {
        let one =
            |(&field, value)| Some((field, self.decide(flow, field, value, remote.get(field)?)));
        local.iter().filter_map(one).collect()
    }

    fn decide(&self, flow: Flow, field: Field, local: &Value, cell: &Cell) -> Move {
        let agreed = self.0.get(field);
        let same_column = agreed.is_some_and(|agreed| agreed.column.as_ref() == Some(&cell.column));
        let unticked_at_first_sight = self.0.is_empty() && matches!(cell.value, Value::Checkbox(_));
        // Nobody cleared the cells of a column that is new to this row.
        if !same_column && cell::is_blank(&cell.value) && !unticked_at_first_sight {
            return if cell::is_blank(local) { Move::Stay } else { Move::Push };
        }
        let changed_here = agreed.is_none_or(|agreed| agreed.local != Print::of(local));
        let changed_there = agreed.is_none_or(|agreed| {
            agreed.remote != Print::of(&cell.value) || (cell.is_complete() && !agreed.complete)
        });
        match (changed_here, changed_there && flow == Flow::BothWays) {
            (_, true) => Move::Pull,
            (true, false) => Move::Push,
            (false, false) => Move::Stay,
        }
    }

    /// Whether the chat has given this field a value that Notion has not had.
    pub(crate) fn is_behind(&self, field: Field, local: &Value) -> bool {
        self.0
            .get(field)
            .map_or_else(|| !cell::is_blank(local), |agreed| agreed.local != Print::of(local))
    }

    /// Whether any field that was ever agreed on has changed in Postgres since.
    pub(crate) fn is_outdated(&self, local: &Local) -> bool {
        local.iter().any(|(field, value)| self.has(field) && self.is_behind(field, value))
    }

    /// The fields whose cells differ from what they were known to hold.
    pub(crate) fn edited(&self, remote: &Remote) -> BTreeSet<Field> {
        let edited = remote
            .iter()
            .filter(|(field, cell)| self.has(field) && !self.has_remote(field, &cell.value));
        edited.map(|(field, _)| *field).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.0.contains_key(field)
    }

    pub(crate) fn agree(
        &mut self,
        field: Field,
        local: &Value,
        cell: &Cell,
        problem: Option<Problem>,
    ) {
        let (local, remote, column) =
            (Print::of(local), Print::of(&cell.value), Some(cell.column.clone()));
        let complete = cell.is_complete();
        self.0.insert(field.to_owned(), Agreed { local, remote, column, problem, complete });
    }

    pub(crate) fn problem(&self, field: Field) -> Option<&Problem> {
        self.0.get(field)?.problem.as_ref()
    }

    /// Notes which columns the page has lost.
    pub(crate) fn lapse(&mut self, remote: &Remote) {
        for (_, agreed) in
            self.0.iter_mut().filter(|(field, _)| !remote.contains_key(field.as_str()))
        {
            agreed.column = None;
        }
    }

    /// Takes in a write that Notion confirmed with `remote`, however it respelled the values.
    pub(crate) fn confirm(&mut self, sent: Self, remote: &Remote) {
        for (field, mut agreed) in sent.0 {
            agreed.remote =
                remote.get(field.as_str()).map_or(agreed.remote, |cell| Print::of(&cell.value));
            self.0.insert(field, agreed);
        }
    }

    /// Takes in a write of unknown fate, as far as the page shows it. Without this, our own write
    /// would pass for a hand edit and undo whatever the chat did next.
    pub(crate) fn recognize(&mut self, sent: Self, remote: &Remote) {
        let shows = |(field, agreed): &(String, Agreed)| {
            remote.get(field.as_str()).is_some_and(|cell| Print::of(&cell.value) == agreed.remote)
        };
        self.0.extend(sent.0.into_iter().filter(shows));
    }

    /// Whether this is what the field's cell held, or was sent.
    pub(crate) fn has_remote(&self, field: Field, value: &Value) -> bool {
        self.0.get(field).is_some_and(|agreed| agreed.remote == Print::of(value))
    }
}

#[cfg(test)]
mod tests {
    use super::{Flow::*, Move::*, *};
    use crate::cell::plain;

    fn page(value: Value) -> Remote {
        Remote::from([("F", Cell { column: ColumnId::title(), value, masked: false, group: None })])
    }

    fn base(local: &str, remote: &str) -> Base {
        let mut base = Base::default();
        base.agree("F", &plain(local), &page(plain(remote))["F"], None);
        base
    }

    fn decide(base: &Base, flow: Flow, local: &str, remote: &str) -> Move {
        base.plan(flow, &Local::from([("F", plain(local))]), &page(plain(remote)))["F"]
    }

    #[test]
    fn the_side_that_changed_wins_and_notion_if_both_did() {
        let cases = [
            ("a", "A", Stay, Stay),
            ("a", " A\u{a0}", Stay, Stay),
            ("b", "A", Push, Push),
            ("", "A", Push, Push),
            ("a", "B", Pull, Stay),
            ("a", "", Pull, Stay),
            ("b", "C", Pull, Push),
        ];
        for (local, remote, both_ways, one_way) in cases {
            assert_eq!(
                decide(&base("a", "A"), BothWays, local, remote),
                both_ways,
                "{local:?} {remote:?}"
            );
            assert_eq!(
                decide(&base("a", "A"), ToNotion, local, remote),
                one_way,
                "{local:?} {remote:?}"
            );
        }
    }

    #[test]
    fn a_column_that_comes_back_empty_is_refilled() {
        let mut base = base("a", "a");
        base.lapse(&Remote::new());
        assert_eq!(
            ["", "a", "b"].map(|remote| decide(&base, BothWays, "a", remote)),
            [Push, Stay, Pull]
        );
    }

    #[test]
    fn an_unticked_box_counts_on_a_new_row_but_not_in_a_new_column() {
        let (local, remote) =
            (Local::from([("F", Value::Checkbox(true))]), page(Value::Checkbox(false)));
        assert_eq!(Base::default().plan(BothWays, &local, &remote)["F"], Pull);
        let mut known_row = Base::default();
        known_row.agree("Other", &plain("a"), &page(plain("a"))["F"], None);
        assert_eq!(known_row.plan(BothWays, &local, &remote)["F"], Push);
    }

    #[test]
    fn an_unconfirmed_write_is_not_taken_for_a_hand_edit() {
        for (shown, expected) in [("a", Stay), ("b", Push), ("c", Pull)] {
            let mut agreed = base("a", "a");
            agreed.recognize(base("b", "b"), &page(plain(shown)));
            assert_eq!(decide(&agreed, BothWays, "a", shown), expected, "{shown}");
        }
    }
}
