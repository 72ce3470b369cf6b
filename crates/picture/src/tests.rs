//! Checks of the layouts, which say where everything goes before a pixel is drawn.

use chrono::{NaiveDate, TimeDelta, Weekday};
use fastrand::Rng;

use crate::{
    Entry, Error, Sheet,
    font::{Fonts, Style},
    month,
    page::{Area, Direction, HEIGHT, Label, Outline, Page, Shape},
    palette::{TODAY, VEIL},
    text::{Ruler, drawable},
    week,
};

/// Counts from 1 March 2027, a Monday.
fn day(number: i64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2027, 3, 1).unwrap() + TimeDelta::days(number - 1)
}

fn entry(from: i64, to: i64, time: Option<&str>, title: &str) -> Entry {
    Entry { days: day(from)..=day(to), time: time.map(Into::into), title: title.into(), colour: 1 }
}

fn march(entries: Vec<Entry>) -> Sheet {
    Sheet {
        heading: "March".into(),
        weekdays: ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].map(Into::into),
        first_weekday: Weekday::Mon,
        days: day(1)..=day(31),
        today: day(10),
        legend: vec!["Family".into(), "Ann".into()],
        entries,
    }
}

fn fonts() -> Fonts {
    Fonts::load().unwrap()
}

impl Page {
    fn labels(&self) -> impl Iterator<Item = &Label> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Label(label) if !label.text.is_empty() => Some(label),
            _ => None,
        })
    }

    fn fills(&self) -> impl Iterator<Item = (Area, Outline, crate::palette::Colour)> {
        self.shapes.iter().filter_map(|shape| match *shape {
            Shape::Fill(area, outline, colour) => Some((area, outline, colour)),
            Shape::Label(_) => None,
        })
    }

    fn places(&self, text: &str) -> Vec<(f32, f32)> {
        self.labels().filter(|label| label.text == text).map(|label| label.at).collect()
    }

    /// The sum of every "+3".
    fn hidden(&self) -> usize {
        self.labels().filter_map(|label| label.text.strip_prefix('+')?.parse::<usize>().ok()).sum()
    }
}

fn holds(area: Area, (x, y): (f32, f32)) -> bool {
    (area.x..area.right()).contains(&x) && (area.y..area.bottom()).contains(&y)
}

fn overlap(a: Area, b: Area) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

#[test]
fn a_month_has_whole_weeks_with_today_marked_and_other_days_dimmed() {
    let mut sheet = Sheet { first_weekday: Weekday::Sun, ..march(Vec::new()) };
    sheet.weekdays.rotate_right(1);
    let page = month::lay_out(&sheet, &fonts()).unwrap();
    assert!(page.places("Su")[0].0 < page.places("Mo")[0].0);
    let under = |wanted| -> Vec<_> {
        let is_under =
            |at| page.fills().any(|(area, _, colour)| colour == wanted && holds(area, at));
        page.labels().filter(|label| is_under(label.at)).map(|label| &*label.text).collect()
    };
    assert_eq!((under(VEIL), under(TODAY)), (vec!["28", "1", "2", "3"], vec!["10"]));
}

#[test]
fn a_bar_goes_on_in_the_next_week_and_gives_its_time_once() {
    let entries = vec![entry(6, 15, Some("18:00"), "Trip"), entry(9, 10, None, "Gran")];
    let page = month::lay_out(&march(entries), &fonts()).unwrap();
    let bars = page.fills().filter_map(|(area, outline, _)| match outline {
        Outline::Bar { began_earlier, goes_on, .. } => {
            Some(((area.width / page.width * 7.0).round(), began_earlier, goes_on))
        }
        _ => None,
    });
    let expected = [(2.0, false, true), (7.0, true, true), (2.0, false, false), (1.0, true, false)];
    assert_eq!(bars.collect::<Vec<_>>(), expected);
    assert_eq!((page.places("18:00 Trip").len(), page.places("Trip").len()), (1, 2));
    assert!(page.places("Gran")[0].1 > page.places("Trip")[0].1);
}

#[test]
fn every_entry_is_shown_or_counted() {
    let mut entries = vec![entry(2, 2, Some("9:00"), "Gym"); 40];
    entries.extend(vec![entry(4, 5, None, "Trip"); 30]);
    for lay_out in [month::lay_out, week::lay_out] {
        let page = lay_out(&march(entries.clone()), &fonts()).unwrap();
        let bars = page.fills().filter(|fill| matches!(fill.1, Outline::Bar { .. })).count();
        let shown = page.places("Gym").len() + page.places("Trip").len() + bars;
        assert!(bars > 0 && page.hidden() > 0);
        assert_eq!(shown + page.hidden(), 40 + 2 * 30);
    }
}

#[test]
fn a_week_starts_on_any_day_and_makes_room_for_a_busy_one() {
    let mut entries = vec![entry(4, 4, Some("9:00"), "Gym"); 9];
    entries.extend([entry(4, 4, None, "Holiday"), entry(10, 10, None, "Later")]);
    let page = week::lay_out(&Sheet { days: day(3)..=day(3), ..march(entries) }, &fonts()).unwrap();
    let heights = ["We", "3", "Holiday", "Gym", "Fr", "Tu", "9"].map(|text| page.places(text)[0].1);
    assert!(heights.is_sorted(), "{heights:?}");
    assert_eq!((page.places("Gym").len(), page.places("Later").len(), page.hidden()), (9, 0, 0));
}

