//! A second event after one request: "schedule physio tomorrow 4pm and flu jab Friday 11am".

use when::{Doubt, Reading};

use crate::{
    Intent, Scene,
    cutting::trim_end,
    hurried::{
        cues::{CALENDAR_NOUN_LATE, CLOSING},
        timed,
    },
};

/// `None` unless the words have a name, a day and an hour of their own.
pub(super) fn sequel(words: &str, scene: &Scene) -> Option<Intent> {
    when::find_dates(words, scene.moment).filter(|_| !when::is_errand(words))?;
    timed::event(words, scene).map(|(_, found)| found.intent).filter(is_timed)
}

/// Whether it is an event that lacks neither its day nor its hour.
pub(super) fn is_timed(intent: &Intent) -> bool {
    let Intent::AddEvent(plan) = intent else { return false };
    plan.day.is_none()
        && !matches!(&plan.reading, Reading::Ask(question) if question.doubt != Doubt::AmOrPm)
}

/// Whether a note is an event too, since the `last` words end by asking for the calendar.
pub(super) fn are_both_meant(note: &str, last: &str, scene: &Scene) -> bool {
    CALENDAR_NOUN_LATE
        .before(trim_end(CLOSING, last))
        .is_some_and(|words| sequel(words, scene).is_some() && sequel(note, scene).is_some())
}
