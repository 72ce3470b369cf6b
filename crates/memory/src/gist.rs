//! A text as the terms that carry its meaning, for comparing a fact with a question or with
//! another fact. It does no I/O.

mod forms;
mod shapes;
pub(crate) mod thesaurus;

use std::collections::HashSet;

use words::{Phrases, Words};

pub(crate) use self::shapes::{Shape, is_day};
use self::thesaurus::{Role, Sense};
use crate::{
    facts::household::{Dependant, Kin},
    lexicon::{
        ADJECTIVE_ENDINGS, BEFORE_A_VERB, EMPTY_WORDS, HAVING, HONORIFICS, LETTERED, LIGHT_WORDS,
        OPENS_SPLIT_PHRASE, OTHER_KIN, OWN_WORDS, SINGULAR, UNITS,
    },
};

/// The rest of a longer text is not compared.
const MAX_WORDS: usize = 400;

/// A word, a figure, or a phrase of the thesaurus.
#[derive(Debug)]
pub(crate) struct Term {
    /// In lower case, and without "'s".
    pub(crate) text: String,
    pub(crate) class: Class,
    /// It has a capital, as the first word may for no reason.
    pub(crate) has_capital: bool,
    /// It has one in the middle of the text.
    pub(crate) is_proper: bool,
    /// "Mia's", «у Маши».
    pub(crate) is_owner: bool,
    /// A colon or a dash stands before it.
    pub(crate) follows_dash: bool,
    /// A comma or the end of a sentence does.
    pub(crate) follows_stop: bool,
    /// For each of its telling words, the stems that it may have.
    stems: Vec<Vec<String>>,
    senses: Vec<Sense>,
    /// What it is a kind or a sign of.
    broader: Vec<Sense>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// "The", «какой».
    Empty,
    /// "Put", «лежит»: a question may have it though its answer doesn't.
    Light,
    /// As far as its ending or its place shows.
    Verb,
    Kin,
    Name,
    /// It has a digit, or is a lone capital such as a size.
    Figure,
    Other,
}

/// How near two terms are, the nearest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// A word with the same root, a typo, or a name and its short form.
    Related,
    /// The second is a kind or a sign of the first.
    Narrower,
    Synonym,
    Same,
}

pub(crate) struct Gist<'a> {
    pub(crate) text: &'a str,
    pub(crate) words: Words,
    pub(crate) terms: Vec<Term>,
}

/// A word as it was typed.
#[derive(Clone)]
struct Token {
    text: String,
    stems: Vec<String>,
    is_empty: bool,
    is_figure: bool,
    has_capital: bool,
    is_possessive: bool,
    follows_dash: bool,
    follows_stop: bool,
}

