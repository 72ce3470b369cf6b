//! Gathers what the rules may know beside the words: the open question, and what "it" means.

use actions::{ChangeId, Session, Thing};
use agenda::{
    lists::ListId,
    occurrences::{self, Occurrence, Of},
    reminders,
};
use chrono::TimeDelta;
use db::Result;
use intent::{Asked, Family, It, Reach, Rule, Scene};
use memory::facts::FactId;
use messenger::{MediaKind, outbox};
use sanitize::Clean;

use crate::{
    input::Input,
    questions::{self, Question},
    reading::is_readable,
    reply::Topic,
};

/// How long "it" goes on meaning what was last spoken of.
const TOPIC_LASTS: TimeDelta = TimeDelta::hours(12);
/// For this long a correction is about a confirmation, whatever has fallen due since.
const STILL_CORRECTING: TimeDelta = TimeDelta::minutes(3);
/// Telegram dates a message to the whole second.
const DATE_GRAIN: TimeDelta = TimeDelta::seconds(1);

#[derive(Default)]
pub(super) struct Context {
    pub(super) question: Option<Question>,
    spoken: Spoken,
    family: Option<Family>,
    /// Of the reminder or the occurrence that "it" means.
    subject: Option<Clean>,
    occurrence: Option<Occurrence>,
    /// The kinds of the files that will be read if no rule acts.
    files: Vec<MediaKind>,
}

/// What a message of the bot's concerned.
#[derive(Default)]
struct Spoken {
    topics: Vec<Topic>,
    /// It is replied to, or was said a moment ago.
    is_at_hand: bool,
}

impl Context {
    pub(super) async fn load(session: &mut Session, input: &Input) -> Result<Self> {
        let fresh = questions::take_fresh(session).await?;
        let media = input.forwards.iter().map(|forward| &forward.media).chain([&input.media]);
        let files = media.flatten().filter(|one| is_readable(one)).map(|one| one.kind).collect();
        if !intent::needs_context(&input.text) {
            return Ok(Self { files, ..Self::default() });
        }
        let spoken = spoken(session, input).await?;
        let question = match spoken.topics.first() {
            Some(Topic::Question(id)) if input.quoted.is_some() => {
                questions::get(session, *id).await?.flatten()
            }
            _ => fresh,
        };
        Ok(Self { files, ..Self::complete(session, &input.text, spoken, question).await? })
    }

    /// For an edited message, which follows no other: "it" is what it had been about, if anything.
    pub(super) async fn about(
        session: &mut Session,
        text: &str,
        topic: Option<Topic>,
    ) -> Result<Self> {
        let spoken = Spoken { topics: Vec::from_iter(topic), is_at_hand: false };
        Self::complete(session, text, spoken, None).await
    }

    async fn complete(
        session: &mut Session,
        text: &str,
        spoken: Spoken,
        question: Option<Question>,
    ) -> Result<Self> {
        let mut context = Self { question, spoken, ..Self::default() };
        if !text.starts_with('/') {
            context.family = actions::load_family(session).await?;
        }
        let (tx, chat) = session.parts();
        match context.it() {
            Some(Thing::Reminder(id)) => {
                context.subject =
                    reminders::get(tx, chat.audience(), id).await?.map(|one| one.subject)
            }
            Some(Thing::Occurrence(id)) => {
                context.occurrence = occurrences::get(tx, chat.audience(), id).await?
            }
            _ => {}
        }
        Ok(context)
    }

    pub(super) fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// Reading the files comes before a guess at their caption, and a document before the dates in its caption.
    pub(super) fn leaves_to_reading(&self, rule: Rule) -> bool {
        match rule {
            Rule::Forward => self.files.contains(&MediaKind::Document),
            _ => self.has_files() && rule.is_last_resort(),
        }
    }

