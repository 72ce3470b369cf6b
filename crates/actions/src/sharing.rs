//! Decides whose a new thing is, for every entrance.
//!
//! Only the session's [`Source`](crate::Source) can be a ground, so neither a model nor a program can
//! give one. The shapes and vetoes are in [`memory::facts::sharing`], which the extractor reads too.

use agenda::{event_details::Details, shopping::history};
use db::Result;
use memory::facts::sharing::{self, Message, Verdict};
use people::{Person, Whose};
use sanitize::Clean;

use crate::Session;

fn message<'a>(session: &Session, text: &'a str, others: &'a [Person]) -> Message<'a> {
    Message { text, others, in_group: session.audience.is_group() }
}

/// Of several requests, only a thing's own can be its ground. Any of them can veto it.
fn ground(session: &Session) -> Clean {
    session.source.clause.as_ref().unwrap_or(&session.source.words).clone()
}

pub(crate) async fn fact(session: &mut Session, statement: &str) -> Result<Whose> {
    let others = session.others().await?;
    Ok(match sharing::is_delicate(&session.source.words) {
        true => Whose::Own,
        false => sharing::fact(statement, message(session, &ground(session), &others)).whose(),
    })
}

pub(crate) async fn event(session: &mut Session, title: &str, details: &Details) -> Result<Whose> {
    match sharing::is_delicate(&session.source.words) {
        true => Ok(Whose::Own),
        false => event_asked_in(session, title, details, &ground(session)).await,
    }
}

/// As [`event`] would have decided for these earlier `words` of the person's.
pub(crate) async fn event_asked_in(
    session: &mut Session,
    title: &str,
    details: &Details,
    words: &str,
) -> Result<Whose> {
    let others = session.others().await?;
    let after_command =
        words.strip_prefix('/').and_then(|rest| rest.split_once(char::is_whitespace));
    let text = after_command.map_or(words, |(_, arguments)| arguments);
    let details = Vec::from_iter(details.texts().map(Clean::as_str));
    Ok(sharing::event(title, &details, message(session, text, &others)).whose())
}

/// Whether these words may join a shared event: they are the person's own, and nothing vetoes them.
pub(crate) async fn may_add(session: &mut Session, texts: &[&Clean]) -> Result<bool> {
    let said = format!("{} {}", session.source.words, session.source.attached);
    // A button repeats what an earlier message said.
    let is_own =
        |text: &Clean| session.source.words.is_empty() || sharing::is_own_wording(text, &said);
    let is_fit = texts.iter().all(|text| is_own(text) && !sharing::is_delicate(text));
    Ok(is_fit || session.audience.is_group() || session.others().await?.is_empty())
}

/// A verdict for each of the `names`.
pub(crate) async fn purchases(session: &mut Session, names: &[Clean]) -> Result<Vec<Verdict>> {
    purchases_asked_in(session, names, &ground(session)).await
}

/// The same, where `words` hold what the person said and also what they forwarded.
pub(crate) async fn purchases_asked_in(
    session: &mut Session,
    names: &[Clean],
    words: &str,
) -> Result<Vec<Verdict>> {
    if sharing::is_secret(&session.source.words) {
        return Ok(vec![Verdict::Vetoed; names.len()]);
    }
    let others = session.others().await?;
    let listed = history::names(&mut session.tx, &session.chat.audience).await?;
    let [names, listed] = [names, &listed].map(|all| Vec::from_iter(all.iter().map(Clean::as_str)));
    let mut verdicts = sharing::purchases(&names, message(session, words, &others), &listed);
    // The list of someone who is alone reaches nobody, and they are shown it before anyone joins.
    for verdict in verdicts.iter_mut().filter(|one| others.is_empty() && **one == Verdict::NoGround)
    {
        *verdict = Verdict::Shared;
    }
    Ok(verdicts)
}

/// Whether any of these is everyday goods, and so could be on the family's list.
pub(crate) fn has_everyday_goods(names: &[Clean]) -> bool {
    names.iter().any(|name| {
        let message = Message { text: name, others: &[], in_group: false };
        sharing::purchases(&[name], message, &[]) == [Verdict::Shared]
    })
}
