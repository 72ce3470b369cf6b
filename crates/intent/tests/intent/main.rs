//! Wordings, through the crate's public API.

mod docs;
mod household;
mod offers;
mod summary;

use agenda::items::Kind;
use chrono::TimeDelta;
use intent::{Asked, Family, It, NamedDay, Scene};
use people::{ChatId, Person, SpaceId};
use sanitize::Clean;
use when::{Draft, Moment};

const TABLES: [&str; 11] = [
    include_str!("several.txt"),
    include_str!("statements.txt"),
    include_str!("loose.txt"),
    include_str!("hurried.txt"),
    include_str!("grammar.txt"),
    include_str!("requests.txt"),
    include_str!("conversation.txt"),
    include_str!("whole.txt"),
    include_str!("calendar.txt"),
    include_str!("lists.txt"),
    include_str!("household.txt"),
];

/// Wednesday 2027-01-13, 10:00 UTC.
fn moment() -> Moment {
    Moment { now: "2027-01-13T10:00:00Z".parse().expect("a valid instant"), zone: when::Zone::UTC }
}

fn family() -> Family {
    let person = |(name, id)| Person {
        id: SpaceId(id),
        chat: SpaceId(id),
        user_id: ChatId(id),
        name: Clean::new(name),
    };
    Family {
        me: SpaceId(0),
        others: [("Tom", 1), ("Дмитрий", 2)].map(person).to_vec(),
        us: None,
        relations: Default::default(),
        dependants: Vec::new(),
        in_group: false,
    }
}

/// From the words after a table's `==`.
fn scene<'a>(description: &str, family: &'a Family, draft: &'a Draft) -> Scene<'a> {
    let mut scene = Scene { family: Some(family), ..Scene::blank(moment()) };
    let came = |is_of_item, minutes_ago, snoozed_until| {
        Some(It::Occurrence {
            is_of_item,
            came_at: moment().now - TimeDelta::minutes(minutes_ago),
            snoozed_until,
        })
    };
    for word in description.split_whitespace() {
        match word {
            "blank" | "last-resort" | "loose" => {}
            "model" => scene.has_model = true,
            "no-memory" => scene.has_memory = false,
            "reply" => scene.is_reply = true,
            "attachment" => scene.has_attachment = true,
            "confirmed" => scene.is_just_confirmed = true,
            "added" => scene.follows_addition = true,
            "list" => scene.follows_list = true,
            "list-name?" => scene.asked = Some(Asked::ListName),
            "dependant?" => scene.asked = Some(Asked::Dependant),
            "household" => scene.family = Some(&*household::FAMILY),
            "changed" => scene.follows_change = true,
            "reminder" => scene.it = Some(It::Reminder { subject: "call Bob" }),
            "item" => scene.it = Some(It::Item),
            "event" => scene.it = Some(It::Event),
            "came" => scene.it = came(false, 1, None),
            "came-long-ago" => scene.it = came(false, 60, None),
            "snoozed" => scene.it = came(false, 1, Some(moment().now + TimeDelta::minutes(9))),
            "item-came" => scene.it = came(true, 1, None),
            "when?" => scene.asked = Some(Asked::When(draft)),
            "new-time?" => scene.asked = Some(Asked::NewTime),
            "event-time?" => {
                scene.asked = Some(Asked::EventTime("2027-01-20".parse().ok().map(NamedDay::Clear)))
            }
            "title?" => scene.asked = Some(Asked::Title(Kind::Task)),
            "reach?" => scene.asked = Some(Asked::Reach),
            "zone?" => scene.asked = Some(Asked::Zone),
            "quiet?" => scene.asked = Some(Asked::QuietHours),
            "whom?" => scene.asked = Some(Asked::Whom),
            "sure?" => scene.asked = Some(Asked::YesOrNo),
            other => panic!("no scene is called {other}"),
        }
    }
    scene
}

/// The scene, the message and what it should be read as.
fn rows() -> impl Iterator<Item = (&'static str, String, &'static str)> {
    let mut scene = "";
    TABLES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')).filter_map(
        move |line| {
            scene = line.strip_prefix("== ").unwrap_or(scene);
            let (text, wanted) = line.split_once(" -> ")?;
            Some((scene, text.replace('⏎', "\n"), wanted))
        },
    )
}

#[test]
fn each_message_is_read_as_its_table_says() {
    let (family, draft) = (family(), Draft::default());
    let wrong = Vec::from_iter(rows().filter_map(|(description, text, wanted)| {
        let mut parses = intent::read(&text, &scene(description, &family, &draft));
        // It reads nearly anything, so a table sees it only by asking.
        parses.retain(|parse| match parse.rule {
            intent::Rule::Loose => description.contains("loose"),
            rule => !rule.is_last_resort() || description.contains("last-resort"),
        });
        let got = summary::of(&parses);
        (got != wanted).then(|| {
            format!("[{description}] {} -> {got}\n    wanted {wanted}", text.replace('\n', "⏎"))
        })
    }));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_question_stays_open_only_after_what_may_have_been_an_answer() {
    for (text, asked, has_model, stays) in [
        ("25:70", Asked::NewTime, true, true),
        ("tell me a joke", Asked::NewTime, true, false),
        ("tell me a joke", Asked::NewTime, false, true),
        ("Lodnon", Asked::Zone, true, true),
        ("hmm?", Asked::Title(Kind::Task), false, false),
    ] {
        assert_eq!(intent::may_be_another_try(text, asked, has_model), stays, "{text}");
    }
}

#[test]
fn fuzz_a_parse_keeps_to_its_contract() {
    let (family, draft) = (family(), Draft::default());
    let scenes = [
        "blank",
        "model",
        "reminder confirmed changed",
        "came model",
        "title?",
        "event-time?",
        "event confirmed changed",
    ];
    fuzzer::Fuzzer::text(rows().map(|(_, text, _)| text)).slow(4).run(|text| {
        let scene = scene(scenes[text.len() % scenes.len()], &family, &draft);
        let parses = intent::read(text, &scene);
        assert!(parses.iter().rev().skip(1).all(|parse| parse.is_tentative));
        for parse in &parses {
            assert!(!parse.requests.is_empty() && (parse.unread.is_empty() || !scene.has_model));
            let words = parse.requests.iter().map(|request| &request.words);
            assert!(words.chain(&parse.unread).all(|words| text.contains(words)));
        }
        let mut requests = parses.iter().flat_map(|parse| &parse.requests);
        let forgets = requests.any(|request| matches!(request.intent, intent::Intent::Forget(_)));
        assert_eq!(forgets, intent::is_request_to_forget(text));
        !parses.is_empty()
    });
}
