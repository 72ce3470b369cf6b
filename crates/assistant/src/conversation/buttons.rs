//! Which action a button asks for. Its reply takes the place of the message that was pressed.

use actions::{
    Action, CalendarAction, Change, EventAction, FactAction, FamilyAction, Goal, ItemAction,
    ListTarget, MemoryAction, MemoryChange, OccurrenceAction, Outcome, Period, PreferenceAction,
    Refusal, ReminderAction, Session, ShoppingAction, Shown, Thing, Undo, View, Window, perform,
};
use agenda::items::Stage;
use chrono::{DateTime, NaiveDate, TimeDelta};
use db::Result;
use intent::{ListOrder, Order};
use memory::{
    facts::{self, Fact, FactId},
    forgetting::Target,
    preferences::Known,
};
use messenger::outbox;
use when::Days;

use super::{act, answers, calendars, decide::items, guests, help, onboarding, tokens};
use crate::{
    jobs::{alerts, suggestions},
    press::{
        Listing, OnCalendar, OnEvent, OnFact, OnFamily, OnItem, OnList, OnOccurrence, OnPreference,
        OnReminder, Press,
    },
    questions::{self, Pending},
    render,
    reply::{Reply, Topic, Trace},
    speak,
};

/// `None` if the `message` is to stay as it is.
pub(crate) async fn respond(
    session: &mut Session,
    message: i32,
    press: Press,
) -> Result<Option<Reply>> {
    if !may_press(session, message, press).await? {
        return Ok(None);
    }
    let t = session.texts();
    let Some(action) = decode(session, press) else {
        return match press {
            Press::Save(id, is_accepted) => suggestions::decide(session, id, is_accepted).await,
            Press::Answer(id, choice) => match questions::get(session, id).await? {
                Some(Some(question)) => answers::pressed(session, &question, choice).await,
                Some(None) => Ok(None),
                None => Ok(Some(Reply::new(t.question_expired()))),
            },
            Press::Family(OnFamily::AddDependant) => {
                questions::ask(session, Pending::Dependant, t.ask_dependant(), Vec::new())
                    .await
                    .map(Some)
            }
            Press::RetryJobs => alerts::retry_dead_jobs(session).await,
            // In a message of its own, since a text can't be edited into a file.
            Press::CalendarFile if !session.audience().is_group() => {
                let file = calendars::export(session).await?;
                speak::say(session, file).await.map(|()| None)
            }
            Press::Original(id) => render::originals::send(session, id).await.map(|()| None),
            Press::Help(topic) => Ok(Some(help::page(session, topic))),
            Press::Tokens => tokens::list(session).await.map(Some),
            Press::Revoke(id) => tokens::revoke(session, id).await.map(Some),
            _ => Ok(Some(Reply::new(t.kept()))),
        };
    };
    let reply = match (press, perform(session, action).await?) {
        // Each in a message of its own, so that the buttons stay.
        (_, closed @ Outcome::Refused(Refusal::ClosedGroup)) => return say(session, closed).await,
        (_, Outcome::Shown(shown)) if matches!(&*shown, Shown::Occurrence(one, _) if one.catch_up.is_some()) =>
        {
            return say(session, Outcome::Shown(shown)).await;
        }

        // A list that was acted on is shown again.
        (Press::Tick(_, listing), Outcome::Done(ref done))
            if let Change::Item(item, _) = &done.change =>
        {
            let list = Reply::new(format!("✅ {}", item.fields.title.truncated(120)))
                .then(show(session, list_of(listing)).await?);
            done.undo.into_iter().fold(list, |list, id| {
                list.row([(t.undo(), Press::Undo(id))]).about(Topic::Talk).about(Topic::Undo(id))
            })
        }
        (Press::Tick(_, listing), _) => show(session, list_of(listing)).await?,
        (Press::Good(id, _), Outcome::Done(ref done))
            if let Change::List(view, _) = &done.change =>
        {
            done.undo.into_iter().fold(render::lists::page_with(session, view, id), |list, id| {
                list.about(Topic::Undo(id))
            })
        }
        // The list itself shows what became of it.
        (Press::List(id, OnList::Reuse), Outcome::Done(done)) => done
            .undo
            .into_iter()
            .fold(show(session, View::List(id, 0)).await?, |list, id| list.about(Topic::Undo(id))),
        (Press::DeleteNote(_), _) => show(session, View::Notes).await?,
        (Press::Pref(..), Outcome::Refused(Refusal::NotFound)) => {
            show(session, View::Preferences(Window::page(0))).await?
        }
        (Press::Remove(_), removed) => {
            render::outcome(session, removed).await?.then(guests::list(session).await?)
        }

        (Press::Fact(id, OnFact::Correct), Outcome::Shown(ref shown))
            if let Shown::Fact(fact, _) = &**shown =>
        {
            questions::ask(session, Pending::Fact(id), t.type_correction(&fact.words), Vec::new())
                .await?
                .leaving(Trace::None)
        }
        (Press::Fact(id, _), Outcome::Done(done)) => {
            let (others, is_moved) = match &done.change {
                Change::Memory(MemoryChange::Relocated(fact)) => {
                    (announced_again(session, message, id, Some(fact)).await?, true)
                }
                Change::Memory(MemoryChange::Unlearned(_)) => {
                    (announced_again(session, message, id, None).await?, false)
                }
                _ => (None, false),
            };
            match others {
                Some(all) if is_moved => all,
                others => render::outcome(session, Outcome::Done(done)).await?.then_maybe(others),
            }
        }
        (_, Outcome::Refused(Refusal::Unchanged)) => return Ok(None),
        (_, outcome) => render::outcome(session, outcome).await?,
    };
    Ok(Some(reply))
}

