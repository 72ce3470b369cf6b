//! A person's calendar for their phone. The secret in its address is all that a subscriber can send.

use actions::Session;
use axum::{
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use sha2::{Digest, Sha256};

use crate::{
    Api,
    error::{Error, Result},
};

pub(crate) async fn serve(
    State(api): State<Api>,
    Path(file): Path<String>,
    headers: HeaderMap,
) -> Result<Response> {
    let unknown = || {
        Error::new(
            StatusCode::NOT_FOUND,
            "this address is unknown or revoked; /calendars in the chat gives a new one",
        )
    };
    let token = file
        .strip_suffix(".ics")
        .filter(|token| token.chars().all(|c| c.is_ascii_hexdigit()))
        .ok_or_else(unknown)?;
    let (mut tx, _connection) = api.begin().await?;
    let chat = agenda::published::chat_of(&mut tx, token).await?.ok_or_else(unknown)?;
    let mut session = Session::within(tx, &api.services, chat).await?;
    let (tx, chat) = session.parts();
    let body = archive::calendar(tx, chat.audience()).await?;
    drop(session);

    let etag = format!("\"{}\"", hex::encode(&Sha256::digest(&body)[..16]));
    let known = headers.get_all(header::IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
    // A proxy that compresses the answer marks its tag as weak.
    let is_known = known
        .flat_map(|tags| tags.split(','))
        .any(|tag| tag.trim().trim_start_matches("W/") == etag);
    let caching = [(header::ETAG, etag), (header::CACHE_CONTROL, "private, no-cache".to_owned())];
    Ok(match is_known {
        true => (StatusCode::NOT_MODIFIED, caching).into_response(),
        false => (caching, [(header::CONTENT_TYPE, "text/calendar; charset=utf-8")], body)
            .into_response(),
    })
}
