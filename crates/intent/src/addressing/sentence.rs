//! Finds the addressee around a verb, and weighs the doubts about them.

use memory::facts::household::Kin;
use when::{Moment, Reading};
use words::Words;

use super::{
    Address, Case, ErrandWording, Family, Fit, Kind, Link, REMINDING, SETTING, Sentence, Whom,
    doubts::{fit_of_subject, may_not_be_for_all},
    link,
    mentions::{Mention, first_word},
    split_time, without_padding,
    wording::AroundVerb,
};
use crate::lexicon::*;

/// A sentence, cut around those whom it names.
struct Placed<'a> {
    /// What precedes the verb, less the names.
    before: String,
    /// A time between the verb and the names.
    time: &'a str,
    mention: Mention<'a>,
    /// What follows both the verb and the names.
    rest: &'a str,
    /// What follows the verb, if the names are a part of the subject.
    own: String,
}

impl<'a> Sentence<'a> {
    pub(super) fn address(self, family: &Family, moment: Moment) -> Option<Address> {
        if family.others.is_empty() {
            return None;
        }
        let Placed { before, time, mention, rest, own } =
            self.after_verb(family, moment).or_else(|| self.before_verb(family, moment))?;
        let is_displaced = !time.is_empty() || before != self.head;
        let for_them = AroundVerb::new(&before, self.typed, &[time, rest].join(" "));
        let reading = for_them.read(moment);
        let subject = Some(reading.subject()).filter(|_| reading != Reading::NotARequest);
        let subject = subject.unwrap_or(rest);

        let is_country = self.tail.starts_with("US") && self.typed != "REMIND";
        let link = link(rest, moment);
        // "Us" and "everyone" are seldom what a note to oneself starts with.
        let is_linked = link >= self.verb.needs
            || (mention.kind.is_group() && (link, self.verb.needs) == (Link::Time, Link::Pause));
        let is_own_plan = Sentence { head: &before, ..self }.is_own_plan();
        let doubts = [
            mention.fit,
            if is_own_plan || !is_linked { Fit::Unclear } else { Fit::Addressed },
            match (is_country && mention.kind == Kind::Us, link) {
                (false, _) => Fit::Addressed,
                (true, Link::To) => Fit::Unclear,
                (true, _) => Fit::Mentioned,
            },
            fit_of_subject(subject, link, &mention, self.verb.case),
            if self.turns_to_another(rest, family, moment) { Fit::Unclear } else { Fit::Addressed },
        ];
        let mut fit = doubts.into_iter().max().unwrap_or(Fit::Unclear);
        // A parent who may be no member, and a name in an unusual place, are as often a part of
        // the subject, unless a clause of its own follows.
        let is_doubtful = match mention.kind {
            Kind::Partner | Kind::Unknown(Kin::Partner) => false,
            _ if is_displaced && link < Link::About => true,
            kind => {
                if is_displaced && Words::of(subject).start_with(DOING_FOR_SOMEONE) {
                    fit = fit.max(Fit::Unclear);
                }
                kind.is_unknown() && fit != Fit::Addressed
            }
        };
        if is_doubtful {
            fit = if fit == Fit::Addressed { Fit::Unclear } else { Fit::Mentioned };
        }
        let reminds = REMINDING.iter().chain(&SETTING).any(|verb| verb.words.is(self.typed));
        let for_me = match mention.kind {
            Kind::Us if !is_country => for_them.clone(),
            // The verb is then a part of the subject.
            kind if kind != Kind::Us && (is_own_plan || !reminds) => {
                AroundVerb::new("", "", &[self.head, self.typed, " ", self.tail].concat())
            }
            _ => AroundVerb::new(self.head, self.typed, &own),
        };
        let wording = ErrandWording::typed(for_them, for_me);
        Some(Address { whom: whom(mention, fit, subject, family), wording })
    }

    /// "Remind Mia to practise" is the speaker's reminder about her, since she has no account.
    pub(super) fn about_dependant(self, family: &Family) -> Option<Address> {
        let (word, _) = first_word(KIN_POSSESSIVE.skip(self.tail));
        let is_named =
            Kin::of_word(word).is_some() || family.dependants.iter().any(|one| one.is_called(word));
        let own = AroundVerb::new(self.head, self.typed, self.tail);
        (is_named && self.verb.case == Case::English && !self.is_own_plan())
            .then(|| Address { whom: Whom::Me, wording: ErrandWording::typed(own.clone(), own) })
    }

