use fuzzer::{Fuzzer, SECRET};
use people::invitations::find_code;
use sanitize::Clean;

use crate::{Formatted, incoming::at_the_door};

fn assert_sound(formatted: &Formatted) {
    for span in formatted.spans() {
        assert!(!formatted.text()[span.range.clone()].is_empty(), "{formatted:?}");
        // Telegram's entities may nest, but not cross.
        let crosses = |other: &std::ops::Range<usize>| {
            span.range.start < other.start
                && other.start < span.range.end
                && span.range.end < other.end
        };
        assert!(!formatted.spans().iter().any(|other| crosses(&other.range)), "{formatted:?}");
    }
}

#[test]
fn markdown_gives_sound_spans_and_splits_with_no_loss() {
    let samples = [
        "# Plan\n\n**bold _и курсив_** ~~gone~~ `code` 2*3*4 <br> &amp; &#1076;\\\nnext 😀",
        "1. one\n   - [x] two\n   - [ ] **three**\n\n     more\n2. [link *a*](https://example.com/a_b \"t\")",
        "> quote\n> > deeper\n> ```rust\n> let a = 1;\n> ```\n\n---\n    indented\n",
        "| a | **b** |\n|---|:-:|\n| `1` | ![i](http://a.b/c) |\n\n<div>\nhtml\n</div>\n\n[r]\n\n[r]: <http://r.s>",
        "pass**word**: hunter2 *§*",
    ];
    Fuzzer::text(samples).run(|markdown| {
        let whole = Formatted::from_markdown(&Clean::new(markdown));
        assert_sound(&whole);
        assert_eq!(Clean::new(whole.text()), whole.text());
        let limit = 2 + markdown.len() % 60;
        let pieces = whole.split(limit);
        for piece in &pieces {
            assert_sound(piece);
            assert!(
                piece.text().encode_utf16().count() <= limit && !piece.text().trim().is_empty()
            );
        }
        let letters = |one: &Formatted| one.text().split_whitespace().collect::<String>();
        assert_eq!(pieces.iter().map(letters).collect::<String>(), letters(&whole));
        !whole.spans().is_empty()
    });
}

#[test]
fn no_invitation_code_or_key_gets_past_the_door() {
    let code = format!("join{}", "0123456789abcdef".repeat(2));
    assert_eq!(at_the_door(&code.replace('f', "\0f")).text, sanitize::MASK);
    let samples =
        [format!("/start {code}"), format!("вот https://t.me/bot?start={code}, и {code} §")];
    Fuzzer::text(samples).run(|text| {
        let kept = at_the_door(text).text;
        assert!(find_code(&kept).is_none() && !kept.contains(SECRET), "{kept:?}");
        find_code(text).is_some()
    });
}
