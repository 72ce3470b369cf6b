//! Who is in which family. Everyone is in exactly one, if only of themselves.

use db::{Result, Tx};
use sha2::{Digest, Sha256};

use crate::{
    Audience, Person, SpaceId, Whose, couples, invitations::VALID_FOR, new_space, raise_epoch,
};

/// Every member's lock is one, and every change is told to each.
pub const MAX_MEMBERS: usize = 12;

db::id!(RequestId);

db::id! {
    /// Of one question's list of what would become shared.
    ListingId
}

/// What a person has agreed to share on joining.
pub struct Consent(Vec<String>);

impl Consent {
    /// `thing` is written as it was for [`Request::note_listing`].
    pub fn covers(&self, thing: &str) -> bool {
        self.0.contains(&hash(thing))
    }
}

fn hash(thing: &str) -> String {
    hex::encode(&Sha256::digest(thing)[..16])
}

/// Someone's wish to join, and who has agreed to it so far.
pub struct Request {
    pub id: RequestId,
    pub guest: Person,
    /// The family's members now.
    pub hosts: Vec<Person>,
    family: SpaceId,
    consents: Vec<(SpaceId, bool)>,
}

/// In the order of their ids. None in a group that is not the family's alone.
pub async fn members(tx: &mut Tx, audience: &Audience) -> Result<Vec<Person>> {
    members_of(tx, audience.family()).await
}

/// The members who see what is `whose`. None for what is the audience's own.
pub async fn sharing(tx: &mut Tx, audience: &Audience, whose: Whose) -> Result<Vec<Person>> {
    match whose {
        Whose::Own => Ok(Vec::new()),
        Whose::Family => members(tx, audience).await,
        Whose::Couple => couples::members(tx, audience).await,
    }
}

/// The members beside the speaker.
pub async fn others(tx: &mut Tx, audience: &Audience) -> Result<Vec<Person>> {
    let mut all = members(tx, audience).await?;
    all.retain(|member| Some(member.id) != audience.speaker_id());
    Ok(all)
}

pub(crate) async fn members_of(tx: &mut Tx, family: Option<SpaceId>) -> Result<Vec<Person>> {
    sqlx::query_as(
        "SELECT persons.space_id AS id, chats.space_id AS chat, coalesce(user_id, 0) AS user_id, name
         FROM persons JOIN chats ON person_id = persons.space_id WHERE persons.family_id = $1 ORDER BY user_id",
    )
    .bind(family)
    .fetch_all(&mut **tx)
    .await
}

/// Such as `family_123_456`. It changes with the members; the inner key doesn't.
pub fn public_id(members: &[Person]) -> String {
    let mut ids: Vec<_> = members.iter().map(|member| member.user_id).collect();
    ids.sort_unstable();
    ids.iter().fold("family".to_owned(), |all, id| format!("{all}_{id}"))
}

/// The chats that read the audience's family memory: the members' own, and the family's circles.
pub async fn readers(tx: &mut Tx, audience: &Audience) -> Result<Vec<Audience>> {
    let histories: Vec<SpaceId> = sqlx::query_scalar(
        "SELECT chats.space_id FROM persons JOIN chats ON person_id = persons.space_id WHERE persons.family_id = $1
         UNION ALL SELECT space_id FROM chats WHERE family_id = $1 AND kind = 'circle'",
    )
    .bind(audience.family())
    .fetch_all(&mut **tx)
    .await?;
    let mut readers = Vec::new();
    for history in histories {
        readers.push(Audience::of(tx, history).await?);
    }
    Ok(readers)
}

