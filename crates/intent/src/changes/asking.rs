//! "When is the dentist?", «когда был стоматолог».

use words::Words;

use super::{ANY, Change};
use crate::{
    Intent, Order, Scene, View, Which,
    cutting::{around, trim, without},
    lexicon::*,
};

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Change> {
    let text = JOINING.skip(text);
    // Russian may ask last: «стоматолог когда».
    let rest = WHEN_IS.after(text).or(WHEN_AT_THE_END.before(text))?;
    let words = Words::of(text);
    (!words.contain(FREE) && !when::has_request_verb(text)).then_some(())?;
    let dated = when::find_dates(rest, scene.moment).map(|(_, rest)| rest);
    let mut name = dated.unwrap_or_else(|| rest.to_owned());
    while let Some(shorter) = without(IN_ASKING_WHEN, &name) {
        name = shorter;
    }
    // A birthday is stored under its full name.
    if let Some((head, tail)) = around(BIRTHDAY, &name) {
        name = [head, crate::events::birthday_noun(&name), tail].join(" ");
    }
    let name = trim(PREPOSITION, &name);
    let change = Change::new(name, ANY, Order::When { is_past: words.contain(WAS) })?;
    // A lone «когда?» may be about anything.
    let is_name = !name.is_empty() && !Words::of(name).each().any(when::has_talk);
    (is_name || THE_THING.is(name)).then_some(change)
}

/// The same words as a question to memory, for when nothing is called by them.
pub(crate) fn search(text: &str, scene: &Scene) -> Option<Intent> {
    match super::by_name(read, text, scene)? {
        Intent::Change(Which::Named(name, _), _) => Some(Intent::Show(View::Answer(name))),
        _ => None,
    }
}
