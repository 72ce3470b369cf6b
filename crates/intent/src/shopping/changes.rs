//! What people say of goods that are on a list already: bought, missing, unwanted or to be replaced.

use memory::goods;
use sanitize::Clean;
use words::{Phrases, Words};

use super::{are_plainly_goods, names};
use crate::{Goods, ListOrder, accounting::points_elsewhere, lexicon::*, lists::before_ending};

/// All of these open ordinary talk too, so they count only if the goods turn out to be listed.
pub(super) fn read(text: &str) -> Option<ListOrder> {
    if let Some(names) = beside(text, GOODS_MISSING, GOODS_MISSING_AFTER) {
        // In «купил хлеб, сыра не было» the cheese stays on the list by itself.
        return match BOUGHT.after(text) {
            Some(words) => goods_in(words.rsplit_once(',')?.0).map(ListOrder::Tick),
            None => Some(ListOrder::Missing(names)),
        };
    }
    let plain = before_ending(text, GOODS_ANY_MORE).unwrap_or(text);
    if let Some(names) = beside(plain, GOODS_UNWANTED, GOODS_UNWANTED_AFTER) {
        return names::are_known(&names).then_some(ListOrder::Remove(Goods::Named(names)));
    }
    let closed = || {
        let words = before_ending(text, GOODS_BOUGHT_AFTER)?;
        let is_plain = || !words.is_ascii() && are_plainly_goods(words);
        (EVERYTHING.strip(words).is_some() || names::are_known(&names::split(words)) || is_plain())
            .then_some(words)
    };
    let bought = BOUGHT.after(text).or_else(closed)?;
    goods_in(GOODS_IN_THE_SHOP.before(bought).unwrap_or(bought)).map(ListOrder::Tick)
}

/// The old goods and the new: «не кефир, а ряженку», "oat milk instead of milk", "swap limes for lemons".
pub(super) fn replacement(text: &str) -> Option<(Clean, Clean)> {
    let denied = || {
        let (old, new) =
            GOODS_BUT.splits(GOODS_UNWANTED.after(text).or(NOT.after(text))?).next()?;
        Some((GOODS_ANY_MORE.before(old.trim_end_matches(',')).unwrap_or(old), new))
    };
    let swapped = || LIST_REPLACED_BY.splits(LIST_REPLACING.after(text)?).next();
    let instead = || GOODS_INSTEAD.splits(text).next().map(|(new, old)| (old, new));
    let (old, new) = match GOODS_INSTEAD.after(text) {
        // «Вместо кефира купи ряженку», «вместо кефира ряженку».
        Some(both) => match BUYING_GOODS.splits(both).chain(GOODS_WANTED.splits(both)).next() {
            Some(pair) => pair,
            None => return <[Clean; 2]>::try_from(names::split(both)).ok().map(Into::into),
        },
        None => denied().or_else(swapped).or_else(instead)?,
    };
    let one = |words| <[Clean; 1]>::try_from(names::split(words)).ok();
    let ([old], [new]) = (one(old)?, one(new)?);
    let is_goods =
        |name: &Clean| goods::is_known(name) || (!name.contains(' ') && are_plainly_goods(name));
    (is_goods(&old) && is_goods(&new) && (goods::is_known(&old) || goods::is_known(&new)))
        .then_some((old, new))
}

/// The goods after one of the `openings` or before one of the `endings`.
fn beside(text: &str, openings: Phrases, endings: Phrases) -> Option<Vec<Clean>> {
    let words = openings.after(text).or_else(|| before_ending(text, endings))?;
    let names = names::split(words);
    (names::are_known(&names) || (!names.is_empty() && are_plainly_goods(words))).then_some(names)
}

fn goods_in(words: &str) -> Option<Goods> {
    let named = |words| Some(names::split(words)).filter(|names| !names.is_empty());
    match EVERYTHING_BUT.after(words) {
        Some(rest) => named(rest).map(Goods::AllBut),
        None if Words::of(words).are(EVERYTHING) => Some(Goods::AllBut(Vec::new())),
        None if points_elsewhere(words) => None,
        None => named(words).map(Goods::Named),
    }
}
