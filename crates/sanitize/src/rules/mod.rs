//! The rules. Each makes one pass over the text and reports the byte ranges to mask.

mod assignments;
mod calendars;
mod cards;
mod logins;
mod names;
mod options;
mod own;
mod pem;
mod phrases;
mod remains;
mod seeds;
mod tokens;
mod urls;
mod vendors;
mod vocabulary;

use std::ops::Range;

pub(crate) use remains::{is_bare_secret, states_only_secrets};

pub use calendars::calendar_link;
pub use own::register_secret;

type Spans = Vec<Range<usize>>;

const RULES: &[fn(&str, &mut Spans)] = &[
    own::find,
    pem::find,
    vendors::find,
    tokens::find_telegram,
    tokens::find_jwt,
    tokens::find_http,
    cards::find,
    calendars::find,
    urls::find_passwords,
    urls::find_curl_logins,
    options::find,
    urls::find_parameters,
    assignments::find,
    assignments::find_commands,
    phrases::find,
    logins::find,
    seeds::find,
];

/// Where the secrets are, in order, with ranges that overlap or touch joined into one.
pub(crate) fn find(text: &str) -> Spans {
    let mut spans = Spans::new();
    for rule in RULES {
        rule(text, &mut spans);
    }
    // Each rule reports in order, and the stable sort merges such runs in linear time.
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}

/// Every rule's examples, as patterns for `tests::fake` with the secret between `⟦` and `⟧`.
#[cfg(test)]
pub(crate) fn examples() -> impl Iterator<Item = String> {
    let listed = [
        pem::EXAMPLES,
        tokens::EXAMPLES,
        cards::EXAMPLES,
        calendars::EXAMPLES,
        urls::EXAMPLES,
        options::EXAMPLES,
        assignments::EXAMPLES,
        phrases::EXAMPLES,
        logins::EXAMPLES,
        seeds::EXAMPLES,
    ];
    listed.concat().into_iter().map(str::to_owned).chain(vendors::examples())
}
