//! The table of figures.

use chrono::TimeDelta;

pub(crate) struct Figure {
    name: String,
    value: f64,
    unit: &'static str,
    target: Option<f64>,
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
        Self::new(name, count as f64, "")
    }

    fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, target: None }
    }

    /// The target, in the figure's own unit.
    pub(crate) fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(crate) fn print(&self) {
        let Self { name, value, unit, target } = self;
        let decimals = usize::from(!unit.is_empty());
        let verdict = target.map_or_else(String::new, |target| {
            let limit = format!("{target} {unit}");
            format!("{}: {}", limit.trim_end(), if *value <= target { "met" } else { "MISSED" })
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
