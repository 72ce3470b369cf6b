//! Export, import and erasure.

mod imports;

use std::{path::Path, sync::Arc};

use archive::{Error, Imported, OldMessages, Survey};
use chrono::TimeDelta;
use memory::preferences::ChatSettings;
use people::{Audience, ChatId};
use serde_json::{Value, json};
use testkit::openai::{Kind, Reply};

use crate::{
    family::marry,
    memory::{GATHERED, extractor_finds, fact, with},
    world::{Person, Text, World, fake_key},
};

/// JSON, Markdown and iCalendar.
pub(crate) async fn export(world: &World, person: &Person<'_>) -> [String; 3] {
    person.say("/export");
    let files = person
        .hears_all()
        .await
        .into_iter()
        .map(|sent| world.telegram.file(&sent.file_id.unwrap()).unwrap());
    files.map(|bytes| String::from_utf8(bytes).unwrap()).collect::<Vec<_>>().try_into().unwrap()
}

pub(crate) async fn import_file(
    world: &World,
    path: &Path,
    old: OldMessages,
) -> Result<Imported, Error> {
    let ann = Audience::find(&mut world.db.begin().await?, ChatId(7)).await?.unwrap();
    let survey = Survey::of(path, None, Arc::new(|_| ()))?;
    survey.import(&world.db, &world.settings(), &ann, old, Arc::new(|_| ())).await
}

pub(crate) async fn import(world: &World, content: impl AsRef<[u8]>) -> Result<u64, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    Ok(import_file(world, file.path(), OldMessages::Expire).await?.new.values().sum())
}

/// Ann, married to Борис, with something in every section.
async fn lived_in(world: &mut World) {
    world.connect_model().start().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    extractor_finds(
        world,
        vec![with(
            fact("My aunt Zora keeps quokkas", "keeps", "quokkas"),
            json!({"entity": "Zora", "aliases": ["aunt"]}),
        )],
    );
    let note = json!({"kind": "learning", "text": "Likes quokka jokes"});
    world.model.script(Kind::Planner, Reply::call("note_add", note));
    boris.ask("запомни, у нас домофон 41").await;
    for text in [
        "My aunt Zora keeps quokkas",
        "/tz Berlin",
        "/set pet quokka",
        "/remember I live in Rome",
        "/remember I live in Oslo",
        "/remember our cat is Quokka",
        "I work from 9 to 6",
        "/addtask feed the <b>quokka</b> [now](x) !high #zoo",
        "remind me in 1 minute to stroke a quokka",
        "remind me every weekday at 8:30am to count quokkas;all,really",
        "remind Boris tomorrow at 11pm to lock up",
        "schedule family quokka show on Saturday at 3pm for 2 hours",
        "remind me 3 hours before",
        "add quokka food to the shopping list",
        "add quokka book to my reading list",
        "add quokka film to our film list",
        "add task brush the quokka every 5 days",
        "/done 2",
    ] {
        ann.ask(text).await;
    }
    world.advance(GATHERED).await;
    world.advance_to("01-14 03:00").await;
    ann.hears_all().await;
    boris.hears_all().await;
}

/// The rows with no ids, which differ between installations.
fn content(export: &str) -> Value {
    let mut whole: Value = serde_json::from_str(export).unwrap();
    for (name, section) in
        whole.as_object_mut().unwrap().iter_mut().filter(|(_, section)| section.is_array())
    {
        assert!(!section.as_array().unwrap().is_empty(), "nothing in {name}");
        for (column, value) in
            section.as_array_mut().unwrap().iter_mut().flat_map(|row| row.as_object_mut().unwrap())
        {
            let is_id = column == "id"
                || column.ends_with("_id")
                || column.ends_with("_message")
                || column == "replaced_by";
            match value {
                Value::Number(_) if is_id => *value = 0.into(),
                Value::Array(all) if column == "sources" => *value = all.len().into(),
                Value::Object(origin) if column == "origin" => origin
                    .retain(|name, _| !["errand", "message", "thread"].contains(&name.as_str())),
                _ => {}
            }
        }
    }
    whole["person"]["known_since"].take();
    whole
}

#[tokio::test]
async fn every_table_and_column_is_known_to_export_and_erasure() {
    let world = World::new().await;
    let faults =
        async || archive::schema_faults(&mut world.db.begin().await.unwrap()).await.unwrap();
    assert_eq!(faults().await, [""; 0]);
    world.execute("CREATE TABLE diary (text text); ALTER TABLE facts ADD mood text; ALTER TABLE inbox DROP space_id, DROP speaker_id").await;
    assert_eq!(faults().await.len(), 3);
}

