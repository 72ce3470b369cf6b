//! Whom an import is for, and what an export or an import must not drop.

use std::{fs, sync::Arc};

use archive::{OldMessages, Survey};
use chrono::TimeDelta;
use serde_json::json;
use tempfile::NamedTempFile;
use testkit::{
    openai::{Kind, Reply},
    released,
};

use crate::{
    backup::{Machine, url_of},
    memory::{GATHERED, extractor_finds, fact, with},
    own_data::{export, import, import_file},
    world::{Text, World},
};

#[tokio::test]
async fn an_export_goes_to_the_person_that_it_names() {
    let (world, machine) = (World::new().await, Machine::new());
    let url = url_of(&world).await;
    let settings =
        [("DATABASE_URL", url.as_str()), ("TG_ADMIN_CHAT_IDS", "7"), ("TG_ALLOWED_USER_IDS", "8")];
    let run = async |file: String, options: &str| {
        fs::write(machine.0.path().join("file.json"), file).unwrap();
        machine.run(&format!("import file.json{options}"), &settings).await
    };
    let sarahs = fs::read_to_string(released::path("export.json")).unwrap();
    let chat = |sender: &str| {
        json!({"id": 55, "type": "personal_chat", "messages": [
            {"id": 1, "date": "2026-05-01T12:00:00", "from_id": sender, "text": "hello"},
            {"id": 2, "date": "soon", "text": "my secret"},
        ]})
    };
    let account =
        json!({"personal_information": {"user_id": 1000}, "chats": {"list": [chat("user55")]}});

    for strangers in [sarahs.clone(), account.to_string()] {
        run(strangers, "").await.unwrap_err().has("user 1000, who is not known").has("--user");
    }
    assert_eq!((world.count("persons").await, world.count("chat_messages").await), (2, 0));
    let partners = sarahs.replace("\"user_id\":1000", "\"user_id\":8");
    run(partners, "").await.unwrap().has("Imported for user 8").lacks("Created");
    let said = run(chat("user8").to_string(), "").await.unwrap();
    said.has("user 8: messages 1").has("message 2 of chat 55: it has no date").lacks("secret");
    assert_eq!(
        world.count("chat_messages JOIN chats USING (space_id) WHERE chat_id <> 8").await,
        0
    );

    run(chat("user55").to_string(), "").await.unwrap().has("Imported for user 7");
    run(sarahs.clone(), " --user 7").await.unwrap().has("is user 1000's").has("for user 7");
    run(sarahs, " --user 1000").await.unwrap().has("Created user 1000");
}

#[tokio::test]
async fn every_export_keeps_tabs_and_snoozed_reminders() {
    let old = World::plain().await;
    let ann = old.ann();
    ann.ask("remind me in 1 minute to take a dose").await;
    old.advance(TimeDelta::minutes(1)).await;
    ann.tap(&ann.hears().await, "Snooze 1 h").await;
    ann.ask("/remember the dose is 1\t5 mg").await;
    old.execute(r"UPDATE reminders SET subject = E'take 1\t5 mg, 2\x0B5 ml'").await;
    let [json, markdown, calendar] = export(&old, &ann).await;
    markdown.has("- take 1\t5 mg, 2 5 ml *(").has("snoozed until 2027-01-13 11:01").lacks("15 mg");
    calendar.has("SUMMARY:take 1\t5 mg\\, 2 5 ml\r\nDTSTART:20270113T110100Z").has("BEGIN:VALARM");

    let new = World::plain().await;
    import(&new, json).await.unwrap();
    new.ann().ask("/reminders").await.has("11:01");
    new.advance_to("01-13 11:01").await;
    new.ann().hears().await.has("5 mg").lacks("15 mg");
}

