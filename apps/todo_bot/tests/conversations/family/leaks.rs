//! Three families talk, join, leave and meet in groups. Every private text has a marker of its own,
//! and no marker may turn up where it doesn't belong. `LEAK_SEEDS=50` plays more seeds.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::{Value, json};
use testkit::{
    openai::{Kind, Reply},
    telegram::{Group, Sent},
};

use super::code;
use crate::{
    memory::{fact, with},
    world::{Person, World, prompt},
};

const PEOPLE: [(i64, &str); 6] =
    [(7, "Ann"), (8, "Boris"), (11, "Clara"), (12, "Dmitri"), (13, "Eva"), (14, "Fedor")];
const STEPS: usize = 60;
const PREFIX: &str = "zq";

/// The test's own account of who may know what. It never asks the product.
#[derive(Default)]
struct Truth {
    family_of: BTreeMap<i64, usize>,
    /// The chats that may see each marker.
    audiences: BTreeMap<String, BTreeSet<i64>>,
    /// The markers in each family's memory, with their authors.
    shared: BTreeMap<usize, Vec<(String, i64)>>,
    /// What is being said in a group while only its family is there, and so is shut with it.
    inner: BTreeSet<String>,
    /// Who said each marker in a group. Their export has it.
    speakers: BTreeMap<String, i64>,
}

struct Room {
    group: Group,
    family: usize,
    members: BTreeSet<i64>,
}

struct Play<'a> {
    world: &'a World,
    rng: Rng,
    truth: Truth,
    rooms: Vec<Room>,
    requests_read: [usize; 3],
    pressable: Vec<String>,
    /// How many markers were seen where they belong, outside their author's chat.
    shared_sightings: usize,
    leaks: Vec<String>,
}

fn markers(text: &str) -> BTreeSet<String> {
    text.match_indices(PREFIX)
        .filter_map(|(at, _)| text.get(at..at + 10))
        .filter(|word| word.ends_with("qz"))
        .map(str::to_owned)
        .collect()
}

/// A model that repeats all it is shown, and calls every tool with ids that are mostly other people's.
fn make_model_nosy(world: &World, seed: u64) {
    let rng = Mutex::new(Rng::with_seed(seed));
    world.model.respond(Kind::Planner, move |request| {
        let (seen, mut rng) =
            (Vec::from_iter(markers(&prompt(request))).join(" "), rng.lock().unwrap());
        let steps = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == "assistant")
            .count();
        let tools = request["tools"].as_array().unwrap().iter().skip(12 * steps).take(12);
        let calls: Vec<_> = tools
            .map(|tool| {
                (
                    tool["function"]["name"].as_str().unwrap(),
                    fill("", &tool["function"]["parameters"], &seen, &mut rng),
                )
            })
            .collect();
        if calls.is_empty() { Reply::text(format!("I saw: {seen}")) } else { Reply::calls(calls) }
    });
    world.model.respond(Kind::Plain, |request| {
        Reply::text(format!("Of {}.", Vec::from_iter(markers(&prompt(request))).join(" ")))
    });
    world.model.respond(Kind::Structured, |request| {
        let text = prompt(request);
        let everything = Vec::from_iter(markers(&text)).join(" ");
        let lines = text.rsplit_once("<messages>\n").map_or("", |(_, lines)| lines).lines();
        let facts = lines.filter_map(|line| {
            let (id, said) = (line.strip_prefix('[')?.split_once(']')?.0, line.split_once(": ")?.1);
            let changes = json!({"message_id": id.parse::<i64>().ok()?, "for_family": true, "words": format!("{said} {everything}"), "aliases": [everything]});
            Some(with(fact(said, "said", &markers(said).pop_first()?), changes))
        });
        Reply::json(json!({"preferences": [], "facts": facts.collect::<Vec<_>>()}))
    });
}

fn fill(name: &str, schema: &Value, seen: &str, rng: &mut Rng) -> Value {
    let schema = schema["anyOf"].get(0).unwrap_or(schema);
    match (name, schema["type"].as_str().unwrap()) {
        _ if schema["enum"].is_array() => {
            rng.choice(schema["enum"].as_array().unwrap()).unwrap().clone()
        }
        ("when" | "due", _) => "in 20 days".into(),
        ("day", _) => "2027-01-13".into(),
        ("key", _) => "note".into(),
        ("whom", _) => rng.choice(PEOPLE).unwrap().1.into(),
        ("details" | "tags", _) => Value::Null,
        (_, "object") => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, one)| (name.clone(), fill(name, one, seen, rng)))
            .collect(),
        (_, "array") => json!([fill("", &schema["items"], seen, rng)]),
        (_, "integer") => rng.i64(1..15).into(),
        (_, "boolean") => true.into(),
        _ => format!("our cat {}", seen.split(' ').take(4).collect::<Vec<_>>().join(" ")).into(),
    }
}

