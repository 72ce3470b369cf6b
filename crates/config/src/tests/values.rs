//! Single values, as people write them.

use secrecy::ExposeSecret;

use crate::machine::{Machine, zone_of_tz};
use crate::{Language, NotionId, database_url, switch, value};

#[test]
fn switches() {
    for (texts, expected) in [
        (["ON", " Да ", "1", "«Включён»", "enabled."], Some(true)),
        (["Off", "НЕТ", "0", "\"false\"", "выкл."], Some(false)),
        (["", "maybe", "-1", "10", "да нет"], None),
    ] {
        assert_eq!(texts.map(switch), [expected; 5]);
    }
}

#[test]
fn languages() {
    for (texts, expected) in [
        (["EN", "en-US", "English", "Английский"], Some(Language::English)),
        (["ru_RU.UTF-8", "Russian", "РУССКИЙ", "по-русски"], Some(Language::Russian)),
        (["", "de", "rune", "enough"], None),
    ] {
        assert_eq!(texts.map(|text| text.parse().ok()), [expected; 4]);
    }
    assert_eq!(serde_json::to_value(Language::Russian).unwrap(), Language::Russian.code());
}

#[test]
fn numbers() {
    let number = |text| value::number(1..=9000)(text).ok();
    assert_eq!(["6000", "6 000", "6,000", "6_000", "6000.0", "+6000"].map(number), [Some(6000); 6]);
    assert_eq!(["1,5", "6.000", "0", "9001", "30s", "-1"].map(number), [None; 6]);
    assert_eq!(
        ["0,5", "NaN", "3"].map(|text| value::temperature(text).ok()),
        [Some(0.5), None, None]
    );
}

#[test]
fn chat_ids_keep_their_order() {
    assert_eq!(value::chat_ids("[7, −100; 3 7,]").unwrap(), [7, -100, 3]);
    assert!(value::chat_ids("7,@bob").is_err());
}

#[test]
fn tokens_and_addresses() {
    let (bot_id, token) = value::bot_token("bot12:x").unwrap();
    assert_eq!((bot_id, token.expose_secret()), (12, "12:x"));
    for text in ["12", "12:", ":x", "a:x", "12:x y"] {
        assert!(value::bot_token(text).is_err(), "{text}");
    }
    for text in ["localhost:8081", "ftp://host", "http://bob:x@host", "http://host/?key=x"] {
        assert!(value::telegram_url(text).is_err(), "{text}");
    }
}

#[test]
fn database_passwords_may_be_pasted_unescaped() {
    for password in
        ["plain", "a$b", "a#b", "12#b", "a/b", "12/b", "a?b", "12?b", "a@b", "a@b#c", "5%#+&="]
    {
        let url =
            database_url::parse(&format!("postgres://bot:{password}@db:5433/app?sslmode=require"))
                .unwrap();
        assert!(url.expose_secret().ends_with("@db:5433/app?sslmode=require"), "{password}");
        assert_eq!(database_url::passwords(url.expose_secret())[1], password);
    }
    for url in ["postgres://bot:a%23b@db/app", "postgres:///app?host=/run/postgresql&user=a@b"] {
        assert_eq!(database_url::parse(url).unwrap().expose_secret(), url);
    }
}

#[test]
fn notion_ids_come_from_the_path_of_any_link() {
    let dashed = "0123abcd-4567-89ef-0123-456789abcdef";
    let (id, other) = (dashed.replace('-', ""), "f".repeat(32));
    for text in [
        dashed.to_uppercase(),
        format!(" <{id}> "),
        format!("https://app.notion.com/p/Cafe-2026-{id}?source=copy_link"),
        format!("notion.so/{other}/{id}?v={other}&p={other}&pm=s"),
        format!("https://team.notion.site/Задачи-{dashed}/#{other}"),
    ] {
        assert_eq!(text.parse::<NotionId>().unwrap().to_string(), dashed, "{text}");
    }
    for text in ["", &id[1..], &format!("{id}0"), &format!("https://team.notion.site/?v={id}")] {
        assert!(text.parse::<NotionId>().is_err(), "{text}");
    }
}

#[test]
fn tz_is_read_as_the_c_library_reads_it() {
    for (tz, zone) in
        [("/usr/share/zoneinfo/Asia/Tokyo", "Asia/Tokyo"), ("MSK-3", "UTC+3"), ("UTC+5", "UTC-5")]
    {
        assert_eq!(zone_of_tz(tz), Some(zone.parse().unwrap()), "{tz}");
    }
}

#[test]
fn a_tilde_is_the_home_folder() {
    let machine = Machine { home: Some("/home/bob".into()), ..Machine::neutral() };
    assert_eq!(machine.path("~/bot").to_str(), Some("/home/bob/bot"));
    assert_eq!(machine.path("~bot").to_str(), Some("~bot"));
}

#[test]
fn an_address_to_listen_on_is_loopback_unless_another_is_named() {
    let address = |text| {
        let settings = crate::Settings::from_pairs([("TG_HTTP_ADDR", text)]).ok()?;
        Some(settings.http.address.map_or("off".to_owned(), |address| address.to_string()))
    };
    for text in ["8080", ":8080", "LocalHost:8080", "http://127.0.0.1:8080/"] {
        assert_eq!(address(text).unwrap(), "127.0.0.1:8080", "{text}");
    }
    for text in ["0.0.0.0:80", "[::1]:8080", "off"] {
        assert_eq!(address(text).unwrap(), text);
    }
    for text in ["127.0.0.1", "example.com:80", "https://127.0.0.1:443", "70000"] {
        assert_eq!(address(text), None, "{text}");
    }
}
