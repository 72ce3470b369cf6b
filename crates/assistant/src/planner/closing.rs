//! The one message that ends a planner's turn: what was done, the model's words, what was not done,
//! and at most one question.

use actions::{
    Change, ErrandChange, EventChange, ItemChange, Outcome, ReminderChange, Session, tools,
};
use db::Result;
use messenger::{Formatted, outbox};
use sanitize::Clean;

use super::Progress;
use crate::{
    press::Press,
    questions, render,
    reply::{Reply, Topic, Trace},
};

/// With more than this, the model's words are more than "OK", and no press may rewrite them.
const MAX_WORDS_IN_ACKNOWLEDGEMENT: usize = 4;

/// `remark` is the assistant's own last word, as on a model that failed.
pub(super) async fn reply(
    session: &mut Session,
    progress: Progress,
    remark: Option<String>,
) -> Result<Reply> {
    let (t, turn) = (session.texts(), progress.turn());
    let Progress { input, confirmations, asking, words, work, settles, .. } = progress;
    let said = Vec::from_iter(words.iter().map(Clean::as_str)).join("\n\n");
    let tools::Checked { text, has_false_claim } =
        tools::check_claims(session, &work, &said).await?;
    let undo = work.undo();
    let tools::Rest { undone, question } = work.finish(session, &turn, text.ends_with('?')).await?;

    let (has_done, has_question) = (!confirmations.is_empty(), question.is_some());
    let correction = match (has_false_claim && undone.is_empty() && !has_question, has_done) {
        (false, _) => None,
        (true, true) => Some(t.only_this_was_done()),
        (true, false) => Some(t.nothing_was_changed()),
    };
    let is_alone = confirmations.len() == 1 && !has_question;
    let mut reply = input.preface(t);
    for (place, mut confirmation) in confirmations.into_iter().enumerate() {
        if !is_alone && !asking.contains(&place) {
            confirmation.message.buttons.clear();
        }
        reply = reply.then(confirmation);
    }
    let undo = undo.map(Press::Undo).filter(|undo| {
        !is_alone && reply.message.buttons.iter().flatten().all(|button| button.data != undo.data())
    });
    let is_answer = text.split_whitespace().count() > MAX_WORDS_IN_ACKNOWLEDGEMENT
        || text.contains(|c: char| c.is_numeric() || c == '/');
    let is_kept = is_answer || !undone.is_empty() || (has_done && has_question);
    // "OK" would be untrue above what was not done.
    let is_said = !text.is_empty()
        && (is_answer || text.ends_with('?') || (undone.is_empty() && !has_question));
    if is_said {
        reply = reply.then(
            Reply::formatted(Formatted::from_markdown(&Clean::new(&text)))
                .leaving(Trace::Searchable),
        );
    }
    reply = reply.then(Reply::lines(undone.into_iter().chain(correction).chain(remark)));
    if let Some(question) = question {
        let mut question = render::outcome(session, question).await?;
        // A reply to the message answers its question.
        reply.message.about.splice(..0, std::mem::take(&mut question.message.about));
        reply = reply.then(question);
    }
    reply = reply.row(undo.map(|undo| (if has_question { t.undo() } else { t.undo_all() }, undo)));
    if reply.message.text.text().is_empty() {
        reply = Reply::new(t.nothing_to_change());
    }
    reply.message.settles = settles;
    // With no words of the model's, "no, at 6" is about what was confirmed.
    let reply = if is_said { reply.about(Topic::Talk) } else { reply.or_about(Topic::Talk) };
    Ok(if is_kept && reply.has_buttons() { reply.about(Topic::Kept) } else { reply })
}

/// Closes the open questions about a time that these outcomes have settled, so that their buttons
/// can't add the thing again. Returns the message of the last, which is to lose its buttons.
pub(super) async fn settle_questions(
    session: &mut Session,
    outcomes: &[Outcome],
) -> Result<Option<i32>> {
    let title = |outcome: &Outcome| match outcome.change()? {
        Change::Reminder(reminder, ReminderChange::Added) => Some(reminder.subject.clone()),
        Change::Errand(errand, ErrandChange::Set) => {
            Some(errand.copies.first()?.reminder.subject.clone())
        }
        Change::Event(event, EventChange::Added(_)) => Some(event.title.clone()),
        Change::Item(item, ItemChange::Added) => Some(item.fields.title.clone()),
        _ => None,
    };
    let (titles, mut message) = (Vec::from_iter(outcomes.iter().filter_map(title)), None);
    if titles.is_empty() {
        return Ok(None);
    }
    for question in questions::open(session).await? {
        let Some(subject) = question.pending.lacks_a_time() else { continue };
        if subject.is_empty() || titles.iter().any(|title| tools::may_be_the_same(subject, title)) {
            questions::close(session, question.id).await?;
            let (topic, (tx, chat)) = (Topic::Question(question.id).tag(), session.parts());
            message = outbox::last_shown(tx, chat.audience(), &topic).await?.or(message);
        }
    }
    Ok(message)
}
