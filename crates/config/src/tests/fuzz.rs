use fuzzer::{Fuzzer, SECRET};
use secrecy::ExposeSecret;

use crate::env_file::EnvFile;
use crate::machine::Machine;
use crate::source::Source;
use crate::{NotionId, database_url, read, table, value};

#[test]
fn a_file_s_problems_and_warnings_quote_no_value() {
    let samples = [
        "# bot\nexport TELEGRAM_BOT_TOKEN=\"123:abc\" # mine\nTG_ADMIN_CHAT_IDS=[1, -2]\n§\n",
        "[main]\n$env:OPENAI_API_KEY='§'\nset TG_AI_MODEL=gpt\nTG_LANGUAGE: «русский»\n",
        "OTHER=\"one\ntwo\"\nTG_AI_MODLE=§\nPG_POOL_MAX=5\nTG_HTTP_ADDR=8080\n",
        "DATABASE_URL=postgres://bob:p#1@host/db\nTG_CHAT_MEMORY_TTL_DAYS=1 000\n",
    ];
    Fuzzer::text(samples).run_bytes(|bytes| {
        let file = EnvFile::parse(&decoding::read_lossy(bytes).unwrap());
        for (name, value) in &file.pairs {
            assert!(name.is_ascii() && *name == name.to_uppercase(), "{name}");
            assert!(!value.contains(['\0', '\r', '\n', '\u{feff}']), "{value:?}");
        }
        let mut source = Source::default();
        source.add_file(file);
        let settings = read::settings(source, &Machine::neutral());
        let said =
            settings.as_ref().map_or_else(ToString::to_string, |read| read.warnings.join("\n"));
        assert!(!said.to_lowercase().contains(&SECRET.to_lowercase()), "{said}");
        settings.is_ok()
    });
}

#[test]
fn any_value_in_every_setting_is_taken_or_named_without_being_quoted() {
    let samples = [
        "6 000",
        "0,3",
        "off",
        "Да.",
        "09:00",
        "UTC+3",
        "ru_RU.UTF-8",
        "1, -2; 3",
        "bot123:abc",
        "Bearer §",
        "http://localhost:8080/",
        "[::1]:80",
        "https://example.com/v1/chat/completions",
        "~/data",
        "https://notion.so/Tasks-0123456789abcdef0123456789abcdef?v=1",
    ];
    Fuzzer::text(samples).slow(40).run(|text| {
        let problems = crate::Settings::from_pairs(table::names().map(|name| (name, text))).err();
        for problem in problems.iter().flat_map(crate::Problems::iter) {
            assert!(table::names().any(|name| problem.starts_with(name)), "{problem}");
            assert!(!problem.contains(SECRET), "{problem}");
        }
        problems.is_some()
    });
}

#[test]
fn a_server_s_address_holds_no_credentials() {
    let samples = ["https://example.com/v1/embeddings/", "http://[::1]:80/v1#a", "http://a:b@c/?d"];
    Fuzzer::text(samples).run(|text| {
        let Ok(address) = value::model_url("/embeddings")(text) else { return false };
        let url = url::Url::parse(&address).unwrap();
        assert_eq!(
            (url.username(), url.password(), url.query(), url.fragment()),
            ("", None, None, None)
        );
        assert!(!address.ends_with('/'));
        true
    });
}

#[test]
fn a_database_url_is_well_formed_and_its_password_is_known() {
    let samples = [
        "postgres://bob:secret@localhost:5432/name?sslmode=require",
        "postgresql://bob:p#a/s?s%41@[::1]/name",
        "postgres:///name?host=/run/postgresql&password=a%20b",
    ];
    Fuzzer::text(samples).run(|text| {
        let Ok(url) = database_url::parse(text) else { return false };
        let url = url.expose_secret();
        assert!(url.starts_with("postgres"));
        let parsed = url::Url::parse(url).unwrap();
        assert_eq!(parsed.as_str(), url);
        let passwords = database_url::passwords(url);
        assert!(
            parsed.password().is_none_or(|password| passwords.iter().any(|one| one == password))
        );
        true
    });
}

#[test]
fn a_notion_id_comes_from_the_text_and_reads_back() {
    let samples = [
        "https://www.notion.so/team/Tasks-0123456789abcdef0123456789ABCDEF?v=1#b",
        "01234567-89ab-cdef-0123-456789abcdef",
    ];
    Fuzzer::text(samples).run(|text| {
        let Ok(id) = text.parse::<NotionId>() else { return false };
        assert_eq!(id.to_string().parse(), Ok(id));
        let digits =
            |text: &str| text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_hexdigit(), "");
        assert!(digits(text).contains(&digits(&id.to_string())));
        true
    });
}
