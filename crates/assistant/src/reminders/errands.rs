//! "Remind Anna…" and "remind us…": reminders that come in other members' chats.

use agenda::{
    errands::{self, Errand, ErrandId},
    occurrences::{self, Happened},
    reminders::{self, NewReminder, Reminder},
};
use chrono::{DateTime, Utc};
use db::Result;
use memory::actions::{self, Object, Verb};
use people::{Person, SpaceId, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Moment, Request, Schedule, Zone};

use super::{
    Change, Origin,
    addressing::{Family, Members},
    cards, change,
};
use crate::{
    chat::Chat,
    family,
    press::Press,
    reply::{Reply, Topic},
};

/// Whom a reminder is for, and on whose clock its time was said. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Addressee {
    /// Set if it is for one member.
    person: Option<SpaceId>,
    /// Set if it is for several. With neither, it is for the whole family.
    #[serde(default, skip_serializing_if = "Members::is_empty")]
    members: Members,
    pub(super) zone: Zone,
}

impl Addressee {
    /// One member is reminded on their own clock, and several on the asker's.
    pub(super) async fn of(chat: &mut Chat, family: &Family, members: &Members) -> Result<Self> {
        let zone = chat.standing.zone;
        let only = family.others.iter().find(|other| *members == Members::from([other.id]));
        let Some(person) = only else {
            let some = Some(members.clone()).filter(|members| *members != family.everyone());
            return Ok(Self { person: None, members: some.unwrap_or_default(), zone });
        };
        let home = chat.visit(person).await?;
        // Someone who has chosen no zone most likely shares the asker's.
        let zone = if chat.standing.zone_is_chosen { chat.standing.zone } else { zone };
        chat.come_back(home);
        Ok(Self { person: Some(person.id), members: Members::new(), zone })
    }

    fn is_everyone(&self) -> bool {
        self.person.is_none() && self.members.is_empty()
    }

    fn includes(&self, member: &Person) -> bool {
        self.is_everyone() || self.person == Some(member.id) || self.members.contains(&member.id)
    }
}

pub(super) async fn create(
    chat: &mut Chat,
    to: &Addressee,
    request: Request,
    origin: &Origin,
) -> Result<Reply> {
    let mut readers = families::members(&mut chat.tx, &chat.audience).await?;
    readers.retain(|member| to.includes(member));
    let (Some(asker), false) = (chat.audience.speaker(), readers.is_empty()) else {
        return Ok(Reply::new(chat.texts().no_longer_family()));
    };
    let id = errands::new_id(&mut chat.tx).await?;
    let subject = origin
        .quote
        .clone()
        .filter(|_| request.subject.is_empty())
        .unwrap_or_else(|| Clean::new(&request.subject));
    let errand = Errand {
        id,
        asker: asker.id,
        asker_name: Clean::new(family::name(&asker)),
        for_all: to.is_everyone(),
        words: subject.clone(),
    };
    // A message's id means nothing in another chat, but a file's does.
    let origin = serde_json::json!(Origin {
        file: origin.file.clone(),
        pace: request.pace,
        ..Origin::default()
    });
    for reader in &readers {
        let home = chat.visit(reader).await?;
        let (subject, schedules, origin) =
            (subject.clone(), request.schedules.clone(), origin.clone());
        let new = NewReminder {
            subject,
            schedules,
            nag: request.nag,
            origin,
            errand: Some(errand.clone()),
            asked_at: chat.sent_at,
        };
        let copy = reminders::add(&mut chat.tx, &chat.audience, new).await?;
        chat.did(Verb::Added, Object::Reminder, copy.id.0, &copy.subject).await?;
        chat.come_back(home);
    }
    Ok(confirmation(chat, id).await?.made(Topic::Errand(id)))
}

/// A copy as the other members may see it.
fn as_asked(copy: Reminder) -> Reminder {
    let asked = copy.errand.clone().map(|errand| errand.words);
    Reminder { subject: asked.unwrap_or(copy.subject), ..copy }
}

/// One member's copy of an errand, in the words that it was asked in.
pub(super) struct Copy {
    pub(super) reader: Person,
    pub(super) reminder: Reminder,
    zone: Option<Zone>,
    is_reachable: bool,
}

