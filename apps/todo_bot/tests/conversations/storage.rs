//! What `agenda` stores, called directly: errands, item numbers, restoring and the calendar.

use agenda::{
    calendar::{self, Entry},
    errands::{self, Errand},
    events::{self, Timing},
    items::{self, Fields, Item, Kind},
    occurrences,
    reminders::{self, NewReminder, Reminder},
};
use db::Tx;
use people::{Audience, ChatId, Whose};
use sanitize::Clean;
use serde_json::{Value, json};
use when::Schedule;

use crate::{
    own_data::{export, import},
    world::{World, at},
};

/// A transaction, with Ann's chat and Борис's.
async fn open(world: &World) -> (Tx, Audience, Audience) {
    let mut tx = world.db.begin().await.unwrap();
    let ann = Audience::find(&mut tx, ChatId(7)).await.unwrap().unwrap();
    let boris = Audience::find(&mut tx, ChatId(8)).await.unwrap().unwrap();
    (tx, ann, boris)
}

async fn add_item(tx: &mut Tx, chat: &Audience, kind: Kind, title: &str) -> Item {
    let fields = Fields { title: Clean::new(title), ..Fields::default() };
    items::add(tx, chat, kind, &fields).await.unwrap()
}

/// Ann's copy and Борис's of an errand that Ann set.
async fn errand_for_both(world: &World) -> [Reminder; 2] {
    let (mut tx, ann, boris) = open(world).await;
    let errand = Errand {
        id: errands::new_id(&mut tx).await.unwrap(),
        asker: ann.own(),
        asker_name: Clean::new("Ann"),
        for_all: true,
        words: Clean::new("feed the quokka"),
    };
    let mut copies = Vec::new();
    for reader in [&ann, &boris] {
        let new = NewReminder {
            subject: Clean::new("feed it"),
            schedules: vec![Schedule::Once(at("02-01 09:00"))],
            nag: false,
            origin: json!({}),
            errand: Some(errand.clone()),
            asked_at: tx.now(),
        };
        copies.push(reminders::add(&mut tx, reader, new).await.unwrap());
    }
    tx.commit().await.unwrap();
    assert!(copies.iter().all(|copy| copy.errand.as_ref() == Some(&errand)));
    copies.try_into().unwrap()
}

#[tokio::test]
async fn an_errand_goes_with_its_last_copy_and_comes_back_with_one() {
    let world = World::plain().await;
    let [hers, his] = errand_for_both(&world).await;
    let (mut tx, ann, boris) = open(&world).await;
    let (id, words) = (his.errand.unwrap().id, Clean::new("walk the quokka"));
    errands::reword(&mut tx, id, &words).await.unwrap();
    reminders::delete(&mut tx, &ann, hers.id).await.unwrap();
    // Her older wording doesn't replace the one that stands.
    assert_eq!(
        reminders::restore(&mut tx, &ann, &hers).await.unwrap().errand.unwrap().words,
        words
    );
    reminders::delete(&mut tx, &ann, hers.id).await.unwrap();
    let his = reminders::delete(&mut tx, &boris, his.id).await.unwrap().unwrap();
    tx.commit().await.unwrap();
    assert_eq!(world.tables_holding("quokka").await, [""; 0]);

    let (mut tx, ..) = open(&world).await;
    for _ in 0..2 {
        assert_eq!(reminders::restore(&mut tx, &boris, &his).await.unwrap(), his);
    }
    assert_eq!(errands::asked_by(&mut tx, &boris, ann.own()).await.unwrap(), [his]);
}

#[tokio::test]
async fn an_errand_is_exported_with_its_copy_until_its_asker_is_erased() {
    let world = World::plain().await;
    let [_, his] = errand_for_both(&world).await;
    let file: Value = serde_json::from_str(&export(&world, &world.boris()).await[0]).unwrap();
    let origin = &file["reminders"][0]["origin"];
    assert_eq!([&origin["asked"], &origin["errand"]["asker_name"]], ["feed the quokka", "Ann"]);

    let (mut tx, ann, boris) = open(&world).await;
    archive::erase(&mut tx, &ann).await.unwrap();
    let own = Reminder { errand: None, ..his.clone() };
    assert_eq!(reminders::delete(&mut tx, &boris, his.id).await.unwrap().unwrap(), own);
    assert_eq!(reminders::restore(&mut tx, &boris, &his).await.unwrap(), own);
}

