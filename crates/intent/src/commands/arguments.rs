//! What a command means with the words that follow it.

use agenda::items::Kind;
use memory::preferences::{Known, Scope};
use sanitize::Clean;

use super::{Name, without_courtesy};
use crate::{
    Command, FactFilter, Intent, It, ItemWords, Mistake, Order, Scene, Sort, UndoWord, View, Which,
    events, lexicon::*, periods, preferences, shopping, views,
};

pub(super) fn read(name: Name, words: &str, scene: &Scene) -> Intent {
    let (moment, clean) = (scene.moment, || Clean::new(words));
    match name {
        Name::Start => Intent::Command(Command::Start(clean())),
        Name::Help => Intent::Command(Command::Help),
        Name::Status => Intent::Command(Command::Status),
        Name::Context => Intent::Command(Command::Context(clean())),
        Name::Sync => Intent::Command(Command::Sync),
        Name::Invite => Intent::Command(Command::Invite),
        Name::People => Intent::Command(Command::People),
        Name::Token if ABOUT_TOKENS.after(words).is_some() => Intent::Command(Command::Tokens),
        Name::Token => Intent::Command(Command::Token(clean())),
        Name::Tokens => Intent::Command(Command::Tokens),
        Name::Stats => Intent::Command(Command::Stats),
        Name::Pictures => Intent::Command(Command::Pictures),
        Name::Usage => Intent::Command(Command::Usage),
        Name::Export => Intent::Command(Command::Export),
        Name::ForgetMe => Intent::Command(Command::ForgetMe),
        Name::Family if LEAVE.is(words) => Intent::Command(Command::LeaveFamily),
        Name::Family if LINK.is(words) || UNLINK.is(words) => {
            Intent::Command(Command::LinkGroup(LINK.is(words)))
        }
        Name::Family => Intent::Command(Command::Family),
        Name::Prefs => Intent::Show(View::Preferences),
        Name::Set => preferences::set(words, moment),
        Name::Unset => preferences::unset(words),
        Name::Zone => preferences::set_zone(words, moment),
        Name::Notices(on) => Intent::SetPreference {
            scope: Some(Scope::Global),
            key: Known::RemindersEnabled.into(),
            value: Clean::new(if on { "on" } else { "off" }),
        },
        Name::Reminders => Intent::Show(View::Reminders),
        Name::Why => match (words, scene.it) {
            ("", Some(_)) => Intent::Change(Which::It, Order::Explain),
            ("", None) => Intent::Show(View::LatestDelivery),
            _ => {
                Intent::Change(Which::Named(clean(), &[Sort::Reminder, Sort::Item]), Order::Explain)
            }
        },
        Name::Add(kind) => match ItemWords::read(kind, words, moment) {
            ItemWords { title: None, .. } if kind == Kind::Journal => {
                Intent::Show(View::Items(kind))
            }
            item => Intent::AddItem(kind, item),
        },
        Name::List => list(words),
        Name::ListOf(kind) => Intent::Show(View::Items(kind)),
        Name::Today => Intent::Show(View::Today),
        Name::Tomorrow => Intent::Show(View::Tomorrow),
        Name::Week => Intent::Show(View::Week),
        Name::Month => Intent::Show(periods::month(words, moment)),
        Name::Calendars => Intent::Show(View::Calendars),
        Name::Find => find(words),
        Name::Done | Name::Edit | Name::Delete => change_item(name, words, scene),
        Name::Undo => Intent::Undo(UndoWord::Undo),
        Name::Remember if words.is_empty() || THIS_MESSAGE.is(words) => Intent::RememberAttached,
        Name::Remember => Intent::Remember(clean()),
        Name::Memory if NOTES.is(words) => Intent::Show(View::Notes),
        Name::Memory => match FactFilter::read(words) {
            Ok(filter) => Intent::Show(View::Facts(filter)),
            Err(word) => Intent::Mistake(Mistake::MemoryUsage(word.to_owned())),
        },
        Name::Search => views::search(words),
        Name::Forget => Intent::Forget(Clean::new(without_courtesy(words))),
        Name::Event if words.is_empty() => Intent::Show(View::Events),
        Name::Event => events::add(words, moment),
        Name::Shopping if words.is_empty() => {
            Intent::List(crate::WhichList::Shopping, crate::ListOrder::Show)
        }
        Name::Shopping => {
            Intent::List(crate::WhichList::Shopping, crate::ListOrder::Add(shopping::split(words)))
        }
        Name::Lists => Intent::Show(View::Lists),
        Name::Unknown => Intent::Mistake(Mistake::UnknownCommand(None)),
    }
}

fn list(words: &str) -> Intent {
    let kinds = [
        (KIND_TASK, Kind::Task),
        (KIND_IDEA, Kind::Idea),
        (KIND_POST, Kind::Post),
        (JOURNAL, Kind::Journal),
    ];
    match kinds.into_iter().find(|(names, _)| words.is_empty() || names.is(words)) {
        Some((_, kind)) => Intent::Show(View::Items(kind)),
        None => find(words),
    }
}

fn find(words: &str) -> Intent {
    match words.trim_start_matches('#') {
        "" => Intent::Mistake(Mistake::FindUsage),
        words => Intent::Show(View::ItemsWith(Clean::new(words))),
    }
}

/// `/done`, `/edit` or `/delete`, of the item that is replied to, or named by its number or its words.
fn change_item(name: Name, words: &str, scene: &Scene) -> Intent {
    let (first, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    let (which, new_words) = match first.trim_matches(['#', '№', '.', ':']).parse() {
        _ if scene.is_reply && matches!(scene.it, Some(It::Item)) => (Which::It, words),
        Ok(number) if rest.is_empty() || name == Name::Edit => (Which::Number(number), rest),
        _ if name == Name::Edit => return Intent::Mistake(Mistake::EditUsage),
        _ if words.is_empty() => return Intent::Show(View::Items(Kind::Task)),
        _ => (Which::Named(Clean::new(words.trim_end_matches(['.', '!'])), &[Sort::Item]), ""),
    };
    let order = match name {
        Name::Done => Order::Done,
        Name::Delete => Order::Delete,
        _ if new_words.is_empty() => Order::Show,
        _ => Order::Edit(Clean::new(new_words)),
    };
    Intent::Change(which, order)
}
