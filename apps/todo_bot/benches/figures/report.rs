//! The table of figures.

use chrono::TimeDelta;

pub(crate) struct Figure {
    name: String,
    value: f64,
    unit: &'static str,
    decimals: usize,
    target: Option<Target>,
}

#[derive(Clone, Copy)]
enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Figure {
    pub(crate) fn millis(name: impl Into<String>, time: TimeDelta) -> Self {
        Self::new(name, time.as_seconds_f64() * 1e3, "ms")
    }

    pub(crate) fn seconds(name: impl Into<String>, time: TimeDelta) -> Self {
        Self::new(name, time.as_seconds_f64(), "s")
    }

    pub(crate) fn megabytes(name: impl Into<String>, bytes: u64) -> Self {
        Self::new(name, bytes as f64 / 1e6, "MB")
    }

    pub(crate) fn count(name: impl Into<String>, count: usize) -> Self {
        Self { decimals: 0, ..Self::new(name, count as f64, "") }
    }

    pub(crate) fn ratio(name: impl Into<String>, times: f64) -> Self {
        Self { decimals: 2, ..Self::new(name, times, "×") }
    }

    pub(crate) fn rate(name: impl Into<String>, each_second: f64) -> Self {
        Self { decimals: 2, ..Self::new(name, each_second, "") }
    }

    fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, decimals: 1, target: None }
    }

    /// The target, in the figure's own unit.
    pub(crate) fn at_most(self, target: f64) -> Self {
        Self { target: Some(Target::AtMost(target)), ..self }
    }

    pub(crate) fn at_least(self, target: f64) -> Self {
        Self { target: Some(Target::AtLeast(target)), ..self }
    }

    pub(crate) fn print(&self) {
        let Self { name, value, unit, decimals, target } = self;
        let verdict = target.map_or_else(String::new, |target| {
            let (limit, is_met) = match target {
                Target::AtMost(most) => (most, *value <= most),
                Target::AtLeast(least) => (least, *value >= least),
            };
            let limit = format!("{limit} {unit}");
            format!("{}: {}", limit.trim_end(), if is_met { "met" } else { "MISSED" })
        });
        print_row(name, &format!("{value:.decimals$} {unit:2}"), &verdict);
    }
}

pub(crate) fn print_header() {
    print_row("figure", "measured", "target");
    print_row("---", "---:", "---");
}

fn print_row(name: &str, value: &str, target: &str) {
    println!("| {name:56} | {value:>10} | {target:14} |");
}

/// By nearest rank. `times` must not be empty.
pub(crate) fn percentile(times: &mut [TimeDelta], percent: usize) -> TimeDelta {
    *times.select_nth_unstable((times.len() * percent).div_ceil(100) - 1).1
}
