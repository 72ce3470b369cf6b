//! Named lists, and goods as people type them.

use crate::{
    family::{NEWS_WAIT, agree, code, couple},
    world::{Text, World, labels},
};

#[tokio::test]
async fn a_list_is_made_by_use_and_is_mine_until_i_share_it() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let list = ann
        .ask("add sunscreen, hats to the packing list")
        .await
        .has("sunscreen")
        .has("Only you see it");
    boris.ask("/lists").await.lacks("packing");
    ann.ask("/shopping").await.has("empty");

    ann.tap(&list, "Share").await.has("Also seen by: Борис");
    world.advance(NEWS_WAIT).await;
    let his = boris.hears().await.has("hats");
    boris.tap(&his, "▫️ hats").await.has("✅ hats");
    ann.hears().await.has("✅ hats");

    ann.tell("rename the packing list to holiday").await.has("is now \"holiday\"");
    ann.tell("untick everything on the holiday list").await.has("No longer ticked: hats");
    ann.ask("/lists").await.has("holiday — 2 👪");
    let deleted = ann.ask("delete the holiday list").await.has("Deleted the list");
    ann.tap(&deleted, "Undo").await.has("sunscreen").has("hats");
    ann.ask("clear the holiday list").await.has("Delete these (2)?");
    ann.tell("yes").await.has("sunscreen, hats");
    ann.ask("show my film list").await.has("no list called \"films\"");
    world.advance(NEWS_WAIT).await;
    boris.hears_all().await.pop().unwrap().has("пока пусто");
}

#[tokio::test]
async fn our_list_is_the_familys_and_a_surprise_is_asked_about() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("add Paddington to our film list").await.has("Also seen by: Борис");
    ann.tell("undo").await.has("Deleted the list");
    world.advance(NEWS_WAIT).await;
    boris.hears_nothing().await;
    assert_eq!(world.count("lists").await, 0);

    boris.ask("добавь шарики в общий список праздник").await.has("Это видят также: Ann");
    boris.ask("добавь сюрприз для Ани в список праздник").await.has("Добавить в список");
    assert_eq!(world.column("SELECT name FROM shopping_items").await, ["шарики"]);
    boris.ask("add socks to our gift list").await;
    ann.ask("add a watch for Boris to the gift list").await.has("Add to");
    ann.ask("add a watch for Boris to my gift list").await.has("Only you see it");
    ann.ask("add a bike for Boris to our birthday list").await.has("Add to");
    boris
        .ask("добавь в наш список на новый год часы для ани")
        .await
        .has("Добавить в список «новый год»");
}

#[tokio::test]
async fn entries_without_commas_are_parted_or_else_asked_about() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("add towels goggles armbands to the packing list").await;
    boris.ask("добавь в список на дачу уголь спички шампуры").await;
    assert_eq!(world.count("shopping_items").await, 6);

    ann.say("add tent torch stove to the packing list");
    ann.hears_all().await;
    ann.ask("take the torch off the packing list").await.has("Which");
    assert_eq!(world.count("shopping_items").await, 7);
}

#[tokio::test]
async fn goods_are_parted_merged_replaced_and_told_apart() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("buy milk eggs bread").await;
    ann.tell("add limes").await;
    ann.tell("add 3 limes").await.has("3 limes");
    ann.tell("buy mac and cheese, oat milk, green apples, red apples").await;
    let names = async || {
        world.column("SELECT name FROM shopping_items WHERE bought_at IS NULL ORDER BY id").await
    };
    assert_eq!(
        names().await,
        [
            "milk",
            "eggs",
            "bread",
            "3 limes",
            "mac and cheese",
            "oat milk",
            "green apples",
            "red apples"
        ]
    );
    ann.ask("/shopping").await.has("Fruit and vegetables\n▫️ 3 limes").has("Dairy and eggs");

    ann.tell("got milk").await.has("Bought: milk");
    let which = ann.ask("got apples").await.has("Which one");
    assert_eq!(labels(&which), ["green apples", "red apples", "Cancel"]);
    ann.tap(&which, "red apples").await.has("✅ red apples");
    ann.tell("they had no limes").await.has("Still on the list: 3 limes");

    let boris = world.boris();
    boris.ask("купи гречку и кефир").await.has("гречка");
    boris.tell("не кефир, а ряженку").await.has("ряженка");
    boris.ask("/shopping").await.lacks("кефир");
}

#[tokio::test]
async fn two_members_ticking_at_once_lose_nothing() {
    // Whose press comes first is left to chance.
    crate::snapshots::skip();
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let names = Vec::from_iter((1..=12).map(|number| format!("box {number}")));
    let hers = ann.ask(&format!("add {} to our moving list", names.join(", "))).await;
    world.advance(NEWS_WAIT).await;
    let his = boris.hears().await;
    for pair in hers.buttons[..12].chunks(2) {
        ann.press_data(hers.message_id, &pair[0].data);
        boris.press_data(his.message_id, &pair[1].data);
    }
    world.advance(NEWS_WAIT).await;
    for person in [ann, boris] {
        person.hears_all().await.pop().unwrap().lacks("▫️");
    }
    assert_eq!(world.count("shopping_items WHERE bought_at IS NOT NULL").await, 12);
}

#[tokio::test]
async fn a_long_list_has_pages_and_a_stated_limit() {
    crate::snapshots::skip();
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("add Dune to my book list").await;
    world.execute("INSERT INTO shopping_items (space_id, list, name, named_list) SELECT space_id, 0, 'book ' || n, id FROM lists, generate_series(2, 500) n").await;
    ann.ask("add Emma to my book list").await.has("up to 500 entries");
    let second = ann.tap(&ann.ask("show my book list").await.has("(1/9)"), "▶").await;
    ann.tap(&second, "▫️ book 70").await.has("(2/9)").has("✅ book 70");
}

#[tokio::test]
async fn lists_follow_joining_leaving_forgetting_and_erasure() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("add Alien to our film list").await;
    boris.ask("add Solaris to our film list").await;
    let invitation = ann.ask("/family").await;
    let asked = boris.ask(&format!("/start {}", code(&invitation))).await.has("📝 films: Solaris");
    agree(&boris, &asked).await;
    ann.tap(&ann.hears().await.has("📝 films: Alien"), "Agree, keep all this personal").await;
    boris.hears().await;
    boris.ask("show the film list").await.has("Solaris").lacks("Alien");
    ann.tell("add Zelig to our film list").await;

    let preview = ann.ask("/forget Zelig").await.has("Lists\n• 👪 Zelig");
    ann.tap(&preview, "Forget, and delete those too").await;
    assert_eq!(world.tables_holding("zelig").await, [""; 0]);

    ann.tell("add Brazil to our film list").await;
    boris.tap(&boris.ask("/family leave").await, "Выйти из семьи").await;
    ann.hears().await;
    boris.ask("show the film list").await.has("Solaris").lacks("Brazil");
    ann.ask("show our film list").await.has("Solaris").has("Brazil");
}
