//! All that can be done with a family's things, whichever way it is asked for.
//!
//! Commands, rules, buttons, the planner, MCP and HTTP each decode to an [`Action`], call
//! [`perform`], and word the [`Outcome`] in their own way. Sharing, the action log, news for other
//! members, finding by name and undo happen here and nowhere else.
//!
//! Each group of modules below uses only itself and the groups before it. No two features use each other.

// What all features share.
mod action;
mod askers;
mod chat;
mod copies;
mod couples;
pub mod describe;
mod find;
mod goal;
mod lexicon;
mod news;
mod outcome;
mod outside;
mod relatives;
mod reversal;
mod rounds;
mod session;
mod sharing;

// One kind of thing each.
mod clashes;
mod events;
mod facts;
mod goods;
mod items;
mod passing_on;
mod preferences;
mod reminders;

// What involves several kinds.
mod addressing;
mod answers;
mod calendar_files;
mod cards;
mod chores;
mod deeds;
mod described;
mod errands;
mod event_edits;
mod family;
mod forgetting;
mod household;
mod lessons;
mod lists;
mod occurrences;
mod orders;
mod plans;
mod purchases;
mod revisions;
mod scheduling;
mod series;
mod subscriptions;
mod typed_items;
mod undo;
mod views;
mod zones;

// The way in.
mod perform;
pub mod tools;

pub use crate::{
    action::*,
    askers::{asker_of, report_unanswered},
    chat::Chat,
    couples::partner,
    goal::{Addressee, EventDraft, Goal, Nags, Origin, Thing, Unaddressed, WhomQuestion},
    lists::readers as readers_of_list,
    news::{
        ChoreNews, ErrandNews, EventNews, News, hold as hold_news,
        withdraw_on_leaving as withdraw_news_on_leaving,
    },
    outcome::*,
    outside::{CalendarFile, Difference, Download, FeedFault, Fetched},
    perform::{perform, perform_together},
    relatives::{is_about_relations, load_family},
    reversal::{ChangeId, delete_expired as delete_expired_changes},
    revisions::find_made,
    rounds::follow_edit as follow_item,
    session::{Services, Session, Source},
};