    /// "Remind Tom…", «напомни завтра Диме…», "send Tom a reminder…"
    fn after_verb(self, family: &Family, moment: Moment) -> Option<Placed<'a>> {
        let (time, mention) = match family.mention(self.tail, self.verb.case) {
            Some(mention) => ("", mention),
            None => {
                let (time, rest) = split_time(self.tail, moment);
                let mention = family.mention(without_padding(rest), self.verb.case);
                let is_dative = self.verb.case == Case::Dative;
                (time, mention.filter(|one| is_dative || !one.kind.is_group())?)
            }
        };
        let rest = match self.verb.after_name {
            Some(noun) => noun.strip(mention.rest)?,
            None => mention.rest,
        };
        let own = [&self.tail[..self.tail.len() - mention.rest.len()], rest].concat();
        Some(Placed { before: self.head.to_owned(), time, mention, rest, own })
    }

    /// «Диме напомни…», with nothing else before the verb but a time.
    fn before_verb(self, family: &Family, moment: Moment) -> Option<Placed<'a>> {
        let is_for_me = || ME.strip(without_padding(split_time(self.tail, moment).1)).is_some();
        let may_be = self.verb.case == Case::Dative && self.verb.after_name.is_none();
        (may_be && !self.head.is_empty() && !is_for_me()).then_some(())?;
        let (first, names) = split_time(without_padding(KIN_OPENING.skip(self.head)), moment);
        let mention = family.mention(without_padding(names), Case::Dative)?;
        let (second, rest) = split_time(without_padding(mention.rest), moment);
        // «Дима, напомни…» speaks to him, and «Дима» is no dative.
        (mention.fit == Fit::Addressed && without_padding(rest).is_empty()).then_some(())?;
        let (before, own) = ([first, second].join(" "), self.tail.to_owned());
        Some(Placed { before, time: "", mention, rest: self.tail, own })
    }

    /// "I need to remind Tom…" says what the speaker will do.
    fn is_own_plan(self) -> bool {
        let clause = self.head.rsplit([',', '.', ';', '!', '?', '\n']).next().unwrap_or_default();
        let clause = Words::of(clause);
        (clause.contain(OWN_PLAN)
            || clause.each().last().is_some_and(|last| INFINITIVE_MARK.is(last)))
            && !clause.contain(HANDING_OVER)
    }

    /// "…to feed the cat and me to buy her a necklace": the second half is not for the first addressee.
    pub(super) fn turns_to_another(self, rest: &str, family: &Family, moment: Moment) -> bool {
        const MAX_JOINTS: usize = 8;
        let after_commas = rest.split([',', ';']).skip(1);
        let after_words = JOINING.splits(rest).map(|(_, next)| next);
        after_words.chain(after_commas).take(MAX_JOINTS).any(|next| {
            let next = JOINING_ANOTHER.skip(next.trim_start());
            let named = || family.mention(next, self.verb.case).map(|other| other.rest);
            ME.strip(next)
                .or_else(named)
                .is_some_and(|after| !matches!(link(after, moment), Link::Nothing | Link::Pause))
        })
    }
}

fn whom(mention: Mention, mut fit: Fit, subject: &str, family: &Family) -> Whom {
    let Mention { kind, mut meanings, .. } = mention;
    if kind.is_group() {
        // "Sign Anna's card" may be for all but her.
        let named = family.named_in(subject);
        let is_about_one = meanings.iter().any(|members| !members.is_disjoint(&named));
        if is_about_one || may_not_be_for_all(subject) {
            fit = fit.max(Fit::Unclear);
        }
        if let [all] = &meanings[..]
            && is_about_one
        {
            meanings.insert(0, all - &named);
        }
    }
    let mut choices = Vec::new();
    for members in meanings {
        if members.iter().any(|member| *member != family.me) && !choices.contains(&members) {
            choices.push(members);
        }
    }
    if let (Fit::Addressed, Kind::Unknown(kin)) = (fit, kind) {
        return Whom::Relation(kin, choices);
    }
    match (fit, &choices[..]) {
        (Fit::Mentioned, _) | (_, []) => Whom::Me,
        (Fit::Addressed, [only]) => Whom::Sure(only.clone()),
        (Fit::Addressed, _) if kind == Kind::Us && family.us.is_none() => Whom::Us(choices),
        _ => Whom::OneOf(choices),
    }
}
