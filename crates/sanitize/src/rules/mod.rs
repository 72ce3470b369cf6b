//! The rules. Each makes one pass over the text and reports the byte ranges to mask.

mod own;

use std::ops::Range;

pub use own::register_secret;

type Spans = Vec<Range<usize>>;

const RULES: [fn(&str, &mut Spans); 1] = [own::find];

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
