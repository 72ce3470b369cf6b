//! What the chat model costs: the record of tokens, `/usage`, and the daily cap.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use db::{Result, Tx};
use llm::Spent;

use actions::Session;

use crate::reply::Reply;

const KEEP_FOR: TimeDelta = TimeDelta::days(400);
const DAYS_SHOWN: i64 = 7;

pub(crate) async fn record(tx: &mut Tx, spent: &Spent) -> Result<()> {
    // A server's count is outside input, and must not overflow the sum.
    let bounded = |tokens: u64| i64::from(u32::try_from(tokens).unwrap_or(u32::MAX));
    sqlx::query(
        "INSERT INTO model_usage AS used (space_id, day, purpose, prompt_tokens, completion_tokens) SELECT id, $2, $3, $4, $5 FROM spaces WHERE id = $1
         ON CONFLICT (space_id, day, purpose) DO UPDATE SET
             prompt_tokens = used.prompt_tokens + $4, completion_tokens = used.completion_tokens + $5",
    )
    .bind(spent.account)
    .bind(tx.now().date_naive())
    .bind(spent.purpose.name())
    .bind(bounded(spent.usage.prompt_tokens))
    .bind(bounded(spent.usage.completion_tokens))
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// What to say in place of the model's answer, if the speaker has reached today's cap.
pub(crate) async fn refusal(session: &mut Session) -> Result<Option<Reply>> {
    let Some(cap) = session.settings().daily_tokens else { return Ok(None) };
    let today = session.now().date_naive();
    let used: i64 = sqlx::query_scalar(
        "SELECT coalesce(sum(prompt_tokens + completion_tokens), 0)::bigint FROM model_usage WHERE space_id = $1 AND day = $2",
    )
    .bind(session.audience().account())
    .bind(today)
    .fetch_one(&mut **session.tx())
    .await?;
    let renewal = today.and_time(NaiveTime::MIN).and_utc() + TimeDelta::days(1);
    let text = session.texts().tokens_used_up(session.calendar().short(renewal));
    Ok((used >= cap).then(|| Reply::new(text)))
}

/// An owner pays for everyone, and so sees the sum of all; anyone else sees their own.
pub(crate) async fn show(session: &mut Session) -> Result<Reply> {
    let (t, is_owner) = (session.texts(), session.audience().is_owner());
    let rows: Vec<(NaiveDate, String, i64, i64)> = sqlx::query_as(
        "SELECT day, purpose, sum(prompt_tokens)::bigint, sum(completion_tokens)::bigint FROM model_usage
         WHERE day > $1 AND ($2 OR space_id = $3) GROUP BY day, purpose ORDER BY day DESC, purpose",
    )
    .bind(session.now().date_naive() - TimeDelta::days(DAYS_SHOWN))
    .bind(is_owner)
    .bind(session.audience().account())
    .fetch_all(&mut **session.tx())
    .await?;
    if rows.is_empty() {
        return Ok(Reply::new(t.no_usage()));
    }
    let mut lines = vec![if is_owner { t.everyones_usage() } else { t.your_usage() }];
    for day in rows.chunk_by(|one, next| one.0 == next.0) {
        lines.push(format!("\n{}", session.calendar().long_date(day[0].0)));
        lines.extend(
            day.iter().map(|(_, purpose, sent, received)| {
                t.usage_line(t.purpose(purpose), sent, received)
            }),
        );
    }
    lines.extend(session.settings().daily_tokens.map(|cap| t.usage_cap(cap)));
    Ok(Reply::lines(lines))
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM model_usage WHERE day < $1")
        .bind((tx.now() - KEEP_FOR).date_naive())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
