//! An edited message changes what it made, or is told that nothing changed.

use actions::{Action, Made, MadeThing, Outcome, Refusal, Revision, Session, perform};
use agenda::mentions::Entry;
use chrono::TimeDelta;
use db::Result;
use intent::{Intent, Scene};
use memory::{messages, preferences};
use messenger::{Incoming, outbox};
use sanitize::Clean;

use super::{respond_in, scene::Context, typed_due, with_typed_due};
use crate::{
    input::{Input, labelled},
    press::{OnFact, Press},
    questions, render,
    reply::{Reply, Topic, Trace},
    voice,
};

/// Later than this, an edit tidies the history and asks for nothing new.
const STILL_TYPING: TimeDelta = TimeDelta::minutes(15);
const MAX_LISTED: usize = 8;

/// What is known of a message when its edit comes.
struct Past {
    /// Its words, if the log has them.
    text: Option<Clean>,
    /// What its answers were about, latest first.
    topics: Vec<Topic>,
    /// What it only moved, finished or deleted is not among these.
    made: Vec<Made>,
    /// Something was made, changed or asked on its word.
    has_acted: bool,
    /// Telegram also reports edits that change no word, such as a reaction.
    is_changed: bool,
}

impl Past {
    /// Also puts the new words in the log.
    async fn replace(session: &mut Session, id: i32, message: &Incoming) -> Result<Self> {
        let (tx, chat) = session.parts();
        let logged =
            messages::sent_as(tx, chat.audience(), id).await?.filter(|_| chat.prefs().chat_memory);
        let answers = outbox::topics_answering(tx, chat.audience(), id).await?;
        let topics: Vec<_> = answers.iter().flat_map(|tags| Topic::all_of(tags)).collect();
        let new = labelled(&message.text, message.media.as_ref());
        messages::amend(tx, chat.audience(), chat.prefs(), id, &new).await?;
        let is_changed = match &logged {
            Some(logged) => logged.text != new,
            None => {
                topics.iter().find(|topic| matches!(topic, Topic::Wording(_)))
                    != Some(&Topic::wording(&message.text))
            }
        };
        let (mut entries, mut facts) = (Vec::new(), Vec::new());
        for pair in topics.windows(2) {
            match *pair {
                [Topic::Fact(id), Topic::Made] if !facts.contains(&id) => facts.push(id),
                [topic, Topic::Made] => {
                    entries.extend(topic.entry().filter(|entry| !entries.contains(entry)))
                }
                _ => {}
            }
        }
        session.source_mut().logged = logged.as_ref().map(|logged| logged.id);
        let (made, has_taught) = actions::find_made(session, &entries, &facts).await?;
        let label = new.strip_suffix(message.text.as_str()).unwrap_or_default();
        let text = logged
            .map(|logged| Clean::new(logged.text.strip_prefix(label).unwrap_or(&logged.text)));
        let has_acted = has_taught || topics.iter().any(|topic| topic.is_an_effect());
        Ok(Self { text, topics, made, has_acted, is_changed })
    }
}

/// The answer to an edit. `None` if it changes no word, or the message had done nothing.
pub(crate) async fn follow(session: &mut Session, message: Incoming) -> Result<Option<Reply>> {
    // A recording's caption was never the request.
    let (Some(id), false) = (message.id, voice::is_speech(&message)) else { return Ok(None) };
    let Some(input) = Input::new(vec![message.clone()]) else { return Ok(None) };
    input.become_source(session);
    let context = Context::about(session, &input.text, None).await?;
    let scene = Scene { follows_addition: true, ..context.scene(session, &input) };
    let (new, is_own) = (read(&input.text, &scene), message.forwarded_from.is_none());
    // An edit that changes nothing must not bring an old value back.
    let (text, (tx, chat)) = (labelled(&message.text, message.media.as_ref()), session.parts());
    let sets_anew = matches!(
        new,
        Some(Intent::SetPreference { .. } | Intent::RemovePreference { .. } | Intent::SetZone(_))
    ) && !preferences::was_asked(tx, chat.audience(), id, &text).await?;
    let past = Past::replace(session, id, &message).await?;

    let mut reply = None;
    if sets_anew {
        reply = respond_in(session, &input, &context).await?;
    } else if past.is_changed && is_own {
        let old = past.text.as_ref().and_then(|old| read(old, &scene));
        reply = revise(session, &input, &past, old, new).await?;
    }
    if reply.is_none() && past.is_changed && past.has_acted {
        reply =
            Some(left_as_they_were(session, &past.made).then_maybe(render::closed_notice(session)));
    }
    let preface = input.preface(session.texts());
    Ok(match reply {
        Some(reply) => Some(preface.then(reply).answering_words(session, &input.text)),
        None => input.masked.then_some(preface),
    })
}

