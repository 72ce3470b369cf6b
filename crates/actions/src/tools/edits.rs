//! What `change` does to an event, a reminder, an item or a fact.

use agenda::{
    errands::ErrandId,
    events::Event,
    items::{self, Item, Stage},
    occurrences,
    reminders::Reminder,
};
use db::Result;
use intent::{Doers, Length, Order, Reach};
use memory::facts::{
    Fact,
    sharing::{is_delicate, is_own_wording},
};
use people::Whose;
use sanitize::Clean;
use when::{Moment, Zone};

use super::{
    calls::{Edit, Fields, Verb},
    fields::{NONE, Of},
    ids::Id,
    step::{Attempt, Consent, misuse, together, unclear_time},
    times,
    whom::Named,
};
use crate::{
    Action, Change, ErrandChange, EventAction, EventChange, FactAction, ItemAction, ItemChange,
    MemoryChange, Outcome, ReminderAction, ReminderChange, Session, Target, Thing, errands, events,
    facts, perform::dispatch, reminders, sharing,
};

const KEEPS_ITS_READER: &str = "a reminder keeps its reader; add one for them, and delete this";

enum Found {
    Event(Event),
    Reminder(Reminder),
    /// With the zone on whose clock its times are read, if that is not the speaker's.
    Errand(ErrandId, Reminder, Option<Zone>),
    Item(Item),
    Fact(Fact),
}

async fn find(session: &mut Session, id: Id) -> Result<Option<Found>> {
    Ok(match id {
        Id::Event(id) => events::get(session, id).await?.map(Found::Event),
        Id::Reminder(id) => reminders::get(session, id).await?.map(Found::Reminder),
        // What was set in private is not for a group to read or change.
        Id::Errand(_) if session.audience.is_group() => None,
        Id::Errand(id) => {
            let mut copies =
                errands::get(session, id).await?.map(|errand| errand.copies).unwrap_or_default();
            copies.pop().map(|copy| {
                Found::Errand(id, copy.reminder, copy.zone.filter(|_| copies.is_empty()))
            })
        }
        Id::Item(number) => {
            items::numbered(&mut session.tx, &session.chat.audience, number).await?.map(Found::Item)
        }
        Id::Fact(id) => {
            let current = facts::get(session, id).await?.filter(|fact| fact.valid_until.is_none());
            current.map(Found::Fact)
        }
    })
}

pub(super) async fn name_of(session: &mut Session, id: Id) -> Result<Option<Clean>> {
    Ok(find(session, id).await?.map(|found| match found {
        Found::Event(event) => event.content.title,
        Found::Reminder(reminder) | Found::Errand(_, reminder, _) => reminder.subject,
        Found::Item(item) => item.fields.title,
        Found::Fact(fact) => fact.words,
    }))
}

pub(super) async fn change(session: &mut Session, edit: &Edit, consent: Consent) -> Attempt {
    let found = find(session, edit.id).await?;
    let found = found.ok_or_else(|| misuse("nothing has that id; `agenda` lists the ids"))?;
    let mut outcomes = Vec::new();
    let actions = match found {
        Found::Event(event) => on_event(session, &event, edit, consent).await?,
        Found::Reminder(reminder) => on_reminder(session, &reminder, edit, consent).await?,
        Found::Errand(..) if edit.whom.is_some() => return Err(misuse(KEEPS_ITS_READER)),
        Found::Errand(id, old, zone) => {
            edit.fields.check(Of::Other)?;
            let moment = Moment { zone: zone.unwrap_or(session.prefs.zone), ..session.moment() };
            if let Some(title) = edit.new_title(&old.subject) {
                may_reword(session, &old.subject, &title, consent)?;
                outcomes.push(errands::reword(session, id, &title).await?);
            }
            orders(Thing::Errand(id), retiming(moment, edit, consent)?)
        }
        Found::Item(item) => on_item(session, &item, edit, consent).await?,
        Found::Fact(fact) => return on_fact(session, fact, edit, consent).await,
    };
    if actions.is_empty() && outcomes.is_empty() && edit.title.is_none() && edit.whom.is_none() {
        return Err(misuse("nothing to change was given"));
    }
    for action in actions {
        outcomes.push(dispatch(session, action).await?);
    }
    // Skipping the only occurrence is deleting too.
    if edit.action != Some(Verb::Done)
        && outcomes.iter().filter_map(Outcome::change).any(is_deletion)
    {
        consent.to_delete()?;
    }
    Ok(latest(outcomes))
}

