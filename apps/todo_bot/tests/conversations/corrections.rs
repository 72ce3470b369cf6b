use crate::world::{Text, World};

#[tokio::test]
async fn a_correction_changes_the_last_reminder_and_shows_both() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("напомни завтра в 9 утра позвонить врачу").await;
    boris
        .ask("нет, в 10")
        .await
        .has("четверг, 14 января, 10:00")
        .has("Было: четверг, 14 января, 09:00");
    boris.ask("не завтра, а в пятницу").await.has("позвонить врачу\nпятница, 15 января, 10:00");
    boris
        .ask("нет, напомни в субботу в 12:00")
        .await
        .has("позвонить врачу\nсуббота, 16 января, 12:00");
    assert_eq!(world.count("reminders").await, 1);
    world.advance_to("01-16 12:00").await;
    boris.hears().await.has("⏰ позвонить врачу");
}

#[tokio::test]
async fn a_reply_picks_which_one_is_meant() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me tomorrow at 9am about apples");
    let apples = ann.hears().await;
    ann.ask("remind me tomorrow at 9am about pears").await;
    ann.ask("cancel that").await.has("Deleted: pears");
    ann.ask("cancel that").await.lacks("apples");
    ann.reply(apples.message_id, "make it 11am");
    ann.hears().await.has("apples\nThursday, 14 January, 11:00");
    ann.ask("remind me tomorrow at 9am about plums").await;
    ann.reply(request, "cancel that");
    ann.hears().await.has("Deleted: apples");
    assert_eq!(world.column("SELECT subject FROM reminders").await, ["plums"]);
}

#[tokio::test]
async fn after_other_talk_a_correction_is_the_planners() {
    let world = World::with_model().await;
    world.ann().ask("remind me tomorrow at 9am to run").await;
    world.ann().ask("does the shop open at nine?").await;
    assert_eq!(world.ann().ask("no, at 10").await.text, "OK");
}

#[tokio::test]
async fn editing_the_request_edits_the_reminder() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me in 30 minutes to call teh bank");
    ann.hears().await;
    world.advance_to("01-13 10:10").await;
    ann.edit(request, "remind me in 30 minutes to call the bank");
    ann.hears().await.has("call the bank\nWednesday, 13 January, 10:30").has("Was: call teh bank");
    ann.edit(request, "remind me in 30 minutes to call the bank");
    ann.hears_nothing().await;
    ann.edit(request, "remind me at 4pm to call the bank");
    ann.hears().await.has("16:00").has("Was: Wednesday, 13 January, 10:30");
    assert_eq!(world.count("reminders").await, 1);
    assert_eq!(world.count("chat_messages WHERE role = 'user' AND text LIKE '%teh%'").await, 0);
}

#[tokio::test]
async fn editing_reaches_a_reminder_that_took_a_question() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("remind me tomorrow at 7 to rn");
    ann.tap(&ann.hears().await, "tomorrow, 19:00").await;
    ann.edit(request, "remind me tomorrow at 7 to run");
    ann.hears().await.has("run\nThursday, 14 January, 19:00");
    assert_eq!(world.count("reminders").await, 1);
}

#[tokio::test]
async fn tasks_are_corrected_and_edited_the_same_way() {
    let world = World::plain().await;
    let ann = world.ann();
    let request = ann.say("/addtask pay rnt tomorrow");
    ann.hears().await;
    ann.edit(request, "/addtask pay rent tomorrow");
    ann.hears().await.has("pay rent").has("Was: pay rnt");
    ann.ask("no, friday").await.has("pay rent\nFriday, 15 January\nWas: Thursday, 14 January");
    ann.ask("actually at 5pm").await.has("Friday, 15 January, 17:00");
    ann.ask("cancel that").await.has("Deleted: pay rent");
}
