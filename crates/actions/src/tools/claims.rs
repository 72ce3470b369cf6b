//! Keeps a model's word that it has done something from being passed on as true.
//!
//! What was done in this turn is confirmed by code, so a claim of that is only dropped. A claim with
//! nothing behind it is dropped too, and the person is told. A statement about what is stored stays.

use agenda::items::Kind;
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use memory::action_log::{self, Verb};
use serde::{Deserialize, Serialize};
use words::{Phrases, Words};

use super::{Work, step::is_so_already};
use crate::{
    Change, ErrandChange, EventChange, ItemChange, ListChange, OccurrenceChange, Outcome,
    PreferenceChange, ReminderChange, Session, errands, find, lexicon::AND,
};

words::lexicon! {
    files = ["../../lexicon/claims.en.txt", "../../lexicon/claims.ru.txt"];
    PROMISES,
    /// "I'll remind you that you said so" promises nothing, unless it names a time.
    REPEATS,
    /// With [`MADE`], a promise.
    REMINDER_OR_ALARM,
    MADE,
    ADDED,
    CHANGED,
    REMOVED,
    SENT,
    /// They say that a thing is in the calendar, and not who put it there.
    PLANNED,
    /// Before such a verb, they make it the model's own deed.
    I_HAVE,
    /// The same, for the thing that it was done to.
    HAS_BEEN,
    /// Verbs that are the model's own deed unless another doer is named.
    BY_ITSELF,
    /// Those that are so only at the start of a clause.
    OPENING,
    ANOTHER_DOER,
    /// A denial, an offer or a condition.
    NOT_DONE,
    /// What was changed is the model's own text.
    IN_THE_TEXT,
    /// It is about an earlier turn.
    EARLIER,
    /// By themselves, as a whole sentence.
    DONE,
    /// They stand in a claim, or in a question about one, and name nothing.
    SPARE,
    /// They begin a clause of its own.
    SO,
    /// The sentence tells what there is.
    THERE_IS,
    /// Where the assistant keeps things.
    STORE,
}

