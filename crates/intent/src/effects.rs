//! What a request would do, in the few words that `todo_bot understand` and the benchmark report.

use when::{Moment, Reading};

use crate::{
    Count, Description, Goods, Intent, Keep, ListOrder, Mistake, Order, Sort, View, Which,
    WhichList, accounting::reminder_in,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// `add`, `change`, `remove`, `done` or `show`.
    pub verb: &'static str,
    /// `reminder`, `event`, `task`, `list`, `fact`, `preference`, or `agenda` for a period as a whole.
    pub thing: &'static str,
    /// False for what is tentative, only offered, shown and confirmed first, or asked about.
    pub is_sure: bool,
}

impl Effect {
    /// `None` for what is about no stored thing, such as `/help` or "thanks".
    pub fn of(intent: &Intent, is_tentative: bool, moment: Moment) -> Option<Self> {
        let (verb, thing) = verb_and_thing(intent)?;
        Some(Self { verb, thing, is_sure: !is_tentative && !waits(intent, moment) })
    }
}

/// Whether nothing changes until the person has answered.
fn waits(intent: &Intent, moment: Moment) -> bool {
    match intent {
        Intent::Forget(_) | Intent::Mistake(_) | Intent::Offer(_) => true,
        Intent::AddEvent(plan) => plan.day.is_some() || matches!(plan.reading, Reading::Ask(_)),
        Intent::AddItem(_, item) | Intent::AddChore(item, _) => item.title.is_none(),
        Intent::Change(Which::Described(description), _) => matches!(
            description,
            Description { count: Count::All, .. }
                | Description { count: Count::One, name: None, days: None, hours: None, .. }
        ),
        Intent::List(WhichList::Unsaid, ListOrder::Create | ListOrder::Delete)
        | Intent::List(_, ListOrder::Remove(Goods::AllBut(_))) => true,
        Intent::List(_, ListOrder::Add(names) | ListOrder::Remove(Goods::Named(names))) => {
            names.is_empty()
        }
        other => matches!(reminder_in(other, moment), Some(Reading::Ask(_))),
    }
}

pub(crate) fn verb_and_thing(intent: &Intent) -> Option<(&'static str, &'static str)> {
    Some(match intent {
        Intent::AddReminder(_) | Intent::AddErrand(_) => ("add", "reminder"),
        Intent::AddEvent(_) | Intent::Mistake(Mistake::EventUsage) => ("add", "event"),
        Intent::AddItem(..) | Intent::AddChore(..) | Intent::Buy { dated: Some(_), .. } => {
            ("add", "task")
        }
        Intent::Buy { .. } => ("add", "list"),
        Intent::List(_, order) => (list_verb(order), "list"),
        Intent::Remember(_)
        | Intent::RememberAttached
        | Intent::Routines(_)
        | Intent::Dose(..)
        | Intent::Relation(..) => ("add", "fact"),
        Intent::Offer(kinds) => ("add", kept(*kinds.first()?)),
        Intent::NewValue(..) | Intent::Restated(..) => ("change", "fact"),
        Intent::Forget(_) => ("remove", "fact"),
        Intent::SetPreference { .. } | Intent::SetZone(_) => ("change", "preference"),
        Intent::RemovePreference { .. } => ("remove", "preference"),
        Intent::Change(_, Order::Notify(leads)) if leads.is_empty() => ("remove", "reminder"),
        Intent::Change(_, Order::RemindBefore(..) | Order::Notify(_)) => ("add", "reminder"),
        Intent::Change(which, order) => (verb(order), thing(which)),
        Intent::Show(view) => ("show", shown(view)),
        Intent::Undo(_)
        | Intent::PassOn(..)
        | Intent::Narrow(_)
        | Intent::Answer(_)
        | Intent::OfferForForward
        | Intent::Command(_)
        | Intent::Mistake(_)
        | Intent::Greeting
        | Intent::Thanks => return None,
    })
}

fn kept(keep: Keep) -> &'static str {
    match keep {
        Keep::Reminder => "reminder",
        Keep::Event => "event",
        Keep::Task => "task",
        Keep::Goods => "list",
        Keep::Fact => "fact",
    }
}

fn list_verb(order: &ListOrder) -> &'static str {
    match order {
        ListOrder::Show => "show",
        ListOrder::Create | ListOrder::Add(_) => "add",
        ListOrder::Tick(_) => "done",
        ListOrder::Remove(_) | ListOrder::Delete => "remove",
        _ => "change",
    }
}

fn verb(order: &Order) -> &'static str {
    match order {
        Order::Show | Order::Explain | Order::When { .. } => "show",
        Order::Done => "done",
        Order::Delete | Order::DeleteSome(_) | Order::Stop => "remove",
        _ => "change",
    }
}

fn thing(which: &Which) -> &'static str {
    match which {
        Which::Named(_, sorts) | Which::Described(Description { sorts, .. }) => first_of(sorts),
        Which::Number(_) => "task",
        Which::Due(_) | Which::It => "reminder",
    }
}

fn first_of(sorts: &[Sort]) -> &'static str {
    match sorts {
        [Sort::Event, ..] => "event",
        [Sort::Item, ..] => "task",
        _ => "reminder",
    }
}

fn shown(view: &View) -> &'static str {
    match view {
        View::Reminders | View::LatestDelivery | View::Record { .. } => "reminder",
        View::Items(_) | View::ItemsWith(_) | View::Turns(_) => "task",
        View::Events | View::Calendars => "event",
        View::Described(description) => first_of(description.sorts),
        View::Lists => "list",
        View::Facts(_)
        | View::Notes
        | View::Search(_)
        | View::Answer(_)
        | View::Earlier
        | View::Card(_)
        | View::Doses { .. } => "fact",
        View::Preferences => "preference",
        View::Today
        | View::Tomorrow
        | View::Week
        | View::Day(_)
        | View::Period(_)
        | View::Month(_)
        | View::FreeTime { .. }
        | View::ActionLog(_) => "agenda",
    }
}
