//! Turns a page into pixels, and these into a PNG.

use skrifa::outline::OutlinePen;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Transform};

use crate::{
    Error,
    font::{CAP_HEIGHT, Fonts},
    page::{Area, Direction, HEIGHT, Label, Outline, Page, Shape},
    palette::Colour,
};

const BAR_RADIUS: f32 = 6.0;
/// How far the pointed end of a bar juts out.
pub(crate) const BAR_POINT: f32 = 9.0;
/// How far from a corner, in radii, a cubic curve has its handles to make a quarter of a circle.
const CORNER_HANDLE: f32 = 0.448;

pub(crate) fn png(page: &Page, fonts: &Fonts) -> Result<Vec<u8>, Error> {
    let mut pixmap = Pixmap::new(page.width as u32, HEIGHT as u32)
        .ok_or_else(|| Error::Drawing("the page is empty".into()))?;
    pixmap.fill(Color::WHITE);
    for shape in &page.shapes {
        match shape {
            Shape::Fill(area, outline, colour) => fill(&mut pixmap, *area, *outline, *colour),
            Shape::Label(label) => write(&mut pixmap, label, fonts),
        }
    }
    encode(pixmap).map_err(|error| Error::Drawing(error.to_string()))
}

fn encode(pixmap: Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours pack well with little effort, and no better with a filter.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    // The alpha channel is dropped in place, which saves a second copy of the pixels.
    let mut bytes = pixmap.take();
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        let (from, to) = (pixel * 4, pixel * 3);
        (bytes[to], bytes[to + 1], bytes[to + 2]) = (bytes[from], bytes[from + 1], bytes[from + 2]);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes[..pixels * 3])?;
    writer.finish()?;
    Ok(file)
}

fn paint(Colour { rgb: [red, green, blue], alpha }: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn fill_path(pixmap: &mut Pixmap, path: PathBuilder, colour: Colour, place: Transform) {
    if let Some(path) = path.finish() {
        pixmap.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
    }
}

fn fill(pixmap: &mut Pixmap, area: Area, outline: Outline, colour: Colour) {
    let Area { x, y, width, height } = area;
    let across = Transform::from_translate(x, y);
    let (path, place) = match outline {
        Outline::Square => {
            if let Some(rect) = Rect::from_xywh(x, y, width, height) {
                let paint = Paint { anti_alias: false, ..paint(colour) };
                pixmap.fill_rect(rect, &paint, Transform::identity(), None);
            }
            return;
        }
        Outline::Rounded(radius) => (band(width, height, radius, [false; 2]), across),
        Outline::Bar { direction: Direction::Across, began_earlier, goes_on } => {
            (band(width, height, BAR_RADIUS, [began_earlier, goes_on]), across)
        }
        Outline::Bar { direction: Direction::Down, began_earlier, goes_on } => {
            (band(height, width, BAR_RADIUS, [began_earlier, goes_on]), downwards(area.right(), y))
        }
    };
    fill_path(pixmap, path, colour, place);
}

/// A quarter turn clockwise, and a move to this point.
fn downwards(x: f32, y: f32) -> Transform {
    Transform::from_row(0.0, 1.0, -1.0, 0.0, x, y)
}

/// A rounded rectangle at the origin, whose left and right ends may be pointed instead.
fn band(width: f32, height: f32, radius: f32, is_pointed: [bool; 2]) -> PathBuilder {
    let mut path = PathBuilder::new();
    path.move_to(width / 2.0, height);
    // The right end is the left one turned round.
    let ends = [(0.0, height, 0.0, 1.0), (width, 0.0, height, -1.0)];
    for ((x, from, to, inwards), is_pointed) in ends.into_iter().zip(is_pointed) {
        if is_pointed {
            path.line_to(x + BAR_POINT * inwards, from);
            path.line_to(x, height / 2.0);
            path.line_to(x + BAR_POINT * inwards, to);
        } else {
            let (radius, handle) = (radius * inwards, radius * inwards * CORNER_HANDLE);
            path.line_to(x + radius, from);
            path.cubic_to(x + handle, from, x, from - handle, x, from - radius);
            path.line_to(x, to + radius);
            path.cubic_to(x, to + handle, x + handle, to, x + radius, to);
        }
    }
    path.close();
    path
}

fn write(pixmap: &mut Pixmap, label: &Label, fonts: &Fonts) {
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
    for glyph in label.text.chars().filter_map(|c| fonts.glyph(c, label.style)) {
        glyph.trace(&mut pen);
        pen.x += glyph.width();
    }
    // A baseline between pixels would blur the letters.
    let ((x, y), drop) = (label.at, label.style.size * CAP_HEIGHT / 2.0);
    let place = match label.direction {
        Direction::Across => Transform::from_translate(x, (y + drop).round()),
        Direction::Down => downwards((x - drop).round(), y),
    };
    fill_path(pixmap, pen.path, label.colour, place);
}

/// Gathers the glyphs of a line in one path, with y downwards.
struct Pen {
    path: PathBuilder,
    /// Where the present glyph starts.
    x: f32,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, -y1, self.x + x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, -y1, self.x + x2, -y2, self.x + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
