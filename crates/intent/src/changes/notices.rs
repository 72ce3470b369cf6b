//! Notices of an event: "remind me a week before Mum's birthday", «за неделю и в сам день».

use sanitize::Clean;
use when::Lead;
use words::Words;

use super::{Change, EVENT};
use crate::{
    Order, Scene,
    addressing::opens_a_subject,
    cutting::{gaps, tidy, trim, trim_end},
    lexicon::*,
};

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Change> {
    if let Some(name) = NO_NOTICES.after(text) {
        return Change::new(trim(AROUND_A_NOTICE, name), EVENT, Order::Notify(Vec::new()));
    }
    let text = trim(JOINING_A_NOTICE, text);
    let asked = NOTIFY.after(text).map(|rest| trim(AROUND_A_NOTICE, rest));
    // With no verb, they can only be for "it".
    if let Some(leads) = asked.or(scene.it.map(|_| text)).and_then(when::read_leads) {
        return Change::new("", EVENT, Order::Notify(leads));
    }
    NOTIFY.after(text).and_then(with_subject).or_else(|| of_named(asked?))
}

/// "A week before Spain to check the passports", «купить билеты за 3 дня до каникул».
fn with_subject(text: &str) -> Option<Change> {
    let is_subject = |words: &str| {
        TO.strip(words).is_some() || (opens_a_subject(words) && ABOUT.strip(words).is_none())
    };
    let after = gaps(text).filter(|(_, subject)| is_subject(subject));
    let before = gaps(text)
        .filter(|(subject, _)| is_subject(subject))
        .map(|(subject, notice)| (notice, subject));
    let opens_with_lead =
        |notice: &str| gaps(notice).any(|(leads, _)| when::read_leads(leads).is_some());
    after
        .chain(before)
        .filter(|(notice, subject)| opens_with_lead(notice) && !when::mentions_time(subject))
        .find_map(|(notice, subject)| {
            let Change { name, order: Order::Notify(leads), .. } = of_named(notice)? else {
                return None;
            };
            Change::new(
                &name,
                EVENT,
                Order::RemindBefore(leads, Clean::new(tidy(TO.skip(subject)))),
            )
        })
}

fn of_named(text: &str) -> Option<Change> {
    let orders = gaps(text).flat_map(|(head, tail)| [(head, tail), (tail, head)]);
    let read = orders
        .filter_map(|(leads, name)| Some((when::read_leads(leads)?, trim(AROUND_A_NOTICE, name))));
    let (leads, name) = read.min_by_key(|(_, name)| name.len())?;
    // "…before the dentist to buy floss" is a reminder with a subject of its own.
    let has_subject =
        Words::of(name).contain(TO) || Words::of(name).contain(ERRAND) || when::has_talk(name);
    Change::new(name, EVENT, Order::Notify(leads))
        .filter(|change| change.is_of_it() || !has_subject)
}

/// What is said of notices along with a new event.
pub(crate) struct Notice<'a> {
    pub leads: Vec<Lead>,
    /// The "buy a present" of "remind me a week before to buy a present".
    pub note: Option<&'a str>,
}

impl<'a> Notice<'a> {
    /// Only of a birthday may a notice name no time, since that is announced anyway.
    pub(crate) fn read(text: &'a str, is_of_occasion: bool) -> Option<Self> {
        let rest = trim(AROUND_A_NOTICE, NOTIFY.after(PLEASE.skip(text))?);
        let rest = trim(AROUND_A_NOTICE, ABOUT_A_PRONOUN.skip(THE_THING.skip(rest)));
        let ends = gaps(rest).chain([(rest, "")]);
        let longest =
            ends.filter_map(|(leads, note)| Some((when::read_leads(leads)?, note))).last();
        let (leads, note) = longest.or(is_of_occasion.then(|| (Vec::new(), rest)))?;
        // Other words after "an hour before" say what it is before.
        let is_note = leads.is_empty() || TO.strip(note).is_some() || opens_a_subject(note);
        let note =
            Some(tidy(TO.skip(note))).filter(|note| !note.is_empty() && !ABOUT_A_PRONOUN.is(note));
        let is_plain = |note: &str| {
            is_note
                && !when::mentions_time(note)
                && !note.contains(':')
                && !Words::of(note).contain(IMPERATIVE)
        };
        note.is_none_or(is_plain).then_some(Self { leads, note })
    }

    /// The notice that ends the words of an event, and the words before it.
    pub(crate) fn take(text: &'a str, is_of_occasion: bool) -> Option<(&'a str, Self)> {
        text.match_indices(' ').find_map(|(at, _)| {
            let notice = Self::read(&text[at..], is_of_occasion)?;
            Some((trim_end(JOINING_A_NOTICE, &text[..at]), notice))
        })
    }
}
