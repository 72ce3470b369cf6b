//! Scores the grammar on a file of labelled phrases, in our format or in Duckling's.
//!
//! `cargo run --release -p when --example score -- FILE.jsonl`

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs::File,
    hint::black_box,
    time::{Duration, Instant},
};

use chrono::{DateTime, FixedOffset, NaiveDateTime, Utc};
use serde::Deserialize;
use when::{Doubt, Moment, Reading, Schedule};

#[derive(Deserialize)]
struct Case {
    text: String,
    lang: String,
    now: DateTime<FixedOffset>,
    #[serde(flatten)]
    label: Label,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Label {
    Ours { tz: when::Zone, kind: String, expect: Vec<DateTime<Utc>> },
    Duckling { grain: String, expect: NaiveDateTime },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Exact,
    /// Asked about a bare hour, offering the labelled one.
    Offered,
    Missed,
    ConfidentlyWrong,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: score FILE.jsonl")?;
    let file = File::open(&path)
        .and_then(decoding::read_lossy)
        .map_err(|error| format!("can't read {path}: {error}"))?;
    let mut verdicts: BTreeMap<String, Vec<Verdict>> = BTreeMap::new();
    let mut times = Vec::new();
    for (index, line) in file.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let case: Case =
            serde_json::from_str(line).map_err(|error| format!("{path}:{}: {error}", index + 1))?;
        let (text, moment) = request(&case)?;
        let reading = when::read(&text, moment);
        let verdict = judge(&case.label, &reading, moment);
        if matches!(verdict, Verdict::Missed | Verdict::ConfidentlyWrong) {
            let got: Vec<_> = reading
                .occurrences(moment, 3)
                .into_iter()
                .map(|at| moment.zone.local(at))
                .collect();
            let doubt = if let Reading::Ask(question) = &reading {
                format!(" {:?}", question.doubt)
            } else {
                String::new()
            };
            println!(
                "{verdict:?}, line {}: {text}\n    got {}{doubt} {got:?}",
                index + 1,
                reading.kind()
            );
        }
        verdicts.entry(case.lang).or_default().push(verdict);
        times.push(time(&text, moment));
    }
    for (lang, all) in verdicts {
        let count = |wanted| all.iter().filter(|verdict| **verdict == wanted).count();
        let (exact, offered) = (count(Verdict::Exact), count(Verdict::Offered));
        let percent = 100.0 * (exact + offered) as f64 / all.len() as f64;
        let wrong = count(Verdict::ConfidentlyWrong);
        println!(
            "{lang}: {percent:.1}% of {}: {exact} exact, {offered} asked am or pm, {wrong} confidently wrong",
            all.len()
        );
    }
    let mean =
        times.iter().sum::<Duration>().checked_div(times.len().try_into()?).unwrap_or_default();
    println!(
        "parse time: mean {mean:?}, max {:?}",
        times.iter().max().copied().unwrap_or_default()
    );
    let moment = Moment { now: Utc::now(), zone: when::Zone::UTC };
    for repeats in [10, 100, 1000] {
        let text = "remind me tomorrow at 5 and в 7 вечера to call 12 people ".repeat(repeats);
        println!("{} bytes: {:?}", text.len(), time(&text, moment));
    }
    Ok(())
}

fn request(case: &Case) -> Result<(String, Moment), when::UnknownZone> {
    let (text, zone) = match &case.label {
        Label::Ours { tz, .. } => (case.text.clone(), *tz),
        Label::Duckling { .. } if case.lang == "ru" => (
            format!("напомни {} позвонить маме", case.text),
            case.now.offset().to_string().parse()?,
        ),
        Label::Duckling { .. } => {
            (format!("remind me {} to call mom", case.text), case.now.offset().to_string().parse()?)
        }
    };
    Ok((text, Moment { now: case.now.to_utc(), zone }))
}

fn judge(label: &Label, reading: &Reading, moment: Moment) -> Verdict {
    let got = reading.occurrences(moment, 3);
    let exact = match label {
        Label::Ours { kind, expect, .. } => reading.kind() == kind && got == *expect,
        Label::Duckling { grain, expect } => {
            let format = match grain.as_str() {
                "day" => "%F",
                "hour" => "%F %H",
                "minute" => "%F %R",
                _ => "%F %T",
            };
            let fits = |at: &DateTime<Utc>| {
                moment.zone.local(*at).format(format).to_string()
                    == expect.format(format).to_string()
            };
            if let Reading::Ask(question) = reading
                && question.doubt == Doubt::AmOrPm
                && question
                    .options
                    .iter()
                    .any(|option| matches!(&option[..], [Schedule::Once(at)] if fits(at)))
            {
                return Verdict::Offered;
            }
            matches!(&got[..], [at] if fits(at))
        }
    };
    match reading {
        _ if exact => Verdict::Exact,
        Reading::Request(_) => Verdict::ConfidentlyWrong,
        _ => Verdict::Missed,
    }
}

/// The best of five runs, which leaves out the machine's other work.
fn time(text: &str, moment: Moment) -> Duration {
    let run = |_| {
        let started = Instant::now();
        black_box(when::read(black_box(text), moment));
        started.elapsed()
    };
    (0..5).map(run).min().unwrap_or_default()
}