    fn asked(&self) -> Option<Asked<'_>> {
        self.question.as_ref().map(|question| question.pending.asked())
    }

    pub(super) fn it(&self) -> Option<Thing> {
        self.made().pop().or_else(|| self.spoken.topics.first()?.thing())
    }

    /// The things that the bot's message in question confirmed as new.
    pub(super) fn made(&self) -> Vec<Thing> {
        let pairs = self.spoken.topics.windows(2);
        pairs.filter(|pair| pair[1] == Topic::Made).filter_map(|pair| pair[0].thing()).collect()
    }

    /// Which occurrences the bot's message in question confirmed, if it confirmed a change.
    pub(super) fn reach(&self) -> Option<Reach> {
        let some =
            |topic: &Topic| if let Topic::Reach(reach) = topic { Some(*reach) } else { None };
        self.spoken.topics.iter().find_map(some).or(self.change().map(|_| Reach::All))
    }

    /// The fact that the bot's message in question saved, or gave as an answer.
    pub(super) fn fact(&self) -> Option<FactId> {
        self.spoken.topics.iter().find_map(|topic| {
            if let Topic::Fact(id) | Topic::Answered(id) = topic { Some(*id) } else { None }
        })
    }

    /// The named list that the bot's message in question showed or changed.
    pub(super) fn list(&self) -> Option<ListId> {
        self.spoken.topics.iter().find_map(|topic| {
            if let Topic::List(id) | Topic::SpokenList(id) = topic { Some(*id) } else { None }
        })
    }

    /// Whether that message showed the shopping list, or added to it.
    pub(super) fn follows_shopping(&self) -> bool {
        self.list().is_none()
            && self
                .spoken
                .topics
                .iter()
                .any(|topic| matches!(topic, Topic::Shopping(_) | Topic::AddedGoods))
    }

    /// The last change that the bot's message in question confirmed.
    pub(super) fn change(&self) -> Option<ChangeId> {
        self.spoken
            .topics
            .iter()
            .rev()
            .find_map(|topic| if let Topic::Undo(id) = topic { Some(*id) } else { None })
    }

    pub(super) fn scene(&self, session: &Session, input: &Input) -> Scene<'_> {
        let (has, is_at_hand) =
            (|topic| self.spoken.topics.contains(&topic), self.spoken.is_at_hand);
        let it = self.it().and_then(|thing| match thing {
            Thing::Reminder(_) => self.subject.as_deref().map(|subject| It::Reminder { subject }),
            Thing::Occurrence(_) => self.occurrence.as_ref().map(|one| It::Occurrence {
                is_of_item: matches!(one.of(), Of::Item(_)),
                came_at: one.last_came_at(),
                snoozed_until: one.again_at.filter(|_| one.snoozed),
            }),
            Thing::Item(_) => Some(It::Item),
            Thing::Event(_) => Some(It::Event),
            Thing::Errand(_) => Some(It::Errand),
        });
        let has_file = input.media.as_ref().is_some_and(|media| !media.kind.is_speech());
        Scene {
            moment: session.moment(),
            has_model: session.settings().model.is_some(),
            has_memory: session.prefs().chat_memory,
            family: self.family.as_ref(),
            is_reply: input.quoted.is_some(),
            has_attachment: has_file || !input.forwards.is_empty(),
            it,
            // If the model spoke too, a bare time may be an answer to the model.
            is_just_confirmed: is_at_hand && !has(Topic::Talk) && !has(Topic::Unasked),
            follows_addition: is_at_hand && has(Topic::AddedGoods) && self.list().is_none(),
            follows_list: self.list().is_some() || self.follows_shopping(),
            follows_change: self.change().is_some(),
            asked: self.asked(),
        }
    }
}

/// What the message replies to, or else what was last spoken of when it was sent.
async fn spoken(session: &mut Session, input: &Input) -> Result<Spoken> {
    let (sent_at, (tx, chat)) = (session.source().sent_at, session.parts());
    if let Some(quoted) = &input.quoted {
        let tags = outbox::topics_of(tx, chat.audience(), quoted.id).await?;
        return Ok(Spoken { topics: Topic::all_of(&tags).collect(), is_at_hand: true });
    }
    let said = outbox::last_topics(tx, chat.audience(), sent_at - TOPIC_LASTS).await?;
    // "Cancel that" may mean the very words that were not understood.
    let counts_asides = when::is_cancellation(&input.text);
    let seen = || {
        said.iter().filter_map(|(tags, at)| {
            let topics: Vec<_> = Topic::all_of(tags).collect();
            // An answer counts however late it was written, since it belongs to an earlier message.
            let was_seen = !topics.contains(&Topic::Unasked) || *at < sent_at + DATE_GRAIN;
            let counts = was_seen && (counts_asides || topics.first() != Some(&Topic::Aside));
            counts.then(|| Spoken { topics, is_at_hand: sent_at - *at <= STILL_CORRECTING })
        })
    };
    let last = seen().next().unwrap_or_default();
    let confirmed = seen()
        .find(|one| !one.topics.contains(&Topic::Unasked))
        .filter(|one| {
            one.is_at_hand
                && last.topics.contains(&Topic::Unasked)
                && intent::is_second_thought(&input.text)
        })
        .unwrap_or_default();
    let of = match confirmed.topics.first() {
        Some(Topic::Reminder(id)) => Of::Reminder(*id),
        Some(Topic::Item(id)) => Of::Item(*id),
        _ => return Ok(last),
    };
    let came = match last.topics.first() {
        Some(Topic::Occurrence(id)) => occurrences::get(tx, chat.audience(), *id).await?,
        _ => None,
    };
    Ok(if came.is_some_and(|occurrence| occurrence.of() == of) { last } else { confirmed })
}
