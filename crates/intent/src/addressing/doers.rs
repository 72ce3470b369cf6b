//! Whose job some words make a task: "for Tom", «Диме», "Tom and me".

use memory::facts::{household::Kin, sharing};
use people::SpaceId;

use super::{Case, Family, Fit, Kind, Link, Members, doubts::fit_of_subject, mentions::Mention};
use crate::{Doers, lexicon::*};

/// Those whom a text opens by naming.
pub(crate) struct Named<'a> {
    mention: Mention<'a>,
    case: Case,
}

impl Family {
    /// Unlike an addressee, it may be the speaker alone.
    pub(crate) fn doer<'a>(&self, text: &'a str, case: Case) -> Option<Named<'a>> {
        let mention = self.anyone(text, case).filter(|mention| mention.fit != Fit::Mentioned)?;
        Some(Named { mention, case })
    }

    /// The members that `text` opens by listing, in its order, and the rest. «Мы с Димой» and
    /// "with Tom" begin with the speaker. `None` for fewer than two, or with a doubt about one.
    pub(crate) fn in_order<'a>(&self, text: &'a str) -> Option<(Vec<SpaceId>, &'a str)> {
        let with_me = CHORE_WITH_ME.after(text);
        let (mut members, mut rest) = (Vec::from_iter(with_me.map(|_| self.me)), text);
        let mut next = with_me.unwrap_or(text);
        while let Some(one) = CHORE_I
            .strip(next)
            .map(|rest| (self.me, rest))
            .or_else(|| self.person(next, Case::Any)?.only_member())
            .filter(|(member, _)| !members.contains(member))
        {
            members.push(one.0);
            rest = one.1;
            next = CHORE_THEN.skip(rest.trim_start_matches([',', ' ', '&', '/', '+']));
        }
        // "Tom, me and Bill" has someone who is no member.
        (members.len() > 1 && AND.strip(rest).is_none()).then_some((members, rest))
    }

    /// Those who take turns when nobody is named, the speaker first.
    pub(crate) fn taking_turns(&self, is_everyone: bool) -> Vec<SpaceId> {
        let partner = self.relations.get(&Kin::Partner).copied().flatten();
        let us = self.us.clone().or(partner.map(|partner| Members::from([partner])));
        let members = us.filter(|_| !is_everyone).unwrap_or_else(|| self.everyone());
        let others = members.into_iter().filter(|member| *member != self.me);
        [self.me].into_iter().chain(others).collect()
    }
}

impl<'a> Named<'a> {
    /// The text after them, with its leading punctuation.
    pub(crate) fn rest(&self) -> &'a str {
        self.mention.rest
    }

    pub(crate) fn only_member(&self) -> Option<SpaceId> {
        self.mention.only_member().map(|(member, _)| member)
    }

    /// Whose the task with this `title` is. Unless the words `are_explicit` in handing it over, it may be
    /// the speaker's task about them. `None` if it is.
    pub(crate) fn doers(&self, title: &str, are_explicit: bool, family: &Family) -> Option<Doers> {
        let Mention { kind, meanings, fit, .. } = &self.mention;
        let is_about_them =
            sharing::is_secret(title) || (!are_explicit && sharing::is_rather_about_them(title));
        let fit = *[
            *fit,
            if is_about_them { Fit::Unclear } else { Fit::Addressed },
            match are_explicit {
                true => Fit::Addressed,
                false => fit_of_subject(title, Link::To, &self.mention, self.case),
            },
        ]
        .iter()
        .max()?;
        let mut others = Vec::from_iter(meanings.iter().flatten().copied().collect::<Members>());
        others.retain(|member| *member != family.me);
        match (fit, kind, self.only_member()) {
            (Fit::Mentioned, ..) => None,
            (_, _, Some(member)) if member == family.me => Some(Doers::One(member)),
            (Fit::Addressed, _, Some(member)) => Some(Doers::One(member)),
            (Fit::Addressed, Kind::Unknown(kin), _) => Some(Doers::OneOf(others, Some(*kin))),
            (Fit::Addressed, ..) if meanings[..] == [family.everyone()] => Some(Doers::Family),
            _ => Some(Doers::OneOf(others, None)),
        }
    }
}
