//! "Just us": what two partners keep from the rest of their family.
//!
//! The speaker's own word says who their partner is, so nobody can put themselves in that place.

use agenda::{events, lists};
use db::Result;
use memory::facts::{self, household::Kin};
use people::{Audience, Person, Whose, couples};

use crate::{Chat, Session, relatives};

/// The member whom the speaker has called their partner, or else the only other one.
pub async fn partner(session: &mut Session) -> Result<Option<Person>> {
    let Some(family) = relatives::load_family(session).await?.filter(|family| !family.in_group)
    else {
        return Ok(None);
    };
    let is_partner = |other: &&Person| match family.relations.get(&Kin::Partner) {
        Some(known) => *known == Some(other.id),
        None => family.others.len() == 1,
    };
    Ok(family.others.iter().find(is_partner).cloned())
}

/// Makes the speaker's couple the one with their partner. False if they have none, or that member is in another couple.
pub(crate) async fn form(session: &mut Session) -> Result<bool> {
    let Some(partner) = partner(session).await? else { return Ok(false) };
    if session.sharing(Whose::Couple).await?.contains(&partner) {
        return Ok(true);
    }
    let theirs = session.chat_of(&partner).await?;
    if couples::members(&mut session.tx, &theirs.audience).await?.len() > 1 {
        return Ok(false);
    }
    dissolve(session, &theirs).await?;
    dissolve(session, &session.chat.clone()).await?;
    couples::form(&mut session.tx, &session.chat.audience, &partner).await?;
    session.reload().await?;
    Ok(true)
}

/// Ends the member's couple, if they are in one. Each thing goes back to its author, and each partner keeps a copy of a list.
pub(crate) async fn dissolve(session: &mut Session, member: &Chat) -> Result<()> {
    let (tx, audience) = (&mut session.tx, &member.audience);
    let partners = couples::members(tx, audience).await?;
    if partners.is_empty() {
        return Ok(());
    }
    facts::return_to_authors(tx, audience).await?;
    events::return_to_authors(tx, audience).await?;
    let mut theirs = lists::all(tx, audience).await?;
    theirs.retain(|list| list.whose(audience) == Whose::Couple);
    for partner in &partners {
        let partner = Audience::of(tx, partner.chat).await?;
        for list in &theirs {
            let copy = lists::called(tx, &partner, Whose::Own, &list.name).await?;
            for good in agenda::goods::on(tx, list).await? {
                agenda::goods::copy(tx, &partner, &copy, &good).await?;
            }
        }
    }
    couples::dissolve(tx, audience).await?;
    for partner in partners {
        let partner = Audience::of(tx, partner.chat).await?;
        facts::reindex(tx, &partner, &session.services.settings).await?;
    }
    Ok(())
}
