//! What the way a time was put leaves open, once it has become an instant.

use serde::{Deserialize, Serialize};

use crate::{
    AmbiguousDate, Moment,
    date_order::DateOrder,
    grammar::{self, Hold},
    spec::{Piece, Slot, fills},
    token::tokenize_with,
};

/// How a time was put, as far as that matters after it is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrasing {
    pub ambiguous_date: Option<AmbiguousDate>,
    /// "In two hours" and "every 8 hours" mean the same instants in any zone.
    pub counts_from_now: bool,
}

impl Phrasing {
    /// Of the times in `text`. A [`Request`](crate::Request) has its own.
    pub fn of(text: &str, moment: Moment) -> Self {
        let tokens = tokenize_with(text, DateOrder::at(moment));
        let pieces: Vec<_> = grammar::mentions(&tokens, &(0..0))
            .into_iter()
            .filter(|mention| mention.hold != Hold::Faint)
            .flat_map(|mention| mention.pieces)
            .collect();
        Self::new(&pieces, AmbiguousDate::among(&tokens, moment))
    }

    pub(crate) fn new(pieces: &[Piece], ambiguous_date: Option<AmbiguousDate>) -> Self {
        let counts = fills(pieces, &[Slot::Delay]) || pieces.iter().any(Piece::is_interval);
        let names_hour = fills(pieces, &[Slot::Clock, Slot::Part, Slot::Hours]);
        Self { ambiguous_date, counts_from_now: counts && !names_hour }
    }
}
