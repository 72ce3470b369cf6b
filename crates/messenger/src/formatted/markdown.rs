//! The model's Markdown as the little that Telegram can show.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Formatted, Span, Style};

const DEEPEST_INDENT: usize = 6;

#[derive(Default)]
struct Renderer {
    out: Formatted,
    /// For each open tag, where it began and its style, if it has one.
    open: Vec<(usize, Option<Style>)>,
    /// For each open list, the number of its next item, if it is numbered.
    lists: Vec<Option<u64>>,
    /// Nothing has been written since a list item's marker.
    at_marker: bool,
}

pub(super) fn render(markdown: &str) -> Formatted {
    let mut renderer = Renderer::default();
    let options =
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    for (event, source) in Parser::new_ext(markdown, options).into_offset_iter() {
        let between_digits = markdown[..source.start].ends_with(|c: char| c.is_ascii_digit());
        match event {
            // 2*3*4 is arithmetic.
            Event::Start(Tag::Emphasis) if between_digits => {
                renderer.write("*");
                renderer.open.push((0, None));
            }
            Event::End(TagEnd::Emphasis) if between_digits => {
                renderer.write("*");
                renderer.open.pop();
            }
            event => renderer.take(event),
        }
    }
    let mut out = renderer.out.slice(0..renderer.out.text.trim_end().len());
    out.spans.sort_by_key(|span| (span.range.start, usize::MAX - span.range.end));
    out
}

impl Renderer {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(tag) => {
                let style = self.start(tag);
                self.open.push((self.out.text.len(), style));
            }
            Event::End(tag) => self.end(tag),
            Event::Code(code) => {
                let start = self.out.text.len();
                self.write(&code);
                self.style(start, Style::Code);
            }
            Event::InlineHtml(html) if html.starts_with("<br") => self.write("\n"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            Event::Rule => {
                self.start_line(2);
                self.write("———");
            }
            Event::TaskListMarker(done) => self.write(if done { "☑ " } else { "☐ " }),
            Event::InlineMath(_) | Event::DisplayMath(_) | Event::FootnoteReference(_) => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) -> Option<Style> {
        match &tag {
            Tag::Item | Tag::TableRow => self.start_line(1),
            Tag::Paragraph
            | Tag::Heading { .. }
            | Tag::BlockQuote(_)
            | Tag::CodeBlock(_)
            | Tag::HtmlBlock
            | Tag::Table(_)
            | Tag::List(_) => self.start_line(if self.lists.is_empty() { 2 } else { 1 }),
            Tag::TableCell if !self.out.text.is_empty() && !self.out.text.ends_with('\n') => {
                self.write(" | ")
            }
            _ => {}
        }
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::TableHead => return Some(Style::Bold),
            Tag::Emphasis => return Some(Style::Italic),
            Tag::Strikethrough => return Some(Style::Strikethrough),
            // Telegram's quotes don't nest.
            Tag::BlockQuote(_) => return self.open.is_empty().then_some(Style::Quote),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                return Some(Style::CodeBlock {
                    language: info.split_whitespace().next().map(str::to_owned),
                });
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                return Some(Style::CodeBlock { language: None });
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let url = url::Url::parse(&dest_url)
                    .ok()
                    .filter(|url| matches!(url.scheme(), "http" | "https"));
                return url.map(|url| Style::Link { url: url.into() });
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => self.write_marker(),
            _ => {}
        }
        None
    }

    fn end(&mut self, tag: TagEnd) {
        if let TagEnd::List(_) = tag {
            self.lists.pop();
        }
        if let Some((start, Some(style))) = self.open.pop() {
            self.style(start, style);
        }
    }

    fn write_marker(&mut self) {
        let indent = "   ".repeat(self.lists.len().saturating_sub(1).min(DEEPEST_INDENT));
        let marker = match self.lists.last_mut() {
            Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
            _ => "• ".to_owned(),
        };
        self.write(&(indent + &marker));
        self.at_marker = true;
    }

    fn style(&mut self, start: usize, style: Style) {
        let end = start + self.out.text[start..].trim_end().len();
        self.out.spans.push(Span { range: start..end, style });
    }

    fn write(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.at_marker = false;
    }

    /// Ends what was written with `breaks` line breaks.
    fn start_line(&mut self, breaks: usize) {
        if !self.out.text.is_empty() && !self.at_marker {
            let present =
                self.out.text.bytes().rev().take(breaks).take_while(|byte| *byte == b'\n').count();
            self.write(&"\n".repeat(breaks - present));
        }
    }
}