async fn say(session: &mut Session, outcome: Outcome) -> Result<Option<Reply>> {
    let reply = render::outcome(session, outcome).await?;
    speak::say(session, reply).await.map(|()| None)
}

async fn show(session: &mut Session, view: View) -> Result<Reply> {
    act(session, Action::Show(view)).await
}

/// In a group, most buttons are for the one whom their message answered.
async fn may_press(session: &mut Session, message: i32, press: Press) -> Result<bool> {
    let (tx, chat) = session.parts();
    if !chat.audience().is_group() || press.is_anyones() {
        return Ok(true);
    }
    Ok(outbox::shown(tx, chat.audience(), message).await?.is_some_and(|shown| {
        shown.addressee.is_none_or(|person| Some(person) == chat.audience().speaker_id())
            && shown.buttons.contains(&press.data())
    }))
}

/// `None` for a button of the conversation's or the bot's own.
fn decode(session: &Session, press: Press) -> Option<Action> {
    let (thing, instant) = (
        |thing| Action::Show(View::Thing(thing)),
        |seconds| DateTime::from_timestamp_secs(seconds).unwrap_or_default(),
    );
    Some(match press {
        Press::Save(..)
        | Press::Answer(..)
        | Press::RetryJobs
        | Press::Help(_)
        | Press::CalendarFile
        | Press::Original(_)
        | Press::Tokens
        | Press::Revoke(_)
        | Press::Keep => return None,
        Press::Undo(id) => Action::Undo(Undo::Change(id)),
        Press::Prefs(page) => Action::Show(View::Preferences(Window::page(page))),
        Press::Pref(id, OnPreference::Show) => Action::Show(View::Preference(id)),
        Press::Pref(id, OnPreference::Active(is_on)) => {
            Action::Preference(PreferenceAction::Switch(id, is_on))
        }
        Press::Pref(id, OnPreference::Remove) => Action::Preference(PreferenceAction::Remove(id)),
        Press::StayOutOfNotion => onboarding::set(Known::NotionSyncEnabled, "off"),
        Press::GoToNotion => Action::Preference(PreferenceAction::LetIntoNotion),
        Press::MoveSeries(is_accepted) => {
            Action::Preference(PreferenceAction::MoveToZone(is_accepted))
        }
        Press::Reminders(page) => Action::Show(View::Reminders(Window::page(page))),
        Press::Reminder(id, action) => match action {
            OnReminder::Show => thing(Thing::Reminder(id)),
            OnReminder::Move => Action::AskTime(Goal::Move(id)),
            OnReminder::Why => Action::Show(View::Deliveries(Some(Thing::Reminder(id)))),
            OnReminder::Skip(at) => Action::Reminder(id, ReminderAction::Skip(Some(instant(at)))),
            OnReminder::Paused(paused) => Action::Reminder(id, ReminderAction::Pause(paused)),
            OnReminder::Nag(nag) => Action::Reminder(id, ReminderAction::Nag(nag)),
            OnReminder::Delete => Action::Reminder(id, ReminderAction::Delete),
        },
        Press::Due(id, action) => match action {
            OnOccurrence::Show => thing(Thing::Occurrence(id)),
            OnOccurrence::OtherTime => Action::AskTime(Goal::Snooze(id)),
            OnOccurrence::Done => Action::Occurrence(id, OccurrenceAction::Done),
            OnOccurrence::Tick => Action::Occurrence(id, OccurrenceAction::Tick),
            OnOccurrence::TickAll => Action::Occurrence(id, OccurrenceAction::TickAll),
            OnOccurrence::Tomorrow => Action::Occurrence(id, OccurrenceAction::SnoozeUntilTomorrow),
            OnOccurrence::Minutes(minutes) => Action::Occurrence(
                id,
                OccurrenceAction::SnoozeUntil(session.now() + TimeDelta::minutes(minutes.into())),
            ),
        },
        Press::CatchUp(list, page) => Action::Show(View::CatchUp(list, page)),
        Press::CallOffErrand(id) => Action::CallOffErrand(id),
        Press::View(listing) => Action::Show(list_of(listing)),
        Press::Tick(id, _) => Action::Item(id, ItemAction::Stage(Stage::Done)),
        Press::Item(id, action) => match action {
            OnItem::Show => thing(Thing::Item(id)),
            OnItem::Date => Action::AskTime(Goal::ItemDue(id)),
            OnItem::Done(done) => {
                Action::Item(id, ItemAction::Stage(if done { Stage::Done } else { Stage::Open }))
            }
            OnItem::Priority(priority) => Action::Item(id, ItemAction::Priority(priority)),
            OnItem::Private(secret) => Action::Item(id, ItemAction::Secret(secret)),
            OnItem::HandBack => {
                Action::Order(actions::Target::Thing(Thing::Item(id)), Order::HandBack)
            }
            OnItem::Swap => {
                Action::Order(actions::Target::Thing(Thing::Item(id)), Order::Swap(None))
            }
            OnItem::Delete => Action::Item(id, ItemAction::Delete),
        },
        Press::Events(page) => Action::Show(View::Events(Window::page(page))),
        Press::Month(day) => Action::Show(View::Picture(Days::month_of(day))),
        Press::Week(first) => Action::Show(View::Picture(days_from(first, 7))),
        Press::Calendar(id, OnCalendar::Keep(whose)) => {
            Action::Calendar(CalendarAction::KeepIn(id, whose))
        }
        Press::Calendar(id, OnCalendar::Remove) => {
            Action::Calendar(CalendarAction::Unsubscribe(id))
        }
        Press::Calendar(id, OnCalendar::Dismiss) => Action::Calendar(CalendarAction::Dismiss(id)),
        Press::Feed(true) => Action::Calendar(CalendarAction::Publish),
        Press::Feed(false) => Action::Calendar(CalendarAction::Revoke),
        Press::Event(id, action) => match action {
            OnEvent::Confirm => Action::Event(id, EventAction::Confirm),
            OnEvent::Show => thing(Thing::Event(id)),
            OnEvent::Move => Action::AskTime(Goal::MoveEvent(id)),
            OnEvent::At(at) => Action::Event(id, EventAction::MoveTo(instant(at))),
            OnEvent::Keep(whose) => Action::Event(id, EventAction::KeepIn(whose)),
            OnEvent::Delete => Action::Event(id, EventAction::Delete),
        },
        Press::Good(id, is_bought) => Action::Shopping(ShoppingAction::Tick(id, is_bought)),
        Press::Unlist(id) => Action::Shopping(ShoppingAction::Remove(vec![id])),
        Press::List(id, action) => match action {
            OnList::Page(page) => Action::Show(View::List(id, page)),
            OnList::Keep(whose) => Action::KeepListIn(id?, whose),
            OnList::Reuse => Action::List(ListTarget::Id(id), ListOrder::Reuse),
            OnList::Delete => Action::List(ListTarget::Id(id), ListOrder::Delete),
        },
        Press::Facts(filter, page) => Action::Show(View::Facts(filter, page)),
        Press::Fact(id, action) => match action {
            OnFact::Show | OnFact::Correct => Action::Show(View::Fact(id)),
            OnFact::Forget => Action::Memory(MemoryAction::AskToForget(Target::Fact(id))),
            OnFact::Pin(pinned) => Action::Fact(id, FactAction::Pin(pinned)),
            OnFact::Keep(whose) => Action::Fact(id, FactAction::KeepIn(whose)),
            OnFact::Replace(old) => Action::Fact(id, FactAction::Replace(old)),
            OnFact::Undo => Action::Fact(id, FactAction::Unlearn),
        },
        Press::DeleteNote(id) => Action::Memory(MemoryAction::DeleteNote(id)),
        Press::Remove(person) => Action::Family(FamilyAction::Remove(person)),
        Press::Family(action) => Action::Family(match action {
            OnFamily::Join(request, answer) => FamilyAction::Join(request, answer),
            OnFamily::AddDependant => return None,
            OnFamily::Invite(is_family) => FamilyAction::Invite { is_family },
            OnFamily::AskToLeave => FamilyAction::AskToLeave,
            OnFamily::Leave => FamilyAction::Leave,
            OnFamily::Link(is_linked) => FamilyAction::LinkGroup(is_linked),
        }),
    })
}

