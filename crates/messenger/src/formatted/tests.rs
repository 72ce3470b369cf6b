use sanitize::Clean;

use super::{Formatted, Style};

fn render(markdown: &str) -> Formatted {
    Formatted::from_markdown(&Clean::new(markdown))
}

fn styled(formatted: &Formatted) -> Vec<(&str, &Style)> {
    formatted.spans.iter().map(|span| (&formatted.text[span.range.clone()], &span.style)).collect()
}

#[test]
fn markdown_becomes_text_and_spans() {
    let out = render(
        "# План\n\n1. **Купить** `молоко`\n   - [тут](https://example.com/a)\n2. ~~нет~~\n\n```rust\nlet a = 1 < 2;\n```",
    );
    assert_eq!(out.text, "План\n\n1. Купить молоко\n   • тут\n2. нет\n\nlet a = 1 < 2;");
    assert_eq!(
        styled(&out),
        [
            ("План", &Style::Bold),
            ("Купить", &Style::Bold),
            ("молоко", &Style::Code),
            ("тут", &Style::Link { url: "https://example.com/a".into() }),
            ("нет", &Style::Strikethrough),
            ("let a = 1 < 2;", &Style::CodeBlock { language: Some("rust".into()) }),
        ]
    );
}

#[test]
fn what_only_looks_like_markup_stays_text() {
    for text in
        ["a <b>tag</b> & more", "2*3*4 = 24", "snake_case_name", "**never closed", "#", "x < y > z"]
    {
        assert_eq!(render(text), Formatted::plain(Clean::new(text)));
    }
    assert_eq!(render("[run](javascript:alert(1))"), Formatted::plain(Clean::new("run")));
}

#[test]
fn a_table_is_a_line_for_each_row() {
    assert_eq!(render("| a | b |\n|---|---|\n| 1 | 2 |").text, "a | b\n1 | 2");
}

#[test]
fn splitting_keeps_every_word_and_valid_spans() {
    let pieces = [
        "**",
        "*",
        "`",
        "```\n",
        "\n",
        "\n\n",
        "- ",
        "> ",
        "слово ",
        "😀",
        "x",
        "[a](http://b.c)",
        "|",
        "1. ",
    ];
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let whole =
            render(&(0..200).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
        let parts = whole.split(40);
        for part in &parts {
            assert!(
                part.text.encode_utf16().count() <= 40 && !part.text.trim().is_empty(),
                "seed {seed}"
            );
            assert!(styled(part).iter().all(|(text, _)| !text.is_empty()), "seed {seed}");
        }
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(
            parts.iter().map(|part| letters(&part.text)).collect::<String>(),
            letters(&whole.text)
        );
    }
}
