//! What Linux says of the machine and of its processes.

use std::fs;

use anyhow::{Context, Result};
use chrono::TimeDelta;

const TICK: TimeDelta = TimeDelta::milliseconds(10);

pub(crate) fn describe() -> Result<String> {
    let model = field("/proc/cpuinfo", "model name");
    let load = fs::read_to_string("/proc/loadavg")?;
    Ok(format!(
        "{}, {} cores, {} GiB, Linux {}; load {} at the start",
        model.as_deref().unwrap_or(std::env::consts::ARCH),
        std::thread::available_parallelism()?,
        bytes("/proc/meminfo", "MemTotal")?.div_ceil(1 << 30),
        fs::read_to_string("/proc/sys/kernel/osrelease")?.trim(),
        load.split(' ').next().unwrap_or_default(),
    ))
}

pub(crate) fn resident_bytes(pid: i32) -> Result<u64> {
    bytes(&format!("/proc/{pid}/status"), "VmRSS")
}

/// The most that has been resident.
pub(crate) fn peak_bytes(pid: i32) -> Result<u64> {
    bytes(&format!("/proc/{pid}/status"), "VmHWM")
}

/// The resident memory that is not a clean copy of a file, which the system could drop and read again.
pub(crate) fn anonymous_bytes(pid: i32) -> Result<u64> {
    bytes(&format!("/proc/{pid}/status"), "RssAnon")
}

/// The memory of a process and its children, with each shared page counted once.
pub(crate) fn family_bytes(head: i32) -> Result<u64> {
    let share = |pid: i32| bytes(&format!("/proc/{pid}/smaps_rollup"), "Pss");
    // A child may end between the two looks.
    Ok(share(head)? + children(head)?.filter_map(|pid| share(pid).ok()).sum::<u64>())
}

/// The processor time that a process and its children, ended ones too, have used so far.
pub(crate) fn processor_time(head: i32) -> Result<TimeDelta> {
    let ticks = |pid: i32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
        let (_, after_name) = stat.rsplit_once(") ").context("a stat file has no name")?;
        // utime, stime, cutime and cstime.
        let times = after_name.split(' ').skip(11).take(4).map(str::parse::<i32>);
        anyhow::Ok(times.sum::<Result<i32, _>>()?)
    };
    Ok(TICK * (ticks(head)? + children(head)?.filter_map(|pid| ticks(pid).ok()).sum::<i32>()))
}

fn children(head: i32) -> Result<impl Iterator<Item = i32>> {
    let pids =
        fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    Ok(pids.filter(move |&pid| parent(pid).is_ok_and(|parent| parent == head)))
}

pub(crate) fn parent(pid: i32) -> Result<i32> {
    Ok(field(&format!("/proc/{pid}/status"), "PPid")?.parse()?)
}

fn bytes(path: &str, name: &str) -> Result<u64> {
    Ok(field(path, name)?.trim_end_matches(" kB").parse::<u64>()? * 1024)
}

fn field(path: &str, name: &str) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("can't read {path}"))?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    let found = fields.find(|(key, _)| key.trim() == name);
    Ok(found.with_context(|| format!("{path} has no {name}"))?.1.trim().to_owned())
}
