//! Takes in an `.ics` file. Its events are known again by their UIDs, so no later file doubles them.

use std::collections::{BTreeMap, BTreeSet};

use agenda::events::{self, Content, Event, EventId, Source};
use db::Result;
use memory::{
    action_log::{Object, Verb},
    facts::sharing,
};
use people::Whose;

use crate::{
    CalendarChange, CalendarFile, Change, Confirmation, Difference, News, Outcome, Refusal,
    Session,
    news::{self, About, Pace, Update},
    reversal::{Imported, Reversal},
};

pub(crate) async fn preview(session: &mut Session, file: CalendarFile) -> Result<Outcome> {
    let known = known(session, &file).await?;
    let difference = difference(known.clone(), &file);
    let has_choice =
        difference.added.iter().any(|one| whose_series(one, &known, session).is_none());
    let may_share =
        has_choice && !session.audience.is_group() && !session.others().await?.is_empty();
    Ok(Confirmation::CalendarFile { file, difference, may_share }.into())
}

async fn known(session: &mut Session, file: &CalendarFile) -> Result<Vec<Event>> {
    let sources =
        file.events.iter().filter_map(|one| one.source).chain(file.cancelled.iter().copied());
    let uids = Vec::from_iter(BTreeSet::from_iter(sources.map(|source| source.uid)));
    events::from_file(&mut session.tx, &session.chat.audience, &uids).await
}

/// Where the rest of its series is kept, if any of that is here.
fn whose_series(new: &Content, known: &[Event], session: &Session) -> Option<Whose> {
    let uid = |one: &Content| one.source.map(|source| source.uid);
    known.iter().find(|old| uid(old) == uid(new)).map(|old| old.whose(&session.audience))
}

/// A preview shows neither every event nor any notes, so its button is no ground for sharing these.
fn is_private(event: &Content) -> bool {
    event.source.is_some_and(|source| source.is_private)
        || event.texts().any(|text| sharing::is_delicate(text))
}

fn difference(known: Vec<Event>, file: &CalendarFile) -> Difference {
    let source = |one: &Content| one.source.unwrap_or_default();
    let key = |source: Source| (source.uid, source.instance);
    let mut wanted =
        BTreeMap::from_iter(known.iter().map(|one| (key(source(one)), one.content.clone())));
    // A file from before the last update changes nothing.
    let latest =
        BTreeMap::from_iter(known.iter().map(|one| (key(source(one)), source(one).sequence)));
    let is_current = |source: Source| {
        [key(source), (source.uid, None)]
            .iter()
            .all(|key| latest.get(key).is_none_or(|known| *known <= source.sequence))
    };
    let said = Vec::from_iter(
        file.events
            .iter()
            .map(|one| (source(one), Some(one)))
            .chain(file.cancelled.iter().map(|one| (*one, None))),
    );
    let (whole, parts): (Vec<_>, Vec<_>) =
        said.into_iter().partition(|(source, _)| source.instance.is_none());
    let (mut renewed, mut outdated) = (BTreeSet::new(), BTreeSet::new());
    for (source, _) in &whole {
        if is_current(*source) { &mut renewed } else { &mut outdated }.insert(source.uid);
    }
    wanted.retain(|(uid, _), _| !renewed.contains(uid));
    for (source, content) in whole.into_iter().chain(parts) {
        if outdated.contains(&source.uid) || !(renewed.contains(&source.uid) || is_current(source))
        {
            continue;
        }
        let ends = file.ended.contains(&source);
        if let Some((at, series)) = source.instance.zip(wanted.get_mut(&(source.uid, None))) {
            let leave_out = if ends { when::end_before } else { when::skip_one };
            series.timing.schedules = leave_out(&series.timing.schedules, at);
        }
        if ends {
            wanted.retain(|(uid, instance), _| *uid != source.uid || *instance < source.instance);
        }
        match content {
            Some(content) => wanted.insert(key(source), content.clone()),
            None => wanted.remove(&key(source)),
        };
    }
    wanted.retain(|_, one| !one.timing.schedules.is_empty());
    let mut difference = Difference::default();
    for old in known {
        // What the family has added here stays, unless the file says otherwise.
        let with_own_details = |mut new: Content| {
            let from_file = std::mem::replace(&mut new.details, old.details.clone());
            new.details.update(from_file);
            new
        };
        match wanted.remove(&key(source(&old))).map(with_own_details) {
            Some(new) if new == old.content => difference.unchanged += 1,
            Some(new) => difference.changed.push((old, new)),
            None => difference.deleted.push(old),
        }
    }
    difference.added = wanted.into_values().collect();
    difference.added.sort_by_key(|one| one.timing.schedules.first().map(when::Schedule::first));
    difference
}

