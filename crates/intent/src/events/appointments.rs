//! A terse note that names an appointment, its day and its hour is an event: "dentist Thursday 4pm".

use chrono::TimeDelta;
use when::{Filter, Moment, Reading, Schedule};
use words::Words;

use super::{EventPlan, titles};
use crate::{
    Intent, Parse, Rule, Scene,
    cutting::gaps,
    grammar::{Role, Sentence},
    hurried::{
        cues::{ADJECTIVE_ENDINGS, APPOINTMENT, BEFORE_COMPANY, GATHERING},
        hours::{Of, settled},
    },
    lexicon::PREPOSITION,
    loose::is_someone,
};

/// What comes more often than this, on average, is a habit to be reminded of.
const MIN_SPACING: TimeDelta = TimeDelta::days(2);
const OCCURRENCES_TO_JUDGE: usize = 8;

/// Makes events of those notes in the `parse` that are appointments.
pub(crate) fn take_from_notes(parse: &mut Parse, scene: &Scene) {
    // In "tomorrow dentist at 10, ballet at 3" the first day holds for both.
    let mut has_day = false;
    if scene.has_attachment || parse.requests.iter().all(|request| request.rule != Rule::Note) {
        return;
    }
    for request in &mut parse.requests {
        let filter = Filter::read(&request.words, false, scene.moment);
        has_day |= filter.days.is_some() || filter.is_partial;
        if let (Rule::Note, Intent::AddReminder(reading)) = (request.rule, &request.intent)
            && has_day
            && !filter.hours.is_empty()
            && !filter.is_open_ended
            && is_appointment(reading.subject(), scene)
            && let Some(plan) = plan(reading.clone(), scene.moment)
        {
            (request.intent, request.rule) = (Intent::AddEvent(plan), Rule::Event);
        }
    }
    if let [only] = &parse.requests[..]
        && parse.rule == Rule::Note
    {
        parse.rule = only.rule;
    }
}

fn plan(reading: Reading, moment: Moment) -> Option<EventPlan> {
    let reading = settled(reading, Of::Event, moment);
    let is_rare = match &reading {
        Reading::Request(request) if request.nag => false,
        Reading::Ask(question) => {
            matches!(question.options.first().map(Vec::as_slice), Some([Schedule::Once(_)]))
        }
        _ => {
            let all = reading.occurrences(moment, OCCURRENCES_TO_JUDGE);
            *all.last()? - *all.first()? >= MIN_SPACING * i32::try_from(all.len() - 1).ok()?
        }
    };
    is_rare.then(|| EventPlan {
        title: titles::nominative(reading.subject()),
        minutes: None,
        day: None,
        reading,
        is_all_day: false,
        details: Default::default(),
        leads: Vec::new(),
    })
}

/// Whether the noun that the words are about is an occasion: not "swimming kit" or «деньги на экскурсию».
fn is_appointment(subject: &str, scene: &Scene) -> bool {
    // "Book club" opens as an errand does.
    let is_errand = when::is_errand(subject) && !Sentence::of(subject).is(0, Role::Plain);
    if is_errand || subject.contains(',') {
        return false;
    }
    let words = Words::of(subject);
    let is_adjective = |word: &str| {
        ADJECTIVE_ENDINGS.each().any(|end| word.ends_with(end))
            && !APPOINTMENT.is(word)
            && !GATHERING.is(word)
    };
    let telling = words.each().filter(|word| !is_someone(word, scene) && !is_adjective(word));
    let phrase = Vec::from_iter(telling.skip_while(|word| PREPOSITION.is(word))).join(" ");
    let occasions = [APPOINTMENT, GATHERING];
    if !phrase.is_ascii() {
        return occasions.iter().any(|nouns| nouns.strip(&phrase).is_some());
    }
    let ends_noun = |tail: &str| PREPOSITION.strip(tail).or(BEFORE_COMPANY.strip(tail)).is_some();
    let noun = gaps(&phrase).find(|(_, tail)| ends_noun(tail)).map_or(&*phrase, |(head, _)| head);
    occasions.iter().any(|nouns| nouns.is(noun) || nouns.before(noun).is_some())
}