#[tokio::test]
async fn an_export_is_imported_whole_into_another_installation() {
    let mut old = World::new().await;
    lived_in(&mut old).await;
    let [json, markdown, calendar] = export(&old, &old.ann()).await;
    json.clone().lacks("домофон");
    markdown
        .has("## Facts")
        .has("- our cat is Quokka *(shared with the family")
        .has(r"feed the \<b\>quokka\</b\> \[now\](x)");
    calendar
        .has("SUMMARY:count quokkas\\;all\\,really\r\nDTSTART;TZID=Europe/Berlin:20270114T083000\r\n")
        .has("RRULE:FREQ=WEEKLY;INTERVAL=1;WKST=MO;BYDAY=MO,TU,WE,TH,FR")
        .has("DTSTART:20270116T140000Z\r\nDURATION:PT120M")
        .has("TZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nRRULE:FREQ=YEARLY;BYMONTH=3");
    assert_eq!(old.count("outbox WHERE part IS NOT NULL").await, 0);

    // The command's export lets the chat go on, and sees none of it.
    let mut tx = archive::snapshot(&old.db).await.unwrap();
    let person = Audience::find(&mut tx, ChatId(7)).await.unwrap().unwrap();
    let prefs = ChatSettings::of(&mut tx, &person, &old.settings()).await.unwrap();
    old.ann().ask("remind me tomorrow at 9am to dawdle").await;
    for format in archive::Format::ALL {
        let mut bytes = Vec::new();
        archive::export(&mut tx, &person, &prefs, format, &mut bytes).await.unwrap();
        String::from_utf8(bytes).unwrap().has("count quokkas").lacks("dawdle");
    }
    drop(tx);

    let mut new = World::new().await;
    new.clock.advance(old.clock.now() - new.clock.now());
    new.start().await;
    new.boris().ask("запомни, чтобы номера строк разошлись").await;
    let as_saved = format!(
        "\u{feff}{}",
        serde_json::to_string_pretty(&serde_json::from_str::<Value>(&json).unwrap())
            .unwrap()
            .replace('\n', "\r\n")
    );
    assert!(import(&new, &as_saved).await.unwrap() > 50);
    assert_eq!(import(&new, &json).await.unwrap(), 0);
    let ann = new.ann();
    let mut again = content(&export(&new, &ann).await[0]);
    again["history"].as_array_mut().unwrap().pop();
    assert_eq!(again, content(&json));

    ann.ask("/search aunt").await.has("keeps quokkas");
    ann.ask("/search where did I live before").await.has("Rome");
    ann.ask("schedule dentist tomorrow at 10am").await.has("You work 9:00–18:00");
    new.advance_to("01-14 07:30").await;
    ann.hears().await.has("count quokkas");

    ann.tap(&ann.ask("/forget Zora").await, "Forget").await;
    assert_eq!(import(&new, &json).await.unwrap(), 0);
    assert_eq!(new.tables_holding("Zora").await, [""; 0]);
}

#[tokio::test]
async fn a_damaged_export_is_refused_by_its_place_and_leaves_nothing() {
    let world = World::plain().await;
    world.boris().ask("/addtask один").await;
    world.boris().ask("запомни два").await;
    world.boris().ask("/tz Berlin").await;
    world.boris().ask("/set router [1]").await;
    let [json, ..] = export(&world, &world.boris()).await;
    let cases = [
        (json[..json.len() - 30].to_owned(), "damaged at line "),
        (
            json.replace("\"secret\" : false", "\"secret\" : \"no\""),
            "damaged at items[0].secret: invalid type",
        ),
        (json.replace("\"stage\" : \"open\"", "\"stage\" : \"ajar\""), "damaged at items[0].stage"),
        (json.replace("\"version\": 1", "\"version\": 2"), "upgrade it first"),
        (json.replace("\"due_at\" : null, ", ""), "items[0].due_at: it is missing"),
        (json.replace("Europe/Berlin", "Mars/Olympus"), "preferences[0].value_human: timezone"),
        ("{}".to_owned(), "neither"),
    ];
    let before = world.count("chat_messages").await;
    for (content, cause) in cases {
        import(&world, content).await.unwrap_err().to_string().has(cause);
    }
    assert_eq!(
        (world.count("chat_messages").await, world.count("imported_rows").await),
        (before, 0)
    );

    let key = fake_key();
    let mut whole: Value = serde_json::from_str(&json).unwrap();
    whole["preferences"][1]["value_json"] =
        json!({"password": "hunter2", "file_id": key, key.clone(): "lan"});
    world.ann().ask("/set chat_memory_enabled off").await;
    let logged = world.count("chat_messages").await;
    import(&world, whole.to_string()).await.unwrap();
    assert_eq!((world.count("chat_messages").await, world.count("items").await), (logged, 2));
    assert_eq!(world.count("preferences WHERE value_json ->> 'password' = '[REDACTED]'").await, 1);
    assert_eq!(world.tables_holding(&key).await, [""; 0]);
}

