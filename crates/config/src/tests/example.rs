//! Keeps `.env.example` true to the table.

use crate::Settings;
use crate::env_file::EnvFile;
use crate::table::SECTIONS;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.env.example");
const HEADER: &str = "\
# Every setting, with its default. Copy this file to .env and fill in what you need: all are optional.
# An empty value is unset, and the environment wins over this file. See docs/settings.md.
";

fn render() -> String {
    let mut text = HEADER.to_owned();
    for (title, settings) in SECTIONS {
        text += &format!("\n# ---- {title} ----\n");
        for (setting, meaning) in *settings {
            text += &format!("\n#{}\n", meaning.join("\n#"));
            if !setting.aliases.is_empty() {
                text += &format!("# Also read as {}.\n", setting.aliases.join(" or "));
            }
            text += &format!("{}={}\n", setting.name, setting.default);
        }
    }
    text
}

#[test]
fn the_example_file_matches_the_table() {
    if std::env::var_os("UPDATE_ENV_EXAMPLE").is_some() {
        std::fs::write(PATH, render()).unwrap();
    }
    let is_current = std::fs::read_to_string(PATH).unwrap().lines().eq(render().lines());
    assert!(is_current, "rewrite it with: UPDATE_ENV_EXAMPLE=1 cargo test -p config example");
}

#[test]
fn the_example_unchanged_gives_the_defaults() {
    let file = EnvFile::parse(&render());
    assert_eq!(file.problems, [""; 0]);
    // With the keys set, the optional topics are compared too.
    for keys in ["", "TELEGRAM_BOT_TOKEN=1:a|OPENAI_API_KEY=k|NOTION_TOKEN=n"] {
        let copied = file.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let copied = Settings::from_pairs(copied.chain(super::split(keys))).unwrap();
        assert_eq!(format!("{copied:?}"), format!("{:?}", super::read(keys)));
    }
}

#[test]
fn every_setting_in_the_table_is_checked_and_no_value_is_echoed() {
    let names =
        || SECTIONS.iter().flat_map(|(_, settings)| *settings).map(|(setting, _)| setting.name);
    let all_bad = names().map(|name| (name, "hunter2\u{FFFD}"));
    let problems = Settings::from_pairs(all_bad).unwrap_err();
    let unread: Vec<_> = names()
        .filter(|name| !problems.iter().any(|problem| problem.starts_with(&format!("{name} "))))
        .collect();
    // The mode picks one token of the three.
    assert_eq!(unread, ["TELEGRAM_BOT_TOKEN", "TELEGRAM_BOT_TOKEN_PROD"]);

    let problems = Settings::from_pairs(names().map(|name| (name, "hunter2 x"))).unwrap_err();
    assert!(!format!("{problems} {problems:?}").contains("hunter2"));
}
