//! One entry on the page: a chip in a day's list, or a bar along several days.

use crate::{
    font::{Fonts, Style},
    page::{Area, Direction, Label, Outline, Page, Shape},
    paint::BAR_POINT,
    palette::{Colour, INK, PAPER},
    schedule::{Item, Piece, deal},
    text::{Ruler, drawable},
};

const RADIUS: f32 = 6.0;
/// The share of a line that a time may take, when the title has no other line.
const MAX_TIME_SHARE: f32 = 0.55;

/// The measures of the chips in one kind of picture.
#[derive(Clone, Copy)]
pub(crate) struct Chips<'a> {
    pub(crate) fonts: &'a Fonts,
    pub(crate) title: Style,
    pub(crate) time: Style,
    /// The height of a chip of one line, with the gap under it.
    pub(crate) line: f32,
    pub(crate) gap: f32,
    /// Between the sides and the text.
    pub(crate) padding: f32,
    pub(crate) max_lines: usize,
}

impl Chips<'_> {
    /// How many lines it takes to show all of this.
    pub(crate) fn lines_wanted(self, item: Item<'_>, width: f32) -> usize {
        self.set(item, width, self.max_lines).1.len()
    }

    /// Stacks as many items as there are `lines` at the top of `area`, and wraps titles into the
    /// lines left over. Returns how many items found no room.
    pub(crate) fn list(
        self,
        page: &mut Page,
        items: &[Item<'_>],
        area: Area,
        lines: usize,
    ) -> usize {
        let shown = &items[..items.len().min(lines)];
        let wanted: Vec<_> =
            shown.iter().map(|item| self.lines_wanted(*item, area.width)).collect();
        let mut given = vec![1; shown.len()];
        deal(&mut given, &wanted, lines - shown.len());
        let mut y = area.y;
        for (item, lines) in shown.iter().zip(given) {
            let height = lines as f32 * self.line - self.gap;
            self.chip(page, *item, Area { y, height, ..area }, lines);
            y += height + self.gap;
        }
        items.len() - shown.len()
    }

    pub(crate) fn bar(self, page: &mut Page, piece: &Piece<'_>, area: Area, direction: Direction) {
        let &Piece { entry, began_earlier, goes_on, .. } = piece;
        let outline = Outline::Bar { direction, began_earlier, goes_on };
        page.fill(area, outline, Colour::of_person(entry.colour));
        let inset = |is_pointed| self.padding + if is_pointed { BAR_POINT - 2.0 } else { 0.0 };
        let (start, end) = (inset(began_earlier), inset(goes_on));
        let (at, length) = match direction {
            Direction::Across => ((area.x + start, area.y + area.height / 2.0), area.width),
            Direction::Down => ((area.x + area.width / 2.0, area.y + start), area.height),
        };
        let words =
            [piece.time().unwrap_or_default(), &entry.title].map(|text| drawable(text, self.fonts));
        let text = self.ruler(self.title).cut(words.join(" ").trim(), length - start - end);
        page.shapes.push(Shape::Label(Label {
            text,
            at,
            direction,
            style: self.title,
            colour: PAPER,
        }));
    }

    /// An all-day entry is solid like a bar; one with a time is pale.
    fn chip(self, page: &mut Page, item: Item<'_>, area: Area, lines: usize) {
        let colour = Colour::of_person(item.entry.colour);
        let (ground, ink) =
            if item.time.is_some() { (colour.tint(), INK) } else { (colour, PAPER) };
        page.fill(area, Outline::Rounded(RADIUS), ground);
        let (time, title) = self.set(item, area.width, lines);
        let mut indent = self.indent(&time);
        // The lines of one chip sit closer together than those of two.
        let step = self.line - self.gap;
        let middle = area.y + area.height / 2.0;
        let (x, mut y) = (area.x + self.padding, middle - step * (title.len() - 1) as f32 / 2.0);
        page.write(time, (x, y), self.time, colour);
        for line in title {
            page.write(line, (x + indent, y), self.title, ink);
            (indent, y) = (0.0, y + step);
        }
    }

    /// The time, and the lines of the title, of which the first follows the time.
    fn set(self, item: Item<'_>, width: f32, lines: usize) -> (String, Vec<String>) {
        let width = width - 2.0 * self.padding;
        let title = drawable(&item.entry.title, self.fonts);
        let time = drawable(item.time.unwrap_or_default(), self.fonts);
        let mut time = self.ruler(self.time).cut(&time, width);
        if lines == 1 && !title.is_empty() && self.indent(&time) > width * MAX_TIME_SHARE {
            // Alone, the title says more than the time.
            let needed = self.indent(&time) + self.ruler(self.title).width(&title);
            if needed > width {
                time.clear();
            }
        }
        let title = self.ruler(self.title).wrap(&title, width, self.indent(&time), lines);
        (time, title)
    }

    fn indent(self, time: &str) -> f32 {
        if time.is_empty() { 0.0 } else { self.fonts.width(time, self.time) + self.padding * 0.8 }
    }

    fn ruler(&self, style: Style) -> Ruler<'_> {
        Ruler { fonts: self.fonts, style }
    }
}
