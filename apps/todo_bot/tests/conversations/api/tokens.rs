//! `/token` and `/tokens`.

use people::tokens::authenticate;
use testkit::telegram::Sent;

use crate::world::{Text, World};

pub(super) fn secret_in(message: &Sent) -> String {
    message.text.lines().last().unwrap().to_owned().has("sk-todo-")
}

async fn opens(world: &World, secret: &str) -> bool {
    let mut tx = world.db.begin().await.unwrap();
    let found = authenticate(&mut tx, secret).await.unwrap();
    tx.commit().await.unwrap();
    found.is_some()
}

#[tokio::test]
async fn a_token_is_shown_once_stored_nowhere_and_can_be_revoked() {
    let world = World::plain().await;
    let ann = world.ann();
    let issued = ann.ask("/token laptop").await;
    let secret = secret_in(&issued);
    ann.tap(&issued, "Copied, hide it").await.lacks(&secret).has("laptop").has("never used");
    assert!(opens(&world, &secret).await);

    ann.ask(&format!("/remember {secret}")).await.has("masked").lacks(&secret);
    assert_eq!(world.tables_holding(&secret[8..]).await, [""; 0]);

    world.boris().ask("/tokens").await.has("нет токенов");
    let listed = ann.ask("/token revoke").await.has("last used");
    ann.tap(&listed, "Revoke laptop").await.has("Revoked: laptop").has("no tokens");
    assert!(!opens(&world, &secret).await);
}

#[tokio::test]
async fn a_removed_person_s_token_opens_nothing() {
    let world = World::plain().await;
    let secret = secret_in(&world.boris().ask("/token").await);
    assert!(opens(&world, &secret).await);
    let people = world.ann().ask("/people").await;
    world.ann().tap(&people, &people.buttons[0].label).await;
    assert!(!opens(&world, &secret).await);
}

#[tokio::test]
async fn no_token_is_issued_in_a_group() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.tap(&ann.ask("/help").await, "Settings").await.has("/token");
    let ann = ann.within(&world.telegram.group(-55, "Home", &ann));
    ann.hears().await;
    ann.ask("/token").await.lacks("sk-");
    assert_eq!(world.count("api_tokens").await, 0);
}
