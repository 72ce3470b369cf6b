//! Sends a reminder to those whom it addresses, or first asks who they are.

use db::Result;
use intent::{ErrandWording, Family, Members, Whom};
use memory::{
    facts::{household::Kin, sharing},
    preferences::{Category, Entry, Scope},
};
use people::SpaceId;
use sanitize::Clean;
use when::{Doubt, Moment, Reading, Request, Zone};

use crate::{
    Addressee, Change, Choice, Goal, Origin, Outcome, PreferenceChange, Refusal, Session,
    Unaddressed, WhomQuestion, couples, describe, preferences,
    relatives::{self, US_KEY, load_family},
    scheduling,
};

pub(crate) async fn add(
    session: &mut Session,
    whom: Whom,
    wording: ErrandWording,
    origin: Origin,
) -> Result<Outcome> {
    let Some(family) = load_family(session).await? else { return Ok(Refusal::NotFound.into()) };
    let (said_at, answering) = (session.source.sent_at, session.source.message);
    let reminder = Unaddressed { wording, said_at, origin, answering };
    let alone = Members::from([family.me]);
    let (mut choices, defines_us, defines) = match whom {
        Whom::Me => return send(session, &reminder, &family, &alone).await,
        Whom::Sure(members) => return send(session, &reminder, &family, &members).await,
        Whom::OneOf(choices) => (choices, false, None),
        Whom::Us(choices) => (choices, true, None),
        Whom::Relation(kin, mut choices) => {
            // No members at all say that the relation has no account here.
            choices.extend((kin != Kin::Partner).then(Members::new));
            (choices, false, Some(kin))
        }
    };
    choices.push(alone);
    Ok(ask(session, WhomQuestion { reminder, choices, defines_us, defines }, family, false))
}

/// Whether the person's own message addresses these very members, in the words that a model would remind them of.
pub(crate) fn is_asked_for(
    session: &Session,
    family: &Family,
    members: &Members,
    subject: &str,
) -> bool {
    let message = &session.source.words;
    intent::addressed_in(message, family, session.moment()).contains(&Whom::Sure(members.clone()))
        && sharing::is_own_wording(subject, message)
        && !sharing::is_secret(message)
        && !sharing::is_rather_about_them(subject)
}

fn ask(session: &Session, question: WhomQuestion, family: Family, has_left: bool) -> Outcome {
    let reading = read(session, &question.reminder, session.prefs.zone, false);
    let subject = Some(Clean::new(reading.subject())).filter(|subject| !subject.is_empty());
    let subject = subject.or_else(|| question.reminder.origin.quote.clone());
    Choice::Whom { question, family, subject, has_left }.into()
}

pub(crate) async fn answer(
    session: &mut Session,
    mut question: WhomQuestion,
    members: Option<Members>,
) -> Result<Outcome> {
    let family = load_family(session).await?.filter(|_| !session.is_closed());
    let Some(family) = family else { return Ok(Refusal::ClosedGroup.into()) };
    let Some(mut members) = members else { return Ok(ask(session, question, family, false)) };
    if !members.is_subset(&family.everyone()) {
        question.choices.retain(|choice| choice.is_subset(&family.everyone()));
        return Ok(ask(session, question, family, true));
    }
    if question.defines_us {
        members = family.with_me(&members);
    }
    session.source.message = question.reminder.answering.or(session.source.message);
    let alone = Members::from([family.me]);
    let sent = send(
        session,
        &question.reminder,
        &family,
        if members.is_empty() { &alone } else { &members },
    )
    .await?;
    if let (Some(kin), [] | [_]) = (question.defines, &Vec::from_iter(&members - &alone)[..])
        && members != alone
    {
        let related = relate(session, kin, (&members - &alone).first().copied()).await?;
        return Ok(if sent.change().is_some() {
            sent.then([related])
        } else {
            related.then([sent])
        });
    }
    let mut us = family.others;
    us.retain(|other| question.defines_us && members.contains(&other.id));
    let names = Clean::new(describe::names(&us));
    let entry =
        US_KEY.parse().and_then(|key| Entry::new(Scope::Global, key, Category::Other, &names));
    let (Ok(entry), false) = (entry, us.is_empty()) else { return Ok(sent) };
    preferences::store(session, &entry).await?;
    let defined = Outcome::from(Change::Preference(PreferenceChange::UsDefined(names)));
    let notion = preferences::notion_question(session).await?.map(Outcome::from);
    Ok(match sent {
        Outcome::Done(_) => sent.then([defined]).then(notion),
        question => defined.then([question]).then(notion),
    })
}