fn list_of(listing: Listing) -> View {
    View::Plans(match listing {
        Listing::List(kind, page) => return items(kind, page),
        Listing::Today => Period::Today,
        Listing::Digest => Period::Digest,
        Listing::Tomorrow => Period::Tomorrow,
        Listing::Week => Period::Week,
        Listing::Day(day) => Period::Days(Days::one(day)),
        Listing::Days(first, count) => Period::Days(days_from(first, count)),
    })
}

fn days_from(first: NaiveDate, count: i64) -> Days {
    let last = TimeDelta::try_days(count.saturating_sub(1))
        .and_then(|rest| first.checked_add_signed(rest));
    Days { first, last: last.unwrap_or(first) }
}

/// The saves that the `message` shows, with `new` in the place of the fact that was pressed.
async fn announced_again(
    session: &mut Session,
    message: i32,
    pressed: FactId,
    new: Option<&Fact>,
) -> Result<Option<Reply>> {
    let ((tx, chat), mut saved) = (session.parts(), Vec::new());
    let shown = outbox::shown(tx, chat.audience(), message).await?.unwrap_or_default();
    for press in shown.buttons.iter().filter_map(|data| Press::parse(data)) {
        let fact = match press {
            Press::Fact(id, OnFact::Undo) if id == pressed => new.cloned(),
            Press::Fact(id, OnFact::Undo) => facts::get(tx, chat.audience(), id).await?,
            _ => None,
        };
        saved.extend(fact.map(|fact| (fact, Vec::new())));
    }
    render::memory::announcement(session, &saved).await
}
