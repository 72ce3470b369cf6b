//! Which feature a message or a press is for. None of this needs a model.

use db::Result;
use memory::{Words, forgetting::Target, preferences::Known};
use sanitize::Clean;

use crate::{
    alerts,
    chat::Chat,
    closed_group,
    command::{Command, after, without_courtesy},
    events, family, groups, guests,
    input::Input,
    items, memories, onboarding, own_data, preferences,
    press::{Press, View},
    questions,
    reminders::{self, topic},
    reply::{Reply, Topic},
    shopping, status, suggestions, tokens, usage,
};

const THANKS: &str = "thanks|thank you|thanks a lot|thank you so much|thank you very much|many thanks|thx|ty|cheers|\
    ok thanks|ok thank you|great thanks|спасибо|спасибо большое|большое спасибо|спс|благодарю|ок спасибо|\
    хорошо спасибо|отлично спасибо";
const RECALLING: &str = "what do you remember about|what do you know about|что ты помнишь про|что ты помнишь об|\
    что ты помнишь о|что ты знаешь про|что ты знаешь об|что ты знаешь о";
const UNDO: &str = "undo|undo it|undo that|cancel|restore|restore it|bring it back|put it back|move it back|\
    отмена|отменить|верни|вернуть|верни обратно|верни как было|восстанови";

