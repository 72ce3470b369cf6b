//! Pieces that replies of every kind share.

use actions::{Chat, Page, Session, describe};
use db::Result;
use texts::Texts;

use crate::{press::Press, reply::Reply};

const MAX_IN_SECTION: usize = 10;

/// The line under a shared thing; `None` for someone whose family is themselves alone.
pub(super) async fn seen_by(session: &mut Session) -> Result<Option<String>> {
    let others = session.others().await?;
    Ok((!others.is_empty()).then(|| session.texts().seen_by(describe::names(&others))))
}

/// In a closed group, the answer to a request that needs the family.
pub(crate) fn closed_notice(chat: &Chat) -> Option<Reply> {
    chat.is_closed().then(|| Reply::new(chat.texts().family_matters_closed()))
}

/// `nothing` says that there is nothing, which a closed group can't know.
pub(super) fn unless_closed(chat: &Chat, nothing: Reply) -> Reply {
    closed_notice(chat).unwrap_or(nothing)
}

/// In a closed group, adds that `reply` concerns only what is the group's own.
pub(crate) fn noting_closed(chat: &Chat, reply: Reply) -> Reply {
    reply.then_maybe(chat.is_closed().then(|| Reply::new(chat.texts().only_the_groups_own())))
}

pub(super) fn heading(page: Page, title: String) -> String {
    if page.count > 1 { format!("{title} ({}/{})", page.number + 1, page.count) } else { title }
}

pub(super) fn arrows(
    page: Page,
    open: impl Fn(u32) -> Press,
) -> impl Iterator<Item = (String, Press)> {
    let back = page.number.checked_sub(1).map(|number| ("◀".to_owned(), open(number)));
    let on = (page.number + 1 < page.count).then(|| ("▶".to_owned(), open(page.number + 1)));
    back.into_iter().chain(on)
}

/// A heading after an empty line, and its first entries. No lines at all if there are none.
pub(super) fn section(
    t: Texts,
    heading: String,
    entries: impl IntoIterator<Item = String>,
) -> Vec<String> {
    let all = Vec::from_iter(entries);
    let shown = all.iter().take(MAX_IN_SECTION).map(|line| format!("• {line}"));
    let heading = (!all.is_empty()).then(|| format!("\n{heading}"));
    heading.into_iter().chain(shown).chain(t.beyond(all.len(), MAX_IN_SECTION)).collect()
}
