//! Who the speaker's people are to them. Relations are preferences, so they can be seen and corrected as any is.

use db::{Result, Tx};
use intent::Family;
use memory::{
    facts::{
        self,
        household::{Dependant, Kin},
    },
    preferences,
};
use people::{Audience, Person, Whose};

use crate::Session;

/// The key of the preference that holds the names of those whom the person means by "us".
pub(crate) const US_KEY: &str = "us";
/// The value of a relation that is no member.
pub(crate) const NOBODY: &str = "nobody";

const KEYS: [(Kin, &str); 10] = [
    (Kin::Partner, "my_partner"),
    (Kin::Mother, "my_mother"),
    (Kin::Father, "my_father"),
    (Kin::Son, "my_son"),
    (Kin::Daughter, "my_daughter"),
    (Kin::Child, "my_child"),
    (Kin::Grandmother, "my_grandmother"),
    (Kin::Grandfather, "my_grandfather"),
    (Kin::Brother, "my_brother"),
    (Kin::Sister, "my_sister"),
];

/// `None` for a pet.
pub(crate) fn key_of(kin: Kin) -> Option<&'static str> {
    KEYS.into_iter().find(|(known, _)| *known == kin).map(|(_, key)| key)
}

/// Whether the preference says who someone is to the speaker, which the rules for names go by.
pub fn is_about_relations(key: &preferences::Key) -> bool {
    key.as_str() == US_KEY || KEYS.iter().any(|(_, known)| *known == key.as_str())
}

/// The speaker's family, as the rules for names need it. `None` if no person is speaking.
pub async fn load_family(session: &mut Session) -> Result<Option<Family>> {
    let Some(me) = session.audience.speaker_id() else { return Ok(None) };
    let (others, in_group) = (session.others().await?, session.audience.is_group());
    let (tx, chat) = session.parts();
    let dependants =
        dependants(tx, &chat.audience, &others).await?.into_iter().map(|(one, _)| one).collect();
    let mut family =
        Family { me, others, us: None, relations: Default::default(), dependants, in_group };
    // A group's preferences are nobody's in particular.
    if family.others.is_empty() || in_group {
        return Ok(Some(family));
    }
    let all = preferences::list(tx, &chat.audience).await?;
    let value = |key: &str| {
        all.iter()
            .find(|one| one.entry.active && one.entry.key.as_str() == key)
            .map(|one| &one.entry.value_human)
    };
    let relations = KEYS.into_iter().filter_map(|(kin, key)| match value(key)? {
        name if name == NOBODY => Some((kin, None)),
        name => family
            .listed(name)
            .filter(|named| named.len() == 1)
            .map(|named| (kin, named.first().copied())),
    });
    family.relations = relations.collect();
    let us = value(US_KEY).filter(|_| family.others.len() > 1);
    family.us = us.and_then(|us| family.listed(us)).map(|us| family.with_me(&us));
    Ok(Some(family))
}

/// Less those who have an account by now, as one of these `members`.
pub(crate) async fn dependants(
    tx: &mut Tx,
    audience: &Audience,
    members: &[Person],
) -> Result<Vec<(Dependant, Whose)>> {
    let mut all = facts::dependants(tx, audience).await?;
    all.retain(|(one, _)| {
        !members.iter().any(|member| memory::mentions_name(&one.name, &member.name))
    });
    Ok(all)
}
