//! Reads a message as typed requests: text and a [`Scene`] in, [`Parse`]s out.
//!
//! `rules` names the rules and gives their precedence. `grammar` composes a request from its parts,
//! `clauses` parts a message that holds several requests,
//! `hurried` reads additions whose request word is misplaced or missing,
//! and `accounting` stops a rule that leaves words unexplained. Nothing here reads a clock
//! or does I/O. `docs/understanding.md` describes the result.

mod accounting;
mod addressing;
mod answers;
mod by_name;
mod changes;
mod chores;
mod clauses;
mod commands;
mod comment;
mod cutting;
mod deeds;
mod denials;
mod doses;
mod effects;
mod events;
mod fact_filter;
mod follow_ups;
mod free_time;
mod grammar;
mod household;
mod hurried;
mod intents;
mod intricate;
mod items;
mod last_resort;
mod lasting;
mod lexicon;
mod lists;
mod loose;
mod offers;
mod periods;
mod preferences;
mod reading;
mod rewording;
mod rules;
mod scene;
mod shopping;
mod undo;
mod views;

pub use crate::{
    addressing::{Address, ErrandWording, Family, Members, Whom, addressed_in, is_relation},
    answers::may_be_another_try,
    commands::{command_name, is_request_to_forget, is_talk, needs_context, search_words},
    comment::may_precede_forward,
    deeds::Deed,
    effects::Effect,
    events::{EventPlan, NamedDay},
    fact_filter::FactFilter,
    follow_ups::is_second_thought,
    intents::{
        Answer, Command, Count, Description, Doers, Intent, Keep, Length, Mistake, Order, Parse,
        Reach, Request, Sort, UndoWord, View, Which,
    },
    intricate::is_intricate,
    items::{ItemWords, Unused, keeping_time, read_due},
    lists::{Goods, ListOrder, WhichList, entries_in},
    offers::{dated_in, kept, kept_as},
    reading::read,
    rewording::{MessageEdit, Rewording},
    rules::Rule,
    scene::{Asked, It, Scene},
};