impl<'a> Gist<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let (mut tokens, mut terms, mut at) = (tokens(text), Vec::new(), 0);
        // "What can't Mia eat?" has the phrase "can't eat", and «сколько Маше лет?» has «сколько лет».
        let is_split = |three: &[Token]| {
            let name = &three[1];
            OPENS_SPLIT_PHRASE.is(&three[0].text)
                && (name.has_capital || is_kin(&name.text) || forms::of_name(&name.text).1)
                && thesaurus::look_up(&[three[0].clone(), three[2].clone()]).length == 2
        };
        if let Some(first) = tokens.windows(3).position(is_split) {
            tokens.swap(first + 1, first + 2);
        }
        while at < tokens.len() {
            let found = thesaurus::look_up(&tokens[at..]);
            let length = found.length;
            terms.push(Term::new(&tokens[at..at + length], tokens[..at].last(), found));
            at += length;
        }
        Self { text, words: Words::of(text), terms }
    }

    /// Knows these people by name, and by a relation that fits only one of them.
    pub(crate) fn among(mut self, people: &[Dependant]) -> Self {
        for at in 0..self.terms.len() {
            // "Isla's mum" is not ours.
            let is_anothers = at > 0 && self.terms[at - 1].is_owner;
            let term = &mut self.terms[at];
            let is_them = |one: &&Dependant| match term.class {
                Class::Empty | Class::Figure => false,
                _ if Kin::of_word(&term.text).is_some() => {
                    !is_anothers && one.is_named_in(&term.text, people)
                }
                _ => term.is_called(&one.name),
            };
            if let Some(one) = people.iter().find(is_them)
                && let [stems] = &mut term.stems[..]
            {
                stems.extend(forms::of_name(Words::of(&one.name).as_str()).0);
                term.class =
                    if Kin::of_word(&term.text).is_some() { Class::Kin } else { Class::Name };
            }
        }
        self
    }

    /// A word that is a name in one place is one in all, however it is typed.
    pub(crate) fn share_names<'b>(terms: impl Iterator<Item = &'b mut Term>) {
        let (names, rest): (Vec<_>, Vec<_>) = terms.partition(|term| term.class == Class::Name);
        let names =
            HashSet::<_>::from_iter(names.iter().flat_map(|name| name.stems.iter().flatten()));
        let may_be_name = |term: &&mut Term| {
            matches!(term.class, Class::Other | Class::Verb)
                && !term.is_known()
                && term.stems.len() == 1
        };
        for term in rest.into_iter().filter(may_be_name) {
            let as_name = forms::of_name(&term.text).0;
            if as_name.iter().any(|stem| stem.chars().count() > 2 && names.contains(stem)) {
                term.class = Class::Name;
                term.stems[0].extend(as_name);
            }
        }
    }

    pub(crate) fn telling(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.class != Class::Empty)
    }

    /// Whether it has an "I" or a "my".
    pub(crate) fn is_of_speaker(&self) -> bool {
        self.words.contain(SINGULAR) || self.words.contain(OWN_WORDS)
    }
}

impl Term {
    fn new(tokens: &[Token], before: Option<&Token>, found: thesaurus::Found) -> Self {
        let (first, is_word) = (&tokens[0], tokens.len() == 1);
        let text = Vec::from_iter(tokens.iter().map(|token| token.text.as_str())).join(" ");
        let is_owner = first.is_possessive || before.is_some_and(|word| HAVING.is(&word.text));
        let is_known = !found.senses.is_empty() || !found.broader.is_empty();
        let (as_name, is_usual_name) = forms::of_name(&text);
        let is_name = is_usual_name && (first.has_capital || !is_known)
            || first.has_capital && is_owner && !is_known;
        let follows_subject = before.is_some_and(|word| BEFORE_A_VERB.is(&word.text));
        let is_listed_verb =
            !found.senses.is_empty() && found.senses.iter().all(|sense| sense.role() == Role::Verb);
        let class = match () {
            () if is_word && first.is_figure => Class::Figure,
            () if is_word && first.is_empty => Class::Empty,
            () if is_word && is_kin(&text) => Class::Kin,
            () if is_word && is_name => Class::Name,
            () if is_word && is_light(first) => Class::Light,
            () if first.has_capital => Class::Other,
            () if follows_subject
                || is_listed_verb
                || is_word && !is_known && forms::is_verb(&text) =>
            {
                Class::Verb
            }
            () => Class::Other,
        };
        let telling = tokens.iter().filter(|token| is_word || !token.is_empty);
        let mut stems = Vec::from_iter(telling.map(|token| token.stems.clone()));
        if let [stems] = &mut stems[..]
            && (first.has_capital || matches!(class, Class::Kin | Class::Name))
        {
            stems.extend(as_name);
        }
        let (senses, broader) = match class {
            Class::Name | Class::Empty => Default::default(),
            _ => (found.senses, found.broader),
        };
        Self {
            text,
            class,
            has_capital: first.has_capital,
            is_proper: first.has_capital && before.is_some() && class != Class::Empty,
            is_owner,
            follows_dash: first.follows_dash,
            follows_stop: first.follows_stop,
            stems,
            senses,
            broader,
        }
    }

    pub(crate) fn is(&self, phrases: Phrases) -> bool {
        phrases.is(&self.text)
    }

    pub(crate) fn is_person(&self) -> bool {
        matches!(self.class, Class::Kin | Class::Name)
    }

