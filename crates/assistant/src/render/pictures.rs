//! A month or a week as a picture.

use actions::{Chat, describe};
use agenda::{calendar::Entry, events::Event};
use chrono::TimeDelta;
use db::Result;
use messenger::Picture;
use people::{Person, Whose};
use picture::Sheet;
use when::Days;
use words::Words;

use super::parts::noting_closed;
use crate::{
    press::{Listing, Press},
    reply::Reply,
};

pub(super) async fn show(
    chat: &Chat,
    days: Days,
    entries: &[Entry],
    members: &[Person],
) -> Result<Reply> {
    let (t, calendar, is_month) =
        (chat.texts(), chat.calendar(), days == Days::month_of(days.first));
    let heading = if is_month { calendar.month_and_year(days.first) } else { calendar.days(days) };
    let first_weekday =
        if is_month { chat.prefs().first_weekday } else { chrono::Datelike::weekday(&days.first) };
    let mut legend =
        Vec::from_iter([t.the_family()].into_iter().chain(members.iter().map(describe::name)));
    let entries = Vec::from_iter(entries.iter().map(|entry| {
        drawn(chat, entry, is_month, colour(chat, &entry.event, members, &mut legend))
    }));
    for (colour, name) in legend.iter_mut().enumerate() {
        if members.len() < 2 || entries.iter().all(|entry| entry.colour != colour) {
            name.clear();
        }
    }
    let sheet = Sheet {
        heading: heading.clone(),
        weekdays: calendar.short_weekdays(first_weekday),
        first_weekday,
        days: days.first..=days.last,
        today: chat.today(),
        legend,
        entries,
    };
    let draw = if is_month { picture::month } else { picture::week };
    let png =
        tokio::task::spawn_blocking(move || draw(&sheet)).await.map_err(std::io::Error::other)?;

    let (open, day): (fn(_) -> Press, _) =
        (if is_month { Press::Month } else { Press::Week }, TimeDelta::days(1));
    let before =
        if is_month { Days::month_of(days.first - day).first } else { days.first - day * 7 };
    let mut reply = Reply::new(heading).row([
        ("◀".to_owned(), open(before)),
        (t.as_text(), Press::View(Listing::Days(days.first, days.count()))),
        ("▶".to_owned(), open(days.last + day)),
    ]);
    reply.message.picture = Some(Picture {
        name: format!("calendar-{}.png", days.first),
        png: png.map_err(std::io::Error::other)?,
    });
    Ok(noting_closed(chat, reply))
}

fn drawn(
    chat: &Chat,
    Entry { event, span }: &Entry,
    is_month: bool,
    colour: usize,
) -> picture::Entry {
    let (calendar, mut days) = (chat.calendar(), Days::of(span, chat.prefs().zone));
    // An evening that runs past midnight is no bar.
    if !event.timing.is_all_day && event.timing.length() < TimeDelta::days(1) {
        days.last = days.first;
    }
    let time = if is_month || days.count() > 1 {
        calendar.time(span.start)
    } else {
        calendar.clock_span(span)
    };
    picture::Entry {
        days: days.first..=days.last,
        time: (!event.timing.is_all_day).then_some(time),
        title: describe::event_title(chat, event, Some(span)),
        colour,
    }
}

/// Its place in the `legend`: that of whoever goes, of the member in its title, of its person, or the family's.
fn colour(chat: &Chat, event: &Event, members: &[Person], legend: &mut Vec<String>) -> usize {
    let named = Words::of(event.details.who.as_ref().unwrap_or(&event.title));
    let is_named = |member: &Person| {
        Words::of(&member.name)
            .each()
            .next()
            .is_some_and(|name| named.each().any(|word| word == name))
    };
    let is_theirs = event.whose(chat.audience()) == Whose::Own || event.title.is_empty();
    let member = match is_theirs && event.details.who.is_none() {
        true => members.iter().position(|member| Some(member.id) == event.author_id()),
        false => members.iter().position(is_named),
    };
    match (member, &event.details.who) {
        (Some(index), _) => index + 1,
        (None, Some(who)) => legend
            .iter()
            .position(|name| name.to_lowercase() == who.to_lowercase())
            .unwrap_or_else(|| {
                legend.push(who.to_string());
                legend.len() - 1
            }),
        (None, None) => 0,
    }
}
