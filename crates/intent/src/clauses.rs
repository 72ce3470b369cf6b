//! Parts a message that holds several requests, or a request and something else.
//!
//! A joint is a cut only if the words before it are a request by themselves, and those after it
//! can't be more of its subject.

mod events;
mod joints;
mod reminders;
pub(crate) mod run_on;
mod sequels;
pub(crate) mod tasks;

use agenda::items::Kind;
use when::{Moment, Reading};
use words::Words;

pub(crate) use self::reminders::about;
use self::{
    joints::{Cue, Joint},
    reminders::{reminder_of, sequel},
};
use crate::{
    Goods, Intent, ListOrder, Parse, Request, Rule, Scene, WhichList,
    accounting::{accounts_for, reminder_in},
    changes::notices::Notice,
    grammar::{self, Role, Sentence},
    hurried::{self, timed::names_an_occasion},
    lexicon::{ASKING_SOMEONE, PASSING_ON_WORDS, TO_THE_LIST},
    rules::{Found, PRECEDENCE},
    shopping::names,
};

/// A longer text is a paste, in which any words may follow any others.
const MAX_BYTES: usize = 2000;

pub(crate) struct Clause<'a> {
    words: &'a str,
    read: Option<(Rule, Found)>,
}

/// `None` if the message is all of one piece.
pub(crate) fn of<'a>(text: &'a str, scene: &Scene) -> Option<Vec<Clause<'a>>> {
    let joints = if text.len() <= MAX_BYTES { joints::find(text) } else { Vec::new() };
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (index, joint) in joints.iter().enumerate() {
        if joint.cue == Cue::RunOn && run_on::is_unfinished(&text[start..joint.end]) {
            continue;
        }
        let head = Clause::read(&text[start..joint.end], clauses.last(), scene);
        let ends_next = |later: &&Joint| {
            later.is_new_line || !matches!(later.cue, Cue::Time | Cue::Sentence | Cue::RunOn)
        };
        let end = joints[index + 1..].iter().find(ends_next).map_or(text.len(), |later| later.end);
        // "…and at 7pm bath and at 8pm bed".
        let sooner = joints
            .get(index + 1)
            .filter(|later| joint.cue == Cue::Time && later.cue == Cue::Time && later.end < end);
        let mut ends = sooner.map(|later| later.end).into_iter().chain([end]);
        if ends.any(|end| is_cut(&head, joint, &text[joint.start..end], scene)) {
            clauses.push(head);
            start = joint.start;
        }
    }
    let last = Clause::read(&text[start..], Some(clauses.last()?), scene);
    // In "gym Friday 5pm and cinema Sunday 11am, both in the calendar" the request comes last.
    for clause in clauses.iter_mut().filter(|one| matches!(one.read, Some((Rule::Note, _)))) {
        if events::are_both_meant(clause.words, last.words, scene) {
            clause.read =
                events::sequel(clause.words, scene).map(|event| (Rule::Event, Found::sure(event)));
        }
    }
    clauses.push(last);
    Some(clauses)
}

/// `None` if nothing in the message is to be done by the rules.
pub(crate) fn into_parse(clauses: Vec<Clause>, scene: &Scene) -> Option<Parse> {
    let (mut requests, mut unread, mut tentative) = (Vec::new(), Vec::new(), 0);
    for Clause { words, read } in clauses {
        match read.filter(|(rule, found)| accounts_for(*rule, &found.intent, words, scene)) {
            Some((rule, Found { mut intent, is_tentative })) => {
                hurried::hours::settle(&mut intent, words, scene.moment);
                tentative += usize::from(is_tentative);
                requests.push(Request::new(intent, rule, words));
            }
            None => unread.push(words.to_owned()),
        }
    }
    fill_new_list(&mut requests);
    // A tentative part may turn out to be talk, and only the last question takes a typed answer.
    let questions =
        requests.iter().filter(|request| needs_an_answer(&request.intent, scene.moment));
    let is_whole = unread.is_empty() && tentative == 0 && questions.count() <= 1;
    let is_tentative = tentative == requests.len();
    (!requests.is_empty() && (is_whole || !scene.has_model)).then_some(Parse {
        rule: Rule::Several,
        requests,
        unread,
        is_tentative,
    })
}