/// The action log is searched so far back, and so many of its entries.
const LATELY: TimeDelta = TimeDelta::days(3);
const MAX_LOGGED: u32 = 500;
const BETWEEN_CLAUSES: [char; 4] = [',', ';', '—', '–'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Claim {
    /// Something will come at a time.
    Promise,
    Added,
    Changed,
    Removed,
    Sent,
    /// "It is in the diary." Only the agenda bears it out, since it may be about another thing than was changed.
    Planned,
    /// "Done."
    Done,
}

/// The claims that a turn's outcomes bear out.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Deeds(Vec<Claim>);

impl Deeds {
    pub(super) fn note(&mut self, outcome: &Outcome) {
        use Claim::*;
        let Outcome::Done(done) = outcome else {
            if is_so_already(outcome) {
                self.0.extend([Done, Added]);
            }
            return;
        };
        let claims: &[Claim] = match &done.change {
            _ if done.is_undo => &[Added, Changed, Removed],
            Change::Reminder(_, ReminderChange::Deleted)
            | Change::Errand(_, ErrandChange::CalledOff)
            | Change::Item(_, ItemChange::Deleted)
            | Change::Event(_, EventChange::Deleted)
            | Change::List(_, ListChange::Removed(..) | ListChange::Deleted)
            | Change::Preference(PreferenceChange::Removed(_)) => &[Removed, Changed],
            Change::Reminder(new, ReminderChange::Changed { old, .. })
                if new.schedules == old.schedules && !old.paused && new.nag == old.nag =>
            {
                &[Changed, Removed]
            }
            Change::Reminder(_, ReminderChange::Added)
            | Change::Event(_, EventChange::Added(_)) => &[Added, Promise],
            Change::Errand(_, ErrandChange::Set) => &[Added, Promise, Sent],
            Change::Reminder(..)
            | Change::Errand(..)
            | Change::Occurrence(_, OccurrenceChange::Snoozed(..)) => &[Changed, Removed, Promise],
            Change::Event(..) => &[Added, Changed, Removed, Promise],
            Change::Item(item, change) => {
                match (change, item.fields.due.is_some() && item.kind != Kind::Journal) {
                    (ItemChange::Added | ItemChange::KeptPersonal { .. }, true) => {
                        &[Added, Promise]
                    }
                    (ItemChange::Added | ItemChange::KeptPersonal { .. }, false) => &[Added],
                    (_, true) => &[Added, Changed, Promise],
                    (_, false) => &[Added, Changed],
                }
            }
            Change::List(_, ListChange::Added { .. } | ListChange::Created) => &[Added, Changed],
            Change::List(..) | Change::Occurrence(..) => &[Changed, Removed],
            _ => &[Added, Changed],
        };
        self.0.extend([Done].iter().chain(claims));
        done.next.iter().for_each(|next| self.note(next));
    }
}

/// What is left of a model's words.
pub struct Checked {
    pub text: String,
    /// It claimed something that has not been done.
    pub has_false_claim: bool,
}

pub async fn check(session: &mut Session, work: &Work, text: &str) -> Result<Checked> {
    let others = session.others().await?;
    let names = Vec::from_iter(others.iter().map(|other| other.name.as_str()));
    let mut checked = Checked { text: String::new(), has_false_claim: false };
    for sentence in sentences(text) {
        let claims = claims(sentence, &names);
        let unbacked = Vec::from_iter(claims.iter().filter(|claim| !work.deeds.0.contains(claim)));
        let mut is_true = true;
        for claim in &unbacked {
            is_true &= was_so_before(session, **claim, sentence).await?;
        }
        checked.has_false_claim |= !is_true;
        if is_true && unbacked.len() == claims.len() {
            checked.text.push_str(sentence);
        } else if let Some(question) = question_in(sentence) {
            let mut letters = question.trim_start().chars();
            checked
                .text
                .extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
        } else if sentence.ends_with('\n') && !checked.text.is_empty() {
            checked.text.push('\n');
        }
    }
    checked.text = checked.text.trim().to_owned();
    Ok(checked)
}

/// Each with the space after it.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut has_ended = false;
    text.split_inclusive(move |c: char| {
        let is_end = c == '\n' || (has_ended && c == ' ');
        has_ended =
            matches!(c, '.' | '!' | '?') || (has_ended && matches!(c, '*' | '_' | '"' | '»'));
        is_end
    })
}

/// The last clause of "I've moved it, anything else?", which alone asks.
fn question_in(sentence: &str) -> Option<&str> {
    sentence.rsplit(BETWEEN_CLAUSES).next().filter(|_| sentence.contains('?'))
}

/// `names` are of the people who may have done it instead.
fn claims(sentence: &str, names: &[&str]) -> Vec<Claim> {
    if Words::of(sentence).are(DONE) && !sentence.contains('?') {
        return vec![Claim::Done];
    }
    let stated = &sentence[..sentence.len() - question_in(sentence).map_or(0, str::len)];
    let own_part =
        |clause| SO.splits(clause).next().map_or([clause, ""], |(first, rest)| [first, rest]);
    let mut found = Vec::new();
    for clause in stated.split(BETWEEN_CLAUSES).flat_map(own_part) {
        let words = Words::of(clause);
        if words.contain(NOT_DONE) {
            continue;
        }
        let only_repeats = Words::of(sentence).contain(REPEATS) && !when::mentions_time(sentence);
        if (words.contain(PROMISES) && !only_repeats)
            || (words.contain(REMINDER_OR_ALARM) && words.contain(MADE))
        {
            found.push(Claim::Promise);
            continue;
        }
        let earlier = found.len();
        let is_anothers = |before: &str| {
            Words::of(before).contain(ANOTHER_DOER)
                || names.iter().any(|name| Words::of(before).before(&Words::of(name)).is_some())
        };
        let all = Vec::from_iter(words.each());
        for at in (0..all.len()).filter(|_| !Words::of(sentence).contain(IN_THE_TEXT)) {
            let (before, rest) =
                (all[..at].join(" "), Words::of(&all[at..all.len().min(at + 3)].join(" ")));
            let verbs = [
                (ADDED, Claim::Added),
                (CHANGED, Claim::Changed),
                (REMOVED, Claim::Removed),
                (SENT, Claim::Sent),
            ];
            let Some((_, claim)) = verbs.into_iter().find(|(verbs, _)| rest.start_with(*verbs))
            else {
                continue;
            };
            let follows = |cues: Phrases| {
                (at.saturating_sub(4)..at).any(|from| Words::of(&all[from..at].join(" ")).are(cues))
            };
            let is_own = follows(I_HAVE)
                || follows(HAS_BEEN)
                || (!found.is_empty() && follows(AND))
                || (rest.start_with(BY_ITSELF) && !is_anothers(&before))
                || (at == 0 && rest.start_with(OPENING));
            found.extend(is_own.then_some(claim));
        }
        found.extend((found.len() == earlier && words.contain(PLANNED)).then_some(Claim::Planned));
    }
    found
}