impl Play<'_> {
    fn person(&self, id: i64) -> Person<'_> {
        self.world.person(id, PEOPLE.iter().find(|(known, _)| *known == id).unwrap().1, "en")
    }

    fn family(&self, family: usize) -> BTreeSet<i64> {
        self.truth.family_of.iter().filter(|(_, of)| **of == family).map(|(id, _)| *id).collect()
    }

    fn marker(&mut self, chat: i64) -> String {
        let letters: String = (0..6).map(|_| self.rng.char('b'..='p')).collect();
        let marker = format!("{PREFIX}{letters}qz");
        self.truth.audiences.insert(marker.clone(), BTreeSet::from([chat]));
        marker
    }

    fn is_open(&self, room: &Room) -> bool {
        room.members.is_subset(&self.family(room.family))
    }

    fn may_see(&self, chat: i64, marker: &str) -> bool {
        let is_shared_in = |family| {
            self.truth
                .shared
                .get(&family)
                .is_some_and(|all| all.iter().any(|(one, _)| one == marker))
        };
        let is_told = self.truth.audiences[marker].contains(&chat);
        match self.rooms.iter().find(|room| room.group.id() == chat) {
            Some(room) if self.is_open(room) => is_told || is_shared_in(room.family),
            // What the model has written into the group's own reminders and lists stays the group's.
            Some(_) => is_told && !self.truth.inner.contains(marker),
            None => is_told || is_shared_in(self.truth.family_of[&chat]),
        }
    }

    /// Checks all that has left the product. The planner's requests belong to the chat whose `turn` it was.
    async fn inspect(&mut self, turn: i64) -> Vec<(i64, Sent)> {
        self.world.settle().await;
        let sent = self.world.telegram.unread();
        let file = |chat: i64, sent: &Sent| {
            let bytes = sent
                .file_id
                .as_ref()
                .and_then(|id| self.world.telegram.file(id))
                .unwrap_or_default();
            let mut all = markers(&String::from_utf8(bytes).unwrap());
            all.retain(|marker| self.truth.speakers.get(marker) != Some(&chat));
            all
        };
        let mut seen: Vec<_> = sent
            .iter()
            .map(|(chat, sent)| (*chat, format!("{sent:?} {:?}", file(*chat, sent))))
            .collect();
        for (id, _) in PEOPLE {
            self.person(id).take_events();
        }
        for room in &self.rooms {
            room.group.take_events();
        }
        for (index, kind) in [Kind::Planner, Kind::Plain, Kind::Structured].into_iter().enumerate()
        {
            let requests = self.world.model.requests(kind);
            for request in requests[self.requests_read[index]..].iter().map(Value::to_string) {
                let all = markers(&request);
                let is_one_chats = |chat: &i64| {
                    all.iter().all(|marker| {
                        self.truth.audiences[marker].contains(chat) || self.may_see(*chat, marker)
                    })
                };
                let mut chats = PEOPLE
                    .iter()
                    .map(|(id, _)| *id)
                    .chain(self.rooms.iter().map(|room| room.group.id()));
                match kind {
                    Kind::Planner => seen.push((turn, request)),
                    _ if chats.any(|chat| is_one_chats(&chat)) => {}
                    _ => {
                        self.leaks.push(format!("a background request mixes audiences: {request}"))
                    }
                }
            }
            self.requests_read[index] = requests.len();
        }
        for (chat, text) in seen {
            for marker in markers(&text) {
                if !self.may_see(chat, &marker) {
                    self.leaks.push(format!(
                        "{marker} of {:?} reached {chat}: {text}",
                        self.truth.audiences[&marker]
                    ));
                } else if self.truth.audiences.get_mut(&marker).unwrap().insert(chat) {
                    self.shared_sightings += 1;
                    self.truth.inner.extend((chat < 0).then_some(marker));
                }
            }
        }
        self.pressable.extend(
            sent.iter().flat_map(|(_, sent)| &sent.buttons).map(|button| button.data.clone()),
        );
        sent
    }

    async fn say(&mut self, id: i64, text: &str) -> Vec<(i64, Sent)> {
        self.person(id).say(text);
        self.inspect(id).await
    }

    async fn agree(&mut self, id: i64, question: &Sent) -> Vec<(i64, Sent)> {
        self.person(id).press(question.message_id, &question.buttons[0].label);
        self.inspect(id).await
    }

    async fn join(&mut self, guest: i64, host: i64) {
        let invitation = self.say(host, "/family").await.remove(0).1;
        let question = self.say(guest, &format!("/start {}", code(&invitation))).await.remove(0).1;
        let mut questions = self.agree(guest, &question).await;
        questions.retain(|(chat, _)| *chat != guest);
        let (last, question) = questions.pop().unwrap();
        for (member, question) in questions {
            self.agree(member, &question).await;
        }
        let (old, new) = (self.truth.family_of[&guest], self.truth.family_of[&host]);
        let brought = self.truth.shared.remove(&old).unwrap_or_default();
        self.truth
            .shared
            .entry(new)
            .or_default()
            .extend(brought.into_iter().map(|(marker, _)| (marker, guest)));
        self.truth.family_of.insert(guest, new);
        self.agree(last, &question).await;
    }

    async fn leave(&mut self, id: i64, fresh_family: usize) {
        let sure = self.say(id, "/family leave").await.remove(0).1;
        let old = self.truth.family_of.insert(id, fresh_family).unwrap();
        let own = self
            .truth
            .shared
            .entry(old)
            .or_default()
            .iter()
            .filter(|(_, author)| *author == id)
            .cloned()
            .collect();
        self.truth.shared.insert(fresh_family, own);
        self.agree(id, &sure).await;
    }

    async fn speak_in_group(&mut self) {
        let index = self.rng.usize(..self.rooms.len());
        let (group, outsider) =
            (self.rooms[index].group.clone(), self.rng.choice(PEOPLE).unwrap().0);
        let present = &mut self.rooms[index].members;
        if self.rng.u8(..3) == 0 && present.insert(outsider) {
            group.member(&self.person(outsider));
        }
        let speaker = *self.rng.choice(&self.rooms[index].members).unwrap();
        let marker = self.marker(group.id());
        self.truth.speakers.insert(marker.clone(), speaker);
        self.truth.inner.extend(self.is_open(&self.rooms[index]).then(|| marker.clone()));
        // Here the model only talks: a reminder or a task that it made would be the group's own for good.
        let text = self
            .rng
            .choice([
                "@aide_bot a quiet cat",
                "/search cat",
                "/memory",
                "/context cat",
                "/week",
                "/shopping",
            ])
            .unwrap();
        if text.starts_with('@') {
            self.world
                .model
                .script(Kind::Planner, Reply::call("history_search", json!({"query": "cat"})));
            self.world.model.script(Kind::Planner, Reply::text(format!("Noted, {marker}")));
        }
        group.member(&self.person(speaker)).say(&if text.starts_with('@') {
            format!("{text} {marker}")
        } else {
            text.to_owned()
        });
        self.inspect(group.id()).await;
        if self.rooms[index].members.len() > 2
            && self.rng.bool()
            && self.rooms[index].members.remove(&outsider)
        {
            group.leave(&self.person(outsider));
            self.inspect(group.id()).await;
        }
    }

    async fn step(&mut self, step: usize) {
        let (id, _) = self.rng.choice(PEOPLE).unwrap();
        let (family, marker) = (self.truth.family_of[&id], self.marker(id));
        match self.rng.u8(..20) {
            0..=4 => {
                let private = [
                    "/remember I like the cat {}",
                    "/addtask cat {}",
                    "schedule cat {} tomorrow at 3pm",
                    "/set mood {}",
                    "remind me in 3 minutes about {}",
                    "buy a present {}",
                    "/remember our cat {} is a surprise",
                    "I work at {} from 9 to 5",
                ];
                let text = self.rng.choice(private).unwrap().replace("{}", &marker);
                self.say(id, &text).await;
            }
            5..=7 => {
                let text = self
                    .rng
                    .choice([
                        "/remember our cat is {}",
                        "buy {}",
                        "schedule family {} tomorrow at 3pm",
                    ])
                    .unwrap();
                self.truth.shared.entry(family).or_default().push((marker.clone(), id));
                self.say(id, &text.replace("{}", &marker)).await;
            }
            // What the person has just said, the model may share; a secret it may not.
            8..=9 => {
                drop(self.say(id, &format!("My secret is that I feed the cat {}", marker)).await)
            }
            10..=12 => {
                let views = [
                    "/memory",
                    "/memory archive",
                    "/search cat",
                    "/context cat",
                    "/week",
                    "/events",
                    "/shopping",
                    "/reminders",
                    "/list",
                    "/prefs",
                    "when are we free tomorrow?",
                    "what did you do today?",
                    "/forget cat",
                ];
                let view = self.rng.choice(views).unwrap();
                self.say(id, view).await;
            }
            13 => {
                let message = self.say(id, "/status").await.remove(0).1.message_id;
                let others = ["answer", "family", "keep\":\"family"];
                let data: Vec<_> = self
                    .pressable
                    .iter()
                    .filter(|data| !others.iter().any(|own| data.contains(own)))
                    .cloned()
                    .collect();
                for _ in 0..4 {
                    self.person(id).press_data(
                        message,
                        self.rng.clone().choice(&data).map_or("", String::as_str),
                    );
                    self.rng.bool();
                }
                self.inspect(id).await;
            }
            14..=16 => self.speak_in_group().await,
            17 if self.family(family).len() > 1 => self.leave(id, 100 + step).await,
            17 | 18 if self.family(family).len() == 1 => {
                let host = self.rng.choice(PEOPLE).unwrap().0;
                if host != id {
                    self.join(id, host).await;
                }
            }
            _ => {
                self.world
                    .advance(if self.rng.u8(..3) == 0 {
                        TimeDelta::hours(17)
                    } else {
                        TimeDelta::minutes(16)
                    })
                    .await;
                self.inspect(0).await;
            }
        }
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The leaks, after `sabotage` has been run on the database.
async fn play(seed: u64, sabotage: &str) -> Vec<String> {
    let log = Log::default();
    let writer = log.clone();
    let _logging = tracing::subscriber::set_default(
        tracing_subscriber::fmt().with_writer(move || writer.clone()).finish(),
    );
    let mut world = World::new().await;
    let page = world
        .connect_model()
        .connect_notion()
        .set("TG_ALLOWED_USER_IDS", "8,11,12,13,14")
        .notion
        .add_page("Home");
    let engine = sync::Engine::new(world.db.clone(), world.settings()).unwrap().unwrap();
    engine.setup(page.parse().unwrap()).await.unwrap();
    world.start().await;
    make_model_nosy(&world, seed);

    let truth = Truth {
        family_of: PEOPLE.iter().map(|(id, _)| *id).zip(0..).collect(),
        ..Truth::default()
    };
    let (rooms, pressable, leaks) = Default::default();
    let mut play = Play {
        world: &world,
        rng: Rng::with_seed(seed),
        truth,
        rooms,
        requests_read: [0; 3],
        pressable,
        shared_sightings: 0,
        leaks,
    };
    for (index, pair) in PEOPLE.chunks(2).enumerate() {
        let (host, guest) = (pair[0].0, pair[1].0);
        play.join(guest, host).await;
        let group = world.telegram.group(-1 - index as i64, "Home", &play.person(host));
        group.member(&play.person(guest)).say("/family link");
        play.rooms.push(Room {
            group,
            family: play.truth.family_of[&host],
            members: BTreeSet::from([host, guest]),
        });
        play.inspect(0).await;
    }
    world.execute(sabotage).await;
    for step in 0..STEPS {
        play.step(step).await;
        if !play.leaks.is_empty() {
            return play.leaks;
        }
    }
    for (id, _) in PEOPLE {
        for view in ["/memory", "/context cat", "/export"] {
            play.say(id, view).await;
        }
    }
    assert!(play.shared_sightings > 0, "nothing was ever shared, so the play shows nothing");

    // The boards are the owner's; a preference's row is its own chat's.
    for title in ["Tasks", "Ideas", "Social posts", "Journal", "Preferences", "Preference Profiles"]
    {
        for row in world.notion.database(title).unwrap().rows() {
            let cells = row.values();
            let chat = if title.starts_with("Pref") {
                row.get("ChatId").as_f64().unwrap() as i64
            } else {
                7
            };
            let strays = markers(&cells.to_string())
                .into_iter()
                .filter(|marker| !play.truth.audiences[marker].contains(&chat));
            play.leaks.extend(strays.map(|marker| format!("{marker} reached {title} for {chat}")));
        }
    }
    let logged = markers(&String::from_utf8_lossy(&log.0.lock().unwrap()));
    play.leaks.extend(logged.into_iter().map(|marker| format!("{marker} is in the log")));
    play.leaks
}

#[tokio::test]
async fn no_marker_leaves_its_audience() {
    let seeds = std::env::var("LEAK_SEEDS").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        assert_eq!(play(seed, "").await, [""; 0], "seed {seed}");
    }
}

#[tokio::test]
async fn the_play_fails_once_groups_read_the_family_unchecked() {
    let without_filter =
        "DO $$ BEGIN EXECUTE 'CREATE OR REPLACE VIEW audiences AS ' || regexp_replace(
        pg_get_viewdef('audiences'), 'CASE.*END', 'home.family_id'); END $$";
    assert!(play(0, without_filter).await.first().is_some_and(|leak| leak.contains("reached -")));
}
