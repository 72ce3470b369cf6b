//! Orders candidates. Pure: everything that it weighs is handed to it.
//!
//! An entry's own relevance is its words plus its meaning. It then gains from its neighbours, from
//! how much of the query the messages around it have between them, and from the best match in its
//! sitting, and is scaled by who said it and when. Age only breaks ties.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
};

use chrono::{DateTime, TimeDelta, Utc};
use sanitize::Clean;
use words::Words;

use super::{
    Hit, Source,
    entries::{END_OF_MESSAGES, Place},
    query::{fold, split},
    terms::{Form, Likeness, Term, Terms},
};
use crate::{
    lexicon::{ASKS_WHEN, SECOND_PERSON, TIME_WORDS},
    messages::{Message, Role},
};

/// How many of the best places are read with their neighbours, unless more hits are asked for.
const SEEDS: usize = 40;
/// The best few are read with the messages up to `FAR` after them.
const FAR_SEEDS: usize = 10;
/// A pause this long ends a sitting, which is a run of messages close in time.
const PAUSE: TimeDelta = TimeDelta::hours(1);
/// How long after a period a message may still be about it.
pub(super) const TOLD_WITHIN: TimeDelta = TimeDelta::days(7);

const RELATED_WORD: f32 = 0.5;
const SYNONYM: f32 = 0.7;
const TYPO: f32 = 0.7;
/// BM25's b, against a text of `USUAL_STEMS`.
const LENGTH_PENALTY: f32 = 0.5;
const USUAL_STEMS: f32 = 14.0;
/// The score for one standard deviation of closeness in meaning; the best match by words scores 1.
const MEANING: f32 = 0.25;
/// Meaning has no part in coverage, and counts so much again to keep its share of the score.
const MEANING_AGAIN: f32 = 0.8;
/// The closeness, in standard deviations, that counts as a match with no word in common.
const CLOSE: f32 = 2.0;
/// The share of a neighbour's score that an entry gains, by the neighbour's offset.
const NEIGHBOURS: [(Place, f32); 4] = [(-2, 0.25), (-1, 0.1), (1, 0.2), (2, 0.1)];
/// The share gained from the previous message instead, when that asks a question.
const ANSWER: f32 = 0.65;
const SITTING: f32 = 0.5;
const NEAR: Place = 2;
const FAR: Place = 4;
/// The score for having all the query's words within so many places.
const COVERAGE: [(Place, f32); 2] = [(NEAR, 1.0), (FAR, 0.4)];
/// The boost for notes and facts, which have no neighbours to gain from and hold what mattered.
const DISTILLED: f32 = 1.8;
const NAMED_SPEAKER: f32 = 2.2;
/// The penalty for the bot's own messages, which mostly repeat what it was told.
const ASSISTANT: f32 = 0.65;
const IN_PERIOD: f32 = 2.5;
const AFTER_PERIOD: f32 = 2.0;
/// The score added for being in or just after the period that the query names.
const DATE: f32 = 0.15;
/// The boosts for a time word in answer to "when", and for a time word, a figure or a name in any answer.
const TELLS_WHEN: f32 = 1.55;
const TELLS_TIME: f32 = 1.1;
const HAS_FIGURE: f32 = 1.15;
const HAS_NAME: f32 = 1.1;
const ABOUT_READER: f32 = 0.93;
/// The penalty for an entry that is itself a question.
const QUESTION: f32 = 0.82;

/// What is known of the query.
pub(super) struct Clues {
    terms: Terms,
    period: Option<Range<DateTime<Utc>>>,
    asks_when: bool,
}

pub(super) struct Candidate {
    pub(super) place: Place,
    pub(super) source: Source,
    pub(super) text: Clean,
    pub(super) at: DateTime<Utc>,
    /// Parted by spaces.
    pub(super) stems: String,
    /// In deviations above the chat's usual cosine.
    pub(super) closeness: Option<f32>,
    pub(super) role: Option<Role>,
    pub(super) speaker: Option<Clean>,
    pub(super) forwarded: bool,
    pub(super) external_id: Option<Clean>,
}

impl Clues {
    pub(super) fn new(text: &str, terms: Terms, period: Option<Range<DateTime<Utc>>>) -> Self {
        Self { terms, period, asks_when: Words::of(text).contain(ASKS_WHEN) }
    }

    /// What each of the query's words is worth in the candidate.
    fn worths(&self, candidate: &Candidate) -> Vec<f32> {
        let stems: Vec<&str> = candidate.stems.split(' ').collect();
        let has = |form: &&Form| {
            stems.contains(&form.stem.as_str())
                && (form.likeness != Likeness::TypoOfName || has_name(&candidate.text, &form.stem))
        };
        let best_form = |term: &Term| term.forms.iter().filter(has).map(worth).fold(0.0, f32::max);
        self.terms.terms.iter().map(best_form).collect()
    }

