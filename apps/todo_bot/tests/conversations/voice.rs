use chrono::TimeDelta;
use serde_json::json;
use testkit::{
    openai::{Kind, Reply},
    telegram::Fault,
};

use crate::world::{Text, World, fake_key};

#[tokio::test]
async fn speech_is_shown_logged_and_treated_like_text() {
    let world = World::with_model().await;
    let boris = world.boris();
    world
        .model
        .script(Kind::Transcription, Reply::text("Напомни завтра в девять утра позвонить врачу."));
    boris.voice(b"OggS");
    boris.hears().await.has("🎤 Напомни завтра в девять утра").has("четверг, 14 января, 09:00");

    world.model.script(Kind::Transcription, Reply::text("Нет, в десять."));
    world.telegram.add_file("round", b"mp4", 3);
    boris.send(json!({"video_note": {"file_id": "round", "file_unique_id": "r", "length": 1, "duration": 1}}));
    boris.hears().await.has("14 января, 10:00");
    assert_eq!(
        world.column("SELECT text FROM chat_messages WHERE role = 'user' ORDER BY id").await[1],
        "Нет, в десять."
    );
    assert_eq!(world.count("reminders").await, 1);

    let key = fake_key();
    world.model.script(Kind::Transcription, Reply::text(format!("вот ключ {key}")));
    boris.voice(b"OggS");
    boris.hears().await.has("🎤 вот ключ [REDACTED]").has("Я скрыл").has("OK");
    assert_eq!(world.tables_holding(&key).await, [""; 0]);
}

#[tokio::test]
async fn a_failed_transcription_is_retried_and_then_given_up() {
    let world = World::with_model().await;
    let ann = world.ann();
    world.telegram.fail("file", Fault::Drop);
    world.model.script(Kind::Transcription, Reply::text("add task milk"));
    ann.voice(b"OggS");
    world.advance(TimeDelta::seconds(2)).await;
    ann.hears().await.has("Task 1 added");

    world.model.respond(Kind::Transcription, |_| Reply::RateLimited { retry_after: Some(600) });
    ann.voice(b"OggS");
    for _ in 0..2 {
        world.advance(TimeDelta::seconds(5)).await;
    }
    ann.hears().await.has("couldn't transcribe");
}

#[tokio::test]
async fn silence_size_and_a_missing_model_each_get_a_plain_answer() {
    let mut world = World::plain().await;
    world.ann().voice(b"OggS");
    world.ann().hears().await.has("until a speech model is connected");

    world.connect_model().start().await;
    let ann = world.ann();
    world.model.script(Kind::Transcription, Reply::silence());
    ann.voice(b"OggS");
    ann.hears().await.has("no words");
    world.telegram.add_file("long", b"mp3", 21 << 20);
    ann.send(json!({"audio": {"file_id": "long", "file_unique_id": "l", "duration": 9000}}));
    ann.hears().await.has("over 20 MB");
    assert!(world.model.requests(Kind::Planner).is_empty());
}

#[tokio::test]
async fn a_lasting_fault_is_named_and_asks_for_no_new_recording() {
    let world = World::with_model().await;
    let ann = world.ann();
    let refusal = |status, body: &str| Reply::Raw { status, body: body.into() };
    for (fault, cause) in [
        (Reply::Quota, "out of credit"),
        (refusal(401, "{}"), "refuses its key"),
        (refusal(404, r#"{"error": {"code": "model_not_found"}}"#), "TG_STT_MODEL"),
    ] {
        world.model.script(Kind::Transcription, fault);
        ann.voice(b"OggS");
        ann.hears().await.has(cause).lacks("again");
    }
}

#[tokio::test]
async fn a_self_hosted_server_s_recordings_are_read_from_the_bot_s_folder_alone() {
    let (mut world, server) = (World::with_model().await, tempfile::tempdir().unwrap());
    world.model.respond(Kind::Transcription, |_| Reply::text("thank you, Max"));
    let own = server.path().join(world.telegram.token());
    std::fs::create_dir_all(own.join("voice")).unwrap();
    std::fs::write(own.join("voice/note"), b"OggS").unwrap();
    std::fs::write(server.path().join("note"), b"OggS").unwrap();
    std::os::unix::fs::symlink(server.path(), own.join("link")).unwrap();
    let (root, own) = (server.path().display(), own.display());
    let is_heard = async |world: &World, folder: &str| {
        world.telegram.keep_files_in(folder);
        world
            .ann()
            .send(json!({"voice": {"file_id": "note", "file_unique_id": "n", "duration": 1}}));
        let reply = world.ann().hears().await;
        assert!(reply.text.contains("🎤") != reply.text.contains("TELEGRAM_API_DIR"), "{reply:?}");
        reply.text.contains("🎤")
    };
    assert!(is_heard(&world, &format!("{own}/voice/")).await);
    for folder in
        [format!("{root}/"), format!("{own}/../"), format!("{own}/link/"), "voice/".into()]
    {
        assert!(!is_heard(&world, &folder).await, "{folder}");
    }

    world.set("TELEGRAM_API_DIR", &root).start().await;
    assert!(is_heard(&world, "voice/").await);
    assert!(
        is_heard(&world, &format!("{root}/mounted/elsewhere/{}/voice/", world.telegram.token()))
            .await
    );
    assert!(!is_heard(&world, "../").await);
    let sent = format!("{:?}", world.model.requests(Kind::Transcription));
    assert!(!sent.contains(&world.telegram.token()));
}
