//! Scores the rules on a file of labelled requests, as for a person with nothing stored and no model.
//!
//!     cargo bench -p intent --bench score -- FILE [--half even|odd] [--failures]
//!
//! `docs/understanding.md` gives the file's form and the measures.

use std::{collections::BTreeMap, error::Error, time::Instant};

use intent::{Effect, Scene};
use sanitize::Clean;
use serde::Deserialize;
use when::{Moment, Zone};

const USAGE: &str = "usage: score FILE [--half even|odd] [--failures]";
/// A Wednesday.
const NOW: &str = "2027-01-13T10:00:00Z";

#[derive(Deserialize)]
struct Line {
    text: String,
    label: String,
    /// Empty for a line off the topic.
    verbs: Vec<String>,
    things: Vec<String>,
}

#[derive(Default)]
struct Tally {
    lines: usize,
    understood: usize,
    misdone: usize,
    failures: Vec<String>,
}

#[derive(Default)]
struct Options {
    file: Option<String>,
    /// What is left of a line's 0-based index after division by two.
    half: Option<usize>,
    lists_failures: bool,
}

fn options() -> Result<Options, &'static str> {
    let (mut options, mut arguments) = (Options::default(), std::env::args().skip(1));
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            // Cargo passes it to every bench target.
            "--bench" => {}
            "--failures" => options.lists_failures = true,
            "--half" => {
                let half = arguments.next().ok_or(USAGE)?;
                options.half =
                    Some(["even", "odd"].iter().position(|name| *name == half).ok_or(USAGE)?);
            }
            flag if flag.starts_with("--") => return Err(USAGE),
            _ => options.file = Some(argument),
        }
    }
    Ok(options)
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = options()?;
    // A plain `cargo bench` or `cargo test --all-targets` has no file to give.
    let Some(file) = &options.file else {
        eprintln!("{USAGE}");
        return Ok(());
    };
    let scene = Scene::blank(Moment { now: NOW.parse()?, zone: Zone::UTC });
    let (mut labels, mut off_topic) = (BTreeMap::<String, Tally>::new(), Tally::default());
    let mut times = Vec::new();
    for (index, json) in std::fs::read_to_string(file)?.lines().enumerate() {
        if json.trim().is_empty() || options.half.is_some_and(|half| index % 2 != half) {
            continue;
        }
        let line: Line =
            serde_json::from_str(json).map_err(|error| format!("line {}: {error}", index + 1))?;
        let text = Clean::new(&line.text);
        let start = Instant::now();
        let parses = intent::read(&text, &scene);
        times.push(start.elapsed());
        let effects = parses.iter().flat_map(|parse| {
            let requests = parse.requests.iter();
            requests.filter_map(|one| {
                Effect::of(&one.intent, parse.is_tentative || one.rule.is_tentative(), scene.moment)
            })
        });
        let tally = if line.verbs.is_empty() {
            &mut off_topic
        } else {
            labels.entry(line.label.clone()).or_default()
        };
        tally.count(&line, &Vec::from_iter(effects));
    }

    for (label, tally) in labels.iter().map(|(label, tally)| (label.as_str(), tally)) {
        println!(
            "{label:24} {:4} of {:4} understood, {} misdone",
            tally.understood, tally.lines, tally.misdone
        );
        tally
            .failures
            .iter()
            .filter(|_| options.lists_failures)
            .for_each(|one| println!("    {one}"));
    }
    let sum = |count: fn(&Tally) -> usize| labels.values().map(count).sum();
    let requests = sum(|tally| tally.lines);
    println!("understood: {}", share(sum(|tally| tally.understood), requests));
    println!("misdone: {}", share(sum(|tally| tally.misdone), requests));
    println!(
        "off-topic lines that change something: {}",
        share(off_topic.misdone, off_topic.lines)
    );
    off_topic
        .failures
        .iter()
        .filter(|_| options.lists_failures)
        .for_each(|one| println!("    {one}"));
    times.sort_unstable();
    println!(
        "median time of a read: {:.0?}",
        times.get(times.len() / 2).ok_or("the file has no lines")?
    );
    Ok(())
}

impl Tally {
    fn count(&mut self, line: &Line, effects: &[Effect]) {
        let lists = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
        let is_understood = effects.first().is_some_and(|first| {
            lists(&line.verbs, first.verb) && lists(&line.things, first.thing)
        });
        let is_misdone = effects
            .iter()
            .any(|one| one.is_sure && one.verb != "show" && !lists(&line.verbs, one.verb));
        self.lines += 1;
        self.understood += usize::from(is_understood);
        self.misdone += usize::from(is_misdone);
        if is_misdone || (!is_understood && !line.verbs.is_empty()) {
            let got = effects.iter().map(|one| {
                format!("{} {}{}", one.verb, one.thing, if one.is_sure { "" } else { "?" })
            });
            let mark = if is_misdone { "MISDONE " } else { "" };
            self.failures.push(format!(
                "{mark}{} -> {}",
                line.text,
                Vec::from_iter(got).join(", ")
            ));
        }
    }
}

fn share(count: usize, of: usize) -> String {
    format!("{count} of {of} ({:.2}%)", 100.0 * count as f64 / of.max(1) as f64)
}
