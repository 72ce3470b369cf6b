use secrecy::ExposeSecret;

use super::{problems, read};
use crate::Settings;

/// The proxy that requests to `server` take, with its credentials.
fn way(pairs: &str, server: &str) -> Option<String> {
    let notion = read(&format!("{pairs}|NOTION_TOKEN=k|NOTION_BASE_URL={server}")).notion.unwrap();
    notion.proxy.map(|proxy| proxy.url().expose_secret().to_owned())
}

#[test]
fn a_proxy_is_taken_as_people_paste_it() {
    for (written, meant) in [
        ("http://proxy.test:3128/", "http://proxy.test:3128"),
        ("HTTP://Proxy.Test", "http://proxy.test:80"),
        ("https://proxy.test", "https://proxy.test:443"),
        ("proxy.test:3128", "http://proxy.test:3128"),
        ("127.0.0.1:1080", "socks5h://127.0.0.1:1080"),
        ("SOCKS5://[::1]:9", "socks5h://[::1]:9"),
        ("socks://proxy.test", "socks5h://proxy.test:1080"),
        ("“socks5h://proxy.test:80”", "socks5h://proxy.test:80"),
        ("socks5://Bob:p@s#s/?:%41@h:1", "socks5h://Bob:p%40s%23s%2F%3F%3A%2541@h:1"),
        ("http://bob:p%40ss@h:1", "http://bob:p%40ss@h:1"),
        ("http://bob:100%@h:1", "http://bob:100%25@h:1"),
        ("a@b.test:да@h:1", "http://a%40b%2Etest:%D0%B4%D0%B0@h:1"),
        ("bob:12:34@h:1", "http://bob:12%3A34@h:1"),
        ("h.test:8000:bob:p@ss", "http://bob:p%40ss@h.test:8000"),
        ("socks5://h.test:8000:bob:pass", "socks5h://bob:pass@h.test:8000"),
        ("https://t.me/socks?server=h&port=1&user=bob&pass=a%26b", "socks5h://bob:a%26b@h:1"),
        ("tg://socks?server=h&port=1", "socks5h://h:1"),
    ] {
        let found = way(&format!("TG_PROXY={written}"), "https://api.example.test");
        assert_eq!(found.as_deref(), Some(meant), "{written}");
    }
    for (written, remedy) in [
        ("hunter2", "must look like"),
        ("http://bob:hunter2", "must look like"),
        ("http://bob:hunter2@h:99999", "must look like"),
        ("http://h/hunter2.pac", "must look like"),
        ("vless://hunter2@h:443", "local port"),
        ("tg://proxy?server=h&port=443&secret=hunter2", "MTProto"),
    ] {
        let said = problems(&format!("TG_PROXY={written}"));
        assert!(said.contains(remedy) && !said.contains("hunter2"), "{written}: {said}");
    }
}

#[test]
fn loopback_private_and_excepted_hosts_go_direct() {
    let pairs = "TG_PROXY=h:1|no_proxy=.a.test, *.B.test;c.test:8443 203.0.113.0/24,2001:db8::1,";
    let direct = "localhost app.localhost 127.0.0.2 [::1] 0.0.0.0 10.1.2.3 172.16.0.1 172.31.0.1 \
        192.168.1.5:11434 169.254.0.7 100.64.0.1 [fd00::1] [fe80::1] [::ffff:10.0.0.1] ollama \
        NAS.local. host.docker.internal box.home.arpa \
        a.test x.a.test x.b.test c.test:8443 203.0.113.9 [2001:db8::1]";
    let proxied = "api.openai.com 172.32.0.1 100.128.0.1 198.51.100.1 [2001:db8::2] \
        localhost.example.test 10.0.0.1.example.test example.glocal aa.test c.test";
    for (hosts, is_direct) in [(direct, true), (proxied, false)] {
        for host in hosts.split(' ') {
            assert_eq!(way(pairs, &format!("https://{host}")).is_none(), is_direct, "{host}");
        }
    }
}

#[test]
fn the_usual_variables_count_unless_ours_is_set() {
    for (pairs, secure, plain) in [
        ("HTTPS_PROXY=a:1080", Some("http://a:1080"), None),
        ("http_proxy=a:1|all_proxy=socks5://b:2", Some("socks5h://b:2"), Some("http://a:1")),
        ("HTTPS_PROXY=a:1|https_proxy=b:2", Some("http://a:1"), None),
        ("HTTPS_PROXY=a:1|TG_PROXY=b:2", Some("http://b:2"), Some("http://b:2")),
        ("ALL_PROXY=a:1|TG_PROXY=off", None, None),
        ("ALL_PROXY=a:1|NO_PROXY=*", None, None),
        ("ALL_PROXY=ftp://a:1", None, None),
    ] {
        assert_eq!(way(pairs, "https://api.example.test").as_deref(), secure, "{pairs}");
        assert_eq!(way(pairs, "http://api.example.test").as_deref(), plain, "{pairs}");
    }
    assert!(read("ALL_PROXY=ftp://a:1").warnings[0].starts_with("ALL_PROXY is ignored"));
}

#[test]
fn a_usual_variable_counts_in_the_file_and_its_password_is_a_secret() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "export https_proxy=http://bob:tr0ub#dor@9@h:1\nTELEGRAM_BOT_TOKEN=1:a\n";
    std::fs::write(&file, text).unwrap();
    let settings = Settings::load_from(Vec::new(), file.path()).unwrap();
    assert!(!format!("{settings:?}").contains("tr0ub"));
    assert_eq!(settings.telegram.unwrap().proxy.unwrap().to_string(), "http://h:1 (HTTPS_PROXY)");
    assert_eq!(sanitize::sanitize("see tr0ub#dor@9 or tr0ub%23dor%409").masked, 2);
}
