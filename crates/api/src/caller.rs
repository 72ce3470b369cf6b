//! Who is calling, and so whose memory a request may open.

use std::ops::{Deref, DerefMut};

use assistant::{Assistant, Outside};
use axum::http::{HeaderMap, StatusCode, header};
use db::Tx;
use memory::{preferences::Standing, recall::Query};
use people::{Audience, ChatId, SpaceId, dialogs, tokens};
use sanitize::Clean;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;

use crate::{
    Api,
    error::{Error, Result},
    fields::Id,
};

#[derive(Clone)]
pub(crate) struct Caller {
    api: Api,
    /// `None` for `TG_API_TOKEN`.
    person: Option<(SpaceId, ChatId)>,
}

/// A person's memory, open for one transaction.
pub(crate) struct Visit {
    memory: Outside,
    _connection: Option<OwnedSemaphorePermit>,
}

impl Api {
    pub(crate) async fn begin(&self) -> Result<(Tx, Option<OwnedSemaphorePermit>)> {
        let connection = self.connections.clone().acquire_owned().await.ok();
        Ok((self.assistant.db().begin().await?, connection))
    }

    /// Also counts the request against the token's rate.
    pub(crate) async fn authenticate(&self, headers: &HeaderMap) -> Result<Caller> {
        let refusal = |problem| Error::about(StatusCode::UNAUTHORIZED, "Authorization", problem);
        let secret = bearer(headers)
            .ok_or_else(|| refusal("this header needs the scheme Bearer and a token"))?;
        // Hashes are compared, so the time taken tells nothing of the token.
        let is_service = (self.assistant.settings().http.token.iter())
            .any(|token| Sha256::digest(token.expose_secret()) == Sha256::digest(secret));
        let (mut token, mut person) = (None, None);
        if !is_service {
            let (mut tx, _connection) = self.begin().await?;
            let (id, chat) = tokens::authenticate(&mut tx, secret).await?.ok_or_else(|| {
                refusal("unknown or revoked; use TG_API_TOKEN, or send /token to the bot")
            })?;
            tx.commit().await?;
            (token, person) = (Some(id), Some((chat.space(), chat.chat_id())));
        }
        self.rates.count(token, self.assistant.db().now())?;
        Ok(Caller { api: self.clone(), person })
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(secret.trim())
}

impl Caller {
    pub(crate) fn assistant(&self) -> &Assistant {
        &self.api.assistant
    }

    pub(crate) fn is_person(&self) -> bool {
        self.person.is_some()
    }

    /// `None` for a user of whom nothing has been stored.
    pub(crate) async fn visit(&self, user: &Id) -> Result<Option<Visit>> {
        let (mut tx, _connection) = self.api.begin().await?;
        let Some(person) = self.find(&mut tx, user).await? else { return Ok(None) };
        Ok(Some(Visit { memory: Outside::open(self.assistant(), tx, person).await?, _connection }))
    }

    pub(crate) async fn visit_or_create(&self, user: &Id) -> Result<Visit> {
        let (mut tx, _connection) = self.api.begin().await?;
        let person = match self.find(&mut tx, user).await? {
            Some(person) => person,
            None => dialogs::admit_user(&mut tx, &user.stored()).await?,
        };
        Ok(Visit { memory: Outside::open(self.assistant(), tx, person).await?, _connection })
    }

    /// Another id under a person's token is refused, or a program with many users would mix them all up.
    async fn find(&self, tx: &mut Tx, user: &Id) -> Result<Option<SpaceId>> {
        match self.person {
            None => Ok(dialogs::find_user(tx, &user.stored()).await?),
            Some((chat, id)) if *user == Id::me() || user.as_str() == id.to_string() => {
                Ok(Some(chat))
            }
            Some(_) => {
                let problem = "this token is one person's; pass \"me\"";
                Err(Error::about(StatusCode::FORBIDDEN, "user_id", problem))
            }
        }
    }

    /// Call it before a visit. The text goes to the embedder only for a user whose memory is on.
    pub(crate) async fn query(&self, user: &Id, text: &Clean) -> Result<Query> {
        let assistant = self.assistant();
        if !assistant.recall().has_embedder() || text.is_empty() || !self.remembers(user).await? {
            return Ok(Query::words(text));
        }
        Ok(assistant.recall().query(text).await)
    }

    async fn remembers(&self, user: &Id) -> Result<bool> {
        let (mut tx, _connection) = self.api.begin().await?;
        let Some(person) = self.find(&mut tx, user).await? else { return Ok(false) };
        let person = Audience::of(&mut tx, person).await?;
        let standing = Standing::of(&mut tx, &person, self.assistant().settings()).await?;
        tx.commit().await?;
        Ok(standing.chat_memory)
    }
}

impl Visit {
    pub(crate) async fn commit(self) -> Result<()> {
        Ok(self.memory.commit().await?)
    }
}

impl Deref for Visit {
    type Target = Outside;

    fn deref(&self) -> &Outside {
        &self.memory
    }
}

impl DerefMut for Visit {
    fn deref_mut(&mut self) -> &mut Outside {
        &mut self.memory
    }
}
