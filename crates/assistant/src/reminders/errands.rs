//! "Remind Anna…" and "remind us…": reminders that come in other members' chats.

use agenda::{
    errands::{self, Errand, ErrandId},
    occurrences::{self, Happened},
    reminders::{self, NewReminder, Reminder},
};
use chrono::{DateTime, Utc};
use db::Result;
use memory::{
    Words,
    actions::{self, Object, Verb},
    facts::sharing,
};
use people::{Person, SpaceId, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Doubt, Moment, Reading, Request, Schedule, Zone};

use super::{Change, Goal, Origin, cards, change, pursue};
use crate::{
    chat::Chat,
    command::after,
    family,
    input::Input,
    press::Press,
    reply::{Reply, Topic},
};

const EVERYONE: &str = "us all|us both|us|all of us|both of us|everyone|everybody|the whole family|the family|\
    нам всем|нам обоим|всем нам|нам|всем|всей семье|семье";
const PARTNER: &str =
    "my wife|my husband|my partner|wife|husband|моей жене|моему мужу|жене|мужу|супруге|супругу";
/// «Напомни Ане позвонить» asks to be reminded to call her.
const TAKES_THE_NAME: &str = "позвонить|перезвонить|написать|ответить|набрать";

/// Whom a reminder is for, and on whose clock its time was said. Stored, so the names never change.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Addressee {
    /// `None` for the whole family.
    person: Option<SpaceId>,
    pub(super) zone: Zone,
}

/// `None` unless the message asks to remind someone else in the family.
pub(crate) async fn requested(chat: &mut Chat, input: &Input) -> Result<Option<Reply>> {
    let text = input.text.as_str();
    let verb = text
        .split_whitespace()
        .take(12)
        .find(|word| Words::of(word).are("remind|напомни|напомните|напоминай"));
    let Some((head, rest)) = verb.and_then(|verb| text.split_once(verb)) else {
        return asked_of(chat, input).await;
    };
    let rest = after(rest, "please|пожалуйста").unwrap_or(rest).trim_start();
    let reordered = partner_first(rest, chat.moment());
    let Some((to, rest)) = addressee(chat, reordered.as_deref().unwrap_or(rest)).await? else {
        return Ok(None);
    };

    let me = if verb.is_some_and(|verb| verb.is_ascii()) { "me" } else { "мне" };
    let reading = when::read(
        &format!("{head}{} {me} {rest}", verb.unwrap_or_default()),
        Moment { zone: to.zone, ..chat.moment() },
    );
    let subject = Words::of(reading.subject());
    let is_for_oneself = match to.person {
        Some(_) => {
            me == "мне"
                && (subject.are(TAKES_THE_NAME)
                    || subject.start_with("сказать|рассказать")
                    || sharing::is_rather_about_them(reading.subject()))
        }
        None => sharing::names_other_people(rest),
    };
    if reading == Reading::NotARequest || is_for_oneself {
        return Ok(None);
    }
    pursue(chat, &Goal::Errand(to, Origin::of(input)), reading).await.map(Some)
}

/// «Завтра мужу…» as «мужу завтра…». A name in that place may as well be what the reminder is about.
fn partner_first(text: &str, moment: Moment) -> Option<String> {
    const MOST_WORDS_IN_TIME: usize = 5;
    text.match_indices(' ').take(MOST_WORDS_IN_TIME).find_map(|(at, _)| {
        let (time, rest) = text.split_at(at);
        let rest = after(rest, "моей жене|моему мужу|жене|мужу|супруге")?;
        let is_time = !Words::of(time).contain("мне") && when::read_time(time, moment).is_some();
        is_time.then(|| format!("мужу {time} {rest}"))
    })
}

/// "Ask my wife to call the school at 10", «попроси мужа…». With no time, it is no reminder.
async fn asked_of(chat: &mut Chat, input: &Input) -> Result<Option<Reply>> {
    let text = after(&input.text, "please|пожалуйста").unwrap_or(&input.text);
    let (english, russian) = (after(text, "ask|tell"), after(text, "попроси"));
    let Some(whom) = english.or(russian).filter(|_| !text.ends_with('?')) else { return Ok(None) };
    let whom = after(whom, "моего мужа|мою жену|мужа|жену|супруга")
        .map_or_else(|| whom.to_owned(), |rest| format!("мужу {rest}"));
    let Some((to, rest)) = addressee(chat, &whom).await? else { return Ok(None) };
    let verb = if english.is_some() { "remind me" } else { "напомни мне" };
    let reading = when::read(&format!("{verb} {rest}"), to.moment(chat));
    let is_timed = match &reading {
        Reading::Request(_) => true,
        Reading::Ask(question) => question.doubt != Doubt::NoTime,
        Reading::NotARequest => false,
    };
    // "Ask Anna about tomorrow" gives her nothing to do.
    let is_errand = russian.is_some() || after(rest, "to").is_some();
    if !is_timed || !is_errand || to.person.is_none() || reading.subject().is_empty() {
        return Ok(None);
    }
    pursue(chat, &Goal::Errand(to, Origin::of(input)), reading).await.map(Some)
}