async fn copies(chat: &mut Chat, id: ErrandId) -> Result<Vec<Copy>> {
    let mut copies = Vec::new();
    for reader in families::members(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&reader).await?;
        let (zone, is_reachable) = (
            Some(chat.standing.zone).filter(|_| chat.standing.zone_is_chosen),
            chat.audience.is_reachable(),
        );
        let reminder = errands::copy(&mut chat.tx, &chat.audience, id).await?.map(as_asked);
        copies.extend(reminder.map(|reminder| Copy { reader, reminder, zone, is_reachable }));
        chat.come_back(home);
    }
    Ok(copies)
}

/// Only for the one who asked.
pub(super) async fn own_copies(chat: &mut Chat, id: ErrandId) -> Result<Vec<Copy>> {
    let mut copies = copies(chat, id).await?;
    copies.retain(|copy| {
        copy.reminder.errand.as_ref().map(|errand| errand.asker) == chat.audience.speaker_id()
    });
    Ok(copies)
}

pub(super) async fn confirmation(chat: &mut Chat, id: ErrandId) -> Result<Reply> {
    let (t, copies) = (chat.texts(), own_copies(chat, id).await?);
    let Some(first) = copies.first() else { return Ok(Reply::new(t.reminder_gone())) };
    let readers: Vec<_> = copies.iter().map(|copy| copy.reader.clone()).collect();
    let mut lines =
        vec![t.will_remind(family::names(&readers), cards::describe(chat, &first.reminder))];
    for Copy { reader, reminder, zone, is_reachable } in
        copies.iter().filter(|copy| Some(copy.reader.id) != chat.audience.speaker_id())
    {
        if let Some((at, zone)) = reminder
            .next_at
            .zip(*zone)
            .filter(|(at, zone)| zone.local(*at) != chat.standing.zone.local(*at))
        {
            lines.push(t.their_time(family::name(reader), chat.calendar_in(zone).long(at), zone));
        }
        lines.extend((!is_reachable).then(|| t.cannot_reach(family::name(reader))));
    }
    lines.extend(chat.assumed_zone());
    Ok(Reply::lines(lines).row([(t.undo(), Press::CallOffErrand(id))]).about(Topic::Errand(id)))
}

/// What the speaker has set for some of the members and is still to come, each with a button that calls it off.
pub(super) async fn set_for_others(chat: &mut Chat) -> Result<Option<Reply>> {
    const MOST_SHOWN: usize = 10;
    let Some(me) = chat.audience.speaker_id().filter(|_| !chat.audience.is_group()) else {
        return Ok(None);
    };
    let mut set: Vec<(ErrandId, Vec<Person>, Reminder)> = Vec::new();
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let copies = errands::asked_by(&mut chat.tx, &chat.audience, me).await?;
        chat.come_back(home);
        for copy in copies.into_iter().map(as_asked) {
            let errand = copy.errand.clone().filter(|errand| !errand.for_all);
            let Some(Errand { id, .. }) = errand else { continue };
            match set.iter_mut().find(|(known, ..)| *known == id) {
                Some((_, readers, _)) => readers.push(other.clone()),
                None => set.push((id, vec![other.clone()], copy)),
            }
        }
    }
    let all = Vec::from_iter(set.iter().filter_map(|(id, readers, copy)| {
        let subject = memory::one_line(&copy.subject, 100);
        Some((*id, format!("{}: {subject}", family::names(readers)), copy.next_at?))
    }));
    let (t, shown) = (chat.texts(), &all[..all.len().min(MOST_SHOWN)]);
    let lines =
        shown.iter().map(|(_, words, at)| format!("• {words} — {}", chat.calendar().short(*at)));
    let buttons =
        shown.iter().map(|(id, words, _)| [(format!("🗑 {words}"), Press::CallOffErrand(*id))]);
    let list = Reply::lines(
        [t.set_for_others()].into_iter().chain(lines).chain(t.beyond(all.len(), MOST_SHOWN)),
    )
    .rows(buttons);
    Ok((!all.is_empty()).then_some(list))
}

