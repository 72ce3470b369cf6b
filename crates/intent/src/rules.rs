//! The rules by name, and which is tried before which.

use sanitize::Clean;
use when::Reading;

use crate::{
    Asked, Intent, Scene, addressing, answers, by_name,
    changes::{self, amending, asking, notices, occurrences, reach},
    chores, commands, cutting, deeds, doses, events, follow_ups, free_time, grammar, household,
    last_resort, lasting,
    lexicon::{LATE_ORDER, NOTIFY, THANKS},
    lists, shopping, undo, views,
};

/// One way to recognise a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// `/today`.
    Command,
    /// "Forget about Zelda".
    Forget,
    /// To the open question.
    Answer,
    Undo,
    /// "This Sunday only", right after a change.
    Narrow,
    /// What `Occurrences`, `Amend`, `Notice` and `When` read, said of "it".
    AboutIt,
    /// "At 11am", right after a confirmation.
    BareTime,
    /// "No, at 6", "done", "snooze".
    FollowUp,
    /// "What was it before?"
    Earlier,
    /// "Always warn me 15 minutes before".
    StandingNotice,
    /// Two requests or more, each read by a later rule.
    Several,
    /// "Tell Anna I'm late".
    PassOn,
    /// "Gave Mia Calpol at 10".
    Dose,
    /// "Our daughter Mia is 7".
    Household,
    /// "Task for Tom: clear the gutters", "whose turn is it?"
    Chore,
    /// "Add sunscreen to the packing list".
    List,
    /// "Mum's birthday is 14 March".
    Occasion,
    /// "Add a task…", "my reminders".
    PlainCommand,
    /// "What did you do yesterday?"
    ActionLog,
    /// "What's on Friday?"
    Plans,
    /// "Remind me a day before the dentist".
    Notice,
    FreeTime,
    /// A thing that is called what it is: "cancel my 7am alarm", "put lunch on my calendar".
    Composed,
    /// "Schedule dentist tomorrow at 2pm".
    Event,
    /// "Start a 5 minute timer", "book a meeting on Friday".
    NewThing,
    /// "No piano next week", "piano is at 5 tomorrow".
    Occurrences,
    /// "Move the dentist to Friday".
    ChangeByName,
    /// "Rename…", "extend…", "the dentist is at 12 High Street".
    Amend,
    /// "When is the dentist?"
    When,
    /// An event with no request: "half term 15-19 feb".
    Stated,
    /// "Remind Tom to…"
    Errand,
    Reminder,
    /// A reminder with no verb: "pasta in 11 min".
    Note,
    /// "Done: buy milk".
    ReportedDone,
    /// "Taken", «вынес мусор».
    Deed,
    /// "Did Mum take her pills?"
    Record,
    /// The answer to a question that any words can answer.
    AnyWords,
    Shopping,
    /// "I work from 9 to 5".
    Routines,
    /// "Mia is allergic to nuts".
    OfDependant,
    Forward,
    /// "What do you know about the boiler?"
    Recall,
    /// "Tomorrow", "next week".
    LoneDay,
    /// "Am I busy on Friday?"
    Browse,
    /// A search for what `When` didn't find.
    Lookup,
    Thanks,
    /// "Book club is off, take it out".
    Loose,
    Greeting,
    /// Any other question.
    Question,
    /// Any other statement.
    Statement,
}

