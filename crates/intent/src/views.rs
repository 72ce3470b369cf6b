//! Questions that are answered by showing what is stored.

use chrono::Days;
use sanitize::Clean;
use when::Moment;
use words::Words;

use crate::{Intent, Mistake, View, lexicon::*, periods};

/// "What's on Friday?", «что в субботу?». `None` if the message says anything more.
pub(crate) fn plans(text: &str, moment: Moment) -> Option<View> {
    // «Напомни, что у нас в субботу».
    let text =
        ASKING_AGAIN.after(text).filter(|rest| ASKING_PLANS.strip(rest).is_some()).unwrap_or(text);
    let plain = || {
        let rest = PLANNED_FOR.skip(ASKING_PLANS.after(text.trim_end_matches(['?', '.', ' ']))?);
        let words = Words::of(rest);
        match () {
            () if words.are(THIS_WEEK) => Some(View::Week),
            () if words.contain(LONGER_THAN_A_DAY) => None,
            () => when::read_day(rest, moment).map(View::Day),
        }
    };
    plain().or_else(|| periods::asked(text, moment))
}

/// "What did you do yesterday?"
pub(crate) fn action_log(text: &str, moment: Moment) -> Option<View> {
    let rest = Words::of(ASKING_ACTIONS.after(text)?);
    rest.each().all(|word| AFTER_ASKING_ACTIONS.is(word)).then_some(())?;
    let days = [(DAY_BEFORE_YESTERDAY, 2), (YESTERDAY, 1), (TODAY, 0)];
    let (_, ago) = days.into_iter().find(|(names, _)| Words::of(text).contain(*names))?;
    Some(View::ActionLog(moment.today() - Days::new(ago)))
}

pub(crate) fn recall(text: &str) -> Option<Intent> {
    let words = RECALLING.after(text.trim_end_matches('?'))?;
    Some(if words.is_empty() {
        search(words)
    } else {
        Intent::Show(View::Answer(Clean::new(words)))
    })
}

pub(crate) fn search(words: &str) -> Intent {
    match words {
        "" => Intent::Mistake(Mistake::SearchUsage),
        words => Intent::Show(View::Search(Clean::new(words))),
    }
}

pub(crate) fn lone_day(text: &str, moment: Moment) -> Option<View> {
    let days = [(TODAY, View::Today), (TOMORROW, View::Tomorrow)];
    let day = days.into_iter().find(|(names, _)| names.is(text)).map(|(_, view)| view);
    day.or_else(|| periods::alone(text, moment))
}