#[test]
fn what_the_fonts_lack_is_never_a_box() {
    for (text, expected) in [
        ("Ёлка, ґанок, Қазақ, Łódź, Việt № 5 ₽", "Ёлка, ґанок, Қазақ, Łódź, Việt № 5 ₽"),
        ("Cafe\u{301} и\u{306}", "Café й"),
        (" a\0b\n\tc\u{202e} ", "a b c"),
        ("🎂 Mum ❤\u{fe0f} 👍🏽", "🎂 Mum ❤ 👍"),
        ("🦷 Dentist", "Dentist"),
        ("🦷🥳", "•••"),
        ("𝐀𝐧𝐧 🇫🇷", "Ann FR"),
        ("Call 田中 さん now", "Call … now"),
        ("会议", "•••"),
        (" ", ""),
    ] {
        assert_eq!(drawable(text, &fonts()), expected);
    }
}

#[test]
fn a_title_wraps_between_words_and_ends_in_an_ellipsis() {
    let ruler = Ruler { fonts: &fonts(), style: Style::regular(22.0) };
    let wrap = |text, indent, lines| ruler.wrap(text, 132.0, indent, lines);
    assert_eq!(wrap("Swimming lesson", 0.0, 3), ["Swimming", "lesson"]);
    assert_eq!(wrap("Swimming lesson", 60.0, 3), ["", "Swimming", "lesson"]);
    assert!(wrap("Swimming lesson", 0.0, 1)[0].ends_with('…'));
    assert_eq!(
        wrap("Достопримечательности", 0.0, 3).join("|").replace("-|", ""),
        "Достопримечательности"
    );
}

#[test]
fn absurd_days_are_an_error() {
    let (min, max) = (NaiveDate::MIN, NaiveDate::MAX);
    for days in [day(2)..=day(1), day(1)..=day(43), min..=max, max..=max] {
        assert!(matches!(crate::month(&Sheet { days, ..march(Vec::new()) }), Err(Error::Days)));
    }
    assert!(matches!(
        crate::week(&Sheet { days: max..=max, ..march(Vec::new()) }),
        Err(Error::Days)
    ));
}

fn any_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 16] = [
        "a", "Ш", "W", " ", " ", "-", "/", "\0", "\n", "\u{301}", "🎂", "🦷", "\u{200d}", "会",
        "ﷺ", "18:30",
    ];
    let length = [0, 3, 20, 300][rng.usize(..4)];
    let piece = |_| match PIECES.get(rng.usize(..=PIECES.len())) {
        Some(piece) => (*piece).to_owned(),
        None => rng.char(..).to_string(),
    };
    (0..length).map(piece).collect()
}

fn any_date(rng: &mut Rng) -> NaiveDate {
    match rng.u8(..30) {
        0 => NaiveDate::MIN,
        1 => NaiveDate::MAX,
        _ => day(rng.i64(-10..45)),
    }
}

fn any_sheet(rng: &mut Rng, entries: usize) -> Sheet {
    let days = if rng.u8(..4) > 0 {
        day(1)..=day(rng.i64(28..=42))
    } else {
        any_date(rng)..=any_date(rng)
    };
    Sheet {
        heading: any_text(rng),
        weekdays: std::array::from_fn(|_| any_text(rng)),
        first_weekday: Weekday::try_from(rng.u8(..7)).unwrap(),
        days,
        today: any_date(rng),
        legend: (0..rng.usize(..20)).map(|_| any_text(rng)).collect(),
        entries: (0..entries)
            .map(|_| Entry {
                days: any_date(rng)..=any_date(rng),
                time: rng.bool().then(|| any_text(rng)),
                title: any_text(rng),
                colour: rng.usize(..) >> rng.u32(..usize::BITS),
            })
            .collect(),
    }
}

#[test]
fn any_sheet_keeps_its_text_on_the_page_and_apart() {
    let fonts = fonts();
    let extent = |label: &Label| {
        let ((x, y), size) = (label.at, label.style.size);
        let length = fonts.width(&label.text, label.style);
        match label.direction {
            Direction::Across => Area { x, y: y - size / 2.0, width: length, height: size },
            Direction::Down => Area { x: x - size / 2.0, y, width: size, height: length },
        }
    };
    for seed in 0..30 {
        let entries = if seed == 0 { 5000 } else { 2 * seed as usize };
        let sheet = any_sheet(&mut Rng::with_seed(seed), entries);
        for page in
            [month::lay_out(&sheet, &fonts), week::lay_out(&sheet, &fonts)].into_iter().flatten()
        {
            let whole = Area { x: 0.0, y: 0.0, width: page.width, height: HEIGHT };
            let mut earlier = Vec::new();
            for label in page.labels() {
                let area = extent(label);
                let corners = [(area.x, area.y), (area.right(), area.bottom())];
                assert!(corners.iter().all(|at| holds(whole, *at)), "seed {seed}: {label:?}");
                assert!(
                    !earlier.iter().any(|other| overlap(area, *other)),
                    "seed {seed}: {label:?}"
                );
                assert!(label.text.chars().all(|c| fonts.has(c)), "seed {seed}: {label:?}");
                earlier.push(area);
            }
            if seed == 0 {
                assert!(crate::paint::png(&page, &fonts).unwrap().starts_with(b"\x89PNG"));
            }
        }
    }
}
