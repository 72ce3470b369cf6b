//! News of what another member, or a program, has done.

use actions::{Chat, ErrandNews, EventNews, News, describe};
use memory::one_line;
use messenger::outbox::Outgoing;

use super::{calendars, family, household, lists, parts::section, questions};
use crate::reply::{Reply, Topic};

pub(crate) fn word_news(chat: &Chat, news: &News<'_>) -> Outgoing {
    let t = chat.texts();
    let text = match *news {
        News::Event { event, by, what, dropped } => {
            let mut content = event.content.clone();
            // It may have been deleted because of its details.
            if matches!(what, EventNews::Deleted) {
                content.details = Default::default();
            }
            let (name, event) = (describe::name(by), describe::event(chat, &content));
            let off = dropped
                .iter()
                .map(|span| t.not_on(chat.calendar().short_span(span, content.timing.is_all_day)));
            let event = Vec::from_iter([event].into_iter().chain(off)).join("\n");
            match what {
                EventNews::Added => t.event_added_by(name, event),
                EventNews::Moved => t.event_moved_by(name, event),
                EventNews::Changed => t.event_changed_by(name, event),
                EventNews::Deleted => t.event_deleted_by(name, event),
            }
        }
        News::CalendarFile { count, by } => t.calendar_file_by(describe::name(by), count),
        News::CalendarChanged { name, changes } => {
            let lines = changes.iter().map(|(old, new)| match new {
                Some(new) => t.event_moved_to(
                    calendars::line(chat, old),
                    describe::event_times(chat, new).join(" "),
                ),
                None => t.event_cancelled(calendars::line(chat, old)),
            });
            section(t, t.calendar_changed(one_line(name, 100)), lines)
                .join("\n")
                .trim_start()
                .to_owned()
        }
        News::List(view, round) => {
            let list = lists::page(chat, view, 0);
            return match lists::topic(&view.list, round) {
                Some(topic) => in_place_of(topic, list),
                None => list.message,
            };
        }
        News::ListDeleted { list, by } => t.list_deleted_by(describe::name(by), &list.name),
        News::Chore { task, own, by, what } => {
            return household::chore_news(chat, task, own, by, what).message;
        }
        News::FactsErased { facts, by } => {
            let words = facts.iter().map(|fact| one_line(&fact.words, 300));
            section(t, t.erased_by(describe::name(by)), words).join("\n").trim_start().to_owned()
        }
        News::ErrandDone { errand, by, shown } => {
            let text = t.done_by(describe::reminder_words(chat, errand), describe::name(by));
            let Some(id) = shown else { return Reply::new(text).message };
            return in_place_of(Topic::Occurrence(id), Reply::new(text));
        }
        News::ErrandNotDone { errand, by } => {
            t.not_done_after_all(describe::reminder_words(chat, errand), describe::name(by))
        }
        News::Errand { errand, by, what } => {
            let (name, words) = (describe::name(by), describe::reminder_words(chat, errand));
            match what {
                ErrandNews::Changed => t.errand_changed_by(name, describe::reminder(chat, errand)),
                ErrandNews::PutOff { until } => {
                    t.errand_put_off_by(name, words, chat.calendar().short(until))
                }
                ErrandNews::Deleted => t.errand_deleted_by(name, words),
                ErrandNews::Skipped(at) => {
                    t.errand_skipped_by(name, words, chat.calendar().short(at))
                }
                ErrandNews::Unanswered(at) => {
                    t.errand_unanswered(name, words, chat.calendar().short(at))
                }
            }
        }
        News::Message { words, by } => t.message_from(describe::name(by), words),
        News::JoinDeclined(guest) => t.joining_declined(describe::name(guest)),
        News::Joined(joined) => return family::joined(chat, joined).message,
        News::Left(who) => t.has_left(describe::name(who)),
        News::Question(question) => return questions::by_buttons(chat, question).message,
    };
    Reply::new(text).message
}

/// Silently replaces the reader's message about `topic`, if they have one.
fn in_place_of(topic: Topic, reply: Reply) -> Outgoing {
    Outgoing { rewrites: Some(topic.tag()), silent: true, ..reply.message }
}