/// `None` leaves the message to the planner.
pub(crate) async fn message(chat: &mut Chat, input: &Input) -> Result<Option<Reply>> {
    let fresh = questions::take_fresh(chat).await?;
    let text = input.text.as_str();
    // A request to forget was not logged, so nothing else may take it for its own.
    let forgetting = Command::in_plain_words(text).filter(|(name, _)| *name == Command::Forget);
    if let Some((name, arguments)) = Command::parse(text).or(forgetting) {
        return command(chat, input, name, arguments).await.map(Some);
    }
    if text.is_empty() {
        let offer = reminders::offer_for_forward(chat, input).await?;
        let has_no_words = input.forwarded_text().is_empty();
        return Ok(offer.or_else(|| has_no_words.then(|| Reply::new(chat.texts().only_text()))));
    }

    let spoken = reminders::spoken(chat, input).await?;
    let topic = spoken.topic();
    let question = match topic {
        Some(Topic::Question(id)) if input.quoted.is_some() => questions::get(chat, id).await?,
        _ => fresh,
    };
    if let Some(question) = &question
        && let Some(reply) = questions::answer_typed(chat, question, text).await?
    {
        return Ok(Some(reply));
    }
    if let Some(id) = spoken.undo().filter(|_| Words::of(text).are(UNDO)) {
        if let Some(notice) = closed_group::refuse_press(chat, Press::Answer(id, Some(0))).await? {
            return Ok(Some(notice));
        }
        let undone = questions::answer_pressed(chat, id, Some(0)).await?;
        return Ok(undone.or_else(|| Some(Reply::new(chat.texts().question_expired()))));
    }
    if let Some(topic) = topic
        && let Some(notice) = closed_group::refuse_correction(chat, topic, text).await?
    {
        return Ok(Some(notice));
    }
    if let Some(reply) = reminders::bare_time(chat, &spoken, input).await? {
        return Ok(Some(reply));
    }
    if let Some(topic) = topic
        && let Some(reply) = reminders::follow_up(chat, topic, input).await?
    {
        return Ok(Some(reply));
    }
    if let Some((name, arguments)) = Command::in_plain_words(text) {
        return command(chat, input, name, arguments).await.map(Some);
    }
    if let Some(reply) = memories::asked_about_a_day(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = items::asked_about_plans(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = events::requested(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = events::asked(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = reminders::requested_for_others(chat, input).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = reminders::requested(chat, input).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = reminders::change_by_name(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = items::reported_done(chat, text).await? {
        return Ok(Some(reply));
    }
    if let Some(question) = &question
        && let Some(reply) = questions::answer_with_any_words(chat, question, text).await?
    {
        return Ok(Some(reply));
    }
    // After the question, since "buy milk" is a usual answer to "What is the task?".
    let follows_addition = spoken.is_at_hand && spoken.has(Topic::AddedGoods);
    if let Some(reply) = shopping::typed(chat, text, follows_addition).await? {
        return Ok(Some(reply));
    }
    if let Some(reply) = memories::routines_stated(chat, text).await? {
        return Ok(Some(reply));
    }
    // With a model, the comment on a forward may be a question about it.
    if chat.settings.model.is_none() {
        if let Some(offer) = reminders::offer_for_forward(chat, input).await? {
            return Ok(Some(offer));
        }
        // A model tells these better, and a lone "today" may be an answer to it.
        if let Some(words) = after(text.trim_end_matches('?'), RECALLING) {
            return memories::search(chat, words).await.map(Some);
        }
        let days = [("today|сегодня", View::Today), ("tomorrow|завтра", View::Tomorrow)];
        if let Some((_, view)) = days.into_iter().find(|(names, _)| Words::of(text).are(names)) {
            return items::show(chat, view).await.map(Some);
        }
        if Words::of(text).are(THANKS) {
            return Ok(Some(Reply::new(chat.texts().you_are_welcome()).about(Topic::Aside)));
        }
    }
    if let Some(question) = &question {
        questions::allow_another_try(chat, question, text).await?;
    }
    Ok(None)
}

async fn command(chat: &mut Chat, input: &Input, name: Command, arguments: &str) -> Result<Reply> {
    match name {
        Command::Start if chat.audience.is_group() => groups::greet(chat).await,
        Command::Invite
        | Command::People
        | Command::Token
        | Command::Tokens
        | Command::Usage
        | Command::Export
        | Command::ForgetMe
            if chat.audience.is_group() =>
        {
            Ok(Reply::new(chat.texts().only_in_private()))
        }
        Command::Start => onboarding::start(chat, arguments).await,
        Command::Export => own_data::export(chat).await,
        Command::ForgetMe => own_data::confirm_erasure(chat).await,
        Command::Family => family::typed(chat, arguments).await,
        Command::Event => events::command(chat, arguments).await,
        Command::Shopping => shopping::command(chat, arguments).await,
        Command::Help => Ok(status::help(chat)),
        Command::Status => status::show(chat).await,
        Command::Context => status::context(chat, arguments).await,
        Command::Sync => status::sync(chat).await,
        Command::Invite => guests::invite(chat).await,
        Command::People => guests::list(chat).await,
        Command::Token => tokens::issue(chat, arguments).await,
        Command::Tokens => tokens::list(chat).await,
        Command::Prefs => preferences::list(chat, 0).await,
        Command::Set => preferences::set_typed(chat, arguments).await,
        Command::Unset => preferences::unset_typed(chat, arguments).await,
        Command::Zone => onboarding::set_zone_typed(chat, arguments).await,
        Command::Reminders => reminders::list(chat, 0).await,
        Command::Why => {
            let topic = topic(chat, input).await?;
            reminders::why_typed(chat, topic, arguments).await
        }
        Command::Notices(on) => preferences::switch(chat, Known::RemindersEnabled, on).await,
        Command::Add(kind) => items::add_typed(chat, kind, arguments).await,
        Command::List => items::list_typed(chat, arguments).await,
        Command::Show(view) => items::show(chat, view).await,
        Command::Find => items::find(chat, arguments).await,
        Command::Done | Command::Edit | Command::Delete => {
            let replied_to = if input.quoted.is_some() { topic(chat, input).await? } else { None };
            items::change_typed(chat, name, replied_to, arguments).await
        }
        Command::Remember => memories::remember_typed(chat, input, arguments).await,
        Command::Memory => memories::list_typed(chat, arguments).await,
        Command::Search => memories::search(chat, arguments).await,
        Command::Forget => {
            memories::preview(chat, Target::Words(Clean::new(without_courtesy(arguments)))).await
        }
        Command::Usage => usage::show(chat).await,
        Command::Stats => {
            let stats = memories::stats(chat).await?;
            chat.noting_closed(stats).await
        }
        Command::Unknown => Ok(Reply::new(match Command::nearest(&input.text) {
            Some(nearest) => chat.texts().did_you_mean(nearest),
            None => chat.texts().unknown_command(),
        })),
    }
}

/// `None` for a press that has nothing left to do.
pub(crate) async fn press(chat: &mut Chat, press: Press) -> Result<Option<Reply>> {
    // In a message of its own, so that the button is still there when the group opens again.
    if let Some(notice) = closed_group::refuse_press(chat, press).await? {
        chat.say(notice).await?;
        return Ok(None);
    }
    let reply = match press {
        Press::Save(id, accepted) => return suggestions::decide(chat, id, accepted).await,
        Press::Answer(id, choice) => return questions::answer_pressed(chat, id, choice).await,
        Press::Due(id, action) => return reminders::on_occurrence(chat, id, action).await,
        Press::Fact(id, action) => return memories::act(chat, id, action).await,
        Press::Family(action) => return family::act(chat, action).await,
        Press::RetryJobs => return alerts::retry_dead_jobs(chat).await,
        Press::CallOffErrand(id) => reminders::call_off_errand(chat, id).await?,
        Press::Events(page) => events::list(chat, page).await?,
        Press::Event(id, action) => events::act(chat, id, action).await?,
        Press::Good(id, is_bought) => shopping::press(chat, id, is_bought).await?,
        Press::Facts(shelf, page) => memories::list(chat, shelf, page).await?,
        Press::DeleteNote(id) => memories::delete_note(chat, id).await?,
        Press::Prefs(page) => preferences::list(chat, page).await?,
        Press::Pref(id, action) => preferences::act(chat, id, action).await?,
        Press::StayOutOfNotion => {
            preferences::switch(chat, Known::NotionSyncEnabled, false).await?
        }
        Press::GoToNotion => preferences::let_into_notion(chat).await?,
        Press::Remove(person) => guests::remove(chat, person).await?,
        Press::Tokens => tokens::list(chat).await?,
        Press::Revoke(id) => tokens::revoke(chat, id).await?,
        Press::MoveSeries(moved) => reminders::move_series(chat, moved).await?,
        Press::CatchUp(list, page) => reminders::catch_up_page(chat, list, page).await?,
        Press::Reminders(page) => reminders::list(chat, page).await?,
        Press::Reminder(id, action) => reminders::act(chat, id, action).await?,
        Press::View(view) => items::show(chat, view).await?,
        Press::Tick(id, view) => items::tick(chat, id, view).await?,
        Press::Item(id, action) => items::act(chat, id, action).await?,
        Press::Keep => Reply::new(chat.texts().kept()),
    };
    Ok(Some(reply))
}
