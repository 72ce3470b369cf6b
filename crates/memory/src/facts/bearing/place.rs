//! Whether a new home or employer takes the place of the old one.

use when::Zone;
use words::Words;

use super::Bearing;
use crate::lexicon::{ADDING_ONE, CHANGED, MOVED, REGIONS, TOOLS, TOWNS};

/// `values` are the places that the `words` name and that was known. `is_home` is false for employers.
pub(crate) fn of_move(words: &str, [new, old]: [&str; 2], is_home: bool) -> Bearing {
    let (said, is_region) = (Words::of(words), |place| Words::of(place).contain(REGIONS));
    let (has_moved, is_change) = (said.contain(MOVED), said.contain(CHANGED));
    let is_sure = match is_home {
        _ if said.contain(ADDING_ONE) || TOOLS.is(new) => return Bearing::None,
        // «Работаю в Figma» may name a program.
        false => has_moved || is_change || words.is_ascii() || !new.is_ascii(),
        // One moves to a bank or an app too.
        true if has_moved => is_region(new) || is_town(new),
        // Hull may be in that country, and Camden in that town.
        true if is_region(new) != is_region(old) => false,
        true => is_change || is_town(new) || !is_town(old),
    };
    if is_sure { Bearing::Contradicts } else { Bearing::MayReplace }
}

fn is_town(name: &str) -> bool {
    let stem = name.strip_suffix(['е', 'и', 'у', 'ю']);
    let nominatives =
        stem.into_iter().flat_map(|stem| ["", "а", "ь", "я"].map(|ending| [stem, ending].concat()));
    TOWNS.is(name)
        || [name.to_owned()].into_iter().chain(nominatives).any(|name| name.parse::<Zone>().is_ok())
}
