//! Runs the rules over a message.

use crate::{
    Intent, Parse, Request, Rule, Scene,
    accounting::accounts_for,
    clauses,
    rules::{Found, PRECEDENCE},
};

/// The ways to read `text`, in order of precedence and up to the first that is not tentative.
/// There are none if it is not understood.
pub fn read(text: &str, scene: &Scene) -> Vec<Parse> {
    // Who is to see it is for the sharing policy, which reads the whole message.
    let text = memory::facts::sharing::for_partners(text).unwrap_or(text).trim();
    let whole = |rule, Found { intent, is_tentative }| Parse {
        rule,
        requests: vec![Request { intent, rule, words: text.to_owned() }],
        unread: Vec::new(),
        is_tentative,
    };
    if text.is_empty() {
        return vec![whole(Rule::Forward, Found::tentative(Intent::OfferForForward))];
    }
    let mut parses = Vec::new();
    // What a rule recognised and could not account for is not for a weaker rule to act on.
    let mut is_refused = false;
    for rule in PRECEDENCE {
        if rule == Rule::Several
            && let Some(clauses) = clauses::of(text, scene)
        {
            parses.extend(clauses::into_parse(clauses, scene));
            break;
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
            parses.push(whole(rule, found));
            if is_sure {
                return parses;
            }
        }
    }
    parses
}