    /// Whether it is a form of the first word of `name`.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let name = Words::of(name);
        let (Some(name), [stems]) = (name.each().next(), &self.stems[..]) else { return false };
        overlap(stems, &forms::of_name(name).0) || self.is_person() && self.is_spelt(name)
    }

    /// In another alphabet, say.
    fn is_spelt(&self, name: &str) -> bool {
        self.text.is_ascii() != name.is_ascii() && crate::names::is_form_of(&self.text, name)
    }

    /// Whether the thesaurus has it.
    pub(crate) fn is_known(&self) -> bool {
        !self.senses.is_empty() || !self.broader.is_empty()
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = Role> {
        self.senses.iter().map(|sense| sense.role())
    }

    /// Whether it names what may be asked of a thing, such as its size.
    pub(crate) fn is_attribute(&self) -> bool {
        self.roles().any(|role| matches!(role, Role::Attribute(_)))
    }

    /// Whether it stands for someone who has a name: "the plumber", "my sister", "the dog".
    pub(crate) fn is_role(&self) -> bool {
        self.class == Class::Kin || self.roles().any(|role| role == Role::Person)
    }

    pub(crate) fn is_listed_verb(&self) -> bool {
        self.roles().any(|role| role == Role::Verb)
    }

    /// As far as a Russian ending shows.
    pub(crate) fn is_adjective(&self) -> bool {
        self.text.chars().count() > 4
            && !self.text.contains(' ')
            && ADJECTIVE_ENDINGS.each().any(|ending| self.text.ends_with(ending))
    }

    /// Whether both are kinds of one thing, as two medicines are.
    pub(crate) fn is_sibling_of(&self, other: &Self) -> bool {
        self.broader.iter().any(|sense| other.broader.contains(sense))
    }

    /// "Where", "how often".
    pub(crate) fn is_question_word(&self) -> bool {
        self.roles().any(|role| matches!(role, Role::Question(_)))
    }

    /// How near `other` comes to saying this.
    pub(crate) fn likeness(&self, other: &Self) -> Option<Likeness> {
        let is_within = !self.stems.is_empty()
            && self.stems.iter().all(|own| other.stems.iter().any(|theirs| overlap(own, theirs)));
        let shares = |senses: &[Sense]| self.senses.iter().any(|sense| senses.contains(sense));
        match () {
            () if other.class == Class::Empty => None,
            // «Котёл» is no «кот», and trainers are no trainer.
            () if !self.senses.is_empty()
                && !other.senses.is_empty()
                && !shares(&other.senses)
                && self.stems.len() == other.stems.len()
                && self.text != other.text =>
            {
                shares(&other.broader).then_some(Likeness::Narrower)
            }
            () if is_within && self.stems.len() == other.stems.len() => Some(Likeness::Same),
            () if shares(&other.senses) => Some(Likeness::Synonym),
            () if shares(&other.broader) => Some(Likeness::Narrower),
            () if is_within && !other.is_attribute() => Some(Likeness::Narrower),
            () => self.is_related_to(other).then_some(Likeness::Related),
        }
    }

    fn is_related_to(&self, other: &Self) -> bool {
        let ([own], [theirs]) = (&self.stems[..], &other.stems[..]) else { return false };
        match (self.class, other.class) {
            (Class::Name, Class::Name) => {
                forms::is_short_for(own, &other.text)
                    || forms::is_short_for(theirs, &self.text)
                    || self.is_spelt(&other.text)
            }
            (Class::Name | Class::Kin | Class::Figure, _)
            | (_, Class::Name | Class::Kin | Class::Figure) => false,
            // A locker is no lock, and the thesaurus would have said so if it were.
            _ if !self.senses.is_empty() && !other.senses.is_empty() => false,
            _ => {
                forms::share_root(own, theirs)
                    || !self.is_known() && forms::is_typo(&self.text, &other.text)
            }
        }
    }

    /// Whether it is the two written as one word: "fusebox".
    pub(crate) fn joins(&self, first: &Self, second: &Self) -> bool {
        let is_its_start = self.text.len() > first.text.len() && self.text.starts_with(&first.text);
        is_its_start
            && matches!(&self.stems[..], [own] if overlap(own, &forms::of(&[&*first.text, &second.text].concat())))
    }

    /// Whether it is a phrase whose words are all among the `terms`, in any order.
    pub(crate) fn is_spread_over(&self, terms: &[Self]) -> bool {
        let theirs = || terms.iter().flat_map(|term| &term.stems);
        self.stems.len() > 1 && self.stems.iter().all(|own| theirs().any(|one| overlap(own, one)))
    }
}