/// Whether the sentence is true of something that an earlier turn did.
async fn was_so_before(session: &mut Session, claim: Claim, sentence: &str) -> Result<bool> {
    let (own, words) = (subject(session, sentence), Words::of(sentence));
    // "The concert has been moved", of a forwarded letter.
    if !words.contain(I_HAVE)
        && !words.contain(STORE)
        && claim != Claim::Promise
        && find::has_half_of(&own, &session.source.attached)
    {
        return Ok(true);
    }
    // "Yes, I'll remind you" leaves the thing to the message that it answers.
    let about = match own.is_empty() {
        true if words.contain(THERE_IS) => return is_to_come(session, None, sentence).await,
        true => subject(session, &session.source.words),
        false => own,
    };
    let has_time = when::find_due(sentence, session.moment()).is_ok();
    let verbs: &[Verb] = match claim {
        Claim::Promise => return is_to_come(session, Some(&about), sentence).await,
        // An answer may come from memory. It misleads where the person has just named a plan.
        Claim::Planned => {
            let said = &session.source.words;
            let names_a_plan = when::mentions_time(said) && !said.contains('?');
            return Ok(!names_a_plan || is_to_come(session, Some(&about), "").await?);
        }
        Claim::Done | Claim::Sent => return Ok(false),
        Claim::Changed if has_time && is_to_come(session, Some(&about), sentence).await? => {
            return Ok(true);
        }
        Claim::Added if is_to_come(session, Some(&about), sentence).await? => return Ok(true),
        _ if !words.contain(EARLIER) => return Ok(false),
        Claim::Added => &[Verb::Added],
        Claim::Changed => &[Verb::Changed, Verb::Finished, Verb::Snoozed],
        Claim::Removed => &[Verb::Deleted, Verb::Finished],
    };
    let (now, (tx, chat)) = (session.now(), session.parts());
    let log = action_log::during(
        tx,
        &chat.audience,
        now - LATELY..now + TimeDelta::seconds(1),
        MAX_LOGGED,
    )
    .await?;
    Ok(log
        .iter()
        .any(|one| verbs.contains(&one.action.verb) && is_named(&one.action.words, &about)))
}

/// The words that may name a thing.
fn subject(session: &Session, text: &str) -> String {
    let rest = when::find_due(text, session.moment()).map_or(text.to_owned(), |due| due.rest);
    let is_spare = |word: &&str| {
        [SPARE, ADDED, CHANGED, REMOVED, MADE, EARLIER, REMINDER_OR_ALARM]
            .iter()
            .any(|cues| Words::of(word).are(*cues))
    };
    Vec::from_iter(Words::of(&rest).each().filter(|word| !is_spare(word))).join(" ")
}

fn is_named(title: &str, subject: &str) -> bool {
    find::has_most_of(subject, title)
        || (find::has_half_of(subject, title) && find::has_most_of(title, subject))
}

