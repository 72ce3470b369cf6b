//! Reads what is to be shown.

use agenda::{
    calendar,
    items::{Filter, Kind},
    occurrences::Of,
};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use db::Result;
use intent::FactFilter;
use memory::{
    action_log, day_notes, messages, notes,
    recall::Options,
    recollection::{Memory, recollect},
};
use sanitize::Clean;

use crate::{
    Matches, Outcome, Page, Paged, Refusal, Session, Shown, Subject, Thing, View, Window, answers,
    cards, chores, clashes, deeds, described, errands, facts, family, household, lists,
    occurrences, plans, subscriptions,
};

const OCCURRENCES_SHOWN: u32 = 3;
const THINGS_SHOWN: usize = 15;
const DAY_NOTES_SHOWN: u32 = 3;
const ACTIONS_SHOWN: u32 = 40;

pub(crate) async fn show(session: &mut Session, view: View) -> Result<Outcome> {
    let (tx, audience, zone) = (&mut session.tx, &session.chat.audience, session.chat.prefs.zone);
    let shown = match view {
        View::Thing(which) => return cards::show(session, which).await,
        View::Deliveries(which) => return deliveries(session, which).await,
        View::Record { who, deed } => return deeds::records(session, who.as_deref(), &deed).await,
        View::FreeTime { first, days, together } => {
            return clashes::free_time(session, first, days, together).await;
        }
        View::Family => return family::show(session).await,
        View::JoinRequest => return family::waiting_request(session).await,
        View::Reminders(window) => {
            let total = agenda::reminders::upcoming(tx, audience, 0, 1)
                .await?
                .pop()
                .map_or(0, |one| one.total);
            let page = Page::of(window, total);
            let rows = agenda::reminders::upcoming(tx, audience, page.skip, window.size).await?;
            Shown::Reminders {
                own: Paged { rows, page },
                for_others: errands::set_for_others(session).await?,
            }
        }
        View::CatchUp(list, page) => {
            Shown::CatchUp(occurrences::catch_up(session, list, page).await?)
        }
        View::Items { kind, words, with_finished, window } => {
            let kinds = [kind];
            let filter =
                Filter { words: words.as_ref(), with_finished, ..Filter::open(&kinds, zone) };
            let page = Page::of(window, agenda::items::count(tx, audience, filter).await?);
            let rows = agenda::items::list(tx, audience, filter, page.skip, window.size).await?;
            Shown::Items(kind, Paged { rows, page })
        }
        View::ItemsWith(words) => {
            let filter = Filter {
                words: Some(&words),
                with_finished: true,
                ..Filter::open(&Kind::ALL, zone)
            };
            Shown::FoundItems(plans::section(session, filter, plans::MAX_PLANNED).await?)
        }
        View::Plans(period) => Shown::Plans(plans::read(session, period).await?),
        View::Events(window) => Shown::Events(Paged::cut(
            calendar::upcoming(tx, audience, session.chat.now(), zone).await?,
            window,
        )),
        View::Picture(days) => {
            let days = plans::plausible(days, session.chat.today());
            // The grid shows the rest of its first and last weeks too.
            let span = days.span(zone);
            let span = span.start - TimeDelta::days(7)..span.end + TimeDelta::days(7);
            let entries = calendar::between(tx, audience, &span, zone).await?;
            Shown::Picture { days, entries, members: session.members().await? }
        }
        View::Calendars => return subscriptions::show(session).await,
        View::Lists => return lists::show_all(session).await,
        View::List(id, page) => return lists::show(session, id, page).await,
        View::Described(wanted) => {
            let mut found = described::things(session, &wanted).await?;
            found.truncate(if wanted.count == intent::Count::Next { 1 } else { usize::MAX });
            if let [only] = found[..] {
                return cards::show(session, only).await;
            }
            // "What do I type into the alarm?" is about no reminder.
            if found.is_empty() && !session.source.words.is_empty() {
                let answer = answers::from_memory(session, &Clean::default()).await?;
                if answer.is_certain {
                    return Ok(Shown::Matches(Matches::of(answer)).into());
                }
            }
            Shown::Things(described::cards(session, &found, THINGS_SHOWN).await?, found.len())
        }
        View::Matches(words) => return answers::matches(session, &words).await,
        View::FactHistory(id) => return answers::history(session, id).await,
        View::Card(who) => return household::card(session, who).await,
        View::Doses { who, what } => {
            let doses = household::doses(session, who.as_deref(), what.as_deref()).await?;
            // A course's doses are marked on its reminder.
            if let (Outcome::Shown(shown), Some(what)) = (&doses, &what)
                && matches!(&**shown, Shown::Doses(all) if all.is_empty())
            {
                if let marked @ Outcome::Shown(_) =
                    deeds::named_records(session, who.as_deref(), what).await?
                {
                    return Ok(marked);
                }
                // It may have been told as a fact.
                let words = Clean::new([who.as_deref().unwrap_or_default(), what].join(" "));
                let answer = answers::from_memory(session, &words).await?;
                if matches!(answer.memories.first(), Some(Memory::Fact(_))) {
                    return Ok(Shown::Matches(Matches::of(answer)).into());
                }
            }
            return Ok(doses);
        }
        View::Turns(name) => return chores::turns(session, name.as_deref()).await,
        View::Facts(filter, page) => facts_page(session, filter, Window::page(page)).await?,
        View::Fact(id) => match facts::get(session, id).await? {
            Some(fact) => Shown::Fact(fact, None),
            None => return Ok(facts::gone(session)),
        },
        View::Notes => Shown::Notes(
            notes::list(tx, audience).await?,
            day_notes::latest(tx, audience, DAY_NOTES_SHOWN).await?,
        ),
        View::Search { .. } if !session.chat.prefs.chat_memory => {
            return Ok(Refusal::MemoryIsOff.into());
        }
        View::Search { words, before, limit } => {
            let (query, (tx, chat)) = (session.query_for(&words), session.parts());
            let found =
                recollect(tx, &chat.audience, &chat.prefs, &query, Options { before, limit })
                    .await?;
            Shown::Search(found, messages::oldest(tx, &chat.audience).await?)
        }
        View::ActionLog(day) => {
            let midnight = |day: NaiveDate| zone.instant(day.and_time(NaiveTime::MIN));
            let period = midnight(day)..midnight(day.succ_opt().unwrap_or(day));
            Shown::ActionLog(day, action_log::during(tx, audience, period, ACTIONS_SHOWN).await?)
        }
        View::Preferences(window) => {
            Shown::Preferences(Paged::cut(memory::preferences::list(tx, audience).await?, window))
        }
        View::Preference(id) => match memory::preferences::get(tx, audience, id).await? {
            Some(preference) => Shown::Preference(preference),
            None => return Ok(Refusal::NotFound.into()),
        },
    };
    Ok(shown.into())
}

