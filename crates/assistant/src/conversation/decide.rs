//! Which action an intent asks for.

use actions::{
    Action, ListTarget, MemoryAction, PreferenceAction, Session, ShoppingAction, Target, Thing,
    Undo, View, Window,
};
use agenda::items::Kind;
use db::Result;
use intent::{Goods, Intent, ListOrder, Mistake, Order, Reach, UndoWord, Which, WhichList};
use memory::{forgetting, one_line};
use texts::Texts;
use when::Days;

use super::{answers, commands, forwards, offers, onboarding, scene::Context};
use crate::{
    input::Input,
    jobs::suggestions,
    render::memory::MAX_FOUND,
    reply::{Reply, Topic},
};

pub(super) enum Decision {
    Act(Box<Action>),
    /// It was about the conversation or the bot, and has been dealt with.
    Say(Box<Reply>),
    /// It doesn't apply after all.
    Pass,
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self::Act(Box::new(action))
    }
}

impl From<Reply> for Decision {
    fn from(reply: Reply) -> Self {
        Self::Say(Box::new(reply))
    }
}

pub(super) async fn decide(
    session: &mut Session,
    input: &Input,
    context: &Context,
    intent: Intent,
) -> Result<Decision> {
    let (t, or_pass) =
        (session.texts(), |reply: Option<Reply>| reply.map_or(Decision::Pass, Decision::from));
    let action = match intent {
        Intent::AddReminder(reading) => Action::AddReminder(reading, input.origin()),
        Intent::AddErrand(address) => Action::AddErrand(address, input.origin()),
        Intent::PassOn(to, words) => Action::PassOn(to, words),
        Intent::AddEvent(plan) => Action::AddEvent(plan),
        Intent::AddItem(Kind::Journal, words) if words.title.is_none() => {
            Action::Show(items(Kind::Journal, 0))
        }
        Intent::AddItem(kind, words) => Action::AddItem(kind, words.into()),
        Intent::Buy { names, dated } => {
            Action::Shopping(ShoppingAction::Buy { names, dated: dated.map(Box::new) })
        }
        Intent::List(which, order) => {
            let target = match which {
                WhichList::Shopping if input.text.starts_with('/') => ListTarget::Id(None),
                WhichList::Shopping => ListTarget::Shopping,
                WhichList::Named { name, is_ours } => ListTarget::Named { name, is_ours },
                WhichList::Unsaid
                    if context.follows_shopping()
                        && matches!(
                            order,
                            ListOrder::Show | ListOrder::Remove(Goods::AllBut(_))
                        ) =>
                {
                    ListTarget::Shopping
                }
                WhichList::Unsaid => ListTarget::Unsaid(context.list()),
            };
            Action::List(target, order)
        }
        Intent::AddChore(words, doers) => Action::AddChore(words, doers),
        Intent::Relation(kin, member) => Action::Relate(kin, Some(member)),
        Intent::NewValue(subject, value) => Action::Memory(MemoryAction::NewValue(subject, value)),
        Intent::Restated(subject, words) => Action::Memory(MemoryAction::Restate(subject, words)),
        Intent::Dose(words, at) => Action::Memory(MemoryAction::Dose(words, at)),
        Intent::Offer(keeps) => {
            return offers::statement(session, &input.text, keeps).await.map(or_pass);
        }
        Intent::Greeting => return Ok(Reply::new(t.hello()).about(Topic::Aside).into()),
        Intent::Remember(words) => {
            suggestions::consider(session, &words).await?;
            Action::Memory(MemoryAction::Remember(words))
        }
        Intent::RememberAttached => Action::Memory(MemoryAction::KeepMessages(input.attached())),
        Intent::Routines(sentences) => Action::Memory(MemoryAction::NoteRoutines(sentences)),
        Intent::Forget(words) => {
            Action::Memory(MemoryAction::AskToForget(forgetting::Target::Words(words)))
        }
        Intent::Change(which, order) => match (which, context.it()) {
            (Which::It, _) if context.made().len() > 1 && !matches!(order, Order::Restate(_)) => {
                Action::Order(Target::OneOf(context.made()), order)
            }
            (Which::It, it)
                if matches!(order, Order::Swap(_) | Order::HandBack)
                    && !matches!(it, Some(Thing::Item(_))) =>
            {
                Action::Order(Target::Chore, order)
            }
            (Which::It, None) => return Ok(Decision::Pass),
            (Which::It, Some(thing)) => match (order, context.reach()) {
                (Order::Move(edit), Some(reach))
                    if !matches!(thing, Thing::Item(_) | Thing::Occurrence(_)) =>
                {
                    Action::Order(Target::Thing(thing), Order::MoveSome(reach, edit))
                }
                // "Cancel that" is about the thing that has just been made.
                (Order::Delete, Some(Reach::All))
                    if matches!(thing, Thing::Event(_)) && !context.made().is_empty() =>
                {
                    Action::Order(Target::Thing(thing), Order::DeleteSome(Reach::All))
                }
                (order, _) => Action::Order(Target::Thing(thing), order),
            },
            (Which::Due(deed), _) => Action::Order(Target::Due(deed), order),
            (Which::Described(wanted), _) => Action::Order(Target::Described(wanted), order),
            (Which::Number(number), _) => Action::Order(Target::Number(number), order),
            (Which::Named(name, sorts), _) => Action::Order(Target::Named(name, sorts), order),
        },
        Intent::SetPreference { scope, key, value } => {
            Action::Preference(PreferenceAction::Set { key, value, scope, category: None })
        }
        Intent::RemovePreference { scope, key } => {
            Action::Preference(PreferenceAction::RemoveByKey(key, scope))
        }
        Intent::SetZone(zone) => onboarding::set_zone(zone),
        Intent::Show(wanted) => match view(session, context, wanted) {
            Some(view) => Action::Show(view),
            None => return Ok(Decision::Pass),
        },
        Intent::Undo(word) => Action::Undo(match (word, context.change()) {
            (UndoWord::Redo, _) => Undo::Redo,
            // A reply means the change that it replies to, and never another.
            (_, Some(id)) if input.quoted.is_some() => Undo::Change(id),
            (UndoWord::Cancel, Some(id)) => Undo::Cancel(id),
            (UndoWord::Restore, _) if input.quoted.is_none() => Undo::Restore,
            (UndoWord::Undo, seen) if input.quoted.is_none() => Undo::Last { seen },
            _ => return Ok(Reply::new(t.nothing_to_cancel()).into()),
        }),
        Intent::Narrow(reach) => match context.change() {
            Some(change) => Action::Narrow(change, reach),
            None => return Ok(Decision::Pass),
        },
        Intent::Answer(answer) => match &context.question {
            Some(question) => return answers::typed(session, question, answer).await.map(or_pass),
            None => return Ok(Decision::Pass),
        },
        Intent::OfferForForward => return forwards::offer(session, input).await.map(or_pass),
        Intent::Command(command) => {
            return commands::run(session, command).await.map(Decision::from);
        }
        Intent::Mistake(mistake) => return Ok(Reply::new(explain(t, mistake)).into()),
        Intent::Thanks => return Ok(Reply::new(t.you_are_welcome()).about(Topic::Aside).into()),
    };
    Ok(action.into())
}

