//! Finds the reminder that a deed belongs to: to finish it, or to say whether it was done.

use std::collections::HashSet;

use agenda::{
    items::{Item, Kind, completions},
    occurrences::{self, Occurrence, Of},
};
use chrono::TimeDelta;
use db::Result;
use intent::{Deed, Sort};
use memory::facts::household::is_person;
use words::Words;

use crate::{
    Outcome, Record, Refusal, Session, Shown, Subject, Thing, describe, errands, find, items,
    lexicon::{AGAINST, AND, FILLERS, MEDICINE, NOT_TAKING, OF_A_DOSE, TAKE},
    relatives, reminders,
};

/// Longer after it came, a reminder is no longer what "taken" means.
const STILL_DUE: TimeDelta = TimeDelta::hours(24);
/// How many of the chat's latest occurrences are looked through.
const MAX_RECENT: u32 = 200;
const OCCURRENCES_IN_RECORD: u32 = 7;
const COMPLETIONS_IN_RECORD: u32 = 3;
const MAX_RECORDS: usize = 5;
/// "Take" with more words than this is seldom about a medicine.
const MAX_WORDS_TO_TAKE: usize = 3;

/// The occurrences that have come, are still open and ask for the `deed`.
pub(crate) async fn due(session: &mut Session, deed: &Deed) -> Result<Vec<Thing>> {
    let (now, mut found) = (session.now(), Vec::new());
    for occurrence in last_of_each(session).await? {
        let is_recent =
            occurrence.again_at.is_some() || now - occurrence.last_came_at() < STILL_DUE;
        if occurrence.done || !is_recent {
            continue;
        }
        let subject = Subject::of(session, occurrence.of()).await?.filter(|subject| {
            matches!(subject, Subject::Reminder(_)) || subject.still_stands(&occurrence)
        });
        if subject.is_some_and(|subject| asks_for(&describe::subject(session, &subject), deed)) {
            found.push(Thing::Occurrence(occurrence.id));
        }
    }
    if found.is_empty() {
        let open = tasks_for(session, deed, false).await?.into_iter();
        found.extend(open.map(|task| Thing::Item(task.id)));
    }
    // What is done ahead of its reminder needs none.
    if found.is_empty() && !deed.is_taking {
        for (thing, _) in find::all(session, &deed.object, &[Sort::Reminder], false).await? {
            let Thing::Reminder(id) = thing else { continue };
            let reminder = reminders::get(session, id).await?;
            found.extend(
                reminder
                    .filter(|one| !one.is_series() && asks_for(&one.subject, deed))
                    .map(|_| thing),
            );
        }
    }
    Ok(found)
}

/// The tasks that ask for the `deed`, open ones first. A verb alone names none.
async fn tasks_for(session: &mut Session, deed: &Deed, with_finished: bool) -> Result<Vec<Item>> {
    let mut tasks = Vec::new();
    for (thing, _) in find::all(session, &deed.object, &[Sort::Item], with_finished).await? {
        let Thing::Item(id) = thing else { continue };
        let task = items::get(session, id).await?.filter(|task| task.kind == Kind::Task);
        // A chore may be called by its noun alone: "bins".
        let is_chore = |task: &Item| task.repeat.is_some() || task.shared().is_some();
        tasks.extend(task.filter(|task| {
            asks_for(&task.fields.title, deed)
                || (is_chore(task) && find::is_whole_name(&deed.object, &task.fields.title))
        }));
    }
    tasks.sort_by_key(|task| task.fields.stage.is_finished());
    Ok(tasks)
}

/// Of each reminder or task that came lately, its last occurrence that has come.
async fn last_of_each(session: &mut Session) -> Result<Vec<Occurrence>> {
    let (tx, chat) = session.parts();
    let mut recent = occurrences::latest(tx, &chat.audience, None, MAX_RECENT).await?;
    let mut seen = HashSet::new();
    recent.retain(|one| !one.was_skipped_ahead() && seen.insert(one.of()));
    Ok(recent)
}

