//! Which occurrences of a series some words mean: "this Thursday only", «с февраля», "from now on".

use when::{Dates, Days, Moment};
use words::Words;

use crate::{
    Intent, It, Reach, Scene,
    commands::without_courtesy,
    cutting::{trim, without},
    lexicon::*,
};

/// The reach among the words, and the rest of them.
pub(super) fn find(text: &str, moment: Moment) -> Option<(Reach, String)> {
    let today = moment.today();
    let (reach, rest) = if let Some(rest) = without(THIS_ONCE, text) {
        (Reach::Next, rest)
    } else if let Some(rest) = without(FROM_NOW_ON, text) {
        (Reach::From(today), rest)
    } else if let Some(rest) = without(EVERY_TIME, text) {
        (Reach::All, rest)
    } else {
        let (dates, rest) = when::find_dates(text, moment)?;
        let reach = match dates {
            Dates::On(days) => Reach::On(days),
            Dates::From(days) if days.last < today => return None,
            Dates::From(days) => Reach::From(days.first.max(today)),
            // What is paused until Monday comes again on Monday.
            Dates::Until { day, is_inclusive } => Reach::On(Days {
                first: today,
                last: if is_inclusive { day } else { day.pred_opt()? },
            }),
        };
        (reach, rest)
    };
    let is_ahead =
        !matches!(reach, Reach::On(days) if days.last < today || days.count() > Days::MAX_COUNT);
    is_ahead.then(|| (reach, without(ONLY, &rest).unwrap_or(rest)))
}

/// A reach and nothing else.
pub(super) fn whole(text: &str, moment: Moment) -> Option<Reach> {
    find(text, moment)
        .filter(|(_, rest)| trim(AROUND_A_REACH, rest).is_empty())
        .map(|(reach, _)| reach)
}

/// Like [`whole`], where a day needs its "only", since it could as well be a new time.
pub(super) fn marked(text: &str, moment: Moment) -> Option<Reach> {
    whole(text, moment)
        .filter(|reach| !matches!(reach, Reach::On(_)) || Words::of(text).contain(ONLY))
}

/// The answer to "this one, from now on, or all?".
pub(crate) fn answer(text: &str, moment: Moment) -> Option<Reach> {
    let words = OKAY.skip(without_courtesy(text));
    let bare = trim(ONLY, words);
    match () {
        () if text.ends_with('?') => None,
        () if THIS_ONE.is(bare) => Some(Reach::Next),
        () if FOLLOWING_ONES.is(bare) => Some(Reach::From(moment.today())),
        () if ALL_OF_THEM.is(bare) => Some(Reach::All),
        () => whole(words, moment),
    }
}

/// "This Sunday only", right after a change.
pub(crate) fn narrowing(text: &str, scene: &Scene) -> Option<Intent> {
    let may_be_series = matches!(scene.it?, It::Event | It::Reminder { .. });
    (scene.follows_change && may_be_series && !text.ends_with('?')).then_some(())?;
    let words = SECOND_THOUGHT.skip(without_courtesy(text));
    let is_this_one = Words::of(words).contain(ONLY) && THIS_ONE.is(trim(ONLY, words));
    is_this_one.then_some(Reach::Next).or_else(|| marked(words, scene.moment)).map(Intent::Narrow)
}
