//! What becomes of lists when someone joins a family or leaves it.

use agenda::{
    goods::{self, Good},
    lists::{self, List},
};
use db::{Result, Tx};
use people::{Audience, SpaceId, Whose, families};

/// The family's lists, each with the entries that no other member put there, if it has such
/// entries or no other member made it.
pub(super) async fn in_care_of(tx: &mut Tx, person: &Audience) -> Result<Vec<(List, Vec<Good>)>> {
    let others = families::others(tx, person).await?;
    let is_own = |author: Option<SpaceId>| !others.iter().any(|other| Some(other.id) == author);
    let (entries, mut all) = (goods::all(tx, person).await?, Vec::new());
    for list in lists::all(tx, person).await? {
        let own =
            entries.iter().filter(|good| good.named_list == list.id && is_own(good.author_id));
        let own = Vec::from_iter(own.cloned());
        if list.whose(person) == Whose::Family && (!own.is_empty() || is_own(list.author_id)) {
            all.push((list, own));
        }
    }
    Ok(all)
}

/// Those without what was left behind by people who are no longer members.
pub(super) async fn given_by(tx: &mut Tx, person: &Audience) -> Result<Vec<(List, Vec<Good>)>> {
    let is_own = |author: Option<SpaceId>| author.is_none_or(|author| author == person.own());
    let mut all = in_care_of(tx, person).await?;
    all.retain_mut(|(list, entries)| {
        entries.retain(|good| is_own(good.author_id));
        !entries.is_empty() || is_own(list.author_id)
    });
    Ok(all)
}

/// Copies the lists to the `person`'s memory that is `whose`, where they join lists of the same names.
pub(super) async fn copy(
    tx: &mut Tx,
    person: &Audience,
    whose: Whose,
    all: &[(List, Vec<Good>)],
) -> Result<()> {
    for (list, entries) in all {
        if list.is_shopping() {
            for good in entries.iter().filter(|good| !good.is_bought) {
                goods::add(tx, person, &List::shopping(person), &good.name).await?;
            }
            continue;
        }
        let copy = lists::called(tx, person, whose, &list.name).await?;
        for good in entries {
            goods::copy(tx, person, &copy, good).await?;
        }
    }
    Ok(())
}

/// Moves the `entries` of a named list to a personal one of its name. The list goes too if that leaves it empty.
pub(super) async fn withhold(
    tx: &mut Tx,
    person: &Audience,
    list: &List,
    entries: &[Good],
) -> Result<()> {
    copy(tx, person, Whose::Own, &[(list.clone(), entries.to_vec())]).await?;
    goods::remove(tx, list, &Vec::from_iter(entries.iter().map(|good| good.id))).await?;
    if goods::on(tx, list).await?.is_empty() {
        lists::delete(tx, list).await?;
    }
    Ok(())
}