pub(super) fn items(kind: Kind, page: u32) -> View {
    View::Items { kind, words: None, with_finished: false, window: Window::page(page) }
}

fn view(session: &Session, context: &Context, wanted: intent::View) -> Option<View> {
    use intent::View::*;
    Some(match wanted {
        Reminders => View::Reminders(Window::page(0)),
        LatestDelivery => View::Deliveries(None),
        Record { who, deed } => View::Record { who, deed },
        Items(kind) => items(kind, 0),
        ItemsWith(words) => View::ItemsWith(words),
        Today => View::Plans(actions::Period::Today),
        Tomorrow => View::Plans(actions::Period::Tomorrow),
        Week => View::Plans(actions::Period::Week),
        Day(day) => View::Plans(actions::Period::Days(Days::one(day))),
        Period(days) => View::Plans(actions::Period::Days(days)),
        Month(day) => View::Picture(Days::month_of(day)),
        Calendars => View::Calendars,
        Events => View::Events(Window::page(0)),
        FreeTime { first, days, together } => View::FreeTime { first, days, together },
        Lists => View::Lists,
        Described(wanted) => View::Described(wanted),
        Answer(words) => View::Matches(words),
        Earlier => View::FactHistory(context.fact()?),
        Card(who) => View::Card(who),
        Doses { who, what } => View::Doses { who, what },
        Turns(name) => View::Turns(name),
        Facts(filter) => View::Facts(filter, 0),
        Notes => View::Notes,
        // The messages around each hit are found too, and are not shown.
        Search(words) => {
            View::Search { words, before: session.source().logged, limit: 3 * MAX_FOUND }
        }
        ActionLog(day) => View::ActionLog(day),
        Preferences => View::Preferences(Window::page(0)),
    })
}

fn explain(t: Texts, mistake: Mistake) -> String {
    match mistake {
        Mistake::UnknownCommand(Some(nearest)) => t.did_you_mean(nearest),
        Mistake::UnknownCommand(None) => t.unknown_command(),
        Mistake::EditUsage => t.edit_usage(),
        Mistake::FindUsage => t.find_usage(),
        Mistake::SearchUsage => t.search_usage(),
        Mistake::SetUsage => t.set_usage(),
        Mistake::UnsetUsage => t.unset_usage(),
        Mistake::EventUsage => t.event_usage(),
        Mistake::MemoryUsage(word) => t.memory_usage(one_line(&word, 40)),
        Mistake::KeyNearly(known, value) => t.key_nearly(known.key(), one_line(&value, 200)),
        Mistake::InvalidKey(invalid) => t.invalid_preference(&invalid),
        Mistake::UnknownZone(unknown) => t.zone_unknown(&unknown),
        Mistake::NothingToCancel => t.nothing_to_cancel(),
    }
}