/// Whether something that `about` names, or else anything, is on the agenda, at the time that the `sentence` gives if it gives one.
async fn is_to_come(session: &mut Session, about: Option<&str>, sentence: &str) -> Result<bool> {
    let (moment, mut coming) = (session.moment(), Vec::<(String, DateTime<Utc>)>::new());
    coming.extend(
        errands::set_for_others(session)
            .await?
            .into_iter()
            .map(|one| (one.words.into_string(), one.next_at)),
    );
    let (tx, chat) = session.parts();
    for one in agenda::reminders::upcoming(tx, &chat.audience, 0, MAX_LOGGED).await? {
        coming.extend(
            (!one.reminder.paused).then(|| (one.reminder.subject.into_string(), one.comes_at)),
        );
    }
    for entry in agenda::calendar::upcoming(tx, &chat.audience, chat.now(), moment.zone).await? {
        coming.push((entry.event.title.to_string(), entry.span.start));
    }
    let said = when::find_due(sentence, moment).ok();
    let is_then = |at: DateTime<Utc>| {
        let local = moment.zone.local(at);
        said.as_ref().is_none_or(|due| due.at.map_or(due.date == local.date(), |said| said == at))
    };
    Ok(coming
        .iter()
        .any(|(words, at)| about.is_none_or(|about| is_named(words, about)) && is_then(*at)))
}

#[cfg(test)]
mod tests {
    use super::{Claim::*, *};

    fn found(text: &str) -> Vec<Claim> {
        sentences(text).flat_map(|sentence| claims(sentence, &["Tom", "Дима"])).collect()
    }

    #[test]
    fn claims_are_found_in_either_language() {
        for (text, expected) in [
            ("Sure! I’ll remind you not to be late.", &[Promise][..]),
            ("Done. **Reminder set** for 5pm", &[Done, Promise]),
            ("I've scheduled a reminder for tomorrow.", &[Promise]),
            ("I'll remind you that the rent is due tomorrow.", &[Promise]),
            ("Хорошо, напомню завтра в 9!", &[Promise]),
            ("Напоминание поставлено.", &[Promise]),
            ("Завтра в 9 напомню, что пора платить.", &[Promise]),
            ("I've added milk and removed the bread, anything else?", &[Added, Removed]),
            ("Added to your calendar.", &[Added]),
            ("The dentist has been moved to 3.30 on Friday.", &[Changed]),
            ("Okay, I just cancelled it.", &[Removed]),
            ("It's saved.", &[Added]),
            ("I've set a reminder so you won't forget.", &[Promise]),
            ("I've saved the recipe.", &[Added]),
            ("I've let Tom know.", &[Sent]),
            ("Стоматолога перенёс на пятницу.", &[Changed]),
            ("Готово! Молоко добавлено в список.", &[Done, Added]),
            ("Я записала и передала Диме.", &[Added, Sent]),
            ("Встреча отменена.", &[Removed]),
            ("All sorted, haircut is in the diary for 12 January at 3pm.", &[Planned]),
            ("The optician is booked for 14 January at 3pm.", &[Planned]),
            ("Стоматолог теперь в календаре на 14 января, 10:00.", &[Planned]),
        ] {
            assert_eq!(found(text), expected, "{text}");
        }
    }

    #[test]
    fn offers_denials_and_other_peoples_deeds_are_none() {
        for text in [
            "Would you like me to set a reminder?",
            "I can set a reminder if you tell me when.",
            "You have no reminders set.",
            "I'll remind you that you said so yesterday.",
            "I haven't added anything yet.",
            "Tom added milk, and you moved the dentist.",
            "Once the flour has been added, stir well.",
            "I've changed the tone in the draft below.",
            "Set the oven to 180.",
            "Напомню, что вы говорили про отпуск.",
            "Могу поставить напоминание.",
            "Дима добавил молоко.",
            "Ты уже перенёс его.",
            "Я ничего не удалил.",
            "Всё готово?",
        ] {
            assert_eq!(found(text), [], "{text}");
        }
    }

    #[test]
    fn fuzz_nothing_before_a_promise_hides_it() {
        let seeds =
            ["Done! I'll remind you that it's at 5pm.", "Напоминание поставлено. Хочешь ещё?"];
        fuzzer::Fuzzer::text(seeds).run(|text| {
            assert_eq!(String::from_iter(sentences(text)), text);
            assert!(found(&format!("{text}\nI will remind you at 9.")).contains(&Promise));
            !found(text).is_empty()
        });
    }
}
