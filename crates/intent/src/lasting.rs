//! "What was it before?" and "warn me 15 minutes before".

use memory::preferences::Known;
use sanitize::Clean;
use when::Lead;
use words::Words;

use crate::{Intent, View, lexicon::PLEASE};

words::lexicon! {
    files = ["../lexicon/lasting.en.txt", "../lexicon/lasting.ru.txt"];

    EARLIER,
    /// All else that such a question may have.
    AROUND_EARLIER,
    /// Opens a standing order.
    WARN_AHEAD,
    /// Opens one only with `AS_A_RULE` or `ANY_EVENT`.
    REMIND_AHEAD,
    AS_A_RULE, ANY_EVENT,
}

/// It is about the fact that was last spoken of, if one was.
pub(crate) fn earlier(text: &str) -> Option<Intent> {
    let words = Words::of(text);
    let is_all = words.each().all(|word| AROUND_EARLIER.is(word) || EARLIER.is(word));
    (is_all && words.contain(EARLIER)).then_some(Intent::Show(View::Earlier))
}

/// How long before every event its notice is to come.
pub(crate) fn standing_notice(text: &str) -> Option<Intent> {
    let text = text.trim_end_matches(['.', '!']);
    let order = PLEASE.skip(AS_A_RULE.skip(PLEASE.skip(text)));
    let order = AS_A_RULE.before(order).or(PLEASE.before(order)).unwrap_or(order);
    let is_standing = Words::of(text).contain(ANY_EVENT) || Words::of(text).contain(AS_A_RULE);
    let rest = WARN_AHEAD.after(order).or(REMIND_AHEAD.after(order).filter(|_| is_standing))?;
    let lead = ANY_EVENT.skip(ANY_EVENT.before(rest).unwrap_or(rest));
    let [Lead::Minutes(minutes)] = when::read_leads(lead)?[..] else { return None };
    let value = Clean::new(format!("{minutes} min"));
    Some(Intent::SetPreference { scope: None, key: Known::NoticeBefore.into(), value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_order_for_every_event_is_a_preference() {
        for (text, value) in [
            ("warn me 15 minutes before", "15 min"),
            ("Please always remind me an hour before", "60 min"),
            ("remind me 10 minutes before my meetings", "10 min"),
            ("предупреждай меня о встречах за полчаса", "30 min"),
            ("remind me 15 minutes before", ""),
            ("warn me 15 minutes before the dentist", ""),
        ] {
            let read = match standing_notice(text) {
                Some(Intent::SetPreference { value, .. }) => value,
                _ => Clean::default(),
            };
            assert_eq!(read.as_str(), value, "{text}");
        }
    }
}
