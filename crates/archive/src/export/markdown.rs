//! The export for reading.

use std::io::Write;

use chrono::{DateTime, Utc};
use config::Language;
use db::Tx;
use feeds::printable;
use futures::TryStreamExt;
use memory::preferences::ChatSettings;
use people::Audience;
use serde::Deserialize;
use serde_json::Value;
use when::Schedule;

use super::snoozes::{self, Snooze};
use crate::{Error, places::Places, tables::EXPORTED};

const HEADINGS: [(&str, &str, &str); 12] = [
    ("preferences", "Preferences", "Предпочтения"),
    ("facts", "Facts", "Факты"),
    ("reminders", "Reminders", "Напоминания"),
    ("events", "Events", "События"),
    ("items", "Tasks, ideas, posts and journal", "Задачи, идеи, посты и дневник"),
    ("shopping", "Shopping", "Покупки"),
    ("list_entries", "Lists", "Списки"),
    ("summaries", "Summaries", "Краткое содержание"),
    ("day_notes", "Day notes", "Заметки за день"),
    ("notes", "The assistant's notes", "Заметки помощника"),
    ("history", "Messages", "Сообщения"),
    ("actions", "What the assistant did", "Что делал помощник"),
];

pub(super) async fn write(
    tx: &mut Tx,
    person: &Audience,
    places: &Places,
    prefs: &ChatSettings,
    out: &mut (impl Write + Send),
) -> Result<(), Error> {
    let reader = Reader { prefs, now: tx.now(), snoozes: snoozes::of(tx, person).await? };
    let title = reader.pick("What the assistant holds", "Что хранит помощник");
    writeln!(
        out,
        "# {title}\n\n{} ({})",
        reader.time(reader.now),
        escaped(&prefs.zone.to_string())
    )?;
    for (section, english, russian) in HEADINGS {
        let Some(table) = EXPORTED.iter().find(|table| table.section == section) else { continue };
        let (mut rows, mut heading) = (places.rows(tx, table), Some(reader.pick(english, russian)));
        while let Some(row) = rows.try_next().await? {
            if let Some(heading) = heading.take() {
                writeln!(out, "\n## {heading}\n")?;
            }
            writeln!(out, "- {}", reader.line(section, &serde_json::from_str(&row)?))?;
        }
    }
    Ok(())
}

struct Reader<'a> {
    prefs: &'a ChatSettings,
    now: DateTime<Utc>,
    snoozes: Vec<Snooze>,
}

