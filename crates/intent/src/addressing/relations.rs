//! Which member a relation is: "my husband", "mum", «бабушке».

use memory::{NameForm, facts::household::Kin, name_form};
use people::SpaceId;

use super::mentions::{Case, Family, Fit, Kind, Members, Mention, first_word, fit};
use crate::lexicon::KIN_POSSESSIVE;

impl Family {
    /// The one other member whose name, in the nominative, this is.
    pub(crate) fn called(&self, name: &str) -> Option<SpaceId> {
        let mut named = self
            .others
            .iter()
            .filter(|other| name_form(name, &other.name) == Some(NameForm::Plain));
        named.next().filter(|_| named.next().is_none()).map(|other| other.id)
    }

    /// Whether nothing that is known of the member rules out their being this relation.
    pub(crate) fn may_be(&self, member: SpaceId, kin: Kin) -> bool {
        let mut known = self.relations.iter().filter(|(_, who)| **who == Some(member));
        !kin.is_pet() && known.all(|(known, _)| known.covers(kin) || kin.covers(*known))
    }

    /// `None` if `text` opens with no relation, or with one who is no member.
    pub(super) fn by_relation<'a>(&self, text: &'a str, case: Case) -> Option<Mention<'a>> {
        let (word, rest) = first_word(KIN_POSSESSIVE.skip(text));
        let (kin, forms) = Kin::of_word(word)?;
        let mut fit = forms.iter().map(|form| fit(*form, case)).min()?;
        let has_no_account = self
            .dependants
            .iter()
            .any(|one| kin.covers(one.kin) && self.called(&one.name).is_none());
        let only = |member| Members::from([member]);
        let (kind, meanings) = match self.relations.get(&kin) {
            Some(None) => return None,
            Some(Some(member)) if self.others.iter().any(|other| other.id == *member) => {
                if has_no_account {
                    fit = fit.max(Fit::Unclear);
                }
                (if kin == Kin::Partner { Kind::Partner } else { Kind::Names }, vec![only(*member)])
            }
            _ if has_no_account => return None,
            _ => {
                // Parents call each other "Mum" and "Dad".
                let may_be_partner = matches!(kin, Kin::Mother | Kin::Father);
                let members = self.others.iter().map(|other| other.id).filter(|member| {
                    self.may_be(*member, kin)
                        || (may_be_partner && self.may_be(*member, Kin::Partner))
                });
                let is_evident = kin == Kin::Partner && self.others.len() == 1;
                let kind = if is_evident { Kind::Partner } else { Kind::Unknown(kin) };
                (kind, members.map(only).collect())
            }
        };
        Some(Mention { kind, meanings, fit, rest }).filter(|one| !one.meanings.is_empty())
    }
}
