//! Tasks for others, tasks that repeat, and turns.

use chrono::TimeDelta;

use super::three;
use crate::{
    family::{NEWS_WAIT, couple},
    world::{Text, World},
};

#[tokio::test]
async fn a_handed_task_is_seen_by_two_and_the_asker_hears_what_becomes_of_it() {
    let mut world = World::new().await;
    let (ann, boris, jake) = three(&mut world).await;
    let wait = async || ann.world().advance(NEWS_WAIT).await;
    ann.ask("task for Jake: clear the gutters by Saturday")
        .await
        .has("for Jake")
        .has("Also seen by: Jake");
    wait().await;
    let task = jake.hears().await.has("Ann set a task: clear the gutters").has("for you, from Ann");
    boris.ask("/list").await.lacks("gutters");

    jake.ask("/edit 1 sunday").await.has("Sunday");
    wait().await;
    ann.hears().await.has("Jake changed a task").has("Sunday");

    let back = jake.tap(&task, "Hand back").await.has("Handed back to Ann");
    jake.ask("/list").await.lacks("gutters");
    jake.tap(&back, "Undo").await.has("for you, from Ann");
    wait().await;
    ann.hears_nothing().await;

    jake.ask("cleared the gutters").await.has("✅");
    wait().await;
    ann.hears().await.has("clear the gutters — done by Jake");
    ann.ask("/list").await.lacks("gutters");
}

#[tokio::test]
async fn a_task_that_is_undone_in_time_leaves_nothing_with_the_other() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    boris.ask("семейная задача: разобрать чулан").await.has("для любого в семье");
    boris.ask("отмени").await;
    world.advance(NEWS_WAIT).await;
    ann.hears_nothing().await;
    ann.ask("/list").await.lacks("чулан");
    ann.ask("what did you do today?").await.lacks("чулан");
}

#[tokio::test]
async fn a_task_repeats_from_the_day_it_was_done_or_by_the_calendar() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/set reminders_enabled off").await;
    ann.ask("water the plants every 5 days").await.has("5 d after it was last done");
    ann.ask("add task pay the rent on the 15th of every month").await.has("15 January");
    ann.ask("did we pay the rent?").await.has("not marked as done");

    world.advance(TimeDelta::days(2)).await;
    ann.ask("watered the plants").await.has("Next: Wednesday, 20 January");
    ann.ask("paid the rent").await.has("Next: Monday, 15 February");
    world.advance(TimeDelta::days(1)).await;
    ann.ask("/done 2").await.has("15 February").has("marked as done yesterday");
    ann.ask("did we pay the rent?").await.has("marked as done yesterday");
    ann.ask("/undo").await.has("15 January");
    ann.ask("did we pay the rent?").await.has("not marked as done");
}

#[tokio::test]
async fn turns_go_round_can_be_swapped_and_outlast_a_leaver() {
    let mut world = World::new().await;
    let (ann, boris, jake) = three(&mut world).await;
    let wait = async || ann.world().advance(NEWS_WAIT).await;
    ann.ask("bins every Tuesday, Jake and me in turns").await.has("Jake's turn");
    wait().await;
    let task = jake.hears().await.has("your turn");
    jake.tap(&task, "Swap turns").await.has("Ann's turn");
    wait().await;
    ann.hears().await.has("Jake changed who does it").has("your turn");
    ann.ask("whose turn is it?").await.has("bins: your turn (Tue, 19 January); then Jake, Jake");
    boris.ask("чья очередь?").await.lacks("bins");

    ann.ask("/done 1").await.has("Next: Tuesday, 26 January, Jake's turn");
    wait().await;
    jake.hears().await.has("bins (Ann)").has("your turn");

    jake.tap(&jake.ask("/family leave").await, "Leave the family").await;
    ann.hears().await;
    boris.hears().await;
    ann.ask("/list").await.has("bins").lacks("Jake");
    jake.ask("/delete 1").await;
    ann.ask("/list").await.has("bins");
}

#[tokio::test]
async fn only_the_owners_own_copy_goes_to_notion_and_an_edit_there_reaches_the_rest() {
    let mut world = World::new().await;
    let page = world.connect_notion().notion.add_page("Home");
    sync::Engine::new(world.db.clone(), world.settings())
        .unwrap()
        .unwrap()
        .setup(page.parse().unwrap())
        .await
        .unwrap();
    let (ann, boris, jake) = three(&mut world).await;
    let world = ann.world();
    boris.ask("task for Jake: wash the car").await;
    ann.ask("task for Jake: mow the lawn every Saturday").await;
    world.advance(NEWS_WAIT).await;
    assert_eq!(jake.hears_all().await.len(), 2);
    let [row] = &world.notion.database("Tasks").unwrap().rows()[..] else {
        panic!("one row is due")
    };
    row.values().to_string().has("mow the lawn");

    row.set("Status", "Done");
    world.advance(TimeDelta::seconds(30)).await;
    world.advance(NEWS_WAIT).await;
    jake.hears().await.has("mow the lawn (Ann)").has("23 January");
    ann.ask("/list").await.has("mow the lawn").has("23 January");
    row.values().to_string().has("2027-01-23").lacks("Done");
}

#[tokio::test]
async fn an_old_undo_brings_no_new_words_and_an_erased_member_holds_no_turn() {
    let mut world = World::new().await;
    let (ann, boris, jake) = three(&mut world).await;
    ann.ask("task for Jake: clear the gutters").await;
    jake.ask("/edit 1").await;
    let back = jake.ask("hand it back").await.has("Handed back");
    ann.ask("/edit 1 see the solicitor").await;
    jake.tap(&back, "Undo").await.lacks("solicitor");

    ann.ask("bins every Tuesday, Boris, Jake and me in turns").await.has("Борис's turn");
    let sure = jake.ask("/forget_me").await;
    jake.choose(&sure, &sure.buttons[0].label).await;
    boris.hears().await;
    boris.choose(&boris.ask("/family leave").await, "Выйти из семьи").await.has("Вы вышли");
    ann.hears_all().await;
    ann.ask("/list").await.has("bins").lacks("turn");
}
