//! What a month and a week share: the heading, the legend, and the names and numbers of days.

use chrono::{Datelike, NaiveDate, Weekday};

use crate::{
    Sheet,
    font::{Fonts, Style},
    page::{Area, HEIGHT, Outline, Page},
    palette::{Colour, INK, MUTED, PAPER, PEOPLE, WEEKEND},
    text::{Ruler, drawable},
};

const MARGIN: f32 = 24.0;
const HEADING: Style = Style::bold(54.0);
const HEADING_HEIGHT: f32 = 96.0;
const NAME: Style = Style::regular(27.0);
const LEGEND_LINE: f32 = 38.0;
const LEGEND_PADDING: f32 = 14.0;
/// Four to a line of the narrower picture, so that the legend never has more than three.
const MAX_NAME_WIDTH: f32 = 158.0;
/// With few names, each may be longer.
const MAX_FEW_NAME_WIDTH: f32 = 360.0;
const FEW_NAMES: usize = 6;
const SWATCH: f32 = 22.0;
const SWATCH_GAP: f32 = 8.0;
const NAME_GAP: f32 = 28.0;

/// A page with the heading and the legend, and the area between the two.
pub(crate) fn page(sheet: &Sheet, fonts: &Fonts, width: f32) -> (Page, Area) {
    let mut page = Page { width, shapes: Vec::new() };
    let heading =
        Ruler { fonts, style: HEADING }.cut(&drawable(&sheet.heading, fonts), width - 2.0 * MARGIN);
    page.write(heading, (MARGIN, HEADING_HEIGHT / 2.0 + 4.0), HEADING, INK);
    let bottom = legend(&mut page, &sheet.legend, fonts);
    (page, Area { x: 0.0, y: HEADING_HEIGHT, width, height: bottom - HEADING_HEIGHT })
}

/// Draws the legend at the foot of the page, and returns where its top is.
fn legend(page: &mut Page, names: &[String], fonts: &Fonts) -> f32 {
    let names = names.iter().map(|name| drawable(name, fonts)).zip(PEOPLE);
    let names: Vec<_> = names.filter(|(name, _)| !name.is_empty()).collect();
    let max_width = if names.len() <= FEW_NAMES { MAX_FEW_NAME_WIDTH } else { MAX_NAME_WIDTH };
    let (mut placed, mut x, mut lines) = (Vec::new(), f32::INFINITY, 0.0);
    for (name, colour) in names {
        let name = Ruler { fonts, style: NAME }.cut(&name, max_width);
        let width = SWATCH + SWATCH_GAP + fonts.width(&name, NAME);
        if x + width > page.width - MARGIN {
            (x, lines) = (MARGIN, lines + 1.0);
        }
        placed.push((name, colour, x, lines - 0.5));
        x += width + NAME_GAP;
    }
    let top = HEIGHT - lines * LEGEND_LINE - 2.0 * LEGEND_PADDING;
    for (name, colour, x, line) in placed {
        let y = top + LEGEND_PADDING + line * LEGEND_LINE;
        page.fill(Area::around(x + SWATCH / 2.0, y, SWATCH), Outline::Rounded(6.0), colour);
        page.write(name, (x + SWATCH + SWATCH_GAP, y), NAME, INK);
    }
    top
}

/// Writes the name of the date's weekday, centred on `at`.
pub(crate) fn weekday(
    page: &mut Page,
    sheet: &Sheet,
    date: NaiveDate,
    at: (f32, f32),
    width: f32,
    ruler: Ruler<'_>,
) {
    let name = &sheet.weekdays[date.weekday().days_since(sheet.first_weekday) as usize];
    let name = ruler.cut(&drawable(name, ruler.fonts), width);
    centred(page, name, at, ruler, if is_weekend(date) { WEEKEND } else { MUTED });
}

/// Writes the day of the month, centred on `at`; today's is on a disc.
pub(crate) fn number(
    page: &mut Page,
    sheet: &Sheet,
    date: NaiveDate,
    at: (f32, f32),
    ruler: Ruler<'_>,
) {
    let mut colour = if is_weekend(date) { WEEKEND } else { INK };
    if date == sheet.today {
        let side = (ruler.style.size * 1.45).round();
        page.fill(Area::around(at.0, at.1, side), Outline::Rounded(side / 2.0), INK);
        colour = PAPER;
    }
    centred(page, date.day().to_string(), at, ruler, colour);
}

/// Writes "+3" for the entries that a day has no room for, centred on `at`.
pub(crate) fn overflow(page: &mut Page, hidden: usize, at: (f32, f32), ruler: Ruler<'_>) {
    if hidden > 0 {
        let text = format!("+{hidden}");
        let (width, height) = (ruler.width(&text) + 16.0, ruler.style.size + 4.0);
        let area = Area { x: at.0 - width / 2.0, y: at.1 - height / 2.0, width, height };
        page.fill(area, Outline::Rounded(height / 2.0), MUTED.tint());
        centred(page, text, at, ruler, INK);
    }
}

fn centred(page: &mut Page, text: String, (x, y): (f32, f32), ruler: Ruler<'_>, colour: Colour) {
    let x = x - ruler.width(&text) / 2.0;
    page.write(text, (x, y), ruler.style, colour);
}

fn is_weekend(date: NaiveDate) -> bool {
    matches!(date.weekday(), Weekday::Sat | Weekday::Sun)
}
