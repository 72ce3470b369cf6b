//! From a message or a press to its reply: read, decide, perform, render. None of it needs a model.

mod answers;
pub(crate) mod buttons;
pub(crate) mod calendars;
mod commands;
mod decide;
pub(crate) mod edits;
mod forwards;
mod guests;
mod help;
pub(crate) mod long_reads;
mod offers;
mod onboarding;
pub(crate) mod own_data;
pub(crate) mod proposals;
mod scene;
mod stats;
mod status;
mod tokens;

use actions::{Action, Session, perform, perform_together};
use db::Result;
use intent::{Intent, Parse, Rule, Which};
use memory::facts::household::Kin;
use sanitize::Clean;

use self::{
    decide::{Decision, decide},
    scene::Context,
};
use crate::{
    input::Input,
    questions::{self, Pending},
    render,
    reply::{Reply, Topic},
    speak,
};

/// With more words than this, a message that has a calendar's link may ask for something else too.
const MAX_WORDS_AROUND_LINK: usize = 10;

/// `None` if the rules don't understand the message, which leaves it to the planner.
pub(crate) async fn respond(session: &mut Session, input: &Input) -> Result<Option<Reply>> {
    let context = Context::load(session, input).await?;
    if let Some(question) = ask_for_partner(session, input).await? {
        return Ok(Some(question));
    }
    let Some(offer) = calendars::offer(input) else {
        return respond_in(session, input, &context).await;
    };
    let offer = act(session, offer).await?;
    if input.text.split_whitespace().count() <= MAX_WORDS_AROUND_LINK
        && !when::has_request_verb(&input.text)
    {
        return Ok(Some(offer));
    }
    speak::say(session, offer).await?;
    respond_in(session, input, &context).await
}

/// "Just us" has to wait while it is not known who the other one is.
async fn ask_for_partner(session: &mut Session, input: &Input) -> Result<Option<Reply>> {
    if session.audience().is_group() || memory::facts::sharing::for_partners(&input.text).is_none()
    {
        return Ok(None);
    }
    let others = session.others().await?;
    if others.len() < 2 || actions::partner(session).await?.is_some() {
        return Ok(None);
    }
    let (t, labels) = (session.texts(), others.iter().map(actions::describe::name).collect());
    let pending =
        Pending::Partner(others.iter().map(|other| other.id).collect(), input.text.clone());
    questions::ask(session, pending, t.who_is_your(t.kin(Kin::Partner)), labels).await.map(Some)
}

/// Acts on words of the person's that waited for a button or a file, as of when they were said.
pub(crate) async fn resume(
    session: &mut Session,
    input: &Input,
    parse: Option<Parse>,
) -> Result<Option<Reply>> {
    let source = session.source_mut();
    (source.words, source.sent_at) = (input.text.clone(), input.sent_at);
    let context = Context::about(session, &input.text, None).await?;
    match parse {
        Some(parse) => Box::pin(follow(session, input, &context, parse)).await,
        None => Box::pin(respond_in(session, input, &context)).await,
    }
}

async fn respond_in(
    session: &mut Session,
    input: &Input,
    context: &Context,
) -> Result<Option<Reply>> {
    let mut parses = intent::read(&input.text, &context.scene(session, input));
    parses.retain(|parse| !context.leaves_to_reading(parse.rule));
    let scene = context.scene(session, input);
    // A weaker reading of the same words is no better.
    let plain = parses.iter().take_while(|parse| !intent::is_intricate(&input.text, parse, &scene));
    parses.truncate(plain.count());
    let mut reply = None;
    for parse in parses {
        let is_last_resort = parse.rule.is_last_resort();
        reply = follow(session, input, context, parse).await?;
        match reply {
            // What no rule reads may have been a try at the open question.
            Some(_) if is_last_resort => break,
            Some(_) => return Ok(reply),
            None => {}
        }
    }
    let has_words = !(input.text.is_empty() && input.forwarded_text().is_empty());
    if reply.is_none() && !has_words && !context.has_files() {
        return Ok(Some(Reply::new(session.texts().only_text())));
    }
    // "Epipen where" is read by no rule.
    if reply.is_none() && session.settings().model.is_none() && context.question.is_none() {
        reply = offers::answer_in_memory(session, &input.text).await?.map(|(answer, _)| answer);
    }
    let asks_anew = reply.as_ref().is_some_and(render::is_question);
    if let Some(question) = context.question.as_ref().filter(|_| !asks_anew)
        && intent::may_be_another_try(
            &input.text,
            question.pending.asked(),
            session.settings().model.is_some(),
        )
    {
        questions::keep_fresh(session, question.id).await?;
    }
    Ok(reply)
}

