//! Every outgoing client behind a proxy on loopback, which alone knows the services' name.

use serde_json::json;
use testkit::{
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
    proxy::{PASSWORD, Protocol, Proxy, USER, behind},
    system_time,
    telegram::Telegram,
};
use tokio::net::TcpSocket;

use crate::{
    home::Home,
    world::{Text, World},
};

const PROTOCOLS: [(Protocol, &str); 2] = [(Protocol::Http, "http"), (Protocol::Socks5, "socks5")];

#[tokio::test]
async fn a_conversation_goes_through_either_kind_of_proxy() {
    for ((protocol, scheme), setting) in PROTOCOLS.into_iter().zip(["TG_PROXY", "all_proxy"]) {
        let (proxy, mut world) = (Proxy::start(protocol).await, World::new().await);
        let (telegram, model) = (world.telegram.url().to_owned(), world.model.base_url());
        world
            .connect_model()
            .set(setting, format!("{scheme}://{USER}:{PASSWORD}@{}", proxy.address))
            .set("TELEGRAM_API_URL", behind(&telegram))
            .set("OPENAI_BASE_URL", behind(&model));
        world.start().await;
        world.ann().ask("how are you?").await.has("OK");
        world.model.script(Kind::Transcription, Reply::text("good morning"));
        world.ann().voice(b"OggS");
        world.ann().hears().await.has("🎤 good morning");
        assert!(proxy.has_reached(&telegram) && proxy.has_reached(&model), "{scheme}");
    }
}

/// The stand-ins, and the lines of `.env` that lead to them at the addresses that `reach` makes.
async fn services(reach: fn(&str) -> String) -> ((Telegram, OpenAi, Notion), String) {
    let (telegram, model) = (Telegram::start(system_time()).await, OpenAi::start().await);
    let notion = Notion::start(system_time()).await;
    let env = format!(
        "TELEGRAM_BOT_TOKEN={}\nTELEGRAM_API_URL={}\nOPENAI_API_KEY={}\nOPENAI_BASE_URL={}\n\
         TG_EMBEDDING_MODEL=text-embedding-3-small\nTG_STT_MODEL=gpt-transcribe\n\
         NOTION_TOKEN={}\nNOTION_BASE_URL={}\nNOTION_REQUESTS_PER_MINUTE=100000\n",
        telegram.token(),
        reach(telegram.url()),
        model.key(),
        reach(&model.base_url()),
        notion.token(),
        reach(notion.url()),
    );
    ((telegram, model, notion), env)
}

#[tokio::test]
async fn doctor_names_the_way_to_each_service_and_why_it_fails() {
    let (home, ((_telegram, model, notion), env)) = (Home::new(), services(behind).await);
    let doctor = async |env: &str, proxy: String| {
        home.write_env(&format!("{env}TG_PROXY={proxy}\n"));
        home.run(&["doctor"], "").await.1.lacks(PASSWORD).lacks("wr0ng-pass").lacks("REDACTED")
    };
    let each_says = |report: String, cause: &str| {
        for service in ["Telegram", "Notion", "Embeddings", "Voice notes"] {
            let says = |line: &str| {
                line.starts_with("PROBLEM") && line.contains(service) && line.contains(cause)
            };
            assert!(report.lines().any(says), "no {cause:?} for {service} in:\n{report}");
        }
    };

    for (protocol, scheme) in PROTOCOLS {
        let proxy = Proxy::start(protocol).await;
        let address = |password| format!("{scheme}://{USER}:{password}@{}", proxy.address);
        home.write_env(&format!("{env}TG_PROXY={}\n", address(PASSWORD)));
        if matches!(protocol, Protocol::Http) {
            home.succeed(&["notion", "setup", &notion.link(&notion.add_page("Home"))], "").await;
        }
        model.script(Kind::Planner, Reply::call("add", json!({"kind": "task", "title": "a"})));
        model.script(Kind::Planner, Reply::text("Added."));
        model.script(Kind::Structured, Reply::json(json!({"facts": []})));
        doctor(&env, address(PASSWORD))
            .await
            .has("(TG_PROXY): Telegram, Notion, the model, voice notes, embeddings")
            .lacks("PROBLEM");
        assert!(proxy.has_reached(notion.url()), "{scheme}");
        each_says(doctor(&env, address("wr0ng-pass")).await, "the login");
        if matches!(protocol, Protocol::Socks5) {
            // The stand-ins speak no TLS.
            let env = env.replace("http://", "https://");
            each_says(doctor(&env, address(PASSWORD)).await, "TLS failed");
        }
    }

    // Bound, so that the port stays ours, but not listening.
    let silent = TcpSocket::new_v4().unwrap();
    silent.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let down = format!("http://{}", silent.local_addr().unwrap());
    each_says(doctor(&env, down.clone()).await, "can't connect to the proxy");
    let (_services, on_loopback) = services(str::to_owned).await;
    doctor(&on_loopback, down).await.has("With no proxy").has("Telegram: @");
}
