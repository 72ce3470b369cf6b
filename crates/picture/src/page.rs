//! A laid-out picture: shapes and lines of text at their places, in pixels from the top left.

use crate::{font::Style, palette::Colour};

/// Telegram scales down a photo with a longer side.
pub(crate) const HEIGHT: f32 = 1280.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) width: f32,
    pub(crate) height: f32,
}

impl Area {
    pub(crate) fn around(x: f32, y: f32, side: f32) -> Self {
        Self { x: x - side / 2.0, y: y - side / 2.0, width: side, height: side }
    }

    pub(crate) fn right(self) -> f32 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> f32 {
        self.y + self.height
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Across,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outline {
    Square,
    /// With this radius.
    Rounded(f32),
    /// Rounded, but pointed at an end where the entry goes on.
    Bar {
        direction: Direction,
        began_earlier: bool,
        goes_on: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Label {
    pub(crate) text: String,
    /// Where the line starts, at half the height of its capitals.
    pub(crate) at: (f32, f32),
    pub(crate) direction: Direction,
    pub(crate) style: Style,
    pub(crate) colour: Colour,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Fill(Area, Outline, Colour),
    Label(Label),
}

#[derive(Debug)]
pub(crate) struct Page {
    pub(crate) width: f32,
    /// Later ones cover earlier ones.
    pub(crate) shapes: Vec<Shape>,
}

impl Page {
    pub(crate) fn fill(&mut self, area: Area, outline: Outline, colour: Colour) {
        self.shapes.push(Shape::Fill(area, outline, colour));
    }

    pub(crate) fn write(&mut self, text: String, at: (f32, f32), style: Style, colour: Colour) {
        self.shapes.push(Shape::Label(Label {
            text,
            at,
            direction: Direction::Across,
            style,
            colour,
        }));
    }
}
