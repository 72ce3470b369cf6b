//! Passwords given to a program by a one-letter option, as in `mysql -pX`.

use std::ops::Range;

use super::Spans;
use crate::looks;
use crate::text::{ahead, bare_word, behind, is_space, leading, quotation};
use crate::words::Words;

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "mysql -u root -p⟦x{lower:7}⟧ shop",
    "/usr/bin/mysqldump -h db -p'⟦{lower:4} {digit:3}⟧' shop",
    "sshpass -p ⟦x{alnum:9}⟧ ssh -p 2222 host",
    "redis-cli -h cache -a ⟦x{lower:9}⟧ ping",
];

struct PasswordOption {
    programs: Words,
    flag: &'static str,
    /// After `mysql -p` and a space comes the database.
    may_stand_apart: bool,
}

const OPTIONS: [PasswordOption; 3] = [
    PasswordOption {
        programs: Words::new(
            "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlsh mariadb mariadb-dump mariadb-admin",
        ),
        flag: " -p",
        may_stand_apart: false,
    },
    PasswordOption {
        programs: Words::new("sshpass mongo mongosh mongodump mongorestore"),
        flag: " -p",
        may_stand_apart: true,
    },
    PasswordOption { programs: Words::new("redis-cli"), flag: " -a", may_stand_apart: true },
];

pub(super) fn find(text: &str, spans: &mut Spans) {
    for option in &OPTIONS {
        spans.extend(text.match_indices(option.flag).filter_map(|(at, _)| option.value(text, at)));
    }
}

impl PasswordOption {
    fn value(&self, text: &str, at: usize) -> Option<Range<usize>> {
        let command = behind(text, at).rsplit(['|', ';', '&']).next()?;
        // What `sshpass` goes on to run has options of its own.
        let mut words = command
            .split_whitespace()
            .rev()
            .take_while(|word| !matches!(*word, "ssh" | "scp" | "sftp" | "rsync"));
        if !words.any(|word| self.programs.has(program(word))) {
            return None;
        }
        let start = at + self.flag.len();
        let gap = leading(ahead(text, start), is_space).len();
        if gap > 0 && !self.may_stand_apart {
            return None;
        }
        let start = start + gap;
        let span = quotation(text, start).unwrap_or_else(|| {
            let word = bare_word(&text[start..]);
            start..start + word.trim_end_matches(['.', ',', ';', '?', ')', '»', '`', '\'']).len()
        });
        let value = &text[span.clone()];
        // As in `docker run --name mysql -p3306:3306`.
        let is_ports =
            value.contains(':') && value.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
        (!is_ports && !value.starts_with('-') && !looks::placeholder(value)).then_some(span)
    }
}

/// The program that `word` would run: `/var/lib/mysql` is none.
fn program(word: &str) -> &str {
    let word = word.rsplit_once("bin/").map_or(word, |(_, name)| name);
    word.trim_start_matches(['`', '"', '\'', '(', '«', '$']).trim_end_matches(".exe")
}