fn is_deletion(change: &Change) -> bool {
    matches!(
        change,
        Change::Event(_, EventChange::Deleted)
            | Change::Reminder(_, ReminderChange::Deleted)
            | Change::Errand(_, ErrandChange::CalledOff)
            | Change::Item(_, ItemChange::Deleted)
    )
}

/// Each outcome shows the whole thing, so of several changes to it the last is enough. A
/// move shows its notices too, and what it clashes with.
fn latest(mut outcomes: Vec<Outcome>) -> Outcome {
    let is_shown = |outcome: &Outcome| outcome.change().is_some();
    let is_move = |outcome: &Outcome| {
        matches!(outcome.change(), Some(Change::Event(_, EventChange::Moved { .. })))
    };
    let is_notices = |outcome: &Outcome| {
        matches!(outcome.change(), Some(Change::Event(_, EventChange::Notices)))
    };
    if matches!(&outcomes[..], [.., moved, notices] if is_move(moved) && is_notices(notices)) {
        outcomes.pop();
    }
    if let Some(last) = outcomes.iter().rposition(is_shown) {
        let change = outcomes.remove(last);
        outcomes.retain(|outcome| !is_shown(outcome));
        outcomes.insert(0, change);
    }
    together(outcomes)
}

impl Edit {
    fn new_title(&self, old: &Clean) -> Option<Clean> {
        self.title.clone().filter(|title| !title.trim().is_empty() && title != old)
    }
}

fn orders(thing: Thing, orders: impl IntoIterator<Item = Order>) -> Vec<Action> {
    orders.into_iter().map(|order| Action::Order(Target::Thing(thing), order)).collect()
}

/// Words that others will read are the person's own, or those that stood there.
fn may_reword(session: &Session, old: &str, new: &str, consent: Consent) -> Attempt<()> {
    let said = format!("{old} {} {}", session.source.words, session.source.attached);
    if is_own_wording(new, &said) && !is_delicate(new) { Ok(()) } else { consent.to_share() }
}

/// Moves, skips or deletes something that may be a series.
fn retiming(moment: Moment, edit: &Edit, consent: Consent) -> Attempt<Option<Order>> {
    let reach = edit.which.as_deref().map(|which| {
        times::reach(which, moment).ok_or_else(|| {
            misuse("`which` takes next, all, 2027-03-08, 2027-03-08/2027-03-14, or from 2027-03-08")
        })
    });
    let reach = reach.transpose()?;
    Ok(Some(match (edit.action, edit.when.as_deref(), reach) {
        (None, None, _) => return Ok(None),
        (None, Some(when), reach) => {
            let words = times::read(when, moment.zone).words;
            let new = when::Edit::of_time(&words, moment).ok_or_else(unclear_time)?;
            reach.map_or(Order::Move(new.clone()), |reach| Order::MoveSome(reach, new))
        }
        (Some(Verb::Delete | Verb::Skip | Verb::Pause), Some(_), _) => {
            return Err(misuse("give the days of a series in `which`, not `when`"));
        }
        (Some(Verb::Delete), _, None | Some(Reach::All)) => Order::DeleteSome(Reach::All),
        (Some(Verb::Delete), _, Some(reach @ Reach::From(_))) => {
            consent.to_delete()?;
            Order::DeleteSome(reach)
        }
        (
            Some(Verb::Delete | Verb::Skip | Verb::Pause),
            _,
            Some(reach @ (Reach::On(_) | Reach::Next)),
        ) => Order::DeleteSome(reach),
        (Some(Verb::Skip), _, None) => Order::DeleteSome(Reach::Next),
        (Some(Verb::Pause), ..) => Order::Pause,
        (Some(Verb::Resume), None, _) => Order::Resume,
        _ => return Err(misuse("that `action` is not for this kind of thing")),
    }))
}

