//! A full disk, a wrong clock and floods.

use chrono::TimeDelta;
use testkit::{eventually, telegram::Fault};

use crate::world::{Text, World};

const SECOND: TimeDelta = TimeDelta::seconds(1);
const MINUTE: TimeDelta = TimeDelta::minutes(1);
const YEAR: TimeDelta = TimeDelta::days(365);

/// As on a real one, other tables still find room. The sequence counts the refusals.
async fn fill_disk(world: &World, tables: &[&str]) {
    world
        .execute(
            "CREATE SEQUENCE refusals;
             CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 PERFORM nextval('refusals');
                 RAISE disk_full USING MESSAGE = 'No space left on device';
             END $$",
        )
        .await;
    for table in tables {
        let trigger = format!(
            "CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION refuse()"
        );
        world.execute(&trigger).await;
    }
}

async fn free_disk(world: &World) {
    world.execute("DROP FUNCTION refuse CASCADE").await;
}

/// Lets `by` pass again and again, until so many more writes have been refused.
async fn refusals(world: &World, more: usize, by: TimeDelta) {
    let so_far =
        async || world.column("SELECT last_value FROM refusals").await[0].parse::<usize>().unwrap();
    for _ in 0..more {
        let before = so_far().await;
        world.clock.advance(by);
        eventually("a refused write", async || (so_far().await > before).then_some(())).await;
    }
}

#[tokio::test]
async fn on_a_full_disk_nothing_is_confirmed_or_sent_twice_and_the_owner_hears_once() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/list").await;
    world.telegram.fail("sendMessage", Fault::Hang);
    boris.say("/addtask молоко");
    let is_sending = async || (world.telegram.requests("sendMessage").len() == 2).then_some(());
    eventually("the send", is_sending).await;
    fill_disk(&world, &["inbox", "outbox"]).await;
    world.telegram.heal();
    boris.next_event().await.has("молоко");
    boris.say("/addtask хлеб");

    // Each step also outlasts the sender's lease.
    refusals(&world, 5, SECOND * 20).await;
    ann.next_event().await.has("can't write to my database: No space left");
    refusals(&world, 3, SECOND * 20).await;
    assert_eq!((world.telegram.unconfirmed(), world.telegram.unread()), (1, Vec::new()));

    free_disk(&world).await;
    world.clock.advance(MINUTE);
    boris.hears().await.has("хлеб");
    world.advance(MINUTE * 3).await;
    ann.next_event().await.has("works again");
}

#[tokio::test]
async fn a_message_is_not_given_up_for_the_fault_of_the_disk() {
    let world = World::plain().await;
    fill_disk(&world, &["items"]).await;
    world.ann().say("/addtask milk");
    for _ in 0..5 {
        world.advance(SECOND * 3).await;
    }
    assert_eq!(world.column("SELECT last_value FROM refusals").await, ["6"]);
    free_disk(&world).await;
    world.advance(SECOND * 5).await;
    world.ann().hears().await.has("added: milk");
}

#[tokio::test]
async fn a_clock_that_is_set_back_repeats_nothing_and_mutes_nobody() {
    let mut world = World::new().await;
    world.set("TG_FLOOD_LIMITS", "on").start().await;
    world.ann().ask("remind me every day at 10:30am to stretch").await;
    world.advance_to("01-13 10:30").await;
    world.ann().hears().await.has("stretch");
    // With the reminder, these use up the chat's burst.
    world.ann().ask("/list").await;
    world.ann().ask("/list").await;

    world.set_clock(-TimeDelta::hours(1)).await;
    world.ann().ask("/list").await;
    world.advance_to("01-13 10:30").await;
    world.ann().hears_nothing().await;
    world.advance_to("01-14 10:30").await;
    world.ann().hears().await.has("stretch");
}

