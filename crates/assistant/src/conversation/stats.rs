//! `/stats`. It only reads, and so needs no lock.

use actions::Session;
use chrono::TimeDelta;
use db::Result;
use memory::{
    action_log::{self, Object},
    continuity::{self, Share},
    facts,
};

use crate::reply::Reply;

const COVERAGE_PERIOD: TimeDelta = TimeDelta::days(30);

pub(super) async fn show(session: &mut Session) -> Result<Reply> {
    let chat = session.chat();
    let settings = session.settings().clone();
    let (t, calendar) = (session.texts(), session.calendar());
    let (offered, faded) =
        facts::offered_and_faded(session.tx(), chat.audience(), &settings.facts).await?;
    let (offered, faded) = (offered.len(), faded.len());
    let stats = facts::stats(session.tx(), chat.audience()).await?;
    let [active, archived] =
        [stats.active, stats.archived].map(|count| usize::try_from(count).unwrap_or_default());
    let mut lines = vec![t.fact_counts(offered, archived + faded, stats.closed)];
    let waiting = active.saturating_sub(offered + faded);
    lines.extend((waiting > 0).then(|| t.pinned_beyond_limit(waiting)));
    if let (Some(mean), Some(oldest), Some(newest)) =
        (stats.mean_significance, stats.oldest, stats.newest)
    {
        let kinds: Vec<_> = stats
            .by_kind
            .iter()
            .map(|(kind, count)| format!("{} {count}", t.fact_kind(*kind)))
            .collect();
        lines.push(t.by_kind(kinds.join(", ")));
        lines.push(t.mean_significance(format!("{mean:.2}")));
        lines.push(t.oldest_and_newest(calendar.day_of(oldest), calendar.day_of(newest)));
    }
    let figures = [
        t.continuity(t.share(continuity::briefed_returns(session.tx(), chat.audience()).await?)),
        t.recovery(t.share(
            continuity::recovered_facts(session.tx(), chat.audience(), chat.prefs()).await?,
        )),
        t.coverage(t.share(coverage(session).await?)),
    ];
    Ok(Reply::lines(lines).then(Reply::lines(figures)))
}

/// Of the latest changes that the rows themselves show, those that the action log has.
async fn coverage(session: &mut Session) -> Result<Share> {
    let (tx, chat) = session.parts();
    let (since, audience) = (chat.now() - COVERAGE_PERIOD, chat.audience());
    let remembered = continuity::changes_since(tx, audience, since).await?;
    let of = |wanted| {
        remembered
            .iter()
            .filter(|(object, ..)| *object == wanted)
            .map(|(_, id, at)| (*id, *at))
            .collect()
    };
    let changes: [(Object, Vec<_>); 4] = [
        (Object::Reminder, agenda::reminders::changes_since(tx, audience, since).await?),
        (Object::Item, agenda::items::changes_since(tx, audience, since).await?),
        (Object::Preference, of(Object::Preference)),
        (Object::Fact, of(Object::Fact)),
    ];
    let mut share = Share::default();
    for (object, changes) in changes {
        share.part += action_log::count_logged(tx, object, &changes).await?;
        share.whole += i64::try_from(changes.len()).unwrap_or(i64::MAX);
    }
    Ok(share)
}
