//! Running an installation: the webhook, health, metrics, costs and alerts.

use assistant::Assistant;
use chrono::TimeDelta;
use serde_json::{Value, json};
use testkit::{
    eventually,
    openai::{Gate, Kind, Reply},
};

use crate::world::{OWNER, Text, World};

async fn listen(world: &World) -> api::Server {
    let assistant = Assistant::new(world.db.clone(), world.settings()).unwrap();
    todo_bot::listen(&assistant, ([127, 0, 0, 1], 0).into()).await.unwrap()
}

async fn get(server: &api::Server, path: &str) -> (u16, String) {
    let url = format!("http://{}{path}", server.address());
    let response = testkit::http_client().get(url).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

async fn post(server: &api::Server, secret: &str, update: &Value) -> u16 {
    let request = testkit::http_client().post(format!("http://{}/telegram", server.address()));
    let request = request.header("X-Telegram-Bot-Api-Secret-Token", secret).json(update);
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn servers_behind_a_webhook_take_each_update_once_and_only_from_telegram() {
    let mut world = World::plain().await;
    world.ann().ask("/list").await;
    world.set("TG_WEBHOOK_URL", "https://bot.example/telegram").set("TG_HTTP_ADDR", "127.0.0.1:0");
    world.start().await;
    let asked = async || world.telegram.requests("setWebhook").pop();
    let hook = eventually("the webhook to be set", asked).await;
    assert_eq!(hook["url"], "https://bot.example/telegram");
    let secret = hook["secret_token"].as_str().unwrap();
    let (servers, ann) = ([listen(&world).await, listen(&world).await], world.ann());
    let update = |id: i64, text: &str| {
        json!({"update_id": id, "message": {
            "message_id": id, "date": world.clock.now().timestamp(), "text": text,
            "chat": {"id": OWNER, "type": "private"}, "from": {"id": OWNER, "first_name": "Ann"},
        }})
    };

    for wrong in ["", "guess"] {
        assert_eq!(post(&servers[0], wrong, &update(11, "/addtask forged")).await, 401);
    }
    assert_eq!(post(&servers[0], secret, &json!({"message": 1})).await, 200);
    for (server, id, title) in [(0, 12, "milk"), (1, 12, "milk"), (1, 13, "bread")] {
        let update = update(id, &format!("/addtask {title}"));
        assert_eq!(post(&servers[server], secret, &update).await, 200);
    }
    assert_eq!(ann.hears_all().await.len(), 2);
    assert_eq!(world.column("SELECT title FROM items ORDER BY id").await, ["milk", "bread"]);

    world.execute("ALTER TABLE inbox ADD CONSTRAINT full_disk CHECK (false) NOT VALID").await;
    assert_eq!(post(&servers[0], secret, &update(14, "/addtask tea")).await, 503);
    world.execute("ALTER TABLE inbox DROP CONSTRAINT full_disk").await;
    // A quiet week is no outage, as it would be between two polls.
    world.advance(TimeDelta::days(7)).await;
    ann.hears().await.has("bread");
    assert_eq!(post(&servers[0], secret, &update(14, "/addtask tea")).await, 200);
    ann.hears().await.has("Task 3 added");
}

#[tokio::test]
async fn health_and_metrics_follow_the_database_and_hold_no_ones_words() {
    let mut world = World::with_model().await;
    let server = listen(&world).await;
    world.ann().ask("tell me of quokkas").await;
    world.ann().ask("remind me in 5 minutes to feed the quokka").await;
    world.advance(TimeDelta::minutes(5)).await;
    world.ann().hears().await;
    world.stop().await;
    world.execute("INSERT INTO jobs (kind, key, payload, next_run_at, dead) VALUES ('stuck', 'a', '0', '2027-01-13 10:04Z', false), ('stuck', 'b', '0', '2027-01-01', true)").await;
    assert_eq!(get(&server, "/api/memory/stats?user_id=quokka").await.0, 401);
    assert_eq!(get(&server, "/readyz").await.0, 200);
    (get(&server, "/metrics").await.1)
        .has("todo_bot_jobs_waiting{kind=\"stuck\"} 1\n")
        .has("todo_bot_jobs_overdue_seconds{kind=\"stuck\"} 60\n")
        .has("todo_bot_jobs_dead{kind=\"stuck\"} 1\n")
        .has("todo_bot_turn_seconds_count{outcome=\"done\"}")
        .has("todo_bot_reminder_lateness_seconds_count")
        .has("todo_bot_recall_seconds_count")
        .has("todo_bot_job_seconds_count{kind=\"cleanup\"}")
        .has("todo_bot_model_tokens_total{direction=\"in\",purpose=\"planner\"}")
        .has("todo_bot_http_seconds_count{route=\"/api/memory/stats\",status=\"401\"}")
        .lacks("quokka");

    world.lose_database().await;
    assert_eq!((get(&server, "/healthz").await.0, get(&server, "/readyz").await.0), (200, 503));
    get(&server, "/metrics").await.1.has("turn_seconds").lacks("stuck");
}

#[tokio::test]
async fn past_the_daily_cap_one_person_has_the_rules_alone_until_tomorrow() {
    let mut world = World::new().await;
    world
        .connect_model()
        .set("TG_AI_DAILY_TOKENS", 10)
        .set("TG_CHAT_MEMORY_ENABLED", "off")
        .start()
        .await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/usage").await.has("no tokens");
    ann.ask("tell me a joke").await.has("OK");
    ann.ask("one more").await.has("daily limit");
    ann.ask("add task laugh").await.has("Task 1 added");
    assert_eq!(world.model.requests(Kind::Planner).len(), 1);
    boris.ask("/usage").await.has("ни одного");
    boris.ask("расскажи анекдот").await.has("OK");

    let sum =
        world.column("SELECT sum(prompt_tokens) FROM model_usage WHERE purpose = 'planner'").await;
    ann.ask("/usage").await.has("13 January").has(&format!("Replies: {} in", sum[0]));
    boris.ask("/usage").await.has("Ответы: ").lacks(&sum[0]);
    world.advance_to("01-14 00:00").await;
    ann.ask("one more").await.has("OK");
}

#[tokio::test]
async fn the_owner_hears_once_of_a_spent_quota_and_once_of_its_end() {
    let mut world = World::with_model().await;
    world.ann().ask("/list").await;
    world.model.respond(Kind::Planner, |_| Reply::Quota);
    world.boris().ask("расскажи анекдот").await;
    world.ann().hears().await.has("out of credit");
    world.start().await;
    world.boris().ask("ну расскажи").await;
    world.ann().hears_nothing().await;

    world.connect_model();
    world.boris().ask("а теперь").await.has("OK");
    world.ann().hears_nothing().await;
    world.advance(TimeDelta::minutes(20)).await;
    world.boris().ask("ещё один").await.has("OK");
    world.ann().hears().await.has("answers again");
}

#[tokio::test]
async fn dead_jobs_are_told_once_and_only_an_owner_retries_them() {
    let world = World::plain().await;
    let (ann, hour) = (world.ann(), TimeDelta::hours(1));
    ann.ask("/list").await;
    let bury = "INSERT INTO jobs (kind, key, payload, next_run_at, attempt, dead)
                SELECT 'joined', space_id, jsonb_build_object('person', space_id), '2027-01-13', 10, true FROM chats LIMIT 1";
    world.execute(bury).await;
    world.advance(hour).await;
    let alert = ann.hears().await.has("gave up on: 1");
    world.advance(hour).await;
    ann.hears_nothing().await;
    assert!(world.boris().ask("/status").await.buttons.is_empty());
    ann.tap(&alert, "Retry them").await.has("tried again: 1");
    assert_eq!(world.column("SELECT jobs FROM jobs WHERE kind = 'joined'").await, [""; 0]);

    world.execute(bury).await;
    world.advance(hour).await;
    ann.hears().await.has("gave up");
    assert_eq!(ann.ask("/status").await.buttons.len(), 1);
    world.execute("DELETE FROM jobs WHERE dead").await;
    world.advance(hour).await;
    ann.hears().await.has("No failed");
}

#[tokio::test]
async fn each_turn_leaves_a_trace_without_words_until_the_ttl() {
    let mut world = World::with_model().await;
    let calls = [
        ("add", json!({"kind": "task", "title": "feed the quokka"})),
        ("change", json!({"id": 99, "action": "delete"})),
        ("quokka", json!({})),
    ];
    let gate = Gate::new();
    world.model.script(Kind::Planner, Reply::calls(calls));
    world.model.script(Kind::Planner, Reply::text("never").held(&gate));
    world.ann().say("the quokka is hungry");
    gate.reached().await;
    world.crash().await;
    world.start().await;
    world.ann().hears().await;

    let steps = "SELECT (step->>'step') || ': ' || (step->>'outcome') FROM turn_traces, jsonb_array_elements(steps) step
                 WHERE outcome = 'done' AND ms > 0 AND step ? 'ms'";
    let expected = "rules: not_understood, context: done, model: tool_calls, tool add: shown_to_person, \
                    tool change: refused, tool unknown: refused, context: done, model: text";
    assert_eq!(world.column(steps).await.join(", "), expected);
    assert!(!world.tables_holding("quokka").await.contains(&"turn_traces".to_owned()));
    world.advance(TimeDelta::days(31)).await;
    world.ann().hears_all().await;
    assert_eq!(world.count("turn_traces").await, 0);
}

#[tokio::test]
async fn the_owner_hears_once_of_a_failing_backup_and_once_of_its_end() {
    let (world, hour) = (World::plain().await, TimeDelta::hours(1));
    world.ann().ask("/list").await;
    world.execute("INSERT INTO jobs (kind, key, payload, next_run_at, attempt, last_error) VALUES ('daily_backup', '', 'null', '2030-01-01', 3, 'no room')").await;
    world.advance(hour).await;
    world.ann().hears().await.has("backup fails: no room");
    world.advance(hour).await;
    world.execute("DELETE FROM jobs WHERE kind = 'daily_backup'").await;
    world.advance(hour).await;
    world.ann().hears().await.has("backup works again");
}
