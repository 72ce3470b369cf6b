use chrono::TimeDelta;
use serde_json::json;
use testkit::{
    openai::{Kind, Reply},
    telegram::{Fault, Group},
};

use super::couple;
use crate::world::{Person, Text, World, prompt};

/// A linked group of Ann and Борис, and each of them in it.
pub(super) async fn home(world: &World) -> (Group, Person<'_>, Person<'_>) {
    let (ann, boris) = couple(world).await;
    ann.ask("/remember our cat is called Mabel").await;
    ann.ask("/remember I have migraines").await;
    let group = world.telegram.group(-55, "Home", &ann);
    let (ann, boris) = (ann.within(&group), boris.within(&group));
    ann.hears().await.has("Here I answer");
    ann.ask("/memory").await.lacks("Mabel");
    ann.tap(&ann.ask("/family").await, "Link to my family").await.has("Linked");
    (group, ann, boris)
}

#[tokio::test]
async fn the_bot_answers_only_when_addressed_and_keeps_each_speaker() {
    let world = World::with_model().await;
    let (_, ann, boris) = home(&world).await;
    boris.say("заберу Машу в пять");
    ann.say("/list@other_bot");
    ann.hears_nothing().await;
    let answer = ann.ask("@aide_bot who picks her up?").await;
    world
        .last_prompt()
        .has("user Борис: заберу Машу в пять")
        .has("The message is from: Ann")
        .has("Mabel")
        .lacks("migraines");
    boris.reply(answer.message_id, "а потом?");
    boris.hears().await.has("OK");
    let first = ann.say("/set tone dry");
    ann.hears().await;
    ann.ask("/set tone warm").await;
    ann.edit(first, "/set tone dry");
    ann.hears_nothing().await;
    ann.ask("/invite@aide_bot").await.has("private chat");
    ann.ask("/remember I snore").await.has("this group's memory");
    world.ann().ask("/search Машу snore").await.lacks("заберу").lacks("I snore");
}

#[tokio::test]
async fn a_stranger_or_an_error_shuts_family_memory_and_what_was_said_with_it() {
    let world = World::with_model().await;
    let (group, ann, boris) = home(&world).await;
    world.model.respond(Kind::Plain, |request| {
        Reply::text(if prompt(request).contains("Mabel") { "Of Mabel." } else { "Of nothing." })
    });
    world.model.script(Kind::Planner, Reply::text("She is Mabel."));
    ann.ask("@aide_bot what is the cat called?").await;
    world.advance(TimeDelta::days(1)).await;
    let is_shut = async || {
        ann.ask("@aide_bot and the cat?").await;
        let views = [
            world.last_prompt(),
            ann.ask("/search cat").await.text,
            ann.ask("/memory").await.text,
            ann.ask("/context").await.text,
        ];
        let shut = views.iter().filter(|view| !view.contains("Mabel")).count();
        assert!(shut == 0 || shut == views.len(), "{views:#?}");
        shut > 0
    };

    world.telegram.fail_always(
        "getChatMemberCount",
        Fault::Error(400, "Bad Request: member list is inaccessible".into()),
    );
    assert!(is_shut().await);
    world.telegram.heal();
    assert!(!is_shut().await);

    let stranger = world.person(99, "Eve", "en");
    stranger.within(&group).say("/memory@aide_bot quokka");
    assert!(is_shut().await);
    ann.ask("/family").await.has("family memory is off");
    ann.say("I live in Porto");
    let is_extracted = async || {
        world.advance(TimeDelta::days(1)).await;
        world.model.requests(Kind::Structured).iter().any(|one| prompt(one).contains("Porto"))
    };
    assert!(!is_extracted().await);
    // The count is that of the family again, but one of the two is not of it.
    group.leave(&boris);
    assert!(is_shut().await);
    world
        .telegram
        .fail_always("getChatMember", Fault::Error(400, "Bad Request: CHAT_ADMIN_REQUIRED".into()));
    assert!(is_shut().await);
    group.leave(&stranger);
    assert!(!is_shut().await);
    assert!(is_extracted().await);
    assert_eq!(world.tables_holding("quokka").await, [""; 0]);
}

