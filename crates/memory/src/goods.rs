//! What the lexicon knows of everyday goods. It does no I/O.

use sanitize::Clean;

/// In the order of a walk through a shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aisle {
    Produce,
    Bakery,
    Dairy,
    MeatAndFish,
    Frozen,
    Cupboard,
    SnacksAndDrinks,
    Household,
    Toiletries,
    ChildrenAndPets,
    Other,
}

pub fn aisle(_entry: &str) -> Aisle {
    Aisle::Other
}

/// What the `old` entry becomes when `new` is added. `None` if they are different goods.
pub fn merged(old: &str, new: &str) -> Option<Clean> {
    (old.to_lowercase() == new.to_lowercase()).then(|| Clean::new(old))
}
