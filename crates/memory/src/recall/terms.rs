//! Looks a query's words up in the index: their forms, their rarity, and where they occur.

use std::collections::{HashMap, HashSet};

use db::{Result, Tx};

use super::{
    entries::{Place, Scope},
    postings::{self, Postings},
    query::Word,
    spelling,
};
use crate::gist::thesaurus;

/// Of more words than this, the longest are searched for.
const MAX_TERMS: usize = 24;
const MAX_TYPOS: usize = 3;
/// A misspelt name may be in the chat already, from the last time that it was asked about.
const RARE_NAME: usize = 2;
/// In a word this long, one wrong letter seldom makes another word.
const SAFE_TYPO_LETTERS: usize = 7;

/// One word of the query, in each form that the chat has.
#[derive(Debug)]
pub(super) struct Term {
    pub(super) forms: Vec<Form>,
}

#[derive(Debug)]
pub(super) struct Form {
    pub(super) stem: String,
    pub(super) likeness: Likeness,
    /// Inverse document frequency.
    pub(super) rarity: f32,
    pub(super) places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Same,
    Related,
    /// Or a kind of it, by the thesaurus.
    Synonym,
    Typo,
    /// Counts only where the text writes it as a name, so that "horse" doesn't find "house".
    TypoOfName,
}

#[derive(Debug, Default)]
pub(super) struct Terms {
    pub(super) terms: Vec<Term>,
    /// The speakers whom the query names, as the index spells them.
    pub(super) speakers: Vec<String>,
    /// What those have said.
    pub(super) spoken: Vec<Place>,
}

struct Stemmed<'a> {
    word: &'a Word,
    stem: String,
    irregular: Vec<String>,
    synonyms: Vec<String>,
    prefixed: Vec<String>,
}

/// `None` means that the query has only stop words.
pub(super) async fn look_up(tx: &mut Tx, scope: &Scope, words: &[Word]) -> Result<Option<Terms>> {
    let mut stemmed = stem(tx, words).await?;
    if stemmed.is_empty() {
        return Ok(None);
    }
    let is_root = |stem: &&str| {
        stem.chars().count() >= spelling::ROOT_LETTERS && stem.chars().all(char::is_alphabetic)
    };
    let prefixes = stemmed
        .iter()
        .map(|one| spelling::bare(&one.stem).filter(is_root).unwrap_or(&one.stem))
        .filter(is_root);
    let known = starting_with(tx, scope, &prefixes.chain(["@"]).collect::<Vec<_>>()).await?;

    let speaker = |one: &Stemmed| known.iter().find(|known| names_speaker(one, known));
    let speakers: Vec<String> = stemmed.iter().filter_map(speaker).cloned().collect();
    // People seldom say their own name, so it is matched only when nothing else is asked.
    if speakers.len() < stemmed.len() {
        stemmed.retain(|one| speaker(one).is_none());
    }

    let spellings: Vec<_> = stemmed.iter().map(|one| spellings(one, &known)).collect();
    let stems = spellings.iter().flatten().map(|(stem, _)| *stem);
    let stems = Vec::from_iter(stems.chain(speakers.iter().map(String::as_str)));
    let found = postings::read(tx, scope, &stems, None).await?;
    let mut terms: Vec<Term> =
        spellings.iter().map(|forms| Term::of(forms, &found, scope)).collect();

    let doubtful = stemmed.iter().zip(&mut terms).filter(|(one, term)| {
        term.occurrences() <= if one.word.capitalized { RARE_NAME } else { 0 }
    });
    let slips =
        doubtful.filter_map(|(one, term)| Some((one, term, spelling::slips(&one.word.text)?)));
    let mut slips: Vec<_> = slips.collect();
    slips.sort_by_key(|(one, ..)| !one.word.capitalized);
    for (one, term, slips) in slips.into_iter().take(MAX_TYPOS) {
        let is_long = one.word.text.chars().count() >= SAFE_TYPO_LETTERS;
        let likeness = if is_long { Likeness::Typo } else { Likeness::TypoOfName };
        let found = postings::read(tx, scope, &[], Some(&slips)).await?;
        let mut forms: Vec<_> = found.keys().map(|stem| (stem.as_str(), likeness)).collect();
        forms.sort_by_key(|(stem, _)| *stem);
        term.forms.extend(Term::of(&forms, &found, scope).forms);
    }
    let spoken = speakers.iter().filter_map(|name| found.get(name));
    let spoken = spoken.flat_map(|said| said.places.iter().copied()).collect();
    Ok(Some(Terms { terms, speakers, spoken }))
}

