//! `.env` as people save it, and how it combines with the environment.

use secrecy::ExposeSecret;

use crate::env_file::EnvFile;
use crate::{Problems, Settings};

fn load(environment: &str, file: impl AsRef<[u8]>) -> Result<Settings, Problems> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(".env");
    std::fs::write(&path, file).unwrap();
    let environment = super::split(environment).map(|(name, value)| (name.into(), value.into()));
    Settings::load_from(environment.collect(), &path)
}

#[test]
fn a_line_gives_its_literal_value() {
    for (line, expected) in [
        ("TG_DATA_DIR=a", "a"),
        ("  export  TG_DATA_DIR = two words  ", "two words"),
        ("set tg_data_dir=a", "a"),
        ("$env:TG_DATA_DIR = 'a'", "a"),
        ("TG_DATA_DIR: a=b", "a=b"),
        ("TG_DATA_DIR\u{A0}=\u{A0}a\u{200B}", "a"),
        ("TG_DATA_DIR=pa$word#1 # note", "pa$word#1"),
        ("TG_DATA_DIR=#1", "#1"),
        ("TG_DATA_DIR= # note", ""),
        ("TG_DATA_DIR", ""),
        ("TG_DATA_DIR=it's", "it's"),
        (r"TG_DATA_DIR=C:\Users\new", r"C:\Users\new"),
        (r#"TG_DATA_DIR="C:\Users\new\""#, r"C:\Users\new\"),
        (r#"TG_DATA_DIR="a # \"b\" \$c" # "note""#, r#"a # "b" $c"#),
        ("TG_DATA_DIR=“a b”", "a b"),
        ("TG_DATA_DIR=‘a’;", "a"),
        ("TG_DATA_DIR=«папка»", "папка"),
    ] {
        let file = EnvFile::parse(line);
        assert_eq!(file.pairs, [("TG_DATA_DIR".to_owned(), expected.to_owned())], "{line}");
    }
}

#[test]
fn encodings_and_line_endings_make_no_difference() {
    let text = "# Настройки\nPG_POOL_MAX=7\n\nTG_CHAT_MEMORY_ENABLED=Нет\n";
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let files: [Vec<u8>; 9] = [
        text.into(),
        text.replace('\n', "\r").into(),
        windows.as_str().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&text.replace("Нет", "no"), u16::to_le_bytes),
        utf16(&text.replace("Нет", "no"), u16::to_be_bytes),
        [b"PG_POOL_MAX=7\n".into(), utf16("TG_CHAT_MEMORY_ENABLED=no\r\n", u16::to_le_bytes)]
            .concat(),
        b"# \xCD\xE0\nPG_POOL_MAX=7\nTG_CHAT_MEMORY_ENABLED=no".into(),
    ];
    for file in files {
        let settings = load("", file).unwrap();
        assert_eq!((settings.database.pool_size, settings.memory.enabled), (7, false));
    }
}

#[test]
fn a_value_in_an_unknown_encoding_is_refused() {
    let utf16_without_bom = "TG_DATA_DIR=папка".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1251 = b"TG_DATA_DIR=\xEF\xE0\xEF\xEA\xE0".to_vec();
    for file in [utf16_without_bom, windows_1251] {
        let problems = load("", file).unwrap_err().to_string();
        assert!(problems.contains("TG_DATA_DIR has letters in an unknown encoding"), "{problems}");
    }
}

#[test]
fn the_environment_wins_under_any_name_unless_it_is_empty() {
    let file = "OPENAI_API_KEY=k\nTG_AI_MODEL=file\nPG_POOL_MAX=6\nPG_POOL_MAX=7\nPG_POOL_MAX=";
    let settings = load("AI_MODEL=\"environment\"\r|PG_POOL_MAX= |TZ=:Asia/Tokyo", file).unwrap();
    assert_eq!(settings.model.unwrap().planner, "environment");
    assert_eq!(settings.database.pool_size, 7);
    assert_eq!(settings.zone, "Asia/Tokyo".parse().unwrap());
}

#[test]
fn malformed_lines_are_reported_by_number_along_with_bad_values() {
    let file = "PG_POOL_MAX=1\nhunter2\nNOTION_TOKEN=\"hunter2\nhttps://hunter2/?a=b";
    let problems = load("", file).unwrap_err().to_string();
    for expected in ["line 2 ", "NOTION_TOKEN on .env line 3", "line 4 ", "PG_POOL_MAX must"] {
        assert!(problems.contains(expected), "{problems}");
    }
    assert!(!problems.to_lowercase().contains("hunter2"));
}

#[test]
fn another_programs_lines_are_passed_over() {
    let settings = load("", "[bot]\nCERT=\"one\ntwo\nthree\"\nPORT=80\nPG_POOL_MAX=7").unwrap();
    assert_eq!((settings.database.pool_size, settings.warnings.len()), (7, 0));
}

#[test]
fn likely_mistakes_are_warned_of() {
    for (file, expected) in [
        ("NOTION_TOKN=x", "did you mean NOTION_TOKEN?"),
        ("OPEN_AI_API_KEY=x", "did you mean OPENAI_API_KEY?"),
        ("TG_COLOUR=x", "TG_COLOUR in .env is not a setting"),
        ("TG_DATA_DIR=${HOME}/bot", "not expanded"),
        ("NOTION_IDEAS_DB_ID=0123456789abcdef0123456789abcdef", "until NOTION_TOKEN"),
        ("TELEGRAM_BOT_TOKEN_PROD=1:a", "TG_BOT_MODE picks"),
        ("TG_SECURITY_STORE=auto", "meant Europe/Moscow"),
        ("TG_AI=1", "set OPENAI_API_KEY"),
        ("TG_STT_BASE_URL=http://localhost:9000/v1", "TG_STT_MODEL"),
    ] {
        let warnings = load("", file).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn a_folder_is_passed_over_and_a_huge_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Settings::load_from(Vec::new(), folder.path()).unwrap().warnings[0].contains("folder"));
    assert!(load("", vec![b'#'; 2 << 20]).unwrap_err().to_string().contains("1 MB"));
}

#[test]
fn the_node_bots_file_is_read() {
    let file = "TG_BOT_MODE=prod\nTELEGRAM_BOT_TOKEN_TESTS=1:a\nTELEGRAM_BOT_TOKEN_PROD=2:b\n\
        POSTGRES_URL=postgresql://bot@db/bot\nNOTION_TOKEN_LOCAL=n\n\
        NOTION_DATABASE_ID_LOCAL=0123456789abcdef0123456789abcdef\n\
        NOTION_BASE_URL=https://api.notion.com/v1/\nOPENAI_API_KEY=k\nTG_AI=1\nAI_MODEL=gpt-4.1\n\
        TG_TZ=Europe/Moscow\nTG_DEBUG=0\nTG_SECURITY_STORE=auto\nTG_REMINDERS_POLL_SECONDS=60\n";
    let settings = load("", file).unwrap();
    assert_eq!(settings.warnings, [""; 0]);
    assert_eq!(settings.telegram.unwrap().bot_id, 2);
    assert_eq!(settings.database.url.unwrap().expose_secret(), "postgresql://bot@db/bot");
    assert_eq!(settings.model.unwrap().summary, "gpt-4.1");
    let notion = settings.notion.unwrap();
    assert_eq!(notion.base_url, "https://api.notion.com");
    assert!(notion.databases.keys().eq([&crate::NotionDatabase::Tasks]));
}

#[test]
fn loaded_secrets_are_masked_in_text_and_hidden_from_debug() {
    let file = "TELEGRAM_BOT_TOKEN=12:apple-1\nOPENAI_API_KEY=banana-22\nNOTION_TOKEN=cherry-33\n\
        TG_STT_API_KEY=damson-44\nDATABASE_URL=postgres://bot:elder#5$5@db/bot";
    let debug = format!("{:?}", load("", file).unwrap());
    for secret in ["12:apple-1", "banana-22", "cherry-33", "damson-44", "elder#5$5", "elder%235$5"]
    {
        assert_eq!(sanitize::Clean::new(secret), sanitize::MASK);
        assert!(!debug.contains(secret));
    }
}