#[tokio::test]
async fn unskipping_takes_back_only_that_skip() {
    let world = World::plain().await;
    let [Reminder { id, .. }, _] = errand_for_both(&world).await;
    let (mut tx, ann, _) = open(&world).await;
    for due in ["02-01 09:00", "02-02 09:00"] {
        occurrences::skip_ahead(&mut tx, &ann, id, at(due)).await.unwrap();
    }
    occurrences::unskip(&mut tx, &ann, id, at("02-02 09:00")).await.unwrap();
    let left = occurrences::latest(&mut tx, &ann, None, 9).await.unwrap();
    assert_eq!(Vec::from_iter(left.iter().map(|one| one.due_at)), [at("02-01 09:00")]);
}

#[tokio::test]
async fn each_chat_numbers_its_own_items_and_a_restored_one_keeps_its_number() {
    let world = World::plain().await;
    let (mut tx, ann, boris) = open(&world).await;
    let his = add_item(&mut tx, &boris, Kind::Task, "paint").await;
    let removed = add_item(&mut tx, &ann, Kind::Task, "sweep").await;
    items::remove(&mut tx, &ann, removed.id).await.unwrap();
    let idea = add_item(&mut tx, &ann, Kind::Idea, "a pond").await;
    assert_eq!([his.number, removed.number, idea.number], [1, 1, 2]);
    assert_eq!(items::numbered(&mut tx, &ann, 1).await.unwrap(), None);

    for (chat, restored) in [(&boris, None), (&ann, Some(&removed)), (&ann, None)] {
        let item = items::restore(&mut tx, chat, removed.id, &removed.fields).await.unwrap();
        assert_eq!(item.as_ref(), restored);
    }
    assert_eq!(items::numbered(&mut tx, &ann, 1).await.unwrap(), Some(removed));
}

#[tokio::test]
async fn an_import_keeps_the_numbers_that_are_free() {
    let world = World::plain().await;
    let (mut tx, ann, boris) = open(&world).await;
    add_item(&mut tx, &ann, Kind::Task, "here").await;
    for title in ["taken", "free", "older", "absurd"] {
        add_item(&mut tx, &boris, Kind::Task, title).await;
    }
    tx.commit().await.unwrap();
    let mut file: Value = serde_json::from_str(&export(&world, &world.boris()).await[0]).unwrap();
    file["items"][2].as_object_mut().unwrap().remove("number");
    file["items"][2]["id"] = 40.into();
    file["items"][3]["number"] = i64::MAX.into();
    import(&world, file.to_string()).await.unwrap();
    let hers = format!(
        "SELECT number || ' ' || title FROM items WHERE space_id = {} ORDER BY number",
        ann.space()
    );
    assert_eq!(
        world.column(&hers).await,
        ["1 here", "2 free", "40 older", "41 taken", "42 absurd"]
    );
}

#[tokio::test]
async fn the_calendar_lists_overlapping_occurrences_in_order_and_a_restored_event_keeps_its_place()
{
    let world = World::plain().await;
    let (mut tx, ann, boris) = open(&world).await;
    let mut added = Vec::new();
    for (chat, title, starts) in [
        (&ann, "swim", &["02-01 12:00", "02-01 08:00", "02-01 09:30", "02-01 14:00"][..]),
        (&ann, "lunch", &["02-01 12:00"]),
        (&ann, "over", &["02-01 09:00"]),
        (&boris, "his", &["02-01 12:00"]),
    ] {
        let schedules = starts.iter().map(|start| Schedule::Once(at(start))).collect();
        let (title, timing) =
            (Clean::new(title), Timing { schedules, minutes: 60, is_all_day: false });
        let content = events::Content { title, timing, details: Default::default(), source: None };
        added.push(events::add(&mut tx, chat, Whose::Own, &content).await.unwrap());
    }
    let swim = events::delete(&mut tx, &ann, &[added[0].id]).await.unwrap().remove(0);
    for _ in 0..2 {
        assert_eq!(events::restore(&mut tx, &ann, &swim).await.unwrap().unwrap().id, swim.id);
    }

    let starts =
        |all: Vec<Entry>| Vec::from_iter(all.iter().map(|one| (one.event.id, one.span.start)));
    let [early, noon] = [(swim.id, at("02-01 09:30")), (swim.id, at("02-01 12:00"))];
    let (lunch, period) = ((added[1].id, noon.1), at("02-01 10:00")..at("02-01 14:00"));
    assert_eq!(
        starts(calendar::between(&mut tx, &ann, &period, when::Zone::UTC).await.unwrap()),
        [early, noon, lunch]
    );
    assert_eq!(
        starts(calendar::upcoming(&mut tx, &ann, period.start, when::Zone::UTC).await.unwrap()),
        [early, lunch]
    );
}