/// Takes the place of any earlier request of the guest's.
pub(crate) async fn ask_to_join(tx: &mut Tx, guest: &Audience, family: SpaceId) -> Result<()> {
    sqlx::query("DELETE FROM family_requests WHERE guest_id = $1")
        .bind(guest.own())
        .execute(&mut **tx)
        .await?;
    sqlx::query(
        "INSERT INTO family_requests (family_id, guest_id, expires_at) VALUES ($1, $2, $3)",
    )
    .bind(family)
    .bind(guest.own())
    .bind(tx.now() + VALID_FOR)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

impl Request {
    /// The open requests that the person has made, or that wait for their family, oldest first.
    /// None of them can be withdrawn before `tx` ends.
    pub async fn all_of(tx: &mut Tx, person: &Audience) -> Result<Vec<Self>> {
        let rows: Vec<(RequestId, SpaceId, SpaceId, SpaceId)> = sqlx::query_as(
            "SELECT id, request.family_id, guest_id, persons.family_id
             FROM family_requests request JOIN persons ON space_id = guest_id
             WHERE expires_at > $3 AND NOT $4 AND (guest_id = $1 OR request.family_id = $2
                 AND EXISTS (SELECT FROM family_consents WHERE request_id = id AND person_id = guest_id))
             ORDER BY id FOR KEY SHARE OF request",
        )
        .bind(person.own())
        .bind(person.family())
        .bind(tx.now())
        .bind(person.is_group())
        .fetch_all(&mut **tx)
        .await?;
        let mut requests = Vec::new();
        for (id, family, guest, guests_family) in rows {
            let hosts = members_of(tx, Some(family)).await?;
            let guest =
                members_of(tx, Some(guests_family)).await?.into_iter().find(|one| one.id == guest);
            let consents = sqlx::query_as(
                "SELECT person_id, shares FROM family_consents WHERE request_id = $1",
            )
            .bind(id)
            .fetch_all(&mut **tx)
            .await?;
            let guest = guest.filter(|_| !hosts.is_empty() && guests_family != family);
            requests.extend(guest.map(|guest| Self { id, guest, hosts, family, consents }));
        }
        Ok(requests)
    }

    pub fn everyone(&self) -> impl Iterator<Item = &Person> {
        self.hosts.iter().chain([&self.guest])
    }

    /// Whether the person shares what they have put into family memory; `None` until they agree.
    pub fn choice_of(&self, person: SpaceId) -> Option<bool> {
        self.consents.iter().find(|(id, _)| *id == person).map(|(_, shares)| *shares)
    }

    /// Notes the things that a question shows the person. Each must be written so that it changes with what is shown.
    pub async fn note_listing(
        &self,
        tx: &mut Tx,
        person: &Audience,
        things: &[String],
    ) -> Result<ListingId> {
        sqlx::query_scalar("INSERT INTO family_listings (request_id, person_id, things) VALUES ($1, $2, $3) RETURNING id")
            .bind(self.id)
            .bind(person.own())
            .bind(things.iter().map(|thing| hash(thing)).collect::<Vec<_>>())
            .fetch_one(&mut **tx)
            .await
    }

    /// Empty for one who has agreed to share nothing.
    pub async fn consent_of(&self, tx: &mut Tx, person: &Audience) -> Result<Consent> {
        sqlx::query_scalar(
            "SELECT unnest(things) FROM family_listings JOIN family_consents USING (request_id, person_id)
             WHERE request_id = $1 AND person_id = $2",
        )
        .bind(self.id)
        .bind(person.own())
        .fetch_all(&mut **tx)
        .await
        .map(Consent)
    }

    /// The person agrees to the request, and shares what the `listing` showed them, or with none nothing.
    pub async fn agree(
        &mut self,
        tx: &mut Tx,
        person: &Audience,
        listing: Option<ListingId>,
    ) -> Result<()> {
        sqlx::query("DELETE FROM family_listings WHERE request_id = $1 AND person_id = $2 AND id IS DISTINCT FROM $3")
            .bind(self.id)
            .bind(person.own())
            .bind(listing)
            .execute(&mut **tx)
            .await?;
        let shares = listing.is_some();
        sqlx::query(
            "INSERT INTO family_consents (request_id, person_id, shares) VALUES ($1, $2, $3)",
        )
        .bind(self.id)
        .bind(person.own())
        .bind(shares)
        .execute(&mut **tx)
        .await?;
        self.consents.push((person.own(), shares));
        Ok(())
    }

    pub async fn close(&self, tx: &mut Tx) -> Result<()> {
        sqlx::query("DELETE FROM family_requests WHERE id = $1")
            .bind(self.id)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    /// Moves the guest into the family if everyone has agreed, and returns them as they are then.
    pub async fn fulfil(&self, tx: &mut Tx, guest: &Audience) -> Result<Option<Audience>> {
        if self.everyone().any(|person| self.choice_of(person.id).is_none()) {
            return Ok(None);
        }
        self.close(tx).await?;
        move_to(tx, guest, self.family).await.map(Some)
    }
}

/// The private chats of those who are no longer let in, and are in a family with someone who is.
/// A family that has lost everyone stays whole, so a start without the settings breaks up none.
pub async fn shut_out_members(tx: &mut Tx) -> Result<Vec<SpaceId>> {
    sqlx::query_scalar(
        "SELECT chats.space_id FROM persons gone JOIN chats ON person_id = gone.space_id
         WHERE access = 'unlisted' AND EXISTS (
             SELECT FROM persons WHERE family_id = gone.family_id AND access NOT IN ('unlisted', 'removed'))
         ORDER BY 1",
    )
    .fetch_all(&mut **tx)
    .await
}

/// Gives the person a family of their own, and returns them as they are then.
pub async fn leave(tx: &mut Tx, person: &Audience) -> Result<Audience> {
    let family = new_space(tx, "family").await?;
    move_to(tx, person, family).await
}

async fn move_to(tx: &mut Tx, person: &Audience, family: SpaceId) -> Result<Audience> {
    raise_epoch(tx, person).await?;
    // Links and consents were given for families that are no longer the same.
    sqlx::query(
        "WITH links AS (DELETE FROM invitations WHERE invited_by = $3 AND family_id IS NOT NULL),
              requests AS (DELETE FROM family_requests WHERE family_id IN ($2, $4) OR guest_id = $1)
         UPDATE persons SET family_id = $2 WHERE space_id = $1",
    )
    .bind(person.own())
    .bind(family)
    .bind(person.space())
    .bind(person.family())
    .execute(&mut **tx)
    .await?;
    let moved = Audience::lock(tx, person.space()).await?;
    raise_epoch(tx, &moved).await?;
    Ok(moved)
}

/// Removes the family and the couple that `person` had when they were read, with all that they hold, if nobody is left in them.
pub async fn dissolve_if_empty(tx: &mut Tx, person: &Audience) -> Result<()> {
    sqlx::query(
        "WITH empty AS (SELECT $1::bigint AS id WHERE NOT EXISTS (SELECT FROM persons WHERE family_id = $1))
         DELETE FROM spaces WHERE id = ANY (ARRAY(
             TABLE empty
             UNION ALL SELECT $2::bigint WHERE NOT EXISTS (SELECT FROM persons WHERE couple_id = $2)
             UNION ALL SELECT space_id FROM chats WHERE kind = 'circle' AND family_id IN (TABLE empty)))",
    )
    .bind(person.family())
    .bind(person.couple())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ChatId;

    #[test]
    fn the_public_id_is_the_same_from_either_side() {
        let id = |users: &[i64]| {
            let person = |user: &i64| Person {
                id: SpaceId(0),
                chat: SpaceId(0),
                user_id: ChatId(*user),
                name: Default::default(),
            };
            public_id(&users.iter().map(person).collect::<Vec<_>>())
        };
        assert_eq!([id(&[456, 123]), id(&[123, 456])], ["family_123_456"; 2]);
        assert_eq!([id(&[7]), id(&[1000, 99, 456])], ["family_7", "family_99_456_1000"]);
    }
}
