//! Sentences that say who someone is: "our daughter Mia is 7", «Дима — мой муж».
//!
//! A word counts as a name if it follows "called", has a capital that its place doesn't explain, is a
//! common name, or stands before a child's age. So "our daughter is ill" introduces nobody.

use sanitize::Clean;
use words::{Phrases, Words};

use super::{Dependant, Kin};
use crate::{
    NameForm,
    lexicon::*,
    names::{is_usual_nominative, nominative_of_dative},
};

const MAX_BYTES: usize = 300;
const MAX_AGE: u8 = 110;
const MAX_AGE_OF_CHILD: u8 = 18;
/// An English plural can't be told from a possessive, so any plural is given as one.
const PLURAL: &[NameForm] = &[NameForm::Possessive];

/// Those whom the sentence introduces, if that and their ages are all that it says.
pub fn introduced(sentence: &str) -> Vec<Dependant> {
    let mut all = relations_in(sentence, &|_| false);
    all.retain(|one| one.kin != Kin::Partner);
    all
}

/// Like [`introduced`], with partners. A word that `is_known` is a name however it is typed.
pub fn relations_in(sentence: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<Dependant> {
    let names_kin = || {
        let words = Words::of(sentence);
        words.each().any(|word| Kin::of_word(word).is_some())
            || words.contain(CHILDREN)
            || words.contain(KIN_BY_AGE)
    };
    if sentence.len() > MAX_BYTES || sentence.contains('?') || !names_kin() {
        return Vec::new();
    }
    let has_lower_case =
        sentence.split_whitespace().any(|word| word.starts_with(char::is_lowercase));
    let mut reader = Reader { rest: sentence, has_lower_case, is_known };
    while reader.take(KIN_LEAD_IN) {}
    reader.sentence().unwrap_or_default()
}

/// A loose answer such as "Mia, daughter, 7" or «сын Петя», as a sentence that [`introduced`] reads.
pub fn as_introduction(answer: &str) -> Option<String> {
    if !introduced(answer).is_empty() {
        return Some(answer.to_owned());
    }
    (answer.len() <= MAX_BYTES && !answer.contains('?')).then_some(())?;
    let (mut kins, mut names, mut ages) = (Vec::new(), Vec::new(), Vec::new());
    let mut reader = Reader { rest: answer, has_lower_case: true, is_known: &|_| false };
    let mut is_nominative = true;
    while !reader.is_done() {
        let fillers = [KIN_LEAD_IN, KIN_OWN, KIN_ADJECTIVE, KIN_AND, KIN_CALLED, KIN_IS];
        let start = reader.rest;
        if let Some(age) = reader.age() {
            ages.push((names.len().max(kins.len()), age));
        } else if let Some((_, forms)) = reader.kin() {
            is_nominative &= forms.contains(&NameForm::Plain) || forms == PLURAL;
            kins.push(trim(&start[..start.len() - reader.rest.len()]).to_lowercase());
        } else if !fillers.into_iter().any(|words| reader.take(words)) {
            names.push(reader.name(true)?);
        }
    }
    (is_nominative && (kins.len() == names.len() || kins.len() == 1)).then_some(())?;
    let is_russian = !kins.first()?.is_ascii();
    let in_language = |words: Phrases| words.each().find(|word| word.is_ascii() != is_russian);
    let parts = names.iter().enumerate().map(|(at, name)| {
        let age = ages.iter().find(|(after, _)| *after == at + 1);
        let age = age.map(|(_, age)| format!(" ({age})")).unwrap_or_default();
        kins.get(at).map_or_else(|| format!("{name}{age}"), |kin| format!("{kin} {name}{age}"))
    });
    let sentence = format!("{} {}", in_language(KIN_OURS)?, Vec::from_iter(parts).join(", "));
    (introduced(&sentence).len() == names.len() && !names.is_empty()).then_some(sentence)
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    rest: &'a str,
    /// Capitals mean nothing if every word has one.
    has_lower_case: bool,
    is_known: &'a dyn Fn(&str) -> bool,
}

impl<'a> Reader<'a> {
    fn sentence(&mut self) -> Option<Vec<Dependant>> {
        let mut all = Vec::new();
        while !self.is_done() {
            let is_owned = !all.is_empty();
            let part = self.attempt(|reader| reader.kin_first(is_owned));
            all.extend(part.or_else(|| self.attempt(Self::names_first))?);
            self.take(KIN_AND);
        }
        Some(all)
    }

    /// "We have a son and a daughter, Leo and Mia", «дочке Маше 7 лет».
    fn kin_first(&mut self, is_owned: bool) -> Option<Vec<Dependant>> {
        let is_owned = self.take(KIN_OWN) || is_owned;
        let is_counted = self.take(KIN_SEVERAL);
        let (kin, forms) = self.described_kin()?;
        let mut kins = vec![kin];
        while let Some((next, _)) =
            self.attempt(|one| one.take(KIN_AND).then(|| one.described_kin())?)
        {
            kins.push(next);
        }
        let mut has_age = self.age().is_some();
        let is_called = self.take(KIN_CALLED);
        let is_plural = is_counted || forms == PLURAL;
        let is_plain = is_called || is_plural || forms.contains(&NameForm::Plain);
        if !is_called {
            self.take(KIN_IS);
        }
        let mut names = Vec::new();
        loop {
            let name = self.attempt(|one| {
                if !names.is_empty() {
                    one.take(KIN_AND);
                }
                let is_first = names.is_empty();
                one.name(if is_plural {
                    is_called
                } else {
                    is_first && (is_called || one.is_before_age())
                })
            });
            let Some(name) = name else { break };
            names.push(if is_plain { name } else { nominative_of_dative(&name)? });
            has_age |= self.age().is_some();
            if names.len() == kins.len() && !is_plural {
                break;
            }
        }
        // "My son's Xbox" has one name after what may be a plural.
        let fits = match (kins.len(), names.len()) {
            (_, 0) => false,
            (1, 1) => is_called || !is_plural,
            (1, _) => true,
            (kins, names) => kins == names,
        };
        let is_said = is_plain || (has_age && forms.contains(&NameForm::Dative));
        let kins = kins.into_iter().chain(std::iter::repeat(kin));
        let all = names.into_iter().zip(kins);
        (fits && is_said && (is_owned || is_called || has_age))
            .then(|| all.map(|(name, kin)| Dependant { name: Clean::new(name), kin }).collect())
    }

    /// "Mia and Leo are our kids", «Дима — мой муж».
    fn names_first(&mut self) -> Option<Vec<Dependant>> {
        let mut names = vec![self.name(false)?];
        while self.take(KIN_AND) {
            names.push(self.name(false)?);
        }
        self.age();
        let has_verb = self.take(KIN_IS);
        self.take(KIN_MY).then_some(())?;
        let is_english = trim(self.rest).is_ascii();
        let (kin, forms) = self.described_kin()?;
        self.age();
        let is_named = forms.contains(&NameForm::Plain) || (names.len() > 1 && forms == PLURAL);
        // «Покорми нашего кота» and "Call my mum" open with a capital too.
        let is_sure = |name: &String| is_usual_nominative(name) || (self.is_known)(name);
        (is_named && (has_verb || (!is_english && names.iter().all(is_sure)))).then(|| {
            names.into_iter().map(|name| Dependant { name: Clean::new(name), kin }).collect()
        })
    }

    fn described_kin(&mut self) -> Option<(Kin, &'static [NameForm])> {
        // "Our youngest" is a child, unless a noun follows.
        let is_by_age = KIN_BY_AGE.strip(self.rest).is_some();
        while self.take(KIN_ADJECTIVE) || self.take(KIN_MY) || self.age().is_some() {}
        self.kin().or(is_by_age.then_some((Kin::Child, &[NameForm::Plain])))
    }

    fn kin(&mut self) -> Option<(Kin, &'static [NameForm])> {
        self.attempt(|one| {
            let word = one.word()?;
            let plurals =
                [(KIN_CHILDREN, Kin::Child), (KIN_SONS, Kin::Son), (KIN_DAUGHTERS, Kin::Daughter)];
            let plural = plurals.into_iter().find(|(words, _)| words.is(word));
            plural.map(|(_, kin)| (kin, PLURAL)).or_else(|| Kin::of_word(word))
        })
    }

    /// Whether the next word stands where "zara" does in "my daughter zara is 7".
    fn is_before_age(mut self) -> bool {
        let is_english = self.word().is_some_and(|word| word.is_ascii());
        let age = (is_english && self.take(KIN_IS)).then(|| self.age()).flatten();
        let years = age.and_then(|age| age.split(' ').next()?.parse::<u8>().ok());
        years.is_some_and(|years| years <= MAX_AGE_OF_CHILD)
    }

    /// With a capital.
    fn name(&mut self, is_expected: bool) -> Option<String> {
        self.attempt(|one| {
            let word = one.word()?;
            let is_word = word.chars().nth(1).is_some()
                && word.chars().all(|c| c.is_alphabetic() || c == '-')
                && Kin::of_word(word).is_none();
            let has_capital = one.has_lower_case
                && word.starts_with(char::is_uppercase)
                && word.contains(char::is_lowercase);
            let is_usual = || {
                is_usual_nominative(word)
                    || nominative_of_dative(word).is_some_and(|name| is_usual_nominative(&name))
            };
            let is_other_word = || {
                [KIN_NO_NAME, KIN_AND, KIN_IS, KIN_MY, KIN_ADJECTIVE, TIME_WORDS]
                    .into_iter()
                    .any(|words| words.is(word))
            };
            let is_name = (one.is_known)(word)
                || is_usual()
                || ((is_expected || has_capital) && !is_other_word());
            (is_word && is_name).then(|| capitalised(word))
        })
    }

    /// "Is 7", "(3)", «ей 7 лет». It gives the number and its unit.
    fn age(&mut self) -> Option<&'a str> {
        self.attempt(|one| {
            while one.take(KIN_BEFORE_AGE) {}
            let start = one.rest;
            let digits = trim(start).split(|c: char| !c.is_ascii_digit()).next()?;
            if digits.is_empty() {
                one.take(KIN_AGE_IN_WORDS).then_some(())?;
            } else {
                digits.parse::<u8>().ok().filter(|age| *age <= MAX_AGE)?;
                one.rest = start.split_once(digits)?.1;
            }
            one.take(KIN_AFTER_AGE);
            Some(trim(&start[..start.len() - one.rest.len()]))
        })
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let end = text.find(|c: char| !c.is_alphanumeric() && !"-'’".contains(c));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        Some(trim(word)).filter(|word| !word.is_empty())
    }

    fn take(&mut self, phrases: Phrases) -> bool {
        let rest = phrases.strip(self.rest.trim_start_matches(|c: char| !c.is_alphanumeric()));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Moves on only if `read` finds something.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    fn is_done(&self) -> bool {
        trim(self.rest).is_empty()
    }
}

fn capitalised(name: &str) -> String {
    let name =
        if name.contains(char::is_lowercase) { name.to_owned() } else { name.to_lowercase() };
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
