//! Which action the answer to an open question asks for, whether it is pressed or typed.

use actions::{
    Action, CalendarAction, FactAction, Goal, ListTarget, MemoryAction, Outcome, Refusal, Session,
    ShoppingAction, Target, Thing, Undo, View, perform, perform_together,
};
use agenda::{events::DAY_MINUTES, items::Kind};
use db::Result;
use intent::{Answer, Doers, ItemWords, ListOrder, Order, Reach};
use memory::facts::household::Kin;
use messenger::outbox;
use people::Whose;
use sanitize::Clean;
use when::{Edit, Moment, Reading, Request, Schedule};

use super::{decide::Decision, offers, onboarding, own_data, proposals, resume};
use crate::{
    input::Input,
    questions::{self, Pending, Question},
    reading::consent,
    render,
    reply::{Reply, Topic},
    speak,
};

/// `choice` is one of the ready answers, or `None` for the dismissal. `None` if there is nothing to say.
pub(super) async fn pressed(
    session: &mut Session,
    question: &Question,
    choice: Option<usize>,
) -> Result<Option<Reply>> {
    if let (Pending::Proposals(all), Some(index)) = (&question.pending, choice)
        && let Some(list) = proposals::tick(session, question.id, all, index).await?
    {
        return Ok(Some(list));
    }
    let decision = choose(session, &question.pending, choice).await?;
    Ok(match settle(session, question, decision).await? {
        Settled::Reply(reply) => Some(*reply),
        Settled::NoAnswer => Some(Reply::new(session.texts().question_expired())),
        // In a message of its own, so that the button is still there when the group opens again.
        Settled::Closed => speak::say(session, render::closed_notice(session).unwrap_or_default())
            .await
            .map(|()| None)?,
    })
}

/// `None` if it is no answer to this question after all.
pub(super) async fn typed(
    session: &mut Session,
    question: &Question,
    answer: Answer,
) -> Result<Option<Reply>> {
    let t = session.texts();
    let decision = match (&question.pending, answer) {
        (pending, Answer::No) => choose(session, pending, None).await?,
        (Pending::When { goal, answering, .. }, Answer::Time(reading)) => {
            session.source_mut().message = answering.or(session.source().message);
            Action::Schedule(goal.clone(), reading).into()
        }
        (Pending::Time(goal), Answer::Time(reading)) => {
            Action::Schedule(goal.clone(), reading).into()
        }
        (Pending::Time(goal), Answer::NewTime(edit)) => {
            Action::Reschedule(goal.clone(), edit).into()
        }
        (Pending::Time(Goal::Event(draft)), Answer::EventTime { reading, minutes }) => {
            let mut draft = draft.clone();
            draft.minutes = minutes.unwrap_or(draft.minutes);
            Action::Schedule(Goal::Event(draft), reading).into()
        }
        (pending @ Pending::Time(Goal::Event(_)), Answer::AllDay) => {
            choose(session, pending, Some(0)).await?
        }
        (Pending::Reach(thing, edit, _), Answer::Reach(reach)) => {
            for_reach(*thing, edit, reach).into()
        }
        (Pending::Title(kind), Answer::Item(words)) => Action::AddItem(*kind, words.into()).into(),
        (Pending::Fact(id), Answer::FactWords(words)) => {
            Action::Fact(*id, FactAction::Correct(words)).into()
        }
        (Pending::Zone { then_quiet_hours }, Answer::Zone(zone)) => {
            onboarding::take_zone(session, Some(zone), *then_quiet_hours).await?.into()
        }
        (Pending::QuietHours, Answer::QuietHours(hours)) => {
            onboarding::take_quiet_hours(session, Some(&hours)).await?.into()
        }
        (Pending::Whom(whom), Answer::Members(members)) => {
            Action::Address(whom.clone(), Some(members)).into()
        }
        (
            pending @ (Pending::Partner(choices, _) | Pending::Doer(_, choices, _)),
            Answer::Members(named),
        ) => match choices.iter().position(|choice| named.iter().eq([choice])) {
            Some(index) => choose(session, pending, Some(index)).await?,
            None => Decision::Pass,
        },
        (Pending::ListName, Answer::ListName(name)) => {
            Action::List(ListTarget::Named { name, is_ours: false }, ListOrder::Create).into()
        }
        (Pending::NewEntries(list), Answer::FactWords(words)) => {
            let target =
                if list.is_some() { ListTarget::Unsaid(*list) } else { ListTarget::Shopping };
            Action::List(target, ListOrder::Add(intent::entries_in(&words, list.is_none()))).into()
        }
        (Pending::Dependant, Answer::Dependants(sentence)) => {
            Action::Memory(MemoryAction::Introduce(sentence)).into()
        }
        (pending @ Pending::When { question, .. }, Answer::Yes) if question.options.len() == 1 => {
            choose(session, pending, Some(0)).await?
        }
        // "Yes" chooses none of several.
        (Pending::Whom(whom), Answer::Yes) => {
            let only = if let [them, _me] = &whom.choices[..] { Some(them.clone()) } else { None };
            Action::Address(whom.clone(), only).into()
        }
        (Pending::Forget(..) | Pending::ForgetOrDelete(..) | Pending::Erasure, Answer::Yes) => {
            return Ok(Some(Reply::new(t.press_to_confirm())));
        }
        (Pending::Pictures { .. }, Answer::Yes) => {
            return Ok(Some(Reply::new(t.pictures_take_a_button())));
        }
        (
            offer @ (Pending::Goods(_)
            | Pending::Entries(..)
            | Pending::Plan(_)
            | Pending::Clear(_)
            | Pending::Each(_)
            | Pending::Proposals(_)
            | Pending::CalendarFile(_)),
            Answer::Yes,
        ) => choose(session, offer, Some(0)).await?,
        _ => Decision::Pass,
    };
    Ok(match settle(session, question, decision).await? {
        Settled::Reply(mut reply) => {
            let (topic, (tx, chat)) = (Topic::Question(question.id).tag(), session.parts());
            reply.message.settles = outbox::last_shown(tx, chat.audience(), &topic).await?;
            Some(*reply)
        }
        Settled::NoAnswer => None,
        Settled::Closed => render::closed_notice(session),
    })
}

