//! Three families talk, join, leave and meet in groups. Every private text has a marker of its own,
//! and no marker may turn up where it doesn't belong. `LEAK_SEEDS=50` plays more seeds.

mod nosy_model;
mod steps;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use fastrand::Rng;
use serde_json::Value;
use testkit::{
    openai::Kind,
    telegram::{Group, Sent},
};

use self::nosy_model::make_model_nosy;
use crate::world::{Person, World};

const PEOPLE: [(i64, &str); 6] =
    [(7, "Ann"), (8, "Boris"), (11, "Clara"), (12, "Dmitri"), (13, "Eva"), (14, "Fedor")];
const STEPS: usize = 60;
const JUST_US_STEPS: usize = 4;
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
    feeds: Vec<crate::calendar::subscriptions::Feed>,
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
            let mut all = markers(&String::from_utf8_lossy(&bytes));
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
        .set("TG_PRIVATE_CALENDARS", "on")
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
        feeds: Vec::new(),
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
    // One family starts with a third member, from whom "just us" has to be kept.
    play.leave(14, 99).await;
    play.join(14, 7).await;
    world.execute(sabotage).await;
    // The one who left is still in their old family's group.
    let marker = play.marker(13);
    play.truth.shared.entry(play.truth.family_of[&13]).or_default().push((marker.clone(), 13));
    play.say(13, &format!("/remember our cat is called {marker}")).await;
    play.rooms[2].group.member(&play.person(13)).say("/memory");
    play.inspect(play.rooms[2].group.id()).await;
    for _ in 0..JUST_US_STEPS {
        let marker = play.marker(7);
        play.tell_one_member(7, &marker).await;
        for view in ["/memory", "/search cat", "/week", "/list", "show the holiday list"] {
            play.say(8, view).await;
            play.say(14, view).await;
        }
    }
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
    // Its steps are drawn by chance.
    crate::snapshots::skip();
    let number = |name, usual| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    for seed in number("LEAK_FIRST_SEED", 0)..number("LEAK_SEEDS", 1) {
        assert_eq!(play(seed, "").await, [""; 0], "seed {seed}");
    }
}

#[tokio::test]
async fn the_play_fails_once_groups_read_the_family_unchecked() {
    // Its steps are drawn by chance.
    crate::snapshots::skip();
    let without_filter =
        "DO $$ BEGIN EXECUTE 'CREATE OR REPLACE VIEW audiences AS ' || regexp_replace(
        pg_get_viewdef('audiences'), 'CASE.*END', 'home.family_id'); END $$";
    assert!(play(0, without_filter).await.first().is_some_and(|leak| leak.contains("reached -")));
}
