//! The tick list: what a forward, a photo or a file names, to untick and then add with one tap.
//!
//! The words are someone else's, so nothing is stored unasked, and they are no ground for sharing.

use actions::{
    Action, Change, Chat, ListTarget, Origin, Outcome, Session, perform_together,
    tools::may_be_the_same,
};
use agenda::{
    calendar,
    events::{Content, Timing, USUAL_MINUTES},
    items::{Due, Kind},
    reminders,
};
use db::Result;
use intent::{EventPlan, ItemWords, ListOrder};
use memory::{documents, messages::MessageId, one_line};
use messenger::Media;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Moment, Phrasing, Reading, Request, Schedule};

use crate::{
    press::{Press, QuestionId},
    questions::{self, Pending},
    render,
    reply::{Reply, Trace},
};

/// Each is a button.
const MAX_PROPOSALS: usize = 30;
/// Of all their lines, so that the list and its notes fit in one message.
const MAX_LIST_CHARS: usize = 3000;
/// So many reminders are looked through for one that is there already.
const MAX_COMPARED: u32 = 2000;
/// The rules read only so far into a notice, so a longer one is given to them in parts.
const MAX_SENTENCES_IN_PART: usize = 40;

/// Stored while they wait, so the names never change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Proposals {
    all: Vec<Proposal>,
    /// How many there were before the list was cut.
    total: usize,
    /// The places of those that are unticked.
    unticked: Vec<usize>,
    /// What was left out or unread, and why.
    notes: Vec<Clean>,
    document: Option<Document>,
    /// Whether the second answer adds the events for the family.
    offers_family: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) line: Clean,
    pub(crate) addition: Addition,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Addition {
    Event(Content, Phrasing),
    Reminder(Clean, Vec<Schedule>, Phrasing),
    Task(Clean, Option<Due>),
    /// With its list's name; `None` is the shopping list.
    Entry(Clean, Option<Clean>),
}

impl Addition {
    pub(crate) fn title(&self) -> &Clean {
        match self {
            Self::Event(Content { title, .. }, _)
            | Self::Reminder(title, ..)
            | Self::Task(title, _)
            | Self::Entry(title, _) => title,
        }
    }

    fn has_passed(&self, chat: &Chat) -> bool {
        match self {
            Self::Event(event, _) => {
                let (timing, now) = (&event.timing, chat.now());
                timing
                    .occurrences(now, chat.prefs().zone)
                    .all(|span| !timing.is_all_day && span.start <= now)
            }
            Self::Reminder(_, schedules, _) => {
                schedules.iter().all(|one| one.next_after(chat.now()).is_none())
            }
            Self::Task(..) | Self::Entry(..) => false,
        }
    }
}

/// The files that the proposals were read from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Document {
    pub(crate) reading: MessageId,
    /// The first of them and its message, which a reminder comes back with.
    pub(crate) file: Media,
    pub(crate) message: Option<i32>,
}

impl Proposals {
    pub(crate) fn new(mut all: Vec<Proposal>) -> Self {
        let total = all.len();
        all.truncate(MAX_PROPOSALS);
        Self { all, total, ..Self::default() }
    }

    /// The events that the rules find in a notice, which was written at `moment`.
    pub(crate) fn dated_in(notice: &str, moment: Moment) -> Self {
        let mut all: Vec<Proposal> = Vec::new();
        for (line, plan) in parts(notice).iter().flat_map(|part| intent::dated_in(part, moment)) {
            let Reading::Request(Request { schedules, phrasing, .. }) = plan.reading else {
                continue;
            };
            let minutes = plan.minutes.unwrap_or(USUAL_MINUTES);
            let timing = Timing { schedules, minutes, is_all_day: plan.is_all_day };
            let event = Content {
                title: Clean::new(plan.title),
                timing,
                details: plan.details,
                source: None,
            };
            let is_same =
                |old: &Proposal| matches!(&old.addition, Addition::Event(old, _) if *old == event);
            if !all.iter().any(is_same) {
                all.push(Proposal { line, addition: Addition::Event(event, phrasing) });
            }
        }
        Self::new(all)
    }