/// What the rules make of a message that they had left to a model, which then could not be asked.
pub(crate) async fn without_model(session: &mut Session, input: &Input) -> Result<Option<Reply>> {
    let context = Context::load(session, input).await?;
    let scene = context.scene(session, input);
    let mut parses = intent::read(&input.text, &scene).into_iter();
    match parses.find(|parse| intent::is_intricate(&input.text, parse, &scene)) {
        Some(parse) => follow(session, input, &context, parse).await,
        None => Ok(None),
    }
}

/// `None` if the parse is tentative and finds nothing to act on.
async fn follow(
    session: &mut Session,
    input: &Input,
    context: &Context,
    parse: Parse,
) -> Result<Option<Reply>> {
    let Parse { rule, requests, unread, is_tentative } = parse;
    let (mut actions, mut said, mut due_as_typed, mut is_by_number) =
        (Vec::new(), Vec::new(), None, false);
    // A mere report needs no answer if it fits nothing.
    let mut are_reports = Vec::new();
    for request in requests {
        due_as_typed = typed_due(&request.intent);
        is_by_number = matches!(request.intent, Intent::Change(Which::Number(_) | Which::It, _));
        match decide(session, input, context, request.intent).await? {
            // What no rule has read may say who is not to know.
            Decision::Act(action) => {
                let action = or_else(session, input, context, *action, request.otherwise).await?;
                actions.push((action, unread.is_empty().then(|| Clean::new(request.words))));
                are_reports.push(request.rule == Rule::Deed);
            }
            Decision::Say(reply) => said.push(*reply),
            Decision::Pass => return Ok(None),
        }
    }
    let reply = match <[_; 1]>::try_from(actions) {
        Ok([(action, _)]) => match perform(session, action).await? {
            outcome if outcome.is_miss() && is_tentative => return Ok(None),
            outcome if outcome.is_miss() && is_by_number => Reply::new(session.texts().item_gone()),
            outcome if rule == Rule::Note => {
                let instead = offers::event_instead(session, &outcome, &input.text).await?;
                render::outcome(session, outcome).await?.row(instead)
            }
            outcome => with_typed_due(render::outcome(session, outcome).await?, due_as_typed),
        },
        Err(actions) => {
            let outcomes = perform_together(session, actions).await?;
            if is_tentative && said.is_empty() && outcomes.iter().all(|outcome| outcome.is_miss()) {
                return Ok(None);
            }
            let outcomes = outcomes
                .into_iter()
                .zip(are_reports)
                .filter(|(outcome, is_report)| !(*is_report && outcome.is_miss()));
            let outcomes = outcomes.map(|(outcome, _)| outcome).collect();
            render::outcomes(session, outcomes).await?
        }
    };
    let mut reply = said.into_iter().fold(reply, Reply::then);
    for words in unread {
        let t = session.texts();
        let labels = vec![t.keep_as_task(&words), t.keep_as_fact()];
        let buttons =
            questions::offer(session, Pending::Unread(Clean::new(&words)), labels).await?;
        reply = reply.then(Reply::new(t.part_not_understood(words)).row(buttons));
    }
    Ok(Some(reply))
}

/// The `action`, and those that the `others` ask for in case it finds nothing.
async fn or_else(
    session: &mut Session,
    input: &Input,
    context: &Context,
    action: Action,
    others: Vec<Intent>,
) -> Result<Action> {
    if others.is_empty() {
        return Ok(action);
    }
    let mut actions = vec![action];
    for intent in others {
        if let Decision::Act(action) = Box::pin(decide(session, input, context, intent)).await? {
            actions.push(*action);
        }
    }
    Ok(Action::FirstOf(actions))
}

async fn act(session: &mut Session, action: Action) -> Result<Reply> {
    let outcome = perform(session, action).await?;
    render::outcome(session, outcome).await
}

/// For an intent that adds an item in so many words, the due date that they name.
fn typed_due(intent: &Intent) -> Option<Topic> {
    match intent {
        Intent::AddItem(_, words) => Some(Topic::DueAsTyped(words.due)),
        Intent::Buy { dated: Some(words), .. } => Some(Topic::DueAsTyped(words.due)),
        _ => None,
    }
}

/// Notes it on the item's confirmation, so that an edit of the message can tell whether it changed the date.
fn with_typed_due(reply: Reply, due: Option<Topic>) -> Reply {
    match (Topic::first_of(&reply.message.about), due) {
        (Some(Topic::Item(_)), Some(due)) => reply.about(due),
        _ => reply,
    }
}
