//! `/token` and `/tokens`: letting other programs reach a person's memory, and shutting them out.

use db::Result;
use memory::{Words, one_line};
use people::tokens::{self, Token, TokenId};
use sanitize::Clean;

use crate::{
    chat::Chat,
    press::Press,
    reply::{Reply, Topic},
};

const MOST_TOKENS: usize = 20;
const LONGEST_NAME: usize = 30;
/// After `/token`, these name no new token.
const ABOUT_EXISTING: &str =
    "list|show|revoke|delete|remove|off|список|покажи|отозвать|отзови|удалить|удали";

pub(crate) async fn issue(chat: &mut Chat, name: &str) -> Result<Reply> {
    let t = chat.texts();
    if Words::of(name).start_with(ABOUT_EXISTING) {
        return list(chat).await;
    }
    if tokens::list(&mut chat.tx, &chat.audience).await?.len() >= MOST_TOKENS {
        return Ok(Reply::new(t.too_many_tokens(MOST_TOKENS)).then(list(chat).await?));
    }
    let name = Clean::new(one_line(name, LONGEST_NAME));
    let id = tokens::create(&mut chat.tx, &chat.audience, &name).await?;
    let server_is_off = chat.settings.http.address.is_none().then(|| t.api_may_be_off());
    let mut reply = Reply::lines(server_is_off.into_iter().chain([t.token_issued()]))
        .row([(t.hide_token(), Press::Tokens), (t.revoke(), Press::Revoke(id))])
        .about(Topic::Talk);
    reply.message.reveal(id);
    Ok(reply)
}

pub(crate) async fn list(chat: &mut Chat) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let all = tokens::list(&mut chat.tx, &chat.audience).await?;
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

pub(crate) async fn revoke(chat: &mut Chat, id: TokenId) -> Result<Reply> {
    let revoked = tokens::revoke(&mut chat.tx, &chat.audience, id).await?;
    Ok(Reply::lines(revoked.map(|token| chat.texts().revoked(label(&token))))
        .then(list(chat).await?))
}

fn label(token: &Token) -> String {
    if token.name.is_empty() { format!("#{}", token.id) } else { token.name.to_string() }
}