#[tokio::test]
async fn strangers_and_anonymous_admins_are_nobody() {
    let world = World::with_model().await;
    let eve = world.person(99, "Eve", "en");
    let group = world.telegram.group(-66, "Spam", &eve);
    let eve = eve.within(&group);
    eve.say("/start@aide_bot");
    eve.hears_nothing().await;
    assert_eq!((world.count("chats").await, world.count("inbox").await), (2, 0));

    let ann = world.ann().within(&group);
    ann.send(json!({"text": "/list", "sender_chat": {"id": -66, "type": "group"}, "from": {"id": 1_087_968_824, "first_name": "Group"}}));
    ann.hears_nothing().await;
    ann.ask("/list").await;
    eve.say("/list");
    eve.hears_nothing().await;
}

#[tokio::test]
async fn only_those_entitled_may_press_or_answer() {
    let world = World::plain().await;
    let (group, ann, boris) = home(&world).await;
    let eve = world.person(99, "Eve", "en").within(&group);
    let set = ann.ask("@aide_bot remind us in an hour to leave").await;
    boris.press(set.message_id, "Undo");
    eve.press(set.message_id, "Undo");
    ann.hears_nothing().await;

    let question = ann.ask("@aide_bot remind me to pack").await.has("reply to this message");
    boris.reply(question.message_id, "in 5 minutes");
    boris.hears().await.lacks("pack");
    world.advance(TimeDelta::hours(1)).await;
    let due = ann.hears().await.has("leave");
    eve.press(due.message_id, "Done");
    ann.hears_nothing().await;
    boris.tap(&due, "Done").await.has("✅");
}

#[tokio::test]
async fn an_upgraded_group_keeps_everything_and_topics_keep_their_messages() {
    for is_announced in [true, false] {
        let world = World::plain().await;
        let (group, ann, _) = home(&world).await;
        ann.ask("@aide_bot remind us in an hour to leave").await;
        let forum = group.upgrade(-100_777, is_announced.then_some(&*ann));
        let ann = ann.within(&forum);
        world.advance(TimeDelta::hours(1)).await;
        ann.hears().await.has("leave");
        ann.ask("/memory").await.has("Mabel");

        let root = json!({"message_id": 9, "date": 0, "chat": {"id": -100_777}, "from": {"id": 7_000_000_042_i64}, "forum_topic_created": {}});
        let in_topic = |text| json!({"text": text, "message_thread_id": 9, "is_topic_message": true, "reply_to_message": root});
        ann.send(in_topic("just chatting"));
        ann.send(in_topic("@aide_bot remind me in 5 minutes to stir"));
        assert_eq!(ann.hears().await.thread, Some(9));
        world.advance(TimeDelta::minutes(5)).await;
        assert_eq!(ann.hears().await.has("stir").thread, Some(9));
        assert_eq!(world.count("chats WHERE kind = 'group'").await, 1);
    }
}

#[tokio::test]
async fn a_group_that_the_bot_was_put_out_of_resumes_on_its_return() {
    let world = World::plain().await;
    let (group, ann, _) = home(&world).await;
    ann.ask("@aide_bot remind us in an hour to leave").await;
    group.set_bot(&ann, false);
    world.advance(TimeDelta::hours(2)).await;
    ann.hears_nothing().await;
    group.set_bot(&ann, true);
    ann.hears().await.has("leave");
}

#[tokio::test]
async fn an_upgraded_group_sheds_its_message_ids() {
    let world = World::plain().await;
    let (group, ann, _) = home(&world).await;
    ann.reply(ann.say("the form"), "@aide_bot remind us about this in an hour");
    ann.hears().await.has("the form");
    let numbered = async || {
        let in_group = "chat_messages WHERE tg_message_id IS NOT NULL AND speaker_id IS NOT NULL";
        let quoting = "reminders WHERE origin ->> 'message' IS NOT NULL";
        [world.count(in_group).await > 0, world.count(quoting).await > 0]
    };
    assert_eq!(numbered().await, [true; 2]);
    group.upgrade(-100_777, Some(&ann));
    world.settle().await;
    assert_eq!(numbered().await, [false; 2]);
}
