//! Whether a rule has accounted for every word, or has only swept some into a subject.

use agenda::items::Kind;
use sanitize::Clean;
use when::{Doubt, Moment, Reading};
use words::Words;

use crate::{EventPlan, Goods, Intent, Mistake, Rule, Scene, Whom, lexicon::*};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Account {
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
        Intent::AddEvent(plan) => of_event(plan, words),
        // «Добавь в календарь» is about what comes with it.
        Intent::Mistake(Mistake::EventUsage) => {
            judge(false, scene.has_attachment || scene.is_reply)
        }
        Intent::AddItem(Kind::Task, item) => {
            judge(item.title.as_deref().is_some_and(points_elsewhere), false)
        }
        Intent::Remember(fact) => of_fact(fact, words, scene.moment),
        Intent::Buy { names, .. } => of_goods(names, words),
        Intent::Bought(Goods::Named(names)) => judge(false, !names.iter().all(is_name_of_goods)),
        other => reminder_in(other, scene.moment)
            .map_or(Account::Whole, |reading| of_reminder(rule, &reading, words, scene)),
    };
    account == Account::Whole || (account == Account::Doubtful && !scene.has_model)
}

/// The reminder that `intent` asks for, whomever it is for.
pub(crate) fn reminder_in(intent: &Intent, moment: Moment) -> Option<Reading> {
    match intent {
        Intent::AddReminder(reading) => Some(reading.clone()),
        Intent::AddErrand(address) => Some(address.wording.read(moment, address.whom == Whom::Me)),
        _ => None,
    }
}

fn judge(is_lacking: bool, is_doubtful: bool) -> Account {
    match (is_lacking, is_doubtful) {
        (true, _) => Account::Lacking,
        (false, true) => Account::Doubtful,
        (false, false) => Account::Whole,
    }
}

/// "Those", "for each of those steps", «всё, что мы обсудили».
fn points_elsewhere(subject: &str) -> bool {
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
    let is_report = rule == Rule::Note && about.start_with(REPORTING);
    let has_unused_time = match reading {
        Reading::Ask(question) if question.doubt == Doubt::NoTime => {
            words.contain(RELATIVE_TIME) || (about.start_with(ON) && about.contain(OCCASION))
        }
        Reading::Ask(question) => {
            matches!(question.doubt, Doubt::Unplaced(_)) && words.contain(RELATIVE_TIME)
        }
        _ => false,
    };
    // "Mum's birthday is on 14 March, don't let me forget a present" loses the middle of its first half.
    let is_stitched = text.split_once(", ").is_some_and(|(head, _)| {
        Words::of(head).contain(STATING)
            && !when::has_request_verb(head)
            && when::mentions_time(head)
            && about.contain(STATING)
            && words.before(&about).is_none()
    });
    let is_doubtful = has_unused_time
        || is_stitched
        || about.start_with(REFERRING_BACK)
        || about.contain(ASKING_FOR_A_REMINDER);
    judge(lacks_object || is_report, is_doubtful)
}

fn of_event(plan: &EventPlan, text: &str) -> Account {
    let title = Words::of(&plan.title);
    let is_scheduled = SCHEDULING.after(PLEASE.skip(text));
    // «Запиши, что…» with no hour is as likely a note of what happened.
    let is_statement =
        plan.day.is_some() && is_scheduled.is_some_and(|rest| FACT_OPENING.strip(rest).is_some());
    let is_report = is_scheduled.is_some() && title.start_with(REPORTING);
    judge(points_elsewhere(&plan.title) || title.are(NO_TITLE) || is_report, is_statement)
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
    judge(false, reminisces || points || is_appointment)
}

fn of_goods(names: &[Clean], text: &str) -> Account {
    let words = Words::of(text);
    let is_lacking = names.iter().any(|name| points_elsewhere(name) || !is_name_of_goods(name))
        || words.contain(MUSING);
    judge(is_lacking, words.contain(TO_BE_WORKED_OUT))
}

fn is_name_of_goods(name: &Clean) -> bool {
    let words = Words::of(name);
    ![ERRAND, SENTENCE, NOT].into_iter().any(|openings| openings.strip(name).is_some())
        && !words.contain(NO_NAME_OF_GOODS)
}
