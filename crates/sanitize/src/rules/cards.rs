//! Payment card numbers. One random number in ten passes Luhn, so the surroundings count too.

use super::Spans;
use crate::text::{ahead, behind, is_space, last_words, leading, starts_word};
use crate::words::Words;

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "card ⟦{card:16}⟧",
    "карта ⟦{card:19}⟧",
    "visa ⟦{card:13}⟧",
    "оплати заказ картой ⟦{spaced_card:16}⟧ 12/27",
    "№ ⟦{spaced_card:18}⟧",
];

const CARD_LABELS: Words =
    Words::new("card* visa mastercard amex maestro mir карт* мир виза сбер*");
const OTHER_LABELS: Words = Words::new(
    "parcel* package* track* shipment* order* invoice* ticket* barcode* ean isbn imei serial iban \
     phone* tel call whatsapp id timestamp посылк* трек* отправлени* заказ* накладн* билет* \
     штрих* артикул* серийн* тел телефон* позвони* огрн* полис* договор*",
);

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut read = 0;
    for (at, first) in text.bytes().enumerate() {
        if at < read || !(b'2'..=b'6').contains(&first) || !starts_word(text, at) {
            continue;
        }
        if let Some(length) = card_length(ahead(text, at)).filter(|_| may_precede(behind(text, at)))
        {
            read = at + length;
            spans.push(at..read);
        }
    }
}

/// The length in bytes of the card number that `text` starts with.
fn card_length(text: &str) -> Option<usize> {
    let mut groups = Vec::new();
    let mut rest = text;
    let mut longest = None;
    loop {
        let group = leading(rest, |c| c.is_ascii_digit());
        groups.push(group);
        rest = &rest[group.len()..];
        if may_follow(rest) && is_card(&groups) {
            longest = Some(text.len() - rest.len());
            // What follows four full groups is more often a CVV than a longer number.
            if groups.len() == 4 {
                return longest;
            }
        }
        let separator = leading(rest, |c| is_space(c) || matches!(c, '-' | '‑' | '–'));
        rest = &rest[separator.len()..];
        let goes_on = (1..=3).contains(&separator.chars().count())
            && rest.starts_with(|c: char| c.is_ascii_digit());
        if !goes_on || group.len() < 4 || groups.len() == 5 {
            return longest;
        }
    }
}

fn is_card(groups: &[&str]) -> bool {
    let lengths: Vec<_> = groups.iter().map(|group| group.len()).collect();
    let is_printed_so = matches!(
        lengths[..],
        [13..=19]
            | [4, 4, 4, 1..=7]
            | [4, 4, 4, 4, 1..=3]
            | [4, 6, 4 | 5]
            | [4, 4, 5]
            | [8, 8 | 10]
            | [6, 13]
    );
    is_printed_so && !is_dates(groups) && passes_luhn(&groups.concat())
}

/// A list of years, or a stamp such as 20261225093000.
fn is_dates(groups: &[&str]) -> bool {
    match groups {
        [stamp] => {
            stamp.starts_with("20")
                && ("01"..="12").contains(&&stamp[4..6])
                && ("01"..="31").contains(&&stamp[6..8])
        }
        _ => groups.iter().all(|group| group.starts_with("20")),
    }
}

fn passes_luhn(digits: &str) -> bool {
    let weighted = digits.bytes().rev().enumerate().map(|(place, digit)| {
        let value = u32::from(digit - b'0') << (place % 2);
        if value > 9 { value - 9 } else { value }
    });
    weighted.sum::<u32>().is_multiple_of(10)
}

/// Not the start of a longer word or id.
fn may_follow(rest: &str) -> bool {
    !rest.trim_start_matches(['-', '_']).starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// Not a phone, a chat id, a fraction, part of a link or an id, or labelled as something else.
fn may_precede(before: &str) -> bool {
    let is_part = match before.as_bytes() {
        [.., b'+' | b'/' | b'_'] => true,
        [.., digit, b'.'] => digit.is_ascii_digit(),
        [.., previous, b'-'] => previous.is_ascii_alphanumeric(),
        _ => false,
    };
    let labels: Vec<_> =
        last_words(before).filter(|word| word.contains(char::is_alphabetic)).take(2).collect();
    let is_other = labels.iter().any(|word| OTHER_LABELS.has(word) || starts_iban(word));
    !is_part && (!is_other || labels.iter().any(|word| CARD_LABELS.has(word)))
}

fn starts_iban(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9'])
}