/// New events become `whose`. Those that are here already stay where they are.
pub(crate) async fn import(
    session: &mut Session,
    file: &CalendarFile,
    whose: Whose,
) -> Result<Outcome> {
    let known = known(session, file).await?;
    let mut difference = difference(known.clone(), file);
    if difference.is_empty() {
        return Ok(Refusal::AlreadyInTheCalendar.into());
    }
    let whose = if session.audience.is_group() { Whose::Family } else { whose };
    // A shared event that turns private goes, and comes again as a personal one.
    let turns_private = |(old, new): &mut (Event, Content)| {
        old.whose(&session.audience) == Whose::Family && is_private(new) && !is_private(old)
    };
    for (old, new) in difference.changed.extract_if(.., turns_private) {
        difference.deleted.push(old);
        difference.added.push(new);
    }
    let (for_family, mut own): (Vec<_>, Vec<_>) = difference
        .added
        .iter()
        .partition(|one| whose_series(one, &known, session).unwrap_or(whose) == Whose::Family);
    let (private, for_family): (Vec<_>, Vec<_>) =
        for_family.into_iter().partition(|one| is_private(one) && !session.audience.is_group());
    own.extend(&private);
    let ((tx, chat), mut done) = (session.parts(), Imported::default());
    let mut added = events::add_all(tx, &chat.audience, Whose::Family, &for_family).await?;
    added.extend(events::add_all(tx, &chat.audience, Whose::Own, &own).await?);
    done.added = added.iter().map(|event| event.id).collect();
    for (old, new) in &difference.changed {
        let new = events::update(tx, &chat.audience, old.id, new).await?;
        done.changed.extend(new.map(|new| [old.clone(), new]));
    }
    let deleted = Vec::from_iter(difference.deleted.iter().map(|event| event.id));
    done.deleted = events::delete(tx, &chat.audience, &deleted).await?;

    let all = added.iter().chain(done.changed.iter().map(|[old, _]| old)).chain(&done.deleted);
    let shared = all.filter(|event| event.whose(&session.audience) == Whose::Family).count();
    if let (1.., Some(by), false) =
        (shared, session.audience.speaker(), session.audience.is_group())
    {
        let update = Update {
            about: done.about(),
            before: None,
            after: Some(String::new()),
            pace: Pace::AfterWait,
        };
        let members = session.members().await?;
        news::tell(session, &members, &update, |_| News::CalendarFile { count: shared, by: &by })
            .await?;
    }
    finish(session, done, shared > 0, private.len()).await
}

/// Leaves alone the events that have been changed since.
pub(crate) async fn take_back(session: &mut Session, imported: Imported) -> Result<Outcome> {
    news::withdraw(session, imported.about()).await?;
    let ((tx, chat), mut done) = (session.parts(), Imported::default());
    done.deleted = events::delete(tx, &chat.audience, &imported.added).await?;
    for [before, after] in imported.changed {
        let is_as_left = |one: &Event| {
            one.content == after.content && one.whose(&chat.audience) == after.whose(&chat.audience)
        };
        if events::get(tx, &chat.audience, after.id)
            .await?
            .is_some_and(|current| is_as_left(&current))
        {
            done.changed.extend(
                events::update(tx, &chat.audience, after.id, &before)
                    .await?
                    .map(|new| [after, new]),
            );
        }
    }
    for old in &imported.deleted {
        done.added.extend(events::restore(tx, &chat.audience, old).await?.map(|event| event.id));
    }
    finish(session, done, false, 0).await
}

async fn finish(
    session: &mut Session,
    done: Imported,
    is_shared: bool,
    kept_personal: usize,
) -> Result<Outcome> {
    let (added, changed, deleted) = (done.added.len(), done.changed.len(), done.deleted.len());
    session.log(Verb::Changed, Object::Calendar, 0, "").await?;
    session.on_undo(Reversal::ImportedFile(Box::new(done)));
    Ok(Change::Calendar(CalendarChange::Imported {
        added,
        changed,
        deleted,
        is_shared,
        kept_personal,
    })
    .into())
}

impl Imported {
    fn about(&self) -> About {
        let others =
            self.changed.iter().map(|[old, _]| old).chain(&self.deleted).map(|event| event.id);
        About::CalendarFile(self.added.iter().copied().chain(others).next().unwrap_or(EventId(0)))
    }
}
