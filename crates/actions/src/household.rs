//! Children and pets: what is known of one, and the medicine that they were given.

use agenda::calendar;
use chrono::{DateTime, Utc};
use db::Result;
use memory::facts::{
    self as stored, Claim, Fact,
    household::{Dependant, Kin, Medicine, is_dose_of, is_person},
    sharing::{is_delicate, is_secret},
};
use people::Whose;
use sanitize::Clean;
use words::Words;

use crate::{Card, Outcome, Session, Shown, facts, lexicon::AND, sharing};

const DOSES_SHOWN: usize = 5;
/// Parts a dose's own words from its time.
const BEFORE_TIME: &str = " — ";

/// Without the time, whose month may be a child's name.
fn own_words(dose: &Fact) -> &str {
    dose.words.rsplit_once(BEFORE_TIME).map_or(&dose.words, |(words, _)| words)
}

pub(crate) async fn dependants(session: &mut Session) -> Result<Vec<Dependant>> {
    let all = stored::dependants(&mut session.tx, &session.chat.audience).await?;
    Ok(all.into_iter().map(|(one, _)| one).collect())
}

pub(crate) async fn card(session: &mut Session, who: Dependant) -> Result<Outcome> {
    let (all, (tx, chat)) = (dependants(session).await?, session.parts());
    let mut facts = stored::current(tx, &chat.audience).await?;
    let mut doses = stored::doses(tx, &chat.audience).await?;
    let mut events = calendar::upcoming(tx, &chat.audience, chat.now(), chat.prefs.zone).await?;
    facts.retain(|fact| who.is_named_in(&fact.words, &all));
    doses.retain(|dose| who.is_named_in(own_words(dose), &all));
    doses.truncate(1);
    events.retain(|entry| entry.event.texts().any(|text| who.is_named_in(text, &all)));
    Ok(Shown::Card(Card { who, facts, events, last_dose: doses.pop() }).into())
}

/// Whether the dose was for a dependant, or someone else, whom `who` names.
fn is_for(who: &str, dose: &Fact, all: &[Dependant]) -> bool {
    match all.iter().find(|one| one.is_named_in(who, all)) {
        Some(dependant) => dependant.is_named_in(own_words(dose), all),
        None => memory::mentions_name(own_words(dose), who),
    }
}

/// Medicine is no everyday matter, so a record is personal. Once one has been shared, later doses of
/// that medicine for that dependant go where it is: a parent who misses one may give it twice.
pub(crate) async fn record_dose(
    session: &mut Session,
    words: &Clean,
    at: DateTime<Utc>,
) -> Result<Outcome> {
    let all = dependants(session).await?;
    let earlier = stored::doses(&mut session.tx, &session.chat.audience).await?;
    let said = Words::of(words);
    let is_dependant = |word: &str| all.iter().any(|one| one.is_named_in(word, &all));
    // "Mum" is another person to each speaker.
    let child = said
        .each()
        .find(|word| is_dependant(word) || (is_person(word) && Kin::of_word(word).is_none()));
    let last = earlier.iter().find(|dose| {
        child.is_some_and(|child| is_for(child, dose, &all))
            && is_dose_of(own_words(dose), words, &all)
    });
    // One more medicine in the same breath is a new matter.
    let last = last.filter(|last| {
        let is_known = |word: &str| {
            Medicine::of_word(word) != Some(Medicine::Name)
                || is_dose_of(own_words(last), word, &all)
        };
        said.each().all(is_known)
            && !said.contain(AND)
            && (!is_delicate(words) || is_delicate(own_words(last)))
    });
    // A name that was never introduced may be a namesake's, so the person is asked.
    let is_known = child.is_some_and(is_dependant);
    let whose = match (sharing::for_couple(session, words).await?, last) {
        (Some(whose), _) => whose,
        _ if session.audience.is_group() => Whose::Family,
        (None, Some(last))
            if is_known && sharing::is_own(session, words) && !is_secret(&session.source.words) =>
        {
            last.whose(&session.audience)
        }
        (None, _) => Whose::Own,
    };
    let dated = Clean::new(format!("{words}{BEFORE_TIME}{}", session.calendar().dated(at)));
    if let Some(refusal) = facts::refusal(&dated) {
        return Ok(refusal.into());
    }
    let claim = Claim::dose(dated, &session.audience, at, session.source.logged).kept_in(whose);
    let namesakes = last
        .filter(|last| !is_known && whose == Whose::Own && last.whose(&session.audience) != whose);
    facts::save(session, &claim, namesakes.cloned()).await
}

pub(crate) async fn doses(
    session: &mut Session,
    who: Option<&str>,
    what: Option<&str>,
) -> Result<Outcome> {
    let all = dependants(session).await?;
    let mut doses = stored::doses(&mut session.tx, &session.chat.audience).await?;
    doses.retain(|dose| {
        who.is_none_or(|who| is_for(who, dose, &all))
            && what.is_none_or(|what| is_dose_of(own_words(dose), what, &all))
    });
    doses.truncate(DOSES_SHOWN);
    Ok(Shown::Doses(doses).into())
}
