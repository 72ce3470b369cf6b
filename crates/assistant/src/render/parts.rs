//! Pieces that replies of every kind share.

use actions::{Chat, Page, Session, describe};
use db::Result;
use people::Whose;
use texts::Texts;

use crate::{press::Press, reply::Reply};

const MAX_IN_SECTION: usize = 10;

/// The line under a thing that is `whose`; `None` if nobody else sees it.
pub(super) async fn seen_by(session: &mut Session, whose: Whose) -> Result<Option<String>> {
    let mut others = session.sharing(whose).await?;
    others.retain(|other| Some(other.id) != session.audience().speaker_id());
    Ok((!others.is_empty()).then(|| session.texts().seen_by(describe::names(&others))))
}

/// What stands before a shared thing in a list.
pub(super) fn mark(whose: Whose) -> &'static str {
    match whose {
        Whose::Own => "",
        Whose::Family => "👪 ",
        Whose::Couple => "💑 ",
    }
}

/// The other places for a thing that is `whose`, each with its button's label.
pub(super) fn moves(chat: &Chat, whose: Whose) -> Vec<(String, Whose)> {
    let (t, audience) = (chat.texts(), chat.audience());
    let all = [
        (t.share_with_family(), Whose::Family),
        (t.just_us(), Whose::Couple),
        (t.make_personal(), Whose::Own),
    ];
    let is_offered = |to: Whose| {
        to != whose && !audience.is_group() && (to != Whose::Couple || audience.couple().is_some())
    };
    all.into_iter().filter(|(_, to)| is_offered(*to)).collect()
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