fn telegram_history() -> Value {
    let message = |id: i64, from: i64, text: Value| {
        json!({"id": id, "type": "message", "date": "2020-05-01T12:00:00", "date_unixtime": (1_588_330_000 + id).to_string(),
               "from": if from == 7 { "Ann" } else { "Olga" }, "from_id": format!("user{from}"), "text": text})
    };
    let talk = [
        message(1, 7, json!(["the ", {"type": "bold", "text": "samovar"}, " is in the attic"])),
        message(2, 55, json!(format!("my key is {}", fake_key()))),
        message(3, 55, json!("")),
        json!({"id": 5, "type": "unsupported"}),
        json!({"id": 4, "type": "service", "date": "2020-05-01T12:00:00", "action": "pin_message", "text": ""}),
    ];
    let chat = |id, kind, messages: &[Value]| json!({"name": "x", "type": kind, "id": id, "messages": messages});
    let chats = [
        chat(55, "personal_chat", &talk),
        chat(56, "personal_chat", &[message(1, 56, json!("I own a yacht"))]),
        chat(57, "public_channel", &[message(1, 57, json!("breaking news"))]),
        chat(777_000, "personal_chat", &[message(1, 777_000, json!("Login code: 12345"))]),
    ];
    json!({"about": "", "contacts": {"list": [{"first_name": "Olga"}]}, "chats": {"about": "", "list": chats}})
}