#[tokio::test]
async fn a_clock_far_ahead_of_telegrams_erases_nothing_and_uses_up_no_reminder() {
    let mut world = World::plain().await;
    world.ann().ask("remind me every day at 11am to stretch").await;
    world.boris().ask("/addtask сдать отчёт завтра в 15:00").await;
    world.boris().ask("запомни, что я люблю чай").await;
    world.execute("UPDATE facts SET pinned = false").await;
    world.set_clock(YEAR * 5).await;
    world.ann().hears().await.has("ahead of Telegram's");
    world.ann().ask("/list").await;
    world.advance(MINUTE * 59).await;
    world.start().await;
    world.ann().hears_nothing().await;
    assert_eq!(world.count("chat_messages WHERE text LIKE '%stretch%'").await, 2);
    world.boris().ask("/stats").await.has("активных 1, в архиве 0");
    assert_eq!(world.count("facts WHERE NOT archived").await, 1);

    world.set_clock(-YEAR * 5).await;
    world.ann().hears().await.has("right again");
    world.advance(MINUTE).await;
    world.ann().hears().await.has("⏰ stretch");
    assert_eq!(world.count("items WHERE due_at > noticed_until").await, 1);
}

#[tokio::test]
async fn a_flood_from_one_chat_or_from_strangers_is_cut_off_and_others_are_answered() {
    // The warning overtakes as many answers as the race lets it.
    crate::snapshots::skip();
    let mut world = World::new().await;
    world.set("TG_FLOOD_LIMITS", "on").start().await;
    let (ann, boris) = (world.ann(), world.boris());
    boris.ask("/list").await;
    // Stands for most of a flood, whose answers are still to go out.
    world
        .execute(
            "INSERT INTO outbox (space_id, transport, part, urgent, not_before, about, buttons, queued_at)
             SELECT space_id, transport, '{}', false, '2030-01-01', '{}', '{}', queued_at FROM outbox, generate_series(1, 995)",
        )
        .await;
    world.advance(MINUTE).await;
    for _ in 0..150 {
        boris.say("/list");
    }
    ann.say("/addtask milk");
    ann.hears().await.has("added");
    assert!((6..=10).contains(&world.count("inbox WHERE update_id < 500152").await));
    world.advance(MINUTE).await;
    let warnings =
        boris.hears_all().await.into_iter().filter(|sent| sent.text.contains("1000 сообщений"));
    assert_eq!(warnings.count(), 1);
    world.execute("DELETE FROM outbox").await;

    let rows = world.count("inbox").await;
    let strangers: Vec<_> = (5000..5300).map(|id| world.person(id, "Eve", "en")).collect();
    strangers.iter().for_each(|stranger| _ = stranger.say("hello"));
    ann.ask("/list").await.has("milk");
    eventually("the refusals", async || (world.telegram.unread().len() == 10).then_some(())).await;
    assert_eq!(strangers.iter().flat_map(|stranger| stranger.take_events()).count(), 10);
    assert_eq!(world.count("inbox").await, rows + 1);
}

#[tokio::test]
async fn updates_that_get_no_answer_are_limited_too() {
    let mut world = World::new().await;
    world.set("TG_FLOOD_LIMITS", "on").start().await;
    let ann = world.ann();
    let list = ann.ask("/list").await;
    // They are done with as they come, so that none waits.
    world
        .execute(
            "CREATE FUNCTION finish() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.event = NULL; RETURN NEW; END $$;
             CREATE TRIGGER at_once BEFORE INSERT ON inbox FOR EACH ROW EXECUTE FUNCTION finish()",
        )
        .await;
    (0..1050).for_each(|_| ann.edit(list.message_id - 1, "/list"));
    ann.hears().await.has("1000 messages in ten minutes");
    assert_eq!(world.count("inbox").await, 1000);
    world.execute("DROP FUNCTION finish CASCADE").await;
    world.advance(MINUTE * 10).await;
    ann.ask("/list").await.has("No open tasks");
}

#[tokio::test]
async fn a_reminder_waits_while_the_bot_is_muted() {
    let world = World::plain().await;
    world.ann().ask("remind me in 1 minute to stretch").await;
    let muted = "Bad Request: not enough rights to send text messages to the chat";
    world.telegram.fail("sendMessage", Fault::Error(400, muted.into()));
    world.advance(MINUTE).await;
    world.ann().say("/list");
    world.ann().hears_all().await.remove(0).has("⏰ stretch");
}
