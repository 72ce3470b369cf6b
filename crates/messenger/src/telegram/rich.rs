//! Rich messages and checklists, which have no `text`, as plain text.
//!
//! They are read by their fields and not by their types, so a new kind of block keeps its words.

use serde_json::Value;

/// The fields of a block that hold words, in reading order.
const BLOCK_FIELDS: [&str; 8] =
    ["summary", "text", "expression", "blocks", "items", "cells", "caption", "credit"];

#[derive(Default)]
pub(super) struct Plain {
    lines: Vec<String>,
    /// The addresses hidden behind words.
    pub(super) links: Vec<String>,
}

impl Plain {
    /// A line for each paragraph, list item and table row of a `RichMessage`.
    pub(super) fn of_rich_message(message: &Value) -> Self {
        let mut plain = Self::default();
        plain.block(message);
        plain
    }

    /// The title, and a line for each task of a `Checklist`.
    pub(super) fn of_checklist(checklist: &Value) -> Self {
        let mut plain = Self::default();
        plain.line(&checklist["title"]);
        plain.note_links(&checklist["title_entities"]);
        for task in each(&checklist["tasks"]) {
            let first = plain.lines.len();
            plain.line(&task["text"]);
            plain.note_links(&task["text_entities"]);
            let is_done = task["completion_date"].as_i64().is_some_and(|date| date > 0)
                || task["completed_by_user"].is_object()
                || task["completed_by_chat"].is_object();
            plain.mark(first, if is_done { "✓" } else { "-" });
        }
        plain
    }

    pub(super) fn text(&self) -> String {
        self.lines.join("\n")
    }

    fn block(&mut self, block: &Value) {
        for field in BLOCK_FIELDS {
            let value = &block[field];
            match field {
                "blocks" => each(value).for_each(|inner| self.block(inner)),
                "items" => each(value).for_each(|item| self.item(item)),
                "cells" => each(value).for_each(|row| self.row(row)),
                // A table's caption is text; a picture's is an object with a credit and no type.
                "caption" if value.is_object() && value["type"].is_null() => self.block(value),
                _ => self.line(value),
            }
        }
    }

    fn item(&mut self, item: &Value) {
        let first = self.lines.len();
        self.block(item);
        let marker = match item["value"].as_i64() {
            _ if item["is_checked"] == true => "✓".to_owned(),
            Some(number) => format!("{number}."),
            None => "-".to_owned(),
        };
        self.mark(first, &marker);
    }

    fn row(&mut self, row: &Value) {
        let cells: Vec<_> = each(row).map(|cell| self.words(&cell["text"])).collect();
        // Two cells are a name and its value, and a password must still be seen as one.
        self.lines.push(cells.join(if cells.len() == 2 { ": " } else { " | " }));
    }

    fn mark(&mut self, line: usize, marker: &str) {
        if let Some(line) = self.lines.get_mut(line) {
            *line = format!("{marker} {line}");
        }
    }

    fn line(&mut self, text: &Value) {
        let words = self.words(text);
        if !words.trim().is_empty() {
            self.lines.push(words);
        }
    }

    /// A `RichText` is a string, a list of them, or an object around one.
    fn words(&mut self, text: &Value) -> String {
        match text {
            Value::String(words) => words.clone(),
            Value::Array(parts) => parts.iter().map(|part| self.words(part)).collect(),
            Value::Object(_) => {
                let fields = ["text", "alternative_text", "expression", "button"];
                let words: String = fields.iter().map(|field| self.words(&text[field])).collect();
                self.links.extend(text["url"].as_str().filter(|url| *url != words).map(Into::into));
                words
            }
            _ => String::new(),
        }
    }

    fn note_links(&mut self, entities: &Value) {
        self.links.extend(each(entities).filter_map(|entity| Some(entity["url"].as_str()?.into())));
    }
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_block_keeps_its_words_in_order() {
        let paragraph = |text| json!({"type": "paragraph", "text": text});
        let plain = Plain::of_rich_message(&json!({"blocks": [
            {"type": "heading", "size": 1, "text": ["Trip ", {"type": "custom_emoji", "alternative_text": "🚆"}]},
            {"type": "divider"},
            {"type": "paragraph", "text": [{"type": "bold", "text": {"type": "url", "text": "tickets", "url": "https://a.test"}}, " at 9"]},
            {"type": "list", "items": [
                {"label": "•", "blocks": [paragraph("socks")], "has_checkbox": true, "is_checked": true},
                {"label": "•", "blocks": []},
                {"label": "b.", "value": 2, "type": "a", "blocks": [paragraph("hat"), paragraph("a warm one")]},
            ]},
            {"type": "details", "summary": "More", "blocks": [{"type": "blockquote", "blocks": [paragraph("Go")], "credit": "Ann"}]},
            {"type": "table", "caption": "Seats", "cells": [[{"text": "Ann"}, {"text": "4"}], [{"text": "a"}, {}, {"text": "c"}]]},
            {"type": "photo", "photo": [], "caption": {"text": "Map", "credit": "Tom"}},
            {"type": "newer", "text": "kept", "items": 7},
        ]}));
        assert_eq!(
            plain.text(),
            "Trip 🚆\ntickets at 9\n✓ socks\n2. hat\na warm one\nMore\nGo\nAnn\nAnn: 4\na |  | c\nSeats\nMap\nTom\nkept"
        );
        assert_eq!(plain.links, ["https://a.test"]);
    }
}