/// In a group, an edit that is not addressed to the bot. No headcount was made, so the answer names nothing.
pub(crate) async fn overhear(session: &mut Session, message: Incoming) -> Result<Option<Reply>> {
    let Some(id) = message.id else { return Ok(None) };
    let past = Past::replace(session, id, &message).await?;
    session.source_mut().message = message.id;
    let notice =
        Reply::new(session.texts().edit_not_followed()).answering_words(session, &message.text);
    Ok((past.is_changed && past.has_acted).then_some(notice))
}

/// The one request that the words surely make.
fn read(text: &str, scene: &Scene) -> Option<Intent> {
    let parse = intent::read(text, scene)
        .pop()
        .filter(|parse| !parse.is_tentative && parse.unread.is_empty())?;
    <[_; 1]>::try_from(parse.requests).ok().map(|[request]| request.intent)
}

/// `None` if nothing could be changed.
async fn revise(
    session: &mut Session,
    input: &Input,
    past: &Past,
    old: Option<Intent>,
    new: Option<Intent>,
) -> Result<Option<Reply>> {
    let is_recent = session.now() - input.sent_at <= STILL_TYPING;
    let is_reminder = matches!(new, Some(Intent::AddReminder(_) | Intent::AddErrand(_)));
    let (effect, mut made) =
        (past.topics.iter().copied().find(|topic| topic.is_an_effect()), past.made.clone());
    match effect {
        // "No, remind me at 6" is said again, of the same reminder.
        Some(Topic::Reminder(_)) if is_reminder && when::is_correction(&input.text) => {
            let context = Context::about(session, &input.text, effect).await?;
            return if is_recent { respond_in(session, input, &context).await } else { Ok(None) };
        }
        _ if !made.is_empty() => {}
        // A request that said everything again made nothing, and is the thing's wording all the same.
        Some(topic @ (Topic::Reminder(_) | Topic::Item(_)))
            if is_reminder || matches!(new, Some(Intent::AddItem(..))) =>
        {
            made = actions::find_made(session, topic.entry().as_slice(), &[]).await?.0;
        }
        // One that still waits for its answer is asked for afresh, so that no answer stores the old words.
        Some(Topic::Question(id))
            if is_recent && is_reminder
                || matches!(new, Some(Intent::AddEvent(_) | Intent::AddErrand(_))) =>
        {
            if questions::get(session, id).await?.flatten().is_none() {
                return Ok(None);
            }
            questions::close(session, id).await?;
            return afresh(session, input).await;
        }
        // A mended typo can turn a message that was not understood into a request.
        None if is_recent && is_reminder => return afresh(session, input).await,
        _ => return Ok(None),
    }
    let typed = new.as_ref().and_then(typed_due);
    let due_as_typed = past
        .topics
        .iter()
        .find_map(|topic| if let Topic::DueAsTyped(due) = topic { Some(*due) } else { None });
    let (old_words, origin, is_masked) = (past.text.clone(), input.origin(), input.masked);
    let revision = Revision { old_words, old, new, made, due_as_typed, origin, is_masked };
    Ok(match perform(session, Action::Revise(Box::new(revision))).await? {
        Outcome::Refused(Refusal::Unchanged) => None,
        outcome => Some(with_typed_due(render::outcome(session, outcome).await?, typed)),
    })
}

async fn afresh(session: &mut Session, input: &Input) -> Result<Option<Reply>> {
    let context = Context::about(session, &input.text, None).await?;
    respond_in(session, input, &context).await
}

/// Says that the edit changed nothing, with a way to each thing that stands.
fn left_as_they_were(session: &Session, all: &[Made]) -> Reply {
    let (t, shown) = (session.texts(), || all.iter().take(MAX_LISTED));
    let lines = shown().map(|made| format!("• {}", made.name()));
    let button = |Made { thing, words }: &Made| {
        let (sign, press) = match thing {
            MadeThing::Reminder(id) => ("✎", Press::open(Entry::Reminder(*id))?),
            MadeThing::Item(id) => ("✎", Press::open(Entry::Item(*id))?),
            MadeThing::Event(id) => ("✎", Press::open(Entry::Event(*id))?),
            MadeThing::Fact(fact) => ("✎", Press::Fact(fact.id, OnFact::Show)),
            MadeThing::Errand(id) => ("🗑", Press::CallOffErrand(*id)),
            MadeThing::Good(_) => return None,
        };
        Some((format!("{sign} {words}"), press))
    };
    Reply::lines(
        [t.edit_not_followed()].into_iter().chain(lines).chain(t.beyond(all.len(), MAX_LISTED)),
    )
    .rows(shown().map(button))
    .about(Topic::Talk)
    .leaving(Trace::Heading)
}
