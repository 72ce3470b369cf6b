//! A text's words, each known in any Russian case and in the English plural or possessive.

use crate::facts::household::Kin;

const CASE_ENDINGS: [&str; 43] = [
    "а", "я", "о", "е", "ы", "и", "у", "ю", "й", "ь", "ом", "ем", "ой", "ей", "ью", "ов", "ев",
    "ам", "ям", "ах", "ях", "ами", "ями", "ый", "ий", "ая", "яя", "ое", "ее", "ые", "ие", "ую",
    "юю", "ых", "их", "ым", "им", "ого", "его", "ому", "ему", "ыми", "ими",
];
/// Those of a word as a dictionary gives it: an adjective's, then a noun's.
const LISTED_ENDINGS: [&[&str]; 2] = [
    &["ый", "ий", "ой", "ая", "яя", "ое", "ее", "ые", "ие"],
    &["а", "я", "о", "е", "ы", "и", "й", "ь"],
];
/// Огурец and огурцы, булка and булок, сушка and сушек, батарейка and батареек.
const FLEETING_VOWELS: [(&str, &str); 6] =
    [("ец", "ц"), ("ок", "к"), ("ек", "к"), ("ел", "л"), ("ек", "йк"), ("ек", "ьк")];
/// A word, and a stem of it that no ending explains.
const IRREGULAR_STEMS: [(&str, &str); 1] = [("яиц", "яйц")];
const MIN_STEM: usize = 2;

#[derive(Clone)]
pub(crate) struct Word {
    /// In lower case, with no apostrophe or ё.
    pub(crate) text: String,
    /// The word itself, and what is left without each ending that it may have.
    pub(crate) stems: Vec<String>,
    /// It has a capital that neither its place nor the writer's habit explains.
    pub(crate) is_name: bool,
    /// What the dependant whom it names is to the family.
    pub(super) kin: Option<Kin>,
}

/// "500g" and "7pm" are two words each.
pub(crate) fn words(text: &str) -> Vec<Word> {
    let text = text.replace(['\'', '’'], "");
    let mut typed = Vec::new();
    for mut rest in text.split(|c: char| !c.is_alphanumeric()) {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c: char| c.is_numeric() != first.is_numeric());
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            typed.push(word);
            rest = after;
        }
    }
    let has_lower_case = typed.iter().any(|word| word.starts_with(char::is_lowercase));
    let word = |(index, typed): (usize, &&str)| {
        let text = typed.to_lowercase().replace('ё', "е");
        let is_name = index > 0
            && has_lower_case
            && typed.starts_with(char::is_uppercase)
            && typed.contains(char::is_lowercase);
        Word { stems: said_stems(&text), text, is_name, kin: None }
    };
    typed.iter().enumerate().map(word).collect()
}

impl Word {
    pub(crate) fn is_number(&self) -> bool {
        self.text.starts_with(char::is_numeric)
    }

    /// `listed` is a word as the lists give it.
    pub(crate) fn is_form_of(&self, listed: &str) -> bool {
        match listed.strip_prefix('=') {
            Some(exact) => self.text == exact,
            None => listed_stems(listed).iter().any(|stem| self.stems.contains(stem)),
        }
    }

    /// Whether a form of it is among the `others`.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.is_form_of(&other.text) || other.is_form_of(&self.text))
    }
}

fn without<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    word.strip_suffix(ending).filter(|stem| stem.chars().count() >= MIN_STEM)
}

/// The same for "berry" and "berries", and for "tomato" and "tomatoes".
fn english_stem(word: &str) -> String {
    let word = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
    let word = word.strip_suffix('e').filter(|stem| stem.len() > 2).unwrap_or(word);
    let word = word.strip_suffix('s').filter(|stem| stem.ends_with('s')).unwrap_or(word);
    word.strip_suffix('y').map_or_else(|| word.to_owned(), |stem| format!("{stem}i"))
}

fn said_stems(word: &str) -> Vec<String> {
    if word.is_ascii() {
        return vec![word.to_owned(), english_stem(word)];
    }
    let stems = CASE_ENDINGS.iter().filter_map(|ending| without(word, ending));
    let irregular = IRREGULAR_STEMS.iter().filter(|(form, _)| *form == word).map(|(_, stem)| *stem);
    stems.chain(irregular).chain([word]).map(str::to_owned).collect()
}

pub(crate) fn listed_stems(listed: &str) -> Vec<String> {
    if let Some(exact) = listed.strip_prefix('=') {
        return vec![exact.to_owned()];
    }
    if listed.is_ascii() {
        return vec![english_stem(listed)];
    }
    let stem = |endings: &&[&str]| endings.iter().find_map(|ending| without(listed, ending));
    let mut stems: Vec<_> = LISTED_ENDINGS.iter().filter_map(stem).map(str::to_owned).collect();
    let plain = stems.last().cloned().unwrap_or_else(|| listed.to_owned());
    for (from, to) in
        FLEETING_VOWELS.iter().flat_map(|(long, short)| [(long, short), (short, long)])
    {
        stems.extend(without(&plain, from).map(|root| format!("{root}{to}")));
    }
    stems.push(listed.to_owned());
    stems
}
