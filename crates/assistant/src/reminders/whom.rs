//! Sends a request to those whom it addresses, or first asks who they are.

use chrono::{DateTime, Utc};
use db::Result;
use memory::{
    facts::sharing,
    preferences::{self as stored, Category, Entry, Key, Scope},
};
use people::families;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Doubt, Moment, Reading, Request};

use super::{
    Goal, Origin,
    addressing::{self, Family, Members, Whom},
    edits::Named,
    errands::Addressee,
    pursue,
};
use crate::{
    chat::Chat,
    family,
    input::Input,
    preferences,
    questions::{self, Pending},
    reply::Reply,
};

/// The key of the preference that holds the names of those whom the person means by "us".
const US_KEY: &str = "us";

/// A reminder that has all but its addressee. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
struct Unaddressed {
    /// Kept as words, since the time is read on the addressee's clock.
    wording: Wording,
    said_at: DateTime<Utc>,
    origin: Origin,
    answering: Option<i32>,
}

/// Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wording {
    Typed { for_them: Clean, for_me: Clean },
    Planned { subject: Clean, when: Clean },
}

/// "Whom shall I remind?" Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WhomQuestion {
    reminder: Unaddressed,
    /// One for each button. The last is the asker alone.
    choices: Vec<Members>,
    /// The answer is remembered as the meaning of "us".
    defines_us: bool,
}

/// Why a model's reminder for another member was neither set nor asked about.
pub(crate) enum Unusable {
    Addressee,
    Time,
}

/// `None` unless the message asks for a reminder and names someone in the family as if it were for them.
pub(crate) async fn requested(chat: &mut Chat, input: &Input) -> Result<Option<Reply>> {
    if !addressing::has_verb(&input.text) {
        return Ok(None);
    }
    let Some(family) = load_family(chat).await? else { return Ok(None) };
    let Some(address) = addressing::read(&input.text, &family, chat.moment()) else {
        return Ok(None);
    };
    let (for_them, for_me) = (Clean::new(address.for_them), Clean::new(address.for_me));
    let reminder = Unaddressed::new(chat, input, Wording::Typed { for_them, for_me });
    reminder.send_or_ask(chat, &family, address.whom).await.map(Some)
}

/// Sets a model's reminder if the person's own message addresses those very members. Otherwise asks.
pub(crate) async fn planned(
    chat: &mut Chat,
    input: &Input,
    names: &str,
    subject: Clean,
    when: Clean,
) -> Result<std::result::Result<Reply, Unusable>> {
    let family = load_family(chat).await?.filter(|family| !family.others.is_empty());
    let Some(family) = family else { return Ok(Err(Unusable::Addressee)) };
    let addressed = addressing::addressed_in(&input.text, &family, chat.moment());
    let Some(members) = family.listed(names) else { return Ok(Err(Unusable::Addressee)) };
    if when::read_parts(&subject, &when, false, chat.moment()).is_none() {
        return Ok(Err(Unusable::Time));
    }
    let is_asked_for = addressed.contains(&Whom::Sure(members.clone()))
        && sharing::is_own_wording(&subject, &input.text)
        && !sharing::is_secret(&input.text)
        && !sharing::is_rather_about_them(&subject);
    let open = addressed.into_iter().find(
        |whom| matches!(whom, Whom::OneOf(choices) | Whom::Us(choices) if choices.contains(&members)),
    );
    let whom = match open {
        _ if members == Members::from([family.me]) => Whom::Me,
        _ if is_asked_for => Whom::Sure(members),
        Some(open) => open,
        None => Whom::OneOf(vec![members]),
    };
    let reminder = Unaddressed::new(chat, input, Wording::Planned { subject, when });
    reminder.send_or_ask(chat, &family, whom).await.map(Ok)
}

/// `None` if no person is speaking.
async fn load_family(chat: &mut Chat) -> Result<Option<Family>> {
    let Some(me) = chat.audience.speaker_id() else { return Ok(None) };
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let mut family = Family { me, others, us: None, in_group: chat.audience.is_group() };
    if let (Ok(key), 2..) = (US_KEY.parse::<Key>(), family.others.len()) {
        let us = stored::find(&mut chat.tx, &chat.audience, &key, None).await?;
        let us =
            us.filter(|us| us.entry.active).and_then(|us| family.listed(&us.entry.value_human));
        family.us = us.map(|us| family.with_me(&us));
    }
    Ok(Some(family))
}

impl Unaddressed {
    fn new(chat: &Chat, input: &Input, wording: Wording) -> Self {
        Self {
            wording,
            said_at: chat.sent_at,
            origin: Origin::of(input),
            answering: chat.answering,
        }
    }

    async fn send_or_ask(self, chat: &mut Chat, family: &Family, whom: Whom) -> Result<Reply> {
        let alone = Members::from([family.me]);
        let (mut choices, defines_us) = match whom {
            Whom::Me => return self.send(chat, family, &alone).await,
            Whom::Sure(members) => return self.send(chat, family, &members).await,
            Whom::OneOf(choices) => (choices, false),
            Whom::Us(choices) => (choices, true),
        };
        choices.push(alone);
        WhomQuestion { reminder: self, choices, defines_us }.ask(chat, family).await
    }

