//! Asks for a time, a choice or a confirmation, and keeps what the answer will need.

use super::calendars;
use actions::{
    Chat, Choice, Confirmation, Goal, Session, Shown, TimeQuestion, describe,
    tools::{Proposal, Readers},
};
use agenda::mentions::{Entry, Mention};
use db::Result;
use intent::{Family, Members, Order, Reach};
use memory::{
    forgetting::{Matches, Target},
    one_line,
};
use sanitize::Clean;

use super::{
    family, lists,
    memory::marked,
    parts::{mark, noting_closed, section, seen_by},
    preferences,
};
use crate::{
    press::{OnFamily, Press},
    questions::{Pending, ask},
    reply::{Reply, Trace},
};

const MAX_LINE_CHARS: usize = 120;

/// Unless it `is_alone` in its reply, it always says what it is about.
pub(super) async fn time(
    session: &mut Session,
    question: TimeQuestion,
    is_alone: bool,
) -> Result<Reply> {
    let t = session.texts();
    let (pending, text, answers) = match question {
        TimeQuestion::Doubt(goal, question) => {
            let calendar = if let Goal::Errand(to, _) = &goal {
                session.calendar_in(to.zone)
            } else {
                session.calendar()
            };
            let subject = match question.subject.as_str() {
                "" if !is_alone && goal.thing().is_none() => t.no_subject(),
                subject => subject.to_owned(),
            };
            let subject = (!subject.is_empty()).then(|| format!("❓ {subject}\n"));
            let text = subject.unwrap_or_default() + &t.doubt(&question.doubt);
            let answers = question
                .options
                .iter()
                .map(|option| calendar.option(option, session.source().sent_at))
                .collect();
            (
                Pending::When {
                    question: Box::new(question),
                    goal,
                    answering: session.source().message,
                },
                text,
                answers,
            )
        }
        TimeQuestion::EventHour(draft) => {
            let day =
                draft.day.map(|day| session.calendar().long_date(day.date())).unwrap_or_default();
            let text = t.event_at_what_time(&draft.title, day);
            (Pending::Time(Goal::Event(draft)), text, vec![t.all_day()])
        }
        TimeQuestion::New(goal, shown) => {
            let (thing, request) = match &shown {
                Shown::Reminder(reminder, _) => {
                    (describe::reminder(session, reminder), t.type_new_time())
                }
                Shown::Item(item) => (describe::item(session, item), t.type_new_time()),
                Shown::Event(event, _) => (describe::event(session, event), t.type_new_time()),
                Shown::Occurrence(_, subject) => {
                    (format!("⏰ {}", describe::subject(session, subject)), t.type_snooze_time())
                }
                _ => (String::new(), t.type_new_time()),
            };
            (Pending::Time(goal), format!("{thing}\n\n{request}"), Vec::new())
        }
    };
    ask(session, pending, text, answers).await
}

pub(super) async fn choice(session: &mut Session, choice: Choice) -> Result<Reply> {
    let t = session.texts();
    match choice {
        Choice::Title(kind) => {
            ask(session, Pending::Title(kind), t.ask_title(kind), Vec::new()).await
        }
        Choice::ListName => ask(session, Pending::ListName, t.ask_list_name(), Vec::new()).await,
        Choice::Entries(list) => {
            let text = t.what_to_add(lists::title(session, &list));
            ask(session, Pending::NewEntries(list.id), text, Vec::new()).await
        }
        Choice::Goods { fitting, is_removal } => Ok(lists::which(session, &fitting, is_removal)),
        Choice::Doer { task, members, kin } => {
            let (ids, labels) =
                members.iter().map(|member| (member.id, describe::name(member))).unzip();
            ask(session, Pending::Doer(task, ids, kin), t.who_is_to_do_it(), labels).await
        }
        Choice::Things { first, total, order } => {
            let listed = first
                .iter()
                .filter_map(|(thing, shown)| Some((*thing, candidate(session, shown)?)));
            let (things, (lines, labels)): (Vec<_>, (Vec<_>, Vec<_>)) = listed.unzip();
            let more = t.beyond(total, lines.len());
            let text = Vec::from_iter([t.which_one()].into_iter().chain(lines).chain(more));
            ask(session, Pending::Which(things, Box::new(order)), text.join("\n"), labels).await
        }
        Choice::Reach { thing, shown, edit, next, reaches } => {
            let label = |reach: &Reach| match reach {
                Reach::Next | Reach::On(_) => t.only_this_one(session.calendar().short_date(next)),
                Reach::From(_) => t.from_now_on(),
                Reach::All => t.whole_series(),
            };
            let (labels, question) = (
                reaches.iter().map(label).collect(),
                if edit.is_some() { t.move_which() } else { t.cancel_which() },
            );
            let text = format!(
                "{}\n\n{question}",
                shown.and_then(|shown| candidate(session, &shown)).unwrap_or_default().0
            );
            ask(session, Pending::Reach(thing, edit, reaches), text, labels).await
        }
        Choice::Whom { question, family, subject, has_left } => {
            let heading = if question.defines_us { t.who_are_us() } else { t.whom_to_remind() };
            let text = heading
                + &subject
                    .map(|subject| format!("\n{}", t.they_will_see(subject)))
                    .unwrap_or_default();
            let labels =
                question.choices.iter().map(|members| label(session, &family, members)).collect();
            let question = ask(session, Pending::Whom(Box::new(question)), text, labels).await?;
            Ok(Reply::lines(has_left.then(|| t.no_longer_family())).then(question))
        }
    }
}

