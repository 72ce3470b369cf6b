//! Whether a rule has accounted for every word, or has only swept some into a subject.

use agenda::items::Kind;
use when::{Doubt, Moment, Reading};
use words::Words;

use crate::{
    Count, Description, EventPlan, Intent, ListOrder, Mistake, Order, Rule, Scene, Which, Whom,
    addressing::opens_a_subject, deeds, grammar, lexicon::*, loose, shopping,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Account {
    Whole,
    /// The rule's answer does no harm, but a model's would be better.
    Doubtful,
    Lacking,
}

/// Whether `intent`, which `rule` read from `words`, may be acted on.
pub(crate) fn accounts_for(rule: Rule, intent: &Intent, words: &str, scene: &Scene) -> bool {
    let account = match intent {
        // A command's arguments are taken as they stand.
        _ if rule == Rule::Command => Account::Whole,
        Intent::AddReminder(_) | Intent::AddEvent(_) | Intent::Routines(_)
            if grammar::adds_nothing(words) =>
        {
            Account::Lacking
        }
        Intent::AddEvent(plan) => of_event(plan, words),
        // «Добавь в календарь» is about what comes with it.
        Intent::Mistake(Mistake::EventUsage) => judge(scene.has_attachment, true),
        Intent::AddItem(Kind::Task, item) => {
            let title = item.title.as_deref().unwrap_or_default();
            // "Make the stretches one daily" is about a thing that exists.
            let revises = rule == Rule::Chore
                && (A_STORED_ONE.before(title).is_some() || Words::of(words).contain(FROM_NOW_ON));
            judge(
                revises || (!title.is_empty() && points_elsewhere(title)),
                rule == Rule::Chore && MAKE.strip(title).is_some(),
            )
        }
        Intent::Routines(_) => judge(Words::of(words).contain(REMINDER_OR_ALARM), false),
        // "Paid the nanny Friday 5pm" moves no event.
        Intent::Change(_, Order::MoveSome(..)) => judge(REPORTING.strip(words).is_some(), false),
        Intent::Remember(fact) => of_fact(fact, words, scene.moment),
        Intent::Buy { .. } | Intent::List(..) => shopping::account(intent, words),
        // "Watered the plants at 8am" has happened.
        _ if rule == Rule::Note && deeds::timed_report(words, scene).is_some() => Account::Lacking,
        _ if rule == Rule::Note && bids_a_member(words, scene) => Account::Lacking,
        other => reminder_in(other, scene.moment)
            .map_or(Account::Whole, |reading| of_reminder(rule, &reading, words, scene)),
    };
    (account == Account::Whole || (account == Account::Doubtful && !scene.has_model))
        && is_in_scope(rule, intent, words, scene)
}

/// What is for another kind of assistant is only offered. Bulk and conditional requests, and those that
/// leave something to be worked out, are a model's if there is one.
pub(crate) fn is_in_scope(rule: Rule, intent: &Intent, text: &str, scene: &Scene) -> bool {
    if let Intent::Remember(fact) = intent {
        return rule == Rule::Command || !Words::of(fact).contain(NOW_PLAYING);
    }
    let is_unasked = matches!(rule, Rule::Note | Rule::Stated | Rule::Event | Rule::NewThing);
    if rule <= Rule::PassOn || !(is_unasked || scene.has_model) {
        return true;
    }
    let words = Words::of(text);
    let is_for_a_service =
        is_unasked && words.contain(OTHER_SERVICES) && !words.contain(ON_THE_CALENDAR);
    let is_conditional = || {
        // A nag's "if I don't answer" has left the subject, and "ask if…" is no condition.
        let own = reminder_in(intent, scene.moment).map(|reading| Words::of(reading.subject()));
        let own = own.as_ref().unwrap_or(&words);
        (own.contain(CONDITION) || own.contain(LEFT_OPEN)) && !own.contain(ASKING_SOMEONE)
    };
    let is_doubtful = scene.has_model
        && match intent {
            Intent::Change(_, Order::Show | Order::When { .. }) => false,
            Intent::Change(Which::Described(Description { count: Count::All, .. }), _) => true,
            Intent::Change(Which::Named(name, _), _)
                if Words::of(name).start_with(EVERYTHING) || points_elsewhere(name) =>
            {
                true
            }
            Intent::Change(..)
            | Intent::AddReminder(_)
            | Intent::AddErrand(_)
            | Intent::AddEvent(_)
            | Intent::AddItem(Kind::Task, _)
            | Intent::AddChore(..)
            | Intent::Buy { .. } => is_conditional(),
            Intent::List(_, order) => !matches!(order, ListOrder::Show) && is_conditional(),
            _ => false,
        };
    !is_for_a_service && !is_doubtful
}

/// «Дима, забери Петю в 6» is no reminder for the speaker.
fn bids_a_member(text: &str, scene: &Scene) -> bool {
    text.split_once(' ').zip(scene.family).is_some_and(|((name, rest), family)| {
        family.called(name.trim_end_matches(',')).is_some() && BIDDING.strip(rest).is_some()
    })
}

/// The reminder that `intent` asks for, whomever it is for.
pub(crate) fn reminder_in(intent: &Intent, moment: Moment) -> Option<Reading> {
    match intent {
        Intent::AddReminder(reading) => Some(reading.clone()),
        Intent::AddErrand(address) => Some(address.wording.read(moment, address.whom == Whom::Me)),
        _ => None,
    }
}

pub(crate) fn judge(is_lacking: bool, is_doubtful: bool) -> Account {
    match (is_lacking, is_doubtful) {
        (true, _) => Account::Lacking,
        (false, true) => Account::Doubtful,
        (false, false) => Account::Whole,
    }
}

/// "Those", "for each of those steps", «всё, что мы обсудили».
pub(crate) fn points_elsewhere(subject: &str) -> bool {
    let subject = BEFORE_A_PRONOUN.skip(subject);
    let words = Words::of(subject);
    words.are(PRONOUN)
        || words.start_with(REFERRING_BACK)
        || PRONOUN.after(subject).is_some_and(|rest| REFERRING_BACK.strip(rest).is_some())
}

fn of_reminder(rule: Rule, reading: &Reading, text: &str, scene: &Scene) -> Account {
    let (subject, words) = (reading.subject(), Words::of(text));
    let about = Words::of(subject);
    let is_pronoun =
        points_elsewhere(subject) || (about.is_empty() && words.contain(ABOUT_A_PRONOUN));
    let lacks_object = is_pronoun && !scene.has_attachment && !scene.is_reply;
    let has_open_time = match reading {
        Reading::Ask(question) if question.doubt == Doubt::AmOrPm => false,
        Reading::Ask(_) => {
            words.contain(RELATIVE_TIME)
                || (about.start_with(ON) && about.contain(OCCASION))
                || (words.start_with(WILL_YOU) && text.ends_with('?'))
        }
        _ => false,
    };
    let account = judge(
        lacks_object
            || asks_whether(text)
            || about.start_with(ASKING_THE_PAST)
            || about.contain(STRAY_TIME)
            || (REVISING.before(subject).is_some() && !when::is_errand(subject))
            || (about.contain(PREFERRING) && !when::is_errand(subject))
            // «Собрание в какой день, напомни».
            || (matches!(reading, Reading::Ask(_)) && !when::is_errand(subject) && WHEN_IS.before(subject).is_some())
            || about.start_with(FAILING),
        has_open_time
            || is_stitched(text, &about)
            || about.start_with(REFERRING_BACK)
            || about.contain(ASKING_FOR_A_REMINDER)
            || (subject.contains(", ")
                && text.ends_with('?')
                && Words::of(subject).contain(QUESTION)
                && !about.contain(ASKING_SOMEONE)),
    );
    if rule == Rule::Note { account.max(of_note(subject, text)) } else { account }
}

/// "Do I have an alarm set for tomorrow?", perhaps after a name for the assistant.
fn asks_whether(text: &str) -> bool {
    let sentence = text.split(['.', '?', '!', ',']).next().unwrap_or_default();
    let (first, rest) = sentence.split_once(' ').unwrap_or_default();
    ASKING_WHETHER.strip(sentence).or(ASKING_WHETHER.strip(rest)).is_some()
        && !when::has_request_verb(first)
        && when::has_request_verb(sentence)
}

/// "Mum's birthday is on 14 March, don't let me forget a present" leaves "Mum's birthday is a present".
fn is_stitched(text: &str, subject: &Words) -> bool {
    let states_a_time = |head| {
        Words::of(head).contain(STATING)
            && !when::has_request_verb(head)
            && when::mentions_time(head)
    };
    subject.contain(STATING)
        && Words::of(text).before(subject).is_none()
        && text.split_once(", ").is_some_and(|(head, _)| states_a_time(head))
}

/// With no verb to ask for a reminder, the words may report something or be meant for someone else.
fn of_note(subject: &str, text: &str) -> Account {
    let about = Words::of(subject);
    // «Магазин сегодня до 18:00»
    let gives_hours =
        UNTIL.splits(text).any(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
            && !opens_a_subject(subject);
    judge(
        [REPORTING, LET_NOMINATIVE, ORDERING].into_iter().any(|cues| about.start_with(cues))
            || about.contain(LATE_ORDER)
            || loose::ARROWS.iter().any(|arrow| subject.ends_with(arrow)),
        gives_hours || about.start_with(TELL),
    )
}

fn of_event(plan: &EventPlan, text: &str) -> Account {
    let title = Words::of(&plan.title);
    let scheduled = SCHEDULING.after(PLEASE.skip(text));
    let lacks_hour = plan.day.is_some()
        || matches!(&plan.reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
    // «Запиши, что…» with no hour is as likely a note of what happened.
    let is_statement = scheduled.is_some_and(|rest| FACT_OPENING.strip(rest).is_some());
    let is_report = scheduled.is_some() && title.start_with(REPORTING);
    judge(
        points_elsewhere(&plan.title) || title.are(NO_TITLE) || is_report,
        title.contain(ALL_DAY)
            || (lacks_hour && (is_statement || when::mentions_time(&plan.title))),
    )
}

fn of_fact(fact: &str, text: &str, moment: Moment) -> Account {
    let words = Words::of(fact);
    let is_marked = REMEMBER
        .strip(PLEASE.skip(text))
        .is_some_and(|rest| rest.starts_with(':') || FACT_OPENING.strip(rest).is_some());
    let reminisces = !is_marked && words.contain(REMINISCING);
    let points = words.start_with(DEMONSTRATIVE) && !words.contain(STATING) && !fact.contains(':');
    // "Tomorrow at 10 the plumber comes" belongs in the calendar.
    let is_appointment = (words.contain(TOMORROW) || words.contain(TODAY))
        && when::find_due(fact, moment).is_ok_and(|due| due.at.is_some());
    // «Запомни в 18 позвонить маме» is something to do.
    let is_to_do = when::find_due(fact, moment)
        .is_ok_and(|due| due.at.is_some() && when::is_errand(&due.rest));

    judge(reminisces || is_to_do, points || is_appointment)
}
