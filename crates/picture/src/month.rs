//! Lays out a month: a column for each weekday, and a row for each week.

use chrono::{Datelike, Days, NaiveDate};

use crate::{
    Error, Sheet,
    chip::Chips,
    font::{Fonts, Style},
    frame,
    page::{Area, Direction, Outline, Page},
    palette::{RULE, TODAY, VEIL},
    schedule::{Piece, Week},
    text::Ruler,
};

const MAX_WEEKS: i64 = 6;
const COLUMN: f32 = 148.0;
const RULE_WIDTH: f32 = 2.0;
const WEEKDAYS_HEIGHT: f32 = 40.0;
const NUMBER_HEIGHT: f32 = 42.0;
/// Between a chip and the rules beside it.
const INSET: f32 = 2.0;
const MAX_LANES: usize = 4;

pub(crate) fn lay_out(sheet: &Sheet, fonts: &Fonts) -> Result<Page, Error> {
    let starts = week_starts(sheet).ok_or(Error::Days)?;
    let (mut page, body) = frame::page(sheet, fonts, 7.0 * COLUMN - RULE_WIDTH);
    let top = body.y + WEEKDAYS_HEIGHT;
    let height = ((body.bottom() - top) / starts.len() as f32).floor();
    for (column, date) in starts[0].iter_days().take(7).enumerate() {
        let at = ((column as f32 + 0.5) * COLUMN, body.y + WEEKDAYS_HEIGHT / 2.0 - 2.0);
        frame::weekday(
            &mut page,
            sheet,
            date,
            at,
            COLUMN - 12.0,
            Ruler { fonts, style: Style::bold(25.0) },
        );
    }
    let mut row = Area { y: top, height, ..body };
    for start in starts {
        week(&mut page, sheet, fonts, start, row)?;
        row.y += height;
    }
    page.fill(Area { height: RULE_WIDTH, ..row }, Outline::Square, RULE);
    Ok(page)
}

/// The first day of each row; never empty.
fn week_starts(sheet: &Sheet) -> Option<Vec<NaiveDate>> {
    let (start, end) = (*sheet.days.start(), *sheet.days.end());
    let lead = start.weekday().days_since(sheet.first_weekday);
    let first = start.checked_sub_days(Days::new(lead.into()))?;
    let weeks = (end - first).num_weeks() + 1;
    if end < start || weeks > MAX_WEEKS {
        return None;
    }
    (0..weeks as u64).map(|week| first.checked_add_days(Days::new(week * 7))).collect()
}

fn week(
    page: &mut Page,
    sheet: &Sheet,
    fonts: &Fonts,
    start: NaiveDate,
    row: Area,
) -> Result<(), Error> {
    let chips = Chips {
        fonts,
        title: Style::regular(22.0),
        time: Style::bold(18.0),
        line: 27.0,
        gap: 2.0,
        padding: 5.0,
        max_lines: 4,
    };
    let top = row.y + RULE_WIDTH + NUMBER_HEIGHT;
    let lines = ((row.bottom() - top) / chips.line) as usize;
    // Bars leave each day a line for its own entries.
    let max_lanes = lines.saturating_sub(1).min(MAX_LANES);
    let is_bar = |piece: &Piece<'_>| piece.len() > 1 || piece.began_earlier || piece.goes_on;
    let week = Week::plan(&sheet.entries, start, max_lanes, is_bar)?;
    let cell = |column: usize| Area {
        x: column as f32 * COLUMN,
        y: row.y + RULE_WIDTH,
        width: COLUMN - RULE_WIDTH,
        height: row.height - RULE_WIDTH,
    };
    let lane = |column: usize, days: usize, lane: usize| Area {
        x: cell(column).x + INSET,
        y: top + lane as f32 * chips.line,
        width: days as f32 * COLUMN - RULE_WIDTH - 2.0 * INSET,
        height: chips.line - chips.gap,
    };

    page.fill(Area { height: RULE_WIDTH, ..row }, Outline::Square, RULE);
    for (column, day) in week.days.iter().enumerate() {
        let cell = cell(column);
        if column > 0 {
            page.fill(
                Area { x: cell.x - RULE_WIDTH, width: RULE_WIDTH, ..cell },
                Outline::Square,
                RULE,
            );
        }
        if day.date == sheet.today {
            page.fill(cell, Outline::Square, TODAY);
        }
        let (y, ruler) =
            (cell.y + NUMBER_HEIGHT / 2.0, |size| Ruler { fonts, style: Style::bold(size) });
        frame::number(page, sheet, day.date, (cell.x + 23.0, y), ruler(26.0));
        let hidden =
            chips.list(page, &day.items, lane(column, 1, day.depth()), lines - day.depth());
        frame::overflow(page, hidden, (cell.right() - 38.0, y), ruler(21.0));
    }

    let before = week.days.iter().filter(|day| day.date < *sheet.days.start()).count();
    let after = week.days.iter().filter(|day| day.date > *sheet.days.end()).count();
    let draw = |page: &mut Page, (bar, number): &(Piece<'_>, usize)| {
        chips.bar(page, bar, lane(*bar.days.start(), bar.len(), *number), Direction::Across);
    };
    // A bar that reaches into the month lies over the veil, which would dim its title.
    let (dimmed, bright): (Vec<_>, Vec<_>) = week
        .bars
        .iter()
        .partition(|(bar, _)| *bar.days.end() < before || *bar.days.start() >= 7 - after);
    dimmed.into_iter().for_each(|bar| draw(page, bar));
    for (column, days) in
        [(0, before), (7 - after, after)].into_iter().filter(|(_, days)| *days > 0)
    {
        let width = days as f32 * COLUMN - RULE_WIDTH;
        page.fill(Area { width, ..cell(column) }, Outline::Square, VEIL);
    }
    bright.into_iter().for_each(|bar| draw(page, bar));
    Ok(())
}