/// A thing's line among several of one name, and its button's label. Their times tell them apart.
pub(super) fn candidate(chat: &Chat, shown: &Shown) -> Option<(String, String)> {
    let timed = |words: &str, times: Vec<String>| {
        format!("{} — {}", one_line(words, MAX_LINE_CHARS), times.join(" "))
    };
    let when =
        |at: Option<_>| at.map(|at| format!("{}: ", chat.calendar().short(at))).unwrap_or_default();
    let (line, label) = match shown {
        Shown::Reminder(one, _) => (
            timed(&one.subject, describe::reminder_times(chat, one)),
            when(one.next_at) + &one.subject,
        ),
        Shown::Event(one, _) => {
            let label =
                when(one.timing.next_after(chat.now(), chat.prefs().zone).map(|span| span.start))
                    + &one.title;
            (timed(&one.title, describe::event_times(chat, one)), label)
        }
        Shown::Occurrence(one, subject) => {
            let words = describe::subject(chat, subject);
            (
                timed(&words, vec![chat.calendar().short(one.due_at)]),
                when(Some(one.due_at)) + &words,
            )
        }
        Shown::Item(one) => (describe::item_line(chat, one), describe::item_line(chat, one)),
        Shown::Errand(errand) => {
            let one = &errand.copies.first()?.reminder;
            (
                timed(&one.subject, describe::reminder_times(chat, one)),
                when(one.next_at) + &one.subject,
            )
        }
        _ => return None,
    };
    Some((format!("• {line}"), label))
}

fn label(chat: &Chat, family: &Family, members: &Members) -> String {
    let names = |members: &Members| {
        describe::names(&Vec::from_iter(
            family.others.iter().filter(|other| members.contains(&other.id)).cloned(),
        ))
    };
    let (t, left_out) = (chat.texts(), &family.everyone() - members);
    match (members.contains(&family.me), members.len(), left_out.len()) {
        (_, 0, _) => t.not_in_the_family(),
        (false, ..) => names(members),
        (_, 1, _) if family.in_group => t.remind_here(),
        (_, 1, _) => t.only_me(),
        (_, 3.., 0) => t.everyone(),
        (_, 3.., 1) => t.everyone_but(names(&left_out)),
        _ => t.me_and(names(members)),
    }
}

pub(super) async fn confirmation(session: &mut Session, wanted: Confirmation) -> Result<Reply> {
    match wanted {
        Confirmation::AddGoods(list, names) => {
            let (t, all) =
                (session.texts(), Vec::from_iter(names.iter().map(Clean::as_str)).join(", "));
            let readers =
                seen_by(session, list.whose(session.audience())).await?.unwrap_or_default();
            let (pending, question) = match list.id {
                Some(id) => (Pending::Entries(id, names), t.add_to_shared_list(&list.name, all)),
                None => (Pending::Goods(names), t.add_to_family_list(all)),
            };
            ask(session, pending, format!("{question}\n{readers}"), vec![t.add_them()]).await
        }
        Confirmation::Clear(view) => {
            let (t, names) =
                (session.texts(), lists::joined(view.goods.iter().map(|good| &good.name)));
            let text = format!(
                "{}\n{}: {names}",
                t.delete_all_these(view.goods.len()),
                lists::title(session, &view.list)
            );
            ask(
                session,
                Pending::Clear(view.goods.iter().map(|good| good.id).collect()),
                text,
                vec![t.do_it_for_all()],
            )
            .await
        }
        Confirmation::Plan(proposal) => {
            let (t, Proposal { lines, plan, alternative }) = (session.texts(), *proposal);
            let label = |readers: &Readers| match readers {
                Readers::OnlyMe => t.only_for_me(),
                Readers::Family(others) => t.do_it_and_share(describe::names(others)),
            };
            let labels = [t.do_it()]
                .into_iter()
                .chain(alternative.as_ref().map(|(readers, _)| label(readers)))
                .collect();
            let plans = [plan].into_iter().chain(alternative.map(|(_, plan)| plan)).collect();
            let text = [t.shall_i_do_this()]
                .into_iter()
                .chain(lines.iter().map(|line| format!("• {line}")));
            ask(session, Pending::Plan(plans), Vec::from_iter(text).join("\n"), labels).await
        }
        Confirmation::Each { shown, orders, left_out } => {
            let t = session.texts();
            let deletes = orders
                .iter()
                .all(|(_, order)| matches!(order, Order::Delete | Order::DeleteSome(_)));
            let mut lines = vec![if deletes {
                t.delete_all_these(shown.len())
            } else {
                t.change_all_these(shown.len())
            }];
            lines.extend(shown.iter().filter_map(|one| Some(candidate(session, one)?.0)));
            lines.extend((left_out > 0).then(|| t.more_fit(left_out)));
            ask(session, Pending::Each(orders), lines.join("\n"), vec![t.do_it_for_all()]).await
        }
        Confirmation::Forget { target, matches, on_agenda } => {
            forget(session, target, &matches, &on_agenda).await
        }
        Confirmation::CalendarFile { file, difference, may_share } => {
            calendars::preview(session, file, &difference, may_share).await
        }
        wanted => Ok(by_buttons(session, &wanted)),
    }
}