    pub(crate) fn from(self, document: Option<Document>) -> Self {
        Self { document, ..self }
    }

    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes.into_iter().map(Clean::new));
        self
    }

    pub(crate) fn into_notes(self) -> impl Iterator<Item = String> {
        self.notes.into_iter().map(Clean::into_string)
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    fn ticked(&self) -> impl Iterator<Item = &Addition> {
        let places = self.all.iter().enumerate();
        places.filter(|(place, _)| !self.unticked.contains(place)).map(|(_, one)| &one.addition)
    }
}

/// Whole lines, with a bounded number of sentences in each part.
fn parts(notice: &str) -> Vec<String> {
    let (mut parts, mut sentences) = (Vec::<String>::new(), 0);
    for line in notice.split_inclusive('\n') {
        let count = line.matches(". ").count() + line.matches(['\n', ';', '!', '?', '•']).count();
        match parts.last_mut() {
            Some(part) if sentences + count <= MAX_SENTENCES_IN_PART => *part += line,
            _ => {
                parts.push(line.to_owned());
                sentences = 0;
            }
        }
        sentences += count;
    }
    parts
}

pub(crate) async fn offer(session: &mut Session, mut proposals: Proposals) -> Result<Reply> {
    proposals.offers_family = proposals.ticked().any(|one| matches!(one, Addition::Event(..)))
        && !session.audience().is_group()
        && !session.others().await?.is_empty();
    show(session, proposals, None).await
}

/// A list that is shown again keeps its `id`, so that a second tap may come before the first is shown.
async fn show(
    session: &mut Session,
    proposals: Proposals,
    id: Option<QuestionId>,
) -> Result<Reply> {
    let t = session.texts();
    let room = MAX_LIST_CHARS / proposals.len().max(1);
    let line = |(place, one): (usize, &Proposal)| {
        let tick = if proposals.unticked.contains(&place) { "▫️" } else { "✅" };
        format!("{tick} {}", one_line(&one.line, room))
    };
    let lines = Vec::from_iter(proposals.all.iter().enumerate().map(line));
    let heading =
        if proposals.document.is_some() { t.found_in_file() } else { t.dates_in_notice() };
    let text = [heading]
        .into_iter()
        .chain(lines.iter().cloned())
        .chain(t.beyond(proposals.total, MAX_PROPOSALS))
        .chain(proposals.notes.iter().map(Clean::to_string));
    let text = Vec::from_iter(text).join("\n");
    let count = proposals.ticked().count();
    let labels = [t.add_ticked(count)]
        .into_iter()
        .chain(proposals.offers_family.then(|| t.add_ticked_for_family(count)))
        .chain(lines)
        .collect();
    let pending = Pending::Proposals(Box::new(proposals));
    let question = match id {
        Some(id) => questions::ask_again(session, id, pending, text, labels).await?,
        None => questions::ask(session, pending, text, labels).await?,
    };
    // In the log, the lines would pass for the assistant's own words.
    Ok(question.leaving(Trace::Heading))
}

/// Ticks or unticks a line. `None` for the first answers, which add what is ticked.
pub(super) async fn tick(
    session: &mut Session,
    id: QuestionId,
    proposals: &Proposals,
    choice: usize,
) -> Result<Option<Reply>> {
    let Some(place) = choice.checked_sub(1 + usize::from(proposals.offers_family)) else {
        return Ok(None);
    };
    let mut proposals = proposals.clone();
    match proposals.unticked.iter().position(|one| *one == place) {
        Some(at) => drop(proposals.unticked.swap_remove(at)),
        None => proposals.unticked.push(place),
    }
    show(session, proposals, Some(id)).await.map(Some)
}

