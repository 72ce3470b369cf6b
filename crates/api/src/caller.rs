//! Who is calling, and so whose memory a request may open.

use actions::{Action, Outcome, Services, Session, perform};
use axum::http::{HeaderMap, StatusCode, header};
use db::Tx;
use memory::{preferences::ChatSettings, recall::Query};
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
    pub(crate) session: Session,
    _connection: Option<OwnedSemaphorePermit>,
}

impl Api {
    pub(crate) async fn begin(&self) -> Result<(Tx, Option<OwnedSemaphorePermit>)> {
        let connection = self.connections.clone().acquire_owned().await.ok();
        Ok((self.services.db.begin().await?, connection))
    }

    /// For reading with no transaction and no lock.
    pub(crate) async fn autocommit(&self) -> Result<(Tx, Option<OwnedSemaphorePermit>)> {
        let connection = self.connections.clone().acquire_owned().await.ok();
        Ok((self.services.db.autocommit().await?, connection))
    }

    /// Also counts the request against the token's rate.
    pub(crate) async fn authenticate(&self, headers: &HeaderMap) -> Result<Caller> {
        let refusal = |problem| Error::about(StatusCode::UNAUTHORIZED, "Authorization", problem);
        let secret = bearer(headers)
            .ok_or_else(|| refusal("this header needs the scheme Bearer and a token"))?;
        // Hashes are compared, so the time taken tells nothing of the token.
        let is_service = (self.services.settings.http.token.iter())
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
        self.rates.count(token, self.services.db.now())?;
        Ok(Caller { api: self.clone(), person })
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(secret.trim())
}

impl Caller {
    pub(crate) fn services(&self) -> &Services {
        &self.api.services
    }

    pub(crate) fn is_person(&self) -> bool {
        self.person.is_some()
    }

    /// `None` for a user of whom nothing has been stored.
    pub(crate) async fn visit(&self, user: &Id) -> Result<Option<Visit>> {
        let (mut tx, _connection) = self.api.begin().await?;
        let Some(person) = self.find(&mut tx, user).await? else { return Ok(None) };
        Ok(Some(Visit { session: self.open(tx, person).await?, _connection }))
    }

    /// A visit that takes no lock, and so must write nothing.
    pub(crate) async fn look(&self, user: &Id) -> Result<Option<Visit>> {
        let (mut tx, _connection) = self.api.begin().await?;
        let Some(person) = self.find(&mut tx, user).await? else { return Ok(None) };
        let person = Audience::of(&mut tx, person).await?;
        tx.commit().await?;
        Ok(Some(Visit { session: Session::unlocked(self.services(), person).await?, _connection }))
    }

    pub(crate) async fn visit_or_create(&self, user: &Id) -> Result<Visit> {
        let (mut tx, _connection) = self.api.begin().await?;
        let person = match self.find(&mut tx, user).await? {
            Some(person) => person,
            None => dialogs::admit_user(&mut tx, &user.stored()).await?,
        };
        Ok(Visit { session: self.open(tx, person).await?, _connection })
    }

    async fn open(&self, tx: Tx, person: SpaceId) -> Result<Session> {
        let mut session = Session::within(tx, self.services(), person).await?;
        session.source_mut().is_program = true;
        Ok(session)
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

    /// The user's private chat and its settings, read with no lock. `None` as for a visit.
    pub(crate) async fn chat_of(&self, user: &Id) -> Result<Option<(Audience, ChatSettings)>> {
        let (mut tx, _connection) = self.api.autocommit().await?;
        let Some(person) = self.find(&mut tx, user).await? else { return Ok(None) };
        let person = Audience::of(&mut tx, person).await?;
        let prefs = ChatSettings::of(&mut tx, &person, &self.services().settings).await?;
        Ok(Some((person, prefs)))
    }

    /// Call it with no connection held. The text goes to the embedder only if memory is on.
    pub(crate) async fn query(&self, prefs: &ChatSettings, text: &Clean) -> Query {
        match prefs.chat_memory {
            true => self.services().recall.query(text).await,
            false => Query::words(text),
        }
    }

    pub(crate) fn api(&self) -> &Api {
        &self.api
    }
}

impl Visit {
    /// The audience is the private chat's: messages and search need a dialog's in its place.
    pub(crate) fn parts(&mut self) -> (&mut Tx, &Audience, &ChatSettings) {
        let (tx, chat) = self.session.parts();
        (tx, chat.audience(), chat.prefs())
    }

    pub(crate) async fn perform(&mut self, action: Action) -> Result<Outcome> {
        Ok(perform(&mut self.session, action).await?)
    }

    /// For a tool, which must not reach the chat's messages.
    pub(crate) async fn without_history(self, queries: Vec<Query>) -> Result<Self> {
        Ok(Self { session: self.session.without_history().await?.with_queries(queries), ..self })
    }

    pub(crate) async fn commit(self) -> Result<()> {
        Ok(self.session.into_tx().commit().await?)
    }
}