pub(crate) async fn relate(
    session: &mut Session,
    kin: Kin,
    member: Option<SpaceId>,
) -> Result<Outcome> {
    let person = session.others().await?.into_iter().find(|other| Some(other.id) == member);
    let Some(key) = relatives::key_of(kin).filter(|_| person.is_some() == member.is_some()) else {
        return Ok(Refusal::NotFound.into());
    };
    if session.audience.is_group() {
        return Ok(Refusal::RelationsAreOwn.into());
    }
    let name = person.as_ref().map(|person| Clean::new(describe::name(person)));
    let value = name.clone().unwrap_or_else(|| Clean::new(relatives::NOBODY));
    match key.parse().and_then(|key| Entry::new(Scope::Global, key, Category::Other, &value)) {
        Ok(entry) => drop(preferences::store(session, &entry).await?),
        Err(invalid) => return Ok(Refusal::InvalidPreference(invalid).into()),
    }
    // With a couple, things get a "Just us" button, which two people alone have no use for.
    // One that exists ends only when "just us" is next meant for another.
    if kin == Kin::Partner
        && session.audience.couple().is_none()
        && session.others().await?.len() > 1
    {
        couples::form(session).await?;
    }
    Ok(Change::Preference(PreferenceChange::Related { kin, name }).into())
}

async fn send(
    session: &mut Session,
    reminder: &Unaddressed,
    family: &Family,
    members: &Members,
) -> Result<Outcome> {
    let (origin, zone) = (reminder.origin.clone(), session.prefs.zone);
    if *members == Members::from([family.me]) {
        let reading = read(session, reminder, zone, true);
        return scheduling::add_reminder(session, reading, origin).await;
    }
    let to = addressee(session, family, members).await?;
    let reading = read(session, reminder, to.zone, false);
    scheduling::schedule(session, &Goal::Errand(to, origin), reading).await
}

/// One member is reminded on their own clock, and several on the asker's.
pub(crate) async fn addressee(
    session: &mut Session,
    family: &Family,
    members: &Members,
) -> Result<Addressee> {
    let zone = session.prefs.zone;
    Ok(match family.others.iter().find(|other| *members == Members::from([other.id])) {
        Some(only) => {
            // Someone who has chosen no zone most likely shares the asker's.
            let zone = session.chat_of(only).await?.chosen_zone().unwrap_or(zone);
            Addressee { person: Some(only.id), members: Members::new(), zone }
        }
        None => {
            let some = Some(members.clone()).filter(|members| *members != family.everyone());
            Addressee { person: None, members: some.unwrap_or_default(), zone }
        }
    })
}

/// What was asked for, as of when it was said. If that time has gone by since, it asks for another.
fn read(session: &Session, reminder: &Unaddressed, zone: Zone, is_own: bool) -> Reading {
    match reminder.wording.read(Moment { now: reminder.said_at, zone }, is_own) {
        Reading::Request(Request { subject, schedules, nag, .. })
            if schedules.iter().all(|one| one.next_after(session.source.sent_at).is_none()) =>
        {
            let (doubt, options, draft) = (Doubt::Past, Vec::new(), when::Draft::default());
            let question = when::Question { subject: String::new(), doubt, options, nag, draft };
            Reading::Ask(question.about(subject, nag))
        }
        reading => reading,
    }
}