/// Whom the text starts by naming, and the rest of it.
pub(crate) async fn addressee<'a>(
    chat: &mut Chat,
    text: &'a str,
) -> Result<Option<(Addressee, &'a str)>> {
    if after(text, "me|мне").is_some() {
        return Ok(None);
    }
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    // In a group, "us" is the group.
    if let Some(rest) =
        after(text, EVERYONE).filter(|_| !others.is_empty() && !chat.audience.is_group())
    {
        return Ok(Some((Addressee { person: None, zone: chat.standing.zone }, rest)));
    }
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_named = |other: &&Person| Words::of(first).name(&family::name(other));
    let (person, rest) = match (
        after(text, PARTNER),
        others.as_slice(),
        others.iter().filter(is_named).collect::<Vec<_>>().as_slice(),
    ) {
        (Some(rest), [partner], _) => (partner.clone(), rest),
        (None, _, [named]) => ((*named).clone(), rest),
        _ => return Ok(None),
    };
    let home = chat.visit(&person).await?;
    // Someone who has chosen no zone most likely shares the asker's.
    let zone = Some(chat.standing.zone).filter(|_| chat.standing.zone_is_chosen);
    chat.come_back(home);
    Ok(Some((
        Addressee { person: Some(person.id), zone: zone.unwrap_or(chat.standing.zone) },
        rest,
    )))
}

impl Addressee {
    pub(crate) fn includes(self, member: &Person) -> bool {
        self.person.is_none_or(|person| person == member.id)
    }

    pub(crate) fn moment(self, chat: &Chat) -> Moment {
        Moment { zone: self.zone, ..chat.moment() }
    }
}

pub(super) async fn create(
    chat: &mut Chat,
    to: Addressee,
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
        for_all: to.person.is_none(),
    };
    // A message's id means nothing in another chat, but a file's does.
    let origin = serde_json::json!(Origin {
        file: origin.file.clone(),
        errand: Some(errand),
        asked: Some(subject.clone()),
        ..Origin::default()
    });
    for reader in &readers {
        let home = chat.visit(reader).await?;
        let (subject, schedules, origin) =
            (subject.clone(), request.schedules.clone(), origin.clone());
        let new =
            NewReminder { subject, schedules, nag: request.nag, origin, asked_at: chat.sent_at };
        let copy = reminders::add(&mut chat.tx, &chat.audience, new).await?;
        chat.did(Verb::Added, Object::Reminder, copy.id.0, &copy.subject).await?;
        chat.come_back(home);
    }
    confirmation(chat, id).await
}

/// A copy as the other members may see it.
fn as_asked(copy: Reminder) -> Reminder {
    let asked = Origin::stored_in(&copy).asked;
    Reminder { subject: asked.unwrap_or(copy.subject), ..copy }
}

/// One member's copy of an errand, in the words that it was asked in.
struct Copy {
    reader: Person,
    reminder: Reminder,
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
async fn own_copies(chat: &mut Chat, id: ErrandId) -> Result<Vec<Copy>> {
    let mut copies = copies(chat, id).await?;
    copies.retain(|copy| {
        Origin::stored_in(&copy.reminder).errand.map(|errand| errand.asker)
            == chat.audience.speaker_id()
    });
    Ok(copies)
}

async fn confirmation(chat: &mut Chat, id: ErrandId) -> Result<Reply> {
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

/// What the speaker has set for single members and is still to come, each with a button that calls it off.
pub(super) async fn set_for_others(chat: &mut Chat) -> Result<Option<Reply>> {
    const MOST_SHOWN: usize = 10;
    let Some(me) = chat.audience.speaker_id().filter(|_| !chat.audience.is_group()) else {
        return Ok(None);
    };
    let mut all = Vec::new();
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let copies = errands::asked_by(&mut chat.tx, &chat.audience, me).await?;
        chat.come_back(home);
        all.extend(copies.into_iter().map(as_asked).filter_map(|copy| {
            let errand = Origin::stored_in(&copy).errand.filter(|errand| !errand.for_all)?;
            Some((
                errand.id,
                format!("{}: {}", family::name(&other), memory::one_line(&copy.subject, 100)),
                copy.next_at?,
            ))
        }));
    }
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
    let (Some(errand), Some(doer)) = (Origin::stored_in(reminder).errand, chat.audience.speaker())
    else {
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
