//! Runs the rules over a message.

use words::Words;

use crate::{
    Intent, Parse, Request, Rule, Scene,
    accounting::accounts_for,
    clauses,
    grammar::{self, Role, Sentence},
    hurried,
    lexicon::OWN_PLAN,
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
    let mut parses = by_rules(request, scene);
    if parses.is_empty() && !scene.has_model {
        parses = without_courtesy(request, scene);
    }
    hurried::improve(&mut parses, request, scene);
    for request in parses.iter_mut().flat_map(|parse| &mut parse.requests) {
        hurried::hours::settle(&mut request.intent, &request.words, scene.moment);
    }
    // Only what `is_request_to_forget` sees is kept out of the log.
    parses.retain(|parse| {
        let forgets = parse.requests.iter().any(|one| matches!(one.intent, Intent::Forget(_)));
        !forgets || crate::is_request_to_forget(text)
    });
    if parses.iter().all(|parse| parse.is_tentative) {
        for rule in PRECEDENCE.into_iter().filter(|rule| rule.is_last_resort()) {
            parses.extend(
                rule.read(request, scene).into_iter().map(|found| whole(rule, found, request)),
            );
            if parses.last().is_some_and(|parse| !parse.is_tentative) {
                break;
            }
        }
    }
    parses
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
    let requests = vec![Request { intent, rule, words: text.to_owned() }];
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