/// Its times, and the clock on which a correction of them is read.
pub(super) async fn timing(
    chat: &mut Chat,
    id: ErrandId,
) -> Result<Option<(Vec<Schedule>, Moment)>> {
    let copies = own_copies(chat, id).await?;
    let zone = if let [only] = copies.as_slice() { only.zone } else { None };
    let moment = Moment { zone: zone.unwrap_or(chat.standing.zone), ..chat.moment() };
    Ok(copies.into_iter().next().map(|copy| (copy.reminder.schedules, moment)))
}

pub(super) async fn reschedule(
    chat: &mut Chat,
    id: ErrandId,
    schedules: Vec<Schedule>,
) -> Result<Reply> {
    let copies = own_copies(chat, id).await?;
    let before = copies.first().map(|copy| cards::timing(chat, &copy.reminder).join(" "));
    for Copy { reader, reminder, .. } in copies {
        let home = chat.visit(&reader).await?;
        change(chat, reminder.id, Change::Move { schedules: schedules.clone(), subject: None })
            .await?;
        chat.come_back(home);
    }
    Ok(confirmation(chat, id).await?.then_maybe(chat.texts().before([before]).map(Reply::new)))
}

pub(crate) async fn call_off(chat: &mut Chat, id: ErrandId) -> Result<Reply> {
    let (t, copies) = (chat.texts(), own_copies(chat, id).await?);
    let asker = chat.audience.speaker_id();
    for Copy { reader, reminder, .. } in &copies {
        let home = chat.visit(reader).await?;
        let came = occurrences::last_that_came(&mut chat.tx, &chat.audience, reminder.id).await?;
        reminders::delete(&mut chat.tx, &chat.audience, reminder.id).await?;
        // What never reached its reader leaves no trace in their log, nor so in their export.
        if came.is_none() && Some(reader.id) != asker {
            actions::erase(&mut chat.tx, &chat.audience, Object::Reminder, reminder.id.0).await?;
        } else {
            chat.did(Verb::Deleted, Object::Reminder, reminder.id.0, &reminder.subject).await?;
        }
        chat.come_back(home);
    }
    Ok(Reply::new(
        copies
            .first()
            .map_or(t.reminder_gone(), |copy| t.deleted(cards::subject(chat, &copy.reminder))),
    ))
}

/// Tells the asker that the chat's person has done it, or clears it for the rest of the family.
pub(super) async fn report_done(
    chat: &mut Chat,
    reminder: &Reminder,
    due_at: DateTime<Utc>,
) -> Result<()> {
    let (Some(errand), Some(doer)) = (reminder.errand.clone(), chat.audience.speaker()) else {
        return Ok(());
    };
    let asked = as_asked(reminder.clone());
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let news =
            Reply::new(chat.texts().done_by(cards::subject(chat, &asked), family::name(&doer)));
        match errands::copy(&mut chat.tx, &chat.audience, errand.id).await? {
            Some(copy) => clear(chat, copy, due_at, news).await?,
            None if other.id == errand.asker => chat.mention(news).await?,
            None => {}
        }
        chat.come_back(home);
    }
    Ok(())
}

async fn clear(
    chat: &mut Chat,
    mut copy: Reminder,
    due_at: DateTime<Utc>,
    mut news: Reply,
) -> Result<()> {
    match errands::occurrence(&mut chat.tx, &chat.audience, &copy, due_at).await? {
        Some(mut occurrence) if !occurrence.done => {
            occurrence.note(chat.now(), Happened::Done);
            occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
            (news.message.rewrites, news.message.silent) =
                (Some(Topic::Occurrence(occurrence.id).tag()), true);
            chat.say(news).await?;
        }
        // It has not reached this member yet, and now needn't.
        None if copy.next_at == Some(due_at) => {
            copy.next_at = copy.next_after(due_at);
            reminders::save(&mut chat.tx, &chat.audience, &copy).await?;
        }
        _ => return Ok(()),
    }
    chat.did(Verb::Finished, Object::Reminder, copy.id.0, &copy.subject).await
}
