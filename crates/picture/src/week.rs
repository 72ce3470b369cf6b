//! Lays out a week: a row for each day, as tall as its entries need, and bars down the right side.

use crate::{
    Error, Sheet,
    chip::Chips,
    font::{Fonts, Style},
    frame,
    page::{Area, Direction, Outline, Page},
    palette::{RULE, TODAY},
    schedule::{Day, Item, Week, deal},
    text::Ruler,
};

const WIDTH: f32 = 900.0;
const DATE_WIDTH: f32 = 112.0;
const RIGHT_MARGIN: f32 = 18.0;
const RULE_WIDTH: f32 = 2.0;
/// Above and below a day's entries.
const PADDING: f32 = 6.0;
/// What the weekday and the number take.
const MIN_LINES: usize = 2;
const LANE: f32 = 48.0;
const MAX_LANES: usize = 3;

pub(crate) fn lay_out(sheet: &Sheet, fonts: &Fonts) -> Result<Page, Error> {
    let week = Week::plan(&sheet.entries, *sheet.days.start(), MAX_LANES, |piece| piece.len() > 1)?;
    let (mut page, body) = frame::page(sheet, fonts, WIDTH);
    let chips = Chips {
        fonts,
        title: Style::regular(30.0),
        time: Style::bold(28.0),
        line: 44.0,
        gap: 4.0,
        padding: 12.0,
        max_lines: 2,
    };
    let lanes = week.days.iter().map(Day::depth).max().unwrap_or_default();
    let width = WIDTH - DATE_WIDTH - RIGHT_MARGIN - lanes as f32 * LANE;
    let rows = rows(&week.days, chips, width, body);

    for (day, &(row, lines)) in week.days.iter().zip(&rows) {
        if day.date == sheet.today {
            page.fill(row, Outline::Square, TODAY);
        }
        page.fill(Area { height: RULE_WIDTH, ..row }, Outline::Square, RULE);
        let (x, y) = (DATE_WIDTH / 2.0, row.y + RULE_WIDTH + PADDING);
        let ruler = |size| Ruler { fonts, style: Style::bold(size) };
        frame::weekday(&mut page, sheet, day.date, (x, y + 14.0), DATE_WIDTH - 12.0, ruler(24.0));
        frame::number(&mut page, sheet, day.date, (x, y + 59.0), ruler(34.0));
        let hidden =
            list(&mut page, chips, &day.items, Area { x: DATE_WIDTH, y, width, ..row }, lines);
        frame::overflow(&mut page, hidden, (x, y + (lines as f32 - 0.5) * chips.line), ruler(26.0));
    }
    page.fill(Area { y: body.bottom(), height: RULE_WIDTH, ..body }, Outline::Square, RULE);
    for (bar, lane) in &week.bars {
        let y = rows[*bar.days.start()].0.y + RULE_WIDTH + PADDING;
        let area = Area {
            x: WIDTH - RIGHT_MARGIN - (lane + 1) as f32 * LANE + PADDING,
            y,
            width: LANE - PADDING,
            height: rows[*bar.days.end()].0.bottom() - PADDING - y,
        };
        chips.bar(&mut page, bar, area, Direction::Down);
    }
    Ok(page)
}

/// Lists a day's items, in two columns if one can't hold them. Returns how many found no room.
fn list(page: &mut Page, chips: Chips<'_>, items: &[Item<'_>], area: Area, lines: usize) -> usize {
    if items.len() <= lines {
        return chips.list(page, items, area, lines);
    }
    let (left, right) = items.split_at(lines);
    let width = (area.width - chips.gap) / 2.0;
    chips.list(page, left, Area { width, ..area }, lines);
    chips.list(page, right, Area { x: area.right() - width, width, ..area }, lines.min(right.len()))
}

/// Each day's row, and how many lines it holds. Showing every entry comes before wrapping any title.
fn rows(days: &[Day<'_>], chips: Chips<'_>, width: f32, body: Area) -> Vec<(Area, usize)> {
    let trim = RULE_WIDTH + 2.0 * PADDING - chips.gap;
    let total = ((body.height - 7.0 * trim) / chips.line) as usize;
    let listed: Vec<_> = days.iter().map(|day| day.items.len()).collect();
    let wrapped = |day: &Day<'_>| {
        day.items.iter().take(total).map(|item| chips.lines_wanted(*item, width)).sum()
    };
    let wrapped: Vec<_> = days.iter().map(wrapped).collect();
    let mut lines = [MIN_LINES; 7];
    let mut spare = total.saturating_sub(7 * MIN_LINES);
    // What nobody needs evens out the rows.
    for wanted in [&listed[..], &wrapped, &[total / 7; 7]] {
        spare = deal(&mut lines, wanted, spare);
    }
    let slack = (body.height - lines.iter().sum::<usize>() as f32 * chips.line) / 7.0;
    let mut bottom = body.y;
    let row = |lines| {
        let y = bottom.round();
        bottom += lines as f32 * chips.line + slack;
        (Area { y, height: bottom.round() - y, ..body }, lines)
    };
    lines.into_iter().map(row).collect()
}