impl Term {
    fn of(
        spellings: &[(&str, Likeness)],
        found: &HashMap<String, Postings>,
        scope: &Scope,
    ) -> Self {
        let found = spellings
            .iter()
            .filter_map(|&(stem, likeness)| Some((stem, likeness, found.get(stem)?)));
        // A rare form of a common word is no rarer than the word.
        let frequency = |wanted| {
            let alike = found.clone().filter(|(_, likeness, _)| *likeness == wanted);
            alike.map(|(.., postings)| postings.frequency).sum::<f32>()
        };
        let (same, synonyms) = (frequency(Likeness::Same), frequency(Likeness::Synonym));
        let form = |(stem, likeness, postings): (&str, _, &Postings)| {
            let size = scope.size as f32;
            let least = if likeness == Likeness::Synonym { same + synonyms } else { same };
            let count = postings.frequency.max(least).min(size);
            let rarity = (1.0 + (size - count + 0.5) / (count + 0.5)).ln();
            Form { stem: stem.to_owned(), likeness, rarity, places: postings.places.clone() }
        };
        Self { forms: found.map(form).collect() }
    }

    fn occurrences(&self) -> usize {
        let same = self.forms.iter().filter(|form| form.likeness == Likeness::Same);
        same.map(|form| form.places.len()).sum()
    }
}

fn names_speaker(one: &Stemmed, known: &str) -> bool {
    known.strip_prefix('@').is_some_and(|name| {
        let may_be_typo = one.word.capitalized && name.chars().count() > spelling::ROOT_LETTERS;
        name == one.stem || may_be_typo && strsim::osa_distance(name, &one.stem) <= 1
    })
}

fn spellings<'a>(one: &'a Stemmed, known: &'a [String]) -> Vec<(&'a str, Likeness)> {
    let same =
        [&one.stem].into_iter().chain(&one.irregular).map(|stem| (stem.as_str(), Likeness::Same));
    let bare = spelling::bare(&one.stem);
    let grown = known
        .iter()
        .filter(|known| spelling::roots(known).any(|root| root == one.stem || Some(root) == bare));
    let related = spelling::roots(&one.stem)
        .chain(bare)
        .chain(grown.chain(&one.prefixed).map(String::as_str));
    let related = related.map(|stem| (stem, Likeness::Related));
    let synonyms = one.synonyms.iter().map(|stem| (stem.as_str(), Likeness::Synonym));
    let mut seen = HashSet::new();
    same.chain(related).chain(synonyms).filter(|(stem, _)| seen.insert(*stem)).collect()
}

/// Drops stop words and repeats.
async fn stem<'a>(tx: &mut Tx, words: &'a [Word]) -> Result<Vec<Stemmed<'a>>> {
    let rows: Vec<(Vec<String>, Vec<String>, Vec<String>)> = sqlx::query_as(
        "SELECT recall_words(word), recall_words(irregular), recall_words(synonyms)
         FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS asked (word, irregular, synonyms, n) ORDER BY n",
    )
    .bind(words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>())
    .bind(words.iter().map(|word| spelling::irregular_forms(&word.text)).collect::<Vec<_>>())
    .bind(words.iter().map(|word| thesaurus::relatives(&word.text)).collect::<Vec<_>>())
    .fetch_all(&mut **tx)
    .await?;
    let mut stemmed = Vec::new();
    let mut seen = HashSet::new();
    for (word, (stems, irregular, synonyms)) in words.iter().zip(rows) {
        let new = stems.into_iter().filter(|stem| seen.insert(stem.clone()));
        stemmed.extend(new.map(|stem| Stemmed {
            word,
            prefixed: spelling::prefixed(&word.text, &stem),
            stem,
            irregular: irregular.clone(),
            synonyms: synonyms.clone(),
        }));
    }
    stemmed.sort_by_key(|one| std::cmp::Reverse(one.word.text.chars().count()));
    stemmed.truncate(MAX_TERMS);
    Ok(stemmed)
}

/// The chat's stems that go on from any of `prefixes`, found by hopping from one to the next.
async fn starting_with(tx: &mut Tx, scope: &Scope, prefixes: &[&str]) -> Result<Vec<String>> {
    sqlx::query_scalar(
        r#"WITH RECURSIVE hop (prefix, word) AS (
               SELECT prefix, prefix COLLATE "C" FROM unnest($2::text[]) AS prefix
               UNION ALL
               SELECT prefix, next.word FROM hop, LATERAL (
                   SELECT word FROM recall_postings WHERE space_id = $1 AND word > hop.word ORDER BY word LIMIT 1) AS next
               WHERE starts_with(next.word, prefix))
           SELECT word FROM hop WHERE word <> prefix LIMIT 1000"#,
    )
    .bind(scope.space)
    .bind(prefixes)
    .fetch_all(&mut **tx)
    .await
}