#[tokio::test]
async fn expired_messages_come_back_but_for_those_that_were_forgotten() {
    let (world, file) = (World::with_model().await, NamedTempFile::new().unwrap());
    let ann = world.ann();
    let found = json!({"words": "Zora keeps quokkas", "entity": "Zora"});
    extractor_finds(&world, vec![with(fact("she keeps quokkas", "keeps", "quokkas"), found)]);
    world.model.script(Kind::Planner, Reply::text("Marsupials, how nice."));
    for text in
        ["I know she keeps quokkas", "вчера видел Максима", "Will came by", "the kettle is new"]
    {
        ann.ask(text).await;
    }
    world.advance(GATHERED).await;
    ann.hears_all().await;
    assert_eq!(world.count("facts").await, 1);
    fs::write(&file, &export(&world, &ann).await[0]).unwrap();

    // Two are forgotten while their messages are here, and one after they have expired.
    for words in ["Максим", "Will"] {
        ann.tap(&ann.ask(&format!("/forget {words}")).await, "Forget").await;
    }
    world.advance(TimeDelta::days(31)).await;
    ann.tap(&ann.ask("/forget Zora").await, "Forget").await;
    let imported = import_file(&world, file.path(), OldMessages::Keep).await.unwrap();
    assert!(imported.forgotten >= 6, "{imported:?}");
    ann.ask("/search kettle").await.has("the kettle is new");
    for words in ["Zora", "quokka", "Marsupials", "Максим", "Will came"] {
        assert_eq!(world.tables_holding(words).await, [""; 0], "{words}");
    }

    // The first release kept no hashes, so one of its forgettings may have been of anything.
    world
        .execute("DELETE FROM chat_messages; UPDATE forgettings SET words = NULL, erased = '{}'")
        .await;
    assert_eq!(import(&world, fs::read(&file).unwrap()).await.unwrap(), 0);
}

#[tokio::test]
async fn an_odd_message_costs_a_telegram_history_that_message_at_most() {
    let date = r#""date": "2020-05-01T12:00:00""#;
    let emoji = |id: &str| {
        format!(r#"{date}, "text": [{{"type": "custom_emoji", "text": "x",{id}}}, " emoji"]"#)
    };
    let readable = [
        emoji("\n \"document_id\": stickers/sticker (1).webp\n"),
        emoji(
            "\n \"document_id\": (File not included. Change settings, to download.),\r\n\"a\": 1",
        ),
        emoji(r#""document_id":video_files/a.webm"#),
        emoji(r#""document_id": "#),
        r#""date": "2020-05-01T12:00:00.248Z", "text": "fraction""#.to_owned(),
        r#""date": "2020-05-01 15:00:00+03:00", "text": "offset""#.to_owned(),
        format!(r#"{date}, "date_unixtime": "-999999999999", "from": 5, "text": "second date""#),
        format!("{date}, \"type\": null, \"text\": \"1\t5 C:\\docs\""),
        format!(r#"{date}, "file": "§", "text": [42, {{"type": "odd"}}]"#),
    ];
    let unreadable = [
        r#""text": "no date""#.to_owned(),
        format!(r#"{date}, "text": true"#),
        format!(r#"{date}, "text": "not UTF-8 §""#),
    ];
    let numbered = (1..).zip(readable.iter().chain(&unreadable));
    let mut messages: Vec<_> =
        numbered.map(|(id, rest)| format!(r#"{{"id": {id}, {rest}}}"#)).collect();
    messages
        .extend(["no id", "no id either"].map(|text| format!(r#"{{{date}, "text": "{text}"}}"#)));
    messages.push("null".to_owned());
    let text = format!(r#"{{"messages": [{}], "id": 55}}"#, messages.join(",\n"));
    let bytes = text.split('§').map(str::as_bytes).collect::<Vec<_>>().join(&0xff);

    let file = NamedTempFile::new().unwrap();
    let survey = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        Survey::of(file.path(), None, Arc::new(|_| ()))
    };
    for end in 0..bytes.len() {
        assert!(survey(&bytes[..end]).is_err(), "cut at {end}");
    }
    let unreadable = survey(&bytes).unwrap().unreadable;
    assert_eq!(unreadable.count, 4);
    assert_eq!(
        unreadable.named,
        [
            "message 10 of chat 55: it has no date, or an impossible one",
            "message 11 of chat 55: its text is not text",
            "message 12 of chat 55: it is not UTF-8, or has a field twice",
            "entry 15 of chat 55: it is not a message",
        ]
    );

    let world = World::plain().await;
    assert_eq!(import(&world, &bytes).await.unwrap(), 11);
    assert_eq!(import(&world, &bytes).await.unwrap(), 0);
    let noon = "chat_messages WHERE date_trunc('second', created_at) = '2020-05-01T12:00:00Z'";
    assert_eq!(world.count(noon).await, 11);
    assert_eq!(
        world.count("chat_messages WHERE text IN ('x emoji', '42', E'1\\t5 C:\\\\docs')").await,
        6
    );
}
