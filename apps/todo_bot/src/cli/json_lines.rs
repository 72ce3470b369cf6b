//! Commands that answer each line of standard input with a line of JSON.

use std::{
    io::{self, BufRead, Write},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

/// Answers each line as it comes, so that a program can ask one thing at a time. Blank lines are skipped.
///
/// A bad line gets an `error` line in its place, so that answers stay in step, and makes the exit code 1.
pub(super) fn answer_each(mut answer: impl FnMut(&str) -> Result<Value>) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for (number, line) in (1..).zip(decoding::reader(io::stdin().lock()).split(b'\n')) {
        let answer = match str::from_utf8(&line?).map(str::trim) {
            Ok("") => continue,
            Ok(line) => answer(line),
            Err(_) => Err(anyhow!("it is not UTF-8; save the file as UTF-8")),
        };
        let answer = answer.unwrap_or_else(|error| {
            let error = format!("line {number}: {error:#}");
            super::hint(&error);
            code = ExitCode::FAILURE;
            json!({"error": error})
        });
        writeln!(io::stdout(), "{answer}")?;
    }
    Ok(code)
}