    async fn send(&self, chat: &mut Chat, family: &Family, members: &Members) -> Result<Reply> {
        let origin = self.origin.clone();
        if *members == Members::from([family.me]) {
            let reading = self.reading(chat, chat.standing.zone, true);
            let named = Some(Box::new(Named::of(&reading, chat.standing.zone)));
            return pursue(chat, &Goal::New(Origin { named, ..origin }), reading).await;
        }
        let to = Addressee::of(chat, family, members).await?;
        let reading = self.reading(chat, to.zone, false);
        pursue(chat, &Goal::Errand(to, origin), reading).await
    }

    /// What was asked for, as of when it was said. If that time has gone by since, it asks for another.
    fn reading(&self, chat: &Chat, zone: when::Zone, is_own: bool) -> Reading {
        let moment = Moment { now: self.said_at, zone };
        let reading = match &self.wording {
            Wording::Typed { for_them, for_me } => match when::read(for_me, moment) {
                own if is_own && own != Reading::NotARequest => own,
                _ => when::read(for_them, moment),
            },
            Wording::Planned { subject, when } => {
                when::read_parts(subject, when, false, moment).unwrap_or(Reading::NotARequest)
            }
        };
        match reading {
            Reading::Request(Request { subject, schedules, nag, .. })
                if schedules.iter().all(|one| one.next_after(chat.sent_at).is_none()) =>
            {
                let (doubt, options, draft) = (Doubt::Past, Vec::new(), when::Draft::default());
                let question =
                    when::Question { subject: String::new(), doubt, options, nag, draft };
                Reading::Ask(question.about(subject, nag))
            }
            reading => reading,
        }
    }
}

impl WhomQuestion {
    async fn ask(self, chat: &mut Chat, family: &Family) -> Result<Reply> {
        let t = chat.texts();
        let reading = self.reminder.reading(chat, chat.standing.zone, false);
        let subject = Some(reading.subject()).filter(|subject| !subject.is_empty());
        let subject = subject.or(self.reminder.origin.quote.as_deref());
        let question = if self.defines_us { t.who_are_us() } else { t.whom_to_remind() };
        let lines = [question].into_iter().chain(subject.map(|subject| t.they_will_see(subject)));
        let text = lines.collect::<Vec<_>>().join("\n");
        let labels = self.choices.iter().map(|members| label(chat, family, members)).collect();
        questions::ask(chat, Pending::Whom(Box::new(self)), text, labels).await
    }

    pub(crate) async fn answer_pressed(&self, chat: &mut Chat, index: usize) -> Result<Reply> {
        match (load_family(chat).await?, self.choices.get(index)) {
            (Some(family), Some(members)) => self.settle(chat, &family, members).await,
            _ => Ok(Reply::new(chat.texts().question_expired())),
        }
    }

    /// `None` if the text is no answer.
    pub(crate) async fn answer_typed(&self, chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
        let Some(family) = load_family(chat).await? else { return Ok(None) };
        let members = match (family.listed(text), &self.choices[..]) {
            (Some(members), _) if self.defines_us => family.with_me(&members),
            (Some(members), _) => members,
            (None, _) if !addressing::is_agreement(text) => return Ok(None),
            (None, [them, _me]) => them.clone(),
            // "Yes" chooses none of several.
            (None, _) => return self.clone().ask(chat, &family).await.map(Some),
        };
        self.settle(chat, &family, &members).await.map(Some)
    }

    async fn settle(&self, chat: &mut Chat, family: &Family, members: &Members) -> Result<Reply> {
        if !members.is_subset(&family.everyone()) {
            let mut rest = self.clone();
            rest.choices.retain(|choice| choice.is_subset(&family.everyone()));
            let question = rest.ask(chat, family).await?;
            return Ok(Reply::new(chat.texts().no_longer_family()).then(question));
        }
        chat.answering = self.reminder.answering.or(chat.answering);
        let reply = self.reminder.send(chat, family, members).await?;
        if !self.defines_us || members.len() < 2 {
            return Ok(reply);
        }
        let names = Clean::new(names(family, members));
        let entry =
            US_KEY.parse().and_then(|key| Entry::new(Scope::Global, key, Category::Other, &names));
        let Ok(entry) = entry else { return Ok(reply) };
        preferences::store(chat, &entry).await?;
        let remembered = Reply::new(chat.texts().us_remembered(names, US_KEY));
        Ok(reply.then(remembered).then_maybe(preferences::notion_question(chat).await?))
    }
}

fn label(chat: &Chat, family: &Family, members: &Members) -> String {
    let (t, left_out) = (chat.texts(), &family.everyone() - members);
    match (members.contains(&family.me), members.len(), left_out.len()) {
        (false, ..) => names(family, members),
        (_, 1, _) if family.in_group => t.remind_here(),
        (_, 1, _) => t.only_me(),
        (_, 3.., 0) => t.everyone(),
        (_, 3.., 1) => t.everyone_but(names(family, &left_out)),
        _ => t.me_and(names(family, members)),
    }
}

/// The names of the `members`, without the speaker's.
fn names(family: &Family, members: &Members) -> String {
    let named = family.others.iter().filter(|other| members.contains(&other.id));
    family::names(&named.cloned().collect::<Vec<_>>())
}