    /// What all the query's words are worth, of those that the chat has.
    fn whole_worth(&self) -> f32 {
        let best_form = |term: &Term| term.forms.iter().map(worth).fold(0.0, f32::max);
        self.terms.terms.iter().map(best_form).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    fn date_factor(&self, at: DateTime<Utc>) -> Option<f32> {
        let period = self.period.as_ref()?;
        let just_after = (period.end..period.end + TOLD_WITHIN).contains(&at);
        period.contains(&at).then_some(IN_PERIOD).or(just_after.then_some(AFTER_PERIOD))
    }

    /// How likely such an entry is to be wanted, whatever it is about.
    fn prior(&self, candidate: &Candidate) -> f32 {
        let is_named = candidate
            .stems
            .split(' ')
            .any(|stem| self.terms.speakers.iter().any(|name| name == stem));
        let words = Words::of(&candidate.text);
        let tells_time = words.contain(TIME_WORDS);
        let factors = [
            (is_named, NAMED_SPEAKER),
            (tells_time && self.asks_when, TELLS_WHEN),
            (tells_time, TELLS_TIME),
            (candidate.text.contains(|c: char| c.is_ascii_digit()), HAS_FIGURE),
            (has_any_name(&candidate.text), HAS_NAME),
            (words.contain(SECOND_PERSON), ABOUT_READER),
            (candidate.role == Some(Role::Assistant), ASSISTANT),
            (candidate.text.trim_end().ends_with('?'), QUESTION),
            (candidate.place >= END_OF_MESSAGES, DISTILLED),
        ];
        let factor: f32 =
            factors.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product();
        factor * self.date_factor(candidate.at).unwrap_or(1.0)
    }
}

fn worth(form: &Form) -> f32 {
    form.rarity
        * match form.likeness {
            Likeness::Same => 1.0,
            Likeness::Related => RELATED_WORD,
            Likeness::Synonym => SYNONYM,
            Likeness::Typo | Likeness::TypoOfName => TYPO,
        }
}

/// BM25, with each word counted once.
fn word_score(worths: &[f32], candidate: &Candidate) -> f32 {
    let stems = candidate.stems.split(' ').count() as f32;
    let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * stems / USUAL_STEMS;
    worths.iter().sum::<f32>() * 2.2 / (1.0 + 1.2 * length)
}

/// A title in quotation marks, or a capital in the middle of a clause.
fn has_any_name(text: &str) -> bool {
    let is_name = |(before, word): (&str, &str)| {
        let mut letters = word.chars();
        before.ends_with(char::is_lowercase)
            && letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase)
    };
    text.contains(['"', '«']) || text.split(' ').zip(text.split(' ').skip(1)).any(is_name)
}

fn has_name(text: &str, stem: &str) -> bool {
    // An English stem may end in a letter that the word lacks: "mari" for "Mary".
    let start = stem.strip_suffix('i').unwrap_or(stem);
    split(text).any(|word| word.starts_with(char::is_uppercase) && fold(word).starts_with(start))
}

fn meaning_score(closeness: f32) -> f32 {
    MEANING * closeness.max(0.0)
}

/// The places worth reading: a rough ranking from the index alone, and the neighbours of its best.
pub(super) fn shortlist(
    clues: &Clues,
    near: &[(Place, f32)],
    dated: &[Place],
    limit: usize,
) -> BTreeSet<Place> {
    let mut scores = HashMap::<Place, f32>::new();
    let mut by_term = Vec::new();
    for term in &clues.terms.terms {
        let mut found: Vec<(Place, f32)> = term
            .forms
            .iter()
            .flat_map(|form| form.places.iter().map(|place| (*place, worth(form))))
            .collect();
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by_key(|(place, _)| *place);
        found.iter().for_each(|(place, worth)| *scores.entry(*place).or_default() += worth);
        by_term.push(found);
    }
    let best = scores.values().copied().fold(f32::MIN_POSITIVE, f32::max);
    let whole = clues.whole_worth();
    for (place, score) in &mut scores {
        let reach = if *place < END_OF_MESSAGES { NEAR } else { 0 };
        let best_near = |found: &Vec<(Place, f32)>| {
            let from = found.partition_point(|(other, _)| *other < place - reach);
            let near = found[from..].iter().take_while(|(other, _)| *other <= place + reach);
            near.map(|(_, worth)| *worth).fold(0.0, f32::max)
        };
        // Half each, so that the best still scores about 1 beside meaning.
        *score = (*score / best + by_term.iter().map(best_near).sum::<f32>() / whole) / 2.0;
    }
    for (place, closeness) in near {
        *scores.entry(*place).or_default() += meaning_score(*closeness);
    }

    let dated: HashSet<&Place> = dated.iter().collect();
    let spoken: HashSet<&Place> = clues.terms.spoken.iter().collect();
    let scaled = |(place, score): (Place, f32)| {
        // What is said to the named speaker leads to their answer.
        let score = match () {
            () if spoken.contains(&place) => score * NAMED_SPEAKER,
            () if spoken.contains(&(place + 1)) => score * NAMED_SPEAKER.sqrt(),
            () => score,
        };
        let distilled = if place >= END_OF_MESSAGES { DISTILLED } else { 1.0 };
        (place, score * distilled * if dated.contains(&place) { IN_PERIOD } else { 1.0 })
    };
    let mut ranked: Vec<_> = scores.into_iter().map(scaled).collect();
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    let with_neighbours = |(rank, (place, _)): (usize, (Place, f32))| match place < END_OF_MESSAGES
    {
        true => place - NEAR..=place + if rank < FAR_SEEDS { FAR } else { NEAR },
        false => place..=place,
    };
    ranked.into_iter().take(SEEDS.max(limit)).enumerate().flat_map(with_neighbours).collect()
}