fn overlap(one: &[String], other: &[String]) -> bool {
    one.iter().any(|stem| other.contains(stem))
}

fn is_kin(word: &str) -> bool {
    let is_one = |(kin, _): (Kin, _)| kin != Kin::Child && !kin.is_pet();
    Kin::of_word(word).is_some_and(is_one) || OTHER_KIN.is(word)
}

fn is_light(token: &Token) -> bool {
    match token.text.is_ascii() {
        true => token.stems.iter().any(|stem| LIGHT_WORDS.is(stem)),
        false => LIGHT_WORDS.is(&token.text),
    }
}

fn tokens(text: &str) -> Vec<Token> {
    let is_edge = |c: char| ",.;:!?()[]«»\"“”„…".contains(c);
    let (mut tokens, mut follows_dash, mut follows_stop) = (Vec::<Token>::new(), false, false);
    for chunk in text.split_whitespace().take(MAX_WORDS) {
        let inside = chunk.trim_matches(is_edge);
        if is_lettering(inside) && tokens.last().is_some_and(|word| LETTERED.is(&word.text)) {
            tokens.push(Token::lettering(inside));
            follows_dash = chunk.ends_with(':');
            continue;
        }
        let is_letter = !tokens.is_empty()
            && inside != "I"
            && matches!(inside.trim_end_matches(['+', '-', '−']).as_bytes(), [b'A'..=b'Z']);
        let is_figure = is_letter || inside.contains(|c: char| c.is_ascii_digit());
        let words = match is_figure {
            true => with_unit_apart(inside),
            false => inside.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c)).collect(),
        };
        for (n, word) in
            words.into_iter().filter(|word| word.contains(char::is_alphanumeric)).enumerate()
        {
            let follows_dash = std::mem::take(&mut follows_dash);
            let token = Token::new(word, is_figure && n == 0, follows_dash);
            tokens.push(Token { follows_stop: std::mem::take(&mut follows_stop), ..token });
        }
        follows_stop |=
            chunk.ends_with([',', ';', '!', '?']) || chunk.ends_with('.') && !HONORIFICS.is(chunk);
        follows_dash |= chunk.ends_with(':') || matches!(chunk, "-" | "–" | "—" | "=");
    }
    tokens
}

/// "D", "B12".
fn is_lettering(word: &str) -> bool {
    let mut signs = word.chars();
    signs.next().is_some_and(char::is_alphabetic) && signs.all(|c| c.is_ascii_digit())
}

/// "5ml" as "5" and "ml".
fn with_unit_apart(figure: &str) -> Vec<&str> {
    let number = figure.trim_end_matches(char::is_alphabetic);
    let unit = &figure[number.len()..];
    let is_amount = number.chars().all(|c| c.is_ascii_digit() || ".,/".contains(c));
    // "11G" is a shoe size.
    let has_unit = is_amount && UNITS.is(unit) && !unit.starts_with(char::is_uppercase);
    if has_unit { vec![number, unit] } else { vec![figure] }
}

impl Token {
    /// The "A" of "vitamin A" is neither a value nor an article.
    fn lettering(typed: &str) -> Self {
        let text = typed.to_lowercase();
        Self { stems: vec![text.clone()], is_empty: false, ..Self::new(&text, false, false) }
    }

    fn new(typed: &str, is_figure: bool, follows_dash: bool) -> Self {
        let owner = typed.strip_suffix("'s").or(typed.strip_suffix("’s"));
        let text = match is_figure {
            true => typed.to_lowercase().replace(',', ".").replace(['–', '−'], "-"),
            false => Words::of(owner.unwrap_or(typed)).as_str().to_owned(),
        };
        Self {
            stems: forms::of(&text),
            is_empty: !is_figure && EMPTY_WORDS.is(&text),
            text,
            is_figure,
            has_capital: typed.starts_with(char::is_uppercase),
            is_possessive: owner.is_some(),
            follows_dash,
            follows_stop: false,
        }
    }
}