async fn on_event(
    session: &mut Session,
    event: &Event,
    edit: &Edit,
    consent: Consent,
) -> Attempt<Vec<Action>> {
    edit.fields.check(Of::Event)?;
    let retiming = retiming(session.moment(), edit, consent)?;
    let details = edit.fields.event_details();
    let ranged = edit.when.as_ref().and_then(|when| times::read(when, session.prefs.zone).minutes);
    let minutes = ranged.or(edit.fields.minutes).filter(|minutes| *minutes != event.timing.minutes);
    let title = edit.new_title(&event.title);
    let is_in_part = event.timing.is_series()
        && edit.which.as_ref().is_some_and(|which| !which.eq_ignore_ascii_case("all"));
    if is_in_part && (title.is_some() || !details.is_empty() || minutes.is_some()) {
        return Err(misuse(
            "a title, place or length is that of the whole series; skip this one, and add an event",
        ));
    }
    let mut actions = Vec::new();
    let whose = match Named::read(session, edit.whom.as_deref()).await? {
        Some(named) => Some(named.place(session).await?),
        None => None,
    };
    let whose = whose.filter(|whose| *whose != event.whose(&session.audience));
    let keep_in = |whose| Action::Event(event.id, EventAction::KeepIn(whose));
    // What is to be personal is so before it gets new words.
    actions.extend(whose.filter(|whose| *whose == Whose::Own).map(keep_in));
    let changes = [
        title.map(Order::Rename),
        (!details.is_empty()).then_some(Order::Describe(details)),
        minutes.map(|minutes| Order::Resize(Length::Minutes(minutes))),
    ];
    actions.extend(orders(Thing::Event(event.id), changes.into_iter().flatten()));
    if let Some(whose) = whose.filter(|whose| *whose != Whose::Own) {
        consent.to_share()?;
        actions.push(keep_in(whose));
    }
    let notices = edit.fields.leads()?.map(Order::Notify);
    // A notice that is too late for the old time may be in time for the new one.
    actions.extend(orders(Thing::Event(event.id), retiming.into_iter().chain(notices)));
    Ok(actions)
}

async fn on_reminder(
    session: &mut Session,
    reminder: &Reminder,
    edit: &Edit,
    consent: Consent,
) -> Attempt<Vec<Action>> {
    edit.fields.check(Of::Reminder)?;
    if Named::read(session, edit.whom.as_deref()).await?.is_some_and(|named| named.has_others()) {
        return Err(misuse(KEEPS_ITS_READER));
    }
    let (id, thing) = (reminder.id, Thing::Reminder(reminder.id));
    let own = [
        edit.new_title(&reminder.subject).map(ReminderAction::Rename),
        edit.fields.nag.filter(|nag| *nag != reminder.nag).map(ReminderAction::Nag),
    ];
    let mut actions =
        Vec::from_iter(own.into_iter().flatten().map(|one| Action::Reminder(id, one)));
    let came = occurrences::last_that_came(&mut session.tx, &session.chat.audience, id).await?;
    let came = came.filter(|one| !one.done).map(|one| Thing::Occurrence(one.id));
    actions.extend(match (edit.action, came) {
        (Some(Verb::Done), Some(came)) => orders(came, [Order::Done]),
        (Some(Verb::Done), None) if !reminder.is_series() => orders(thing, [Order::Done]),
        (Some(Verb::Done), None) => orders(thing, [Order::SkipNext]),
        (Some(Verb::Snooze), Some(came)) => {
            let words =
                times::read(edit.when.as_deref().unwrap_or_default(), session.prefs.zone).words;
            let reading = when::read_time(&words, session.moment()).ok_or_else(unclear_time)?;
            orders(came, [Order::Snooze(reading)])
        }
        (Some(Verb::Snooze), None) => {
            return Err(misuse("it has not come yet; move it by `when` alone"));
        }
        (Some(Verb::Delete), _) if edit.which.is_none() || !reminder.is_series() => {
            vec![Action::Reminder(id, ReminderAction::Delete)]
        }
        (Some(Verb::Skip), _) if edit.which.is_none() && reminder.is_series() => {
            orders(thing, [Order::SkipNext])
        }
        (Some(Verb::Skip | Verb::Pause), _) if !reminder.is_series() && edit.which.is_some() => {
            return Err(misuse("it comes only once; delete or move it"));
        }
        _ => orders(thing, retiming(session.moment(), edit, consent)?),
    });
    Ok(actions)
}

