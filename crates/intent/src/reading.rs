//! Runs the rules over a message.

use words::Words;

use crate::{
    Intent, Parse, Request, Rule, Scene, Which,
    accounting::accounts_for,
    clauses,
    events::appointments,
    grammar::{self, Role, Sentence},
    hurried, last_resort,
    lexicon::{NOT, OWN_PLAN},
    loose,
    rules::{Found, PRECEDENCE},
};

/// The ways to read `text`, in order of precedence and up to the first that is not tentative.
/// There are none if it is not understood.
pub fn read(text: &str, scene: &Scene) -> Vec<Parse> {
    // Who is to see it is for the sharing policy, which reads the whole message.
    let text = memory::facts::sharing::for_partners(text).unwrap_or(text).trim();
    if text.is_empty() {
        return vec![whole(Rule::Forward, Found::tentative(Intent::OfferForForward), text)];
    }
    let request = match () {
        () if text.starts_with('/') => text,
        () if scene.asked.is_some() => grammar::without_address(text),
        () => grammar::without_address(hurried::without_interjection(text)),
    };
    let mut parses = by_rules_or_cues(request, scene);
    let may_hide_a_request = parses.last().is_none_or(|parse| match parse.rule {
        Rule::Several => {
            let is_by_name = |one: &Request| {
                matches!(one.intent, Intent::Change(..)) && one.rule != Rule::Composed
            };
            !parse.unread.is_empty() || parse.requests.iter().any(is_by_name)
        }
        Rule::Composed => {
            let shows = |one: &Request| matches!(one.intent, Intent::Show(_));
            parse.is_tentative || parse.requests.iter().any(shows)
        }
        rule => rule > Rule::PassOn,
    });
    if may_hide_a_request && let Some(pair) = loose::pairs::read(request, scene) {
        // With a model, what the rules have read whole stays theirs, and the rest is the planner's.
        let is_whole = parses.last().is_some_and(|parse| parse.rule == Rule::Several);
        match scene.has_model {
            true if is_whole => {}
            true => parses.clear(),
            false => parses = vec![pair],
        }
    }
    // Only what `is_request_to_forget` sees is kept out of the log.
    parses.retain(|parse| {
        let forgets = parse.requests.iter().any(|one| matches!(one.intent, Intent::Forget(_)));
        !forgets || crate::is_request_to_forget(text)
    });
    if let [Parse { rule, requests, is_tentative: false, .. }] = &parses[..]
        && let [only] = &requests[..]
        && *rule != Rule::Command
    {
        let rather = match &only.intent {
            // «На теннис не идём, убери из календаря»: the name has a reason in it.
            Intent::Change(Which::Named(name, _), _) if Words::of(name).contain(NOT) => {
                loose::read(request, scene)
            }
            other => loose::instead_of_a_task(other, request, scene),
        };
        parses.splice(..0, loosely(rather, request));
    }
    if parses.iter().all(|parse| parse.is_tentative) {
        // One order alone would leave the other half out.
        if parses.iter().all(|parse| parse.rule != Rule::Several) {
            parses.extend(loosely(loose::read(request, scene), request));
        }
        let mut last_resorts = PRECEDENCE.into_iter().filter(|rule| rule.is_last_resort());
        parses.extend(
            last_resorts
                .find_map(|rule| Some(whole(rule, rule.read(request, scene).pop()?, request))),
        );
    }
    for parse in &mut parses {
        appointments::take_from_notes(parse, scene);
        clauses::tasks::part_titles(parse);
    }
    parses
}

/// The ways to read one half of a message. Unlike a whole one, it is never a request to forget.
pub(crate) fn of_a_part(text: &str, scene: &Scene) -> Vec<Parse> {
    let mut parses = by_rules_or_cues(text, scene);
    parses.retain(|parse| !matches!(parse.rule, Rule::Forget | Rule::Undo | Rule::Record));
    if parses.iter().all(|parse| parse.is_tentative) {
        parses.extend(loosely(loose::read(text, scene), text));
        let shown = last_resort::overview(text).map(Found::sure);
        parses.extend(shown.map(|found| whole(Rule::Question, found, text)));
    }
    parses
}

fn by_rules_or_cues(text: &str, scene: &Scene) -> Vec<Parse> {
    let mut parses = by_rules(text, scene);
    if parses.is_empty() && !scene.has_model {
        parses = without_courtesy(text, scene);
    }
    hurried::improve(&mut parses, text, scene);
    for request in parses.iter_mut().flat_map(|parse| &mut parse.requests) {
        hurried::hours::settle(&mut request.intent, &request.words, scene.moment);
        hurried::goods::drop_stories(&mut request.intent);
    }
    parses
}

fn loosely(readings: Vec<loose::Reading>, text: &str) -> impl Iterator<Item = Parse> {
    readings.into_iter().map(move |intents| {
        let requests = intents.into_iter().map(|intent| Request::new(intent, Rule::Loose, text));
        Parse {
            rule: Rule::Loose,
            requests: requests.collect(),
            unread: Vec::new(),
            is_tentative: true,
        }
    })
}

/// A rule may know the request, though not the courtesy before it.
fn without_courtesy(text: &str, scene: &Scene) -> Vec<Parse> {
    let sentence = Sentence::of(text);
    let request = sentence.unpadded();
    if request.is_empty() || request.len() == text.len() {
        return Vec::new();
    }
    let mut parses = by_rules(request, scene);
    // Without its "I need to", a plan reads like a note or like news.
    let orders = sentence.is(sentence.core.start, Role::Move | Role::Remove | Role::Pause);
    parses.retain(|parse| match parse.rule {
        Rule::Note | Rule::Stated | Rule::Command | Rule::Deed | Rule::ReportedDone => false,
        Rule::Occurrences => orders,
        // "I must tell Tom…" is for the speaker to do.
        Rule::PassOn | Rule::Errand | Rule::Chore => {
            !Words::of(&text[..text.len() - request.len()]).contain(OWN_PLAN)
        }
        _ => true,
    });
    parses
}

fn whole(rule: Rule, Found { intent, is_tentative }: Found, text: &str) -> Parse {
    let requests = vec![Request::new(intent, rule, text)];
    Parse { rule, requests, unread: Vec::new(), is_tentative }
}

fn by_rules(text: &str, scene: &Scene) -> Vec<Parse> {
    let mut parses = Vec::new();
    // What a rule recognised and could not account for is not for a weaker rule to act on.
    let mut is_refused = false;
    for rule in PRECEDENCE.into_iter().filter(|rule| !rule.is_last_resort()) {
        if rule == Rule::Several {
            if let Some(clauses) = clauses::of(text, scene) {
                parses.extend(clauses::into_parse(clauses, scene));
                break;
            } else if let Some(tasks) = clauses::tasks::read(text, scene) {
                parses.push(tasks);
                break;
            }
        }
        if is_refused && !matches!(rule, Rule::Forward | Rule::Browse) {
            continue;
        }
        for found in rule.read(text, scene) {
            let is_sure = !found.is_tentative;
            if !accounts_for(rule, &found.intent, text, scene) {
                is_refused |= is_sure;
                continue;
            }
            parses.push(whole(rule, found, text));
            if is_sure {
                return parses;
            }
        }
    }
    parses
}
