//! What a font's codes say, and how wide they are.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Encoding, Object};

/// Widths are in thousandths of the font's size. This one is a guess, for the standard fonts, which list none.
const USUAL_WIDTH: f32 = 500.0;
const USUAL_COMPOSITE_WIDTH: f32 = 1000.0;

pub(super) struct Font<'a> {
    /// `None` if nothing tells which letters its shapes are.
    encoding: Option<Encoding<'a>>,
    bytes_in_code: usize,
    widths: HashMap<u16, f32>,
    default_width: f32,
}

impl<'a> Font<'a> {
    pub(super) fn new(document: &'a Document, font: &'a Dictionary) -> Self {
        let field = |of: &'a Dictionary, key: &[u8]| of.get_deref(key, document).ok();
        let list = |of, key| {
            let items = field(of, key).and_then(|list| list.as_array().ok()).into_iter().flatten();
            Vec::from_iter(items.filter_map(|item| Some(document.dereference(item).ok()?.1)))
        };
        let encoding = font.get_font_encoding(document).ok();
        let descendant = list(font, b"DescendantFonts").first().and_then(|one| one.as_dict().ok());
        let Some(descendant) = descendant else {
            // A Type 3 font has units of its own.
            let unit = list(font, b"FontMatrix").first().and_then(|scale| scale.as_float().ok());
            let scale = unit.map_or(1.0, |unit| unit * 1000.0);
            let first = field(font, b"FirstChar").and_then(code).unwrap_or_default();
            let widths = (first..=u16::MAX).zip(list(font, b"Widths"));
            let widths = widths.filter_map(|(at, one)| Some((at, one.as_float().ok()? * scale)));
            let widths = widths.collect();
            return Self { encoding, bytes_in_code: 1, widths, default_width: USUAL_WIDTH };
        };
        let default_width = field(descendant, b"DW").and_then(|width| width.as_float().ok());
        Self {
            encoding: encoding.filter(|one| !matches!(one, Encoding::OneByteEncoding(_))),
            bytes_in_code: 2,
            widths: composite_widths(&list(descendant, b"W")),
            default_width: default_width.unwrap_or(USUAL_COMPOSITE_WIDTH),
        }
    }

    /// With U+FFFD for each code that can't be read.
    pub(super) fn text(&self, bytes: &[u8]) -> String {
        let text = self.encoding.as_ref().and_then(|encoding| encoding.bytes_to_string(bytes).ok());
        text.unwrap_or_else(|| "\u{fffd}".repeat(self.count(bytes)))
    }

    pub(super) fn count(&self, bytes: &[u8]) -> usize {
        bytes.len() / self.bytes_in_code
    }

    /// In units of the font's size.
    pub(super) fn width(&self, bytes: &[u8]) -> f32 {
        let width = |code: &[u8]| {
            let code = code.iter().fold(0, |code, byte| code << 8 | u16::from(*byte));
            self.widths.get(&code).unwrap_or(&self.default_width)
        };
        bytes.chunks(self.bytes_in_code).map(width).sum::<f32>() / 1000.0
    }
}

fn code(object: &Object) -> Option<u16> {
    object.as_i64().ok()?.try_into().ok()
}

/// The list has runs of two forms: `first [width …]` and `first last width`.
fn composite_widths(mut list: &[&Object]) -> HashMap<u16, f32> {
    let mut widths = HashMap::new();
    loop {
        list = match list {
            [first, Object::Array(each), rest @ ..] if let Some(first) = code(first) => {
                let each = each.iter().map(|width| width.as_float().unwrap_or(USUAL_WIDTH));
                widths.extend((first..=u16::MAX).zip(each));
                rest
            }
            [first, last, width, rest @ ..]
                if let (Some(first), Some(last), Ok(width)) =
                    (code(first), code(last), width.as_float()) =>
            {
                widths.extend((first..=last).map(|at| (at, width)));
                rest
            }
            _ => return widths,
        };
    }
}