impl Reader<'_> {
    fn pick(&self, english: &'static str, russian: &'static str) -> &'static str {
        if self.prefs.language == Language::Russian { russian } else { english }
    }

    fn time(&self, instant: DateTime<Utc>) -> String {
        self.prefs.zone.local(instant).format("%Y-%m-%d %H:%M").to_string()
    }

    fn line(&self, section: &str, row: &Value) -> String {
        let text = |column: &str| escaped(row[column].as_str().unwrap_or_default());
        let time = |column: &str| DateTime::deserialize(&row[column]).ok().map(|at| self.time(at));
        let mark =
            |is_so: bool, english, russian| is_so.then(|| self.pick(english, russian).to_owned());
        let place = row["place"]
            .as_str()
            .filter(|place| !["chat", "personal", "family", "couple"].contains(place))
            .map(escaped);
        let mut remarks = vec![
            mark(row["place"] == "family", "shared with the family", "общее с семьёй"),
            mark(row["place"] == "couple", "just us", "только для нас двоих"),
            place,
        ];
        let words = match section {
            "preferences" => {
                remarks.push(mark(row["active"] == false, "inactive", "не действует"));
                format!("{}: {}", text("pref_key"), text("value_human"))
            }
            "facts" => {
                remarks.extend([
                    time("valid_from"),
                    mark(!row["valid_until"].is_null(), "no longer true", "больше не так"),
                ]);
                text("words")
            }
            "reminders" | "events" => {
                let schedules = Vec::<Schedule>::deserialize(&row["schedules"]).unwrap_or_default();
                let start = |schedule: &Schedule| {
                    if let Schedule::Once(at) = schedule {
                        Some(*at)
                    } else {
                        schedule.next_after(self.now)
                    }
                };
                let shown = |at: DateTime<Utc>| match (
                    row["is_all_day"] == true,
                    row["minutes"].as_i64().unwrap_or(0) / (24 * 60),
                ) {
                    (false, _) => self.time(at),
                    (true, ..=1) => at.date_naive().to_string(),
                    (true, days) => format!(
                        "{} – {}",
                        at.date_naive(),
                        (at + chrono::TimeDelta::days(days - 1)).date_naive()
                    ),
                };
                remarks.extend(schedules.iter().map(|schedule| start(schedule).map(shown)));
                let details =
                    ["place", "who", "escort", "note"].map(|name| row["details"][name].as_str());
                remarks.extend(details.map(|text| text.map(str::to_owned)));
                remarks.push(mark(
                    schedules.iter().any(|schedule| matches!(schedule, Schedule::Series(_))),
                    "repeats",
                    "повторяется",
                ));
                remarks.push(mark(row["paused"] == true, "paused", "на паузе"));
                text("subject") + &text("title")
            }
            "items" => {
                let extras = row["tags"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(row["details"].as_object().into_iter().flat_map(|all| all.values()));
                remarks.extend([
                    Some(text("kind")),
                    time("due_at"),
                    row["due_on"].as_str().map(str::to_owned),
                    row["priority"].as_str().map(escaped),
                ]);
                remarks.extend(extras.map(|extra| extra.as_str().map(escaped)));
                format!(
                    "[{}] {}",
                    if row["stage"] == "open" || row["stage"] == "started" { ' ' } else { 'x' },
                    text("title")
                )
            }
            "shopping" | "list_entries" => {
                remarks.push(row["list_name"].as_str().map(escaped));
                format!("[{}] {}", if row["bought_at"].is_null() { ' ' } else { 'x' }, text("name"))
            }
            "summaries" => text("summary"),
            "day_notes" => {
                format!("**{}** {}", row["day"].as_str().unwrap_or_default(), text("note"))
            }
            "history" => {
                let role = if row["role"] == "user" {
                    self.pick("You", "Вы")
                } else {
                    self.pick("Assistant", "Помощник")
                };
                let speaker = row["speaker"].as_str().map_or(role.to_owned(), escaped);
                remarks.push(mark(row["forwarded"] == true, "someone else's words", "чужие слова"));
                format!(
                    "{} **{speaker}:** {}",
                    time("created_at").unwrap_or_default(),
                    text("text")
                )
            }
            "actions" => format!(
                "{} {} {}: {}",
                time("at").unwrap_or_default(),
                text("verb"),
                text("object"),
                text("words")
            ),
            _ => text("text"),
        };
        let is_its = |snooze: &&Snooze| snooze.section == section && row["id"] == snooze.row_id;
        remarks.extend(self.snoozes.iter().filter(is_its).map(|snooze| {
            Some(format!(
                "{} {}",
                self.pick("snoozed until", "отложено до"),
                self.time(snooze.until)
            ))
        }));
        let remarks: Vec<_> = remarks.into_iter().flatten().collect();
        if remarks.is_empty() { words } else { format!("{words} *({})*", remarks.join("; ")) }
    }
}

/// Text that stays text inside a list item: no link, image, tag, heading or list can come of it.
fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let line = line.trim();
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let escape = |(at, c): (usize, char)| {
            let opens_block =
                at == digits && (".)".contains(c) || (digits == 0 && "-+=".contains(c)));
            ("\\`*_[]<>#|~&$".contains(c) || opens_block).then_some('\\').into_iter().chain([c])
        };
        line.char_indices().flat_map(escape).collect::<String>()
    };
    printable(text)
        .lines()
        .map(line)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("  \n  ")
}