/// What became of the speaker's own reminders to do the `deed`, or of those that they set for `who`.
pub(crate) async fn records(
    session: &mut Session,
    who: Option<&str>,
    deed: &Deed,
) -> Result<Outcome> {
    let tasks = tasks_for(session, deed, true).await?;
    fitting_records(session, who, &|subject| asks_for(subject, deed), tasks).await
}

/// The same for those that `name` fits.
pub(crate) async fn named_records(
    session: &mut Session,
    who: Option<&str>,
    name: &str,
) -> Result<Outcome> {
    let mut tasks = Vec::new();
    for thing in find::things(session, name, &[Sort::Item], true).await? {
        if let Thing::Item(id) = thing {
            tasks.extend(items::get(session, id).await?);
        }
    }
    fitting_records(session, who, &|subject| find::is_name_of(name, subject), tasks).await
}

type Fits<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// With no such reminder, the first of the `tasks` answers.
async fn fitting_records(
    session: &mut Session,
    who: Option<&str>,
    fits: Fits<'_>,
    tasks: Vec<Item>,
) -> Result<Outcome> {
    let mut records = match who {
        Some(who) => of_errands(session, who, fits).await?,
        None => own(session, fits).await?,
    };
    if records.is_empty()
        && let Some(task) = tasks.into_iter().find(|task| who.is_none() || task.shared().is_some())
    {
        let latest = completions::latest(
            &mut session.tx,
            &session.chat.audience,
            task.id,
            COMPLETIONS_IN_RECORD,
        )
        .await?;
        return Ok(Shown::Completions(task, latest).into());
    }
    records.truncate(MAX_RECORDS);
    Ok(if records.is_empty() { Refusal::NotFound.into() } else { Shown::Records(records).into() })
}

async fn own(session: &mut Session, fits: Fits<'_>) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for of in last_of_each(session).await?.iter().map(Occurrence::of) {
        let Of::Reminder(id) = of else { continue };
        let reminder = reminders::get(session, id).await?;
        if let Some(reminder) = reminder.filter(|reminder| fits(&reminder.subject)) {
            let (tx, chat) = session.parts();
            let latest =
                occurrences::latest(tx, &chat.audience, Some(of), OCCURRENCES_IN_RECORD).await?;
            records.push(Record { reminder, readers: Vec::new(), latest });
        }
    }
    Ok(records)
}

/// A word such as "Mum" names no member, so then each reader's record is given, under their name.
async fn of_errands(session: &mut Session, who: &str, fits: Fits<'_>) -> Result<Vec<Record>> {
    let family = relatives::load_family(session).await?;
    let named = family.and_then(|family| family.listed(who));
    if named.is_none() && !intent::is_relation(who) {
        return Ok(Vec::new());
    }
    let mut records = Vec::new();
    for view in errands::recently_asked(session).await? {
        let readers = Vec::from_iter(view.copies.iter().map(|copy| copy.reader.clone()));
        let is_theirs =
            |reader: &people::Person| named.as_ref().is_none_or(|all| all.contains(&reader.id));
        let copy = view.copies.into_iter().find(|copy| is_theirs(&copy.reader));
        let Some(copy) = copy.filter(|copy| fits(&copy.reminder.subject)) else {
            continue;
        };
        let (chat, of) = (session.chat_of(&copy.reader).await?, Of::Reminder(copy.reminder.id));
        let latest =
            occurrences::latest(&mut session.tx, &chat.audience, Some(of), OCCURRENCES_IN_RECORD)
                .await?;
        records.push(Record { reminder: copy.reminder, readers, latest });
    }
    Ok(records)
}