/// A rule is tried before those below it.
pub(crate) const PRECEDENCE: [Rule; 50] = [
    Rule::Command,
    // Such a message is not logged, so no other rule may keep its words.
    Rule::Forget,
    // These six go by the conversation, and read a message whole or not at all.
    Rule::Answer,
    Rule::Undo,
    Rule::Narrow,
    // Before follow-ups, to which "make it 2 hours" and "an hour before" are moves.
    Rule::AboutIt,
    Rule::BareTime,
    Rule::FollowUp,
    Rule::Earlier,
    Rule::StandingNotice,
    Rule::Several,
    // Before all that could take the words for Anna as the speaker's own request.
    Rule::PassOn,
    Rule::Dose,
    Rule::Household,
    Rule::Chore,
    Rule::List,
    // Before "remember…", which would keep a birthday as a fact.
    Rule::Occasion,
    Rule::PlainCommand,
    Rule::ActionLog,
    Rule::Plans,
    Rule::Notice,
    Rule::FreeTime,
    // Before the rules that go by a name, which would take "7am alarm" for one.
    Rule::Composed,
    Rule::Event,
    Rule::NewThing,
    // The narrower change comes first, so that one lesson is never taken for them all.
    Rule::Occurrences,
    Rule::ChangeByName,
    Rule::Amend,
    Rule::When,
    Rule::Stated,
    Rule::Errand,
    Rule::Reminder,
    Rule::Note,
    Rule::ReportedDone,
    Rule::Deed,
    Rule::Record,
    // Before shopping, since "buy milk" is a usual answer to "What is the task?".
    Rule::AnyWords,
    Rule::Shopping,
    Rule::Routines,
    Rule::OfDependant,
    Rule::Forward,
    Rule::Recall,
    Rule::LoneDay,
    Rule::Browse,
    Rule::Lookup,
    Rule::Thanks,
    // The last resort, which is tried even after a rule was refused.
    Rule::Loose,
    Rule::Greeting,
    Rule::Question,
    Rule::Statement,
];

/// What a rule made of some words.
pub(crate) struct Found {
    pub(crate) intent: Intent,
    pub(crate) is_tentative: bool,
}

impl Found {
    pub(crate) fn sure(intent: Intent) -> Self {
        Self { intent, is_tentative: false }
    }

