//! Writes sample pictures to look at, and times a crowded month.
//!
//! `cargo run --release -p picture --example samples -- DIR`

use std::{error::Error, fs, path::PathBuf, time::Instant};

use chrono::{Months, NaiveDate, TimeDelta, Weekday};
use picture::{Entry, Sheet};

const RUNS: usize = 21;

/// The first and last day of the month, the time if any, the title and the colour.
type Row = (i64, i64, &'static str, &'static str, usize);

const ENGLISH: &[Row] = &[
    (-1, 2, "", "Half term", 0),
    (2, 2, "16:30", "Piano", 3),
    (4, 4, "9:15", "Dentist", 1),
    (6, 6, "10:00", "Swimming lesson", 4),
    (8, 11, "", "Tom in Berlin", 2),
    (9, 9, "16:30", "Piano", 3),
    (10, 10, "8:30", "School trip", 4),
    (10, 10, "18:00", "Parents' evening", 0),
    (10, 13, "", "Gran visits", 0),
    (13, 13, "10:00", "Swimming lesson", 4),
    (14, 14, "", "🎂 Mum (67)", 0),
    (14, 14, "13:00", "Lunch at Café Noël", 0),
    (16, 16, "16:30", "Piano", 3),
    (18, 18, "19:30", "Book club", 1),
    (19, 21, "18:00", "Camping", 3),
    (23, 23, "16:30", "Piano", 3),
    (24, 24, "", "Car service", 2),
    (26, 36, "", "Cornwall", 0),
    (33, 33, "11:00", "Surfing", 4),
];

const RUSSIAN: &[Row] = &[
    (2, 2, "17:00", "Английский", 3),
    (5, 5, "", "🎂 Маша (8)", 3),
    (8, 8, "", "Международный женский день", 0),
    (9, 9, "17:00", "Английский", 3),
    (9, 12, "", "Командировка в Екатеринбург", 2),
    (10, 10, "9:40", "Стоматолог", 1),
    (10, 10, "18:30–20:00", "Родительское собрание", 0),
    (13, 13, "11:00", "Бассейн", 4),
    (13, 16, "", "Приезжает бабушка", 0),
    (18, 18, "19:00", "«Щелкунчик»", 1),
    (23, 29, "", "Весенние каникулы", 3),
    (25, 25, "14:00", "Флюорография, поликлиника № 3", 2),
];

const AWKWARD: &[Row] = &[
    (
        2,
        2,
        "9:00",
        "Annual general meeting of the allotment association, with a vote on the new water butts",
        1,
    ),
    (3, 3, "", "Donaudampfschifffahrtsgesellschaftskapitän", 2),
    (4, 5, "", "A very long name for a rather short trip to the seaside", 3),
    (8, 8, "", "🎉🎂🎁", 0),
    (9, 9, "10:00", "🦷", 1),
    (10, 10, "12:00", "🦷 Dentist 👍🏽", 2),
    (11, 11, "", "✈️ Paris 🇫🇷", 3),
    (12, 12, "6:30 pm", "⚽ Football", 4),
    (13, 13, "15:00", "👨‍👩‍👧 Picnic ❤️", 5),
    (15, 15, "8:00", "Call 田中さん", 6),
    (16, 16, "", "Łódź, İzmir, Việt Nam", 7),
    (17, 17, "", "Ґанок, Қазақ, Αθήνα", 8),
    (18, 18, "9:00", "https://example.com/a/long/address", 9),
    (19, 19, "9:00", "", 10),
    (20, 20, "", "𝐁𝐨𝐥𝐝\tand\nbroken", 11),
    (22, 22, "", "Nobody's", 99),
];

fn sheet(heading: &str, first: NaiveDate, rows: &[Row]) -> Sheet {
    let day = |number: i64| first + TimeDelta::days(number - 1);
    let entry = |&(from, to, time, title, colour): &Row| Entry {
        days: day(from)..=day(to),
        time: (!time.is_empty()).then(|| time.to_owned()),
        title: title.to_owned(),
        colour,
    };
    Sheet {
        heading: heading.to_owned(),
        weekdays: ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].map(Into::into),
        first_weekday: Weekday::Mon,
        days: first..=first + Months::new(1) - TimeDelta::days(1),
        today: day(10),
        legend: ["Family", "Ann", "Tom", "Molly", "Ben"].map(Into::into).into(),
        entries: rows.iter().map(entry).collect(),
    }
}

fn crowded_rows() -> Vec<Row> {
    let mut rng = fastrand::Rng::with_seed(1);
    let titles =
        ["School run", "Gym", "Football practice", "Team meeting", "Vet", "Choir", "Maths tutor"];
    let mut rows = ENGLISH.to_vec();
    for day in 1..=35 {
        for time in ["7:45", "9:00", "11:30", "13:00", "15:15", "17:00", "18:30", "20:00"] {
            if rng.u8(..3) > 0 {
                rows.push((day, day, time, titles[rng.usize(..titles.len())], rng.usize(..5)));
            }
        }
    }
    // By the clock: a shorter time has an earlier hour.
    rows.sort_by_key(|&(_, _, time, ..)| (time.len(), time));
    rows
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?);
    fs::create_dir_all(&folder)?;
    let (march, may) = ("2027-03-01".parse()?, "2027-05-01".parse()?);
    let crowded = sheet("March 2027", march, &crowded_rows());
    let mut sunday_first =
        Sheet { first_weekday: Weekday::Sun, ..sheet("March 2027", march, ENGLISH) };
    sunday_first.weekdays.rotate_right(1);
    let russian = Sheet {
        weekdays: ["Пн", "Вт", "Ср", "Чт", "Пт", "Сб", "Вс"].map(Into::into),
        legend: ["Семья", "Аня", "Борис", "Маша", "Дима"].map(Into::into).into(),
        ..sheet("Март 2027", march, RUSSIAN)
    };
    let awkward = Sheet {
        legend: (1..=12).map(|number| format!("Person {number}")).collect(),
        ..sheet("Long titles and emoji", march, AWKWARD)
    };
    for (name, sheet) in [
        ("empty", sheet("March 2027", march, &[])),
        ("sunday-first", sunday_first),
        ("six-weeks", sheet("May 2027", may, ENGLISH)),
        ("russian", russian),
        ("awkward", awkward),
        ("crowded", crowded.clone()),
    ] {
        fs::write(folder.join(format!("month-{name}.png")), picture::month(&sheet)?)?;
        let start = *sheet.days.start() + TimeDelta::days(7);
        let week = Sheet { days: start..=start + TimeDelta::days(6), ..sheet };
        fs::write(folder.join(format!("week-{name}.png")), picture::week(&week)?)?;
    }

    let (mut times, mut bytes) = (Vec::new(), 0);
    for _ in 0..RUNS {
        let start = Instant::now();
        bytes = picture::month(&crowded)?.len();
        times.push(start.elapsed());
    }
    times.sort();
    let (entries, median) = (crowded.entries.len(), times[RUNS / 2]);
    println!("A month of {entries} entries: {median:.1?} (median of {RUNS}), {} kB", bytes / 1000);
    Ok(())
}
