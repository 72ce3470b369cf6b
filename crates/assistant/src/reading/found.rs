//! Turns what the model found into proposals. Code resolves each time, and each line shows the result.

use actions::{Chat, Session, describe};
use agenda::{
    event_details::Details,
    events::{Content, MAX_MINUTES, Timing, USUAL_MINUTES},
    items::Due,
};
use db::Result;
use memory::one_line;
use sanitize::Clean;
use when::{EventTime, Moment, Reading, Schedule};

use super::model::{Item, Kind};
use crate::conversation::proposals::{Addition, Proposal, Proposals};

const MAX_TITLE_CHARS: usize = 200;
const MAX_DETAIL_CHARS: usize = 300;
/// So that a line which is cut short still shows its time.
const MAX_SHOWN_TITLE_CHARS: usize = 50;
const MAX_LEFT_OUT_CHARS: usize = 400;

pub(super) async fn proposals(
    session: &mut Session,
    items: &[Item],
    moment: Moment,
) -> Result<Proposals> {
    let has_family = !session.others().await?.is_empty();
    let (mut all, mut left_out) = (Vec::<Proposal>::new(), Vec::new());
    for item in items {
        let title = Clean::new(one_line(&item.title, MAX_TITLE_CHARS));
        if title.is_empty() || title.is_bare_secret() {
            continue;
        }
        let Some(addition) = addition(session, item, title.clone(), moment) else {
            let when = item.when.as_ref().map(|when| format!(" ({when})"));
            left_out.push(format!("{title}{}", when.unwrap_or_default()));
            continue;
        };
        let mut line = line(session, &addition, has_family);
        if let Addition::Entry(_, Some(list)) = &addition {
            let readers = actions::readers_of_list(session, list).await?;
            if !readers.is_empty() {
                line = format!("{line}; {}", session.texts().seen_by(describe::names(&readers)));
            }
        }
        let line = Clean::new(line);
        if all
            .iter()
            .all(|earlier| earlier.line != line || earlier.addition.title() != addition.title())
        {
            all.push(Proposal { line, addition });
        }
    }
    let left_out = (!left_out.is_empty()).then(|| {
        session.texts().left_out_for_time(one_line(&left_out.join("; "), MAX_LEFT_OUT_CHARS))
    });
    Ok(Proposals::new(all).noting(left_out))
}

/// `None` if its time has passed, or is not one that the grammar reads without a doubt.
fn addition(chat: &Chat, item: &Item, title: Clean, moment: Moment) -> Option<Addition> {
    let detail = |text: &Option<Clean>| {
        text.as_ref().map(|text| Clean::new(one_line(text, MAX_DETAIL_CHARS)))
    };
    // Only an event has a place for "after food".
    let title =
        match detail(&item.note).filter(|_| matches!(item.kind, Kind::Reminder | Kind::Task)) {
            Some(note) => Clean::new(format!("{title} ({note})")),
            None => title,
        };
    Some(match (item.kind, &item.when) {
        (Kind::Event, when) => {
            let EventTime { reading, minutes, is_all_day } =
                when::read_event_when(when.as_ref()?, moment)?;
            let Reading::Request(request) = reading else { return None };
            let minutes = minutes.unwrap_or(USUAL_MINUTES);
            (1..=MAX_MINUTES).contains(&minutes).then_some(())?;
            let timing = Timing { schedules: request.schedules, minutes, is_all_day };
            let now = timing.as_scheduled(chat.now(), moment.zone);
            let since = if is_all_day { now - timing.length() } else { now };
            timing.schedules.iter().find_map(|one| one.next_after(since))?;
            let details = Details {
                place: detail(&item.place),
                note: detail(&item.note),
                ..Details::default()
            };
            Addition::Event(Content { title, timing, details, source: None }, request.phrasing)
        }
        (Kind::Reminder, Some(when)) => {
            let Reading::Request(request) = when::read_around("", "", when, moment) else {
                return None;
            };
            // Words that are left over are a part of the time that was not understood.
            request.subject.is_empty().then_some(())?;
            request.schedules.iter().find_map(|one| one.next_after(chat.now()))?;
            Addition::Reminder(title, request.schedules, request.phrasing)
        }
        (Kind::Task, Some(when)) => {
            let due = when::find_due(when, moment).ok().filter(|due| due.rest.is_empty())?;
            Addition::Task(title, Some(due.at.map_or(Due::On(due.date), Due::At)))
        }
        (Kind::Entry, _) if let Some(list) = &item.list => Addition::Entry(
            title,
            Some(Clean::new(one_line(list, agenda::lists::MAX_NAME_CHARS - 1))),
        ),
        (Kind::Shopping, _) => Addition::Entry(title, None),
        (Kind::Reminder | Kind::Task | Kind::Entry, _) => Addition::Task(title, None),
    })
}

fn line(chat: &Chat, addition: &Addition, has_family: bool) -> String {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let (mark, parts) = match addition {
        Addition::Event(event, _) => {
            let place = event.details.place.iter().map(|place| format!("📍{place}"));
            let note = event.details.note.iter().map(Clean::to_string);
            (
                "📅",
                describe::event_times(chat, event).into_iter().chain(place).chain(note).collect(),
            )
        }
        Addition::Reminder(_, schedules, _) => {
            let time = |schedule: &Schedule| match schedule {
                Schedule::Once(at) => calendar.long(*at),
                Schedule::Series(series) => format!("🔁 {}", calendar.series(series)),
            };
            ("⏰", schedules.iter().map(time).collect())
        }
        Addition::Task(_, due) => ("📝", Vec::from_iter(due.map(|due| calendar.long_due(due)))),
        Addition::Entry(_, Some(list)) => ("📋", vec![list.to_string()]),
        Addition::Entry(_, None) if has_family => ("🛒", vec![t.on_familys_shopping_list()]),
        Addition::Entry(_, None) => ("🛒", vec![t.on_shopping_list()]),
    };
    // A reminder's title may end in a dose.
    let room =
        if matches!(addition, Addition::Reminder(..)) { usize::MAX } else { MAX_SHOWN_TITLE_CHARS };
    let head = format!("{mark} {}", one_line(addition.title(), room));
    if parts.is_empty() { head } else { format!("{head} — {}", parts.join("; ")) }
}
