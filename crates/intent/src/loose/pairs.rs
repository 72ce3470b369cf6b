//! A loose order or a report, and a second request: "vet's cancelled and we need cat litter",
//! «анализы сдала, напомни в 19 глянуть результаты».

use words::Words;

use super::sequels;
use crate::{
    Intent, ListOrder, Order, Parse, Request, Rule, Scene,
    accounting::reminder_in,
    clauses::{self, run_on},
    cutting::{gaps, is_short, tidy},
    deeds::verbs::{infinitives, is_chore_verb},
    hurried::cues::{LOOKING_BACK, RUNNING_ON},
    lexicon::*,
    reading,
    shopping::names,
};

/// Each half takes two words at least.
const MIN_WORDS: usize = 4;
/// So many more orders may stand between the first and the last request.
const MAX_FURTHER: usize = 2;

/// What stands between the halves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    /// Nothing but the end of a report: "tap done | delete the MOT".
    Verb,
    /// Nothing but the start of a request.
    Space,
    Mark,
    Word,
}

/// `None` unless the message opens with an order or a report, and goes on with another request.
pub(crate) fn read(text: &str, scene: &Scene) -> Option<Parse> {
    let text = tidy(text);
    let words = Words::of(text);
    (is_short(text) && words.each().count() >= MIN_WORDS && !scene.has_attachment).then_some(())?;
    // Each half has to say by itself what it is about.
    let alone = Scene {
        has_model: false,
        it: None,
        asked: None,
        follows_change: false,
        follows_addition: false,
        ..*scene
    };
    parted(text, MAX_FURTHER, &alone)
}

fn parted(text: &str, further: usize, scene: &Scene) -> Option<Parse> {
    gaps(text).find_map(|(head, rest)| {
        let tail = JOINING_ANOTHER.after(rest).or(JOINING.after(rest)).unwrap_or(rest);
        let joint = match () {
            () if tail != rest => Joint::Word,
            () if text[head.len()..].starts_with([',', '.', ';']) => Joint::Mark,
            () => Joint::Space,
        };
        let opens = [RUNNING_ON, REQUEST, IMPERATIVE, LOOSE_ASKING, GOODS_MISSING]
            .into_iter()
            .any(|cues| cues.strip(tail).is_some());
        let ends = || {
            [LOOSE_FINISH, LOOSE_BOUGHT].into_iter().any(|cues| cues.before(head).is_some())
                || have_objects_first(head, tail)
        };
        let joint = Some(joint)
            .filter(|joint| *joint != Joint::Space || opens)
            .or_else(|| ends().then_some(Joint::Verb))?;
        // In "got milk and eggs and ham" the goods are all of one request.
        let goes_on = || {
            let (more, _) = JOINING.splits(tail).next().unwrap_or_default();
            joint == Joint::Word && BOUGHT.strip(head).is_some() && are_only_goods(more)
        };
        (may_be_an_order(head) && !are_only_goods(tail) && !goes_on())
            .then(|| pair(head, tail, joint, further, scene))?
    })
}

/// «Окна помыла | шторы постирала»: each half has its verb after its object.
fn have_objects_first(head: &str, tail: &str) -> bool {
    let opens_with_verb = |words: &str| {
        let first = Words::of(words.split(' ').next().unwrap_or(words));
        infinitives(first.as_str()).iter().any(|verb| is_chore_verb(verb))
            || [LOOSE_REMOVAL, LOOSE_MOVE, GOODS_MISSING_AFTER]
                .iter()
                .any(|cues| cues.strip(words).is_some())
    };
    let is_object_and_verb = |(object, verb): (&str, &str)| {
        !verb.is_ascii()
            && opens_with_verb(verb)
            && !opens_with_verb(object)
            && super::name_in(object).is_some()
    };
    head.rsplit_once(' ').is_some_and(is_object_and_verb)
        && tail.split_once(' ').is_some_and(is_object_and_verb)
}

fn are_only_goods(words: &str) -> bool {
    names::are_known(&names::split(words)) && !Words::of(words).contain(NOT)
}

/// Spares most messages the reading of their parts.
fn may_be_an_order(head: &str) -> bool {
    has_a_verb(head) && !run_on::is_unfinished(head) && !when::has_request_verb(head)
}

/// Whether the words have the cue of an order, or a verb in the past.
pub(super) fn has_a_verb(text: &str) -> bool {
    let (words, cues) = (
        Words::of(text),
        [LOOSE_REMOVAL, LOOSE_DISCARDING, LOOSE_TAKING, LOOSE_FINISH, LOOSE_MOVE, LOOSE_BOUGHT],
    );
    cues.into_iter().any(|cues| words.contain(cues)) || is_past(text)
}

fn is_past(words: &str) -> bool {
    let words = Words::of(words);
    words.contain(LOOKING_BACK)
        || words.each().any(|word| {
            !infinitives(word).is_empty() && when::may_be_verb(word) || LOOSE_PAST.is(word)
        })
}