/// In "start a packing list and add socks" the socks are for that list, and in "we're out of eggs, put
/// them on the list" the second half adds nothing.
fn fill_new_list(requests: &mut Vec<Request>) {
    requests.dedup_by(|next, first| match (&mut first.intent, &next.intent) {
        (
            Intent::List(WhichList::Named { .. }, order @ ListOrder::Create),
            Intent::Buy { names, dated: None },
        ) => {
            *order = ListOrder::Add(names.clone());
            true
        }
        (Intent::Buy { .. }, Intent::List(_, ListOrder::Add(names))) => names.is_empty(),
        _ => false,
    });
}

fn needs_an_answer(intent: &Intent, moment: Moment) -> bool {
    match intent {
        Intent::AddEvent(plan) => plan.day.is_some() || matches!(plan.reading, Reading::Ask(_)),
        other => matches!(reminder_in(other, moment), Some(Reading::Ask(_))),
    }
}

impl<'a> Clause<'a> {
    fn read(words: &'a str, previous: Option<&Clause>, scene: &Scene) -> Self {
        let words = words.trim_end_matches([',', ';', '.']);
        let inherited = previous.and_then(|previous| previous.sequel(words, scene));
        let own = inherited
            .map(|intent| (Rule::Composed, Found::sure(intent)))
            .or_else(|| by_itself(words, scene));
        let previous = previous.and_then(|previous| previous.read.as_ref());
        let reminder = |reading| (Rule::Reminder, Found::sure(Intent::AddReminder(reading)));
        let note = |first: &Reading| {
            let reading = sequel(words, first, scene.moment)?;
            Some((Rule::Note, Found::sure(Intent::AddReminder(reading))))
        };
        let is_terse =
            own.as_ref().is_none_or(|(rule, found)| *rule == Rule::Note || found.is_tentative);
        let read = match (previous, own) {
            (Some((Rule::Reminder | Rule::Errand, first)), _)
                if is_terse
                    && let Some(read) = sequels::for_another(&first.intent, words, scene) =>
            {
                Some(read)
            }
            (Some((Rule::Note, Found { intent: Intent::AddReminder(first), .. })), own)
                if is_terse =>
            {
                note(first).or(own)
            }
            // "Buy washing powder and call the vet".
            (Some((_, Found { intent: Intent::Buy { .. }, .. })), None)
                if !scene.has_model && when::is_errand(words) && !when::mentions_time(words) =>
            {
                hurried::tasks::to_do(words, scene)
            }
            (Some((Rule::Reminder, Found { intent: Intent::AddReminder(first), .. })), own)
                if is_terse =>
            {
                sequel(words, first, scene.moment).map(reminder).or(own)
            }
            (
                Some((_, previous)),
                Some((Rule::Reminder, Found { intent: Intent::AddReminder(reading), .. })),
            ) if reading.subject().is_empty()
                && !Sentence::of(words).has(Role::Alarm)
                && !matches!(previous.intent, Intent::AddReminder(_)) =>
            {
                reminder_of(&previous.intent, words, reading, scene.moment).map(reminder)
            }
            (Some((_, Found { intent: Intent::AddEvent(first), .. })), own) if is_terse => {
                let event = events::sequel(words, scene).map(|one| (Rule::Event, Found::sure(one)));
                event.or_else(|| note(&first.reading)).or(own)
            }
            (_, own) => own,
        };
        Self { words, read }
    }

    /// The `next` words as an order with this clause's verb, or about the container that it ends with.
    fn sequel(&self, next: &str, scene: &Scene) -> Option<Intent> {
        let (rule, _) = self.read.as_ref()?;
        sequels::to_another_list(self.words, next, scene).or_else(|| {
            (*rule == Rule::Composed).then(|| grammar::sequel(self.words, next, scene))?
        })
    }
}

/// The sure reading of some words apart from the conversation, or else the first tentative one.
fn by_itself(words: &str, scene: &Scene) -> Option<(Rule, Found)> {
    let found = by_a_rule(words, scene);
    let sure = found.as_ref().filter(|(_, found)| !found.is_tentative);
    if sure.is_some_and(|(rule, found)| !hurried::is_weak(*rule, &found.intent, words)) {
        return found;
    }
    hurried::read(words, sure.is_some(), scene).or(found)
}

