//! `/token` and `/tokens`: letting other programs reach a person's memory, and shutting them out.

use db::Result;
use memory::one_line;
use people::tokens::{self, Token, TokenId};
use sanitize::Clean;

use actions::Session;

use crate::{
    press::Press,
    reply::{Reply, Topic},
};

const MAX_TOKENS: usize = 20;
const MAX_NAME_CHARS: usize = 30;

pub(super) async fn issue(session: &mut Session, name: &str) -> Result<Reply> {
    let chat = session.chat();
    let t = session.texts();
    if tokens::list(session.tx(), chat.audience()).await?.len() >= MAX_TOKENS {
        return Ok(Reply::new(t.too_many_tokens(MAX_TOKENS)).then(list(session).await?));
    }
    let name = Clean::new(one_line(name, MAX_NAME_CHARS));
    let id = tokens::create(session.tx(), chat.audience(), &name).await?;
    let server_is_off = session.settings().http.address.is_none().then(|| {
        if chat.audience().is_owner() { t.api_may_be_off() } else { t.api_is_not_set_up() }
    });
    let mut reply = Reply::lines(server_is_off.into_iter().chain([t.token_issued()]))
        .row([(t.hide_token(), Press::Tokens), (t.revoke(), Press::Revoke(id))])
        .about(Topic::Talk);
    reply.message.reveal(id);
    Ok(reply)
}

pub(super) async fn list(session: &mut Session) -> Result<Reply> {
    let chat = session.chat();
    let (t, calendar) = (session.texts(), session.calendar());
    let all = tokens::list(session.tx(), chat.audience()).await?;
    if all.is_empty() {
        return Ok(Reply::new(t.no_tokens()));
    }
    let line = |token: &Token| {
        let used = token.used_at.map_or(t.token_unused(), |at| t.token_used(calendar.day_of(at)));
        format!("• {}", t.token_line(label(token), calendar.day_of(token.created_at), used))
    };
    let button =
        |token: &Token| [(format!("{} {}", t.revoke(), label(token)), Press::Revoke(token.id))];
    Ok(Reply::lines([t.tokens()].into_iter().chain(all.iter().map(line)))
        .rows(all.iter().map(button)))
}

pub(super) async fn revoke(session: &mut Session, id: TokenId) -> Result<Reply> {
    let chat = session.chat();
    let revoked = tokens::revoke(session.tx(), chat.audience(), id).await?;
    Ok(Reply::lines(revoked.map(|token| session.texts().revoked(label(&token))))
        .then(list(session).await?))
}

fn label(token: &Token) -> String {
    if token.name.is_empty() { format!("#{}", token.id) } else { token.name.to_string() }
}
