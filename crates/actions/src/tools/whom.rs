//! Whom a model names: members, or the place in which a thing is kept.

use intent::{Doers, Family, Members};
use people::{SpaceId, Whose};

use super::step::{Attempt, Halt, misuse};
use crate::{Refusal, Session, couples, relatives};

pub(super) const FAMILY: &str = "family";

/// The members whom `whom` names, in its order.
pub(super) struct Named {
    pub(super) family: Family,
    in_order: Vec<SpaceId>,
    is_everyone: bool,
}

impl Named {
    /// `None` where it can only be the speaker.
    pub(super) async fn read(session: &mut Session, whom: Option<&str>) -> Attempt<Option<Self>> {
        let Some(whom) = whom.map(str::trim) else { return Ok(None) };
        if session.is_closed() {
            return Err(Halt::Refused(Refusal::ClosedGroup));
        }
        let Some(family) = relatives::load_family(session).await? else { return Ok(None) };
        let partner = couples::partner(session).await?.map(|partner| partner.id);
        let only = if let [only] = &family.others[..] { Some(only.id) } else { None };
        let listed = |name: &str| match name.trim().to_lowercase().as_str() {
            "me" | "myself" => Some(Members::from([family.me])),
            FAMILY | "everyone" | "anyone" => Some(family.everyone()),
            "partner" => partner.or(only).map(|partner| Members::from([partner])),
            _ => family.listed(name.trim()),
        };
        let names = whom.split([',', '&']).flat_map(|part| part.split(" and "));
        let each = names.map(listed).collect::<Option<Vec<_>>>();
        let each = each.or_else(|| Some(vec![listed(whom)?])).ok_or_else(|| {
            misuse(
                "`whom` names no member who uses this assistant; a child's name goes in the title",
            )
        })?;
        let is_everyone = matches!(&each[..], [all] if all.len() > 1 && *all == family.everyone());
        let mut in_order: Vec<SpaceId> = Vec::new();
        for member in each.into_iter().flatten() {
            if !in_order.contains(&member) {
                in_order.push(member);
            }
        }
        Ok(Some(Self { family, in_order, is_everyone }))
    }

    pub(super) fn members(&self) -> Members {
        self.in_order.iter().copied().collect()
    }

    pub(super) fn has_others(&self) -> bool {
        self.in_order.iter().any(|member| *member != self.family.me)
    }

    pub(super) fn doers(&self) -> Doers {
        match self.in_order[..] {
            _ if self.is_everyone => Doers::Family,
            [only] => Doers::One(only),
            _ => Doers::Turns(self.in_order.clone()),
        }
    }

    /// The place that these members, and no others, share with the speaker.
    pub(super) async fn place(&self, session: &mut Session) -> Attempt<Whose> {
        let members = self.family.with_me(&self.members());
        let partner = couples::partner(session).await?;
        match partner.map(|partner| Members::from([self.family.me, partner.id])) {
            _ if !self.has_others() => Ok(Whose::Own),
            _ if members == self.family.everyone() => Ok(Whose::Family),
            Some(couple) if members == couple => Ok(Whose::Couple),
            _ => Err(misuse("this can be shared only with \"family\" or \"partner\"")),
        }
    }
}
