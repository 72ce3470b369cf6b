//! Which members some words name: "Tom", «мне и Диме», "everyone but Anna", "us".

use std::collections::{BTreeMap, BTreeSet};

use memory::{
    NameForm,
    facts::household::{Dependant, Kin},
    name_form,
};
use people::{Person, SpaceId};
use words::Words;

use crate::lexicon::*;

/// Those who get one reminder, which may include the speaker.
pub type Members = BTreeSet<SpaceId>;

/// The speaker's family.
#[derive(Clone)]
pub struct Family {
    pub me: SpaceId,
    pub others: Vec<Person>,
    /// Whom the speaker means by "us", if they have said.
    pub us: Option<Members>,
    /// Which member each of the speaker's relations is. `None` if they have said that it is none.
    pub relations: BTreeMap<Kin, Option<SpaceId>>,
    pub dependants: Vec<Dependant>,
    /// There "us" and "everyone" are the group.
    pub in_group: bool,
}

/// The form in which a verb takes the person that it addresses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    English,
    Nominative,
    Dative,
    Accusative,
    /// After a preposition, or in a bare list.
    Any,
}

/// Whether the words have the form of an addressee. Of several names, the worst fit counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Addressed,
    Unclear,
    Mentioned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Names,
    Partner,
    /// A relation who may be any member, or none.
    Unknown(Kin),
    Everyone,
    Us,
}

impl Kind {
    pub(super) fn is_group(self) -> bool {
        matches!(self, Self::Everyone | Self::Us)
    }

    pub(super) fn is_unknown(self) -> bool {
        matches!(self, Self::Unknown(_))
    }
}

pub(super) struct Mention<'a> {
    pub(super) kind: Kind,
    /// Each set of members that the words may mean.
    pub(super) meanings: Vec<Members>,
    pub(super) fit: Fit,
    /// The text after them, with its leading punctuation.
    pub(super) rest: &'a str,
}

impl<'a> Mention<'a> {
    /// The member, if it is certain who, and the rest.
    pub(super) fn only_member(&self) -> Option<(SpaceId, &'a str)> {
        let [members] = &self.meanings[..] else { return None };
        let is_certain =
            members.len() == 1 && !self.kind.is_unknown() && self.fit != Fit::Mentioned;
        members.first().filter(|_| is_certain).map(|member| (*member, self.rest))
    }
}

impl Family {
    pub fn everyone(&self) -> Members {
        self.others.iter().map(|other| other.id).chain([self.me]).collect()
    }

    /// The other members whose names are in `text`, in any form.
    pub(super) fn named_in(&self, text: &str) -> Members {
        let words = Words::of(text);
        let named = self
            .others
            .iter()
            .filter(|other| words.each().any(|word| name_form(word, &other.name).is_some()));
        named.map(|other| other.id).collect()
    }

    /// Reads a text that only lists people: "me and Tom", «всем, кроме Ани». `None` if it has any
    /// other word, or a name that fits no member or several.
    pub fn listed(&self, text: &str) -> Option<Members> {
        let text = AROUND_NAMES.after(text).unwrap_or(text);
        if let Some(rest) = EVERYONE.after(text).or_else(|| ALL.after(text)) {
            return match EXCEPT.after(rest) {
                Some(names) => Some(&self.everyone() - &self.listed_by_name(names)?),
                None => Words::of(rest).is_empty().then(|| self.everyone()),
            }
            .filter(|members| !members.is_empty());
        }
        if Words::of(text).are(US) || Words::of(text).are(BOTH) {
            return self.us.clone().or_else(|| (self.others.len() == 1).then(|| self.everyone()));
        }
        self.listed_by_name(text)
    }

    fn listed_by_name(&self, text: &str) -> Option<Members> {
        let (mut members, mut rest) = (Members::new(), text);
        loop {
            rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
            if rest.is_empty() {
                return (!members.is_empty()).then_some(members);
            }
            if let Some(more) = AROUND_NAMES.after(rest) {
                rest = more;
                continue;
            }
            let (member, after) = self.person(rest, Case::Any)?.only_member()?;
            members.insert(member);
            rest = after;
        }
    }