/// Whether a reminder's `subject` asks for the `deed`, and for nothing more.
fn asks_for(subject: &str, deed: &Deed) -> bool {
    let (own, object) = (Words::of(subject), Words::of(&deed.object));
    if own.contain(AND) && !object.contain(AND) {
        return false;
    }
    // "Bins done" has no verb, and fits any.
    let has_verb = (deed.verbs.is_empty() && !object.is_empty())
        || own.each().next().is_some_and(|first| deed.verbs.iter().any(|one| one == first));
    if !deed.is_taking {
        // For a person, the forms must agree: «позвонила мама» is not «позвонить маме».
        let is_in_subject = |word: &str| {
            FILLERS.is(word)
                || own.each().any(|own| own == word)
                || (!is_person(word) && find::is_name_of(word, subject))
        };
        return has_verb && object.each().all(is_in_subject);
    }
    let (is_to_take, is_for_me) = (own.start_with(TAKE), !own.contain(NOT_TAKING));
    // «Таблетки от давления», but neither "Mia's pills" nor «таблетки коту».
    let mut before_ailment = own.each().take_while(|word| !AGAINST.is(word));
    let is_only_medicine = before_ailment.all(|word| MEDICINE.is(word) || OF_A_DOSE.is(word));
    let is_dose = own.contain(MEDICINE) && is_for_me && (is_to_take || is_only_medicine);
    match object.each().next() {
        None => is_dose || (has_verb && is_for_me && own.each().count() <= MAX_WORDS_TO_TAKE),
        // Pills, tablets and meds are one thing.
        Some(_) if object.are(MEDICINE) => is_dose,
        Some(_) => {
            let opens_with_it =
                own.each().next().is_some_and(|first| find::is_name_of(first, &deed.object));
            (is_to_take || is_dose || opens_with_it) && find::is_name_of(&deed.object, subject)
        }
    }
}

#[cfg(test)]
mod tests {
    use intent::{Intent, Scene, Which};

    use super::*;

    #[test]
    fn a_report_fits_only_the_reminder_that_asked_for_it() {
        let now = "2027-01-13T10:00:00Z".parse().unwrap();
        let scene = Scene::blank(when::Moment { now, zone: when::Zone::UTC });
        for (report, subject, fits) in [
            ("Taken", "take your pills", true),
            ("I took it", "metformin 500 mg", false),
            ("took my metformin", "metformin 500 mg", true),
            ("I have taken my tablets", "morning pills", true),
            ("pills taken", "take the pills", true),
            ("took the bins out", "take out the bins", true),
            ("I've fed the cat", "feed the cat", true),
            ("выпила", "таблетки от давления", true),
            ("таблетку приняла", "выпить лекарство", true),
            ("вынес мусор", "вынести мусор", true),
            ("took my pills", "buy pills", false),
            ("took my pills", "give Mia her pills", false),
            ("took my pills", "take Mia to school", false),
            ("took my pills", "take the pills to Gran", false),
            ("took my pills", "take pills and call the doctor", false),
            ("took my evening pills", "take the morning pills", false),
            ("taken", "take metformin", true),
            ("taken", "take out the bins", false),
            ("took my pills", "Mia's pills", false),
            ("took the car", "wash the car", false),
            ("have I taken my pills", "take pills", false),
            ("ок, принял", "выпить таблетки", false),
            ("выпила", "принять душ", false),
            ("выпила", "таблетки коту", false),
            ("выпила кофе", "сварить кофе", false),
            ("not taken", "take pills", false),
            ("haven't taken my pills", "take pills", false),
            ("не выпила", "выпить таблетки", false),
            ("выпила кофе", "выпить таблетки", false),
            ("fed the dog", "feed the cat", false),
            ("Tom called", "call Tom", false),
            ("позвонила мама", "позвонить маме", false),
        ] {
            let parses = intent::read(&sanitize::Clean::new(report), &scene);
            let mut intents = parses.iter().flat_map(|parse| &parse.requests);
            let found = intents.any(|request| {
                matches!(&request.intent, Intent::Change(Which::Due(deed), _) if asks_for(subject, deed))
            });
            assert_eq!(found, fits, "{report}: {subject}");
        }
    }
}