fn for_reach(thing: Thing, edit: &Option<Edit>, reach: Reach) -> Action {
    let order = edit.clone().map_or(Order::DeleteSome(reach), |edit| Order::MoveSome(reach, edit));
    Action::Order(Target::Thing(thing), order)
}

enum Settled {
    Reply(Box<Reply>),
    NoAnswer,
    /// The group is closed, and the question stays open.
    Closed,
}

async fn settle(session: &mut Session, question: &Question, decision: Decision) -> Result<Settled> {
    let reply = match decision {
        Decision::Pass => return Ok(Settled::NoAnswer),
        Decision::Say(reply) => *reply,
        Decision::Act(action) => match perform(session, *action).await? {
            Outcome::Refused(Refusal::NotFound) => return Ok(Settled::NoAnswer),
            Outcome::Refused(Refusal::ClosedGroup) => return Ok(Settled::Closed),
            Outcome::Refused(Refusal::Unchanged) => Reply::new(session.texts().item_gone()),
            outcome => render::outcome(session, outcome).await?,
        },
    };
    questions::close(session, question.id).await?;
    Ok(Settled::Reply(Box::new(reply)))
}

async fn choose(
    session: &mut Session,
    pending: &Pending,
    choice: Option<usize>,
) -> Result<Decision> {
    let forget = |target: &_, shown: &_, delete: &[_]| {
        Action::Memory(MemoryAction::Forget {
            target: Clone::clone(target),
            shown: *shown,
            delete: delete.to_vec(),
        })
    };
    let action = match (pending, choice) {
        (Pending::When { question, goal, answering }, Some(index)) => {
            session.source_mut().message = *answering;
            Action::Schedule(
                goal.clone(),
                question.option(index).map_or(Reading::NotARequest, Reading::Request),
            )
        }
        (Pending::OtherDate(goal, date), Some(_)) => Action::SwapDate(goal.clone(), *date),
        (Pending::Zone { then_quiet_hours }, _) => {
            let zone = choice.map(|_| session.prefs().zone);
            return onboarding::take_zone(session, zone, *then_quiet_hours)
                .await
                .map(Decision::from);
        }
        (Pending::QuietHours, _) => {
            let hours = choice.and_then(|index| onboarding::USUAL_QUIET_HOURS.get(index).copied());
            return onboarding::take_quiet_hours(session, hours).await.map(Decision::from);
        }
        (Pending::ForgetOrDelete(target, shown, entries), Some(1)) => {
            forget(target, shown, entries)
        }
        (Pending::Forget(target, shown) | Pending::ForgetOrDelete(target, shown, _), Some(_)) => {
            forget(target, shown, &[])
        }
        (Pending::OwnPurchase(task, names), Some(_)) => {
            Action::Shopping(ShoppingAction::Share(*task, names.clone()))
        }
        (Pending::Goods(names), Some(_)) => {
            Action::List(ListTarget::Id(None), ListOrder::Add(names.clone()))
        }
        (Pending::Entries(list, names), Some(_)) => {
            Action::List(ListTarget::Id(Some(*list)), ListOrder::Add(names.clone()))
        }
        (Pending::Clear(ids), Some(_)) => Action::Shopping(ShoppingAction::Remove(ids.clone())),
        (Pending::Plan(plans), Some(index)) if let Some(plan) = plans.get(index) => {
            Action::Apply(Box::new(plan.clone()))
        }
        (Pending::Each(orders), Some(_)) => Action::OrderEach(orders.clone()),
        (Pending::Doer(task, members, kin), Some(index))
            if let Some(member) = members.get(index) =>
        {
            let hand = Action::Order(
                Target::Thing(Thing::Item(*task)),
                Order::HandTo(Doers::One(*member)),
            );
            let actions =
                [hand].into_iter().chain(kin.map(|kin| Action::Relate(kin, Some(*member))));
            let outcomes =
                perform_together(session, actions.map(|action| (action, None)).collect()).await?;
            return render::outcomes(session, outcomes).await.map(Decision::from);
        }
        (Pending::Doer(task, ..), _) => Action::Show(View::Thing(Thing::Item(*task))),
        (Pending::Partner(members, words), Some(index))
            if let Some(member) = members.get(index) =>
        {
            let related = super::act(session, Action::Relate(Kin::Partner, Some(*member))).await?;
            let resumed =
                resume(session, &Input::of_words(words.clone(), session.now()), None).await?;
            return Ok(resumed
                .unwrap_or_else(|| Reply::new(session.texts().say_it_again()))
                .then(related)
                .into());
        }
        (Pending::Statement { words, keeps, said_at }, Some(index))
            if let Some(keep) = keeps.get(index) =>
        {
            let parse =
                intent::kept(*keep, words, Moment { now: *said_at, zone: session.prefs().zone });
            let reply =
                resume(session, &Input::of_words(words.clone(), *said_at), Some(parse)).await?;
            return Ok(reply.map_or(Decision::Pass, Decision::from));
        }
        (Pending::AsEvent { reminder, words, said_at }, Some(_)) => {
            return offers::make_event(session, *reminder, words, *said_at)
                .await
                .map(Decision::from);
        }
        (Pending::Proposals(all), Some(index)) => {
            return proposals::add(session, all, index == 1).await.map(Decision::from);
        }
        (Pending::Pictures { host, .. }, Some(index)) => {
            return consent::answer(session, host, index).await.map(Decision::from);
        }
        (Pending::Whom(whom), Some(index)) => {
            Action::Address(whom.clone(), whom.choices.get(index).cloned())
        }
        (Pending::Unread(words), Some(0)) => {
            Action::AddItem(Kind::Task, ItemWords::read(Kind::Task, words, session.moment()).into())
        }
        (Pending::Unread(words), Some(_)) => {
            Action::Memory(MemoryAction::Remember(Clean::clone(words)))
        }
        (Pending::Undo(id), Some(_)) => Action::Undo(Undo::Change(*id)),
        (Pending::Which(things, order), Some(index)) if let Some(thing) = things.get(index) => {
            Action::Order(Target::Thing(*thing), Order::clone(order))
        }
        (Pending::Reach(thing, edit, reaches), Some(index))
            if let Some(reach) = reaches.get(index) =>
        {
            for_reach(*thing, edit, *reach)
        }
        (Pending::CalendarFile(file), Some(index)) => {
            let whose = if index == 1 { Whose::Family } else { Whose::Own };
            Action::Calendar(CalendarAction::Import(file.clone(), whose))
        }
        (Pending::Time(Goal::Event(draft)), Some(_)) if let Some(day) = draft.day => {
            let (mut draft, schedules) = (draft.clone(), vec![Schedule::whole_day(day.date())]);
            (draft.is_all_day, draft.minutes) = (true, DAY_MINUTES);
            Action::Schedule(
                Goal::Event(draft),
                Reading::Request(Request { schedules, ..Request::default() }),
            )
        }
        (Pending::Erasure, Some(_)) => {
            return own_data::begin_erasure(session).await.map(Decision::from);
        }
        // What was being snoozed or moved gets its buttons back.
        (Pending::Time(goal), _) if let Some(thing) = goal.thing() => {
            Action::Show(View::Thing(thing))
        }
        _ => return Ok(Reply::new(session.texts().cancelled()).into()),
    };
    Ok(action.into())
}
