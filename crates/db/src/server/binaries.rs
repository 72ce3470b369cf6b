//! Finding an installed Postgres. `scripts/install.sh` looks in the same places.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::ServerError;
use super::account::Account;

/// Where packages put a Postgres that is off PATH: a folder, and how its entries' names start.
const PREFIXES: &[(&str, &str)] = &[
    ("/usr/lib/postgresql", ""),    // Debian, Ubuntu
    ("/usr", "pgsql"),              // the PostgreSQL project's RPMs
    ("/usr/lib", "postgresql"),     // openSUSE
    ("/usr/lib64", "postgresql"),   // Gentoo
    ("/usr/libexec", "postgresql"), // Alpine
    ("/usr/local", "pgsql"),        // built from source
    ("/opt", "pgsql"),              // Arch's previous version
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/home/linuxbrew/.linuxbrew/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
    ("/opt", MICROMAMBA_PREFIX),
];
/// What `./run` installs with micromamba: under `/opt` for root, else under `~/.local/opt`.
const MICROMAMBA_PREFIX: &str = "todo_bot-postgres";

/// The folder with `initdb` and `postgres` of the version that made `data`, or else of the newest.
pub(super) fn find(
    account: &Account,
    data: &Path,
    version: Option<&str>,
) -> Result<PathBuf, ServerError> {
    let mut installed = BTreeMap::new();
    for folder in candidates() {
        let Some(major) = major_version(account, &folder) else { continue };
        if version == Some(&major.to_string()) {
            return Ok(folder);
        }
        installed.entry(major).or_insert(folder);
    }
    match (version, installed.last_key_value()) {
        (_, None) => Err(ServerError::NotInstalled { user: account.name() }),
        (None, Some((_, newest))) => Ok(newest.clone()),
        (Some(needed), Some(_)) => Err(ServerError::OtherVersion {
            data: data.to_owned(),
            needed: needed.to_owned(),
            installed: installed.keys().map(u32::to_string).collect::<Vec<_>>().join(" and "),
        }),
    }
}

fn candidates() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    for (parent, start) in PREFIXES {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let matching =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
        folders.extend(matching.map(|entry| entry.path().join("bin")));
    }
    folders.extend(
        env::home_dir().map(|home| home.join(".local/opt").join(MICROMAMBA_PREFIX).join("bin")),
    );
    folders.retain(|folder| folder.is_absolute() && folder.join("initdb").is_file());
    folders
}

/// Asks as `account`, which rules out programs that it can't reach or that don't run.
fn major_version(account: &Account, folder: &Path) -> Option<u32> {
    let output = account.command(folder.join("postgres")).arg("--version").output().ok()?;
    parse_major(&String::from_utf8_lossy(&output.stdout))
}

fn parse_major(banner: &str) -> Option<u32> {
    let (_, version) = banner.split_once(") ")?;
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::parse_major;

    #[test]
    fn reads_the_major_version() {
        assert_eq!(parse_major("postgres (PostgreSQL) 15.14 (Debian 15.14-0+deb12u1)\n"), Some(15));
        assert_eq!(parse_major("postgres (PostgreSQL) 19beta1\n"), Some(19));
        assert_eq!(parse_major(""), None);
    }

    #[test]
    fn fuzz_a_major_version_stands_in_its_banner() {
        fuzzer::Fuzzer::text(["postgres (PostgreSQL) 17.2 (Debian 17.2-1)\n"]).run(|banner| {
            parse_major(banner)
                .inspect(|major| assert!(banner.contains(&major.to_string())))
                .is_some()
        });
    }
}