struct Scored {
    candidate: Candidate,
    by_words: bool,
    /// By words or by meaning.
    matches: bool,
    own: f32,
    /// Of each of the query's words.
    worths: Vec<f32>,
}

/// The best `limit` of those that match, lie in the named period or stand next to a match.
pub(super) fn rank(clues: &Clues, mut candidates: Vec<Candidate>, limit: usize) -> Vec<Hit> {
    candidates.sort_by_key(|candidate| candidate.place);
    let worths = Vec::from_iter(candidates.iter().map(|candidate| clues.worths(candidate)));
    let words =
        worths.iter().zip(&candidates).map(|(worths, candidate)| word_score(worths, candidate));
    let best = words.fold(f32::MIN_POSITIVE, f32::max);
    let score = |(candidate, worths): (Candidate, Vec<f32>)| {
        let words = word_score(&worths, &candidate);
        let closeness = candidate.closeness.unwrap_or(0.0);
        let own = words / best + meaning_score(closeness);
        Scored {
            candidate,
            by_words: words > 0.0,
            matches: words > 0.0 || closeness >= CLOSE,
            own,
            worths,
        }
    };
    let scored: Vec<Scored> = candidates.into_iter().zip(worths).map(score).collect();

    let same_sitting = |a: &Scored, b: &Scored| {
        b.candidate.place < END_OF_MESSAGES && (b.candidate.at - a.candidate.at).abs() < PAUSE
    };
    let mut ranked: Vec<_> =
        scored.chunk_by(same_sitting).flat_map(|sitting| weigh(clues, sitting)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.candidate.place.cmp(&a.0.candidate.place)));
    ranked.into_iter().take(limit).map(|(entry, score)| hit(clues, entry, score)).collect()
}

fn weigh<'a>(clues: &'a Clues, sitting: &'a [Scored]) -> impl Iterator<Item = (&'a Scored, f32)> {
    let best = sitting.iter().map(|entry| entry.own).fold(0.0, f32::max);
    let whole = clues.whole_worth();
    sitting.iter().filter_map(move |entry| {
        let (mut score, mut beside_match) = (entry.own + SITTING * best, false);
        for (offset, share) in NEIGHBOURS {
            let place = entry.candidate.place + offset;
            let Ok(at) = sitting.binary_search_by_key(&place, |other| other.candidate.place) else {
                continue;
            };
            let other = &sitting[at];
            let is_answer = offset == -1 && other.candidate.text.contains('?');
            score += other.own * if is_answer { ANSWER } else { share };
        }
        for (reach, weight) in COVERAGE {
            let place = entry.candidate.place;
            let from = sitting.partition_point(|other| other.candidate.place < place - reach);
            let around = || {
                sitting[from..].iter().take_while(|other| other.candidate.place <= place + reach)
            };
            let best = |term: usize| around().map(|other| other.worths[term]).fold(0.0, f32::max);
            score += weight * (0..entry.worths.len()).map(best).sum::<f32>() / whole;
            beside_match |= around().any(|other| other.matches);
        }
        score += MEANING_AGAIN * meaning_score(entry.candidate.closeness.unwrap_or(0.0));
        let is_dated = clues.date_factor(entry.candidate.at).is_some();
        score += if is_dated { DATE } else { 0.0 };
        (entry.matches || beside_match || is_in_period(clues, entry))
            .then(|| (entry, score * clues.prior(&entry.candidate)))
    })
}

fn is_in_period(clues: &Clues, entry: &Scored) -> bool {
    clues.period.as_ref().is_some_and(|period| period.contains(&entry.candidate.at))
}

fn hit(clues: &Clues, entry: &Scored, score: f32) -> Hit {
    let Candidate { source, text, at, role, speaker, forwarded, .. } = &entry.candidate;
    let message = match (*source, *role) {
        (Source::Message(id), Some(role)) => Some(Message {
            id,
            role,
            speaker: speaker.clone(),
            speaker_id: None,
            text: text.clone(),
            forwarded: *forwarded,
            created_at: *at,
            external_id: entry.candidate.external_id.clone(),
        }),
        _ => None,
    };
    let is_neighbour = !entry.matches && !is_in_period(clues, entry);
    Hit {
        source: *source,
        text: text.clone(),
        at: *at,
        score,
        by_words: entry.by_words,
        is_neighbour,
        message,
    }
}