pub(crate) async fn deliveries(session: &mut Session, thing: Option<Thing>) -> Result<Outcome> {
    let (tx, audience) = (&mut session.tx, &session.chat.audience);
    let of = match thing {
        Some(Thing::Reminder(id)) => Some(Of::Reminder(id)),
        Some(Thing::Item(id)) => Some(Of::Item(id)),
        Some(Thing::Occurrence(id)) => {
            agenda::occurrences::get(tx, audience, id).await?.map(|one| one.of())
        }
        _ => match agenda::occurrences::latest(tx, audience, None, 1)
            .await?
            .pop()
            .map(|last| last.of())
        {
            of @ Some(Of::Item(_)) => of,
            _ => agenda::reminders::last_touched(tx, audience).await?.map(Of::Reminder),
        },
    };
    let Some(of) = of else { return Ok(Refusal::NoSuchReminder.into()) };
    let mut latest = agenda::occurrences::latest(tx, audience, Some(of), OCCURRENCES_SHOWN).await?;
    latest.reverse();
    let subject = Subject::of(session, of).await?;
    Ok(subject.map_or(Refusal::NoSuchReminder.into(), |subject| {
        Shown::Deliveries(subject, latest).into()
    }))
}

async fn facts_page(session: &mut Session, wanted: FactFilter, window: Window) -> Result<Shown> {
    let (tx, audience) = (&mut session.tx, &session.chat.audience);
    let filter = wanted.filter(session.chat.prefs.zone);
    memory::facts::active(tx, audience, &session.services.settings.facts).await?;
    let page = Page::of(window, memory::facts::list(tx, audience, filter, 0, 1).await?.1);
    let (rows, _) = memory::facts::list(tx, audience, filter, page.skip, window.size).await?;
    Ok(Shown::Facts(wanted, Paged { rows, page }))
}