/// A question whose buttons carry all that its answer needs.
pub(super) fn by_buttons(chat: &Chat, wanted: &Confirmation) -> Reply {
    let t = chat.texts();
    match wanted {
        Confirmation::Subscribe { offered, may_share } => {
            calendars::offer(chat, offered, *may_share)
        }
        Confirmation::MoveToZone(moves) => preferences::offer_to_move(chat, moves),
        Confirmation::Notion(question) => preferences::ask_about_notion(chat, question),
        Confirmation::Join(question) => family::ask_to_join(chat, question),
        Confirmation::Invite => Reply::new(t.is_the_guest_family()).row([
            (t.guest_is_family(), Press::Family(OnFamily::Invite(true))),
            (t.guest_is_not_family(), Press::Family(OnFamily::Invite(false))),
        ]),
        Confirmation::Leave => Reply::new(t.really_leave())
            .row([(t.leave_family(), Press::Family(OnFamily::Leave)), (t.stay(), Press::Keep)]),
        Confirmation::AddGoods(..)
        | Confirmation::Clear(_)
        | Confirmation::Plan(_)
        | Confirmation::Each { .. }
        | Confirmation::CalendarFile { .. }
        | Confirmation::Forget { .. } => Reply::default(),
    }
}

/// The preview is not logged, or forgetting would leave a copy behind.
async fn forget(
    session: &mut Session,
    target: Target,
    matches: &Matches,
    on_agenda: &[Mention],
) -> Result<Reply> {
    let (t, chat): (_, &Chat) = (session.texts(), session);
    let mut lines = vec![t.shall_i_forget()];
    lines.extend(section(
        t,
        t.facts(),
        matches.facts.iter().map(|fact| marked(chat, fact, MAX_LINE_CHARS)),
    ));
    let preferences = matches
        .preferences
        .iter()
        .map(|one| describe::preference(chat, &one.entry, MAX_LINE_CHARS));
    lines.extend(section(t, t.preferences(), preferences));
    lines.extend(section(
        t,
        t.messages(),
        matches.messages.iter().map(|(_, text)| one_line(text, MAX_LINE_CHARS)),
    ));
    lines.extend((matches.others > 0).then(|| format!("\n{}", t.also_mentioned(matches.others))));
    lines.push(format!("\n{}", t.what_else_goes()));
    lines.extend((!on_agenda.is_empty()).then(|| format!("\n{}", t.agenda_has_them_too())));
    let heading = |one: &Mention| match one.entry {
        Entry::Reminder(_) => t.reminders(),
        Entry::Errand(_) => t.set_for_others(),
        Entry::Item(_) => t.tasks_and_entries(),
        Entry::Event(_) => t.events(),
        Entry::Good(_) | Entry::List(_) => t.lists(),
    };
    let line =
        |one: &Mention| format!("{}{}", mark(one.whose), one_line(&one.words, MAX_LINE_CHARS));
    for title in [t.reminders(), t.set_for_others(), t.tasks_and_entries(), t.events(), t.lists()] {
        lines.extend(section(
            t,
            title.clone(),
            on_agenda.iter().filter(|one| heading(one) == title).map(line),
        ));
    }
    let (pending, answers) = match on_agenda.is_empty() {
        true => (Pending::Forget(target, matches.newest()), vec![t.forget()]),
        false => {
            let entries = on_agenda.iter().map(|mention| mention.entry).collect();
            (
                Pending::ForgetOrDelete(target, matches.newest(), entries),
                vec![t.forget(), t.forget_and_delete()],
            )
        }
    };
    let question = ask(session, pending, lines.join("\n"), answers).await?;
    Ok(noting_closed(session, question.leaving(Trace::None)))
}