    pub(crate) fn tentative(intent: Intent) -> Self {
        Self { intent, is_tentative: true }
    }
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Forget => "forget",
            Self::Answer => "answer",
            Self::Undo => "undo",
            Self::Narrow => "narrow",
            Self::AboutIt => "about_it",
            Self::BareTime => "bare_time",
            Self::FollowUp => "follow_up",
            Self::Earlier => "earlier",
            Self::StandingNotice => "standing_notice",
            Self::Several => "several",
            Self::PassOn => "pass_on",
            Self::Dose => "dose",
            Self::Household => "household",
            Self::Chore => "chore",
            Self::List => "list",
            Self::OfDependant => "of_dependant",
            Self::Occasion => "occasion",
            Self::PlainCommand => "plain_command",
            Self::ActionLog => "action_log",
            Self::Plans => "plans",
            Self::Event => "event",
            Self::Occurrences => "occurrences",
            Self::ChangeByName => "change_by_name",
            Self::Amend => "amend",
            Self::Notice => "notice",
            Self::FreeTime => "free_time",
            Self::When => "when",
            Self::Stated => "stated",
            Self::Errand => "errand",
            Self::Reminder => "reminder",
            Self::Note => "note",
            Self::ReportedDone => "reported_done",
            Self::Deed => "deed",
            Self::Record => "record",
            Self::AnyWords => "any_words",
            Self::Shopping => "shopping",
            Self::Routines => "routines",
            Self::Forward => "forward",
            Self::Recall => "recall",
            Self::LoneDay => "lone_day",
            Self::Browse => "browse",
            Self::Lookup => "lookup",
            Self::Thanks => "thanks",
            Self::Composed => "composed",
            Self::NewThing => "new_thing",
            Self::Loose => "loose",
            Self::Greeting => "greeting",
            Self::Question => "question",
            Self::Statement => "statement",
        }
    }

    /// Whether it takes what no other rule reads, which happens only with no model.
    pub fn is_last_resort(self) -> bool {
        matches!(self, Self::Loose | Self::Greeting | Self::Question | Self::Statement)
    }

    /// Whether what it reads counts only if such a thing is stored, even beside a sure request.
    pub fn is_tentative(self) -> bool {
        matches!(self, Self::Loose | Self::Deed)
    }

    /// Its readings of `text`, the likeliest first.
    pub(crate) fn read(self, text: &str, scene: &Scene) -> Vec<Found> {
        let sure = |intent: Option<Intent>| Vec::from_iter(intent.map(Found::sure));
        let tentative = |intents: Vec<Intent>| intents.into_iter().map(Found::tentative).collect();
        let named = |reader| tentative(Vec::from_iter(changes::by_name(reader, text, scene)));
        let moment = scene.moment;
        let awaits_words =
            matches!(scene.asked, Some(Asked::Title(_) | Asked::FactWords | Asked::ListName));
        match self {
            // A model answers these better, and a lone "today" may be an answer to it.
            Self::Forward
            | Self::Recall
            | Self::LoneDay
            | Self::Browse
            | Self::Lookup
            | Self::Thanks
            | Self::Greeting
            | Self::Question
            | Self::Statement
                if scene.has_model =>
            {
                Vec::new()
            }
            // Words with no request in them are the title or the fact that was asked for.
            Self::Occasion
            | Self::Stated
            | Self::Occurrences
            | Self::Deed
            | Self::PassOn
            | Self::Dose
            | Self::Household
            | Self::List
                if awaits_words =>
            {
                Vec::new()
            }
            Self::Earlier => tentative(Vec::from_iter(lasting::earlier(text))),
            Self::StandingNotice => {
                sure(lasting::standing_notice(text).filter(|_| !scene.is_reply))
            }
            Self::Narrow => sure(reach::narrowing(text, scene)),
            Self::AboutIt => sure(changes::of_it(text, scene)),
            Self::Occasion => sure(events::occasions::read(text, moment).map(Intent::AddEvent)),
            Self::Stated => sure(events::statements::read(text, moment).map(Intent::AddEvent)),
            Self::Occurrences => in_either_order(text, |text| {
                tentative(Vec::from_iter(changes::by_name(occurrences::read, text, scene)))
            }),
            Self::Amend => named(amending::read),
            Self::Notice => {
                // «За час до стоматолога предупреди».
                let fronted = NOTIFY.before(text).and_then(|_| cutting::fronted(NOTIFY, text));
                tentative(Vec::from_iter(changes::by_name(
                    notices::read,
                    fronted.as_deref().unwrap_or(text),
                    scene,
                )))
            }
            Self::When => named(asking::read),
            Self::Lookup => sure(asking::search(text, scene)),
            Self::Command => sure(commands::slash(text, scene)),
            Self::Forget => sure(commands::forgetting(text, scene)),
            Self::Answer => sure(answers::read(text, scene).map(Intent::Answer)),
            Self::Undo => sure(undo::read(text, scene)),
            Self::BareTime => tentative(Vec::from_iter(follow_ups::bare_time(text, scene))),
            Self::FollowUp => tentative(follow_ups::read(text, scene)),
            // These yield several intents at once, which `reading` collects.
            Self::Several | Self::Loose => Vec::new(),
            Self::PassOn => sure(
                scene
                    .family
                    .filter(|_| !scene.has_attachment)
                    .and_then(|family| addressing::passing_on::read(text, family, moment)),
            ),
            Self::PlainCommand => sure(commands::plain(text, scene)),
            Self::ActionLog => sure(views::action_log(text, moment).map(Intent::Show)),
            Self::Plans => sure(views::plans(text, moment).map(Intent::Show)),
            Self::Event => sure(events::read(text, moment)),
            Self::ChangeByName => in_either_order(text, |text| by_name::change(text, moment)),
            Self::FreeTime => sure(free_time::read(text, moment).map(Intent::Show)),
            Self::Errand => {
                let address =
                    scene.family.and_then(|family| addressing::read(text, family, moment));
                sure(address.map(Intent::AddErrand))
            }
            Self::Reminder | Self::Note => {
                let is_its_own = when::has_request_verb(text) == (self == Self::Reminder);
                let reading = is_its_own.then(|| when::read(text, moment));
                sure(
                    reading
                        .filter(|reading| *reading != Reading::NotARequest)
                        .map(Intent::AddReminder),
                )
            }
            Self::ReportedDone => tentative(by_name::reported_done(text)),
            Self::Deed => tentative(Vec::from_iter(deeds::report(text, scene))),
            Self::Record => tentative(Vec::from_iter(deeds::question(text))),
            Self::AnyWords => sure(answers::any_words(text, scene).map(Intent::Answer)),
            Self::Shopping => shopping::read(text, scene),
            Self::Dose => doses::read(text, scene),
            Self::Household => household::read(text, scene),
            Self::Chore => chores::read(text, scene),
            Self::List => lists::read(text, scene),
            Self::OfDependant => household::statement(text, scene),
            Self::Routines => {
                let stated = Vec::from_iter(
                    memory::facts::stated_routines(text).into_iter().map(Clean::new),
                );
                let is_stated = !stated.is_empty() && !crate::hurried::is_denied(text);
                sure((scene.has_memory && is_stated).then_some(Intent::Routines(stated)))
            }
            Self::Forward => {
                tentative(Vec::from_iter(scene.has_attachment.then_some(Intent::OfferForForward)))
            }
            Self::Recall => sure(views::recall(text)),
            Self::LoneDay => sure(views::lone_day(text, moment).map(Intent::Show)),
            Self::Browse => sure(grammar::plans(text, scene)),
            Self::Composed => {
                let mut found = grammar::read(text, scene);
                // "Clear the calendar" may be the task that was asked for.
                found.retain(|one| !awaits_words || !matches!(one.intent, Intent::Change(..)));
                found
            }
            // "Set a reminder for Tom" is an errand.
            Self::NewThing => sure(grammar::addition(text, scene).filter(|intent| {
                !matches!(intent, Intent::AddReminder(_))
                    || Self::Errand.read(text, scene).is_empty()
            })),

            Self::Greeting => sure(last_resort::courtesy(text)),
            Self::Question => sure(last_resort::question(text, scene)),
            Self::Statement => sure(last_resort::statement(text, scene)),
            Self::Thanks => sure(THANKS.is(text).then_some(Intent::Thanks)),
        }
    }
}

