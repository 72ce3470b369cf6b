//! What a new event's words may hold beside its title and time.

use agenda::event_details::Details;
use sanitize::Clean;
use when::Lead;

use crate::changes::{details, notices::Notice};

/// A notice, and one for each field of the details.
const MAX_EXTRAS: usize = 5;
/// A longer text is a paste, which is taken as it stands.
const MAX_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Extras {
    pub details: Details,
    pub leads: Vec<Lead>,
}

impl Extras {
    /// Takes them off the text, and gives what is left.
    pub(super) fn take(text: &str, is_of_occasion: bool) -> (String, Self) {
        let (mut text, mut extras) = (text.to_owned(), Self::default());
        for _ in 0..if text.len() <= MAX_BYTES { MAX_EXTRAS } else { 0 } {
            let (rest, new) = if let Some((rest, notice)) = Notice::take(&text, is_of_occasion) {
                extras.leads.splice(0..0, notice.leads);
                (
                    rest.to_owned(),
                    Details { note: notice.note.map(Clean::new), ..Details::default() },
                )
            } else if let Some(found) = details::take(&text) {
                found
            } else {
                break;
            };
            let both = new.note.as_ref().zip(extras.details.note.as_ref());
            let note = both.map(|(first, second)| Clean::new(format!("{first}, {second}")));
            extras.details.update(Details { note: note.or(new.note.clone()), ..new });
            text = rest;
        }
        (text, extras)
    }
}
