//! Draws a month or a week of the calendar as a PNG, sized for a phone.
//!
//! The caller gives every word. A layout turns the [`Sheet`] into a page of shapes, which is then painted.

mod chip;
mod font;
mod frame;
mod month;
mod page;
mod paint;
mod palette;
mod schedule;
#[cfg(test)]
mod tests;
mod text;
mod week;

use std::ops::RangeInclusive;

use chrono::{NaiveDate, Weekday};

/// All that one picture shows.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub heading: String,
    /// Short names, starting with that of `first_weekday`.
    pub weekdays: [String; 7],
    pub first_weekday: Weekday,
    pub days: RangeInclusive<NaiveDate>,
    pub today: NaiveDate,
    /// Whose each colour is, starting with the family's. Empty names and those past the twelfth are left out.
    pub legend: Vec<String>,
    /// A day shows its all-day entries first, and otherwise keeps this order.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Several days make a bar. A reversed range counts as its first day.
    pub days: RangeInclusive<NaiveDate>,
    /// `None` for all day. A month has room for about "18:30", and a week for "18:30–20:00".
    pub time: Option<String>,
    pub title: String,
    /// An index into the legend. From 12 on it is grey.
    pub colour: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the days are reversed, span more than six weeks, or reach the end of the calendar")]
    Days,
    #[error("the picture can't be drawn: {0}")]
    Drawing(String),
}

/// A grid of the whole weeks that cover `sheet.days`, with the days outside them dimmed.
pub fn month(sheet: &Sheet) -> Result<Vec<u8>, Error> {
    let fonts = font::Fonts::load()?;
    paint::png(&month::lay_out(sheet, &fonts)?, &fonts)
}

/// A few large characters on white, by which to tell whether a model sees pictures.
pub fn sign(text: &str) -> Result<Vec<u8>, Error> {
    const STYLE: font::Style = font::Style::bold(360.0);
    let fonts = font::Fonts::load()?;
    let mut page = page::Page { width: page::HEIGHT, shapes: Vec::new() };
    let at = ((page.width - fonts.width(text, STYLE)) / 2.0, page::HEIGHT / 2.0);
    page.write(text.to_owned(), at, STYLE, palette::INK);
    paint::png(&page, &fonts)
}

/// A row for each of the seven days from the start of `sheet.days`.
pub fn week(sheet: &Sheet) -> Result<Vec<u8>, Error> {
    let fonts = font::Fonts::load()?;
    paint::png(&week::lay_out(sheet, &fonts)?, &fonts)
}