async fn on_item(
    session: &mut Session,
    item: &Item,
    edit: &Edit,
    consent: Consent,
) -> Attempt<Vec<Action>> {
    edit.fields.check(Of::Item)?;
    let (thing, moment) = (Thing::Item(item.id), session.moment());
    let when = edit.when.as_deref().map(|when| times::read(when, moment.zone).words);
    // A day keeps the hour that it had, and a shift counts from its own time.
    let moved = when.as_deref().filter(|when| *when != NONE && item.fields.due.is_some());
    let moved = moved.and_then(|when| when::Edit::of_time(when, moment));
    let moved = moved.filter(|edit| !edit.is_for_series());
    let due = when.as_deref().filter(|_| moved.is_none());
    let title = edit.new_title(&item.fields.title);
    let secret = edit.fields.secret.filter(|is_secret| *is_secret);
    let is_patched = title.is_some()
        || due.is_some()
        || Fields { secret, ..edit.fields.clone() } != Fields::default();
    let mut patch = edit.fields.patch(session, item.kind, title, due)?;
    let mut last = Vec::from_iter(moved.map(Order::Move));
    if let Some(named) = Named::read(session, edit.whom.as_deref()).await? {
        let doers = named.doers();
        let sees_it =
            |member| item.shared().is_some_and(|chore| chore.parts.members.contains(member));
        if named.has_others() && !matches!(&doers, Doers::One(member) if sees_it(member)) {
            consent.to_share()?;
        }
        last.extend(
            (named.has_others() || item.shared().is_some()).then_some(Order::HandTo(doers)),
        );
    }
    match edit.action {
        None => {}
        Some(Verb::Done) => patch.stage = Some(Stage::Done),
        Some(Verb::Start) => patch.stage = Some(Stage::Started),
        Some(Verb::Reopen) => patch.stage = Some(Stage::Open),
        Some(Verb::Delete) => last = vec![Order::Delete],
        Some(Verb::Pause) => last.push(Order::Stop),
        Some(Verb::HandBack) => last.push(Order::HandBack),
        Some(Verb::SwapTurn) => last.push(Order::Swap(None)),
        Some(_) => return Err(misuse("that `action` is not for this kind of thing")),
    }
    let mut actions = Vec::new();
    if is_patched || patch.stage.is_some() {
        actions.push(Action::Item(item.id, ItemAction::Patch(Box::new(patch))));
    }
    // Beside another change, a false is only a model's way to leave the field empty.
    if edit.fields.secret == Some(false)
        && item.fields.secret
        && actions.is_empty()
        && last.is_empty()
    {
        // The family may be reading the boards in Notion.
        consent.to_share()?;
        actions.push(Action::Item(item.id, ItemAction::Secret(false)));
    }
    actions.extend(orders(thing, last));
    Ok(actions)
}

/// A fact gets another id when it moves, so that comes last.
async fn on_fact(session: &mut Session, fact: Fact, edit: &Edit, consent: Consent) -> Attempt {
    edit.fields.check(Of::Other)?;
    let (mut actions, was) = (Vec::new(), fact.whose(&session.audience));
    if let Some(words) = edit.new_title(&fact.words) {
        if was != Whose::Own && !sharing::may_add(session, &[&words]).await? {
            may_reword(session, &fact.words, &words, consent)?;
        }
        actions.push(FactAction::Correct(words));
    }
    match edit.action {
        None => {}
        Some(verb @ (Verb::Pin | Verb::Unpin)) => actions.push(FactAction::Pin(verb == Verb::Pin)),
        Some(Verb::Delete) => return Err(misuse("`memory_forget` erases a fact")),
        Some(_) => return Err(misuse("that `action` is not for a fact")),
    }
    if let Some(named) = Named::read(session, edit.whom.as_deref()).await? {
        let whose = named.place(session).await?;
        if whose != was && whose != Whose::Own {
            consent.to_share()?;
        }
        actions.extend((whose != was).then_some(FactAction::KeepIn(whose)));
    }
    let (mut id, mut outcomes) = (fact.id, Vec::new());
    for action in actions {
        let outcome = facts::act(session, id, action).await?;
        if let Some(Change::Memory(MemoryChange::Corrected { fact, .. })) = outcome.change() {
            id = fact.id;
        }
        outcomes.push(outcome);
    }
    Ok(latest(outcomes))
}
