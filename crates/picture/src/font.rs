//! The embedded fonts: which characters they have, and how wide these are.
//!
//! They are read in place for each picture, so nothing stays in memory between pictures.

use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    charmap::Charmap,
    instance::{LocationRef, Size},
    metrics::GlyphMetrics,
    outline::{DrawSettings, OutlineGlyphCollection, OutlinePen},
};

use crate::Error;

/// The height of a capital letter, as a share of the size.
pub(crate) const CAP_HEIGHT: f32 = 0.71;
/// Emoji are drawn larger than letters of the same size, and would spill out of a line.
const EMOJI_SCALE: f32 = 0.88;

/// A size in pixels, and a weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub(crate) size: f32,
    is_bold: bool,
}

impl Style {
    pub(crate) const fn regular(size: f32) -> Self {
        Self { size, is_bold: false }
    }

    pub(crate) const fn bold(size: f32) -> Self {
        Self { size, is_bold: true }
    }
}

struct Face {
    characters: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    outlines: OutlineGlyphCollection<'static>,
}

impl Face {
    fn read(file: &'static [u8]) -> Result<Self, Error> {
        let font = FontRef::new(file).map_err(|error| Error::Drawing(error.to_string()))?;
        Ok(Self {
            characters: font.charmap(),
            metrics: font.glyph_metrics(Size::new(Glyph::EM), LocationRef::default()),
            outlines: font.outline_glyphs(),
        })
    }
}

pub(crate) struct Glyph<'a> {
    face: &'a Face,
    id: GlyphId,
    size: f32,
}

impl Glyph<'_> {
    /// The size at which widths are read: large, so that rounding doesn't matter.
    const EM: f32 = 2048.0;

    pub(crate) fn width(&self) -> f32 {
        self.face.metrics.advance_width(self.id).unwrap_or_default() * self.size / Self::EM
    }

    /// Gives `pen` the outline in pixels, with y upwards from the baseline.
    pub(crate) fn trace(&self, pen: &mut impl OutlinePen) {
        if let Some(outline) = self.face.outlines.get(self.id) {
            // A damaged glyph is better left blank than the picture undrawn.
            let _ = outline
                .draw(DrawSettings::unhinted(Size::new(self.size), LocationRef::default()), pen);
        }
    }
}

pub(crate) struct Fonts {
    regular: Face,
    bold: Face,
    emoji: Face,
}

impl Fonts {
    pub(crate) fn load() -> Result<Self, Error> {
        Ok(Self {
            regular: Face::read(include_bytes!("../fonts/regular.ttf"))?,
            bold: Face::read(include_bytes!("../fonts/bold.ttf"))?,
            emoji: Face::read(include_bytes!("../fonts/emoji.ttf"))?,
        })
    }

    pub(crate) fn glyph(&self, c: char, style: Style) -> Option<Glyph<'_>> {
        let letters = if style.is_bold { &self.bold } else { &self.regular };
        [(letters, style.size), (&self.emoji, style.size * EMOJI_SCALE)]
            .into_iter()
            .find_map(|(face, size)| Some(Glyph { face, id: face.characters.map(c)?, size }))
    }

    pub(crate) fn has(&self, c: char) -> bool {
        self.glyph(c, Style::regular(1.0)).is_some()
    }

    pub(crate) fn width_of(&self, c: char, style: Style) -> f32 {
        self.glyph(c, style).map_or(0.0, |glyph| glyph.width())
    }

    pub(crate) fn width(&self, text: &str, style: Style) -> f32 {
        text.chars().map(|c| self.width_of(c, style)).sum()
    }
}
