//! Children, pets and relations.

use memory::facts::{
    household::{Dependant, as_introduction, introduced, relations_in},
    sharing::is_lasting_fact,
};
use sanitize::Clean;
use words::Words;

use crate::{
    Family, Intent, Scene, View,
    cutting::{is_short, tidy},
    grammar::{Role, Sentence},
    lexicon::*,
    rules::Found,
};

/// "Our daughter Mia is 7", "my husband is Tom", "what do we know about Mia?"
pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Found> {
    let card = || card(text, scene.family?);
    Vec::from_iter(introduction(text, scene).or_else(card).map(Found::sure))
}

fn introduction(text: &str, scene: &Scene) -> Option<Intent> {
    // What is forwarded is about somebody else's family.
    (!scene.has_attachment).then_some(())?;
    let is_member = |word: &str| scene.family.is_some_and(|family| family.called(word).is_some());
    let named = relations_in(text, &is_member);
    if let ([Dependant { name, kin }], Some(family)) = (&named[..], scene.family)
        && let Some(member) = family.called(name)
        // A pet or a child may have a member's name.
        && (family.may_be(member, *kin) || !(kin.is_pet() || kin.is_child()))
    {
        return Some(Intent::Relation(*kin, member));
    }
    (!named.is_empty() && scene.has_memory).then_some(())?;
    let asked = [REMEMBER, ADD].into_iter().find_map(|verbs| verbs.after(PLEASE.skip(text)));
    let sentence = asked.map_or(text, |rest| FACT_OPENING.skip(PLEASE.skip(rest)));
    (!introduced(sentence).is_empty()).then(|| Intent::Remember(Clean::new(sentence)))
}

fn card(text: &str, family: &Family) -> Option<Intent> {
    let text = PLEASE.skip(CAN_YOU.skip(tidy(text).trim_end_matches('?')));
    let name = KIN_CARD.after(text).or_else(|| KIN_CARD_AFTER_NAME.before(KIN_SHOW.skip(text)))?;
    let name = KIN_POSSESSIVE.skip(PLEASE.before(name).unwrap_or(name));
    // "Mia's school" is a narrower question.
    let (words, all) = (Words::of(name), &family.dependants);
    let is_named =
        |one: &&Dependant| !words.is_empty() && words.each().all(|word| one.is_named_in(word, all));
    let [one] = Vec::from_iter(all.iter().filter(is_named))[..] else { return None };
    Some(Intent::Show(View::Card(one.clone())))
}

/// "Mia is allergic to nuts".
pub(crate) fn statement(text: &str, scene: &Scene) -> Vec<Found> {
    let is_kept = scene.has_memory
        && !scene.has_attachment
        && is_short(text)
        && !text.contains('?')
        && !Sentence::of(text).has(Role::Asking)
        && scene.family.is_some_and(|family| is_lasting_fact(text, &family.dependants));
    Vec::from_iter(is_kept.then(|| Found::sure(Intent::Remember(Clean::new(text)))))
}

/// The answer to "Whom shall I add?", as a sentence that names them.
pub(crate) fn named_in(text: &str) -> Option<Clean> {
    as_introduction(text).map(Clean::new)
}
