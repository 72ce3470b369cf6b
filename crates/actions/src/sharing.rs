//! Decides whose a new thing is, for every entrance.
//!
//! Only the session's [`Source`](crate::Source) can be a ground, so neither a model nor a program can
//! give one. The shapes and vetoes are in [`memory::facts::sharing`], which the extractor reads too.

use agenda::{event_details::Details, goods::history};
use db::Result;
use memory::facts::{
    household::Dependant,
    sharing::{self, Message, Verdict},
};
use people::{Person, Whose};
use sanitize::Clean;

use crate::{Session, Source, couples, relatives};

/// Those whom the policy has to know of.
struct Household {
    others: Vec<Person>,
    dependants: Vec<Dependant>,
    in_group: bool,
}

impl Household {
    async fn of(session: &mut Session) -> Result<Self> {
        let dependants =
            memory::facts::familys_dependants(&mut session.tx, &session.chat.audience).await?;
        Ok(Self {
            others: session.others().await?,
            dependants,
            in_group: session.audience.is_group(),
        })
    }

    fn message<'a>(&'a self, text: &'a str) -> Message<'a> {
        Message {
            text,
            others: &self.others,
            dependants: &self.dependants,
            in_group: self.in_group,
        }
    }
}

/// Whether the words are the person's own. A button repeats what an earlier message said.
pub(crate) fn is_own(session: &Session, text: &str) -> bool {
    let Source { words, attached, is_program, .. } = &session.source;
    (words.is_empty() && !is_program)
        || sharing::is_own_wording(text, &format!("{words} {attached}"))
}

pub(crate) fn is_for_couple(session: &Session) -> bool {
    !session.audience.is_group() && sharing::for_partners(&session.source.words).is_some()
}

/// Whose these words are if the message says "just us". Nothing of such a message goes to the family.
pub(crate) async fn for_couple(session: &mut Session, text: &str) -> Result<Option<Whose>> {
    if !is_for_couple(session) {
        return Ok(None);
    }
    let rest = Clean::new(sharing::for_partners(&session.source.words).unwrap_or_default());
    let (family, partner) =
        (relatives::load_family(session).await?, couples::partner(session).await?);
    let Some((family, partner)) = family.zip(partner) else { return Ok(Some(Whose::Own)) };
    // "Just between Jake and me" is not for Tom.
    let is_another = sharing::named_as_partner(&session.source.words).is_some_and(|name| {
        family.listed(name).is_none_or(|named| !named.iter().eq([&partner.id]))
    });
    // "Between us" about the partner is a confidence, as a surprise is.
    let is_surprise = sharing::is_secret(&session.source.words)
        && (memory::mentions_name(&rest, &partner.name) || sharing::names_a_partner(&rest));
    let is_shared =
        is_own(session, text) && !is_another && !is_surprise && couples::form(session).await?;
    Ok(Some(if is_shared { Whose::Couple } else { Whose::Own }))
}

/// Whose a new list is. `is_ours` if it was called so.
pub(crate) async fn list(session: &mut Session, name: &str, is_ours: bool) -> Result<Whose> {
    let otherwise = if is_ours || session.audience.is_group() { Whose::Family } else { Whose::Own };
    Ok(for_couple(session, name).await?.unwrap_or(otherwise))
}

/// Of several requests, only a thing's own can be its ground. Any of them can veto it.
fn ground(session: &Session) -> Clean {
    session.source.clause.as_ref().unwrap_or(&session.source.words).clone()
}

pub(crate) async fn fact(session: &mut Session, statement: &str) -> Result<Whose> {
    if let Some(whose) = for_couple(session, statement).await? {
        return Ok(whose);
    }
    let household = Household::of(session).await?;
    Ok(match sharing::is_delicate(&session.source.words) {
        true => Whose::Own,
        false => sharing::fact(statement, household.message(&ground(session))).whose(),
    })
}

pub(crate) async fn event(session: &mut Session, title: &str, details: &Details) -> Result<Whose> {
    let texts = Vec::from_iter([title].into_iter().chain(details.texts().map(Clean::as_str)));
    if let Some(whose) = for_couple(session, &texts.join(" ")).await? {
        return Ok(whose);
    }
    match sharing::is_delicate(&session.source.words) {
        true => Ok(Whose::Own),
        false => event_asked_in(session, title, details, &ground(session)).await,
    }
}

/// As [`event`] would have decided for these earlier `words` of the person's.
pub(crate) async fn event_asked_in(
    session: &mut Session,
    title: &str,
    details: &Details,
    words: &str,
) -> Result<Whose> {
    let household = Household::of(session).await?;
    let after_command =
        words.strip_prefix('/').and_then(|rest| rest.split_once(char::is_whitespace));
    let text = after_command.map_or(words, |(_, arguments)| arguments);
    let details = Vec::from_iter(details.texts().map(Clean::as_str));
    Ok(sharing::event(title, &details, household.message(text)).whose())
}

/// Whether these words may join a shared event: they are the person's own, and nothing vetoes them.
pub(crate) async fn may_add(session: &mut Session, texts: &[&Clean]) -> Result<bool> {
    let is_fit = texts.iter().all(|text| is_own(session, text) && !sharing::is_delicate(text));
    Ok(is_fit || session.audience.is_group() || session.others().await?.is_empty())
}

/// A verdict for each of the `names`.
pub(crate) async fn purchases(session: &mut Session, names: &[Clean]) -> Result<Vec<Verdict>> {
    purchases_asked_in(session, names, &ground(session)).await
}

/// The same for goods that the person has put on the list in so many words, which only a veto keeps off it.
pub(crate) async fn listed_purchases(
    session: &mut Session,
    names: &[Clean],
) -> Result<Vec<Verdict>> {
    let verdicts = purchases(session, names).await?.into_iter();
    Ok(verdicts
        .map(|verdict| if verdict == Verdict::NoGround { Verdict::Shared } else { verdict })
        .collect())
}

/// The same, where `words` hold what the person said and also what they forwarded.
pub(crate) async fn purchases_asked_in(
    session: &mut Session,
    names: &[Clean],
    words: &str,
) -> Result<Vec<Verdict>> {
    if sharing::is_secret(&session.source.words) || is_for_couple(session) {
        return Ok(vec![Verdict::Vetoed; names.len()]);
    }
    let household = Household::of(session).await?;
    let listed = history::names(&mut session.tx, &session.chat.audience).await?;
    let [names, listed] = [names, &listed].map(|all| Vec::from_iter(all.iter().map(Clean::as_str)));
    let mut verdicts = sharing::purchases(&names, household.message(words), &listed);
    // The list of someone who is alone reaches nobody, and they are shown it before anyone joins.
    for verdict in
        verdicts.iter_mut().filter(|one| household.others.is_empty() && **one == Verdict::NoGround)
    {
        *verdict = Verdict::Shared;
    }
    Ok(verdicts)
}

/// Whether any of these is everyday goods, and so could be on the family's list.
pub(crate) fn has_everyday_goods(names: &[Clean]) -> bool {
    names.iter().any(|name| {
        let message = Message { text: name, others: &[], dependants: &[], in_group: false };
        sharing::purchases(&[name], message, &[]) == [Verdict::Shared]
    })
}