    /// Whom `text` starts by naming. `None` for the speaker alone.
    pub(super) fn mention<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        self.anyone(text, case).filter(|mention| mention.meanings != [Members::from([self.me])])
    }

    pub(super) fn anyone<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        let text = text.trim_start();
        let mut mention = match self.group(text, case) {
            Some(_) if self.in_group => return None,
            Some(group) => group,
            // "Both Tom and Jake"
            None => self.list(BEFORE_A_PAIR.strip(text).unwrap_or(text), case)?,
        };
        if is_possessive(mention.rest) {
            mention.fit = Fit::Mentioned;
        }
        Some(mention)
    }

    fn group<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        if let Some(rest) = EVERYONE.strip(text) {
            return Some(self.everyone_except(rest));
        }
        if let Some(with) = US_WITH.strip(text).and_then(|rest| self.list(rest, Case::English)) {
            let meanings = with.meanings.iter().map(|others| self.with_me(others)).collect();
            let fit = if with.kind.is_unknown() { Fit::Unclear } else { Fit::Addressed };
            return Some(Mention { kind: Kind::Us, meanings, fit, rest: with.rest });
        }
        let pair = BOTH.strip(text);
        let rest = pair.or_else(|| US.strip(text))?;
        if pair.is_some() && self.list(rest, case).is_some() {
            return None;
        }
        let pairs = self.others.iter().map(|other| Members::from([self.me, other.id]));
        let meanings = match self.us.as_ref().filter(|us| pair.is_none() || us.len() == 2) {
            Some(us) => vec![us.clone()],
            None if pair.is_some() || self.others.len() == 1 => pairs.collect(),
            None => pairs.chain([self.everyone()]).collect(),
        };
        Some(Mention { kind: Kind::Us, meanings, fit: Fit::Addressed, rest })
    }

    fn everyone_except<'a>(&self, rest: &'a str) -> Mention<'a> {
        let all = self.everyone();
        let exception = EXCEPT.strip(rest.trim_start_matches([',', ' ', '(']));
        let (meanings, fit, rest) = match exception.map(|names| self.list(names, Case::English)) {
            None => (vec![all], Fit::Addressed, rest),
            Some(Some(left_out)) => (
                left_out.meanings.iter().map(|members| &all - members).collect(),
                if left_out.kind.is_unknown() { Fit::Unclear } else { Fit::Addressed },
                left_out.rest,
            ),
            Some(None) => {
                let each = self.others.iter().map(|other| &all - &Members::from([other.id]));
                (each.chain([all.clone()]).collect(), Fit::Unclear, rest)
            }
        };
        Mention { kind: Kind::Everyone, meanings, fit, rest }
    }

    /// "Tom, Jake and me". A comma with no "and" after it ends the list: "Tom, Jake needs a lift".
    fn list<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        const MAX_MEANINGS: usize = people::families::MAX_MEMBERS;
        let mut list = self.person(text, case)?;
        let (mut open, mut rest) = (Vec::new(), list.rest);
        while open.len() < MAX_MEANINGS {
            let spaced = rest.trim_start();
            let comma = spaced.strip_prefix(',');
            let and =
                AND.strip(comma.unwrap_or(spaced)).or_else(|| spaced.strip_prefix(['&', '+']));
            let Some(next) = and.or(comma).and_then(|text| self.person(text, case)) else { break };
            rest = next.rest;
            open.push(next);
            if and.is_none() {
                continue;
            }
            for next in open.drain(..) {
                let unions = list
                    .meanings
                    .iter()
                    .flat_map(|so_far| next.meanings.iter().map(move |members| so_far | members));
                list.meanings = unions.take(MAX_MEANINGS).collect();
                let doubt =
                    (list.kind.is_unknown() || next.kind.is_unknown()).then_some(Fit::Unclear);
                list.fit = list.fit.max(next.fit).max(doubt.unwrap_or(Fit::Addressed));
                (list.kind, list.rest) = (Kind::Names, next.rest);
            }
        }
        Some(list)
    }

    pub(super) fn person<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        let text = text.trim_start().trim_start_matches('@');
        if let Some(rest) = ME.strip(text) {
            let meanings = vec![Members::from([self.me])];
            return Some(Mention { kind: Kind::Names, meanings, fit: Fit::Addressed, rest });
        }
        self.by_name(text, case).or_else(|| self.by_relation(text, case))
    }

    fn by_name<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        let (word, after_first) = first_word(text);
        let matches = self.others.iter().filter_map(|other| {
            let name = other.name.as_str();
            let fit = fit(name_form(word, name)?, case);
            // A surname, or the second half of "Anna-Maria".
            let rest = Words::of(name).each().skip(1).try_fold(after_first, |rest, part| {
                after_word(rest.strip_prefix('-').unwrap_or(rest), part)
            });
            let is_exact = Words::of(name).each().next() == Words::of(word).each().next();
            let rest = rest.unwrap_or(after_first);
            Some(((rest.len(), fit, !is_exact), other.id, rest))
        });
        let matches: Vec<_> = matches.collect();
        let &(best, _, rest) = matches.iter().min_by_key(|(rank, ..)| *rank)?;
        let meant = matches.iter().filter(|(rank, ..)| *rank == best);
        let meanings = meant.map(|(_, id, _)| Members::from([*id])).collect();
        Some(Mention { kind: Kind::Names, meanings, fit: best.1, rest })
    }

    pub fn with_me(&self, members: &Members) -> Members {
        members | &Members::from([self.me])
    }
}

pub(super) fn fit(form: NameForm, case: Case) -> Fit {
    match (form, case) {
        (NameForm::Plain, Case::English | Case::Nominative)
        | (NameForm::Dative, Case::Dative)
        | (NameForm::Accusative, Case::Accusative) => Fit::Addressed,
        (NameForm::Possessive, _) => Fit::Mentioned,
        (form, Case::Any) if form != NameForm::Longer => Fit::Addressed,
        (NameForm::Plain | NameForm::Longer, _) | (_, Case::English) => Fit::Unclear,
        _ => Fit::Mentioned,
    }
}

fn is_possessive(rest: &str) -> bool {
    rest.starts_with(['\'', '’', '`', '´', '‘', 'ʼ'])
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() || c == 'ʼ').unwrap_or(text.len()))
}

/// The text after its first word, if that is `word`.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = first_word(text.trim_start());
    (Words::of(first).as_str() == word).then_some(rest)
}