/// Unticks what has passed and what is stored already, as when a file is sent twice, and names those.
async fn leave_out(session: &mut Session, proposals: &mut Proposals) -> Result<Reply> {
    let (t, (tx, chat)) = (session.texts(), session.parts());
    let reminders = reminders::upcoming(tx, chat.audience(), 0, MAX_COMPARED).await?;
    let events = calendar::upcoming(tx, chat.audience(), chat.now(), chat.prefs().zone).await?;
    let is_stored = |addition: &Addition| match addition {
        Addition::Reminder(title, schedules, _) => reminders
            .iter()
            .any(|one| one.reminder.schedules == *schedules && one.reminder.subject == *title),
        Addition::Event(new, _) => events.iter().any(|old| {
            old.event.timing == new.timing && may_be_the_same(&old.event.title, &new.title)
        }),
        Addition::Task(..) | Addition::Entry(..) => false,
    };
    let (mut passed, mut stored) = (Vec::new(), Vec::new());
    for (place, Proposal { addition, .. }) in proposals.all.iter().enumerate() {
        match () {
            () if proposals.unticked.contains(&place) => continue,
            () if addition.has_passed(chat) => passed.push(addition.title().as_str()),
            () if is_stored(addition) => stored.push(addition.title().as_str()),
            () => continue,
        }
        proposals.unticked.push(place);
    }
    let passed = (!passed.is_empty()).then(|| t.left_out_for_time(passed.join("; ")));
    Ok(Reply::lines(
        passed.into_iter().chain((!stored.is_empty()).then(|| t.there_already(stored.join("; ")))),
    ))
}

pub(super) async fn add(
    session: &mut Session,
    proposals: &Proposals,
    for_family: bool,
) -> Result<Reply> {
    let (t, proposals) = (session.texts(), &mut proposals.clone());
    let left_out = leave_out(session, proposals).await?;
    session.source_mut().words = Clean::default();
    let actions = actions(proposals, for_family).into_iter().map(|action| (action, None));
    let outcomes = perform_together(session, actions.collect()).await?;
    if outcomes.is_empty() {
        return Ok(if left_out.message.text.text().is_empty() {
            Reply::new(t.cancelled())
        } else {
            left_out
        });
    }
    let Some(Document { reading, .. }) = proposals.document else {
        return Ok(render::outcomes(session, outcomes).await?.then(left_out));
    };
    let event = |outcome: &Outcome| match outcome.change() {
        Some(Change::Event(event, _)) => Some(event.id.0),
        _ => None,
    };
    let events = Vec::from_iter(outcomes.iter().filter_map(event));
    if !events.is_empty() {
        let (tx, chat) = session.parts();
        documents::note_events(tx, chat.audience(), reading, &events).await?;
    }
    Ok(render::outcomes(session, outcomes)
        .await?
        .then(left_out)
        .row([(t.original(), Press::Original(reading))]))
}

/// One for each thing, and then one for the entries of each list.
fn actions(proposals: &Proposals, for_family: bool) -> Vec<Action> {
    let (mut actions, mut lists) = (Vec::new(), Vec::<(Option<Clean>, Vec<Clean>)>::new());
    let request = |subject, schedules, phrasing| {
        Reading::Request(Request { subject, schedules, phrasing, ..Request::default() })
    };
    for addition in proposals.ticked().cloned() {
        match addition {
            Addition::Event(Content { title, timing, details, .. }, phrasing) => {
                let plan = EventPlan {
                    title: title.into_string(),
                    minutes: Some(timing.minutes),
                    day: None,
                    reading: request(String::new(), timing.schedules, phrasing),
                    is_all_day: timing.is_all_day,
                    details,
                    leads: Vec::new(),
                };
                let action = if for_family { Action::AddFamilyEvent } else { Action::AddEvent };
                actions.push(action(plan));
            }
            Addition::Reminder(subject, schedules, phrasing) => {
                let origin =
                    proposals.document.clone().map(|Document { message, file, .. }| {
                        Origin::new(message, Some(file), &Clean::default())
                    });
                let reading = request(subject.into_string(), schedules, phrasing);
                actions.push(Action::AddReminder(reading, origin.unwrap_or_default()));
            }
            Addition::Task(title, due) => {
                let words = ItemWords { title: Some(title), due, ..ItemWords::default() };
                actions.push(Action::AddItem(Kind::Task, words.into()));
            }
            Addition::Entry(name, list) => match lists.iter_mut().find(|(one, _)| *one == list) {
                Some((_, names)) => names.push(name),
                None => lists.push((list, vec![name])),
            },
        }
    }
    actions.extend(lists.into_iter().map(|(list, names)| {
        let named = |name| ListTarget::Named { name, is_ours: false };
        Action::List(list.map_or(ListTarget::Shopping, named), ListOrder::Add(names))
    }));
    actions
}