fn by_a_rule(words: &str, scene: &Scene) -> Option<(Rule, Found)> {
    let rules = PRECEDENCE.into_iter().skip_while(|rule| *rule != Rule::Several);
    let rules = rules.filter(|rule| {
        use Rule::*;
        !matches!(rule, Deed | Record | Forward | LoneDay | Lookup | Thanks)
            && !rule.is_last_resort()
    });
    let mut first = None;
    for (rule, found) in
        rules.flat_map(|rule| rule.read(words, scene).into_iter().map(move |found| (rule, found)))
    {
        match found.intent {
            // An answer is the whole message, and words that may be one are no request.
            Intent::Answer(_) => break,
            // Only a whole message asks to forget, since only that is kept out of the log.
            Intent::Forget(_) => return None,
            // A clause has one reading, and "remove salmon" is likelier of a list than of an event.
            Intent::List(_, ListOrder::Remove(Goods::Named(ref names)))
                if names::are_known(names) =>
            {
                return Some((rule, found));
            }
            _ if found.is_tentative => first = first.or(Some((rule, found))),
            _ => return Some((rule, found)),
        }
    }
    first
}

/// Whether `next` stands apart from `head`, which `joint` ends.
fn is_cut(head: &Clause, joint: &Joint, next: &str, scene: &Scene) -> bool {
    let moment = scene.moment;
    let following = by_itself(next.trim_end_matches([',', ';', '.']), scene);
    let next_rule = following.as_ref().map(|(rule, _)| *rule);
    let next_reminder =
        following.as_ref().and_then(|(_, found)| reminder_in(&found.intent, moment));
    let is_bare_reminder =
        next_reminder.as_ref().is_some_and(|reading| reading.subject().is_empty());
    let is_to_another_list =
        head.read.is_some() && sequels::to_another_list(head.words, next, scene).is_some();
    if hurried::timed::only_asks_for_an_event(next) {
        return false;
    } else if is_to_another_list || run_on::is_cut(head, joint, next, following.as_ref(), scene) {
        return true;
    } else if joint.cue == Cue::RunOn {
        return false;
    }
    let is_request = following.is_some() || joint.cue == Cue::Imperative;
    let Some((rule, Found { intent, .. })) = &head.read else {
        // Other words before a reminder say what it is about.
        let opens_request =
            matches!(joint.cue, Cue::Request | Cue::Imperative) && following.is_some();
        return joints::is_question(head.words) && opens_request && !is_bare_reminder;
    };
    if head.sequel(next, scene).is_some() {
        return true;
    }
    // In "need to ring the vet, remind me tomorrow" the first words are only the subject.
    let is_about_head = following.as_ref().is_some_and(|(_, found)| {
        matches!(found.intent, Intent::AddItem(..)) && !run_on::is_whole(&found.intent, scene)
    });
    if (is_bare_reminder || is_about_head)
        && matches!(intent, Intent::AddItem(..))
        && hurried::is_implied(head.words, scene)
    {
        return false;
    }
    if let Intent::AddEvent(plan) = intent
        && Notice::read(next, plan.details.occasion.is_some()).is_some()
    {
        return false;
    }
    let reminder = reminder_in(intent, moment);
    let is_of_goods = matches!(intent, Intent::Buy { .. } | Intent::List(..));
    let takes_verbs =
        reminder.is_some() || matches!(intent, Intent::AddItem(..) | Intent::Remember(_));
    let is_unfinished = match intent {
        // An idea or an entry in the journal is free text.
        Intent::AddItem(kind, item) => *kind != Kind::Task || item.title.is_none(),
        Intent::Mistake(_) | Intent::RememberAttached | Intent::Routines(_) => true,
        Intent::Show(_) | Intent::Command(_) => is_bare_reminder,
        _ => reminder.as_ref().is_some_and(|reading| reading.subject().is_empty()),
    };
    // "Got a letter, remind me to reply", "dentist at 3pm, remind me to take the card".
    let is_context = next_reminder.is_some()
        && next_rule != Some(Rule::Note)
        && (matches!(intent, Intent::List(_, ListOrder::Tick(_)))
            || *rule == Rule::ReportedDone
            || (*rule == Rule::Note && !joint.is_new_line));
    match joint.cue {
        _ if is_unfinished || is_context => false,
        // "Tell Tom to ring the school and cancel the dentist" is all for him.
        _ if *rule == Rule::PassOn => {
            matches!(next_rule, Some(Rule::PassOn | Rule::Errand | Rule::Reminder))
                && !is_bare_reminder
        }
        // «В чт гости в 18, купить вино и торт».
        Cue::RequestOrSubject if run_on::is_occasion_then_goods(head, following.as_ref()) => true,
        _ if is_bare_reminder => {
            // "Delete my 7am and 8am alarms" asks for no new one.
            joint.cue != Cue::Time
                && (matches!(
                    intent,
                    Intent::AddEvent(_) | Intent::AddItem(..) | Intent::Change(..)
                ) || (is_of_goods && joint.has_word && Sentence::of(next).has(Role::Alarm)))
        }
        // «Напомни Диме: зайди в магазин и купи хлеб» is all for him.
        Cue::Imperative if *rule == Rule::Errand && next_rule == Some(Rule::Shopping) => {
            joint.says_another
        }
        Cue::Request if takes_verbs && next_rule == Some(Rule::Shopping) => {
            let are_known = || matches!(&following, Some((_, Found { intent: Intent::Buy { names, .. }, .. })) if names::are_known(names));
            joint.says_another
                || Words::of(next).contain(TO_THE_LIST)
                || (joint.has_word && run_on::is_said_of_goods(next))
                || (matches!(intent, Intent::Remember(_)) && joint.has_word && are_known())
        }
        Cue::Request | Cue::Imperative => is_request,
        Cue::RequestOrSubject if takes_verbs => {
            let is_set_off = joint.has_mark || matches!(intent, Intent::AddItem(..));
            is_request && (joint.says_another || (is_set_off && next_rule == Some(Rule::Event)))
        }
        Cue::RequestOrSubject => {
            is_request && (next_rule != Some(Rule::Note) || joint.has_mark || joint.is_new_line)
        }
        Cue::Question => !Words::of(head.words).contain(ASKING_SOMEONE),
        Cue::Time => match (rule, &reminder) {
            (Rule::Reminder | Rule::Errand, _)
                if sequels::for_another(intent, next, scene).is_some() =>
            {
                joint.has_word || joint.has_mark
            }
            // After a mere comma it may be a second thought: "tomorrow, no wait, on Friday".
            (Rule::Reminder, Some(first)) if !joint.has_word && !joint.is_new_line => {
                let own = sequel(next, first, moment);
                head.words.contains(char::is_numeric)
                    && when::is_errand(first.subject())
                    && PASSING_ON_WORDS.strip(first.subject()).is_none()
                    && own.is_some_and(|own| when::is_errand(own.subject()))
            }
            (Rule::Reminder, Some(first)) => {
                !head.words.contains(":\n") && sequel(next, first, moment).is_some()
            }
            (Rule::Event | Rule::Composed, _) if let Intent::AddEvent(plan) = intent => {
                // "…, at 12 High Street" is more of the same event.
                let is_another =
                    || names_an_occasion(next) && sequel(next, &plan.reading, moment).is_some();
                events::is_timed(intent) && (events::sequel(next, scene).is_some() || is_another())
            }
            (Rule::Occasion | Rule::Stated, _) => {
                matches!(next_rule, Some(Rule::Occasion | Rule::Stated))
            }
            (Rule::Note, Some(first)) => {
                let is_note = next_rule == Some(Rule::Note);
                let own = next_reminder.filter(|_| is_note).or_else(|| sequel(next, first, moment));
                // With a mere comma, a label may be a place or a second thought.
                let is_another = own.is_some_and(|own| {
                    let subject = own.subject();
                    (first.kind() == "recurring") == (own.kind() == "recurring")
                        && (joint.has_word
                            || names_an_occasion(subject)
                            || when::is_errand(subject))
                });
                let have_hours =
                    [head.words, next].iter().all(|one| one.contains(char::is_numeric));
                (joint.is_new_line && is_note)
                    || (is_another && have_hours)
                    || events::sequel(next, scene).is_some()
                        && names_an_occasion(head.words)
                        && have_hours
                    || events::are_both_meant(head.words, next, scene)
            }
            _ => is_of_goods && next_rule == Some(Rule::Note),
        },
        Cue::RunOn => false,
        // With a time, the whole may be one note: "buy bread and call mum at 6pm".
        Cue::Sentence => is_of_goods && !when::mentions_time(next),
    }
}
