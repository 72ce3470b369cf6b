//! "What's on next week?", «что было в марте», "show me the month".

use when::{Days, Moment};
use words::Words;

use crate::{
    View,
    commands::without_courtesy,
    cutting::{gaps, is_short},
    lexicon::*,
};

/// A question about a period, whose other words all belong to such a question.
pub(crate) fn asked(text: &str, moment: Moment) -> Option<View> {
    let text = without_courtesy(CAN_YOU.skip(PLEASE.skip(text)));
    let words = Words::of(text);
    (is_short(text) && words.contain(ASKING_ABOUT_DAYS)).then_some(())?;
    if THE_MONTH.is(text) {
        return Some(View::Month(moment.today()));
    }
    let is_question =
        |words: &str| Words::of(words).each().all(|word| IN_ASKING_ABOUT_DAYS.is(word));
    let read = if words.contain(WAS) { when::read_past_period } else { when::read_period };
    let mut starts =
        [("", text)].into_iter().chain(gaps(text)).take_while(|(head, _)| is_question(head));
    let days = starts.find_map(|(_, rest)| {
        let mut ends =
            [(rest, "")].into_iter().chain(gaps(rest)).filter(|(_, tail)| is_question(tail));
        ends.find_map(|(period, _)| read(period, moment))
    })?;
    let is_month = days == Days::month_of(days.first) && words.contain(AS_A_PICTURE);
    Some(if is_month { View::Month(days.first) } else { view(days) })
}

/// "Next week", «на выходных», and nothing else. A lone day may answer something that the bot didn't ask.
pub(crate) fn alone(text: &str, moment: Moment) -> Option<View> {
    let days = when::read_period(JOINING.skip(text).trim_end_matches('?'), moment)?;
    UNTIL.strip(text).is_none().then_some(())?;
    (days.count() > 1 || text.ends_with('?')).then(|| view(days))
}

/// `/month`, `/month march`. Words that name no month leave it at this one.
pub(crate) fn month(words: &str, moment: Moment) -> View {
    let today = moment.today();
    let step = [(NEXT, 1), (PREVIOUS, -1)].into_iter().find(|(names, _)| names.is(words));
    let this = Days::month_of(today);
    let stepped = step
        .and_then(|(_, step)| if step > 0 { this.last.succ_opt() } else { this.first.pred_opt() });
    View::Month(
        stepped.or(when::read_period(words, moment).map(|days| days.first)).unwrap_or(today),
    )
}

fn view(days: Days) -> View {
    if days.count() == 1 { View::Day(days.first) } else { View::Period(days) }
}