/// Russian may give the name before the verb: «стоматолога отмени».
fn in_either_order(text: &str, read: impl Fn(&str) -> Vec<Found>) -> Vec<Found> {
    let found = read(text);
    let is_plain = || found.is_empty() && !text.contains(',') && !when::has_request_verb(text);
    let fronted = cutting::fronted(LATE_ORDER, text).filter(|_| is_plain());
    fronted.map_or(found, |text| read(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_has_one_place_and_its_own_name() {
        assert_eq!(PRECEDENCE.map(|rule| rule as usize), std::array::from_fn(|place| place));
        let names = std::collections::BTreeSet::from(PRECEDENCE.map(Rule::name));
        assert_eq!(names.len(), PRECEDENCE.len());
    }

    #[test]
    fn the_earlier_of_two_rules_that_read_a_message_takes_it() {
        let moment =
            when::Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC };
        let blank = Scene::blank(moment);
        let asked = |asked| Scene { asked: Some(asked), ..blank };
        let confirmed = Scene {
            it: Some(crate::It::Reminder { subject: "bins" }),
            follows_change: true,
            ..blank
        };
        let event = Scene { it: Some(crate::It::Event), ..confirmed };
        let title = asked(Asked::Title(agenda::items::Kind::Task));
        for (text, scene, winner, loser) in [
            ("/addtask remind me at 5pm", blank, Rule::Command, Rule::Reminder),
            ("forget about Zelda", title, Rule::Forget, Rule::AnyWords),
            ("cancel", Scene { asked: Some(Asked::Zone), ..confirmed }, Rule::Answer, Rule::Undo),
            ("cancel", confirmed, Rule::Undo, Rule::FollowUp),
            ("no, remind me at 5pm", confirmed, Rule::FollowUp, Rule::Reminder),
            ("add a task remind me at 5pm", blank, Rule::PlainCommand, Rule::Reminder),
            ("remind me at 5pm to cook", title, Rule::Reminder, Rule::AnyWords),
            ("buy milk tomorrow at 5pm", blank, Rule::Note, Rule::Shopping),
            ("remember mum's birthday is 14 March", blank, Rule::Occasion, Rule::PlainCommand),
            ("make it 2 hours", event, Rule::AboutIt, Rule::FollowUp),
            ("cancel piano on Friday", blank, Rule::Occurrences, Rule::ChangeByName),
            ("piano tomorrow at 5pm", blank, Rule::Occurrences, Rule::Note),
            ("no school on Friday", blank, Rule::Occurrences, Rule::Stated),
            ("remind me a day before the dentist", blank, Rule::Notice, Rule::Reminder),
            ("when is the dentist", blank, Rule::When, Rule::Lookup),
            ("buy milk", title, Rule::AnyWords, Rule::Shopping),
            ("cancel my 7am alarm", blank, Rule::Composed, Rule::ChangeByName),
            ("what do we have on Friday", blank, Rule::Plans, Rule::Browse),
        ] {
            assert!(!loser.read(text, &scene).is_empty(), "{text}");
            assert_eq!(crate::read(text, &scene)[0].rule, winner, "{text}");
        }
    }
}