#[tokio::test]
async fn telegram_history_is_sanitized_searchable_and_safe_to_repeat() {
    let world = World::with_model().await;
    let (ann, history) = (world.ann(), telegram_history().to_string());
    import(&world, history.replace("yacht\"", "yacht"))
        .await
        .unwrap_err()
        .to_string()
        .has("damaged at line 1 column");
    assert_eq!(world.count("chat_messages").await, 0);

    let file = tempfile::NamedTempFile::new().unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{:#}", telegram_history())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    std::fs::write(&file, utf16).unwrap();
    let survey =
        Survey::of(file.path(), Some(world.clock.now() - TimeDelta::days(30)), Arc::new(|_| ()))
            .unwrap();
    assert_eq!((survey.messages, survey.expired), (3, 3));
    ann.ask("the kettle is new").await;
    assert_eq!(import(&world, history.replace("I own a", r"I own\x20a")).await.unwrap(), 3);
    assert_eq!(
        import_file(&world, file.path(), OldMessages::Keep).await.unwrap().new["messages"],
        0
    );

    world.advance(TimeDelta::days(2)).await;
    world.model.all_text().lacks("samovar").lacks("yacht");
    // What was said before the import is still read.
    assert_eq!(world.tables_holding("They talked.").await[..2], ["chat_summaries", "day_notes"]);
    ann.ask("/search samovar").await.has("the samovar is in the attic");
    let stored = world.column("SELECT concat_ws(' ', speaker, forwarded, text) FROM chat_messages WHERE batched ORDER BY id").await;
    assert_eq!(
        stored,
        ["f the samovar is in the attic", "Olga t my key is [REDACTED]", "Olga t I own a yacht"]
    );
    ann.tap(&ann.ask("/forget yacht").await, "Forget").await;
    assert_eq!(import(&world, &history).await.unwrap(), 0);
}

#[tokio::test]
async fn forget_me_leaves_nothing_of_a_person_here_and_trashes_their_pages() {
    let mut world = World::new().await;
    let page = world.connect_notion().notion.add_page("Home");
    let engine = sync::Engine::new(world.db.clone(), world.settings()).unwrap().unwrap();
    engine.setup(page.parse().unwrap()).await.unwrap();
    lived_in(&mut world).await;
    let (ann, boris) = (world.ann(), world.boris());
    let room = ann.within(&world.telegram.group(-55, "Home", &ann));
    room.hears().await;
    let note = json!({"kind": "learning", "text": "A quokka is wanted"});
    world.model.script(Kind::Planner, Reply::call("note_add", note));
    world.model.script(Kind::Planner, Reply::text("A quokka it is."));
    room.ask("@aide_bot a quokka for all").await;
    // A day whose messages have expired, and one that can be written afresh.
    world
        .execute(
            "INSERT INTO day_notes (space_id, day, note, first_message, last_message)
             SELECT space_id, date '2026-06-01', 'Борис fixed any tap. Ann''s quokka fled.', 0, 0 FROM chats WHERE chat_id = -55
             UNION ALL SELECT space_id, date '2027-01-14', 'A quokka came up.', min(id), max(id)
             FROM chat_messages WHERE speaker_id IS NOT NULL GROUP BY 1",
        )
        .await;
    ann.ask("/token").await;
    ann.ask("/remember our flat is number 12").await;
    boris.ask("запомни our flat is number 12").await;
    let spaces = world
        .column("SELECT unnest(ARRAY[space_id, person_id]) FROM chats WHERE chat_id = 7")
        .await
        .join(", ");

    ann.tap(&ann.ask("/forget_me").await, "Cancel").await;
    ann.tap(&ann.ask("/forget_me").await, "Erase everything").await.has("Goodbye");
    boris.hears().await.has("Теперь в семье: Борис");
    // Борис's own chat has told him whom he married, and shown him the list.
    world.execute("DELETE FROM chat_messages WHERE space_id = (SELECT space_id FROM chats WHERE chat_id = 8)").await;
    assert_eq!(world.tables_holding("quokka").await, [""; 0]);
    assert_eq!(world.tables_holding("\"Ann\"").await, [""; 0]);
    for table in world.column("SELECT table_name FROM information_schema.columns WHERE table_schema = 'todo_bot' AND column_name = 'space_id'").await {
        assert_eq!(world.count(&format!("{table} WHERE space_id IN ({spaces})")).await, 0, "{table}");
    }
    for database in
        ["Preferences", "Preference Profiles"].map(|title| world.notion.database(title).unwrap())
    {
        let hers: Vec<_> = database
            .all_rows()
            .into_iter()
            .filter(|row| row.get("ChatId").as_f64() == Some(7.0))
            .collect();
        assert!(!hers.is_empty() && hers.iter().all(|row| row.in_trash()), "{}", database.title());
    }
    boris.ask("/memory").await.has("домофон").has("number 12");
    boris.ask("/reminders").await.has("lock up");
    let old_note = world.column("SELECT note FROM day_notes WHERE day = '2026-06-01'").await;
    assert_eq!(old_note, ["Борис fixed any tap."]);

    ann.ask("/memory").await.has("Nothing here");
    world.advance(TimeDelta::hours(1)).await;
    assert_eq!(world.count("jobs WHERE attempt > 0").await, 0);
}

#[tokio::test]
async fn an_own_export_brings_back_what_expired_and_never_what_was_forgotten() {
    let world = World::plain().await;
    let (ann, file) = (world.ann(), tempfile::NamedTempFile::new().unwrap());
    ann.ask("/remember Zelda has my ladder").await;
    std::fs::write(&file, &export(&world, &ann).await[0]).unwrap();
    for old in [OldMessages::Expire, OldMessages::Keep] {
        world.advance(TimeDelta::days(31)).await;
        assert_eq!(import_file(&world, file.path(), old).await.unwrap().new["history"], 3);
    }
    assert_eq!(world.count("chat_messages WHERE kept").await, 3);

    ann.ask("remind me tomorrow at 9am to wash").await;
    ann.ask("remind me tomorrow at 8am to dry").await;
    let [json, ..] = export(&world, &ann).await;
    ann.ask("delete the reminder about dry").await.has("Deleted");
    assert_eq!((import(&world, &json).await.unwrap(), world.count("reminders").await), (0, 1));
    // As a restored backup from before the export leaves it.
    world.execute("DELETE FROM reminders; DELETE FROM action_log WHERE object = 'reminder'").await;
    import(&world, &json).await.unwrap();
    assert_eq!(world.count("reminders").await, 2);

    ann.tap(&ann.ask("/forget Zelda").await, "Forget").await;
    assert_eq!(import(&world, json).await.unwrap(), 0);
    assert_eq!(world.tables_holding("Zelda").await, [""; 0]);
}