fn pair(head: &str, tail: &str, joint: Joint, further: usize, scene: &Scene) -> Option<Parse> {
    let is_joined = matches!(joint, Joint::Mark | Joint::Word);
    let first = reading::of_a_part(head, scene);
    let is_only_changes = |parses: &[Parse]| {
        parses.iter().flat_map(|parse| &parse.requests).all(|one| is_change(&one.intent))
    };
    is_only_changes(&first).then_some(())?;
    let first = change(first, head);
    let parse = |requests: Vec<Request>, unread, is_tentative| {
        Some(Parse { rule: Rule::Several, requests, unread, is_tentative })
    };
    let are_reports = |first: &Request, second: &Request| {
        first.rule == Rule::Deed
            && second.rule == Rule::Deed
            && (is_joined || have_objects_first(head, tail))
    };
    // In "Jo cancelled, delete lunch" the first half is only the reason.
    let is_reason = |first: &Request, second: &Request| {
        is_same_order(first, second) && joint != Joint::Word && !are_reports(first, second)
    };
    if let Some(first) = &first {
        if let Some(second) = sequels::read(first, tail, scene).filter(|_| is_joined) {
            return parse(vec![first.clone(), second], Vec::new(), true);
        }
        if let Some(mut rest) = further.checked_sub(1).and_then(|more| parted(tail, more, scene))
            && rest.requests.first().is_some_and(|second| !is_reason(first, second))
        {
            rest.requests.insert(0, first.clone());
            return Some(rest);
        }
    }
    let mut second = reading::of_a_part(tail, scene);
    let is_order = first.as_ref().is_some_and(|first| first.rule == Rule::Loose);
    if is_only_changes(&second) {
        let first = first?;
        return match change(second, tail) {
            Some(second) if is_reason(&first, &second) => None,
            Some(second)
                if second.rule == Rule::Loose
                    || joint == Joint::Word
                    || are_reports(&first, &second)
                    || (joint == Joint::Mark && is_order) =>
            {
                parse(vec![first, second], Vec::new(), true)
            }
            None if is_order && is_joined && asks_for_something(tail) => {
                parse(vec![first], vec![tail.to_owned()], true)
            }
            _ => None,
        };
    }
    let mut second =
        second.pop().filter(|parse| parse.unread.is_empty() && joint != Joint::Verb)?;
    let is_whole = |one: &Request| {
        let shows = matches!(one.intent, Intent::Show(_) | Intent::List(_, ListOrder::Show));
        // "Dentist moved, Friday at 3" has one request, though its end reads as a note.
        (one.rule != Rule::Note || (is_joined && is_order))
            && (run_on::is_whole(&one.intent, scene)
                || (shows && is_joined)
                || (shows && LOOSE_ASKING.strip(tail).is_some()))
    };
    second.requests.iter().all(is_whole).then_some(())?;
    if !is_order && let Some(reading) = reminder_in(&second.requests.first()?.intent, scene.moment)
    {
        (is_past(head) && !when::mentions_time(head)).then_some(())?;
        // "Hang it out" and «развесить» say too little without the report before them.
        let subject = reading.subject();
        let stands_alone = when::is_errand(subject)
            && subject.contains(' ')
            && !Words::of(subject).contain(PRONOUN);
        if !stands_alone {
            let Intent::AddReminder(own) = &mut second.requests.first_mut()?.intent else {
                return None;
            };
            *own = clauses::about(reading.clone(), &format!("{subject} ({head})"));
        }
    } else if first.is_none() {
        return None;
    }
    parse(first.into_iter().chain(second.requests).collect(), Vec::new(), false)
}

fn is_change(intent: &Intent) -> bool {
    match intent {
        Intent::Change(_, order) => !matches!(order, Order::Show | Order::When { .. }),
        Intent::List(_, order) => {
            !matches!(order, ListOrder::Show | ListOrder::Create | ListOrder::Add(_))
        }
        other => matches!(other, Intent::NewValue(..) | Intent::Restated(..)),
    }
}

/// The readings of an order as one request. A mere report of a deed has the rule for deeds.
fn change(parses: Vec<Parse>, words: &str) -> Option<Request> {
    let single = parses.into_iter().filter_map(|parse| <[_; 1]>::try_from(parse.requests).ok());
    let mut intents = single.map(|[one]| one.intent);
    let (intent, otherwise) = (intents.next()?, Vec::from_iter(intents));
    let is_report = |one: &Intent| {
        matches!(one, Intent::Change(_, Order::Done) | Intent::List(_, ListOrder::Tick(_)))
    };
    let is_asked = Words::of(words).contain(CROSSING_OUT) || Words::of(words).contain(MARK);
    let rule = if !is_asked && is_report(&intent) && otherwise.iter().all(is_report) {
        Rule::Deed
    } else {
        Rule::Loose
    };
    Some(Request { intent, otherwise, rule, words: words.to_owned() })
}

fn is_same_order(first: &Request, second: &Request) -> bool {
    let verb = |one: &Request| crate::effects::verb_and_thing(&one.intent).map(|(verb, _)| verb);
    verb(first) == verb(second)
}

/// "Take it out" only says the first half again.
fn asks_for_something(words: &str) -> bool {
    if words.split(' ').nth(1).is_some_and(|object| PRONOUN.is(object)) {
        return false;
    }
    when::is_errand(words)
        || [REQUEST, IMPERATIVE, REQUEST_OR_SUBJECT, QUESTION, ASKING_ADVICE]
            .into_iter()
            .any(|cues| cues.strip(words).is_some())
}
